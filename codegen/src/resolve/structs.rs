//! `[struct.*]`: the named structs that ops take and yield.

use dxtab_table::Version;
use dxtab_table::model::{Precision, Struct, StructForm, StructId, Type, TypeSet, Versions};
use rustc_hash::FxHashMap;

use super::names;
use super::scope::Scope;
use super::sets::{self, History};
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
        let clashes = |other: &StructForm| {
            let apart = form.precision.zip(other.precision).is_some_and(|(a, b)| a != b);
            form.types.is_empty()
                || other.types.is_empty()
                || !apart && !form.types.intersection(other.types).is_empty()
        };
        if let Some(other) = forms.iter().position(clashes) {
            return Err(Diagnostic::new(
                entry.fields.span,
                format!("two forms of `{name}` apply at once"),
            )
            .also(entries[other].fields.span, "the other form")
            .help("give them different `overloads.T`, or different `precision`"));
        }
        ir_names.claim(entry.name.as_ref().unwrap_or(&entry.fields).span, &form)?;
        forms.push(form);
    }
    let doc = entries.iter().find_map(|entry| entry.doc.clone()).unwrap_or_default();
    Ok(Struct { name: name.value.clone().into(), doc: doc.into(), forms: forms.into() })
}

fn form(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &StructEntry,
) -> Checked<StructForm> {
    if let Some((var, _)) = entry.overloads.iter().find(|(var, _)| var.value != "T") {
        return Err(Diagnostic::new(
            var.span,
            "a struct has at most one type argument, called `T`",
        ));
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
        return Err(Diagnostic::new(entry.fields.span, format!("`{name}` has no fields")));
    }
    let is_generic = !types.is_empty();
    let ir_name = match &entry.name {
        None => format!(
            "{}.types.{name}{}",
            scope.table.namespace(),
            if is_generic { ".{T}" } else { "" }
        ),
        Some(given) => {
            names::identifier(
                given.span,
                "a struct in IR",
                &given.replacen("{T}", "T", 1).replace('.', "_"),
            )?;
            if given.contains("{T}") != is_generic {
                return Err(Diagnostic::new(
                    given.span,
                    "the name must have `{T}` exactly if the struct has `overloads.T`",
                ));
            }
            given.value.clone()
        }
    };
    let precision = entry
        .precision
        .as_ref()
        .map(|word| sets::keyword(word, "precision", Precision::ALL, Precision::name));
    if let Some(word) = entry.precision.as_ref().filter(|_| !is_generic) {
        return Err(Diagnostic::new(word.span, "`precision` is for a struct with `overloads.T`"));
    }
    Ok(StructForm {
        ir_name: ir_name.into(),
        types,
        precision: precision.transpose()?,
        fields: fields.into(),
    })
}

/// The fields behind each name in IR. Entries may share a name only if they agree on them.
#[derive(Default)]
struct IrNames(FxHashMap<String, (Vec<Type>, Span)>);

impl IrNames {
    fn claim(&mut self, span: Span, form: &StructForm) -> Checked<()> {
        let scalars = form.types.scalars.iter().map(|ty| (ty.to_string(), Type::Scalar(ty)));
        let vectors = form.types.vectors.iter().map(|ty| (format!("vN{ty}"), Type::Var(0)));
        let plain = form.types.is_empty().then(|| (String::new(), Type::Void));
        for (suffix, argument) in scalars.chain(vectors).chain(plain) {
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
