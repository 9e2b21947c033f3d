//! What the first segments show of files that would be scored without complaint, and wrongly.

use foldhash::{HashMap, HashMapExt};
use textgauge_core::message::choice;
use textgauge_core::{Result, message};

use super::chunk::Chunk;
use super::names::{EITHER, HYPOTHESIS, OTHER_HEADINGS, REFERENCE, VAGUE};
use super::source::Source;
use crate::columns::is_unspaced;
use crate::{Format, is_heading};

pub(super) fn refuse_misread(chunk: &Chunk, sources: &[Source]) -> Result<()> {
    let layout = &chunk.layout;
    let source = |part: usize| sources.iter().find(|it| *it.records.origin() == layout.files[part]);
    let Some(references) = layout.references.clone().next().and_then(source) else { return Ok(()) };
    for system in 0..layout.systems {
        let Some(hypotheses) = source(system) else { continue };
        let pair = Pair { chunk, system, hypotheses, references };
        pair.refuse_header()?;
        pair.refuse_printed_values()?;
        pair.refuse_parts()?;
    }
    Ok(())
}

/// One system beside the references.
struct Pair<'a> {
    chunk: &'a Chunk,
    system: usize,
    hypotheses: &'a Source,
    references: &'a Source,
}

/// Whether a file has no way to set a header or a list apart from its texts, and the user has not
/// said that each line is a text.
fn is_untyped(source: &Source) -> bool {
    let format = source.records.format();
    format.is_table() || (format == Format::Lines && !source.has_named_format)
}

impl Pair<'_> {
    /// A segment's hypothesis and its first reference.
    fn texts(&self, segment: usize) -> Option<(&str, &str)> {
        let (part, entry) = self.chunk.entry(segment, self.system)?;
        part.get(entry.hypothesis).zip(self.chunk.references(segment).next())
    }

    /// Two columns saved as text keep their headers, and a table may have a second in another language.
    fn refuse_header(&self) -> Result<()> {
        let Some((hypothesis, reference)) = self.texts(0) else { return Ok(()) };
        let is_header = if hypothesis == reference {
            is_heading(hypothesis, &[VAGUE])
        } else {
            let names = [HYPOTHESIS, REFERENCE, OTHER_HEADINGS, EITHER];
            // Two words for one side, such as "gold" and "truth", may well be a wrong answer.
            let are_of_one_side = [HYPOTHESIS, REFERENCE, EITHER]
                .iter()
                .any(|side| is_heading(hypothesis, &[side]) && is_heading(reference, &[side]));
            is_heading(hypothesis, &names) && is_heading(reference, &names) && !are_of_one_side
        };
        if !is_header || !is_untyped(self.hypotheses) || !is_untyped(self.references) {
            return Ok(());
        }
        let problem = if self.hypotheses.records.format().is_table() {
            "this row seems to be a header too; remove it, or move it down if it is a segment"
                .into()
        } else {
            message!(
                "the files seem to start with a header; remove it, or add {} to score it",
                choice("format", "lines")
            )
        };
        Err(self.chunk.error(0, problem))
    }

    /// Refuses a side all of whose texts are as Python prints a list or bytes, unlike the other's.
    /// JSON has lists of its own, so there such a text is what was meant.
    fn refuse_printed_values(&self) -> Result<()> {
        let all_are = |printed: (bool, bool)| {
            let kinds = |segment| self.texts(segment).map(|(h, r)| (is_printed(h), is_printed(r)));
            self.chunk.len() > 1 && (0..self.chunk.len()).all(|at| kinds(at) == Some(printed))
        };
        if is_untyped(self.hypotheses) && all_are((true, false)) {
            let problem = message!(
                "the hypotheses are lists or bytes as Python prints them; save the text inside \
                 each, or to score them as they are use {} or JSON Lines",
                choice("format", "lines")
            );
            return Err(self.hypotheses.records.error(None, problem));
        }
        if is_untyped(self.references) && all_are((false, true)) {
            let problem = "the references are lists or bytes as Python prints them; save them as \
                           JSON Lines, or if each item is a reference, in a table's column that is \
                           called references";
            return Err(self.references.records.error(None, problem));
        }
        Ok(())
    }

    /// Refuses lists of references that are the sentences or words of one reference.
    fn refuse_parts(&self) -> Result<()> {
        const EXAMINED_SEGMENTS: usize = 50;
        let Self { chunk, references, .. } = self;
        let layout = &chunk.layout;
        let has_one_file = layout.references.len() == 1 || layout.references.start < layout.systems;
        let is_list = has_one_file && references.columns.references.len() == 1;
        // These tools are known to list alternatives.
        let is_known =
            references.columns.tool.is_some_and(|it| it.annotations || it.system.is_some());
        if !is_list || is_known {
            return Ok(());
        }
        let with_several = (0..chunk.len()).filter(|&at| chunk.references(at).nth(1).is_some());
        let (parts, alternatives): (Vec<_>, Vec<_>) =
            with_several.take(EXAMINED_SEGMENTS).partition(|&at| {
                self.texts(at)
                    .is_some_and(|(text, _)| are_parts_of_one_text(text, chunk.references(at)))
            });
        if parts.len() <= alternatives.len() {
            return Ok(());
        }
        let line = chunk.entry(parts[0], layout.references.start).map(|(_, entry)| entry.line);
        let problem = "the references seem to be parts of one text, as the hypothesis matches them \
                       together better than any one; join them, or if each is a whole \
                       reference, give each a field or a file of its own";
        Err(references.records.error(line, problem))
    }
}

fn is_printed(text: &str) -> bool {
    let in_list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let inner = in_list.or(text.strip_prefix('b')).unwrap_or_default();
    inner.starts_with(['\'', '"']) && inner.ends_with(['\'', '"'])
}

/// Whether `hypothesis` is much like all `references` together, and less like each, both in its
/// words and in its length.
pub fn are_parts_of_one_text<'a>(
    hypothesis: &str,
    references: impl Iterator<Item = &'a str>,
) -> bool {
    const FEWEST_WORDS: usize = 5;
    const LEAST_LIKENESS: f64 = 0.55;
    const LEAST_GAIN: f64 = 0.08;
    let hypothesis = Bag::of([hypothesis]);
    let references: Vec<_> = references.collect();
    let whole = Bag::of(references.iter().copied());
    let together = whole.likeness(&hypothesis);
    let fits_worse = |one: Bag| {
        one.likeness(&hypothesis) + LEAST_GAIN <= together
            && one.size.abs_diff(hypothesis.size) > whole.size.abs_diff(hypothesis.size)
    };
    whole.size >= FEWEST_WORDS
        && together >= LEAST_LIKENESS
        && references.iter().map(|&text| Bag::of([text])).all(fits_worse)
}

/// The words of some texts, roughly: each character of a script without spaces counts as one.
struct Bag {
    counts: HashMap<String, usize>,
    size: usize,
}

impl Bag {
    fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let runs = texts.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let mut bag = Self { counts: HashMap::new(), size: 0 };
        for word in runs.flat_map(|run| run.split_inclusive(is_unspaced)) {
            *bag.counts.entry(word.to_lowercase()).or_default() += 1;
            bag.size += 1;
        }
        bag
    }

    /// The F1 of the words that both have.
    fn likeness(&self, other: &Self) -> f64 {
        let shared = |(word, count): (&String, &usize)| {
            other.counts.get(word).map_or(0, |it| *it.min(count))
        };
        let shared: usize = self.counts.iter().map(shared).sum();
        2.0 * shared as f64 / (self.size + other.size).max(1) as f64
    }
}
