//! A pointer as a root and a byte offset, whatever chain of GEPs and casts made it.

use rustc_hash::FxHashMap;

use super::Offset;
use crate::ir::{
    BinaryOp, Body, CastOp, ConstData, Flags, Global, Inst, Module, Op, Operands, Type, TypeData,
    Value,
};
use crate::pass::{Builder, shape};
use crate::resource::CBUFFER_SPACE;
use dxtab_table::model::Native;

/// An offset with more terms is summed, which keeps a long chain of GEPs linear.
const MOST_TERMS: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Address {
    /// A pointer that is not derived from another: an alloca, a global, a call, a phi...
    pub root: Value,
    pub offset: Offset,
}

/// What a root points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    Alloca(Inst, Type),
    Variable(Global),
    /// An element of a resource: the call that takes its handle and its index.
    Element(Inst),
    /// A parameter, or a pointer that comes out of memory, a call, a phi or a select.
    Unknown,
}

impl Root {
    pub fn of(b: &Builder<'_, '_>, root: Value) -> Self {
        match (b.module.as_global(root), b.body.definition(root)) {
            (Some(global), _) if b.module[global].is_variable() => Self::Variable(global),
            (_, Some((inst, Op::Alloca { ty, .. }))) => Self::Alloca(inst, ty),
            (_, Some((inst, _))) if b.native(inst) == Some(Native::GetPointer) => {
                Self::Element(inst)
            }
            _ => Self::Unknown,
        }
    }
}

/// The operation and operands of a pointer that is made from the first of them.
pub(crate) fn derivation(
    module: &Module<'_>,
    body: &Body,
    pointer: Value,
) -> Option<(Op, Operands)> {
    module.types.address_space(module.type_of(body, pointer))?;
    let derives = |op| {
        matches!(op, Op::Gep(_) | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Freeze)
    };
    match (module.const_data(pointer), body.definition(pointer)) {
        (Some(ConstData::Expr { op, operands, .. }), _) if derives(*op) => {
            Some((*op, Operands::from_slice(operands)))
        }
        (_, Some((inst, op))) if derives(op) => Some((op, body.operand_list(inst))),
        _ => None,
    }
}

/// The addresses of one body's pointers, each worked out once.
#[derive(Default)]
pub(crate) struct Addresses(FxHashMap<Value, Address>);

impl Addresses {
    pub fn of(&mut self, b: &mut Builder<'_, '_>, mut pointer: Value) -> Address {
        let mut chain = Vec::new();
        let mut address = loop {
            if let Some(known) = self.0.get(&pointer) {
                break known.clone();
            }
            let Some((op, operands)) = derivation(b.module, b.body, pointer) else {
                break Address { root: pointer, offset: Offset::default() };
            };
            chain.push((std::mem::replace(&mut pointer, operands[0]), op, operands));
        };
        for (derived, op, operands) in chain.into_iter().rev() {
            if let Op::Gep(element) = op {
                address.offset =
                    address.offset.sum(&gep_offset(b, address.root, element, &operands[1..]));
            }
            if let Some(inst) =
                derived.as_inst().filter(|_| address.offset.terms.len() > MOST_TERMS)
            {
                address.offset = summed_before(b, inst, &address.offset);
            }
            self.0.insert(derived, address.clone());
        }
        address
    }
}

fn summed_before(b: &mut Builder<'_, '_>, gep: Inst, offset: &Offset) -> Offset {
    let (stride, resume) = (offset.stride(), b.position);
    b.go_to(crate::ir::Position::Before(gep));
    let units = Offset { constant: 0, ..offset.clone() }.divided(stride).emit(b);
    b.go_to(resume);
    Offset::scaled(b, units, stride, None).sum(&Offset::fixed(offset.constant))
}

fn gep_offset(b: &Builder<'_, '_>, root: Value, mut ty: Type, indices: &[Value]) -> Offset {
    let types = &b.module.types;
    let Some((&first, rest)) = indices.split_first() else { return Offset::default() };
    let mut offset = unbounded_index(b, first).times(types.size(ty));
    for &index in rest {
        let field = b.module.as_u64(index).unwrap_or(0);
        offset = if let TypeData::Struct { .. } = types[ty] {
            offset.plus(types.member_offset(ty, field))
        } else {
            // An array of no or one element stands for one of unknown length.
            let is_bounded = |&len: &u64| len > 1 && !index.is_const() && holds_index(b, root, ty);
            let bound = types.member_count(ty).filter(is_bounded);
            offset.sum(&Offset::scaled(b, index, types.member_offset(ty, 1), bound))
        };
        ty = types.member(ty, field).unwrap_or(ty);
    }
    offset
}

/// Whether an index into `array` stays inside it. LLVM lets it leave, so that is only believed of
/// an array that the source declared, and not of one that a GEP lays over an object of other shape.
fn holds_index(b: &Builder<'_, '_>, root: Value, array: Type) -> bool {
    let types = &b.module.types;
    let object = match Root::of(b, root) {
        Root::Alloca(_, ty) => ty,
        Root::Variable(global) if b.module[global].address_space != CBUFFER_SPACE => {
            b.module[global].ty
        }
        _ => return true,
    };
    // `Address::emit` writes a known bound as an array of arrays of bytes.
    let is_ours = types.member(array, 0).and_then(|step| types.member(step, 0)) == Some(Type::I8);
    is_ours || shape::parts(types, object).any(|part| part == array)
}

/// Looks through a product that does not wrap, which is how a byte offset is often made.
fn unbounded_index(b: &Builder<'_, '_>, index: Value) -> Offset {
    if let Some((inst, Op::Binary(op @ (BinaryOp::Mul | BinaryOp::Shl)))) = b.body.definition(index)
        && b.body[inst].flags & (Flags::NSW | Flags::NUW) != Flags::NONE
        && let Some(n) = b.module.as_i64(b.body.operand(inst, 1)).filter(|&n| n > 0)
        && (op == BinaryOp::Mul || n < 31)
    {
        let factor = if op == BinaryOp::Mul { n as u64 } else { 1 << n };
        return Offset::scaled(b, b.body.operand(inst, 0), factor, None);
    }
    Offset::scaled(b, index, 1, None)
}

impl Address {
    /// A pointer of type `ty` in which [`Addresses::of`] finds this address again.
    pub fn emit(&self, b: &mut Builder<'_, '_>, ty: Type) -> Value {
        let (mut pointer, zero) = (self.root, b.i32(0));
        for term in &self.offset.terms {
            let step = b.module.types.array(Type::I8, term.scale.unsigned_abs());
            pointer = match term.bound {
                _ if term.scale < 0 => {
                    let value = b.resize(term.value, Type::I32, true);
                    let negated = b.binary(BinaryOp::Sub, zero, value);
                    b.gep(step, pointer, &[negated], Flags::NONE)
                }
                Some(len) => {
                    let array = b.module.types.array(step, len);
                    b.gep(array, pointer, &[zero, term.value], Flags::NONE)
                }
                None => b.gep(step, pointer, &[term.value], Flags::NONE),
            };
        }
        if self.offset.constant != 0 {
            let bytes = b.i32(self.offset.constant as u32);
            pointer = b.gep(Type::I8, pointer, &[bytes], Flags::NONE);
        }
        b.cast(CastOp::AddrSpaceCast, pointer, ty)
    }

    pub fn plus(&self, offset: &Offset) -> Self {
        Self { root: self.root, offset: self.offset.clone().sum(offset) }
    }
}
