//! Counts seen through the chosen labels and averaging: what labels and entities share.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;
use textgauge_core::message::{counted, option};
use textgauge_core::{Details, Error, Result, Warning, WarningKind, warning};

use crate::averages::{Outcomes, Ratio, mean};
use crate::case::{difference, folded};
use crate::counts::{MAX_MATRIX_LABELS, Table};
use crate::label::some_of;
use crate::{Average, Label, ZeroDivision};

/// The labels and the averaging, once they are decided.
#[derive(Clone, Debug)]
pub(crate) struct Settled {
    /// The labels of the input on which they were decided, sorted.
    pub(crate) seen: Arc<[Label]>,
    /// The labels that are reported.
    pub(crate) labels: Arc<[Label]>,
    /// Never [`Average::Auto`].
    pub(crate) average: Average,
    /// Given exactly when the average is binary.
    pub(crate) positive: Option<Label>,
    /// For each reported label, whether a part of the input that lacks it leaves it out of a mean
    /// over classes. Only a class that no row has counts as 0/0.
    may_lack: Vec<bool>,
}

impl Settled {
    /// Decides on the `whole` input. Without `listed` labels, all that it has are reported.
    pub(crate) fn new(
        whole: &Table,
        listed: Option<Arc<[Label]>>,
        average: Average,
        positive: Option<Label>,
    ) -> Self {
        let may_lack = match &listed {
            Some(listed) => listed.iter().map(|label| whole.class(label).gold() > 0.0).collect(),
            None => whole.classes.iter().map(|class| !class.is_absent()).collect(),
        };
        let labels = listed.unwrap_or_else(|| whole.labels.clone());
        Self { seen: whole.labels.clone(), labels, average, positive, may_lack }
    }
}

pub(crate) struct View<'a> {
    pub(crate) table: &'a Table,
    pub(crate) settled: Cow<'a, Settled>,
    /// The outcomes of each settled label.
    pub(crate) classes: Cow<'a, [Outcomes]>,
    zero_division: Option<ZeroDivision>,
}

impl<'a> View<'a> {
    /// What is `settled` holds for any part of the input. Counts with a new label are no part of it
    /// but a merge with more, so `settle` decides anew.
    pub(crate) fn new(
        table: &'a Table,
        settled: Option<&'a Settled>,
        settle: impl FnOnce(&Table) -> Result<Settled>,
        zero_division: Option<ZeroDivision>,
    ) -> Result<Self> {
        if !table.is_sound {
            return Err(Error::input("a sum of weights is too large, or below 0"));
        }
        let covers = |Settled { seen, .. }: &&Settled| {
            Arc::ptr_eq(seen, &table.labels)
                || table.labels.iter().all(|label| seen.binary_search(label).is_ok())
        };
        let settled = match settled.filter(covers) {
            Some(settled) => Cow::Borrowed(settled),
            None => Cow::Owned(settle(table)?),
        };
        let classes = match Arc::ptr_eq(&settled.labels, &table.labels) {
            true => Cow::Borrowed(&table.classes[..]),
            false => settled.labels.iter().map(|label| table.class(label)).collect(),
        };
        Ok(Self { table, settled, classes, zero_division })
    }

    pub(crate) fn ratio(&self, ratio: Ratio, class: Outcomes) -> f64 {
        ratio.of(class, ZeroDivision::value(self.zero_division))
    }

    /// The score under the settled average.
    pub(crate) fn headline(&self, ratio: Ratio) -> f64 {
        self.average(ratio, self.settled.average)
    }

    pub(crate) fn average(&self, ratio: Ratio, average: Average) -> f64 {
        let classes = self.averaged().map(|(_, class)| (self.ratio(ratio, class), class.gold()));
        match average {
            Average::Binary => self.ratio(ratio, self.positive()),
            Average::Micro => self.ratio(ratio, Outcomes::pooled(&self.classes)),
            _ if self.averaged().next().is_none() => self.ratio(ratio, Outcomes::default()),
            Average::Auto | Average::Macro => mean(classes.map(|(value, _)| (value, 1.0))),
            Average::Weighted => mean(classes),
            Average::Samples => mean(self.rows().map(|(row, sum)| (self.ratio(ratio, row), sum))),
        }
    }

    /// The classes that enter a mean: not those that only other groups or systems have.
    fn averaged(&self) -> impl Iterator<Item = (&Label, Outcomes)> {
        let classes = self.settled.labels.iter().zip(self.classes.iter().copied());
        let classes = classes.zip(&self.settled.may_lack);
        classes.filter(|((_, class), may_lack)| !(**may_lack && class.is_absent())).map(|it| it.0)
    }

    /// The averages over classes or rows that these counts have.
    pub(crate) fn averages(&self) -> &'static [Average] {
        let all = &[Average::Macro, Average::Micro, Average::Weighted, Average::Samples];
        if self.table.overlaps.is_empty() { &all[..3] } else { all }
    }

    /// The rows that are neither gold nor predicted members of a class.
    pub(crate) fn true_negatives(&self, class: Outcomes) -> f64 {
        (self.table.total - class.gold() - class.fp).max(0.0)
    }

    /// The cells in use, by position among the settled labels; rows with another label drop out.
    pub(crate) fn cells(&self) -> Option<impl Iterator<Item = (usize, usize, f64)>> {
        let (table, labels) = (self.table, &self.settled.labels);
        let cells = table.cells.as_ref().filter(|_| labels.len() <= MAX_MATRIX_LABELS)?;
        let mut positions = vec![None; table.labels.len()];
        for (position, label) in labels.iter().enumerate() {
            if let Ok(seen) = table.labels.binary_search(label) {
                positions[seen] = Some(position);
            }
        }
        Some(cells.iter().filter_map(move |&(gold, predicted, count)| {
            Some((positions[gold as usize]?, positions[predicted as usize]?, count))
        }))
    }

    /// The confusion matrix: a row for each gold label and a column for each predicted one.
    pub(crate) fn matrix(&self) -> Option<Vec<Vec<f64>>> {
        let cells = self.cells()?;
        let mut matrix = vec![vec![0.0; self.classes.len()]; self.classes.len()];
        cells.for_each(|(gold, predicted, count)| matrix[gold][predicted] = count);
        Some(matrix)
    }

    /// The figures behind one ratio. F1 also carries the counts, which the others would repeat.
    pub(crate) fn details(&self, ratio: Ratio, has_negatives: bool) -> Details {
        let mut details = Details::with_capacity(16);
        let mut put = |name: &str, value: Value| details.insert(name.into(), value);
        put("average", self.settled.average.name().into());
        if let Some(positive) = &self.settled.positive {
            put("positive", positive.into());
            let class = self.positive();
            let tn = self.true_negatives(class);
            for (name, sum) in [("tp", class.tp), ("fp", class.fp), ("fn", class.fn_), ("tn", tn)] {
                put(name, count(sum));
            }
        }
        for &average in self.averages() {
            put(average.name(), self.average(ratio, average).into());
        }
        put("labels", self.settled.labels.iter().collect());
        put("per_class", self.classes.iter().map(|&class| self.ratio(ratio, class)).collect());
        if ratio == Ratio::F(1.0) {
            let column =
                |of: &dyn Fn(&Outcomes) -> f64| self.classes.iter().map(of).map(count).collect();
            put("support", column(&Outcomes::gold));
            put("true_positives", column(&|class| class.tp));
            put("false_positives", column(&|class| class.fp));
            put("false_negatives", column(&|class| class.fn_));
            if has_negatives {
                put("true_negatives", column(&|&class| self.true_negatives(class)));
            }
        }
        details
    }

    /// Which average applies, for a table.
    pub(crate) fn summary(&self, noun: &str) -> String {
        let classes = self.averaged().count();
        match (&self.settled.positive, self.settled.average) {
            (Some(positive), _) => format!("positive {noun} {}", positive.quoted()),
            (None, Average::Samples) => "average over rows".into(),
            (None, average) => format!("{} average of {}", average.name(), counted(classes, noun)),
        }
    }

    /// What is doubtful about the labels, and where 0/0 entered the headline scores.
    pub(crate) fn warnings(&self, noun: &str) -> Vec<Warning> {
        let doubts = [nearly_shared(self.table, noun), nothing_shared(self.table, noun)];
        let of_input = |doubt| Warning::new(WarningKind::Input, doubt);
        let mut warnings: Vec<_> = doubts.into_iter().flatten().map(of_input).collect();
        for (ratio, name, cause) in [
            (Ratio::Precision, "precision", "nothing is predicted"),
            (Ratio::Recall, "recall", "the gold side has nothing"),
        ] {
            let Some(place) = self.where_undefined(ratio, noun) else { continue };
            warnings.push(match self.zero_division {
                None => warning!(
                    Degenerate,
                    "{cause} {place}, so {name} there counts as 0; set {} to choose",
                    option("zero_division")
                ),
                Some(ZeroDivision::Nan) if self.headline(ratio).is_nan() => {
                    warning!(Undefined, "{cause} {place}, so {name} there is undefined")
                }
                Some(_) => continue,
            });
        }
        warnings
    }

    fn where_undefined(&self, ratio: Ratio, noun: &str) -> Option<String> {
        let undefined = |class: Outcomes| ratio.of(class, f64::NAN).is_nan();
        let everywhere =
            || undefined(Outcomes::pooled(&self.classes)).then(|| format!("for any {noun}"));
        let labels: Vec<_> = match self.settled.average {
            Average::Binary => {
                self.settled.positive.iter().filter(|_| undefined(self.positive())).collect()
            }
            Average::Micro => return everywhere(),
            Average::Samples => {
                return self.rows().any(|(row, _)| undefined(row)).then(|| "in some rows".into());
            }
            _ if self.averaged().next().is_none() => return everywhere(),
            _ => self.averaged().filter(|(_, class)| undefined(*class)).map(|it| it.0).collect(),
        };
        let plural = if labels.len() > 1 { "s" } else { "" };
        (!labels.is_empty()).then(|| format!("for the {noun}{plural} {}", some_of(labels)))
    }

    fn positive(&self) -> Outcomes {
        self.settled.positive.as_ref().map(|label| self.table.class(label)).unwrap_or_default()
    }

    fn rows(&self) -> impl Iterator<Item = (Outcomes, f64)> {
        self.table.overlaps.iter().map(|(overlap, sum)| (overlap.outcomes.map(f64::from), *sum))
    }
}

/// A count in JSON: an integer, unless weights made it a fraction.
pub(crate) fn count(sum: f64) -> Value {
    if sum as u64 as f64 == sum { (sum as u64).into() } else { sum.into() }
}

/// Says so if both sides have labels and share none.
pub(crate) fn nothing_shared(table: &Table, noun: &str) -> Option<String> {
    if table.classes.iter().any(|class| class.gold() > 0.0 && class.predicted() > 0.0) {
        return None;
    }
    let (gold, predicted) = table.sides();
    (!gold.is_empty() && !predicted.is_empty()).then(|| {
        let (gold, predicted) = (some_of(gold), some_of(predicted));
        format!("the two sides share no {noun}: gold has {gold}; the predictions have {predicted}")
    })
}

/// Points out a label that only one side uses, if the other side has one that is nearly the same.
fn nearly_shared(table: &Table, noun: &str) -> Option<String> {
    let classes = || table.labels.iter().zip(&table.classes);
    let is_lone = |class: &Outcomes| (class.gold() > 0.0) != (class.predicted() > 0.0);
    classes().find(|(label, class)| is_lone(class) && label.as_text().is_some())?;
    let mut first_of = hashbrown::HashMap::new();
    let mut alike = classes().filter_map(|one| {
        let other = *first_of.entry(folded(one.0)).or_insert(one);
        let in_order = |[(_, predicted), (_, gold)]: &[(&Label, &Outcomes); 2]| {
            predicted.predicted() > 0.0 && gold.gold() > 0.0
        };
        let is_doubtful = one.0 != other.0 && (is_lone(one.1) || is_lone(other.1));
        [[one, other], [other, one]].into_iter().filter(|_| is_doubtful).find(in_order)
    });
    let [(predicted, _), (gold, _)] = alike.next()?;
    let others = match alike.count() {
        0 => String::new(),
        more => format!("; so it is with {more} more"),
    };
    Some(format!("{}, and counts as another{others}", difference(predicted, gold, noun)))
}
