//! Checks the syntax of all files, and resolves it into one table.
//!
//! Each section of the format has a module with a function `define`. They run in the order in
//! which entries may use each other: sets and types, then ops, rules, builtins and meanings. Each
//! adds to the [`Scope`], which holds the table so far and finds its entries by name.
//!
//! A step reports its errors and leaves the invalid entries out, so that later steps still run and
//! one load finds every error. The table is only handed on if there was none.
//!
//! A function that returns [`Checked`](crate::diagnostic::Checked) stops at its first error and
//! leaves it to the caller to report. One that takes a `&mut Context` and returns an `Option` has
//! reported its errors itself.

mod architecture;
mod builtins;
mod clang;
mod class;
mod condition;
mod direct;
pub(crate) mod dxc_differences;
mod enums;
mod formula;
mod history;
mod intrinsics;
mod library;
mod llvm;
mod llvm_signature;
mod meanings;
pub(crate) mod names;
mod natives;
mod op;
mod opcodes;
mod policy;
mod replace;
mod requirements;
mod resource_sets;
mod resources;
mod rule;
mod rule_source;
mod scope;
mod semantics;
mod sets;
mod shader_flags;
pub(crate) mod signature;
mod structs;
mod verify;

use dxtab_table::Table;

use crate::Tables;
use crate::diagnostic::Context;
use crate::syntax::{Database, File, Word};
use crate::user::UserFields;
pub(crate) use op::one_line;
use scope::Scope;
pub use verify::all_overloads;

/// `released` has the opcodes that may not move. `formula` is the one of `dxtab eval`.
pub(crate) fn resolve(
    cx: &mut Context<'_>,
    files: &[File],
    released: Option<&Table>,
    formula: Option<&Word>,
) -> Tables {
    let mut scope = Scope::default();
    scope.table.architecture = architecture::define(cx, files);
    let released = released.filter(|_| scope.table.is_dxil());

    sets::define(cx, &mut scope, files);
    enums::define(cx, &mut scope, files);
    structs::define(cx, &mut scope, files);
    resources::define(cx, &mut scope, files);
    scope.table.resource_sets = resource_sets::define(cx, &scope.table, files).into();
    scope.table.natives = natives::define(cx, files).into();

    let ops = op::define(cx, &mut scope, files, released);
    requirements::define(cx, &mut scope, files, &ops);
    shader_flags::define(cx, &mut scope, files, &ops);
    scope.table.semantics = semantics::define(cx, &scope, files).into();

    let rules = rule::define(cx, &mut scope, files, &ops);
    intrinsics::check(cx, &scope.table, files, &rules);
    verify::rules(cx, &scope.table, &rules);
    builtins::define(cx, &mut scope, files, &ops);
    let mut origins = meanings::define(cx, &mut scope, files, &ops, &rules);
    if let Some(text) = formula {
        let formula = meanings::closed_formula(cx, &scope, text);
        origins.formula = cx.ok(formula);
    }

    scope.table.policies = policy::define(cx, &scope.table, files).into();
    let library = library::define(cx, &scope, files);
    let llvm_sections = llvm::sections(cx, files);
    let llvm = llvm::define(cx, &scope, &llvm_sections, &ops);
    let llvm_intrinsics = llvm::declarations::read(cx, &llvm_sections);
    let hlsl_overloads = clang::overloads::define(cx, files);
    let clang = clang::define(cx, &scope.table, files);

    let has_llvm_section =
        files.iter().any(|file| file.llvm.ops.is_some() || !file.llvm.overrides.is_empty());
    let imported = files.iter().any(|file| file.imported);
    let is_dxc_database = files.iter().any(|file| file.imported_from == Some(Database::Dxc));
    let dxc_differences = dxc_differences::define(cx, &ops);
    let warnings = cx.take_warnings();
    let user = UserFields::collect(files);
    let no_way_in =
        ops.iter().filter_map(|op| Some((op.id, op.entry.no_way_in.clone()?))).collect();
    Tables {
        is_built_in: released == Some(&scope.table),
        user,
        no_way_in,
        table: scope.table,
        library,
        llvm,
        llvm_intrinsics,
        hlsl_overloads,
        has_llvm_section,
        clang,
        imported,
        is_dxc_database,
        dxc_differences,
        warnings,
        origins,
    }
}
