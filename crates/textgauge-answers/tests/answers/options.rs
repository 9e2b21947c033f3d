//! The options `kind` and `pattern`, and what a reference may be.

use textgauge_answers::{
    AnswerConfig, AnswerKind, Judgement, Result, TextConfig, Verdict, answer, judge,
};

fn as_kind(kind: AnswerKind, response: &str, reference: &str) -> Result<Judgement> {
    AnswerConfig { kind, ..Default::default() }.build()?.judge(response, &[reference])
}

fn by_pattern(pattern: &str, response: &str, reference: &str) -> Result<Judgement> {
    let config = AnswerConfig { pattern: Some(pattern.into()), ..Default::default() };
    config.build()?.judge(response, &[reference])
}

#[test]
fn each_reference_decides_its_kind() {
    for (kind, references) in [
        (AnswerKind::Number, &["18", "$1,000", "\\frac12", "5 m", "a\n#### 3", "十八"][..]),
        (AnswerKind::Math, &["5m", "\\sqrt2", "(1,2)", "x", "p - q", "\\int_0^1 x"]),
        (AnswerKind::Choice, &["B", "(c)", "ABD", "A、C", "\\text{(B)}", "The answer is (C)."]),
        (
            AnswerKind::Text,
            &["Paris", "no", "BAD", "H2O", "May 5", "E. coli", "3-1", "x-ray", "北京"],
        ),
    ] {
        for reference in references {
            assert_eq!(judge("", reference).unwrap().kind, kind, "{reference}");
        }
    }
}

#[test]
fn a_given_kind_overrides_that() {
    assert!(!as_kind(AnswerKind::Text, "The answer is 0.5", "1/2").unwrap().is_right());
    assert!(as_kind(AnswerKind::Math, "\\boxed{ba}", "ab").unwrap().is_right());
    assert!(as_kind(AnswerKind::Choice, "Answer: BD", "DB").unwrap().is_right());
    assert!(as_kind(AnswerKind::Number, "18", "Nine eggs bring in $18.").unwrap().is_right());
}

#[test]
fn a_reference_without_an_answer_is_an_error() {
    for (kind, reference) in [(AnswerKind::Number, "Paris"), (AnswerKind::Choice, "2")] {
        let error = as_kind(kind, "2", reference).unwrap_err().to_string();
        assert!(error.contains("the reference"), "{error}");
    }
}

#[test]
fn any_reference_may_be_the_right_one() {
    let metric = AnswerConfig::default().build().unwrap();
    let judgement = metric.judge("The answer is 12.", &["B", "", "12.0"]).unwrap();
    assert_eq!((judgement.verdict, &*judgement.expected), (Verdict::Right, "12.0"));
}

#[test]
fn a_pattern_replaces_the_rules_for_responses_only() {
    let response = "RESULT=3 RESULT=1/2, so the answer is \\boxed{7}";
    assert!(by_pattern(r"RESULT=([\d/]+)", response, "#### 0.5").unwrap().is_right());
    assert!(by_pattern(r"\d/\d", response, "0.5").unwrap().is_right());
    assert!(by_pattern(r"<(\w)>|\[(\w)\]", "[B]", "B").unwrap().is_right());
    assert_eq!(by_pattern("OUT=(.*)", response, "7").unwrap().verdict, Verdict::NoAnswer);
    for faulty in ["(", ""] {
        assert!(by_pattern(faulty, "1", "1").unwrap_err().to_string().contains("pattern"));
    }
}

#[test]
fn many_missing_answers_and_unread_references_are_warned_of() {
    let warning = |responses: [&str; 2], references: [&str; 2]| {
        let warnings = answer(&responses, &references).unwrap().warnings;
        warnings.iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(warning(["1", "3"], ["1", "2"]), "");
    assert!(warning(["1", "2"], ["1", " "]).contains("blank references"));
    assert!(warning(["1", "so the"], ["1", "2"]).contains("1 of 2 responses"));
    assert!(warning(["1", "2"], ["1", "\\oint x"]).contains("1 of 2 problems"));
}
