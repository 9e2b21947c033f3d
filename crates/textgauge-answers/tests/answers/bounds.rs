//! Input that would overflow the stack, or take for ever, if nothing were bounded.

use textgauge_answers::{Verdict, judge};

fn verdict_on_box(formula: &str) -> Verdict {
    judge(&format!("\\boxed{{{formula}}}"), "1").unwrap().verdict
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn deep_nesting_is_unparsed() {
    for (open, close) in [("{", "}"), ("(", ")"), ("\\sqrt{", "}"), ("1^", ""), ("√", "")] {
        assert_eq!(verdict_on_box(&nested(open, close, 10)), Verdict::Right, "{open}");
        for depth in [100, 10_000] {
            assert_eq!(verdict_on_box(&nested(open, close, depth)), Verdict::Unparsed, "{open}");
        }
    }
}

#[test]
fn a_long_sum_of_huge_fractions_is_unparsed() {
    let terms = Vec::from_iter((0..100).map(|term| format!("3^{{-{}}}", 2000 + term)));
    assert_eq!(verdict_on_box(&terms[..2].join("+")), Verdict::Wrong);
    assert_eq!(verdict_on_box(&terms.join("+")), Verdict::Unparsed);
}

#[test]
fn a_number_past_the_bound_is_not_taken_for_its_start() {
    let response = format!("The answer is 1.{}5", "0".repeat(5000));
    assert_eq!(judge(&response, "1").unwrap().verdict, Verdict::Unparsed);
}

#[test]
fn a_response_that_loops_gets_a_verdict() {
    for (piece, verdict) in [
        ("\\boxed{", Verdict::NoAnswer),
        ("the answer is ", Verdict::NoAnswer),
        ("<answer>", Verdict::NoAnswer),
        ("\"answer\": \"", Verdict::NoAnswer),
        ("答案是", Verdict::NoAnswer),
        ("**", Verdict::NoAnswer),
        ("The answer is 1. ", Verdict::Right),
        ("\\boxed{1} \\boxed{2} ", Verdict::Hedged),
    ] {
        assert_eq!(judge(&piece.repeat(10_000), "1").unwrap().verdict, verdict, "{piece}");
    }
}
