//! BERTScore's rules, whatever the model.

use std::fs;

use textgauge_core::{Batch, Keep, Metric, score_batch};
use textgauge_neural::{BertScore, BertScoreConfig, Config, LongTexts, TextConfig, Threads};

use crate::{assert_refused, encoder, prf, saved, scores, text, threads, tiny};

fn as_bert_score(model: &str) -> BertScoreConfig {
    let BertScoreConfig { model, layer, measures, .. } = encoder(model);
    BertScoreConfig { model, layer, measures, ..BertScoreConfig::preset("bert-score").unwrap() }
}

#[test]
fn neither_threads_nor_other_segments_change_a_bit() {
    let (_folder, model) = saved(&tiny::model("roberta"));
    let config = encoder(&model);
    // More tokens than are held at once, with repeats, and lengths around each kind of block.
    let hypotheses: Vec<_> = (0..130).map(|at| text(at * 7 % 300, at)).collect();
    let references: Vec<_> = (0..130).map(|at| text(at % 100 + 40, at % 100)).collect();
    let all = scores(&config, &hypotheses, &references, threads(3)).unwrap();
    assert_eq!(all, scores(&config, &hypotheses, &references, Threads::ONE).unwrap());
    for at in (0..130).step_by(9) {
        let together = [0, 1, 2].map(|score| all.0[score].per_segment.as_ref().unwrap()[at]);
        assert_eq!(prf(&config, &hypotheses[at], &references[at]), together);
    }
}

#[test]
fn several_systems_score_as_each_does_alone() {
    let (_folder, model) = saved(&tiny::model("bert"));
    let (config, mut batch) = (encoder(&model), Batch::new(2, 1));
    batch.push(["a cat", "the dog"], ["a dog"]);
    let systems =
        score_batch(&config.build().unwrap(), &batch, Keep::NOTHING, Threads::ONE).unwrap();
    assert_eq!(systems[0]["bertscore"].score, prf(&config, "a cat", "a dog")[2]);
    assert_eq!(systems[1]["bertscore"].score, prf(&config, "the dog", "a dog")[2]);
}

#[test]
fn equal_texts_score_1_and_blank_ones_0() {
    let (_folder, model) = saved(&tiny::model("roberta"));
    let config = encoder(&model);
    // The lengths at which a second and a third window begin.
    for len in [1, 144, 145, 146, 147, 254, 255, 256, 257, 700] {
        let text = "x".repeat(len);
        assert!(prf(&config, &text, &text).iter().all(|score| (1.0 - 1e-6..=1.0).contains(score)));
    }
    assert_eq!(prf(&config, " cafe\u{301}\n", "tea"), prf(&config, "café", "tea"));
    assert_eq!(prf(&config, "", "a cat"), [0.0; 3]);
    assert_eq!(prf(&config, "a cat", [" ", "\t"]), [0.0; 3]);
}

#[test]
fn the_preset_composes_accents_only_for_bert() {
    for (kind, composes) in [("bert", true), ("roberta", false)] {
        let (_folder, model) = saved(&tiny::model(kind));
        let config = as_bert_score(&model);
        assert_eq!(prf(&config, "cafe\u{301}", "tea") == prf(&config, "café", "tea"), composes);
    }
}

#[test]
fn each_measure_takes_its_own_best_reference() {
    let (_folder, model) = saved(&tiny::model("bert"));
    let (config, references) = (encoder(&model), ["abc", "abc def ghi jkl mno"]);
    let [short, long] = references.map(|reference| prf(&config, "abc def", reference));
    assert!(long[0] > short[0] && long[1] < short[1]);
    assert_eq!(prf(&config, "abc def", references), [long[0], short[1], long[2].max(short[2])]);
}

#[test]
fn the_end_of_a_long_text_counts_unless_it_is_cut_with_a_warning() {
    let (_folder, model) = saved(&tiny::model("bert"));
    let texts = ["yes", "NO"].map(|end| format!("{}{end}", "a ".repeat(148)));
    for (long_texts, is_cut) in [(LongTexts::Windows, false), (LongTexts::Cut, true)] {
        let config = BertScoreConfig { long_texts, ..encoder(&model) };
        let score = scores(&config, &texts, &["yes"; 2], Threads::ONE).unwrap().into_first();
        let values = score.per_segment.unwrap();
        assert_eq!(values[0] == values[1], is_cut);
        assert_eq!(
            score.warnings.iter().any(|warning| warning.to_string().contains("2 of 2")),
            is_cut
        );
        assert_eq!(score.details["long_segments"], 2);
    }
    let fits = scores(&as_bert_score(&model), &["a ".repeat(148)], &["a"], Threads::ONE).unwrap();
    assert!(fits["bertscore"].warnings.is_empty());
}

#[test]
fn a_text_past_the_limit_is_refused_in_its_segment() {
    let (_folder, model) = saved(&tiny::model("bert"));
    let outcome = scores(&encoder(&model), &["a", &"a ".repeat(32_769)], &["a"; 2], Threads::ONE);
    assert_refused(outcome, "index 1: the number of tokens in a text is 32769");
}

#[test]
fn idf_on_a_single_reference_is_explained() {
    let (_folder, model) = saved(&tiny::model("bert"));
    let config = BertScoreConfig { idf: true, ..encoder(&model) };
    assert_eq!(prf(&config, "ab", "ac")[1], prf(&encoder(&model), "ab", "ac")[1]);
    let warnings = &scores(&config, &["ab"], &["ac"], Threads::ONE).unwrap().into_first().warnings;
    assert!(warnings[0].to_string().contains("weighed equally"));

    let [precision, recall, f1] =
        prf(&BertScoreConfig { idf: true, ..as_bert_score(&model) }, "ab", "ac");
    assert!(precision > 0.0 && recall.is_nan() && f1 == 0.0);
}

#[test]
fn a_baseline_file_rescales_by_the_row_of_the_layer() {
    let (folder, model) = saved(&tiny::model("bert"));
    let path = folder.path().join("baseline.tsv");
    let config = BertScoreConfig { baseline: Some(path.clone()), ..encoder(&model) };
    let [precision, recall, f1] = prf(&encoder(&model), "a cat", "the dog");
    for content in [
        "LAYER,P,R,F\n1,0.1,0.1,0.1\n2,0.5,0.25,0.75\n",
        "\u{feff}layer\tP\tR\tF\r\n\r\n\"2\"\t0.5\t0.25\t0.75\t",
    ] {
        fs::write(&path, content).unwrap();
        let wanted = [(precision - 0.5) / 0.5, (recall - 0.25) / 0.75, (f1 - 0.75) / 0.25];
        assert_eq!(prf(&config, "a cat", "the dog"), wanted);
    }
    assert!(
        config
            .build()
            .unwrap()
            .signature()
            .to_string()
            .contains("|baseline_values:[0.5,0.25,0.75]|")
    );
    for (content, words) in [
        ("", "starts with the line LAYER,P,R,F"),
        ("LAYER,P,R,F\n1,0.1,0.1,0.1\n", "no row for layer 2"),
        ("LAYER;P;R;F\n2;0,5;0,2;0,7\n", "line 2: expected a layer and three"),
        ("LAYER,P,R,F\n2,0.5,0.5,1\n", "line 2: expected a layer and three"),
        ("LAYER,P,R,F\n2,0.5,0.5,0.5\n2,0.4,0.4,0.4", "line 3: this is a second row"),
    ] {
        fs::write(&path, content).unwrap();
        assert_refused(config.build(), words);
    }
}

#[test]
fn options_are_checked_and_settled_in_the_signature() {
    let (folder, model) = saved(&tiny::model("bert"));
    assert_refused(BertScoreConfig { layer: Some(3), ..encoder(&model) }.build(), "at most 2");
    assert_refused(BertScoreConfig { measures: vec![], ..encoder(&model) }.build(), "at least one");

    let config = BertScoreConfig { layer: None, lang: Some("de".into()), ..encoder(&model) };
    let score = config.score(&["a"], &["b"]).unwrap().into_first();
    assert!(score.warnings[0].to_string().contains("no best layer is known"));
    assert_eq!(score.signature.options["layer"], 2);

    drop(folder);
    let restored = BertScore::from_signature(&score.signature).unwrap();
    assert_eq!(restored.signature().options, score.signature.options);
}
