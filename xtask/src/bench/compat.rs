//! The stand-ins, each against the fastest package with its interface.

use anyhow::Result;

use super::{Job, Workshop};

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let worker = shop.python_worker()?;
    let by = |job: &str, tool: &str, files: &[String]| worker.args([job, tool]).args(files);
    let race = |name: &str, job: &str, files: &[String], peer: &str, target: f64| {
        let ours = Job::new(name).through("Python", by(job, "textgauge", files));
        ours.against(peer, by(job, peer, files), target)
    };
    let wmt = |set: &str, system: &str| {
        [system, "refA"].map(|part| shop.corpus(&format!("mt/wmt22.{set}.{part}.txt")))
    };
    let english = wmt("zh-en", "Online-G");
    let german = wmt("en-de", "Online-W");
    let cnndm = [shop.corpus("summarization/cnndm-simcls-3000.jsonl")];
    let xsum = [shop.corpus("summarization/xsum-simcls.jsonl")];
    let speech = ["rnnt.hyp", "ref"]
        .map(|part| shop.corpus(&format!("edit/librispeech_test_clean.{part}.txt")));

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
