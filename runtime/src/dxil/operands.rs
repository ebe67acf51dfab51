//! Maps the IR's types, constants, variables and declarations to those of the output module.
//!
//! Each is created on its first use, so the output has nothing that the code does not need.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;

use super::context::FunctionContext;
use super::module::{Constant, ConstantId, FunctionId, Type, TypeId, Value, Variable};
use super::output::Output;
use super::{keywords, structs};
use crate::Diagnostic;
use crate::ir::{self, ConstData, Global, GlobalKind, TypeData, unescape};
use crate::resource::GROUPSHARED;

const OP_TYPE_PREFIX: &str = "dx.types.";

pub(super) struct ValueMap<'f, 'c, 'a> {
    fx: &'f FunctionContext<'c, 'a>,
    pub output: &'f mut Output,
    /// The translated result of each instruction. `None` if it has been refused, or is yet to come.
    pub results: SecondaryMap<ir::Inst, Option<Value>>,
    /// The groupshared variables that the function uses.
    pub groupshared: IndexSet<Global>,
}

pub(super) fn untraceable_pointer() -> Diagnostic {
    Diagnostic::error(
        "this pointer is not just the address of a variable or of one of its elements",
    )
    .help("DXIL cannot store or compare addresses, or turn them into integers: use an index")
}

impl<'f, 'c, 'a> ValueMap<'f, 'c, 'a> {
    pub(super) fn new(fx: &'f FunctionContext<'c, 'a>, output: &'f mut Output) -> Self {
        let results = SecondaryMap::with_capacity(fx.body.inst_capacity());
        Self { fx, output, results, groupshared: IndexSet::new() }
    }

    /// Whether every operand of `inst` has been translated without an error.
    pub(super) fn has_all_operands(&self, inst: ir::Inst) -> bool {
        self.fx.body.operands(inst).all(|input| match self.fx.module.as_global(input) {
            Some(global) => self.output.variables.get(&global) != Some(&None),
            None => input.as_inst().is_none_or(|input| self.results[input].is_some()),
        })
    }

    /// The type of a value that instructions may compute with, select, load and store.
    pub(super) fn register_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        if let Some(known) = self.output.register_types[ty] {
            return Ok(known);
        }
        let id = self.new_register_type(ty)?;
        self.output.register_types[ty] = Some(id);
        Ok(id)
    }

    fn new_register_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        let types = &self.fx.module.types;
        let mapped = match (ty, &types[ty]) {
            (_, &TypeData::Int(width @ (1 | 16 | 32 | 64))) => Type::Int(width),
            (ir::Type::F16, _) => Type::Half,
            (ir::Type::F32, _) => Type::Float,
            (ir::Type::F64, _) => Type::Double,
            (_, &TypeData::Vector { element, len }) if self.fx.allows_vectors() => {
                Type::Vector { len, element: self.register_type(element)? }
            }
            _ if self.is_object(ty) => return self.result_type(ty),
            (_, TypeData::Struct { name: Some(name), .. })
                if self.fx.is_in_library() && !name.starts_with(OP_TYPE_PREFIX) =>
            {
                return self.type_with_layout(ty);
            }
            (_, TypeData::Ptr(_)) => return Err(untraceable_pointer()),
            _ if self.fx.is_handle(ty) => {
                let error = Diagnostic::error("a handle is chosen at run time or kept in memory");
                return Err(error.help("choose the index, and then create the handle"));
            }
            _ => {
                let ty = types.spelling(ty);
                return Err(Diagnostic::error(format!("DXIL cannot compute with the type `{ty}`")));
            }
        };
        Ok(self.output.module.intern_type(mapped))
    }

    /// Whether this is an opaque value of an op, such as a hit object, that code may pass around.
    fn is_object(&self, ty: ir::Type) -> bool {
        let TypeData::Struct { name: Some(name), fields, .. } = &self.fx.module.types[ty] else {
            return false;
        };
        name.starts_with(OP_TYPE_PREFIX) && fields[..] == [ir::Type::PTR] && !self.fx.is_handle(ty)
    }

    /// The type of memory that keeps its layout. See [`structs`].
    pub(super) fn type_with_layout(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        let whole = match self.fx.module.types[ty] {
            TypeData::Array { element, len } => {
                Type::Array { len, element: self.type_with_layout(element)? }
            }
            TypeData::Vector { element, len } => {
                Type::Vector { len, element: self.type_with_layout(element)? }
            }
            TypeData::Struct { ref name, ref fields, .. }
                if !self.is_object(ty) && !self.fx.is_handle(ty) =>
            {
                if let Some(&known) = self.output.structs.get(&ty) {
                    return Ok(known);
                }
                let fields = fields.iter().map(|&field| self.type_with_layout(field));
                let fields = fields.collect::<Result<_, _>>()?;
                let name = unescape(name.as_deref().unwrap_or("struct.anon"));
                let id = self.output.new_struct(&String::from_utf8_lossy(&name), fields);
                self.output.structs.insert(ty, id);
                return Ok(id);
            }
            // Clang gives an empty struct one byte.
            TypeData::Int(8) => Type::Int(8),
            _ => return self.register_type(ty),
        };
        Ok(self.output.module.intern_type(whole))
    }

    /// The type of a variable: a scalar, an array of one dimension, or what keeps its layout.
    pub(super) fn memory_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        let types = &self.fx.module.types;
        match types[ty] {
            _ if structs::keeps_layout(self.fx, ty) => self.type_with_layout(ty),
            TypeData::Array { element, len } if !types.is_aggregate(element) => {
                let element = self.register_type(element)?;
                Ok(self.output.module.intern_type(Type::Array { len, element }))
            }
            // Lowering flattens every variable whose uses it can follow.
            _ if types.is_aggregate(ty) && !self.fx.is_handle(ty) => Err(untraceable_pointer()),
            _ => self.register_type(ty),
        }
    }

    /// The type of an instruction that yields no pointer.
    pub(super) fn result_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        match &self.fx.module.types[ty] {
            TypeData::Void => Ok(self.output.module.intern_type(Type::Void)),
            TypeData::Struct { name, fields, .. }
                if name.as_ref().is_none_or(|name| name.starts_with(OP_TYPE_PREFIX)) =>
            {
                let fields = fields.iter().map(|&field| self.op_type(field));
                let fields = fields.collect::<Result<_, _>>()?;
                Ok(match name {
                    Some(name) => self.output.named_struct(name, fields),
                    None => self.output.module.intern_type(Type::Struct { name: None, fields }),
                })
            }
            _ => self.register_type(ty),
        }
    }

    /// A type in an op's signature or in one of its structs. Only these may be an `i8`, or the
    /// pointer that a handle holds.
    fn op_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        if !matches!(ty, ir::Type::I8 | ir::Type::PTR) {
            return self.result_type(ty);
        }
        let byte = self.output.module.intern_type(Type::Int(8));
        Ok(if ty == ir::Type::I8 { byte } else { self.output.module.pointer_to(byte, 0) })
    }

    pub(super) fn alignment(&self, ty: TypeId) -> u32 {
        match *self.output.module.ty(ty) {
            Type::Array { element, .. } | Type::Vector { element, .. } => self.alignment(element),
            Type::Double | Type::Int(64) => 8,
            Type::Half | Type::Int(16) if self.fx.native_16_bit => 2,
            _ => 4,
        }
    }

    /// An operand that has a [`Self::register_type`].
    pub(super) fn register_value(&mut self, value: ir::Value) -> Result<Value, Diagnostic> {
        self.register_type(self.fx.type_of(value))?;
        self.value(value)
    }

    /// Any operand but a pointer.
    pub(super) fn value(&mut self, value: ir::Value) -> Result<Value, Diagnostic> {
        if self.fx.module.types.address_space(self.fx.type_of(value)).is_some() {
            return Err(untraceable_pointer());
        }
        if let ir::ValueKind::Param(index) = value.kind() {
            return Ok(self.parameter(index));
        }
        if let Some(inst) = value.as_inst()
            && let Some(result) = self.results[inst]
        {
            return Ok(result);
        }
        Ok(Value::Constant(self.constant(value)?))
    }

    fn parameter(&self, index: u32) -> Value {
        Value::Param(self.output.functions[&self.fx.body.function], index)
    }

    pub(super) fn pointer(&mut self, value: ir::Value) -> Result<Value, Diagnostic> {
        if let ir::ValueKind::Param(index) = value.kind() {
            return Ok(self.parameter(index));
        }
        match self.fx.module.as_global(value) {
            Some(global) => self.variable(global),
            None => value.as_inst().and_then(|it| self.results[it]).ok_or_else(untraceable_pointer),
        }
    }

    pub(super) fn constant(&mut self, value: ir::Value) -> Result<ConstantId, Diagnostic> {
        let constant = value.as_const().ok_or_else(untraceable_pointer)?;
        if let Some(known) = self.output.constants[constant] {
            return Ok(known);
        }
        let id = self.new_constant(value)?;
        self.output.constants[constant] = Some(id);
        Ok(id)
    }

    fn new_constant(&mut self, value: ir::Value) -> Result<ConstantId, Diagnostic> {
        let module = &*self.fx.module;
        let ty = self.fx.type_of(value);
        let is_in_memory = match &module.types[ty] {
            TypeData::Struct { name: Some(name), .. } => !name.starts_with(OP_TYPE_PREFIX),
            data => matches!(data, TypeData::Array { .. }),
        };
        let id = if is_in_memory { self.type_with_layout(ty)? } else { self.op_type(ty)? };
        let constant = match module.const_data(value) {
            Some(ConstData::Int(_)) => Constant::Int(module.as_i64(value).unwrap_or(0)),
            Some(&ConstData::Float(bits)) => Constant::Float(bits),
            Some(ConstData::Zero) => Constant::Zero,
            Some(ConstData::Undef | ConstData::Poison) => Constant::Undef,
            Some(&ConstData::Splat(lane)) => {
                let len = module.types.vector_len(ty).unwrap_or(0);
                Constant::Aggregate(vec![self.defined_constant(lane)?; len as usize])
            }
            Some(ConstData::Aggregate(parts)) => {
                let parts = parts.iter().map(|&part| self.defined_constant(part));
                Constant::Aggregate(parts.collect::<Result<_, _>>()?)
            }
            _ => return Err(untraceable_pointer()),
        };
        Ok(self.output.module.intern_constant(id, constant))
    }

    /// A constant in memory or in a struct, where drivers do not expect `undef`.
    fn defined_constant(&mut self, value: ir::Value) -> Result<ConstantId, Diagnostic> {
        let constant = self.constant(value)?;
        if *self.output.module.constant(constant) != Constant::Undef {
            return Ok(constant);
        }
        let ty = self.output.module.type_of(Value::Constant(constant));
        Ok(self.output.module.intern_constant(ty, Constant::Zero))
    }

    fn variable(&mut self, global: Global) -> Result<Value, Diagnostic> {
        let data = &self.fx.module[global];
        if data.address_space == GROUPSHARED {
            self.groupshared.insert(global);
        }
        // The entry stays `None` if the variable is refused below.
        if let Some(known) = *self.output.variables.entry(global).or_default() {
            return Ok(known);
        }
        let GlobalKind::Variable { init, constant } = data.kind else {
            return Err(untraceable_pointer());
        };
        let name = data.name();
        let space = data.address_space;
        let content = self.memory_type(data.ty)?;
        let init = init.map(|init| self.defined_constant(init)).transpose()?;
        let initializer = match (space, init) {
            (0, Some(init)) => Some(init),
            (0, None) => {
                let error = Diagnostic::error(format!("`{name}` is used but not defined"));
                return Err(error.help("a shader's inputs are resources and cbuffers"));
            }
            // Clang writes a zero initializer where HLSL has none.
            (GROUPSHARED, init) => {
                if init.is_some_and(|init| *self.output.module.constant(init) != Constant::Zero) {
                    let message = format!("the groupshared variable `{name}` has an initial value");
                    let help =
                        "Direct3D does not initialize this memory: store it, then use a barrier";
                    return Err(Diagnostic::error(message).help(help));
                }
                None
            }
            _ => {
                let message = format!("`{name}` is in address space {space}");
                let note = "DXIL's variables are private (0) or groupshared (3)";
                return Err(Diagnostic::error(message).note(note));
            }
        };
        let variable = Variable {
            name: self.output.symbol(&unescape(name)),
            content,
            pointer: self.output.module.pointer_to(content, space),
            space,
            linkage: if initializer.is_some() { keywords::INTERNAL } else { keywords::EXTERNAL },
            initializer,
            is_constant: constant && initializer.is_some(),
            align: self.alignment(content),
        };
        let value = Value::Variable(self.output.module.variables.push(variable));
        self.output.variables.insert(global, Some(value));
        Ok(value)
    }

    /// The declaration of an op's function. Its pointers get their types from the first call's
    /// `args`, and every later call must agree.
    pub(super) fn op_declaration(
        &mut self,
        callee: Global,
        args: &[Value],
    ) -> Result<FunctionId, Diagnostic> {
        if let Some(&known) = self.output.functions.get(&callee) {
            let (_, params) = self.output.module.signature(known);
            let arg_types = args.iter().map(|&arg| self.output.module.type_of(arg));
            if !arg_types.eq(params.iter().copied()) {
                return Err(untraceable_pointer());
            }
            return Ok(known);
        }
        let module = &*self.fx.module;
        let (result, _) = module.types.signature(module[callee].ty);
        let overload = structs::overload_struct(module, callee);
        let result = match (module.types.address_space(result), overload) {
            (Some(space), Some(pointee)) => {
                let pointee = self.type_with_layout(pointee)?;
                self.output.module.pointer_to(pointee, space)
            }
            _ => self.result_type(result)?,
        };
        let mut name = unescape(module[callee].name()).into_owned();
        // The struct may have been renamed, and the function's name must end in its name.
        if let Some(&id) = overload.and_then(|ty| self.output.structs.get(&ty))
            && let Type::Struct { name: Some(new), .. } = self.output.module.ty(id)
        {
            // The first three parts of the name are `dx`, `op` and the class.
            let mut parts: Vec<&[u8]> = name.split(|&byte| byte == b'.').take(3).collect();
            parts.push(new.as_bytes());
            name = parts.join(&b'.');
        }
        let params = args.iter().map(|&arg| self.output.module.type_of(arg)).collect();
        let attributes = keywords::attributes(module, callee);
        let id = self.output.module.add_function(name, result, params, attributes);
        self.output.functions.insert(callee, id);
        Ok(id)
    }

    /// A function that is not an op. It is only a declaration until its body is translated.
    pub(super) fn function(&mut self, function: Global) -> Result<FunctionId, Diagnostic> {
        if let Some(&known) = self.output.functions.get(&function) {
            return Ok(known);
        }
        let module = &*self.fx.module;
        let name = module[function].name();
        let (result, param_types) = module.types.signature(module[function].ty);
        if module.types.is_variadic(module[function].ty) {
            return Err(Diagnostic::error(format!(
                "`{name}` is variadic, and DXIL has no such functions"
            )));
        }
        let mut params = Vec::new();
        for (index, &ty) in param_types.iter().enumerate() {
            let Some(space) = module.types.address_space(ty) else {
                params.push(self.register_type(ty)?);
                continue;
            };
            let Some(pointee) = structs::parameter_pointee(module, function, index) else {
                let message = format!("nothing says what parameter {index} of `{name}` points at");
                let help = "DXIL's pointers have types, so write it as `ptr byref(TYPE)`";
                return Err(Diagnostic::error(message).help(help));
            };
            let pointee = self.type_with_layout(pointee)?;
            params.push(self.output.module.pointer_to(pointee, space));
        }
        let result = match result {
            ir::Type::VOID => self.output.module.intern_type(Type::Void),
            _ => self.register_type(result)?,
        };
        let name = self.output.symbol(&unescape(name));
        let id = self.output.module.add_function(name, result, params, Vec::new());
        self.output.functions.insert(function, id);
        Ok(id)
    }
}
