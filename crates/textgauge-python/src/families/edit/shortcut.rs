//! `levenshtein` of two short strings, straight from Python's calling convention.
//!
//! PyO3's entry into a function, which counts the attached thread and sorts the arguments, is two
//! fifths of the call for a pair of words. Every other call is passed on to the ordinary function.
#![allow(unsafe_code)]

use std::ffi::{CString, c_long};
use std::sync::OnceLock;

use pyo3::ffi::{self, PyCFunctionFastWithKeywords, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyString};

use super::pairs::{are_words, expects_words, short_levenshtein};

const CONVENTION: i32 = ffi::METH_FASTCALL | ffi::METH_KEYWORDS;

static ORDINARY: OnceLock<PyCFunctionFastWithKeywords> = OnceLock::new();

/// The `ordinary` function of `module` with the shortcut before it.
pub(super) fn before<'py>(
    ordinary: Bound<'py, PyCFunction>,
    module: &Bound<'py, PyModule>,
) -> PyResult<Bound<'py, PyCFunction>> {
    // SAFETY: `ordinary` is a live built-in function.
    let (flags, entry) = unsafe {
        let function = ordinary.as_ptr();
        (ffi::PyCFunction_GetFlags(function), ffi::PyCFunction_GetFunction(function))
    };
    let Some(entry) = entry.filter(|_| flags & CONVENTION == CONVENTION) else {
        return Ok(ordinary);
    };
    // SAFETY: by those flags, this is the type that the entry really has.
    ORDINARY.get_or_init(|| unsafe {
        ffi::PyMethodDefPointer { PyCFunction: entry }.PyCFunctionFastWithKeywords
    });
    let (signature, doc) = (ordinary.getattr("__text_signature__")?, ordinary.getattr("__doc__")?);
    // Python keeps pointing to a function's definition, so that is never freed.
    let definition = Box::leak(Box::new(ffi::PyMethodDef {
        ml_name: c"levenshtein".as_ptr(),
        ml_meth: ffi::PyMethodDefPointer { PyCFunctionFastWithKeywords: levenshtein },
        ml_flags: CONVENTION,
        ml_doc: CString::new(format!("levenshtein{signature}\n--\n\n{doc}"))?.into_raw(),
    }));
    let module_name = module.name()?;
    // SAFETY: the objects are live, and the result is a new reference or null with an exception.
    let function = unsafe {
        let made = ffi::PyCFunction_NewEx(definition, module.as_ptr(), module_name.as_ptr());
        Bound::from_owned_ptr_or_err(module.py(), made)?
    };
    Ok(function.cast_into()?)
}

unsafe extern "C" fn levenshtein(
    module: *mut PyObject,
    arguments: *const *mut PyObject,
    count: ffi::Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python calls this attached, with `count` arguments that outlive the call. The
    // ordinary function has the same convention and module, and was stored before this one was made.
    unsafe {
        if count == 2
            && keywords.is_null()
            && let Some(distance) = of_strings(*arguments, *arguments.add(1))
        {
            return ffi::PyLong_FromLong(distance as c_long);
        }
        ORDINARY.wait()(module, arguments, count, keywords)
    }
}

/// # Safety
/// The thread is attached, and both objects are live.
#[inline(always)]
unsafe fn of_strings(a: *mut PyObject, b: *mut PyObject) -> Option<usize> {
    // SAFETY: as the caller promises, and the types are checked before anything else.
    unsafe {
        if ffi::PyUnicode_CheckExact(a) & ffi::PyUnicode_CheckExact(b) == 0 {
            return None;
        }
        if expects_words() {
            let (a, b) = (utf8(a)?, utf8(b)?);
            return are_words(a, b).then(|| textgauge::edit::levenshtein(a, b));
        }
        let string =
            |text| Borrowed::from_ptr(Python::assume_attached(), text).cast_unchecked::<PyString>();
        short_levenshtein(&string(a), &string(b))
    }
}

/// # Safety
/// The thread is attached, and `value` is a string that lives for `'a`.
#[inline(always)]
unsafe fn utf8<'a>(value: *mut PyObject) -> Option<&'a str> {
    let mut len = 0;
    // SAFETY: a string keeps its `len` bytes of valid UTF-8 for as long as it lives.
    unsafe {
        let bytes = ffi::PyUnicode_AsUTF8AndSize(value, &mut len);
        if bytes.is_null() {
            // It has a lone surrogate, which the ordinary function can take.
            ffi::PyErr_Clear();
            return None;
        }
        Some(str::from_utf8_unchecked(std::slice::from_raw_parts(bytes.cast(), len as usize)))
    }
}
