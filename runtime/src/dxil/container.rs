//! Fills in the parts of a shader's container.

use super::shader::Shader;
use crate::container::pipeline_state::{Binding, StageInfo};
use crate::container::{
    Container, FeatureInfo, PartName, PipelineState, Program, ShaderHash, Signature,
};
use crate::enums::ResourceClass;
use crate::resource::Resource;
use crate::{Stage, Target};

pub(super) fn write(shader: &Shader, bitcode: &[u8]) -> Vec<u8> {
    let validator = shader.validator;
    let target = Target::new(shader.version, Stage::Compute);
    let mut container = Container::default();
    container.add(PartName::FEATURE_INFO, FeatureInfo { bits: shader.features }.write());
    container.add(PartName::INPUTS, Signature::default().write(validator));
    container.add(PartName::OUTPUTS, Signature::default().write(validator));
    container.add(PartName::PIPELINE_STATE, pipeline_state(shader).write(validator));
    if validator >= ShaderHash::SINCE {
        container.add(PartName::HASH, ShaderHash::of(bitcode).write());
    }
    container.add(PartName::PROGRAM, Program { target, bitcode }.write());
    container.write()
}

fn pipeline_state(shader: &Shader) -> PipelineState {
    use ResourceClass::{CBuffer, SRV, Sampler, UAV};
    let mut state = PipelineState::new(StageInfo::Compute, shader.name.clone());
    state.wave_lanes = shader.wave_size.map(|size| [size.min, size.max.max(size.min)]);
    state.threads = shader.threads;
    state.groupshared_bytes = shader.groupshared_bytes;
    for class in [CBuffer, Sampler, SRV, UAV] {
        state.bindings.extend(shader.resources.of_class(class).iter().map(binding));
    }
    state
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
