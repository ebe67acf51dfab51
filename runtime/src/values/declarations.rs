//! Removes the declarations of intrinsics, builtins and ops that nothing uses any more.
//!
//! Afterwards a declaration without a use is one of the user's own functions.
//!
//! ```text
//! declare float @llvm.sin.f32(float)
//! declare float @dx.op.unary.f32(i32, float)    =>    declare float @dx.op.unary.f32(i32, float)
//! ```

use cranelift_entity::EntitySet;

use crate::calls::prune;
use crate::ir::{Global, Module};
use crate::pass::{Callee, Context};

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let mut used = EntitySet::new();
    for (_, body) in module.bodies() {
        for callee in body.unordered().filter_map(|(_, data)| data.op.callee()) {
            used.insert(callee);
        }
    }
    for global in prune::address_taken(module) {
        used.insert(global);
    }

    for function in module.functions().collect::<Vec<Global>>() {
        let is_users_own = matches!(cx.callee(function), Callee::Other);
        if !is_users_own && !used.contains(function) {
            module.remove_global(function);
        }
    }
}
