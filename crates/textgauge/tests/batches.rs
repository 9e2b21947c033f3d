//! What the evaluator does with a batch besides measuring it.
#![cfg(feature = "overlap")]

use textgauge::{Batch, Evaluator, Keep, Mistake, Result, Scores, Settings, Threads};

fn scores(batch: &Batch, keep: Keep) -> Result<Scores> {
    let settings = Settings { metrics: vec!["rouge".into()], ..Settings::default() };
    let evaluator = Evaluator { keep, ..Evaluator::new(settings.build()?) };
    evaluator.measure_batch(batch, Threads::ONE)?[0].scores()
}

#[test]
fn scores_warn_of_likely_mistakes() -> Result<()> {
    let hypotheses = ["the ferry leaves at noon", "bring a warm coat today"];
    let first = ["the ferry departs at noon", "take a warm coat with you"];
    let second = ["at noon the ferry leaves", "today bring your warm coat"];
    let right = [[first[0], second[0]], [first[1], second[1]]];
    let transposed = [first, second];
    let tokens = first.map(|text| text.split(' ').collect::<Vec<_>>());
    let cases = [
        (Batch::pair(&hypotheses, &right)?, None),
        (Batch::pair(&hypotheses, &transposed)?, Some(Mistake::Transposed)),
        (Batch::pair(&hypotheses, &tokens)?, Some(Mistake::TokenLists(0))),
        (Batch::pair(&["a"], &["['a', 'b']"])?, Some(Mistake::PrintedLists(0))),
        (Batch::pair(&["Cargo.toml"], &["README.md"])?, Some(Mistake::FileNames)),
    ];
    for (batch, mistake) in cases {
        let expected = Vec::from_iter(mistake.map(Mistake::warning));
        assert_eq!(scores(&batch, Keep::NOTHING)?["rouge1"].warnings, expected);
    }
    Ok(())
}

#[test]
fn segments_that_repeat_their_references_keep_their_places() -> Result<()> {
    let hypotheses = ["a b", "c", "a", "c d", "b b", "d x", "a b x", "", "x"];
    let mut references = ["a b", "c d"].repeat(4).into_iter().map(Some).collect::<Vec<_>>();
    let batch = Batch::pair(&hypotheses[..8], &references)?;
    let in_order = scores(&batch, Keep { values: true, stats: true })?;
    assert_eq!(scores(&batch, Keep::VALUES)?, in_order);

    references.insert(1, None);
    let error = scores(&Batch::pair(&hypotheses, &references)?, Keep::VALUES).unwrap_err();
    assert!(error.to_string().contains("index 1"), "{error}");
    Ok(())
}
