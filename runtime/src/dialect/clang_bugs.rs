//! Reports the bugs of clang that show in its IR. The IR is valid and dxtab would follow it,
//! but the shader would not do what its source says. `docs/reference/clang.md` lists those that
//! do not show.

use dxtab_table::{Diagnostic, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Body, CastOp, Global, Inst, Module, Op, Type, TypeData, Types, Value};
use crate::pass::{Context, shape};

pub(super) fn run(module: &Module<'_>, cx: &mut Context<'_>) {
    check_cbuffers(module, cx);
    let is_hlsl = module.functions().any(|function| module.has_attribute(function, "hlsl.shader"));
    let severity = if cx.settings.require_dxc_layout { Severity::Error } else { Severity::Warning };
    let misplaced = handles_with_misplaced_fields(&module.types, severity);
    let mut reported = FxHashSet::default();
    for (_, body) in module.bodies() {
        for (inst, data) in body.unordered() {
            match data.op {
                Op::Call { .. } => {
                    if let Some(diagnostic) = misplaced.get(&data.ty)
                        && reported.insert(&diagnostic.message)
                    {
                        cx.report.at_inst(module, body, inst, diagnostic.clone());
                    }
                }
                Op::Cast(CastOp::SiToFp) if is_hlsl && converts_comparison(module, body, inst) => {
                    let warning =
                        Diagnostic::warning("clang converts a true vector comparison to -1, not 1")
                            .help("cast the comparison to `bool4` or the like first");
                    cx.report.at_inst(module, body, inst, warning);
                }
                _ => {}
            }
        }
    }
}

/// To clang, comparing vectors gives a vector of `int` in which true is -1.
fn converts_comparison(module: &Module<'_>, body: &Body, conversion: Inst) -> bool {
    let mut source = body.operand(conversion, 0);
    if let Some((extension, Op::Cast(CastOp::SExt))) = body.definition(source) {
        source = body.operand(extension, 0);
    }
    matches!(body.definition(source), Some((_, Op::ICmp(_) | Op::FCmp(_))))
        && module.types.vector_len(module.type_of(body, source)).is_some()
}

fn check_cbuffers(module: &Module<'_>, cx: &mut Context<'_>) {
    let mut suspects = Vec::new();
    for list in module.metadata.list("hlsl.cbs") {
        let items = module.metadata.items(*list).iter();
        let mut variables = items.map(|&item| module.as_global(module.metadata.as_value(item)?));
        let Some(buffer) = variables.next().flatten() else { continue };
        // LLVM 21 has no matrices, and writes every array without its padding.
        let contents = module.types[module[buffer].ty].parts().next();
        let is_padded = contents.is_some_and(|ty| shape::as_layout(&module.types, ty).is_none());
        for member in variables.flatten() {
            let name = module[member].name();
            if module[buffer].name().ends_with(".tb") {
                let message = format!("`{name}` is in a `tbuffer`, which clang binds as a cbuffer");
                let help = "use a `cbuffer`, a `Buffer` or a `StructuredBuffer`";
                suspects.push((member, Diagnostic::error(message).help(help)));
            } else if is_padded && has_flat_matrix(&module.types, module[member].ty) {
                let message = format!("`{name}` has a matrix whose columns clang 22 does not pad");
                let warning = Diagnostic::warning(message)
                    .note("unless it has four rows, it and what follows are read at wrong offsets")
                    .help("use clang 23, or an array of vectors");
                suspects.push((member, warning));
            }
        }
    }
    if suspects.is_empty() {
        return;
    }
    let used = used_globals(module);
    for (member, diagnostic) in suspects {
        if used.contains(&member) {
            cx.report.at_global(module, member, diagnostic);
        }
    }
}

fn has_flat_matrix(types: &Types<'_>, ty: Type) -> bool {
    shape::parts(types, ty).any(|part| is_flat_matrix(types, part))
}

/// A real array of scalars has padding after each. Sixteen can only be a 4 by 4 matrix, which
/// needs none.
fn is_flat_matrix(types: &Types<'_>, ty: Type) -> bool {
    let TypeData::Array { element, len } = types[ty] else { return false };
    let is_number = types.int_bits(element).is_some() || types.float_kind(element).is_some();
    is_number && element != Type::I8 && (2..16).contains(&len)
}

fn used_globals(module: &Module<'_>) -> FxHashSet<Global> {
    let mut seen = FxHashSet::<Value>::default();
    let mut pending = Vec::new();
    for (_, body) in module.bodies() {
        let operands = body.insts().flat_map(|inst| body.operands(inst));
        pending.extend(operands.filter(|&operand| operand.is_const() && seen.insert(operand)));
    }
    while let Some(constant) = pending.pop() {
        let parts = module.const_data(constant).map_or(&[][..], |data| data.parts());
        pending.extend(parts.iter().filter(|&&part| seen.insert(part)));
    }
    seen.into_iter().filter_map(|constant| module.as_global(constant)).collect()
}

/// The types of the structured buffers whose elements clang lays out otherwise than DXC.
fn handles_with_misplaced_fields(
    types: &Types<'_>,
    severity: Severity,
) -> FxHashMap<Type, Diagnostic> {
    let mut layouts = FxHashMap::<Type, DxcLayout>::default();
    let mut handles = FxHashMap::default();
    for ty in types.all() {
        if let Some(layout) = dxc_layout(types, ty, &layouts) {
            layouts.insert(ty, layout);
        }
        if let TypeData::Target { name, types: arguments, .. } = &types[ty]
            && name == "dx.RawBuffer"
            && let [element] = **arguments
            // Clang packs every struct of HLSL. Any other is laid out as its author meant.
            && matches!(types[element], TypeData::Struct { packed: true, .. })
            && let Some(layout) = layouts.get(&element)
            && (!layout.has_same_offsets || layout.size != types.size(element))
        {
            let name = types.spelling(element);
            let sizes = format!("its stride is {}, and DXC's {}", types.size(element), layout.size);
            let message = format!("clang lays out `{name}` otherwise than DXC does");
            let help = "fill each gap before a wider field, or at the end, with a field; with \
                        clang 21 or 22, also spell a 3-vector as three scalars";
            let mut diagnostic = Diagnostic::error(message).note(sizes).help(help);
            diagnostic.severity = severity;
            handles.insert(ty, diagnostic);
        }
    }
    handles
}

/// In a structured buffer, DXC aligns each scalar to its size and nothing else.
#[derive(Clone, Copy)]
struct DxcLayout {
    size: u64,
    align: u64,
    has_same_offsets: bool,
}

fn dxc_layout(
    types: &Types<'_>,
    ty: Type,
    known: &FxHashMap<Type, DxcLayout>,
) -> Option<DxcLayout> {
    match types[ty] {
        TypeData::Int(_) | TypeData::Float(_) => {
            let size = types.store_size(ty).next_power_of_two();
            Some(DxcLayout { size, align: size, has_same_offsets: true })
        }
        TypeData::Vector { element, .. } | TypeData::Array { element, .. } => {
            let mut layout = *known.get(&element)?;
            let count = types.member_count(ty)?;
            layout.has_same_offsets &= count < 2 || types.member_offset(ty, 1) == layout.size;
            layout.size = layout.size.checked_mul(count)?;
            Some(layout)
        }
        TypeData::Struct { ref fields, .. } => {
            let mut layout = DxcLayout { size: 0, align: 1, has_same_offsets: true };
            for (&field, &offset) in fields.iter().zip(types.field_offsets(ty)) {
                // HLSL has no bytes, so an array of them is clang's padding.
                if matches!(types[field], TypeData::Array { element: Type::I8, .. }) {
                    continue;
                }
                let inner = known.get(&field)?;
                let start = layout.size.checked_next_multiple_of(inner.align)?;
                layout.has_same_offsets &= inner.has_same_offsets && start == offset;
                layout.size = start.checked_add(inner.size)?;
                layout.align = layout.align.max(inner.align);
            }
            layout.size = layout.size.checked_next_multiple_of(layout.align)?;
            Some(layout)
        }
        _ => None,
    }
}
