use textgauge_core::{Result, Scores};
use textgauge_edit::*;

/// WER and CER of one pair, with the keywords that a file holds as `list`.
fn scores(list: &str, hypothesis: &str, reference: &str) -> Result<[Scores; 2]> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, list).unwrap();
    let keywords = Some(file.path().to_owned());
    let words = WerConfig { keywords: keywords.clone(), ..Default::default() };
    let characters = CerConfig { keywords, ..Default::default() };
    Ok([words.score(&[hypothesis], &[reference])?, characters.score(&[hypothesis], &[reference])?])
}

/// The errors on keywords, and how many tokens of the reference belong to one.
fn on_keywords(scores: &Scores) -> (u64, u64) {
    let count = |name: &str| scores.0[1].details[name].as_u64().unwrap();
    (count("substitutions") + count("deletions") + count("insertions"), count("reference_length"))
}

#[test]
fn errors_are_put_down_to_keywords() {
    for (list, hypothesis, reference, words, characters) in [
        ("paris", "to Paris,", "to Paris,", (0, 1), (0, 6)),
        ("art", "a pert", "a party", (0, 0), (0, 0)),
        ("art", "a art", "a", (1, 0), (3, 0)),
        ("new york", "a new car", "a new cat", (0, 0), (0, 0)),
        ("new york", "new old york x", "new york", (1, 2), (4, 8)),
        ("a b\nb c", "a b x", "a b c", (1, 3), (1, 5)),
        ("巴黎", "去八黎，", "去巴黎。", (1, 2), (1, 2)),
        ("巴黎", "巴，黎", "巴，黎", (0, 0), (0, 0)),
    ] {
        let [by_words, by_characters] = scores(list, hypothesis, reference).unwrap();
        assert_eq!(on_keywords(&by_words), words, "{reference}");
        assert_eq!(on_keywords(&by_characters), characters, "{reference}");
        assert_eq!(by_words.0[1].score.is_nan(), words.1 == 0);
    }
}

#[test]
fn lists_are_read_as_people_write_them() {
    let signature = |list| scores(list, "a", "a").map(|[wer, _]| wer["wer"].signature.clone());
    let plain = signature("new york\nboeing 737").unwrap();
    for list in [
        "\u{feff}boeing 737\r\n\r\n new york \r\nnew york",
        "# places\n\"new york\"\n\"boeing 737\"",
        "new york\t20\nboeing 737\t5",
        "new york :2.5\nboeing 737 :1",
    ] {
        assert_eq!(signature(list).unwrap(), plain, "{list}");
    }
    assert_ne!(signature("new york").unwrap(), plain);
    for (list, problem) in [
        ("\n", "no keyword"),
        ("a\nb, c", "line 2"),
        ("[\"a\", \"b\"]", "list or a table"),
        ("阿里巴巴 20\n达摩院 10", "weight"),
    ] {
        let error = signature(list).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}
