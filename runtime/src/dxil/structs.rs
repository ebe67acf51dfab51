//! Pointers into memory whose layout another stage or function sees, such as a ray's payload.
//!
//! Lowering flattens every other variable into an array of scalars. These keep their types, so an
//! address in one must be written as a path of fields and elements, however the IR computes it.
//!
//! ```llvm
//! %Payload = type { float, [4 x i32] }
//! getelementptr i8, ptr %payload, i32 12                           ; the IR has a byte offset
//! getelementptr %Payload, %Payload* %payload, i32 0, i32 1, i32 2  ; DXIL needs the path
//! ```
//!
//! [`Address::of`] reduces a pointer to a root and an offset, and [`Address::path`] searches the
//! root's type for the member at that offset.

use rustc_hash::FxHashMap;

use super::context::FunctionContext;
use crate::ir::{
    self, AttributeValue, BinaryOp, ConstData, Flags, Global, Op, Type, TypeData, Value, ValueKind,
};

/// Bounds the work on one address.
const MAX_STEPS: u32 = 1000;

/// A place in such memory: a distance in bytes from its start.
pub(super) struct Address {
    pub root: Value,
    pub root_type: Type,
    offset: i64,
    /// Indices that are known at run time, each with the bytes that it steps by.
    terms: Vec<(Value, u64)>,
}

/// One index of a path: a constant, plus the sum of some values, each times its factor.
pub(super) struct PathIndex {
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

/// Whether a variable of this type keeps its layout, rather than being flattened.
pub(super) fn keeps_layout(fx: &FunctionContext<'_, '_>, ty: Type) -> bool {
    match fx.module.types[ty] {
        TypeData::Struct { ref name, .. } => name.is_some() && !fx.is_handle(ty),
        TypeData::Vector { .. } => fx.allows_vectors(),
        TypeData::Array { element, .. } => keeps_layout(fx, element),
        _ => false,
    }
}

/// The bytes that such memory takes in DXIL, where a vector is aligned as its lanes are.
pub(super) fn size(types: &ir::Types<'_>, ty: Type, native_16_bit: bool) -> u64 {
    let mut sizes = Sizes { types, native_16_bit, known: FxHashMap::default() };
    let (size, _) = sizes.size_and_alignment(ty);
    size
}

struct Sizes<'s, 'a> {
    types: &'s ir::Types<'a>,
    native_16_bit: bool,
    known: FxHashMap<Type, (u64, u64)>,
}

impl Sizes<'_, '_> {
    fn size_and_alignment(&mut self, ty: Type) -> (u64, u64) {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let padded =
            |size: u64, alignment| size.checked_next_multiple_of(alignment).unwrap_or(size);
        let layout = match self.types[ty] {
            TypeData::Struct { ref fields, .. } => {
                let mut end = 0;
                let mut max_alignment = 1;
                for &field in fields {
                    let (size, alignment) = self.size_and_alignment(field);
                    end = padded(end, alignment).saturating_add(size);
                    max_alignment = max_alignment.max(alignment);
                }
                (padded(end, max_alignment), max_alignment)
            }
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                let (size, alignment) = self.size_and_alignment(element);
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

/// The source type and the operands of a `getelementptr`, as an instruction or as a constant.
fn as_gep(fx: &FunctionContext<'_, '_>, pointer: Value) -> Option<(Type, Vec<Value>)> {
    if let Some((inst, Op::Gep(ty))) = fx.body.definition(pointer) {
        return Some((ty, fx.body.operands(inst).collect()));
    }
    match fx.module.const_data(pointer)? {
        ConstData::Expr { op: Op::Gep(ty), operands, .. } => Some((*ty, operands.to_vec())),
        _ => None,
    }
}

/// The type of the memory that `pointer` is the start of, if that keeps its layout.
fn root_type(fx: &FunctionContext<'_, '_>, pointer: Value) -> Option<Type> {
    let variable_type = match (pointer.kind(), fx.body.definition(pointer)) {
        (ValueKind::Param(index), _) => {
            return parameter_pointee(fx.module, fx.body.function, index as usize);
        }
        (_, Some((_, Op::Call { callee, .. }))) => return overload_struct(fx.module, callee),
        (_, Some((_, Op::Alloca { ty, .. }))) => ty,
        _ => fx.module[fx.module.as_global(pointer)?].ty,
    };
    keeps_layout(fx, variable_type).then_some(variable_type)
}

impl Address {
    /// `None` if `pointer` does not lead into memory that keeps its type.
    pub fn of(fx: &FunctionContext<'_, '_>, mut pointer: Value) -> Option<Self> {
        let types = &fx.module.types;
        let mut offset: i64 = 0;
        let mut terms = Vec::new();
        loop {
            let Some((mut ty, operands)) = as_gep(fx, pointer) else {
                let root_type = root_type(fx, pointer)?;
                return Some(Self { root: pointer, root_type, offset, terms });
            };
            for (position, &index) in operands[1..].iter().enumerate() {
                let constant = fx.module.as_i64(index);
                if position > 0 && matches!(types[ty], TypeData::Struct { .. }) {
                    let field = constant?.cast_unsigned();
                    offset = offset.checked_add_unsigned(types.member_offset(ty, field))?;
                    ty = types.member(ty, field)?;
                    continue;
                }
                // The first index steps over whole objects, and each other one over elements.
                let stride;
                if position == 0 {
                    stride = types.size(ty);
                } else {
                    stride = types.member_offset(ty, 1);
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
    pub fn path(&self, types: &ir::Types<'_>, wanted: Type) -> Option<(Vec<PathIndex>, Type)> {
        let mut search = PathSearch { types, wanted, path: Vec::new(), steps_left: MAX_STEPS };
        let found = search.descend(self.root_type, self.offset, &self.terms)?;
        search.path.reverse();
        Some((search.path, found))
    }
}

/// Adds `index * stride` to an address, and takes the index apart: `2 * i + 1` adds a term for `i`,
/// and a constant.
fn add_terms(
    fx: &FunctionContext<'_, '_>,
    index: Value,
    stride: u64,
    offset: &mut i64,
    terms: &mut Vec<(Value, u64)>,
) -> Option<()> {
    let mut pending = vec![(index, stride)];
    for _ in 0..MAX_STEPS {
        let Some((value, stride)) = pending.pop() else { return Some(()) };
        if let Some(number) = fx.module.as_i64(value) {
            *offset = offset.checked_add(number.checked_mul(stride.try_into().ok()?)?)?;
            continue;
        }
        let Some((inst, Op::Binary(op))) = fx.body.definition(value) else {
            terms.push((value, stride));
            continue;
        };
        let left = fx.body.operand(inst, 0);
        let right = fx.body.operand(inst, 1);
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

struct PathSearch<'s, 'a> {
    types: &'s ir::Types<'a>,
    wanted: Type,
    /// From the innermost outwards.
    path: Vec<PathIndex>,
    steps_left: u32,
}

impl PathSearch<'_, '_> {
    fn descend(&mut self, ty: Type, offset: i64, terms: &[(Value, u64)]) -> Option<Type> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let count = self.types.member_count(ty).filter(|_| ty != self.wanted);
        let Some(count) = count else {
            return (offset == 0 && terms.is_empty()).then_some(ty);
        };
        if let TypeData::Struct { .. } = self.types[ty] {
            return self.descend_into_field(ty, offset, terms);
        }
        let stride = self.types.member_offset(ty, 1);
        let constant = offset.checked_div_euclid(stride as i64)?;
        // A term that steps by whole elements belongs to this index, and the others to inner ones.
        let (whole, rest): (Vec<_>, Vec<_>) =
            terms.iter().partition(|term| term.1.is_multiple_of(stride));
        if whole.is_empty() && constant.cast_unsigned() >= count {
            return None;
        }
        let found =
            self.descend(self.types.member(ty, 0)?, offset.rem_euclid(stride as i64), &rest)?;
        let terms = whole.into_iter().map(|(value, bytes)| (value, bytes / stride)).collect();
        self.path.push(PathIndex { constant, terms });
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
        // With a computed index, later fields are tried too: the constant part of `array[i - 1]`
        // lies before the array.
        let end = if terms.is_empty() { starts.len().min(at_offset + 1) } else { starts.len() };
        for (field, &start) in starts.iter().enumerate().take(end).skip(at_offset) {
            let member = self.types.member(ty, field as u64)?;
            if let Some(found) = self.descend(member, offset.checked_sub(start as i64)?, terms) {
                self.path.push(PathIndex { constant: field as i64, terms: Vec::new() });
                return Some(found);
            }
        }
        None
    }
}
