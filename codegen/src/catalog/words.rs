//! Sets of versions, stages and types, in words.

use dxtab_table::model::{
    HandleType, LenVar, List, Op, ScalarSet, Timeline, Type, TypeSet, TypeVar, joined,
};
use dxtab_table::{StageSet, Table, Version};

use crate::resolve::signature::spell;

/// `6.2 and later`, `6.0 to 6.5` or `6.3`. The versions are in order.
pub fn models(versions: &[Version]) -> String {
    let runs = versions.chunk_by(|a, b| a.minor() + 1 == b.minor());
    let words = joined(runs.map(|run| {
        let (first, last) = (run[0].shader_model(), run[run.len() - 1]);
        match run.len() {
            _ if last == Version::LAST => format!("{first} and later"),
            1 => first.to_string(),
            _ => format!("{first} to {}", last.shader_model()),
        }
    }));
    if words.is_empty() { "none".into() } else { words }
}

pub fn stages(stages: StageSet) -> String {
    match StageSet::ALL.without(stages) {
        StageSet::NONE => "all".into(),
        StageSet::ALL => "none".into(),
        others if others.iter().count() <= 3 => format!("all but {others}"),
        _ => stages.to_string(),
    }
}

pub fn types(types: TypeSet) -> String {
    let scalars = |set: ScalarSet| {
        let name = |name: String| match name.as_str() {
            "AnyInt" => "any integer".into(),
            "OddInt" => "integers of other widths".into(),
            _ => name,
        };
        joined(set.names().into_iter().map(name))
    };
    let parts = [
        (!types.scalars.is_empty()).then(|| scalars(types.scalars)),
        (!types.vectors.is_empty()).then(|| format!("vectors of {}", scalars(types.vectors))),
        types.udt.then(|| "a user's struct".into()),
        types.object.then(|| "an object".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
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
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// Turns a set for each version into groups of members that are there in the same versions.
pub fn by_version<M: PartialEq, S: IntoIterator<Item = M>>(
    sets: impl IntoIterator<Item = (Version, S)>,
) -> Vec<(Vec<Version>, Vec<M>)> {
    let pairs = sets
        .into_iter()
        .flat_map(|(version, set)| set.into_iter().map(move |member| (member, version)));
    grouped(grouped(pairs).into_iter().map(|(member, versions)| (versions, member)))
}

/// [`by_version`] for sets of types.
pub fn types_by_version(
    sets: impl IntoIterator<Item = (Version, TypeSet)>,
) -> Vec<(TypeSet, Vec<Version>)> {
    let mut groups: Vec<(TypeSet, Vec<Version>)> = Vec::new();
    for (version, set) in sets {
        let new = groups.iter().fold(set, |rest, group| rest.without(group.0));
        let split = |(types, versions): (TypeSet, Vec<Version>)| {
            [
                (types.intersection(set), [&versions[..], &[version]].concat()),
                (types.without(set), versions),
            ]
        };
        let all = groups.into_iter().flat_map(split).chain([(new, vec![version])]);
        groups = all.filter(|group| !group.0.is_empty()).collect();
    }
    groups
}

/// A signature's type as a table spells it, given the names of the signature's variables.
pub fn pattern(table: &Table, ty: Type, vars: &[String], lens: &[String]) -> String {
    let var =
        |name: &String| TypeVar { name: name.clone().into(), types: Timeline(List::default()) };
    let len = |name: &String| LenVar::new(name.clone(), List::default());
    spell(table, &Vec::from_iter(vars.iter().map(var)), &Vec::from_iter(lens.iter().map(len)), ty)
}
