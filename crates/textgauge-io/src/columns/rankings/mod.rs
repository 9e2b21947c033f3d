//! Rankings and judgments of relevance, in one file or in two.

mod gathering;
mod records;
mod trec;

use std::borrow::Cow;
use std::path::Path;

use foldhash::HashSet;
use textgauge_core::columns::{ColumnKind, Side, Values};
use textgauge_core::message::option;
use textgauge_core::{Result, message};

use self::gathering::Queries;
use super::{ColumnFiles, Demand, Paired, Take, hand_over, pair_by_key};
use crate::formats::Layout;
use crate::memberships::{Memberships, Selectors};
use crate::message::counted;
use crate::{Format, Records, quoted};

pub(super) fn read(files: &ColumnFiles, demand: &Demand, take: Take) -> Result<Paired> {
    let mut paired = Paired::default();
    let (gold, mut beside_gold) = match &files.gold {
        Some(path) => {
            let [gold] = read_file(path, [Side::Gold], files, demand)?;
            (gold, None)
        }
        None => {
            let sides = [Side::Gold, Side::System];
            let [gold, run] = read_file(&files.systems[0], sides, files, demand)?;
            (gold, Some(run))
        }
    };
    paired.notes.extend_from_slice(&gold.notes);
    // TREC's files have no fields, but their queries have ids.
    let of_ids =
        Selectors::of(&files.options)?.in_ids(gold.rows.keys(), &gold.lines, &gold.origin)?;
    let mut memberships = Memberships::first_of([&of_ids, &gold.memberships]);
    for (system, path) in files.systems.iter().enumerate() {
        let [mut run] = match beside_gold.take() {
            Some(run) => [run],
            None => read_file(path, [Side::System], files, demand)?,
        };
        pair(&mut run, &gold)?;
        let columns = demand.gather(|side, kind| {
            let rows = if side == Side::Gold { &gold.rows } else { &run.rows };
            (kind == ColumnKind::ScoredIds).then_some(Values::ScoredIds(Cow::Borrowed(rows)))
        });
        hand_over(take, system, columns, &gold.origin, &gold.lines)?;
        paired.systems.push(run.origin.name().into());
        memberships = Memberships::first_of([&memberships, &run.memberships]);
        paired.notes.extend(run.notes);
    }
    let Memberships { groups, clusters } = memberships;
    Ok(Paired { ids: demand.ids(gold.rows.keys(), gold.rows.rows()), groups, clusters, ..paired })
}

fn read_file<const N: usize>(
    path: &Path,
    sides: [Side; N],
    files: &ColumnFiles,
    demand: &Demand,
) -> Result<[Queries; N]> {
    let wanted = records::wanted(&sides, &files.fields);
    let format = files.options.format.or(Format::of_path(path));
    let layout_of = |head: &str| match format {
        None | Some(Format::Tsv) if trec::starts(head) => Some(Layout::Lines),
        None | Some(Format::Json) if records::is_keyed(head, &wanted) => Some(Layout::KeyedValues),
        _ => None,
    };
    let mut file = Records::open_as(path, &files.options, &wanted, &layout_of)?;
    let is_bare = file.bare_column().is_some();
    if is_bare && N > 1 {
        let problem = message!(
            "it holds only one side; name the file of judgments with {}",
            option("references")
        );
        return Err(file.error(None, problem));
    }
    let given = if sides[0] == Side::Gold { &files.fields.gold } else { &files.fields.pred };
    if let Some(name) = given.as_ref().filter(|_| is_bare) {
        return Err(
            file.error(None, format!("it has no named fields, so none is {}", quoted(name)))
        );
    }
    let gathered = match file.format() {
        Format::Lines => vec![trec::read(&mut file, sides[0], demand)?],
        _ => records::read(&mut file, &sides, files, demand)?,
    };
    Ok(gathered.try_into().unwrap_or_else(|_| unreachable!("each side is read")))
}

/// Puts the queries of `run` in the order of `gold`.
fn pair(run: &mut Queries, gold: &Queries) -> Result<()> {
    let first_line = run.lines[0];
    check_shared_documents(run, gold)?;
    let order = pair_by_key(&gold.rows, &mut run.rows).map_err(|error| {
        run.origin.error(first_line, message!("{} ({})", error, gold.origin.name()))
    })?;
    run.memberships.reorder(order.iter().copied());
    let left_out = run.lines.len() - order.iter().flatten().count();
    if left_out > 0 {
        let queries = counted(left_out, "query id");
        run.notes.push(format!("{}: left out {queries} that {} lacks.", run.origin, gold.origin));
    }
    Ok(())
}

/// Refuses files that name documents in different ways. In small ones, all may simply be misses.
fn check_shared_documents(run: &Queries, gold: &Queries) -> Result<()> {
    const TELLING_DOCUMENTS: usize = 20;
    const FIRST_LOOK: usize = 1000;
    let is_small = |queries: &Queries| queries.documents().nth(TELLING_DOCUMENTS).is_none();
    let share_any_of_first = |count| {
        let judged: HashSet<_> = gold.documents().take(count).collect();
        run.documents().take(count).any(|id| judged.contains(id))
    };
    if is_small(run) || is_small(gold) {
        return Ok(());
    }
    // The first queries nearly always show it, which saves hashing all the others.
    if share_any_of_first(FIRST_LOOK) || share_any_of_first(usize::MAX) {
        return Ok(());
    }
    let example = |queries: &Queries| quoted(queries.documents().next().unwrap_or_default());
    let problem = format!(
        "none of the documents, such as {}, is in {}, which has ids like {}; spell them alike",
        example(run),
        gold.origin,
        example(gold)
    );
    Err(run.origin.error(run.lines[0], problem))
}
