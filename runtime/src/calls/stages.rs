//! Settles which stages each function's code is judged by. Outside a library that is the
//! triple's stage. In a library it is the stage of each entry point that reaches the function.

use dxtab_table::{Diagnostic, Stage, StageSet};

use crate::ir::Module;
use crate::pass::Context;

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    if cx.target.stage != Stage::Library {
        module.functions().for_each(|function| cx.stages[function] = cx.target.stage.into());
        return;
    }
    for (entry, _) in module.bodies() {
        let Some(name) = module.attribute(entry, "hlsl.shader") else { continue };
        let Some(stage) = Stage::from_name(name) else {
            let error = Diagnostic::error(format!("`{name}` is not a shader stage"));
            cx.report.at_global(
                module,
                entry,
                error.help(format!("the stages are {}", StageSet::ALL)),
            );
            continue;
        };
        let mut reached = vec![entry];
        while let Some(function) = reached.pop() {
            if let Some(body) =
                module.body(function).filter(|_| !cx.stages[function].contains(stage))
            {
                cx.stages[function] = cx.stages[function].union(stage.into());
                reached.extend(body.calls().map(|(_, callee)| callee));
            }
        }
    }
}
