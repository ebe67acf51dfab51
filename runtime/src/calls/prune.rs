//! Removes the functions and variables that nothing reaches.
//!
//! Afterwards every function and variable is an entry point, is exported, or is used by one that
//! stays. Declarations of functions stay too. This matters because clang leaves the bodies of
//! inlined helpers behind, and they may do what cannot be lowered, such as taking a handle as a
//! parameter. The pass runs again as `prune-variables`, once resources have left their variables.
//!
//! ```text
//! @scale = internal global float 2.0
//! define internal float @helper() { ... @scale ... }    =>
//! define float @exported(float %x) { ... }                    define float @exported(float %x)
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::entry::{EntryPoint, is_entry_point};
use crate::ir::{Const, ConstData, Global, Inst, Linkage, Module, Value};
use crate::pass::{Context, shape};

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let roots = roots(module, cx);
    if roots.len() == module.globals().count() {
        return;
    }

    let reachable = reachable_from(module, roots);
    let unused: Vec<Global> =
        module.globals().filter(|&global| !reachable.contains(global)).collect();
    if unused.is_empty() {
        return;
    }

    for global in unused {
        module.remove_global(global);
    }
    remove_dangling_debug_records(module);
}

/// The globals that some constant holds the address of. A direct call makes no such constant.
pub(crate) fn address_taken(module: &Module<'_>) -> impl Iterator<Item = Global> {
    module.constants.all().filter_map(|constant| module.as_global(constant.into()))
}

/// Whether other modules can refer to a global, so that it must stay for them.
pub(crate) fn is_exported(module: &Module<'_>, global: Global) -> bool {
    let data = &module[global];
    let is_discardable = matches!(
        data.linkage,
        Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally
    );
    !data.is_local() && !data.is_hidden() && !is_discardable
}

/// The globals that stay even if nothing in the module uses them.
pub(super) fn roots(module: &Module<'_>, cx: &Context<'_>) -> Vec<Global> {
    let patch_constant_functions: FxHashSet<Global> =
        cx.entry_points.iter().filter_map(EntryPoint::patch_constant_function).collect();
    let is_root = |&global: &Global| {
        patch_constant_functions.contains(&global) || is_needed_outside(module, cx, global)
    };
    module.globals().filter(is_root).collect()
}

fn is_needed_outside(module: &Module<'_>, cx: &Context<'_>, global: Global) -> bool {
    let data = &module[global];
    if data.is_function() {
        let is_kept_export = cx.settings.keep_exports && is_exported(module, global);
        return is_kept_export || is_entry_point(module, global) || data.is_declaration();
    }
    if data.is_declaration() || !is_exported(module, global) {
        return false;
    }
    // The output stores no handles, so a variable of them has nothing for others to read.
    let leaves = shape::leaves(&module.types, data.ty);
    !leaves.into_iter().all(|leaf| shape::is_handle(&module.types, leaf))
}

/// The roots, and what their code and initializers use. A debug record is not a use.
fn reachable_from(module: &Module<'_>, roots: Vec<Global>) -> EntitySet<Global> {
    let mut reachable = EntitySet::new();
    let mut visited_constants = EntitySet::<Const>::new();
    let mut globals = roots;
    let mut constants: Vec<Const> = Vec::new();

    while let Some(global) = globals.pop() {
        if !reachable.insert(global) {
            continue;
        }
        if let Some(init) = module[global].initializer().and_then(Value::as_const) {
            constants.push(init);
        }
        if let Some(body) = module.body(global) {
            for (inst, data) in body.unordered().filter(|(_, data)| !data.op.is_debug()) {
                if let Some(callee) = data.op.callee()
                    && !reachable.contains(callee)
                {
                    globals.push(callee);
                }
                constants.extend(body.operands(inst).filter_map(Value::as_const));
            }
        }

        while let Some(constant) = constants.pop() {
            if !visited_constants.insert(constant) {
                continue;
            }
            match module.constants.data(constant) {
                ConstData::Global(used) => globals.push(*used),
                data => constants.extend(data.parts().iter().filter_map(|part| part.as_const())),
            }
        }
    }
    reachable
}

/// Removes the debug records that mention a global which is gone.
fn remove_dangling_debug_records(module: &mut Module<'_>) {
    if module.metadata.list("llvm.dbg.cu").is_empty() {
        return;
    }

    // A constant comes after its parts, so one sweep is enough.
    let mut is_dangling = SecondaryMap::<Const, bool>::new();
    for constant in module.constants.all() {
        is_dangling[constant] = match module.constants.data(constant) {
            ConstData::Global(global) => !module[*global].is_live(),
            data => {
                let mut parts = data.parts().iter().filter_map(|part| part.as_const());
                parts.any(|part| is_dangling[part])
            }
        };
    }

    module.edit_bodies(|_, body| {
        let has_dangling_operand = |&inst: &Inst| {
            let mut constants = body.operands(inst).filter_map(Value::as_const);
            constants.any(|constant| is_dangling[constant])
        };
        let records: Vec<Inst> = body.insts().filter(has_dangling_operand).collect();
        for record in records {
            body.remove(record);
        }
    });
}
