//! A module's resources, with the variables of its cbuffers.

use super::summary::{Binding, Variable};
use crate::enums::ComponentType;
use crate::ir::Module;
use crate::reflection::{DataType, Member, Reflection};
use crate::resource::{Contents, Resource, nodes};
use crate::{Diagnostic, TABLE, limits};

pub(super) fn all(
    module: &Module<'_>,
    reflection: &Reflection,
) -> Result<Vec<Binding>, Diagnostic> {
    let mut bindings = Vec::new();
    let mut total_size = 0;
    for record in nodes::all(module) {
        let resource = record.resource(&TABLE).ok_or_else(|| record.invalid())?;
        let binding = binding(&resource, reflection);
        // Many records can share one name or one type, so the file's size does not bound this.
        total_size += size_of::<Binding>() + binding.name.len();
        for variable in &binding.variables {
            total_size += size_of::<Variable>() + variable.name.len() + variable.type_name.len();
        }
        if total_size > limits::FILE_BYTES {
            return Err(Diagnostic::error("the resources are too many to describe"));
        }
        bindings.push(binding);
    }
    Ok(bindings)
}

fn binding(resource: &Resource, reflection: &Reflection) -> Binding {
    let Resource { range, properties, .. } = *resource;
    let (size, variables) = match properties.contents {
        Contents::Constants { size } => (size, variables(resource, reflection).unwrap_or_default()),
        Contents::Structured { stride, .. } => (stride, Vec::new()),
        _ => (0, Vec::new()),
    };
    Binding {
        name: String::from_utf8_lossy(&resource.name).into(),
        class: range.class,
        kind: properties.kind,
        space: range.space,
        register: range.stated_first(),
        count: range.count,
        size,
        variables,
    }
}

fn variables(resource: &Resource, reflection: &Reflection) -> Option<Vec<Variable>> {
    let id = *reflection.resources.get(&resource.range.start())?;
    let data = &reflection.structs[id];
    let members = data.layout.as_ref()?.members.iter().zip(&data.fields);
    let variables = members.map(|(member, ty)| Variable {
        name: String::from_utf8_lossy(&member.name).into(),
        type_name: type_name(member, ty, reflection),
        offset: member.offset,
    });
    Some(variables.collect())
}

fn type_name(member: &Member, mut ty: &DataType, reflection: &Reflection) -> String {
    let mut lengths = Vec::new();
    while let DataType::Array(element, len) = ty {
        lengths.push(len);
        ty = element;
    }
    let scalar = member.component.map_or("unknown", scalar_name);
    let mut name = match (ty, member.matrix) {
        (_, Some([rows, columns, _])) => {
            // The innermost array is that of the matrix's vectors.
            lengths.pop();
            format!("{scalar}{rows}x{columns}")
        }
        (DataType::Vector(_, len), _) => format!("{scalar}{len}"),
        (&DataType::Struct(id), _) => {
            let name = reflection.structs[id].name.trim_start_matches("hostlayout.");
            name.trim_start_matches("struct.").trim_start_matches("class.").into()
        }
        _ => scalar.into(),
    };
    for len in lengths {
        name += &format!("[{len}]");
    }
    name
}

fn scalar_name(component: ComponentType) -> &'static str {
    match component {
        ComponentType::I1 => "bool",
        ComponentType::I16 => "int16_t",
        ComponentType::U16 => "uint16_t",
        ComponentType::I32 => "int",
        ComponentType::U32 => "uint",
        ComponentType::I64 => "int64_t",
        ComponentType::U64 => "uint64_t",
        ComponentType::F16 => "half",
        ComponentType::F32 => "float",
        ComponentType::F64 => "double",
        other => other.name(),
    }
}
