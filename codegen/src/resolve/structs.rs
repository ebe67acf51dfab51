//! `[struct.*]`: the named structs that ops take and yield.

use dxtab_table::Version;
use dxtab_table::model::{Precision, Struct, StructForm, StructId, Type, TypeSet, Versions};
use rustc_hash::FxHashMap;

use super::history::History;
use super::names;
use super::scope::Scope;
use super::sets;
use super::signature::{Kind, Signature};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::signature::parse_fields;
use crate::syntax::{Changes, File, StructEntry, Word};

pub(super) fn define<'a>(cx: &mut Context<'_>, scope: &mut Scope<'a>, files: &'a [File]) {
    let mut ir_names = IrNames::default();
    for (name, entries) in files.iter().flat_map(|file| file.structs.iter()) {
        let resolved = names::type_name(name.span, "a struct", name)
            .and_then(|()| scope.type_names.claim(name.span, name))
            .and_then(|()| resolve(cx, scope, name, &entries.0, &mut ir_names));
        match cx.ok(resolved) {
            Some(resolved) => {
                scope.structs.insert(name, StructId(scope.table.structs.len() as u32));
                scope.table.structs.to_mut().push(resolved);
            }
            None => cx.mark_broken(name),
        }
    }
}

fn resolve(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entries: &[StructEntry],
    ir_names: &mut IrNames,
) -> Checked<Struct> {
    let mut forms: Vec<StructForm> = Vec::new();
    for entry in entries {
        let form = form(cx, scope, name, entry)?;
        if let Some(other) = forms.iter().position(|other| overlap(&form, other)) {
            return Err(entry
                .fields
                .error(format!("two forms of `{name}` apply at once"))
                .also(entries[other].fields.span, "the other form")
                .help("give them different `overloads.T`, or different `precision`"));
        }
        ir_names.claim(entry.name.as_ref().unwrap_or(&entry.fields).span, &form)?;
        forms.push(form);
    }
    let doc = entries.iter().find_map(|entry| entry.doc.clone()).unwrap_or_default();
    Ok(Struct { name: name.to_text(), doc: doc.into(), forms: forms.into() })
}

/// Whether some type argument and precision would have both forms.
fn overlap(a: &StructForm, b: &StructForm) -> bool {
    if a.types.is_empty() || b.types.is_empty() {
        return true;
    }
    let differ_in_precision = matches!((a.precision, b.precision), (Some(a), Some(b)) if a != b);
    !differ_in_precision && !a.types.intersection(b.types).is_empty()
}

fn form(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &StructEntry,
) -> Checked<StructForm> {
    if let Some((var, _)) = entry.overloads.iter().find(|(var, _)| var.value != "T") {
        return Err(var.error("a struct has at most one type argument, called `T`"));
    }
    let none = Changes::default();
    let history = History {
        owner: name,
        versions: Versions::since(Version::NEWEST),
        added: &none,
        removed: &none,
    };
    let mut signature =
        Signature::new(cx, scope, Kind::Struct, &entry.fields, &history, &entry.overloads, false)?;
    let fields = signature.params(&parse_fields(cx, &entry.fields)?)?;
    let types = signature.vars.first().map_or(TypeSet::NONE, |var| var.ever());
    if fields.is_empty() {
        return Err(entry.fields.error(format!("`{name}` has no fields")));
    }
    let is_generic = !types.is_empty();
    let ir_name = ir_name(scope, name, entry, is_generic)?;
    let precision = match &entry.precision {
        None => None,
        Some(word) if is_generic => {
            Some(sets::keyword(word, "precision", Precision::ALL, Precision::name)?)
        }
        Some(word) => return Err(word.error("`precision` is for a struct with `overloads.T`")),
    };
    Ok(StructForm { ir_name: ir_name.into(), types, precision, fields: fields.into() })
}

fn ir_name(
    scope: &Scope<'_>,
    name: &Word,
    entry: &StructEntry,
    is_generic: bool,
) -> Checked<String> {
    let Some(given) = &entry.name else {
        let suffix = if is_generic { ".{T}" } else { "" };
        return Ok(format!("{}.types.{name}{suffix}", scope.table.namespace()));
    };
    let as_identifier = given.replacen("{T}", "T", 1).replace('.', "_");
    names::identifier(given.span, "a struct in IR", &as_identifier)?;
    if given.contains("{T}") != is_generic {
        return Err(given.error("the name must have `{T}` exactly if the struct has `overloads.T`"));
    }
    Ok(given.value.clone())
}

/// The fields behind each name in IR. Entries may share a name only if they agree on them.
#[derive(Default)]
struct IrNames(FxHashMap<String, (Vec<Type>, Span)>);

impl IrNames {
    fn claim(&mut self, span: Span, form: &StructForm) -> Checked<()> {
        // Each suffix that the name can have, with the type that `T` then is.
        let mut instances = Vec::new();
        for scalar in form.types.scalars.iter() {
            instances.push((scalar.to_string(), Type::Scalar(scalar)));
        }
        for element in form.types.vectors.iter() {
            instances.push((format!("vN{element}"), Type::Var(0)));
        }
        if form.types.is_empty() {
            instances.push((String::new(), Type::Void));
        }
        for (suffix, argument) in instances {
            let name = form.ir_name.replace("{T}", &suffix);
            let filled = |ty| if ty == Type::Var(0) { argument } else { ty };
            let fields: Vec<_> = form.fields.iter().map(|field| filled(field.ty)).collect();
            let (known, first) = self.0.entry(name.clone()).or_insert((fields.clone(), span));
            if *known != fields {
                return Err(Diagnostic::new(
                    span,
                    format!("`%{name}` would have two different lists of fields"),
                )
                .also(*first, "the other one"));
            }
        }
        Ok(())
    }
}
