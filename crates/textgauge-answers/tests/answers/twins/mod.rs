//! What must hold of any input. The property tests and the fuzz targets both include this.

use textgauge_answers::{AnswerConfig, AnswerKind, TextConfig, Verdict, judge};

/// Each kind gives a verdict or refuses the reference, and has an answer unless it says otherwise.
pub(crate) fn check_extraction(response: &str, reference: &str) {
    use AnswerKind::{Auto, Choice, Math, Number, Text};
    for kind in [Auto, Number, Math, Choice, Text] {
        let metric = AnswerConfig { kind, ..Default::default() }.build().unwrap();
        for reference in [reference, "18", "B", "yes"] {
            if let Ok(judgement) = metric.judge(response, &[reference]) {
                assert_eq!(judgement.extracted.is_none(), judgement.verdict == Verdict::NoAnswer);
            }
        }
    }
}

/// A formula in a box is right for itself, whether or not it can be read.
pub(crate) fn check_formula(formula: &str, other: &str) {
    let metric = AnswerConfig { kind: AnswerKind::Math, ..Default::default() }.build().unwrap();
    let boxed = format!("\\boxed{{{formula}}}");
    let _ = metric.judge(&boxed, &[other]);
    if let Ok(judgement) = metric.judge(&boxed, &[&boxed])
        && judgement.extracted.as_ref() == Some(&judgement.expected)
        && !judgement.expected.ends_with('…')
    {
        assert_eq!(judgement.verdict, Verdict::Right, "{formula}");
    }
}

/// A formula of small integers, with its value by schoolbook arithmetic.
pub(crate) struct Arithmetic {
    latex: String,
    numerator: i128,
    denominator: i128,
}

impl Arithmetic {
    /// Builds one of at most `depth` levels, as the bytes of `choices` say.
    pub(crate) fn new(choices: &mut impl Iterator<Item = u8>, depth: usize) -> Self {
        let choice = choices.next().unwrap_or(0);
        if depth == 0 || choice.is_multiple_of(5) {
            let digit = choice / 5 % 10;
            return Self { latex: digit.to_string(), numerator: digit.into(), denominator: 1 };
        }
        let left = Self::new(choices, depth - 1);
        let right = Self::new(choices, depth - 1);
        let left_part = left.numerator * right.denominator;
        let right_part = right.numerator * left.denominator;
        let denominator = left.denominator * right.denominator;
        let (l, r) = (&left.latex, &right.latex);
        let (latex, numerator, denominator) = match choice % 5 {
            1 => (format!("{l} + {r}"), left_part + right_part, denominator),
            2 => (format!("{l} - \\left({r}\\right)"), left_part - right_part, denominator),
            3 if right_part != 0 => (format!("\\frac{{{l}}}{{{r}}}"), left_part, right_part),
            _ => (format!("({l})({r})"), left.numerator * right.numerator, denominator),
        };
        Self { latex, numerator, denominator }
    }

    /// The formula equals its value, and not the next fraction.
    pub(crate) fn check(&self) {
        let Self { latex, numerator, denominator } = self;
        for (numerator, verdict) in [(*numerator, Verdict::Right), (numerator + 1, Verdict::Wrong)]
        {
            let reference = format!("\\frac{{{numerator}}}{{{denominator}}}");
            let judgement = judge(&format!("\\boxed{{{latex}}}"), &reference).unwrap();
            assert_eq!(judgement.verdict, verdict, "{latex} against {reference}");
        }
    }
}
