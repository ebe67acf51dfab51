//! The resolved table as JSON, for programs in other languages. `docs/json.md` describes it.

use dxtab_table::model::{
    Body, Builtin, Enum, Form, HandleType, Lengths, NativeFacts, Op, Param, Requirement,
    RequirementScope, ResourceKindFacts, Rule, Semantic, ShaderFlagFacts, Struct, Table, Text,
    Timeline, Type, TypeSet, TypeVar, Versions,
};
use dxtab_table::source_type::ElementSet;
use dxtab_table::{StageSet, Version};
use serde_json::{Map, Value};

use crate::catalog::{semantics, words};
use crate::resolve::signature::spell;

/// The version of this JSON's layout. Fields may be added without changing it.
const FORMAT: u32 = 1;

/// Like `json!` for one object, but it moves the values in; `json!` would copy each tree.
macro_rules! object {
    ({ $($key:literal: $value:expr),* $(,)? }) => {
        Value::Object(Map::from_iter([$(($key.to_owned(), Value::from($value))),*]))
    };
}

fn texts(list: &[Text]) -> Value {
    list.iter().map(|text| &**text).collect()
}

pub(super) fn render(table: &Table) -> String {
    let reserved = table.reserved.iter().map(|slot| {
        (slot.opcode, object!({ "name": &*slot.name, "opcode": slot.opcode, "class": "reserved", "reserved": true }))
    });
    let mut slots: Vec<_> =
        table.ops.iter().map(|each| (each.opcode, op(table, each))).chain(reserved).collect();
    slots.sort_by_key(|(opcode, _)| *opcode);
    let sections: [(&str, Vec<Value>); _] = [
        ("ops", slots.into_iter().map(|(_, slot)| slot).collect()),
        ("enums", table.enums.iter().map(enumeration).collect()),
        ("structs", table.structs.iter().map(|each| structure(table, each)).collect()),
        ("semantics", table.semantics.iter().map(|each| semantic(table, each)).collect()),
        ("resources", table.resource_kinds.iter().map(resource_kind).collect()),
        ("handles", table.handle_types.iter().map(|each| handle_type(table, each)).collect()),
        ("natives", table.natives.iter().map(native).collect()),
        ("resource_requirements", resource_requirements(table)),
        ("shader_flags", table.shader_flags.iter().map(|each| shader_flag(table, each)).collect()),
        ("rules", table.rules.iter().map(|each| rule(table, each)).collect()),
        ("builtins", table.builtins.iter().map(|each| builtin(table, each)).collect()),
    ];
    // One entry a line keeps the file small, and its diffs readable.
    let sections = sections.map(|(name, entries)| {
        let line = |entry| serde_json::to_string(&entry).expect("a value is always JSON");
        let lines: Vec<_> = entries.into_iter().map(line).collect();
        let indent = if lines.is_empty() { "" } else { "\n    " };
        format!(",\n  \"{name}\": [{indent}{}\n  ]", lines.join(",\n    "))
    });
    let newest = table.newest_version();
    format!(
        "{{\n  \"format\": {FORMAT},\n  \"newest_version\": \"{newest}\"{}\n}}\n",
        sections.concat()
    )
}

fn semantic(table: &Table, semantic: &Semantic) -> Value {
    let points = semantic.uses.iter().map(|known| {
        let place = object!({
            "interpretation": known.interpretation.name(),
            "shader_flags": known.shader_flags,
        });
        (known.point.name().to_owned(), place)
    });
    let part_values = semantic.part_values.iter();
    let part_values = part_values.map(|it| object!({ "domain": it.domain, "rows": &*it.rows }));
    object!({
        "name": &*semantic.name,
        "kind": semantic.kind,
        "doc": &*semantic.doc,
        "hlsl": Some(&*semantic.hlsl).filter(|hlsl| !hlsl.is_empty()),
        "since": semantic.since.to_string(),
        "types": semantics::type_names(table, semantic),
        "columns": semantic.columns,
        "op": semantic.op.map(|op| &*table[op].name),
        "part_values": part_values.collect::<Vec<_>>(),
        "at": Map::from_iter(points),
    })
}

fn op(table: &Table, op: &Op) -> Value {
    let spell = |ty| spell(table, &op.vars, &[], ty);
    let conditional_flags = words::conditional_flags(table, op)
        .map(|(name, condition)| (name.to_owned(), Value::from(condition)));
    object!({
        "name": &*op.name,
        "opcode": op.opcode,
        "class": &*op.class,
        "class_exception": op.class_exception.as_deref(),
        "aliases": texts(&op.aliases),
        "subject": &*op.subject,
        "doc": &*op.doc,
        "sig": &*op.sig,
        "params": op.params.iter().map(|each| param(table, each, spell)).collect::<Value>(),
        "result": spell(op.result),
        "result_unsigned": op.result_unsigned,
        "overloads": overloads(&op.vars),
        "memory": op.memory.name(),
        "flags": op.flags.iter().map(|flag| flag.name()).collect::<Value>(),
        "shader_flags": words::flag_names(table, op.shader_flags).collect::<Value>(),
        "conditional_shader_flags": conditional_flags.collect::<Map<_, _>>(),
        "clears_shader_flags": words::flag_names(table, op.clears_shader_flags).collect::<Value>(),
        "requires": op.requires.iter().map(|&id| requirement(&table[id])).collect::<Value>(),
        "max_result": op.max_result,
        "versions": versions(op.versions),
        "stages": stage_timeline(&op.stages),
    })
}

fn param(table: &Table, param: &Param, spell: impl Fn(Type) -> String) -> Value {
    object!({
        "name": &*param.name,
        "type": spell(param.ty),
        "unsigned": param.unsigned,
        "constant": param.constant,
        "enum": param.values.map(|id| &*table[id].name),
        "max": param.max,
        "role": param.role.map(|role| role.name()),
    })
}

fn requirement(requirement: &Requirement) -> Value {
    object!({
        "that": &*requirement.condition.text,
        "else": &*requirement.message.text,
        "help": requirement.help.as_deref(),
    })
}

fn resource_requirements(table: &Table) -> Vec<Value> {
    let all = table.requirements.iter();
    all.filter(|each| each.scope == RequirementScope::Resources).map(requirement).collect()
}

fn resource_kind(kind: &ResourceKindFacts) -> Value {
    object!({
        "name": &*kind.name,
        "number": kind.number,
        "classes": kind.classes.iter().map(|class| class.name()).collect::<Value>(),
        "contents": kind.contents.name(),
        "coordinates": kind.coordinates,
        "offsets": kind.offsets,
        "gradients": kind.gradients,
        "dimensions": kind.dimensions,
        "texture": kind.texture,
        "array": kind.array,
        "multisampled": kind.multisampled,
    })
}

fn handle_type(table: &Table, handle: &HandleType) -> Value {
    object!({
        "name": &*handle.name,
        "doc": &*handle.doc,
        "kinds": words::kinds(table, handle).collect::<Value>(),
        "arguments": handle.arguments.iter().map(|argument| argument.name()).collect::<Value>(),
    })
}

fn native(facts: &NativeFacts) -> Value {
    object!({
        "name": facts.native.name(),
        "doc": &*facts.doc,
        "sigs": facts.signatures.iter().map(|signature| &*signature.text).collect::<Value>(),
        "memory": facts.memory.name(),
    })
}

fn shader_flag(table: &Table, facts: &ShaderFlagFacts) -> Value {
    object!({
        "name": words::flag_names(table, facts.flag).next(),
        "feature": facts.feature,
        "with": words::flag_names(table, facts.with).collect::<Value>(),
        "unless": words::flag_names(table, facts.unless).collect::<Value>(),
        "validator": version(facts.validator),
    })
}

fn version(version: Version) -> Value {
    version.to_string().into()
}

fn versions(versions: Versions) -> Value {
    object!({ "since": version(versions.since), "before": versions.before.map(version) })
}

fn stages(set: StageSet) -> Value {
    set.iter().map(|stage| stage.name()).collect()
}

fn stage_timeline(timeline: &Timeline<StageSet>) -> Value {
    timeline
        .iter()
        .map(|(since, set)| object!({ "since": version(since), "stages": stages(set) }))
        .collect()
}

fn types(set: TypeSet) -> Value {
    set.names().into()
}

fn overloads(vars: &[TypeVar]) -> Value {
    let timeline = |var: &TypeVar| -> Value {
        var.types
            .iter()
            .map(|(since, set)| object!({ "since": version(since), "types": types(set) }))
            .collect()
    };
    vars.iter().map(|var| object!({ "name": &*var.name, "versions": timeline(var) })).collect()
}

fn enumeration(each: &Enum) -> Value {
    let needs = each.needs.iter().map(|need| {
        (
            need.name.to_string(),
            object!({ "since": version(need.since), "stages": stages(need.stages) }),
        )
    });
    object!({
        "name": &*each.name,
        "doc": &*each.doc,
        "type": format!("i{}", each.bits),
        "flags": each.flags,
        "values": each.values.iter().map(|value| (value.name.to_string(), value.value.into())).collect::<Map<_, _>>(),
        "needs": needs.collect::<Map<_, _>>(),
        "unrestricted": each.unrestricted,
    })
}

fn structure(table: &Table, each: &Struct) -> Value {
    let argument = [TypeVar { name: "T".into(), types: Timeline(Vec::new().into()) }];
    let forms = each.forms.iter().map(|form| {
        let fields = form.fields.iter().map(
            |field| object!({ "name": &*field.name, "type": spell(table, &argument, &[], field.ty) }),
        );
        object!({
            "name": &*form.ir_name,
            "types": types(form.types),
            "precision": form.precision.map(|precision| precision.name()),
            "fields": fields.collect::<Value>(),
        })
    });
    object!({ "name": &*each.name, "doc": &*each.doc, "forms": forms.collect::<Value>() })
}

fn rule(table: &Table, rule: &Rule) -> Value {
    let spell = |ty| spell(table, &rule.vars, &rule.lens, ty);
    let mut ops: Vec<_> = rule.ops().collect();
    ops.sort_unstable();
    ops.dedup();
    let (kind, text) = match &rule.body {
        Body::Direct(_, formula) => ("op", &*formula.text),
        Body::Formula(formula) => ("formula", &*formula.text),
        Body::Native(native, _) => ("native", native.name()),
        Body::Refused(reason) => ("refused", &**reason),
    };
    object!({
        "intrinsic": &*rule.intrinsic,
        "doc": &*rule.doc,
        "sig": &*rule.sig,
        "params": rule.params.iter().map(|each| param(table, each, spell)).collect::<Value>(),
        "results": rule.results.iter().copied().map(spell).collect::<Value>(),
        "overloads": overloads(&rule.vars),
        "lengths": rule.lens.iter().map(|var| object!({ "name": &*var.name, "lengths": &*var.lengths })).collect::<Value>(),
        "versions": versions(rule.versions),
        "kind": kind,
        "lower": text,
        "ops": ops.into_iter().map(|op| &*table[op].name).collect::<Value>(),
        "domain": rule.domain.as_ref().map(|domain| &*domain.text),
        "approximate": rule.approximate,
    })
}

fn builtin(table: &Table, builtin: &Builtin) -> Value {
    object!({
        "name": &*builtin.name,
        "doc": &*builtin.doc,
        "hlsl": builtin.hlsl.as_deref(),
        "in_clang": builtin.in_clang,
        "languages": &*builtin.languages,
        "attributes": texts(&builtin.attributes),
        "convergent": builtin.convergent,
        "derived_from": builtin.derived_from.map(|op| &*table[op].name),
        "versions": versions(builtin.versions),
        "stages": stage_timeline(&builtin.stages),
        "forms": builtin.forms.iter().map(|each| form(table, each)).collect::<Value>(),
    })
}

fn form(table: &Table, form: &Form) -> Value {
    let names = |set: ElementSet| set.iter().map(|element| element.name()).collect::<Value>();
    let params = form.params.iter().map(|param| {
        object!({
            "name": &*param.name,
            "type": form.spell(param.ty),
            "passing": param.passing.name(),
            "constant": param.constant,
            "enum": param.values.map(|id| &*table[id].name),
            "max": param.max,
        })
    });
    let overloads = form.vars.iter().map(|var| {
        let each = var.elements.iter().map(|(since, set)| object!({ "since": version(since), "types": names(set) }));
        object!({ "name": &*var.name, "versions": each.collect::<Value>(), "also_in_c": names(var.also_in_c) })
    });
    let lowerings = form.lowerings.iter().map(|(keys, rule)| {
        object!({ "types": names(*keys), "lower": rule.formula().map_or(&*rule.intrinsic, |formula| &formula.text) })
    });
    object!({
        "sig": &*form.sig,
        "params": params.collect::<Value>(),
        "result": form.result.map_or("void".into(), |ty| form.spell(ty)),
        "overloads": overloads.collect::<Value>(),
        "lengths": match &form.lengths {
            Lengths::Any => Value::from("any"),
            Lengths::Vectors => Value::from("vectors"),
            Lengths::Listed(lengths) => Value::from(&**lengths),
        },
        "lowerings": lowerings.collect::<Value>(),
    })
}
