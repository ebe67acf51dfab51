//! Refuses the code that depends on the layout of a struct which clang packs.
//!
//! DXC aligns each scalar to its size, and clang leaves no gaps. So in
//! `struct { float a; double d; }`, DXC has `d` at byte 8, and clang at byte 4. That shows in a
//! structured buffer, in `Load<T>` and `Store<T>` of a byte-address buffer, and in `sizeof`.

use dxtab_runtime::enums::ComponentType;
use dxtab_table::Diagnostic;

use crate::compile::ast::Node;
use crate::compile::types::{Ty, Types};

/// Lowering finds the structured buffers. This finds the rest, which the IR does not show.
pub(super) fn check(code: &[Node<'_>], types: &Types<'_>) -> Vec<Diagnostic> {
    let layout_of = |spelling| Layout::of(&types.parse(spelling)?, types);
    let mut errors = Vec::new();
    for &node in code {
        if let Some(ty) = loaded_or_stored_type(node)
            && let Some(layout) = layout_of(ty)
            && layout.has_inner_gap
        {
            let error = Diagnostic::error(format!("clang would misplace the fields of `{ty}`"))
                .note("DXC aligns each scalar to its size, and clang leaves no gaps")
                .help("fill each gap before a wider field with a field");
            errors.push(node.position().attach_to(error));
        }
        if let Some(ty) = measured_type(node)
            && let Some(Layout { size, packed_size, .. }) = layout_of(ty)
            && size != packed_size
        {
            let error = Diagnostic::error(format!("clang would get the size of `{ty}` wrong"))
                .note(format!("its size is {packed_size}, and DXC's {size}"))
                .help("fill each gap before a wider field, or at the end, with a field");
            errors.push(node.position().attach_to(error));
        }
    }
    errors
}

/// The `T`, if a node is a byte-address buffer's `Load<T>` or `Store<T>`.
fn loaded_or_stored_type(call: Node<'_>) -> Option<&str> {
    if call.kind() != "CXXMemberCallExpr" {
        return None;
    }
    let method = call.children().next()?;
    let object = method.children().next()?;
    if !object.resolved_type().contains("ByteAddressBuffer>::Resource") {
        return None;
    }
    if method.details().contains(" .Load ") {
        Some(call.resolved_type())
    } else if method.details().contains(" .Store ") {
        Some(call.children().last()?.resolved_type())
    } else {
        None
    }
}

/// The type of the operand, if a node is a `sizeof`.
fn measured_type(node: Node<'_>) -> Option<&str> {
    if node.kind() != "UnaryExprOrTypeTraitExpr" || !node.details().contains("' sizeof") {
        return None;
    }
    match node.children().next() {
        Some(expression) => Some(expression.resolved_type()),
        None => Some(node.last_quoted()),
    }
}

/// How DXC lays out a type, in bytes.
#[derive(Clone, Copy)]
struct Layout {
    size: u64,
    alignment: u64,
    /// The size without any gap, which is clang's.
    packed_size: u64,
    /// Whether some scalar comes after a gap.
    has_inner_gap: bool,
}

impl Layout {
    const EMPTY: Self = Self { size: 0, alignment: 1, packed_size: 0, has_inner_gap: false };

    fn of(ty: &Ty<'_>, types: &Types<'_>) -> Option<Self> {
        match *ty {
            Ty::Scalar(scalar) => Some(Self::of_scalar(scalar)),
            Ty::Vector(scalar, length) => Self::of_scalar(scalar).repeated(length),
            Ty::Matrix { scalar, rows, columns, .. } => {
                Self::of_scalar(scalar).repeated(rows * columns)
            }
            Ty::Array(ref element, length) => Self::of(element, types)?.repeated(length),
            Ty::Struct(declaration) => Self::of_struct(declaration, types),
        }
    }

    fn of_scalar(scalar: ComponentType) -> Self {
        let size = match scalar {
            ComponentType::I16 | ComponentType::U16 | ComponentType::F16 => 2,
            ComponentType::I64 | ComponentType::U64 | ComponentType::F64 => 8,
            _ => 4,
        };
        Self { size, alignment: size, packed_size: size, has_inner_gap: false }
    }

    fn repeated(self, count: u32) -> Option<Self> {
        Some(Self {
            size: self.size.checked_mul(count.into())?,
            alignment: self.alignment,
            packed_size: self.packed_size.checked_mul(count.into())?,
            has_inner_gap: self.has_inner_gap || (count > 1 && self.size != self.packed_size),
        })
    }

    fn of_struct(declaration: Node<'_>, types: &Types<'_>) -> Option<Self> {
        let mut layout = Self::EMPTY;
        // The size of the integer that holds the last bit-field, and the bits that it has left.
        let mut unit_size = 0;
        let mut free_bits = 0;
        for member in declaration.bases_and_fields() {
            let inner = Self::of(&types.of(member)?, types)?;
            match member.bit_width() {
                Some(width) if inner.size == unit_size && (1..=free_bits).contains(&width) => {
                    free_bits -= width;
                    continue;
                }
                Some(0) => {
                    free_bits = 0;
                    continue;
                }
                Some(width) => {
                    unit_size = inner.size;
                    free_bits = (8 * unit_size).saturating_sub(width);
                }
                None => free_bits = 0,
            }
            let offset = layout.size.checked_next_multiple_of(inner.alignment)?;
            layout.has_inner_gap |= inner.has_inner_gap || offset != layout.packed_size;
            layout.size = offset.checked_add(inner.size)?;
            layout.packed_size += inner.packed_size;
            layout.alignment = layout.alignment.max(inner.alignment);
        }
        layout.size = layout.size.checked_next_multiple_of(layout.alignment)?;
        Some(layout)
    }
}
