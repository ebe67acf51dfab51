//! Kinds of resource, types of handle, native lowerings, requirements and shader flags.

use std::collections::BTreeSet;

use dxtab_codegen::catalog::words;
use dxtab_table::Table;
use dxtab_table::model::{
    HandleType, NativeFacts, Op, Requirement, RequirementScope, ResourceKindFacts, ShaderFlagFacts,
    joined,
};

use super::{Pair, Subject, by_name, set};

pub(super) fn compare(tables: Pair<&Table>) -> Vec<Subject> {
    let kinds = tables.map(|table| table.resource_kinds.iter().map(|kind| (&*kind.name, kind)));
    let mut subjects = by_name("resource", kinds, compare_kinds);

    let handles = tables.map(|table| table.handle_types.iter().map(|each| (&*each.name, each)));
    subjects.extend(by_name("handle", handles, |subject, handles| {
        compare_handles(subject, tables.zip(handles));
    }));

    let natives = tables.map(|table| table.natives.iter().map(|each| (each.native.name(), each)));
    subjects.extend(by_name("native", natives, compare_natives));

    let flags = tables.map(|table| {
        let facts = table.shader_flags.iter();
        facts
            .flat_map(move |each| words::flag_names(table, each.flag).map(move |name| (name, each)))
    });
    subjects.extend(by_name("shader flag", flags, |subject, flags| {
        compare_flags(subject, tables.zip(flags));
    }));

    let mut resources = Subject::new("requirement", "resources", None);
    let requirements = tables.map(|table| {
        let all = table.requirements.iter();
        all.filter(|each| each.scope == RequirementScope::Resources).collect()
    });
    compare_requirements(&mut resources, tables, requirements);
    subjects.push(resources);
    subjects
}

/// What an op says about its operands' roles, and its conditions.
pub(super) fn compare_op(subject: &mut Subject, tables: Pair<&Table>, ops: Pair<&Op>) {
    if ops.old.params.len() == ops.new.params.len() {
        for (old, new) in ops.old.params.iter().zip(&*ops.new.params) {
            let change = match (old.role, new.role) {
                (None, Some(role)) => format!("gains the role `{}`", role.name()),
                (Some(role), None) => format!("loses the role `{}`", role.name()),
                (Some(was), Some(role)) if was != role => {
                    format!("has the role `{}`, not `{}`", role.name(), was.name())
                }
                _ => continue,
            };
            let is_breaking = old.role.is_some() && tables.old.describes_resources();
            subject.say("roles", is_breaking, format!("`{}` {change}", new.name));
        }
    }
    let max_result = ops.map(|op| op.max_result.map_or("none".into(), |max| max.to_string()));
    subject.value("max_result", false, max_result);

    let ops = tables.zip(ops);
    let conditional = ops.map(|(table, op)| {
        let flags = words::conditional_flags(table, op);
        set(flags.map(|(name, condition)| format!("{name} if {condition}")))
    });
    subject.members("shader_flags", "the shader flag", false, conditional);
    let cleared = ops.map(|(table, op)| set(words::flag_names(table, op.clears_shader_flags)));
    subject.members("clears_shader_flags", "the clearing of", false, cleared);
    let requirements = ops.map(|(table, op)| op.requires.iter().map(|&id| &table[id]).collect());
    compare_requirements(subject, tables, requirements);
}

fn compare_requirements(
    subject: &mut Subject,
    tables: Pair<&Table>,
    requirements: Pair<Vec<&Requirement>>,
) {
    let Pair { old, new } = requirements;
    // A table that describes no resources is lowered with the built-in requirements anyway.
    let is_breaking = tables.old.describes_resources();
    let old_conditions: BTreeSet<_> = old.iter().map(|each| &each.condition.text).collect();
    let new_conditions: BTreeSet<_> = new.iter().map(|each| &each.condition.text).collect();
    for condition in new_conditions.difference(&old_conditions) {
        subject.say("requires", is_breaking, format!("now requires `{condition}`"));
    }
    for condition in old_conditions.difference(&new_conditions) {
        subject.say("requires", false, format!("no longer requires `{condition}`"));
    }
    for now in new {
        let condition = &now.condition.text;
        if let Some(was) = old.iter().find(|was| was.condition.text == *condition)
            && (was.message.text != now.message.text || was.help != now.help)
        {
            subject.say("requires", false, format!("the message for `{condition}` changed"));
        }
    }
}

fn compare_kinds(subject: &mut Subject, kinds: Pair<&ResourceKindFacts>) {
    let classes = kinds.map(|kind| joined(kind.classes.iter().map(|class| class.name())));
    subject.value("classes", true, classes);
    subject.value("contents", true, kinds.map(|kind| kind.contents.name()));
    subject.value("coordinates", true, kinds.map(|kind| kind.coordinates));
    subject.value("offsets", true, kinds.map(|kind| kind.offsets));
    subject.value("gradients", true, kinds.map(|kind| kind.gradients));
    subject.value("dimensions", true, kinds.map(|kind| kind.dimensions));
    subject.value("texture", true, kinds.map(|kind| kind.texture));
    subject.value("array", true, kinds.map(|kind| kind.array));
    subject.value("multisampled", true, kinds.map(|kind| kind.multisampled));
}

fn compare_handles(subject: &mut Subject, handles: Pair<(&Table, &HandleType)>) {
    let kinds = handles.map(|(table, handle)| set(words::kinds(table, handle)));
    subject.members("kinds", "the kind", true, kinds);
    let handles = handles.map(|(_, handle)| handle);
    let arguments = handles.map(|handle| joined(handle.arguments.iter().map(|each| each.name())));
    subject.value("arguments", true, arguments);
    subject.doc(handles.map(|handle| &*handle.doc));
}

fn compare_natives(subject: &mut Subject, natives: Pair<&NativeFacts>) {
    let signatures = natives.map(|native| set(native.signatures.iter().map(|each| &each.text)));
    subject.members("sigs", "the signature", true, signatures);
    subject.value("memory", false, natives.map(|native| native.memory.name()));
    subject.doc(natives.map(|native| &*native.doc));
}

fn compare_flags(subject: &mut Subject, flags: Pair<(&Table, &ShaderFlagFacts)>) {
    let feature = flags.map(|(_, flag)| flag.feature.map_or("none".into(), |bit| bit.to_string()));
    subject.value("feature", true, feature);
    let with = flags.map(|(table, flag)| joined(words::flag_names(table, flag.with)));
    subject.value("with", true, with);
    let unless = flags.map(|(table, flag)| joined(words::flag_names(table, flag.unless)));
    subject.value("unless", true, unless);
    subject.value("validator", false, flags.map(|(_, flag)| flag.validator));
}
