//! "Did you mean".

use crate::columns::ColumnSpec;
use crate::options::Options;
use crate::{Error, Result};

/// Our options, each with the names that other tools have for it or for its opposite: sacreBLEU,
/// rouge-score, NLTK, Hugging Face's evaluate, TorchMetrics, bert-score, scikit-learn, seqeval,
/// RapidFuzz and KenLM. Of two lines with one name, the first that the metric has counts.
#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &[&str])] = &[
    ("stem", &["use_stemmer", "use_stemming", "stemming", "apply_stemming"]),
    ("types", &["rouge_types", "rouge_type", "rouge_keys", "metrics", "max_n", "labels"]),
    ("sentences", &["split_summaries"]),
    ("multi_reference", &["accumulate", "multi_ref", "apply_best", "apply_avg"]),
    ("stop_words", &["stopwords", "remove_stopwords"]),
    ("weight", &["weight_factor"]),
    ("max_words", &["length_limit", "word_limit"]),
    ("smooth", &["smooth_method", "smoothing_function", "smoothing"]),
    ("smooth_value", &["epsilon", "smooth_floor"]),
    ("effective_order", &["use_effective_order", "auto_reweigh"]),
    ("max_order", &["max_ngram_order", "max_ngram", "n_gram", "ngram", "ngram_range", "max_len", "max_n", "n", "order"]),
    ("min_order", &["min_len", "min_n"]),
    ("char_order", &["n_char_order", "max_len", "ngram_order", "chrf_char_order"]),
    ("word_order", &["n_word_order", "chrf_word_order"]),
    ("whitespace", &["remove_whitespace", "ignore_whitespace", "chrf_whitespace"]),
    ("tokenize", &["tokenizer", "tok", "trg_lang", "token_pattern", "analyzer"]),
    ("lowercase", &["lc", "lower", "do_lower_case", "ignore_case", "case_insensitive", "case_sensitive", "uncased"]),
    ("case_sensitive", &["lowercase", "ignore_case", "ter_case_sensitive"]),
    ("case", &["lowercase", "ignore_case", "case_insensitive", "case_sensitive"]),
    ("remove_punctuation", &["ignore_punctuation", "ignore_punct", "no_punct", "no_punctuation"]),
    ("no_punct", &["ignore_punct", "no_punctuation", "remove_punctuation"]),
    ("asian_support", &["support_zh_ja_chars"]),
    ("synonyms", &["wordnet"]),
    ("tf", &["sublinear_tf", "binary"]),
    ("idf", &["use_idf", "smooth_idf"]),
    ("unit_length", &["norm"]),
    ("model", &["model_type", "model_name", "model_name_or_path", "model_id"]),
    ("layer", &["num_layers"]),
    ("baseline", &["rescale_with_baseline", "baseline_path"]),
    ("bos", &["add_start_token", "add_bos_token"]),
    ("window", &["max_length"]),
    ("order", &["n", "max_order"]),
    ("k", &["gamma"]),
    ("padding", &["markers", "no_markers", "sentence_markers", "no_sentence_markers"]),
    ("positive", &["pos_label", "positive_label"]),
    ("labels", &["classes", "target_names"]),
    ("top_k", &["k"]),
    ("epsilon", &["eps"]),
    ("scheme", &["mode"]),
    ("max_distance", &["score_cutoff", "max_edit_distance"]),
    ("measure", &["scorer", "transpositions"]),
    ("top", &["limit"]),
    ("weights", &["sample_weight"]),
    ("gold", &["y_true"]),
    ("pred", &["y_pred"]),
    ("scores", &["y_score"]),
];

/// Options that other tools take as `None`, and where that result is here.
const NONE_MEANS: &[(&str, &str)] =
    &[("average", "each class's score is in the details, as per_class")];

/// Refuses other tools' names for the `columns` of a metric of records, and their uses of `None`.
pub(crate) fn refuse_other_tools_keywords(columns: &[ColumnSpec], given: &Options) -> Result<()> {
    let columns: Vec<_> = columns.iter().map(|column| column.name).collect();
    for (name, value) in given {
        if let Some(ours) = our_name_for(name, &columns) {
            return Err(Error::usage(format!("unknown option {name}; here it is called {ours}")));
        }
        if let Some((_, hint)) =
            NONE_MEANS.iter().find(|(option, _)| option == name && value.is_null())
        {
            return Err(Error::option(name, format!("needs a value; {hint}")));
        }
    }
    Ok(())
}

/// The one of the `known` options that another tool calls `name`.
pub fn our_name_for(name: &str, known: &[&str]) -> Option<&'static str> {
    let name = name.to_lowercase().replace('-', "_");
    let fits = |(ours, others): &&(&str, &[&str])| others.contains(&&*name) && known.contains(ours);
    OTHER_NAMES.iter().find(fits).map(|&(ours, _)| ours)
}

/// The error for a `name` that is none of the `known` ones; `what` is, say, "metric".
pub fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    const LONGEST_NAME: usize = 60;
    let known: Vec<_> = known.into_iter().collect();
    let name: String = name.chars().take(LONGEST_NAME).collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    let closest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let closest = closest.copied().filter(|closest| likeness(closest) > 0.75);
    let hint = match our_name_for(&name, &known).or(closest) {
        Some(closest) => format!("did you mean {closest}? The"),
        None => "the".into(),
    };
    Error::usage(format!("unknown {what} {name:?}; {hint} choices are {}", known.join(", ")))
}
