//! LLVM 21 says with a flag on the binding call that an index is not uniform. Later releases mark
//! the index itself.
//!
//! ```llvm
//! %h = call ... @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %i, i1 true, ptr null)
//! ```
//!
//! becomes
//!
//! ```llvm
//! %0 = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
//! %h = call ... @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %0, ptr null)
//! ```

use dxtab_table::model::Native;
use rustc_hash::FxHashSet;

use crate::ir::{CallSite, Global, Inst, Module, Op, Type};
use crate::pass::{Builder, Callee, Context, each_body};

/// The positions of two operands of a binding call.
const INDEX: usize = 3;
const FLAG: usize = 4;

pub(super) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let flagged: Vec<Global> =
        module.functions().filter(|&function| has_flag(module, cx, function)).collect();
    if flagged.is_empty() {
        return;
    }
    for &function in &flagged {
        let (result, params) = module.types.signature(module[function].ty);
        let mut params = params.to_vec();
        params.remove(FLAG);
        module[function].ty = module.types.function(result, &params);
        module[function].attrs.params.truncate(FLAG);
    }
    let flagged: FxHashSet<Global> = flagged.into_iter().collect();
    each_body(module, cx, |b| {
        let calls: Vec<_> = b.body.calls().filter(|(_, callee)| flagged.contains(callee)).collect();
        for (call, callee) in calls {
            move_flag_to_index(b, call, callee);
        }
    });
}

fn has_flag(module: &Module<'_>, cx: &Context<'_>, function: Global) -> bool {
    use Native::{HandleFromBinding, HandleFromImplicitBinding};
    let ty = module[function].ty;
    matches!(cx.native(function), Some(HandleFromBinding | HandleFromImplicitBinding))
        && matches!(module.types.signature(ty).1, [_, _, _, Type::I32, Type::I1, _])
        && !module.types.is_variadic(ty)
}

fn move_flag_to_index(b: &mut Builder<'_, '_>, call: Inst, callee: Global) {
    let mut args = b.module.call_args(b.body, call);
    let flag = args.remove(FLAG);
    if b.module.as_u64(flag) != Some(0) && !b.module.is_undefined(flag) {
        let mark = declare_mark(b);
        b.go_before(call);
        args[INDEX] = b.call(mark, &[args[INDEX]]);
    }
    b.body[call].op = Op::Call { callee, site: CallSite::PLAIN };
    b.body.set_operands(call, &args);
}

fn declare_mark(b: &mut Builder<'_, '_>) -> Global {
    const NAME: &str = "llvm.dx.resource.nonuniformindex";
    let ty = b.module.types.function(Type::I32, &[Type::I32]);
    let declared = b.module.find_global(NAME).filter(|&function| b.module[function].ty == ty);
    let function = declared.unwrap_or_else(|| b.module.declare_function(NAME, ty));
    b.cx.callees[function] = Callee::Native(Native::NonUniformIndex);
    function
}
