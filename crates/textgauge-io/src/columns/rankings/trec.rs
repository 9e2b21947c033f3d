//! Lines without a header: TREC's runs and judgments, and MS MARCO's runs.

use textgauge_core::columns::Side;
use textgauge_core::message::{counted, option};
use textgauge_core::{CHUNK_BYTES, Message, Result, message};

use super::gathering::{Gathering, Queries, number_name};
use crate::columns::Demand;
use crate::{BlankLines, Records, quoted};

/// The columns of a TREC run. Any that follow them are ignored, as by trec_eval.
const RUN_COLUMNS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Columns {
    /// Query, `Q0`, document, rank, score and the run's name.
    Run,
    /// Query, an unused field, document and grade.
    Judgments,
    /// Query, document and a number: a grade, a score or a rank.
    Three,
}

/// The first words of a line, and how many it has, up to one more than a run needs.
struct Words<'a> {
    words: [&'a str; RUN_COLUMNS + 1],
    count: usize,
}

impl<'a> Words<'a> {
    /// `None` for a blank line or a comment.
    #[inline]
    fn of(line: &'a str) -> Option<Self> {
        let mut words = [""; RUN_COLUMNS + 1];
        let mut count = 0;
        for (slot, word) in words.iter_mut().zip(line.split_ascii_whitespace()) {
            *slot = word;
            count += 1;
        }
        (count > 0 && !words[0].starts_with('#')).then_some(Self { words, count })
    }

    /// The columns that so many words make, with the document and the number among them.
    #[inline]
    fn read(&self) -> Option<(Columns, &'a str, &'a str)> {
        let is_number = |word: &str| word.parse::<f64>().is_ok();
        let words = &self.words;
        match self.count {
            3 => Some((Columns::Three, words[1], words[2])),
            4 => Some((Columns::Judgments, words[2], words[3])),
            RUN_COLUMNS => Some((Columns::Run, words[2], words[4])),
            // A space in an id would move the rank into the place of the score.
            7 if is_number(words[3]) && !is_number(words[5]) => {
                Some((Columns::Run, words[2], words[4]))
            }
            _ => None,
        }
    }
}

/// Whether a file that starts with `head` has such lines, and no header.
pub(super) fn starts(head: &str) -> bool {
    let first = head.lines().find_map(Words::of).filter(|it| !it.words[0].starts_with(['{', '[']));
    first.and_then(|words| words.read()).is_some_and(|(_, _, it)| it.parse::<f64>().is_ok())
}

pub(super) fn read(file: &mut Records, side: Side, demand: &Demand) -> Result<Queries> {
    let mut gathering = Gathering::new(file.origin(), side);
    let mut blank_lines = BlankLines::default();
    let mut layout = None;
    while let Some(block) = file.next_block(CHUNK_BYTES)? {
        for line in block.lines() {
            let Some(words) = Words::of(line.text) else {
                blank_lines.passes(line.text, file.name())?;
                continue;
            };
            let fits = |columns| layout.map_or(suits(columns, side), |first| first == columns);
            let Some((columns, id, number)) = words.read().filter(|found| fits(found.0)) else {
                return Err(file.error(line.number, misfit(line.text, layout, side)));
            };
            layout = Some(columns);
            let Ok(number) = number.parse() else {
                let problem = format!("the {} {} is no number", number_name(side), quoted(number));
                return Err(file.error(line.number, problem));
            };
            gathering.turn_to(Some(words.words[0]), line.number);
            gathering.push(id, number, line.number)?;
        }
        (demand.progress)(file.bytes_read(), file.size_hint_bytes())?;
    }
    let mut queries = gathering.finish()?;
    if side == Side::System && layout == Some(Columns::Three) {
        read_third_column(&mut queries)?;
    }
    Ok(queries)
}

fn suits(columns: Columns, side: Side) -> bool {
    columns != if side == Side::Gold { Columns::Run } else { Columns::Judgments }
}

/// What is wrong with a `line` of a file whose earlier lines, if any, have this `layout`.
#[cold]
fn misfit(line: &str, layout: Option<Columns>, side: Side) -> Message {
    let usual = if side == Side::Gold { Columns::Judgments } else { Columns::Run };
    let expected = match layout.unwrap_or(usual) {
        Columns::Run => "a line of a run has 6: query, Q0, document, rank, score and name",
        Columns::Judgments => "a line of judgments has 4: query, 0, document and grade",
        Columns::Three => "the lines above have 3: query, document and a number",
    };
    let found = counted(line.split_ascii_whitespace().count(), "column");
    let mut problem = message!("this line has {found}, but {expected}");
    if layout.is_none() && starts(line) {
        problem.push(". Are the run and the judgments swapped? ");
        problem.push(message!("Name the judgments with {}", option("references")));
    }
    problem
}

/// Tells scores from ranks, whose order is the opposite. Scores have fractions, and each query's
/// ranks count up from 0 or 1.
fn read_third_column(run: &mut Queries) -> Result<()> {
    let numbers = |row| run.rows.row(row).map(|(_, number)| number);
    let mut rows = 0..run.rows.rows();
    if rows.clone().flat_map(numbers).any(|number| number.fract() != 0.0) {
        run.notes.push(format!("{}: took the third column as scores.", run.origin));
        return Ok(());
    }
    let counts_up = |row| {
        let mut ranks: Vec<_> = numbers(row).collect();
        ranks.sort_unstable_by(f64::total_cmp);
        (0.0..=1.0).contains(&ranks[0]) && ranks.is_sorted_by(|above, below| above + 1.0 == *below)
    };
    if let Some(row) = rows.find(|&row| !counts_up(row)) {
        let problem = "the third column has only whole numbers, yet this query's do not count up as \
                       ranks do. If the file is a run, give it the header qid, docid and either \
                       score or rank, with tabs between";
        return Err(run.origin.error(run.lines[row], problem));
    }
    run.rows.negate();
    run.notes.push(format!("{}: took the third column as ranks.", run.origin));
    Ok(())
}
