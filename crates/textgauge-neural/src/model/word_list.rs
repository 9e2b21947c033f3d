//! BERT's tokenizer, for models that come with only its list of tokens.

use serde_json::{Map, Value, json};

use crate::architectures::{Parsed, Settings};

/// How a tokenizer's `settings` spell the special token under `key`.
pub(super) fn special_token<'a>(settings: &'a Value, key: &str) -> Option<&'a str> {
    settings[key].as_str().or(settings[key]["content"].as_str())
}

/// The `tokenizer.json` that transformers would make of a `vocab.txt`.
pub(super) fn tokenizer_json(list: &str, settings: Settings, config: Settings) -> Parsed<Value> {
    // Other classes, such as those for Japanese, read the same list in their own way.
    let usual_class = config.text("tokenizer_class", Some(config.text("model_type", None)?))?;
    let class = settings.text("tokenizer_class", Some(usual_class))?;
    let family = class.trim_end_matches("Fast").trim_end_matches("Tokenizer").to_lowercase();
    if !["bert", "distilbert"].contains(&&*family) {
        return Err(format!(
            "has no tokenizer.json, which a tokenizer of the kind {class:?} needs"
        ));
    }
    settings.only("do_basic_tokenize", true)?;
    let vocabulary: Map<_, _> =
        list.lines().map(String::from).zip((0..).map(Value::from)).collect();
    let special = |key: &str, usual| {
        let token = special_token(settings.values, key).unwrap_or(usual);
        let id = vocabulary.get(token).ok_or_else(|| format!("its vocab.txt lacks {token}"))?;
        Parsed::Ok((token, id))
    };
    let unknown = special("unk_token", "[UNK]")?;
    let start = special("cls_token", "[CLS]")?;
    let end = special("sep_token", "[SEP]")?;
    let optional = [special("pad_token", "[PAD]"), special("mask_token", "[MASK]")];
    let specials = [unknown, start, end].into_iter().chain(optional.into_iter().flatten());
    let added = specials.map(|(content, id)| {
        json!({
            "id": id, "content": content, "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        })
    });
    Ok(json!({
        "version": "1.0",
        "added_tokens": added.collect::<Vec<_>>(),
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": true,
            "handle_chinese_chars": settings.switch("tokenize_chinese_chars", true)?,
            "strip_accents": settings.values["strip_accents"],
            "lowercase": settings.switch("do_lower_case", true)?,
        },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": start, "sep": end },
        "decoder": null,
        "model": {
            "type": "WordPiece", "unk_token": unknown.0, "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    }))
}
