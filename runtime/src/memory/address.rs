//! A pointer as a root and a byte offset, whatever chain of GEPs and casts made it.
//!
//! ```text
//! %row = getelementptr [4 x float], ptr @table, i32 %i    ; @table + 16 * %i
//! %item = getelementptr i8, ptr %row, i32 8               ; @table + 16 * %i + 8
//! ```

use dxtab_table::model::Native;
use rustc_hash::FxHashMap;

use super::offset::Offset;
use crate::ir::{
    BinaryOp, Body, CastOp, ConstData, Flags, Global, Inst, Module, Op, Operands, Position, Type,
    TypeData, Value,
};
use crate::pass::{Builder, shape};
use crate::resource::CBUFFER_SPACE;

/// An offset with more terms is summed, so that a long chain of GEPs takes linear time.
const MAX_TERMS: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Address {
    /// A pointer that is not derived from another, such as an alloca, a global, a call or a phi.
    pub root: Value,
    pub offset: Offset,
}

impl Address {
    pub fn plus(&self, offset: &Offset) -> Self {
        Self { root: self.root, offset: self.offset.clone().sum(offset) }
    }

    /// A pointer of type `ty` in which [`Addresses::of`] finds this address again.
    pub fn emit(&self, b: &mut Builder<'_, '_>, ty: Type) -> Value {
        let zero = b.i32(0);
        let mut pointer = self.root;
        for term in &self.offset.terms {
            let step = b.module.types.array(Type::I8, term.scale.unsigned_abs());
            if term.scale < 0 {
                let value = b.resize(term.value, Type::I32, true);
                let negated = b.binary(BinaryOp::Sub, zero, value);
                pointer = b.gep(step, pointer, &[negated], Flags::NONE);
            } else if let Some(bound) = term.bound {
                let array = b.module.types.array(step, bound);
                pointer = b.gep(array, pointer, &[zero, term.value], Flags::NONE);
            } else {
                pointer = b.gep(step, pointer, &[term.value], Flags::NONE);
            }
        }
        if self.offset.constant != 0 {
            let bytes = b.i32(self.offset.constant as u32);
            pointer = b.gep(Type::I8, pointer, &[bytes], Flags::NONE);
        }
        b.cast(CastOp::AddrSpaceCast, pointer, ty)
    }
}

/// What a root points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    Alloca(Inst, Type),
    Variable(Global),
    /// An element of a resource, or all of a constant buffer. This is the call that gives the
    /// pointer, whose first operand is the handle.
    Element(Inst),
    /// A parameter, or a pointer that comes out of memory, a call, a phi or a select.
    Unknown,
}

impl Root {
    pub fn of(b: &Builder<'_, '_>, root: Value) -> Self {
        if let Some(global) = b.module.as_global(root)
            && b.module[global].is_variable()
        {
            return Self::Variable(global);
        }
        let Some((inst, op)) = b.body.definition(root) else { return Self::Unknown };
        if let Op::Alloca { ty, .. } = op {
            return Self::Alloca(inst, ty);
        }
        match b.native(inst) {
            Some(Native::GetPointer | Native::GetBasePointer) => Self::Element(inst),
            _ => Self::Unknown,
        }
    }
}

/// The operation and operands of a pointer that is derived from the first of those operands.
pub(crate) fn derivation(
    module: &Module<'_>,
    body: &Body,
    pointer: Value,
) -> Option<(Op, Operands)> {
    module.types.address_space(module.type_of(body, pointer))?;
    if let Some(ConstData::Expr { op, operands, .. }) = module.const_data(pointer)
        && derives_pointer(*op)
    {
        return Some((*op, Operands::from_slice(operands)));
    }
    match body.definition(pointer) {
        Some((inst, op)) if derives_pointer(op) => Some((op, body.operand_list(inst))),
        _ => None,
    }
}

fn derives_pointer(op: Op) -> bool {
    matches!(op, Op::Gep(_) | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Freeze)
}

/// Whether an instruction only makes a pointer from another, and so is no use of the memory.
pub(crate) fn is_derivation(b: &Builder<'_, '_>, inst: Inst) -> bool {
    derives_pointer(b.body[inst].op) && b.is_pointer(inst.into())
}

/// The addresses of one body's pointers, each worked out once.
#[derive(Default)]
pub(crate) struct Addresses(FxHashMap<Value, Address>);

impl Addresses {
    pub fn of(&mut self, b: &mut Builder<'_, '_>, mut pointer: Value) -> Address {
        // Go up the chain to the root, or to a pointer whose address is known.
        let mut chain = Vec::new();
        let mut address = loop {
            if let Some(known) = self.0.get(&pointer) {
                break known.clone();
            }
            let Some((op, operands)) = derivation(b.module, b.body, pointer) else {
                break Address { root: pointer, offset: Offset::default() };
            };
            let base = operands[0];
            chain.push((pointer, op, operands));
            pointer = base;
        };

        // Come back down, adding up the offsets.
        for (derived, op, operands) in chain.into_iter().rev() {
            if let Op::Gep(element) = op {
                let step = gep_offset(b, address.root, element, &operands[1..]);
                address.offset = address.offset.sum(&step);
            }
            if address.offset.terms.len() > MAX_TERMS
                && let Some(inst) = derived.as_inst()
            {
                address.offset = sum_terms_before(b, inst, &address.offset);
            }
            self.0.insert(derived, address.clone());
        }
        address
    }
}

/// The same offset with one term, which is computed before `inst`.
fn sum_terms_before(b: &mut Builder<'_, '_>, inst: Inst, offset: &Offset) -> Offset {
    let stride = offset.stride();
    let saved_position = b.position;
    b.go_to(Position::Before(inst));
    let steps = offset.variable_part().divided(stride).emit(b);
    b.go_to(saved_position);
    Offset::scaled(b, steps, stride, None).sum(&Offset::fixed(offset.constant))
}

/// The bytes that a GEP of source type `ty` adds to its pointer.
fn gep_offset(b: &Builder<'_, '_>, root: Value, mut ty: Type, indices: &[Value]) -> Offset {
    let types = &b.module.types;
    let Some((&first, rest)) = indices.split_first() else { return Offset::default() };
    let mut offset = first_index(b, first).times(types.size(ty));
    for &index in rest {
        let field = b.module.as_u64(index).unwrap_or(0);
        if let TypeData::Struct { .. } = types[ty] {
            offset = offset.plus(types.member_offset(ty, field));
        } else {
            // An array of no or one element stands for one of unknown length.
            let is_bounded = |&len: &u64| len > 1 && !index.is_const() && holds_index(b, root, ty);
            let bound = types.member_count(ty).filter(is_bounded);
            offset = offset.sum(&Offset::scaled(b, index, types.member_offset(ty, 1), bound));
        }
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
fn first_index(b: &Builder<'_, '_>, index: Value) -> Offset {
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
