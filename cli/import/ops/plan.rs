//! Decides how much of an op its ordinary entry can say, and what is left for `[llvm.op.NAME]`.

use std::collections::BTreeSet;

use dxtab_codegen::llvm::{self, Backend, Mapping, Meaning, Operation, Release, Rows, Selector};
use dxtab_codegen::upper_first;
use dxtab_table::model::{Memory, Op, OpFlag, Scalar, ScalarSet, Versions};
use dxtab_table::{Stage, StageSet, Table, Version};

use super::read::Details;
use crate::import::structs::Structs;

/// The contents of an op's `[op.NAME]` entry.
pub(super) struct Plan<'a> {
    pub op: &'a Operation,
    pub details: &'a Details<'a>,
    pub name: String,
    pub params: Vec<Param>,
    pub result: String,
    pub versions: Versions,
    /// Indexed by minor version. Empty if the op has no overloaded type.
    pub types: Vec<ScalarSet>,
    /// Indexed by minor version.
    pub stages: Vec<StageSet>,
    pub memory: Memory,
    pub flags: Vec<OpFlag>,
    /// One for each of `op.intrinsics`.
    pub placements: Vec<Placement>,
}

pub(super) struct Param {
    pub name: String,
    pub ty: String,
}

/// Where the mapping of an intrinsic to the op is written.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Placement {
    /// In the op's `from`, with fixed values for the operands in `pins`. If `is_new`, the intrinsic
    /// is listed in `new_intrinsics` too.
    From { pins: Vec<(String, i64)>, is_new: bool },
    /// Only in `[llvm.op.NAME]`.
    LlvmSection,
}

/// The keys of `[llvm.op.NAME]`: what LLVM would not get right from the entry.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Overrides<'a> {
    pub name: Option<&'a str>,
    pub signature: Option<&'a [String]>,
    pub overloads: Option<&'a Rows>,
    pub stages: Option<&'a Rows>,
    pub attributes: Option<&'a Rows>,
    pub attributes_since: Option<Release>,
    pub intrinsics: &'a [Mapping],
}

impl<'a> Plan<'a> {
    pub fn new(
        op: &'a Operation,
        details: &'a Details<'a>,
        reference: &Table,
        structs: &mut Structs<'_>,
    ) -> Self {
        // The same op in the reference has what `DXIL.td` lacks: names of operands, and structs.
        let reference_op = reference
            .op(op.opcode)
            .filter(|it| it.class == op.class && it.params.len() + 1 == op.signature.len());
        let stages = per_version(&op.stages, stage_set);
        let types = overload_types(op, reference_op);
        let result = match generic_result(op, details, &types, structs) {
            Some(result) => result,
            None => structs.spell(&op.signature[0], reference_op.map(|it| it.result)),
        };
        let params = params(op, reference_op, structs);
        let (memory, flags) = effects(op);
        Self {
            op,
            details,
            name: upper_first(&op.name),
            placements: placements(op, &params),
            params,
            result,
            versions: versions(op, &stages),
            types,
            stages: fill_gaps(stages, StageSet::ALL),
            memory,
            flags,
        }
    }

    /// The name that a table has for the intrinsic.
    pub fn intrinsic_name(&self, mapping: &Mapping) -> &str {
        &self.details.intrinsic_names[&mapping.intrinsic]
    }

    /// What all ops of a class must agree on.
    pub fn declaration(&self) -> (Vec<&str>, Memory, [bool; 2]) {
        let types = self.params.iter().map(|param| &*param.ty).chain([&*self.result]);
        let flags = [OpFlag::NoDuplicate, OpFlag::NoReturn].map(|flag| self.flags.contains(&flag));
        (types.collect(), self.memory, flags)
    }

    /// Compares the rows that LLVM would get from the entry with those of the record.
    pub fn overrides(&self, backend: &Backend) -> Overrides<'a> {
        let op = self.op;
        let index = |version: Version| usize::from(version.min(Version::NEWEST).minor());
        let mut overrides = Overrides::default();
        if self.name != op.name {
            overrides.name = Some(&op.name);
        }
        if self.params.len() + 1 != op.signature.len() {
            overrides.signature = Some(&op.signature);
        }

        let overloads = if self.types.is_empty() {
            Rows::new()
        } else {
            llvm::overload_rows(self.versions, |version| self.types[index(version)])
        };
        if overloads != op.overloads {
            overrides.overloads = Some(&op.overloads);
        }
        if llvm::stage_rows(self.versions, |version| self.stages[index(version)]) != op.stages {
            overrides.stages = Some(&op.stages);
        }

        let attributes = llvm::attribute_set(&backend.attributes, self.memory, &self.flags);
        let attribute_rows =
            |since| llvm::attribute_rows(attributes.clone(), self.versions.since, since);
        if attribute_rows(None) != op.attributes {
            let since = op.attributes.first().map(|&(since, _)| since);
            if attribute_rows(since) == op.attributes {
                overrides.attributes_since = since;
            } else {
                overrides.attributes = Some(&op.attributes);
            }
        }

        // LLVM gets the section's mappings first, so to keep their order it needs all the earlier
        // ones too.
        if let Some(last) = self.placements.iter().rposition(|it| *it == Placement::LlvmSection) {
            overrides.intrinsics = &op.intrinsics[..=last];
        }
        overrides
    }
}

/// An op exists from the first version to the last in which it has a stage.
fn versions(op: &Operation, stages: &[Option<StageSet>]) -> Versions {
    let version_at = |index| Version::all().nth(index);
    let first = stages.iter().position(Option::is_some);
    let last = stages.iter().rposition(Option::is_some);
    let (first_row, _) = op.stages[0];
    Versions {
        since: first.and_then(version_at).or(first_row.known()).unwrap_or(Version::NEWEST),
        before: last.and_then(|last| version_at(last + 1)),
    }
}

fn is_overloaded(types: &[String]) -> bool {
    types.iter().any(|ty| ty == llvm::OVERLOAD)
}

/// An entry needs some overloads. If the record lists none, they are the reference's, or else all.
fn overload_types(op: &Operation, reference_op: Option<&Op>) -> Vec<ScalarSet> {
    if !is_overloaded(&op.signature) {
        return Vec::new();
    }
    let fallback = match reference_op.and_then(|it| it.vars.first()) {
        Some(var) if !var.ever().scalars.is_empty() => var.ever().scalars,
        _ => ScalarSet::OVERLOADS,
    };
    fill_gaps(per_version(&op.overloads, scalar_set), fallback)
}

/// `ResRet<T>`, for an op whose overloads are spelled like `ResRetFloatTy` and that has only its
/// result overloaded.
fn generic_result(
    op: &Operation,
    details: &Details<'_>,
    types: &[ScalarSet],
    structs: &mut Structs<'_>,
) -> Option<String> {
    if is_overloaded(&op.signature[1..]) {
        return None;
    }
    let all_types = types.iter().copied().reduce(ScalarSet::union)?;
    structs.spell_generic(details.wrapper?, all_types)
}

fn params(op: &Operation, reference_op: Option<&Op>, structs: &mut Structs<'_>) -> Vec<Param> {
    let mut params = Vec::new();
    for (index, ty) in op.signature[1..].iter().enumerate() {
        // A table's signature cannot have a `void` operand.
        if ty == llvm::VOID {
            continue;
        }
        params.push(match reference_op.map(|it| &it.params[index]) {
            Some(hint) => {
                Param { name: hint.name.to_string(), ty: structs.spell(ty, Some(hint.ty)) }
            }
            None => Param { name: format!("arg{index}"), ty: structs.spell(ty, None) },
        });
    }
    params
}

/// What the op's latest attributes mean.
fn effects(op: &Operation) -> (Memory, Vec<OpFlag>) {
    let mut memory = Memory::Any;
    let mut flags = Vec::new();
    if let Some((_, attributes)) = op.attributes.last() {
        for meaning in attributes.iter().filter_map(|name| Meaning::of(name)) {
            match meaning {
                Meaning::Memory(effect) => memory = memory.min(effect),
                Meaning::Flag(flag) if !flags.contains(&flag) => flags.push(flag),
                Meaning::Flag(_) => {}
            }
        }
    }
    (memory, flags)
}

fn placements(op: &Operation, params: &[Param]) -> Vec<Placement> {
    // `from` can name each intrinsic only once.
    let mut in_from = BTreeSet::new();
    let mut placements = Vec::new();
    for mapping in &op.intrinsics {
        if let Some(pins) = pins(mapping, params)
            && in_from.insert(&mapping.intrinsic)
        {
            placements.push(Placement::From { pins, is_new: false });
        } else {
            placements.push(Placement::LlvmSection);
        }
    }
    placements
}

/// The operands that a `from` must fix to give this mapping. `None` if no `from` gives it: a `from`
/// passes the intrinsic's operands in their order, with constants between them.
fn pins(mapping: &Mapping, params: &[Param]) -> Option<Vec<(String, i64)>> {
    let mut pins = Vec::new();
    if mapping.operands.is_empty() {
        return Some(pins);
    }
    let mut next_index = 0;
    for (operand, param) in mapping.operands.iter().zip(params) {
        if operand.kind == llvm::INDEX && operand.value == next_index {
            next_index += 1;
            continue;
        }
        let constant = Selector::constant(Scalar::from_name(&param.ty)?, operand.value.into())?;
        if constant != *operand {
            return None;
        }
        pins.push((param.name.clone(), operand.value.into()));
    }
    // A `from` that fixes nothing gives a mapping that lists no operands.
    if pins.is_empty() || mapping.operands.len() != params.len() {
        return None;
    }
    Some(pins)
}

/// What the rows say in each version that dxtab knows. `None` where a table cannot say it.
fn per_version<T>(rows: &Rows, read: fn(&BTreeSet<String>) -> Option<T>) -> Vec<Option<T>> {
    let in_version = |version: Version| {
        let (_, names) = rows.iter().rfind(|&&(since, _)| since <= version.into())?;
        read(names)
    };
    Version::all().map(in_version).collect()
}

/// An entry has a value in each of its versions, so a gap takes the value before it, or else the
/// first after it.
fn fill_gaps<T: Copy>(values: Vec<Option<T>>, fallback: T) -> Vec<T> {
    let mut latest = values.iter().flatten().copied().next().unwrap_or(fallback);
    let mut filled = Vec::new();
    for value in values {
        latest = value.unwrap_or(latest);
        filled.push(latest);
    }
    filled
}

fn stage_set(names: &BTreeSet<String>) -> Option<StageSet> {
    let stages = names.iter().filter_map(|name| match name.as_str() {
        llvm::ALL_STAGES => Some(StageSet::ALL),
        name => Stage::from_name(name).map(StageSet::from),
    });
    stages.reduce(StageSet::union)
}

fn scalar_set(names: &BTreeSet<String>) -> Option<ScalarSet> {
    let scalars = names.iter().filter_map(|name| Scalar::from_name(name));
    scalars.map(|scalar| ScalarSet::of(&[scalar])).reduce(ScalarSet::union)
}
