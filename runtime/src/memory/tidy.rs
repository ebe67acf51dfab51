//! Brings each function into the form that the other memory passes expect.
//!
//! Afterwards every block is reachable, every alloca of a fixed size is at the start of the entry
//! block, no hint or lifetime marker is left, and each intrinsic with a native lowering is called
//! with operands of the right kinds.
//!
//! ```text
//! entry:                                        entry:
//!   br label %body                                %pair = alloca [2 x i32]
//! body:                                   =>      br label %body
//!   %pair = alloca i32, i32 2                   body:
//!   call void @llvm.lifetime.start(%pair)
//! ```

use dxtab_table::model::{Expected, Native, Ty};
use rustc_hash::FxHashMap;

use crate::TABLE;
use crate::ir::{Body, Cfg, Global, Inst, Module, Op, Type, Types};
use crate::pass::table_types::table_type;
use crate::pass::{Builder, Context, Error, each_body, shape};

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let mut is_well_typed = FxHashMap::<Global, bool>::default();
    each_body(module, cx, |b| {
        if b.body.next_block(b.body.entry()).is_some() {
            let cfg = Cfg::new(b.body);
            b.body.remove_unreachable_blocks(&cfg);
        }
        for inst in b.instructions() {
            match (b.body[inst].op, b.native(inst)) {
                (Op::Alloca { .. }, _) => hoist_alloca(b, inst),
                // A hint is no reason to keep an object in memory.
                (_, Some(Native::Lifetime | Native::Drop | Native::Debug)) => {
                    b.replace_or_report(inst, Ok(None));
                }
                (_, Some(Native::Identity)) => forward_pointer(b, inst),
                (Op::Call { callee, .. }, Some(native)) => {
                    let check = || has_signature(&b.module.types, b.module[callee].ty, native);
                    if !*is_well_typed.entry(callee).or_insert_with(check) {
                        report_wrong_signature(b, inst, callee);
                    }
                }
                _ => {}
            }
        }
    });
}

/// Gives an alloca of a constant size an array type in place of a count, and moves it to the top.
fn hoist_alloca(b: &mut Builder<'_, '_>, alloca: Inst) {
    let Op::Alloca { ty, align } = b.body[alloca].op else { return };
    if let [count] = b.body.operand_list(alloca)[..] {
        let Some(count) = b.module.as_u64(count) else { return };
        b.body[alloca].op = Op::Alloca { ty: b.module.types.array(ty, count), align };
        b.body.set_operands(alloca, &[]);
    }

    // It must come first, since a later pass may split the entry block at any other instruction.
    let entry = b.body.entry();
    let is_at_top = b.body.block_of(alloca) == Some(entry)
        && b.body.previous_inst(alloca).is_none_or(|previous| is_static_alloca(b.body, previous));
    if !is_at_top {
        let start = b.body.start_of(entry);
        b.body.move_to(alloca, start);
    }
}

/// Whether an instruction is an alloca with no count.
pub(super) fn is_static_alloca(body: &Body, inst: Inst) -> bool {
    matches!(body[inst].op, Op::Alloca { .. }) && body.operands(inst).len() == 0
}

/// Replaces a hint that returns its pointer by that pointer, so that it can be traced.
fn forward_pointer(b: &mut Builder<'_, '_>, call: Inst) {
    if let [(0, pointer), ..] = b.pointer_operands(call)[..]
        && b.type_of(pointer) == b.body[call].ty
    {
        b.body.replace(call, pointer);
    }
}

fn report_wrong_signature(b: &mut Builder<'_, '_>, call: Inst, callee: Global) {
    let name = b.module[callee].name();
    let ty = b.module.types.spelling(b.module[callee].ty);
    let error = Error::new(format!("`{name}` cannot have the type `{ty}`"))
        .help("declare it as LLVM 21, 22 or 23 does");
    b.replace_or_report(call, Err(error));
}

/// The signatures describe this crate's own lowerings, so they come from the built-in table.
fn has_signature(types: &Types<'_>, function: Type, native: Native) -> bool {
    let Some(facts) = TABLE.native(native) else { return true };
    let (result, params) = types.signature(function);
    facts.accepts(result, params, |expected, ty| is_expected(types, expected, ty))
}

fn is_expected(types: &Types<'_>, expected: Expected, ty: Type) -> bool {
    let is_data = || types.is_sized(ty) && !shape::contains(types, ty, shape::is_address);
    match expected {
        Expected::Void => ty == Type::VOID,
        Expected::Scalar(scalar) => table_type(types, ty) == Ty::Scalar(scalar),
        Expected::Integer => types.int_bits(ty).is_some(),
        Expected::Pointer => types.address_space(ty).is_some(),
        Expected::Resource => shape::is_handle(types, ty),
        Expected::Coordinates => types.scalar(ty) == Type::I32,
        Expected::Data => is_data(),
        Expected::DataAndStatus => {
            types.field_offsets(ty).len() == 2 && types.member(ty, 1) == Some(Type::I1) && is_data()
        }
    }
}
