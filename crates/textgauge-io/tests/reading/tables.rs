//! CSV and TSV as people and programs save them.

use proptest::prelude::*;
use textgauge_io::Missing;

use crate::support::{file, seeded};

#[test]
fn the_ways_to_save_a_table_give_one_result() {
    for text in [
        "hyp,ref\na b,c\n1,2\n",
        "hyp;ref\r\na b;c\r\n1;2",
        "hyp|ref\na b|c\n1|2\n",
        "hyp,ref\ra b,c\r1,2\r",
        "sep=;\nhyp;ref\na b;c\n1;2\n",
        "Predictions\n\n# run 7, seed 1, final\n,,\n HYP ,Ref,\na b,c,\n,,\n\n1,2,,,\n \n\u{1a}",
        "hyp, ref\na b, \"c\"\n1, 2\n",
        "\"hyp\",\"ref\"\r\r\n\"a b\",\"c\"\r\r\n\"1\",\"2\"\r\r\n",
        ",Model Output,Ground-Truth\n0,a b,c\n1,1,2\n",
        "hyp,ref\na b,c\n\u{feff}hyp,ref\n1,2\n",
        "| hyp | ref |\n|:--|---|\n| a b | c |\n| 1 | 2 |\n",
    ] {
        file("a.csv", text).gives(&["a b = c", "1 = 2"]);
        file("a.tsv", text).gives(&["a b = c", "1 = 2"]);
        file("a.txt", text).gives(&["a b = c", "1 = 2"]);
    }
}

#[test]
fn a_quoted_line_break_stays_in_its_cell_and_is_counted() {
    file("a.csv", "hyp,ref\r\n\"a\r\nb\",c\r\n").gives(&["a\nb = c"]);
    file("a.csv", "hyp,ref\n\"a\nb\",c\nd,e,f\n").fails(&["a.csv, line 4:", "3 cells", "quotes"]);
}

#[test]
fn quotes_in_text_that_was_joined_with_tabs_are_text() {
    file("a.tsv", "hyp\tref\n\"Go,\" he said\t\"Go.\"\n").gives(&["\"Go,\" he said = \"Go.\""]);
    file("a.tsv", "hyp\tref\n\"Go\ta\nnow\"\tb\n").gives(&["\"Go = a", "now\" = b"]);
    file("a.tsv", "hyp\tref\n\"Go\ta\nb\tc\n").gives(&["\"Go = a", "b = c"]);
    file("a.tsv", "hyp\tref\n\"Go.\"\t\"Stop, now.\"\n").gives(&["\"Go.\" = Stop, now."]);
}

#[test]
fn a_writer_that_quotes_every_text_is_known_by_that() {
    file("a.tsv", "hyp\tref\n\"a\"\t\"b\"\n\"c\"\t\"d\"\n").gives(&["a = b", "c = d"]);
}

#[test]
fn a_broken_row_is_an_error() {
    file("a.csv", "hyp,ref\na,b\n\"c,d\ne,f\n").fails(&["line 3:", "never closes"]);
    file("a.csv", "hyp,ref\na\nb,c\n").fails(&["line 2:", "ends before", "\"ref\""]);
    file("a.csv", "hyp,ref\n").fails(&["a.csv: there are no segments"]);
    file(
        "a.csv",
        r#"hyp,ref
"a \"b\" c",d"#,
    )
    .fails(&["line 2:", "backslash"]);
    file("a.csv", "").fails(&["a.csv: there are no segments"]);
}

#[test]
fn a_text_that_a_spreadsheet_took_for_a_formula_is_missing() {
    file("a.csv", "hyp,ref\n#NAME?,- a\n#b,c\n")
        .fails(&["line 2:", "#NAME?", "--missing"])
        .with(|o| o.missing = Missing::Skip)
        .gives(&["#b = c"]);
}

#[test]
fn rows_without_text_under_the_data_are_not_scored_unasked() {
    file("a.csv", "id,hyp,ref,bleu\n1,,,0\n2,a,b,1\n3,,,\nAverage,,,0.5\n")
        .fails(&["line 4:", "total", "--missing skip"])
        .with(|o| o.missing = Missing::Skip)
        .gives(&[" = ", "a = b"])
        .with(|o| o.missing = Missing::Empty)
        .gives(&[" = ", "a = b", " = "]);
    file("a.csv", "id,hyp,ref\n1,,\n2,a,b\n").gives(&[" = ", "a = b"]);
    for text in ["hyp,ref,wer\na,b,1\nMean WER:,,1\n", "n,hyp,ref\n1,a,b\n平均\n"] {
        let files = file("a.csv", text).fails(&["line 3:", "total"]);
        let files = files.with(|o| o.missing = Missing::Skip).gives(&["a = b"]);
        assert_eq!(files.read().notes[1], "a.csv: 1 row without text under the data left out");
    }
    file("a.csv", "id,hyp,seconds\n1,a,3\n2,,4\nTotal,,7\n")
        .and("ref", "x\ny\n")
        .with(|o| o.missing = Missing::Skip)
        .gives(&["a = x", " = y"]);
    file("a.csv", "hyp,ref\naverage,poor\n").gives(&["average = poor"]);
}

#[test]
fn a_second_header_is_not_a_segment() {
    for header in ["Model output (raw),Reference 1", "予測,正解", "预测,答案"] {
        file("a.csv", format!("hyp,ref\n{header}\na,b\n")).fails(&["line 2:", "header"]);
    }
    file("a.csv", "id,hyp\n编号,模型输出\n1,a\n")
        .and("ref.csv", "id,ref\n编号,参考答案\n1,b\n")
        .fails(&["a.csv, line 2:", "header"]);
    file("a.csv", "hyp,ref\ntruth,gold\n").gives(&["truth = gold"]);
}

#[test]
fn printed_lists_and_bytes_are_not_scored_as_text() {
    file("a.csv", "hyp,ref\n['a'],a\n\"[\"\"b's\"\"]\",b\n").fails(&["a.csv:", "Python prints"]);
    file("hyp", "b'a'\nb'c'\n").and("ref", "a\nc\n").fails(&["hyp:", "Python prints"]);
    file("hyp", "a\nc\n")
        .and("ref.csv", "gold\n['a']\n['c']\n")
        .fails(&["ref.csv:", "called references"]);
    file("hyp", "['a']\nb\n").and("ref", "a\nb\n").gives(&["['a'] = a", "b = b"]);
}

#[test]
fn an_empty_column_is_a_doubt() {
    assert!(
        file("a.csv", "hyp,ref\n,a\n,b\n").read().warnings[0]
            .to_string()
            .ends_with("a.csv is empty")
    );
}

#[test]
fn references_come_as_numbered_columns_or_a_spelled_list() {
    file("a.csv", "hyp,Reference 1,reference_2\na,b,c\nd, ,e\nf,,\n").gives(&[
        "a = b | c",
        "d = e",
        "f = ",
    ]);
    file("a.csv", "hyp,refA,refB\na,b,c\n").gives(&["a = b | c"]);
    let lists =
        "hyp,refs\na,\"['b', \"\"it's\"\"]\"\nc,\"[\"\"d\"\"]\"\ne,['f\\n' '\\xe9']\ng,[music]\n";
    file("a.csv", lists).gives(&["a = b | it's", "c = d", "e = f\n | é", "g = [music]"]);
    file("a.csv", "hyp,gold\n['a'],['a']\n").gives(&["['a'] = ['a']"]);
}

#[test]
fn columns_without_a_header_have_numbers() {
    file("a.tsv", "a\tb\nc\td\n")
        .fails(&["--no-header", "--format lines"])
        .with(|o| {
            (o.no_header, o.hyp_field, o.ref_fields) = (true, Some("2".into()), vec!["1".into()])
        })
        .gives(&["b = a", "d = c"]);
}

#[test]
fn an_empty_text_alone_in_its_row_is_kept_if_quoted() {
    file("a.csv", "prediction\na\n\"\"\n\nb\n")
        .and("ref", "1\n2\n3\n")
        .gives(&["a = 1", " = 2", "b = 3"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    /// The filler moves the block's end through the rows.
    #[test]
    fn what_the_csv_crate_writes_is_read_back(
        rows in prop::collection::vec(["[a好 ,;\n\"]{0,8}", "[a好 ,;\t\"]{0,8}"], 1..8),
        separator in prop::sample::select(b",;\t".to_vec()),
        filler in 32_700..32_780usize,
        always: bool,
        windows: bool,
    ) {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(separator)
            .quote_style(if always { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
            .terminator(if windows { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
            .from_writer(Vec::new());
        let rows = [vec![["x".repeat(filler), "y".into()]], rows, vec![["z".into(), "z".into()]]].concat();
        writer.write_record(["n", "hyp", "ref"]).unwrap();
        rows.iter().for_each(|[hyp, reference]| writer.write_record(["0", hyp, reference]).unwrap());
        let expected: Vec<_> = rows.into_iter().map(|[hyp, reference]| (vec![hyp], vec![reference])).collect();
        prop_assert_eq!(&file("a.csv", writer.into_inner().unwrap()).read().segments[1..], &expected[1..]);
    }
}
