//! WMT's XML as records: one for each segment and system.

mod test_set;

use textgauge_core::Result;

use self::test_set::{ATTRIBUTES, Author, TestSet};
use super::{Fields, Opened, Rows};
use crate::limits::unpacks_too_large;
use crate::message::counted;
use crate::window::Window;
use crate::{Cell, Format, MAX_UNPACKED_BYTES};

pub(super) use self::test_set::starts;

pub(crate) const SYSTEM: &str = "system";
pub(crate) const HYPOTHESIS: &str = "hypothesis";
/// With a translator's name, this makes WMT's own name for a reference: `refA`.
pub(crate) const REFERENCE_PREFIX: &str = "ref";

/// What a field holds.
#[derive(Clone, Copy)]
enum Content {
    Id,
    Document,
    /// One of the [`ATTRIBUTES`].
    Attribute(usize),
    Text(Author),
    System,
    Hypothesis,
}

/// A system or a translator may first appear in the last document, so the file is read whole.
pub(super) fn open(mut window: Window) -> Result<Opened> {
    let xml = read_whole(&mut window)?;
    let mut set = TestSet::parse(&xml, &window.name)?;
    let left_out = set.leave_out_test_suites();
    let (names, contents): (Vec<_>, Vec<_>) = fields_of(&set).into_iter().unzip();
    let mut file = Opened::new(Format::Wmt, &names);
    if left_out > 0 {
        file.notes.push(format!("{} of test suites left out", counted(left_out, "segment")));
    }
    let hypothesis_field = names.iter().position(|name| name == HYPOTHESIS);
    Ok(file.followed_by(Segments { set, contents, hypothesis_field, taken: 0 }))
}

fn read_whole(window: &mut Window) -> Result<String> {
    let mut xml = String::new();
    loop {
        xml.push_str(window.take(window.rest().len()));
        if xml.len() > MAX_UNPACKED_BYTES {
            return Err(window.error(unpacks_too_large()));
        }
        if !window.more()? {
            return Ok(xml);
        }
    }
}

/// The fields that `set` has values for.
fn fields_of(set: &TestSet) -> Vec<(String, Content)> {
    let mut fields = vec![("id".into(), Content::Id), ("docid".into(), Content::Document)];
    for (at, &name) in ATTRIBUTES.iter().enumerate() {
        if set.documents.iter().any(|document| document.attributes[at].is_some()) {
            fields.push((name.into(), Content::Attribute(at)));
        }
    }
    fields.push(("source".into(), Content::Text(Author::Source)));
    for (at, name) in set.translators.iter().enumerate() {
        fields.push((format!("{REFERENCE_PREFIX}{name}"), Content::Text(Author::Translator(at))));
    }
    if !set.systems.is_empty() {
        fields.push((SYSTEM.into(), Content::System));
        fields.push((HYPOTHESIS.into(), Content::Hypothesis));
    }
    fields
}

struct Segments {
    set: TestSet,
    contents: Vec<Content>,
    hypothesis_field: Option<usize>,
    /// How many records have been read.
    taken: usize,
}

impl Rows for Segments {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        // Whoever reads no hypotheses wants each segment once.
        let reads_systems = self.hypothesis_field.is_some_and(|field| fields.used[field]);
        let copies = if reads_systems { self.set.systems.len() } else { 1 };
        let Some(segment) = self.set.segments.get(self.taken / copies) else { return Ok(None) };
        let system = reads_systems.then_some(self.taken % copies);
        self.taken += 1;

        let document = &self.set.documents[segment.document];
        let id = format!("{}:{}", document.id, segment.id);
        let hypothesis = system.and_then(|system| segment.text_by(Author::System(system)));
        for (field, content) in self.contents.iter().enumerate() {
            let text = match *content {
                _ if !fields.used[field] => continue,
                Content::Id => Some(&id),
                Content::Document => Some(&document.id),
                Content::Attribute(at) => document.attributes[at].as_ref(),
                // An empty element stands for a translation that was never made.
                Content::Text(author @ Author::Translator(_)) => {
                    segment.text_by(author).map(|it| &it.text).filter(|it| !it.trim().is_empty())
                }
                Content::Text(author) => segment.text_by(author).map(|it| &it.text),
                Content::System => system.map(|system| &self.set.systems[system]),
                Content::Hypothesis => hypothesis.map(|it| &it.text),
            };
            match text {
                Some(text) => fields.cells[field].set_text(text),
                None => fields.cells[field] = Cell::Null,
            }
        }
        Ok(Some(hypothesis.map_or(segment.line, |it| it.line)))
    }
}
