//! The least that a shader of each stage must have, around some code.

use dxtab_runtime::builder::{
    DataType, Error, FunctionBuilder, ModuleBuilder, Semantic, Signature, StageSettings,
};
use dxtab_runtime::enums::{
    MeshOutputTopology, PrimitiveTopology, TessellatorDomain, TessellatorOutputPrimitive,
    TessellatorPartitioning,
};
use dxtab_runtime::sema::Element;
use dxtab_runtime::{OpCode, Stage, Target, Version};

pub type Function<'m> = FunctionBuilder<'m, 'static>;

/// Direct3D's number for the primitive.
const POINT: u32 = 1;

/// Where code can be.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub stage: Stage,
    /// In the patch constant function of a hull shader.
    pub is_per_patch: bool,
}

impl Site {
    pub fn entry_point(stage: Stage) -> Self {
        Self { stage, is_per_patch: false }
    }
}

pub fn payload_type(module: &mut ModuleBuilder<'_>) -> Result<DataType, Error> {
    module.struct_type(&[Element::Float.vector(2).into()])
}

/// A shader in which `code` calls `op`. Element 0 of each signature is a `float`.
pub fn shader(
    Site { stage, is_per_patch }: Site,
    version: Version,
    op: OpCode,
    code: impl FnOnce(&mut Function<'_>) -> Result<(), Error>,
) -> Result<ModuleBuilder<'static>, Error> {
    let struct_count = match stage {
        Stage::RayGeneration | Stage::Intersection => Some(0),
        Stage::Miss | Stage::Callable => Some(1),
        Stage::AnyHit | Stage::ClosestHit => Some(2),
        _ => None,
    };
    if let Some(count) = struct_count {
        let mut module = ModuleBuilder::new(Target::new(version, Stage::Library));
        let structs = vec![payload_type(&mut module)?; count];
        module.ray_shader("main", stage, &structs, |f, _| code(f))?;
        return Ok(module);
    }

    let mut module = ModuleBuilder::new(Target::new(version, stage));
    if stage == Stage::Hull {
        if is_per_patch {
            hull_shader(&mut module, |_| Ok(()), code)?;
        } else {
            hull_shader(&mut module, code, |_| Ok(()))?;
        }
        return Ok(module);
    }
    module.shader("main", stage, |f| {
        start(f, stage, op)?;
        code(f)
    })?;
    Ok(module)
}

fn float(name: &str) -> Semantic {
    Semantic::new(name, 0, Element::Float)
}

fn start(f: &mut Function<'_>, stage: Stage, op: OpCode) -> Result<(), Error> {
    match stage {
        Stage::Compute => f.set_threads([4, 2, 1]),
        Stage::Amplification => {
            f.set_threads([4, 2, 1])?;
            // It must do this exactly once.
            if op != OpCode::DispatchMesh {
                let ty = payload_type(f.module())?;
                let payload = f.module().groupshared("payload", ty)?;
                let payload = f.address(payload)?;
                f.ops().dispatch_mesh(1, 1, 1, payload)?;
            }
            Ok(())
        }
        Stage::Mesh => {
            f.set_threads([4, 2, 1])?;
            let topology = MeshOutputTopology::Triangle;
            f.set_stage_settings(StageSettings::Mesh {
                max_vertices: 3,
                max_primitives: 1,
                topology,
            })?;
            f.declare(Signature::Output, float("VERTEX"))?;
            f.declare(Signature::PatchConstant, float("PRIMITIVE"))?;
            if op != OpCode::SetMeshOutputCounts {
                f.ops().set_mesh_output_counts(3, 1)?;
            }
            Ok(())
        }
        Stage::Geometry => {
            f.set_stage_settings(StageSettings::Geometry {
                input_primitive: POINT,
                max_vertices: 1,
                stream_mask: 1,
                topology: PrimitiveTopology::PointList,
                instances: 1,
            })?;
            input_and_output(f, float("IN"), "OUT")
        }
        Stage::Domain => {
            let domain = TessellatorDomain::IsoLine;
            f.set_stage_settings(StageSettings::Domain { domain, input_points: 1 })?;
            patch_constants(f)?;
            input_and_output(f, float("IN"), "OUT")
        }
        Stage::Pixel => {
            let mut input = float("IN");
            if op == OpCode::AttributeAtVertex {
                input.interpolation = dxtab_runtime::enums::InterpolationMode::Constant;
            }
            input_and_output(f, input, "SV_Target")
        }
        _ => input_and_output(f, float("IN"), "OUT"),
    }
}

fn input_and_output(f: &mut Function<'_>, input: Semantic, output: &str) -> Result<(), Error> {
    f.declare(Signature::Input, input)?;
    let output = f.declare(Signature::Output, float(output))?;
    f.write_output(output, 1.0)
}

fn patch_constants(f: &mut Function<'_>) -> Result<(), Error> {
    let mut factors = float("SV_TessFactor");
    factors.rows = 2;
    f.declare(Signature::PatchConstant, factors)?;
    Ok(())
}

fn hull_shader(
    module: &mut ModuleBuilder<'static>,
    per_control_point: impl FnOnce(&mut Function<'_>) -> Result<(), Error>,
    per_patch: impl FnOnce(&mut Function<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let patch_constant_function = module.function("constants", &[], None, |f, _| {
        for row in 0..2 {
            f.ops().store_patch_constant(0, row, 0, 1.0_f32)?;
        }
        per_patch(f)?;
        Ok(None)
    })?;
    module.shader("main", Stage::Hull, |f| {
        f.set_stage_settings(StageSettings::Hull {
            patch_constant_function,
            input_points: 1,
            output_points: 1,
            domain: TessellatorDomain::IsoLine,
            partitioning: TessellatorPartitioning::Integer,
            output_primitive: TessellatorOutputPrimitive::Line,
            max_factor: 64.0,
        })?;
        patch_constants(f)?;
        input_and_output(f, float("IN"), "OUT")?;
        per_control_point(f)
    })
}
