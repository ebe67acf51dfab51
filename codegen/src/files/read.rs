//! Reading an input as clean text, or saying why it cannot be read.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use dxtab_table::{Diagnostic, source};

use super::{cause, folder_of};

const MIB: u64 = 1 << 20;
/// The size limit of a table, in bytes.
pub const LARGEST_TABLE: u64 = 16 * MIB;
/// The size limit of an IR module or a dump of TableGen records, in bytes.
pub const LARGEST_MODULE: u64 = 256 * MIB;

/// Reads and decodes a file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<String, Diagnostic> {
    decode(&path.to_string_lossy(), read_bytes(path, limit)?, limit)
}

/// Reads a file for a caller that decodes it and checks its length itself.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let name = path.to_string_lossy();
    let fail = |error| read_error(path, &error);
    let file = File::open(path).map_err(fail)?;
    let size = file.metadata().map_err(fail)?.len();
    if size > limit {
        return Err(too_large(&name, limit));
    }
    fill(file, size, limit).map_err(fail)
}

/// Reads and decodes at most `limit` bytes from a stream, which messages call `name`.
pub fn read_stream(name: &str, stream: impl Read, limit: u64) -> Result<String, Diagnostic> {
    decode(name, read_stream_bytes(name, stream, limit)?, limit)
}

/// Reads at most `limit` bytes from a stream, for a caller that decodes them.
pub fn read_stream_bytes(name: &str, stream: impl Read, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let bytes = fill(stream, 0, limit).map_err(|error| cannot_read(name, &cause(&error)))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(name, limit));
    }
    Ok(bytes)
}

/// Stops one byte past the limit, since a pipe or a device may never end.
fn fill(stream: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected as usize)?;
    stream.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(name: &str, bytes: Vec<u8>, limit: u64) -> Result<String, Diagnostic> {
    if bytes.len() as u64 > limit {
        return Err(too_large(name, limit));
    }
    Ok(source::decode(name, &bytes)?.into_owned())
}

fn cannot_read(name: &str, why: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{name}`: {why}"))
}

fn too_large(name: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is larger than the limit of {} MiB", limit / MIB))
        .help("check that it is the file you meant, or split it")
}

fn read_error(path: &Path, error: &io::Error) -> Diagnostic {
    let name = path.to_string_lossy();
    // Windows reports a folder as "access denied", so the error's kind does not tell.
    if path.is_dir() {
        return cannot_read(&name, "it is a folder").help("name a file inside it");
    }
    match error.kind() {
        ErrorKind::NotFound => cannot_read(&name, "no such file").help(missing_help(path)),
        ErrorKind::PermissionDenied => {
            cannot_read(&name, "permission denied").help("give yourself read access to it")
        }
        _ => cannot_read(&name, &cause(error)),
    }
}

fn missing_help(path: &Path) -> String {
    if let Ok(target) = fs::read_link(path) {
        return format!("it is a link to `{}`, which does not exist", target.display());
    }
    let folder = folder_of(path);
    let Ok(entries) = fs::read_dir(folder) else {
        return format!("check the path: there is no folder `{}`", folder.display());
    };
    let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
    let wanted = lower(path.file_name().unwrap_or_default());
    let scored = entries.flatten().map(|entry| entry.file_name()).filter_map(|name| {
        let known = lower(&name);
        // Editors on Windows like to add `.txt`, and people leave the extension out.
        let extends = known.strip_prefix(&wanted).is_some_and(|rest| rest.starts_with('.'));
        let distance = if extends { 1 } else { strsim::osa_distance(&known, &wanted) };
        (distance <= (wanted.len() / 5).min(2) || extends).then_some((distance, name))
    });
    match scored.min() {
        Some((_, name)) => format!("did you mean `{}`?", path.with_file_name(name).display()),
        None if path.is_relative() => "check the path, which starts at the current folder".into(),
        None => "check the path".into(),
    }
}
