//! The functions through which the wrapper reads inputs and writes outputs, one for each scalar.
//! The wrapper only declares them, and they get their bodies in the IR.

use dxtab_runtime::enums::ComponentType;

use super::signature::Element;

pub(super) struct Accessor<'e> {
    pub name: String,
    pub element: &'e Element<'e>,
    /// The element's number among those that are in the signature.
    pub id: usize,
    pub row: usize,
    pub column: usize,
    /// The wrapper's expression for the scalar.
    pub place: &'e str,
    pub ty: ScalarType,
}

/// The spellings of the type in which a scalar is moved.
pub(super) struct ScalarType {
    pub hlsl: &'static str,
    pub ir: &'static str,
    /// In the name of an intrinsic or an op.
    pub suffix: &'static str,
}

impl ScalarType {
    fn of(component: ComponentType) -> Self {
        match component {
            ComponentType::F16 => Self { hlsl: "half", ir: "half", suffix: "f16" },
            ComponentType::F32 => Self { hlsl: "float", ir: "float", suffix: "f32" },
            ComponentType::I16 | ComponentType::U16 => {
                Self { hlsl: "short", ir: "i16", suffix: "i16" }
            }
            _ => Self { hlsl: "int", ir: "i32", suffix: "i32" },
        }
    }
}

/// `direction` is `input` or `output`, and becomes part of each name.
pub(super) fn accessors<'e>(elements: &'e [Element<'e>], direction: &str) -> Vec<Accessor<'e>> {
    let mut accessors = Vec::new();
    let mut id = 0;
    for (number, element) in elements.iter().enumerate() {
        for (row, places) in element.rows.iter().enumerate() {
            for (column, place) in places.iter().enumerate() {
                let name = format!("__dxtab_{direction}_{number}_{row}_{column}");
                let ty = ScalarType::of(element.ty);
                accessors.push(Accessor { name, element, id, row, column, place, ty });
            }
        }
        if element.is_in_signature() {
            id += 1;
        }
    }
    accessors
}
