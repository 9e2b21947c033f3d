//! Counts in how many documents each n-gram occurs, one order at a time.
//!
//! An n-gram is no more frequent than the two shorter ones inside it. So where rare n-grams are not
//! needed, most of the long ones are never looked at.

use textgauge_core::message::option;
use textgauge_core::{Batch, Control, Error, Result, message};
use textgauge_text::{Id, Interner, UNKNOWN};

use super::corpus::Corpus;
use super::table::{FrequencyTable, Header};
use super::{Counting, key};

pub(super) fn count(
    counting: &Counting,
    batch: &Batch,
    control: Control,
) -> Result<FrequencyTable> {
    if batch.is_empty() {
        return Err(Error::no_segments());
    }
    let corpus = Corpus::read(counting, batch, control)?;
    check(counting, &corpus)?;
    let Corpus { words, ids, document_ends, .. } = corpus;

    let mut frequencies = Frequencies::default();
    frequencies.count(words.len(), &ids, &document_ends);
    let words = words.into_iter().zip(frequencies.of_ids()).collect();
    let header = Header::new(counting, document_ends.len() as u32);
    let mut table = FrequencyTable { header, words, ngrams: Vec::new() };

    // The table's id of the n-gram that starts at each position, if it is frequent enough.
    let is_kept = |id: Id| id != UNKNOWN && frequencies.0[id as usize].documents >= counting.least;
    let kept = |&id: &Id| if is_kept(id) { id } else { UNKNOWN };
    let mut starting: Vec<Id> =
        if counting.max_order > 1 { ids.iter().map(kept).collect() } else { vec![] };
    let (mut interner, mut found) = (Interner::<u64>::default(), Vec::new());
    let (mut positions, mut ends) = (vec![0; starting.len()], Vec::new());
    for order in 2..=counting.max_order {
        let len = find_extensible(&starting, &document_ends, &mut positions, &mut ends);
        let positions = &positions[..len];
        let parts = |at: u32| (starting[at as usize], ids[at as usize + order - 1]);
        interner.clear();
        found.clear();
        interner.intern(positions.iter().map(|&at| parts(at)).map(|(a, b)| key(a, b)), &mut found);
        frequencies.count(interner.len(), &found, &ends);

        let mut table_ids = vec![UNKNOWN; interner.len() + 1];
        for (table_id, seen) in table_ids.iter_mut().zip(&frequencies.0).skip(1) {
            if seen.documents >= counting.least {
                let (prefix, word) = parts(positions[seen.last as usize - 1]);
                table.ngrams.push((prefix, word, seen.documents));
                *table_id = (table.words.len() + table.ngrams.len()) as Id;
            }
        }
        starting.fill(UNKNOWN);
        for (&at, &id) in positions.iter().zip(&found) {
            starting[at as usize] = table_ids[id as usize];
        }
    }
    Ok(table)
}

fn check(counting: &Counting, corpus: &Corpus) -> Result<()> {
    let metric = counting.metric;
    if corpus.words.is_empty() {
        return Err(Error::input(format!(
            "{metric} has no words to weigh: the references have none"
        )));
    }
    if counting.needs_variety && !corpus.has_variety() {
        return Err(Error::input(message!(
            "{metric} weighs words by how few segments' references have them, so it needs at least \
             two segments with different references; score the whole test set in one call, or fit \
             a table on it (textgauge fit {metric}) and give that with {}",
            option("table")
        )));
    }
    Ok(())
}

/// Lists the `positions` at which this n-gram and the next are both kept, and where each document
/// `ends` in that list. Returns its length.
fn find_extensible(
    starting: &[Id],
    document_ends: &[usize],
    positions: &mut [u32],
    ends: &mut Vec<usize>,
) -> usize {
    let (mut start, mut len) = (0, 0);
    ends.clear();
    for &end in document_ends {
        for (at, pair) in (start as u32..).zip(starting[start..end].windows(2)) {
            positions[len] = at;
            len += usize::from((pair[0] != UNKNOWN) & (pair[1] != UNKNOWN));
        }
        ends.push(len);
        start = end;
    }
    len
}

#[derive(Clone, Copy, Default)]
struct Seen {
    documents: u32,
    /// Where it last occurred, from 1.
    last: u32,
}

/// What was seen of each id.
#[derive(Default)]
struct Frequencies(Vec<Seen>);

impl Frequencies {
    fn count(&mut self, highest_id: usize, ids: &[Id], document_ends: &[usize]) {
        self.0.clear();
        self.0.resize(highest_id + 1, Seen::default());
        let mut start = 0;
        for &end in document_ends {
            for (at, &id) in (start as u32 + 1..).zip(&ids[start..end]) {
                let seen = &mut self.0[id as usize];
                seen.documents += u32::from(seen.last <= start as u32);
                seen.last = at;
            }
            start = end;
        }
    }

    fn of_ids(&self) -> impl Iterator<Item = u32> {
        self.0[1..].iter().map(|seen| seen.documents)
    }
}
