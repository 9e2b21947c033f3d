//! Penn Treebank tokens as the COCO caption evaluation makes them: lower-cased, with clitics apart
//! and most punctuation dropped.
//!
//! At each place the longest of a few [`shapes`] wins. They were checked against the output of
//! pycocoevalcap 1.2, oddities included.

mod abbreviations;
mod shapes;

use std::borrow::Cow;
use std::ops::Range;

use crate::Tokens;

/// What stands for a space inside a token, such as `1 1/2`.
const JOINER: &str = "\u{A0}";

/// Replaces `tokens` with those of `text`. See [`Tokenizer::PtbJoined`](super::Tokenizer::PtbJoined).
pub(super) fn split(text: &str, joined: bool, tokens: &mut Tokens) {
    tokens.reset(text);
    tokens.padded.make_ascii_lowercase();
    // The reference tool reads a caption's line breaks as spaces.
    let flat = if text.contains('\n') { Cow::Owned(text.replace('\n', " ")) } else { text.into() };
    let (text, bytes) = (&*flat, flat.as_bytes());
    let mut start = 0;
    while start < bytes.len() {
        let letters = bytes[start..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let end = start + letters;
        // Most of a caption is plain words, with a comma or a full stop after some.
        let skipped = match bytes[end..] {
            [] | [b' ', ..] => 1,
            [b',', b' ', ..] => 2,
            [b'.'] if letters != 1 && !abbreviations::is_listed(&text[start..end]) => 1,
            _ => {
                let len = shapes::longest(&text[start..]);
                push_rewritten(text, start..start + len, joined, tokens);
                start += len;
                continue;
            }
        };
        if letters > 0 {
            push_word(start..end, tokens);
        }
        start = end + skipped;
    }
    if joined && tokens.is_empty() {
        tokens.push(0..0);
    }
}

/// Adds a token that lies in the lower-cased text, or the two of a word like "gonna".
#[inline]
fn push_word(span: Range<usize>, tokens: &mut Tokens) {
    let is_two_words = matches!(
        &tokens.padded.as_bytes()[span.clone()],
        b"cannot" | b"gonna" | b"wanna" | b"gotta" | b"lemme" | b"gimme"
    );
    if is_two_words {
        tokens.push(span.start..span.start + 3);
        tokens.push(span.start + 3..span.end);
    } else {
        tokens.push(span);
    }
}

fn push_rewritten(text: &str, span: Range<usize>, joined: bool, tokens: &mut Tokens) {
    let found = &text[span.clone()];
    if found.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return push_word(span, tokens);
    }
    let token = rewrite(found);
    if matches!(&*token, "" | "." | "?" | "!" | "," | ":" | ";" | "-") {
        return;
    }
    let token = token.to_lowercase();
    if joined {
        tokens.push_word(&token.replace(' ', JOINER));
    } else {
        let pieces = token.split(crate::is_space).filter(|piece| !piece.is_empty());
        pieces.for_each(|piece| tokens.push_word(piece));
    }
}

/// A token in the Treebank's spelling; empty if it is a quote, a dash, an ellipsis or unknown.
fn rewrite(found: &str) -> Cow<'_, str> {
    let is_all = |wanted: &str| found.chars().all(|c| wanted.contains(c));
    Cow::Borrowed(match found {
        "[" => "-lsb-",
        "]" => "-rsb-",
        "{" => "-lcb-",
        "}" => "-rcb-",
        "¢" => "cents",
        "£" => "#",
        "€" | "¤" | "₠" | "\u{80}" => "$",
        "¼" => "1/4",
        "½" => "1/2",
        "¾" => "3/4",
        "⅓" => "1/3",
        "⅔" => "2/3",
        "&lt;" => "<",
        "&gt;" => ">",
        "&quot;" | "&apos;" | "&nbsp;" | "&mdash;" | "&ndash;" | "\"" | "''" => "",
        _ if is_all(". …") || is_all("-–—―") && found.len() < 5 => "",
        _ if is_all(shapes::QUOTES) => {
            let plain = found.chars().map(|quote| match quote {
                '‘' | '‛' | '‹' => "`".into(),
                '’' | '›' => "'".into(),
                '“' | '«' => "``".into(),
                '”' | '»' => "''".into(),
                other => other.to_string(),
            });
            let plain: String = plain.collect();
            return if matches!(&*plain, "`" | "``" | "'" | "''") {
                "".into()
            } else {
                plain.into()
            };
        }
        _ if found.parse().is_ok_and(|c| !shapes::is_known(c)) || found == "'" => "",
        _ if shapes::is_clitic(found) => return found.replace('’', "'").replace('‘', "`").into(),
        _ if found.starts_with('<') && found.ends_with('>') || found.contains("://") => found,
        _ if found.contains(['(', ')', '&', '\u{AD}']) => {
            let bracketed = found.replace('(', "-lrb-").replace(')', "-rrb-");
            return bracketed.replace("&amp;", "&").replace('\u{AD}', "").into();
        }
        _ => found,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The right sides are the output of pycocoevalcap 1.2.
    #[test]
    fn tokens_equal_the_reference_tools() {
        let cases = [
            ("A man's dog isn't here; they're gone.", "a man 's dog is n't here they 're gone"),
            (
                "A bus (red) [old] {big} stops.",
                "a bus -lrb- red -rrb- -lsb- old -rsb- -lcb- big -rcb- stops",
            ),
            ("A sign says \"STOP\" and 'go'.", "a sign says stop and go"),
            (
                "A black-and-white cat, 3.5 ft, 1,000 lbs at 10:30 a.m.",
                "a black-and-white cat 3.5 ft 1,000 lbs at 10:30 a.m.",
            ),
            (
                "I cannot go, gonna wanna gotta lemme gimme",
                "i can not go gon na wan na got ta lem me gim me",
            ),
            (
                "A t.v. on St. Louis st. near Mr. Smith in the U.S.",
                "a t.v. on st. louis st. near mr. smith in the u.s.",
            ),
            ("The letter A.", "the letter a."),
            ("Vitamin c. A dog", "vitamin c a dog"),
            (
                "Hot/cold and/or 1/2 w/ w/o 1 1/2 cups",
                "hot/cold and/or 1/2 w / w/o 1\u{A0}1/2 cups",
            ),
            ("$5 & 50% #1 *star* a+b x=y @home", "$ 5 & 50 % # 1 * star * a + b x = y @home"),
            ("A colour grey theatre favourite", "a colour grey theatre favourite"),
            ("Wow!! What?! Wait... ok -- no — yes", "wow !! what ?! wait ok no yes"),
            ("dog.A cat,sits dog.runs", "dog.a cat sits dog.runs"),
            (
                "The dogs' bowls in the 1950's and '90s, o'clock rock 'n' roll",
                "the dogs bowls in the 1950 's and '90s o'clock rock 'n' roll",
            ),
            ("café “quoted” it’s £5 €3 ½ 😀 好的", "café quoted it 's # 5 $ 3 1/2 好的"),
            ("AT&T a&m &amp; <b>x</b> a<b", "at&t a & m & <b> x </b> a < b"),
            ("a_b e-mail - x- -y :) 5'10\" 6ft", "a_b e-mail x y :-rrb- 5 10 6ft"),
            ("", ""),
            ("...", ""),
            ("no. 5 etc. Inc. vs. jr.", "no. 5 etc. inc. vs. jr."),
            ("don't won't can't ain't y'all ma'am", "do n't wo n't ca n't ai n't y' all ma'am"),
            ("http://example.com/b me@example.com", "http://example.com/b me@example.com"),
            ("a red tie and a ha t.", "a red tie and a ha t"),
        ];
        let mut tokens = Tokens::default();
        for (text, expected) in cases {
            split(text, true, &mut tokens);
            assert_eq!(tokens.iter().collect::<Vec<_>>().join(" "), expected);
            split(text, false, &mut tokens);
            assert!(tokens.iter().eq(expected.split_whitespace()), "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_text_gives_tokens_without_spaces(text in "[aAn'’t1 .,:/&;<>@()_é好😀\u{AD}\u{1F}\r\n-]{0,24}") {
            let mut tokens = Tokens::default();
            split(&text, false, &mut tokens);
            assert!(tokens.iter().all(|token| !token.is_empty() && !token.contains(crate::is_space)));
        }
    }
}
