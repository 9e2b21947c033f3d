//! Removes half-written files when the process is told to end.

use std::ffi::c_int;
use std::io;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;
use textgauge::files::Draft;

/// From now on, a signal to end first removes the drafts of output files.
pub(crate) fn discard_drafts_on_signals() -> io::Result<()> {
    Draft::track_all();
    let ending = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new(ending)?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Dying of the signal itself tells a shell to stop its script too.
            Draft::discard_all(|| drop(emulate_default_handler(signal)));
        }
    })?;
    Ok(())
}

/// Whether the parent wants the process to outlive `signal`, as `nohup` does.
#[expect(unsafe_code, reason = "signal-hook cannot ask what a signal does at present")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
