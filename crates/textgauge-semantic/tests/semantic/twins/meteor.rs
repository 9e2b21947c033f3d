//! METEOR's alignments, stage by stage.

use textgauge_semantic::{MeteorConfig, MeteorSearch, SemanticTokenizer, Stage, TextConfig};
use textgauge_text::porter_stem;

use super::alignments::{Pair, best_rank, greedy, most_links, rank};

/// Past this many pairs that could be linked, trying every alignment takes too long.
const MOST_TRIED: usize = 20;

/// The stages are exact, stem and synonym, for which `config` names a file of these `groups`.
pub(crate) fn check_alignment(
    config: &MeteorConfig,
    groups: &[&[&str]],
    hypothesis: &str,
    reference: &str,
) {
    let metric =
        MeteorConfig { tokenize: SemanticTokenizer::Whitespace, ..config.clone() }.build().unwrap();
    let aligned = metric.align(hypothesis, &[reference]).unwrap();
    let texts = [&aligned.hypothesis, &aligned.reference];
    let stems = texts.map(|words| {
        let mut stems = words.clone();
        stems.iter_mut().for_each(porter_stem);
        stems
    });
    let mut links: Vec<Pair> = Vec::new();
    for &stage in &config.stages {
        let fits = |&(i, j): &Pair| match stage {
            Stage::Exact => texts[0][i] == texts[1][j],
            Stage::Stem => stems[0][i] == stems[1][j],
            _ => groups
                .iter()
                .any(|group| group.contains(&&*texts[0][i]) && group.contains(&&*texts[1][j])),
        };
        let is_free = |pair: &Pair| !links.iter().any(|link| link.0 == pair.0 || link.1 == pair.1);
        let all = (0..texts[0].len()).flat_map(|i| (0..texts[1].len()).map(move |j| (i, j)));
        let open: Vec<_> = all.filter(fits).filter(is_free).collect();
        let added = aligned.links.iter().filter(|link| link.stage == stage);
        let added: Vec<_> = added.map(|link| (link.hypothesis, link.reference)).collect();
        assert!(added.iter().all(|link| open.contains(link)));
        assert!(added.iter().all(|a| added.iter().filter(|b| a.1 == b.1).count() == 1));

        let mut after = [&links[..], &added].concat();
        after.sort_unstable();
        match config.search {
            MeteorSearch::Greedy => assert_eq!(after, greedy(links, &open)),
            MeteorSearch::Best if aligned.exact && open.len() <= MOST_TRIED => {
                assert_eq!(rank(&after), best_rank(&mut links, &open))
            }
            MeteorSearch::Best => assert_eq!(added.len(), most_links(&open)),
            other => unreachable!("{other:?} has no twin"),
        }
        links = after;
    }
    assert_eq!(aligned.chunks, rank(&links).2);
}
