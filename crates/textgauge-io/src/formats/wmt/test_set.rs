//! Parses WMT's XML, whose schema is in the organisers' wmt-format-tools.
//!
//! A `<dataset>` holds `<doc>`s, perhaps within `<collection>`s. Each has a `<src>`, a `<ref>` for
//! each translator and a `<hyp>` for each system. In those, `<seg>`s with one id belong together.

use std::collections::BTreeMap;

use foldhash::HashMap;
use memchr::memchr_iter;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use textgauge_core::{Error, Result};

use crate::{MAX_FILTERS, quoted};

const ROOT: &str = "dataset";
const COLLECTION: &str = "collection";

/// What is known of a document: two of its own attributes, and the id of its collection.
pub(super) const ATTRIBUTES: [&str; 3] = ["domain", "origlang", COLLECTION];

/// What is wrong at the place that the parser has reached.
type Fault = Box<dyn std::error::Error>;

/// Whether the first element of `head` is WMT's.
pub(in crate::formats) fn starts(head: &str) -> bool {
    if !head.trim_start().starts_with('<') {
        return false;
    }
    let mut reader = Reader::from_str(head);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => return tag.name().0 == ROOT && head.contains("<doc"),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

#[derive(Default)]
pub(super) struct TestSet {
    pub(super) documents: Vec<Document>,
    pub(super) segments: Vec<Segment>,
    /// Both in the order in which they first appear.
    pub(super) translators: Vec<String>,
    pub(super) systems: Vec<String>,
}

pub(super) struct Document {
    pub(super) id: String,
    pub(super) attributes: [Option<String>; ATTRIBUTES.len()],
    is_test_suite: bool,
}

pub(super) struct Segment {
    /// An index into the documents.
    pub(super) document: usize,
    pub(super) id: String,
    /// Where it first appears.
    pub(super) line: u64,
    texts: BTreeMap<Author, Text>,
}

/// Who wrote a text. The numbers are indices into the translators and the systems.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Author {
    Source,
    Translator(usize),
    System(usize),
}

pub(super) struct Text {
    pub(super) text: String,
    pub(super) line: u64,
}

impl Segment {
    pub(super) fn text_by(&self, author: Author) -> Option<&Text> {
        self.texts.get(&author)
    }
}

impl TestSet {
    /// Parses the content of the file called `name`.
    pub(super) fn parse(xml: &str, name: &str) -> Result<Self> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let mut parser = Parser::default();
        let mut line = 1;
        loop {
            let start = reader.buffer_position() as usize;
            let at_line = |fault: Fault| Error::file(name, line, fault.to_string());
            let event = reader.read_event().map_err(|fault| at_line(malformed(fault)))?;
            if event == Event::Eof && parser.depth == 0 {
                return Ok(parser.set);
            }
            parser.take(event, line).map_err(at_line)?;
            let passed = &xml.as_bytes()[start..reader.buffer_position() as usize];
            line += memchr_iter(b'\n', passed).count() as u64;
        }
    }

    /// Removes the segments of test suites, unless there are no others, and returns their number.
    /// They probe for single phenomena, and are no part of the published scores.
    pub(super) fn leave_out_test_suites(&mut self) -> usize {
        let is_general = |segment: &Segment| !self.documents[segment.document].is_test_suite;
        let all = self.segments.len();
        if self.segments.iter().any(is_general) {
            self.segments.retain(is_general);
        }
        all - self.segments.len()
    }
}

#[derive(Default)]
struct Parser {
    set: TestSet,
    /// How many elements are open.
    depth: usize,
    collection: Option<String>,
    /// In a document, the index of each of its segments by id.
    segments: Option<HashMap<String, usize>>,
    /// In a `<src>`, `<ref>` or `<hyp>`, its author.
    author: Option<Author>,
    /// In a `<seg>`, its index and what has been read of it.
    segment: Option<(usize, Text)>,
}

impl Parser {
    fn take(&mut self, event: Event, line: u64) -> Result<(), Fault> {
        match event {
            Event::Start(tag) => self.open(&tag, line)?,
            Event::End(tag) => self.close(tag.name().0),
            Event::Text(text) => self.append(&text.xml10_content()),
            Event::CData(text) => self.append(&text.xml10_content()),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", &*name);
                let unknown = |_| malformed(format!("{} is no entity", quoted(&entity)));
                self.append(&unescape(&entity).map_err(unknown)?);
            }
            Event::Eof => return Err(format!("the file ends before </{ROOT}>").into()),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, tag: &BytesStart, line: u64) -> Result<(), Fault> {
        self.depth += 1;
        match tag.name().0 {
            name if self.depth == 1 && name != ROOT => {
                return Err(format!("WMT's XML starts with <{ROOT}>, not {}", quoted(name)).into());
            }
            // Its text would be lost or misread.
            name if self.segment.is_some() => {
                let problem =
                    format!("a <seg> holds the element {}; write < as &lt;", quoted(name));
                return Err(problem.into());
            }
            COLLECTION => self.collection = attribute(tag, "id")?,
            "doc" => self.open_document(tag)?,
            "src" => self.author = Some(Author::Source),
            "ref" => {
                let name = attribute(tag, "translator")?.unwrap_or_default();
                self.author = Some(Author::Translator(number(name, &mut self.set.translators)?));
            }
            "hyp" => {
                let name = required(tag, "system")?;
                self.author = Some(Author::System(number(name, &mut self.set.systems)?));
            }
            "seg" => self.open_segment(required(tag, "id")?, line)?,
            _ => {}
        }
        Ok(())
    }

    fn open_document(&mut self, tag: &BytesStart) -> Result<(), Fault> {
        let [domain, origlang, _] = ATTRIBUTES;
        self.set.documents.push(Document {
            id: required(tag, "id")?,
            attributes: [
                attribute(tag, domain)?,
                attribute(tag, origlang)?,
                self.collection.clone(),
            ],
            is_test_suite: attribute(tag, "testsuite")?.is_some(),
        });
        self.segments = Some(HashMap::default());
        Ok(())
    }

    fn open_segment(&mut self, id: String, line: u64) -> Result<(), Fault> {
        // Other elements, such as <supplemental>, hold nothing to score.
        let Some(author) = self.author else { return Ok(()) };
        let by_id = self.segments.as_mut().ok_or("a <seg> lies outside any <doc>")?;
        let all = &mut self.set.segments;
        let document = self.set.documents.len() - 1;
        let index = *by_id.entry(id.clone()).or_insert(all.len());
        if index == all.len() {
            let has_source =
                |it: &Segment| it.document == document && it.text_by(Author::Source).is_some();
            if author != Author::Source && all.last().is_some_and(has_source) {
                return Err(format!("the document's source has no segment {}", quoted(&id)).into());
            }
            all.push(Segment { document, id, line, texts: BTreeMap::new() });
        } else if all[index].text_by(author).is_some() {
            let id = quoted(&id);
            return Err(format!("segment {id} comes twice from one translator or system").into());
        }
        self.segment = Some((index, Text { text: String::new(), line }));
        Ok(())
    }

    fn append(&mut self, more: &str) {
        if let Some((_, Text { text, .. })) = &mut self.segment {
            text.push_str(more);
        }
    }

    fn close(&mut self, name: &str) {
        self.depth -= 1;
        match name {
            COLLECTION => self.collection = None,
            "doc" => self.segments = None,
            "src" | "ref" | "hyp" => self.author = None,
            _ => {}
        }
        if let Some(((index, text), author)) = self.segment.take().zip(self.author) {
            self.set.segments[index].texts.insert(author, text);
        }
    }
}

/// The index of `name` among the `known` ones, to which a new one is added.
fn number(name: String, known: &mut Vec<String>) -> Result<usize, Fault> {
    if let Some(index) = known.iter().position(|other| *other == name) {
        return Ok(index);
    }
    known.push(name);
    Error::check_limit("the number of systems or translators", known.len(), MAX_FILTERS)?;
    Ok(known.len() - 1)
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, Fault> {
    let Some(found) = tag.try_get_attribute(name).map_err(malformed)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?.trim().into()))
}

fn required(tag: &BytesStart, name: &str) -> Result<String, Fault> {
    let value = attribute(tag, name)?.filter(|value| !value.is_empty());
    value.ok_or_else(|| format!("<{}> has no {name}", tag.name().0).into())
}

/// The library's message may quote the file, control characters and all.
fn malformed(fault: impl ToString) -> Fault {
    let words = fault.to_string().replace(char::is_control, " ");
    format!("the XML is malformed: {}", &words[..words.floor_char_boundary(200)]).into()
}
