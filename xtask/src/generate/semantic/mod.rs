//! METEOR's table of synonyms, and the notice that goes with it.

mod wordnet;

use std::path::Path;

use anyhow::Result;

use super::Generated;

pub(super) fn files() -> Result<Vec<Generated>> {
    let (database, package) =
        (crate::repository::wordnet(), Path::new("crates/textgauge-semantic"));
    Ok(vec![
        Generated { path: package.join("data/wordnet.bin"), content: wordnet::table(&database)? },
        Generated {
            path: package.join("LICENSE-WORDNET"),
            content: wordnet::notice(&database)?.into(),
        },
    ])
}
