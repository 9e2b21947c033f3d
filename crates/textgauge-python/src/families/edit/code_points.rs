//! Python's strings as code points, which is how Python holds them.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyString;
use smallvec::SmallVec;
use textgauge::edit::LONGEST_WORD;

/// Code points, with room for a pair of sentences on the stack.
pub(super) type CodePoints = SmallVec<[u32; 512]>;

/// Appends the code points of `text`, lone surrogates included.
///
/// Asking for UTF-8 instead has Python encode the text and keep the copy, only for us to decode it
/// again, which for a pair of sentences takes longer than their distance.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn append(text: &Bound<'_, PyString>, points: &mut CodePoints) -> PyResult<()> {
    // SAFETY: `text` is a live string, and this thread is attached to the interpreter.
    let len = unsafe { ffi::PyUnicode_GetLength(text.as_ptr()) };
    let count = usize::try_from(len).map_err(|_| PyErr::fetch(text.py()))?;
    points.reserve(count);
    let start = points.len();
    // SAFETY: there is room for `len` more items, and Python writes no more than it is told. It
    // has written exactly that many unless it returns null, since strings never change.
    unsafe {
        if ffi::PyUnicode_AsUCS4(text.as_ptr(), points.as_mut_ptr().add(start), len, 0).is_null() {
            return Err(PyErr::fetch(text.py()));
        }
        points.set_len(start + count);
    }
    Ok(())
}

/// Whether `text` is short and starts as ASCII. Such words are quickest as UTF-8, which Python then
/// has at hand, and all else as code points.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn seems_ascii_word(text: &Bound<'_, PyString>) -> bool {
    // SAFETY: `text` is a live string, this thread is attached, and the first character exists.
    unsafe {
        let len = ffi::PyUnicode_GetLength(text.as_ptr());
        (1..=LONGEST_WORD as isize).contains(&len)
            && ffi::PyUnicode_ReadChar(text.as_ptr(), 0) < 0x80
    }
}

/// Lends `work` the code points of two strings.
#[inline(always)]
pub(super) fn with_pair<T>(
    a: &Bound<'_, PyString>,
    b: &Bound<'_, PyString>,
    work: impl FnOnce(&[u32], &[u32]) -> PyResult<T>,
) -> PyResult<T> {
    let mut points = CodePoints::new();
    append(a, &mut points)?;
    let middle = points.len();
    append(b, &mut points)?;
    let (a, b) = points.split_at(middle);
    work(a, b)
}
