//! Adds DXIL's named metadata to the output module: versions, resources, types and entry points.

mod annotations;
mod entry_points;
mod records;

use super::module::{Constant, Meta, MetaOperand, Module, Type, Value};
use super::output::Output;
use super::program::Program;
use crate::entry::subobjects::{self, Operand};
use crate::entry::{RECORDS, profile};
use crate::reflection::{ANNOTATIONS, Reflection};
use crate::resource::nodes;
use crate::{Version, root_signature};

pub(super) fn add(output: &mut Output, program: &Program<'_>, reflection: &Reflection) {
    let module = &mut output.module;
    let minor = |version: Version| u32::from(version.minor());
    let version = module.meta_i32s(&[1, minor(program.target.version)]);
    let validator = module.meta_i32s(&[1, minor(program.validator)]);
    let profile = module.meta_string(profile(program.target.stage).unwrap_or_default().as_bytes());
    let model = vec![profile, module.meta_i32(6), module.meta_i32(minor(program.target.version))];
    let model = module.meta_node(model);

    let resources = records::resources(output, program, reflection);
    let annotations = annotations::all(output, program, reflection);
    let module = &mut output.module;
    let dependencies = dependencies(module, program);
    let entry_points = entry_points::all(module, program, resources);
    module.add_named_metadata("dx.version", [version]);
    module.add_named_metadata("dx.valver", [validator]);
    module.add_named_metadata("dx.shaderModel", [model]);
    module.add_named_metadata(nodes::LIST, [resources]);
    module.add_named_metadata(ANNOTATIONS, annotations);
    module.add_named_metadata("dx.viewIdState", [dependencies]);
    module.add_named_metadata(RECORDS, entry_points);
}

/// The node of `!dx.viewIdState`.
fn dependencies(module: &mut Module, program: &Program<'_>) -> MetaOperand {
    // The first validator does not know this list.
    if program.validator == Version::FIRST {
        return None;
    }
    let shader = program.only_shader()?;
    let entry_point = &shader.entry_point;
    let words = shader.dependencies.metadata_words(&entry_point.signatures, entry_point.stage);
    if words.iter().all(|&word| word == 0) {
        return None;
    }
    let array = array(module, 32, words.into_iter().map(u64::from).collect());
    module.meta_node(vec![array])
}

fn array(module: &mut Module, width: u32, numbers: Vec<u64>) -> MetaOperand {
    let element = module.intern_type(Type::Int(width));
    let ty = module.intern_type(Type::Array { len: numbers.len() as u64, element });
    let items = numbers.into_iter().map(|number| module.int(width, number)).collect();
    let array = module.intern_constant(ty, Constant::Aggregate(items));
    module.meta_value(Value::Constant(array))
}

/// Adds the root signature and the subobjects as metadata. A container has parts for them, but text
/// has no other place, and DXC's assembler reads them from here.
pub(super) fn add_container_parts(module: &mut Module, program: &Program<'_>) {
    if let Some(shader) = program.only_shader()
        && let Some(root) = &shader.entry_point.root_signature
    {
        let node = operand(module, Operand::Node(vec![Operand::Bytes(root.write())]));
        module.add_named_metadata(root_signature::read::DXIL_LIST, [node]);
    }
    let nodes = program.subobjects.iter().map(|it| operand(module, subobjects::write(it)));
    let nodes: Vec<_> = nodes.collect();
    module.add_named_metadata(subobjects::LIST, nodes);
}

fn operand(module: &mut Module, value: Operand) -> MetaOperand {
    match value {
        Operand::Number(number) => module.meta_i32(number),
        Operand::Text(text) => module.meta_string(&text),
        Operand::Bytes(bytes) => array(module, 8, bytes.into_iter().map(u64::from).collect()),
        Operand::Node(values) => {
            let items = values.into_iter().map(|value| operand(module, value)).collect();
            Some(module.intern_meta(Meta::Node(items)))
        }
    }
}
