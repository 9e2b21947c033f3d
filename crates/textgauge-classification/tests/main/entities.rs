use std::collections::BTreeSet;

use proptest::prelude::*;
use textgauge_classification::*;

use crate::*;

const STRICT: [Scheme; 6] =
    [Scheme::Iob1, Scheme::Iob2, Scheme::Ioe1, Scheme::Ioe2, Scheme::Iobes, Scheme::Bilou];

/// Runs of tokens: each is an entity of some type, or outside.
type Runs = Vec<(Option<char>, usize)>;

fn runs() -> impl Strategy<Value = Runs> {
    prop::collection::vec(
        (prop::option::weighted(0.7, prop::char::range('X', 'Y')), 1..4usize),
        0..6,
    )
}

/// The well-formed tags of some runs, padded to a fixed length.
fn tags(runs: &Runs, scheme: Scheme) -> Vec<String> {
    let mut tags = Vec::new();
    for (at, &(kind, len)) in runs.iter().enumerate() {
        let same = |other: usize| runs.get(other).is_some_and(|run| run.0 == kind);
        for token in 0..len {
            let letter = match (scheme, token == 0, token == len - 1) {
                (Scheme::Iob1, true, _) if same(at.wrapping_sub(1)) => 'B',
                (Scheme::Ioe1, _, true) if same(at + 1) => 'E',
                (Scheme::Iobes, true, true) => 'S',
                (Scheme::Bilou, true, true) => 'U',
                (Scheme::Iob2 | Scheme::Iobes | Scheme::Bilou, true, _) => 'B',
                (Scheme::Ioe2 | Scheme::Iobes, _, true) => 'E',
                (Scheme::Bilou, _, true) => 'L',
                _ => 'I',
            };
            tags.push(kind.map_or("O".into(), |kind| format!("{letter}-{kind}")));
        }
    }
    tags.resize(15, "O".into());
    tags
}

fn spans(runs: &Runs) -> BTreeSet<(usize, usize, char)> {
    let start = |at| runs[..at].iter().map(|run| run.1).sum();
    runs.iter().enumerate().filter_map(|(at, &(kind, len))| Some((start(at), len, kind?))).collect()
}

fn measure(
    config: &EntityConfig,
    gold: &str,
    predicted: &str,
) -> textgauge_core::Result<textgauge_core::Scores> {
    let lists = |text: &str| LabelLists::from_texts(&[text.split(' ').collect::<Vec<_>>()]);
    config.measure(&lists(gold), &lists(predicted), KEEP_STATS)?.scores()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn well_formed_tags_give_their_entities(sentences in prop::collection::vec([runs(), runs()], 1..8), scheme in 0..6usize, lenient: bool) {
        let side = |side: usize| {
            let sentences: Vec<_> = sentences.iter().map(|pair| tags(&pair[side], STRICT[scheme])).collect();
            LabelLists::from_texts(&sentences)
        };
        let config = EntityConfig { scheme: if lenient { Scheme::Lenient } else { STRICT[scheme] }, ..Default::default() };
        let measured = config.measure(&side(0), &side(1), KEEP_STATS).unwrap();
        let (mut right, mut all) = (0, 0);
        for [gold, predicted] in sentences.iter().map(|pair| pair.each_ref().map(spans)) {
            (right, all) = (right + (&gold & &predicted).len(), all + gold.len() + predicted.len());
        }
        let scores = measured.scores().unwrap();
        assert_close(scores["f1"].score, 2.0 * right as f64 / all.max(1) as f64);
        prop_assert!(scores.0[0].warnings.iter().all(|warning| !warning.to_string().contains("ill-formed")));

        let Evaluated { metric, measurements } = measured;
        let sum = sum_of_saved(measurements.segment_stats.as_ref().unwrap());
        prop_assert_eq!(bits(&metric, &sum), bits(&metric, &measurements.tally.stats));
    }
}

#[test]
fn only_a_strict_scheme_drops_an_ill_formed_run() {
    let score = |scheme| {
        measure(&EntityConfig { scheme, ..Default::default() }, "B-X I-X", "I-X I-X").unwrap()
    };
    assert_eq!(score(Scheme::Lenient)["f1"].score, 1.0);
    assert_eq!(score(Scheme::Iob2)["f1"].score, 0.0);
    assert_warns(
        &score(Scheme::Iob2),
        "0 gold and 1 predicted runs of tags are ill-formed under iob2",
    );
}

#[test]
fn an_entity_ends_with_its_sentence() {
    let scores = entities(&[["B-X"], ["I-X"]], &[["B-X"], ["O"]]).unwrap();
    assert_eq!(scores["recall"].score, 0.5);
}

#[test]
fn other_spellings_of_tags_are_read() {
    let f1 = |config, gold, predicted| measure(&config, gold, predicted).unwrap()["f1"].score;
    assert_eq!(
        f1(EntityConfig::default(), "B-地名 M-地名 E-地名 S_人", "B-地名 I-地名 I-地名 B-人"),
        1.0
    );
    assert_eq!(f1(EntityConfig::default(), "B E S S", "B E B E"), 0.4);
    assert_eq!(
        f1(EntityConfig { suffix: true, ..Default::default() }, "a-b-B a-b-I", "a-b-I a-b-E"),
        1.0
    );
}

#[test]
fn bad_tags_name_their_place() {
    let lenient = EntityConfig::default();
    assert_refused(
        measure(&lenient, "O O", "O SYM"),
        r#"prediction, token at index 1: "SYM" is no entity tag"#,
    );
    assert_refused(measure(&lenient, "O O", "O"), "index 0: it has 2 gold tags but 1 predicted");
    let strict = EntityConfig { scheme: Scheme::Iob2, ..lenient };
    assert_refused(measure(&strict, "S-X", "O"), "not of scheme iob2");
}
