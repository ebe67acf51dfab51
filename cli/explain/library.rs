//! `dxtab explain` for a function, method or object of HLSL's library.

use dxtab_codegen::Tables;
use dxtab_codegen::catalog::{Paths, library};

use super::page::Page;

/// Explains `lerp`, `Sample`, `Texture2D.Sample` or `Texture2D`. `None` if the library has no such
/// name.
pub fn explain_hlsl(tables: &Tables, query: &str) -> Option<String> {
    let table = tables.table();
    let mut page = Page::new(table);
    if let Some(object) = library::objects(&tables.library).find(|object| object.name == query) {
        page.titled_entry(query, "HLSL object", &library::object(object));
        return Some(page.text);
    }

    let (owner, name) = match query.split_once('.') {
        Some((owner, name)) => (Some(owner), name),
        None => (None, query),
    };
    let is_named = |&(object, function): &library::Form<'_>| {
        function.name == name && owner.is_none_or(|owner| object.is_some_and(|it| it.name == owner))
    };
    let forms: Vec<_> = tables.library.functions().filter(is_named).collect();
    let kind = if forms.first()?.0.is_some() { "HLSL method" } else { "HLSL function" };
    page.titled_entry(query, kind, &library::function(table, &Paths::new(table), &forms));
    Some(page.text)
}
