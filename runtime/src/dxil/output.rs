//! The DXIL module while it is being filled, with what its functions share.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::module::{ConstantId, FunctionId, Module, Type, TypeId, Value, VariableId};
use crate::ir::{self, Global};
use crate::reflection::StructId;
use crate::resource::RangeStart;

const NATIVE_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
const MIN_PRECISION_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
const RESERVED_PREFIXES: [&[u8]; 3] = [b"dx.", b"dxil.", b"llvm."];

#[derive(Default)]
pub(super) struct Output {
    pub module: Module,
    /// `None` for a variable that has been refused.
    pub variables: FxHashMap<Global, Option<Value>>,
    pub functions: FxHashMap<Global, FunctionId>,
    /// A library's variable for each resource, by where the resource starts.
    pub resource_variables: FxHashMap<RangeStart, VariableId>,
    /// The declaration of the op that makes a library's handles, by the type that it takes.
    pub create_handle_functions: FxHashMap<TypeId, FunctionId>,
    /// What the IR's constants, and the types that code computes with, have been translated to.
    pub constants: SecondaryMap<ir::Const, Option<ConstantId>>,
    pub register_types: SecondaryMap<ir::Type, Option<TypeId>>,
    pub structs: FxHashMap<ir::Type, TypeId>,
    pub reflected_structs: FxHashMap<StructId, TypeId>,
    symbols: FxHashSet<Vec<u8>>,
    struct_names: FxHashSet<String>,
}

impl Output {
    pub fn new(native_16_bit: bool) -> Self {
        let mut output = Self::default();
        output.module.layout = if native_16_bit { NATIVE_LAYOUT } else { MIN_PRECISION_LAYOUT };
        output
    }

    /// A unique name for a global. It is `wanted` unless that is taken or DXIL forbids it.
    pub fn symbol(&mut self, wanted: &[u8]) -> Vec<u8> {
        let mut name = wanted.to_vec();
        name.retain(|&byte| byte != 0);
        if name.is_empty() || RESERVED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            name.insert(0, b'_');
        }
        while !self.symbols.insert(name.clone()) {
            name.extend(format!(".{}", self.symbols.len()).bytes());
        }
        name
    }

    /// The struct with this name and these fields. It is new unless there is one already.
    pub fn named_struct(&mut self, name: &str, fields: Vec<TypeId>) -> TypeId {
        let ty = Type::Struct { name: Some(name.into()), fields: fields.clone() };
        if self.module.types.contains(&ty) {
            return self.module.intern_type(ty);
        }
        self.new_struct(name, fields)
    }

    /// A new struct, even if another has the same fields. A name that is taken gets a suffix.
    pub fn new_struct(&mut self, wanted: &str, fields: Vec<TypeId>) -> TypeId {
        let mut name = wanted.replace('\0', "");
        while name.is_empty() || !self.struct_names.insert(name.clone()) {
            name += &format!(".{}", self.struct_names.len());
        }
        self.module.intern_type(Type::Struct { name: Some(name), fields })
    }
}
