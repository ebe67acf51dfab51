//! Writes `DXIL.td` as `[op.*]` entries, and an `[llvm]` section for what those cannot say.

use std::collections::BTreeSet;

use dxtab_codegen::llvm::{self, Backend, Release, Rows};
use dxtab_codegen::lower_first;
use dxtab_table::model::{Memory, ScalarSet, joined};
use dxtab_table::{Diagnostic, StageSet, Table, Version};
use rustc_hash::FxHashMap;

use super::document::{Document, inline_table, key, string};
use super::plan::{Overrides, Plan, Source};
use super::read_ops::Ops;
use super::structs::Structs;

pub(super) struct Writer<'a> {
    backend: &'a Backend,
    reference: &'a Table,
    plans: Vec<Plan<'a>>,
    structs: Structs<'a>,
    /// By its line in the last text: each `from`, as indices of a plan and of its source.
    sources_at: FxHashMap<u32, (usize, usize)>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(ops: &'a Ops<'a>, reference: &'a Table) -> Self {
        let mut structs = Structs::new(reference);
        let both = ops.backend.ops.iter().zip(&ops.details);
        let plans = both.map(|(op, details)| Plan::new(op, details, reference, &mut structs));
        let plans = plans.collect();
        Self { backend: &ops.backend, reference, plans, structs, sources_at: <_>::default() }
    }

    /// Writes a `from` that `dxtab check` refused in another way. False if the error is elsewhere.
    pub(super) fn avoid(&mut self, error: &Diagnostic, warnings: &mut Vec<Diagnostic>) -> bool {
        let place = error.labels.first().and_then(|label| self.sources_at.remove(&label.line));
        let Some((plan, source)) = place else { return false };
        let plan = &mut self.plans[plan];
        match &mut plan.sources[source] {
            Source::From { is_new: is_new @ false, .. }
                if error.notes.iter().any(|note| note.contains("new_intrinsics")) =>
            {
                *is_new = true;
            }
            other => {
                *other = Source::Row;
                let name = plan.intrinsic(&plan.op.intrinsics[source]);
                let warning =
                    plan.details.record.warning(format!("cannot have `{name}` as a `from`"));
                warnings.push(warning.note(&error.message));
            }
        }
        true
    }

    /// Says where the ordinary entries are not the whole truth.
    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings: Vec<_> = self.structs.warnings().collect();
        for plan in &self.plans {
            let record = plan.details.record;
            if let Some(wrapper) = plan.details.wrapper.filter(|_| !plan.result.ends_with("<T>")) {
                warnings.push(record.warning(format!(
                    "spells its overloads `{wrapper}*Ty`; the table has the scalars, to the same effect"
                )));
            }
            let own = plan.overrides(self.backend);
            let keys = [
                ("signature", own.signature.is_some()),
                ("overloads", own.overloads.is_some()),
                ("stages", own.stages.is_some()),
                ("attributes", own.attributes.is_some()),
                ("intrinsics", !own.intrinsics.is_empty()),
            ];
            let keys = joined(keys.iter().filter(|key| key.1).map(|key| key.0));
            if !keys.is_empty() {
                let warning = record.warning(format!("has what an op's entry cannot say: {keys}"));
                let section = format!("`[llvm.op.{}]` keeps it for LLVM's output", plan.name);
                warnings.push(warning.note(section + "; the entry comes as near as it can"));
            }
        }
        warnings
    }

    pub(super) fn write(&mut self, out: &mut Document) {
        let rows = self.plans.iter().flat_map(|plan| {
            let rows = plan.op.intrinsics.iter().zip(&plan.sources);
            let new =
                rows.filter(|(_, source)| matches!(source, Source::From { is_new: true, .. }));
            new.map(|(row, _)| plan.intrinsic(row))
        });
        out.flag("imported", true);
        out.strings_if_any("new_intrinsics", &Vec::from_iter(rows));
        self.structs.write(out);

        let mut classes: FxHashMap<&str, FxHashMap<_, (usize, usize)>> = FxHashMap::default();
        for (at, plan) in self.plans.iter().enumerate() {
            let forms = classes.entry(&plan.op.class).or_default();
            forms.entry(plan.declaration()).or_insert((0, usize::MAX - at)).0 += 1;
        }
        let released = self.reference.ops.iter().filter(|op| !op.is_experimental());
        let released: FxHashMap<_, _> =
            released.flat_map(|op| op.names().map(|name| (name, op.opcode))).collect();
        let mut sources_at = FxHashMap::default();
        for (at, plan) in self.plans.iter().enumerate() {
            // The most frequent declaration, and of those the first, is the class's.
            let forms = &classes[&*plan.op.class];
            let is_odd = forms.values().max() != forms.get(&plan.declaration());
            let moved = released.get(&*plan.name).filter(|&&opcode| opcode != plan.op.opcode);
            write_entry(plan, is_odd, moved.copied(), out);
            write_sources(plan, out, |line, source| sources_at.extend([(line, (at, source))]));
        }
        self.sources_at = sources_at;
        self.write_lists(out);
        self.plans.iter().for_each(|plan| write_overrides(plan, plan.overrides(self.backend), out));
    }

    fn write_lists(&self, out: &mut Document) {
        let Backend { versions, classes, types, attributes, stages, selectors, ops } = self.backend;
        out.section(&["llvm"], Some("Only `dxtab emit llvm-ops` reads what follows."));
        out.strings("versions", versions.iter().map(Release::to_string));
        for (key, list, usual) in [
            ("stages", stages, &llvm::STAGES[..]),
            ("attributes", attributes, &llvm::ATTRIBUTES),
            ("selectors", selectors, &llvm::SELECTORS),
        ] {
            if list != usual {
                out.strings(key, list);
            }
        }
        for (name, ty) in self.structs.renamed() {
            out.string(&format!("structs.{}", key(name)), ty);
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

/// `released` is the opcode that an op of this name has in DXIL, if that is another.
fn write_entry(plan: &Plan<'_>, is_odd: bool, released: Option<u32>, out: &mut Document) {
    let Plan { op, name, versions, .. } = plan;
    out.section(&["op", name], None);
    out.set("opcode", op.opcode);
    if let Some(released) = released {
        out.string(
            "opcode_exception",
            &format!("LLVM numbers it so, although DXIL has {released}."),
        );
    }
    if op.class != lower_first(name) {
        out.string("class", &op.class);
    }
    if is_odd {
        out.string("class_exception", "LLVM declares it unlike the rest of its class.");
    }
    out.prose("doc", plan.details.doc);
    if versions.since != Version::FIRST {
        out.string("since", &versions.since.to_string());
    }
    versions.before.into_iter().for_each(|before| out.string("before", &before.to_string()));
    let params = joined(plan.params.iter().map(|(name, ty)| format!("{name}: {ty}")));
    out.string("sig", &format!("({params}) -> {}", plan.result));

    let first = usize::from(versions.since.minor());
    if let Some(types) = plan.types.get(first) {
        out.strings("overloads.T", types.names());
        write_changes(plan, "T", &plan.types, |a, b| ScalarSet::without(a, b).names(), out);
    }
    let names = |stages: StageSet| stages.iter().map(|stage| stage.name().into()).collect();
    if plan.stages[first] != StageSet::ALL {
        out.strings("stages", names(plan.stages[first]));
    }
    write_changes(plan, "stages", &plan.stages, |a, b| names(a.without(b)), out);
    if plan.memory != Memory::Any {
        out.string("memory", plan.memory.name());
    }
    out.strings_if_any("flags", &Vec::from_iter(plan.flags.iter().map(|flag| flag.name())));
}

fn write_changes<T: Copy>(
    plan: &Plan<'_>,
    key: &str,
    sets: &[T],
    difference: impl Fn(T, T) -> Vec<String>,
    out: &mut Document,
) {
    for version in Version::all().filter(|&version| plan.versions.contains(version)).skip(1) {
        let at = usize::from(version.minor());
        let (old, new) = (sets[at - 1], sets[at]);
        out.strings_if_any(&format!("added.\"{version}\".{key}"), &difference(new, old));
        out.strings_if_any(&format!("removed.\"{version}\".{key}"), &difference(old, new));
    }
}

/// Writes one a line, and tells `placed` that line and the source's index.
fn write_sources(plan: &Plan<'_>, out: &mut Document, mut placed: impl FnMut(u32, usize)) {
    let is_alone = plan.sources.iter().filter(|source| **source != Source::Row).count() == 1;
    for (at, (row, source)) in plan.op.intrinsics.iter().zip(&plan.sources).enumerate() {
        let Source::From { pins, .. } = source else { continue };
        let name = plan.intrinsic(row);
        if is_alone && pins.is_empty() {
            out.string("from", name);
        } else {
            let pins = pins.iter().map(|(operand, value)| (&**operand, value.to_string()));
            out.set(&format!("from.{}", string(name)), inline_table(pins));
        }
        placed(out.lines, at);
    }
}

fn write_overrides(plan: &Plan<'_>, own: Overrides<'_>, out: &mut Document) {
    if own == Overrides::default() {
        return;
    }
    out.section(&["llvm", "op", &plan.name], None);
    own.name.into_iter().for_each(|name| out.string("name", name));
    own.signature.into_iter().for_each(|types| out.strings("signature", types));
    let list = |names: Vec<String>| format!("[{}]", joined(names.iter().map(|name| string(name))));
    let mut write_rows = |key, rows: Option<&Rows>| {
        let row = |(since, names): &(Release, BTreeSet<String>)| {
            let names = list(names.iter().cloned().collect());
            inline_table([("since", string(&since.to_string())), ("names", names)])
        };
        rows.into_iter().for_each(|rows| out.values(key, rows.iter().map(row).collect()));
    };
    write_rows("overloads", own.overloads);
    write_rows("stages", own.stages);
    write_rows("attributes", own.attributes);
    own.attributes_since
        .into_iter()
        .for_each(|since| out.string("attributes_since", &since.to_string()));
    let rows = own.intrinsics.iter().map(|row| {
        let operands = list(row.operands.iter().map(ToString::to_string).collect());
        let operands = (!row.operands.is_empty()).then_some(("operands", operands));
        inline_table([("name", string(plan.intrinsic(row)))].into_iter().chain(operands))
    });
    if !own.intrinsics.is_empty() {
        out.values("intrinsics", rows.collect());
    }
}
