//! Enums, structs and library-call policies.

use dxtab_codegen::catalog::words;
use dxtab_table::model::{
    Enum, EnumValue, Param, Policy, Replacement, Struct, Timeline, Versions, joined,
};
use dxtab_table::{StageSet, Table, Version};

use super::{Pair, Subject, by_name, set};

pub(super) fn compare(tables: Pair<&Table>) -> Vec<Subject> {
    let enums = tables.map(|table| table.enums.iter().map(|known| (&*known.name, known)));
    let structs = tables.map(|table| table.structs.iter().map(|known| (&*known.name, known)));
    let policies = tables.map(|table| table.policies.iter().map(|known| (&*known.target, known)));
    let mut subjects = by_name("enum", enums, compare_enums);
    subjects.extend(by_name("struct", structs, |subject, structs| {
        compare_structs(subject, tables.zip(structs))
    }));
    subjects.extend(by_name("target", policies, compare_policies));
    subjects
}

pub(super) fn compare_enums(subject: &mut Subject, enums: Pair<&Enum>) {
    subject.value("type", true, enums.map(|known| format!("i{}", known.bits)));
    if enums.old.flags != enums.new.flags {
        subject.say(
            "flags",
            enums.old.flags,
            if enums.old.flags { "its values no longer combine" } else { "its values now combine" },
        );
    }
    subject.members(
        "values",
        "the value",
        true,
        enums.map(|known| set(known.values.iter().map(|each| &each.name))),
    );
    for EnumValue { name, value: old } in enums.old.values.iter() {
        let Some(new) = enums.new.value(name) else { continue };
        let mut value = Subject::new("", name, None);
        value.value("value", true, Pair { old: *old, new });
        let needs = enums.map(|known| known.needs.iter().find(|need| need.name == *name));
        let versions =
            needs.map(|need| need.map_or(Versions::ALL, |need| Versions::since(need.since)));
        value.versions(versions.map(|versions| versions.iter().collect()));
        let stages = needs.map(|need| need.map_or(StageSet::ALL, |need| need.stages));
        let stages = stages.map(|stages| Timeline(vec![(Version::FIRST, stages)].into()));
        value.stages(&versions.common(), Pair { old: &stages.old, new: &stages.new });
        for change in value.changes {
            subject.say(change.field, change.breaking, format!("`{name}`: {}", change.message));
        }
    }
    let unrestricted = enums.map(|known| set(known.unrestricted));
    subject.members("unrestricted", "the unrestricted value", true, unrestricted);
    subject.doc(enums.map(|known| &*known.doc));
}

fn compare_structs(subject: &mut Subject, structs: Pair<(&Table, &Struct)>) {
    let layouts = structs.map(|(table, known)| {
        set(known.forms.iter().flat_map(|form| {
            let arguments =
                if form.types.is_empty() { vec![String::new()] } else { form.types.names() };
            arguments.into_iter().map(move |argument| {
                let name = form.ir_name.replace("{T}", &argument);
                let vars = [argument];
                let field = |field: &Param| words::pattern(table, field.ty, &vars, &[]);
                let precision = form.precision.map(|only| format!(" at {} precision", only.name()));
                format!(
                    "%{name} {{ {} }}{}",
                    joined(form.fields.iter().map(field)),
                    precision.unwrap_or_default()
                )
            })
        }))
    });
    subject.members("layout", "the layout", true, layouts);
    let names = structs.map(|(_, known)| {
        set(known.forms.iter().flat_map(|form| form.fields.iter().map(|field| &field.name)))
    });
    subject.members("fields", "the field name", false, names);
    let forms = structs.old.1.forms.iter().zip(structs.new.1.forms.iter());
    let moves = forms.filter(|(old, new)| old.types == new.types).flat_map(|(old, new)| {
        old.fields.iter().enumerate().filter_map(|(from, field)| {
            let to = new.fields.iter().position(|other| other.name == field.name)?;
            (from != to).then(|| format!("field `{}` moved from {from} to {to}", field.name))
        })
    });
    set(moves).into_iter().for_each(|message| subject.say("fields", true, message));
    subject.doc(structs.map(|(_, known)| &*known.doc));
}

fn compare_policies(subject: &mut Subject, policies: Pair<&Policy>) {
    let missing = policies.map(|policy| {
        set(policy.missing_functions().map(|(name, _, intrinsic)| match intrinsic {
            Some(intrinsic) => format!("{name} (llvm.{intrinsic})"),
            None => name,
        }))
    });
    subject.members("missing", "the entry for the missing function", false, missing);
    let native = policies.map(|policy| {
        set(policy.native.iter().map(|form| match &form.replacement {
            Replacement::Call(native) => format!("{}/{} → {native}", form.function, form.operands),
            Replacement::Split(first, second) => format!("{} → {first}, {second}", form.function),
        }))
    });
    subject.members("native", "the native form", true, native);
    subject.doc(policies.map(|policy| &*policy.doc));
}
