//! Writes the ops as `[op.*]` entries, and an `[llvm]` section for what those cannot say.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use dxtab_codegen::llvm::{self, Backend, Rows};
use dxtab_codegen::lower_first;
use dxtab_table::model::{Memory, ScalarSet, joined};
use dxtab_table::{Diagnostic, Stage, StageSet, Table, Version};
use rustc_hash::FxHashMap;
use toml_edit::{Array, InlineTable};

use super::plan::{Overrides, Placement, Plan};
use super::read::Ops;
use crate::import::document::{Document, dotted, number_table, string_array};
use crate::import::structs::Structs;

pub(in crate::import) struct Writer<'a> {
    backend: &'a Backend,
    reference: &'a Table,
    plans: Vec<Plan<'a>>,
    structs: Structs<'a>,
    /// For each line of the latest text that has a `from`: the indices of its plan and its mapping.
    from_lines: FxHashMap<u32, (usize, usize)>,
}

impl<'a> Writer<'a> {
    pub fn new(ops: &'a Ops<'a>, reference: &'a Table) -> Self {
        let mut structs = Structs::new(reference);
        let mut plans = Vec::new();
        for (op, details) in ops.backend.ops.iter().zip(&ops.details) {
            plans.push(Plan::new(op, details, reference, &mut structs));
        }
        Self { backend: &ops.backend, reference, plans, structs, from_lines: FxHashMap::default() }
    }

    /// Plans to write each `from` that has one of the loader's `errors` in another way. Returns
    /// whether there was one.
    pub fn revise(&mut self, errors: &[Diagnostic], warnings: &mut Vec<Diagnostic>) -> bool {
        let mut has_changed = false;
        for error in errors {
            let Some(label) = error.labels.first() else { continue };
            let Some((plan, mapping)) = self.from_lines.remove(&label.line) else { continue };
            has_changed = true;
            let plan = &mut self.plans[plan];
            let is_undeclared = error.notes.iter().any(|note| note.contains("new_intrinsics"));
            match &mut plan.placements[mapping] {
                Placement::From { is_new, .. } if is_undeclared && !*is_new => *is_new = true,
                placement => {
                    *placement = Placement::LlvmSection;
                    let name = plan.intrinsic_name(&plan.op.intrinsics[mapping]);
                    let predicate = format!("cannot have `{name}` as a `from`");
                    warnings.push(plan.details.record.warning(predicate).note(&error.message));
                }
            }
        }
        has_changed
    }

    /// Says where the ordinary entries differ from the records.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.structs.warnings();
        for plan in &self.plans {
            let record = plan.details.record;
            if let Some(wrapper) = plan.details.wrapper
                && !plan.result.ends_with("<T>")
            {
                warnings.push(record.warning(format!(
                    "spells its overloads `{wrapper}*Ty`; the table has the scalars, to the same effect"
                )));
            }
            let keys = notable_keys(plan.overrides(self.backend));
            if !keys.is_empty() {
                let predicate = format!("has what an op's entry cannot say: {}", joined(keys));
                warnings.push(record.warning(predicate).note(format!(
                    "`[llvm.op.{}]` keeps it for LLVM's output; the entry comes as near as it can",
                    plan.name
                )));
            }
        }
        warnings
    }

    pub fn write(&mut self, out: &mut Document) {
        out.flag("imported", true);
        out.strings_if_any("new_intrinsics", self.new_intrinsics());
        self.structs.write(out);

        let typical = typical_members(&self.plans);
        let released = released_opcodes(self.reference);
        self.from_lines.clear();
        for (index, plan) in self.plans.iter().enumerate() {
            let is_unlike_class = plan.declaration() != typical[&*plan.op.class].declaration();
            write_entry(plan, is_unlike_class, released.get(&*plan.name).copied(), out);
            for (line, mapping) in write_from(plan, out) {
                self.from_lines.insert(line, (index, mapping));
            }
        }
        self.write_llvm_section(out);
        for plan in &self.plans {
            write_overrides(plan, plan.overrides(self.backend), out);
        }
    }

    fn new_intrinsics(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for plan in &self.plans {
            for (mapping, placement) in plan.op.intrinsics.iter().zip(&plan.placements) {
                if let Placement::From { is_new: true, .. } = placement {
                    names.push(plan.intrinsic_name(mapping));
                }
            }
        }
        names
    }

    fn write_llvm_section(&self, out: &mut Document) {
        let Backend { versions, classes, types, attributes, stages, selectors, ops } = self.backend;
        out.commented_section(&["llvm"], "Only `dxtab emit llvm-ops` reads what follows.");
        out.strings("versions", versions);
        for (key, list, default) in [
            ("stages", stages, &llvm::STAGES[..]),
            ("attributes", attributes, &llvm::ATTRIBUTES),
            ("selectors", selectors, &llvm::SELECTORS),
        ] {
            if list != default {
                out.strings(key, list);
            }
        }
        for (name, ty) in self.structs.renamed() {
            out.string(&dotted(&["structs", name]), ty);
        }
        // The back end's C++ names every type, so none may vanish when an op is edited.
        out.strings("types", types);
        let used: BTreeSet<_> = ops.iter().map(|op| &op.class).collect();
        let unused: Vec<_> = classes.iter().filter(|class| !used.contains(class)).collect();
        if !unused.is_empty() {
            out.comment("The classes that no op uses.");
            out.strings("classes", unused);
        }
    }
}

/// For each class, the first op that has the class's most frequent declaration.
fn typical_members<'p>(plans: &'p [Plan<'p>]) -> FxHashMap<&'p str, &'p Plan<'p>> {
    let key = |plan: &'p Plan<'p>| (&plan.op.class, plan.declaration());
    let mut counts: FxHashMap<_, usize> = FxHashMap::default();
    for plan in plans {
        *counts.entry(key(plan)).or_default() += 1;
    }
    let mut by_frequency = Vec::from_iter(plans);
    by_frequency.sort_by_cached_key(|&plan| Reverse(counts[&key(plan)]));
    let mut typical = FxHashMap::default();
    for plan in by_frequency {
        typical.entry(&*plan.op.class).or_insert(plan);
    }
    typical
}

/// The opcodes that may not change, by name and by alias.
fn released_opcodes(reference: &Table) -> FxHashMap<&str, u32> {
    let mut opcodes = FxHashMap::default();
    for op in reference.ops.iter().filter(|op| !op.is_experimental()) {
        opcodes.extend(op.names().map(|name| (name, op.opcode)));
    }
    opcodes
}

/// The overrides that deserve a warning.
fn notable_keys(overrides: Overrides<'_>) -> Vec<&'static str> {
    let keys = [
        ("signature", overrides.signature.is_some()),
        ("overloads", overrides.overloads.is_some()),
        ("stages", overrides.stages.is_some()),
        ("attributes", overrides.attributes.is_some()),
        ("intrinsics", !overrides.intrinsics.is_empty()),
    ];
    keys.into_iter().filter(|&(_, is_set)| is_set).map(|(key, _)| key).collect()
}

/// `released` is the opcode that an op of this name has in DXIL.
fn write_entry(plan: &Plan<'_>, is_unlike_class: bool, released: Option<u32>, out: &mut Document) {
    let Plan { op, name, versions, .. } = plan;
    out.section(&["op", name]);
    out.set("opcode", op.opcode);
    if let Some(released) = released
        && released != op.opcode
    {
        let reason = format!("LLVM numbers it so, although DXIL has {released}.");
        out.string("opcode_exception", reason);
    }
    if op.class != lower_first(name) {
        out.string("class", &op.class);
    }
    if is_unlike_class {
        out.string("class_exception", "LLVM declares it unlike the rest of its class.");
    }
    out.string_if_any("doc", plan.details.doc.trim());
    if versions.since != Version::FIRST {
        out.string("since", versions.since);
    }
    if let Some(before) = versions.before {
        out.string("before", before);
    }
    let params = joined(plan.params.iter().map(|param| format!("{}: {}", param.name, param.ty)));
    out.string("sig", format!("({params}) -> {}", plan.result));

    let first = usize::from(versions.since.minor());
    if let Some(types) = plan.types.get(first) {
        out.strings("overloads.T", types.names());
        write_changes(plan, "T", &plan.types, |a, b| ScalarSet::without(a, b).names(), out);
    }
    if plan.stages[first] != StageSet::ALL {
        out.strings("stages", stage_names(plan.stages[first]));
    }
    write_changes(plan, "stages", &plan.stages, |a, b| stage_names(a.without(b)), out);
    if plan.memory != Memory::Any {
        out.string("memory", plan.memory.name());
    }
    out.strings_if_any("flags", plan.flags.iter().map(|flag| flag.name()));
}

fn stage_names(stages: StageSet) -> Vec<String> {
    stages.iter().map(Stage::name).map(String::from).collect()
}

/// Writes what each version adds to a set and removes from it. `difference` names the members of
/// its first operand that its second lacks.
fn write_changes<T: Copy>(
    plan: &Plan<'_>,
    key: &str,
    sets: &[T],
    difference: impl Fn(T, T) -> Vec<String>,
    out: &mut Document,
) {
    for version in Version::all().filter(|&version| plan.versions.contains(version)).skip(1) {
        let index = usize::from(version.minor());
        let old = sets[index - 1];
        let new = sets[index];
        let version = version.to_string();
        out.strings_if_any(&dotted(&["added", &version, key]), difference(new, old));
        out.strings_if_any(&dotted(&["removed", &version, key]), difference(old, new));
    }
}

/// Writes each intrinsic on a line of its own. Returns each line with the index of its mapping.
fn write_from(plan: &Plan<'_>, out: &mut Document) -> Vec<(u32, usize)> {
    let count = plan.placements.iter().filter(|it| **it != Placement::LlvmSection).count();
    let mut lines = Vec::new();
    for (index, placement) in plan.placements.iter().enumerate() {
        let Placement::From { pins, .. } = placement else { continue };
        let name = plan.intrinsic_name(&plan.op.intrinsics[index]);
        lines.push((out.next_line(), index));
        if count == 1 && pins.is_empty() {
            out.string("from", name);
        } else {
            out.set(&dotted(&["from", name]), number_table(pins));
        }
    }
    lines
}

fn write_overrides(plan: &Plan<'_>, overrides: Overrides<'_>, out: &mut Document) {
    if overrides == Overrides::default() {
        return;
    }
    out.section(&["llvm", "op", &plan.name]);
    if let Some(name) = overrides.name {
        out.string("name", name);
    }
    if let Some(types) = overrides.signature {
        out.strings("signature", types);
    }
    for (key, rows) in [
        ("overloads", overrides.overloads),
        ("stages", overrides.stages),
        ("attributes", overrides.attributes),
    ] {
        if let Some(rows) = rows {
            out.list(key, rows_array(rows));
        }
    }
    if let Some(since) = overrides.attributes_since {
        out.string("attributes_since", since);
    }

    let mut mappings = Array::new();
    for mapping in overrides.intrinsics {
        let mut table = InlineTable::new();
        table.insert("name", plan.intrinsic_name(mapping).into());
        if !mapping.operands.is_empty() {
            table.insert("operands", string_array(&mapping.operands).into());
        }
        mappings.push(table);
    }
    if !mappings.is_empty() {
        out.list("intrinsics", mappings);
    }
}

fn rows_array(rows: &Rows) -> Array {
    let mut array = Array::new();
    for (since, names) in rows {
        let mut row = InlineTable::new();
        row.insert("since", since.to_string().into());
        row.insert("names", string_array(names).into());
        array.push(row);
    }
    array
}
