//! Says what is being downloaded and, at a terminal, how far that and a model's work have come.

use std::cell::RefCell;

use textgauge::Result;
use textgauge::neural::{self, Download, Encoding};

use crate::output::tell;
use crate::progress::Progress;

thread_local! {
    static CURRENT: RefCell<Option<Progress>> = const { RefCell::new(None) };
}

pub(crate) fn watch() {
    neural::watch_downloads(show_download);
    neural::watch_encoding(show_encoding);
}

fn show_encoding(encoding: &Encoding) -> Result<()> {
    CURRENT.with_borrow_mut(|current| match encoding.is_over {
        true => *current = None,
        false => current.get_or_insert_with(|| Progress::new(None)).say(encoding),
    });
    Ok(())
}

fn show_download(download: &Download) -> Result<()> {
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
