//! The stand-ins, each against the fastest package with its interface.

use anyhow::Result;

use super::job::races;
use super::{Job, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let worker = shop.python_worker()?;
    let race = races(&worker);
    let english = shop.wmt22("zh-en", "Online-G");
    let german = shop.wmt22("en-de", "Online-W");
    let cnndm = [shop.corpus("summarization/cnndm-simcls-3000.jsonl")];
    let xsum = [shop.corpus("summarization/xsum-simcls.jsonl")];
    let speech = shop.librispeech();

    let program = |module: &str| {
        let runner = shop.python_module(module, |output| Ok(vec![output.trim().parse()?]));
        runner.map(|it| it.args([&german[1], "-i", &german[0], "--score-only", "--width", "10"]))
    };

    Ok(vec![
        race("sentence_bleu, English", "sentence_bleu", &english, "sacrebleu", 30.0),
        race("sentence_bleu, German", "sentence_bleu", &german, "sacrebleu", 30.0),
        race("sentence_chrf", "sentence_chrf", &german, "sacrebleu", 1.0),
        race("sentence_ter", "sentence_ter", &german, "sacrebleu", 1.0),
        race("corpus_bleu", "corpus_bleu", &german, "sacrebleu", 1.0),
        race("BLEU.compute_bleu", "compute_bleu", &[], "sacrebleu", 1.0),
        race("TercomTokenizer", "tercom", &german, "sacrebleu", 1.0),
        Job::new("sacreBLEU's program, the whole process")
            .through("Python", program("textgauge.compat.sacrebleu")?)
            .against("sacrebleu", program("sacrebleu")?, 1.0),
        race("RougeScorer, CNN/DM", "rouge", &cnndm, "rouge-score-rs", 1.5),
        race("RougeScorer, XSum", "rouge", &xsum, "rouge-score-rs", 1.5),
        race("RougeScorer, a caller's tokenizer", "rouge-tokenizer", &cnndm, "rouge-score-rs", 1.0),
        race("jiwer.wer, one pair a call", "wer", &speech, "jiwer", 1.0),
        race("jiwer.process_words, one pair a call", "alignment", &speech, "jiwer", 1.0),
        race("jiwer's transforms and displays", "displays", &speech, "jiwer", 1.0),
        race("seqeval's report, 20,000 sentences", "entities", &[], "seqeval", 1.0),
        race("seqeval's accuracy", "tag-accuracy", &[], "seqeval", 1.0),
        race("evaluate's rouge", "evaluate-rouge", &cnndm, "evaluate", 1.0),
        race("evaluate's exact_match", "evaluate-exact_match", &german, "evaluate", 1.0),
        race("evaluate's f1, 100,000 labels", "evaluate-f1", &[], "evaluate", 1.0),
    ])
}
