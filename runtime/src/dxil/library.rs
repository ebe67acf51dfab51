//! What only a library has: a variable for each resource, from which its handles are made.
//!
//! ```llvm
//! %address = getelementptr [4 x %T], [4 x %T]* @textures, i32 0, i32 %i
//! %variable = load %T, %T* %address
//! %handle = call %dx.types.Handle @dx.op.createHandleForLib.T(i32 160, %T %variable)
//! ```

use super::module::{
    Attachment, Attribute, Constant, FunctionId, Inst, Op, Type, TypeId, Value, Variable,
};
use super::output::Output;
use super::{symbols, words};
use crate::ir::{self, BinaryOp};
use crate::pass::Context;
use crate::resource::Resource;
use crate::{Diagnostic, OpCode, Version};

/// From here on the variable is a handle, and the resource's type is only in its record.
const HANDLE_VARIABLES: Version = Version::from_minor(6);
const ALIGNMENT: u32 = 4;

/// Carries over the lists of functions that a linker calls before and after each shader, to set up
/// static variables. Each item has a priority, a function, and a pointer that is not used.
pub(super) fn add_initializers(module: &ir::Module<'_>, cx: &mut Context<'_>, output: &mut Output) {
    for name in ["llvm.global_ctors", "llvm.global_dtors"] {
        let Some(list) = module.find_global(name) else { continue };
        let items = module[list].initializer().and_then(|value| module.const_data(value));
        let items = items.map_or(&[][..], ir::ConstData::parts).iter().map(|&item| {
            let &[priority, function, ..] = module.const_data(item)?.parts() else { return None };
            let function = *output.functions.get(&module.as_global(function)?)?;
            let (result, params) = output.module.signature(function);
            let is_plain = *output.module.ty(result) == Type::Void && params.is_empty();
            is_plain.then_some((module.as_u64(priority)?, function))
        });
        match items.collect::<Option<Vec<_>>>() {
            Some(items) => add_list(output, name, &items),
            None => {
                let message = format!(
                    "`{name}` lists something that is no `void ()` function of this module"
                );
                cx.report.at_global(module, list, Diagnostic::error(message));
            }
        }
    }
}

fn add_list(output: &mut Output, name: &str, items: &[(u64, FunctionId)]) {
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
        linkage: words::APPENDING,
        initializer: Some(module.intern_constant(content, Constant::Aggregate(constants))),
        is_constant: false,
        align: ALIGNMENT,
    };
    module.variables.push(variable);
}

fn handle_type(output: &mut Output) -> TypeId {
    let byte = output.module.intern_type(Type::Int(8));
    let fields = vec![output.module.pointer_to(byte, 0)];
    output.named_struct("dx.types.Handle", fields)
}

pub(super) fn declare_resources(cx: &Context<'_>, output: &mut Output) {
    for resource in cx.resources.all() {
        let element = if cx.target.version >= HANDLE_VARIABLES {
            handle_type(output)
        } else {
            symbols::element_type(output, resource, &cx.reflection)
        };
        let content = symbols::whole_type(output, resource, element);
        // The mangled form cannot take the name that a function needs for its export.
        let name = [b"\x01?", &resource.name[..], b"@@3"].concat();
        let variable = Variable {
            name: output.symbol(&name),
            content,
            pointer: output.module.pointer_to(content, 0),
            space: 0,
            linkage: words::EXTERNAL,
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
    let callee = output.handle_makers.get(&ty).copied().unwrap_or_else(|| {
        let Type::Struct { name: Some(overload), .. } = output.module.ty(ty) else {
            unreachable!("a resource's type is a named struct");
        };
        let name = format!("dx.op.{}.{overload}", op.class().name());
        let signature = (handle_type(output), vec![output.module.type_of(opcode), ty]);
        let attributes = [words::NO_UNWIND, words::READ_ONLY].map(Attribute::Known);
        output.module.add_function(name.into(), signature, attributes.into())
    });
    output.handle_makers.insert(ty, callee);
    Op::Call { callee, args: vec![opcode, loaded], op_name: Some(op.name().into()) }
}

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
            if is_non_uniform {
                attachments.extend(module.numbers(&[1]).map(|one| (Attachment::NonUniform, one)));
            }
            if first == 0 {
                value
            } else {
                let right = Value::Constant(module.int(32, first.into()));
                let op = words::binary(BinaryOp::Sub);
                module.push(
                    module.type_of(value),
                    Op::Binary { op, flags: Vec::new(), left: value, right },
                )
            }
        }
    };
    let indices = vec![Value::Constant(module.int(32, 0)), index];
    let op = Op::GetElementPtr { inbounds: true, base: array, indices };
    let ty = module.pointer_to(element, 0);
    Value::Inst(module.insts.push(Inst { ty, op, attachments }))
}
