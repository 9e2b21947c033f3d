//! The jobs of METEOR, CIDEr and TF-IDF.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::job::{Memory, races};
use super::runner::Runner;
use super::{Job, Workshop};
use crate::repository;

pub(super) fn jobs(shop: &Workshop) -> Result<Vec<Job>> {
    let worker = shop.python_worker()?.env("NLTK_DATA", shop.input("nltk_data", copy_wordnet)?);
    let worker = worker.env("SACREEOS", install_sacreeos(shop)?);
    let captions = |files: &[&str]| -> Vec<String> {
        files.iter().map(|file| shop.corpus(&format!("captions/{file}.json"))).collect()
    };
    // The worker takes the tool, the job and the files.
    let by = |tool: &str, job: &str, files: &[String]| worker.args([tool, job]).args(files);
    let race = races(&worker);

    let flickr = captions(&["flickr5k_human", "flickr5k_refs4"]);
    let translations = ["Online-G", "refA", "refB"];
    let translations = translations.map(|part| shop.corpus(&format!("mt/wmt22.zh-en.{part}.txt")));
    let mut jobs = Vec::new();
    for (set, files) in [
        ("5,000 captions", &flickr[..]),
        ("translations, 1 reference", &translations[..2]),
        ("translations, 2 references", &translations),
    ] {
        jobs.push(race(&format!("METEOR, preset nltk, {set}"), "meteor", files, "nltk", 100.0));
        // Their scores differ by design, so they only have to agree on the number of segments.
        jobs.push(
            Job::new(format!("METEOR by default, {set}"))
                .through("Python", by("textgauge", "meteor-default", files))
                .against("preset nltk", by("textgauge", "meteor-preset", files), 0.5),
        );
    }
    let samples = ["up_down", "unified_vlp", "vinvl_base", "vinvl_large", "human", "refs4"];
    let samples = samples.map(|name| shop.corpus(&format!("captions/coco500_{name}.json")));
    let rewards = [&samples[..], &flickr[1..]].concat();
    jobs.extend([
        race("CIDEr-D, 5,000 images, with fitting", "cider", &flickr, "pycocoevalcap", 100.0)
            .through("program", cider_program(shop, &flickr)?),
        Job::new("CIDEr-D under Dask, 100 partitions")
            .through("Python", by("dask", "100", &flickr))
            .against("10 partitions", by("dask", "10", &flickr), 1.0 / 1.5),
        race(
            "CIDEr-D rewards, 50 images × 5 samples a call",
            "rewards",
            &rewards,
            "sacreeos",
            100.0,
        ),
        race("Meteor 1.5, 5,000 captions, once loaded", "meteor-1.5", &flickr, "jar", 5.0),
        race("Meteor 1.5, loading and one caption", "meteor-1.5-load", &flickr, "jar", 1.0),
        race("TF-IDF fit and cosine, 25,000 captions", "tfidf", &flickr, "scikit-learn", 5.0),
    ]);
    jobs.extend(long_texts(shop, &translations)?);
    Ok(jobs)
}

/// The program on the captions of two COCO `files`, as one line file for each caption of an image.
fn cider_program(shop: &Workshop, files: &[String]) -> Result<Runner> {
    let writer = shop.python_worker()?.args(["line-files"]);
    let folder =
        shop.input("caption-lines", |folder| writer.args([folder]).args(files).run().map(drop))?;
    let options = "cider --preset coco --tokenize whitespace --clean auto --threads 1 --json";
    let program = shop.program()?.args(options.split(' ')).args([format!("{folder}/0.txt")]);
    Ok(program.args((1..=4).map(|number| format!("--ref={folder}/{number}.txt"))))
}

fn long_texts(shop: &Workshop, translations: &[String]) -> Result<[Job; 2]> {
    let program = shop.program()?;
    let file = |name: &str, words: Vec<&str>| {
        shop.input(&format!("meteor-{name}.txt"), |path| Ok(fs::write(path, words.join(" "))?))
    };
    let document = |side: usize| {
        let text = fs::read_to_string(&translations[side])?;
        file(&format!("document-{side}"), text.split_whitespace().take(20_000).collect())
    };
    let job = |name: &str, hypothesis: String, reference: String| {
        let meteor = program.args(["meteor", &hypothesis, "-r", &reference, "--json"]);
        Job::new(name).through("program", meteor).memory(Memory::Megabytes(200.0))
    };
    let repeated = |times: usize| file(&format!("repeated-{times}"), vec!["word"; times]);
    Ok([
        job("METEOR, one pair of 20,000 words a side", document(0)?, document(1)?),
        job("METEOR, one word 5,000 times against 2,500", repeated(5000)?, repeated(2500)?),
    ])
}

/// Lays WordNet out as NLTK wants it. It opens two more files, which METEOR does not need.
pub(super) fn copy_wordnet(nltk_data: &Path) -> Result<()> {
    let folder = nltk_data.join("corpora/wordnet");
    fs::create_dir_all(&folder)?;
    for part in ["noun", "verb", "adj", "adv"] {
        for name in [format!("data.{part}"), format!("index.{part}"), format!("{part}.exc")] {
            fs::copy(repository::wordnet().join(&name), folder.join(name))
                .context("install Debian's wordnet-base, or set WNSEARCHDIR")?;
        }
    }
    let names: String = (0..45).map(|number| format!("{number:02}\tname\t0\n")).collect();
    fs::write(folder.join("lexnames"), names)?;
    Ok(fs::write(folder.join("index.sense"), "")?)
}

/// Apart from the other peers, since it asks for PyTorch, which its scorer does not use.
fn install_sacreeos(shop: &Workshop) -> Result<String> {
    shop.input("sacreeos-1.0.2", |folder| {
        let mut pip = Command::new(shop.peers()?.join("python"));
        pip.args(["-m", "pip", "install", "--quiet", "--no-deps", "sacreeos==1.0.2", "--target"]);
        repository::run(pip.arg(folder))
    })
}
