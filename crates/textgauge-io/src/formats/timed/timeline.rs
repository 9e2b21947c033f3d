//! Timed texts, gathered in any order and handed out in that of time.

use std::ops::Range;

use foldhash::HashMap;
use textgauge_core::Result;

use crate::Cell;
use crate::formats::{Fields, Rows};

pub(super) const FIELDS: [&str; 8] =
    ["text", "recording", "file", "channel", "speaker", "label", "start", "end"];
pub(super) const RECORDING_FIELD: usize = 1;

/// A word, a segment or a cue. What its format does not say is empty.
#[derive(Default)]
pub(super) struct Timed<'a> {
    pub(super) line: u64,
    /// The name of the audio.
    pub(super) file: &'a str,
    pub(super) channel: &'a str,
    pub(super) speaker: &'a str,
    pub(super) label: &'a str,
    /// Both in seconds.
    pub(super) start: f64,
    pub(super) end: f64,
    pub(super) text: &'a str,
}

/// Some seconds of a recording.
#[derive(Clone)]
pub(crate) struct Stretch {
    recording: String,
    seconds: Range<f64>,
}

/// A [`Timed`] whose texts lie in [`Timeline::texts`].
struct Stored {
    line: u64,
    track: usize,
    speaker: Range<usize>,
    label: Range<usize>,
    text: Range<usize>,
    seconds: Range<f64>,
}

/// One channel of one file.
struct Track {
    file: String,
    channel: String,
    /// The first track of the same file.
    first: usize,
    /// The file's name, and the channel's if the file has several.
    recording: String,
}

#[derive(Default)]
pub(super) struct Timeline {
    texts: String,
    tracks: Vec<Track>,
    /// The index of each track, by its file and then its channel.
    indices: HashMap<String, HashMap<String, usize>>,
    stored: Vec<Stored>,
    ignored: Vec<Stored>,
}

impl Timeline {
    pub(super) fn push(&mut self, timed: &Timed) {
        let stored = self.store(timed);
        self.stored.push(stored);
    }

    /// Notes that nothing is to be scored during `timed`.
    pub(super) fn push_ignored(&mut self, timed: &Timed) {
        let stored = self.store(timed);
        self.ignored.push(stored);
    }

    fn store(&mut self, timed: &Timed) -> Stored {
        let [speaker, label, text] = [timed.speaker, timed.label, timed.text].map(|text| {
            self.texts.push_str(text);
            self.texts.len() - text.len()..self.texts.len()
        });
        let track = self.track(timed.file, timed.channel);
        Stored { line: timed.line, track, speaker, label, text, seconds: timed.start..timed.end }
    }

    fn track(&mut self, file: &str, channel: &str) -> usize {
        if let Some(&known) = self.indices.get(file).and_then(|channels| channels.get(channel)) {
            return known;
        }
        let new = self.tracks.len();
        let channels = self.indices.entry(file.into()).or_default();
        let first = channels.values().next().map_or(new, |&other| self.tracks[other].first);
        channels.insert(channel.into(), new);
        let recording = file.into();
        self.tracks.push(Track { file: file.into(), channel: channel.into(), first, recording });
        new
    }

    /// The records, and the stretches that are not to be scored.
    pub(super) fn finish(self) -> (InOrder, Vec<Stretch>) {
        let Self { texts, mut tracks, indices, mut stored, ignored } = self;
        for track in tracks.iter_mut().filter(|track| indices[&track.file].len() > 1) {
            // Tools call the two sides of a call either A and B, or 1 and 2.
            let side = match track.channel.as_str() {
                "1" | "a" => "A",
                "2" | "b" => "B",
                other => other,
            };
            track.recording = format!("{}-{side}", track.file);
        }
        stored.sort_by(|one, other| {
            let by_file = tracks[one.track].first.cmp(&tracks[other.track].first);
            by_file.then(one.seconds.start.total_cmp(&other.seconds.start))
        });
        let stretch = |Stored { track, seconds, .. }| Stretch {
            recording: tracks[track].recording.clone(),
            seconds,
        };
        let ignored = ignored.into_iter().map(stretch).collect();
        (InOrder { texts, tracks, stored, taken: 0 }, ignored)
    }
}

pub(super) struct InOrder {
    texts: String,
    tracks: Vec<Track>,
    stored: Vec<Stored>,
    taken: usize,
}

impl Rows for InOrder {
    fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>> {
        let Some(stored) = self.stored.get(self.taken) else { return Ok(None) };
        self.taken += 1;
        let track = &self.tracks[stored.track];
        let [text, speaker, label] =
            [&stored.text, &stored.speaker, &stored.label].map(|span| &self.texts[span.clone()]);
        let texts = [text, &track.recording, &track.file, &track.channel, speaker, label];
        let (of_texts, of_times) = fields.cells.split_at_mut(texts.len());
        of_texts.iter_mut().zip(texts).for_each(|(cell, text)| cell.set_text(text));
        of_times.clone_from_slice(&[stored.seconds.start, stored.seconds.end].map(Cell::Float));
        Ok(Some(stored.line))
    }

    fn leave_out(&mut self, stretches: &[Stretch]) -> usize {
        let by_recording = merged(stretches);
        let all = self.stored.len();
        self.stored.retain(|Stored { track, seconds, .. }| {
            let Some(spans) = by_recording.get(&*self.tracks[*track].recording) else {
                return true;
            };
            let middle = seconds.start.midpoint(seconds.end);
            let next = spans.partition_point(|span| span.end <= middle);
            !spans.get(next).is_some_and(|span| span.contains(&middle))
        });
        all - self.stored.len()
    }
}

/// The seconds of each recording that `stretches` cover, in order and without overlaps.
fn merged(stretches: &[Stretch]) -> HashMap<&str, Vec<Range<f64>>> {
    let mut sorted = Vec::from_iter(stretches);
    sorted.sort_by(|one, other| one.seconds.start.total_cmp(&other.seconds.start));
    let mut by_recording = HashMap::<_, Vec<Range<f64>>>::default();
    for Stretch { recording, seconds } in sorted {
        let spans = by_recording.entry(recording.as_str()).or_default();
        match spans.last_mut() {
            Some(last) if seconds.start <= last.end => last.end = last.end.max(seconds.end),
            _ => spans.push(seconds.clone()),
        }
    }
    by_recording
}
