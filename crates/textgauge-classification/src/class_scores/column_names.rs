//! The classes that the names of score columns spell.

use hashbrown::{HashMap, HashSet};

use crate::input::{Coded, joint_ids};
use crate::label::composed;
use crate::{Label, Labels};

/// The class of each column of scores, if their `names` spell every gold label, in any case and
/// perhaps between a shared start and end: `p0`, `p1`, or `P(spam)`, `P(ham)`.
pub fn labels_of_columns(names: &[impl AsRef<str>], gold: &Labels) -> Option<Vec<Label>> {
    /// The most characters that names may share at either end.
    const LONGEST_SHARED: usize = 40;
    let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
    let [first, _, ..] = names[..] else { return None };
    let (gold, _) = joint_ids([&Coded::new(gold, "gold", true).ok()?]);
    let fold = |label: &Label| Label::from(&*composed(label).to_string().to_lowercase()).reread();
    let by_fold: HashMap<_, _> = gold.iter().map(|label| (fold(label), label)).collect();

    let cuts = first.char_indices().map(|(at, _)| at).chain([first.len()]);
    let starts = cuts.clone().take(LONGEST_SHARED).map(|at| &first[..at]);
    let ends = cuts.rev().take(LONGEST_SHARED).map(|at| &first[at..]);
    let starts = starts.take_while(|start| names.iter().all(|name| name.starts_with(start)));
    let ends = ends.take_while(|end| names.iter().all(|name| name.ends_with(end)));
    starts.flat_map(|start| ends.clone().map(move |end| (start, end))).find_map(|(start, end)| {
        let label = |name: &&str| {
            let label = Label::parse(name.strip_prefix(start)?.strip_suffix(end)?).ok()?;
            Some(by_fold.get(&fold(&label)).map_or(label, |&gold| gold.clone()))
        };
        let labels: Vec<_> = names.iter().map(label).collect::<Option<_>>()?;
        let distinct: HashSet<_> = labels.iter().collect();
        let fits =
            distinct.len() == labels.len() && gold.iter().all(|label| distinct.contains(label));
        drop(distinct);
        fits.then_some(labels)
    })
}
