//! Builtins.

use dxtab_table::Table;
use dxtab_table::model::{self, Rule, SourceParam, SourceVar};
use dxtab_table::source_type::ElementSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::common::{StagesSince, TypesSince, Versions, texts};
use super::formula::Formula;
use crate::user::{Fields, UserFields};

#[derive(Serialize, JsonSchema)]
pub(super) struct Builtin<'t> {
    name: &'t str,
    doc: &'t str,
    hlsl: Option<&'t str>,
    in_clang: bool,
    languages: &'t str,
    attributes: Vec<&'t str>,
    /// Its result depends on which other threads make the call.
    convergent: bool,
    /// The op whose `builtin` key it comes from.
    derived_from: Option<&'t str>,
    versions: Versions,
    stages: Vec<StagesSince>,
    /// One for each signature. None if the entry has only a C prototype.
    forms: Vec<Form<'t>>,
    /// What it computes, where the table says.
    means: Vec<BuiltinMeaning<'t>>,
    user: &'t Fields,
}

#[derive(Serialize, JsonSchema)]
struct Form<'t> {
    sig: &'t str,
    params: Vec<BuiltinParam<'t>>,
    result: String,
    overloads: Vec<BuiltinOverload<'t>>,
    lengths: Lengths<'t>,
    lowerings: Vec<Lowering<'t>>,
}

#[derive(Serialize, JsonSchema)]
struct BuiltinParam<'t> {
    name: &'t str,
    #[serde(rename = "type")]
    ty: String,
    /// `exact`, `literal` (exact, but a constant adapts), `converted` or `out`.
    passing: &'static str,
    constant: bool,
    #[serde(rename = "enum")]
    values: Option<&'t str>,
    max: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct BuiltinOverload<'t> {
    name: &'t str,
    versions: Vec<TypesSince>,
    also_in_c: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Lengths<'t> {
    /// `any` or `vectors`.
    Word(&'static str),
    /// 1 is a scalar.
    Listed(&'t [u16]),
}

/// How the calls with some types are lowered.
#[derive(Serialize, JsonSchema)]
struct Lowering<'t> {
    types: Vec<String>,
    lower: &'t str,
    formula: Option<Formula<'t>>,
}

#[derive(Serialize, JsonSchema)]
struct BuiltinMeaning<'t> {
    /// An index into the forms.
    form: u16,
    types: Vec<String>,
    formula: Option<Formula<'t>>,
}

impl<'t> Builtin<'t> {
    pub fn all(table: &'t Table, user: &'t UserFields) -> Vec<Self> {
        table.builtins.iter().map(|builtin| Self::new(table, builtin, user)).collect()
    }

    fn new(table: &'t Table, builtin: &'t model::Builtin, user: &'t UserFields) -> Self {
        let means = table.meanings.of_builtin(&builtin.name).map(|meaning| BuiltinMeaning {
            form: meaning.form,
            types: names(meaning.keys),
            formula: Formula::of(table, &meaning.definition),
        });
        Self {
            name: &builtin.name,
            doc: &builtin.doc,
            hlsl: builtin.hlsl.as_deref(),
            in_clang: builtin.in_clang,
            languages: &builtin.languages,
            attributes: texts(&builtin.attributes),
            convergent: builtin.convergent,
            derived_from: builtin.derived_from.map(|op| &*table[op].name),
            versions: builtin.versions.into(),
            stages: StagesSince::list(&builtin.stages),
            forms: builtin.forms.iter().map(|form| Form::new(table, form)).collect(),
            means: means.collect(),
            user: user.of_builtin(&builtin.name),
        }
    }
}

impl<'t> Form<'t> {
    fn new(table: &'t Table, form: &'t model::Form) -> Self {
        let param = |param: &'t SourceParam| BuiltinParam {
            name: &param.name,
            ty: form.spell(param.ty),
            passing: param.passing.name(),
            constant: param.constant,
            values: param.values.map(|id| &*table[id].name),
            max: param.max,
        };
        let lowering = |(keys, rule): &'t (ElementSet, Rule)| Lowering {
            types: names(*keys),
            lower: rule.formula().map_or(&rule.intrinsic, |formula| &formula.text),
            formula: Formula::of(table, rule),
        };
        Self {
            sig: &form.sig,
            params: form.params.iter().map(param).collect(),
            result: form.result.map_or("void".into(), |ty| form.spell(ty)),
            overloads: form.vars.iter().map(BuiltinOverload::new).collect(),
            lengths: match &form.lengths {
                model::Lengths::Any => Lengths::Word("any"),
                model::Lengths::Vectors => Lengths::Word("vectors"),
                model::Lengths::Listed(lengths) => Lengths::Listed(lengths),
            },
            lowerings: form.lowerings.iter().map(lowering).collect(),
        }
    }
}

impl<'t> BuiltinOverload<'t> {
    fn new(var: &'t SourceVar) -> Self {
        let entries = var.elements.iter();
        let versions =
            entries.map(|(since, set)| TypesSince { since: since.to_string(), types: names(set) });
        Self { name: &var.name, versions: versions.collect(), also_in_c: names(var.also_in_c) }
    }
}

fn names(elements: ElementSet) -> Vec<String> {
    elements.iter().map(|element| element.name().into()).collect()
}
