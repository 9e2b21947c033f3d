//! ARPA files: ours, other toolkits', and damaged ones.

use std::fs;

use textgauge_lm::{Control, Error, NgramModel, PerplexityConfig, Threads, TrainConfig};

use crate::{from_arpa, long_text, to_arpa, tokens, train};

const MODEL: &str = "\\data\\
ngram 1=4
ngram 2=3
ngram 3=1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.5\ta\t-0.25
-2\tb\t-1

\\2-grams:
-0.25\t<s> a\t-0.125
-0.5\ta </s>
-1\tb a

\\3-grams:
-0.125\t<s> a b

\\end\\
";

fn log10s(model: &NgramModel, line: &str) -> Vec<f32> {
    let tokens = tokens(model, &PerplexityConfig::default(), line);
    tokens.into_iter().map(|(_, probability)| probability.log10() as f32).collect()
}

#[test]
fn an_ngram_counts_even_if_the_model_lacks_its_shorter_end() {
    let model = from_arpa(MODEL).unwrap();
    assert_eq!(log10s(&model, "a b a"), [-0.25, -0.125, -1.0, -0.5]);
    assert_eq!(log10s(&model, "a a"), [-0.25, -0.875, -0.5]);
}

#[test]
fn a_model_without_an_unknown_word_gets_a_stand_in_and_a_warning() {
    let model = from_arpa(MODEL).unwrap();
    assert_eq!(log10s(&model, "c"), [-100.5, -1.0]);
    assert!(
        model.perplexity(&["a c"]).unwrap()["perplexity"].warnings[0]
            .to_string()
            .contains("stand-in")
    );
    let capitals = from_arpa(MODEL.replace("\tb", "\t<UNK>").replace(" b", " <UNK>")).unwrap();
    assert_eq!(log10s(&capitals, "a c a"), log10s(&model, "a b a"));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = format!("\u{FEFF}{MODEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        MODEL.replace('\n', "\r\n"),
        MODEL.replace('\t', "  "),
        MODEL.replace('\n', " \n\n"),
        MODEL.replace("\n\n", "\n").replace("ngram 1=", "ngram  1 =   "),
        MODEL.trim_end().into(),
        format!("\u{FEFF}{MODEL}"),
        format!("iARPA file, converted by compile-lm\n{MODEL}"),
        format!("The mark \\data\\ comes before\n\\1-grams:\n{MODEL}"),
    ];
    let latin1_preamble = [b"\xA9 1996\n", MODEL.as_bytes()].concat();
    for text in texts.map(String::into_bytes).into_iter().chain([utf16, latin1_preamble]) {
        assert_eq!(from_arpa(text).unwrap().hash(), from_arpa(MODEL).unwrap().hash());
    }
}

#[test]
fn saving_keeps_a_zero_apart_from_a_very_small_probability() {
    let model =
        from_arpa(MODEL.replace("-2\tb", "-99\tb").replace("-1\t</s>", "-inf\t</s>")).unwrap();
    let loaded = from_arpa(to_arpa(&model)).unwrap();
    assert_eq!(log10s(&loaded, "b"), [-99.5, f32::NEG_INFINITY]);
    assert_eq!(loaded.hash(), model.hash());
}

#[test]
fn damage_is_an_error_with_its_line() {
    for (good, bad, expected) in [
        ("ngram 2=3", "ngram 2=2", "line 15: the file has more 2-grams than the 2"),
        ("ngram 2=3", "ngram 2=4000000000", "line 17: the file is damaged: it has 3 2-grams"),
        ("ngram 2=3", "ngram 2=99999999999", "line 3: the count is past the limit"),
        ("ngram 2=3", "ngram 2=-3", "line 3: expected \"ngram 2=\""),
        ("ngram 3=1\n", "", "line 12: the back-off weight is -0.125"),
        ("\\2-grams:", "\\3-grams:", "line 12: expected \"\\2-grams:\""),
        ("-1\tb a", "\n\n-1\ta </s>", "line 17: the 2-gram \"a </s>\" is listed twice"),
        ("-2\tb", "-2\ta", "line 10: the 1-gram \"a\" is listed twice"),
        ("-1\tb a", "-1\tb \u{1B}c", "line 15: the 1-grams lack the word \"\\u{1b}c\""),
        ("<s> a b", "b b a", "line 18: the 2-grams lack \"b b\""),
        ("-1\tb a", "-1\tb", "line 15: the file is damaged or cut off"),
        ("-1\tb a", "0.5\tb a", "line 15: the log probability 0.5 is above 0"),
        ("-1\tb a", "nan\tb a", "line 15: expected a logarithm, found \"nan\""),
        ("-0.25\n", "inf\n", "line 9: expected a logarithm"),
        ("-0.25\n", "-0,25\n", "line 9: expected a logarithm"),
        ("\\end\\", "\\end\\\n\\data\\", "line 21: \"\\data\\\" follows the end"),
        ("\\data\\", "data", "line 20: the file ends without a line \\data\\"),
        ("\\data\\", "mmap lm format version 5", "line 1: this is KenLM's binary format"),
        ("\\data\\", "iARPA\r\n\n\\data\\", "line 1: this is IRSTLM's intermediate format"),
        ("\\data\\", "\nqARPA 3 256 256 256\n\\data\\", "line 2: this is a quantized IRSTLM"),
        ("\\data\\", "blmt 3 5 3 1\n\0\0", "line 1: this is IRSTLM's binary format"),
        ("\\data\\", "QblmtI 3 5 3 1\n\0\0", "line 1: this is a quantized IRSTLM"),
        ("\\data\\", "# textgauge format=2\n\\data\\", "line 1: the model has format \"2\""),
        ("\\data\\", "# textgauge format=1 tokenize=x\n\\data\\", "line 1: the setting"),
    ] {
        let error = from_arpa(MODEL.replace(good, bad)).unwrap_err().to_string();
        assert!(error.starts_with(&format!("model, {expected}")), "{bad}: {error}");
    }
    let latin1 = MODEL.bytes().map(|byte| if byte == b'b' { 0xE9 } else { byte });
    let error = from_arpa(latin1.collect::<Vec<_>>()).unwrap_err().to_string();
    assert!(error.starts_with("model, line 10: the text is not UTF-8"), "{error}");
}

#[test]
fn a_file_cut_off_anywhere_is_an_error_with_a_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.arpa.gz");
    from_arpa(MODEL).unwrap().save(&path).unwrap();
    for whole in [MODEL.trim_end().as_bytes(), &fs::read(path).unwrap()] {
        for len in 0..whole.len() {
            let cut = from_arpa(&whole[..len]);
            assert!(matches!(cut, Err(Error::File { line: Some(_), .. })), "{len}: {cut:?}");
        }
    }
}

#[test]
fn a_large_model_survives_saving_and_its_faults_keep_their_lines() {
    let (model, folder) =
        (train(&long_text(), &TrainConfig::default()), tempfile::tempdir().unwrap());
    for name in ["model.arpa", "model.arpa.gz"] {
        model.save(folder.path().join(name)).unwrap();
        assert_eq!(NgramModel::load(folder.path().join(name)).unwrap().hash(), model.hash());
    }
    let text = to_arpa(&model);
    let mut lines: Vec<_> = text.lines().collect();
    let at = lines.len() - 100;
    lines[at] = lines[at - 9000];
    let error = from_arpa(lines.join("\n")).unwrap_err().to_string();
    assert!(error.starts_with(&format!("model, line {}: the 3-gram", at + 1)), "{error}");
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.arpa");
    fs::write(&path, "old").unwrap();
    let control = Control { threads: Threads::ONE, poll: &|| Err(Error::Interrupted) };
    assert!(from_arpa(MODEL).unwrap().save_with(&path, control).is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
