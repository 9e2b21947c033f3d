//! KenLM's binary files: those that its `build_binary` made, and ours.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textgauge_lm::{
    ModelFormat, NgramModel, Padding, PerplexityConfig, Result, Scorer, Smoothing, Threads,
    Tokenize, TrainConfig,
};

use crate::{from_arpa, long_text, tokens, train};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/lm").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(sample(name)).unwrap()
}

fn to_binary(model: &NgramModel) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    model.write(ModelFormat::Binary, &mut bytes, "model", Threads::Auto.into()).map(|()| bytes)
}

fn from_binary(bytes: &[u8]) -> Result<NgramModel> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    NgramModel::load(&file)
}

fn compiled(model: &NgramModel) -> NgramModel {
    from_binary(&to_binary(model).unwrap()).unwrap()
}

fn totals(model: &NgramModel, lines: &[impl AsRef<str>]) -> Result<Vec<f64>> {
    let scorer = Scorer::new(model, &PerplexityConfig::default())?;
    scorer.map(lines, Threads::Auto, |line| line.log10_probability())
}

#[test]
fn every_layout_scores_as_kenlm_does() {
    let text = ["shuffled-words.txt", "train.txt", "test.txt"].map(read).concat();
    let lines: Vec<_> = text.lines().collect();
    let rows = read("kenlm/totals.txt");
    assert_eq!(rows.lines().count(), 6);
    for (name, expected) in rows.lines().filter_map(|row| row.split_once(' ')) {
        let model = NgramModel::load(sample("kenlm").join(name)).unwrap();
        let expected: Vec<f32> = expected.split(' ').map(|it| it.parse().unwrap()).collect();
        let found: Vec<_> = totals(&model, &lines).unwrap().iter().map(|&it| it as f32).collect();
        assert_eq!(found, expected, "{name}");
        assert!(model.contains("cat") && !model.contains("<unk>") && !model.contains("猫"));
        assert_eq!((model.order(), model.tokenize()), (4, None));
    }
}

#[test]
fn our_file_is_that_of_build_binary_with_one_more_word() {
    let model = NgramModel::load(sample("kenlm/model.arpa")).unwrap();
    let ours = to_binary(&model).unwrap();
    let theirs = fs::read(sample("kenlm/probing.bin")).unwrap();
    let differing = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs).count();
    // Three bytes of the mark, one of the number of words, and four of that word's weights.
    assert_eq!(differing, 8);
    let last_word = str::from_utf8(&ours[theirs.len()..]).unwrap();
    assert!(last_word.starts_with("# textgauge format=1 tokenize=whitespace hash="), "{last_word}");
    assert_eq!(last_word.find('\0'), Some(last_word.len() - 1));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::with_cases(100) })]

    #[test]
    fn compiling_changes_no_score(
        order in 2..=6usize,
        smoothing in prop::sample::select(vec![Smoothing::WittenBell, Smoothing::Mle, Smoothing::AddK]),
        padding in prop::sample::select(vec![Padding::Single, Padding::Full, Padding::None]),
        text in "a\n(((a|b|[a-j]{1,20}|<unk>) ){0,6}\n){0,14}",
        test in "((a|b|[a-k]) ){0,7}",
    ) {
        let config = TrainConfig { order, smoothing, padding, ..TrainConfig::default() };
        let model = train(&[&text], &config);
        let mapped = compiled(&model);
        prop_assert_eq!(mapped.hash(), model.hash());
        let config = PerplexityConfig::default();
        for line in [&text, &test] {
            prop_assert_eq!(tokens(&mapped, &config, line), tokens(&model, &config, line));
        }
    }
}

#[test]
fn a_large_model_keeps_its_scores_and_its_tokenizer() {
    let text = long_text();
    let config = TrainConfig { tokenize: Tokenize::Mixed, ..TrainConfig::default() };
    let model = train(&text[..700], &config);
    let mapped = compiled(&model);
    assert_eq!(mapped.tokenize(), Some(Tokenize::Mixed));
    assert_eq!(totals(&mapped, &text).unwrap(), totals(&model, &text).unwrap());
}

/// A 4-gram model that has "a b c d", but none of its suffixes above "d".
fn without_suffixes(backoff_of_c: f32) -> NgramModel {
    let arpa = format!(
        "\\data\\\nngram 1=6\nngram 2=1\nngram 3=1\nngram 4=1\n\\1-grams:\n-1 </s>\n-1.1 a -0.1\n\
         -1.2 b -0.2\n-3 <UNK>\n-1.3 c {backoff_of_c}\n-1.4 d\n\\2-grams:\n-0.5 a b -0.25\n\
         \\3-grams:\n-0.4 a b c -0.15\n\\4-grams:\n-0.01 a b c d\n\\end\\\n"
    );
    from_arpa(arpa).unwrap()
}

#[test]
fn pruned_suffixes_are_put_back_without_changing_a_score() {
    let model = without_suffixes(-0.3);
    let mapped = compiled(&model);
    assert_eq!(mapped.ngram_counts(), [6, 3, 2, 1]);
    let lines = ["a b c d", "b c d", "c d x", "a b c a", "a b d <UNK>"];
    assert_eq!(totals(&mapped, &lines).unwrap(), totals(&model, &lines).unwrap());
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    let refusal = |model| to_binary(&model).unwrap_err().to_string();
    for order in [1, 7] {
        assert!(refusal(NgramModel::train(&["a b"], order).unwrap()).contains("orders 2 to 6"));
    }
    assert!(refusal(without_suffixes(2.0)).contains("probability above 1"));
    let mapped = NgramModel::load(sample("kenlm/trie.bin")).unwrap();
    let error = mapped.write_arpa(&mut Vec::new(), "model", Threads::ONE.into()).unwrap_err();
    assert!(error.to_string().contains("back into ARPA"));
}

#[test]
fn our_file_cut_off_anywhere_is_an_error() {
    let bytes = to_binary(&NgramModel::train(&["a b", "b c"], 3).unwrap()).unwrap();
    for len in 0..bytes.len() {
        assert!(from_binary(&bytes[..len]).is_err(), "{len}");
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_number() {
    let text = read("shuffled-words.txt");
    let lines: Vec<_> = text.lines().take(8).collect();
    for name in ["probing", "trie", "quantized-compressed"] {
        let sound = fs::read(sample(&format!("kenlm/{name}.bin"))).unwrap();
        let header = 80..160;
        for at in header.clone().chain((header.end..sound.len()).step_by(23)) {
            let mut bytes = sound.clone();
            let len = if header.contains(&at) { 1 } else { 24 };
            bytes[at..].iter_mut().take(len).for_each(|byte| *byte = [0xFF, 0x7F, 1][at % 3]);
            if let Ok(found) = from_binary(&bytes).and_then(|model| model.perplexity(&lines)) {
                assert!(!found["perplexity"].score.is_nan(), "{name} {at}");
            }
        }
    }
}

#[test]
fn a_mapped_model_outlives_its_file_but_is_not_reopened_from_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.bin");
    NgramModel::train(&["a b"], 2).unwrap().save(&path).unwrap();
    let model = NgramModel::load(&path).unwrap();
    let before = totals(&model, &["a b"]).unwrap();
    assert!(NgramModel::reopen(model.mapped_path().unwrap(), &model.hash()).is_ok());

    NgramModel::train(&["c d e"], 2).unwrap().save(&path).unwrap();
    assert_eq!(totals(&model, &["a b"]).unwrap(), before);
    let error = NgramModel::reopen(&path, &model.hash()).unwrap_err();
    assert!(error.to_string().contains("has changed"));
}

#[test]
fn a_file_of_kenlm_is_hashed_only_for_a_signature() {
    let path = sample("kenlm/trie.bin");
    let model = NgramModel::load(&path).unwrap();
    totals(&model, &["the cat sat"]).unwrap();
    assert!(model.has_unhashed_file());
    let signature = model.perplexity(&["the cat sat"]).unwrap()["perplexity"].signature.clone();
    assert!(!model.has_unhashed_file() && signature.to_string().ends_with(&model.hash()));
    assert_eq!(NgramModel::reopen(&path, &model.stamped_hash()).unwrap().hash(), model.hash());

    // The stamp of one file does not vouch for another.
    let other = NgramModel::reopen(&sample("kenlm/probing.bin"), &model.stamped_hash());
    assert!(other.unwrap_err().to_string().contains("has changed"));
}

#[test]
fn a_model_in_another_packing_than_gzip_is_refused_by_name() {
    let starts: [(&[u8], _); 3] =
        [(b"\x28\xB5\x2F\xFD\0\0", "zstd"), (b"\xFD7zXZ\0", "xz"), (b"BZh91AY", "bzip2")];
    for (start, tool) in starts {
        let error = from_binary(start).unwrap_err().to_string();
        assert!(error.contains(&format!("not from {tool}")), "{error}");
    }
}
