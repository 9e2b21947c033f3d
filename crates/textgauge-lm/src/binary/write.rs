//! Writes a model in the probing layout. Threads each fill one table.

use std::io::Write;

use prefetch_index::prefetch_index;
use textgauge_core::{Error, Result, checkpoint, paced, parallel};

use super::bytes::{PIECE_BYTES, pieces, u64_at};
use super::hashes;
use super::links::Linked;
use super::outline::Outline;
use super::probing::{HashTable, KEY_BYTES, SHORT_SLOT_BYTES, WEIGHTS_BYTES};
use super::tables::{NO_CONTEXT, SIGN};
use crate::Control;
use crate::header::{Header, LOG_ZERO};
use crate::index::{BATCH, Id};
use crate::listed::Listed;
use crate::vocabulary::{UNKNOWN, Vocabulary};

/// Refuses an order that KenLM would not open. The upper limit is that of its usual build.
pub(crate) fn check_order(order: usize) -> Result<()> {
    match order {
        2..=6 => Ok(()),
        _ => Err(cannot_hold(&format!("it takes the orders 2 to 6, and this has order {order}"))),
    }
}

fn cannot_hold(reason: &str) -> Error {
    Error::usage(format!(
        "KenLM's binary format cannot hold the model: {reason}; keep it as an ARPA file"
    ))
}

/// A part of the file, between its outline and its end.
#[derive(Clone, Copy)]
enum Part {
    WordTable,
    Order(usize),
    WordList,
}

struct Writer<'a> {
    vocabulary: &'a Vocabulary,
    /// The model's ids in the file's order, in which the unknown word is first.
    words: Vec<Id>,
    linked: Linked<'a>,
    outline: Outline,
    header: &'a Header,
}

pub(crate) fn write(
    model: &Listed,
    header: &Header,
    output: &mut dyn Write,
    name: &str,
    control: Control,
) -> Result<()> {
    check_order(model.levels.len())?;
    let vocabulary = &model.vocabulary;
    let mut words: Vec<_> = (0..vocabulary.len() as Id).collect();
    let mut file_ids = words.clone();
    let unknown = vocabulary.unknown() as usize;
    words[..=unknown].rotate_right(1);
    file_ids[..=unknown].rotate_left(1);
    let linked = Linked::new(&model.levels, &file_ids, control)?;
    let outline = Outline::probing(linked.links.iter().map(|all| all.len() as u64).collect());
    let writer = Writer { vocabulary, words, linked, outline, header };

    write_bytes(&writer.outline.to_bytes(), output, name)?;
    let orders = (1..=model.levels.len()).map(Part::Order);
    let parts = [Part::WordTable].into_iter().chain(orders).chain([Part::WordList]);
    let fill = |(): &mut (), part| match part {
        Part::WordTable => writer.word_table(),
        Part::Order(1) => writer.unigrams(),
        Part::Order(order) => writer.ngram_table(order),
        Part::WordList => Ok(writer.word_list()),
    };
    parallel::run(control, parts.map(Ok), || (), fill, |bytes| write_bytes(&bytes, output, name))
}

/// Writes any number of `bytes`, and can be stopped meanwhile.
pub(crate) fn write_bytes(bytes: &[u8], output: &mut dyn Write, name: &str) -> Result<()> {
    let written = pieces(bytes).try_for_each(|piece| output.write_all(piece));
    written.and_then(|()| output.flush()).map_err(|cause| Error::io(name, cause))
}

impl Writer<'_> {
    /// The format keeps a spare unigram, in case the model has no unknown word. Ours always has
    /// one, so the spare becomes a word that no text can hold: the header. KenLM does not allow
    /// anything after the list of words.
    fn word_list(&self) -> Vec<u8> {
        let mut list = Vec::from(UNKNOWN);
        for &word in &self.words[1..] {
            list.push(0);
            self.vocabulary.spell(word, &mut list);
        }
        list.extend(format!("\0{}\0", self.header).bytes());
        list
    }

    fn word_table(&self) -> Result<Vec<u8>> {
        const VERSION: u32 = 0;
        let entries = self.words.iter().zip(0..).skip(1).map(|(&word, file_id): (_, Id)| {
            let spelling = self.vocabulary.word(word).as_bytes();
            (hashes::of_word(spelling, spelling.len()), u64::from(file_id))
        });
        let with_header = self.words.len() as u32 + 1;
        let mut bytes = [VERSION, with_header].map(u32::to_le_bytes).concat();
        bytes.extend(self.hash_table::<SHORT_SLOT_BYTES>(1, entries)?);
        Ok(bytes)
    }

    fn unigrams(&self) -> Result<Vec<u8>> {
        let weights: Vec<_> = self.weights(1)?.collect();
        let spare = pack(LOG_ZERO, NO_CONTEXT, false);
        let all = self.words.iter().map(|&word| weights[word as usize]).chain([spare]);
        Ok(all.flat_map(u64::to_le_bytes).collect())
    }

    fn ngram_table(&self, order: usize) -> Result<Vec<u8>> {
        let keys = self.linked.links[order - 1].iter().map(|link| link.key);
        let entries = keys.zip(self.weights(order)?);
        match order == self.linked.levels.len() {
            true => self.hash_table::<SHORT_SLOT_BYTES>(order, entries),
            false => self.hash_table::<{ KEY_BYTES + WEIGHTS_BYTES }>(order, entries),
        }
    }

    /// The weights of each n-gram of an `order`, with their flags.
    fn weights(&self, order: usize) -> Result<impl Iterator<Item = u64>> {
        let Linked { levels, links } = &self.linked;
        let ngrams = &levels[order - 1].ngrams;
        if ngrams.iter().any(|ngram| ngram.log10 > 0.0) {
            return Err(cannot_hold("backing off gives a pruned n-gram a probability above 1"));
        }
        let mut is_context = vec![false; ngrams.len()];
        let mut is_suffix = vec![false; ngrams.len()];
        if let Some(longer) = levels.get(order) {
            for (ngram, link) in paced(longer.ngrams.iter().zip(&links[order])) {
                is_context[ngram.context as usize] = true;
                is_suffix[link.suffix as usize] = true;
            }
        }
        Ok(ngrams.iter().enumerate().map(move |(id, ngram)| {
            let matters = is_context[id] | (ngram.backoff != 0.0);
            pack(ngram.log10, if matters { ngram.backoff } else { NO_CONTEXT }, is_suffix[id])
        }))
    }

    /// The table that is sized for this `order`. Each of its `entries` is a key and a value, of which
    /// a slot takes as many of the low bytes as fit.
    fn hash_table<const SLOT_BYTES: usize>(
        &self,
        order: usize,
        entries: impl Iterator<Item = (u64, u64)>,
    ) -> Result<Vec<u8>> {
        let mut entries = paced(entries);
        let slots = self.outline.slots(self.outline.counts[order - 1]);
        let table = HashTable { start: 0, slots, slot_bytes: SLOT_BYTES };
        let mut bytes = zeroed(slots as usize * SLOT_BYTES);
        let mut batch = Vec::with_capacity(BATCH);
        loop {
            batch.extend(entries.by_ref().take(BATCH).map(|(key, value)| {
                let place = table.first_place(key);
                prefetch_index(&bytes, place);
                (place, key, value)
            }));
            if batch.is_empty() {
                return Ok(bytes);
            }
            for (mut place, key, value) in batch.drain(..) {
                while ![0, key].contains(&u64_at(&bytes, place)) {
                    place = table.next_place(place);
                }
                // This also catches the key 0, which would pass for an empty slot.
                if u64_at(&bytes, place) == key {
                    return Err(cannot_hold(&format!("two of its {order}-grams have one hash")));
                }
                let slot = [key, value].map(u64::to_le_bytes);
                bytes[place..][..SLOT_BYTES].copy_from_slice(&slot.as_flattened()[..SLOT_BYTES]);
            }
        }
    }
}

/// Unlike `vec![0; len]`, this touches its pages. A fresh page that is read before it is written
/// costs two faults, and cannot be prefetched.
fn zeroed(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    for piece in std::hint::black_box(&mut bytes).chunks_mut(PIECE_BYTES) {
        checkpoint();
        piece.fill(0);
    }
    bytes
}

fn pack(log10: f32, backoff: f32, is_suffix: bool) -> u64 {
    let sign = if is_suffix { 0 } else { SIGN };
    u64::from(backoff.to_bits()) << 32 | u64::from(log10.abs().to_bits() | sign)
}
