//! Tags, and the entities that a sentence of them spells.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::message::set_to;
use textgauge_core::{Error, Result, message};

use crate::Label;

/// How tags spell entities. Under any scheme but `lenient`, an ill-formed run of tags is no entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scheme {
    /// Any of the schemes, read as conlleval does: a tag that cannot continue an entity opens one.
    #[default]
    Lenient,
    /// I is inside; B opens an entity that directly follows one of its type.
    #[serde(alias = "IOB1")]
    Iob1,
    /// B opens every entity, and I continues it. Also called BIO.
    #[serde(alias = "IOB2", alias = "bio", alias = "BIO")]
    Iob2,
    /// I is inside; E ends an entity that directly precedes one of its type.
    #[serde(alias = "IOE1")]
    Ioe1,
    /// E ends every entity, and I comes before it.
    #[serde(alias = "IOE2")]
    Ioe2,
    /// B, I and E spell a long entity, and S one of a single token.
    #[serde(alias = "IOBES", alias = "bioes", alias = "BIOES")]
    Iobes,
    /// B, I and L spell a long entity, and U one of a single token.
    #[serde(alias = "BILOU")]
    Bilou,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Outside,
    Begin,
    Inside,
    End,
    Single,
}

/// A tag whose type is a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tag {
    pub(super) role: Role,
    pub(super) kind: u32,
}

impl Tag {
    pub(super) const OUTSIDE: Self = Self { role: Role::Outside, kind: u32::MAX };
}

/// An entity: its first token, the token after its last, and its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) kind: u32,
}

impl Scheme {
    /// The name that options and results use.
    pub fn name(self) -> &'static str {
        self.name_and_letters().0
    }

    fn name_and_letters(self) -> (&'static str, &'static str) {
        match self {
            Self::Lenient => ("lenient", "BIESLUM"),
            Self::Iob1 => ("iob1", "BI"),
            Self::Iob2 => ("iob2", "BI"),
            Self::Ioe1 => ("ioe1", "IE"),
            Self::Ioe2 => ("ioe2", "IE"),
            Self::Iobes => ("iobes", "BIES"),
            Self::Bilou => ("bilou", "BILU"),
        }
    }

    /// The role and the type of a tag; `None` for `O`. A bare letter has the type `_`.
    pub(super) fn parse(self, tag: &Label, suffix: bool) -> Result<Option<(Role, &str)>> {
        let text = tag.as_text().unwrap_or_default().trim();
        if text == "O" {
            return Ok(None);
        }
        let (mut rest, separators) = (text.chars(), ['-', '_']);
        let letter = if suffix { rest.next_back() } else { rest.next() };
        let kind = match rest.as_str() {
            "" => Some("_"),
            rest if suffix => rest.strip_suffix(separators),
            rest => rest.strip_prefix(separators),
        };
        let role = match letter {
            Some('B') => Some(Role::Begin),
            Some('I' | 'M') => Some(Role::Inside),
            Some('E' | 'L') => Some(Role::End),
            Some('S' | 'U') => Some(Role::Single),
            _ => None,
        };
        let (Some(letter), Some(role), Some(kind)) =
            (letter, role, kind.filter(|kind| !kind.is_empty()))
        else {
            let example = if suffix { "PER-B" } else { "B-PER" };
            return Err(Error::input(message!(
                "{} is no entity tag; a tag is O or like {example}, and classify scores plain \
                 labels. For spans or strings set {}, and for segmented text {}",
                tag.quoted(),
                set_to("form", "lists"),
                set_to("form", "words")
            )));
        };
        let (name, letters) = self.name_and_letters();
        if !letters.contains(letter) {
            return Err(Error::input(format!(
                "the tag {} is not of scheme {name}, whose letters are {letters} and O",
                tag.quoted()
            )));
        }
        Ok(Some((role, kind)))
    }

    /// Replaces `spans` with the entities of a sentence, and counts the ill-formed runs.
    pub(super) fn decode(self, tags: &[Tag], spans: &mut Vec<Span>) -> u64 {
        use Role::*;
        spans.clear();
        let (mut next, mut ill_formed) = (0, 0);
        while let Some(skipped) = tags[next..].iter().position(|tag| tag.role != Outside) {
            let mut start = next + skipped;
            let first = tags[start];
            let at = |position: usize| tags.get(position).copied().unwrap_or(Tag::OUTSIDE);
            next = start + 1;
            while matches!(at(next - 1).role, Begin | Inside)
                && matches!(at(next).role, Inside | End)
                && at(next).kind == first.kind
            {
                next += 1;
            }
            let (last, after) = (at(next - 1), at(next));
            let well_formed = match self {
                Self::Lenient => true,
                Self::Iob2 => first.role == Begin,
                Self::Ioe2 => last.role == End,
                Self::Iobes | Self::Bilou => {
                    first.role == Single || (first.role == Begin && last.role == End)
                }
                Self::Ioe1 => last.role == Inside || after.kind == last.kind,
                // Both rules are seqeval's: the I tags after a stray B still count, and a lone B
                // does not if a stray B follows it.
                Self::Iob1
                    if first.role == Begin && at(start.wrapping_sub(1)).kind != first.kind =>
                {
                    start += 1;
                    ill_formed += u64::from(start < next);
                    start < next
                }
                Self::Iob1 => last.role != Begin || after.role != Begin || after.kind == last.kind,
            };
            match well_formed {
                true => spans.push(Span { start, end: next, kind: first.kind }),
                false => ill_formed += 1,
            }
        }
        ill_formed
    }
}
