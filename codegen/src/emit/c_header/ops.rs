//! The C header's tables of ops.

use std::collections::BTreeSet;

use dxtab_table::model::{Memory, Op, OpFlag, ScalarSet, TypeSet};
use dxtab_table::{StageSet, Table};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Shared, Word, array, row, version};
use crate::emit::c_text::{Constants, number, string};

/// In a set of types, how far a vector's bit lies above its element's.
const VECTOR_SHIFT: u32 = 16;

#[derive(Serialize)]
pub(super) struct Ops<'t> {
    ops: Vec<OpRow<'t>>,
    op_names: Vec<String>,
    classes: BTreeSet<&'t str>,
    memories: Vec<String>,
    flags: Vec<String>,
    scalars: Vec<Word>,
    vector_shift: u32,
}

#[derive(Serialize)]
struct OpRow<'t> {
    name: &'t str,
    class: &'t str,
    opcode: String,
    row: String,
}

fn memory_id(memory: Memory) -> String {
    format!("DXTAB_MEMORY_{}", memory.name().to_uppercase())
}

fn flag_id(flag: OpFlag) -> String {
    format!("DXTAB_FLAG_{}", flag.name().to_uppercase())
}

/// A bit for each `dxtab_ir_kind` in the set.
pub(super) fn type_bits(types: TypeSet) -> u32 {
    let mut bits = 0;
    let mut kind = 0;
    for scalar in ScalarSet::OVERLOADS.iter() {
        bits |= u32::from(types.scalars.contains(scalar)) << kind;
        bits |= u32::from(types.vectors.contains(scalar)) << (kind + VECTOR_SHIFT);
        kind += 1;
    }
    // `DXTAB_IR_UDT` and `DXTAB_IR_OBJECT` follow the scalars.
    bits | (u32::from(types.udt) << kind) | (u32::from(types.object) << (kind + 1))
}

pub(super) fn lay_out<'t>(table: &'t Table, shared: &mut Shared) -> Ops<'t> {
    let memories = Memory::ALL.iter().map(|&each| shared.names.claim(memory_id(each))).collect();
    let flags = OpFlag::ALL.iter().map(|&each| shared.names.claim(flag_id(each))).collect();
    let scalars = ScalarSet::OVERLOADS.iter().map(|scalar| scalar.to_string());
    let scalars =
        scalars.map(|name| shared.word("DXTAB_IR_", name.to_uppercase(), &name)).collect();

    let mut opcodes = Constants::new(shared.names.fresh("dxtab_opcode".into()), "Opcodes.");
    let mut names = Vec::new();
    for op in table.ops.iter() {
        for name in op.names() {
            let doc = if name == op.name { &op.doc } else { "" };
            opcodes.push(shared.names.fresh(format!("DXTAB_OP_{name}")), op.opcode.into(), doc);
            names.push((name, op.opcode));
        }
    }
    names.sort_unstable();

    let classes: BTreeSet<_> = table.ops.iter().map(|op| &*op.class).collect();
    let doc = "The classes of ops. Their numbers change with the table.";
    let mut class_constants = Constants::new(shared.names.fresh("dxtab_class".into()), doc);
    let mut class_ids = FxHashMap::default();
    for &class in &classes {
        let id = shared.names.fresh(format!("DXTAB_CLASS_{class}"));
        class_constants.push_next(id.clone(), "");
        class_ids.insert(class, id);
    }
    shared.constants.extend([opcodes, class_constants]);

    Ops {
        ops: table.ops.iter().map(|op| op_row(op, &class_ids[&*op.class], shared)).collect(),
        op_names: names
            .iter()
            .map(|&(name, opcode)| row![string(name), number(opcode.into())])
            .collect(),
        classes,
        memories,
        flags,
        scalars,
        vector_shift: VECTOR_SHIFT,
    }
}

/// The row is a `dxtab_op`.
fn op_row<'t>(op: &'t Op, class_id: &str, shared: &mut Shared) -> OpRow<'t> {
    let opcode = number(op.opcode.into());
    let flags: Vec<_> = op.flags.iter().copied().map(flag_id).collect();
    let row = row![
        string(&op.name),
        opcode,
        string(&op.class),
        class_id,
        string(&op.sig),
        op.params.len(),
        memory_id(op.memory),
        if flags.is_empty() { "0".into() } else { flags.join(" | ") },
        op.versions.since.minor(),
        version(op.versions.before),
        op.vars.len(),
        shared.timeline(&op.stages, StageSet::bits),
        array(op.vars.iter().map(|var| shared.timeline(&var.types, type_bits))),
    ];
    OpRow { name: &op.name, class: &op.class, opcode, row }
}
