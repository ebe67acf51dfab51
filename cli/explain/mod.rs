//! `dxtab explain`: what a name or an opcode stands for, as text for a terminal.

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
///
/// `lower` lowers a module with the same table, or gives `None` if it is refused. The caller
/// supplies it because this crate must build without the runtime, whose source it generates.
pub fn explain(
    table: &Table,
    query: &str,
    lower: &dyn Fn(&str) -> Option<String>,
) -> Result<String, Diagnostic> {
    let found = find::find(table, query)?;
    let paths = Paths::new(table);
    let texts = found.items.iter().map(|&item| {
        let mut page = Page::new(table);
        page.entry(item, &item.entry(table, &paths));
        if let Some(example) = example::make(table, &paths, item, found.overload.as_ref(), lower) {
            page.example(&example);
        }
        page.text
    });
    Ok(texts.collect::<Vec<_>>().join("\n"))
}

/// The builtin that `name` is most likely a slip or a short form for.
pub fn nearest_builtin<'t>(table: &'t Table, name: &str) -> Option<&'t str> {
    let builtins = table.builtins.iter();
    let names = builtins.clone().map(|builtin| &*builtin.name);
    let ending = format!("_{}", name.strip_prefix(BUILTIN_PREFIX).unwrap_or(name));
    let by_hlsl = builtins.clone().find(|builtin| builtin.hlsl.as_deref() == Some(name));
    let by_ending = || names.clone().find(|known| known.ends_with(&ending));
    by_hlsl
        .map(|builtin| &*builtin.name)
        .or_else(by_ending)
        .or_else(|| nearest(name, names.clone()))
}
