//! Reports of edit distances: of one pair, of two files line by line, and of all against all.

use std::fmt::Display;

use textgauge_report::{Print, Report, Section, Streamed, TokenPair, edits, shown};

use crate::edit::{Comparer, matrix_cells, symbols};
use crate::io::{LinePairs, Lines};
use crate::text::{Tokenizer, Tokens};
use crate::{Control, Details, Direction, Error, Result, Scale, Score, ScoreKind, Scores, details};

/// About how many cells of a matrix are held at a time.
const BLOCK_CELLS: usize = 1 << 23;

/// How texts are compared, and which figure is the result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Distances {
    /// The measure and its options.
    pub comparer: Comparer,
    /// Give the similarity, also where the options allow a distance.
    pub similarity: bool,
}

/// How one pair is cut, and what is shown of it besides the result.
#[derive(Clone, Copy, Debug, Default)]
pub struct PairView {
    /// Compare words instead of characters.
    pub words: bool,
    /// Show one cheapest alignment.
    pub align: bool,
    /// Count the cheapest alignments, and list at most so many.
    pub listed: Option<usize>,
    /// Draw the cost table.
    pub table: bool,
}

impl Distances {
    /// The report of one pair, under the `name` of its source. The last section is the result as a
    /// line of text.
    ///
    /// # Errors
    /// If the texts are too long for what is asked, or the measure cannot give that.
    pub fn of_pair(&self, name: &str, texts: [&str; 2], view: PairView) -> Result<Report> {
        let comparer = &self.comparer;
        Error::check_sizes(&texts)?;
        let mut words = [Tokens::default(), Tokens::default()];
        let [source, target] = if view.words {
            texts
                .iter()
                .zip(&mut words)
                .for_each(|(text, into)| Tokenizer::Mixed.split(text, into));
            words.each_ref().map(|words| words.iter().collect())
        } else {
            texts.map(|text| symbols(text, comparer.config().graphemes))
        };
        let pair = TokenPair { source, target };
        let mut report = self.sections(&pair, view)?;

        let TokenPair { source, target } = &pair;
        let counts_edits = comparer.config().measure.counts_edits();
        let distance = counts_edits.then(|| comparer.token_distance(source, target)).transpose()?;
        let similarity = match distance {
            Some(distance) => comparer.similarity_at(distance, source.len(), target.len()),
            None => comparer.token_similarity(source, target)?,
        };
        let details = details! {
            "distance": distance,
            "similarity": similarity,
            "source_length": source.len(),
            "target_length": target.len(),
        };
        let distance = distance.filter(|_| !self.gives_similarity());
        let mut score = self.score(distance.map_or(similarity, |edits| edits as f64), details);
        if view.words {
            score.signature = score.signature.with("words", true);
        }
        let result = match (distance, comparer.config().max_distance) {
            (Some(distance), Some(most)) if distance > most => format!("more than {most}"),
            (Some(distance), _) => format!("{distance}  similarity {similarity:.4}"),
            (None, _) => shown(&score.kind, similarity),
        };
        let text = format!("{} {result}", score.kind.name);
        report.sections.push(Section { text, ..Section::default() });
        report.add(name, Scores(vec![score]));
        Ok(report)
    }

    /// The mean over the lines of two `files`, with the value of each pair of lines.
    ///
    /// # Errors
    /// If the files are empty or differ in length, or the measure refuses a pair.
    pub fn of_lines(&self, files: [Lines; 2], control: Control) -> Result<Score> {
        let name = files[0].name().to_owned();
        let mut pairs = LinePairs::new(files);
        let mut values = Vec::new();
        while let [sources, targets] = pairs.next_block()?
            && !sources.is_empty()
        {
            let first_line = values.len() + 1;
            let found = self.of_pairs(&borrow(&sources), &borrow(&targets), control);
            values.extend(found.map_err(|error| match error {
                Error::Segment { index, cause } => {
                    Error::file(&name, (first_line + index) as u64, cause)
                }
                other => other,
            })?);
        }
        if values.is_empty() {
            return Err(Error::no_segments());
        }
        let total: f64 = values.iter().sum();
        let mean = self.score(total / values.len() as f64, details! { "total": total });
        Ok(Score { segments: values.len() as u64, per_segment: Some(values), ..mean })
    }

    /// Prints a row for each line of the first of two `files`, against each line of the second.
    ///
    /// # Errors
    /// If a file is empty, the matrix is too large, or the measure refuses a pair.
    pub fn print_matrix(
        &self,
        files: [Lines; 2],
        is_json: bool,
        control: Control,
        print: Print,
    ) -> Result<()> {
        let [queries, choices] = files;
        let lists = [queries.into_list()?, choices.into_list()?];
        let [queries, choices] = lists.each_ref().map(|lines| borrow(lines));
        if matrix_cells(queries.len(), choices.len())? == 0 {
            return Err(Error::no_segments());
        }
        let out = Streamed::matrix(&self.comparer.signature(), is_json, print);
        if self.gives_similarity() {
            print_blocks(&queries, choices.len(), out, |rows, cells| {
                self.comparer.similarity_matrix(rows, &choices, cells, control)
            })
        } else {
            print_blocks(&queries, choices.len(), out, |rows, cells| {
                self.comparer.distance_matrix(rows, &choices, cells, control)
            })
        }
    }

    fn gives_similarity(&self) -> bool {
        let config = self.comparer.config();
        self.similarity || config.min_similarity.is_some() || !config.measure.counts_edits()
    }

    fn sections(&self, pair: &TokenPair, view: PairView) -> Result<Report> {
        let TokenPair { source, target } = pair;
        let mut report = Report::default();
        let Report { sections, warnings, .. } = &mut report;
        if view.table {
            edits::check_table_size(source.len(), target.len())?;
        }
        if view.table || view.listed.is_some() {
            let table = self.comparer.token_table(source, target)?;
            sections.extend(view.table.then(|| pair.table(&table)));
            sections.extend(view.listed.map(|limit| pair.alignments(table, limit, warnings)));
        }
        if view.align {
            sections.push(pair.alignment(&self.comparer.align_tokens(source, target)?, warnings));
        }
        Ok(report)
    }

    fn of_pairs(&self, sources: &[&str], targets: &[&str], control: Control) -> Result<Vec<f64>> {
        if self.gives_similarity() {
            let mut similarities = vec![0.0; sources.len()];
            self.comparer.similarities(sources, targets, &mut similarities, control)?;
            return Ok(similarities);
        }
        let mut distances = vec![0; sources.len()];
        self.comparer.distances(sources, targets, &mut distances, control)?;
        Ok(distances.into_iter().map(f64::from).collect())
    }

    /// The score of one segment.
    fn score(&self, score: f64, details: Details) -> Score {
        let measure = self.comparer.config().measure;
        let mut kind =
            ScoreKind { scale: Scale::Plain, ..ScoreKind::fraction(measure.name().into()) };
        if !self.gives_similarity() {
            kind.direction = Direction::LowerIsBetter;
            kind.range = (0.0, f64::INFINITY);
        } else if measure.counts_edits() {
            kind.name += "_similarity";
        }
        Score {
            kind,
            score,
            signature: self.comparer.signature(),
            segments: 1,
            details,
            summary: Default::default(),
            per_segment: None,
            findings: Default::default(),
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

fn borrow(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

/// Prints rows of `width` cells, which `fill` works out for some `queries` at a time.
fn print_blocks<T: Clone + Default + Display>(
    queries: &[&str],
    width: usize,
    mut out: Streamed,
    fill: impl Fn(&[&str], &mut [T]) -> Result<()>,
) -> Result<()> {
    let mut cells = Vec::new();
    for queries in queries.chunks((BLOCK_CELLS / width).max(1)) {
        cells.resize(queries.len() * width, T::default());
        fill(queries, &mut cells)?;
        cells.chunks(width).try_for_each(|row| out.add_cells(row))?;
    }
    out.finish(&[])
}
