//! Reads the records of `DXIL.td` as `llvm-tblgen -gen-dxil-operation` does.

use std::collections::BTreeSet;

use dxtab_codegen::llvm::{self, Backend, Mapping, Operation, Release, Rows, Selector};
use dxtab_table::Diagnostic;
use rustc_hash::FxHashMap;

use super::records::{Read, Record, Records};

const OP_FIELDS: &[&str] = &[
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

/// What the records say, and for each op what the output leaves out.
pub(super) struct Ops<'a> {
    pub backend: Backend,
    /// In the order of `backend.ops`.
    pub details: Vec<Details<'a>>,
}

pub(super) struct Details<'a> {
    pub record: Record<'a>,
    pub doc: &'a str,
    /// `ResRet` if the overloads are spelled like `ResRetFloatTy`.
    pub wrapper: Option<&'a str>,
    /// The names in IR of its intrinsics, without `llvm.`, by their enumerators.
    pub intrinsics: FxHashMap<String, String>,
}

pub(super) fn read<'a>(records: &'a Records, warnings: &mut Vec<Diagnostic>) -> Read<Ops<'a>> {
    let names = |class| -> Read<Vec<String>> {
        Ok(records.of_class(class)?.iter().map(|record| record.name.into()).collect())
    };
    let ops = records.of_class("DXILOp")?;
    super::warn_of_other_fields(&ops, OP_FIELDS, warnings);
    let ops = ops.into_iter().map(|record| operation(record, warnings));
    let mut ops = ops.collect::<Read<Vec<_>>>()?;
    ops.sort_by_key(|(op, _)| op.opcode);
    let (ops, details) = ops.into_iter().unzip();

    let mut stages = names("DXILShaderStage")?;
    // The one list that the generator sorts by plain bytes.
    stages.sort();
    let (versions, selectors) =
        (records.of_class("Version")?, records.of_class("IntrinArgSelectType")?);
    let backend = Backend {
        versions: versions.into_iter().map(release).collect::<Read<_>>()?,
        classes: names("DXILOpClass")?,
        types: names("DXILOpParamType")?,
        attributes: names("DXILAttribute")?,
        stages,
        selectors: selectors.into_iter().map(selector_kind).collect::<Read<_>>()?,
        ops,
    };
    Ok(Ops { backend, details })
}

fn operation<'a>(op: Record<'a>, warnings: &mut Vec<Diagnostic>) -> Read<(Operation, Details<'a>)> {
    let mut signature = vec![op.get::<Record>("result")?];
    signature.extend(op.or_default::<Vec<Record>>("arguments")?);
    for ty in &signature {
        if ty.or_default::<bool>("isOverload")? != (ty.name == llvm::OVERLOAD) {
            let only = "and a table has `OverloadTy` as the only placeholder";
            return Err(
                op.error(format!("uses `{}` with its `isOverload` changed, {only}", ty.name))
            );
        }
    }

    let mut wrappers = BTreeSet::new();
    let overloads = rows(op, "overloads", "overload_types", warnings, |name| {
        let mut scalars = llvm::SCALARS.iter();
        let (wrapper, scalar) =
            scalars.find_map(|known| Some((name.strip_suffix(known.1)?, known.0)))?;
        wrappers.insert(wrapper);
        Some(scalar.to_string())
    })?;
    let stages = rows(op, "stages", "shader_stages", warnings, |name| Some(name.into()))?;
    if stages.is_empty() || stages.iter().any(|(_, stages)| stages.is_empty()) {
        return Err(op.error("has an empty list of stages, which TableGen refuses too"));
    }
    let attributes = rows(op, "attributes", "fn_attrs", warnings, |name| Some(name.into()))?;

    let mut names = FxHashMap::default();
    let selects = op.or_default::<Vec<Record>>("intrinsics")?;
    let intrinsics = selects.into_iter().map(|select| mapping(select, &mut names));
    let operation = Operation {
        name: op.name.into(),
        opcode: opcode(op)?,
        class: op.get::<Record>("OpClass")?.name.into(),
        signature: signature.iter().map(|ty| ty.name.into()).collect(),
        overloads: if overloads == [(Release::FIRST, [].into())] { Rows::new() } else { overloads },
        stages,
        attributes,
        intrinsics: intrinsics.collect::<Read<_>>()?,
    };
    let wrapper = wrappers.pop_first().filter(|only| !only.is_empty() && wrappers.is_empty());
    Ok((operation, Details { record: op, doc: op.or_default("Doc")?, wrapper, intrinsics: names }))
}

fn opcode(op: Record) -> Read<u32> {
    let opcode: i64 = op.get("OpCode")?;
    let outside = |_| op.error(format!("has the opcode {opcode}, and opcodes are unsigned 32-bit"));
    opcode.try_into().map_err(outside)
}

fn release(version: Record) -> Read<Release> {
    Ok(Release { major: version.get("Major")?, minor: version.get("Minor")? })
}

/// Reads a list like `[Stages<DXIL1_0, [pixel]>]`. `word` says how a table names each item.
fn rows<'a>(
    op: Record<'a>,
    list: &str,
    items: &str,
    warnings: &mut Vec<Diagnostic>,
    mut word: impl FnMut(&'a str) -> Option<String>,
) -> Read<Rows> {
    let mut rows = Rows::new();
    for row in op.or_default::<Vec<Record>>(list)? {
        let mut words = BTreeSet::new();
        for Record { name, .. } in row.get::<Vec<Record>>(items)? {
            match word(name).map(|word| words.insert(word)) {
                Some(true) => {}
                Some(false) => warnings.push(op.warning(format!(
                    "repeats `{name}` in its {list}; the table has it once, to the same effect"
                ))),
                None => warnings.push(op.warning(format!(
                    "has `{name}` in its {list}, which TableGen has no mask for; it is left out"
                ))),
            }
        }
        rows.push((release(row.get("dxil_version")?)?, words));
    }
    rows.sort_by_key(|row| row.0);
    Ok(rows)
}

fn mapping(select: Record, names: &mut FxHashMap<String, String>) -> Read<Mapping> {
    let record: Record = select.get("intrinsic")?;
    let misnamed = || record.error("is used as an intrinsic, but its name lacks `int_`");
    let intrinsic = record.name.strip_prefix("int_").ok_or_else(misnamed)?;
    let own_name = record.or_default::<&str>("LLVMName")?.strip_prefix("llvm.");
    let own_name = own_name.filter(|name| llvm::intrinsic_enumerator(name) == intrinsic);
    names.insert(intrinsic.into(), own_name.map_or(intrinsic.replace('_', "."), String::from));
    let selector = |arg: Record| {
        // The generator keeps the low 32 bits.
        Ok(Selector {
            kind: selector_kind(arg.get("type")?)?,
            value: arg.get::<i64>("value")? as i32,
        })
    };
    let operands = select.or_default::<Vec<Record>>("arg_selects")?.into_iter().map(selector);
    Ok(Mapping { intrinsic: intrinsic.into(), operands: operands.collect::<Read<_>>()? })
}

fn selector_kind(kind: Record) -> Read<String> {
    let name = kind.name.strip_prefix("IntrinArgSelect_").map(String::from);
    name.ok_or_else(|| kind.error("selects operands, but its name lacks `IntrinArgSelect_`"))
}
