//! Rules, the meanings of intrinsics, and native lowerings.

use dxtab_table::Table;
use dxtab_table::model::{self, Body, NativeFacts, Node};
use schemars::JsonSchema;
use serde::Serialize;

use super::common::{Named, Overload, Param, Versions};
use super::formula::Formula;
use crate::resolve::signature::spell;
use crate::user::{Fields, UserFields};

/// One form of an intrinsic.
#[derive(Serialize, JsonSchema)]
pub(super) struct Rule<'t> {
    /// Without `llvm.` and type suffixes.
    intrinsic: &'t str,
    /// What the intrinsic does, in a line.
    intrinsic_doc: &'t str,
    /// A note on this form.
    doc: &'t str,
    #[serde(flatten)]
    signature: Signature<'t>,
    versions: Versions,
    /// `op`, `formula`, `native` or `refused`.
    kind: &'static str,
    /// The formula, the name of the native lowering, or the reason for the error.
    lower: &'t str,
    /// The formula, if the kind is `op` or `formula`.
    formula: Option<Formula<'t>>,
    /// If the kind is `op`: the op's operands that get a fixed value. `null` is `undef`.
    pinned: Named<'t, Option<i128>>,
    /// The ops that the rule itself names.
    ops: Vec<&'t str>,
    domain: Option<&'t str>,
    approximate: bool,
    tolerance: Option<Tolerance>,
    user: &'t Fields,
}

#[derive(Serialize, JsonSchema)]
struct Signature<'t> {
    /// Empty if the rule takes any operands.
    sig: &'t str,
    params: Vec<Param<'t>>,
    /// None for void, and several for a literal struct.
    results: Vec<String>,
    overloads: Vec<Overload<'t>>,
    lengths: Vec<Length<'t>>,
}

/// A variable for the length of vectors.
#[derive(Serialize, JsonSchema)]
struct Length<'t> {
    name: &'t str,
    /// Empty for any.
    lengths: &'t [u16],
}

/// How far a float may be from the exact result: the sum of both parts.
#[derive(Serialize, JsonSchema)]
struct Tolerance {
    absolute: f64,
    ulps: f64,
}

impl<'t> Signature<'t> {
    fn new(table: &'t Table, rule: &'t model::Rule) -> Self {
        let spell = |ty| spell(table, &rule.vars, &rule.lens, ty);
        let lengths = rule.lens.iter().map(|var| Length { name: &var.name, lengths: &var.lengths });
        Self {
            sig: &rule.sig,
            params: Param::list(table, &rule.params, spell),
            results: rule.results.iter().copied().map(spell).collect(),
            overloads: Overload::list(&rule.vars),
            lengths: lengths.collect(),
        }
    }
}

impl<'t> Rule<'t> {
    pub fn new(table: &'t Table, rule: &'t model::Rule, user: &'t UserFields) -> Self {
        let mut ops: Vec<_> = rule.ops().collect();
        ops.sort_unstable();
        ops.dedup();
        let (kind, lower) = match &rule.body {
            Body::Direct(_, formula) => ("op", &*formula.text),
            Body::Formula(formula) => ("formula", &*formula.text),
            Body::Native(native, _) => ("native", native.name()),
            Body::Refused(reason) => ("refused", &**reason),
        };
        Self {
            intrinsic: &rule.intrinsic,
            intrinsic_doc: table.meanings.doc_of_intrinsic(&rule.intrinsic).unwrap_or_default(),
            doc: &rule.doc,
            signature: Signature::new(table, rule),
            versions: rule.versions.into(),
            kind,
            lower,
            formula: Formula::of(table, rule),
            pinned: pinned(table, &rule.body),
            ops: ops.into_iter().map(|op| &*table[op].name).collect(),
            domain: rule.domain.as_ref().map(|domain| &*domain.text),
            approximate: rule.approximate,
            tolerance: rule.tolerance.map(|it| Tolerance { absolute: it.absolute, ulps: it.ulps }),
            user: user.of_rule(rule),
        }
    }
}

fn pinned<'t>(table: &'t Table, body: &Body) -> Named<'t, Option<i128>> {
    let mut pins = Vec::new();
    if let Body::Direct(op, formula) = body {
        for (param, node) in table[*op].params.iter().zip(&*formula.nodes) {
            match *node {
                Node::Int(value) => pins.push((&*param.name, Some(value))),
                Node::Enum(_, value) => pins.push((&*param.name, Some(value.into()))),
                Node::Undef => pins.push((&*param.name, None)),
                _ => {}
            }
        }
    }
    Named(pins)
}

/// What one form of an intrinsic computes.
#[derive(Serialize, JsonSchema)]
pub(super) struct Meaning<'t> {
    intrinsic: &'t str,
    #[serde(flatten)]
    signature: Signature<'t>,
    means: Option<Formula<'t>>,
}

impl<'t> Meaning<'t> {
    pub fn all(table: &'t Table) -> Vec<Self> {
        let new = |meaning: &'t model::Rule| Self {
            intrinsic: &meaning.intrinsic,
            signature: Signature::new(table, meaning),
            means: Formula::of(table, meaning),
        };
        table.meanings.intrinsics.iter().map(new).collect()
    }
}

/// A lowering that the runtime does in Rust.
#[derive(Serialize, JsonSchema)]
pub(super) struct Native<'t> {
    name: &'static str,
    doc: &'t str,
    sigs: Vec<&'t str>,
    memory: &'static str,
}

impl<'t> Native<'t> {
    pub fn new(facts: &'t NativeFacts) -> Self {
        Self {
            name: facts.native.name(),
            doc: &facts.doc,
            sigs: facts.signatures.iter().map(|signature| &*signature.text).collect(),
            memory: facts.memory.name(),
        }
    }
}
