//! What belongs under the tables.

use textgauge_core::message::counted;
use textgauge_core::{Scale, Score};

use super::{Cell, Subject, SystemResults, Table};
use crate::Report;

impl Report {
    /// Sentences that explain the marks and asides that `tables` have. `best` names the medium's
    /// mark of the best score.
    pub(crate) fn legend(&self, tables: &[Table], best: &str) -> Vec<String> {
        let mut sentences = self.legend_of_marks(tables, best);
        if self.results.iter().any(|row| row.score.findings.inference.rank.is_some()) {
            let level = self.significance_level();
            sentences.push(format!(
                "A rank is 1 + the number of systems significantly better (p<{level})."
            ));
        }
        if tables.iter().flat_map(Table::cells).any(|cell| cell.interval.is_some()) {
            sentences.push("Intervals are 95%.".into());
        }
        sentences
    }

    /// The part of the legend that the note on the method does not repeat.
    pub(super) fn legend_of_marks(&self, tables: &[Table], best: &str) -> Vec<String> {
        let has = |test: fn(&Cell) -> bool| tables.iter().flat_map(Table::cells).any(test);
        let systems = self.systems();
        let first_score = self.results.first().map(|row| &row.score);
        let mut sentences = Vec::new();
        if has(|cell| cell.is_best) {
            sentences.push(format!("{best} marks the best."));
        }
        let level = self.significance_level();
        let is_baseline =
            |it: &&SystemResults| it.scores[0].findings.inference.comparison.is_none();
        if let Some(baseline) =
            systems.iter().find(is_baseline).filter(|_| has(|it| it.p_value.is_some()))
        {
            sentences
                .push(format!("† better, ‡ worse than {} at p<{level} (Holm).", baseline.name));
        }
        if let Some(score) = first_score.filter(|score| score.findings.inference.rank.is_some()) {
            if tables.iter().any(|table| table.subject == Subject::Systems) {
                sentences.push(format!("Rows are ranked by {}.", score.kind.name));
            }
            if has(|cell| cell.rank.is_some()) {
                sentences.push("A number in parentheses is the rank in its own score.".into());
            }
        }
        sentences
    }

    /// The number of segments, and the scale.
    pub(crate) fn size_and_scale(&self) -> String {
        let names_at = |scale| {
            let rows = self.results.iter().filter(move |row| row.score.kind.scale == scale);
            distinct(rows.map(|row| row.score.kind.name.to_string()))
        };
        let scale = match (&names_at(Scale::Percent)[..], &names_at(Scale::Plain)[..]) {
            ([], _) => String::new(),
            (_, []) => " Scores are ×100.".into(),
            (_, plain) => format!(" Scores are ×100, except {}.", plain.join(", ")),
        };
        let counts =
            distinct(self.results.iter().map(|row| row.score.segments.to_string())).join(" or ");
        format!("{}.{scale}", counted(counts, "segment"))
    }

    /// What the scores of all systems have in common, such as their kind of average.
    pub(crate) fn shared_summaries(&self) -> Vec<String> {
        let systems = self.systems();
        let shared = |score: &Score| {
            let mut alike = systems.iter().filter_map(|system| system.score(&score.kind));
            if alike.all(|other| other.summary == score.summary) {
                return Some(score.summary.clone()).filter(|summary| !summary.is_empty());
            }
            Some(format!("{} average", score.details.get("average")?.as_str()?))
        };
        let scores = systems.iter().take(1).flat_map(|system| &system.scores);
        let summaries = scores.filter_map(|score| Some((&*score.kind.name, shared(score)?)));
        let line =
            |(names, summary): (Vec<&str>, String)| format!("{}: {summary}.", names.join(", "));
        by_text(summaries).into_iter().map(line).collect()
    }

    /// How the input was read and analysed. A note that several systems have is given once.
    pub(crate) fn merged_notes(&self) -> Vec<String> {
        let systems = self.systems();
        let notes = self.notes.iter().map(ToString::to_string);
        if systems.len() < 2 {
            return notes.collect();
        }
        let split = |note: String| {
            let of_system = systems.iter().find_map(|system| {
                let rest = note.strip_prefix(system.full_name)?;
                (rest.starts_with(':') || rest.starts_with(" ("))
                    .then(|| (&*system.name, rest.into()))
            });
            of_system.unwrap_or(("", note))
        };
        let line = |(names, rest): (Vec<&str>, String)| {
            if names.len() == systems.len() {
                format!("Each system{rest}")
            } else {
                names.join(", ") + &rest
            }
        };
        by_text(notes.map(split)).into_iter().map(line).collect()
    }

    /// Each signature, once. That of an unsigned score names no metric.
    pub(crate) fn signatures(&self) -> Vec<String> {
        let signatures = self.results.iter().map(|row| &row.score.signature);
        distinct(signatures.filter(|it| !it.metric.is_empty()).map(ToString::to_string))
    }

    /// All of the above, a line each, but for the legend, which shares the first line.
    pub(crate) fn footnotes(&self, tables: &[Table], best: &str) -> Vec<String> {
        let mut first = vec![self.size_and_scale()];
        first.extend(self.legend(tables, best));
        let mut lines = vec![first.join(" ")];
        if tables.iter().any(|table| table.subject != Subject::Scores) {
            lines.extend(self.shared_summaries());
        }
        lines.extend(self.merged_notes());
        lines.extend(self.signatures());
        lines
    }
}

/// Each distinct text, with the names that have it.
fn by_text<'a>(named: impl Iterator<Item = (&'a str, String)>) -> Vec<(Vec<&'a str>, String)> {
    let mut texts = Vec::<(Vec<&str>, String)>::new();
    for (name, text) in named {
        match texts.iter_mut().find(|(_, known)| *known == text) {
            Some((names, _)) if names.contains(&name) => {}
            Some((names, _)) => names.push(name),
            None => texts.push((vec![name], text)),
        }
    }
    texts
}

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
