//! The records of `IntrinsicsDirectX.td`, as `[llvm.intrinsic]`.

use dxtab_codegen::llvm::IntrinsicType;

use super::document::Document;
use super::records::{Read, Record, Records};

/// The intrinsics of DirectX, among those of all targets.
pub(super) fn records<'a>(all: &'a Records<'a>) -> Read<Vec<Record<'a>>> {
    let mut found = Vec::new();
    for record in all.of_class("Intrinsic")? {
        if record.or_default::<&str>("TargetPrefix")? == "dx" {
            found.push(record);
        }
    }
    Ok(found)
}

pub(super) fn write<'a>(
    all: &'a Records<'a>,
    records: &[Record<'a>],
    out: &mut Document,
) -> Read<()> {
    let known_types = all.of_class("LLVMType")?;
    for &record in records {
        let name = match record.or_default::<&str>("LLVMName")?.strip_prefix("llvm.") {
            Some(stated) => stated.to_owned(),
            None => record.name.trim_start_matches("int_").replace('_', "."),
        };
        out.section(&["llvm", "intrinsic", &name], None);
        for (key, field) in [("results", "RetTypes"), ("operands", "ParamTypes")] {
            let types = record.get::<Vec<Record<'_>>>(field)?.into_iter();
            let types = types.map(|it| ty(it, &known_types).map(|ty| ty.to_string()));
            out.strings_if_any(key, &types.collect::<Read<Vec<_>>>()?);
        }
        let mut properties = Vec::new();
        for property in record.get::<Vec<Record<'_>>>("IntrProperties")? {
            if property.is_anonymous() {
                return Err(record.error("has a property with arguments, which a table cannot say"));
            }
            properties.push(property.name);
        }
        out.strings_if_any("properties", &properties);
    }
    Ok(())
}

fn ty(record: Record<'_>, known_types: &[Record<'_>]) -> Read<IntrinsicType> {
    if !record.is_a("LLVMScalarOrSameVectorWidth") {
        return plain_type(record);
    }
    // The record has its scalar type only at the end of its encoding.
    let encoding: Vec<i64> = record.get("Sig")?;
    let scalar_encoding = encoding.get(2..).unwrap_or_default();
    let is_scalar =
        |known: &&Record<'_>| known.get::<Vec<i64>>("Sig").is_ok_and(|it| it == scalar_encoding);
    let scalar = known_types.iter().filter(is_scalar).find_map(|&known| plain_type(known).ok());
    let scalar = scalar.ok_or_else(|| record.error("has an unknown scalar type"))?;
    Ok(IntrinsicType::Shaped(number(record)?, scalar.into()))
}

fn plain_type(record: Record<'_>) -> Read<IntrinsicType> {
    if let Some(name) = record.name.strip_prefix("llvm_").and_then(|it| it.strip_suffix("_ty")) {
        return Ok(IntrinsicType::named(name));
    }
    match record.classes().next_back() {
        Some("LLVMMatchType") => number(record).map(IntrinsicType::Same),
        Some("LLVMVectorElementType") => number(record).map(IntrinsicType::Element),
        _ => Err(record.error("is a type of intrinsic that a table cannot say")),
    }
}

fn number(record: Record<'_>) -> Read<usize> {
    Ok(record.get::<u32>("Number")? as usize)
}
