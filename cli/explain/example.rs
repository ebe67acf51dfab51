//! Finds a small module that shows an item in use, and lowers it.
//!
//! Candidates are built from the table and tried in turn. The first that lowers is the example.

use dxtab_codegen::catalog::{Item, Paths};
use dxtab_runtime::lower::{Options, lower};
use dxtab_table::model::{Op, Ty};
use dxtab_table::{Stage, Table, Target, Version};

use super::candidates;

/// The version to try first: it is common today, and has no vector ops.
const USUAL_VERSION: Version = Version::from_minor(6);

/// The instructions of a function before and after lowering.
pub(super) struct Example {
    pub version: Version,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

/// Prefers the overload for the type `wanted`, if there is one.
pub(super) fn find(
    table: &Table,
    paths: &Paths<'_>,
    item: Item<'_>,
    wanted: Option<&Ty>,
) -> Option<Example> {
    let later = table.versions().filter(|&version| version >= USUAL_VERSION);
    let earlier = table.versions().rev().filter(|&version| version < USUAL_VERSION);
    let versions: Vec<_> = later.chain(earlier).collect();
    for callee in callees(paths, item) {
        for &version in &versions {
            for module in candidates::modules(table, callee, wanted, version) {
                if let Some(example) = lower_example(table, &module, version)
                    && shows(table, &example, item)
                {
                    return Some(example);
                }
            }
        }
    }
    if wanted.is_some() { find(table, paths, item, None) } else { None }
}

/// What the example may call. For an op, that is first what lowers to it, the simplest first.
fn callees<'t>(paths: &Paths<'t>, item: Item<'t>) -> Vec<Item<'t>> {
    let mut callees = Vec::new();
    if let Item::Op(_) = item {
        callees.extend(paths.to(item).iter().map(|chain| chain[chain.len() - 2]));
        callees.sort_by_key(|&callee| {
            let is_intrinsic = matches!(callee, Item::Intrinsic(_));
            (paths.ops(callee).count(), !is_intrinsic)
        });
        callees.dedup();
    }
    callees.push(item);
    callees
}

fn lower_example(table: &Table, module: &str, version: Version) -> Option<Example> {
    let module = format!("target triple = \"{}\"\n{module}", Target::new(version, Stage::Library));
    let mut options = Options::default();
    options.table = table;
    let lowered = String::from_utf8(lower(&module, &options).ok()?.output).ok()?;
    Some(Example { version, before: instructions(&module), after: instructions(&lowered) })
}

/// A rule that can lower to an op need not do so for the overload that was tried.
fn shows(table: &Table, example: &Example, item: Item<'_>) -> bool {
    match item {
        Item::Op(id) => example.after.iter().any(|line| is_call_of(&table[id], line)),
        _ => true,
    }
}

fn is_call_of(op: &Op, instruction: &str) -> bool {
    let first_operand = format!("(i32 {}", op.opcode.cast_signed());
    let Some((callee, rest)) = instruction.split_once(&first_operand) else { return false };
    callee.contains("@dx.op.") && rest.starts_with([',', ')'])
}

/// The instructions of a module's one function.
fn instructions(module: &str) -> Vec<String> {
    module
        .lines()
        .skip_while(|line| !line.starts_with("define "))
        .skip(1)
        .take_while(|line| *line != "}")
        .filter(|line| *line != "  ret void")
        .map(String::from)
        .collect()
}
