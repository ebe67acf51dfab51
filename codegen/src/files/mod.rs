//! Reads users' files. Nothing else in this crate touches the file system.

mod read;

pub use read::{LARGEST_MODULE, LARGEST_TABLE, read, read_bytes, read_stream, read_stream_bytes};

/// The system's words for an error, without the number that `io::Error` appends.
pub fn cause(error: &std::io::Error) -> String {
    let text = error.to_string();
    let words = text.split(" (os error").next().unwrap_or_default().trim_end_matches('.');
    let mut letters = words.chars();
    letters.next().map(|first| first.to_lowercase().chain(letters).collect()).unwrap_or_default()
}

/// The folder that holds `path`, which for a bare file name is the current one.
pub fn folder_of(path: &std::path::Path) -> &std::path::Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}
