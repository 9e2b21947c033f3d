//! Says what is being downloaded, with a bar at a terminal.

use std::cell::RefCell;

use textgauge::Result;
use textgauge::neural::Download;

use crate::output::tell;
use crate::progress::Progress;

thread_local! {
    static CURRENT: RefCell<Option<Progress>> = const { RefCell::new(None) };
}

pub(crate) fn show(download: &Download) -> Result<()> {
    CURRENT.with_borrow_mut(|current| {
        if download.is_over {
            *current = None;
            return;
        }
        let start = || {
            tell("note", &download.to_string());
            Progress::new(download.size)
        };
        current.get_or_insert_with(start).advance_to(download.done);
    });
    Ok(())
}
