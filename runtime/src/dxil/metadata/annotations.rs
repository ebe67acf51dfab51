//! `!dx.typeAnnotations`: the layouts of structs for reflection, and a library's parameters.

use crate::Version;
use crate::dxil::module::{Constant, FunctionId, Item, Meta, Module, Type, Value};
use crate::dxil::output::Output;
use crate::dxil::program::Program;
use crate::reflection::{DataType, Member, Reflection, field_tag};

const OF_STRUCTS: u32 = 0;
const OF_FUNCTIONS: u32 = 1;
/// A validator refuses the keys that came after it.
const KNOWS_USE: Version = Version::from_minor(5);
const KNOWS_VECTOR_LENGTH: Version = Version::from_minor(8);

pub(super) fn all(
    output: &mut Output,
    program: &Program<'_>,
    reflection: &Reflection,
) -> [Item; 2] {
    let module = &mut output.module;
    let mut structs = Vec::new();
    for (id, data) in &reflection.structs {
        let (Some(&ty), Some(layout)) = (output.reflected_structs.get(&id), &data.layout) else {
            continue;
        };
        let undef = module.intern_constant(ty, Constant::Undef);
        let mut items = vec![module.number(layout.size)];
        for (data, ty) in layout.members.iter().zip(&data.fields) {
            items.push(member(module, data, ty, program.validator));
        }
        structs.extend([module.value(Value::Constant(undef)), module.node(items)]);
    }
    let mut functions = Vec::new();
    if program.is_library() {
        for function in &program.functions {
            functions.push(module.value(Value::Function(function.id)));
            functions.push(parameters(module, function.id));
        }
    }
    [(OF_STRUCTS, structs), (OF_FUNCTIONS, functions)].map(|(kind, mut items)| {
        if !items.is_empty() {
            items.insert(0, module.number(kind));
        }
        module.node(items)
    })
}

fn member(module: &mut Module, member: &Member, ty: &DataType, validator: Version) -> Item {
    let mut tags = vec![(field_tag::NAME, module.string(&member.name))];
    if let Some(matrix) = member.matrix {
        tags.push((field_tag::MATRIX, module.numbers(&matrix)));
    }
    tags.push((field_tag::OFFSET, module.number(member.offset)));
    if let Some(component) = member.component {
        tags.push((field_tag::COMPONENT, module.number(component.number())));
    }
    if member.is_used && validator >= KNOWS_USE {
        tags.push((field_tag::IS_USED, module.sized(1, 1)));
    }
    if let &DataType::Vector(_, len) = ty.innermost()
        && member.matrix.is_none()
        && validator >= KNOWS_VECTOR_LENGTH
    {
        tags.push((field_tag::VECTOR_LENGTH, module.number(len)));
    }
    module.tags(tags)
}

/// The direction of a function's result and of each parameter. Any pointer may be written through.
fn parameters(module: &mut Module, function: FunctionId) -> Item {
    const IN: u32 = 0;
    const OUT: u32 = 1;
    const IN_OUT: u32 = 2;
    let direction = |&param| if let Type::Pointer { .. } = module.ty(param) { IN_OUT } else { IN };
    let mut directions = vec![OUT];
    directions.extend(module.signature(function).1.iter().map(direction));
    let empty = Some(module.intern_meta(Meta::Node(Vec::new())));
    let items = directions.into_iter().map(|direction| {
        let direction = module.number(direction);
        module.node(vec![direction, empty, empty])
    });
    let items = items.collect();
    module.node(items)
}
