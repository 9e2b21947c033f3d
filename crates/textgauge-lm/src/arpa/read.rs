//! The outline of an ARPA file: free text, the counts, one section per order, and the end mark.

use textgauge_core::{MAX_ORDER, Result, checkpoint};

use super::lines::{CARRIAGE_RETURNS, Lines};
use super::other_formats;
use super::section::Section;
use crate::header::Header;
use crate::index::{MOST_IDS, NONE};
use crate::listed::{Level, Listed, Ngram};
use crate::model::Storage;
use crate::vocabulary::{UNKNOWN, Vocabulary};
use crate::words::quote;
use crate::{Control, NgramModel};

/// What KenLM gives an unknown word when the model has no entry for it.
const LOG10_OF_MISSING_UNKNOWN: f32 = -100.0;

pub(super) fn read(mut lines: Lines, control: Control) -> Result<NgramModel> {
    let header = read_preamble(&mut lines)?;
    let (counts, mut heading) = read_counts(&mut lines)?;
    let (mut vocabulary, mut levels) = (Vocabulary::default(), Vec::new());
    for (&declared, order) in counts.iter().zip(1..) {
        expect(&lines, heading, &format!("\\{order}-grams:"))?;
        let section = Section {
            name: lines.name,
            order,
            highest: order == counts.len(),
            declared,
            has_zeros: header.has_zeros,
        };
        let mut level = match order {
            1 => section.read_words(&mut lines, &mut vocabulary, control)?,
            _ => section.read_ngrams(&mut lines, &vocabulary, &levels, control)?,
        };
        heading = lines.next_line()?;
        let found = level.ngrams.len();
        if found != declared {
            let fault = if heading.is_none() { "cut off" } else { "damaged" };
            return Err(lines.error(format!(
                "the file is {fault}: it has {found} {order}-grams, but its header says {declared}"
            )));
        }
        if order == 1 {
            add_unknown_word(&mut vocabulary, &mut level);
        }
        levels.push(level);
    }
    expect(&lines, heading, "\\end\\")?;
    // Reading on also makes gzip compare its checksum.
    if let Some(line) = lines.next_line()? {
        return Err(lines.error(format!("{} follows the end of the model", quote(&line))));
    }
    Ok(NgramModel::new(Storage::Listed(Listed::new(vocabulary, levels)), header))
}

/// Reads up to the line `\data\`, which the free text before it may well mention.
fn read_preamble(lines: &mut Lines) -> Result<Header> {
    let mut header = Header::default();
    while let Some(line) = lines.next_line()? {
        // A corpus that was mistaken for a model is all free text.
        checkpoint();
        if line == "\\data\\" {
            return Ok(header);
        }
        if line.contains("\\data\\\r") {
            return Err(lines.error(CARRIAGE_RETURNS));
        }
        if let Some(problem) = other_formats::refusal(&line) {
            return Err(lines.error(problem));
        }
        header = Header::parse(&line).map_err(|problem| lines.error(problem))?.unwrap_or(header);
    }
    Err(lines.error("the file ends without a line \\data\\, so it is no ARPA model"))
}

/// The declared number of n-grams of each order, and the line that follows them.
fn read_counts(lines: &mut Lines) -> Result<(Vec<usize>, Option<String>)> {
    let mut counts = Vec::new();
    loop {
        let line = lines.next_line()?;
        let order = counts.len() + 1;
        let Some(rest) = line.as_deref().and_then(|line| line.strip_prefix("ngram")) else {
            if counts.is_empty() {
                return Err(lines.error("expected \"ngram 1=\" and a count"));
            }
            return Ok((counts, line));
        };
        let count = rest.split_once('=').filter(|(given, _)| given.trim().parse() == Ok(order));
        match count.and_then(|(_, count)| count.trim().parse::<usize>().ok()) {
            _ if order > MAX_ORDER => {
                return Err(lines.error(format!("the order is past the limit of {MAX_ORDER}")));
            }
            Some(count @ ..MOST_IDS) => counts.push(count),
            Some(_) => {
                return Err(lines.error(format!("the count is past the limit of {MOST_IDS}")));
            }
            None => return Err(lines.error(format!("expected \"ngram {order}=\" and a count"))),
        }
    }
}

fn expect(lines: &Lines, line: Option<String>, expected: &str) -> Result<()> {
    match line {
        Some(line) if line == expected => Ok(()),
        Some(line) => Err(lines.error(format!("expected \"{expected}\", found {}", quote(&line)))),
        None => Err(lines.error(format!("the file is cut off before \"{expected}\""))),
    }
}

fn add_unknown_word(vocabulary: &mut Vocabulary, unigrams: &mut Level) {
    if vocabulary.unknown() == NONE {
        let word = vocabulary.intern(UNKNOWN);
        unigrams.ngrams.push(Ngram {
            context: 0,
            word,
            log10: LOG10_OF_MISSING_UNKNOWN,
            backoff: 0.0,
        });
    }
}
