//! Replaces each binding call with the ops that make a handle in this shader model. A handle
//! with a constant index is made once in a function, in its entry block.

use rustc_hash::FxHashMap;

use super::bindings::{Bindings, INDEX};
use crate::OpCode;
use crate::ir::{BinaryOp, Module, Position, Type, Value};
use crate::pass::Context;
use crate::pass::{Builder, edit, shape};
use crate::resource::{Properties, Resource};

pub(super) fn create<'a>(module: &mut Module<'a>, cx: &mut Context<'a>, bindings: &Bindings) {
    let structs = ["dx.types.ResBind", "dx.types.ResourceProperties"]
        .map(|name| cx.struct_type(module, name));
    let has_ranges = cx.has_op(module, OpCode::CreateHandleFromBinding, &[]);
    let structs = structs[0].zip(structs[1]).filter(|_| has_ranges);
    for (&function, calls) in &bindings.calls {
        edit(module, cx, function, |b| {
            let (entry, mut made) = (b.body.entry(), FxHashMap::default());
            let in_order: Vec<_> =
                b.body.calls().filter_map(|(call, _)| Some((call, *calls.get(&call)?))).collect();
            for (call, handle) in in_order {
                let (index, resource) =
                    (b.body.operand(call, INDEX), &bindings[handle.binding].resource);
                b.go_before(call);
                // Only the twins that ops take are used any more.
                if shape::is_handle(&b.module.types, b.body[call].ty)
                    || bindings[handle.binding].is_dropped
                {
                    b.replace_or_report(call, Ok(None));
                    continue;
                }
                let value = if index.is_const() {
                    *made.entry((handle, index)).or_insert_with(|| {
                        if let Some(last) = b
                            .body
                            .terminator(entry)
                            .filter(|_| b.body.block_of(call) != Some(entry))
                        {
                            b.go_to(Position::Before(last));
                        }
                        make(b, structs, resource, index, handle.is_non_uniform)
                    })
                } else {
                    make(b, structs, resource, index, handle.is_non_uniform)
                };
                b.body.replace(call, value);
            }
        });
    }
}

/// `structs` are the types of a range and of properties, in a shader model that has them.
fn make(
    b: &mut Builder<'_, '_>,
    structs: Option<(Type, Type)>,
    resource: &Resource,
    index: Value,
    is_non_uniform: bool,
) -> Value {
    let register = b.binary_imm(BinaryOp::Add, index, resource.register);
    let (class, is_non_uniform) =
        (b.module.int(Type::I8, resource.class as u32), b.module.bool(is_non_uniform));
    let Some((range_type, properties_type)) = structs else {
        let id = b.i32(resource.id);
        return b.op(OpCode::CreateHandle, &[], &[class, id, register, is_non_uniform]);
    };
    let [first, last, space] =
        [resource.register, resource.last_register(), resource.space].map(|n| b.i32(n));
    let range = b.module.aggregate(range_type, &[first, last, space, class]);
    let handle = b.op(OpCode::CreateHandleFromBinding, &[], &[range, register, is_non_uniform]);
    let words = Properties::of(resource).words().map(|word| b.i32(word));
    let properties = b.module.aggregate(properties_type, &words);
    b.op(OpCode::AnnotateHandle, &[], &[handle, properties])
}
