//! Every released op can be called without writing its `dx.op` call, or the table says why not.

use std::collections::BTreeSet;

use dxtab_runtime::{Stage, TABLE, Version};
use dxtab_table::model::{Op, OpId, Type};

use crate::support::{dxtab, read};

/// Whether the builder has a method for the op, and can make its operands. A handle that an op
/// yields is of no use, since only the builder's own have a type.
fn is_in_builder(op: &Op, methods: &str) -> bool {
    let can_make = |ty: Type| match ty {
        Type::Struct(id, _) => ["Handle", "HitObject"].contains(&&*TABLE[id].name),
        _ => true,
    };
    [",", "."].iter().any(|next| methods.contains(&format!("OpCode::{}{next}", op.name)))
        && op.params.iter().all(|param| can_make(param.ty))
        && !matches!(op.result, Type::Struct(id, _) if TABLE[id].name.ends_with("Handle"))
}

#[test]
fn every_released_op_has_a_way_in_or_a_reason() {
    let by_rule: BTreeSet<OpId> = TABLE.rules.iter().flat_map(|rule| rule.ops()).collect();
    let lowerings = TABLE.builtins.iter().flat_map(|builtin| builtin.rules());
    let by_builtin: BTreeSet<OpId> = lowerings.flat_map(|rule| rule.ops()).collect();
    let methods =
        read("runtime/src/generated/builder.rs") + &read("runtime/src/builder/payload.rs");
    let model = dxtab(["emit", "json"]).succeeds().json();

    let mut with_reason = 0;
    for entry in model["ops"].as_array().unwrap() {
        let Some(id) = TABLE.op_id(entry["opcode"].as_u64().unwrap() as u32) else { continue };
        let op = &TABLE[id];
        if op.is_experimental() {
            continue;
        }
        let stages = op.stages.at(Version::NEWEST_RELEASED);
        let is_only_for_nodes = stages.iter().all(|it| matches!(it, Stage::Node | Stage::Library));
        let is_callable =
            by_rule.contains(&id) || by_builtin.contains(&id) || is_in_builder(op, &methods);
        let has_way_in = is_callable && !is_only_for_nodes;
        let has_reason = entry["no_way_in"].is_string();
        assert!(has_way_in || has_reason, "nothing calls `{}`, and it has no `no_way_in`", op.name);
        assert!(!(has_way_in && has_reason), "`{}` can be called: remove `no_way_in`", op.name);
        with_reason += usize::from(has_reason);
    }
    assert!(with_reason <= 16, "{with_reason} ops have no way in");
}
