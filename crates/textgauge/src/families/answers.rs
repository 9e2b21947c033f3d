//! The answers family's line of the registry.

use textgauge_answers::{AnswerConfig, AnswerMetric, PreparedAnswers};

use crate::Result;
use crate::explain::{Explained, Explanation};
use crate::registry::Entry;

pub(super) const ENTRIES: &[Entry] =
    &[Entry::text::<AnswerConfig>().explained_as::<AnswerMetric>()];

impl Explained for AnswerMetric {
    const NAME: &str = "mistakes";
    const HELP: &str =
        "Also list each response that is not right, with the answer taken from each side";

    fn explain(
        &self,
        response: &str,
        references: &[&str],
        _: &mut PreparedAnswers,
    ) -> Result<Explanation> {
        self.judge(response, references).map(Explanation::Verdict)
    }
}
