//! What the C header needs to encode the properties of a resource.

use dxtab_table::Table;
use dxtab_table::model::{Contents, RegisterClass, property_word};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Resources {
    kinds: Vec<Kind>,
    uav_class: u8,
    uav: String,
    rasterizer_ordered: String,
    globally_coherent: String,
    counter_or_comparison: String,
    reorder_coherent: String,
    alignment_shift: u32,
    alignment_mask: u32,
}

#[derive(Serialize)]
struct Kind {
    number: u8,
    /// A bit for each class that has resources of this kind.
    classes: u32,
    contents: &'static str,
}

pub(super) fn lay_out(table: &Table) -> Resources {
    let mut kinds = Vec::new();
    for kind in table.resource_kinds.iter() {
        let contents = match kind.contents {
            Contents::Typed => "DXTAB_IMPL_TYPED",
            Contents::Structured => "DXTAB_IMPL_STRUCTURED",
            Contents::Constants => "DXTAB_IMPL_CONSTANTS",
            Contents::Feedback => "DXTAB_IMPL_FEEDBACK",
            Contents::Bytes | Contents::Nothing => "DXTAB_IMPL_NOTHING",
        };
        let classes = kind.classes.iter().fold(0, |bits, &class| bits | 1 << class as u8);
        kinds.push(Kind { number: kind.number, classes, contents });
    }
    let literal = |bit: u32| format!("{bit:#X}u");
    Resources {
        kinds,
        uav_class: RegisterClass::Uav as u8,
        uav: literal(property_word::UAV),
        rasterizer_ordered: literal(property_word::RASTERIZER_ORDERED),
        globally_coherent: literal(property_word::GLOBALLY_COHERENT),
        counter_or_comparison: literal(property_word::COUNTER_OR_COMPARISON),
        reorder_coherent: literal(property_word::REORDER_COHERENT),
        alignment_shift: property_word::ALIGNMENT_SHIFT,
        alignment_mask: property_word::ALIGNMENT_MASK,
    }
}
