//! Makes METEOR's built-in synonym table from the WordNet 3.0 database.
//!
//! The layout is described beside its reader, in textgauge-semantic's `wordnet.rs`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const PARTS_OF_SPEECH: [&str; 4] = ["noun", "verb", "adj", "adv"];
const ENTRIES_PER_BLOCK: usize = 24;
const CAPITALIZED: u16 = u16::MAX;

/// The members of a synset in lower case, and whether it spells each so.
type Synset = BTreeMap<String, bool>;

#[derive(Default)]
struct Entry {
    /// By part of speech: 0 unlisted, 1 listed, 2 listed in lower case.
    listings: [u32; 4],
    synsets: Vec<u16>,
    /// The synsets that have it only with capitals, where others have it in lower case.
    capitalized: Vec<u16>,
}

fn read(folder: &Path, name: &str) -> Result<String> {
    let path = folder.join(name);
    std::fs::read_to_string(&path).with_context(|| {
        format!("{}: install Debian's wordnet-base, or set WNSEARCHDIR", path.display())
    })
}

/// The licence notice that heads each data file.
pub(super) fn notice(folder: &Path) -> Result<String> {
    let data = read(folder, "data.adv")?;
    let lines = data.lines().take_while(|line| line.starts_with(' '));
    let unnumbered = lines.map(|line| line.trim().trim_start_matches(char::is_numeric).trim());
    Ok(unnumbered.flat_map(|line| [line, "\n"]).collect())
}

pub(super) fn table(folder: &Path) -> Result<Vec<u8>> {
    let mut entries = BTreeMap::<String, Entry>::new();
    let (mut first_synsets, mut next) = (Vec::new(), 0);
    for (part, name) in PARTS_OF_SPEECH.iter().enumerate() {
        let synsets = synsets(&read(folder, &format!("data.{name}"))?).context("a bad synset")?;
        for (word, &is_lower) in synsets.iter().flatten() {
            let listing = &mut entries.entry(word.clone()).or_default().listings[part];
            *listing = (1 + u32::from(is_lower)).max(*listing);
        }
        first_synsets.push(next);
        for synset in needed(&synsets) {
            for (word, &is_lower) in synset {
                let entry = entries.entry(word.clone()).or_default();
                let is_odd = !is_lower && entry.listings[part] == 2;
                if is_odd { &mut entry.capitalized } else { &mut entry.synsets }.push(next);
            }
            next += 1;
        }
        let exceptions = read(folder, &format!("{name}.exc"))?;
        // Of two lines for one form the last counts, as in NLTK.
        let forms: BTreeMap<_, _> = exceptions.lines().filter_map(|l| l.split_once(' ')).collect();
        for (form, bases) in forms {
            for base in bases.split_whitespace() {
                // Even a base that is not listed keeps the regular rules off its form.
                let base = if entries.contains_key(base) && base != form { base } else { "" };
                entries.entry(format!("{form} {base}")).or_default().listings[part] = 1;
            }
        }
    }

    encode(&entries, &first_synsets)
}

/// The distinct synsets of a data file, without the phrases that could match nothing.
fn synsets(data: &str) -> Option<BTreeSet<Synset>> {
    let lines = data.lines().filter(|line| !line.starts_with(' '));
    let read = |line: &str| {
        let mut fields = line.split(' ').skip(3);
        let count = usize::from_str_radix(fields.next()?, 16).ok()?;
        let mut synset = Synset::new();
        for member in fields.step_by(2).take(count) {
            // An adjective may carry a marker such as "(p)".
            let word = member.split('(').next()?;
            *synset.entry(word.to_lowercase()).or_default() |= word == word.to_lowercase();
        }
        // NLTK looks a phrase up, but offers only single lower-case words as its synonyms.
        let has_offer = synset.iter().any(|(word, &is_lower)| is_lower && !word.contains('_'));
        synset.retain(|word, _| has_offer || !word.contains('_'));
        Some(synset)
    };
    lines.map(read).collect()
}

/// The synsets that pair some words, and do not lie within a larger one.
fn needed(synsets: &BTreeSet<Synset>) -> impl Iterator<Item = &Synset> {
    let mut of_word = BTreeMap::<&str, Vec<&Synset>>::new();
    for synset in synsets {
        synset.keys().for_each(|word| of_word.entry(word).or_default().push(synset));
    }
    synsets.iter().filter(|synset| synset.len() > 1).filter(move |&synset| {
        let holds = |other: &Synset| {
            synset.iter().all(|(word, is_lower)| other.get(word) >= Some(is_lower))
        };
        let mut others = synset.keys().take(1).flat_map(|word| &of_word[word.as_str()]);
        !others.any(|&other| other != synset && holds(other))
    })
}

fn encode(entries: &BTreeMap<String, Entry>, first_synsets: &[u16]) -> Result<Vec<u8>> {
    let entries: Vec<_> = entries.iter().collect();
    let blocks = entries.chunks(ENTRIES_PER_BLOCK);
    let header =
        [u16::try_from(blocks.len())?].into_iter().chain(first_synsets[1..].iter().copied());
    let mut table: Vec<u8> = header.flat_map(u16::to_le_bytes).collect();
    let (mut offsets, mut body) = (vec![0], Vec::new());
    for block in blocks {
        let mut before = &block[0].0.as_bytes()[..block[0].0.len().min(8)];
        table.extend(before.iter().chain(&[0; 8]).take(8));
        for (key, Entry { listings, synsets, capitalized }) in block {
            let mark = capitalized.first().map(|_| &CAPITALIZED);
            let synsets: Vec<_> = synsets.iter().chain(mark).chain(capitalized).collect();
            let key = key.as_bytes();
            let shared = key.iter().zip(before).take(31).take_while(|(a, b)| a == b).count();
            let (more, count) = (key.len() - shared, synsets.len());
            ensure!(more < 64 && count < 64, "an entry is too long");
            let listed = listings.iter().rev().fold(0, |digits, listing| 3 * digits + listing);
            let head = (shared | more << 5 | count << 11) as u32 | listed << 17;
            body.extend(&head.to_le_bytes()[..3]);
            body.extend(&key[shared..]);
            body.extend(synsets.iter().flat_map(|synset| synset.to_le_bytes()));
            before = key;
        }
        offsets.push(u32::try_from(body.len())?);
    }
    table.extend(offsets.into_iter().flat_map(u32::to_le_bytes));
    table.extend(body);
    Ok(table)
}
