//! Makes a report fit to be passed on as a page: of a bounded size, and without the user's folders.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::Report;
use crate::table::names::last_components;

const MOST_GROUPS: usize = 200;

impl Report {
    /// A copy in which each of the `inputs` or systems that has an absolute path is called by its
    /// file's name, with as few folders as tell it from the others.
    pub(super) fn without_folders(&self, inputs: &[PathBuf]) -> Self {
        let systems = self.results.iter().map(|row| &*row.system);
        let mut paths: Vec<_> =
            inputs.iter().filter_map(|path| path.to_str()).chain(systems).collect();
        // A path that holds another goes first.
        paths.sort_unstable_by_key(|&path| (Reverse(path.len()), path));
        paths.dedup();
        let mut renamed: Vec<_> = paths.iter().zip(last_components(&paths)).collect();
        renamed.retain(|(path, _)| Path::new(path).has_root());
        let shortened = |text: String| {
            renamed.iter().fold(text, |text, (path, name)| text.replace(*path, name))
        };

        let mut report = Self { sections: Vec::new(), ..self.clone() };
        let names = report.results.iter_mut().map(|row| &mut row.system);
        for text in names.chain(report.gate_failures.iter_mut().flatten()) {
            *text = shortened(text.clone());
        }
        for message in report.warnings.iter_mut().map(|it| &mut it.message).chain(&mut report.notes)
        {
            *message = shortened(message.to_string()).into();
        }
        report
    }

    /// Drops the smallest groups of a long list, and says how many.
    pub(super) fn keep_largest_groups(&mut self) -> usize {
        let mut left_out = 0;
        for groups in self.results.iter_mut().map(|row| &mut row.score.findings.groups) {
            if groups.len() > MOST_GROUPS {
                left_out = groups.len() - MOST_GROUPS;
                groups.sort_by_key(|group| Reverse(group.segments));
                groups.truncate(MOST_GROUPS);
            }
        }
        left_out
    }
}
