//! A signature as the container's parts describe it.

use crate::Version;
use crate::container::signature::Record;
use crate::container::{Signature, pipeline_state};
use crate::dxil::program::Program;
use crate::entry::{EntryPoint, StageState};
use crate::enums::{ComponentType, SemanticKind};
use crate::signature::{Element, SignatureKind};

/// Earlier validators do not know which columns are used, and have no type for a `bool`.
const KNOWS_USED_COLUMNS: Version = Version::from_minor(5);

pub(super) fn part(
    program: &Program<'_>,
    entry_point: &EntryPoint,
    kind: SignatureKind,
) -> Signature {
    let semantics = &program.table.semantics;
    let domain = entry_point.state.and_then(StageState::domain).map(|it| it.number() as u8);
    let mut records = Vec::new();
    for element in &entry_point.signatures[kind] {
        let semantic = semantics.iter().find(|semantic| semantic.kind == element.kind);
        let column = element.start.map_or(0, |(_, column)| column);
        let mask = element.mask() << column;
        let used = element.used_mask << column;
        // For an input the part has the columns that are read, and for an output those that are
        // never written.
        let usage =
            match (kind.is_input(entry_point.stage), program.validator >= KNOWS_USED_COLUMNS) {
                (true, true) => used,
                (true, false) => 0,
                (false, true) => !used & 0xF,
                (false, false) => !mask,
            };
        for (row, &semantic_index) in element.indices.iter().enumerate() {
            records.push(Record {
                stream: element.stream.into(),
                name: element.name.clone().into(),
                semantic_index,
                system_value: semantic.map_or(0, |semantic| semantic.part_value(domain, row)),
                component_type: component_type(element, program.validator).into(),
                row: element.start.map(|(first, _)| u32::from(first) + row as u32),
                mask,
                usage,
                min_precision: if program.native_16_bit { 0 } else { min_precision(element) },
            });
        }
    }
    Signature { records }
}

pub(super) fn pipeline_element(element: &Element, validator: Version) -> pipeline_state::Element {
    pipeline_state::Element {
        name: element.is(SemanticKind::Arbitrary).then(|| element.name.clone().into()),
        semantic_indices: element.indices.clone(),
        start: element.start,
        columns: element.columns,
        semantic_kind: element.kind,
        component_type: component_type(element, validator),
        interpolation: element.interpolation.number() as u8,
        dynamic_mask: element.dynamic_mask,
        stream: element.stream,
    }
}

fn component_type(element: &Element, validator: Version) -> u8 {
    let plain = match element.component {
        ComponentType::I1 if validator >= KNOWS_USED_COLUMNS => ComponentType::U32,
        other => other,
    };
    let known = Record::COMPONENT_TYPES.iter().position(|&it| it == Some(plain));
    known.unwrap_or(0) as u8
}

/// The element's `D3D_MIN_PRECISION`.
fn min_precision(element: &Element) -> u32 {
    match element.component {
        ComponentType::F16 => 1,
        ComponentType::I16 => 4,
        ComponentType::U16 => 5,
        _ => 0,
    }
}
