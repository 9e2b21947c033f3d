//! Windows, markers and threads of language models.

use textgauge_neural::{Error, Threads, TransformerConfig};

use crate::{assert_refused, decoder, log_probabilities, saved, text, threads, tiny};

#[test]
fn neither_threads_nor_other_texts_change_a_bit() {
    for kind in ["gpt2", "llama"] {
        let (_folder, model) = saved(&tiny::model(kind));
        let texts: Vec<_> =
            [0, 1, 2, 65, 66, 67, 149, 150, 151, 1500].map(|len| text(len, len)).into();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let loaded = decoder(&model).load().unwrap();
        let all = loaded.log_probabilities(&texts, threads(3), &mut |_| Ok(())).unwrap();
        for (text, together) in texts.iter().zip(all) {
            assert_eq!(log_probabilities(&decoder(&model), text).unwrap(), together);
            assert_eq!(loaded.tokens(text).unwrap().len(), together.len());
        }
    }
}

/// The naive twin of the windows: a token's value is the last of a text that starts where the
/// first window that holds the token does.
#[test]
fn each_token_is_scored_once_in_the_first_window_that_holds_it() {
    let (_folder, model) = saved(&tiny::model("qwen2"));
    let (text, whole) = ("abcdefghijklmnopq", TransformerConfig { bos: false, ..decoder(&model) });
    for (window, stride) in [(2, 1), (5, 1), (5, 4), (8, 3), (16, 8), (17, 8)] {
        let config =
            TransformerConfig { window: Some(window), stride: Some(stride), ..whole.clone() };
        let values = log_probabilities(&config, text).unwrap();
        assert_eq!(values.len(), text.len() - 1);
        for (token, value) in (1..).zip(values) {
            let start = (0..).step_by(stride).find(|start| token < start + window).unwrap();
            let alone = log_probabilities(&whole, &text[start..=token]).unwrap().pop().unwrap();
            assert!((value - alone).abs() < 1e-5, "token {token} of {window} by {stride}");
        }
    }
}

#[test]
fn markers_decide_which_tokens_are_scored() {
    let (_folder, model) = saved(&tiny::model("gpt2"));
    let tokens = |bos, eos, text| {
        TransformerConfig { bos, eos, ..decoder(&model) }.load().unwrap().tokens(text).unwrap()
    };
    assert_eq!(tokens(true, false, "a té"), ["a", " t", "Ã", "©"]);
    assert_eq!(tokens(false, true, "ab"), ["b", "</s>"]);
    assert!(tokens(false, false, "").is_empty());
}

#[test]
fn windows_that_cannot_work_are_refused() {
    let (_folder, model) = saved(&tiny::model("gpt2"));
    let load = |window, stride| TransformerConfig { window, stride, ..decoder(&model) }.load();
    assert_refused(load(Some(151), None), "window must be from 2 to 150");
    assert_refused(load(Some(1), None), "window must be from 2 to 150");
    assert_refused(load(Some(8), Some(8)), "stride must be from 1 to 7");
    assert_refused(load(None, Some(0)), "stride must be from 1 to 149");
    assert!(load(None, None).unwrap().signature().to_string().contains("|window:150|stride:75|"));
}

#[test]
fn polling_reports_progress_and_can_stop_the_work() {
    let (_folder, model) = saved(&tiny::model("gpt2"));
    let (model, mut shares) = (decoder(&model).load().unwrap(), Vec::new());
    let outcome = model.log_probabilities(&[&text(9000, 1)], Threads::ONE, &mut |share| {
        shares.push(share);
        if shares.len() < 2 { Ok(()) } else { Err(Error::Interrupted) }
    });
    assert_refused(outcome, "interrupted");
    assert!(shares[0] == 0.0 && shares[1] > 0.0 && shares[1] < 0.5);
}
