//! Dictionaries. The program's tests have more of the shapes that people save.

use textgauge_io::{MAX_BLANK_BYTES, Result, WordOptions, Words};

use crate::support::{file, flag, gzip};

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Words> {
    let files = file(name, content);
    Words::read(&files.path(name), &WordOptions::default())
}

fn entries(words: &Words) -> Vec<(&str, u64)> {
    words.iter().collect()
}

#[test]
fn a_count_follows_any_usual_mark_and_a_note_says_so() {
    for mark in [" ", "\t", "$", "|", ";", ",", ", ", " | "] {
        let words = read("d", format!("new york{mark}500\ntea{mark}30\n")).unwrap();
        assert_eq!(entries(&words), [("new york", 500), ("tea", 30)], "{mark}");
        assert!(words.notes[0].contains("is \"new york\" with 500"), "{:?}", words.notes);
    }
}

#[test]
fn a_number_after_another_mark_is_refused_unless_it_is_part_of_a_word() {
    for line in ["tea:30", "tea=30", "tea/30", "tea: 30", "tea = 30", "tea (30)", "tea$1,000"] {
        let error = read("d", line).unwrap_err().worded(flag).to_string();
        assert!(error.contains("--no-counts"), "{line}: {error}");
    }
    for line in ["F-16", "v1.2", "mp3", "ke$ha"] {
        assert_eq!(entries(&read("d", line).unwrap()), [(line, 1)]);
    }
}

#[test]
fn a_word_list_under_the_name_of_a_table_keeps_no_count_in_its_entries() {
    let files = file("d.csv", "the$500\ntea$30\n");
    let mut options = WordOptions::default();
    options.file.no_header = true;
    let error = Words::read(&files.path("d.csv"), &options).unwrap_err();
    let error = error.worded(flag).to_string();
    assert!(error.contains("--format lines"), "{error}");
    options.file.format = Some(textgauge_io::Format::Lines);
    let words = Words::read(&files.path("d.csv"), &options).unwrap();
    assert_eq!(entries(&words), [("the", 500), ("tea", 30)]);
}

#[test]
fn comments_are_no_entries() {
    for (content, counts) in [
        ("# Drinks\n#\n# updated 2024\ntea\n\n# part 2\n// cold\njuice\n", [1, 1]),
        ("######\n# the top 100\ntea 30\n#cold ones\njuice 7\n", [30, 7]),
        ("# Drinks\nword,count\ntea,30\njuice,7\n", [30, 7]),
    ] {
        let words = read("d", content).unwrap();
        assert_eq!(entries(&words), [("tea", counts[0]), ("juice", counts[1])], "{content}");
        assert!(words.notes.last().unwrap().contains("comment"), "{:?}", words.notes);
    }
}

#[test]
fn entries_may_start_with_the_mark_of_a_comment() {
    let words = read("d", "#\n##ing\n#love\n%\n").unwrap();
    assert_eq!(entries(&words), [("#", 1), ("##ing", 1), ("#love", 1), ("%", 1)]);
    let words = read("d", "# 500\n#love 9\n# of 7\n").unwrap();
    assert_eq!(entries(&words), [("#", 500), ("#love", 9), ("# of", 7)]);
    assert!(words.warnings[0].to_string().contains("\"# of\" was read as an entry"));
}

#[test]
fn a_total_is_not_dropped_in_silence() {
    let words = read("d.csv", "word,count\na,1\nb,1\ntotal,2\n").unwrap();
    assert_eq!(entries(&words), [("a", 1), ("b", 1)]);
    assert!(
        words.warnings[0].to_string().contains("line 4: \"total\" was left out"),
        "{:?}",
        words.warnings
    );
    let moved_up = read("d.csv", "word,count\na,1\ntotal,2\nb,1\n").unwrap();
    assert_eq!((moved_up.entries.len(), moved_up.warnings.len()), (3, 0));
}

#[test]
fn blank_lines_have_a_limit() {
    let blanks = format!("{:1023}\n", "").repeat(MAX_BLANK_BYTES / 1024 + 1);
    let error = read("d.gz", gzip(format!("tea\n{blanks}").as_bytes())).unwrap_err();
    assert!(error.to_string().contains("blank lines are past the limit"), "{error}");
}
