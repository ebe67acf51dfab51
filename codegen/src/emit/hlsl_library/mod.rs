//! Writes `hlsl.h`, HLSL's standard library for clang 23.
//!
//! The template has the types, and the rules by which arguments convert. Every function, object
//! and method comes from an entry of the tables.

mod callees;
mod function;
mod resources;

use dxtab_table::Table;
use serde::Serialize;

use self::function::Owner;
use self::resources::{Family, Resource};
use super::c_text::{self, Template, comment, template};
use crate::library::{Item, Library, Object};

const TEMPLATES: &[Template] = &[template!("hlsl/library.h")];

/// What `library.h` is given.
#[derive(Serialize)]
struct Header {
    banner: &'static str,
    callees: Vec<String>,
    named_builtins: Vec<String>,
    definitions: Vec<String>,
}

/// A part of the library, in the order of the tables.
enum Section<'l> {
    Text(String),
    /// Resources with nothing else between them. Only those may share a family, so that whatever
    /// a method calls is still defined before it.
    Resources(Vec<Family<'l>>),
}

pub(crate) fn render(table: &Table, library: &Library) -> String {
    let mut definitions = Vec::new();
    let mut family_count = 0;
    for section in sections(table, library) {
        match section {
            Section::Text(text) => definitions.push(text),
            Section::Resources(families) => {
                for family in families {
                    family_count += 1;
                    definitions.push(family.definition(family_count).trim().to_owned());
                }
            }
        }
    }
    let header = Header {
        banner: super::BANNER,
        callees: callees::declarations(table, library),
        named_builtins: callees::named_builtins(table, library),
        definitions,
    };
    c_text::render(TEMPLATES, &header)
}

fn sections<'l>(table: &'l Table, library: &'l Library) -> Vec<Section<'l>> {
    let mut sections = Vec::new();
    for item in &library.items {
        let text = match item {
            Item::Declaration { doc, text } => documented(doc, text),
            Item::Function(function) => documented(&function.doc, &function::free(function)),
            Item::Object(object) => {
                if let Some(resource) = Resource::new(table, object) {
                    add_resource(&mut sections, resource);
                    continue;
                }
                documented(&object.doc, &plain_object(object))
            }
        };
        sections.push(Section::Text(text));
    }
    sections
}

fn add_resource<'l>(sections: &mut Vec<Section<'l>>, resource: Resource<'l>) {
    let Some(Section::Resources(families)) = sections.last_mut() else {
        sections.push(Section::Resources(vec![Family::new(resource)]));
        return;
    };
    match families.iter_mut().find(|family| family.fits(resource)) {
        Some(family) => family.add(resource),
        None => families.push(Family::new(resource)),
    }
}

/// An object that is no resource, such as `RayQuery`.
fn plain_object(object: &Object) -> String {
    let owner = Owner { is_const: false, has_offsets: true, condition: None };
    let mut members = vec![object.fields.clone()];
    for method in &object.methods {
        members.push(documented(&method.doc, &function::method(method, &owner)));
    }
    let body = indented(&members.join("\n\n"), 2);
    match &object.template {
        Some(parameters) => {
            format!("template <{parameters}> struct {} {{\n{body}\n}};", object.name)
        }
        None => format!("struct {} {{\n{body}\n}};", object.name),
    }
}

fn documented(doc: &str, text: &str) -> String {
    if doc.is_empty() { text.to_owned() } else { format!("/* {} */\n{text}", comment(doc)) }
}

fn indented(text: &str, spaces: usize) -> String {
    let indent = |line| format!("{:spaces$}{line}", "").trim_end().to_owned();
    text.lines().map(indent).collect::<Vec<_>>().join("\n")
}
