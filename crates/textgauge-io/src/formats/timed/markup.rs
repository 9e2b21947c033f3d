//! What a cue holds besides its words.

use std::sync::LazyLock;

use regex::Regex;

/// Only the tags of WebVTT and SubRip are markup. `<unk>` and `a < b` are text.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        // A reading that is printed above its characters, and so would say them twice.
        r"<rt(\.[^<>]*)?>[^<]*(</rt>)?",
        r"</?(b|i|u|s|c|v|lang|ruby|rt|font|span)([.\s][^<>]*)?>",
        WORD_TIME,
        // SubRip's other spelling of styles, and the positions that it has from SubStation Alpha.
        r"\{/?[biu]\}|\{\\[^{}]*\}",
    ];
    pattern(&format!("(?i){}", kinds.join("|")))
});

/// The time at which the next word appears.
const WORD_TIME: &str = r"<[0-9]+:[0-9:]+\.[0-9]+>";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// One line of a cue as it is spoken: without markup, and with its entities spelled out.
pub(super) fn plain(line: &str) -> String {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i:<br ?/?>)|\\N|&nbsp;"));
    let spaced = BREAK.replace_all(line, " ");
    let words = MARKUP.replace_all(&spaced, "");
    html_escape::decode_html_entities(&words).trim().into()
}

/// The speaker in a tag such as `<v Ana>`.
pub(super) fn voice(line: &str) -> Option<&str> {
    static VOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>"));
    Some(VOICE.captures(line)?.get(1)?.as_str().trim())
}

pub(super) fn has_word_times(line: &str) -> bool {
    static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(WORD_TIME));
    TIME.is_match(line)
}
