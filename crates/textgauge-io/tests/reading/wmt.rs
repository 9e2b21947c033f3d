//! WMT's XML.

use crate::support::{Files, file, gzip};

const TEST_SET: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<!-- a comment -->
<dataset id="test"><collection id="general">
<doc id="d9" origlang="zh" domain="news">
  <src lang="zh"><p><seg id="1">一</seg></p><p><seg id="2">二</seg></p></src>
  <ref lang="en" translator="A"><p><seg id="1">A &amp; &#x42;</seg><seg id="2">two</seg></p></ref>
  <ref lang="en" translator="stud"><p><seg id="1">one</seg><seg id="2"/></p></ref>
  <hyp lang="en" system="X"><p><seg id="2">x2</seg><seg id="1"><![CDATA[<x1>]]></seg></p></hyp>
  <hyp lang="en" system="Y"><p><seg id="1">y1</seg><seg id="2"/></p></hyp>
</doc>
<doc id="probe" origlang="zh" testsuite="idioms">
  <src lang="zh"><p><seg id="1">四</seg></p></src>
  <hyp lang="en" system="X"><p><seg id="1">x4</seg></p></hyp>
</doc>
<doc id="d1" origlang="zh" domain="social">
  <src lang="zh"><p><seg id="1">三</seg></p></src>
  <supplemental><seg id="1">a picture</seg></supplemental>
  <ref lang="en" translator="A"><p><seg id="1">three</seg></p></ref>
  <hyp lang="en" system="Y"><p><seg id="1">y3</seg></p></hyp>
  <hyp lang="en" system="X"><p><seg id="1">x3</seg></p></hyp>
</doc>
</collection></dataset>
"#;

const ALL: [&str; 3] = ["<x1>, y1 = A & B | one", "x2,  = two", "x3, y3 = three"];

fn changed(old: &str, new: &str) -> Files {
    file("all.xml", TEST_SET.replace(old, new))
}

#[test]
fn one_file_gives_all_systems_references_and_documents() {
    let files = file("all.xml.gz", gzip(TEST_SET.as_bytes())).gives(&ALL);
    let read = files.with(|it| it.group_field = Some("domain".into())).read();
    assert_eq!(read.systems, ["X", "Y"]);
    assert_eq!(read.ids, ["d9:1", "d9:2", "d1:1"]);
    assert_eq!(read.groups, ["news", "news", "social"].map(|it| Some(it.into())));
    assert_eq!(read.notes[1], "all.xml.gz: 1 segment of test suites left out");
    changed("\n", "\r\n").gives(&ALL);
    changed("\n", "").gives(&ALL);
}

#[test]
fn systems_and_references_can_be_picked() {
    let picking = |names: &[&str]| {
        file("all.xml", TEST_SET).with(|it| it.systems.extend(names.iter().map(|&it| it.into())))
    };
    assert_eq!(picking(&["Y", "X"]).read().systems, ["Y", "X"]);
    picking(&["Z"]).fails(&[r#""Z", but the systems are "X", "Y""#]);
    let partial = picking(&["Y"]).with(|it| it.ref_fields = vec!["refstud".into()]);
    let notes = partial.gives(&["y1 = one"]).read().notes;
    assert!(notes.contains(&"2 segments without a reference left out".into()), "{notes:?}");
    let plain = file("hyp", "a\n").and("ref", "a\n");
    plain.with(|it| it.systems = vec!["X".into()]).fails(&["no file names any"]);
}

#[test]
fn a_system_that_skips_a_document_is_named() {
    changed(r#"<hyp lang="en" system="Y"><p><seg id="1">y3</seg></p></hyp>"#, "")
        .fails(&[r#"line 16: Y has no hypothesis for "d1:1""#, "--missing skip"])
        .with(|it| it.missing = textgauge_io::Missing::Skip)
        .gives(&ALL[..2]);
}

#[test]
fn a_test_set_serves_as_the_references_of_other_files() {
    let files = file("mine.txt", "m1\nm2\nm3\n").and("ref.xml", TEST_SET);
    let files = files.gives(&["m1 = A & B | one", "m2 = two", "m3 = three"]);
    let read = files.and("all.xml", TEST_SET).read();
    assert_eq!(read.systems, ["mine.txt", "X", "Y"]);
    assert_eq!(read.warnings, []);

    let without = |tag| String::from_iter(TEST_SET.lines().filter(|line| !line.contains(tag)));
    let submission = file("team.xml", without("<ref")).fails(&["holds no references"]);
    submission.and("ref.xml", without("<hyp")).gives(&ALL);
    file("test.xml", without("<hyp")).fails(&["holds no system's output"]);
    let twice = file("a.xml", TEST_SET).and("b.xml", TEST_SET).read();
    assert_eq!(twice.systems, ["a.xml:X", "a.xml:Y", "b.xml:X", "b.xml:Y"]);
}

#[test]
fn faults_are_placed() {
    changed("</collection></dataset>", "").fails(&["ends before </dataset>"]);
    changed("&amp;", "&").fails(&["line 6: the XML is malformed"]);
    changed("&amp;", "&nbsp;").fails(&["line 6", "no entity"]);
    changed("y1</seg>", "y1").fails(&["line 9"]);
    changed("y1", "<unk/>").fails(&["line 9", "&lt;"]);
    changed(r#"system="Y""#, r#"system="X""#).fails(&["line 9", "twice"]);
    changed(r#" system="Y""#, "").fails(&["line 9: <hyp> has no system"]);
    changed(r#""1">y3"#, r#""0">y3"#).fails(&["line 19", r#"no segment "0""#]);
}
