//! The statistics of labels: how often each was given for each other.

mod flat;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use textgauge_core::{Fixed, Stats};

pub(crate) use self::flat::FlatCounts;
use crate::Label;
use crate::averages::Outcomes;
use crate::keyed::Keyed;
use crate::mentions::{LabelFinder, Unclear};

/// The most labels for which there is a confusion matrix. Past it, each label has three counters.
pub const MAX_MATRIX_LABELS: usize = 1000;

/// Counts of labels, by name, so that any two add up. Each count is a sum of row weights.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LabelCounts {
    /// Rows by gold and predicted label: the cells of the confusion matrix that are in use.
    #[serde(skip_serializing_if = "Keyed::is_empty")]
    pairs: Keyed<(Label, Label), Fixed, 1>,
    /// What is not in `pairs`: sets, entities, and rows with too many labels for a matrix.
    #[serde(skip_serializing_if = "Keyed::is_empty")]
    classes: Keyed<Label, Outcomes<Fixed>, 0>,
    /// Rows of sets, by how their two sets overlap.
    #[serde(skip_serializing_if = "Keyed::is_empty")]
    overlaps: Keyed<Overlap, Fixed, 0>,
    /// Rows by gold label and answer, for answers that are not known to name a label.
    #[serde(skip_serializing_if = "Keyed::is_empty")]
    answers: Keyed<(Label, Answer), Fixed, 0>,
    /// Built on first use, as every score and detail starts from it.
    #[serde(skip)]
    table: OnceLock<Arc<Table>>,
}

/// What a model answered in place of a label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answer {
    /// It may name a gold label that only another shard has, so it is kept until all are known.
    Unread(Box<str>),
    Unclear(Unclear),
}

/// How the gold and the predicted set of one row compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Overlap {
    /// Among the labels that are scored.
    pub(crate) outcomes: Outcomes<u32>,
    /// Whether the whole sets are equal.
    pub(crate) exact: bool,
}

/// What became of the labels of one row, or of the entities of one sentence by their types.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowLabels {
    /// Those on both sides.
    pub right: Vec<Label>,
    /// Those on the gold side only.
    pub missed: Vec<Label>,
    /// Those that were only predicted.
    pub spurious: Vec<Label>,
}

impl LabelCounts {
    /// The labels of the one row that these counts hold. `times` says how often a count lists its label.
    pub(crate) fn listed(&self, times: impl Fn(f64) -> usize) -> RowLabels {
        let mut row = RowLabels::default();
        self.pairs.for_each(|(gold, predicted), _| {
            if gold == predicted {
                row.right.push(gold.clone());
            } else {
                row.missed.push(gold.clone());
                row.spurious.push(predicted.clone());
            }
        });
        self.answers.for_each(|(gold, _), _| row.missed.push(gold.clone()));
        for (label, class) in self.classes.sorted() {
            let repeated = |count: Fixed| std::iter::repeat_n(label.clone(), times(count.to_f64()));
            row.right.extend(repeated(class.tp));
            row.missed.extend(repeated(class.fn_));
            row.spurious.extend(repeated(class.fp));
        }
        row
    }

    /// The labels of the one row that these counts hold, whatever its weight.
    pub fn row_labels(&self) -> RowLabels {
        self.listed(|weight| usize::from(weight > 0.0))
    }

    #[inline]
    pub(crate) fn of_pairs(pairs: impl IntoIterator<Item = ((Label, Label), Fixed)>) -> Self {
        Self { pairs: pairs.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn of_classes(classes: impl IntoIterator<Item = (Label, Outcomes<Fixed>)>) -> Self {
        Self { classes: classes.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn of_answers(answers: impl IntoIterator<Item = ((Label, Answer), Fixed)>) -> Self {
        Self { answers: answers.into_iter().collect(), ..Self::default() }
    }

    /// Whether any answer is yet to be [read](Self::with_answers_read).
    pub(crate) fn has_unread_answers(&self) -> bool {
        let mut has_any = false;
        self.answers.for_each(|(_, answer), _| has_any |= matches!(answer, Answer::Unread(_)));
        has_any
    }

    /// The gold labels of the rows that have answers, sorted.
    pub(crate) fn labels_with_answers(&self) -> Vec<Label> {
        let mut labels = BTreeSet::new();
        self.answers.for_each(|(gold, _), _| _ = labels.insert(gold));
        labels.into_iter().cloned().collect()
    }

    /// These counts, with the label that each answer names in its place.
    pub(crate) fn with_answers_read(&self, finder: &LabelFinder) -> Self {
        let mut pairs = Vec::new();
        let mut unclear = Vec::new();
        self.pairs.for_each(|pair, &weight| pairs.push((pair.clone(), weight)));
        self.answers.for_each(|(gold, answer), &weight| {
            let named = match answer {
                Answer::Unread(text) => finder.find(text),
                Answer::Unclear(why) => Err(*why),
            };
            match named {
                Ok(label) => pairs.push(((gold.clone(), label.clone()), weight)),
                Err(why) => unclear.push(((gold.clone(), Answer::Unclear(why)), weight)),
            }
        });
        let classes = self.classes.clone();
        Self { pairs: pairs.into_iter().collect(), classes, ..Self::of_answers(unclear) }
    }

    /// As [`table`](Self::table), where any unread answers are read with what `finder` gives.
    pub(crate) fn table_with(&self, finder: impl FnOnce() -> LabelFinder) -> &Table {
        self.table.get_or_init(|| match self.has_unread_answers() {
            true => Arc::new(Table::new(&self.with_answers_read(&finder()))),
            false => Arc::new(Table::new(self)),
        })
    }

    pub(crate) fn with_overlaps(self, overlaps: Keyed<Overlap, Fixed, 0>) -> Self {
        Self { overlaps, ..self }
    }

    pub(crate) fn table(&self) -> &Table {
        self.table.get_or_init(|| Arc::new(Table::new(self)))
    }

    /// The outcomes of the one row that these counts hold, whatever its weight, and whether it is
    /// wholly right. It builds no table, as it runs for every row.
    pub(crate) fn row(&self) -> (Outcomes, bool) {
        let mut row = (Outcomes::default(), true);
        self.pairs.for_each(|(gold, predicted), _| {
            let wrong = f64::from(gold != predicted);
            row = (Outcomes { tp: 1.0 - wrong, fp: wrong, fn_: wrong }, gold == predicted);
        });
        self.answers.for_each(|_, _| row = (Outcomes { tp: 0.0, fp: 1.0, fn_: 1.0 }, false));
        self.overlaps.for_each(|overlap, _| row = (overlap.outcomes.map(f64::from), overlap.exact));
        row
    }

    /// The outcomes of the `scored` entity types together. It builds no table either.
    pub(crate) fn pooled(&self, scored: impl Fn(&Label) -> bool) -> Outcomes {
        let mut sum = Outcomes::<Fixed>::default();
        self.classes.for_each(|label, class| sum.add(class, scored(label).into()));
        sum.map(Fixed::to_f64)
    }

    /// Gives up the matrix for three counters a label.
    #[cold]
    fn fold_pairs(&mut self) {
        std::mem::take(&mut self.pairs).for_each(|pair, &weight| {
            for_each_outcome(pair, weight, |label, class| self.classes.add_one(label, class, 1));
        });
    }
}

/// What rows with this gold and predicted label add to the outcomes of either.
fn for_each_outcome(
    (gold, predicted): &(Label, Label),
    weight: Fixed,
    mut visit: impl FnMut(&Label, &Outcomes<Fixed>),
) {
    let none = Outcomes::default();
    if gold == predicted {
        visit(gold, &Outcomes { tp: weight, ..none });
    } else {
        visit(gold, &Outcomes { fn_: weight, ..none });
        visit(predicted, &Outcomes { fp: weight, ..none });
    }
}

impl Stats for LabelCounts {
    #[inline]
    fn add(&mut self, other: &Self, times: u64) {
        self.table.take();
        self.pairs.add(&other.pairs, times);
        self.classes.add(&other.classes, times);
        self.overlaps.add(&other.overlaps, times);
        self.answers.add(&other.answers, times);
        if !other.pairs.is_empty() && self.pairs.len() > MAX_MATRIX_LABELS.pow(2) {
            self.fold_pairs();
        }
    }
}

/// [`LabelCounts`] in label order, so that sums of floats have the same bits however rows arrived.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// The labels seen on either side, sorted.
    pub(crate) labels: Arc<[Label]>,
    pub(crate) classes: Vec<Outcomes>,
    /// The cells in use, in order: gold position, predicted position and count. There are none for
    /// sets, entities or too many labels.
    pub(crate) cells: Option<Vec<(u32, u32, f64)>>,
    pub(crate) overlaps: Vec<(Overlap, f64)>,
    /// The weight of all rows, and of those that are wholly right.
    pub(crate) total: f64,
    pub(crate) correct: f64,
    /// The weight of the rows whose answer names no label, and of those where it names several.
    pub(crate) no_label: f64,
    pub(crate) several_labels: f64,
    /// Whether every sum is a number from 0 up. Saved counts may hold others, or add up to them.
    pub(crate) is_sound: bool,
}

impl Table {
    /// The weight of the rows that have no predicted label.
    pub(crate) fn unclear(&self) -> f64 {
        self.no_label + self.several_labels
    }

    /// The labels that are on the gold side, and those that are only predicted.
    pub(crate) fn sides(&self) -> (Vec<&Label>, Vec<&Label>) {
        let labels = |keep: fn(&Outcomes) -> bool| {
            let classes = self.labels.iter().zip(&self.classes);
            classes.filter(|(_, class)| keep(class)).map(|(label, _)| label).collect()
        };
        (labels(|class| class.gold() > 0.0), labels(|class| class.gold() == 0.0 && class.fp > 0.0))
    }

    fn new(counts: &LabelCounts) -> Self {
        let mut classes = Classes::with_capacity(counts.classes.len() + counts.pairs.len().min(64));
        let mut cells = Vec::with_capacity(counts.pairs.len());
        counts.classes.for_each(|label, outcomes| classes.of(label).1.add(outcomes, 1));
        counts.pairs.for_each(|(gold, predicted), weight| {
            let (row, class) = classes.of(gold);
            let mut column = row;
            if gold == predicted {
                class.tp.add(weight, 1);
                classes.has_ints |= matches!(predicted, Label::Int(_));
            } else {
                class.fn_.add(weight, 1);
                let class;
                (column, class) = classes.of(predicted);
                class.fp.add(weight, 1);
            }
            cells.push((row, column, *weight));
        });

        let mut no_label = Fixed::default();
        let mut several_labels = Fixed::default();
        counts.answers.for_each(|(gold, answer), weight| {
            classes.of(gold).1.fn_.add(weight, 1);
            match answer {
                Answer::Unclear(Unclear::SeveralLabels) => several_labels.add(weight, 1),
                _ => no_label.add(weight, 1),
            }
        });

        let Classes { mut sums, has_ints, .. } = classes;
        sums.sort_unstable_by_key(|&(label, ..)| label);
        let mut positions = vec![0; sums.len()];
        (0..).zip(&sums).for_each(|(position, &(_, id, _))| positions[id as usize] = position);
        let has_matrix = counts.classes.is_empty() && sums.len() <= MAX_MATRIX_LABELS;

        let overlaps = counts.overlaps.sorted();
        let (mut total, mut correct) = (Fixed::default(), Fixed::default());
        for (overlap, weight) in &overlaps {
            total.add(weight, 1);
            correct.add(weight, overlap.exact.into());
        }
        for (.., class) in sums.iter().filter(|_| overlaps.is_empty()) {
            total.add(&class.tp, 1);
            total.add(&class.fn_, 1);
            correct.add(&class.tp, 1);
        }

        // Where one side has 1 and the other true, the spelling must not depend on which came first.
        let spell = |label: &Label| match label {
            &Label::Bool(value) if has_ints => Label::Int(value.into()),
            _ => label.clone(),
        };
        let weights = sums.iter().flat_map(|(.., class)| [class.tp, class.fp, class.fn_]);
        let mut weights = weights.chain(overlaps.iter().map(|row| row.1)).chain([total]);
        Self {
            is_sound: weights.all(|weight| weight.to_f64() >= 0.0),
            labels: sums.iter().map(|(label, ..)| spell(label)).collect(),
            classes: sums.iter().map(|(.., class)| class.map(Fixed::to_f64)).collect(),
            cells: has_matrix.then(|| ordered_cells(cells, &positions)),
            overlaps: overlaps.iter().map(|(overlap, sum)| (**overlap, sum.to_f64())).collect(),
            total: total.to_f64(),
            correct: correct.to_f64(),
            no_label: no_label.to_f64(),
            several_labels: several_labels.to_f64(),
        }
    }

    /// The outcomes of `label`, which are 0 if it was not seen.
    pub(crate) fn class(&self, label: &Label) -> Outcomes {
        self.labels.binary_search(label).map(|at| self.classes[at]).unwrap_or_default()
    }
}

fn ordered_cells(mut cells: Vec<(u32, u32, Fixed)>, positions: &[u32]) -> Vec<(u32, u32, f64)> {
    for (row, column, _) in &mut cells {
        (*row, *column) = (positions[*row as usize], positions[*column as usize]);
    }
    cells.sort_unstable_by_key(|&(row, column, _)| (row, column));
    let sum = |same: &[(u32, u32, Fixed)]| {
        let (row, column, mut sum) = same[0];
        same[1..].iter().for_each(|(.., weight)| sum.add(weight, 1));
        (row, column, sum.to_f64())
    };
    cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(sum).collect()
}

/// Sums by label, which are numbered as they appear.
struct Classes<'a> {
    ids: HashMap<&'a Label, u32>,
    sums: Vec<(&'a Label, u32, Outcomes<Fixed>)>,
    has_ints: bool,
}

impl<'a> Classes<'a> {
    fn with_capacity(labels: usize) -> Self {
        Self {
            ids: HashMap::with_capacity(labels),
            sums: Vec::with_capacity(labels),
            has_ints: false,
        }
    }

    #[inline]
    fn of(&mut self, label: &'a Label) -> (u32, &mut Outcomes<Fixed>) {
        self.has_ints |= matches!(label, Label::Int(_));
        let id = *self.ids.entry(label).or_insert_with(|| {
            let id = self.sums.len() as u32;
            self.sums.push((label, id, Outcomes::default()));
            id
        });
        (id, &mut self.sums[id as usize].2)
    }
}
