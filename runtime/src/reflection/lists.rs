//! Reflection in LLVM output, so that DXIL made from that output later has the same.
//!
//! ```text
//! !dxtab.structs = !{!0}
//! !dxtab.reflection = !{!2}
//! !0 = !{!"Light", i32 28, !1}              ; its name, its size if known, and its fields
//! !1 = !{!"colours", i32 0, i32 9, i1 true, null, !"f32", i32 3, i32 2}
//! !2 = !{i32 2, i32 0, i32 3, i32 0}        ; a resource's class, space and register, and its struct
//! ```
//!
//! A field has its name, offset, component type, whether it is used, and its shape as a matrix.
//! Then come the name of its scalar or the number of an earlier struct, its lanes or 0, and the
//! lengths of its arrays from the innermost. Lists that cannot be read are ignored: a shader runs
//! without them.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::model::{DataType, Layout, Member, Reflection, Struct, StructId};
use crate::enums::{ComponentType, ResourceClass};
use crate::ir::{Md, MdData, Module, Node, Value, escape};
use crate::limits;
use crate::resource::Resource;

const STRUCTS: &str = "dxtab.structs";
const RESOURCES: &str = "dxtab.reflection";

impl Reflection {
    /// What the module says in dxtab's lists, or else in DXIL's annotations.
    pub fn of_text(module: &Module<'_>) -> Self {
        match read(module) {
            Some(reflection) if !reflection.resources.is_empty() => reflection,
            _ => Self::from_annotations(module),
        }
    }

    /// Replaces the module's lists.
    pub fn write_lists(&self, module: &mut Module<'_>, resources: &[Resource]) {
        module.metadata.named.shift_remove(STRUCTS);
        module.metadata.named.shift_remove(RESOURCES);
        let mut resource_nodes = Vec::new();
        for resource in resources {
            let start = resource.range.start();
            if let Some(id) = self.resources.get(&start) {
                let (class, space, register) = start;
                let items = [class.number().into(), space, register, id.index() as u32];
                resource_nodes.push(numbers(module, &items));
            }
        }
        if resource_nodes.is_empty() {
            return;
        }
        let structs = self.structs.values().map(|data| write_struct(module, data)).collect();
        module.metadata.named.insert(STRUCTS.into(), structs);
        module.metadata.named.insert(RESOURCES.into(), resource_nodes);
    }
}

fn value(module: &mut Module<'_>, value: Option<Value>) -> Md {
    module.metadata.add(value.map_or(MdData::Null, MdData::Value))
}

fn number(module: &mut Module<'_>, number: Option<u32>) -> Md {
    let number = number.map(|number| module.i32(number));
    value(module, number)
}

fn numbers(module: &mut Module<'_>, numbers: &[u32]) -> Md {
    let items = numbers.iter().map(|&item| number(module, Some(item))).collect();
    module.metadata.tuple(items)
}

fn text(module: &mut Module<'_>, text: &[u8]) -> Md {
    module.metadata.add(MdData::String(escape(text).into()))
}

fn write_struct(module: &mut Module<'_>, data: &Struct) -> Md {
    let layout = data.layout.as_ref();
    let name = text(module, data.name.as_bytes());
    let size = number(module, layout.map(|layout| layout.size));
    let mut items = vec![name, size];
    for (index, ty) in data.fields.iter().enumerate() {
        let mut field = match layout.and_then(|layout| layout.members.get(index)) {
            Some(member) => write_member(module, member).to_vec(),
            None => vec![module.metadata.add(MdData::Null); MEMBER_ITEMS],
        };
        field.extend(write_type(module, ty));
        items.push(module.metadata.tuple(field));
    }
    module.metadata.tuple(items)
}

const MEMBER_ITEMS: usize = 5;

fn write_member(module: &mut Module<'_>, member: &Member) -> [Md; MEMBER_ITEMS] {
    let is_used = module.bool(member.is_used);
    [
        text(module, &member.name),
        number(module, Some(member.offset)),
        number(module, member.component.map(ComponentType::number)),
        value(module, Some(is_used)),
        match member.matrix {
            Some(shape) => numbers(module, &shape),
            None => value(module, None),
        },
    ]
}

fn write_type(module: &mut Module<'_>, ty: &DataType) -> Vec<Md> {
    let innermost = match *ty {
        DataType::Array(ref element, len) => {
            let mut parts = write_type(module, element);
            parts.push(number(module, len.try_into().ok()));
            return parts;
        }
        DataType::Vector(ref element, len) => {
            return vec![write_type(module, element)[0], number(module, Some(len))];
        }
        DataType::Struct(id) => number(module, Some(id.index() as u32)),
        DataType::Int(bits) => text(module, format!("i{bits}").as_bytes()),
        DataType::Half => text(module, b"f16"),
        DataType::Float => text(module, b"f32"),
        DataType::Double => text(module, b"f64"),
    };
    vec![innermost, number(module, Some(0))]
}

fn read_scalar_or_vector(scalar: &str, lanes: u32) -> Option<DataType> {
    let scalar = match scalar {
        "f16" => DataType::Half,
        "f32" => DataType::Float,
        "f64" => DataType::Double,
        "i1" | "i8" | "i16" | "i32" | "i64" => DataType::Int(scalar[1..].parse().ok()?),
        _ => return None,
    };
    Some(if lanes == 0 { scalar } else { DataType::Vector(scalar.into(), lanes) })
}

fn read(module: &Module<'_>) -> Option<Reflection> {
    let mut reader = Reader::default();
    for node in module.nodes(STRUCTS) {
        reader.add_struct(node)?;
    }
    for node in module.nodes(RESOURCES) {
        let [class, space, register, id] = node.numbers()?.try_into().ok()?;
        let start = (ResourceClass::from_number(class.try_into().ok()?)?, space, register);
        let id = reader.earlier_struct(id)?;
        reader.reflection.resources.insert(start, id);
    }
    Some(reader.reflection)
}

#[derive(Default)]
struct Reader {
    reflection: Reflection,
    /// How deeply each struct nests.
    depths: SecondaryMap<StructId, usize>,
}

impl Reader {
    fn earlier_struct(&self, number: u32) -> Option<StructId> {
        let index = number as usize;
        (index < self.reflection.structs.len()).then(|| StructId::new(index))
    }

    fn add_struct(&mut self, node: Node<'_, '_>) -> Option<()> {
        let items = node.items();
        let ([name, size], nodes) = items.split_first_chunk()?;
        let mut fields = Vec::new();
        let mut members = Vec::new();
        let mut max_depth = 0;
        for field in nodes {
            let items = field.items();
            let (member, ty) = items.split_first_chunk()?;
            let (ty, depth) = self.data_type(ty)?;
            if let Some(member) = read_member(member) {
                members.push(member);
            }
            fields.push(ty);
            max_depth = max_depth.max(depth);
        }
        if !members.is_empty() && members.len() != fields.len() {
            return None;
        }
        let name = String::from_utf8_lossy(&name.text()?).into_owned();
        let layout = size.number().map(|size| Layout { size, members });
        let id = self.reflection.structs.push(Struct { name, fields, layout });
        self.depths[id] = max_depth + 1;
        Some(())
    }

    /// A type, and how deeply it nests.
    fn data_type(&self, parts: &[Node<'_, '_>]) -> Option<(DataType, usize)> {
        let ([innermost, lanes], lengths) = parts.split_first_chunk()?;
        let (mut ty, depth) = match innermost.number() {
            Some(number) => {
                let id = self.earlier_struct(number)?;
                (DataType::Struct(id), self.depths[id])
            }
            None => (read_scalar_or_vector(innermost.as_str()?, lanes.number()?)?, 0),
        };
        let depth = depth + lengths.len();
        if depth > limits::NESTING as usize {
            return None;
        }
        for len in lengths {
            ty = DataType::Array(ty.into(), len.number()?.into());
        }
        Some((ty, depth))
    }
}

fn read_member(items: &[Node<'_, '_>; MEMBER_ITEMS]) -> Option<Member> {
    let [name, offset, component, is_used, matrix] = *items;
    Some(Member {
        name: name.text()?,
        offset: offset.number()?,
        component: component.number().and_then(ComponentType::from_number),
        matrix: matrix.numbers().and_then(|numbers| numbers.try_into().ok()),
        is_used: is_used.number() == Some(1),
    })
}
