//! A model's files, opened and checked. Only JSON files and safetensors are ever read, and neither
//! can hold code.

mod architecture;
mod markers;
mod tensors;
mod tokenizer;

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use rayon::ThreadPool;
use serde_json::Value;
use textgauge_core::files::{hash_label, read_text};
use textgauge_core::{Error, Result};
use xxhash_rust::xxh3::Xxh3;

pub(crate) use self::architecture::{Activation, Architecture, Family, Role};
pub(crate) use self::markers::Markers;
pub(crate) use self::tensors::{Tensor, Tensors};
pub(crate) use self::tokenizer::Tokenizer;
use crate::hub::{Hub, Snapshot, at, is_file_name};
use crate::transformer::Transformer;

const INDEX: &str = "model.safetensors.index.json";
const TOKENIZER: &str = "tokenizer.json";

/// A checked model, whose weights are read when they are first needed.
pub(crate) struct Model {
    /// The folder, or the name on the hub.
    name: String,
    /// What a signature calls it: the name on the hub, or a hash of the folder's files.
    pub(crate) identity: String,
    /// The commit on the hub.
    pub(crate) revision: Option<String>,
    pub(crate) architecture: Architecture,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) markers: Markers,
    tensors: Tensors,
    loaded: Mutex<Option<Arc<Transformer>>>,
}

/// What was asked for. For a folder, it changes whenever a file there does.
#[derive(PartialEq)]
struct Request {
    name: String,
    revision: Option<String>,
    files: Vec<(PathBuf, u64, Option<SystemTime>)>,
}

/// The last encoder and the last decoder, so that a loop of calls loads its model once. Locks here
/// are never waited for: in a forked child, one that another thread held stays locked.
static RECENT: Mutex<[Option<Opened>; 2]> = Mutex::new([None, None]);

type Opened = (Request, Arc<Model>);

/// Frees the last encoder and the last language model, which otherwise stay loaded for later calls.
pub fn release_models() {
    if let Ok(mut recent) = RECENT.try_lock() {
        *recent = [None, None];
    }
}

impl Model {
    /// Opens the folder `name`, or else the hub's model of that name.
    pub(crate) fn open(name: &str, revision: Option<&str>, role: Role) -> Result<Arc<Self>> {
        let path = Path::new(name);
        if path.is_file() {
            let problem = "is a file; give the folder that holds config.json, tokenizer.json and \
                           the safetensors weights";
            return Err(Error::file(name, None, problem));
        }
        if path.is_dir() && revision.is_some() {
            return Err(Error::option(
                "revision",
                format!("is for the hub, but {name} is a folder"),
            ));
        }
        let files = if path.is_dir() { list(path).map_err(at(path))? } else { Vec::new() };
        let request = Request { name: name.into(), revision: revision.map(Into::into), files };
        if let Ok(recent) = RECENT.try_lock()
            && let Some((_, model)) = recent[role as usize].as_ref().filter(|(r, _)| *r == request)
        {
            return Ok(model.clone());
        }
        let source = if path.is_dir() {
            Source::Folder(path)
        } else {
            Source::Hub(Hub::from_environment().snapshot(name, revision.unwrap_or("main"))?.into())
        };
        let model = Arc::new(Self::read(name, &source, role)?);
        if let Ok(mut recent) = RECENT.try_lock() {
            recent[role as usize] = Some((request, model.clone()));
        }
        Ok(model)
    }

    /// The config comes first, so that an unsupported model is refused before its download.
    fn read(name: &str, source: &Source, role: Role) -> Result<Self> {
        let need = |files: &[&str], remedy: &str| {
            let missing = || Error::file(name, None, format!("has no {}{remedy}", files[0]));
            source.first_of(files)?.ok_or_else(missing)
        };
        let config = need(&["config.json"], "")?;
        let architecture = Architecture::parse(&read_json(&config)?, role)
            .map_err(|problem| Error::file(name, None, problem))?;
        let settings = if role == Role::Decoder { tokenizer_settings(source)? } else { Vec::new() };
        let tokenizer_file = need(
            &[TOKENIZER],
            "; transformers writes one with AutoTokenizer.from_pretrained(…).save_pretrained(FOLDER)",
        )?;
        let weights = need(
            &["model.safetensors", INDEX],
            "; pickled weights can run code and are never read, so convert them with \
             transformers' save_pretrained(FOLDER)",
        )?;
        let shards = if weights.ends_with(INDEX) {
            let names = shard_names(&weights)?;
            names
                .iter()
                .map(|shard| need(&[shard], ", which its index lists"))
                .collect::<Result<_>>()?
        } else {
            vec![weights]
        };
        let tensors = Tensors::open(name, &shards)?;
        let tokenizer = Tokenizer::read(&tokenizer_file, architecture.vocabulary)?;
        let markers = Markers::find(&settings, &tokenizer, &architecture);
        let (identity, revision) = match source {
            Source::Folder(_) => (hash([config, tokenizer_file].iter().chain(&shards))?, None),
            Source::Hub(snapshot) => {
                snapshot.remember_branch();
                (name.into(), Some(snapshot.commit.clone()))
            }
        };
        Ok(Self {
            name: name.into(),
            identity,
            revision,
            architecture,
            tokenizer,
            markers,
            tensors,
            loaded: Mutex::default(),
        })
    }

    /// The network up to and including block `layers`.
    pub(crate) fn transformer(&self, layers: usize, pool: &ThreadPool) -> Result<Arc<Transformer>> {
        if let Ok(mut loaded) = self.loaded.try_lock()
            && let Some(kept) = loaded.take().filter(|kept| kept.layers() == layers)
        {
            return Ok(loaded.insert(kept).clone());
        }
        let load = || Transformer::load(&self.architecture, &self.tensors, layers);
        let transformer = Arc::new(pool.install(load)?);
        if let Ok(mut loaded) = self.loaded.try_lock() {
            *loaded = Some(transformer.clone());
        }
        Ok(transformer)
    }

    /// The error for an output that is NaN or infinite.
    pub(crate) fn not_finite(&self) -> Error {
        Error::file(&self.name, None, "its output is not finite, so its weights must be damaged")
    }
}

enum Source<'a> {
    Folder(&'a Path),
    Hub(Box<Snapshot>),
}

impl Source<'_> {
    fn first_of(&self, files: &[&str]) -> Result<Option<PathBuf>> {
        match self {
            Self::Folder(folder) => {
                Ok(files.iter().map(|file| folder.join(file)).find(|path| path.is_file()))
            }
            Self::Hub(snapshot) => snapshot.first_of(files),
        }
    }

    /// A JSON file that only some tokenizers come with.
    fn beside_tokenizer(&self, file: &str) -> Result<Option<Value>> {
        let path = match self {
            Self::Folder(_) => self.first_of(&[file])?,
            Self::Hub(snapshot) => snapshot.optional(file, TOKENIZER)?,
        };
        path.as_deref().map(read_json).transpose()
    }
}

/// The files that name the tokenizer's special tokens, in the order in which transformers trusts
/// them. It reads the map only beside a config of the older kind, which lists no added tokens.
fn tokenizer_settings(source: &Source) -> Result<Vec<Value>> {
    let config = source.beside_tokenizer("tokenizer_config.json")?;
    let map = match &config {
        Some(config) if config.get("added_tokens_decoder").is_some() => None,
        _ => source.beside_tokenizer("special_tokens_map.json")?,
    };
    Ok(map.into_iter().chain(config).collect())
}

fn list(folder: &Path) -> std::io::Result<Vec<(PathBuf, u64, Option<SystemTime>)>> {
    let paths = fs::read_dir(folder.canonicalize()?)?.flatten().map(|entry| entry.path());
    let is_read =
        |path: &PathBuf| path.extension().is_some_and(|e| e == "json" || e == "safetensors");
    let describe = |path: PathBuf| {
        let about = path.metadata().ok()?;
        Some((path, about.len(), about.modified().ok()))
    };
    Ok(paths.filter(is_read).filter_map(describe).collect())
}

fn read_json(path: &Path) -> Result<Value> {
    serde_json::from_str(&read_text(path)?).map_err(|cause| {
        let fault = if cause.is_eof() { "is cut off" } else { "is not JSON" };
        Error::file(path.display(), cause.line() as u64, format!("the file {fault}: {cause}"))
    })
}

fn shard_names(index: &Path) -> Result<Vec<String>> {
    let json = read_json(index)?;
    let name = |shard: &Value| shard.as_str().filter(|name| is_file_name(name)).map(String::from);
    let names = json["weight_map"].as_object().and_then(|map| map.values().map(name).collect());
    let mut names: Vec<_> = names.ok_or_else(|| {
        Error::file(index.display(), None, "its weight_map must name files in the same folder")
    })?;
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

fn hash<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<String> {
    let mut hash = Xxh3::new();
    for path in paths {
        let read =
            File::open(path).and_then(|file| for_each_block(&file, |block| hash.update(block)));
        read.map_err(at(path))?;
    }
    Ok(hash_label(hash.digest()))
}

/// Shows `visit` all of `file`, a block at a time.
pub(crate) fn for_each_block(mut file: &File, mut visit: impl FnMut(&[u8])) -> std::io::Result<()> {
    let mut block = vec![0; 256 << 10];
    file.rewind()?;
    loop {
        match file.read(&mut block)? {
            0 => return Ok(()),
            count => visit(&block[..count]),
        }
    }
}
