//! Reads what sort of resource a `target("dx.*")` type stands for. The table's `[handle.*]`
//! entries say what the type's arguments mean, and the module's data layout gives the sizes.

use dxtab_table::Table;
use dxtab_table::model::{self, ResourceFacts, Scalar};

use crate::enums::{ComponentType, ResourceClass, ResourceKind};
use crate::ir::{Type, TypeData, Types};
use crate::pass::table_types::table_type;
use crate::pass::{Error, Result, shape};
use crate::resource::{Contents, Properties};

/// The name of the type of the builder's handles, whose integers are the two words of properties.
/// It can say all that DXIL can, which clang's types do not.
const WITH_PROPERTIES: &str = "dxtab.Resource";

/// The type of a handle for a resource with exactly these properties.
pub(crate) fn with_properties(
    types: &mut Types<'_>,
    properties: Properties,
    element: Option<Type>,
) -> Type {
    let arguments = element.into_iter().collect();
    let ints = properties.words().into();
    types.intern(TypeData::Target { name: WITH_PROPERTIES.into(), types: arguments, ints })
}

/// Whether a type comes from [`with_properties`], so that its properties need not be inferred from
/// its uses.
pub(crate) fn has_properties(types: &Types<'_>, handle: Type) -> bool {
    matches!(&types[handle], TypeData::Target { name, .. } if name == WITH_PROPERTIES)
}

pub(crate) fn properties(table: &Table, types: &Types<'_>, handle: Type) -> Result<Properties> {
    read(table, types, handle).map_err(|error| {
        let ty = types.spelling(handle);
        let message = format!("cannot lower a resource of type `{ty}`: {}", error.message);
        Error { message, ..error }
    })
}

fn read(table: &Table, types: &Types<'_>, handle: Type) -> Result<Properties> {
    let TypeData::Target { name, types: arguments, ints } = &types[handle] else {
        return Err(Error::new("it is not a handle"));
    };
    if let (WITH_PROPERTIES, &[first, second]) = (&**name, &ints[..]) {
        return Properties::from_words(table, [first, second])
            .ok_or_else(|| Error::new("these are not the properties of any resource"));
    }
    let table_arguments: Vec<_> = arguments.iter().map(|&ty| table_type(types, ty)).collect();
    let facts = table.resource_facts(name, &table_arguments, ints)?;
    let (Some(class), Some(kind), Some(kind_facts)) = (
        ResourceClass::from_number(facts.class as u8),
        ResourceKind::from_number(facts.kind.into()),
        table.resource_kind(facts.kind),
    ) else {
        return Err(Error::new(format!("DXIL has no kind of resource {}", facts.kind)));
    };
    let contents = match (kind_facts.contents, &arguments[..]) {
        (model::Contents::Typed, _) => typed_contents(facts)?,
        (model::Contents::Bytes, _) => Contents::Bytes,
        (model::Contents::Structured, &[element]) => structured_contents(types, element)?,
        (model::Contents::Constants, &[layout]) => constant_contents(types, layout)?,
        (model::Contents::Feedback, _) => Contents::Feedback { kind: facts.feedback.into() },
        _ => Contents::Nothing,
    };
    Ok(Properties {
        rasterizer_ordered: facts.rasterizer_ordered,
        globally_coherent: facts.globally_coherent,
        comparison: facts.comparison,
        ..Properties::new(class, kind, contents)
    })
}

fn typed_contents(facts: ResourceFacts) -> Result<Contents> {
    let Some((scalar, count)) = facts.element else {
        return Err(Error::new("it has no type of element"));
    };
    let component = match (scalar, facts.signed) {
        (Scalar::Int(16), true) => ComponentType::I16,
        (Scalar::Int(16), false) => ComponentType::U16,
        (Scalar::Int(32), true) => ComponentType::I32,
        (Scalar::Int(32), false) => ComponentType::U32,
        (Scalar::Int(_), true) => ComponentType::I64,
        (Scalar::Int(_), false) => ComponentType::U64,
        (Scalar::F16, _) => ComponentType::F16,
        (Scalar::F32, _) => ComponentType::F32,
        (Scalar::Float(_), _) => ComponentType::F64,
    };
    Ok(Contents::typed(component, count, facts.samples))
}

pub(crate) fn structured_contents(types: &Types<'_>, element: Type) -> Result<Contents> {
    // A 3-vector has no padding here, whatever the data layout says.
    let stride = types.store_size(element);
    let mut alignment = 1;
    if let TypeData::Struct { .. } = types[element] {
        // Clang packs its structs, so LLVM says 1 where DXC goes by the widest scalar. A packed
        // stride may allow less than that.
        let scalars = shape::leaves(types, element).into_iter();
        let widest = scalars.map(|scalar| types.align(scalar)).max().unwrap_or(1);
        alignment = 1 << (widest | stride).trailing_zeros();
    }
    Ok(Contents::Structured { stride: in_32_bits(stride)?, alignment: in_32_bits(alignment)? })
}

fn constant_contents(types: &Types<'_>, layout: Type) -> Result<Contents> {
    let size = match shape::as_layout(types, layout) {
        Some((_, &[stated_size, ..])) => stated_size,
        _ => in_32_bits(types.size(layout))?,
    };
    Ok(Contents::Constants { size })
}

fn in_32_bits(bytes: u64) -> Result<u32> {
    u32::try_from(bytes).map_err(|_| Error::new("its contents take over 4 GiB"))
}
