//! Has clang optimize IR that it made earlier.
//!
//! Clang verifies the IR that it reads, though not what it makes itself, and LLVM's verifier is
//! stricter than clang 23's front end.

use std::ffi::OsString;

use dxtab_table::Diagnostic;

use super::{Clang, Invocation, Result};

/// How the names of the library's own functions start. Those that are never defined take handles,
/// which the verifier allows only if a name starts with `llvm.`.
const LIBRARY: &str = "@_ZN7__dxtab";
const AS_INTRINSIC: &str = "@llvm._ZN7__dxtab";

pub(super) fn run(clang: &Clang, ir: &str, invocation: &Invocation<'_>) -> Result<String> {
    let triple = invocation.triple();
    let level = invocation.optimization_flag();
    let mut flags = vec!["-triple", &triple, "-x", "ir", "-w", "-emit-llvm", &level];
    // Upgrading debug information runs the verifier too, and aborts if that fails.
    flags.extend(["-mllvm", "-disable-auto-upgrade-debug-info"]);
    let blame = |error: Diagnostic| error.note("this is a bug of clang's: it refuses its own IR");
    match clang.run(flags.into_iter().map(OsString::from).collect(), &disguise(ir)) {
        Ok(output) => Ok(output.text.replace(AS_INTRINSIC, LIBRARY)),
        Err(errors) => Err(errors.into_iter().map(blame).collect()),
    }
}

/// Renames the calls of rules, so that the verifier takes them for intrinsics.
fn disguise(ir: &str) -> String {
    let mut pieces = ir.split(LIBRARY);
    let mut disguised = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // A mangled name starts with its length.
        let name = piece.trim_start_matches(|it: char| it.is_ascii_digit());
        disguised += if name.starts_with("llvm__") { AS_INTRINSIC } else { LIBRARY };
        disguised += piece;
    }
    disguised
}
