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

use dxtab_table::{Diagnostic, Stage, StageSet};

use crate::ir::{Global, Module};
use crate::pass::Context;

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    if cx.target.stage != Stage::Library {
        for function in module.functions() {
            cx.stages[function] = cx.target.stage.into();
        }
        return;
    }

    for (function, _) in module.bodies() {
        let Some(name) = module.attribute(function, "hlsl.shader") else { continue };
        match Stage::from_name(name) {
            Some(stage) => add_stage(module, cx, function, stage),
            None => {
                let error = Diagnostic::error(format!("`{name}` is not a shader stage"))
                    .help(format!("the stages are {}", StageSet::ALL));
                cx.report.at_global(module, function, error);
            }
        }
    }
}

/// Adds `stage` to an entry point and to every function that it reaches.
fn add_stage(module: &Module<'_>, cx: &mut Context<'_>, entry_point: Global, stage: Stage) {
    let mut worklist = vec![entry_point];
    while let Some(function) = worklist.pop() {
        let Some(body) = module.body(function) else { continue };
        if cx.stages[function].contains(stage) {
            continue;
        }
        cx.stages[function] = cx.stages[function].union(stage.into());
        worklist.extend(body.calls().map(|(_, callee)| callee));
    }
}
