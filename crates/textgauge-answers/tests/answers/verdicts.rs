//! The tables in `cases`. A row has a verdict, a reference and a response, where ⏎ is a line break.

use textgauge_answers::judge;

fn check(table: &str) {
    let mut failures = Vec::new();
    for row in table.lines().filter(|row| !row.starts_with('#')) {
        let cells = Vec::from_iter(row.split('\t').map(|cell| cell.replace('⏎', "\n")));
        let [verdict, reference, response] = &cells[..] else { panic!("not three cells: {row}") };
        // A file from Windows gives the same verdicts.
        for response in [response.clone(), response.replace('\n', "\r\n")] {
            let judgement = judge(&response, reference).unwrap();
            if judgement.verdict.to_string() != *verdict {
                failures.push(format!("{row}\n    {judgement:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn numbers() {
    check(include_str!("cases/numbers.tsv"));
}

#[test]
fn formulas() {
    check(include_str!("cases/formulas.tsv"));
}

#[test]
fn choices() {
    check(include_str!("cases/choices.tsv"));
}

#[test]
fn words() {
    check(include_str!("cases/words.tsv"));
}

#[test]
fn chinese() {
    check(include_str!("cases/chinese.tsv"));
}
