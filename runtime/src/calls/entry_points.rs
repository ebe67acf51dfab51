//! The `entry-points` pass: reads the module's entry points into the context. It changes nothing.
//!
//! ```llvm
//! define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1"
//! ```
//!
//! gives an [`EntryPoint`] of the compute stage, with 8 by 8 by 1 threads.

use crate::entry::{EntryMetadata, EntryPoint, is_entry_point};
use crate::ir::Module;
use crate::pass::Context;

pub(crate) fn run(module: &mut Module<'_>, cx: &mut Context<'_>) {
    let metadata = EntryMetadata::find(module);
    for (function, _) in module.bodies() {
        if !is_entry_point(module, function) {
            continue;
        }
        match EntryPoint::read(module, function, &metadata) {
            Ok(entry_point) => cx.entry_points.push(entry_point),
            Err(error) => cx.report.at_global(module, function, error),
        }
    }
}
