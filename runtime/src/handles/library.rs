//! The `library-handles` pass: makes the handles of a DXIL library as any other shader's are made.
//!
//! A library has a variable for each resource, so that a linker can choose its register. Lowering
//! knows a resource by its record instead, and DXIL output makes the variables again.
//!
//! ```llvm
//! %address = getelementptr [4 x %T], ptr @textures, i32 0, i32 %i    ; t8 to t11
//! %variable = load %T, ptr %address
//! %handle = call %dx.types.Handle @dx.op.createHandleForLib.T(i32 160, %T %variable)
//! ```
//!
//! becomes, before shader model 6.6,
//!
//! ```llvm
//! %1 = add i32 %i, 8
//! %2 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %1, i1 false)
//! ```

use dxtab_table::model::Role;
use rustc_hash::FxHashMap;

use super::create::unannotated_handle;
use super::creation::OpCall;
use crate::ir::{BinaryOp, Cfg, ConstData, Global, Inst, Module, Op, Type, Value};
use crate::pass::{Builder, Context, each_body};
use crate::resource::{Resource, nodes};

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let by_variable: FxHashMap<Global, Resource> = nodes::all(module)
        .filter_map(|record| Some((record.symbol()?.global()?, record.resource(cx.table)?)))
        .collect();
    if by_variable.is_empty() {
        return;
    }
    each_body(module, cx, |b| {
        // In unreachable code a `getelementptr` may use itself, and tracing it would never end.
        let cfg = Cfg::new(b.body);
        b.body.remove_unreachable_blocks(&cfg);
        for (call, _) in b.body.calls().collect::<Vec<_>>() {
            replace(b, call, &by_variable);
        }
        b.remove_dead_code();
    });
}

/// An element of a variable: for each index, the type that it steps over.
struct Element {
    variable: Global,
    steps: Vec<(Value, Type)>,
    is_non_uniform: bool,
}

/// `None` if the call is left as it is.
fn replace(
    b: &mut Builder<'_, '_>,
    call: Inst,
    by_variable: &FxHashMap<Global, Resource>,
) -> Option<()> {
    let loaded = OpCall::of(b.module, b.body, b.cx, call)?.operand(Role::Variable)?;
    let (load, Op::Load(_)) = b.body.definition(loaded)? else {
        return None;
    };
    let element = trace(b, b.body.operand(load, 0))?;
    let resource = by_variable.get(&element.variable)?;

    b.go_before(call);
    let size = b.module.types.size(b.body[load].ty).max(1);
    let mut register = b.i32(resource.range.first);
    for (index, ty) in element.steps {
        let index = b.resize(index, Type::I32, true);
        let stride = b.module.types.size(ty) / size;
        let distance = b.binary_imm(BinaryOp::Mul, index, stride);
        register = b.binary(BinaryOp::Add, distance, register);
    }
    let handle =
        unannotated_handle(b, resource.range, resource.id, register, element.is_non_uniform);
    // A call of another type is left for the check of ops to refuse.
    if b.type_of(handle) != b.body[call].ty {
        return None;
    }
    b.body.replace(call, handle);
    Some(())
}

/// Follows a pointer through `getelementptr`s to its variable.
fn trace(b: &Builder<'_, '_>, mut pointer: Value) -> Option<Element> {
    let mut steps = Vec::new();
    let mut is_non_uniform = false;
    loop {
        let (op, operands) = match (b.body.definition(pointer), b.module.const_data(pointer)) {
            (_, Some(&ConstData::Global(variable))) => {
                return Some(Element { variable, steps, is_non_uniform });
            }
            (_, Some(ConstData::Expr { op, operands, .. })) => (*op, operands.to_vec()),
            (Some((inst, op)), _) => {
                let attachments = b.body.attachments(inst);
                is_non_uniform |= attachments.iter().any(|(kind, _)| &**kind == "dx.nonuniform");
                (op, b.body.operands(inst).collect())
            }
            _ => return None,
        };
        let Op::Gep(mut ty) = op else {
            return None;
        };
        for (position, &index) in operands[1..].iter().enumerate() {
            if position > 0 {
                ty = b.module.types.member(ty, 0)?;
            }
            steps.push((index, ty));
        }
        pointer = operands[0];
    }
}
