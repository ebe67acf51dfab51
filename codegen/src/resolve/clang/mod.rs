//! The C side of `[builtin.*]`: prototypes, spellings and the rest of what clang's tables hold.
//!
//! Afterwards every name that clang would get is a C identifier, and no two are the same.

mod entry;
pub(super) mod overloads;

use dxtab_table::Table;
use dxtab_table::error::Error;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clang::attribute::Attribute;
use crate::clang::{Declaration, ParseError};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::resolve::names::{Namespace, c_identifier};
use crate::syntax::{BuiltinEntry, File, Word};

/// The words of `[clang]`, with their codes.
struct Vocabulary {
    types: Vec<(String, String)>,
    attributes: Vec<(String, String)>,
}

impl Vocabulary {
    fn read(cx: &mut Context<'_>, files: &[File]) -> Self {
        let types = read_codes(cx, files.iter().flat_map(|file| file.clang.types.iter()));
        let attributes = read_codes(cx, files.iter().flat_map(|file| file.clang.attributes.iter()));
        Self { types, attributes }
    }

    fn check_attributes(&self, cx: &mut Context<'_>, entry: &BuiltinEntry) {
        let words = entry.attributes.as_deref().map_or(&[][..], Vec::as_slice);
        let parse = |word: &Word| {
            Attribute::parse(word, &self.attributes)
                .map_err(|error| error_in_string(cx, word, error))
        };
        let parsed: Vec<_> = words.iter().map(parse).collect();
        let all = cx.all(parsed).unwrap_or_default();
        if entry.exception.is_none() {
            for (index, why) in Attribute::clashes(&all) {
                cx.report(words[index].error(why).help("keep one of the two"));
            }
        }
    }
}

fn read_codes<'f>(
    cx: &mut Context<'_>,
    entries: impl Iterator<Item = &'f (Word, Word)>,
) -> Vec<(String, String)> {
    let mut taken = Namespace::default();
    let mut codes = Vec::new();
    for (name, code) in entries {
        let code = c_identifier(name.span, name)
            .and_then(|()| taken.claim(name.span, name))
            .and_then(|()| text_without_zero(code));
        if let Some(code) = cx.ok(code) {
            codes.push((name.value.clone(), code));
        }
    }
    codes
}

/// The written builtins, in the order of the files, since a builtin's number in clang comes from
/// its place. Those that ops derive only claim their names here.
pub(super) fn define(cx: &mut Context<'_>, table: &Table, files: &[File]) -> Vec<Declaration> {
    let vocabulary = Vocabulary::read(cx, files);
    let mut all = Names::default();
    let mut seen = FxHashSet::default();
    for (name, entry) in files.iter().flat_map(|file| file.builtins.iter()) {
        vocabulary.check_attributes(cx, entry);
        // An entry that is invalid, or whose name is taken, has been reported.
        let Some(builtin) = table.builtin(name) else { continue };
        if builtin.derived_from.is_some() || !seen.insert(name.as_str()) {
            continue;
        }
        for (span, declaration) in entry::declarations(cx, &vocabulary, builtin, name, entry) {
            cx.ok(all.add(span, declaration));
        }
    }
    let ops = files.iter().flat_map(|file| file.ops.iter());
    let places: FxHashMap<_, _> = ops.map(|(name, _)| (name.as_str(), name.span)).collect();
    for builtin in table.builtins.iter() {
        let Some(op) = builtin.derived_from else { continue };
        let span = places.get(&*table[op].name).copied().unwrap_or_default();
        cx.ok(all.claim(span, &builtin.name));
    }
    all.declarations
}

#[derive(Default)]
struct Names {
    declarations: Vec<Declaration>,
    places: FxHashMap<String, Span>,
    /// Clang stores one prefix for a file.
    prefix: Option<(String, Span)>,
}

impl Names {
    fn claim(&mut self, span: Span, name: &str) -> Checked<()> {
        c_identifier(span, name)?;
        if let Some(first) = self.places.insert(name.into(), span) {
            return Err(Diagnostic::new(span, format!("two builtins are spelled `{name}`"))
                .also(first, "the other one")
                .help("rename one of them"));
        }
        Ok(())
    }

    fn add(&mut self, span: Span, declaration: Declaration) -> Checked<()> {
        let name = declaration.full_name();
        self.claim(span, &name)?;
        if let Some(prefix) = &declaration.prefix {
            let (first, place) = self.prefix.get_or_insert_with(|| (prefix.clone(), span));
            if first != prefix {
                return Err(Diagnostic::new(
                    span,
                    format!("`{name}` has a second `prefix`, `{prefix}`"),
                )
                .also(*place, format!("this one has `{first}`"))
                .help("clang has one prefix for a file of builtins; remove one of the two"));
            }
        }
        self.declarations.push(declaration);
        Ok(())
    }
}

/// An error in a string, at its place in the file.
fn error_in_string(cx: &Context<'_>, string: &Word, error: ParseError) -> Diagnostic {
    let span = if string.is_empty() { string.span } else { cx.within(string, error.span) };
    Diagnostic::from_error(span, Error { message: error.message, help: error.help })
}

/// Clang's string table ends each string with a zero.
fn text_without_zero(word: &Word) -> Checked<String> {
    if word.contains('\0') {
        return Err(word.error("clang's tables cannot hold a zero byte"));
    }
    Ok(word.value.clone())
}
