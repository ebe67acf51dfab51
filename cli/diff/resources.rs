//! Compares kinds of resource, types of handle, native lowerings, requirements and shader flags.

use std::collections::BTreeSet;

use dxtab_codegen::catalog::words;
use dxtab_table::Table;
use dxtab_table::model::{
    HandleType, NativeFacts, Op, Requirement, RequirementScope, ResourceKindFacts, ShaderFlagFacts,
    joined,
};

use super::pair::{Pair, set};
use super::subject::Impact::{self, Breaking, Compatible};
use super::subject::{Subject, compare_by_name};

pub(super) fn compare(tables: Pair<&Table>) -> Vec<Subject> {
    let kinds = tables.map(|table| table.resource_kinds.iter().map(|kind| (&*kind.name, kind)));
    let mut subjects = compare_by_name("resource", kinds, compare_kinds);

    let handles = tables.map(|table| table.handle_types.iter().map(|ty| (&*ty.name, ty)));
    subjects.extend(compare_by_name("handle", handles, |subject, handles| {
        compare_handles(subject, tables, handles);
    }));

    let natives = tables.map(|table| table.natives.iter().map(|it| (it.native.name(), it)));
    subjects.extend(compare_by_name("native", natives, compare_natives));

    subjects.extend(compare_by_name("shader flag", tables.map(named_flags), |subject, flags| {
        compare_flags(subject, tables, flags);
    }));

    let mut resources = Subject::new("requirement", "resources", None);
    let requirements = tables.map(|table| {
        let all = table.requirements.iter();
        all.filter(|requirement| requirement.scope == RequirementScope::Resources).collect()
    });
    compare_requirements(&mut resources, tables, requirements);
    subjects.push(resources);
    subjects
}

fn named_flags(table: &Table) -> impl Iterator<Item = (&str, &ShaderFlagFacts)> {
    let flags = table.shader_flags.iter();
    flags.flat_map(|facts| words::flag_names(table, facts.flag).map(move |name| (name, facts)))
}

/// Compares the roles of an op's operands, its shader flags and its requirements.
pub(super) fn compare_op(subject: &mut Subject, tables: Pair<&Table>, ops: Pair<&Op>) {
    compare_roles(subject, tables.old, ops);
    let max_result = ops.map(|op| or_none(op.max_result));
    subject.compare_value("max_result", Compatible, max_result);

    let ops = tables.zip(ops);
    let conditional = ops.map(|(table, op)| {
        let flags = words::conditional_flags(table, op);
        set(flags.map(|(name, condition)| format!("{name} if {condition}")))
    });
    subject.compare_sets("shader_flags", "the shader flag", Compatible, conditional);
    let cleared = ops.map(|(table, op)| set(words::flag_names(table, op.clears_shader_flags)));
    subject.compare_sets("clears_shader_flags", "the clearing of", Compatible, cleared);
    let requirements = ops.map(|(table, op)| op.requires.iter().map(|&id| &table[id]).collect());
    compare_requirements(subject, tables, requirements);
}

fn compare_roles(subject: &mut Subject, old_table: &Table, ops: Pair<&Op>) {
    if ops.old.params.len() != ops.new.params.len() {
        return;
    }
    for (old, new) in ops.old.params.iter().zip(&*ops.new.params) {
        let change = match (old.role, new.role) {
            (None, Some(role)) => format!("gains the role `{}`", role.name()),
            (Some(role), None) => format!("loses the role `{}`", role.name()),
            (Some(old_role), Some(role)) if old_role != role => {
                format!("has the role `{}`, not `{}`", role.name(), old_role.name())
            }
            _ => continue,
        };
        let impact = Impact::breaking_if(old.role.is_some() && old_table.describes_resources());
        subject.report("roles", impact, format!("`{}` {change}", new.name));
    }
}

fn compare_requirements(
    subject: &mut Subject,
    tables: Pair<&Table>,
    requirements: Pair<Vec<&Requirement>>,
) {
    let conditions: Pair<BTreeSet<_>> =
        requirements.as_ref().map(|list| set(list.iter().map(|it| &it.condition.text)));
    let Pair { old: dropped, new: added } = conditions.without_common();
    // A table that describes no resources is lowered with the built-in requirements anyway.
    let of_addition = Impact::breaking_if(tables.old.describes_resources());
    for condition in added {
        subject.report("requires", of_addition, format!("now requires `{condition}`"));
    }
    for condition in dropped {
        subject.report("requires", Compatible, format!("no longer requires `{condition}`"));
    }
    for new in requirements.new {
        let condition = &new.condition.text;
        if let Some(old) = requirements.old.iter().find(|old| old.condition.text == *condition)
            && (old.message.text != new.message.text || old.help != new.help)
        {
            let message = format!("the message for `{condition}` changed");
            subject.report("requires", Compatible, message);
        }
    }
}

fn compare_kinds(subject: &mut Subject, kinds: Pair<&ResourceKindFacts>) {
    let classes = kinds.map(|kind| joined(kind.classes.iter().map(|class| class.name())));
    subject.compare_value("classes", Breaking, classes);
    subject.compare_value("contents", Breaking, kinds.map(|kind| kind.contents.name()));
    subject.compare_value("coordinates", Breaking, kinds.map(|kind| kind.coordinates));
    subject.compare_value("offsets", Breaking, kinds.map(|kind| kind.offsets));
    subject.compare_value("gradients", Breaking, kinds.map(|kind| kind.gradients));
    subject.compare_value("dimensions", Breaking, kinds.map(|kind| kind.dimensions));
    subject.compare_value("texture", Breaking, kinds.map(|kind| kind.texture));
    subject.compare_value("array", Breaking, kinds.map(|kind| kind.array));
    subject.compare_value("multisampled", Breaking, kinds.map(|kind| kind.multisampled));
}

fn compare_handles(subject: &mut Subject, tables: Pair<&Table>, handles: Pair<&HandleType>) {
    let kinds = tables.zip(handles).map(|(table, handle)| set(words::kinds(table, handle)));
    subject.compare_sets("kinds", "the kind", Breaking, kinds);
    let arguments = handles.map(|handle| joined(handle.arguments.iter().map(|it| it.name())));
    subject.compare_value("arguments", Breaking, arguments);
    subject.compare_doc(handles.map(|handle| &handle.doc));
}

fn compare_natives(subject: &mut Subject, natives: Pair<&NativeFacts>) {
    let signatures = natives.map(|native| set(native.signatures.iter().map(|it| &it.text)));
    subject.compare_sets("sigs", "the signature", Breaking, signatures);
    subject.compare_value("memory", Compatible, natives.map(|native| native.memory.name()));
    subject.compare_doc(natives.map(|native| &native.doc));
}

fn compare_flags(subject: &mut Subject, tables: Pair<&Table>, flags: Pair<&ShaderFlagFacts>) {
    subject.compare_value("feature", Breaking, flags.map(|flag| or_none(flag.feature)));
    let with = tables.zip(flags).map(|(table, flag)| joined(words::flag_names(table, flag.with)));
    subject.compare_value("with", Breaking, with);
    let unless =
        tables.zip(flags).map(|(table, flag)| joined(words::flag_names(table, flag.unless)));
    subject.compare_value("unless", Breaking, unless);
    subject.compare_value("validator", Compatible, flags.map(|flag| flag.validator));
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}
