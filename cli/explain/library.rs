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
        return Some(page.finish());
    }

    let is_named = |&(object, function): &library::Form<'_>| match query.split_once('.') {
        Some((owner, method)) => {
            function.name == method && object.is_some_and(|object| object.name == owner)
        }
        None => function.name == query,
    };
    let forms: Vec<_> = tables.library.functions().filter(is_named).collect();
    let (object, _) = forms.first()?;
    let kind = if object.is_some() { "HLSL method" } else { "HLSL function" };
    page.titled_entry(query, kind, &library::function(table, &Paths::new(table), &forms));
    Some(page.finish())
}
