//! One side's labels as small integers, whatever their type.

use std::borrow::Cow;

use textgauge_core::{Error, Result};

use super::{BLOCK, SMALL_CODES, read_small, small_label};
use crate::label::composed;
use crate::{Label, LabelColumn, Labels, Numbers};

/// The distinct labels of one side, and a code for each of its items.
pub(crate) struct Coded<'a> {
    /// The label of each code that is in use.
    labels: Vec<Option<Label>>,
    codes: Codes<'a>,
}

enum Codes<'a> {
    Small(Numbers<'a>),
    Stored(Cow<'a, [u32]>),
}

impl<'a> Coded<'a> {
    /// Checks and codes `labels`, which messages call `side`. For sets, the items are their members.
    pub(crate) fn new(labels: &'a Labels, side: &str, nfc: bool) -> Result<Self> {
        let stored = |distinct: &[Label], codes| {
            let spell = |label: &Label| Some(if nfc { composed(label) } else { label.clone() });
            Self { labels: distinct.iter().map(spell).collect(), codes: Codes::Stored(codes) }
        };
        Ok(match labels {
            Labels::Column(column) => stored(column.distinct(), Cow::Borrowed(column.codes())),
            Labels::Sets(sets) => stored(sets.items.distinct(), Cow::Borrowed(sets.items.codes())),
            Labels::Numbers(numbers) => match Self::small(*numbers) {
                Some(coded) => coded,
                None => {
                    let mut column = LabelColumn::with_capacity(numbers.len());
                    for row in 0..numbers.len() {
                        let blame =
                            |error| Error::input(format!("{side}: {error}")).in_segment(row);
                        column.push(&numbers.label(row).map_err(blame)?);
                    }
                    stored(column.distinct(), Cow::Owned(column.codes().to_vec()))
                }
            },
        })
    }

    fn small(numbers: Numbers<'a>) -> Option<Self> {
        let (mut seen, mut block, mut union) = ([false; SMALL_CODES], [0; BLOCK], 0);
        for start in (0..numbers.len()).step_by(BLOCK) {
            let block = &mut block[..BLOCK.min(numbers.len() - start)];
            union |= read_small(&numbers, start, block);
            if union >= SMALL_CODES as u64 {
                return None;
            }
            block.iter().for_each(|&code| seen[code as usize % SMALL_CODES] = true);
        }
        let label = |code| seen[code as usize].then(|| small_label(&numbers, code));
        Some(Self { labels: (0..=union as u32).map(label).collect(), codes: Codes::Small(numbers) })
    }

    /// For each code, the id that `id` gives its label.
    pub(crate) fn ids(&self, mut id: impl FnMut(&Label) -> u32) -> Vec<u32> {
        self.labels.iter().map(|label| label.as_ref().map_or(u32::MAX, &mut id)).collect()
    }

    /// The label of each of the first `rows` items.
    pub(crate) fn labels_of_rows(&self, rows: usize) -> Vec<Label> {
        let mut of_rows = vec![0; rows];
        self.read_codes(0, &mut of_rows);
        of_rows.iter().filter_map(|&code| self.labels[code as usize].clone()).collect()
    }

    /// Fills `out` with the codes of the items from `start` on.
    pub(crate) fn read_codes(&self, start: usize, out: &mut [u32]) {
        match &self.codes {
            Codes::Small(numbers) => _ = read_small(numbers, start, out),
            Codes::Stored(codes) => out.copy_from_slice(&codes[start..][..out.len()]),
        }
    }

    /// Fills `out` with the [`ids`](Self::ids) of the items from `start` on.
    pub(crate) fn read(&self, start: usize, ids: &[u32], out: &mut [u32]) {
        self.read_codes(start, out);
        out.iter_mut().for_each(|code| *code = ids[*code as usize]);
    }
}

/// The sorted labels of all `sides`, and for each side the position of each code's label.
pub(crate) fn joint_ids<const N: usize>(sides: [&Coded; N]) -> (Vec<Label>, [Vec<u32>; N]) {
    let mut all = Vec::new();
    for (side, coded) in sides.iter().enumerate() {
        let used = coded.labels.iter().enumerate();
        all.extend(used.filter_map(|(code, label)| Some((label.as_ref()?, side, code))));
    }
    all.sort_unstable();
    let mut ids = sides.map(|coded| vec![u32::MAX; coded.labels.len()]);
    let mut labels: Vec<Label> = Vec::new();
    for (label, side, code) in all {
        if labels.last() != Some(label) {
            labels.push(label.clone());
        }
        ids[side][code] = labels.len() as u32 - 1;
    }
    (labels, ids)
}
