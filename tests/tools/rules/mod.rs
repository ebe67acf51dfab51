//! Outside judges of the meanings, so that they cannot be wrong together with the rules, and the
//! tests of `dxtab prove`. The ops and intrinsics come from the table.

mod intrinsics;
mod mutation;
mod ops;
mod proofs;
mod stand_ins;

use dxtab_codegen::{Loader, Tables};

use crate::support::read;

/// The built-in tables, with the places of their parts.
fn built_in_tables() -> Tables {
    let loader = Loader::new().table("ops.toml", read("ops.toml"));
    loader.table("builtins.toml", read("builtins.toml")).load().unwrap()
}
