//! TER, against trying every shift on a full table.

use std::cmp::Reverse;

use textgauge_edit::{TerConfig, TextConfig};

use super::{as_words, chars, naive};

/// The distance within the beam, the wrong words of both sides, and the place after the partner
/// of each reference word.
fn beam(words: &[char], reference: &[char], diagonal: bool) -> (usize, [Vec<bool>; 2], Vec<usize>) {
    let (rows, columns) = (words.len(), reference.len());
    let slope = columns as f64 / rows.max(1) as f64;
    let width = if slope > 50.0 { (slope / 2.0 + 25.0).ceil() as usize } else { 25 };
    let width = if diagonal { width } else { columns + 1 };
    // Each cell holds its cost, and how many rows and columns back it comes from.
    let mut table = vec![vec![(usize::MAX / 2, 0, 1); columns + 1]; rows + 1];
    table[0].iter_mut().enumerate().for_each(|(j, cell)| cell.0 = j);
    for i in 1..=rows {
        let middle = (i as f64 * slope) as usize;
        let end = if i == rows { columns + 1 } else { (columns + 1).min(middle + width) };
        for j in middle.saturating_sub(width)..end {
            for (up, left) in [(1, 1), (1, 0), (0, 1)].into_iter().filter(|&(_, left)| left <= j) {
                let is_match = up == left && words[i - 1] == reference[j - 1];
                let cost = table[i - up][j - left].0 + usize::from(!is_match);
                if cost < table[i][j].0 {
                    table[i][j] = (cost, up, left);
                }
            }
        }
    }
    let (mut wrong, mut places) = ([vec![true; rows], vec![true; columns]], vec![0; columns]);
    let (mut i, mut j) = (rows, columns);
    while i + j > 0 {
        let (_, up, left) = table[i][j];
        if left == 1 {
            places[j - 1] = i;
        }
        if up == left && words[i - 1] == reference[j - 1] {
            (wrong[0][i - 1], wrong[1][j - 1]) = (false, false);
        }
        (i, j) = (i - up, j - left);
    }
    (table[rows][columns].0, wrong, places)
}

fn naive_edits(mut words: Vec<char>, reference: &[char], diagonal: bool) -> usize {
    let (mut shifts, mut tried) = (0, 0);
    loop {
        let (distance, wrong, places) = beam(&words, reference, diagonal);
        let mut candidates = Vec::new();
        for start in 0..words.len() {
            for at in (0..reference.len()).filter(|at| at.abs_diff(start) <= 50) {
                let fits = |&len: &usize| {
                    words.get(start..start + len).is_some_and(|w| reference[at..].starts_with(w))
                };
                for len in (1..=10).take_while(fits) {
                    let has_errors = wrong[0][start..start + len].contains(&true)
                        && wrong[1][at..at + len].contains(&true);
                    if has_errors && !(start < places[at] && places[at] <= start + len) {
                        let mut targets = vec![if at == 0 { 0 } else { places[at - 1] }];
                        targets.extend(&places[at..at + len]);
                        targets.dedup();
                        candidates.extend(targets.into_iter().map(|target| (start, len, target)));
                    }
                }
            }
        }
        tried += candidates.len();
        let outcomes =
            candidates.into_iter().take_while(|_| tried < 1000).map(|(start, len, target)| {
                let mut moved = words.clone();
                let phrase: Vec<_> = moved.drain(start..start + len).collect();
                let at = if target > start + len { target - len } else { target.min(moved.len()) };
                moved.splice(at..at, phrase);
                (beam(&moved, reference, diagonal).0, Reverse(len), start, target, moved)
            });
        match outcomes.min() {
            Some((lower, .., moved)) if lower < distance => (words, shifts) = (moved, shifts + 1),
            _ => return distance + shifts,
        }
    }
}

pub(crate) fn check(hypothesis: &str, reference: &str) {
    let edits = |diagonal_beam| {
        let config = TerConfig { diagonal_beam, ..TerConfig::default() };
        let scores = config.score(&[as_words(hypothesis)], &[as_words(reference)]).unwrap();
        scores["ter"].details["edits"].as_u64().unwrap() as usize
    };
    let words = chars(hypothesis);
    let target = chars(reference);
    assert_eq!(edits(true), naive_edits(words.clone(), &target, true));
    assert!(edits(false) <= naive::distance(&words, &target, [1; 3]));
    // A longer reference gets a beam around one best path, which a shift may leave.
    if target.len() <= 256 {
        assert_eq!(edits(false), naive_edits(words, &target, false));
    }
}
