//! Segments joined into recordings.

use textgauge_io::{Format, Missing};

use crate::support::{Files, file};

const SEGMENTS: &str = "id,talk,topic,reference\n7-1,t7,sea,a b\n9-1,t9,tea,x\n7-2,t7,sea,c\n";
const JOINED: [&str; 2] = ["A C = a b c", "X = x"];

fn by(field: &str, name: &str, hypotheses: &str) -> Files {
    file(name, hypotheses).and("ref.csv", SEGMENTS).with(|it| it.join_field = Some(field.into()))
}

#[test]
fn a_system_may_give_each_recording_whole() {
    by("talk", "hyp.csv", "talk,hyp\nt9,X\nt7,A C\n").gives(&JOINED);
    by("talk", "hyp.csv", "id,hyp\nt9,X\nt7,A C\n").gives(&JOINED);
    by("talk", "hyp.txt", "A C\nX\n").gives(&JOINED);
    by("talk", "hyp.ctm", "t9 1 0 1 X\nt7 1 1 1 C\nt7 1 0 1 A\n").gives(&JOINED);
    let read = by(r"id:^(\d+)-", "hyp.csv", "id,hyp\n9,X\n7,A C\n").gives(&JOINED).read();
    assert_eq!(read.ids, ["7", "9"]);
}

#[test]
fn a_system_may_have_segments_too() {
    by("talk", "hyp.csv", "id,hyp\n7-2,C\n9-1,X\n7-1,A\n").gives(&JOINED);
    by("talk", "hyp.txt", "A\nX\nC\n").gives(&JOINED);
    by(r"id:^(\d+)-", "hyp.csv", "id,hyp\n9-a,X\n7-a,A\n7-b,C\n").gives(&JOINED);
    let both = file("both.csv", "talk,hyp,ref1,ref2\nt,A,a,b\nt,C,c,d\n");
    both.with(|it| it.join_field = Some("talk".into())).gives(&["A C = a c | b d"]);
}

#[test]
fn a_pattern_spares_ids_that_are_recordings_already() {
    file("hyp", "19-198 A B\n")
        .and("ref", "19-198-0000 a\n19-198-0001 b\n")
        .with(|it| it.format = Some(Format::Kaldi))
        .with(|it| it.join_field = Some(r"id:^(.*)-\d+$".into()))
        .gives(&["A B = a b"]);
}

#[test]
fn a_recording_has_the_group_that_its_segments_share() {
    let grouped = |field: &str| {
        by("talk", "hyp.txt", "A C\nX\n").with(|it| it.group_field = Some(field.into()))
    };
    assert_eq!(grouped("topic").read().groups, [Some("sea".into()), Some("tea".into())]);
    grouped("id").fails(&["ref.csv, line 4", "in one recording", "--resegment"]);
}

#[test]
fn what_is_missing_follows_the_usual_rules() {
    by("talk", "hyp.csv", "id,hyp\nt7,A C\n")
        .fails(&[r#"no hypothesis for 1 id: "t9""#])
        .with(|it| it.missing = Missing::Empty)
        .gives(&["A C = a b c", " = x"]);
    let failed = r#"{"id": "7-1", "hyp": "A"}
{"id": "7-2", "hyp": null}
{"id": "9-1", "hyp": "X"}"#;
    by("talk", "hyp.jsonl", failed)
        .fails(&["hyp.jsonl, line 2", "null"])
        .with(|it| it.missing = Missing::Skip)
        .gives(&["X = x"])
        .with(|it| it.missing = Missing::Empty)
        .gives(&["A = a b c", "X = x"]);
}

#[test]
fn files_that_do_not_fit_are_refused() {
    by("talk", "hyp.csv", "id,hyp\nt7,A\nt8,B\n").fails(&["line 3", r#"reference: "t8""#]);
    by("talk", "hyp.txt", "A\n").fails(&["1 text and no ids", "2 recordings"]);
    by("talk", "hyp.srt", "1\n00:00:01,000 --> 00:00:02,000\nA\n").fails(&["is one recording"]);
    by("tlak", "hyp.txt", "A\nX\n").fails(&["--join-by", "tlak"]);
    by("id:^z", "hyp.txt", "A\nX\n").fails(&["ref.csv, line 2", "does not match"]);
}

#[test]
fn ids_that_were_sorted_as_text_get_a_warning() {
    let read = file("hyp.csv", "id,hyp\nt,a\n")
        .and("ref.csv", "id,ref\nt-1,a\nt-10,c\nt-2,b\n")
        .with(|it| it.join_field = Some("id:^t".into()))
        .read();
    assert!(read.warnings[0].to_string().contains(r#""t-2" follows "t-10""#));
}
