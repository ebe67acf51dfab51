//! Writes the records of `IntrinsicsDirectX.td` as `[llvm.intrinsic.NAME]` entries.

use dxtab_codegen::llvm::IntrinsicType;

use super::Result;
use super::document::Document;
use super::records::{Record, Records};

/// The intrinsics of DirectX, among those of all targets.
pub(super) fn records<'a>(all: &'a Records<'a>) -> Result<Vec<Record<'a>>> {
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
    intrinsics: &[Record<'a>],
    out: &mut Document,
) -> Result<()> {
    let all_types = all.of_class("LLVMType")?;
    for &record in intrinsics {
        let name = match record.or_default::<&str>("LLVMName")?.strip_prefix("llvm.") {
            Some(stated) => stated.to_owned(),
            None => record.name.trim_start_matches("int_").replace('_', "."),
        };
        out.section(&["llvm", "intrinsic", &name]);
        for (key, field) in [("results", "RetTypes"), ("operands", "ParamTypes")] {
            let mut types = Vec::new();
            for ty in record.get::<Vec<Record>>(field)? {
                types.push(read_type(ty, &all_types)?);
            }
            out.strings_if_any(key, types);
        }
        let properties: Vec<Record> = record.get("IntrProperties")?;
        if properties.iter().any(|property| property.is_anonymous()) {
            return Err(record.error("has a property with arguments, which a table cannot say"));
        }
        out.strings_if_any("properties", properties.iter().map(|property| property.name));
    }
    Ok(())
}

fn read_type(record: Record, all_types: &[Record]) -> Result<IntrinsicType> {
    if !record.is_a("LLVMScalarOrSameVectorWidth") {
        return read_plain_type(record);
    }
    // The record does not name its scalar type, but its encoding ends with that type's.
    let encoding: Vec<i64> = record.get("Sig")?;
    let scalar_encoding = encoding.get(2..).unwrap_or_default();
    for &candidate in all_types {
        if candidate.get::<Vec<i64>>("Sig").is_ok_and(|encoding| encoding == scalar_encoding)
            && let Ok(scalar) = read_plain_type(candidate)
        {
            return Ok(IntrinsicType::Shaped(referenced_type(record)?, scalar.into()));
        }
    }
    Err(record.error("has an unknown scalar type"))
}

fn read_plain_type(record: Record) -> Result<IntrinsicType> {
    if let Some(name) = record.name.strip_prefix("llvm_").and_then(|it| it.strip_suffix("_ty")) {
        return Ok(IntrinsicType::named(name));
    }
    match record.classes().next_back() {
        Some("LLVMMatchType") => Ok(IntrinsicType::Same(referenced_type(record)?)),
        Some("LLVMVectorElementType") => Ok(IntrinsicType::Element(referenced_type(record)?)),
        _ => Err(record.error("is a type of intrinsic that a table cannot say")),
    }
}

/// The number of the overloaded type that this type follows from.
fn referenced_type(record: Record) -> Result<usize> {
    Ok(record.get::<u32>("Number")? as usize)
}
