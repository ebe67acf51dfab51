//! A pointer as a root and a byte offset, whatever chain of GEPs and casts made it.
//!
//! ```text
//! %row = getelementptr [4 x float], ptr @table, i32 %i    ; @table + 16 * %i
//! %item = getelementptr i8, ptr %row, i32 8               ; @table + 16 * %i + 8
//! ```

use dxtab_table::model::Native;
use rustc_hash::FxHashMap;

use super::offset::Offset;
use super::ranges::upper_bound;
use crate::ir::{
    BinaryOp, Body, CastOp, ConstData, Flags, Global, Inst, Module, Op, Operands, Position, Type,
    TypeData, Value,
};
use crate::pass::Builder;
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
            } else if let Some(bound) = term.bound
                && is_in_cbuffer(b, self.root)
            {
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
    if !matches!(module.types[module.type_of(body, pointer)], TypeData::Ptr(_)) {
        return None;
    }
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
                let flags = derived.as_inst().map_or(Flags::NONE, |gep| b.body[gep].flags);
                let step = gep_offset(b, address.root, element, flags, &operands[1..]);
                if step.constant < 0 || step.span().is_none() {
                    // The pointer may be stepping back from the end of an array in a cbuffer.
                    for term in &mut address.offset.terms {
                        term.bound = upper_bound(b, term.value);
                    }
                }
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
fn gep_offset(
    b: &Builder<'_, '_>,
    root: Value,
    mut ty: Type,
    flags: Flags,
    indices: &[Value],
) -> Offset {
    let types = &b.module.types;
    let Some((&first, rest)) = indices.split_first() else { return Offset::default() };
    let mut offset = index_offset(b, first, flags).times(types.size(ty));
    for &index in rest {
        let field = b.module.as_u64(index).unwrap_or(0);
        offset = if matches!(types[ty], TypeData::Struct { .. }) {
            offset.plus(types.member_offset(ty, field))
        } else {
            let bound = match types.member_count(ty) {
                // An array of no or one element stands for one of unknown length.
                Some(len @ 2..) if is_in_cbuffer(b, root) => Some(len),
                _ => upper_bound(b, index),
            };
            offset.sum(&Offset::scaled(b, index, types.member_offset(ty, 1), bound))
        };
        ty = types.member(ty, field).unwrap_or(ty);
    }
    offset
}

/// An index into an array of a cbuffer may be taken to stay inside that array. The bytes around it
/// are not laid out as the IR's types say, so an index that left it would have no meaning.
fn is_in_cbuffer(b: &Builder<'_, '_>, root: Value) -> bool {
    b.module.types.address_space(b.type_of(root)) == Some(CBUFFER_SPACE)
}

/// The first index of a GEP with these flags. It looks through a product with a constant, which is
/// how a byte offset is often made.
fn index_offset(b: &Builder<'_, '_>, index: Value, gep_flags: Flags) -> Offset {
    let (value, factor) = as_exact_product(b, index, gep_flags).unwrap_or((index, 1));
    Offset::scaled(b, value, factor, upper_bound(b, value))
}

/// The operand and the constant factor of a product that does not wrap as a GEP's index.
fn as_exact_product(b: &Builder<'_, '_>, index: Value, gep_flags: Flags) -> Option<(Value, u64)> {
    let (product, Op::Binary(op)) = b.body.definition(index)? else { return None };
    let constant = b.module.as_i64(b.body.operand(product, 1))?;
    let factor = match op {
        BinaryOp::Mul if constant > 0 => constant as u64,
        BinaryOp::Shl if (1..31).contains(&constant) => 1 << constant,
        _ => return None,
    };

    // An index is signed, so `nuw` alone lets a product become negative. But a `nuw` GEP cannot
    // add a negative number, unless that was narrower than an address.
    let flags = b.body[product].flags;
    let is_full_width = b.module.types.int_bits(b.body[product].ty) >= Some(u32::BITS);
    let is_unsigned = flags.contains(Flags::NUW) && gep_flags.contains(Flags::NUW) && is_full_width;
    if flags.contains(Flags::NSW) || is_unsigned {
        Some((b.body.operand(product, 0), factor))
    } else {
        None
    }
}
