//! Chooses the flat array that an alloca or variable becomes, from its type and its accesses.

use super::usage::Usage;
use crate::ir::{Type, TypeData, Types};
use crate::memory::access::is_number;
use crate::memory::offset::Offset;
use crate::memory::ranges::alignment_of;
use crate::pass::shape;

/// The bytes in the largest cell.
const MAX_CELL_SIZE: u64 = 8;

/// An object as a row of cells, each of which stands for as many of its bytes as its type has.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The type that the object had.
    pub declared: Type,
    /// The object's new type: `element`, or an array of it.
    pub ty: Type,
    pub cell: Type,
    /// What a cell is kept in. That is the cell's own type, except that a byte may take a word.
    pub element: Type,
    /// The number of elements.
    pub len: u64,
    /// Set if the object is made of padded vectors, and their padding is left out.
    pub packing: Option<Packing>,
    /// Whether each cell holds one `i1` and nothing else.
    pub holds_bools: bool,
}

/// The cells in each vector. LLVM 21 gives a `<3 x float>` four, of which three are kept.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    pub padded: u64,
    pub kept: u64,
}

/// What an object's surroundings ask of its layout.
#[derive(Clone, Copy, Default)]
pub(super) struct Constraints {
    /// Other modules see its bytes, so a byte must stay a byte.
    pub keeps_bytes: bool,
    /// Its size shows from outside, so vectors are to be as tight as HLSL has them.
    pub drops_vector_padding: bool,
}

impl Layout {
    /// `None` for an object that must stay as it is, as one that holds pointers must.
    pub fn choose(
        types: &mut Types<'_>,
        ty: Type,
        usage: &Usage,
        constraints: Constraints,
    ) -> Option<Self> {
        let leaves = shape::leaves(types, ty);
        let size = types.size(ty);
        let mut scalars = leaves.iter().chain(&usage.scalars);
        let holds_pointers = scalars.any(|&scalar| types.address_space(scalar).is_some());
        let is_only_passed_on = usage.escapes && usage.scalars.is_empty();
        // Code that is given a named struct, as `TraceRay` is its payload, relies on that type.
        let is_named =
            matches!(types[shape::innermost(types, ty)], TypeData::Struct { name: Some(_), .. });
        let is_shared_struct = usage.escapes && is_named;
        if holds_pointers
            || is_only_passed_on
            || is_shared_struct
            || !(1..=i32::MAX as u64).contains(&size)
        {
            return None;
        }

        let innermost = shape::innermost(types, ty);
        let padded_size = types.size(innermost);
        let tight_size = types.store_size(innermost);
        let drops_padding = constraints.drops_vector_padding
            && !usage.escapes
            && types.vector_len(innermost).is_some()
            && tight_size < padded_size;
        let max_cell_size = if drops_padding { alignment_of(tight_size) } else { MAX_CELL_SIZE };
        let cell = choose_cell(types, &leaves, usage, max_cell_size);
        let cell_size = types.size(cell);

        let mut packing = None;
        let mut len = size.div_ceil(cell_size);
        if drops_padding && tight_size.is_multiple_of(cell_size) {
            let kept = tight_size / cell_size;
            packing = Some(Packing { padded: padded_size / cell_size, kept });
            len = size / padded_size * kept;
        }

        let widens_bytes = cell == Type::I8 && !constraints.keeps_bytes && !usage.escapes;
        let element = if widens_bytes { Type::I32 } else { cell };
        let is_array = len > 1 || matches!(types[ty], TypeData::Array { .. });
        let holds_bools = leaves == [Type::I1]
            && usage.scalars == [Type::I1]
            && !usage.is_misaligned
            && types.size(Type::I1) == cell_size;
        let flat = if is_array { types.array(element, len) } else { element };
        Some(Self { declared: ty, ty: flat, cell, element, len, packing, holds_bools })
    }

    pub fn is_array(&self) -> bool {
        self.ty != self.element
    }

    /// Whether only the running shader can tell if byte `at` is padding that was left out.
    pub fn may_hit_padding(&self, types: &Types<'_>, at: &Offset) -> bool {
        let Some(packing) = self.packing else { return false };
        !at.stride().is_multiple_of(packing.padded * types.size(self.cell))
    }
}

/// The type of the cells for an object that is made of `leaves`.
fn choose_cell(types: &mut Types<'_>, leaves: &[Type], usage: &Usage, max_size: u64) -> Type {
    let declared = only_number(leaves);
    if usage.scalars.is_empty() {
        return declared.unwrap_or(Type::I32);
    }

    let exact_size = exact_cell_size(types, leaves, usage).filter(|&size| size <= max_size);
    let size = exact_size.unwrap_or_else(|| mixed_cell_size(types, leaves, usage));

    // Atomics need integers, and so do stores to part of a cell.
    let stores_parts = exact_size.is_none() && (usage.stores_bytes || usage.stores_halves);
    if let Some(declared) = declared
        && types.size(declared) == size
        && !usage.has_atomics
        && !stores_parts
    {
        return declared;
    }
    if let Some(accessed) = only_number(&usage.scalars)
        && types.size(accessed) == size
        && exact_size.is_some()
    {
        return accessed;
    }
    types.int(8 * size as u32)
}

/// The size of a cell that every access fits exactly, if there is one.
fn exact_cell_size(types: &Types<'_>, leaves: &[Type], usage: &Usage) -> Option<u64> {
    let size = types.store_size(*usage.scalars.first()?);
    if usage.is_misaligned || usage.scalars.iter().any(|&ty| types.store_size(ty) != size) {
        return None;
    }
    // Small cells would multiply the size of an object that mostly holds larger things.
    if size < 4 && leaves.iter().any(|&leaf| types.size(leaf) > size) {
        return None;
    }
    Some(size)
}

/// The size of a cell for accesses of several sizes. It is a word, unless there are 16-bit stores:
/// each would have to read and patch a word, but can write a 16-bit cell whole.
fn mixed_cell_size(types: &Types<'_>, leaves: &[Type], usage: &Usage) -> u64 {
    let has_halves = leaves.iter().any(|&leaf| types.size(leaf) == 2);
    if has_halves && usage.stores_halves && !usage.stores_bytes && !usage.has_atomics {
        2
    } else {
        4
    }
}

fn only_number(types: &[Type]) -> Option<Type> {
    match *types {
        [ty] if is_number(ty) => Some(ty),
        _ => None,
    }
}
