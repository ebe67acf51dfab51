//! Adds DXIL's named metadata to a prepared module: versions, resources, types and entry points.

mod annotations;
mod entry_points;
mod records;

use super::module::{Constant, Item, Meta, Module, Type, Value};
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
    let version = module.numbers(&[1, minor(program.target.version)]);
    let validator = module.numbers(&[1, minor(program.validator)]);
    let profile = module.string(profile(program.target.stage).unwrap_or_default().as_bytes());
    let model = vec![profile, module.number(6), module.number(minor(program.target.version))];
    let model = module.node(model);

    let resources = records::resources(output, program, reflection);
    let annotations = annotations::all(output, program, reflection);
    let module = &mut output.module;
    let dependencies = dependencies(module, program);
    let entry_points = entry_points::all(module, program, resources);
    module.add_list("dx.version", [version]);
    module.add_list("dx.valver", [validator]);
    module.add_list("dx.shaderModel", [model]);
    module.add_list(nodes::LIST, [resources]);
    module.add_list(ANNOTATIONS, annotations);
    module.add_list("dx.viewIdState", [dependencies]);
    module.add_list(RECORDS, entry_points);
}

fn dependencies(module: &mut Module, program: &Program<'_>) -> Item {
    let shader = program.only_shader().filter(|_| program.validator > Version::FIRST)?;
    let entry_point = &shader.entry_point;
    let words = shader.dependencies.metadata_words(&entry_point.signatures, entry_point.stage);
    if words.iter().all(|&word| word == 0) {
        return None;
    }
    let array = array(module, 32, words.into_iter().map(u64::from).collect());
    module.node(vec![array])
}

fn array(module: &mut Module, width: u32, numbers: Vec<u64>) -> Item {
    let element = module.intern_type(Type::Int(width));
    let ty = module.intern_type(Type::Array { len: numbers.len() as u64, element });
    let items = numbers.into_iter().map(|number| module.int(width, number)).collect();
    let array = module.intern_constant(ty, Constant::Aggregate(items));
    module.value(Value::Constant(array))
}

/// Adds what a container has in parts of their own, as DXC's assembler takes it from text.
pub(super) fn add_container_parts(module: &mut Module, program: &Program<'_>) {
    if let Some(root) = program.only_shader().and_then(|it| it.entry_point.root_signature.as_ref())
    {
        let node = operand(module, Operand::Node(vec![Operand::Bytes(root.write())]));
        module.add_list(root_signature::read::DXIL_LIST, [node]);
    }
    let nodes = program.subobjects.iter().map(|it| operand(module, subobjects::write(it)));
    let nodes: Vec<_> = nodes.collect();
    module.add_list(subobjects::LIST, nodes);
}

fn operand(module: &mut Module, value: Operand) -> Item {
    match value {
        Operand::Number(number) => module.number(number),
        Operand::Text(text) => module.string(&text),
        Operand::Bytes(bytes) => array(module, 8, bytes.into_iter().map(u64::from).collect()),
        Operand::Node(values) => {
            let items = values.into_iter().map(|value| operand(module, value)).collect();
            Some(module.intern_meta(Meta::Node(items)))
        }
    }
}
