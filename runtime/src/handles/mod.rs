//! The `handles` pass: gives the module's resources their registers, and makes their handles.
//!
//! It runs when dead code is gone, so a resource that nothing uses takes no register. The
//! resources come from clang's binding calls, from the ops with which the input makes handles
//! itself, and from the input's `!dx.resources`. Afterwards the context and `!dx.resources` list
//! them, and no value of a `target("dx.*")` type is left.
//!
//! ```llvm
//! %buffer = call target("dx.RawBuffer", float, 1, 0)
//!     @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 8, i32 %i, ptr @name)
//! %handle = call %dx.types.Handle @llvm.dx.resource.casthandle(%buffer)
//! ```
//!
//! becomes, before shader model 6.6,
//!
//! ```llvm
//! %1 = add i32 %i, 4
//! %2 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %1, i1 false)
//! ```

mod catalog;
mod collect;
mod create;
pub(crate) mod creation;
pub(crate) mod library;
mod metadata;
mod registers;
mod uses;

use self::catalog::Catalog;
use crate::Stage;
use crate::ir::Module;
use crate::pass::{Context, edit};

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let mut catalog = Catalog::default();
    metadata::read(module, cx, &mut catalog);
    let functions = collect::run(module, cx, &mut catalog);
    if catalog.is_empty() {
        return;
    }
    // The validator refuses a library that has a variable for a resource that it does not use.
    if cx.target.stage == Stage::Library {
        catalog.forget_unused();
    }
    registers::assign(module, cx, &mut catalog);
    for (function, calls) in &functions {
        edit(module, cx, *function, |b| uses::record(b, calls, &mut catalog));
    }
    for (function, calls) in &functions {
        edit(module, cx, *function, |b| create::run(b, calls, &catalog));
    }
    cx.resources = catalog.into_resources();
    metadata::write(module, &cx.resources);
    if cx.settings.keep_reflection {
        cx.reflection.add_handle_types(&module.types, cx.resources.all());
    }
    cx.reflection.write_lists(module, cx.resources.all());
}
