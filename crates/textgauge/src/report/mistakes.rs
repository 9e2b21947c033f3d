//! Lists the responses whose answer is not right.

use serde::Serialize;
use textgauge_report::{Listing, printable};

use crate::answers::Judgement;

#[derive(Serialize)]
struct Entry<'a> {
    system: &'a str,
    id: &'a str,
    #[serde(flatten)]
    judgement: &'a Judgement,
}

/// Adds a line for a response of `system` to the problem `id`, unless it is right.
pub(super) fn list_mistake(system: &str, id: &str, judgement: &Judgement, listing: &mut Listing) {
    if judgement.is_right() {
        return;
    }
    let line = || {
        let Judgement { verdict, extracted, expected, .. } = judgement;
        let extracted = extracted.as_ref().map(|text| format!("  extracted {text}"));
        let extracted = extracted.unwrap_or_default();
        printable(&format!("{system}, problem {id}: {verdict}{extracted}  expected {expected}"))
            .into()
    };
    listing.add("mistakes", &Entry { system, id, judgement }, line);
}
