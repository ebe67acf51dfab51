//! Sets of versions, stages and types, in words.

use dxtab_table::model::{
    HandleType, LenVar, List, Op, ScalarSet, Timeline, Type, TypeSet, TypeVar, joined,
};
use dxtab_table::{StageSet, Table, Version};

use crate::resolve::signature::spell;

/// `6.2 and later`, `6.0 to 6.5` or `6.3`. The versions are in order.
pub fn models(versions: &[Version]) -> String {
    if versions.is_empty() {
        return "none".into();
    }
    let runs = versions.chunk_by(|a, b| a.minor() + 1 == b.minor());
    joined(runs.map(|run| {
        let first = run[0];
        let last = run[run.len() - 1];
        if last == Version::LAST {
            format!("{} and later", first.shader_model())
        } else if first == last {
            first.shader_model().to_string()
        } else {
            format!("{} to {}", first.shader_model(), last.shader_model())
        }
    }))
}

/// `all`, `all but pixel` or `compute, mesh`.
pub fn stages(stages: StageSet) -> String {
    match StageSet::ALL.without(stages) {
        StageSet::NONE => "all".into(),
        StageSet::ALL => "none".into(),
        others if others.iter().count() <= 3 => format!("all but {others}"),
        _ => stages.to_string(),
    }
}

/// For example `f16, f32; vectors of f32`.
pub fn types(types: TypeSet) -> String {
    let mut parts = Vec::new();
    if !types.scalars.is_empty() {
        parts.push(scalars(types.scalars));
    }
    if !types.vectors.is_empty() {
        parts.push(format!("vectors of {}", scalars(types.vectors)));
    }
    if types.udt {
        parts.push("a user's struct".into());
    }
    if types.object {
        parts.push("an object".into());
    }
    parts.join("; ")
}

fn scalars(set: ScalarSet) -> String {
    joined(set.names().iter().map(|name| match name.as_str() {
        "AnyInt" => "any integer",
        "OddInt" => "integers of other widths",
        name => name,
    }))
}

/// The names of the shader flags among these bits.
pub fn flag_names(table: &Table, bits: u64) -> impl Iterator<Item = &str> {
    let flags = table.enum_named(Op::SHADER_FLAGS).into_iter().flat_map(|all| all.values.iter());
    let set = flags.filter(move |flag| flag.value != 0 && bits & flag.value == flag.value);
    set.map(|flag| &*flag.name)
}

/// The name of each flag that the op sets only under a condition, and that condition.
pub fn conditional_flags<'t>(
    table: &'t Table,
    op: &'t Op,
) -> impl Iterator<Item = (&'t str, &'t str)> {
    op.conditional_flags.iter().flat_map(move |each| {
        flag_names(table, each.flag).map(move |name| (name, &*each.condition.text))
    })
}

/// The names of the kinds of resource that a type of handle can stand for.
pub fn kinds<'t>(table: &'t Table, handle: &'t HandleType) -> impl Iterator<Item = &'t str> {
    handle.kinds.iter().filter_map(|&number| table.resource_kind(number)).map(|kind| &*kind.name)
}

/// Decimal, or hexadecimal for the experimental opcodes, whose top bit is set.
pub fn opcode(opcode: u32) -> String {
    if opcode.cast_signed() < 0 { format!("{opcode:#010X}") } else { opcode.to_string() }
}

/// The values of each key, with keys in the order of their first appearance.
pub fn grouped<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// Turns a set for each version into groups of members that are there in the same versions.
pub fn by_version<M: PartialEq, S: IntoIterator<Item = M>>(
    sets: impl IntoIterator<Item = (Version, S)>,
) -> Vec<(Vec<Version>, Vec<M>)> {
    let mut pairs = Vec::new();
    for (version, set) in sets {
        pairs.extend(set.into_iter().map(|member| (member, version)));
    }
    let versions_by_member = grouped(pairs);
    grouped(versions_by_member.into_iter().map(|(member, versions)| (versions, member)))
}

/// [`by_version`] for sets of types.
pub fn types_by_version(
    sets: impl IntoIterator<Item = (Version, TypeSet)>,
) -> Vec<(TypeSet, Vec<Version>)> {
    let mut groups: Vec<(TypeSet, Vec<Version>)> = Vec::new();
    for (version, set) in sets {
        // Each group splits into the types that this version has too, and those that it lacks.
        let mut split = Vec::new();
        let mut unseen = set;
        for (types, versions) in groups {
            unseen = unseen.without(types);
            let mut extended = versions.clone();
            extended.push(version);
            split.push((types.intersection(set), extended));
            split.push((types.without(set), versions));
        }
        split.push((unseen, vec![version]));
        split.retain(|(types, _)| !types.is_empty());
        groups = split;
    }
    groups
}

/// A signature's type as a table spells it, given the names of the signature's variables.
pub fn pattern(table: &Table, ty: Type, vars: &[String], lens: &[String]) -> String {
    let var =
        |name: &String| TypeVar { name: name.clone().into(), types: Timeline(List::default()) };
    let len = |name: &String| LenVar::new(name.clone(), List::default());
    let vars: Vec<_> = vars.iter().map(var).collect();
    let lens: Vec<_> = lens.iter().map(len).collect();
    spell(table, &vars, &lens, ty)
}
