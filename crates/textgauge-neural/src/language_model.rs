//! The log probabilities that a transformer gives to the tokens of texts.

use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::{AsControl, Config, Dependency, Error, Preset, Result, Signature};

use crate::architectures::Decoder;
use crate::model::{self, CONFIG, Design, Kept, Markers, Model, Opened, Repository};
use crate::runner::Runner;
use crate::transformer::{OutputLayer, Workspace, packs};

/// Some models take 100,000 tokens at once, but on a CPU that would take hours.
const USUAL_WINDOW: usize = 1024;

/// Perplexity under a transformer language model: GPT-2, Llama, SmolLM2 or Qwen, on the CPU.
///
/// A text longer than the window is scored in overlapping windows, in which every token counts
/// once. The values agree with those of transformers in single precision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TransformerConfig {
    /// A folder that holds the model, or its name on the Hugging Face Hub.
    pub model: String,
    /// The model's branch, tag or commit on the hub: by default main.
    pub revision: Option<String>,
    /// The most tokens that the model sees at once: by default 1024, or its limit if that is lower.
    pub window: Option<usize>,
    /// How many tokens each window lies after the one before: by default half a window.
    pub stride: Option<usize>,
    /// Start each text with the model's start token. Without it, the first token is not scored.
    pub bos: bool,
    /// End each text with the model's end token, and score that too.
    pub eos: bool,
    /// The start token, as the vocabulary spells it: by default the tokenizer's, or else that of
    /// config.json, or else the end token.
    pub bos_token: Option<String>,
    /// The end token, as the vocabulary spells it: by default the tokenizer's, or else that of
    /// config.json.
    pub eos_token: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

impl Default for TransformerConfig {
    fn default() -> Self {
        Self {
            model: "openai-community/gpt2".into(),
            revision: None,
            window: None,
            stride: None,
            bos: true,
            eos: false,
            bos_token: None,
            eos_token: None,
            _extensible: Default::default(),
        }
    }
}

impl Config for TransformerConfig {
    const NAME: &'static str = "transformer";
    const REVISION: u32 = 2;
    const PRESETS: &'static [Preset<Self>] = &[];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("bos_token", "bos to be on", |config| config.bos),
        Dependency::new("eos_token", "eos to be on", |config| config.eos),
    ];
    const SYSTEM_FIELDS: &'static [&'static str] = &["model", "revision", "bos_token", "eos_token"];
}

impl TransformerConfig {
    /// Opens the model, downloading it if need be, and checks the options against it.
    ///
    /// # Errors
    /// If the model cannot be fetched or read, is of an unknown architecture, or an option does not
    /// suit it.
    pub fn load(&self) -> Result<LanguageModel> {
        let files = Files::open(&self.model, self.revision.as_deref())?;
        let model = &files.model;
        let shape = &model.shape;
        let window = self.window.unwrap_or(USUAL_WINDOW.min(shape.context));
        if !(2..=shape.context).contains(&window) {
            let problem = format!("must be from 2 to {}, the model's limit", shape.context);
            return Err(Error::option("window", problem));
        }
        let stride = self.stride.unwrap_or(window / 2);
        if !(1..window).contains(&stride) {
            let problem = format!(
                "must be from 1 to {}, so that windows overlap and every token has context",
                window - 1
            );
            return Err(Error::option("stride", problem));
        }
        let marker = |option, given: Option<&str>, usual: Option<u32>| {
            let (id, problem) = match given {
                Some(token) => (model.tokenizer.id(token), "is no token of this model"),
                None => (usual, "must be given, as the model's files name no such token"),
            };
            id.ok_or_else(|| Error::option(option, problem))
        };
        let start = marker("bos_token", self.bos_token.as_deref(), files.markers.start);
        let end = marker("eos_token", self.eos_token.as_deref(), files.markers.end);
        let bos = self.bos.then_some(start).transpose()?;
        let eos = self.eos.then_some(end).transpose()?;
        Ok(LanguageModel {
            signature: Signature::of(&Self {
                model: files.identity.name.clone(),
                revision: files.identity.revision.clone(),
                window: Some(window),
                stride: Some(stride),
                bos_token: bos.and_then(|id| model.tokenizer.token(id)),
                eos_token: eos.and_then(|id| model.tokenizer.token(id)),
                ..self.clone()
            }),
            bos,
            eos,
            window,
            stride,
            files,
        })
    }
}

/// What a language model's files hold.
struct Files {
    model: Model<dyn Decoder>,
    markers: Markers,
    output: Kept<(), OutputLayer>,
}

impl Files {
    fn open(name: &str, revision: Option<&str>) -> Result<Arc<Opened<Self>>> {
        model::open(name, revision, || {
            let mut repository = Repository::open(name, revision, CONFIG)?;
            let design = Design::read(&mut repository)?;
            let settings = Markers::settings(&mut repository)?;
            let model = design.complete(&mut repository)?;
            let markers = Markers::find(&settings, &model);
            Ok((Self { model, markers, output: Kept::default() }, repository))
        })
    }
}

/// A language model, and how it reads a text. [`TransformerConfig::load`] makes one.
#[derive(Clone)]
pub struct LanguageModel {
    files: Arc<Opened<Files>>,
    signature: Signature,
    window: usize,
    stride: usize,
    bos: Option<u32>,
    eos: Option<u32>,
}

/// Some ids of a text, of which the first `context` are not scored here.
struct Window {
    text: usize,
    ids: Range<usize>,
    context: usize,
}

impl LanguageModel {
    /// The model, its revision and the options.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The natural logarithm of the probability of each token of each text.
    ///
    /// `progress` hears now and then, on this thread, what share of the work is done. Neither the
    /// threads nor the other texts change a text's values.
    ///
    /// # Errors
    /// If a text cannot be tokenized, or `control` stops the work.
    pub fn log_probabilities(
        &self,
        texts: &[&str],
        control: impl AsControl,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Vec<Vec<f32>>> {
        let control = control.as_control();
        let ids = |(at, text): (usize, &&str)| self.ids(text).map_err(|error| error.in_segment(at));
        let ids: Vec<_> = texts.iter().enumerate().map(ids).collect::<Result<_>>()?;
        let windows: Vec<_> =
            ids.iter().enumerate().flat_map(|(text, ids)| self.windows(text, ids.len())).collect();
        let mut scores: Vec<_> = ids.iter().map(|ids| Vec::with_capacity(ids.len())).collect();
        let Files { model, output, .. } = &**self.files;
        Runner::scoped(control, |runner| {
            let network = model.network(model.shape.layers, runner)?;
            let output = output.get((), || {
                let weights = model.architecture.output_weights(&model.source())?;
                runner.run(|| OutputLayer::load(&weights, &model.shape))
            })?;
            let (mut space, mut done) = (Workspace::default(), 0);
            for pack in packs(&windows, |window| window.ids.len()) {
                progress(done as f64 / windows.len() as f64);
                let inputs: Vec<_> =
                    pack.iter().map(|w| (&ids[w.text][w.ids.clone()], w.context)).collect();
                let values = output.log_probabilities(&network, &inputs, &mut space, runner)?;
                model.check_finite(&values)?;
                let mut values = values.into_iter();
                for window in pack {
                    scores[window.text]
                        .extend(values.by_ref().take(window.ids.len() - window.context));
                }
                done += pack.len();
            }
            Ok(scores)
        })
    }

    /// The tokens of `text` that are scored. One that is only part of a character is spelt as in
    /// the model's vocabulary.
    ///
    /// # Errors
    /// If the text is too long, or cannot be tokenized.
    pub fn tokens(&self, text: &str) -> Result<Vec<String>> {
        Ok(self.ids(text)?.iter().skip(1).map(|&id| self.files.model.tokenizer.spell(id)).collect())
    }

    fn ids(&self, text: &str) -> Result<Vec<u32>> {
        Error::check_sizes(&[text])?;
        let mut ids = Vec::from_iter(self.bos);
        self.files.model.tokenizer.encode(text, &mut ids)?;
        ids.extend(self.eos);
        Ok(ids)
    }

    /// Each id but the first is scored in the first window that holds it.
    fn windows(&self, text: usize, len: usize) -> impl Iterator<Item = Window> {
        let mut scored = 1;
        (0..).step_by(self.stride).map_while(move |start| {
            let end = len.min(start + self.window);
            let first = std::mem::replace(&mut scored, end);
            (first < len).then(|| Window { text, ids: start..end, context: first - start })
        })
    }
}
