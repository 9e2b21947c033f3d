//! Subtitles, CTM and STM.

use textgauge_io::Format;

use crate::support::{Files, file, sample};

fn sample_text(name: &str) -> String {
    std::fs::read_to_string(sample(&format!("../recordings/{name}"))).unwrap()
}

fn alone(name: &str, content: &str) -> Files {
    file(name, content).with(|it| it.without_references = true)
}

#[test]
fn subtitles_give_their_words_in_the_order_of_time() {
    let talk = ["Good morning, everyone. Tea & coffee are in the back. So shall we begin? = "];
    for name in ["talk.srt", "talk.vtt"] {
        let text = sample_text(name);
        alone(name, &text).gives(&talk);
        alone("unnamed", &format!("\u{feff}{}", text.replace('\n', " \r\n"))).gives(&talk);
        alone(name, &text).with(|it| it.format = Some(Format::Kaldi)).gives(&talk);
    }
}

#[test]
fn only_markup_is_taken_out_of_a_cue() {
    let cue = |text: &str| alone("a.vtt", &format!("WEBVTT\n\n00:01.000 --> 00:02.000\n{text}\n"));
    cue("<ruby>漢<rt>kan</rt>字<rt>ji</ruby>").gives(&["漢字 = "]);
    cue("a < b &lt;i&gt; <unk> caf&eacute; &#x4E2D; R&D")
        .gives(&["a < b <i> <unk> café 中 R&D = "]);
    cue("NOTE this\n1984\na --> b<br>c").gives(&["NOTE this 1984 a --> b c = "]);
}

#[test]
fn untidy_subrip_keeps_all_its_text() {
    let text = "1\n0:00:01.5 --> 0:00:02\none\n\nNOTE two\n2\n00:00:02,000-->00:00:03,000\n\n\n\
                3\n01:00:00,000 --> 01:00:01,000\n42\n\n4\n00:59:00,000 --> 00:59:01,000\nthree";
    alone("a.srt", text).gives(&["one NOTE two three 42 = "]);
}

#[test]
fn scrolling_captions_say_each_line_once() {
    let text = "WEBVTT\n\n00:00.000 --> 00:02.000\n \nwe<00:01.000><c> start</c>\n\n\
                00:02.000 --> 00:02.010\nwe start\n \n\n\
                00:02.010 --> 00:04.000\nwe start\nright<00:03.000><c> now</c>\n";
    let notes = alone("a.vtt", text).gives(&["we start right now = "]).read().notes;
    assert!(notes.contains(&"a.vtt: 2 lines that scrolling captions repeat left out".into()));
    let echo = "1\n00:00:01,000 --> 00:00:02,000\nNo.\n\n2\n00:00:02,000 --> 00:00:03,000\nNo.\n";
    alone("a.srt", echo).gives(&["No. No. = "]);
}

#[test]
fn ctm_and_stm_pair_by_recording_and_channel() {
    let calls =
        || file("hyp.ctm", sample_text("calls.ctm")).and("ref.stm", sample_text("calls.stm"));
    let read = calls()
        .gives(&[
            "hello how can i help i will lock it = hello how can i help i will block it",
            "my card lost = { um / @ } my card is lost",
            "call back tomorrow = call back tomorrow",
        ])
        .read();
    assert_eq!(read.ids, ["call1-A", "call1-B", "memo"]);
    assert!(
        read.notes.contains(&"hyp.ctm: 1 word in the reference's ignored segments left out".into())
    );

    let read = calls().with(|it| it.join_field = Some("file".into())).read();
    assert_eq!(read.segments[0].0, ["hello how can i help my card lost i will lock it"]);
}

#[test]
fn an_unknown_word_is_no_label() {
    alone("a.stm", "r 1 s 2 3 <unk>\u{a0}b\nr 1 s 0 1 <NA> a\nr 1 s 1 2\n")
        .gives(&["a <unk> b = "]);
}

#[test]
fn ignored_segments_need_the_times_of_words() {
    let files = file("hyp.txt", "a b\n");
    let read =
        files.and("ref.stm", "r 1 s 0 1 a\nr 1 s 1 2 ignore_time_segment_in_scoring\n").read();
    assert_eq!(read.texts(), ["a b = a"]);
    assert!(read.warnings[0].to_string().contains("1 segment to ignore"));
}

#[test]
fn faults_are_placed() {
    let srt = sample_text("talk.srt");
    alone("a.srt", &srt.replace("500 -->", "500 ->")).fails(&["a.srt, line 6", "times"]);
    alone("a.srt", &srt.replace("00:00:08,000", "soon")).fails(&["line 11", "times"]);
    alone("a.srt", "just some text\n").fails(&["line 1", "before the times"]);
    alone("a.vtt", "WEBVTT\n").fails(&["no segments"]);
    alone("a.ctm", "r 1 0 1 a\nr 1 nan 1 b\n").fails(&["line 2", "a CTM line"]);
    alone("a.ctm", "r 1 0 1 new york\n").fails(&["line 1", "one word"]);
    alone("a.ctm", "r 1 * * <ALT_BEGIN>\n").fails(&["line 1", "alternatives"]);
    alone("a.stm", ";; c\nr 1 0 1 a b\n").fails(&["line 2", "an STM line"]);
}
