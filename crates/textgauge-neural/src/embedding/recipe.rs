//! How the files of sentence-transformers say that a text becomes a vector.

use std::sync::Arc;

use serde_json::Value;
use textgauge_core::Result;

use super::pooling::Pooling;
use crate::architectures::{Parsed, Settings};
use crate::files::read_json;
use crate::hub::is_file_name;
use crate::math::{Activation, normalize};
use crate::model::{self, CONFIG, Design, EncoderModel, Opened, Repository};
use crate::transformer::{Head, Loader};
use crate::weights::Tensors;

const MODULES: &str = "modules.json";
const READING: &str = "sentence_bert_config.json";
const PROMPTS: &str = "config_sentence_transformers.json";

pub(super) struct Recipe {
    pub(super) model: EncoderModel,
    pub(super) prompt: String,
    pub(super) max_tokens: usize,
    lowercases: bool,
    pooling: Vec<Pooling>,
    pools_prompt: bool,
    after_pooling: Vec<Step>,
}

enum Step {
    Dense(Head),
    Normalize,
}

/// An entry of `modules.json`.
struct Module<'a> {
    class: &'a str,
    folder: &'a str,
}

impl Recipe {
    pub(super) fn open(name: &str, revision: Option<&str>) -> Result<Arc<Opened<Self>>> {
        model::open(name, revision, || {
            let mut repository = Repository::open(name, revision, CONFIG)?;
            Ok((Self::read(&mut repository)?, repository))
        })
    }

    fn read(repository: &mut Repository) -> Result<Self> {
        let name = repository.name.clone();
        let refuse = |problem| textgauge_core::Error::file(&name, None, problem);
        let design = Design::read(repository)?;
        // Fetched before the weights, so that a cache that has the weights is known to be complete.
        let mut json = |file| repository.signed_json(file, "model.safetensors");
        let modules = json(MODULES)?;
        let prompts = json(PROMPTS)?;
        let tokenizer = json("tokenizer_config.json")?;
        let reading = Settings { file: READING, values: &json(READING)? };
        let modules = modules_in(&modules).map_err(refuse)?;

        // A plain encoder has no modules, and its tokens' mean is taken.
        let pooling = modules.first().map(|module| module.settings(repository)).transpose()?;
        let pooling =
            Settings { file: "pooling's config.json", values: &pooling.unwrap_or_default() };
        let ways = Pooling::all_in(pooling).map_err(refuse)?;
        let mut width = design.shape.width * ways.len();
        let steps = modules.iter().skip(1).map(|module| module.step(repository, &mut width));
        let after_pooling = steps.collect::<Result<_>>()?;

        let context = design.shape.context;
        let usual = tokenizer["model_max_length"].as_u64().map_or(context, |most| most as usize);
        Ok(Self {
            prompt: usual_prompt(&name, &prompts).into(),
            max_tokens: reading.size("max_seq_length", Some(usual)).map_err(refuse)?.min(context),
            lowercases: reading.switch("do_lower_case", false).map_err(refuse)?,
            pooling: ways,
            pools_prompt: pooling.switch("include_prompt", true).map_err(refuse)?,
            after_pooling,
            model: design.complete(repository)?,
        })
    }

    /// The ids of `text`, without markers.
    pub(super) fn ids(&self, text: &str) -> Result<Vec<u32>> {
        if self.lowercases {
            self.model.tokenizer.ids(&text.to_lowercase())
        } else {
            self.model.tokenizer.ids(text)
        }
    }

    /// How many tokens at the start of a sequence with this `prompt` are not pooled.
    pub(super) fn unpooled_tokens(&self, prompt: &str) -> Result<usize> {
        Ok(if self.pools_prompt || prompt.is_empty() { 0 } else { 1 + self.ids(prompt)?.len() })
    }

    /// A text's vector, of length 1, from the `rows` of its tokens.
    pub(super) fn unit_vector(&self, rows: &[f32], unpooled_tokens: usize) -> Vec<f32> {
        let width = self.model.shape.width;
        let skipped = unpooled_tokens.min(rows.len() / width - 1);
        let mut vector: Vec<_> =
            self.pooling.iter().flat_map(|way| way.apply(rows, width, skipped)).collect();
        for step in self.after_pooling.iter().chain([&Step::Normalize]) {
            match step {
                Step::Dense(layer) => vector = layer.apply(vector, 1),
                Step::Normalize => normalize(&mut vector),
            }
        }
        vector
    }
}

/// The modules after the transformer, of which the first is the pooling.
fn modules_in(list: &Value) -> Parsed<Vec<Module<'_>>> {
    let mut modules = Vec::new();
    for (at, values) in list.as_array().into_iter().flatten().enumerate() {
        let settings = Settings { file: MODULES, values };
        let path = settings.text("type", None)?.strip_prefix("sentence_transformers.");
        let class = path.and_then(|path| path.rsplit('.').next()).unwrap_or_default();
        let folder = settings.text("path", None)?;
        match (at, class) {
            (0, "Transformer") if folder.is_empty() => {}
            (1, "Pooling") | (2.., "Dense" | "Normalize") if is_file_name(folder) => {
                modules.push(Module { class, folder });
            }
            (0, "Transformer") | (1, "Pooling") | (2.., "Dense" | "Normalize") => {
                return Err(settings.unsupported("path"));
            }
            _ => return Err(settings.unsupported("type")),
        }
    }
    Ok(modules)
}

impl Module<'_> {
    fn settings(&self, repository: &mut Repository) -> Result<Value> {
        read_json(&repository.need(&[&format!("{}/{CONFIG}", self.folder)], "")?)
    }

    /// `width` is that of the vector before the step, and becomes that after it.
    fn step(&self, repository: &mut Repository, width: &mut usize) -> Result<Step> {
        if self.class == "Normalize" {
            return Ok(Step::Normalize);
        }
        let settings =
            Settings { file: "dense layer's config.json", values: &self.settings(repository)? };
        let shards = repository.weights(&format!("{}/", self.folder))?;
        let refuse = |problem| repository.refuse(problem);
        settings.only("use_residual", false).map_err(refuse)?;
        settings.only("module_input_name", "sentence_embedding").map_err(refuse)?;
        settings.only("module_output_name", "sentence_embedding").map_err(refuse)?;
        let outputs = settings.size("out_features", None).map_err(refuse)?;
        let has_bias = settings.switch("bias", true).map_err(refuse)?;
        let activation =
            settings.activation("activation_function", Activation::Tanh).map_err(refuse)?;
        let inputs = std::mem::replace(width, outputs);
        let tensors = Tensors::open(&repository.name, &shards)?;
        let layer = Loader::new(&tensors).joined(inputs, &[("linear", outputs)], has_bias)?;
        Ok(Step::Dense(Head(vec![(layer, activation)])))
    }
}

/// The prompt that the model `name` asks for in its `settings`, or is known to need.
fn usual_prompt<'a>(name: &str, settings: &'a Value) -> &'a str {
    let named =
        settings["default_prompt_name"].as_str().and_then(|key| settings["prompts"][key].as_str());
    let bare_name = name.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let size = bare_name.trim_start_matches("multilingual-").strip_prefix("e5-");
    let is_e5 =
        size.is_some_and(|size| ["small", "base", "large"].contains(&size.trim_end_matches("-v2")));
    named.unwrap_or(if is_e5 { "query: " } else { "" })
}
