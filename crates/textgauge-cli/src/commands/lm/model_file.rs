//! The file that `lm train` and `lm compile` write.

use std::path::Path;

use serde_json::Value;
use textgauge::lm::{Control, ModelFormat, NgramModel};
use textgauge::{Error, Result};
use textgauge_io::Output;
use textgauge_report::printable;

use crate::output::print;

pub(super) struct ModelFile {
    output: Output,
    destination: Destination,
}

pub(super) struct Destination {
    name: String,
    is_stdout: bool,
    json: bool,
}

impl ModelFile {
    /// Starts the file, so that a wrong `path` fails before the long work.
    pub(super) fn create(path: &Path, inputs: &[impl AsRef<Path>], json: bool) -> Result<Self> {
        let is_stdout = ["-", "/dev/stdout"].map(Path::new).contains(&path);
        if is_stdout && json {
            return Err(Error::usage("--json and the model cannot both go to standard output"));
        }
        let name = if is_stdout { "standard output".into() } else { path.display().to_string() };
        let output = Output::create_verbatim(path, inputs)?;
        Ok(Self { output, destination: Destination { name, is_stdout, json } })
    }

    pub(super) fn write(
        mut self,
        model: &NgramModel,
        format: ModelFormat,
        control: Control,
    ) -> Result<Destination> {
        model.write(format, &mut self.output, &self.destination.name, control)?;
        self.output.finish()?;
        Ok(self.destination)
    }
}

impl Destination {
    /// Says where the model went, in a JSON `report` or below a `summary`.
    pub(super) fn announce(
        self,
        model: &NgramModel,
        mut report: Value,
        summary: &str,
    ) -> Result<()> {
        if self.json {
            report["model"] = self.name.into();
            report["hash"] = model.hash().into();
            print(|out| writeln!(out, "{report}"))
        } else if self.is_stdout {
            Ok(())
        } else {
            print(|out| writeln!(out, "{summary}Wrote {}.", printable(&self.name)))
        }
    }
}
