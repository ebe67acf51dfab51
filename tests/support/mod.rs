//! Running dxtab and other programs from tests.
//!
//! ```ignore
//! let lowered = dxtab(["lower", "-"]).stdin(ir).succeeds().stdout;
//! let scratch = Scratch::new();
//! scratch.write("a.toml", "format = 2");
//! scratch.dxtab(["check", "--table", "a.toml"]).refuses().says("format");
//! ```
#![allow(dead_code, reason = "each of the two test binaries uses a part")]

mod programs;
pub mod random;

use std::ffi::OsStr;

pub use self::programs::*;

/// The command under test.
pub const DXTAB: &str = env!("CARGO_BIN_EXE_dxtab");

/// dxtab, to be run in the workspace's root.
pub fn dxtab(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Program {
    program(DXTAB).args(args)
}

impl Scratch {
    /// dxtab, to be run in this folder.
    pub fn dxtab(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Program {
        self.program(DXTAB).args(args)
    }
}
