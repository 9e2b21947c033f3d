//! A user's synonyms: plain groups, Cilin, or an Open Multilingual Wordnet tab file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;
use textgauge_core::{Error, Pace, Result, files};
use textgauge_text::{Normalizer, Tokens};
use xxhash_rust::xxh3::{Xxh3, xxh3_128_with_seed};

use crate::recent::Recent;

/// More than any thesaurus has in a group; each two of its words may have to be tried.
const MOST_WORDS_IN_GROUP: usize = 2000;

/// The longest entry, in bytes, that tokens are joined into.
const LONGEST_JOINED: usize = 64;

const SEPARATORS: [char; 7] = ['\t', ',', ';', '|', '，', '、', '；'];

#[derive(Debug)]
pub(in crate::meteor) struct SynonymFile {
    /// The groups of each entry. The start of an entry is here too, in no group.
    entries: HashMap<Box<str>, SmallVec<[u32; 4]>>,
    hash: u64,
}

impl SynonymFile {
    pub(super) fn load(path: &Path, normalizer: Normalizer) -> Result<Arc<Self>> {
        static LOADED: Recent<SynonymFile> = Recent::new();
        let bytes = files::read(path)?;
        let seed = u64::from(normalizer.nfc) << 1 | u64::from(normalizer.lowercase);
        LOADED.get_or(xxh3_128_with_seed(&bytes, seed), || {
            let bytes = files::unpacked(&bytes, path.display())?;
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            let groups = read_groups(&text, normalizer)
                .map_err(|(line, problem)| Error::file(path.display(), line, problem))?;
            Ok(Self::new(&groups))
        })
    }

    fn new(groups: &[Vec<String>]) -> Self {
        let (mut entries, mut hasher) = (HashMap::<Box<str>, SmallVec<_>>::default(), Xxh3::new());
        let mut pace = Pace::default();
        for (group, words) in (0..).zip(groups) {
            hasher.update((words.join("\t") + "\n").as_bytes());
            for word in words {
                pace.advance(word.len());
                entries.entry(word.as_str().into()).or_default().push(group);
                for (end, _) in
                    word.char_indices().skip(1).take_while(|_| word.len() <= LONGEST_JOINED)
                {
                    if !entries.contains_key(&word[..end]) {
                        entries.insert(word[..end].into(), SmallVec::new());
                    }
                }
            }
        }
        Self { entries, hash: hasher.digest() }
    }

    /// A hash of the groups, which the file's layout, order and encoding do not change.
    pub(in crate::meteor) fn hash(&self) -> String {
        files::hash_label(self.hash)
    }

    pub(super) fn groups(&self, word: &str) -> &[u32] {
        self.entries.get(word).map_or(&[], |groups| groups)
    }

    /// Copies `tokens`, making one of each longest run that spells an entry. Otherwise no Chinese
    /// word of two characters, and no phrase, could match.
    pub(in crate::meteor) fn join_entries(&self, tokens: &Tokens, joined: &mut Tokens) {
        let spans: SmallVec<[_; 64]> = tokens.spans().collect();
        let mut first = 0;
        while let Some(span) = spans.get(first) {
            let mut last = first;
            for (index, next) in spans.iter().enumerate().skip(first + 1) {
                let Some(groups) = self.entries.get(&tokens.text()[span.start..next.end]) else {
                    break;
                };
                if !groups.is_empty() {
                    last = index;
                }
            }
            joined.push(span.start..spans[last].end);
            first = last + 1;
        }
    }
}

/// A problem, and its line if it lies in one.
type Fault = (Option<u64>, String);

/// The groups of two or more words, sorted.
fn read_groups(text: &str, normalizer: Normalizer) -> Result<Vec<Vec<String>>, Fault> {
    let (mut groups, mut synsets, mut buffer) = (Vec::new(), BTreeMap::new(), String::new());
    let mut first_plain_line = None;
    let text = text.replace("\r\n", "\n");
    let mut pace = Pace::default();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        pace.advance(line.len());
        let fault = |problem: &str| (Some(number), problem.to_owned());
        let (synset, words) = read_line(line).map_err(fault)?;
        if synset.is_none() && !words.is_empty() {
            first_plain_line.get_or_insert(number);
        }
        let mut alone = Vec::new();
        let group = synset
            .map_or(&mut alone, |synset| synsets.entry(synset.to_ascii_lowercase()).or_default());
        group.extend(words.iter().map(|word| normalizer.apply(word, &mut buffer).to_owned()));
        if group.len() > MOST_WORDS_IN_GROUP {
            let limit = MOST_WORDS_IN_GROUP;
            return Err(fault(&format!("a group has over {limit} words; give each its own line")));
        }
        groups.push(alone);
    }
    if first_plain_line.is_some() && !synsets.is_empty() {
        return Err((
            first_plain_line,
            "a line of a wordnet starts with a synset, or with #".into(),
        ));
    }
    groups.extend(synsets.into_values());
    groups.retain_mut(|words| {
        words.sort_unstable();
        words.dedup();
        words.len() > 1
    });
    groups.sort_unstable_by(|a, b| {
        pace.advance(1);
        a.cmp(b)
    });
    groups.dedup();
    if groups.is_empty() {
        return Err((None, "it has no synonyms; put two or more words on a line".into()));
    }
    Ok(groups)
}

/// The words of a line, and the synset that they add to if they are no group by themselves.
fn read_line(line: &str) -> Result<(Option<&str>, Vec<String>), &'static str> {
    let line = line.trim_matches(is_gap);
    let (first, rest) = line.split_once(is_gap).unwrap_or((line, ""));
    if line.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        return Err("this is not UTF-8 text; save it as UTF-8 (Cilin often comes in GBK)");
    }
    if line.starts_with('#') {
        return Ok((None, Vec::new()));
    }
    if is_synset(first) {
        return Ok((Some(first), wordnet_lemmas(rest).ok_or("a synset needs a type and a lemma")?));
    }
    if line.starts_with(['<', '{', '[']) || line.contains("=>") || rest.split(is_gap).any(is_synset)
    {
        return Err("this is no group of synonyms; give one group a line, a Cilin file, or the \
                    .tab file of a wordnet (XML, JSON and one-way rules are not read)");
    }
    let listed = match cilin_mark(line) {
        Some(('=', words)) => words,
        // Words that are only related, or a heading.
        Some(_) => "",
        None => line,
    };
    let has_separators = listed.contains(SEPARATORS);
    let words = listed
        .split(|c: char| if has_separators { SEPARATORS.contains(&c) } else { c.is_whitespace() });
    let words = words.map(|word| word.trim_matches(is_padding)).filter(|word| !word.is_empty());
    Ok((None, words.map(str::to_owned).collect()))
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\u{FEFF}')
}

/// Whether `c` can lie between two fields.
fn is_gap(c: char) -> bool {
    is_padding(c) || SEPARATORS.contains(&c)
}

/// Whether a field is like `01148283-a`.
fn is_synset(field: &str) -> bool {
    matches!(field.as_bytes(), [offset @ .., b'-', b'a'..=b'z' | b'A'..=b'Z']
        if offset.len() == 8 && offset.iter().all(u8::is_ascii_digit))
}

/// The spellings in what follows a synset: none for a definition or an example.
fn wordnet_lemmas(fields: &str) -> Option<Vec<String>> {
    let (kind, lemma) = fields.trim_start_matches(is_gap).split_once(is_gap)?;
    if !kind.rsplit(':').next()?.eq_ignore_ascii_case("lemma") {
        return Some(Vec::new());
    }
    let lemma = lemma
        .trim_start_matches(is_gap)
        .split('\t')
        .next()?
        .trim_matches(is_padding)
        .replace('_', " ");
    // The Chinese wordnet writes a particle that may follow as in 高兴+的.
    Some(match lemma.split_once('+') {
        Some((word, particle)) if !word.is_empty() && !particle.is_ascii() => vec![word.into()],
        _ => vec![lemma],
    })
}

/// The mark after a Cilin code such as `Aa01A01`, and the words that follow.
fn cilin_mark(line: &str) -> Option<(char, &str)> {
    let (code, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_code = matches!(
        code.as_bytes(),
        [b'A'..=b'Z', b'a'..=b'z', b'0'..=b'9', b'0'..=b'9', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9']
    );
    let mark = rest.chars().next().filter(|mark| is_code && "=#@".contains(*mark))?;
    Some((mark, rest[1..].trim_start_matches(is_gap)))
}
