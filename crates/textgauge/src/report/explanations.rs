//! Lists what lies behind each segment's score, as the segments pass.

use std::io::{self, Write};

#[cfg(feature = "semantic")]
use textgauge_report::semantic::Heading;
use textgauge_report::{Extent, Listing, Report, Style, WrongUtterances};

#[cfg(feature = "answers")]
use super::mistakes::list_mistake;
use crate::explain::{Explainer, Explanation};
use crate::io::Chunk;
use crate::{Result, System};

/// The explanations of one run. Links and weights grow with the input, and are handed out chunk by
/// chunk. Edits end with the most frequent errors, and become a section of the report.
pub struct Explanations {
    explainer: Explainer,
    listing: Listing,
    extent: Extent,
    wrong_utterances: Option<WrongUtterances>,
}

impl Explanations {
    /// Starts the explanations for a report that is printed in `style`.
    pub fn new(explainer: Explainer, extent: Extent, style: Style) -> Self {
        Self { explainer, extent, listing: Listing::new(style), wrong_utterances: None }
    }

    /// Explains the next segments, of which `systems` have just measured the explainer's metric.
    ///
    /// # Errors
    /// If a segment is too long to explain; the error names its file and line.
    pub fn observe(&mut self, chunk: &Chunk, systems: &[System]) -> Result<()> {
        let Some(fitted) = systems.first().and_then(|system| system.measured.first()) else {
            return Ok(());
        };
        #[cfg(feature = "semantic")]
        let kind = &fitted.kinds()[0];
        let mut add = |segment, system: usize, explanation| {
            let id = chunk.id(segment);
            match &explanation {
                Explanation::Edits(aligned) => {
                    let start =
                        || WrongUtterances::new(systems.iter().map(|it| &*it.name), self.extent);
                    self.wrong_utterances.get_or_insert_with(start).add(system, &id, aligned);
                }
                #[cfg(feature = "semantic")]
                Explanation::Links(links) => {
                    Heading { system: &systems[system].name, id: &id, kind }
                        .list_links(links, &mut self.listing)
                }
                #[cfg(feature = "semantic")]
                Explanation::Weights(weights) => {
                    Heading { system: &systems[system].name, id: &id, kind }
                        .list_weights(weights, &mut self.listing)
                }
                #[cfg(feature = "answers")]
                Explanation::Verdict(judgement) => {
                    list_mistake(&systems[system].name, &id, judgement, &mut self.listing)
                }
            }
            Ok(())
        };
        let batch = chunk.batch();
        (self.explainer.explain)(&**fitted, &batch, 0..batch.len(), &mut add)
            .map_err(|error| chunk.locate(error))
    }

    /// Writes what has been listed since the last call. It belongs ahead of the report.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_pending(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.listing.write_pending(out)
    }

    /// Hands the rest to the `report` that follows.
    pub fn finish(self, report: &mut Report) {
        report.sections.extend(self.wrong_utterances.map(WrongUtterances::into_section));
        self.listing.finish(report);
    }
}
