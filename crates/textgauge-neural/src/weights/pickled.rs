//! PyTorch's files. They are pickles, which Python would run as programs. The library that reads
//! them here only builds their lists, numbers and tensors, and calls nothing that they name.

use std::collections::HashMap;
use std::path::Path;

use pytorch_reader::{PickleValue, PytorchError, PytorchReader, Tensor};
use serde_json::{Map, Value};
use textgauge_core::{Error, Result};

/// The tensors of a model's weights or, in a file named `.ckpt`, of a Lightning checkpoint.
pub(super) fn list(path: &Path) -> Result<HashMap<String, Tensor>> {
    let reader = if path.extension().is_some_and(|extension| extension == "ckpt") {
        PytorchReader::with_top_level_key(path, "state_dict")
    } else {
        PytorchReader::new(path)
    };
    Ok(reader.map_err(unreadable(path))?.into_tensors())
}

/// The settings with which the model in a Lightning checkpoint was made, if it holds them.
pub(crate) fn pickled_settings(path: &Path) -> Map<String, Value> {
    match PytorchReader::read_pickle_data(path, Some("hyper_parameters")).map(as_json) {
        Ok(Value::Object(settings)) => settings,
        _ => Map::new(),
    }
}

fn as_json(value: PickleValue) -> Value {
    match value {
        PickleValue::Bool(value) => value.into(),
        PickleValue::Int(value) => value.into(),
        PickleValue::Float(value) => value.into(),
        PickleValue::String(text) | PickleValue::Unsupported(text) => text.into(),
        PickleValue::List(items) => items.into_iter().map(as_json).collect(),
        PickleValue::Dict(items) => {
            items.into_iter().map(|(key, item)| (key, as_json(item))).collect()
        }
        PickleValue::None | PickleValue::Bytes(_) => Value::Null,
    }
}

fn unreadable(path: &Path) -> impl Fn(PytorchError) -> Error {
    move |cause| {
        let problem =
            format!("this is no whole file of PyTorch's weights ({cause}); fetch it again");
        Error::file(path.display(), None, problem)
    }
}
