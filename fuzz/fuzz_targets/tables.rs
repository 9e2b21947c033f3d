//! A saved table of CIDEr, TF-IDF or NIST is refused, or gives scores that are numbers.
#![no_main]

use serde_json::Value;
use textgauge::overlap::NistConfig;
use textgauge::semantic::{CiderConfig, TfidfConfig};
use textgauge::{Batch, Config, Error, Result, Threads, options, registry};
use textgauge_fuzz::{Input, check_text_metric, damage, file};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes, 6);
    let instructions = input.take_part();
    let name = input.pick(&[CiderConfig::NAME, TfidfConfig::NAME, NistConfig::NAME]);
    let is_text_damaged = input.flag();
    let (presets, mut options) = input.settings(name);
    let mut texts = input.texts(200);
    texts.extend(["a b a b c", "a b d"].map(String::from));
    let Ok(mut saved) = fit(name, &presets, &options, &Batch::of_references(&texts)) else {
        return;
    };

    if is_text_damaged {
        for &[low, high, byte] in instructions.as_chunks().0 {
            let at = usize::from(u16::from_le_bytes([low, high])) % saved.len();
            saved[at] = byte;
        }
    }
    if let Ok(mut table) = serde_json::from_slice::<Value>(&saved)
        && let Some(content) = table.get_mut("content")
    {
        damage(content, if is_text_damaged { &[] } else { instructions });
        let _ = if name == NistConfig::NAME { rehash_nist(content) } else { rehash(content) };
        saved = serde_json::to_vec(&table).unwrap();
    }

    options.insert("table".into(), file("table.json", saved).to_str().into());
    let metric = registry::find(name).unwrap().build(&presets, &options);
    // Otherwise the hash is no longer made as it is here, and no damage gets past it.
    assert!(!matches!(&metric, Err(Error::File { .. }) if instructions.is_empty()));
    let Ok(metric) = metric else { return };
    let mut batch = Batch::new(1, 2 * texts.len());
    for (text, other) in texts.iter().zip(texts.iter().rev()) {
        batch.push([&**text], [&**text]);
        batch.push([&**text], [&**other]);
    }
    check_text_metric(&metric, &batch);
});

fn fit(name: &str, presets: &[String], given: &options::Options, texts: &Batch) -> Result<Vec<u8>> {
    let mut saved = Vec::new();
    match name {
        CiderConfig::NAME => options::resolve::<CiderConfig>(presets, given)?
            .fit_table(texts, Threads::ONE)?
            .write(&mut saved),
        TfidfConfig::NAME => options::resolve::<TfidfConfig>(presets, given)?
            .fit_table(texts, Threads::ONE)?
            .write(&mut saved),
        _ => options::resolve::<NistConfig>(presets, given)?.fit_table(texts)?.write(&mut saved),
    }
    .unwrap();
    Ok(saved)
}

fn label(hash: u64) -> Value {
    format!("xxh3-{hash:016x}").into()
}

/// Gives a table the hash of its content, which would otherwise keep all damage from the metric.
fn rehash_nist(table: &mut Value) -> Option<()> {
    *table.get_mut("hash")? = "".into();
    table["hash"] = label(xxh3_64(table.to_string().as_bytes()));
    Some(())
}

/// The same for a table of document frequencies, whose hash is a sum over its n-grams.
fn rehash(table: &mut Value) -> Option<()> {
    let mix = |a: u64, b: u64| xxh3_64_with_seed(&a.to_le_bytes(), b);
    let (mut spellings, mut sum) = (Vec::new(), 0u64);
    for entry in table[1].as_array()?.iter().chain(table[2].as_array()?) {
        let of_id = |id: &Value| spellings.get((id.as_u64()? as usize).checked_sub(1)?).copied();
        let (spelling, frequency) = match entry[0].as_str() {
            Some(word) => (xxh3_64(word.as_bytes()), &entry[1]),
            None => (mix(of_id(&entry[0])?, of_id(&entry[1])?), &entry[2]),
        };
        sum = sum.wrapping_add(mix(spelling, frequency.as_u64()?));
        spellings.push(spelling);
    }
    *table[0].get_mut("hash")? = Value::Null;
    table[0]["hash"] = label(xxh3_64_with_seed(table[0].to_string().as_bytes(), sum));
    Some(())
}
