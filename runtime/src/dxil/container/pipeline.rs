//! A shader's `PSV0` part.

use super::signatures::pipeline_element;
use crate::Stage;
use crate::container::PipelineState;
use crate::container::pipeline_state::{Binding, StageInfo};
use crate::dxil::program::{Program, Shader};
use crate::entry::{EntryPoint, StageState, WaveSize};
use crate::enums::{SemanticKind, ShaderFlag};
use crate::resource::Resource;
use crate::signature::{Element, SignatureKind};

pub(super) fn part(
    program: &Program<'_>,
    shader: &Shader,
    resources: &[&Resource],
) -> PipelineState {
    let entry_point = &shader.entry_point;
    let signatures = &entry_point.signatures;
    let elements = |kind: SignatureKind| {
        signatures[kind].iter().map(|it| pipeline_element(it, program.validator)).collect()
    };
    PipelineState {
        stage: stage_info(entry_point),
        wave_lanes: entry_point.wave_size.map(WaveSize::lanes),
        uses_view_id: program.flags.contains(ShaderFlag::ViewID),
        threads: entry_point.threads.unwrap_or_default(),
        entry_name: shader.name.clone(),
        groupshared_bytes: shader.groupshared_bytes,
        bindings: resources.iter().copied().map(binding).collect(),
        inputs: elements(SignatureKind::Input),
        outputs: elements(SignatureKind::Output),
        patch_constants: elements(SignatureKind::PatchConstant),
        dependencies: shader.dependencies.part_words(signatures, entry_point.stage),
    }
}

fn stage_info(entry_point: &EntryPoint) -> StageInfo {
    let outputs = &entry_point.signatures[SignatureKind::Output];
    let writes_position = outputs.iter().any(|element| element.is(SemanticKind::Position));
    match entry_point.state {
        Some(StageState::Geometry(geometry)) => StageInfo::Geometry {
            input_primitive: geometry.input_primitive,
            topology: geometry.topology.map_or(0, |topology| topology.number()),
            stream_mask: geometry.stream_mask.max(1),
            max_vertices: geometry.max_vertices as u16,
            writes_position,
        },
        Some(StageState::Hull(hull)) => StageInfo::Hull {
            input_points: hull.input_points,
            output_points: hull.output_points,
            domain: hull.domain.number(),
            output_primitive: hull.output_primitive.number(),
        },
        Some(StageState::Domain { domain, input_points }) => {
            StageInfo::Domain { input_points, domain: domain.number(), writes_position }
        }
        Some(StageState::Mesh(mesh)) => StageInfo::Mesh {
            payload_bytes: mesh.payload_bytes,
            max_vertices: mesh.max_vertices as u16,
            max_primitives: mesh.max_primitives as u16,
            topology: mesh.topology.number() as u8,
        },
        Some(StageState::Amplification { payload_bytes }) => {
            StageInfo::Amplification { payload_bytes }
        }
        None if entry_point.stage == Stage::Vertex => StageInfo::Vertex { writes_position },
        None if entry_point.stage == Stage::Pixel => StageInfo::Pixel {
            writes_depth: outputs.iter().any(Element::is_depth),
            runs_per_sample: entry_point.signatures[SignatureKind::Input]
                .iter()
                .any(Element::is_per_sample),
        },
        None => StageInfo::Compute,
    }
}

fn binding(resource: &Resource) -> Binding {
    Binding {
        class: resource.range.class,
        kind: resource.properties.kind,
        space: resource.range.space,
        first: resource.range.first,
        last: resource.range.last(),
        has_counter: resource.properties.has_counter,
        has_64_bit_atomics: resource.has_wide_atomics,
    }
}
