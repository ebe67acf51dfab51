//! Reads signatures from LLVM's `!dx.semantic.signatures` and from DXIL's `!dx.entryPoints`.

use std::ops::RangeInclusive;

use dxtab_table::model::Interpretation;

use super::element::{COLUMNS, Element, ROWS, STREAMS, SignatureKind, Signatures};
use crate::Diagnostic;
use crate::enums::{ComponentType, InterpolationMode};
use crate::ir::Node;

pub(crate) const LLVM_LIST: &str = "dx.semantic.signatures";
const MAX_NAME_BYTES: usize = 64;
/// A container counts the elements of a signature in a byte.
const MAX_ELEMENTS: usize = 255;

/// The keys in the list of tags that ends an element in DXIL.
pub(crate) mod tag {
    pub const STREAM: u32 = 0;
    pub const DYNAMIC_MASK: u32 = 2;
    pub const USED_MASK: u32 = 3;
}

/// Reads the lists of inputs, outputs and patch constants, of which the last may be absent.
pub(crate) fn signatures(lists: &[Node<'_, '_>]) -> Result<Signatures, Diagnostic> {
    let mut signatures = Signatures::default();
    for (kind, list) in SignatureKind::ALL.into_iter().zip(lists) {
        let nodes = list.items();
        if nodes.len() > MAX_ELEMENTS {
            let message = format!("a signature has more than {MAX_ELEMENTS} elements");
            return Err(Diagnostic::error(message));
        }
        for (id, node) in (0..).zip(nodes) {
            signatures[kind].push(element(id, node)?);
        }
    }
    Ok(signatures)
}

fn element(id: u32, node: Node<'_, '_>) -> Result<Element, Diagnostic> {
    let malformed = |what: &str| {
        let name = node.item(1).and_then(Node::as_str).unwrap_or_default();
        Diagnostic::error(format!("the signature's element {id}, `{name}`, {what}"))
    };
    let items = node.items();
    let Some((common, rest)) = items.split_first_chunk() else {
        return Err(malformed("has too few operands"));
    };
    // The kind and the masks are not read. They are worked out again from the name and the code.
    let [stated_id, name, component, _kind, indices, interpolation, rows, columns, row, column] =
        *common;
    let stream = match *rest {
        [tags] => tags.tag(tag::STREAM).map_or(Some(0), Node::number),
        [_used_mask, _dynamic_mask, stream] => stream.number(),
        _ => return Err(malformed("has neither LLVM's 13 operands nor DXIL's 11")),
    };
    if stated_id.number() != Some(id) {
        return Err(malformed("has another id").help("ids count from 0 in each signature"));
    }

    let is_name = |name: &&str| {
        (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(['\\', ' ']) && name.is_ascii()
    };
    let Some(name) = name.as_str().filter(is_name) else {
        return Err(malformed("needs a name of 1 to 64 plain characters"));
    };
    let Some(rows) = in_range(rows.number(), 1..=ROWS) else {
        return Err(malformed("does not have from 1 to 32 rows"));
    };
    let Some(columns) = in_range(columns.number(), 1..=COLUMNS) else {
        return Err(malformed("does not have from 1 to 4 columns"));
    };
    let Some(indices) = indices.numbers().filter(|it| it.len() == usize::from(rows)) else {
        return Err(malformed("does not have an index for each row"));
    };
    let component = component.number().and_then(ComponentType::from_number);
    let interpolation = interpolation.number().and_then(InterpolationMode::from_number);
    let stream = in_range(stream, 0..=STREAMS - 1);

    let start = if row.number() == Some(u32::MAX) {
        None
    } else {
        let row = in_range(row.number(), 0..=ROWS - rows);
        let column = in_range(column.number(), 0..=COLUMNS - columns);
        Some(row.zip(column).ok_or_else(|| malformed("lies outside 32 rows of 4 columns"))?)
    };
    Ok(Element {
        name: name.into(),
        indices,
        columns,
        component: component.ok_or_else(|| malformed("has an unknown component type"))?,
        interpolation: interpolation.ok_or_else(|| malformed("has an unknown interpolation"))?,
        stream: stream.ok_or_else(|| malformed("is not in streams 0 to 3"))?,
        start,
        kind: 0,
        interpretation: Interpretation::Arbitrary,
        used_mask: 0,
        dynamic_mask: 0,
    })
}

fn in_range(number: Option<u32>, range: RangeInclusive<u8>) -> Option<u8> {
    u8::try_from(number?).ok().filter(|number| range.contains(number))
}
