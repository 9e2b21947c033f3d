//! The nearest entries of a word list.

mod form;
mod index;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};
use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{AsControl, Config, Error, Pace, Preset, Result, paced, parallel};

use crate::{Comparer, DistanceConfig, DistanceMeasure};
use form::Form;
use index::{Index, Prefix, REACH, Sketch};

/// The most entries of a [`Dictionary`].
pub const MAX_ENTRIES: usize = 1 << 27;

/// The most queries in one unit of parallel work, and the most results that they could have.
const QUERIES_PER_CHUNK: usize = 256;
const RESULTS_PER_CHUNK: usize = 1 << 21;

/// Which edits count in a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SearchMeasure {
    /// Insertions, deletions and substitutions.
    Levenshtein,
    /// Those, and swaps of two neighbours that are not edited again.
    #[default]
    Osa,
    /// Those, and swaps that may be edited again.
    Damerau,
}

/// Dictionary search: the entries nearest to a query, for spelling and fuzzy matching.
///
/// Text is compared by code point. If all entries are in one Unicode normal form, NFC or NFD, a
/// query is first put in that form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SearchConfig {
    /// The most edits between a query and an entry.
    pub max_distance: usize,
    /// Give at most this many entries for a query.
    pub top: Option<usize>,
    /// Which edits count.
    pub measure: SearchMeasure,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for SearchConfig {
    fn default() -> Self {
        Self {
            max_distance: 2,
            top: None,
            measure: SearchMeasure::Osa,
            _extensible: Default::default(),
        }
    }
}

impl Config for SearchConfig {
    const NAME: &'static str = "search";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[];
}

/// An entry near a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Suggestion<'a> {
    /// The entry.
    pub text: &'a str,
    /// Its distance from the query.
    pub distance: usize,
    /// Its count.
    pub count: u64,
}

/// Words or phrases with counts, indexed to find those nearest to a query.
///
/// ```
/// use textgauge_edit::{Dictionary, SearchConfig};
///
/// let dictionary = Dictionary::new([("the", 500), ("ten", 20), ("tea", 30), ("cat", 40)])?;
/// let found = dictionary.search("teh", &SearchConfig::default())?;
/// assert_eq!(found.iter().map(|near| near.text).collect::<Vec<_>>(), ["the", "tea", "ten"]);
/// # Ok::<(), textgauge_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dictionary {
    /// The entries end to end, by falling count and then by text: an entry's number is its rank.
    texts: String,
    bounds: Vec<usize>,
    counts: Vec<u64>,
    sketches: Vec<Sketch>,
    index: Index,
    form: Form,
}

impl Dictionary {
    /// Indexes entries with their counts. The counts of a repeated entry add up.
    ///
    /// # Errors
    /// If there are more than [`MAX_ENTRIES`].
    pub fn new<'a>(entries: impl IntoIterator<Item = (&'a str, u64)>) -> Result<Self> {
        Self::from_list(entries.into_iter().collect())
    }

    /// Indexes entries that each count once.
    ///
    /// # Errors
    /// If there are more than [`MAX_ENTRIES`].
    pub fn from_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        Self::new(words.into_iter().map(|word| (word, 1)))
    }

    fn from_list(given: Vec<(&str, u64)>) -> Result<Self> {
        Error::check_limit("the number of entries in a dictionary", given.len(), MAX_ENTRIES)?;
        // The order is kept, since a list that is already by count then sorts quickly.
        let mut entries: Vec<(Reverse<u64>, &str)> = Vec::with_capacity(given.len());
        let mut places = HashMap::with_capacity_and_hasher(given.len(), Default::default());
        for (text, count) in paced(given.into_iter()) {
            let place = *places.entry(text).or_insert_with(|| {
                entries.push((Reverse(0), text));
                entries.len() - 1
            });
            let (Reverse(total), _) = &mut entries[place];
            *total = total.saturating_add(count);
        }
        drop(places);
        let mut pace = Pace::default();
        entries.sort_by(|first, second| {
            pace.advance(1);
            first.cmp(second)
        });

        let texts = || paced(entries.iter()).map(|&(_, text)| text);
        let ends = texts().scan(0, |end, text| {
            *end += text.len();
            Some(*end)
        });
        Ok(Self {
            texts: texts().collect(),
            bounds: [0].into_iter().chain(ends).collect(),
            counts: entries.iter().map(|&(Reverse(count), _)| count).collect(),
            form: Form::of(texts),
            sketches: texts().map(Sketch::of).collect(),
            index: Index::new(&texts().map(Prefix::of).collect::<Vec<_>>()),
        })
    }

    /// The number of distinct entries.
    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// The entries with their counts, by falling count and then by text.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        (0..self.len()).map(|entry| (self.text(entry), self.counts[entry]))
    }

    /// The entries nearest to `query`: by distance, then by falling count, then by text.
    ///
    /// # Errors
    /// If `top` is 0, or the query and an entry are too long to compare.
    pub fn search(&self, query: &str, config: &SearchConfig) -> Result<Vec<Suggestion<'_>>> {
        self.search_with(query, config, &mut Buffers::new())
    }

    /// [`search`](Self::search) for each query. `found` is given the results in order, on the
    /// calling thread.
    ///
    /// # Errors
    /// As [`search`](Self::search), and if `found` fails or `control` stops the work.
    pub fn search_each<'a>(
        &'a self,
        queries: &[&str],
        config: &SearchConfig,
        control: impl AsControl,
        found: &mut dyn FnMut(Vec<Suggestion<'a>>) -> Result<()>,
    ) -> Result<()> {
        // Beyond the index, each query reads the whole dictionary.
        let most = if config.max_distance > REACH { 4 } else { QUERIES_PER_CHUNK };
        let results_each = config.top.unwrap_or(usize::MAX).min(self.len()).max(1);
        let chunk = (RESULTS_PER_CHUNK / results_each).clamp(1, most);
        parallel::run(
            control.as_control(),
            queries.chunks(chunk).map(Ok),
            Buffers::new,
            |buffers, queries| {
                queries.iter().map(|query| self.search_with(query, config, buffers)).collect()
            },
            |results: Vec<_>| results.into_iter().try_for_each(&mut *found),
        )
    }

    fn search_with<'a>(
        &'a self,
        query: &str,
        config: &SearchConfig,
        buffers: &mut Buffers<'a>,
    ) -> Result<Vec<Suggestion<'a>>> {
        let top = config.top.unwrap_or(usize::MAX);
        if top == 0 {
            return Err(Error::option("top", "must be at least 1"));
        }
        let query = &*self.form.spell(query);
        let (prefix, sketch) = (Prefix::of(query), Sketch::of(query));
        let mut found = Vec::new();
        // Taking one distance at a time, and its entries by rank, gives results in their order.
        for distance in 0..=config.max_distance.min(REACH) {
            // The filter counts bits, which the baseline processor does slowly.
            dispatch!(Level::new(), _ => self.shortlist(prefix, sketch, distance, buffers));
            let comparer = comparer(config, distance);
            for &entry in paced(buffers.shortlist.iter()) {
                if comparer.distance(query, self.text(entry as usize))? == distance {
                    found.push(self.suggestion(distance, entry as usize));
                    if found.len() == top {
                        return Ok(found);
                    }
                }
            }
        }
        if config.max_distance > REACH {
            let further = self.scan(query, sketch, config, top - found.len())?;
            found.extend(
                further.into_iter().map(|(distance, entry)| self.suggestion(distance, entry)),
            );
        }
        Ok(found)
    }

    /// Lists, by rank, the entries that may lie at `distance`.
    #[inline(always)]
    fn shortlist<'a>(
        &'a self,
        prefix: Prefix,
        sketch: Sketch,
        distance: usize,
        buffers: &mut Buffers<'a>,
    ) {
        let Buffers { lists, shortlist } = buffers;
        // Finding all lists before reading any lets their cache misses overlap.
        lists.clear();
        self.index.candidates(prefix, distance, lists);
        shortlist.clear();
        lists.iter().for_each(|list| shortlist.extend_from_slice(list));
        let mut kept = 0;
        for at in 0..shortlist.len() {
            let entry = shortlist[at];
            shortlist[kept] = entry;
            kept += usize::from(sketch.least_distance(self.sketches[entry as usize]) <= distance);
        }
        shortlist.truncate(kept);
        shortlist.sort_unstable();
        shortlist.dedup();
    }

    /// The best `wanted` entries beyond the index's reach, as distance and number.
    fn scan(
        &self,
        query: &str,
        sketch: Sketch,
        config: &SearchConfig,
        wanted: usize,
    ) -> Result<Vec<(usize, usize)>> {
        let (mut best, mut limit) = (BinaryHeap::new(), config.max_distance);
        for (entry, &other) in paced(self.sketches.iter().enumerate()) {
            if sketch.least_distance(other) > limit {
                continue;
            }
            let distance = comparer(config, limit).distance(query, self.text(entry))?;
            if (REACH + 1..=limit).contains(&distance) {
                if best.len() == wanted {
                    best.pop();
                }
                best.push((distance, entry));
                // A later entry ranks lower, so it must be strictly nearer to take a place.
                match best.peek().filter(|_| best.len() == wanted) {
                    Some(&(worst, _)) if worst == REACH + 1 => break,
                    Some(&(worst, _)) => limit = worst - 1,
                    None => {}
                }
            }
        }
        Ok(best.into_sorted_vec())
    }

    #[inline]
    fn text(&self, entry: usize) -> &str {
        &self.texts[self.bounds[entry]..self.bounds[entry + 1]]
    }

    fn suggestion(&self, distance: usize, entry: usize) -> Suggestion<'_> {
        Suggestion { text: self.text(entry), distance, count: self.counts[entry] }
    }
}

struct Buffers<'a> {
    lists: Vec<&'a [u32]>,
    shortlist: Vec<u32>,
}

impl Buffers<'_> {
    fn new() -> Self {
        Self { lists: Vec::with_capacity(60), shortlist: Vec::with_capacity(256) }
    }
}

#[inline]
fn comparer(config: &SearchConfig, limit: usize) -> Comparer {
    let measure = match config.measure {
        SearchMeasure::Levenshtein => DistanceMeasure::Levenshtein,
        SearchMeasure::Osa => DistanceMeasure::Osa,
        SearchMeasure::Damerau => DistanceMeasure::Damerau,
    };
    Comparer { config: DistanceConfig { measure, max_distance: Some(limit), ..Default::default() } }
}
