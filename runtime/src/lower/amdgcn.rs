//! Modules for `amdgcn`, which get one pass and are not lowered to DXIL.

use dxtab_table::Diagnostic;

use super::options::{Emit, Options};
use crate::calls::use_native;
use crate::ir::Module;

const ARCHITECTURE: &str = "amdgcn";

pub(super) fn is_target_of(module: &Module<'_>) -> bool {
    module.triple.as_deref().is_some_and(|triple| triple.split('-').next() == Some(ARCHITECTURE))
}

/// Refuses the options that are for `amdgcn`, given for another target.
pub(super) fn check_not_asked_for(options: &Options<'_>) -> Result<(), Diagnostic> {
    if options.use_native.is_empty() {
        return Ok(());
    }
    let file = options.file_name;
    let message =
        format!("native forms are for `{ARCHITECTURE}`, which is not the target of `{file}`");
    Err(Diagnostic::error(message).help("leave out `--use-native`, or give `--triple amdgcn--`"))
}

pub(super) fn run(module: &mut Module<'_>, options: &Options<'_>) -> Result<(), Diagnostic> {
    if options.emit != Emit::Llvm {
        let file = options.file_name;
        let message = format!("`{file}` is for `{ARCHITECTURE}`, so it cannot be written as DXIL");
        return Err(Diagnostic::error(message).help("leave out `--emit`"));
    }
    if options.use_native.is_empty() {
        return Ok(());
    }
    let triple = module.triple.as_deref().unwrap_or_default();
    let Some(policy) = options.table.policy(triple) else {
        let message = format!("the tables in use have no `[target.{ARCHITECTURE}]`");
        let help = "add the table that has it, which `dxtab init` writes as builtins.toml";
        return Err(Diagnostic::error(message).help(help));
    };
    use_native::run(module, policy, options.use_native, options.prelink)
}
