//! Fills in the parts of a container from a [`Program`]. [`crate::container`] knows their bytes.

mod library;
mod pipeline;
mod signatures;

use super::program::Program;
use crate::container::{self, Container, FeatureInfo, PartName, ShaderHash};
use crate::enums::ResourceClass;
use crate::resource::{Resource, Resources};
use crate::signature::SignatureKind;

pub(super) fn write(program: &Program<'_>, bitcode: &[u8]) -> Vec<u8> {
    let validator = program.validator;
    let mut container = Container::default();
    let features = FeatureInfo { bits: program.table.features(program.flags.bits()) };
    container.add(PartName::FEATURE_INFO, features.write());
    let resources = in_binding_order(&program.resources);
    if let Some(shader) = program.only_shader() {
        let entry_point = &shader.entry_point;
        let signature = |kind| signatures::part(program, entry_point, kind).write(validator);
        container.add(PartName::INPUTS, signature(SignatureKind::Input));
        container.add(PartName::OUTPUTS, signature(SignatureKind::Output));
        if !entry_point.signatures[SignatureKind::PatchConstant].is_empty() {
            container.add(PartName::PATCH_CONSTANTS, signature(SignatureKind::PatchConstant));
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
    let code = container::Program { target: program.target, bitcode };
    container.add(PartName::PROGRAM, code.write());
    container.write()
}

/// The order in which parts list resources, which is not that of the metadata.
fn in_binding_order(resources: &Resources) -> Vec<&Resource> {
    use ResourceClass::{CBuffer, SRV, Sampler, UAV};
    [CBuffer, Sampler, SRV, UAV].into_iter().flat_map(|class| resources.of_class(class)).collect()
}
