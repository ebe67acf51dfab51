//! Establishes what the other memory passes rely on: every block is reachable, every alloca of
//! a fixed size is in the entry block, no lifetime marker is left, and each call of an intrinsic
//! that they lower has operands of the right kinds.

use rustc_hash::FxHashMap;

use crate::ir::{Cfg, Global, Inst, Module, Op, Type, Types};
use crate::pass::Context;
use crate::pass::{Builder, Refusal, each_body, shape};
use dxtab_table::model::Native;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let mut is_well_formed = FxHashMap::<Global, bool>::default();
    each_body(module, cx, |b| {
        if b.body.next_block(b.body.entry()).is_some() {
            let cfg = Cfg::new(b.body);
            b.body.remove_unreachable_blocks(&cfg);
        }
        for inst in b.instructions() {
            match (b.body[inst].op, b.native(inst)) {
                (Op::Alloca { .. }, _) => settle_alloca(b, inst),
                // A hint is no reason to keep an object in memory.
                (_, Some(Native::Lifetime | Native::Drop | Native::Debug)) => {
                    b.replace_or_report(inst, Ok(None))
                }
                (_, Some(Native::Identity))
                    if let [(0, pointer), ..] = b.pointer_operands(inst)[..]
                        && b.type_of(pointer) == b.body[inst].ty =>
                {
                    b.body.replace(inst, pointer);
                }
                (Op::Call { callee, .. }, Some(native)) => {
                    let fits = || has_signature(&b.module.types, b.module[callee].ty, native);
                    if !*is_well_formed.entry(callee).or_insert_with(fits) {
                        let (name, ty) =
                            (b.module[callee].name(), b.module.types.spelling(b.module[callee].ty));
                        let refusal = Refusal::new(format!("`{name}` cannot have the type `{ty}`"));
                        b.replace_or_report(
                            inst,
                            Err(refusal.help("declare it as LLVM 21 or 22 does")),
                        );
                    }
                }
                _ => {}
            }
        }
    });
}

fn settle_alloca(b: &mut Builder<'_, '_>, inst: Inst) {
    let Op::Alloca { ty, align } = b.body[inst].op else { return };
    if let Some(count) = b.body.operand_list(inst).first() {
        let Some(count) = b.module.as_u64(*count) else { return };
        b.body[inst].op = Op::Alloca { ty: b.module.types.array(ty, count), align };
        b.body.set_operands(inst, &[]);
    }
    // It must come first, since a later pass may split the entry block at any other instruction.
    let is_first = b.body.previous_inst(inst).is_none_or(|previous| {
        matches!(b.body[previous].op, Op::Alloca { .. }) && b.body.operands(previous).len() == 0
    });
    if !is_first || b.body.block_of(inst) != Some(b.body.entry()) {
        let start = b.body.start_of(b.body.entry());
        b.body.move_to(inst, start);
    }
}

#[derive(Clone, Copy)]
enum Expected {
    Exactly(Type),
    Integer,
    Pointer,
    Handle,
    /// A struct of some data and an `i1`.
    DataAndStatus,
    Data,
}

fn has_signature(types: &Types<'_>, function: Type, native: Native) -> bool {
    use Expected::{Data, DataAndStatus, Exactly, Handle, Integer, Pointer};
    const VOID: Expected = Exactly(Type::VOID);
    const I1: Expected = Exactly(Type::I1);
    const I8: Expected = Exactly(Type::I8);
    const I32: Expected = Exactly(Type::I32);

    let (result, params) = types.signature(function);
    // The result, then the parameters.
    let expected: &[Expected] = match native {
        Native::MemCopy | Native::MemMove => &[VOID, Pointer, Pointer, Integer, I1],
        Native::MemSet => &[VOID, Pointer, I8, Integer, I1],
        Native::HandleFromBinding | Native::HandleFromImplicitBinding => match params.len() {
            6 => &[Handle, I32, I32, I32, I32, I1, Pointer],
            _ => &[Handle, I32, I32, I32, I32, Pointer],
        },
        Native::NonUniformIndex => &[I32, I32],
        Native::GetPointer => &[Pointer, Handle, I32],
        Native::GetDimensions => &[I32, Handle],
        Native::LoadTyped => &[DataAndStatus, Handle, I32],
        Native::StoreTyped => &[VOID, Handle, I32, Data],
        Native::LoadRaw => &[DataAndStatus, Handle, I32, I32],
        Native::StoreRaw => &[VOID, Handle, I32, I32, Data],
        Native::LoadCBufferRow => &[Data, Handle, I32],
        Native::UpdateCounter => &[I32, Handle, I8],
        _ => return true,
    };
    let is_data = |ty| types.is_sized(ty) && !shape::contains(types, ty, shape::is_address);
    let fits = |(&ty, &expected): (&Type, &Expected)| match expected {
        Exactly(exactly) => ty == exactly,
        Integer => types.int_bits(ty).is_some(),
        Pointer => types.address_space(ty).is_some(),
        Handle => shape::is_handle(types, ty),
        DataAndStatus => {
            types.field_offsets(ty).len() == 2
                && types.member(ty, 1) == Some(Type::I1)
                && is_data(ty)
        }
        Data => is_data(ty),
    };
    expected.len() == params.len() + 1
        && [&result].into_iter().chain(params).zip(expected).all(fits)
}
