//! Pointers into memory whose layout another stage or function sees, such as a ray's payload.
//!
//! Lowering flattens every other variable into an array of scalars. These keep their types, so an
//! address in one must be written as a path of fields and elements, however the IR computes it.

use rustc_hash::FxHashMap;

use super::context::FunctionContext;
use crate::ir::{
    self, AttributeValue, BinaryOp, ConstData, Flags, Global, Op, Type, TypeData, Value, ValueKind,
};

/// Bounds the work on one address.
const MOST_ATTEMPTS: u32 = 1000;

/// A place in such memory: a distance in bytes from its start.
pub(super) struct Address {
    pub root: Value,
    pub root_type: Type,
    offset: i64,
    /// Indices that are known at run time, each with the bytes that it steps by.
    terms: Vec<(Value, u64)>,
}

/// One index of a path: a constant, plus the sum of some values, each times its factor.
pub(super) struct Step {
    pub constant: i64,
    pub terms: Vec<(Value, u64)>,
}

/// What a pointer parameter points at.
pub(super) fn parameter_pointee(
    module: &ir::Module<'_>,
    function: Global,
    index: usize,
) -> Option<Type> {
    let attributes = module[function].attrs.param(index);
    ["byref", "sret"].into_iter().find_map(|name| {
        match module.attributes.get(attributes, name)? {
            AttributeValue::Type(ty) => Some(*ty),
            _ => None,
        }
    })
}

/// The struct that an op is overloaded on, whose name ends the name of its function.
pub(super) fn overload_struct(module: &ir::Module<'_>, function: Global) -> Option<Type> {
    let (_class, overload) = module[function].name().strip_prefix("dx.op.")?.split_once('.')?;
    module.types.find_named(overload)
}

/// Whether a variable of this type keeps it.
pub(super) fn is_kept(fx: &FunctionContext<'_, '_>, ty: Type) -> bool {
    match fx.module.types[ty] {
        TypeData::Struct { ref name, .. } => name.is_some() && !fx.is_handle(ty),
        TypeData::Vector { .. } => fx.allows_vectors(),
        TypeData::Array { element, .. } => is_kept(fx, element),
        _ => false,
    }
}

/// The bytes that such memory takes in DXIL, where a vector is aligned as its lanes are.
pub(super) fn size(types: &ir::Types<'_>, ty: Type, native_16_bit: bool) -> u64 {
    Sizes { types, native_16_bit, known: FxHashMap::default() }.with_alignment(ty).0
}

struct Sizes<'s, 'a> {
    types: &'s ir::Types<'a>,
    native_16_bit: bool,
    known: FxHashMap<Type, (u64, u64)>,
}

impl Sizes<'_, '_> {
    fn with_alignment(&mut self, ty: Type) -> (u64, u64) {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let padded =
            |size: u64, alignment| size.checked_next_multiple_of(alignment).unwrap_or(size);
        let layout = match self.types[ty] {
            TypeData::Struct { ref fields, .. } => {
                let mut end = 0;
                let mut greatest = 1;
                for &field in fields {
                    let (size, alignment) = self.with_alignment(field);
                    end = padded(end, alignment).saturating_add(size);
                    greatest = greatest.max(alignment);
                }
                (padded(end, greatest), greatest)
            }
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                let (size, alignment) = self.with_alignment(element);
                (size.saturating_mul(self.types.member_count(ty).unwrap_or(0)), alignment)
            }
            _ => match self.types.bit_width(ty) {
                Some(64) => (8, 8),
                Some(16) if self.native_16_bit => (2, 2),
                Some(8) if self.native_16_bit => (1, 1),
                _ => (4, 4),
            },
        };
        self.known.insert(ty, layout);
        layout
    }
}

fn root_type(fx: &FunctionContext<'_, '_>, pointer: Value) -> Option<Type> {
    let variable_type = match (pointer.kind(), fx.body.definition(pointer)) {
        (ValueKind::Param(index), _) => {
            return parameter_pointee(fx.module, fx.body.function, index as usize);
        }
        (_, Some((_, Op::Call { callee, .. }))) => return overload_struct(fx.module, callee),
        (_, Some((_, Op::Alloca { ty, .. }))) => ty,
        _ => fx.module[fx.module.as_global(pointer)?].ty,
    };
    is_kept(fx, variable_type).then_some(variable_type)
}

impl Address {
    /// `None` if `pointer` does not lead into memory that keeps its type.
    pub fn of(fx: &FunctionContext<'_, '_>, mut pointer: Value) -> Option<Self> {
        let types = &fx.module.types;
        let mut offset: i64 = 0;
        let mut terms = Vec::new();
        loop {
            let (mut ty, operands) =
                match (fx.body.definition(pointer), fx.module.const_data(pointer)) {
                    (Some((inst, Op::Gep(ty))), _) => (ty, fx.body.operands(inst).collect()),
                    (_, Some(ConstData::Expr { op: Op::Gep(ty), operands, .. })) => {
                        (*ty, operands.to_vec())
                    }
                    _ => {
                        let root_type = root_type(fx, pointer)?;
                        return Some(Self { root: pointer, root_type, offset, terms });
                    }
                };
            for (position, &index) in operands[1..].iter().enumerate() {
                let constant = fx.module.as_i64(index);
                if position > 0 && matches!(types[ty], TypeData::Struct { .. }) {
                    let field = constant?.cast_unsigned();
                    offset = offset.checked_add_unsigned(types.member_offset(ty, field))?;
                    ty = types.member(ty, field)?;
                    continue;
                }
                let stride =
                    if position == 0 { types.size(ty) } else { types.member_offset(ty, 1) };
                if position > 0 {
                    ty = types.member(ty, 0)?;
                }
                match constant {
                    Some(index) => {
                        offset = offset.checked_add(index.checked_mul(stride as i64)?)?
                    }
                    // Lowering folds a whole path into such an index, so it is taken apart again.
                    None if position == 0 => add_terms(fx, index, stride, &mut offset, &mut terms)?,
                    None => terms.push((index, stride)),
                }
            }
            pointer = operands[0];
        }
    }

    /// The indices that lead from the root to a value that is `wanted`, or else to a scalar; and
    /// the type that they lead to. `None` if the address is not that of a whole member.
    pub fn path(&self, types: &ir::Types<'_>, wanted: Type) -> Option<(Vec<Step>, Type)> {
        let mut search = Search { types, wanted, steps: Vec::new(), attempts_left: MOST_ATTEMPTS };
        let found = search.descend(self.root_type, self.offset, &self.terms)?;
        search.steps.reverse();
        Some((search.steps, found))
    }
}

/// Adds `index * stride` to an address, as a constant and as many terms as it is a sum of.
fn add_terms(
    fx: &FunctionContext<'_, '_>,
    index: Value,
    stride: u64,
    offset: &mut i64,
    terms: &mut Vec<(Value, u64)>,
) -> Option<()> {
    let mut pending = vec![(index, stride)];
    for _ in 0..MOST_ATTEMPTS {
        let Some((value, stride)) = pending.pop() else { return Some(()) };
        if let Some(number) = fx.module.as_i64(value) {
            *offset = offset.checked_add(number.checked_mul(stride.try_into().ok()?)?)?;
            continue;
        }
        let Some((inst, Op::Binary(op))) = fx.body.definition(value) else {
            terms.push((value, stride));
            continue;
        };
        let [left, right] = [0, 1].map(|position| fx.body.operand(inst, position));
        let is_sum = op == BinaryOp::Add || fx.body[inst].flags.contains(Flags::DISJOINT);
        match (op, fx.module.as_i64(right)) {
            _ if is_sum => pending.extend([(left, stride), (right, stride)]),
            (BinaryOp::Mul, Some(factor @ 1..)) => {
                pending.push((left, stride.checked_mul(factor as u64)?))
            }
            (BinaryOp::Shl, Some(bits @ 0..32)) => {
                pending.push((left, stride.checked_mul(1 << bits)?))
            }
            _ => terms.push((value, stride)),
        }
    }
    None
}

struct Search<'s, 'a> {
    types: &'s ir::Types<'a>,
    wanted: Type,
    /// From the innermost outwards.
    steps: Vec<Step>,
    attempts_left: u32,
}

impl Search<'_, '_> {
    fn descend(&mut self, ty: Type, offset: i64, terms: &[(Value, u64)]) -> Option<Type> {
        self.attempts_left = self.attempts_left.checked_sub(1)?;
        let count = self.types.member_count(ty).filter(|_| ty != self.wanted);
        let Some(count) = count else {
            return (offset == 0 && terms.is_empty()).then_some(ty);
        };
        if let TypeData::Struct { .. } = self.types[ty] {
            return self.descend_into_field(ty, offset, terms);
        }
        let stride = self.types.member_offset(ty, 1);
        let constant = offset.checked_div_euclid(stride as i64)?;
        let (whole, rest): (Vec<_>, Vec<_>) =
            terms.iter().partition(|term| term.1.is_multiple_of(stride));
        if whole.is_empty() && constant.cast_unsigned() >= count {
            return None;
        }
        let found =
            self.descend(self.types.member(ty, 0)?, offset.rem_euclid(stride as i64), &rest)?;
        let terms = whole.into_iter().map(|(value, bytes)| (value, bytes / stride)).collect();
        self.steps.push(Step { constant, terms });
        Some(found)
    }

    fn descend_into_field(
        &mut self,
        ty: Type,
        offset: i64,
        terms: &[(Value, u64)],
    ) -> Option<Type> {
        let starts = self.types.field_offsets(ty);
        let at_offset = starts.partition_point(|&start| start as i64 <= offset).saturating_sub(1);
        // The constant part of `array[i - 1]` lies in a field before the array.
        let end = if terms.is_empty() { starts.len().min(at_offset + 1) } else { starts.len() };
        for (field, &start) in starts.iter().enumerate().take(end).skip(at_offset) {
            let member = self.types.member(ty, field as u64)?;
            if let Some(found) = self.descend(member, offset.checked_sub(start as i64)?, terms) {
                self.steps.push(Step { constant: field as i64, terms: Vec::new() });
                return Some(found);
            }
        }
        None
    }
}
