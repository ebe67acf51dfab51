//! Writing outputs. A file is replaced whole or not at all, and is left alone if it would not
//! change.
//!
//! New contents go to a temporary file beside the output, which is then renamed over it. So a
//! full disk, a kill or a second writer can never leave part of a file under the output's name.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use dxtab_table::Diagnostic;
use tempfile::TempPath;

use super::{cause, folder_of};

const BUFFER: usize = 64 << 10;

/// Writes one file. Returns whether it changed.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<bool, Diagnostic> {
    let mut batch = Batch::default();
    batch.add(path, bytes)?;
    Ok(!batch.commit()?.is_empty())
}

/// Writes one file from a stream, which need not fit in memory. Returns whether it changed.
pub fn write_with(
    path: &Path,
    produce: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<bool, Diagnostic> {
    let mut batch = Batch::default();
    batch.add_with(path, produce)?;
    Ok(!batch.commit()?.is_empty())
}

/// Whether `path` is a file that holds `text`, also with the line ends of a checkout on Windows.
pub fn is_current(path: &Path, text: &str) -> bool {
    has_bytes(path, text.as_bytes()) || has_bytes(path, text.replace('\n', "\r\n").as_bytes())
}

/// Creates a folder and those above it.
pub fn create_folder(path: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(path).map_err(|error| {
        let name = path.display();
        match path.ancestors().find(|part| part.is_file()) {
            Some(file) => Diagnostic::error(format!("cannot create the folder `{name}`"))
                .note(format!("`{}` is a file", file.display()))
                .help("choose another folder"),
            None => write_error(path, &error),
        }
    })
}

/// Files that change together. Until [`commit`](Self::commit), no output has been touched.
#[derive(Debug, Default)]
pub struct Batch {
    staged: Vec<Staged>,
    only_new: bool,
}

#[derive(Debug)]
struct Staged {
    /// As the user gave it.
    path: PathBuf,
    /// With links followed.
    target: PathBuf,
    contents: TempPath,
}

impl Batch {
    /// A batch that fails rather than replace a file, even one that appears at the last moment.
    pub fn of_new_files() -> Self {
        Self { only_new: true, ..Self::default() }
    }

    /// Stages a file, unless it already has these contents.
    pub fn add(&mut self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        let bytes = bytes.as_ref();
        if has_bytes(path, bytes) {
            Ok(())
        } else {
            self.add_with(path, |out| out.write_all(bytes))
        }
    }

    fn add_with(
        &mut self,
        path: &Path,
        produce: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        let staged = stage(path, produce).map_err(|error| write_error(path, &error))?;
        self.staged.extend(staged);
        Ok(())
    }

    /// Moves every staged file into place. Returns the paths of those that changed.
    pub fn commit(self) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut changed = Vec::new();
        for Staged { path, target, contents } in self.staged {
            let moved = if self.only_new {
                contents.persist_noclobber(target).map_err(|failed| failed.error)
            } else {
                replace(&target, contents)
            };
            moved.map_err(|error| write_error(&path, &error))?;
            changed.push(path);
        }
        Ok(changed)
    }
}

/// Unlike `tempfile`'s own, this takes long paths on Windows, and waits there for a virus scanner
/// or a second writer to let go of the file.
fn replace(target: &Path, mut contents: TempPath) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        error.kind() == ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let mut waits = (0..10).map(|doublings| Duration::from_millis(1 << doublings));
    while let Err(error) = fs::rename(&contents, target) {
        match waits.next() {
            Some(wait) if cfg!(windows) && is_held(&error) => std::thread::sleep(wait),
            _ => return Err(error),
        }
    }
    contents.disable_cleanup(true);
    Ok(())
}

/// Returns `None` if nothing is left to do: the file is current, or it is a stream and has had
/// its bytes.
fn stage(
    path: &Path,
    produce: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<Staged>> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(old) => Some(old),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(_) if is_device_name(path) => return write_to_stream(path, produce),
        Err(error) => return Err(error),
    };
    let is_special = old.as_ref().is_some_and(|old| !old.is_file()) || is_device_name(path);
    let Some(target) = follow_links(path).filter(|_| !is_special) else {
        return write_to_stream(path, produce);
    };
    let permissions = old.map(|old| old.permissions());
    let (file, contents) = temporary_beside(&target)?;
    write_buffered(&file, produce)?;
    if let Some(permissions) = permissions {
        if has_contents(&target, file.metadata()?.len(), File::open(&contents)?).unwrap_or(false) {
            return Ok(None);
        }
        keep_permissions(&file, permissions)?;
    }
    Ok(Some(Staged { path: path.into(), target, contents }))
}

fn write_buffered(
    file: &File,
    produce: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER, file);
    produce(&mut out)?;
    out.flush()
}

/// A device or a pipe cannot be replaced, so it is written to directly. It is no error if its
/// reader leaves early.
fn write_to_stream(
    path: &Path,
    produce: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<Staged>> {
    match write_buffered(&OpenOptions::new().append(true).open(path)?, produce) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
        _ => Ok(None),
    }
}

/// Windows has devices and pipes that its file queries do not describe.
fn is_device_name(path: &Path) -> bool {
    let name = path.as_os_str();
    let is_reserved = ["NUL", "CON"].iter().any(|device| name.eq_ignore_ascii_case(device));
    cfg!(windows) && (is_reserved || name.as_encoded_bytes().starts_with(br"\\.\"))
}

/// The file that `path` leads to, which need not exist. `None` for a name of an open stream,
/// such as `/dev/stdout`: replacing the file behind it would cut off whoever opened it.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_path_buf();
    // `stage` has already met the system's error for a loop, so this bound only guards a race.
    for _ in 0..64 {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        let Ok(next) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(next);
    }
    Some(path)
}

/// The file gets the permissions of any new file, where `tempfile`'s own would be private to the
/// user.
fn temporary_beside(target: &Path) -> io::Result<(File, TempPath)> {
    let mut names = tempfile::Builder::new();
    let made = names.prefix(".dxtab-").suffix(".tmp").make_in(folder_of(target), |path| {
        OpenOptions::new().write(true).create_new(true).open(path)
    })?;
    Ok(made.into_parts())
}

fn keep_permissions(file: &File, old: Permissions) -> io::Result<()> {
    // On Unix a rename would replace a read-only file. Refusing makes all systems behave alike.
    if old.readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Some file systems have no permissions, which is no reason to withhold the output.
    file.set_permissions(old).ok();
    Ok(())
}

fn has_bytes(path: &Path, bytes: &[u8]) -> bool {
    has_contents(path, bytes.len() as u64, bytes).unwrap_or(false)
}

/// Whether `path` is a file with just the `size` bytes that `wanted` yields.
fn has_contents(path: &Path, size: u64, mut wanted: impl Read) -> io::Result<bool> {
    if !fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() == size) {
        return Ok(false);
    }
    let mut old = BufReader::with_capacity(BUFFER, File::open(path)?);
    let mut wanted_chunk = vec![0; BUFFER];
    loop {
        let chunk = old.fill_buf()?;
        let count = chunk.len();
        if count == 0 {
            return Ok(wanted.read(&mut wanted_chunk)? == 0);
        }
        wanted.read_exact(&mut wanted_chunk[..count])?;
        if chunk != &wanted_chunk[..count] {
            return Ok(false);
        }
        old.consume(count);
    }
}

/// Says why `path` could not be written, and what to do.
pub fn write_error(path: &Path, error: &io::Error) -> Diagnostic {
    let cannot = |why: &str| Diagnostic::error(format!("cannot write `{}`: {why}", path.display()));
    match error.kind() {
        ErrorKind::IsADirectory => cannot("it is a folder").help("name a file inside it"),
        ErrorKind::NotFound if !folder_of(path).exists() => {
            cannot(&format!("there is no folder `{}`", folder_of(path).display()))
                .help("create the folder first")
        }
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => cannot(&cause(error))
            .help("make the file and its folder writable, or write somewhere else"),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            cannot(&cause(error)).help("free some space, or write somewhere else")
        }
        _ => cannot(&cause(error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<std::ffi::OsString> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect()
    }

    #[test]
    fn a_stream_that_fails_midway_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        write(&path, "old").unwrap();
        let failed = write_with(&path, |out| {
            out.write_all(&vec![b'x'; 3 * BUFFER])?;
            Err(ErrorKind::StorageFull.into())
        });
        assert_eq!(failed.unwrap_err().help.unwrap(), "free some space, or write somewhere else");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(names(folder.path()), ["out"]);
    }

    #[test]
    fn a_stream_changes_the_file_only_if_a_byte_differs() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let mut bytes = vec![b'x'; 2 * BUFFER + 1];
        assert!(write_with(&path, |out| out.write_all(&bytes)).unwrap());
        assert!(!write_with(&path, |out| out.write_all(&bytes)).unwrap());
        bytes[2 * BUFFER] = b'y';
        assert!(write_with(&path, |out| out.write_all(&bytes)).unwrap());
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }

    #[test]
    fn a_batch_that_is_not_committed_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let mut batch = Batch::default();
        batch.add(&folder.path().join("first"), "1").unwrap();
        batch.add(&folder.path().join("missing/second"), "2").unwrap_err();
        drop(batch);
        assert!(names(folder.path()).is_empty());
    }
}
