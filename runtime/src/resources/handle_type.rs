//! Reads what kind of resource a `target("dx.*")` type stands for.

use crate::enums::{ComponentType, ResourceClass};
use crate::ir::{Type, TypeData, Types};
use crate::pass::{Refusal, Result, shape};
use crate::resource::{Contents, Resource};

/// A resource of this type, without a name or a place.
pub(super) fn describe(types: &Types<'_>, handle: Type) -> Result<Resource> {
    let refusal = |help: &str| {
        Refusal::new(format!("cannot lower a resource of type `{}`", types.spelling(handle)))
            .help(help)
    };
    let unknown = || {
        refusal(
            "typed, structured and byte-address buffers and cbuffers are supported; textures and samplers are not",
        )
    };
    let TypeData::Target { name, types: inner, ints } = &types[handle] else {
        return Err(unknown());
    };
    let size =
        |bytes: u64| u32::try_from(bytes).map_err(|_| refusal("its contents take over 4 GiB"));
    let class = |writable: u32| if writable == 0 { ResourceClass::SRV } else { ResourceClass::UAV };
    let (class, ordered, contents) = match (&**name, &**inner, &**ints) {
        ("dx.TypedBuffer", &[element], &[writable, ordered, signed]) => {
            let help =
                "a typed buffer holds up to four 16-bit or 32-bit numbers, or two of 64 bits";
            (
                class(writable),
                ordered,
                typed_contents(types, element, signed != 0).ok_or_else(|| refusal(help))?,
            )
        }
        ("dx.RawBuffer", [Type::I8 | Type::VOID], &[writable, ordered, ..]) => {
            (class(writable), ordered, Contents::Raw)
        }
        ("dx.RawBuffer", &[element], &[writable, ordered, ..]) => {
            let align = match types[element] {
                // Clang packs its structs, so LLVM says 1 where DXC goes by the widest scalar.
                // A packed stride may allow less.
                TypeData::Struct { .. } => {
                    let scalars = shape::leaves(types, element).into_iter();
                    let widest = scalars.map(|scalar| types.align(scalar)).max().unwrap_or(1);
                    1 << (widest | types.store_size(element)).trailing_zeros()
                }
                _ => 1,
            };
            // A 3-vector has no padding here, whatever the data layout says.
            let contents = Contents::Structured {
                stride: size(types.store_size(element))?,
                align: size(align)?,
            };
            (class(writable), ordered, contents)
        }
        ("dx.CBuffer", &[layout], []) => {
            let stated =
                shape::as_layout(types, layout).and_then(|(_, ints)| ints.first().copied());
            let size = stated.map_or_else(|| size(types.size(layout)), Ok)?;
            (ResourceClass::CBuffer, 0, Contents::Constants { size })
        }
        _ => return Err(unknown()),
    };
    Ok(Resource {
        name: String::new(),
        class,
        id: 0,
        space: 0,
        register: 0,
        count: Some(1),
        contents,
        rasterizer_ordered: ordered != 0,
        has_counter: false,
    })
}

fn typed_contents(types: &Types<'_>, element: Type, is_signed: bool) -> Option<Contents> {
    let component = match (types.scalar(element), is_signed) {
        (Type::I16, true) => ComponentType::I16,
        (Type::I16, false) => ComponentType::U16,
        (Type::I32, true) => ComponentType::I32,
        (Type::I32, false) => ComponentType::U32,
        (Type::I64, true) => ComponentType::I64,
        (Type::I64, false) => ComponentType::U64,
        (Type::F16, _) => ComponentType::F16,
        (Type::F32, _) => ComponentType::F32,
        (Type::F64, _) => ComponentType::F64,
        _ => return None,
    };
    let count = types.vector_len(element).unwrap_or(1);
    (count <= 4 && types.store_size(element) <= 16).then_some(Contents::Typed { component, count })
}
