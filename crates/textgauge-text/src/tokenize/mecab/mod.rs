//! Japanese and Korean words as MeCab finds them: the cheapest way through all the words, known or
//! not, that a text could be made of.

mod dictionary;

use std::ops::Range;

use self::dictionary::{Character, Entry};
pub(super) use self::dictionary::{Dictionary, FILES};

/// A longer run of one class of characters is not tried as one unknown word.
const LONGEST_RUN: usize = 25;

/// Stands for no node: the one before a text's start.
const NONE: u32 = u32::MAX;

/// One reading of a word, with the cheapest way to it.
struct Node {
    cost: i64,
    start: u32,
    end: u32,
    /// The node before it on that way.
    previous: u32,
    /// The last node before it that ends at the same place.
    rival: u32,
    right: u16,
}

/// A node that the next word may follow.
#[derive(Clone, Copy)]
struct Way {
    cost: i64,
    node: u32,
    right: u16,
}

/// A word that may start at the current place.
struct Candidate<'a> {
    len: usize,
    readings: &'a [Entry],
}

impl Dictionary {
    /// The bytes of each word of `text`, which is under 4 GiB.
    pub(super) fn words(&self, text: &str) -> Vec<Range<usize>> {
        let mut nodes: Vec<Node> = Vec::with_capacity(2 * text.len());
        let mut last_ending_at = vec![NONE; text.len() + 1];
        let mut ways = vec![Way { cost: 0, node: NONE, right: 0 }];
        let mut candidates = Vec::new();
        for at in 0..=text.len() {
            if last_ending_at[at] != NONE {
                gather_ways(&nodes, last_ending_at[at], &mut ways);
            } else if at > 0 {
                continue;
            }
            let start = at + self.leading_spaces(&text[at..]);
            self.find_candidates(&text[start..], &mut candidates);
            // MeCab takes them in this order, which decides between ways of equal cost.
            for Candidate { len, readings } in candidates.drain(..).rev() {
                for reading in readings.iter().rev() {
                    let (cost, previous) = self.cheapest(&ways, reading.left);
                    let penalty = if start > at { self.space_penalty(reading) } else { 0 };
                    let end = start + len;
                    nodes.push(Node {
                        cost: cost + i64::from(reading.cost) + penalty,
                        start: start as u32,
                        end: end as u32,
                        previous,
                        rival: last_ending_at[end],
                        right: reading.right,
                    });
                    last_ending_at[end] = nodes.len() as u32 - 1;
                }
            }
        }
        let (_, last) = self.cheapest(&ways, 0);
        let node = |index: u32| nodes.get(index as usize);
        let backwards = std::iter::successors(node(last), |later| node(later.previous));
        let mut words: Vec<_> =
            backwards.map(|word| word.start as usize..word.end as usize).collect();
        words.reverse();
        words
    }

    /// The cost and the last node of the cheapest of `ways` to a word with this `left` id.
    #[inline]
    fn cheapest(&self, ways: &[Way], left: u16) -> (i64, u32) {
        let connections = self.connections.before(left);
        let mut best = (i64::MAX, NONE);
        for way in ways {
            let cost = way.cost + i64::from(connections[usize::from(way.right)]);
            best = std::hint::select_unpredictable(cost < best.0, (cost, way.node), best);
        }
        best
    }

    fn space_penalty(&self, reading: &Entry) -> i64 {
        let listed = self.space_penalties.iter().find(|(part, _)| *part == reading.part_of_speech);
        listed.map_or(0, |&(_, cost)| cost.into())
    }

    fn leading_spaces(&self, text: &str) -> usize {
        self.run_after(self.character(' '), text).map(char::len_utf8).sum()
    }

    /// The first characters of `text`, as long as each shares a class with the one before it.
    fn run_after(&self, mut before: Character, text: &str) -> impl Iterator<Item = char> {
        text.chars().take_while(move |&c| {
            let this = self.character(c);
            std::mem::replace(&mut before, this).shares_class_with(this)
        })
    }

    /// Adds the words that `text` may start with. Unless it is empty, there is at least one.
    fn find_candidates<'a>(&'a self, text: &str, candidates: &mut Vec<Candidate<'a>>) {
        let Some(first) = text.chars().next() else { return };
        self.words.for_each_prefix(text, |len, readings| {
            if !readings.is_empty() {
                candidates.push(Candidate { len, readings });
            }
        });
        let character = self.character(first);
        if !candidates.is_empty() && !character.is_always_tried() {
            return;
        }
        let unknown = |len| Candidate { len, readings: &self.unknown[character.main_class()] };
        let mut run_len = None;
        if character.groups() {
            let mut run = self.run_after(character, text);
            let len = run.by_ref().take(LONGEST_RUN).map(char::len_utf8).sum::<usize>();
            let is_whole = text[..len].chars().count() < LONGEST_RUN || run.next().is_none();
            run_len = Some(len).filter(|&len| is_whole && len > 0);
            candidates.extend(run_len.map(unknown));
        }
        let mut len = 0;
        for c in text.chars().take(character.word_length()) {
            len += c.len_utf8();
            if Some(len) == run_len || !character.shares_class_with(self.character(c)) {
                break;
            }
            candidates.push(unknown(len));
        }
        if candidates.is_empty() {
            candidates.push(unknown(first.len_utf8()));
        }
    }
}

/// Replaces `ways` with the node `last` and its rivals, the later ones first.
fn gather_ways(nodes: &[Node], mut last: u32, ways: &mut Vec<Way>) {
    ways.clear();
    while let Some(node) = nodes.get(last as usize) {
        ways.push(Way { cost: node.cost, node: last, right: node.right });
        last = node.rival;
    }
}
