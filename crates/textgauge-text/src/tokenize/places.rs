//! Where other tools keep the dictionaries and models of their tokenizers.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// sacreBLEU's names for SentencePiece models, and the files that it downloads for them.
const SACREBLEU_MODELS: [(&str, &str); 3] = [
    ("flores101", "sacrebleu_tokenizer_spm.model"),
    ("flores200", "flores200sacrebleuspm"),
    ("spBLEU-1K", "spbleu-1k_tokenizer_spm.model"),
];

static PACKAGE_FINDER: OnceLock<fn(&str) -> Option<PathBuf>> = OnceLock::new();

/// Lets MeCab's dictionaries be found in Python's packages: `finder` gives the folder of the
/// package of a name, if it is installed. Only the first call has an effect.
pub fn find_packages_with(finder: fn(&str) -> Option<PathBuf>) {
    PACKAGE_FINDER.get_or_init(|| finder);
}

pub(super) fn dictionary_in_package(package: &str) -> Option<PathBuf> {
    Some(PACKAGE_FINDER.get()?(package)?.join("dicdir"))
}

/// Where sacreBLEU keeps a model, if `name` is its name for one.
pub(super) fn cached_by_sacrebleu(name: &Path) -> Option<PathBuf> {
    let (_, file) = SACREBLEU_MODELS.iter().find(|(known, _)| name == Path::new(known))?;
    let usual = || env::home_dir().unwrap_or_default().join(".sacrebleu");
    Some(env::var_os("SACREBLEU").map_or_else(usual, PathBuf::from).join("models").join(file))
}
