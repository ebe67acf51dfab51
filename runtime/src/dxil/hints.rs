//! HLSL's `[branch]`, `[flatten]`, `[loop]` and `[unroll]`, as metadata on a terminator.

use super::module::{Attachment, Meta, MetaId, Module};
use crate::ir::{self, Md};

/// What HLSL's `[loop]` becomes.
const LOOP: &str = "llvm.loop.unroll.disable";
const UNROLL: &str = "llvm.loop.unroll.full";
const UNROLL_BY: &str = "llvm.loop.unroll.count";

/// The hints of a terminator, in the forms that the validator accepts.
pub(super) fn translate(
    module: &ir::Module<'_>,
    body: &ir::Body,
    terminator: ir::Inst,
    out: &mut Module,
) -> Vec<(Attachment, MetaId)> {
    let find = |name: &str| {
        let attachment = body.attachments(terminator).iter().find(|(kind, _)| &**kind == name);
        attachment.map(|&(_, node)| node)
    };
    let mut hints = Vec::new();

    let kind = Attachment::ControlFlowHints;
    if body.operands(terminator).len() > 1
        && let Some(node) = find("hlsl.controlflow.hint").or_else(|| find(kind.name()))
        // 1 is `[branch]` and 2 is `[flatten]`, in LLVM and in DXIL.
        && let Some(hint @ (1 | 2)) = last_number(module, node)
    {
        let operands = vec![out.meta_string(kind.name().as_bytes()), out.meta_i32(hint)];
        hints.push((kind, out.intern_meta(Meta::SelfNode { identity: 0, operands })));
    }

    // The validator allows one property, and none that is not about unrolling.
    let properties = find(Attachment::Loop.name()).map_or(&[][..], |it| module.metadata.items(it));
    if let Some(property) = properties.iter().find_map(|&node| unroll_hint(module, node, out)) {
        // Inlining can copy a loop, and each copy must have a node of its own.
        let node = Meta::SelfNode { identity: terminator.as_u32(), operands: vec![Some(property)] };
        hints.push((Attachment::Loop, out.intern_meta(node)));
    }
    hints
}

fn unroll_hint(module: &ir::Module<'_>, property: Md, out: &mut Module) -> Option<MetaId> {
    let name = module.metadata.as_str(*module.metadata.items(property).first()?)?;
    let operands = match name {
        LOOP => vec![out.meta_string(LOOP.as_bytes())],
        UNROLL | "llvm.loop.unroll.enable" => vec![out.meta_string(UNROLL.as_bytes())],
        UNROLL_BY => {
            let count = last_number(module, property)?;
            vec![out.meta_string(UNROLL_BY.as_bytes()), out.meta_i32(count)]
        }
        _ => return None,
    };
    Some(out.intern_meta(Meta::Node(operands)))
}

fn last_number(module: &ir::Module<'_>, node: Md) -> Option<u32> {
    let value = module.metadata.as_value(*module.metadata.items(node).last()?)?;
    module.as_u64(value)?.try_into().ok()
}
