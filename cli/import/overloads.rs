//! Writes the records of `HLSLIntrinsics.td` as `[[clang.hlsl.NAME]]` entries.

use super::Result;
use super::document::Document;
use super::records::Record;

pub(super) const CLASS: &str = "HLSLBuiltin";

pub(super) fn write(records: &[Record], out: &mut Document) -> Result<()> {
    for &record in records {
        write_entry(record, out)?;
    }
    Ok(())
}

fn write_entry(record: Record, out: &mut Document) -> Result<()> {
    out.repeated_section(&["clang", "hlsl", record.get("Name")?]);
    let texts =
        [("doc", "Doc"), ("builtin", "Builtin"), ("detail", "DetailFunc"), ("body", "Body")];
    for (key, field) in texts {
        out.string_if_any(key, record.or_default::<&str>(field)?.trim());
    }
    out.string("sig", signature(record)?);

    let mut types: Vec<&str> = Vec::new();
    for ty in record.or_default::<Vec<Record>>("VaryingTypes")? {
        types.push(ty.get("Name")?);
    }
    if !types.is_empty() {
        out.strings("types", types);
        out.strings("shapes", shapes(record)?);
    }
    if let Some(model) = record.optional::<Record>("Availability")?
        && model.get::<u32>("Major")? != 0
    {
        out.string("since", format!("1.{}", model.get::<u32>("Minor")?));
    }
    out.flag("convergent", record.or_default("IsConvergent")?);
    out.flag("constexpr", record.or_default("IsConstexpr")?);
    Ok(())
}

fn signature(record: Record) -> Result<String> {
    let names: Vec<&str> = record.or_default("ParamNames")?;
    let types: Vec<Record> = record.or_default("Args")?;
    let mut params = Vec::new();
    for (index, ty) in types.into_iter().enumerate() {
        let ty = spell_type(ty)?;
        params.push(match names.get(index) {
            Some(name) => format!("{name}: {ty}"),
            None => format!("p{index}: {ty}"),
        });
    }
    let result = match record.optional("ReturnType")? {
        Some(ty) => spell_type(ty)?,
        None => "void".to_owned(),
    };
    Ok(format!("({}) -> {result}", params.join(", ")))
}

fn spell_type(ty: Record) -> Result<String> {
    Ok(match ty.name {
        "Varying" => "T".into(),
        "VaryingElemType" => "Elem<T>".into(),
        "Void" | "VoidTy" => "void".into(),
        _ if ty.is_a("VaryingShape") => format!("{}N", spell_element(ty)?),
        _ if ty.is_a("VectorType") => format!("{}{}", spell_element(ty)?, ty.get::<u32>("Size")?),
        _ => ty.get::<&str>("Name")?.into(),
    })
}

fn spell_element(ty: Record<'_>) -> Result<&str> {
    let element: Record = ty.get("ElementType")?;
    if element.name == "VaryingElemType" { Ok("Elem<T>") } else { element.get("Name") }
}

fn shapes(record: Record) -> Result<Vec<String>> {
    let mut shapes = Vec::new();
    if record.or_default("VaryingScalar")? {
        shapes.push("scalar".into());
    }
    for lanes in record.or_default::<Vec<u32>>("VaryingVecSizes")? {
        shapes.push(lanes.to_string());
    }
    for size in record.or_default::<Vec<Record>>("VaryingMatDims")? {
        shapes.push(format!("{}x{}", size.get::<u32>("Rows")?, size.get::<u32>("Cols")?));
    }
    Ok(shapes)
}
