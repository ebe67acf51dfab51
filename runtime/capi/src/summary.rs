//! The bindings, signatures and features of a container, in the form in which C reads them.

use std::ffi::c_char;

use dxtab_runtime::inspect::{Binding, SignatureRow, Summary};

use crate::text::CText;

/// `DXTAB_NONE`
const NONE: u32 = u32::MAX;

/// `dxtab_binding`
#[repr(C)]
pub(crate) struct RawBinding {
    name: *const c_char,
    resource_class: u32,
    kind: u32,
    space: u32,
    first_register: u32,
    count: u32,
    size: u32,
}

/// `dxtab_signature_row`
#[repr(C)]
pub(crate) struct RawSignatureRow {
    semantic: *const c_char,
    index: u32,
    system_value: u32,
    component_type: u32,
    register_index: u32,
    mask: u32,
    stream: u32,
}

#[derive(Default)]
pub(crate) struct RawSummary {
    pub features: u64,
    pub bindings: Vec<RawBinding>,
    /// By the `DXTAB_SIGNATURE_` constants.
    pub signatures: [Vec<RawSignatureRow>; 3],
    /// What the names point to.
    texts: Vec<CText>,
}

impl From<Summary> for RawSummary {
    fn from(summary: Summary) -> Self {
        let mut raw = Self { features: summary.features, ..Self::default() };
        raw.bindings = summary.bindings.iter().map(|binding| raw.binding(binding)).collect();
        raw.signatures = [summary.inputs, summary.outputs, summary.patch_constants]
            .map(|rows| rows.iter().map(|row| raw.row(row)).collect());
        raw
    }
}

impl RawSummary {
    /// A pointer to a copy of `text` that lasts as long as the summary.
    fn keep(&mut self, text: &str) -> *const c_char {
        let text = CText::new(text);
        let pointer = text.as_ptr();
        self.texts.push(text);
        pointer
    }

    fn binding(&mut self, binding: &Binding) -> RawBinding {
        RawBinding {
            name: self.keep(&binding.name),
            resource_class: binding.class as u32,
            kind: binding.kind.number(),
            space: binding.space,
            first_register: binding.register,
            count: binding.count.unwrap_or(NONE),
            size: binding.size,
        }
    }

    fn row(&mut self, row: &SignatureRow) -> RawSignatureRow {
        RawSignatureRow {
            semantic: self.keep(&row.semantic),
            index: row.index,
            system_value: row.system_value,
            component_type: row.component.map_or(0, |component| component.number()),
            register_index: row.register.unwrap_or(NONE),
            mask: row.mask.into(),
            stream: row.stream,
        }
    }
}
