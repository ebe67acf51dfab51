//! Carries types, constants, variables and declarations into a prepared module on their first use.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::FunctionContext;
use super::module::{Constant, ConstantId, FunctionId, Module, Type, TypeId, Value, Variable};
use super::words;
use crate::Diagnostic;
use crate::ir::{self, ConstData, Global, GlobalKind, TypeData, unescape};
use crate::resource::GROUPSHARED;

const OP_TYPE_PREFIX: &str = "dx.types.";
const RESERVED_PREFIXES: [&[u8]; 4] = [b"dx.", b"dxil.", b"llvm.", b"\x01"];

pub(super) struct Operands<'j, 'c, 'a> {
    fx: &'j FunctionContext<'c, 'a>,
    pub(super) out: Module,
    pub(super) results: SecondaryMap<ir::Inst, Option<Value>>,
    pub(super) groupshared: Vec<Global>,
    /// `None` for a variable that has been refused.
    variables: FxHashMap<Global, Option<Value>>,
    declarations: FxHashMap<Global, FunctionId>,
    symbols: FxHashSet<Vec<u8>>,
}

pub(super) fn untraceable_pointer() -> Diagnostic {
    Diagnostic::error(
        "this pointer is not just the address of a variable or of one of its elements",
    )
    .help("DXIL cannot store or compare addresses, or turn them into integers: use an index")
}

impl<'j, 'c, 'a> Operands<'j, 'c, 'a> {
    pub(super) fn new(fx: &'j FunctionContext<'c, 'a>) -> Self {
        let (out, results, groupshared, variables, declarations, symbols) = Default::default();
        Self { fx, out, results, groupshared, variables, declarations, symbols }
    }

    /// Whether nothing that `inst` uses has been refused.
    pub(super) fn has_inputs(&self, inst: ir::Inst) -> bool {
        self.fx.body.operands(inst).all(|input| match self.fx.module.as_global(input) {
            Some(global) => self.variables.get(&global) != Some(&None),
            None => input.as_inst().is_none_or(|input| self.results[input].is_some()),
        })
    }

    /// A type that DXIL computes with.
    pub(super) fn scalar_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        let types = &self.fx.module.types;
        let scalar = match (ty, &types[ty]) {
            (_, &TypeData::Int(width @ (1 | 16 | 32 | 64))) => Type::Int(width),
            (ir::Type::F16, _) => Type::Half,
            (ir::Type::F32, _) => Type::Float,
            (ir::Type::F64, _) => Type::Double,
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
        Ok(self.out.intern_type(scalar))
    }

    /// The type of a variable: a scalar, or an array of one dimension.
    pub(super) fn memory_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        let types = &self.fx.module.types;
        match types[ty] {
            TypeData::Array { element, len } if !types.is_aggregate(element) => {
                let element = self.scalar_type(element)?;
                Ok(self.out.intern_type(Type::Array { len, element }))
            }
            // Lowering flattens every variable whose uses it can follow.
            _ if types.is_aggregate(ty) && !self.fx.is_handle(ty) => Err(untraceable_pointer()),
            _ => self.scalar_type(ty),
        }
    }

    /// The type of an instruction that yields no pointer.
    pub(super) fn result_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        match &self.fx.module.types[ty] {
            TypeData::Void => Ok(self.out.intern_type(Type::Void)),
            TypeData::Struct { name, fields, .. }
                if name.as_ref().is_none_or(|name| name.starts_with(OP_TYPE_PREFIX)) =>
            {
                let fields = fields.iter().map(|&field| self.op_type(field));
                let fields = fields.collect::<Result<_, _>>()?;
                Ok(self
                    .out
                    .intern_type(Type::Struct { name: name.as_deref().map(Into::into), fields }))
            }
            _ => self.scalar_type(ty),
        }
    }

    /// A type in an op's signature or structs, which alone have bytes and the pointer in a handle.
    fn op_type(&mut self, ty: ir::Type) -> Result<TypeId, Diagnostic> {
        if !matches!(ty, ir::Type::I8 | ir::Type::PTR) {
            return self.result_type(ty);
        }
        let byte = self.out.intern_type(Type::Int(8));
        Ok(if ty == ir::Type::I8 { byte } else { self.out.pointer_to(byte, 0) })
    }

    pub(super) fn alignment(&self, ty: TypeId) -> u32 {
        match *self.out.ty(ty) {
            Type::Array { element, .. } => self.alignment(element),
            Type::Double | Type::Int(64) => 8,
            Type::Half | Type::Int(16) if self.fx.native_16_bit => 2,
            _ => 4,
        }
    }

    pub(super) fn scalar(&mut self, value: ir::Value) -> Result<Value, Diagnostic> {
        self.scalar_type(self.fx.type_of(value))?;
        self.value(value)
    }

    /// Any operand but a pointer.
    pub(super) fn value(&mut self, value: ir::Value) -> Result<Value, Diagnostic> {
        if self.fx.module.types.address_space(self.fx.type_of(value)).is_some() {
            return Err(untraceable_pointer());
        }
        let result = value.as_inst().and_then(|inst| self.results[inst]);
        result.map_or_else(|| self.constant(value).map(Value::Constant), Ok)
    }

    pub(super) fn pointer(&mut self, value: ir::Value) -> Result<Value, Diagnostic> {
        match self.fx.module.as_global(value) {
            Some(global) => self.variable(global),
            None => value.as_inst().and_then(|it| self.results[it]).ok_or_else(untraceable_pointer),
        }
    }

    pub(super) fn constant(&mut self, value: ir::Value) -> Result<ConstantId, Diagnostic> {
        let (module, ty) = (&*self.fx.module, self.fx.type_of(value));
        let is_array = matches!(module.types[ty], TypeData::Array { .. });
        let id = if is_array { self.memory_type(ty)? } else { self.op_type(ty)? };
        let constant = match module.const_data(value) {
            Some(ConstData::Int(_)) => Constant::Int(module.as_i64(value).unwrap_or(0)),
            Some(&ConstData::Float(bits)) => Constant::Float(bits),
            Some(ConstData::Zero) => Constant::Zero,
            Some(ConstData::Undef | ConstData::Poison) => Constant::Undef,
            Some(ConstData::Aggregate(parts)) => {
                let parts = parts.iter().map(|&part| self.defined_constant(part));
                Constant::Aggregate(parts.collect::<Result<_, _>>()?)
            }
            _ => return Err(untraceable_pointer()),
        };
        Ok(self.out.intern_constant(id, constant))
    }

    /// A constant in memory or in a struct, where drivers do not expect `undef`.
    fn defined_constant(&mut self, value: ir::Value) -> Result<ConstantId, Diagnostic> {
        let constant = self.constant(value)?;
        if *self.out.constant(constant) != Constant::Undef {
            return Ok(constant);
        }
        Ok(self.out.intern_constant(self.out.type_of(Value::Constant(constant)), Constant::Zero))
    }

    /// A name for a global that is its own if DXIL allows that.
    pub(super) fn symbol(&mut self, global: Global) -> Vec<u8> {
        let mut name = unescape(self.fx.module[global].name()).into_owned();
        name.retain(|&byte| byte != 0);
        if name.is_empty() || RESERVED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            name.insert(0, b'_');
        }
        while !self.symbols.insert(name.clone()) {
            name.extend(format!(".{}", self.symbols.len()).bytes());
        }
        name
    }

    fn variable(&mut self, global: Global) -> Result<Value, Diagnostic> {
        if let Some(known) = *self.variables.entry(global).or_default() {
            return Ok(known);
        }
        let data = &self.fx.module[global];
        let GlobalKind::Variable { init, constant } = data.kind else {
            return Err(untraceable_pointer());
        };
        let (name, space) = (data.name(), data.address_space);
        let content = self.memory_type(data.ty)?;
        let initializer = match (space, init.map(|init| self.defined_constant(init)).transpose()?) {
            (0, Some(init)) => Some(init),
            (0, None) => {
                let error = Diagnostic::error(format!("`{name}` is used but not defined"));
                return Err(error.help("a shader's inputs are resources and cbuffers"));
            }
            // Clang writes a zero initializer where HLSL has none.
            (GROUPSHARED, init) => {
                if init.is_some_and(|init| *self.out.constant(init) != Constant::Zero) {
                    let message = format!("the groupshared variable `{name}` has an initial value");
                    let help =
                        "Direct3D does not initialize this memory: store it, then use a barrier";
                    return Err(Diagnostic::error(message).help(help));
                }
                self.groupshared.push(global);
                None
            }
            _ => {
                let message = format!("`{name}` is in address space {space}");
                let note = "DXIL's variables are private (0) or groupshared (3)";
                return Err(Diagnostic::error(message).note(note));
            }
        };
        let variable = Variable {
            name: self.symbol(global),
            content,
            pointer: self.out.pointer_to(content, space),
            space,
            initializer,
            is_constant: constant && initializer.is_some(),
            align: self.alignment(content),
        };
        let value = Value::Variable(self.out.variables.push(variable));
        self.variables.insert(global, Some(value));
        Ok(value)
    }

    pub(super) fn declaration(&mut self, callee: Global) -> Result<FunctionId, Diagnostic> {
        if let Some(&known) = self.declarations.get(&callee) {
            return Ok(known);
        }
        let data = &self.fx.module[callee];
        let (result, params) = self.fx.module.types.signature(data.ty);
        let params = params.iter().map(|&param| self.op_type(param)).collect::<Result<_, _>>()?;
        let signature = (self.result_type(result)?, params);
        let attributes = words::attributes(self.fx.module, callee);
        let id = self.out.add_function(data.name().into(), signature, attributes);
        self.declarations.insert(callee, id);
        Ok(id)
    }
}
