//! Decides how much of an op its ordinary entry can say, and what is left for `[llvm.op.NAME]`.

use std::collections::BTreeSet;

use dxtab_codegen::llvm::{self, Backend, Mapping, Meaning, Operation, Release, Rows, Selector};
use dxtab_codegen::upper_first;
use dxtab_table::model::{Memory, Op, OpFlag, Scalar, ScalarSet, Versions};
use dxtab_table::{Stage, StageSet, Table, Version};

use super::read_ops::Details;
use super::structs::Structs;

pub(super) struct Plan<'a> {
    pub op: &'a Operation,
    pub details: &'a Details<'a>,
    pub name: String,
    /// Names and types.
    pub params: Vec<(String, String)>,
    pub result: String,
    pub versions: Versions,
    /// For each version, from the first of all. Empty if the op has no overloaded type.
    pub types: Vec<ScalarSet>,
    /// For each version, from the first of all.
    pub stages: Vec<StageSet>,
    pub memory: Memory,
    pub flags: Vec<OpFlag>,
    /// One for each of `op.intrinsics`.
    pub sources: Vec<Source>,
}

/// How an intrinsic's row is written.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Source {
    /// As a `from` with these operands pinned. `is_new` lists it in `new_intrinsics`.
    From { pins: Vec<(String, i32)>, is_new: bool },
    /// Only in the `[llvm]` section.
    Row,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        op: &'a Operation,
        details: &'a Details<'a>,
        reference: &Table,
        structs: &mut Structs<'_>,
    ) -> Self {
        // The same op in the reference lends what `DXIL.td` lacks: names of operands, and structs.
        let twin = reference
            .op(op.opcode)
            .filter(|twin| twin.class == op.class && twin.params.len() + 1 == op.signature.len());
        let stages = each_version(&op.stages, stage_set);
        let (first, last) =
            (stages.iter().position(Option::is_some), stages.iter().rposition(Option::is_some));
        let start = || op.stages[0].0.known().unwrap_or(Version::NEWEST);
        let versions = Versions {
            since: first.and_then(|at| Version::all().nth(at)).unwrap_or_else(start),
            before: last.and_then(|at| Version::all().nth(at + 1)),
        };

        let is_overloaded = |types: &[String]| types.iter().any(|ty| ty == llvm::OVERLOAD);
        let lent = twin.and_then(|twin| Some(twin.vars.first()?.ever().scalars));
        let lent = lent.filter(|types| !types.is_empty()).unwrap_or(ScalarSet::OVERLOADS);
        let mut types = without_gaps(each_version(&op.overloads, scalar_set), lent);
        types.retain(|_| is_overloaded(&op.signature));

        let wrapper = details.wrapper.filter(|_| !is_overloaded(&op.signature[1..]));
        let ever = types.iter().copied().reduce(ScalarSet::union);
        let load = wrapper.zip(ever).and_then(|(wrapper, ever)| structs.generic(wrapper, ever));
        let result =
            load.unwrap_or_else(|| structs.spell(&op.signature[0], twin.map(|twin| twin.result)));
        let params = params(op, twin, structs);

        let meanings = op
            .attributes
            .last()
            .into_iter()
            .flat_map(|row| &row.1)
            .filter_map(|name| Meaning::of(name));
        let (mut memory, mut flags) = (Memory::Any, Vec::new());
        for meaning in meanings {
            match meaning {
                Meaning::Memory(effect) => memory = memory.min(effect),
                Meaning::Flag(flag) if !flags.contains(&flag) => flags.push(flag),
                Meaning::Flag(_) => {}
            }
        }
        let mut seen = BTreeSet::new();
        let sources = op.intrinsics.iter().map(|row| {
            let pins = pins(row, &params).filter(|_| seen.insert(&row.intrinsic));
            pins.map_or(Source::Row, |pins| Source::From { pins, is_new: false })
        });
        Self {
            op,
            details,
            name: upper_first(&op.name),
            sources: sources.collect(),
            params,
            result,
            versions,
            types,
            stages: without_gaps(stages, StageSet::ALL),
            memory,
            flags,
        }
    }

    /// The name in a table of the intrinsic of a row.
    pub(super) fn intrinsic(&self, row: &Mapping) -> &str {
        &self.details.intrinsics[&row.intrinsic]
    }

    /// What all ops of a class must agree on.
    pub(super) fn declaration(&self) -> (Vec<&str>, Memory, [bool; 2]) {
        let types = self.params.iter().map(|param| &*param.1).chain([&*self.result]);
        let flags = [OpFlag::NoDuplicate, OpFlag::NoReturn].map(|flag| self.flags.contains(&flag));
        (types.collect(), self.memory, flags)
    }

    pub(super) fn overrides(&self, backend: &Backend) -> Overrides<'a> {
        let op = self.op;
        let at = |version: Version| usize::from(version.min(Version::NEWEST).minor());
        let overloads = match &*self.types {
            [] => Rows::new(),
            types => llvm::overload_rows(self.versions, |version| types[at(version)]),
        };
        let stages = llvm::stage_rows(self.versions, |version| self.stages[at(version)]);
        let set = llvm::attribute_set(&backend.attributes, self.memory, &self.flags);
        let gives = |stated| {
            llvm::attribute_rows(set.clone(), self.versions.since, stated) == op.attributes
        };
        let since = op
            .attributes
            .first()
            .map(|row| row.0)
            .filter(|&since| !gives(None) && gives(Some(since)));
        // Rows of the section come first, so it needs every row up to the last that only it has.
        let rows =
            self.sources.iter().rposition(|source| *source == Source::Row).map_or(0, |at| at + 1);
        Overrides {
            name: (self.name != op.name).then_some(&op.name),
            signature: (self.params.len() + 1 != op.signature.len()).then_some(&op.signature),
            overloads: (overloads != op.overloads).then_some(&op.overloads),
            stages: (stages != op.stages).then_some(&op.stages),
            attributes: (!gives(since)).then_some(&op.attributes),
            attributes_since: since,
            intrinsics: &op.intrinsics[..rows],
        }
    }
}

/// The keys of `[llvm.op.NAME]`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Overrides<'a> {
    pub name: Option<&'a String>,
    pub signature: Option<&'a Vec<String>>,
    pub overloads: Option<&'a Rows>,
    pub stages: Option<&'a Rows>,
    pub attributes: Option<&'a Rows>,
    pub attributes_since: Option<Release>,
    pub intrinsics: &'a [Mapping],
}

/// A `void` operand has no place in a signature.
fn params(op: &Operation, twin: Option<&Op>, structs: &mut Structs<'_>) -> Vec<(String, String)> {
    let operands = op.signature[1..].iter().enumerate().filter(|(_, ty)| *ty != llvm::VOID);
    let param = |(at, ty): (usize, &String)| {
        let lent = twin.map(|twin| &twin.params[at]);
        let name = lent.map_or_else(|| format!("arg{at}"), |param| param.name.to_string());
        (name, structs.spell(ty, lent.map(|param| param.ty)))
    };
    operands.map(param).collect()
}

/// What a `from` pins to give this row. `None` if no `from` gives it.
fn pins(row: &Mapping, params: &[(String, String)]) -> Option<Vec<(String, i32)>> {
    let mut pins = Vec::new();
    for (at, (operand, (name, ty))) in row.operands.iter().zip(params).enumerate() {
        if operand.kind != llvm::INDEX || usize::try_from(operand.value) != Ok(at - pins.len()) {
            let constant = Selector::constant(Scalar::from_name(ty)?, operand.value.into())?;
            pins.push((constant == *operand).then(|| (name.clone(), operand.value))?);
        }
    }
    (row.operands.is_empty() || row.operands.len() == params.len() && !pins.is_empty())
        .then_some(pins)
}

/// What the rows say in each version that dxtab knows, where a table can say it.
fn each_version<T>(rows: &Rows, read: fn(&BTreeSet<String>) -> Option<T>) -> Vec<Option<T>> {
    let at = |version: Version| read(&rows.iter().rfind(|row| row.0 <= version.into())?.1);
    Version::all().map(at).collect()
}

/// An entry has something in each of its versions, so a gap takes its neighbour's value.
fn without_gaps<T: Copy>(values: Vec<Option<T>>, otherwise: T) -> Vec<T> {
    let mut latest = values.iter().flatten().copied().next().unwrap_or(otherwise);
    let fill = |value: Option<T>| {
        latest = value.unwrap_or(latest);
        latest
    };
    values.into_iter().map(fill).collect()
}

fn stage_set(names: &BTreeSet<String>) -> Option<StageSet> {
    let stage = |name: &String| match &**name {
        llvm::ALL_STAGES => Some(StageSet::ALL),
        name => Stage::from_name(name).map(StageSet::from),
    };
    names.iter().filter_map(stage).reduce(StageSet::union)
}

fn scalar_set(names: &BTreeSet<String>) -> Option<ScalarSet> {
    let scalars = names.iter().filter_map(|name| Scalar::from_name(name));
    scalars.map(|scalar| ScalarSet::of(&[scalar])).reduce(ScalarSet::union)
}
