//! Works out which shader stages each function runs in, so that later passes can check its ops.
//!
//! Afterwards [`Context::stages`] is filled in. Outside a library, every function has the triple's
//! stage. In a library, a function has the stage of each entry point that reaches it. The module
//! does not change.
//!
//! ```text
//! define void @draw() "hlsl.shader"="pixel"    { call void @helper() }    ; pixel
//! define void @count() "hlsl.shader"="compute" { call void @helper() }    ; compute
//! define void @helper()                                                   ; pixel and compute
//! ```

use cranelift_entity::SecondaryMap;
use dxtab_table::{Stage, StageSet};

use crate::entry::EntryPoint;
use crate::ir::{Global, Module};
use crate::pass::Context;

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    if cx.target.stage != Stage::Library {
        for function in module.functions() {
            cx.stages[function] = cx.target.stage.into();
        }
        return;
    }

    for entry_point in &cx.entry_points {
        add_stage(module, &mut cx.stages, entry_point);
    }
}

/// Adds an entry point's stage to it, to a hull shader's patch constant function, and to every
/// function that those reach.
fn add_stage(
    module: &Module<'_>,
    stages: &mut SecondaryMap<Global, StageSet>,
    entry_point: &EntryPoint,
) {
    let mut worklist = vec![entry_point.function];
    if let Some(function) = entry_point.patch_constant_function() {
        worklist.push(function);
    }
    while let Some(function) = worklist.pop() {
        let Some(body) = module.body(function) else { continue };
        if stages[function].contains(entry_point.stage) {
            continue;
        }
        stages[function] = stages[function].union(entry_point.stage.into());
        worklist.extend(body.calls().map(|(_, callee)| callee));
    }
}
