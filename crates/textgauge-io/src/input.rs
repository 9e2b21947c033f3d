//! A file or standard input, as bytes.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::read::MultiGzDecoder;
use textgauge_core::{Error, Result};

use crate::fork::fork;

pub(crate) type Bytes = Box<dyn Read + Send>;

/// How far a file has been read, in its own bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// Unknown for a pipe.
    pub(crate) size: Option<u64>,
    read: Arc<AtomicU64>,
}

impl Progress {
    pub(crate) fn bytes_read(&self) -> u64 {
        self.read.load(Ordering::Relaxed)
    }

    /// For a format whose rows do not lie in order: `done` of `all` rows have been read.
    #[cfg(feature = "parquet")]
    pub(crate) fn set_share(&self, done: u64, all: u64) {
        let share = done as f64 / all.max(1) as f64;
        self.read.store((self.size.unwrap_or_default() as f64 * share) as u64, Ordering::Relaxed);
    }
}

struct Counting(Bytes, Progress);

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .inspect(|&read| _ = self.1.read.fetch_add(read as u64, Ordering::Relaxed))
    }
}

/// A file that is not compressed, and can be read from any offset.
#[derive(Clone)]
pub(crate) struct OnDisk {
    pub(crate) file: Arc<File>,
    progress: Progress,
}

impl OnDisk {
    /// The bytes from `offset` on.
    pub(crate) fn bytes_from(&self, offset: u64) -> io::Result<Bytes> {
        (&*self.file).seek(SeekFrom::Start(offset))?;
        self.progress.read.store(offset, Ordering::Relaxed);
        Ok(Box::new(Counting(Box::new(self.file.clone()), self.progress.clone())))
    }
}

/// An open file, unpacked if it is gzip or Zstandard.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) progress: Progress,
    /// The first few bytes, which say what kind of file this is.
    pub(crate) magic: Vec<u8>,
    /// Whether opening the path again gives these same bytes.
    pub(crate) is_seekable: bool,
    /// That file, unless another reader shares it.
    pub(crate) on_disk: Option<OnDisk>,
    /// What follows the first bytes.
    rest: Bytes,
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let name = display_name(path);
        Self::try_open(path, &name).map_err(|cause| Error::io(name, cause))
    }

    fn try_open(path: &Path, name: &str) -> io::Result<Self> {
        if is_stdin(path) {
            return Self::of_bytes(Box::new(io::stdin()), None, name);
        }
        let file = Arc::new(File::open(path)?);
        let size = file.metadata().ok().filter(Metadata::is_file).map(|found| found.len());
        let input = Self::of_bytes(Box::new(file.clone()), size, name)?;
        let on_disk = input.is_seekable.then(|| OnDisk { file, progress: input.progress.clone() });
        Ok(Self { on_disk, ..input })
    }

    /// `size` is known only for a file on disk.
    pub(crate) fn of_bytes(bytes: Bytes, size: Option<u64>, name: &str) -> io::Result<Self> {
        let progress = Progress { size, ..Progress::default() };
        let (mut magic, mut rest) = split_magic(Box::new(Counting(bytes, progress.clone())))?;
        let unpack = unpacker(&magic);
        if let Some(unpack) = unpack {
            (magic, rest) = split_magic(unpack(Box::new(Cursor::new(magic).chain(rest)))?)?;
        }
        let is_seekable = size.is_some() && unpack.is_none();
        Ok(Self { name: name.into(), progress, magic, is_seekable, on_disk: None, rest })
    }

    /// The same content twice, though it is read and unpacked once.
    pub(crate) fn fork(self) -> [Self; 2] {
        fork(self.rest).map(|branch| Self {
            name: self.name.clone(),
            progress: self.progress.clone(),
            magic: self.magic.clone(),
            is_seekable: self.is_seekable,
            on_disk: None,
            rest: Box::new(branch),
        })
    }

    /// All the content, for a format that is not read from start to end.
    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub(crate) fn read_whole(self) -> Result<Vec<u8>> {
        let (name, mut content) = (self.name.clone(), Vec::new());
        let mut bytes = self.into_bytes(0).take(crate::MAX_UNPACKED_BYTES as u64 + 1);
        bytes.read_to_end(&mut content).map_err(|cause| Error::io(&name, cause))?;
        if bytes.limit() == 0 {
            return Err(Error::file(name, None, crate::limits::unpacks_too_large()));
        }
        Ok(content)
    }

    /// The content, without its first `skipped` bytes.
    pub(crate) fn into_bytes(mut self, skipped: usize) -> Bytes {
        self.magic.drain(..skipped);
        Box::new(Cursor::new(self.magic).chain(self.rest))
    }
}

/// The bytes of `path`, or of standard input for `-`, as they are.
pub(crate) fn raw_bytes(path: &Path) -> io::Result<Bytes> {
    Ok(if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// What unpacks a file that starts with `magic`, if it is compressed.
fn unpacker(magic: &[u8]) -> Option<fn(Bytes) -> io::Result<Bytes>> {
    match magic {
        [0x1f, 0x8b, ..] => Some(|packed| Ok(Box::new(MultiGzDecoder::new(packed)))),
        // The second is a frame to skip, with which pzstd starts its files.
        #[cfg(feature = "zstd")]
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(|packed| {
            let mut decoder = zstd::Decoder::new(packed)?;
            // Large corpora are packed with --long=31, which is refused by default.
            decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
            Ok(Box::new(decoder))
        }),
        _ => None,
    }
}

fn split_magic(bytes: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    const MAGIC_BYTES: u64 = 16;
    let (mut magic, mut start) =
        (Vec::new(), BufReader::with_capacity(64, bytes).take(MAGIC_BYTES));
    // Stopping at a line's end keeps a short line typed at a terminal from waiting for the next.
    start.read_until(b'\n', &mut magic)?;
    let ended = start.limit() > 0 && magic.last() != Some(&b'\n');
    Ok((magic, if ended { Box::new(io::empty()) } else { Box::new(start.into_inner()) }))
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn display_name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}
