//! File access. Reading comes from `dxtab-codegen`, which needs it for users' templates.

mod depfile;
mod write;

pub use depfile::depfile;
pub use dxtab_codegen::files::*;
pub use write::{Batch, create_folder, is_current, write, write_error, write_with};
