//! What an application needs to know of a container.

use dxtab_table::model::Op;

use crate::enums::{ComponentType, ResourceClass, ResourceKind};
use crate::{Stage, Target};

/// What a container says besides its code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The shader model, and the stage or `library`.
    pub target: Target,
    /// Whether it has the digest without which Direct3D refuses it.
    pub is_signed: bool,
    /// The hash by which tools know the shader, if it has one.
    pub hash: Option<[u8; 16]>,
    /// The parts, in the container's order.
    pub parts: Vec<Part>,
    /// The optional features that the GPU must have, as Direct3D's `D3D_SHADER_REQUIRES_*` bits.
    pub features: u64,
    /// One shader, or those of a library.
    pub entry_points: Vec<EntryPoint>,
    /// The resources, by class: SRVs, UAVs, cbuffers and samplers.
    pub bindings: Vec<Binding>,
    /// The input signature.
    pub inputs: Vec<SignatureRow>,
    /// The output signature.
    pub outputs: Vec<SignatureRow>,
    /// The patch constants of a hull or domain shader, or a mesh shader's primitive outputs.
    pub patch_constants: Vec<SignatureRow>,
}

/// A part of a container.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Its four characters, such as `RTS0` for a root signature.
    pub name: String,
    /// The bytes of its data.
    pub size: usize,
}

/// A shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the source.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// The threads of a group, in a stage that has groups.
    pub threads: Option<[u32; 3]>,
    /// The least and the greatest number of lanes in a wave, if it asks for some.
    pub wave_lanes: Option<[u32; 2]>,
}

/// A resource, or an array of them, and its registers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// Empty if reflection has been stripped.
    pub name: String,
    /// The class of its registers.
    pub class: ResourceClass,
    /// What it is.
    pub kind: ResourceKind,
    /// The register space.
    pub space: u32,
    /// The first register. It is `u32::MAX` if a library leaves it to a linker.
    pub register: u32,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    /// The bytes of a cbuffer or of a structured buffer's element. Otherwise 0.
    pub size: u32,
    /// A cbuffer's variables, if the container has reflection.
    pub variables: Vec<Variable>,
}

/// A variable in a cbuffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name in the source.
    pub name: String,
    /// Its type as HLSL writes it, such as `float4x3` or `Light[8]`.
    pub type_name: String,
    /// The bytes from the start of the cbuffer.
    pub offset: u32,
}

/// One row of an element of a signature.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignatureRow {
    /// The semantic without its index, such as `TEXCOORD`.
    pub semantic: String,
    /// The semantic's index.
    pub index: u32,
    /// Direct3D's `D3D_NAME`, which is 0 for a user's own semantic.
    pub system_value: u32,
    /// `None` if the container does not say.
    pub component: Option<ComponentType>,
    /// `None` for a system value that takes no register.
    pub register: Option<u32>,
    /// A bit for each component of the register that it takes.
    pub mask: u8,
    /// The stream of a geometry shader's output. Otherwise 0.
    pub stream: u32,
}

impl Summary {
    /// The names of the [`features`](Self::features), which are those of the shader flags that
    /// ask for them.
    pub fn feature_names(&self) -> Vec<&'static str> {
        let table = &crate::TABLE;
        let Some(flags) = table.enum_named(Op::SHADER_FLAGS) else { return Vec::new() };
        let low_precision = crate::enums::ShaderFlag::LowPrecision.number();
        let mut names = Vec::new();
        for flag in flags.values.iter() {
            // The flag for native 16-bit types asks for a feature only together with
            // `LowPrecision`, so each flag is also tried with that one.
            let with_low_precision =
                table.features(flag.value | low_precision) & !table.features(low_precision);
            let features = table.features(flag.value) | with_low_precision;
            if features & self.features != 0 {
                names.push(&*flag.name);
            }
        }
        names
    }
}
