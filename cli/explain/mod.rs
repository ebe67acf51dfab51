//! `dxtab explain`: what a name or an opcode stands for, as text for a terminal.
//!
//! The facts come from `dxtab-codegen`'s catalog, which the HTML reference shows too. This module
//! finds the entries that a query names, lays them out, and adds an example that it really lowers.

mod call;
mod candidates;
mod example;
mod find;
mod handles;
mod library;
mod page;

use dxtab_codegen::catalog::Paths;
use dxtab_codegen::nearest;
use dxtab_table::model::BUILTIN_PREFIX;
use dxtab_table::{Diagnostic, Table};

pub use self::library::explain_hlsl;
use self::page::Page;

/// Explains everything that `query` names. The text has ANSI colours.
pub fn explain(table: &Table, query: &str) -> Result<String, Diagnostic> {
    let found = find::find(table, query)?;
    let paths = Paths::new(table);
    let mut pages = Vec::new();
    for &item in &found.items {
        let mut page = Page::new(table);
        page.entry(item, &item.entry(table, &paths));
        if let Some(example) = example::find(table, &paths, item, found.overload.as_ref()) {
            page.example(&example);
        }
        pages.push(page.finish());
    }
    Ok(pages.join("\n"))
}

/// The builtin that the user most likely meant by `name`, which is not a builtin's full name.
pub fn nearest_builtin<'t>(table: &'t Table, name: &str) -> Option<&'t str> {
    if let Some(builtin) = table.builtins.iter().find(|it| it.hlsl.as_deref() == Some(name)) {
        return Some(&builtin.name);
    }
    let names = || table.builtins.iter().map(|builtin| &*builtin.name);
    let ending = format!("_{}", name.strip_prefix(BUILTIN_PREFIX).unwrap_or(name));
    names().find(|full_name| full_name.ends_with(&ending)).or_else(|| nearest(name, names()))
}
