//! Reads the marks of a text and chooses among them, or does without.

use super::bold::bold_marks;
use super::enclosures::{Enclosure, enclosure};
use super::links::{
    Gathered, Link, calculation_goes_on, find_retraction, gather, is_correction, is_row_of_numbers,
    link_across, new_conclusion, revision, starts_next_part,
};
use super::marks::{Form, Mark, Weight, find_marks};
use crate::answer::{Answer, MOST_ANSWERS, Meaning, Offer};
use crate::formula::{LONGEST, Letters, is_name_in_formulas};
use crate::read::{Reader, Reading, concluding_option, options_on_lines};
use crate::scan::{first_sentence, fold, head, is_han, is_letter, offset_in, split_while, up_to};

/// The final answer of a response.
pub(crate) fn extract(text: &str, reader: Reader) -> Option<Offer> {
    let (marks, text) = find_marks(text);
    Extractor { text, reader }.answer(&marks)
}

/// The answer in a text that should be nothing else, such as the content of a tag.
pub(crate) fn extract_field(text: &str, reader: Reader) -> Option<Offer> {
    let (mut marks, text) = find_marks(text);
    // Tags within tags are not followed, which bounds the recursion.
    marks.retain(|mark| mark.weight != Weight::Requested);
    match reader {
        Reader::Words if marks.is_empty() => reader.enclosed(text).map(Offer::from),
        _ => Extractor { text, reader }.answer(&marks),
    }
}

#[derive(Clone, Copy)]
struct Extractor<'a> {
    text: &'a str,
    reader: Reader,
}

/// What was read at a mark, or at several that belong together.
struct Found<'a> {
    /// The first of them.
    mark: Mark<'a>,
    offer: Offer,
    /// Where the last answer ends in the text.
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
        if marks.last().is_some_and(has_failed) { None } else { self.in_bold_or_unmarked() }
    }

    fn in_bold_or_unmarked(self) -> Option<Offer> {
        let in_bold = || self.marked(&bold_marks(self.text, self.reader));
        self.text.contains("**").then(in_bold).flatten().or_else(|| self.unmarked())
    }

    /// The answer at the last of the surest `marks`, or at a later one that corrects it, with any
    /// others that are offered beside it.
    fn marked(self, marks: &[Mark<'a>]) -> Option<Offer> {
        let mut backwards = marks.iter().rev().take(MOST_ANSWERS);
        let mut chosen = backwards.find_map(|&mark| self.read(mark))?;
        // Whether only answers that belong to the chosen one have been passed, going backwards.
        let mut is_unbroken = true;
        for (passed, mark) in backwards.enumerate() {
            if passed == 0 && chosen.mark.weight < Weight::Boxed {
                chosen.mark = chosen.mark.weighed_in(self.text);
            }
            if mark.weight < chosen.mark.weight {
                continue;
            }
            let mut mark = mark.weighed_in(self.text);
            // Otherwise each box of a long list would read all the later ones again.
            if mark.form == Form::Box && chosen.mark.form == Form::Box {
                mark.rest = &self.text[offset_in(self.text, mark.rest)..chosen.mark.start];
            }
            let Some(earlier) = self.read(mark) else { continue };
            let gap_until = |end: usize| &self.text[earlier.end.min(end)..end];
            let is_repeated = chosen.offer.restates(&earlier.offer);

            if earlier.mark.weight > chosen.mark.weight {
                // The words of the later mark count too, as "the final answer is" corrects a box.
                if !is_repeated && is_correction(gap_until(offset_in(self.text, chosen.mark.rest)))
                {
                    break;
                }
                chosen = earlier;
                is_unbroken = true;
            } else if earlier.mark.weight == chosen.mark.weight && is_unbroken {
                let gap = gap_until(chosen.mark.start);
                // If the earlier answer was read with those that follow it, the gap is empty.
                if is_repeated && !gap.is_empty() {
                    chosen.mark = earlier.mark;
                } else if let Some(link) = self.link(earlier.mark, gap, chosen.mark) {
                    let mut offer = earlier.offer;
                    offer.extend(chosen.offer, link == Link::Alternative);
                    chosen = Found { mark: earlier.mark, offer, end: chosen.end };
                } else if self.reader == Reader::Choices && starts_next_part(gap) {
                    // An option answers the whole question, so a later part does not correct it.
                    chosen = earlier;
                } else {
                    is_unbroken = false;
                }
            }
        }
        Some(self.last_word(&chosen).unwrap_or(chosen.offer))
    }

    /// How the answers at two marks with this `gap` between them hang together.
    fn link(self, earlier: Mark, gap: &str, later: Mark) -> Option<Link> {
        if let Some(link) = link_across(gap) {
            Some(link)
        } else if earlier.form == Form::Approval && later.form == Form::Approval {
            find_retraction(gap).is_none().then_some(Link::Listed)
        } else {
            let are_cases =
                earlier.is_conditional_in(self.text) && later.is_conditional_in(self.text);
            (are_cases && !is_correction(gap)).then_some(Link::Alternative)
        }
    }

    /// The answer without a mark that the text ends on, where that overrides the `chosen` one.
    fn last_word(self, chosen: &Found) -> Option<Offer> {
        let rest = &self.text[chosen.end..];
        if let Some(revised) = revision(rest, self.reader) {
            return Some(revised.offer);
        }
        match self.reader {
            Reader::Formulas(_) if chosen.mark.weight < Weight::Requested => {
                Self { text: new_conclusion(rest)?, ..self }.last_unmarked()
            }
            // The true options are not the answer if the question asks for a false one.
            Reader::Choices if chosen.mark.form == Form::Approval => {
                Some(self.concluding_option(&rest[first_sentence(rest).len()..])?.offer)
            }
            _ => None,
        }
    }

    fn concluding_option(self, text: &'a str) -> Option<Gathered<'a>> {
        Some(gather(self.reader.leading(concluding_option(text.trim_end())?)?, self.reader))
    }

    /// The options on the lines that `text` starts with, unless a choice among them follows.
    fn listed_options(self, text: &'a str) -> Option<Gathered<'a>> {
        let Reading { answer, rest } = options_on_lines(text)?;
        self.concluding_option(rest).or(Some(Gathered { offer: answer.into(), rest }))
    }

    /// The one number of a sentence in a box: `\text{She makes \$18 a day}`.
    fn number_in_prose(self, inside: &str) -> Option<Answer> {
        let prose = inside.trim_start().strip_prefix("\\text{")?;
        let prose = prose.replace("\\text{", " ").replace('}', " ").replace("\\$", "$");
        let is_for_number = self.reader == Reader::Formulas(Letters::MayBeUnits);
        match self.reader.unmarked(&prose)[..] {
            [only] if is_for_number && !prose.contains('\\') => {
                Some(self.reader.leading(only)?.answer)
            }
            _ => None,
        }
    }

    fn boxed(self, inside: &str) -> Option<Offer> {
        match self.reader.enclosed(inside) {
            Some(answer) if answer.is_unparsed() => {
                Some(self.number_in_prose(inside).unwrap_or(answer).into())
            }
            Some(answer) => Some(answer.into()),
            None => Some(gather(self.reader.leading(inside)?, self.reader).offer),
        }
    }

    fn read(self, mark: Mark<'a>) -> Option<Found<'a>> {
        let reader = self.reader;
        if reader == Reader::Choices
            && mark.form == Form::Label
            && let Some(Gathered { offer, rest }) = self.listed_options(mark.rest)
        {
            return Some(Found { mark, offer, end: offset_in(self.text, rest) });
        }
        let Gathered { offer, rest } = match mark.form {
            Form::Statement | Form::Approval => gather(reader.stated(mark.rest)?, reader),
            Form::Hashes => self.sentence(mark.rest)?,
            Form::Label => self.sentence(mark.rest).filter(|it| !self.heads_working(mark, it))?,
            Form::Box | Form::Bold | Form::Tag | Form::Field => {
                let Enclosure { inside, rest } = enclosure(&mark)?;
                let offer = match mark.form {
                    Form::Box => self.boxed(&inside)?,
                    Form::Bold => Extractor { text: &inside, reader }.sentence(&inside)?.offer,
                    _ => extract_field(&fold(&inside), reader)?,
                };
                Gathered { offer, rest }.with_following(reader)
            }
        };
        Some(Found { mark, offer, end: offset_in(self.text, rest) })
    }

    /// Whether the `label` "Answer:" is followed by the working, of which `first` is only a step.
    fn heads_working(self, label: Mark, first: &Gathered) -> bool {
        if label.weight == Weight::Final || !matches!(self.reader, Reader::Formulas(_)) {
            return false;
        }
        let read = up_to(label.rest, first.rest).trim();
        let is_sentence = read.starts_with(is_han) || read.split_whitespace().count() > 2;
        let is_step = is_sentence || read.contains('=');
        let numbers_a_step = label.rest.starts_with(['\n', '\r']) && first.rest.starts_with(". ");
        (is_step || numbers_a_step) && calculation_goes_on(first.rest)
    }

    /// The answer that `text` starts with, or else the one in its first sentence.
    fn sentence(self, text: &'a str) -> Option<Gathered<'a>> {
        let reader = self.reader;
        let text = text.trim_start();
        // A Chinese sentence of answer repeats the question, numbers and all, and ends in the result.
        let goes_on = |reading: &Reading| {
            let clause =
                reading.rest.split([',', '。', '\n', '(', '或']).next().unwrap_or_default();
            clause.starts_with(is_han) && clause.contains(|c: char| c.is_ascii_digit())
        };
        let is_answer =
            |reading: &Reading| !matches!(reader, Reader::Formulas(_)) || !goes_on(reading);
        if let Some(reading) = reader.stated(text).filter(is_answer) {
            return Some(gather(reading, reader));
        }
        let sentence = first_sentence(head(text, LONGEST));
        let offer = Self { text: sentence, reader }.in_bold_or_unmarked()?;
        Some(Gathered { offer, rest: &text[sentence.len()..] })
    }

    /// The answer of a text without marks: all of it, or else what the reader falls back on.
    fn unmarked(self) -> Option<Offer> {
        let as_a_whole = || self.whole().map(Offer::from);
        match self.reader {
            Reader::YesOrNo => self.last_unmarked().or_else(as_a_whole),
            _ => as_a_whole().or_else(|| self.last_unmarked()),
        }
    }

    /// The answer that all of the text is, if that is one line or one formula.
    fn whole(self) -> Option<Answer> {
        let text = self.text.trim();
        let Reader::Formulas(letters) = self.reader else {
            return self.reader.enclosed(text).filter(|_| !text.contains('\n'));
        };
        // Short words would pass for products of variables.
        let (word, rest) = split_while(text, is_letter);
        let is_prose = word.len() > 1 && rest.starts_with([' ', ',']) && !is_name_in_formulas(word);
        if is_prose || text.contains('\n') && !text.starts_with(['\\', '$']) {
            return None;
        }
        self.reader.enclosed(text).filter(|answer| match &answer.meaning {
            Meaning::Formula(formula) if letters == Letters::MayBeUnits => {
                !formula.varies() || formula.is_list() && text.contains(char::is_numeric)
            }
            _ => !answer.is_unparsed(),
        })
    }

    fn last_unmarked(self) -> Option<Offer> {
        let Self { text, reader } = self;
        if is_row_of_numbers(text) {
            return Some(gather(reader.leading(text)?, reader).offer);
        }
        let starts = reader.unmarked(text);
        let last = offset_in(text, starts.last()?);
        // The last may end a list, which is then read from its start: "17 or 18".
        let reaching_last = starts.iter().rev().take(MOST_ANSWERS).map_while(|start| {
            let gathered = gather(reader.leading(start)?, reader);
            (offset_in(text, gathered.rest) > last).then_some(gathered.offer)
        });
        // Two numbers side by side are no hedge in a sentence: "on September 2, 1945".
        let is_chance = |offer: &Offer| {
            reader == Reader::Formulas(Letters::MayBeUnits) && offer.is_listed_pair()
        };
        reaching_last.filter(|offer| !is_chance(offer)).last()
    }
}
