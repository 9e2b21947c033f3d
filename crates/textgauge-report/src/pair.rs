//! The sections that show how one text becomes another.

use serde_json::json;
use textgauge_core::message::counted;
use textgauge_core::{Warning, warning};
use textgauge_edit::{Alignment, CostTable};

use crate::Section;
use crate::edits::{self, MOST_STEPS, Step, steps_json};

const LABELS: [&str; 2] = ["A", "B"];

/// The tokens of two texts.
pub struct TokenPair<'a> {
    /// Those to start from.
    pub source: Vec<&'a str>,
    /// Those to arrive at.
    pub target: Vec<&'a str>,
}

impl TokenPair<'_> {
    /// The cost `table`, drawn.
    pub fn table(&self, table: &CostTable) -> Section {
        let Self { source, target } = self;
        let marks = |row| (0..=target.len()).map(|column| table.is_on_path(row, column)).collect();
        let on_path: Vec<Vec<_>> = (0..=source.len()).map(marks).collect();
        let costs: Vec<_> = table.rows().collect();
        Section {
            key: "table",
            json: json!({ "source": source, "target": target, "costs": costs, "on_path": on_path }),
            text: edits::table(table, source, target),
        }
    }

    /// One `alignment`, with a warning if it is cut short.
    pub fn alignment(&self, alignment: &Alignment, warnings: &mut Vec<Warning>) -> Section {
        let count = alignment.ops.len();
        if count > MOST_STEPS {
            warnings.push(warning!(
                Truncation,
                "only the first {MOST_STEPS} of the alignment's {count} steps are shown"
            ));
        }
        let steps = || self.steps(alignment).take(MOST_STEPS);
        Section {
            key: "alignment",
            json: steps_json(steps()),
            text: edits::alignment(LABELS, steps()),
        }
    }

    /// The number of cheapest alignments in `table`, and at most `limit` of them.
    pub fn alignments(
        &self,
        table: CostTable,
        limit: usize,
        warnings: &mut Vec<Warning>,
    ) -> Section {
        let count = table.count_alignments();
        let limit = limit.min((MOST_STEPS / (self.source.len() + self.target.len() + 1)).max(1));
        let mut text = counted(&count, "cheapest alignment") + "\n";
        let mut listed = Vec::new();
        for alignment in table.into_alignments().take(limit) {
            text.extend(["\n", &edits::alignment(LABELS, self.steps(&alignment))]);
            listed.push(steps_json(self.steps(&alignment)));
        }
        if count > listed.len().into() {
            warnings.push(warning!(
                Truncation,
                "only the first {} of {count} alignments are listed",
                listed.len()
            ));
        }
        // Past 64 bits JSON readers would round a number.
        let count =
            u64::try_from(&count).map_or_else(|_| json!(count.to_string()), |count| json!(count));
        Section { key: "alignments", json: json!({ "count": count, "listed": listed }), text }
    }

    fn steps(&self, alignment: &Alignment) -> impl Iterator<Item = Step<'_>> {
        let steps = alignment.steps(&self.source, &self.target);
        steps.map(|(op, from, to)| (op.name(), from.copied(), to.copied()))
    }
}
