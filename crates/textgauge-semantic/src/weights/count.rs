//! Counts in how many documents each n-gram occurs, one order at a time.
//!
//! An n-gram is no more frequent than the two shorter ones inside it. So where rare n-grams are not
//! needed, most of the long ones are never looked at.
//!
//! No n-gram is hashed. The positions are sorted by their word once. Among those of one word, the
//! n-grams that end there differ only in what comes before it, and the id of that indexes an array.

use std::hint::select_unpredictable;

use textgauge_core::paced_blocks;
use textgauge_text::{Id, UNKNOWN};

use super::Counting;
use super::corpus::Corpus;

/// The n-grams that are kept. Ids count from 1, through the words and on through the longer ones.
pub(super) struct Counts {
    /// By id, the number of documents with the n-gram.
    pub(super) frequencies: Vec<u32>,
    /// For each longer n-gram: the id of all its words but the last, and that word's.
    pub(super) ngrams: Vec<(Id, Id)>,
}

/// Counts the words, and the longer n-grams that are frequent enough or repeat within a text.
///
/// After each order, `observe` sees the order, the id of the n-gram that ends at each position
/// ([`UNKNOWN`] unless it is frequent or repeats), and the frequencies so far.
pub(super) fn count(
    counting: &Counting,
    corpus: &Corpus,
    document_ends: &[u32],
    mut observe: impl FnMut(usize, &[Id], &[u32]),
) -> Counts {
    let words = &corpus.ids[..];
    let mut tally = Tally { words, document_ends, least: counting.least, seen: Vec::new() };
    let mut counts = Counts { frequencies: Vec::new(), ngrams: Vec::new() };

    tally.count(words, corpus.words.len());
    tally.seen[UNKNOWN as usize] = Seen::default();
    counts.frequencies.extend(tally.seen.iter().map(|seen| seen.documents));
    let mut ids: Vec<Id> = (0..).zip(&tally.seen).map(|(id, seen)| tally.keep(id, seen)).collect();
    let mut ending: Vec<Id> = words.iter().map(|&word| ids[word as usize]).collect();
    observe(1, &ending, &counts.frequencies);
    if counting.max_order == 1 {
        return counts;
    }

    let mut positions = sorted_positions(&ending, ids.len());
    let mut shorter = vec![UNKNOWN; words.len()];
    for order in 2..=counting.max_order {
        std::mem::swap(&mut shorter, &mut ending);
        ending.fill(UNKNOWN);
        ids.clear();
        ids.resize(counts.frequencies.len(), UNKNOWN);
        let distinct = number(words, &shorter, &mut positions, &mut ids, &mut ending);
        tally.count(&ending, distinct);
        tally.list_kept(&shorter, &mut counts, &mut ids);
        for block in paced_blocks(ending.len()) {
            ending[block].iter_mut().for_each(|number| *number = ids[*number as usize]);
        }
        observe(order, &ending, &counts.frequencies);
    }
    counts
}

/// The positions that do not hold [`UNKNOWN`], sorted by their ids, which are below `id_limit`.
fn sorted_positions(ids: &[Id], id_limit: usize) -> Vec<u32> {
    let mut next = vec![0u32; id_limit];
    for block in paced_blocks(ids.len()) {
        ids[block].iter().for_each(|&id| next[id as usize] += 1);
    }
    // Those of `UNKNOWN` go last, where they are cut off.
    let mut known = 0;
    for count in &mut next[1..] {
        known += std::mem::replace(count, known);
    }
    next[UNKNOWN as usize] = known;
    let mut positions = vec![0; ids.len()];
    for block in paced_blocks(ids.len()) {
        for (at, &id) in (block.start as u32..).zip(&ids[block]) {
            positions[next[id as usize] as usize] = at;
            next[id as usize] += 1;
        }
    }
    positions.truncate(known as usize);
    positions
}

/// Numbers the n-grams that are made of two `shorter` ones, and says how many differ. Each number
/// goes where its n-gram is `ending`, and the `positions` where none ends are dropped.
///
/// `by_prefix` has a zero for each shorter n-gram.
fn number(
    words: &[Id],
    shorter: &[Id],
    positions: &mut Vec<u32>,
    by_prefix: &mut [Id],
    ending: &mut [Id],
) -> usize {
    let mut kept = 0;
    let mut distinct = 0;
    let mut last_word = UNKNOWN;
    // Numbers up to this one are of n-grams that end in other words.
    let mut stale = 0;
    for block in paced_blocks(positions.len()) {
        for index in block {
            let at = positions[index] as usize;
            let word = words[at];
            stale = select_unpredictable(word == last_word, stale, distinct);
            last_word = word;

            let prefix = shorter[at - 1] * Id::from(shorter[at] != UNKNOWN);
            let number = &mut by_prefix[prefix as usize];
            let is_new = (*number <= stale) & (prefix != UNKNOWN);
            distinct += Id::from(is_new);
            *number = select_unpredictable(is_new, distinct, *number);
            ending[at] = *number;

            positions[kept] = at as u32;
            kept += usize::from(prefix != UNKNOWN);
        }
    }
    positions.truncate(kept);
    distinct as usize
}

#[derive(Clone, Copy, Default)]
struct Seen {
    documents: u32,
    /// Where it last ended.
    last: u32,
    /// Whether one text has it twice.
    repeats: bool,
}

/// What was seen of each n-gram of one order.
struct Tally<'a> {
    words: &'a [Id],
    document_ends: &'a [u32],
    least: u32,
    /// By number.
    seen: Vec<Seen>,
}

impl Tally<'_> {
    /// Starts anew, on the numbers of the n-grams `ending` at each position.
    fn count(&mut self, ending: &[Id], distinct: usize) {
        self.seen.clear();
        self.seen.resize(distinct + 1, Seen::default());
        let all_seen = &mut self.seen[..];
        let mut start = 0;
        let mut text_start = 0;
        for block in paced_blocks(self.document_ends.len()) {
            for &end in &self.document_ends[block] {
                let document = start as usize..end as usize;
                let positions = ending[document.clone()].iter().zip(&self.words[document]);
                for (at, (&number, &word)) in (start..).zip(positions) {
                    text_start = select_unpredictable(word == UNKNOWN, at, text_start);
                    let seen = &mut all_seen[number as usize];
                    seen.documents += u32::from(seen.last <= start);
                    seen.repeats |= seen.last > text_start;
                    seen.last = at;
                }
                start = end;
            }
        }
    }

    /// `id` if its n-gram is kept, and else [`UNKNOWN`].
    fn keep(&self, id: Id, seen: &Seen) -> Id {
        id * Id::from((seen.documents >= self.least) | seen.repeats)
    }

    /// Adds the kept n-grams to `counts`, and replaces `ids` with the id of each number.
    fn list_kept(&self, shorter: &[Id], counts: &mut Counts, ids: &mut Vec<Id>) {
        ids.clear();
        ids.resize(self.seen.len(), UNKNOWN);
        let mut kept = Vec::new();
        for block in paced_blocks(self.seen.len()) {
            // Writing before deciding to keep spares a mispredicted branch for many n-grams.
            kept.resize(block.len(), UNKNOWN);
            let mut len = 0;
            for (number, seen) in (block.start as Id..).zip(&self.seen[block]) {
                kept[len] = self.keep(number, seen);
                len += usize::from(kept[len] != UNKNOWN);
            }
            for &number in &kept[..len] {
                let Seen { documents, last, .. } = self.seen[number as usize];
                ids[number as usize] = counts.frequencies.len() as Id;
                counts.frequencies.push(documents);
                counts.ngrams.push((shorter[last as usize - 1], self.words[last as usize]));
            }
        }
    }
}
