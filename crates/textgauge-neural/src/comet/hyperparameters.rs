//! What a COMET model's `hparams.yaml` says. What it leaves out has the default of COMET 2.2.7.

use std::path::Path;

use serde_json::{Map, Value};
use textgauge_core::files::read_text;
use textgauge_core::{Error, Result};
use yaml_rust2::{Yaml, YamlLoader};

use crate::architectures::{Parsed, Settings};
use crate::math::Activation;

pub(super) const FILE: &str = "hparams.yaml";

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// The hypothesis, the source and the reference are encoded apart.
    Regression,
    /// The hypothesis and the source are.
    Referenceless,
    /// The hypothesis is encoded together with the source, the reference or both.
    Unified { takes_source: bool, takes_references: bool },
}

impl Kind {
    pub(super) fn takes_references(self) -> bool {
        matches!(self, Self::Regression | Self::Unified { takes_references: true, .. })
    }

    pub(super) fn needs_references(self) -> bool {
        matches!(self, Self::Regression | Self::Unified { takes_source: false, .. })
    }

    pub(super) fn sequences_per_estimate(self) -> usize {
        match self {
            Self::Regression => 3,
            Self::Referenceless => 2,
            Self::Unified { .. } => 1,
        }
    }

    /// How many vectors the head sees side by side.
    pub(super) fn features(self) -> usize {
        match self {
            Self::Regression => 6,
            Self::Referenceless => 4,
            Self::Unified { .. } => 1,
        }
    }
}

/// How the vectors of a text's tokens become one.
#[derive(Clone, Copy)]
pub(super) enum Pool {
    First,
    Largest,
    Mean,
}

pub(super) struct Hyperparameters {
    pub(super) kind: Kind,
    /// The repository with the encoder's `config.json`.
    pub(super) encoder: String,
    /// The repository with its tokenizer, if that is another.
    pub(super) tokenizer: Option<&'static str>,
    /// The one layer that is used, or else all are mixed.
    pub(super) layer: Option<usize>,
    pub(super) is_sparse_mix: bool,
    pub(super) standardizes_layers: bool,
    pub(super) pool: Pool,
    pub(super) hidden_sizes: Vec<usize>,
    pub(super) activation: Activation,
    pub(super) final_activation: Activation,
}

impl Hyperparameters {
    pub(super) fn parse(values: &Value) -> Parsed<Self> {
        let settings = Settings { file: FILE, values };
        let kind = match settings.text("class_identifier", None)? {
            "regression_metric" => Kind::Regression,
            "referenceless_regression_metric" => Kind::Referenceless,
            "unified_metric" => unified_kind(settings)?,
            _ => return Err(settings.unsupported("class_identifier")),
        };
        let is_unified = matches!(kind, Kind::Unified { .. });
        let usual_encoder =
            if is_unified { "microsoft/infoxlm-large" } else { "xlm-roberta-large" };
        let usual_sizes = [if let Kind::Referenceless = kind { 2048 } else { 3072 }, 1024];
        let layer = |layer: &Value| {
            if layer == "mix" { Some(None) } else { Some(Some(layer.as_u64()? as usize)) }
        };
        let is_sparse_mix = |name: &Value| match name.as_str()? {
            "sparsemax" => Some(true),
            // The second marks models that were trained while a fault in COMET ignored the setting.
            "softmax" | "sparsemax_patch" => Some(false),
            _ => None,
        };
        Ok(Self {
            kind,
            encoder: settings.text("pretrained_model", Some(usual_encoder))?.into(),
            tokenizer: match settings.text("encoder_model", Some("XLM-RoBERTa"))? {
                "XLM-RoBERTa" => None,
                "BERT" if !is_unified => None,
                "MiniLM" => Some("xlm-roberta-base"),
                _ => return Err(settings.unsupported("encoder_model")),
            },
            layer: settings.get(
                if is_unified { "sent_layer" } else { "layer" },
                Some(None),
                layer,
            )?,
            is_sparse_mix: settings.get("layer_transformation", Some(is_unified), is_sparse_mix)?,
            standardizes_layers: settings.switch("layer_norm", true)?,
            pool: match settings.text("pool", Some("avg"))? {
                _ if is_unified => Pool::First,
                "cls" => Pool::First,
                "max" => Pool::Largest,
                "avg" => Pool::Mean,
                _ => return Err(settings.unsupported("pool")),
            },
            hidden_sizes: settings.sizes("hidden_sizes", &usual_sizes)?,
            activation: settings.activation("activations", Activation::Tanh)?,
            final_activation: settings.activation("final_activation", Activation::Identity)?,
        })
    }
}

fn unified_kind(settings: Settings) -> Parsed<Kind> {
    // Such models, as xCOMET, also score the errors that they mark.
    settings.only("word_level_training", false)?;
    let both = Kind::Unified { takes_source: true, takes_references: true };
    settings.get("input_segments", Some(both), |names| {
        let names = names.as_array()?;
        let takes_source = names.contains(&"src".into());
        let takes_references = names.contains(&"ref".into());
        (takes_source || takes_references)
            .then_some(Kind::Unified { takes_source, takes_references })
    })
}

/// The settings in the YAML file at `path`.
pub(super) fn read(path: &Path) -> Result<Map<String, Value>> {
    let text = read_text(path)?;
    let documents = YamlLoader::load_from_str(&text).map_err(|cause| {
        Error::file(
            path.display(),
            cause.marker().line() as u64,
            format!("the file is not YAML: {}", cause.info()),
        )
    })?;
    let settings = documents.first().and_then(Yaml::as_hash).into_iter().flatten();
    Ok(settings.filter_map(|(key, value)| Some((key.as_str()?.into(), as_json(value)))).collect())
}

fn as_json(value: &Yaml) -> Value {
    match value {
        Yaml::Boolean(value) => (*value).into(),
        Yaml::Integer(value) => (*value).into(),
        Yaml::String(text) | Yaml::Real(text) => text.as_str().into(),
        Yaml::Array(items) => items.iter().map(as_json).collect(),
        _ => Value::Null,
    }
}
