//! The tokens beside the tags, which show whether two files hold the same sentences.

use foldhash::HashSet;

use crate::composed;

/// What taggers and shared tasks write in place of a token. Brackets around it do not count.
#[rustfmt::skip]
const PLACEHOLDERS: &[&str] = &[
    "", "unk", "url", "httpurl", "@url", "@user", "@mention", "num", "mask", "pad",
];

/// The tokens of some sentences.
// A tab follows each token, and a line feed each sentence.
#[derive(Clone, Debug, Default)]
pub(super) struct TokenColumn(String);

/// A sentence that is not the one which the gold side has in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Misplaced {
    /// Its index.
    pub(super) row: usize,
    /// Its tokens, with spaces between.
    pub(super) found: String,
    /// Those of the gold sentence.
    pub(super) gold: String,
}

impl TokenColumn {
    /// Adds a token to the open sentence.
    pub(super) fn push(&mut self, token: &str) {
        self.0.extend(token.split(['\t', '\n']));
        self.0.push('\t');
    }

    /// Closes the open sentence.
    pub(super) fn end_sentence(&mut self) {
        self.0.push('\n');
    }

    /// Whether it holds words, and not just numbering, placeholders or tags.
    pub(super) fn has_words(&self, is_tag: impl Fn(&str) -> bool) -> bool {
        let is_word = |token: &str| token.contains(char::is_alphabetic) && !is_placeholder(token);
        self.0.split(['\t', '\n']).any(|token| is_word(token) && !is_tag(token))
    }

    /// The first sentence most of whose tokens are not those of `gold`.
    ///
    /// One word alone may be a mask, as for a link. That counts only if it is a word that another
    /// such sentence lacks, or if most sentences are like it.
    pub(super) fn first_misplaced(&self, gold: &Self) -> Option<Misplaced> {
        let mut sentences = 0;
        let mut replaced = Vec::new();
        for (row, (found, gold)) in self.sentences().zip(gold.sentences()).enumerate() {
            sentences += 1;
            let Some([found_words, gold_words]) = differing_words(found, gold) else { continue };
            let spaced = |sentence: &str| sentence.trim_end().replace('\t', " ");
            let misplaced = Misplaced { row, found: spaced(found), gold: spaced(gold) };
            if found_words.len() > 1 && gold_words.len() > 1 {
                return Some(misplaced);
            }
            replaced.push((misplaced, found_words, gold_words));
        }
        let lacking: HashSet<_> = replaced.iter().flat_map(|(_, _, gold)| gold).collect();
        let are_most = 2 * replaced.len() > sentences;
        let mut misplaced = replaced
            .iter()
            .filter(|(_, found, _)| are_most || found.iter().any(|word| lacking.contains(word)));
        misplaced.next().map(|(sentence, ..)| sentence.clone())
    }

    fn sentences(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator('\n')
    }
}

fn is_placeholder(token: &str) -> bool {
    let bare = token.trim_matches(['<', '>', '[', ']', '_']);
    PLACEHOLDERS.iter().any(|known| known.eq_ignore_ascii_case(bare))
}

/// The words that each sentence has where the two differ, if that is in most places.
fn differing_words(found: &str, gold: &str) -> Option<[HashSet<String>; 2]> {
    if found == gold {
        return None;
    }
    let [found, gold] = [found, gold].map(|text| text.split_terminator('\t').collect::<Vec<_>>());
    // The tags are as many, so one side's tokens are not those that were tagged.
    if found.len() != gold.len() {
        return None;
    }
    let fold = |token: &str| composed(token).to_lowercase();
    let differing: Vec<_> = found
        .iter()
        .zip(&gold)
        .filter(|(a, b)| a != b && !is_placeholder(a) && !is_placeholder(b))
        .map(|(a, b)| (fold(a), fold(b)))
        .filter(|(a, b)| a != b)
        .collect();
    (2 * differing.len() > found.len()).then(|| {
        let (found, gold) = differing.into_iter().unzip();
        [found, gold]
    })
}
