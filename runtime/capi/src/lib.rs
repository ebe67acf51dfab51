//! dxtab's lowering as a library for C. `dxtab_lower.h`, in the `include` folder of
//! `dxtab-runtime`, declares and documents it. Rust programs use `dxtab-runtime` itself.
//!
//! This is dxtab's only `unsafe` code. Each function trusts what that header asks of its caller.

#![allow(unsafe_code, reason = "C passes raw pointers")]

mod options;
mod outcome;
mod summary;
mod tables;
mod text;

use std::ffi::{c_char, c_void};
use std::{ptr, slice};

use dxtab_runtime::Table;
use options::RawOptions;
use outcome::{Outcome, RawDiagnostic, Status};
use summary::{RawBinding, RawSignatureRow};
use tables::RawTableFile;

/// # Safety
///
/// `source` is null or points to `length` bytes, and `options` is null or as the header says.
#[unsafe(no_mangle)]
unsafe extern "C" fn dxtab_lower(
    source: *const c_void,
    length: usize,
    options: *const RawOptions,
) -> *mut Outcome {
    let outcome = Outcome::catch_panic(|| {
        // SAFETY: the caller promises that many bytes.
        let source = match unsafe { read_source(source, length) } {
            Ok(source) => source,
            Err(message) => return Outcome::bad_argument(message),
        };
        // SAFETY: the caller promises valid options.
        match unsafe { options::read(options) } {
            Ok(settings) => settings.lower(source).into(),
            Err(message) => Outcome::bad_argument(&message),
        }
    });
    Box::into_raw(Box::new(outcome))
}

/// # Safety
///
/// `source` is null, or points to `length` bytes that last for `'a`.
unsafe fn read_source<'a>(source: *const c_void, length: usize) -> Result<&'a [u8], &'static str> {
    if length == 0 {
        return Ok(&[]);
    }
    if source.is_null() {
        return Err("`source` is NULL");
    }
    if isize::try_from(length).is_err() {
        return Err("`length` is too great");
    }
    // SAFETY: the caller promises that many bytes.
    Ok(unsafe { slice::from_raw_parts(source.cast(), length) })
}

/// # Safety
///
/// `files` is null or points to `count` files, as the header says.
#[unsafe(no_mangle)]
unsafe extern "C" fn dxtab_load_tables(
    files: *const RawTableFile,
    count: usize,
    mode: u32,
) -> *mut Outcome {
    // SAFETY: the caller promises valid files.
    let outcome = Outcome::catch_panic(|| unsafe { tables::load(files, count, mode) });
    Box::into_raw(Box::new(outcome))
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_result_tables(result: Option<&Outcome>) -> Option<&Table> {
    result?.table.as_ref()
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_result_status(result: Option<&Outcome>) -> Status {
    result.map_or(Status::BadArgument, |result| result.status)
}

/// # Safety
///
/// `length` is null or can be written to.
#[unsafe(no_mangle)]
unsafe extern "C" fn dxtab_result_output(
    result: Option<&Outcome>,
    length: *mut usize,
) -> *const c_char {
    let output = result.and_then(|result| result.output.as_deref());
    if !length.is_null() {
        // The zero byte after the output does not count.
        let count = output.map_or(0, |bytes| bytes.len() - 1);
        // SAFETY: the caller promises that it can be written to.
        unsafe { length.write(count) };
    }
    output.map_or(ptr::null(), |bytes| bytes.as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_result_diagnostic_count(result: Option<&Outcome>) -> usize {
    result.map_or(0, |result| result.diagnostics.len())
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_result_diagnostic(
    result: Option<&Outcome>,
    index: usize,
) -> Option<&RawDiagnostic> {
    Some(&result?.diagnostics.get(index)?.raw)
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_result_features(result: Option<&Outcome>) -> u64 {
    result.map_or(0, |result| result.summary().features)
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_result_binding(result: Option<&Outcome>, index: usize) -> Option<&RawBinding> {
    result?.summary().bindings.get(index)
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_result_signature_row(
    result: Option<&Outcome>,
    signature: u32,
    index: usize,
) -> Option<&RawSignatureRow> {
    result?.summary().signatures.get(signature as usize)?.get(index)
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_result_free(result: Option<Box<Outcome>>) {
    drop(result);
}

#[unsafe(no_mangle)]
extern "C" fn dxtab_library_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
