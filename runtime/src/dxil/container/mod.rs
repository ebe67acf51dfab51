//! Fills in the parts of a container.

mod library;
mod pipeline;
mod signatures;

use super::program::Program;
use crate::container::{self, Container, FeatureInfo, PartName, ShaderHash};
use crate::enums::ResourceClass;
use crate::resource::{Resource, Resources};
use crate::signature::Side;

pub(super) fn write(program: &Program<'_>, bitcode: &[u8]) -> Vec<u8> {
    let validator = program.validator;
    let mut container = Container::default();
    let features = FeatureInfo { bits: program.table.features(program.flags) };
    container.add(PartName::FEATURE_INFO, features.write());
    let resources = in_binding_order(&program.resources);
    if let Some(shader) = program.only_shader() {
        let entry_point = &shader.entry_point;
        let signature = |side| signatures::part(program, entry_point, side).write(validator);
        container.add(PartName::INPUTS, signature(Side::Input));
        container.add(PartName::OUTPUTS, signature(Side::Output));
        if !entry_point.signatures[Side::PatchConstant].is_empty() {
            container.add(PartName::PATCH_CONSTANTS, signature(Side::PatchConstant));
        }
        let state = pipeline::part(program, shader, &resources);
        container.add(PartName::PIPELINE_STATE, state.write(validator));
        if let Some(root) = &entry_point.root_signature {
            container.add(PartName::ROOT_SIGNATURE, root.write());
        }
    } else {
        container.add(PartName::RUNTIME_DATA, library::part(program, &resources).write(validator));
    }
    if validator >= ShaderHash::SINCE {
        container.add(PartName::HASH, ShaderHash::of(bitcode).write());
    }
    container
        .add(PartName::PROGRAM, container::Program { target: program.target, bitcode }.write());
    container.write()
}

/// The order in which parts list resources, which is not that of the metadata.
fn in_binding_order(resources: &Resources) -> Vec<&Resource> {
    use ResourceClass::{CBuffer, SRV, Sampler, UAV};
    [CBuffer, Sampler, SRV, UAV].into_iter().flat_map(|class| resources.of_class(class)).collect()
}
