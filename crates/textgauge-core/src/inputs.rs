//! What a text metric takes beside the hypothesis: its declaration, and one segment's texts.

/// Whether a metric takes one kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Need {
    /// The metric never sees it.
    Unused,
    /// The metric sees it if it is given. Only references can be optional.
    Optional,
    /// Every segment must have it.
    Required,
}

/// What a text metric takes beside the hypothesis. Its command and its Python function follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inputs {
    /// The text that the hypothesis was made from.
    pub source: Need,
    /// Right answers.
    pub references: Need,
    /// Whether a segment may have several hypotheses of one system, sampled for the same problem.
    pub samples: bool,
    /// Whether cleaning leaves a text as it is if its reasoning never closes, where it would leave
    /// nothing of it.
    pub unclosed_reasoning: bool,
}

impl Inputs {
    /// The hypothesis alone.
    pub const NONE: Self = Self {
        source: Need::Unused,
        references: Need::Unused,
        samples: false,
        unclosed_reasoning: false,
    };
    /// References, as for most metrics.
    pub const REFERENCES: Self = Self { references: Need::Required, ..Self::NONE };
    /// References if there are any.
    pub const OPTIONAL_REFERENCES: Self = Self { references: Need::Optional, ..Self::NONE };

    /// These inputs and the source.
    pub const fn and_source(self) -> Self {
        Self { source: Need::Required, ..self }
    }

    /// These inputs, and any number of samples in place of one hypothesis.
    pub const fn and_samples(self) -> Self {
        Self { samples: true, ..self }
    }

    /// These inputs, with any [unclosed reasoning](Self::unclosed_reasoning) left in them.
    pub const fn and_unclosed_reasoning(self) -> Self {
        Self { unclosed_reasoning: true, ..self }
    }

    /// What several metrics take together. They take samples or unclosed reasoning only if every one of them does.
    pub fn of_all(each: impl IntoIterator<Item = Self>) -> Self {
        let together = each.into_iter().reduce(|all, one| Self {
            source: all.source.max(one.source),
            references: all.references.max(one.references),
            samples: all.samples && one.samples,
            unclosed_reasoning: all.unclosed_reasoning && one.unclosed_reasoning,
        });
        together.unwrap_or(Self::NONE)
    }

    /// Whether the source is used.
    pub const fn takes_source(self) -> bool {
        !matches!(self.source, Need::Unused)
    }

    /// Whether references are used.
    pub const fn takes_references(self) -> bool {
        !matches!(self.references, Need::Unused)
    }

    /// Whether every segment must have a reference.
    pub const fn needs_references(self) -> bool {
        matches!(self.references, Need::Required)
    }

    /// The texts of `segment` that are used. Segments in which those are equal are prepared alike.
    #[inline]
    pub fn used_of(self, segment: Segment<'_>) -> Segment<'_> {
        Segment {
            source: segment.source.filter(|_| self.takes_source()),
            references: if self.takes_references() { segment.references } else { &[] },
        }
    }
}

/// What a hypothesis is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Segment<'a> {
    /// The text that the hypothesis was made from.
    pub source: Option<&'a str>,
    /// Right answers, which are alternatives to one another.
    pub references: &'a [&'a str],
}

impl<'a> Segment<'a> {
    /// A segment without a source.
    #[inline]
    pub fn of_references(references: &'a [&'a str]) -> Self {
        Self { source: None, references }
    }
}
