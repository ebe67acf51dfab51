//! Every released op can be called without writing its `dx.op` call, or the table says why not.

use std::collections::BTreeSet;

use dxtab_runtime::TABLE;
use dxtab_table::model::{Op, OpId, Type};

use crate::support::{dxtab, read};

/// Whether the builder has a method for the op, and can make its operands from numbers.
fn is_in_builder(op: &Op, methods: &str) -> bool {
    let can_make = |ty: Type| match ty {
        // Other structs are handles, which mean nothing until they are annotated.
        Type::Struct(id, _) => TABLE[id].name == "HitObject",
        _ => true,
    };
    methods.contains(&format!("OpCode::{},", op.name))
        && op.params.iter().all(|param| can_make(param.ty))
        && !matches!(op.result, Type::Struct(id, _) if TABLE[id].name.ends_with("Handle"))
}

#[test]
fn every_released_op_has_a_way_in_or_a_reason() {
    let by_rule: BTreeSet<OpId> = TABLE.rules.iter().flat_map(|rule| rule.ops()).collect();
    let lowerings = TABLE.builtins.iter().flat_map(|builtin| builtin.rules());
    let by_builtin: BTreeSet<OpId> = lowerings.flat_map(|rule| rule.ops()).collect();
    let methods = read("runtime/src/generated/builder.rs");
    let model = dxtab(["emit", "json"]).succeeds().json();

    let mut with_reason = 0;
    for entry in model["ops"].as_array().unwrap() {
        let Some(id) = TABLE.op_id(entry["opcode"].as_u64().unwrap() as u32) else { continue };
        let op = &TABLE[id];
        if op.is_experimental() {
            continue;
        }
        let has_way_in =
            by_rule.contains(&id) || by_builtin.contains(&id) || is_in_builder(op, &methods);
        let has_reason = entry["no_way_in"].is_string();
        assert!(has_way_in || has_reason, "nothing calls `{}`, and it has no `no_way_in`", op.name);
        assert!(!(has_way_in && has_reason), "`{}` can be called: remove `no_way_in`", op.name);
        with_reason += usize::from(has_reason);
    }
    assert!(with_reason <= 25, "{with_reason} ops have no way in");
}
