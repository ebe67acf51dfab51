//! What only a library has: a variable for each resource, from which its handles are made.
//!
//! ```llvm
//! %address = getelementptr [4 x %T], [4 x %T]* @textures, i32 0, i32 %i
//! %variable = load %T, %T* %address
//! %handle = call %dx.types.Handle @dx.op.createHandleForLib.T(i32 160, %T %variable)
//! ```

use dxtab_table::model::Ty;

use super::module::{
    Attachment, Attribute, Constant, FunctionId, Op, Type, TypeId, Value, Variable,
};
use super::output::Output;
use super::{keywords, symbols};
use crate::ir::{self, BinaryOp, Flags};
use crate::pass::Context;
use crate::resource::Resource;
use crate::{Diagnostic, OpCode, Version};

/// From this version on, the variable is a handle, and the resource's type is only in its record.
const HANDLE_VARIABLES: Version = Version::from_minor(6);
const ALIGNMENT: u32 = 4;

/// Carries over the lists of functions that a linker calls before and after each shader, to set up
/// static variables. Each item has a priority, a function, and a pointer that is not used.
pub(super) fn add_initializers(module: &ir::Module<'_>, cx: &mut Context<'_>, output: &mut Output) {
    for name in ["llvm.global_ctors", "llvm.global_dtors"] {
        let Some(list) = module.find_global(name) else { continue };
        let array = module[list].initializer().and_then(|value| module.const_data(value));
        let items = array.map(ir::ConstData::parts).unwrap_or_default();
        let items: Option<Vec<_>> =
            items.iter().map(|&item| read_initializer(module, item, output)).collect();
        match items {
            Some(items) => add_initializer_list(output, name, &items),
            None => {
                let message = format!(
                    "`{name}` lists something that is no `void ()` function of this module"
                );
                cx.report.at_global(module, list, Diagnostic::error(message));
            }
        }
    }
}

/// The priority and the function of an item. `None` unless the function is a `void ()` one.
fn read_initializer(
    module: &ir::Module<'_>,
    item: ir::Value,
    output: &Output,
) -> Option<(u64, FunctionId)> {
    let &[priority, function, ..] = module.const_data(item)?.parts() else { return None };
    let function = *output.functions.get(&module.as_global(function)?)?;
    let (result, params) = output.module.signature(function);
    if *output.module.ty(result) != Type::Void || !params.is_empty() {
        return None;
    }
    Some((module.as_u64(priority)?, function))
}

fn add_initializer_list(output: &mut Output, name: &str, items: &[(u64, FunctionId)]) {
    let module = &mut output.module;
    let Some(&(_, first)) = items.first() else { return };
    let byte = module.intern_type(Type::Int(8));
    let fields = [
        module.intern_type(Type::Int(32)),
        module.functions[first].pointer,
        module.pointer_to(byte, 0),
    ];
    let element = module.intern_type(Type::Struct { name: None, fields: fields.into() });
    let mut constants = Vec::new();
    for &(priority, function) in items {
        let members = vec![
            module.int(32, priority),
            module.intern_constant(fields[1], Constant::Bitcast(Value::Function(function))),
            module.intern_constant(fields[2], Constant::Zero),
        ];
        constants.push(module.intern_constant(element, Constant::Aggregate(members)));
    }
    let content = module.intern_type(Type::Array { len: items.len() as u64, element });
    let variable = Variable {
        name: name.into(),
        content,
        pointer: module.pointer_to(content, 0),
        space: 0,
        linkage: keywords::APPENDING,
        initializer: Some(module.intern_constant(content, Constant::Aggregate(constants))),
        is_constant: false,
        align: ALIGNMENT,
    };
    module.variables.push(variable);
}

fn handle_type(output: &mut Output) -> TypeId {
    let byte = output.module.intern_type(Type::Int(8));
    let fields = vec![output.module.pointer_to(byte, 0)];
    output.named_struct(Ty::HANDLE, fields)
}

pub(super) fn declare_resources(cx: &Context<'_>, output: &mut Output) {
    for resource in cx.resources.all() {
        let element = if cx.target.version >= HANDLE_VARIABLES {
            handle_type(output)
        } else {
            symbols::element_type(output, resource, &cx.reflection)
        };
        let content = symbols::whole_type(output, resource, element);
        // The name is mangled so that it cannot collide with that of an exported function.
        let name = [b"\x01?", &resource.name[..], b"@@3"].concat();
        let variable = Variable {
            name: output.symbol(&name),
            content,
            pointer: output.module.pointer_to(content, 0),
            space: 0,
            linkage: keywords::EXTERNAL,
            initializer: None,
            is_constant: true,
            align: ALIGNMENT,
        };
        let variable = output.module.variables.push(variable);
        output.resource_variables.insert(resource.range.start(), variable);
    }
}

/// A handle's register, and whether it may differ between the lanes of a wave.
pub(super) enum Register {
    Constant(u32),
    Variable { value: Value, is_non_uniform: bool },
}

/// Appends what loads a resource's variable, and returns the call that makes its handle.
pub(super) fn make_handle(output: &mut Output, resource: &Resource, register: Register) -> Op {
    let variable = output.resource_variables[&resource.range.start()];
    let mut pointer = Value::Variable(variable);
    let mut ty = output.module.variables[variable].content;
    if let Type::Array { element, .. } = *output.module.ty(ty) {
        pointer = element_address(output, pointer, element, resource.range.first, register);
        ty = element;
    }
    let load = Op::Load { pointer, align: ALIGNMENT, volatile: false };
    let loaded = output.module.push(ty, load);

    let op = OpCode::CreateHandleForLib;
    let opcode = Value::Constant(output.module.int(32, op.number().into()));
    let callee = create_handle_function(output, op, ty);
    Op::Call { callee, args: vec![opcode, loaded], opcode: Some(op.number()) }
}

/// The declaration of `op` for a variable of this type.
fn create_handle_function(output: &mut Output, op: OpCode, ty: TypeId) -> FunctionId {
    if let Some(&function) = output.create_handle_functions.get(&ty) {
        return function;
    }
    let Type::Struct { name: Some(overload), .. } = output.module.ty(ty) else {
        unreachable!("a resource's type is a named struct");
    };
    let name = format!("dx.op.{}.{overload}", op.class().name());
    let result = handle_type(output);
    let params = vec![output.module.intern_type(Type::Int(32)), ty];
    let attributes = [keywords::NO_UNWIND, keywords::READ_ONLY].map(Attribute::Known);
    let function = output.module.add_function(name.into(), result, params, attributes.into());
    output.create_handle_functions.insert(ty, function);
    function
}

/// The address of a register's resource in an array that starts at the register `first`.
fn element_address(
    output: &mut Output,
    array: Value,
    element: TypeId,
    first: u32,
    register: Register,
) -> Value {
    let module = &mut output.module;
    let mut attachments = Vec::new();
    let index = match register {
        Register::Constant(register) => {
            Value::Constant(module.int(32, register.wrapping_sub(first).into()))
        }
        Register::Variable { value, is_non_uniform } => {
            if is_non_uniform && let Some(one) = module.meta_i32s(&[1]) {
                attachments.push((Attachment::NonUniform, one));
            }
            if first == 0 {
                value
            } else {
                let right = Value::Constant(module.int(32, first.into()));
                let op = Op::Binary { op: BinaryOp::Sub, flags: Flags::NONE, left: value, right };
                module.push(module.type_of(value), op)
            }
        }
    };
    let indices = vec![Value::Constant(module.int(32, 0)), index];
    let op = Op::GetElementPtr { inbounds: true, base: array, indices };
    let ty = module.pointer_to(element, 0);
    module.push_with_attachments(ty, op, attachments)
}
