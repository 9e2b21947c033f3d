//! The log of fairseq-generate: `S-n`, `T-n`, `H-n`, `D-n` and `P-n` lines among others.

use std::collections::BTreeMap;

use textgauge_core::{Error, Result};

use super::Opened;
use crate::lines::next_line;
use crate::window::Window;
use crate::{Cell, Format};

/// `log2probs` holds the text of the `P-n` line.
const FIELDS: [&str; 5] = ["id", "source", "target", "hypothesis", "log2probs"];
const TAGS: &str = "STHDP";

pub(super) fn is_log(head: &str) -> bool {
    head.lines().take(1000).filter_map(tagged).any(|(tag, ..)| matches!(tag, 'H' | 'D'))
}

/// A line's letter, its sentence's number and what follows the tab.
fn tagged(line: &str) -> Option<(char, i64, &str)> {
    let tag = line.chars().next().filter(|&tag| TAGS.contains(tag))?;
    let rest = line[1..].strip_prefix('-')?;
    let (number, rest) = rest.split_once('\t').or((tag == 'T').then_some((rest, "")))?;
    Some((tag, number.parse().ok()?, rest))
}

/// Sentences are logged by length, so all are read and put back in their order.
pub(super) fn open(mut window: Window) -> Result<Opened> {
    let name = window.name.clone();
    let mut sentences = BTreeMap::<i64, (u64, [Option<String>; 5])>::new();
    while let Some(line) = next_line(&mut window)? {
        let Some((tag, number, mut text)) = tagged(line.text) else { continue };
        if matches!(tag, 'H' | 'D') {
            // The score comes first, unless someone has cut it out.
            let (score, rest) = text.split_once('\t').unwrap_or((text, ""));
            text = if score.parse::<f64>().is_ok() { rest } else { text };
        }
        let (_, texts) = sentences.entry(number).or_insert((line.number, Default::default()));
        let slot = &mut texts[TAGS.find(tag).unwrap_or_default()];
        if slot.is_some() && matches!(tag, 'S' | 'T') {
            let problem = format!("{tag}-{number} is repeated; give each run a log of its own");
            return Err(Error::file(&name, line.number, problem));
        }
        // The first of an n-best list counts.
        slot.get_or_insert_with(|| text.into());
    }
    let has_targets = sentences.values().any(|(_, texts)| texts[1].is_some());
    let has_detokenized = sentences.values().any(|(_, texts)| texts[3].is_some());
    let names = FIELDS.map(|name| if name == "target" && !has_targets { "" } else { name });
    let rows = sentences.into_iter().map(|(number, (line, texts))| {
        let [source, target, tokenized, detokenized, probabilities] =
            texts.map(|text| text.map_or(Cell::Null, Cell::Text));
        let hypothesis = if has_detokenized { detokenized } else { tokenized };
        (line, vec![Cell::Integer(number), source, target, hypothesis, probabilities])
    });
    Ok(Opened { key: Some(0), ahead: rows.collect(), ..Opened::new(Format::Fairseq, names) })
}
