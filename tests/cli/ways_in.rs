//! Every released op can be called without writing its `dx.op` call, or the table says why not.

use std::collections::BTreeSet;

use dxtab_runtime::info::OpInfo;
use dxtab_runtime::{Stage, TABLE, Version};

use crate::support::{dxtab, read};

/// Whether the builder has a method for the op, and can make its operands. A handle that an op
/// yields is of no use, since only the builder's own have a type.
fn is_in_builder(op: OpInfo<'_>, methods: &str) -> bool {
    let is_named = |next| methods.contains(&format!("OpCode::{}{next}", op.name()));
    let (operands, result) = op.signature().split_once("->").unwrap_or((op.signature(), ""));
    let takes_other_struct = operands
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| TABLE.fields_of(&format!("dx.types.{word}")).is_some())
        .any(|name| !["Handle", "HitObject"].contains(&name));
    (is_named(",") || is_named(".")) && !takes_other_struct && !result.ends_with("Handle")
}

#[test]
fn every_released_op_has_a_way_in_or_a_reason() {
    let by_rule = TABLE.all_rules().flat_map(|rule| rule.ops());
    let by_builtin = TABLE.all_builtins().flat_map(|builtin| builtin.ops());
    let lowered_to: BTreeSet<u32> = by_rule.chain(by_builtin).map(OpInfo::opcode).collect();
    let methods =
        read("runtime/src/generated/builder.rs") + &read("runtime/src/builder/payload.rs");
    let model = dxtab(["emit", "json"]).succeeds().json();

    let mut with_reason = 0;
    for entry in model["ops"].as_array().unwrap() {
        let opcode = entry["opcode"].as_u64().unwrap() as u32;
        let Some(op) = TABLE.op_numbered(opcode) else { continue };
        let name = op.name();
        if op.is_experimental() {
            continue;
        }
        let mut versions = Version::all().filter(|&it| it <= Version::NEWEST_RELEASED);
        let newest = versions.rfind(|&version| op.exists_in(version)).unwrap_or(op.since());
        let stages = op.stages(newest);
        let is_only_for_nodes = stages.iter().all(|it| matches!(it, Stage::Node | Stage::Library));
        let is_callable = lowered_to.contains(&opcode) || is_in_builder(op, &methods);
        let has_way_in = is_callable && !is_only_for_nodes;
        let has_reason = entry["no_way_in"].is_string();
        assert!(has_way_in || has_reason, "nothing calls `{name}`, and it has no `no_way_in`");
        assert!(!(has_way_in && has_reason), "`{name}` can be called: remove `no_way_in`");
        with_reason += usize::from(has_reason);
    }
    assert!(with_reason <= 16, "{with_reason} ops have no way in");
}
