//! Chooses the flat array that an alloca or variable becomes, from its type and its accesses.

use super::Offset;
use super::access::{Kind, MemoryOp, scalars};
use super::offset::alignment_of;
use crate::ir::{ConstData, Module, Type, TypeData, Types, Value};
use crate::pass::shape;

/// What the accesses to an object have in common.
#[derive(Default)]
pub(super) struct Usage {
    /// The different scalars that are read and written.
    scalars: Vec<Type>,
    is_misaligned: bool,
    /// The sizes, of 1 and 2, of the stores that change less than a word, or'd together.
    narrow_stores: u64,
    has_atomic: bool,
    /// Whether its address is used as a value, so that unseen code may rely on its bytes.
    pub escapes: bool,
}

impl Usage {
    pub fn note(&mut self, types: &Types<'_>, op: &MemoryOp, at: &Offset) {
        let (stated, bits) = (op.align(types), at.constant as u64);
        self.has_atomic |= op.kind == Kind::Atomic;
        for (offset, ty) in scalars(types, op.ty).unwrap_or_default() {
            let align = if at.gains_from(stated) {
                alignment_of(stated | offset)
            } else {
                alignment_of(bits.wrapping_add(offset) | at.stride())
            };
            self.is_misaligned |= align < types.size(ty);
            if op.kind != Kind::Load {
                self.narrow_stores |= align.min(types.store_size(ty)) % 4;
            }
            if !self.scalars.contains(&ty) {
                self.scalars.push(ty);
            }
        }
    }

    /// The type of the cells for an object made of `leaves`.
    fn cell(&self, types: &mut Types<'_>, leaves: &[Type], widest: u64) -> Type {
        let declared =
            if let [leaf] = *leaves { Some(leaf).filter(|&leaf| is_number(leaf)) } else { None };
        let Some(&first) = self.scalars.first() else { return declared.unwrap_or(Type::I32) };
        let size = types.store_size(first);
        // Small cells would multiply the size of an object that mostly holds larger things.
        let suits = size >= 4 || leaves.iter().all(|&leaf| types.size(leaf) <= size);
        let is_uniform = self.scalars.iter().all(|&ty| types.store_size(ty) == size);
        let is_exact = is_uniform && suits && size <= widest && !self.is_misaligned;
        // Halves spare a 16-bit store the patching of a word.
        let has_halves = leaves.iter().any(|&leaf| types.size(leaf) == 2);
        let suits_halves = has_halves && self.narrow_stores == 2 && !self.has_atomic;
        let size = if is_exact {
            size
        } else if suits_halves {
            2
        } else {
            4
        };
        let accessed =
            if let [only] = self.scalars[..] { Some(only).filter(|_| is_exact) } else { None };
        let needs_bits = self.has_atomic || !is_exact && self.narrow_stores != 0;
        let declared = declared.filter(|_| !needs_bits);
        let mut preferred = declared.into_iter().chain(accessed);
        preferred
            .find(|&ty| is_number(ty) && types.size(ty) == size)
            .unwrap_or_else(|| types.int(8 * size as u32))
    }
}

fn is_number(ty: Type) -> bool {
    matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F16 | Type::F32 | Type::F64)
}

/// An object as a row of cells, each of which stands for as many of its bytes as its type has.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The object's new type: `stored`, or an array of it.
    pub ty: Type,
    pub cell: Type,
    /// What a cell is kept as: a byte takes a word.
    pub stored: Type,
    pub len: u64,
    /// Of each run of so many cells, a padded vector, only so many are kept.
    pub squeeze: Option<(u64, u64)>,
    /// Whether each cell holds one `i1` and nothing else.
    pub holds_bools: bool,
}

impl Layout {
    /// `None` for an object that must stay as it is, as one that holds pointers must.
    /// With `keeps_bytes`, other modules see its bytes. With `is_tight`, vectors lose their padding.
    pub fn choose(
        types: &mut Types<'_>,
        ty: Type,
        usage: &Usage,
        keeps_bytes: bool,
        is_tight: bool,
    ) -> Option<Self> {
        let leaves = shape::leaves(types, ty);
        let has_pointers =
            leaves.iter().chain(&usage.scalars).any(|&ty| types.address_space(ty).is_some());
        let size = types.size(ty);
        if has_pointers
            || usage.escapes && usage.scalars.is_empty()
            || !(1..1 << 31).contains(&size)
        {
            return None;
        }
        let element = shape::innermost(types, ty);
        let (padded, tight) = (types.size(element), types.store_size(element));
        let is_tight =
            is_tight && !usage.escapes && types.vector_len(element).is_some() && tight < padded;
        let cell = usage.cell(types, &leaves, if is_tight { alignment_of(tight) } else { 8 });
        let unit = types.size(cell);
        let squeeze = (is_tight && tight % unit == 0).then_some((padded / unit, tight / unit));
        let len = squeeze.map_or(size.div_ceil(unit), |(_, kept)| size / padded * kept);
        let stored =
            if cell == Type::I8 && !keeps_bytes && !usage.escapes { Type::I32 } else { cell };
        let is_array = len > 1 || matches!(types[ty], TypeData::Array { .. });
        let holds_bools = leaves == [Type::I1]
            && usage.scalars == leaves
            && !usage.is_misaligned
            && types.size(Type::I1) == unit;
        let ty = if is_array { types.array(stored, len) } else { stored };
        Some(Self { ty, cell, stored, len, squeeze, holds_bools })
    }

    /// Whether only the running shader can tell if byte `at` is padding.
    pub fn may_pad(&self, types: &Types<'_>, at: &Offset) -> bool {
        self.squeeze
            .is_some_and(|(run, _)| !at.stride().is_multiple_of(run * types.size(self.cell)))
    }

    /// `old`, a constant of type `ty`, in this layout. `None` if it is not made of plain numbers.
    pub fn initializer(&self, module: &mut Module<'_>, ty: Type, old: Value) -> Option<Value> {
        match module.const_data(old)? {
            ConstData::Zero => return Some(module.zero(self.ty)),
            ConstData::Undef | ConstData::Poison => return Some(module.undef(self.ty)),
            _ => {}
        }
        let unit = module.types.size(self.cell) as usize;
        let mut bytes = vec![0; (module.types.size(ty) as usize).next_multiple_of(unit)];
        write_bytes(module, old, &mut bytes)?;
        let kept = (0..)
            .zip(bytes.chunks(unit))
            .filter(|(index, _)| self.squeeze.is_none_or(|(run, kept)| index % run < kept));
        let cells = kept.map(|(_, bytes)| {
            module.const_bits(
                self.stored,
                bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
            )
        });
        let cells: Vec<Value> = cells.collect();
        Some(if self.ty == self.stored { cells[0] } else { module.aggregate(self.ty, &cells) })
    }
}

/// Writes a constant to the start of `bytes`, which hold zeros.
fn write_bytes(module: &Module<'_>, value: Value, bytes: &mut [u8]) -> Option<()> {
    let (types, ty) = (&module.types, module.constants.ty(value.as_const()?));
    let size = types.store_size(ty) as usize;
    let mut write_member = |index: usize, member: Value| {
        let is_bytes = types.vector_len(ty).is_none() || is_number(types.scalar(ty));
        write_bytes(
            module,
            member,
            bytes.get_mut(types.member_offset(ty, index as u64) as usize..).filter(|_| is_bytes)?,
        )
    };
    match module.const_data(value)? {
        _ if size == 0 => {}
        ConstData::Zero | ConstData::Undef | ConstData::Poison => {}
        ConstData::Aggregate(members) => {
            members
                .iter()
                .enumerate()
                .try_for_each(|(index, &member)| write_member(index, member))?;
        }
        &ConstData::Splat(lane) => {
            (0..types.vector_len(ty)? as usize).try_for_each(|index| write_member(index, lane))?
        }
        ConstData::Bytes(text) => bytes.get_mut(..text.len())?.copy_from_slice(text),
        _ => bytes
            .get_mut(..size)?
            .copy_from_slice(module.as_bits(value)?.to_le_bytes().get(..size)?),
    }
    Some(())
}
