//! An entry point's attributes and signatures, and the metadata that records them in the module.

use super::resource::component_type;
use super::{Error, Function, FunctionBuilder, Semantic};
use crate::Stage;
use crate::entry::{self, StageState, tag};
use crate::enums::{
    MeshOutputTopology, PrimitiveTopology, ShaderFlag, TessellatorDomain,
    TessellatorOutputPrimitive, TessellatorPartitioning,
};
use crate::ir::{self, Attribute, Global, Md, MdData, Module};

/// The settings of a stage, which HLSL gives in attributes of the entry point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum StageSettings {
    /// `[earlydepthstencil]` on a pixel shader.
    EarlyDepthStencil,
    /// For a geometry shader.
    Geometry {
        /// As Direct3D numbers it: 1 point, 2 line, 3 triangle, 6 and 7 those two with adjacency.
        input_primitive: u32,
        /// The most vertices that one invocation emits.
        max_vertices: u32,
        /// A bit for each stream that it writes.
        stream_mask: u32,
        /// What those vertices make.
        topology: PrimitiveTopology,
        /// How often it runs for each primitive.
        instances: u32,
    },
    /// For a hull shader.
    Hull {
        /// The function that computes the patch constants. It has no parameters and no result.
        patch_constant_function: Function,
        /// The control points that it reads.
        input_points: u32,
        /// The control points that it writes.
        output_points: u32,
        /// The shape of a patch.
        domain: TessellatorDomain,
        /// How the patch is divided.
        partitioning: TessellatorPartitioning,
        /// What the tessellator makes of it.
        output_primitive: TessellatorOutputPrimitive,
        /// The greatest factor of tessellation, up to 64.
        max_factor: f32,
    },
    /// For a domain shader.
    Domain {
        /// The shape of a patch.
        domain: TessellatorDomain,
        /// The control points that it reads.
        input_points: u32,
    },
    /// For a mesh shader, which also needs [`set_threads`](FunctionBuilder::set_threads).
    Mesh {
        /// The most vertices that a group emits.
        max_vertices: u32,
        /// The most primitives that a group emits.
        max_primitives: u32,
        /// What those primitives are.
        topology: MeshOutputTopology,
    },
}

impl StageSettings {
    fn stage(&self) -> Stage {
        match self {
            Self::EarlyDepthStencil => Stage::Pixel,
            Self::Geometry { .. } => Stage::Geometry,
            Self::Hull { .. } => Stage::Hull,
            Self::Domain { .. } => Stage::Domain,
            Self::Mesh { .. } => Stage::Mesh,
        }
    }
}

/// The stage, signatures and settings that an entry point has been given so far.
#[derive(Debug)]
pub(super) struct Interface {
    pub stage: Stage,
    /// The inputs, the outputs and the patch constants.
    pub signatures: [Vec<Semantic>; 3],
    pub payload_bytes: u32,
    threads: Option<[u32; 3]>,
    wave_size: Option<u32>,
    settings: Option<StageSettings>,
}

/// Each of these is an [`Error`] in a function that is not an entry point.
impl FunctionBuilder<'_, '_> {
    /// Says how many threads a group has along X, Y and Z.
    pub fn set_threads(&mut self, threads: [u32; 3]) -> Result<(), Error> {
        self.interface()?.threads = Some(threads);
        Ok(())
    }

    /// Asks for waves of this many lanes, which needs shader model 6.6.
    pub fn set_wave_size(&mut self, lanes: u32) -> Result<(), Error> {
        self.interface()?.wave_size = Some(lanes);
        Ok(())
    }

    /// Gives the settings of the entry point's stage.
    pub fn set_stage_settings(&mut self, settings: StageSettings) -> Result<(), Error> {
        if let StageSettings::Hull { patch_constant_function, .. } = &settings
            && patch_constant_function.owner != self.parent.owner
        {
            return Err(Error::new("the function belongs to another module"));
        }
        let interface = self.interface()?;
        if settings.stage() != interface.stage {
            let message = format!("these settings are not for a {} shader", interface.stage);
            return Err(Error::new(message));
        }
        interface.settings = Some(settings);
        Ok(())
    }

    pub(super) fn interface(&mut self) -> Result<&mut Interface, Error> {
        self.interface.as_mut().ok_or_else(|| Error::new("the function is no entry point"))
    }
}

impl Interface {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            signatures: Default::default(),
            payload_bytes: 0,
            threads: None,
            wave_size: None,
            settings: None,
        }
    }

    /// Makes `function` an entry point. Signatures and settings go in a record as DXIL has them.
    pub fn write(&self, module: &mut Module<'static>, function: Global) {
        let mut attributes = Vec::new();
        if let Some([x, y, z]) = self.threads {
            attributes.push(Attribute::string(entry::THREADS, format!("{x},{y},{z}")));
        }
        attributes.push(Attribute::string(entry::STAGE, self.stage.name()));
        if let Some(lanes) = self.wave_size {
            attributes.push(Attribute::string(entry::WAVE_SIZE, lanes.to_string()));
        }
        module[function].attrs.function = module.attributes.list(&attributes);
        let has_state = self.settings.is_some() || self.stage == Stage::Amplification;
        if !has_state && self.signatures.iter().all(Vec::is_empty) {
            return;
        }

        let mut writer = MetadataWriter { module };
        let signatures = self.signatures.each_ref().map(|semantics| {
            let elements = (0..).zip(semantics).map(|(id, semantic)| writer.element(id, semantic));
            let elements = elements.collect();
            writer.tuple(elements)
        });
        let name = writer.module[function].name().to_owned();
        let record = vec![
            writer.function(function),
            writer.text(name),
            writer.tuple(signatures.into()),
            writer.tuple(Vec::new()),
            self.properties(&mut writer),
        ];
        let record = writer.tuple(record);
        module.metadata.named.entry(entry::RECORDS.into()).or_default().push(record);
    }

    fn properties(&self, writer: &mut MetadataWriter<'_>) -> Md {
        let state = match self.settings {
            None if self.stage == Stage::Amplification => {
                let threads = writer.numbers(self.threads.unwrap_or_default());
                vec![writer.tuple(threads), writer.number(self.payload_bytes)]
            }
            None => return writer.tuple(Vec::new()),
            Some(StageSettings::EarlyDepthStencil) => {
                let flag = ShaderFlag::ForceEarlyDepthStencil.number();
                let tags = vec![writer.number(tag::FLAGS), writer.integer(ir::Type::I64, flag)];
                return writer.tuple(tags);
            }
            Some(StageSettings::Geometry {
                input_primitive,
                max_vertices,
                stream_mask,
                topology,
                instances,
            }) => writer.numbers([
                input_primitive,
                max_vertices,
                stream_mask,
                topology as u32,
                instances,
            ]),
            Some(StageSettings::Hull {
                ref patch_constant_function,
                input_points,
                output_points,
                domain,
                partitioning,
                output_primitive,
                max_factor,
            }) => {
                let mut state = vec![writer.function(patch_constant_function.global)];
                state.extend(writer.numbers([input_points, output_points]));
                state.extend(writer.numbers([
                    domain as u32,
                    partitioning as u32,
                    output_primitive as u32,
                ]));
                let max_factor = writer.module.float(ir::Type::F32, max_factor.into());
                state.push(writer.value(max_factor));
                state
            }
            Some(StageSettings::Domain { domain, input_points }) => {
                writer.numbers([domain as u32, input_points])
            }
            Some(StageSettings::Mesh { max_vertices, max_primitives, topology }) => {
                let threads = writer.numbers(self.threads.unwrap_or_default());
                let mut state = vec![writer.tuple(threads)];
                state.extend(writer.numbers([
                    max_vertices,
                    max_primitives,
                    topology as u32,
                    self.payload_bytes,
                ]));
                state
            }
        };
        let tag = StageState::tag(self.stage).expect("a stage with settings has a tag for them");
        let tags = vec![writer.number(tag), writer.tuple(state)];
        writer.tuple(tags)
    }
}

struct MetadataWriter<'m> {
    module: &'m mut Module<'static>,
}

impl MetadataWriter<'_> {
    /// An element of a signature, in the form that leaves the packing to lowering.
    fn element(&mut self, id: u32, semantic: &Semantic) -> Md {
        const UNKNOWN: u32 = 0;
        const NOT_PLACED: u32 = u32::MAX;
        let rows = u32::from(semantic.rows);
        let columns = semantic.ty.lanes().map_or(1, u32::from);
        let indices = self.numbers((0..rows).map(|row| semantic.index.wrapping_add(row)));
        let mut items = vec![self.number(id), self.text(ir::escape(semantic.name.as_bytes()))];
        let component = component_type(semantic.ty.element()) as u32;
        // Lowering works out the semantic's kind, the first row and column, and the masks of the
        // columns that are used and that are indexed.
        items.extend(self.numbers([component, UNKNOWN]));
        items.push(self.tuple(indices));
        items.extend(self.numbers([semantic.interpolation as u32, rows, columns]));
        items.extend(self.numbers([NOT_PLACED, NOT_PLACED]));
        items.extend(self.numbers([UNKNOWN, UNKNOWN, semantic.stream.into()]));
        self.tuple(items)
    }

    fn value(&mut self, value: ir::Value) -> Md {
        self.module.metadata.add(MdData::Value(value))
    }

    fn integer(&mut self, ty: ir::Type, number: u64) -> Md {
        let value = self.module.int(ty, number);
        self.value(value)
    }

    fn number(&mut self, number: u32) -> Md {
        self.integer(ir::Type::I32, number.into())
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = u32>) -> Vec<Md> {
        numbers.into_iter().map(|number| self.number(number)).collect()
    }

    fn function(&mut self, function: Global) -> Md {
        let address = self.module.address_of(function);
        self.value(address)
    }

    fn text(&mut self, escaped: String) -> Md {
        self.module.metadata.add(MdData::String(escaped.into()))
    }

    /// An empty list is `null`.
    fn tuple(&mut self, items: Vec<Md>) -> Md {
        if items.is_empty() {
            self.module.metadata.add(MdData::Null)
        } else {
            self.module.metadata.tuple(items)
        }
    }
}
