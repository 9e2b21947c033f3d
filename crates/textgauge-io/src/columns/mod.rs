//! Files of labels, tags, scores, log probabilities and rankings, as the columns that a metric
//! declares. The kinds of those columns choose the reader.

mod answers;
mod cells;
mod choices;
mod confidences;
mod conll;
mod fields;
mod header;
mod labelled;
mod log_probabilities;
mod pairing;
mod rankings;
mod table;
mod tagged;
mod tags_or_answers;
mod tokens;

use std::cell::LazyCell;
use std::path::PathBuf;

use textgauge_core::columns::{ColumnKind, ColumnSpec, Columns, Label, Side, Values};
use textgauge_core::message::{option, switch};
use textgauge_core::{Error, Result, Warning, message};

pub(crate) use self::cells::number;
use self::fields::Takes;
pub use self::pairing::pair_by_key;
pub use self::tags_or_answers::are_tags;
pub(crate) use self::tags_or_answers::is_unspaced;
use crate::memberships::{Memberships, Selectors};
use crate::{Clusters, Origin, ReadOptions};

/// The files of some systems' columns and of the gold ones, and how to read them.
#[derive(Clone, Debug, Default)]
pub struct ColumnFiles {
    /// One file for each system; `-` is standard input.
    pub systems: Vec<PathBuf>,
    /// The file of the gold columns, unless the system's file holds them too.
    pub gold: Option<PathBuf>,
    /// What the user said about their fields.
    pub fields: Fields,
    /// Their format and encoding, and what gives groups and clusters.
    pub options: ReadOptions,
    /// Whether the systems are tested against each other. Then none of several files can have been
    /// meant as the gold one, and each may hold the gold side too.
    pub are_compared: bool,
    #[doc(hidden)]
    pub _extensible: textgauge_core::Extensible,
}

/// The fields that hold each kind of column. One that is not named is found by its usual names.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    /// The gold labels, tags or judgments.
    pub gold: Option<String>,
    /// A system's labels, tags or ranking.
    pub pred: Option<String>,
    /// Scores, which have no usual name. One that ends in `*` stands for all that start so.
    pub scores: Vec<String>,
    /// Weights, which have no usual name.
    pub weight: Option<String>,
    /// Log probabilities.
    pub logprobs: Option<String>,
    /// Texts.
    pub text: Option<String>,
    /// The ids by which rows are paired.
    pub id: Option<String>,
    /// Pair rows by position even if they have ids.
    pub by_position: bool,
    /// What separates the labels of a set, if not a comma, a semicolon or a bar.
    pub label_separator: Option<String>,
    /// Take each label as the text that it is.
    pub text_labels: bool,
}

impl Fields {
    /// Whether files may hold all that `columns` require, which scores do only if they are named.
    pub fn can_give(&self, columns: &[ColumnSpec]) -> bool {
        let needs_scores = |it: &ColumnSpec| it.kind == ColumnKind::Scores && it.is_required;
        !self.scores.is_empty() || !columns.iter().any(needs_scores)
    }
}

/// What the metrics ask of the files.
#[derive(Clone, Copy)]
pub struct Demand<'a> {
    /// The columns of all the metrics.
    pub columns: &'a [ColumnSpec],
    /// Whether a cell of labels holds a set of them.
    pub has_label_sets: bool,
    /// Refuses what is no tag.
    pub check_tag: &'a dyn Fn(&Label) -> Result<()>,
    /// Whether each row's id and group are wanted.
    pub keeps_ids: bool,
    /// Is told now and then how many bytes of a file are read, and of how many. An error from it
    /// stops the work.
    pub progress: &'a dyn Fn(u64, Option<u64>) -> Result<()>,
}

/// What is known of the rows besides their columns.
#[derive(Clone, Debug, Default)]
pub struct Paired {
    /// The systems' names.
    pub systems: Vec<String>,
    /// Each row's id, or its number from 1, if those are wanted.
    pub ids: Vec<String>,
    /// Each row's group, if a field names one.
    pub groups: Vec<String>,
    /// Each row's cluster, if a field names one.
    pub clusters: Clusters,
    /// How the files were read.
    pub notes: Vec<String>,
    /// Doubts about them.
    pub warnings: Vec<Warning>,
}

/// Takes some rows of the system with a number. A system's rows come in order.
type Take<'a> = &'a mut dyn FnMut(usize, &Columns) -> Result<()>;

impl ColumnFiles {
    /// Every file that is read.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.systems.iter().chain(&self.gold).cloned().collect()
    }

    /// Reads the files, and hands each system's number and rows to `take`, all at once or a part at
    /// a time. A column that not every system has is left out.
    ///
    /// # Errors
    /// If a file is faulty, or its rows cannot be paired. An error of `take` that blames a row gets
    /// that row's file and line.
    pub fn read(
        &self,
        demand: &Demand,
        mut take: impl FnMut(usize, &Columns) -> Result<()>,
    ) -> Result<Paired> {
        if self.systems.is_empty() {
            return Err(Error::no_segments());
        }
        if self.paths().iter().filter(|path| path.as_os_str() == "-").count() > 1 {
            return Err(Error::usage("only one file can come from standard input"));
        }
        self.check_gold_is_known(demand)?;
        let take: Take = &mut take;
        let columns = self.decided(demand.columns);
        let demand = &Demand { columns: &columns, ..*demand };
        let of_system = demand.columns.iter().find(|column| column.side == Side::System);
        let paired = match of_system.map(|column| column.kind) {
            Some(ColumnKind::Labels | ColumnKind::Scores | ColumnKind::Answers) => {
                labelled::read(self, demand, take)
            }
            Some(ColumnKind::Tags) => tagged::read(self, demand, take),
            Some(ColumnKind::LogProbabilities) => log_probabilities::read(self, demand, take),
            Some(ColumnKind::ScoredIds) => rankings::read(self, demand, take),
            _ => Err(Error::usage("no kind of file holds the columns of this metric")),
        }?;
        let selectors = Selectors::of(&self.options)?;
        match selectors.unmet(!paired.groups.is_empty(), !paired.clusters.names.is_empty()) {
            None => Ok(paired),
            Some(selector) => Err(Error::usage(selector.found_nowhere())),
        }
    }

    /// Refuses several files without a gold one, unless each is to be read for both sides.
    fn check_gold_is_known(&self, demand: &Demand) -> Result<()> {
        let needs_gold = demand.columns.iter().any(|it| it.side == Side::Gold && it.is_required);
        if !needs_gold || self.gold.is_some() || self.systems.len() == 1 {
            return Ok(());
        }
        let problem =
            message!("with several files, name the gold one with {}", option("references"));
        if demand.has(Side::Gold, ColumnKind::ScoredIds) {
            Err(Error::usage(problem))
        } else if self.are_compared {
            Ok(())
        } else {
            Err(Error::usage(message!(
                "{}; if each holds the gold side too, add {} or {}",
                problem,
                switch("compare"),
                switch("leaderboard")
            )))
        }
    }

    /// The `columns`, where any that could be of two kinds are of the one that the files hold.
    fn decided(&self, columns: &[ColumnSpec]) -> Vec<ColumnSpec> {
        let kind = LazyCell::new(|| match self.hold_tags() {
            true => ColumnKind::Tags,
            false => ColumnKind::Answers,
        });
        let mut columns = columns.to_vec();
        for column in columns.iter_mut().filter(|it| it.kind == ColumnKind::TagsOrAnswers) {
            column.kind = *kind;
        }
        columns
    }
}

impl Paired {
    /// Nothing but the groups and the clusters, each from the first of some `files` that has any.
    fn of_memberships<'a>(files: impl IntoIterator<Item = &'a Memberships>) -> Self {
        let Memberships { groups, clusters } = Memberships::first_of(files);
        Self { groups, clusters, ..Self::default() }
    }
}

impl Demand<'_> {
    fn has(&self, side: Side, kind: ColumnKind) -> bool {
        self.columns.iter().any(|column| column.side == side && column.kind == kind)
    }

    fn takes(&self) -> Takes {
        if self.has(Side::System, ColumnKind::Answers) {
            Takes::Answers
        } else if self.has(Side::System, ColumnKind::Labels) {
            Takes::Labels
        } else {
            Takes::OnlyScores
        }
    }

    /// The columns that are asked for, of those that `values` can give by their side and kind.
    fn gather<'a>(&self, values: impl Fn(Side, ColumnKind) -> Option<Values<'a>>) -> Columns<'a> {
        let found = self.columns.iter().filter_map(|it| Some((it.name, values(it.side, it.kind)?)));
        found.fold(Columns::default(), |columns, (name, values)| columns.with(name, values))
    }

    /// The id of each of the `rows`, if those are wanted: its `own`, or else its number.
    fn ids(&self, own: &[String], rows: usize) -> Vec<String> {
        match own {
            _ if !self.keeps_ids => Vec::new(),
            [] => (1..=rows).map(|row| row.to_string()).collect(),
            own => own.to_vec(),
        }
    }
}

/// Gives `take` the `columns` of a `system`, whose rows start on these `lines` of a `file`.
fn hand_over(
    take: Take,
    system: usize,
    columns: Columns,
    file: &Origin,
    lines: &[u64],
) -> Result<()> {
    let place = |row: usize| format!("{file}, {}", file.place(lines[row]));
    take(system, &columns.placed_by(&place)).map_err(|error| match error {
        Error::Segment { index, cause } => file.error(lines.get(index).copied(), cause),
        other => other,
    })
}
