//! `perplexity` under transformer models.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use serde_json::{Value, json};
use textgauge::lm::{TextChunk, TextFile};
use textgauge::neural::{Scored, TransformerConfig, TransformerPerplexity, read_document};
use textgauge::options::{self, OptionInfo};
use textgauge::{Control, Error, Evaluation, Keep, Metric, Result, System};
use textgauge_report::{Section, printable};

use super::{PerplexityArgs, all_options, is_transformer};
use crate::output::print;
use crate::progress::Progress;
use crate::{Outcome, option_flags};

/// The options that become flags. `--model` is the command's own.
pub(super) fn options() -> impl Iterator<Item = OptionInfo> {
    let options = options::describe::<TransformerConfig>().options.into_iter();
    options
        .filter(|option| option.name != "model")
        .map(|option| OptionInfo { help: format!("For a transformer. {}", option.help), ..option })
}

pub(super) fn under_transformers(
    args: PerplexityArgs,
    matches: &ArgMatches,
    control: Control,
) -> Result<Outcome> {
    let (json, keep) = (matches.get_flag("json"), args.output.keep());
    let path = args.text.as_deref().expect("a model comes with a text");
    if let Some(other) = args.models.iter().find(|model| !is_transformer(model)) {
        let other = other.display();
        return Err(Error::usage(format!(
            "{other} is no transformer, so its tokens cannot be compared"
        )));
    }
    if args.models.len() > 1 && (args.per_token || args.filter.is_on()) {
        return Err(Error::usage("--per-token and filtering take a single --model"));
    }
    // The text is opened first, as a model may take minutes to download.
    let read_options = args.read_options();
    let mut tokens = TokenRows { wanted: args.per_token, json, ..TokenRows::default() };
    let evaluation = if args.document {
        if read_options.group_field.is_some() {
            return Err(Error::usage("--group-by has no effect with --document"));
        }
        let document = read_document(path, read_options.encoding.as_deref())?;
        let mut run = Run::start(&args, matches, control, Some(document.len() as u64))?;
        let scored = run.add(&[&document], document.len() as u64).map_err(|error| match error {
            Error::Segment { cause, .. } => Error::file(path.display(), None, cause),
            other => other,
        })?;
        tokens.take(&run.models[0], "1", &document, &scored[0])?;
        run.finish(Evaluation { ids: vec!["1".into()], ..Evaluation::default() })
    } else {
        let file = TextFile::open(path, args.text_field.as_deref(), &read_options)?;
        let filter = args.filter.start(path, &file, &read_options)?;
        let run = Run::start(&args, matches, control, file.records().size_hint_bytes())?;
        if let Some(filter) = filter {
            return filter.run_on(|judge| {
                run.over(file, keep, |model, chunk, scored| {
                    let perplexity = |text: &Scored| model.metric().value(&text.likelihood, 0);
                    judge(chunk, scored.iter().map(perplexity).collect())
                })
            });
        }
        run.over(file, keep, |model, chunk, scored| {
            let mut texts = scored.iter().enumerate();
            texts.try_for_each(|(at, scored)| {
                tokens.take(model, &chunk.id(at), chunk.text(at), scored)
            })
        })?
    };
    args.output.present(evaluation, tokens.finish()?, &args.inputs(), control)
}

/// The models at work.
struct Run<'a> {
    names: &'a [PathBuf],
    models: Vec<TransformerPerplexity>,
    control: Control<'a>,
    /// `None` while rows are printed, which the bar would break up.
    progress: Option<Progress>,
    bytes_done: u64,
}

impl<'a> Run<'a> {
    fn start(
        args: &'a PerplexityArgs,
        matches: &ArgMatches,
        control: Control<'a>,
        bytes: Option<u64>,
    ) -> Result<Self> {
        let open = |name: &Path| {
            let mut given = option_flags::given(&all_options(), matches);
            given.insert("model".into(), name.to_string_lossy().into());
            TransformerPerplexity::from_options(given, args.output.keep())
        };
        Ok(Self {
            names: &args.models,
            models: args.models.iter().map(|name| open(name)).collect::<Result<_>>()?,
            control,
            progress: (!args.per_token && !args.filter.is_on()).then(|| Progress::new(bytes)),
            bytes_done: 0,
        })
    }

    /// Scores `texts`, which end at byte `end` of the input, and gives the last model's view.
    fn add(&mut self, texts: &[&str], end: u64) -> Result<Vec<Scored>> {
        let start = std::mem::replace(&mut self.bytes_done, end);
        let (mut scored, each) =
            (Vec::new(), end.saturating_sub(start) as f64 / self.names.len() as f64);
        for (index, model) in self.models.iter_mut().enumerate() {
            scored = model.add(texts, self.control, &mut |share| {
                if let Some(progress) = &mut self.progress {
                    progress.advance_to(start + (each * (index as f64 + share)) as u64);
                }
            })?;
        }
        Ok(scored)
    }

    fn over(
        mut self,
        file: TextFile,
        keep: Keep,
        mut observe: impl FnMut(&TransformerPerplexity, &TextChunk, &[Scored]) -> Result<()>,
    ) -> Result<Evaluation> {
        let (mut evaluation, mut empty) =
            (Evaluation::default(), Some(file.records().error(None, "there is no text to score")));
        for chunk in file {
            let chunk = chunk?;
            let scored = self.add(&Vec::from_iter(chunk.texts()), chunk.bytes_read);
            observe(&self.models[0], &chunk, &scored.map_err(|error| chunk.locate(error))?)?;
            if keep != Keep::NOTHING {
                evaluation.add_labels(&chunk);
            }
            empty = None;
        }
        empty.map_or_else(|| Ok(self.finish(evaluation)), Err)
    }

    fn finish(self, evaluation: Evaluation) -> Evaluation {
        let system = |(name, model): (&PathBuf, TransformerPerplexity)| System {
            name: name.display().to_string(),
            measured: vec![model.finish()],
        };
        Evaluation {
            systems: self.names.iter().zip(self.models).map(system).collect(),
            ..evaluation
        }
    }
}

/// Each token's log probability: streamed as rows with tabs, or gathered for JSON.
#[derive(Default)]
struct TokenRows {
    wanted: bool,
    json: bool,
    has_header: bool,
    gathered: Vec<Value>,
}

impl TokenRows {
    fn take(
        &mut self,
        model: &TransformerPerplexity,
        id: &str,
        text: &str,
        scored: &Scored,
    ) -> Result<()> {
        if !self.wanted {
            return Ok(());
        }
        let tokens = model.model().tokens(text)?.into_iter().zip(&scored.log_probabilities);
        if self.json {
            let token = |(token, value)| json!({ "token": token, "log_probability": value });
            self.gathered.push(tokens.map(token).collect());
            return Ok(());
        }
        let mut rows = String::new();
        if !std::mem::replace(&mut self.has_header, true) {
            rows.push_str("segment\ttoken\tlog_probability\n");
        }
        for (token, value) in tokens {
            writeln!(rows, "{}\t{}\t{value}", printable(id), printable(&token))
                .expect("a string takes any text");
        }
        print(|out| out.write_all(rows.as_bytes()))
    }

    /// What is left to add to the report.
    fn finish(self) -> Result<Vec<Section>> {
        if self.has_header {
            print(|out| writeln!(out))?;
        }
        let section = Section { key: "per_token", json: self.gathered.into(), text: String::new() };
        Ok(Vec::from_iter((self.wanted && self.json).then_some(section)))
    }
}
