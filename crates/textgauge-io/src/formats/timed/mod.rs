//! Formats that give each text a time: subtitles, and NIST's CTM and STM. They are read whole, and
//! their records come in the order of time.

mod markup;
mod nist;
mod subtitles;
mod timeline;

use textgauge_core::Result;

use self::timeline::{FIELDS, RECORDING_FIELD, Timeline};
use super::Opened;
use crate::Format;
use crate::window::Window;

pub(super) use self::subtitles::format_of;
pub(crate) use self::timeline::Stretch;

pub(super) fn open(mut window: Window, format: Format) -> Result<Opened> {
    let mut timeline = Timeline::default();
    let mut notes = Vec::new();
    // A field without a name is one that the format lacks.
    let lacking: &[&str] = match format {
        Format::Ctm => {
            nist::read_ctm(&mut window, &mut timeline)?;
            &["speaker", "label"]
        }
        Format::Stm => {
            nist::read_stm(&mut window, &mut timeline)?;
            &[]
        }
        _ => {
            notes.extend(subtitles::read(&mut window, &mut timeline)?);
            &["recording", "file", "channel", "label"]
        }
    };
    let names = FIELDS.map(|name| if lacking.contains(&name) { "" } else { name });
    let key = format.names_recordings().then_some(RECORDING_FIELD);
    let (rows, ignored) = timeline.finish();
    let file = Opened { bare: Some(0), key, notes, ignored, ..Opened::new(format, names) };
    Ok(file.followed_by(rows))
}
