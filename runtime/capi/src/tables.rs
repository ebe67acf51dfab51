//! Loads a caller's tables.

use std::ffi::{CStr, c_char};
use std::slice;

use dxtab_codegen::Loader;
use dxtab_runtime::{TABLE, TABLE_FILES};

use crate::outcome::Outcome;

/// `DXTAB_TABLES_EXTEND`
const EXTEND: u32 = 0;
/// `DXTAB_TABLES_REPLACE`
const REPLACE: u32 = 1;

/// `dxtab_table_file`
#[repr(C)]
pub(crate) struct RawTableFile {
    name: *const c_char,
    text: *const c_char,
}

/// # Safety
///
/// `files` is null or points to `count` files, whose texts are null or C strings.
pub(crate) unsafe fn load(files: *const RawTableFile, count: usize, mode: u32) -> Outcome {
    let mut loader = match mode {
        EXTEND => Loader::new().tables(TABLE_FILES),
        REPLACE => Loader::new(),
        _ => return Outcome::bad_argument("`mode` is no `DXTAB_TABLES_` constant"),
    };
    if files.is_null() || count == 0 || count > isize::MAX as usize / size_of::<RawTableFile>() {
        return Outcome::bad_argument("`files` must point to one file or more");
    }

    // SAFETY: the caller promises that many files.
    for file in unsafe { slice::from_raw_parts(files, count) } {
        if file.name.is_null() || file.text.is_null() {
            return Outcome::bad_argument("a file's `name` or `text` is NULL");
        }
        // SAFETY: the caller promises C strings.
        let name = unsafe { CStr::from_ptr(file.name) };
        // SAFETY: as above.
        let text = unsafe { CStr::from_ptr(file.text) };
        let (Ok(name), Ok(text)) = (name.to_str(), text.to_str()) else {
            return Outcome::bad_argument("a file's `name` or `text` is not UTF-8");
        };
        loader = loader.table(name, text);
    }
    loader.released(&TABLE).load().into()
}
