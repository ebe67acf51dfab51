//! Reads signatures from LLVM's `!dx.semantic.signatures` and from DXIL's `!dx.entryPoints`.

use dxtab_table::model::Interpretation;

use super::element::{COLUMNS, Element, ROWS, STREAMS, Side, Signatures};
use crate::Diagnostic;
use crate::enums::{ComponentType, InterpolationMode};
use crate::ir::Node;

pub(crate) const LLVM_LIST: &str = "dx.semantic.signatures";
const LONGEST_NAME: usize = 64;
/// A container counts the elements of a signature in a byte.
const MOST_ELEMENTS: usize = 255;

/// The keys in the list of tags that ends an element in DXIL.
pub(crate) mod tag {
    pub const STREAM: u32 = 0;
    pub const DYNAMIC_MASK: u32 = 2;
    pub const USED_MASK: u32 = 3;
}

/// Reads the lists of inputs, outputs and patch constants, of which the last may be absent.
pub(crate) fn signatures(lists: &[Node<'_, '_>]) -> Result<Signatures, Diagnostic> {
    let mut signatures = Signatures::default();
    for (side, list) in Side::ALL.into_iter().zip(lists) {
        let nodes = list.items();
        if nodes.len() > MOST_ELEMENTS {
            let message = format!("a signature has more than {MOST_ELEMENTS} elements");
            return Err(Diagnostic::error(message));
        }
        for (id, node) in (0..).zip(nodes) {
            signatures[side].push(element(id, node)?);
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
    let Some((shared, rest)) = items.split_first_chunk() else {
        return Err(malformed("has too few operands"));
    };
    // The name decides the kind, and the code decides which columns are used.
    let [stated_id, name, component, _kind, indices, interpolation, rows, columns, row, column] =
        *shared;
    let stream = match *rest {
        [tags] => tags.tag(tag::STREAM).map_or(Some(0), Node::number),
        [_used_mask, _dynamic_mask, stream] => stream.number(),
        _ => return Err(malformed("has neither LLVM's 13 operands nor DXIL's 11")),
    };
    if stated_id.number() != Some(id) {
        return Err(malformed("has another id").help("ids count from 0 in each signature"));
    }

    let is_name = |name: &&str| {
        (1..=LONGEST_NAME).contains(&name.len()) && !name.contains(['\\', ' ']) && name.is_ascii()
    };
    let name = name.as_str().filter(is_name);
    let name = name.ok_or_else(|| malformed("needs a name of 1 to 64 plain characters"))?;
    let rows = below(rows.number(), ROWS + 1).filter(|&rows| rows > 0);
    let rows = rows.ok_or_else(|| malformed("does not have from 1 to 32 rows"))?;
    let columns = below(columns.number(), COLUMNS + 1).filter(|&columns| columns > 0);
    let columns = columns.ok_or_else(|| malformed("does not have from 1 to 4 columns"))?;
    let indices = indices.numbers().filter(|indices| indices.len() == usize::from(rows));
    let indices = indices.ok_or_else(|| malformed("does not have an index for each row"))?;
    let component = component.number().and_then(ComponentType::from_number);
    let interpolation = interpolation.number().and_then(InterpolationMode::from_number);

    let start = if row.number() == Some(u32::MAX) {
        None
    } else {
        let row = below(row.number(), ROWS - rows + 1);
        let column = below(column.number(), COLUMNS - columns + 1);
        Some(row.zip(column).ok_or_else(|| malformed("lies outside 32 rows of 4 columns"))?)
    };
    Ok(Element {
        name: name.into(),
        indices,
        columns,
        component: component.ok_or_else(|| malformed("has an unknown component type"))?,
        interpolation: interpolation.ok_or_else(|| malformed("has an unknown interpolation"))?,
        stream: below(stream, STREAMS).ok_or_else(|| malformed("is not in streams 0 to 3"))?,
        start,
        kind: 0,
        interpretation: Interpretation::Arbitrary,
        used_mask: 0,
        dynamic_mask: 0,
    })
}

fn below(number: Option<u32>, limit: u8) -> Option<u8> {
    u8::try_from(number?).ok().filter(|&number| number < limit)
}
