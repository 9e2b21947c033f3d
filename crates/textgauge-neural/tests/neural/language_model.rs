//! Windows, markers and threads of language models.

use serde_json::{Value, json};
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
        let all = loaded.log_probabilities(&texts, threads(3), &mut |_| ()).unwrap();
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
fn the_start_token_is_the_tokenizers_before_that_of_the_config() {
    let named = |token: &str| json!({ "bos_token": token });
    let modern = json!({ "bos_token": "<pad>", "added_tokens_decoder": {} });
    let map = json!({ "bos_token": { "content": "</s>" } });
    let none = || Value::Null;
    for (config, map, adds_markers, configured, wanted) in [
        (named("<pad>"), none(), true, 3, "<pad>"),
        (named("<pad>"), map.clone(), true, 3, "</s>"),
        (modern, map, true, 3, "<pad>"),
        (named("<absent>"), none(), true, 3, "<s>"),
        (json!({ "bos_token": null, "eos_token": "<pad>" }), none(), false, 3, "<unk>"),
        (json!({ "eos_token": "<pad>" }), none(), false, 50256, "<pad>"),
        (none(), none(), false, 50256, "</s>"),
    ] {
        let mut model = tiny::model("llama");
        model.config["bos_token_id"] = configured.into();
        if !adds_markers {
            model.tokenizer["post_processor"] = Value::Null;
        }
        let (folder, name) = saved(&model);
        for (file, json) in [("tokenizer_config.json", config), ("special_tokens_map.json", map)] {
            if !json.is_null() {
                std::fs::write(folder.path().join(file), json.to_string()).unwrap();
            }
        }
        assert_eq!(decoder(&name).load().unwrap().signature().options["bos_token"], wanted);
        let unmarked = TransformerConfig { bos: false, ..decoder(&name) };
        let spelt_out = log_probabilities(&unmarked, &format!("{wanted}cat")).unwrap();
        assert_eq!(log_probabilities(&decoder(&name), "cat").unwrap(), spelt_out);
    }
}

#[test]
fn the_user_may_choose_the_markers() {
    let (_folder, model) = saved(&tiny::model("gpt2"));
    let starting =
        |token: &str| TransformerConfig { bos_token: Some(token.into()), ..decoder(&model) };
    let unmarked = TransformerConfig { bos: false, ..decoder(&model) };
    let spelt_out = log_probabilities(&unmarked, "<pad>cat<unk>").unwrap();
    let both =
        TransformerConfig { eos: true, eos_token: Some("<unk>".into()), ..starting("<pad>") };
    assert_eq!(log_probabilities(&both, "cat").unwrap(), spelt_out);
    assert_refused(starting("<bos>").load(), "no token of this model");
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
    let model = decoder(&model).load().unwrap();
    let shares = std::cell::RefCell::new(Vec::new());
    let poll = || if shares.borrow().len() < 2 { Ok(()) } else { Err(Error::Interrupted) };
    let mut progress = |share| shares.borrow_mut().push(share);
    let control = textgauge_neural::Control { threads: Threads::ONE, poll: &poll };
    let outcome = model.log_probabilities(&[&text(9000, 1)], control, &mut progress);
    assert_refused(outcome, "interrupted");
    let shares = shares.into_inner();
    assert!(shares[0] == 0.0 && shares[1] > 0.0 && shares[1] < 0.5);
}
