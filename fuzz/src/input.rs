//! One input of a fuzzer: a fixed number of bytes that choose options, then files or texts.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use arbitrary::Unstructured;
use serde_json::Value;
use textgauge::io::{Missing, ReadOptions};
use textgauge::options::{Kind, OptionInfo, Options};
use textgauge::{AnyTextMetric, Batch, Config, registry};

use crate::unpack::{edited, to_text, unpack};

/// The script `seed` puts this many zeros before each sample. Zero makes the plainest choice.
const CHOICE_BYTES: usize = 32;
/// ASCII's file separator.
const BETWEEN_PARTS: u8 = 0x1C;

/// Choices, and the parts that follow them.
pub struct Input<'a> {
    choices: Unstructured<'a>,
    parts: Vec<&'a [u8]>,
}

impl<'a> Input<'a> {
    /// Reads `bytes` as at most `most_parts` parts, and at least one.
    pub fn new(bytes: &'a [u8], most_parts: usize) -> Self {
        let (choices, rest) = bytes.split_at(CHOICE_BYTES.min(bytes.len()));
        let parts = rest.splitn(most_parts, |&byte| byte == BETWEEN_PARTS).collect();
        Self { choices: Unstructured::new(choices), parts }
    }

    /// Yes or no.
    pub fn flag(&mut self) -> bool {
        self.choices.arbitrary().unwrap()
    }

    /// A number in `range`.
    pub fn number(&mut self, range: RangeInclusive<usize>) -> usize {
        self.choices.int_in_range(range).unwrap()
    }

    /// One of `items`.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.choices.choose(items).unwrap().clone()
    }

    /// The costs of an insertion, a deletion and a substitution.
    pub fn weights(&mut self) -> [u16; 3] {
        [(); 3].map(|()| self.pick(&[1, 2, 3, 4, 0, 7, 300, u16::MAX]))
    }

    /// Removes the first part and gives it as it is.
    pub fn take_part(&mut self) -> &'a [u8] {
        let part = self.parts.remove(0);
        self.parts.resize(self.parts.len().max(1), &[]);
        part
    }

    /// Each part as a file's content. Binary files would not survive unpacking, so that is a choice.
    pub fn files(&mut self) -> Vec<Vec<u8>> {
        // Readers work in blocks of up to 64 KiB.
        if self.flag() {
            self.unpacked(70_000)
        } else {
            self.parts.iter().map(|part| part.to_vec()).collect()
        }
    }

    /// Each part, which its instructions lengthen to about `most_bytes` at most.
    pub fn unpacked(&self, most_bytes: usize) -> Vec<Vec<u8>> {
        self.parts.iter().map(|part| unpack(part, most_bytes)).collect()
    }

    /// The same as texts.
    pub fn texts(&self, most_bytes: usize) -> Vec<String> {
        self.unpacked(most_bytes).iter().map(|part| to_text(part)).collect()
    }

    /// The same, but the last text may be a copy of the first that its part says how to edit.
    pub fn related_texts(&mut self, most_bytes: usize) -> Vec<String> {
        let mut texts = self.texts(most_bytes);
        if let [first, .., last] = &mut texts[..]
            && self.flag()
        {
            *last = edited(first, self.parts[self.parts.len() - 1]);
        }
        texts
    }

    /// How to read files, but for their format.
    pub fn read_options(&mut self) -> ReadOptions {
        let mut name = |names: &[&str]| {
            let chosen = self.number(0..=2 * names.len()).checked_sub(names.len() + 1);
            chosen.map(|at| names[at].to_owned())
        };
        ReadOptions {
            encoding: name(&["gbk", "utf-16le", "latin1", "shift_jis"]),
            hyp_field: name(&["1", "hyp", "text", "choices.0.text", "a[-1].b"]),
            ref_fields: name(&["2", "ref", "target", "a.0"]).into_iter().collect(),
            id_field: name(&["3", "id", "ref"]),
            group_field: name(&["1", "id", "group", "a"]),
            no_header: self.flag(),
            missing: self.pick(&[Missing::Error, Missing::Empty, Missing::Skip]),
            by_position: self.flag(),
            strip_think: self.flag(),
            without_references: self.flag(),
            ..ReadOptions::default()
        }
    }

    /// A preset of the metric called `name` or none, and values for some of its options. Options
    /// that name files are left out.
    pub fn settings(&mut self, name: &'static str) -> (Vec<String>, Options) {
        thread_local!(static KNOWN: RefCell<HashMap<&'static str, Vec<OptionInfo>>> = RefCell::default());
        let entry = registry::find(name).unwrap();
        let presets = entry.presets();
        let preset = self.number(0..=presets.len()).checked_sub(1);
        let options = KNOWN.with_borrow_mut(|known| {
            let known = known.entry(name).or_insert_with(|| entry.describe().options);
            let choose = |option: &OptionInfo| {
                let code = self.number(0..=255).checked_sub(128)?;
                Some((option.name.clone(), value(&option.kind, code)?))
            };
            known.iter().filter_map(choose).collect()
        });
        (preset.map(|at| presets[at].name.into()).into_iter().collect(), options)
    }

    /// A config with any [`settings`](Self::settings), unless they are refused.
    pub fn config<C: Config>(&mut self) -> Option<C> {
        let (presets, options) = self.settings(C::NAME);
        textgauge::options::resolve(&presets, &options).ok()
    }

    /// One of the text metrics in `names` with any [`settings`](Self::settings), unless they are
    /// refused.
    pub fn text_metric(&mut self, names: &[&'static str]) -> Option<Arc<dyn AnyTextMetric>> {
        let name = self.pick(names);
        let (presets, options) = self.settings(name);
        registry::find(name).unwrap().build(&presets, &options).ok()
    }

    /// Any [`text_metric`](Self::text_metric) gives numbers for the first text against the others,
    /// and for the last against the first.
    pub fn check_any(&mut self, names: &[&'static str], texts: &[String]) {
        let Some(metric) = self.text_metric(names) else { return };
        let mut batch = Batch::new(1, 2);
        batch.push([&*texts[0]], texts[1..].iter().map(|text| &**text));
        batch.push([&*texts[texts.len() - 1]], [&*texts[0]]);
        crate::check_text_metric(&metric, &batch);
    }
}

fn value(kind: &Kind, code: usize) -> Option<Value> {
    const INTEGERS: [u64; 12] = [1, 2, 3, 4, 5, 6, 9, 32, 0, 1000, 1 << 32, u64::MAX];
    const NUMBERS: [f64; 12] =
        [1.0, 0.5, 2.0, 1.2, 0.0, -1.0, 1e-9, 50.0, 1e9, 1e-300, 1e300, f64::MAX];
    Some(match kind {
        Kind::Switch => (code % 2 == 1).into(),
        Kind::Integer | Kind::Any => INTEGERS[code % INTEGERS.len()].into(),
        Kind::Number => NUMBERS[code % NUMBERS.len()].into(),
        Kind::Choice(choices) => choices[code % choices.len()].name.clone().into(),
        Kind::List(item) => {
            (0..code % 4).map(|at| value(item, code >> (2 + at))).collect::<Option<_>>()?
        }
        Kind::Text => return None,
    })
}
