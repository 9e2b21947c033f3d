//! Where a line of a Kaldi or trn file has its id.

use foldhash::HashSet;

/// A line's id and its text.
pub(super) type Split = fn(&str) -> Option<(&str, &str)>;

/// sclite's comments start with two semicolons.
pub(super) fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start().is_empty() || line.starts_with(";;")
}

pub(super) fn split_kaldi(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let (id, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    // A script may print `id: text`, while its references have no colon.
    Some((id.strip_suffix(':').unwrap_or(id), text.trim_start()))
}

pub(super) fn split_trn(line: &str) -> Option<(&str, &str)> {
    let (text, id) = line.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    Some((id.trim(), text.trim()))
}

/// How to split trn lines. Sphinx puts its score after the id, as in `(u1 -20417)`, but in
/// `(speaker 1)` the number is what tells the ids apart.
pub(super) fn trn_split<'a>(lines: impl Iterator<Item = &'a str>) -> Split {
    let scored: Vec<_> = lines.filter_map(|line| id_and_score(split_trn(line)?.0)).collect();
    let ids: HashSet<_> = scored.iter().map(|(id, _)| id).collect();
    let has_scores = scored.iter().any(|(_, score)| score.contains(['-', '.']))
        || (ids.len() > 1 && ids.len() == scored.len());
    if has_scores { split_scored_trn } else { split_trn }
}

fn split_scored_trn(line: &str) -> Option<(&str, &str)> {
    let (id, text) = split_trn(line)?;
    Some((id_and_score(id).map_or(id, |(id, _)| id), text))
}

fn id_and_score(in_brackets: &str) -> Option<(&str, &str)> {
    let (id, score) = in_brackets.rsplit_once(char::is_whitespace)?;
    score.parse::<f64>().is_ok().then(|| (id.trim_end(), score))
}
