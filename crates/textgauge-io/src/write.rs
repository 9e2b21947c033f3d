//! Files that are written whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;
use textgauge_core::files::Draft;
use textgauge_core::message::option;
use textgauge_core::{Error, Result, message};

use crate::input::{display_name, is_stdin};

/// Writes the file at `path` through `write`; see [`Output`].
///
/// # Errors
/// If `path` is one of `inputs`, or cannot be written.
pub fn write_whole(
    path: &Path,
    inputs: &[impl AsRef<Path>],
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut output = Output::create(path, inputs)?;
    write(&mut output).map_err(|cause| output.error(cause))?;
    output.finish()
}

/// Refuses `outputs`, each given with the option that names it, of which one would replace another.
///
/// # Errors
/// If two of them are the same file.
pub fn check_distinct_outputs(outputs: &[(&str, &Path)]) -> Result<()> {
    // What goes to a stream is all kept, one after another.
    let is_stream = |path: &Path| {
        is_stdin(path)
            || (path.exists() && !path.is_file())
            || is_open_as(path, Handle::stdout)
            || is_open_as(path, Handle::stderr)
    };
    for (at, &(name, path)) in outputs.iter().enumerate().filter(|(_, it)| !is_stream(it.1)) {
        let is_same = |other: &Path| {
            !is_stdin(other) && (resolved(path) == resolved(other) || is_same_file(path, other))
        };
        if let Some((earlier, _)) = outputs[..at].iter().find(|(_, other)| is_same(other)) {
            let problem = message!(
                "{} would overwrite what {} writes; choose another name",
                option(name),
                option(earlier)
            );
            return Err(Error::file(display_name(path), None, problem));
        }
    }
    Ok(())
}

/// The one spelling of a path whose file need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    /// Links may lead in a circle.
    const MOST_LINKS: usize = 40;
    let start = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let end =
        std::iter::successors(Some(start), follow).take(MOST_LINKS).last().unwrap_or_default();
    let in_real_folder = || Some(end.parent()?.canonicalize().ok()?.join(end.file_name()?));
    in_real_folder().unwrap_or(end)
}

/// A buffered file that appears under its name only when [finished](Self::finish).
///
/// A name that ends in `.gz` is compressed. A symbolic link is followed. Standard output (`-`), a
/// device or a pipe is written to as it is, and never replaced.
pub struct Output {
    name: String,
    writer: BufWriter<Sink>,
    draft: Draft,
}

enum Sink {
    Plain(Box<dyn Write + Send>),
    Gzip(Box<GzEncoder<Box<dyn Write + Send>>>),
}

impl Output {
    /// Starts the file, unless it is one of `inputs` under any name. Do this before long work, so
    /// that a wrong path fails early.
    ///
    /// # Errors
    /// If `path` is one of `inputs`, or no file can be made there.
    pub fn create(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        Self::start(
            path,
            inputs,
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz")),
        )
    }

    /// As [`create`](Self::create), for a caller that does any compressing itself.
    ///
    /// # Errors
    /// If `path` is one of `inputs`, or no file can be made there.
    pub fn create_verbatim(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        Self::start(path, inputs, false)
    }

    fn start(path: &Path, inputs: &[impl AsRef<Path>], compress: bool) -> Result<Self> {
        let name = if is_stdin(path) { "standard output".into() } else { display_name(path) };
        if let Some(input) = inputs.iter().find(|input| is_same_file(path, input.as_ref())) {
            let input = display_name(input.as_ref());
            let problem = format!("this would overwrite the input {input}; choose another name");
            return Err(Error::file(name, None, problem));
        }
        let (file, draft) = open(path).map_err(|cause| Error::io(&name, cause))?;
        let sink = if compress {
            Sink::Gzip(Box::new(GzEncoder::new(file, Compression::default())))
        } else {
            Sink::Plain(file)
        };
        Ok(Self { name, writer: BufWriter::with_capacity(64 << 10, sink), draft })
    }

    /// A failure to write this file.
    pub fn error(&self, cause: io::Error) -> Error {
        Error::io(&self.name, cause)
    }

    /// Puts the file in place. Dropping it instead leaves whatever was there.
    ///
    /// # Errors
    /// If the rest cannot be written, or the file cannot be renamed.
    pub fn finish(self) -> Result<()> {
        let finish = || {
            match self.writer.into_inner()? {
                Sink::Plain(mut file) => file.flush()?,
                Sink::Gzip(encoder) => encoder.finish()?.flush()?,
            }
            self.draft.finish()
        };
        finish().map_err(|cause| Error::io(self.name, cause))
    }
}

fn open(path: &Path) -> io::Result<(Box<dyn Write + Send>, Draft)> {
    // /dev/stdout leads to a plain file when the shell has sent the output to one.
    if is_stdin(path) || is_open_as(path, Handle::stdout) {
        return Ok((Box::new(io::stdout()), Draft::default()));
    }
    if is_open_as(path, Handle::stderr) {
        return Ok((Box::new(io::stderr()), Draft::default()));
    }
    Draft::start(path).map(|(file, draft)| (Box::new(file) as _, draft))
}

fn is_same_file(output: &Path, input: &Path) -> bool {
    if is_stdin(input) {
        return is_open_as(output, Handle::stdin);
    }
    input.is_file() && is_open_as(output, || Handle::from_path(input))
}

/// Only plain files are compared, because opening a named pipe waits for its other end.
fn is_open_as(path: &Path, other: impl FnOnce() -> io::Result<Handle>) -> bool {
    !is_stdin(path)
        && path.is_file()
        && matches!((Handle::from_path(path), other()), (Ok(one), Ok(other)) if one == other)
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(file) => file,
            Self::Gzip(encoder) => encoder,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
