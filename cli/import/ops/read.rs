//! Reads the records of `DXIL.td` as `llvm-tblgen -gen-dxil-operation` does.

use std::collections::BTreeSet;

use dxtab_codegen::llvm::{self, Backend, Mapping, Operation, Release, Rows, Selector};
use dxtab_table::Diagnostic;
use dxtab_table::model::Scalar;
use rustc_hash::FxHashMap;

use crate::import::Result;
use crate::import::records::{Record, Records, warn_of_unused_fields};

pub(in crate::import) const CLASS: &str = "DXILOp";

/// The fields that are imported.
const FIELDS: &[&str] = &[
    "Doc",
    "OpCode",
    "OpClass",
    "result",
    "arguments",
    "overloads",
    "stages",
    "attributes",
    "intrinsics",
];

pub(in crate::import) struct Ops<'a> {
    /// All that `DXILOperation.inc` is made from.
    pub backend: Backend,
    /// One for each of `backend.ops`.
    pub(super) details: Vec<Details<'a>>,
}

/// What the record of an op says and the `.inc` file does not.
pub(super) struct Details<'a> {
    pub record: Record<'a>,
    pub doc: &'a str,
    /// `ResRet`, if the overloads are spelled like `ResRetFloatTy`.
    pub wrapper: Option<&'a str>,
    /// The names in IR of its intrinsics, without `llvm.`, by their enumerators.
    pub intrinsic_names: FxHashMap<String, String>,
}

pub(in crate::import) fn read<'a>(
    records: &'a Records<'a>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Ops<'a>> {
    let op_records = records.of_class(CLASS)?;
    warnings.extend(warn_of_unused_fields(&op_records, FIELDS));
    let mut ops = Vec::new();
    for record in op_records {
        ops.push(read_op(record, warnings)?);
    }
    ops.sort_by_key(|(op, _)| op.opcode);
    let (ops, details) = ops.into_iter().unzip();

    let names = |class| -> Result<Vec<String>> {
        Ok(records.of_class(class)?.iter().map(|record| record.name.into()).collect())
    };
    let mut stages = names("DXILShaderStage")?;
    // The generator sorts this one list by plain bytes, and not in the order of records.
    stages.sort();
    let versions = records.of_class("Version")?;
    let selectors = records.of_class("IntrinArgSelectType")?;
    let backend = Backend {
        versions: versions.into_iter().map(read_release).collect::<Result<_>>()?,
        classes: names("DXILOpClass")?,
        types: names("DXILOpParamType")?,
        attributes: names("DXILAttribute")?,
        stages,
        selectors: selectors.into_iter().map(read_selector_kind).collect::<Result<_>>()?,
        ops,
    };
    Ok(Ops { backend, details })
}

fn read_op<'a>(op: Record<'a>, warnings: &mut Vec<Diagnostic>) -> Result<(Operation, Details<'a>)> {
    let signature = read_signature(op)?;

    let mut wrappers = BTreeSet::new();
    let mut overloads = read_rows(op, "overloads", "overload_types", warnings, |name| {
        let (wrapper, scalar) = split_overload(name)?;
        wrappers.insert(wrapper);
        Some(scalar.to_string())
    })?;
    // One empty row is how `DXIL.td` says that an op has no overloads.
    if overloads == [(Release::FIRST, BTreeSet::new())] {
        overloads.clear();
    }
    let wrapper = match Vec::from_iter(wrappers)[..] {
        [only] if !only.is_empty() => Some(only),
        _ => None,
    };

    let stages = read_rows(op, "stages", "shader_stages", warnings, |name| Some(name.into()))?;
    if stages.is_empty() || stages.iter().any(|(_, stages)| stages.is_empty()) {
        return Err(op.error("has an empty list of stages, which TableGen refuses too"));
    }
    let attributes = read_rows(op, "attributes", "fn_attrs", warnings, |name| Some(name.into()))?;

    let mut intrinsics = Vec::new();
    let mut intrinsic_names = FxHashMap::default();
    for select in op.or_default::<Vec<Record>>("intrinsics")? {
        let (mapping, name) = read_mapping(select)?;
        intrinsic_names.insert(mapping.intrinsic.clone(), name);
        intrinsics.push(mapping);
    }

    let operation = Operation {
        name: op.name.into(),
        opcode: read_opcode(op)?,
        class: op.get::<Record>("OpClass")?.name.into(),
        signature,
        overloads,
        stages,
        attributes,
        intrinsics,
    };
    let details = Details { record: op, doc: op.or_default("Doc")?, wrapper, intrinsic_names };
    Ok((operation, details))
}

/// The names of the types of the result and then the operands.
fn read_signature(op: Record) -> Result<Vec<String>> {
    let mut types = vec![op.get::<Record>("result")?];
    types.extend(op.or_default::<Vec<Record>>("arguments")?);
    for ty in &types {
        if ty.or_default::<bool>("isOverload")? != (ty.name == llvm::OVERLOAD) {
            return Err(op.error(format!(
                "uses `{}` with its `isOverload` changed, and a table has `OverloadTy` as the only \
                 placeholder",
                ty.name
            )));
        }
    }
    Ok(types.iter().map(|ty| ty.name.into()).collect())
}

/// Splits `ResRetFloatTy` into `ResRet` and `f32`.
fn split_overload(name: &str) -> Option<(&str, Scalar)> {
    let mut scalars = llvm::SCALARS.iter();
    scalars.find_map(|&(scalar, type_name, _)| Some((name.strip_suffix(type_name)?, scalar)))
}

fn read_opcode(op: Record) -> Result<u32> {
    let opcode: i64 = op.get("OpCode")?;
    u32::try_from(opcode)
        .map_err(|_| op.error(format!("has the opcode {opcode}, and opcodes are unsigned 32-bit")))
}

fn read_release(version: Record) -> Result<Release> {
    Ok(Release { major: version.get("Major")?, minor: version.get("Minor")? })
}

/// Reads a field like `[Stages<DXIL1_0, [pixel]>]`, whose rows have their items in `items_field`.
/// `translate` gives the name that a table has for an item.
fn read_rows<'a>(
    op: Record<'a>,
    field: &str,
    items_field: &str,
    warnings: &mut Vec<Diagnostic>,
    mut translate: impl FnMut(&'a str) -> Option<String>,
) -> Result<Rows> {
    let mut rows = Rows::new();
    for row in op.or_default::<Vec<Record>>(field)? {
        let mut items = BTreeSet::new();
        for Record { name, .. } in row.get::<Vec<Record>>(items_field)? {
            let Some(item) = translate(name) else {
                warnings.push(op.warning(format!(
                    "has `{name}` in its {field}, which TableGen has no mask for; it is left out"
                )));
                continue;
            };
            if !items.insert(item) {
                warnings.push(op.warning(format!(
                    "repeats `{name}` in its {field}; the table has it once, to the same effect"
                )));
            }
        }
        rows.push((read_release(row.get("dxil_version")?)?, items));
    }
    rows.sort_by_key(|&(since, _)| since);
    Ok(rows)
}

/// Also returns the intrinsic's name in IR, without `llvm.`.
fn read_mapping(select: Record) -> Result<(Mapping, String)> {
    let intrinsic: Record = select.get("intrinsic")?;
    let Some(enumerator) = intrinsic.name.strip_prefix("int_") else {
        return Err(intrinsic.error("is used as an intrinsic, but its name lacks `int_`"));
    };
    let name = match intrinsic.or_default::<&str>("LLVMName")?.strip_prefix("llvm.") {
        Some(stated) if llvm::intrinsic_enumerator(stated) == enumerator => stated.to_owned(),
        _ => enumerator.replace('_', "."),
    };
    let mut operands = Vec::new();
    for operand in select.or_default::<Vec<Record>>("arg_selects")? {
        let kind = read_selector_kind(operand.get("type")?)?;
        // The generator keeps the low 32 bits.
        let value = operand.get::<i64>("value")? as i32;
        operands.push(Selector { kind, value });
    }
    Ok((Mapping { intrinsic: enumerator.into(), operands }, name))
}

fn read_selector_kind(kind: Record) -> Result<String> {
    match kind.name.strip_prefix("IntrinArgSelect_") {
        Some(name) => Ok(name.into()),
        None => Err(kind.error("selects operands, but its name lacks `IntrinArgSelect_`")),
    }
}
