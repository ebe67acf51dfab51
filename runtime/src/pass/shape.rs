//! Questions about how a type lies in memory.

use rustc_hash::FxHashSet;

use crate::ir::{Type, TypeData, Types};

/// The struct inside LLVM 21's `target("dx.Layout", %S, size, offsets...)`, and those numbers.
pub(crate) fn as_layout<'t>(types: &'t Types<'_>, ty: Type) -> Option<(Type, &'t [u32])> {
    match &types[ty] {
        TypeData::Target { name, types, ints } if name == "dx.Layout" => {
            Some((*types.first()?, ints))
        }
        _ => None,
    }
}

/// Whether this is LLVM 22's `target("dx.Padding", bytes)`.
pub(crate) fn is_padding(types: &Types<'_>, ty: Type) -> bool {
    matches!(&types[ty], TypeData::Target { name, .. } if name == "dx.Padding")
}

/// Whether this is the type of one of clang's handles, such as `target("dx.RawBuffer", ...)`.
pub(crate) fn is_handle(types: &Types<'_>, ty: Type) -> bool {
    matches!(&types[ty], TypeData::Target { .. })
        && !is_padding(types, ty)
        && as_layout(types, ty).is_none()
}

/// Whether the module has any type of handle.
pub(crate) fn has_handles(types: &Types<'_>) -> bool {
    types.all().any(|ty| is_handle(types, ty))
}

/// Whether this is a handle or a pointer.
pub(crate) fn is_address(types: &Types<'_>, ty: Type) -> bool {
    types.address_space(ty).is_some() || is_handle(types, ty)
}

/// `ty`, and each different type that it is made of at any depth.
pub(crate) fn parts(types: &Types<'_>, ty: Type) -> impl Iterator<Item = Type> {
    let mut pending = vec![ty];
    let mut seen = FxHashSet::default();
    std::iter::from_fn(move || {
        loop {
            let ty = pending.pop()?;
            let ty = as_layout(types, ty).map_or(ty, |(inner, _)| inner);
            if seen.insert(ty) {
                if types.member_count(ty).is_some() {
                    pending.extend(types[ty].parts());
                }
                return Some(ty);
            }
        }
    })
}

/// The different types, other than vectors, arrays and structs, that `ty` is made of.
pub(crate) fn leaves(types: &Types<'_>, ty: Type) -> Vec<Type> {
    parts(types, ty).filter(|&part| types.member_count(part).is_none()).collect()
}

/// Whether one of the [`leaves`] of `ty` passes `test`.
pub(crate) fn contains(types: &Types<'_>, ty: Type, test: fn(&Types<'_>, Type) -> bool) -> bool {
    // Scalars and vectors are asked about for each access, and need no search.
    let scalar = types.scalar(ty);
    if types.depth(scalar) == 0 {
        return test(types, scalar);
    }
    leaves(types, ty).into_iter().any(|leaf| test(types, leaf))
}

/// The index of the last member that starts at or before byte `at`.
pub(crate) fn member_index_at(types: &Types<'_>, ty: Type, at: u64) -> Option<u64> {
    let index = match types[ty] {
        TypeData::Struct { .. } => {
            types.field_offsets(ty).partition_point(|&start| start <= at).checked_sub(1)? as u64
        }
        _ => at.checked_div(types.member_offset(ty, 1))?,
    };
    if index < types.member_count(ty)? { Some(index) } else { None }
}

/// The start and type of the last member that starts at or before byte `at`.
pub(crate) fn member_at(types: &Types<'_>, ty: Type, at: u64) -> Option<(u64, Type)> {
    let index = member_index_at(types, ty, at)?;
    Some((types.member_offset(ty, index), types.member(ty, index)?))
}

/// The start and type of the scalar that byte `at` belongs to; `None` in a gap.
pub(crate) fn leaf_at(types: &Types<'_>, mut ty: Type, at: u64) -> Option<(u64, Type)> {
    let mut start = 0;
    while types.member_count(ty).is_some() {
        let (offset, member) = member_at(types, ty, at - start)?;
        start += offset;
        ty = member;
    }
    (at - start < types.store_size(ty)).then_some((start, ty))
}

/// The element of an array, or of an array of arrays; any other type itself.
pub(crate) fn innermost(types: &Types<'_>, mut ty: Type) -> Type {
    while let TypeData::Array { element, .. } = types[ty] {
        ty = element;
    }
    ty
}
