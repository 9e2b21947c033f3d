//! The models and layers that bert-score 0.3.13 picks.

use std::path::Path;

use textgauge_core::{Error, Result};

use super::BertScoreConfig;
use crate::transformer::Shape;

const MULTILINGUAL: &str = "google-bert/bert-base-multilingual-cased";

const BY_LANGUAGE: [(&str, &str); 4] = [
    ("en", "FacebookAI/roberta-large"),
    ("zh", "google-bert/bert-base-chinese"),
    ("tr", "dbmdz/bert-base-turkish-cased"),
    ("en-sci", "allenai/scibert_scivocab_uncased"),
];

/// A model's name and best layer. The size of its vocabulary and its number of blocks, where given,
/// tell a copy under any name.
type Known = (&'static str, usize, Option<(usize, usize)>);

const KNOWN: &[Known] = &[
    (MULTILINGUAL, 9, Some((119_547, 12))),
    ("google-bert/bert-base-chinese", 8, Some((21_128, 12))),
    ("google-bert/bert-base-uncased", 9, Some((30_522, 12))),
    ("google-bert/bert-large-uncased", 18, Some((30_522, 24))),
    ("FacebookAI/roberta-base", 10, Some((50_265, 12))),
    ("FacebookAI/roberta-large", 17, Some((50_265, 24))),
    ("FacebookAI/xlm-roberta-base", 9, Some((250_002, 12))),
    ("FacebookAI/xlm-roberta-large", 17, Some((250_002, 24))),
    ("distilbert/distilroberta-base", 5, Some((50_265, 6))),
    ("distilbert/distilbert-base-uncased", 5, None),
    ("distilbert/distilbert-base-uncased-distilled-squad", 4, None),
    ("distilbert/distilbert-base-multilingual-cased", 5, None),
    ("dbmdz/distilbert-base-turkish-cased", 4, None),
    ("microsoft/mpnet-base", 8, None),
    ("FacebookAI/roberta-large-mnli", 19, None),
    ("google-bert/bert-base-cased-finetuned-mrpc", 9, None),
    ("openai-community/roberta-base-openai-detector", 7, None),
    ("openai-community/roberta-large-openai-detector", 15, None),
    ("dbmdz/bert-base-turkish-cased", 10, None),
    ("allenai/scibert_scivocab_uncased", 8, None),
    ("allenai/scibert_scivocab_cased", 9, None),
    ("nfliu/scibert_basevocab_uncased", 9, None),
    ("SpanBERT/spanbert-base-cased", 8, None),
    ("SpanBERT/spanbert-large-cased", 17, None),
    ("princeton-nlp/sup-simcse-bert-base-uncased", 10, None),
    ("princeton-nlp/sup-simcse-bert-large-uncased", 18, None),
    ("princeton-nlp/sup-simcse-roberta-base", 10, None),
    ("princeton-nlp/sup-simcse-roberta-large", 16, None),
    ("princeton-nlp/unsup-simcse-bert-base-uncased", 10, None),
    ("princeton-nlp/unsup-simcse-bert-large-uncased", 18, None),
    ("princeton-nlp/unsup-simcse-roberta-base", 8, None),
    ("princeton-nlp/unsup-simcse-roberta-large", 13, None),
];

fn known_as(name: &str) -> Option<&'static Known> {
    KNOWN.iter().find(|(known, ..)| known.split_once('/').is_some_and(|(_, bare)| bare == name))
}

/// `name` with its owner, if it is no folder but the bare name of a well-known model.
pub(crate) fn full_name(name: &str) -> &str {
    known_as(name).filter(|_| !Path::new(name).is_dir()).map_or(name, |(full, ..)| full)
}

/// The folder or hub name that `config` asks for. bert-score's names, without the owner, work too.
pub(super) fn model_name(config: &BertScoreConfig) -> Result<&str> {
    let lang = config.lang.as_deref().map(str::to_lowercase);
    let code = lang.as_deref().and_then(|lang| lang.split(['-', '_']).next());
    if code.is_some_and(|code| !(2..=3).contains(&code.len())) {
        return Err(Error::option("lang", "must be a language code such as en, zh or de"));
    }
    let for_language = BY_LANGUAGE.iter().find(|(code, _)| Some(*code) == lang.as_deref());
    Ok(match config.model.as_deref() {
        Some(name) => full_name(name),
        None => for_language.map_or(MULTILINGUAL, |(_, model)| model),
    })
}

/// The best layer of the model `name`, or of the one that it is a copy of.
pub(super) fn best_layer(name: &str, shape: &Shape) -> Option<usize> {
    let named = Path::new(name).file_name().and_then(|name| known_as(name.to_str()?));
    let alike = KNOWN.iter().find(|(.., sizes)| *sizes == Some((shape.vocabulary, shape.layers)));
    // Narrower models share BERT's vocabulary and depth.
    let alike = alike.filter(|_| shape.width >= 768);
    named.or(alike).map(|&(_, layer, _)| layer).filter(|&layer| layer <= shape.layers)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(model: Option<&str>, lang: Option<&str>) -> Result<String> {
        let (model, lang) = (model.map(Into::into), lang.map(Into::into));
        model_name(&BertScoreConfig { model, lang, ..Default::default() }).map(Into::into)
    }

    #[test]
    fn a_language_picks_the_model_unless_one_is_named() {
        assert_eq!(name(None, None).unwrap(), MULTILINGUAL);
        assert_eq!(name(None, Some("de")).unwrap(), MULTILINGUAL);
        assert_eq!(name(None, Some("EN")).unwrap(), "FacebookAI/roberta-large");
        assert_eq!(name(None, Some("zh")).unwrap(), "google-bert/bert-base-chinese");
        assert_eq!(name(Some("roberta-base"), Some("zh")).unwrap(), "FacebookAI/roberta-base");
        assert!(name(None, Some("english")).is_err());
    }
}
