//! The fixed-function state of the geometry, tessellation and mesh stages, and its metadata.

use crate::enums::{
    MeshOutputTopology, PrimitiveTopology, TessellatorDomain, TessellatorOutputPrimitive,
    TessellatorPartitioning,
};
use crate::ir::{Global, Node};
use crate::{Diagnostic, Stage};

/// The keys in the list of properties that ends a record of `!dx.entryPoints`.
pub(crate) mod tag {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const PAYLOAD_BYTES: u32 = 6;
    pub const ATTRIBUTE_BYTES: u32 = 7;
    pub const STAGE: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StageState {
    Geometry(Geometry),
    Hull(Hull),
    Domain { domain: TessellatorDomain, input_points: u32 },
    Mesh(Mesh),
    Amplification { payload_bytes: u32 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry {
    /// 0 none, 1 point, 2 line, 3 triangle, 6 and 7 the last two with adjacency, or 7 + N for a
    /// patch of N control points.
    pub input_primitive: u32,
    pub max_vertices: u32,
    pub stream_mask: u32,
    /// `None` if the shader has no stream.
    pub topology: Option<PrimitiveTopology>,
    pub instances: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hull {
    pub patch_constant_function: Global,
    pub input_points: u32,
    pub output_points: u32,
    pub domain: TessellatorDomain,
    pub partitioning: TessellatorPartitioning,
    pub output_primitive: TessellatorOutputPrimitive,
    pub max_factor: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mesh {
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub topology: MeshOutputTopology,
    pub payload_bytes: u32,
}

impl StageState {
    /// How many vertices or control points the shader reads. `None` if its stage has no such input.
    pub fn input_vertices(self) -> Option<u32> {
        match self {
            Self::Geometry(geometry) => Some(match geometry.input_primitive {
                // A line and a triangle with their neighbours, and then patches.
                6 => 4,
                7 => 6,
                patch @ 8.. => patch - 7,
                simple => simple,
            }),
            Self::Hull(Hull { input_points, .. }) | Self::Domain { input_points, .. } => {
                Some(input_points)
            }
            _ => None,
        }
    }

    /// The key under which a stage's state is among the properties, if the stage has a state.
    pub fn tag(stage: Stage) -> Option<u32> {
        match stage {
            Stage::Geometry => Some(tag::GEOMETRY),
            Stage::Hull => Some(tag::HULL),
            Stage::Domain => Some(tag::DOMAIN),
            Stage::Mesh => Some(tag::MESH),
            Stage::Amplification => Some(tag::AMPLIFICATION),
            _ => None,
        }
    }

    /// The state in an entry point's `properties`, if they have one for its stage.
    pub fn read(stage: Stage, properties: Node<'_, '_>) -> Result<Option<Self>, Diagnostic> {
        let Some(node) = Self::tag(stage).and_then(|tag| properties.tag(tag)) else {
            return Ok(None);
        };
        let state = Self::from_node(stage, node).ok_or_else(|| {
            Diagnostic::error(format!("the {stage} shader's properties are malformed"))
        })?;
        Ok(Some(state))
    }

    fn from_node(stage: Stage, node: Node<'_, '_>) -> Option<Self> {
        let number = |index| node.item(index)?.number();
        Some(match stage {
            Stage::Geometry => Self::Geometry(Geometry {
                input_primitive: number(0)?,
                max_vertices: number(1)?,
                stream_mask: number(2)?,
                topology: match number(3)? {
                    0 => None,
                    topology => Some(PrimitiveTopology::from_number(topology)?),
                },
                instances: number(4)?,
            }),
            Stage::Hull => Self::Hull(Hull {
                patch_constant_function: node.item(0)?.global()?,
                input_points: number(1)?,
                output_points: number(2)?,
                domain: TessellatorDomain::from_number(number(3)?)?,
                partitioning: TessellatorPartitioning::from_number(number(4)?)?,
                output_primitive: TessellatorOutputPrimitive::from_number(number(5)?)?,
                max_factor: node.item(6)?.float()?,
            }),
            Stage::Domain => Self::Domain {
                domain: TessellatorDomain::from_number(number(0)?)?,
                input_points: number(1)?,
            },
            // The first operand of these two is the thread counts.
            Stage::Mesh => Self::Mesh(Mesh {
                max_vertices: number(1)?,
                max_primitives: number(2)?,
                topology: MeshOutputTopology::from_number(number(3)?)?,
                payload_bytes: number(4)?,
            }),
            _ => Self::Amplification { payload_bytes: number(1)? },
        })
    }

    pub fn domain(self) -> Option<TessellatorDomain> {
        match self {
            Self::Hull(Hull { domain, .. }) | Self::Domain { domain, .. } => Some(domain),
            _ => None,
        }
    }
}
