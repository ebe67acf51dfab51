//! Brings the IR of clang 21, 22 and 23 into one form, so that no later pass knows a release.
//!
//! | The input may have | Afterwards |
//! |---|---|
//! | a flag on a binding call (21) | a call of `nonuniformindex` on its index, see [`bindings`] |
//! | convergence tokens (23) | control flow that means the same, see [`convergence`] |
//! | `@llvm.compiler.used` (23) | a private variable, which keeps nothing alive |
//! | LLVM's three spellings of the denormal mode | DXIL's, see [`denormals`] |
//! | promises that only LLVM 23 can read | none, see [`portable`] |
//! | a sign of one of clang's own bugs | a warning or an error, see [`clang_bugs`] |
//! | calls and handles of dxtab's `hlsl.h` | intrinsics and LLVM's types of handle, see [`library`] |
//! | constant expressions | only those that are addresses, see [`expressions`] |
//!
//! ```llvm
//! define void @main() denormal_fpenv(float: preservesign) {
//!   %token = call token @llvm.experimental.convergence.entry()
//!   call void @f(i32 add (i32 1, i32 2)) [ "convergencectrl"(token %token) ]
//! ```
//!
//! becomes
//!
//! ```llvm
//! define void @main() "fp32-denorm-mode"="ftz" {
//!   call void @f(i32 3)
//! ```

mod bindings;
mod clang_bugs;
mod convergence;
mod denormals;
mod expressions;
mod library;
mod loop_exits;
pub(crate) mod portable;
mod tokens;

use dxtab_table::Diagnostic;

use crate::ir::{Linkage, Module};
use crate::pass::Context;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    check_endianness(module, cx);
    release_used_list(module);
    library::run(module, cx);
    clang_bugs::run(module, cx);
    portable::drop_new_promises(module);
    bindings::run(module, cx);
    denormals::run(module, cx);
    expressions::run(module, cx);
    convergence::run(module, cx);
}

fn check_endianness(module: &Module<'_>, cx: &mut Context<'_>) {
    if module.types.is_big_endian() {
        let error = Diagnostic::error("the data layout is big-endian, but DXIL is little-endian")
            .help("compile for a DXIL target, whose layout starts with `e`");
        cx.report.at_offset(module.data_layout_offset, error);
    }
}

/// The list protects its members from LLVM's optimizer, which has run by now. Once it is private,
/// it is pruned like any variable that nothing uses.
fn release_used_list(module: &mut Module<'_>) {
    if let Some(list) = module.find_global("llvm.compiler.used") {
        module[list].linkage = Linkage::Private;
    }
}
