//! The same text in every file format, scored with BLEU by the whole program.

use std::process::Command;

use anyhow::Result;

use super::job::Memory;
use super::{Job, Runner, Workshop};
use crate::repository;

/// A name, and the kinds of file that convert.py writes for it: hypotheses, then any references.
type Format = (&'static str, &'static [&'static str]);

const LINES: Format = ("line files", &["hyp.txt", "ref.txt"]);
const STREAMED: [Format; 3] = [("JSON Lines", &["jsonl"]), ("CSV", &["csv"]), ("TSV", &["tsv"])];
const NAMED_IDS: Format = ("JSON Lines with ids that are no numbers", &["named.jsonl"]);
const OTHERS: [Format; 9] = [
    ("JSON Lines, gzip", &["jsonl.gz"]),
    ("JSON Lines paired by id", &["hyp.jsonl", "ref.jsonl"]),
    ("a JSON list", &["json"]),
    ("JSON keyed by id", &["keyed.json"]),
    ("Parquet", &["parquet"]),
    ("a workbook", &["xlsx"]),
    ("Kaldi", &["hyp.kaldi", "ref.kaldi"]),
    ("trn", &["hyp.trn", "ref.trn"]),
    ("fairseq", &["fairseq"]),
];

/// A name, the files' prefix and the system. Each has 2,037 segments.
type Language = (&'static str, &'static str, &'static str);

const GERMAN: Language = ("German", "wmt22.en-de", "Online-W");
const CHINESE: Language = ("Chinese", "wmt22.en-zh", "Online-B");

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let (program, python) = (shop.program()?, shop.peers()?.join("python"));
    let files = |(_, kinds): Format, (_, set, system): Language, times: usize| -> Result<_> {
        let mut args = Vec::new();
        for (index, kind) in kinds.iter().enumerate() {
            let path = shop.input(&format!("io-{set}-{times}.{kind}"), |path| {
                let mut convert = Command::new(&python);
                convert.arg(repository::root().join("xtask/bench/io/convert.py"));
                convert.args([kind, &*times.to_string()]);
                convert.args(
                    [system, "refA"].map(|side| shop.corpus(&format!("mt/{set}.{side}.txt"))),
                );
                repository::run(convert.arg(path))
            })?;
            args.extend((index > 0).then(|| "-r".into()));
            args.push(path);
        }
        if kinds[0].ends_with("kaldi") {
            args.push("--format=kaldi".into());
        }
        Ok(args)
    };
    let bleu = |format, language, times| -> Result<Runner> {
        Ok(program.args(["bleu", "--json", "--threads", "1"]).args(files(format, language, times)?))
    };

    let mut jobs = Vec::new();
    for format in STREAMED {
        for language in [GERMAN, CHINESE] {
            let job = Job::new(format!("{}, {}, 203,700 segments", format.0, language.0));
            let job = job.through("program", bleu(format, language, 100)?);
            jobs.push(
                job.against(LINES.0, bleu(LINES, language, 100)?, 0.5)
                    .memory(Memory::Megabytes(20.0)),
            );
        }
    }
    for format in [LINES].into_iter().chain(STREAMED).chain(OTHERS) {
        let job = Job::new(format!("Ten times the input: {}", format.0));
        // Just over a twelfth.
        let job = job.against("20,370 segments", bleu(format, GERMAN, 10)?, 0.084);
        jobs.push(job.through("program", bleu(format, GERMAN, 100)?));
    }
    let worker = shop.example("serial_share")?;
    let serial_share = |format: Format| -> Result<Job> {
        let job = Job::new(format!("Many cores: {}", format.0));
        Ok(job.through("Rust", worker.args(files(format, GERMAN, 100)?)))
    };
    for format in [LINES].into_iter().chain(STREAMED).chain([NAMED_IDS]) {
        jobs.push(serial_share(format)?.serial_under(0.05));
    }
    for format in OTHERS {
        jobs.push(serial_share(format)?);
    }
    Ok(jobs)
}
