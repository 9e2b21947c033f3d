//! SARI, written out with hash maps.

use std::collections::HashSet;

use textgauge_overlap::*;

use super::{naive, words};

/// For adding, keeping and deleting: the n-grams of the system, of the references, and of both.
fn edits(source: &str, hypothesis: &str, references: &[String], order: usize) -> [[u64; 3]; 3] {
    let texts = [source, hypothesis].into_iter().chain(references.iter().map(String::as_str));
    let texts: Vec<_> = texts.map(words).collect();
    let counts: Vec<_> = texts.iter().map(|text| naive::counts(text, order)).collect();
    let mut edits = [[0; 3]; 3];
    for gram in counts.iter().flat_map(|counts| counts.keys()).collect::<HashSet<_>>() {
        let count = |text: usize| counts[text].get(gram).copied().unwrap_or(0);
        let in_source = count(0) * references.len() as u64;
        let sides = [count(1) * references.len() as u64, (2..counts.len()).map(count).sum()];
        let added = sides.map(|side| u64::from(in_source == 0 && side > 0));
        let kept = sides.map(|side| in_source.min(side));
        let deleted = sides.map(|side| in_source.saturating_sub(side));
        for (sums, [system, references]) in edits.iter_mut().zip([added, kept, deleted]) {
            sums[0] += system;
            sums[1] += references;
            sums[2] += system.min(references);
        }
    }
    edits
}

/// Each hypothesis against each of `sources` in turn, with the same references.
pub(crate) fn check_sari(sources: &[String], hypotheses: &[String], references: &[String]) {
    let mut batch = Batch::new(hypotheses.len(), sources.len());
    for _ in sources {
        batch.push(hypotheses.iter().map(|text| &**text), references.iter().map(|text| &**text));
    }
    let batch = batch.with_sources(sources).unwrap();
    let config = SariConfig {
        tokenize: OverlapTokenizer::Whitespace,
        lowercase: false,
        ..SariConfig::preset("easse").unwrap()
    };
    let systems = score_batch(&config.build().unwrap(), &batch, Keep::NOTHING, Threads::ONE);
    for (hypothesis, scores) in hypotheses.iter().zip(systems.unwrap()) {
        for (operation, name) in ["add", "keep", "delete"].into_iter().enumerate() {
            let f1 = |order| {
                let each = sources.iter().map(|it| edits(it, hypothesis, references, order));
                let sum = |side: usize| each.clone().map(|it| it[operation][side]).sum::<u64>();
                2.0 * sum(2) as f64 / (sum(0) + sum(1)).max(1) as f64
            };
            let expected = (1..=4).map(f1).sum::<f64>() / 4.0;
            let found = scores["sari"].details[name].as_f64().unwrap();
            assert!((found - expected).abs() < 1e-12, "{name}: {found} is not {expected}");
        }
    }
}
