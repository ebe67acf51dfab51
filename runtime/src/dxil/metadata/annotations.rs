//! `!dx.typeAnnotations`: the layouts of structs for reflection, and a library's parameters.

use crate::Version;
use crate::dxil::module::{Constant, FunctionId, Meta, MetaOperand, Module, Type, Value};
use crate::dxil::output::Output;
use crate::dxil::program::Program;
use crate::reflection::{DataType, Member, Reflection, annotation_kind, field_tag};

/// The first validators that know these two keys. Earlier ones refuse a module that has them.
const KNOWS_IS_USED: Version = Version::from_minor(5);
const KNOWS_VECTOR_LENGTH: Version = Version::from_minor(8);

/// The node for structs and the node for functions. Either may be `null`.
pub(super) fn all(
    output: &mut Output,
    program: &Program<'_>,
    reflection: &Reflection,
) -> [MetaOperand; 2] {
    let module = &mut output.module;
    let mut structs = Vec::new();
    for (id, data) in &reflection.structs {
        let (Some(&ty), Some(layout)) = (output.reflected_structs.get(&id), &data.layout) else {
            continue;
        };
        let undef = module.intern_constant(ty, Constant::Undef);
        let mut items = vec![module.meta_i32(layout.size)];
        for (data, ty) in layout.members.iter().zip(&data.fields) {
            items.push(member(module, data, ty, program.validator));
        }
        structs.extend([module.meta_value(Value::Constant(undef)), module.meta_node(items)]);
    }
    let mut functions = Vec::new();
    if program.is_library() {
        for function in &program.functions {
            functions.push(module.meta_value(Value::Function(function.id)));
            functions.push(parameters(module, function.id));
        }
    }
    [
        tagged_node(module, annotation_kind::STRUCTS, structs),
        tagged_node(module, annotation_kind::FUNCTIONS, functions),
    ]
}

fn tagged_node(module: &mut Module, kind: u32, mut items: Vec<MetaOperand>) -> MetaOperand {
    if items.is_empty() {
        return None;
    }
    items.insert(0, module.meta_i32(kind));
    module.meta_node(items)
}

fn member(module: &mut Module, member: &Member, ty: &DataType, validator: Version) -> MetaOperand {
    let mut tags = vec![(field_tag::NAME, module.meta_string(&member.name))];
    if let Some(matrix) = member.matrix {
        tags.push((field_tag::MATRIX, module.meta_i32s(&matrix)));
    }
    tags.push((field_tag::OFFSET, module.meta_i32(member.offset)));
    if let Some(component) = member.component {
        tags.push((field_tag::COMPONENT, module.meta_i32(component.number())));
    }
    if member.is_used && validator >= KNOWS_IS_USED {
        tags.push((field_tag::IS_USED, module.meta_int(1, 1)));
    }
    if let &DataType::Vector(_, len) = ty.innermost()
        && member.matrix.is_none()
        && validator >= KNOWS_VECTOR_LENGTH
    {
        tags.push((field_tag::VECTOR_LENGTH, module.meta_i32(len)));
    }
    module.meta_tags(tags)
}

/// The direction of a function's result and of each parameter. Any pointer may be written through.
fn parameters(module: &mut Module, function: FunctionId) -> MetaOperand {
    const IN: u32 = 0;
    const OUT: u32 = 1;
    const IN_OUT: u32 = 2;
    let (_, params) = module.signature(function);
    let mut directions = vec![OUT];
    for &param in params {
        let is_pointer = matches!(module.ty(param), Type::Pointer { .. });
        directions.push(if is_pointer { IN_OUT } else { IN });
    }
    let empty = Some(module.intern_meta(Meta::Node(Vec::new())));
    let mut items = Vec::new();
    for direction in directions {
        let direction = module.meta_i32(direction);
        items.push(module.meta_node(vec![direction, empty, empty]));
    }
    module.meta_node(items)
}
