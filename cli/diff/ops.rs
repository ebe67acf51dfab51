//! Ops and reserved slots. An op follows its name if that moved, and its opcode otherwise.

use std::collections::{BTreeMap, BTreeSet};

use dxtab_codegen::catalog::words;
use dxtab_table::Table;
use dxtab_table::model::{Memory, Op, OpFlag, Param, Type, TypeSet, joined};

use super::{ADDED, Pair, Scope, Subject, set};

pub(super) fn compare(tables: Pair<&Table>, scope: Scope) -> Vec<Subject> {
    let mut subjects = Vec::new();
    let successors = successors(tables);
    let reserved = tables.map(|table| {
        table.reserved.iter().map(|slot| (slot.opcode, &*slot.name)).collect::<BTreeMap<_, _>>()
    });
    for old in tables.old.ops.iter() {
        let new = successors.get(&old.opcode);
        let mut subject = Subject::new("op", &new.unwrap_or(&old).name, Some(old.opcode));
        match new {
            Some(new) => compare_op(&mut subject, tables, Pair { old, new }, scope),
            None if reserved.new.contains_key(&old.opcode) => {
                subject.say("removed", true, "removed; its opcode is now reserved")
            }
            None => subject.say("removed", true, "removed"),
        }
        subjects.push(subject);
    }
    let kept: BTreeSet<_> = successors.values().map(|op| op.opcode).collect();
    for new in tables.new.ops.iter().filter(|op| !kept.contains(&op.opcode)) {
        let mut subject = Subject::new("op", &new.name, Some(new.opcode));
        match tables.old.op(new.opcode) {
            Some(old) => {
                subject.say(ADDED, true, format!("added, with the opcode that `{}` had", old.name))
            }
            None if reserved.old.contains_key(&new.opcode) => {
                subject.say(ADDED, false, "added, in a slot that was reserved")
            }
            None => subject.say(ADDED, false, ADDED),
        }
        subjects.push(subject);
    }
    if scope != Scope::WhatLlvmSays {
        subjects.extend(compare_reserved(tables, &reserved));
    }
    subjects.sort_by_key(|subject| subject.opcode);
    subjects
}

/// The new op for each old opcode. No new op stands for two old ones.
fn successors(tables: Pair<&Table>) -> BTreeMap<u32, &Op> {
    let Pair { old, new } = tables;
    let named: BTreeMap<_, _> =
        new.ops.iter().flat_map(|op| op.names().map(move |name| (name, op))).collect();
    let in_place = |op: &Op| new.op(op.opcode);
    let same = |op: &Op| {
        in_place(op).filter(|other| other.names().any(|name| op.names().any(|own| own == name)))
    };
    let moved = |op: &Op| op.names().find_map(|name| named.get(name).copied());
    let (mut found, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for find in [&same as &dyn Fn(&Op) -> _, &moved, &in_place] {
        for op in old.ops.iter() {
            if !found.contains_key(&op.opcode)
                && let Some(successor) = find(op).filter(|new| taken.insert(new.opcode))
            {
                found.insert(op.opcode, successor);
            }
        }
    }
    found
}

/// Only the slots that no op takes or leaves: those are told with the op.
fn compare_reserved(tables: Pair<&Table>, reserved: &Pair<BTreeMap<u32, &str>>) -> Vec<Subject> {
    let opcodes: BTreeSet<_> = reserved.old.keys().chain(reserved.new.keys()).copied().collect();
    let free = opcodes
        .into_iter()
        .filter(|&opcode| tables.old.op(opcode).or(tables.new.op(opcode)).is_none());
    free.map(|opcode| {
        let (old, new) = (reserved.old.get(&opcode), reserved.new.get(&opcode));
        let mut subject = Subject::new("reserved", new.or(old).unwrap_or(&""), Some(opcode));
        match (old, new) {
            (Some(old), Some(new)) => subject.value("name", false, Pair { old, new }),
            (Some(_), None) => subject.say("removed", false, "no longer reserved"),
            _ => subject.say(ADDED, false, ADDED),
        }
        subject
    })
    .collect()
}

fn compare_op(subject: &mut Subject, tables: Pair<&Table>, ops: Pair<&Op>, scope: Scope) {
    let Pair { old, new } = ops;
    if old.opcode != new.opcode {
        let Pair { old, new } = ops.map(|op| words::opcode(op.opcode));
        subject.say("opcode", true, format!("opcode moved from {old} to {new}"));
    }
    compare_names(subject, ops, scope);
    subject.value("class", true, ops.map(|op| &op.class));
    compare_signatures(subject, tables.zip(ops));
    let versions = ops.map(|op| op.versions);
    subject.versions(versions.map(|versions| versions.iter().collect()));
    let mut common = versions.common();
    if matches!(scope, Scope::WhatDxcSays { .. }) {
        common = Vec::from_iter(common.pop());
    }
    if old.vars.len() == new.vars.len() {
        for (was, var) in old.vars.iter().zip(&*new.vars) {
            let of = if new.vars.len() > 1 { format!(" of `{}`", var.name) } else { String::new() };
            subject.overloads(&of, &common, |version| Pair {
                old: was.types.at(version),
                new: var.types.at(version),
            });
        }
    }
    subject.stages(&common, ops.map(|op| &op.stages));
    let is_compared = |flag: &&OpFlag| match scope {
        Scope::Everything => true,
        Scope::WhatLlvmSays => matches!(flag, OpFlag::NoDuplicate | OpFlag::NoReturn),
        Scope::WhatDxcSays { .. } => !matches!(flag, OpFlag::Varying | OpFlag::Atomic),
    };
    let memory = |op: &Op| {
        if scope == Scope::WhatLlvmSays && op.memory == Memory::Arguments {
            Memory::Any
        } else {
            op.memory
        }
    };
    subject.value("memory", false, ops.map(|op| memory(op).name()));
    subject.members(
        "flags",
        "the flag",
        false,
        ops.map(|op| set(op.flags.iter().filter(is_compared).map(|flag| flag.name()))),
    );
    if let Scope::WhatDxcSays { database_is_new } = scope {
        let database = if database_is_new { new } else { old };
        let params = ops.map(|op| without_other_enums(op, database));
        compare_operands(subject, tables, Pair { old: &params.old, new: &params.new });
    }
    if scope == Scope::Everything {
        compare_operands(subject, tables, ops.map(|op| &*op.params));
        subject.value(
            "result",
            false,
            ops.map(|op| if op.result_unsigned { "unsigned" } else { "signed" }),
        );
        subject.members(
            "shader_flags",
            "the shader flag",
            false,
            tables.zip(ops).map(|(table, op)| set(words::flag_names(table, op.shader_flags))),
        );
        super::resources::compare_op(subject, tables, ops);
        subject.value("subject", false, ops.map(|op| &op.subject));
        subject.doc(ops.map(|op| &*op.doc));
        if old.class_exception != new.class_exception {
            subject.say(
                "class_exception",
                false,
                "the reason why it may differ from its class changed",
            );
        }
    }
}

/// DXC keeps most enums in C++, so an operand for which its database names none may still have one.
fn without_other_enums(op: &Op, in_database: &Op) -> Vec<Param> {
    let mut params = op.params.to_vec();
    for (param, theirs) in params.iter_mut().zip(&*in_database.params) {
        if theirs.values.is_none() {
            param.values = None;
        }
    }
    params
}

fn compare_names(subject: &mut Subject, ops: Pair<&Op>, scope: Scope) {
    let Pair { old, new } = ops;
    if old.name != new.name {
        let is_kept = new.aliases.contains(&old.name);
        let fate =
            if is_kept { "which stays as an alias" } else { "which is not kept as an alias" };
        // Against an imported table, an alias on either side records the other's name.
        let is_known = is_kept || scope != Scope::Everything && old.aliases.contains(&new.name);
        let fate = if is_known && !is_kept { "of which it was an alias" } else { fate };
        subject.say("name", !is_known, format!("renamed from `{}`, {fate}", old.name));
    }
    if scope == Scope::Everything {
        let is_alias = |name: &&str| *name != old.name && *name != new.name;
        subject.members(
            "aliases",
            "the alias",
            true,
            ops.map(|op| set(op.names().filter(is_alias))),
        );
    }
}

fn compare_signatures(subject: &mut Subject, ops: Pair<(&Table, &Op)>) {
    let Pair { old: (_, old), new: (_, new) } = ops;
    if old.vars.len() != new.vars.len() {
        let Pair { old, new } = ops.map(|(_, op)| {
            let suffix = |types: TypeSet| types.names().join("|");
            op.vars.iter().fold(op.function_name(&[]), |name, var| name + "." + &suffix(var.ever()))
        });
        subject.say(
            "overloads",
            true,
            format!("overloads changed, and so its function is `{new}`, not `{old}`"),
        );
    }
    if !ops.map(|(table, op)| shape(table, op, &[])).differs() {
        return;
    }
    let sole = |op: &Op| {
        op.vars
            .iter()
            .map(|var| Some(var.ever().names()).filter(|all| all.len() == 1))
            .collect::<Vec<_>>()
    };
    let sole = if old.vars.is_empty() { sole(new) } else { sole(old) };
    let is_same_call = !ops.map(|(table, op)| shape(table, op, &sole)).differs();
    let Pair { old, new } = ops.map(|(table, op)| spelled(table, op));
    let effect = if is_same_call { ", which is the same for its only overload" } else { "" };
    subject.say(
        "signature",
        !is_same_call,
        format!("signature changed from `{old}` to `{new}`{effect}"),
    );
}

/// The types of a call, whatever the table calls its variables and structs. A variable that has
/// an entry in `sole` is replaced by it.
fn shape(table: &Table, op: &Op, sole: &[Option<Vec<String>>]) -> Vec<String> {
    let variable = |at: usize| {
        sole.get(at).cloned().flatten().map_or(format!("${at}"), |names| names.concat())
    };
    let vars: Vec<_> = (0..op.vars.len()).map(variable).collect();
    let types = op.params.iter().map(|param| param.ty).chain([op.result]);
    types
        .map(|ty| match ty {
            Type::Struct(id, var) => {
                let stem =
                    table[id].forms.first().and_then(|form| form.ir_name.split("{T}").next());
                format!(
                    "{}{}",
                    stem.unwrap_or_default(),
                    var.map_or("", |var| &vars[usize::from(var)])
                )
            }
            _ => words::pattern(table, ty, &vars, &[]),
        })
        .collect()
}

fn spelled(table: &Table, op: &Op) -> String {
    let vars: Vec<_> = op.vars.iter().map(|var| var.name.to_string()).collect();
    let spell = |ty| words::pattern(table, ty, &vars, &[]);
    format!("({}) -> {}", joined(op.params.iter().map(|param| spell(param.ty))), spell(op.result))
}

/// Names and limits. Where the number of operands changed, the signature has said enough.
pub(super) fn compare_operands(
    subject: &mut Subject,
    tables: Pair<&Table>,
    params: Pair<&[Param]>,
) {
    if params.old.len() != params.new.len() {
        return;
    }
    for (old, new) in params.old.iter().zip(params.new) {
        let mut say = |breaking, what: String| {
            subject.say("operands", breaking, format!("`{}` {what}", new.name))
        };
        if old.name != new.name {
            // Calls pass operands by position, so two that trade names trade meanings.
            let is_moved = params.old.iter().any(|other| other.name == new.name);
            say(
                is_moved,
                format!(
                    "{} `{}`",
                    if is_moved { "took the place of" } else { "is the new name of" },
                    old.name
                ),
            );
        }
        if old.constant != new.constant {
            say(
                new.constant,
                format!(
                    "{} be a constant",
                    if new.constant { "must now" } else { "need no longer" }
                ),
            );
        }
        if old.unsigned != new.unsigned {
            say(false, format!("is now {}", if new.unsigned { "unsigned" } else { "signed" }));
        }
        if old.max != new.max {
            let limit = new.max.map_or("no longer has a greatest value".into(), |max| {
                format!("may now be at most {max}")
            });
            say(new.max.unwrap_or(u32::MAX) < old.max.unwrap_or(u32::MAX), limit);
        }
        let enums = tables
            .zip(Pair { old, new })
            .map(|(table, param)| param.values.map(|id| &table[id].name));
        if enums.differs() {
            let values =
                enums.new.map_or("any value".into(), |name| format!("the values of `{name}`"));
            say(enums.new.is_some(), format!("now takes {values}"));
        }
    }
}
