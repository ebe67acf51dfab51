//! Ops, and reserved opcodes.

use dxtab_table::model::{self, OpId};
use schemars::JsonSchema;
use serde::Serialize;

use super::common::{Named, Overload, Param, StagesSince, Versions, texts};
use super::formula::Formula;
use super::resources::Requirement;
use crate::Tables;
use crate::catalog::words;
use crate::resolve::signature::spell;
use crate::user::Fields;

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Slot<'t> {
    Op(Box<Op<'t>>),
    Reserved(Reserved<'t>),
}

/// An opcode that no op may take.
#[derive(Serialize, JsonSchema)]
pub(super) struct Reserved<'t> {
    name: &'t str,
    opcode: u32,
    /// Always `reserved`.
    class: &'static str,
    /// Always true.
    reserved: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Op<'t> {
    name: &'t str,
    /// Unsigned. IR prints the same bits as a signed `i32`.
    opcode: u32,
    class: &'t str,
    class_exception: Option<&'t str>,
    aliases: Vec<&'t str>,
    subject: &'t str,
    doc: &'t str,
    /// As in the table, without roles.
    sig: &'t str,
    /// The operands after the opcode.
    params: Vec<Param<'t>>,
    result: String,
    result_unsigned: bool,
    /// In the order of their suffixes in the function's name.
    overloads: Vec<Overload<'t>>,
    memory: &'static str,
    flags: Vec<&'static str>,
    /// The flags that every call sets.
    shader_flags: Vec<&'t str>,
    /// The other flags that a call can set, each with its condition.
    conditional_shader_flags: Named<'t, &'t str>,
    clears_shader_flags: Vec<&'t str>,
    /// With the requirements of its groups and its roles.
    requires: Vec<Requirement<'t>>,
    max_result: Option<u32>,
    versions: Versions,
    stages: Vec<StagesSince>,
    /// What it computes, if the table says.
    means: Option<Formula<'t>>,
    /// Why no rule, builtin or method of the builder can call it, if that is so.
    no_way_in: Option<&'t str>,
    /// Why it departs from DXC's database, by the field that differs.
    differs_from_dxc: Named<'t, &'t str>,
    user: &'t Fields,
}

pub(super) fn slots(tables: &Tables) -> Vec<Slot<'_>> {
    let table = &tables.table;
    let mut slots = Vec::new();
    for (op, index) in table.ops.iter().zip(0..) {
        slots.push((op.opcode, Slot::Op(Box::new(Op::new(tables, OpId(index))))));
    }
    for model::Reserved { name, opcode } in table.reserved.iter() {
        let reserved = Reserved { name, opcode: *opcode, class: "reserved", reserved: true };
        slots.push((*opcode, Slot::Reserved(reserved)));
    }
    slots.sort_by_key(|(opcode, _)| *opcode);
    slots.into_iter().map(|(_, slot)| slot).collect()
}

impl<'t> Op<'t> {
    fn new(tables: &'t Tables, id: OpId) -> Self {
        let table = &tables.table;
        let op = &table[id];
        let spell = |ty| spell(table, &op.vars, &[], ty);
        let reasons = tables.dxc_differences.get(&id).into_iter().flatten();
        Self {
            name: &op.name,
            opcode: op.opcode,
            class: &op.class,
            class_exception: op.class_exception.as_deref(),
            aliases: texts(&op.aliases),
            subject: &op.subject,
            doc: &op.doc,
            sig: &op.sig,
            params: Param::list(table, &op.params, spell),
            result: spell(op.result),
            result_unsigned: op.result_unsigned,
            overloads: Overload::list(&op.vars),
            memory: op.memory.name(),
            flags: op.flags.iter().map(|flag| flag.name()).collect(),
            shader_flags: words::flag_names(table, op.shader_flags).collect(),
            conditional_shader_flags: words::conditional_flags(table, op).collect(),
            clears_shader_flags: words::flag_names(table, op.clears_shader_flags).collect(),
            requires: op.requires.iter().map(|&id| Requirement::new(&table[id])).collect(),
            max_result: op.max_result,
            versions: op.versions.into(),
            stages: StagesSince::list(&op.stages),
            means: table.meanings.of_op(id).and_then(|meaning| Formula::of(table, meaning)),
            no_way_in: tables.no_way_in.get(&id).map(String::as_str),
            differs_from_dxc: reasons.map(|(field, reason)| (*field, &**reason)).collect(),
            user: tables.user.of_op(&op.name),
        }
    }
}
