//! Reads reflection from the types in clang's handles, and from `!hlsl.cbs`.
//!
//! LLVM's types have no signedness and no names of members. So every integer is reflected as
//! signed, and the members of a struct are `field0`, `field1` and so on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{DataType, Layout, Member, Reflection, Struct, StructId, Variable};
use crate::enums::ComponentType;
use crate::ir::{Global, Module, Node, Type, TypeData, Types, unescape};
use crate::resource::{Contents, Resource};

const PADDING: &str = "dx.Padding";

impl Reflection {
    /// Notes the variables of each cbuffer. Lowering removes them, so this must come before.
    pub fn note_cbuffer_variables(&mut self, module: &Module<'_>) {
        if module.metadata.list("hlsl.cbs").is_empty() {
            return;
        }
        let used = used_globals(module);
        for node in module.nodes("hlsl.cbs") {
            let Some(handle) = node.item(0).and_then(Node::global) else { continue };
            // The optimizer removes a variable that is not used, and its name with it.
            let variables = node.items().into_iter().skip(1).map(|item| match item.global() {
                Some(global) => Variable {
                    name: source_name(&unescape(module[global].name())).into(),
                    is_used: used.contains(&global),
                },
                None => Variable { name: Vec::new(), is_used: false },
            });
            self.variables.insert(module[handle].ty, variables.collect());
        }
    }

    /// Adds the resources that clang's handles stand for.
    pub fn add_handle_types(&mut self, types: &Types<'_>, resources: &[Resource]) {
        let mut reader = Reader { types, reflection: self, struct_ids: FxHashMap::default() };
        for resource in resources {
            if let Some(id) = reader.resource(resource) {
                reader.reflection.resources.insert(resource.range.start(), id);
            }
        }
    }
}

fn used_globals(module: &Module<'_>) -> FxHashSet<Global> {
    let mut used = FxHashSet::default();
    for (_, body) in module.bodies() {
        for mut value in body.insts().flat_map(|inst| body.operands(inst)) {
            // A constant address has its variable as its first operand.
            while let Some(&base) = module.const_data(value).and_then(|it| it.parts().first()) {
                value = base;
            }
            if let Some(global) = module.as_global(value) {
                used.insert(global);
            }
        }
    }
    used
}

/// The last part of a mangled name, as in `_ZL5scale` or `_ZN6Lights5scaleE`.
fn source_name(symbol: &[u8]) -> &[u8] {
    let mut name = symbol;
    let mut rest = symbol.strip_prefix(b"_Z").unwrap_or_default();
    loop {
        while let [b'N' | b'L', after @ ..] = rest {
            rest = after;
        }
        // Each part is its length in decimal, and then its characters.
        let digit_count = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (digits, after_digits) = rest.split_at(digit_count);
        let length = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
        let Some((part, after_part)) = length.and_then(|it| after_digits.split_at_checked(it))
        else {
            return name;
        };
        name = part;
        rest = after_part;
    }
}

struct Reader<'r, 'a> {
    types: &'r Types<'a>,
    reflection: &'r mut Reflection,
    struct_ids: FxHashMap<Type, Option<StructId>>,
}

impl Reader<'_, '_> {
    fn resource(&mut self, resource: &Resource) -> Option<StructId> {
        let handle = resource.handle_type?;
        let TypeData::Target { types: arguments, .. } = &self.types[handle] else {
            return None;
        };
        let contents = *arguments.first()?;
        let name = String::from_utf8_lossy(&resource.name);
        match resource.properties.contents {
            Contents::Structured { stride, .. } => {
                // Direct3D works the stride out from the reflected type, so the two must agree.
                let (size, _) = self.natural_layout(contents)?;
                if size != u64::from(stride) {
                    return None;
                }
                let element = self.data_type(contents)?;
                Some(self.wrapper_struct(format!("StructuredBuffer.{name}"), b"h", element, stride))
            }
            Contents::Constants { size } => match self.reflection.variables.get(&handle).cloned() {
                Some(variables) => self.cbuffer(name.into(), contents, &variables, size),
                // A `ConstantBuffer<T>` has one variable, with its own name.
                None => {
                    let variable = self.data_type(contents)?;
                    Some(self.wrapper_struct(
                        format!("CBuffer.{name}"),
                        &resource.name,
                        variable,
                        size,
                    ))
                }
            },
            _ => None,
        }
    }

    /// The size and alignment of a type in which nothing is aligned beyond its scalars. `None` if
    /// the input lays it out otherwise.
    fn natural_layout(&self, ty: Type) -> Option<(u64, u64)> {
        if self.types.leaf_count(ty) > crate::limits::VALUE_SCALARS || self.types.size(ty) == 0 {
            return None;
        }
        match self.types[ty] {
            TypeData::Array { element, len } => {
                let (size, alignment) = self.natural_layout(element)?;
                if size != self.types.size(element) {
                    return None;
                }
                Some((size * len, alignment))
            }
            TypeData::Struct { ref fields, .. } => {
                let mut end: u64 = 0;
                let mut max_alignment = 1;
                for (&field, &offset) in fields.iter().zip(self.types.field_offsets(ty)) {
                    let (size, alignment) = self.natural_layout(field)?;
                    if end.next_multiple_of(alignment) != offset {
                        return None;
                    }
                    end = offset + size;
                    max_alignment = max_alignment.max(alignment);
                }
                Some((end.next_multiple_of(max_alignment), max_alignment))
            }
            _ => {
                let scalar = self.types.size(self.types.scalar(ty));
                Some((scalar * self.types.leaf_count(ty), scalar))
            }
        }
    }

    /// Adds a struct with one member.
    fn wrapper_struct(
        &mut self,
        name: String,
        member_name: &[u8],
        ty: DataType,
        size: u32,
    ) -> StructId {
        let members = vec![Member { is_used: true, ..member(member_name.into(), 0, &ty) }];
        let layout = Some(Layout { size, members });
        self.reflection.structs.push(Struct { name, fields: vec![ty], layout })
    }

    fn cbuffer(
        &mut self,
        name: String,
        ty: Type,
        variables: &[Variable],
        size: u32,
    ) -> Option<StructId> {
        let (fields, mut layout) = self.members(ty)?;
        for (member, variable) in layout.members.iter_mut().zip(variables) {
            if !variable.name.is_empty() {
                member.name = variable.name.clone();
            }
            member.is_used = variable.is_used;
        }
        layout.size = size;
        Some(self.reflection.structs.push(Struct { name, fields, layout: Some(layout) }))
    }

    fn data_type(&mut self, ty: Type) -> Option<DataType> {
        if let Some((element, len)) = self.padded_array(ty) {
            return Some(DataType::Array(self.data_type(element)?.into(), len));
        }
        let plain = as_layout(self.types, ty).map_or(ty, |(plain, _)| plain);
        match &self.types[plain] {
            &TypeData::Array { element, len } => {
                Some(DataType::Array(self.data_type(element)?.into(), len))
            }
            TypeData::Struct { name, .. } => {
                if !self.struct_ids.contains_key(&ty) {
                    let name = unescape(name.as_deref().unwrap_or("struct.anon"));
                    let name = String::from_utf8_lossy(&name).into_owned();
                    let id = self.add_struct(name, ty);
                    self.struct_ids.insert(ty, id);
                }
                self.struct_ids[&ty].map(DataType::Struct)
            }
            _ => DataType::of_scalar_or_vector(self.types, ty),
        }
    }

    fn add_struct(&mut self, name: String, ty: Type) -> Option<StructId> {
        let (fields, layout) = self.members(ty)?;
        Some(self.reflection.structs.push(Struct { name, fields, layout: Some(layout) }))
    }

    fn is_padding(&self, ty: Type) -> bool {
        matches!(&self.types[ty], TypeData::Target { name, .. } if name == PADDING)
    }

    /// In a cbuffer each element of an array but the last is padded to a row. From LLVM 22 that is
    /// written `<{ [N - 1 x <{ T, padding }>], T }>`.
    fn padded_array(&self, ty: Type) -> Option<(Type, u64)> {
        let unnamed_pair = |ty| match &self.types[ty] {
            TypeData::Struct { name: None, fields, .. } => <[Type; 2]>::try_from(&fields[..]).ok(),
            _ => None,
        };
        let [front, last] = unnamed_pair(ty)?;
        let TypeData::Array { element, len } = self.types[front] else {
            return None;
        };
        let [first, padding] = unnamed_pair(element)?;
        if first != last || !self.is_padding(padding) {
            return None;
        }
        Some((last, len.saturating_add(1)))
    }

    /// The fields of a struct, or of LLVM 21's `dx.Layout` of one, without its padding.
    fn members(&mut self, ty: Type) -> Option<(Vec<DataType>, Layout)> {
        let types = self.types;
        let (plain, size_and_offsets) = as_layout(types, ty).unwrap_or((ty, &[]));
        let TypeData::Struct { fields: parts, .. } = &types[plain] else {
            return None;
        };
        let mut fields = Vec::new();
        let mut members = Vec::new();
        for (index, (&part, &offset)) in parts.iter().zip(types.field_offsets(plain)).enumerate() {
            if self.is_padding(part) {
                continue;
            }
            let field = self.data_type(part)?;
            let offset = size_and_offsets.get(index + 1).copied().unwrap_or(offset as u32);
            members.push(member(format!("field{}", fields.len()).into(), offset, &field));
            fields.push(field);
        }
        let size = size_and_offsets.first().copied().unwrap_or(types.size(plain) as u32);
        Some((fields, Layout { size, members }))
    }
}

/// The struct in LLVM 21's `dx.Layout`, and then its size and the offset of each field.
fn as_layout<'t>(types: &'t Types<'_>, ty: Type) -> Option<(Type, &'t [u32])> {
    match &types[ty] {
        TypeData::Target { name, types, ints } if name == "dx.Layout" => {
            Some((*types.first()?, ints))
        }
        _ => None,
    }
}

fn member(name: Vec<u8>, offset: u32, ty: &DataType) -> Member {
    Member { name, offset, component: component(ty), matrix: None, is_used: false }
}

fn component(ty: &DataType) -> Option<ComponentType> {
    match ty {
        DataType::Int(1) => Some(ComponentType::I1),
        DataType::Int(16) => Some(ComponentType::I16),
        DataType::Int(64) => Some(ComponentType::I64),
        DataType::Int(_) => Some(ComponentType::I32),
        DataType::Half => Some(ComponentType::F16),
        DataType::Float => Some(ComponentType::F32),
        DataType::Double => Some(ComponentType::F64),
        DataType::Vector(element, _) | DataType::Array(element, _) => component(element),
        DataType::Struct(_) => None,
    }
}
