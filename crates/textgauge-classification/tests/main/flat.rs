//! The flat forms that resampling sums give the scores of plain addition.

use std::borrow::Cow;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use textgauge_classification::{
    ClassifyConfig, EntityConfig, Evaluated, KappaWeights, LabelLists, Labels, Run,
};
use textgauge_core::{Keep, Metric, Stats, Tally};

const KEEP: Keep = Keep { stats: true, values: false };

fn assert_alike<M: Metric>(Evaluated { metric, measurements }: Evaluated<M>, times: &[u32]) {
    let mut form = metric.flat_form(&measurements.tally.stats).unwrap();
    let mut row = vec![0.0; form.width()];
    let mut naive = M::Stats::default();
    // The first row is always drawn.
    let times = std::iter::once(&1).chain(times);
    for (stats, &times) in
        measurements.segment_stats.unwrap().iter().zip(times).filter(|it| *it.1 > 0)
    {
        naive.add(stats, times.into());
        let unit = Tally::pooled(stats.clone(), 1);
        form.spread(&unit, &mut |column, value| row[column] += value * f64::from(times));
    }
    let mut scores = Vec::new();
    form.score(&row, &mut scores);
    assert_eq!(scores.len(), metric.kinds().len());
    for (score, fast) in scores.into_iter().enumerate() {
        let naive = metric.value(&naive, score);
        assert!((fast - naive).abs() < 1e-12 || fast.is_nan() && naive.is_nan(), "{fast}, {naive}");
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn labels_sets_and_entities(
        rows in prop::collection::vec((0..6usize, 0..6usize, 0..3u32), 2..30),
        is_weighted: bool,
    ) {
        let gold: Vec<_> = rows.iter().map(|row| row.0).collect();
        let predicted: Vec<_> = rows.iter().map(|row| row.1).collect();
        let times: Vec<_> = rows.iter().map(|row| row.2).collect();
        let weights: Vec<_> = (1..=rows.len()).map(|row| row as f64 / 7.0).collect();
        let run = Run { weights: is_weighted.then_some(&weights), keep: KEEP, ..Run::default() };
        let average = textgauge_classification::Average::Macro;

        for kappa_weights in [KappaWeights::Equal, KappaWeights::Quadratic] {
            let config = ClassifyConfig { kappa_weights, average, ..Default::default() };
            assert_alike(config.measure(&gold[..].into(), &predicted[..].into(), &run).unwrap(), &times);
        }
        let lists = |labels: &[usize]| {
            let tags = |&label: &usize| [["O", "B-PER"][label % 2], ["B-LOC", "B-ORG", "B-DATE"][label % 3]];
            LabelLists::from_texts(&Vec::from_iter(labels.iter().map(tags)))
        };
        let (gold, predicted) = (lists(&gold), lists(&predicted));
        assert_alike(EntityConfig::default().measure(&gold, &predicted, KEEP).unwrap(), &times);
        let [gold, predicted] = [gold, predicted].map(|sets| Labels::Sets(Cow::Owned(sets)));
        let config = ClassifyConfig { multilabel: true, ..Default::default() };
        assert_alike(config.measure(&gold, &predicted, &run).unwrap(), &times);
    }
}
