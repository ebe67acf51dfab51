//! Writes `hlsl.h`, HLSL's standard library for clang 23.
//!
//! The template has the types, and the rules by which arguments convert. Every function, object
//! and method comes from an entry of the tables.

mod callees;
mod function;
mod object;

use dxtab_table::Table;
use serde::Serialize;

use super::c_text::{self, Template, comment, template};
use crate::library::{Item, Library};

const TEMPLATES: &[Template] = &[template!("hlsl/library.h")];

#[derive(Serialize)]
struct Header {
    banner: &'static str,
    callees: Vec<String>,
    items: Vec<String>,
    objects: Vec<object::Renamed>,
}

pub(crate) fn render(table: &Table, library: &Library) -> String {
    let mut items = Vec::new();
    let mut objects = Vec::new();
    for item in &library.items {
        match item {
            Item::Declaration { doc, text } => items.push(documented(doc, text.clone())),
            Item::Function(each) => items.push(documented(&each.doc, function::free(each))),
            Item::Object(each) => {
                items.push(documented(&each.doc, object::definition(table, each)));
                objects.extend(object::renamed(table, each));
            }
        }
    }
    // They go first, so that any body can call them.
    items.splice(0..0, callees::named_builtins(table, library));
    let callees = callees::declarations(table, library);
    c_text::render(TEMPLATES, &Header { banner: super::BANNER, callees, items, objects })
}

fn documented(doc: &str, text: String) -> String {
    if doc.is_empty() { text } else { format!("\n/* {} */\n{text}", comment(doc)) }
}
