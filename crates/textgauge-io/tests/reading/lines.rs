//! Line files and their encodings.

use proptest::prelude::*;
use textgauge_io::{Format, Lines, ReadOptions, Records};

use crate::support::{file, gzip, seeded};

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn only_a_line_feed_ends_a_line() {
    file("hyp", "a\rb\nc\u{2028}d\x0c\n\ne\r\r\n").and("ref", "1\n2\n3\n4").gives(&[
        "a\rb = 1",
        "c\u{2028}d\x0c = 2",
        " = 3",
        "e = 4",
    ]);
    let long = format!("a\r{}\n", "b".repeat(100_000));
    assert_eq!(file("hyp", long).and("ref", "1\n").read().segments.len(), 1);
    file("hyp", "a\rb\r").and("ref", "1\n2\n").gives(&["a = 1", "b = 2"]);
}

#[test]
fn unequal_lengths_give_both_counts() {
    file("hyp", "a\nb\nc\n").and("ref", "a\n").fails(&["ref has 1 line but hyp has 3 lines"]);
    file("hyp", "a\n\n").and("ref", "a\n").fails(&["hyp has 2 lines", "extra ones are empty"]);
    file("hyp", "").and("ref", "a\n").fails(&["hyp: there are no segments"]);
    file("hyp", "\u{feff}").and("ref", "").fails(&["hyp: there are no segments"]);
}

#[test]
fn undecodable_bytes_name_their_line_and_the_flag() {
    let late = ["é\n".repeat(50_000).as_bytes(), b"caf\xe9\n"].concat();
    file("hyp", late).and("ref", "a\n".repeat(50_001)).fails(&[
        "hyp, line 50001:",
        "UTF-8",
        "--encoding",
    ]);
    file("hyp", b"a\ncut \xe4\xbd").and("ref", "a\nb").fails(&["hyp, line 2:"]);
    file("hyp", b"a\n\x81 b\n")
        .and("ref", "a\nb")
        .with(|o| o.encoding = Some("GBK".into()))
        .fails(&["hyp, line 2:", "GBK", "--encoding"]);
    file("hyp", utf16("ab\ncd")).and("ref", "a\nb").fails(&["--encoding utf-16le"]);
    file("hyp", "a")
        .and("ref", "a")
        .with(|o| o.encoding = Some("klingon".into()))
        .fails(&["klingon"]);
}

#[test]
fn a_byte_order_mark_outranks_the_option_and_a_replacement_character_is_text() {
    file("hyp", utf16("\u{feff}é \u{fffd}\r\n"))
        .and("ref", b"\xe9")
        .with(|o| o.encoding = Some("latin-1".into()))
        .gives(&["é \u{fffd} = é"]);
}

#[test]
fn gzip_is_known_by_its_content_and_must_be_whole() {
    let packed = [gzip(b"a\n"), gzip(b"b\n")].concat();
    file("hyp", &packed).and("ref", "1\n2\n").gives(&["a = 1", "b = 2"]);
    file("hyp", &packed[..packed.len() - 5]).and("ref", "1\n2\n").fails(&["hyp", "cut short"]);
}

#[test]
fn lines_with_ids_or_records_are_never_scored_whole_unasked() {
    for (text, offer) in [
        ("utt1 a b\nutt2 c\n", "--format kaldi"),
        ("BAC009S0764W0121 你好\n", "--format kaldi"),
        ("1\tgood day\n2\tbye\n", "--format kaldi"),
        ("1089-134686-0000 he hoped\n1089-134686-0001\n", "--format kaldi"),
        ("a b (spk1-001)\nc (spk1-002)\n", "--format trn"),
        ("loading\n{\"a\": 1}\n{\"a\": 2}\n", "JSON Lines"),
        ("id text\n1 a\n2 b\n3 c\n4 d\n5 e\n", "--format kaldi"),
        ("intro hello\nspk1-a b\nspk2-a c\noutro bye\n", "--format kaldi"),
        ("-7kXq2_Lw0c we sail\n-Ab3dEfGh1- at noon\n", "--format kaldi"),
        ("запись1 да\nзапись2 нет\n", "--format kaldi"),
        ("001_会议 你好\n002_会议 再见\n", "--format kaldi"),
        ("a b (utt1 -204)\nc (utt2 -93)\n", "--format trn"),
        ("utt1: a b\nutt2: c\n", "--format kaldi"),
        ("0,a b\n1,c\n2,d\n", "--no-header"),
        ("LJ001-0001|a b\nLJ001-0002|c\n", "--no-header"),
        ("a b\tc d\ne\tf\n", "--no-header"),
        ("\"a b\"\n\"c\"\n", "--no-header"),
        ("<tstset>\n<seg id=\"1\">a</seg>\n", "one a line"),
    ] {
        let files = file("hyp", text).and("ref", text).fails(&[offer, "--format lines"]);
        assert_eq!(
            files.with(|o| o.format = Some(Format::Lines)).read().segments.len(),
            text.lines().count()
        );
    }
}

#[test]
fn prose_that_resembles_them_is_lines() {
    for text in [
        "3 dogs bark\n2019 was dry\n",
        "COVID-19 spreads\n",
        "COVID-19 spreads\nH5N1 is back\nStay home\n",
        "1 cup of flour\n2 eggs\nsalt to taste\n",
        "@user1 hello\n@user2 bye\nSee you\n",
        "-5 degrees\n-6 at night\n",
        "2019年 很 干\n2020年 很 湿\n2021年 很 冷\n",
        "42\n17\n8\n",
        "1. Stir\n2. Serve\n3. Eat\n",
        "Well, answer, please\nNo\n",
        "[music] hello\n{laughs} bye\n",
        "\"Go,\" he said\n",
        "answer\ntext\nlabel\n",
        "\"Go.\"\n\"Stop, now.\"\nHe left, late.\n",
        "\"Go, now.\"\nHe left.\n",
        "\"走吧。\"\"好。\"\n他走了。\n",
        "3,5 Millionen\n1,000 people\n",
        "a\tb\nc\n",
    ] {
        let read = file("hyp", text).and("ref", text).read();
        assert_eq!(
            read.texts(),
            Vec::from_iter(text.lines().map(|line| format!("{line} = {line}")))
        );
    }
}

#[test]
fn a_header_on_each_side_is_not_a_segment() {
    file("hyp", "Prediction\na\n").and("ref", "Reference\nb\n").fails(&["line 1:", "header"]);
    file("hyp", "text\na\n").and("ref", "text\nb\n").fails(&["line 1:", "header"]);
    file("hyp", "gold\na\n").and("ref", "gold\nb\n").gives(&["gold = gold", "a = b"]);
}

#[test]
fn files_joined_with_cat_lose_every_byte_order_mark() {
    file("hyp", "\u{feff}a\n\u{feff}b\n").and("ref", "1\n2\n").gives(&["a = 1", "b = 2"]);
}

#[test]
fn a_column_saved_as_text_loses_the_spreadsheets_quotes() {
    let files = file("hyp", "\"a, b\"\r\n\r\n\"c, d\"\r\n").and("ref", "\"\"\"x\"\" y\"\nz\nw\n");
    // With no text that lacks them, the quotes could be a model's.
    let files = files.fails(&["hyp:", "in quotes"]).with(|o| o.format = Some(Format::Lines));
    assert_eq!(files.read().texts()[0], r#""a, b" = """x"" y""#);
    file("hyp", "\"a, b\"\r\ne\r\n\"c, d\"\r\n")
        .and("ref", "x\ny\nz\n")
        .fails(&["hyp:", "in quotes"]);
    let files = file("hyp", "\"\"\"Sums.\"\"\"\ne\n1,000 f\n")
        .and("ref", "\"\"\"x\"\" y\"\nz\n\"v, w\"\n")
        .gives(&["\"\"\"Sums.\"\"\" = \"x\" y", "e = z", "1,000 f = v, w"]);
    assert!(files.read().notes[0].starts_with("ref: quotes"));
    let mut records = Records::open(&files.path("ref"), &ReadOptions::default(), &[]).unwrap();
    assert_eq!(records.next_block(100).unwrap().unwrap().text, "\"x\" y\nz\nv, w\n");
    file("hyp", "\"a\"\n\"b\"\n")
        .and("ref", "1\n2\n")
        .with(|o| (o.format, o.no_header) = (Some(Format::Csv), true))
        .gives(&["a = 1", "b = 2"]);
}

#[test]
fn kaldi_and_trn_lines_lose_the_quotes_of_a_csv_writer_and_keep_their_own() {
    let kaldi = |text| {
        file("hyp", text).and("ref", "u1 x\nu2 y\n").with(|o| o.format = Some(Format::Kaldi))
    };
    for text in
        ["u1\t\"a, b\"\nu2\tc\n", "\"u1 a, b\"\r\nu2 c\r\n", "\"u1\"\t\"a, b\"\n\"u2\"\t\"c\"\n"]
    {
        kaldi(text).gives(&["a, b = x", "c = y"]);
    }
    kaldi("u1\t\"a \"\"b\"\"\"\nu2\t\"\"\n").gives(&["a \"b\" = x", " = y"]);
    kaldi("u1 \"a\"\nu2 \"b c\"\n").gives(&["\"a\" = x", "\"b c\" = y"]);
    file("hyp", "u1 \"a b\"\nu2 c\nu3 \"d e\"\nu4 \"f g\"\n")
        .and("ref", "u1 w\nu2 x\nu3 y\nu4 z\n")
        .with(|o| o.format = Some(Format::Kaldi))
        .gives(&["a b = w", "c = x", "d e = y", "f g = z"]);
    kaldi("u1 \"a b\"\nu2 c d\n").gives(&["\"a b\" = x", "c d = y"]);
    kaldi("u1 \"a, b\"\nu2 \"c\" d\n").gives(&["\"a, b\" = x", "\"c\" d = y"]);
    kaldi("u1\ta b\t0.9\nu2\tc\t0.8\n").fails(&["hyp:", "more columns"]);
    file("hyp.trn", "\"a, b (u1)\"\n").and("ref.trn", "x (u1)\n").gives(&["a, b = x"]);
}

#[test]
fn numbers_with_commas_are_text_and_so_is_any_line_under_a_named_format() {
    file("hyp", "1,000 people came\n2,500 dollars\n")
        .and("ref", "a\nb\n")
        .gives(&["1,000 people came = a", "2,500 dollars = b"]);
    file("hyp", "['a']\n['b']\n")
        .and("ref", "a\nb\n")
        .fails(&["hyp:", "--format lines"])
        .with(|o| o.format = Some(Format::Lines))
        .gives(&["['a'] = a", "['b'] = b"]);
}

#[test]
fn trn_ids_pair_in_any_case() {
    file("hyp.trn", "b (4t_2)\na (4T_1)\n")
        .and("ref.trn", "x (4t_1)\ny (4T_2)\n")
        .gives(&["a = x", "b = y"]);
}

#[test]
fn a_score_after_a_trn_id_is_no_part_of_it() {
    for text in ["b (u2 -93)\na (u1 0)\n", "b (u2 0.93)\na (u1)\n", "b (u2 93)\na (u1 204)\n"] {
        file("hyp.trn", text).and("ref.trn", "x (u1)\ny (u2)\n").gives(&["a = x", "b = y"]);
    }
    file("hyp.trn", "b (spk 2)\na (spk 1)\n")
        .and("ref.trn", "x (spk 1)\ny (spk 2)\n")
        .gives(&["a = x", "b = y"]);
}

#[test]
fn a_trn_reference_keeps_its_alternatives() {
    file("hyp.trn", "b (uh) c (u_1)\n")
        .and("ref.trn", ";; note\n\n{ a / b } (uh) c (u_1)\r\n")
        .gives(&["b (uh) c = { a / b } (uh) c"]);
    file("hyp.trn", "a (u_1)\nb\n").and("ref.trn", "a (u_1)\n").fails(&["hyp.trn, line 2:"]);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The filler moves the block's end through the text.
    #[test]
    fn lines_and_blocks_agree_with_the_standard_library(
        text in "([aé好😀]|\n|\r\n){0,40}", filler in 32_700..32_800usize, block in 1..40_000usize, wide: bool,
    ) {
        let text = format!("\n{}{text}", "x".repeat(filler));
        let files = file("hyp", if wide { utf16(&format!("\u{feff}{text}")) } else { text.clone().into() });
        let expected: Vec<_> = (1..).zip(text.lines().map(String::from)).collect();
        let open = || Lines::open(&files.path("hyp"), None).unwrap();
        let (mut lines, mut found) = (open(), Vec::new());
        while let Some(line) = lines.next_line().unwrap() {
            found.push((line.number, line.text.to_owned()));
        }
        prop_assert_eq!(&found, &expected);
        let options = ReadOptions { format: Some(Format::Lines), ..ReadOptions::default() };
        let mut records = Records::open(&files.path("hyp"), &options, &[]).unwrap();
        prop_assert_eq!(records.next_block(1).unwrap().unwrap().text, "\n");
        let (mut lines, mut found) = (open(), Vec::new());
        while let Some(block) = lines.next_block(block).unwrap() {
            found.extend(block.lines().map(|line| (line.number, line.text.to_owned())));
        }
        prop_assert_eq!(&found, &expected);
    }
}
