//! Decides which place in a response holds its final answer.
//!
//! One pass finds the marks, and a bounded number of them are read, so time is linear in the text.

mod bold;
mod enclosures;
mod links;
mod marks;

use std::borrow::Cow;

use bold::bold_marks;
use enclosures::{Enclosure, enclosure};
use links::{Gathered, Link, MOST_ANSWERS, gather, is_correction, link_across, revision};
use marks::{Form, Mark, Weight, find_marks};

use crate::answer::{Answer, Meaning, Offer};
use crate::formula::{LONGEST, Letters};
use crate::read::{Reader, Reading};
use crate::scan::{first_sentence, fold, head, is_han, offset_in};

/// The final answer of a response.
pub(crate) fn extract(text: &str, reader: Reader) -> Option<Offer> {
    let (marks, text) = find_marks(text);
    Extractor { text, reader }.answer(&marks)
}

/// The answer in a text that should be nothing else, such as the content of a tag.
pub(crate) fn extract_field(text: &str, reader: Reader) -> Option<Offer> {
    let (mut marks, text) = find_marks(text);
    marks.retain(|mark| mark.weight != Weight::Requested);
    let as_a_whole = || reader.enclosed(text).map(Offer::from);
    match reader {
        Reader::Words if marks.is_empty() => as_a_whole(),
        _ => Extractor { text, reader }.answer(&marks),
    }
}

/// The text that a worked solution marks as its answer, of whatever kind.
pub(crate) fn marked_text(solution: &str) -> Option<Cow<'_, str>> {
    let (marks, _) = find_marks(solution);
    let is_usable = |mark: &&Mark| {
        mark.weight > Weight::Tentative
            && (mark.form != Form::Hashes || mark.ends_text_or_is_number())
    };
    // A box in a tag is the closer mark, and comes later.
    let mark = marks.iter().filter(is_usable).max_by_key(|mark| mark.weight.min(Weight::Boxed))?;
    let text = match mark.form {
        Form::Statement | Form::Label => first_sentence(mark.rest.trim_start()).into(),
        _ => enclosure(mark)?.inside,
    };
    (!text.trim().is_empty()).then_some(text)
}

#[derive(Clone, Copy)]
struct Extractor<'a> {
    text: &'a str,
    reader: Reader,
}

/// What was read at a mark.
struct Found<'a> {
    mark: Mark<'a>,
    offer: Offer,
    /// Where it ends in the text.
    end: usize,
}

impl<'a> Extractor<'a> {
    fn answer(self, marks: &[Mark<'a>]) -> Option<Offer> {
        if let Some(offer) = self.marked(marks) {
            return Some(offer);
        }
        // A box that is cut short, or a tag without an answer, leaves nothing to fall back on.
        let has_failed = |mark: &Mark| match mark.form {
            Form::Box => enclosure(mark).is_none(),
            _ => mark.weight == Weight::Requested,
        };
        if marks.last().is_some_and(has_failed) {
            return None;
        }
        self.marked(&bold_marks(self.text, self.reader)).or_else(|| self.unmarked())
    }

    /// The answer at the last of the surest `marks`, or at a later one that corrects it, with any
    /// others that are offered beside it.
    fn marked(self, marks: &[Mark<'a>]) -> Option<Offer> {
        let mut earlier = marks.iter().rev().take(MOST_ANSWERS);
        let mut chosen = earlier.find_map(|mark| self.read(mark))?;
        // Whether no mark as sure as the chosen one was passed over, so that a list may go on.
        let mut may_extend = true;
        for mark in earlier {
            if mark.weight < chosen.mark.weight && chosen.mark.form != Form::Statement {
                continue;
            }
            let weight = chosen.mark.weight_in(self.text);
            let Some(found) = self.read(mark) else { continue };
            let gap_until = |end: usize| &self.text[found.end.min(end)..end];
            let other_weight = found.mark.weight_in(self.text);
            if other_weight > weight {
                let gap = gap_until(offset_in(self.text, chosen.mark.rest));
                if !chosen.offer.restates(&found.offer) && is_correction(gap) {
                    break;
                }
                chosen = found;
                may_extend = true;
            } else if other_weight == weight && may_extend {
                let link = link_across(gap_until(chosen.mark.start));
                may_extend = link.is_some() || chosen.offer.restates(&found.offer);
                if let Some(link) = link {
                    let later = std::mem::replace(&mut chosen.offer, found.offer);
                    chosen.offer.extend(later, link == Link::Alternative);
                    chosen.mark = found.mark;
                } else if may_extend {
                    chosen.mark = found.mark;
                }
            }
        }
        let revised = revision(&self.text[chosen.end..], self.reader);
        Some(revised.map_or(chosen.offer, |revised| revised.offer))
    }

    fn read(self, mark: &Mark<'a>) -> Option<Found<'a>> {
        let reader = self.reader;
        let Gathered { offer, rest } = match mark.form {
            Form::Statement => gather(reader.leading(mark.rest)?, reader),
            Form::Label => self.sentence(mark.rest)?,
            Form::Hashes if mark.ends_text_or_is_number() => self.sentence(mark.rest)?,
            Form::Hashes => return None,
            Form::Box => {
                let Enclosure { inside, rest } = enclosure(mark)?;
                match reader.enclosed(&inside) {
                    Some(answer) => gather(Reading { answer, rest }, reader),
                    None => {
                        Gathered { offer: gather(reader.leading(&inside)?, reader).offer, rest }
                    }
                }
            }
            Form::Bold => {
                let Enclosure { inside, rest } = enclosure(mark)?;
                let offer = Extractor { text: &inside, reader }.sentence(&inside)?.offer;
                Gathered { offer, rest }
            }
            Form::Tag | Form::Field => {
                let Enclosure { inside, rest } = enclosure(mark)?;
                Gathered { offer: extract_field(&fold(&inside), reader)?, rest }
            }
        };
        Some(Found { mark: *mark, offer, end: offset_in(self.text, rest) })
    }

    /// The answer that `text` starts with, or else the one in its first sentence.
    fn sentence(self, text: &'a str) -> Option<Gathered<'a>> {
        let reader = self.reader;
        let text = text.trim_start_matches(|c: char| c.is_whitespace());
        let sentence = first_sentence(head(text, LONGEST));
        // A Chinese sentence of answer repeats the question, numbers and all, and ends in the result.
        let goes_on = |reading: &Reading| {
            let rest = &sentence[offset_in(text, reading.rest).min(sentence.len())..];
            let clause = rest.split([',', '(', '或']).next().unwrap_or(rest);
            matches!(reader, Reader::Formulas(_))
                && clause.starts_with(is_han)
                && clause.contains(char::is_numeric)
        };
        if let Some(reading) = reader.leading(text).filter(|reading| !goes_on(reading)) {
            return Some(gather(reading, reader));
        }
        let within = Self { text: sentence, reader };
        let offer = within.marked(&bold_marks(sentence, reader)).or_else(|| within.unmarked())?;
        Some(Gathered { offer, rest: &text[sentence.len()..] })
    }

    /// The answer of a text without marks: all of it, or else what the reader falls back on.
    fn unmarked(self) -> Option<Offer> {
        let Self { text, reader } = self;
        let whole = text.trim();
        let starts = reader.unmarked(text);
        let is_one_line = !whole.contains('\n') || whole.starts_with(['\\', '$']);
        if is_one_line
            && (reader != Reader::YesOrNo || starts.is_empty())
            && let Some(answer) =
                reader.enclosed(whole).filter(|answer| is_plausible(answer, reader))
        {
            return Some(answer.into());
        }
        let last = *starts.last()?;
        // The last may end a list, which is then read from its start: "17 or 18".
        let reaches_last =
            |gathered: &Gathered| offset_in(text, gathered.rest) > offset_in(text, last);
        let read = |start: &&'a str| reader.leading(start).map(|reading| gather(reading, reader));
        let lists = starts
            .iter()
            .rev()
            .take(MOST_ANSWERS)
            .map_while(|start| read(start).filter(reaches_last));
        lists.last().map(|gathered| gathered.offer)
    }
}

/// Whether a whole response may be taken for this `answer`. Short words would pass for products of
/// variables, so where a number is asked for, "No" is none.
fn is_plausible(answer: &Answer, reader: Reader) -> bool {
    match &answer.meaning {
        Meaning::Formula(formula) if reader == Reader::Formulas(Letters::MayBeUnits) => {
            !formula.varies() || formula.is_list() && answer.text.contains(char::is_numeric)
        }
        Meaning::Formula(_) => {
            !answer.text.contains(' ')
                || !answer.text.chars().all(|c| c.is_alphabetic() || " .,".contains(c))
        }
        _ => !answer.is_unparsed(),
    }
}
