//! Shows a METEOR alignment, then scores sampled captions with CIDEr-D from a table fitted once.

use textgauge_semantic::{
    Batch, CiderConfig, Keep, MeteorConfig, Result, TextConfig, Threads, score_batch,
};

fn main() -> Result<()> {
    let meteor = MeteorConfig::default().build()?;
    let alignment = meteor.align("two cats on the big sofa", &["a cat on the large couch"])?;
    println!("meteor {:.4}", alignment.score);
    for link in &alignment.links {
        let ours = &alignment.hypothesis[link.hypothesis];
        println!("  {ours} = {} ({:?})", alignment.reference[link.reference], link.stage);
    }

    let training = [
        ["a black cat is sitting on a red sofa", "a cat on a couch"],
        ["a dog is running on a beach", "a dog runs along the sea"],
        ["a man is riding a red bike", "a cyclist on a road"],
    ];
    let config = CiderConfig::default();
    let table = config.fit_table(&Batch::of_references(&training), Threads::Auto)?;
    let cider = config.build_with(&table)?;

    let (samples, references) = (["a dog is on a beach", "a man is on a beach"], [training[1]; 2]);
    let batch = Batch::pair(&samples, &references)?;
    let rewards = score_batch(&cider, &batch, Keep::VALUES, Threads::Auto)?.remove(0).into_first();
    println!("rewards {:.4?} ({})", rewards.per_segment.unwrap_or_default(), rewards.signature);
    Ok(())
}
