//! The shapes that a token can have. Each takes a text and gives what follows the token at its start.

use super::abbreviations::{self, Keeps};
use crate::CharClass;

/// Quotation marks, of which two in a row make one token.
pub(super) const QUOTES: &str = "`‘’‚‛“”„‟‹›«»";
const APOSTROPHES: [char; 2] = ['\'', '’'];
const INNER_APOSTROPHES: [char; 4] = ['\'', '’', '‘', '`'];

/// How many bytes a shape may read in vain, so that no text takes quadratic time.
const FARTHEST_LOOK: usize = 256;

type Shape = fn(&str) -> Option<&str>;

/// The length in bytes of the token at the start of `text`, which is not empty.
pub(super) fn longest(text: &str) -> usize {
    let first = text.chars().next().unwrap_or_default();
    let shapes: &[Shape] = match first {
        _ if is_letter(first) => &[word, compound, slashed, with_apostrophe, negation, capitals],
        _ if is_digit(first) => &[number, compound, slashed, fraction, date, telephone],
        '\'' | '’' => &[clitic, with_apostrophe, marks],
        _ => &[number, telephone, handle, entity, marks],
    };
    let near = &text[..text.floor_char_boundary(FARTHEST_LOOK)];
    let near_shapes: [Shape; 5] = [dotted_compound, initials, address, tag, emoticon];
    let len = |text: &str, shape: &Shape| shape(text).map_or(0, |rest| text.len() - rest.len());
    let lens = shapes.iter().map(|shape| len(text, shape));
    let lens = lens.chain(near_shapes.iter().map(|shape| len(near, shape)));
    let longest = lens.fold(first.len_utf8(), usize::max);

    // These look past their end, and compete with all that they looked at.
    let lookers = [before_clitic(text), abbreviation(text), before_pause(text)];
    let farthest = lookers.into_iter().flatten().max_by_key(|&(_, seen)| seen);
    farthest.filter(|&(_, seen)| seen >= longest).map_or(longest, |(len, _)| len)
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic()
        || c == '\u{AD}'
        || ('\u{80}'..='\u{FFFF}').contains(&c)
            && CharClass::of(c).intersects(CharClass::LETTER | CharClass::MARK)
}

fn is_digit(c: char) -> bool {
    let other_digits = matches!(c, '\u{660}'..='\u{1FFF}' | '０'..='９');
    c.is_ascii_digit() || other_digits && CharClass::of(c).contains(CharClass::NUMBER)
}

fn is_alphanumeric(c: char) -> bool {
    is_letter(c) || is_digit(c)
}

fn is_ascii_letter(c: char) -> bool {
    c.is_ascii_alphabetic()
}

fn is_ascii_alphanumeric(c: char) -> bool {
    c.is_ascii_alphanumeric()
}

/// Whether a character can be a token by itself. Emoji and most CJK brackets cannot.
pub(super) fn is_known(c: char) -> bool {
    is_alphanumeric(c) && c != '\u{AD}'
        || matches!(
            c as u32,
            0x21..=0x7E | 0xA1..=0xAC | 0xAE..=0x7F8 | 0x964 | 0x965 | 0xE3F | 0xE4F
                | 0x2016..=0x2023 | 0x2030..=0x203B | 0x203E..=0x2042 | 0x2044 | 0x2070..=0x20A0
                | 0x20A4 | 0x2100..=0x214F | 0x2153..=0x215E | 0x2190..=0x2BFF | 0x3001 | 0x3002
                | 0x3012 | 0x30FB | 0xFF01..=0xFFE1 | 0xFFE5 | 0xFFE6
        )
}

/// Skips one or more characters of a kind.
fn some(text: &str, wanted: impl Fn(char) -> bool) -> Option<&str> {
    Some(text.strip_prefix(&wanted)?.trim_start_matches(&wanted))
}

/// Skips as many digits as there are up to `most`, if there are `fewest`.
fn digits(text: &str, fewest: usize, most: usize) -> Option<&str> {
    let count = text.bytes().take(most).take_while(u8::is_ascii_digit).count();
    (count >= fewest).then(|| &text[count..])
}

/// Skips a shape up to `most` times.
fn repeat<'a>(
    mut text: &'a str,
    most: usize,
    shape: impl Fn(&'a str) -> Option<&'a str>,
) -> &'a str {
    for _ in 0..most {
        let Some(rest) = shape(text) else { break };
        text = rest;
    }
    text
}

/// Skips a shape once or more.
fn several<'a>(text: &'a str, shape: impl Fn(&'a str) -> Option<&'a str>) -> Option<&'a str> {
    Some(repeat(shape(text)?, usize::MAX, shape))
}

/// Skips the first of some ASCII `words` that fits, in any case.
fn any_of<'a>(text: &'a str, words: &[&str]) -> Option<&'a str> {
    words.iter().find_map(|word| {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    })
}

/// What follows the longest of several tokens.
fn farthest<const N: usize>(rests: [Option<&str>; N]) -> Option<&str> {
    rests.into_iter().flatten().min_by_key(|rest| rest.len())
}

/// "dog", "b52" and "dog.runs".
fn word(text: &str) -> Option<&str> {
    let part = |text| Some(str::strip_prefix(text, is_letter)?.trim_start_matches(is_alphanumeric));
    Some(repeat(part(text)?, usize::MAX, |text| part(text.strip_prefix(['.', '!', '?'])?)))
}

/// "6ft", "black-and-white", "a_b" and "o'clock".
fn compound(text: &str) -> Option<&str> {
    fn part(text: &str) -> Option<&str> {
        let elided = any_of(text, &["d", "o", "l"]).and_then(|t| t.strip_prefix(INNER_APOSTROPHES));
        let elided = elided.and_then(|t| some(t.strip_prefix(is_alphanumeric)?, is_alphanumeric));
        elided.or_else(|| some(text, is_alphanumeric))
    }
    Some(repeat(part(text)?, usize::MAX, |text| part(text.strip_prefix(['-', '_', '‐', '‑'])?)))
}

/// "3.5-inch" and "u.s.-made".
fn dotted_compound(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(is_ascii_alphanumeric)?;
    let rest = rest.trim_start_matches(|c| is_ascii_alphanumeric(c) || c == '.' || c == ',');
    several(rest, |text| {
        let part = text.strip_prefix('-')?;
        farthest([
            some(part, is_ascii_alphanumeric),
            initial(part).and_then(|t| several(t, initial)),
        ])
    })
}

/// "hot/cold" and "a/b/c", but no more parts.
fn slashed(text: &str) -> Option<&str> {
    fn part(text: &str) -> Option<&str> {
        let hyphenated = |text| some(str::strip_prefix(text, '-')?, is_ascii_letter);
        Some(repeat(some(text, is_ascii_alphanumeric)?, 2, hyphenated))
    }
    let next = |text| part(str::strip_prefix(text, '/')?);
    Some(repeat(next(part(text)?)?, 1, next))
}

/// "AT&T", "US$", "C++", and the prefixes that keep their hyphen.
fn capitals(text: &str) -> Option<&str> {
    let upper = |text| some(text, |c| c.is_ascii_uppercase());
    let and = |text| upper(any_of(text, &["&amp;", "&", "+"])?);
    farthest([
        upper(text).and_then(|rest| several(rest, and).or(rest.strip_prefix('$'))),
        any_of(text, &["c++", "c#", "f#", "anti-", "pro-"]),
    ])
}

/// "-5", "1,000", "10:30" and ".5".
fn number(text: &str) -> Option<&str> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let whole = some(unsigned, is_digit);
    let part = |text| some(str::strip_prefix(text, ['.', ',', ':'])?, is_digit);
    several(whole.unwrap_or(unsigned), part).or(whole)
}

/// "1 1/2".
fn fraction(text: &str) -> Option<&str> {
    let rest = digits(text, 1, 4)?.strip_prefix(['-', ' ', '\u{A0}'])?;
    digits(digits(rest, 1, 4)?.strip_prefix('/')?, 1, 4)
}

fn date(text: &str) -> Option<&str> {
    let part = |text| digits(text, 1, 2)?.strip_prefix(['-', '/']);
    digits(part(part(text)?)?, 2, 4)
}

/// "(555) 123-4567" and "+44 20 1234 5678".
fn telephone(text: &str) -> Option<&str> {
    const GAPS: [char; 3] = ['-', ' ', '\u{A0}'];
    let group = |text| digits(text, 2, 4)?.strip_prefix(GAPS);
    let local = |text| {
        let apart = digits(text, 3, 4).and_then(|rest| digits(rest.strip_prefix(GAPS)?, 3, 5));
        apart.or_else(|| digits(text, 6, 9))
    };
    if let Some(area) = text.strip_prefix('(') {
        let rest = digits(area, 2, 3)?.strip_prefix(')')?;
        return local(rest.strip_prefix(' ').unwrap_or(rest));
    }
    let rest = group(repeat(text, 2, |text| text.strip_prefix('+')))?;
    farthest([local(rest), group(rest).and_then(local)])
}

fn clitic_letters(text: &str) -> Option<&str> {
    any_of(text.strip_prefix(APOSTROPHES)?, &["s", "m", "d", "re", "ve", "ll"])
}

/// "'s" and its like, and the quote of two apostrophes.
fn clitic(text: &str) -> Option<&str> {
    let ends_word = |rest: &&str| text.starts_with('’') || !rest.starts_with(is_ascii_letter);
    clitic_letters(text).filter(ends_word).or(text.strip_prefix("''"))
}

/// "n't".
fn negation(text: &str) -> Option<&str> {
    any_of(any_of(text, &["n"])?.strip_prefix(INNER_APOSTROPHES)?, &["t"])
}

pub(super) fn is_clitic(token: &str) -> bool {
    clitic_letters(token).or(negation(token)) == Some("")
}

/// The word before a clitic: its length, and where the clitic ends.
fn before_clitic(text: &str) -> Option<(usize, usize)> {
    let end = |rest: &str| text.len() - rest.len();
    let stem = text[..end(some(text, is_ascii_letter).unwrap_or(text))].strip_suffix(['n', 'N']);
    let stem = stem.filter(|stem| !stem.is_empty() && !stem.ends_with(['n', 'N']));
    let negated = stem.and_then(|stem| Some((stem.len(), end(negation(&text[stem.len()..])?))));
    negated.or_else(|| word(text).and_then(|rest| Some((end(rest), end(clitic_letters(rest)?)))))
}

/// Words that keep an apostrophe: "'90s", "'n'", "ma'am", "O'Neil", and the "y'" of "y'all".
fn with_apostrophe(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_prefix(APOSTROPHES) {
        let decade =
            rest.strip_prefix(|c| ('2'..='9').contains(&c)).and_then(|t| any_of(t, &["0s"]));
        let ends_word = |rest: &&str| rest.is_empty() || rest.starts_with(' ');
        let and = any_of(rest, &["n"]).and_then(|rest| {
            let is_curly = text.starts_with('’');
            rest.strip_prefix(APOSTROPHES).or(Some(rest).filter(|t| is_curly || ends_word(t)))
        });
        return farthest([
            any_of(rest, &["em", "till", "til", "cause"]),
            any_of(text, &["'t"]).filter(|rest| any_of(rest, &["is", "was"]).is_some()),
            digits(rest, 2, 2).filter(ends_word),
            decade,
            and,
        ]);
    }
    let rest = some(text, is_letter)?;
    let (head, tail) = (&text[..text.len() - rest.len()], rest.strip_prefix(INNER_APOSTROPHES)?);
    let is_name = matches!(head.as_bytes(), [b'A'..=b'H' | b'J'..=b'X' | b'Z' | b'n']);
    let is_between_vowels = head.len() > 1
        && head.ends_with(|c: char| "aeiouy".contains(c.to_ascii_lowercase()))
        && tail.starts_with(|c: char| "aeiou".contains(c) || c.is_ascii_uppercase());
    let is_elided = any_of(head, &["dunkin", "somethin", "ol", "l", "d", "j"]) == Some("")
        || head.eq_ignore_ascii_case("y") && tail.starts_with(is_letter);
    farthest([
        tail.strip_prefix(is_letter).and_then(|t| some(t, is_letter)).filter(|_| is_name),
        some(tail, is_letter).filter(|_| is_between_vowels),
        rest.strip_prefix(APOSTROPHES).filter(|_| is_elided),
        any_of(text, &["nor'easter", "c'mon", "e'er", "s'mores", "ev'ry", "li'l", "nat'l", "o'o"]),
    ])
}

fn initial(text: &str) -> Option<&str> {
    text.strip_prefix(is_ascii_letter)?.strip_prefix('.')
}

/// "u.s." and "J.", unless that one letter ends a sentence.
fn initials(text: &str) -> Option<&str> {
    let rest = initial(text)?;
    let ends_sentence = match rest.split_whitespace().next() {
        Some(next) => rest.starts_with(' ') && abbreviations::starts_sentence(next),
        // The reference tool decides this by the first word of the next caption in its input.
        None => text.starts_with(|c: char| c.is_ascii_lowercase()),
    };
    several(rest, initial).or((!ends_sentence).then_some(rest))
}

/// A listed word with its full stop: its length, and how far it looks.
fn abbreviation(text: &str) -> Option<(usize, usize)> {
    let rest = any_of(text, &["ph.d", "ed.d"]).or_else(|| some(text, is_ascii_letter))?;
    let (word, after) = (&text[..text.len() - rest.len()], rest.strip_prefix('.')?);
    let len = word.len() + 1;
    match abbreviations::keeps(word)? {
        Keeps::Always => (!after.starts_with(is_letter)).then_some((len, len)),
        Keeps::IfCapitalized if word.starts_with(|c: char| c.is_ascii_lowercase()) => None,
        Keeps::Firmly | Keeps::IfCapitalized => Some((len, len + 1)),
        Keeps::BeforeNumber => {
            after.strip_prefix(' ').unwrap_or(after).starts_with(is_digit).then_some((len, len + 1))
        }
    }
}

/// Any word keeps a full stop before a comma or the like: its length, and how far it looks.
fn before_pause(text: &str) -> Option<(usize, usize)> {
    let rest = farthest([word(text), compound(text)])?.strip_prefix('.')?;
    let len = text.len() - rest.len();
    rest.starts_with([',', ';', ':', '、']).then_some((len, len + 1))
}

/// A web or mail address.
fn address(text: &str) -> Option<&str> {
    fn path(text: &str) -> Option<&str> {
        let rest = some(text, |c| !c.is_whitespace() && !"\"<>|(){}".contains(c))?;
        let path = text[..text.len() - rest.len()].trim_end_matches(['.', '!', '?', ',', '-']);
        (path.len() > 1).then(|| &text[path.len()..])
    }
    let in_mail = |c: char| !c.is_whitespace() && !"\"<>|(){}".contains(c);
    let in_host = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let site = any_of(text, &["www."]).map(|rest| (rest, true)).unwrap_or((text, false));
    let label = |text| some(text, |c| if site.1 { in_host(c) } else { c.is_ascii_lowercase() });
    let site = several(site.0, |text| label(text)?.strip_prefix('.')).and_then(|rest| {
        let any_ending = || some(rest, is_ascii_letter).filter(|_| site.1);
        let rest = any_ending().or(any_of(rest, &["com", "net", "org", "edu"]))?;
        rest.strip_prefix('/').and_then(path).or(Some(rest))
    });
    let mail = text.strip_prefix(is_ascii_alphanumeric).and_then(|rest| {
        let rest = rest.trim_start_matches(|c| in_mail(c) && c != '@').strip_prefix('@')?;
        let label = |text| some(text, |c| in_mail(c) && c != '.');
        Some(repeat(label(rest)?, usize::MAX, |text| label(text.strip_prefix('.')?)))
    });
    farthest([any_of(text, &["http://", "https://"]).and_then(path), site, mail])
}

/// "@name" and "#topic".
fn handle(text: &str) -> Option<&str> {
    let name = text.strip_prefix('@').filter(|name| !name.starts_with(is_digit));
    let name = name.and_then(|name| some(name, |c| is_ascii_alphanumeric(c) || c == '_'));
    name.or_else(|| some(text.strip_prefix('#')?, is_letter))
}

/// "&amp;" and a few more, and the Treebank's own names for brackets.
fn entity(text: &str) -> Option<&str> {
    let numbered = text.strip_prefix("&#").and_then(|t| some(t, is_digit)?.strip_prefix(';'));
    let names = ["&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&nbsp;", "&mdash;", "&ndash;"];
    let brackets = ["-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"];
    numbered.or(any_of(text, &names)).or(any_of(text, &brackets))
}

/// `<unk>`, `</b>` and `<a href="x">`.
fn tag(text: &str) -> Option<&str> {
    fn name(text: &str) -> Option<&str> {
        let rest = text.strip_prefix(is_ascii_letter)?;
        Some(rest.trim_start_matches(|c| is_ascii_alphanumeric(c) || "_:.-".contains(c)))
    }
    fn attribute(text: &str) -> Option<&str> {
        let rest = name(some(text, |c| c == ' ')?)?;
        let value = |quote| rest.strip_prefix('=')?.strip_prefix(quote)?.split_once(quote);
        Some(value('"').or(value('\'')).map_or(rest, |(_, rest)| rest))
    }
    let inside = text.strip_prefix('<')?;
    let rest = match inside.strip_prefix('/') {
        Some(closing) => name(closing)?,
        None => repeat(name(inside)?, usize::MAX, attribute),
    };
    any_of(rest.trim_start_matches(' '), &[">", "/>"])
}

/// ":-)" and "^_^".
fn emoticon(text: &str) -> Option<&str> {
    const EYES: [char; 8] = ['-', '^', 'x', '=', '~', '<', '>', '\''];
    fn upright(text: &str) -> Option<&str> {
        text.strip_prefix(EYES)?.strip_prefix('_')?.strip_prefix(EYES)
    }
    let sideways = || {
        let rest = text.strip_prefix(['<', '>']).unwrap_or(text).strip_prefix([':', ';', '='])?;
        let rest = rest.strip_prefix(['-', 'o', '*', '\'']).unwrap_or(rest);
        let rest = rest.strip_prefix(|c| "()DPdpO\\{@|[]".contains(c))?;
        (!rest.starts_with(is_ascii_alphanumeric)).then_some(rest)
    };
    let bracketed = || upright(text.strip_prefix('(')?)?.strip_prefix(')');
    upright(text).or_else(sideways).or_else(bracketed)
}

/// Runs of marks that make one token: "?!", "--", "...", "**" and two quotes.
fn marks(text: &str) -> Option<&str> {
    let first = text.chars().next()?;
    match first {
        '?' | '!' => some(text, |c| c == '?' || c == '!'),
        '-' | '*' | '#' | '@' | '_' => some(text, |c| c == first),
        '.' => any_of(text, &["...", ". . ."]).map(|rest| rest.trim_start_matches('.')),
        '<' | '>' => text[1..].strip_prefix(first),
        _ => Some(repeat(text, 2, |text| text.strip_prefix(|c| QUOTES.contains(c)))),
    }
}
