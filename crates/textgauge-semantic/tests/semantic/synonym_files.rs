use textgauge_semantic::{MeteorConfig, Result, Score, TextConfig};

use crate::{assert_close, assert_refused};

fn score(file: impl AsRef<[u8]>, hypothesis: &str, reference: &str) -> Result<Score> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("synonyms.txt");
    std::fs::write(&path, file).unwrap();
    let config = MeteorConfig { synonyms: Some(path), ..Default::default() };
    Ok(config.score(&[hypothesis], &[reference])?.into_first())
}

#[test]
fn every_layout_gives_the_same_score_and_signature() {
    let score = |file: &[u8]| score(file, "我很高兴，她很美丽", "我很开心，她很漂亮").unwrap();
    let plain = score("高兴 开心\n美丽 漂亮\n".as_bytes());
    assert_close(plain.score, 1.0 - 0.5 / 216.0);
    assert!(plain.signature.to_string().contains("|synonyms:xxh3-"));
    for file in [
        "\u{FEFF}# mine\r\n\r\n漂亮，美丽\r\n\"开心\", \"高兴\",,",
        "高兴\t开心\t\r美丽、漂亮\r孤单",
        "\"01148283-a\";\"lemma\";\"高兴\"\n01148283-A, LEMMA, 开心\n00217728-a,lemma,美丽\n00217728-a,lemma,漂亮",
        "Ga01A01= 高兴 开心\nEb30A01=\u{3000}美丽 漂亮\nAa02A01# 我 她\nAa02A02@ 很\n",
        "# Wordnet\tcmn\turl\tlicence\n01148283-a\tcmn:lemma\t高兴+的\n00217728-a\tlemma\t美丽\n\
         01148283-a\tcmn:def\t0\t很 快乐\n01148283-a\tcmn:lemma\t开心\n00217728-a\tlemma\t漂亮\n",
    ] {
        assert_eq!(score(file.as_bytes()), plain, "{file}");
    }
    let utf16: Vec<_> =
        "\u{FEFF}高兴 开心\n美丽 漂亮".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(score(&utf16), plain);
    assert_ne!(score("高兴 开心 快乐\n美丽 漂亮\n".as_bytes()).signature, plain.signature);
}

#[test]
fn a_file_replaces_wordnet_and_may_hold_phrases() {
    let synonyms = |a, b| {
        score("Sofa, love seat\nseat chair", a, b).unwrap().details["synonym_matches"].clone()
    };
    assert_eq!(synonyms("the sofa", "the Love Seat"), 1);
    assert_eq!(synonyms("the sofa", "the chair"), 0);
    assert_eq!(synonyms("big", "large"), 0);
}

#[test]
fn a_file_that_is_no_list_of_synonyms_is_refused() {
    let refused = |file: &[u8], reason| assert_refused(score(file, "a", "a"), reason);
    refused(b"a b\nAa01A01= \xB8\xDF\xD0\xCB \xBF\xAA\xD0\xC4", "line 2: this is not UTF-8");
    refused(b"<?xml version=\"1.0\"?>", "line 1: this is no group");
    refused(b"couch => sofa", "line 1: this is no group");
    refused(b"01148283-a\tlemma", "line 1: a synset needs");
    refused(b"lemma\t01148283-a\tglad", "line 1: this is no group");
    refused(b"My list\n01148283-a\tlemma\tglad", "line 1: a line of a wordnet");
    refused(b"one\nword\neach", "no synonyms");
    refused("a ".repeat(2001).as_bytes(), "over 2000 words");
}
