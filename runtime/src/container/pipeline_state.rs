//! The `PSV0` part: what Direct3D checks when it creates a pipeline.
//!
//! ```text
//! the size of the info record, and that record: the stage, its attributes, some counts
//! the number of bindings, the size of one, and each of them
//! a table of strings and a table of semantic indices, for the elements to refer to
//! the size of an element, and the elements of the three signatures
//! the masks that say which outputs depend on which inputs
//! ```
//!
//! Each version of the part appends fields, and a validator demands exactly its own version.

use super::bytes::Append;
use crate::enums::{ResourceClass, ResourceKind};
use crate::{Stage, Version};

/// The bytes of the info record in each version.
const INFO_SIZES: [u32; 5] = [24, 36, 48, 52, 56];
const STAGE_INFO_SIZE: usize = 16;
const ELEMENT_SIZE: u32 = 16;
const ANY_WAVE_SIZE: [u32; 2] = [0, u32::MAX];
const STREAMS: u8 = 4;

#[derive(Clone, Debug)]
pub(crate) struct PipelineState {
    pub stage: StageInfo,
    /// The least and the greatest number of lanes in a wave, if the shader asks for some.
    pub wave_lanes: Option<[u32; 2]>,
    pub uses_view_id: bool,
    /// Zero in a stage without thread groups.
    pub threads: [u32; 3],
    pub entry_name: Vec<u8>,
    pub groupshared_bytes: u32,
    /// In the order cbuffers, samplers, SRVs, UAVs, and by id within each.
    pub bindings: Vec<Binding>,
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
    /// Or a mesh shader's primitive outputs.
    pub patch_constants: Vec<Element>,
    /// The masks that say which outputs depend on the view and on each input.
    pub dependencies: Vec<u32>,
}

/// A stage and its attributes. Primitives, topologies and domains have DXIL's numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StageInfo {
    Compute,
    Vertex {
        writes_position: bool,
    },
    Pixel {
        writes_depth: bool,
        runs_per_sample: bool,
    },
    Geometry {
        input_primitive: u32,
        topology: u32,
        stream_mask: u32,
        max_vertices: u16,
        writes_position: bool,
    },
    Hull {
        input_points: u32,
        output_points: u32,
        domain: u32,
        output_primitive: u32,
    },
    Domain {
        input_points: u32,
        domain: u32,
        writes_position: bool,
    },
    Mesh {
        payload_bytes: u32,
        max_vertices: u16,
        max_primitives: u16,
        topology: u8,
    },
    Amplification {
        payload_bytes: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub space: u32,
    pub first: u32,
    /// `u32::MAX` for an unbounded array.
    pub last: u32,
    pub has_counter: bool,
    pub has_64_bit_atomics: bool,
}

/// An element of a signature.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    /// `None` for a system value.
    pub name: Option<Vec<u8>>,
    /// One for each row.
    pub semantic_indices: Vec<u32>,
    /// The first row and column, if it has a place.
    pub start: Option<(u8, u8)>,
    pub columns: u8,
    pub semantic_kind: u8,
    /// As in the signature parts.
    pub component_type: u8,
    pub interpolation: u8,
    /// The columns that are accessed with a variable row.
    pub dynamic_mask: u8,
    pub stream: u8,
}

impl StageInfo {
    fn stage(self) -> Stage {
        match self {
            Self::Compute => Stage::Compute,
            Self::Vertex { .. } => Stage::Vertex,
            Self::Pixel { .. } => Stage::Pixel,
            Self::Geometry { .. } => Stage::Geometry,
            Self::Hull { .. } => Stage::Hull,
            Self::Domain { .. } => Stage::Domain,
            Self::Mesh { .. } => Stage::Mesh,
            Self::Amplification { .. } => Stage::Amplification,
        }
    }
}

impl Binding {
    /// The part's own number for this combination of class and kind.
    fn type_number(&self) -> u32 {
        use ResourceKind::{RTAccelerationStructure, RawBuffer, StructuredBuffer};
        match (self.class, self.kind) {
            (ResourceClass::Sampler, _) => 1,
            (ResourceClass::CBuffer, _) => 2,
            (ResourceClass::SRV, RawBuffer | RTAccelerationStructure) => 4,
            (ResourceClass::SRV, StructuredBuffer) => 5,
            (ResourceClass::SRV, _) => 3,
            (ResourceClass::UAV, RawBuffer) => 7,
            (ResourceClass::UAV, StructuredBuffer) if self.has_counter => 9,
            (ResourceClass::UAV, StructuredBuffer) => 8,
            (ResourceClass::UAV, _) => 6,
        }
    }
}

/// The number of rows that `stream` takes, counting any gaps between its elements.
fn row_count(elements: &[Element], stream: u8) -> u8 {
    let mut count = 0;
    for element in elements.iter().filter(|element| element.stream == stream) {
        if let Some((row, _)) = element.start {
            count = count.max(row + element.semantic_indices.len() as u8);
        }
    }
    count
}

/// The names and semantic indices that elements refer to.
struct Tables {
    strings: Vec<u8>,
    indices: Vec<u32>,
}

impl Tables {
    fn add_string(&mut self, text: &[u8]) -> u32 {
        let offset = self.strings.offset();
        self.strings.string(text);
        offset
    }

    /// Reuses a run that is already in the table.
    fn add_indices(&mut self, indices: &[u32]) -> u32 {
        if let Some(offset) = self.indices.windows(indices.len()).position(|run| run == indices) {
            return offset as u32;
        }
        let offset = self.indices.len();
        self.indices.extend(indices);
        offset as u32
    }

    fn write_element(&mut self, element: &Element, out: &mut Vec<u8>) {
        const IS_PLACED: u8 = 1 << 6;
        let (row, column_bits) = match element.start {
            Some((row, column)) => (row, column << 4 | IS_PLACED),
            None => (0, 0),
        };
        let name_offset = match &element.name {
            Some(name) => self.add_string(name),
            None => 0,
        };
        out.word(name_offset);
        out.word(self.add_indices(&element.semantic_indices));
        out.extend([
            element.semantic_indices.len() as u8,
            row,
            element.columns | column_bits,
            element.semantic_kind,
            element.component_type,
            element.interpolation,
            element.dynamic_mask | element.stream << 4,
            0,
        ]);
    }
}

impl PipelineState {
    pub fn write(&self, validator: Version) -> Vec<u8> {
        let version = match validator.minor() {
            0 => 0,
            1..=5 => 1,
            6 | 7 => 2,
            8 | 9 => 3,
            _ => 4,
        };
        // Offset 0 is the empty string, which stands for the name of a system value.
        let mut tables = Tables { strings: vec![0], indices: Vec::new() };
        let mut elements = Vec::new();
        for element in self.inputs.iter().chain(&self.outputs).chain(&self.patch_constants) {
            tables.write_element(element, &mut elements);
        }
        let name_offset = if version >= 3 { tables.add_string(&self.entry_name) } else { 0 };
        tables.strings.pad_to_word();

        let mut out = Vec::new();
        out.word(INFO_SIZES[version]);
        out.extend(&self.info(name_offset)[..INFO_SIZES[version] as usize]);
        self.write_bindings(version, &mut out);
        if version == 0 {
            return out;
        }
        out.word(tables.strings.offset());
        out.extend(tables.strings);
        out.word(tables.indices.len() as u32);
        out.words(&tables.indices);
        if !elements.is_empty() {
            out.word(ELEMENT_SIZE);
            out.extend(elements);
        }
        out.words(&self.dependencies);
        out
    }

    /// The info record of the newest version. Each earlier version is a prefix of it.
    fn info(&self, name_offset: u32) -> Vec<u8> {
        let mut out = self.stage_info();
        out.words(&self.wave_lanes.unwrap_or(ANY_WAVE_SIZE));

        out.extend([self.stage.stage() as u8, self.uses_view_id.into()]);
        let patch_constant_rows = row_count(&self.patch_constants, 0);
        out.extend(match self.stage {
            StageInfo::Geometry { max_vertices, .. } => max_vertices.to_le_bytes(),
            StageInfo::Mesh { topology, .. } => [patch_constant_rows, topology],
            _ => [patch_constant_rows, 0],
        });
        for elements in [&self.inputs, &self.outputs, &self.patch_constants] {
            out.push(elements.len() as u8);
        }
        out.push(row_count(&self.inputs, 0));
        out.extend((0..STREAMS).map(|stream| row_count(&self.outputs, stream)));

        out.words(&self.threads);
        out.word(name_offset);
        out.word(self.groupshared_bytes);
        out
    }

    fn stage_info(&self) -> Vec<u8> {
        let mut out = Vec::new();
        match self.stage {
            StageInfo::Compute => {}
            StageInfo::Vertex { writes_position } => out.push(writes_position.into()),
            StageInfo::Pixel { writes_depth, runs_per_sample } => {
                out.extend([writes_depth, runs_per_sample].map(u8::from));
            }
            StageInfo::Geometry {
                input_primitive, topology, stream_mask, writes_position, ..
            } => out.words(&[input_primitive, topology, stream_mask, writes_position.into()]),
            StageInfo::Hull { input_points, output_points, domain, output_primitive } => {
                out.words(&[input_points, output_points, domain, output_primitive]);
            }
            StageInfo::Domain { input_points, domain, writes_position } => {
                out.words(&[input_points, writes_position.into(), domain]);
            }
            StageInfo::Mesh { payload_bytes, max_vertices, max_primitives, .. } => {
                let view_dependent_bytes = 0;
                out.words(&[self.groupshared_bytes, view_dependent_bytes, payload_bytes]);
                out.extend(max_vertices.to_le_bytes());
                out.extend(max_primitives.to_le_bytes());
            }
            StageInfo::Amplification { payload_bytes } => out.word(payload_bytes),
        }
        out.resize(STAGE_INFO_SIZE, 0);
        out
    }

    fn write_bindings(&self, version: usize, out: &mut Vec<u8>) {
        let has_kinds = version >= 2;
        out.word(self.bindings.len() as u32);
        if !self.bindings.is_empty() {
            out.word(if has_kinds { 24 } else { 16 });
        }
        for binding in &self.bindings {
            out.words(&[binding.type_number(), binding.space, binding.first, binding.last]);
            if has_kinds {
                out.words(&[binding.kind.number(), binding.has_64_bit_atomics.into()]);
            }
        }
    }
}
