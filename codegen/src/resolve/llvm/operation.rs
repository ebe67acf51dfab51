//! One op in LLVM's words: from its entry, except where `[llvm.op.NAME]` says otherwise.

use dxtab_table::Table;
use dxtab_table::model::{Body, Node, Op, OpId, Type};

use super::section::{Override, Section};
use crate::diagnostic::{Checked, Diagnostic};
use crate::llvm::{self, Mapping, Operation, Rows, Selector};
use crate::resolve::op::OpSource;
use crate::resolve::signature::spell;
use crate::syntax::Word;

pub(super) fn resolve(
    table: &Table,
    section: &Section<'_>,
    source: &OpSource<'_>,
    name: &str,
    own: Option<&Override<'_>>,
) -> Checked<Operation> {
    let op = &table[source.id];
    let cannot_hold = |why: String| {
        source
            .name
            .error(format!("LLVM's table cannot hold `{}`: {why}", op.name))
            .help("list the ops that LLVM should get in `ops` of `[llvm]`, without this one")
    };
    if llvm::is_cpp_keyword(&op.class) {
        return Err(cannot_hold(format!("its class `{}` is a keyword of C++", op.class)));
    }
    let signature = match own.and_then(|own| own.signature.clone()) {
        Some(given) => given,
        None => signature(table, section, op).map_err(cannot_hold)?,
    };
    let overloads = match own.and_then(|own| own.overloads.clone()) {
        Some(given) => given,
        None => overloads(op).map_err(cannot_hold)?,
    };
    let stages = match own.and_then(|own| own.stages.clone()) {
        Some(given) => given,
        None => stages(section, op).map_err(cannot_hold)?,
    };
    let attributes = own.and_then(|own| own.attributes.clone()).unwrap_or_else(|| {
        let set = llvm::attribute_set(&section.attributes, op.memory, &op.flags);
        llvm::attribute_rows(set, op.versions.since, own.and_then(|own| own.attributes_since))
    });
    Ok(Operation {
        name: own.and_then(|own| own.name.clone()).unwrap_or_else(|| name.into()),
        opcode: op.opcode,
        class: op.class.to_string(),
        signature,
        overloads,
        stages,
        attributes,
        intrinsics: intrinsics(table, section, source, own.map_or(&[], |own| &own.intrinsics))?,
    })
}

fn signature(table: &Table, section: &Section<'_>, op: &Op) -> Result<Vec<String>, String> {
    let operands = op.params.iter().map(|param| param.ty);
    // LLVM overloads a load on the whole struct that it yields.
    let is_load = |ty: Type| ty == op.result && operands.clone().all(|ty| ty.var().is_none());
    let name = |ty: Type| {
        let name = match ty {
            Type::Void => Some(llvm::VOID),
            Type::Scalar(scalar) => llvm::type_name(scalar),
            Type::Var(_) => Some(llvm::OVERLOAD),
            Type::Struct(_, Some(_)) if is_load(ty) => Some(llvm::OVERLOAD),
            Type::Struct(id, None) => {
                let own = section.structs.get(&*table[id].name).map(|&own| own.into());
                return Ok(own.unwrap_or_else(|| llvm::struct_type_name(&table[id].name)));
            }
            _ => None,
        };
        name.map(String::from)
            .ok_or_else(|| format!("it has no type `{}`", spell(table, &op.vars, &[], ty)))
    };
    std::iter::once(op.result).chain(operands.clone()).map(name).collect()
}

/// LLVM's masks have no place for vector overloads, which it does without.
fn overloads(op: &Op) -> Result<Rows, String> {
    match &*op.vars {
        [] => Ok(Rows::new()),
        [var] if var.has_no_scalars() => Err("it has only scalar overloads".into()),
        [var] => Ok(llvm::overload_rows(op.versions, |version| var.types.at(version).scalars)),
        _ => Err("it has only one overloaded type for each op".into()),
    }
}

fn stages(section: &Section<'_>, op: &Op) -> Result<Rows, String> {
    let rows = llvm::stage_rows(op.versions, |version| op.stages.at(version));
    let mut stages = rows.iter().flat_map(|(_, stages)| stages);
    match stages.find(|&stage| !section.stages.contains(stage)) {
        Some(stage) => Err(format!("`llvm.stages` lacks `{stage}`")),
        None => Ok(rows),
    }
}

/// The rows that the override gives, and then one for each other intrinsic of the op's `from`.
fn intrinsics(
    table: &Table,
    section: &Section<'_>,
    source: &OpSource<'_>,
    given: &[Mapping],
) -> Checked<Vec<Mapping>> {
    let mut names: Vec<&Word> = source.entry.from.0.iter().map(|(name, _)| name).collect();
    if let Some(listed) = &section.intrinsics {
        let has_all_rows =
            table[source.id].names().any(|name| section.ops_with_all_rows.contains(name));
        let is_implied =
            |name: &Word| has_all_rows && selectors(table, section, source.id, name).is_ok();
        names.retain(|name| listed.contains_key(name.as_str()) || is_implied(name));
        names.sort_by_key(|name| listed.get_index_of(name.as_str()).unwrap_or(listed.len()));
    }
    let mut rows = given.to_vec();
    for name in names {
        let intrinsic = llvm::intrinsic_enumerator(name);
        if given.iter().all(|row| row.intrinsic != intrinsic) {
            rows.push(Mapping { intrinsic, operands: selectors(table, section, source.id, name)? });
        }
    }
    Ok(rows)
}

/// What the intrinsic passes for each operand of the op. Empty if it passes just its own, in order.
fn selectors(
    table: &Table,
    section: &Section<'_>,
    id: OpId,
    name: &Word,
) -> Checked<Vec<Selector>> {
    let direct = table.rules_named(name).iter().find_map(|rule| match &rule.body {
        Body::Direct(op, formula) if *op == id => formula.nodes.split_last(),
        _ => None,
    });
    let (_call, operands) = direct.ok_or(Diagnostic::ALREADY_REPORTED)?;
    if operands.iter().all(|node| matches!(node, Node::Local(_))) {
        return Ok(Vec::new());
    }
    let each = operands.iter().zip(table[id].params.iter()).map(|(node, param)| {
        let selector = match (node, param.ty) {
            (&Node::Local(index), _) => {
                Some(Selector { kind: llvm::INDEX.into(), value: index.into() })
            }
            (&Node::Int(value), Type::Scalar(ty)) => Selector::constant(ty, value),
            (&Node::Enum(_, value), Type::Scalar(ty)) => Selector::constant(ty, value.into()),
            _ => None,
        };
        selector.filter(|selector| section.selectors.contains(&selector.kind)).ok_or_else(|| {
            name.error(format!("LLVM's row for `{name}` cannot fill `{}`", param.name))
                .note(format!("its operands can be {}", section.selectors.join(", ")))
                .help("list the intrinsics that get a row in `intrinsics` of `[llvm]`")
        })
    });
    each.collect()
}
