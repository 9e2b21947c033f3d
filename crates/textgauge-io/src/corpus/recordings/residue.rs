//! Cleans texts before they are joined or cut. Reasoning and control tokens are known by their place
//! at a text's ends, which they then lose.

use std::borrow::Cow;

use crate::Format;
use crate::corpus::join::Loaded;
use crate::corpus::part::{Part, Span};
use crate::message::counted;

/// Gives a text without what a model left around it. The text is borrowed if there was nothing.
pub type Cleaner<'a> = dyn Fn(&str) -> Cow<'_, str> + 'a;

/// Cleans each text of `file`, and gives a note if any changed.
pub(super) fn remove(file: &mut Loaded, cleaner: &Cleaner) -> Option<String> {
    // Its records are single words or parts of words, whose marks make sense only once joined.
    if file.source.records.format() == Format::Ctm {
        return None;
    }
    let mut changed = 0;
    let mut clean = |part: &mut Part, span: Span| {
        let Some(Cow::Owned(text)) = part.get(span).map(cleaner) else { return span };
        changed += 1;
        part.store(&text)
    };
    let part = &mut file.part;
    for at in 0..part.entries.len() {
        let hypothesis = part.entries[at].hypothesis;
        part.entries[at].hypothesis = clean(part, hypothesis);
    }
    for at in 0..part.references.len() {
        let reference = part.references[at];
        part.references[at] = clean(part, reference);
    }
    let name = file.source.records.name();
    let texts = counted(changed, "text");
    (changed > 0).then(|| format!("{name}: cleaning changed {texts} before any was joined or cut"))
}
