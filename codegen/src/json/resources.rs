//! Kinds of resource, types of handle, requirements and shader flags.

use dxtab_table::Table;
use dxtab_table::model::{self, HandleType, RequirementScope, ResourceKindFacts, ShaderFlagFacts};
use schemars::JsonSchema;
use serde::Serialize;

use crate::catalog::words;

/// A kind of resource.
#[derive(Serialize, JsonSchema)]
pub(super) struct Kind<'t> {
    name: &'t str,
    number: u8,
    classes: Vec<&'static str>,
    contents: &'static str,
    coordinates: u8,
    offsets: u8,
    gradients: u8,
    dimensions: u8,
    texture: bool,
    array: bool,
    multisampled: bool,
}

impl<'t> Kind<'t> {
    pub fn new(kind: &'t ResourceKindFacts) -> Self {
        Self {
            name: &kind.name,
            number: kind.number,
            classes: kind.classes.iter().map(|class| class.name()).collect(),
            contents: kind.contents.name(),
            coordinates: kind.coordinates,
            offsets: kind.offsets,
            gradients: kind.gradients,
            dimensions: kind.dimensions,
            texture: kind.texture,
            array: kind.array,
            multisampled: kind.multisampled,
        }
    }
}

/// The meaning of the `target(...)` types of one name.
#[derive(Serialize, JsonSchema)]
pub(super) struct Handle<'t> {
    name: &'t str,
    doc: &'t str,
    kinds: Vec<&'t str>,
    arguments: Vec<&'static str>,
}

impl<'t> Handle<'t> {
    pub fn new(table: &'t Table, handle: &'t HandleType) -> Self {
        Self {
            name: &handle.name,
            doc: &handle.doc,
            kinds: words::kinds(table, handle).collect(),
            arguments: handle.arguments.iter().map(|argument| argument.name()).collect(),
        }
    }
}

/// A condition, and the message if it is false.
#[derive(Serialize, JsonSchema)]
pub(super) struct Requirement<'t> {
    that: &'t str,
    #[serde(rename = "else")]
    message: &'t str,
    help: Option<&'t str>,
}

impl<'t> Requirement<'t> {
    pub fn new(requirement: &'t model::Requirement) -> Self {
        Self {
            that: &requirement.condition.text,
            message: &requirement.message.text,
            help: requirement.help.as_deref(),
        }
    }

    pub fn on_resources(table: &'t Table) -> Vec<Self> {
        let all = table.requirements.iter();
        all.filter(|each| each.scope == RequirementScope::Resources).map(Self::new).collect()
    }
}

/// How a shader flag is declared in a container.
#[derive(Serialize, JsonSchema)]
pub(super) struct ShaderFlag<'t> {
    name: &'t str,
    /// Its bit in the SFI0 part.
    feature: Option<u8>,
    with: Vec<&'t str>,
    unless: Vec<&'t str>,
    /// The first validator that counts it.
    validator: String,
}

impl<'t> ShaderFlag<'t> {
    pub fn all(table: &'t Table) -> Vec<Self> {
        let new = |facts: &ShaderFlagFacts| Self {
            name: words::flag_names(table, facts.flag).next().unwrap_or_default(),
            feature: facts.feature,
            with: words::flag_names(table, facts.with).collect(),
            unless: words::flag_names(table, facts.unless).collect(),
            validator: facts.validator.to_string(),
        };
        table.shader_flags.iter().map(new).collect()
    }
}
