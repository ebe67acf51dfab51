//! `[amend.*]` and `[replace.*]`: a later file changes an entry of an earlier one.
//!
//! The change is made to the earlier file's TOML, before that is read as a table. So it works for
//! every section, and the result is checked like any entry. Each key and value keeps its span, so
//! an error is shown in the file that has it.
//!
//! ```toml
//! [amend.op.Cos]
//! aliases = ["Cosine"]    # is added to the aliases that `[op.Cos]` has
//! ```

use toml::Spanned;
use toml::de::{DeArray, DeString, DeTable, DeValue};

use crate::diagnostic::{Checked, Context, Diagnostic};

type Key<'t> = Spanned<DeString<'t>>;
type Value<'t> = Spanned<DeValue<'t>>;

const AMEND: &str = "amend";
const REPLACE: &str = "replace";

pub(super) struct Change<'t> {
    /// Which file makes it. It applies to those before.
    file: usize,
    replaces: bool,
    section: Key<'t>,
    name: Key<'t>,
    value: Value<'t>,
    is_applied: bool,
}

/// Whether a file's text could have changes. It spares most files a second parse.
pub(super) fn may_have_changes(text: &str) -> bool {
    let ends_key =
        |rest: &str| rest.trim_start_matches([' ', '\t', '"', '\'']).starts_with(['.', ']', '=']);
    [AMEND, REPLACE].into_iter().any(|verb| text.split(verb).skip(1).any(ends_key))
}

/// The changes that a file makes, in its order.
pub(super) fn changes_in<'t>(
    cx: &mut Context<'_>,
    file: usize,
    root: &DeTable<'t>,
) -> Vec<Change<'t>> {
    let mut changes = Vec::new();
    for verb in [REPLACE, AMEND] {
        let Some(sections) = root.get(verb) else { continue };
        for (section, entries) in cx.ok(as_table(verb, sections)).into_iter().flatten() {
            for (name, value) in cx.ok(as_table(verb, entries)).into_iter().flatten() {
                changes.push(Change {
                    file,
                    replaces: verb == REPLACE,
                    section: section.clone(),
                    name: name.clone(),
                    value: value.clone(),
                    is_applied: false,
                });
            }
        }
    }
    changes
}

fn as_table<'v, 't>(verb: &str, value: &'v Value<'t>) -> Checked<&'v DeTable<'t>> {
    value.get_ref().as_table().ok_or_else(|| {
        Diagnostic::new(value.span().into(), format!("`{verb}` needs a section and an entry"))
            .help(format!("write it like `[{verb}.op.Cos]`"))
    })
}

/// Makes the changes that later files make to this one.
pub(super) fn apply<'r, 't: 'r>(
    cx: &mut Context<'_>,
    file: usize,
    root: &mut DeTable<'r>,
    changes: &mut [Change<'t>],
) {
    for change in changes.iter_mut().filter(|change| change.file > file) {
        let name = &**change.name.get_ref();
        if change.replaces && change.section.get_ref() == "rule" && remove_from_ops(root, name) {
            add_rule(root, change);
            change.is_applied = true;
        }
        let section = root.get_mut(&**change.section.get_ref());
        let Some(DeValue::Table(entries)) = section.map(Spanned::get_mut) else { continue };
        let Some(entry) = entries.get_mut(name) else { continue };
        if change.replaces && (entry.get_ref().is_table() || change.value.get_ref().is_table()) {
            // With its own key, an error in the whole entry is shown in the file that has it.
            entries.remove(name);
            entries.insert(change.name.clone(), change.value.clone());
        } else if change.replaces {
            *entry = change.value.clone();
        } else {
            cx.ok(amend_entry(name, entry, change.value.clone()));
        }
        change.is_applied = true;
    }
}

/// Reports the changes that found no entry.
pub(super) fn check_applied(cx: &mut Context<'_>, changes: &[Change<'_>]) {
    for change in changes.iter().filter(|change| !change.is_applied) {
        let verb = if change.replaces { REPLACE } else { AMEND };
        let section = change.section.get_ref();
        let name = change.name.get_ref();
        let message = format!("no earlier table has an entry `{name}` in `[{section}]` to {verb}");
        let help = format!("check its spelling; for a new entry, leave out `{verb}.`");
        cx.report(Diagnostic::new(change.name.span().into(), message).help(help));
    }
}

/// Takes an intrinsic out of every op's `from`, and says whether one had it.
fn remove_from_ops(root: &mut DeTable<'_>, intrinsic: &str) -> bool {
    let Some(DeValue::Table(ops)) = root.get_mut("op").map(Spanned::get_mut) else { return false };
    let mut is_removed = false;
    for (_, op) in ops.iter_mut() {
        let DeValue::Table(op) = op.get_mut() else { continue };
        let Some(from) = op.get_mut("from") else { continue };
        let mut sources = as_sources(from.clone());
        if let DeValue::Table(names) = sources.get_mut()
            && names.remove(intrinsic).is_some()
        {
            *from = sources;
            is_removed = true;
        }
    }
    is_removed
}

fn add_rule<'r, 't: 'r>(root: &mut DeTable<'r>, change: &Change<'t>) {
    let no_rules = Spanned::new(change.section.span(), DeValue::Table(DeTable::new()));
    if let DeValue::Table(rules) = root.entry(change.section.clone()).or_insert(no_rules).get_mut()
    {
        rules.insert(change.name.clone(), change.value.clone());
    }
}

/// An entry may be one table, or an array of them with one for each form.
fn amend_entry<'t>(name: &str, entry: &mut Value<'t>, addition: Value<'t>) -> Checked<()> {
    match (entry.get_ref(), addition.get_ref()) {
        (DeValue::Table(_), DeValue::Array(_)) => *entry = as_list(entry.clone()),
        (DeValue::Array(forms), DeValue::Table(_)) => {
            let message = format!("`{name}` has {} forms, and this names none", forms.len());
            return Err(Diagnostic::new(addition.span().into(), message)
                .help("add a form with `[[amend...]]`, or write them all with `[[replace...]]`"));
        }
        _ => {}
    }
    merge(name, entry, addition);
    Ok(())
}

/// Tables gain keys, lists gain items, and anything else gives way to the new value.
fn merge<'t>(key: &str, old: &mut Value<'t>, mut new: Value<'t>) {
    match key {
        "from" => {
            *old = as_sources(old.clone());
            new = as_sources(new);
        }
        "shader_flags" if !old.get_ref().same_type(new.get_ref()) => {
            let always = || DeValue::String("true".into());
            *old = names_as_keys(old.clone(), always);
            new = names_as_keys(new, always);
        }
        _ => {}
    }
    let span = new.span();
    match (old.get_mut(), new.into_inner()) {
        (DeValue::Table(fields), DeValue::Table(additions)) => {
            for (key, value) in additions {
                match fields.get_mut(&**key.get_ref()) {
                    Some(field) => merge(key.get_ref(), field, value),
                    None => {
                        fields.insert(key, value);
                    }
                }
            }
        }
        (DeValue::Array(items), DeValue::Array(additions)) => {
            for item in additions {
                items.push(item);
            }
        }
        (_, value) => *old = Spanned::new(span, value),
    }
}

/// An op's `from` in its most general form: a table of intrinsics, each with its pins.
fn as_sources(from: Value<'_>) -> Value<'_> {
    let from = if from.get_ref().is_str() { as_list(from) } else { from };
    names_as_keys(from, || DeValue::Table(DeTable::new()))
}

fn as_list(item: Value<'_>) -> Value<'_> {
    let span = item.span();
    let mut list = DeArray::new();
    list.push(item);
    Spanned::new(span, DeValue::Array(list))
}

/// A list of names as a table in which each has the same value. Anything else stays as it is.
fn names_as_keys<'t>(list: Value<'t>, value: impl Fn() -> DeValue<'t>) -> Value<'t> {
    let DeValue::Array(items) = list.get_ref() else { return list };
    let mut table = DeTable::new();
    for item in items.iter() {
        let DeValue::String(name) = item.get_ref() else { return list };
        table.insert(Spanned::new(item.span(), name.clone()), Spanned::new(item.span(), value()));
    }
    Spanned::new(list.span(), DeValue::Table(table))
}
