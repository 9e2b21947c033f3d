//! Which short answers are the same.

use textgauge_overlap::{
    Config, ExactMatchConfig, TextConfig, TokenF1Config, exact_match, token_f1,
};

/// Each line holds two answers with ` <> ` between them.
fn pairs(lines: &str) -> impl Iterator<Item = (&str, &str)> {
    lines.trim().lines().map(|line| line.trim().split_once(" <> ").unwrap())
}

#[test]
fn signs_numbers_formulas_and_letters_tell_answers_apart() {
    let different = r"
        −0.5 <> 0.5
        .5 <> 5
        3,5 <> 35
        0,125 <> 125
        100 <> 1.00
        2.1.0 <> 2.1
        1.0.2 <> 1.2
        -$5 <> $5
        50% <> 50
        1-2 <> 12
        2^3 <> 23
        2*3 <> 2/3
        1 - 2 <> 1 2
        -x <> x
        x-y <> xy
        a + b <> b
        (x+1)/2 <> x+1/2
        -\frac{1}{2} <> \frac{1}{2}
        x<5 <> x>5
        <=5 <> <5
        C# <> C
        C++ <> C
        A+ <> A-
        AB- <> AB
        Plan A. <> Plan
        (A) (C) <> (C)
        A、C <> C
        维生素 A 片 <> 维生素片
        零下-7度 <> 零下7度
        3.5米 <> 35米
        ? <> !
        👍 <> 👎";
    for (one, other) in pairs(different) {
        assert_eq!(exact_match(&[one], &[other]).unwrap().score, 0.0, "{one}, {other}");
        assert!(token_f1(&[one], &[other]).unwrap().score < 1.0, "{one}, {other}");
    }
}

#[test]
fn punctuation_articles_and_the_spelling_of_a_number_do_not() {
    let same = r#"
        −7 <> -7.00
        +7 <> 7
        .5 <> 0.5
        $1,234,567.00 <> 1234567
        1,00,000 <> 100000
        १८ <> １８
        50 % of it <> 50.0% of it
        1939–45 <> 1939 - 45
        x + 1 <> x+1
        x = -5 <> x=-5
        **Paris** <> `Paris`
        - Paris <> <Paris>
        ¿Qué? <> qué
        《红楼梦》。 <> 红楼梦
        The "Raven" <> (a raven)
        Paris,France <> Paris — France
        e-mail <> email
        F-16 <> F16
        10 a.m. <> 10 am
        (A) <> A.
        İSTANBUL <> istanbul
        ལྷ་ས། <> ལྷ་ས་
        አዲስ፡አበባ። <> አዲስ አበባ
        ... <> ..."#;
    for (one, other) in pairs(same) {
        assert_eq!(exact_match(&[one], &[other]).unwrap().score, 1.0, "{one}, {other}");
        assert_eq!(token_f1(&[one], &[other]).unwrap().score, 1.0, "{one}, {other}");
    }
}

#[test]
fn an_answer_of_punctuation_matches_its_like_among_other_references() {
    assert_eq!(exact_match(&["?"], &[["question mark", "?"]]).unwrap().score, 1.0);
}

#[test]
fn the_preset_keeps_the_faults_of_squad() {
    let squad = ExactMatchConfig::preset("squad").unwrap();
    let scores = squad.score(&["7", "A, C", "25", "“Lisbon”"], &["-7", "C", "2.5", "Lisbon"]);
    assert_eq!(scores.unwrap()["exact_match"].score, 0.75);
    let scores = TokenF1Config::preset("squad").unwrap().score(&["北京大学"], &["北京大学图书馆"]);
    let result = scores.unwrap().into_first();
    assert_eq!(result.score, 0.0);
    assert_eq!(result.warnings.len(), 1);
}
