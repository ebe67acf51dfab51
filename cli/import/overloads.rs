//! The records of `HLSLIntrinsics.td`, as `[clang.hlsl.NAME]`.

use super::document::{Document, key};
use super::records::{Read, Record};

pub(super) const CLASS: &str = "HLSLBuiltin";

pub(super) fn write(records: &[Record<'_>], out: &mut Document) -> Read<()> {
    for &record in records {
        out.line(format_args!("\n[[clang.hlsl.{}]]", key(record.get("Name")?)));
        out.string_if_any("doc", record.or_default::<&str>("Doc")?.trim());
        for (key, field) in [("builtin", "Builtin"), ("detail", "DetailFunc"), ("body", "Body")] {
            out.string_if_any(key, record.or_default::<&str>(field)?.trim());
        }
        out.string("sig", &signature(record)?);
        let types = record.or_default::<Vec<Record<'_>>>("VaryingTypes")?;
        let types = types.into_iter().map(|ty| ty.get("Name")).collect::<Read<Vec<&str>>>()?;
        if !types.is_empty() {
            out.strings("types", types);
            out.strings("shapes", shapes(record)?);
        }
        if let Some(model) = record.optional::<Record<'_>>("Availability")?
            && model.get::<u32>("Major")? != 0
        {
            out.string("since", &format!("1.{}", model.get::<u32>("Minor")?));
        }
        out.flag("convergent", record.or_default("IsConvergent")?);
        out.flag("constexpr", record.or_default("IsConstexpr")?);
    }
    Ok(())
}

fn signature(record: Record<'_>) -> Read<String> {
    let names: Vec<&str> = record.or_default("ParamNames")?;
    let mut params = Vec::new();
    for (index, arg) in record.or_default::<Vec<Record<'_>>>("Args")?.into_iter().enumerate() {
        let name = names.get(index).map_or_else(|| format!("p{index}"), |&name| name.into());
        params.push(format!("{name}: {}", ty(arg)?));
    }
    let result = record.optional("ReturnType")?.map(ty).transpose()?;
    Ok(format!("({}) -> {}", params.join(", "), result.as_deref().unwrap_or("void")))
}

fn ty(record: Record<'_>) -> Read<String> {
    let element = || match record.get::<Record<'_>>("ElementType")? {
        element if element.name == "VaryingElemType" => Ok("Elem<T>"),
        element => element.get::<&str>("Name"),
    };
    Ok(match record.name {
        "Varying" => "T".into(),
        "VaryingElemType" => "Elem<T>".into(),
        "Void" | "VoidTy" => "void".into(),
        _ if record.is_a("VaryingShape") => format!("{}N", element()?),
        _ if record.is_a("VectorType") => format!("{}{}", element()?, record.get::<u32>("Size")?),
        _ => record.get::<&str>("Name")?.into(),
    })
}

fn shapes(record: Record<'_>) -> Read<Vec<String>> {
    let mut shapes = Vec::new();
    if record.or_default("VaryingScalar")? {
        shapes.push("scalar".into());
    }
    shapes.extend(record.or_default::<Vec<u32>>("VaryingVecSizes")?.iter().map(u32::to_string));
    for size in record.or_default::<Vec<Record<'_>>>("VaryingMatDims")? {
        shapes.push(format!("{}x{}", size.get::<u32>("Rows")?, size.get::<u32>("Cols")?));
    }
    Ok(shapes)
}
