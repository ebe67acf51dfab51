//! Reads `dxtab_options`, which a caller may have compiled against an older or a newer header.

use std::ffi::{CStr, c_char};
use std::mem::{MaybeUninit, offset_of};
use std::{ptr, slice};

use dxtab_runtime::lower::{self, Emit, Lowered, Options};
use dxtab_runtime::{Table, Version};

/// `dxtab_options`. It has no padding at its end. Otherwise a later release could put a field
/// there, and would read bytes that an older caller never set.
#[repr(C)]
pub(crate) struct RawOptions {
    size: usize,
    file_name: *const c_char,
    triple: *const c_char,
    validator_version: *const c_char,
    use_native: *const c_char,
    emit: u32,
    prelink: u32,
    reserved: u32,
    strip_reflection: u32,
    tables: *const Table,
}

/// The size that it had in the first release.
const MIN_SIZE: usize = offset_of!(RawOptions, reserved);
/// No release will have more options than fit in this, so a greater `size` is uninitialized.
const MAX_SIZE: usize = 4096;

#[derive(Default)]
pub(crate) struct Settings<'a> {
    options: Options<'a>,
    use_native: Vec<&'a str>,
}

impl Settings<'_> {
    pub(crate) fn lower(&self, source: &[u8]) -> Result<Lowered, lower::Error> {
        let mut options = self.options;
        options.use_native = &self.use_native;
        lower::lower(source, &options)
    }
}

/// # Safety
///
/// `pointer` is null, or points to as many bytes as its `size` says, whose texts are null or C
/// strings, and whose tables are null or from a result. They all last for `'a`.
pub(crate) unsafe fn read<'a>(pointer: *const RawOptions) -> Result<Settings<'a>, String> {
    if pointer.is_null() {
        return Ok(Settings::default());
    }
    // SAFETY: `size` is the first field in every release.
    let size = unsafe { pointer.cast::<usize>().read() };
    if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
        return Err(
            "`size` is not that of `dxtab_options`; start from `dxtab_default_options()`".into()
        );
    }
    // SAFETY: the caller promises `size` bytes.
    let bytes = unsafe { slice::from_raw_parts(pointer.cast::<u8>(), size) };
    let (known, newer) = bytes.split_at(size.min(size_of::<RawOptions>()));
    let mut raw = MaybeUninit::<RawOptions>::zeroed();
    // SAFETY: `known` fits, and zeros are a valid value of each field that an older caller lacks.
    let raw = unsafe {
        ptr::copy_nonoverlapping(known.as_ptr(), raw.as_mut_ptr().cast(), known.len());
        raw.assume_init()
    };
    if raw.reserved != 0 || newer.iter().any(|&byte| byte != 0) {
        return Err("an option is set that this release of the library does not have".into());
    }
    let text = |name: &str, text: *const c_char| {
        if text.is_null() {
            return Ok(None);
        }
        // SAFETY: the caller promises a C string.
        match unsafe { CStr::from_ptr(text) }.to_str() {
            Ok(text) => Ok(Some(text)),
            Err(_) => Err(format!("`{name}` is not UTF-8")),
        }
    };
    let mut options = Options::default();
    if let Some(name) = text("file_name", raw.file_name)? {
        options.file_name = name;
    }
    options.triple = text("triple", raw.triple)?;
    if let Some(text) = text("validator_version", raw.validator_version)? {
        options.validator_version = Some(version(text)?);
    }
    // SAFETY: the caller promises tables whose result is not freed yet.
    if let Some(table) = unsafe { raw.tables.as_ref() } {
        options.table = table;
    }
    options.strip_reflection = raw.strip_reflection != 0;
    options.prelink = raw.prelink != 0;
    options.emit = match raw.emit {
        0 => Emit::Llvm,
        1 => Emit::DxilText,
        2 => Emit::Dxil,
        other => return Err(format!("`emit` is {other}, which is no `DXTAB_EMIT_` constant")),
    };
    let names = text("use_native", raw.use_native)?.unwrap_or_default().split(',');
    Ok(Settings {
        options,
        use_native: names.map(str::trim).filter(|name| !name.is_empty()).collect(),
    })
}

fn version(text: &str) -> Result<Version, String> {
    Version::from_dxil(text).ok_or_else(|| {
        format!("`validator_version` is not from {} to {}", Version::FIRST, Version::NEWEST)
    })
}
