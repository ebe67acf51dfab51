//! `dxtab explain` for a function, method or object of HLSL's library.

use dxtab_table::StageSet;

use super::page::{HEADING, Page};
use crate::Tables;
use crate::catalog::{Item, Paths, words};
use crate::library::{self, Body, Function, Object};
use crate::report::printable;

/// Explains `lerp`, `Sample`, `Texture2D.Sample` or `Texture2D`. `None` if the library has no such
/// name.
pub fn explain_hlsl(tables: &Tables, query: &str) -> Option<String> {
    let mut page = Page::new(&tables.table);
    let objects = tables.library.items.iter().filter_map(|item| match item {
        library::Item::Object(object) => Some(object),
        _ => None,
    });
    if let Some(object) = objects.clone().find(|object| object.name == query) {
        describe_object(&mut page, object);
        return Some(page.text);
    }

    let (owner, name) = match query.split_once('.') {
        Some((owner, name)) => (Some(owner), name),
        None => (None, query),
    };
    let is_named = |&(object, function): &(Option<&Object>, &Function)| {
        function.name == name && owner.is_none_or(|owner| object.is_some_and(|it| it.name == owner))
    };
    let forms: Vec<_> = tables.library.functions().filter(is_named).collect();
    if forms.is_empty() {
        return None;
    }
    describe_forms(&mut page, tables, query, &forms);
    Some(page.text)
}

fn heading(page: &mut Page<'_>, name: &str, kind: &str, doc: &str) {
    page.line(format_args!("{HEADING}{}{HEADING:#} ({kind})", printable(name)));
    page.line(format_args!("{}\n", printable(doc)));
}

fn describe_object(page: &mut Page<'_>, object: &Object) {
    heading(page, &object.name, "HLSL object", &object.doc);
    page.fact("Methods", unique(object.methods.iter().map(|method| method.name.clone())));
}

fn describe_forms(
    page: &mut Page<'_>,
    tables: &Tables,
    query: &str,
    forms: &[(Option<&Object>, &Function)],
) {
    let table = &tables.table;
    let functions = || forms.iter().map(|&(_, function)| function);
    let doc = functions().map(|function| &*function.doc).find(|doc| !doc.is_empty());
    let kind = if forms[0].0.is_some() { "HLSL method" } else { "HLSL function" };
    heading(page, query, kind, doc.unwrap_or_default());

    page.fact(
        "Signature",
        unique(functions().map(|function| printable(&function.sig).to_string())),
    );
    let overloads = functions().filter(|function| !function.elements.is_empty()).map(|function| {
        let names: Vec<_> = function.elements.iter().map(|element| element.name()).collect();
        format!("T = {}", names.join(", "))
    });
    page.fact("Overloads", unique(overloads));
    page.fact(
        "Objects",
        unique(forms.iter().filter_map(|(object, _)| Some(object.as_ref()?.name.clone()))),
    );
    let since = functions().map(|function| function.since).min();
    page.fact("Shader model", since.map(|since| format!("{} and later", since.shader_model())));
    let stages = functions().fold(StageSet::NONE, |all, function| all.union(function.stages));
    page.fact("Stages", [words::stages(stages)]);

    let paths = Paths::new(table);
    let mut chains = Vec::new();
    for function in functions() {
        let code = match &function.body {
            Body::Code(code) => code,
            Body::Alias(builtin) => {
                chains.push(builtin.clone());
                continue;
            }
        };
        let builtins = table.builtins.iter().enumerate();
        let builtins = builtins.filter(|(_, builtin)| code.builtins.contains(&*builtin.name));
        let starts = code.intrinsics.iter().map(|name| Item::Intrinsic(name));
        for start in starts.chain(builtins.map(|(index, _)| Item::Builtin(index))) {
            for chain in paths.from(start) {
                let names: Vec<_> = chain.iter().map(|item| item.name(table)).collect();
                chains.push(names.join(" → "));
            }
        }
    }
    if chains.is_empty() {
        let bodies = functions().filter_map(Function::code);
        let bodies = bodies.map(|code| {
            printable(format!("{}\n{}", code.statements, code.value).trim()).to_string()
        });
        page.fact("Is", unique(bodies));
    }
    page.fact("Lowers to", unique(chains));
}

/// The first of each, in their order.
fn unique(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let set: indexmap::IndexSet<String> = lines.into_iter().collect();
    set.into_iter().collect()
}
