//! The records of `llvm-tblgen --dump-json`.
//!
//! A dump holds tens of thousands of records that the importer never looks at. So one pass checks
//! the JSON and notes where each record starts, and a record is parsed when it is first asked for.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use dxtab_codegen::llvm::record_order;
use dxtab_table::Diagnostic;
use dxtab_table::source::Source;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value};

use super::Result;

/// The entry of a dump that lists the records of each class.
const INSTANCES: &str = "!instanceof";
const HOW_TO_DUMP: &str =
    "give `dxtab import` a `.td` file, or what `llvm-tblgen --dump-json` prints";

pub(super) struct Records<'a> {
    source: Source<'a>,
    /// Whether diagnostics point into the JSON.
    has_positions: bool,
    entries: FxHashMap<Cow<'a, str>, Entry>,
}

struct Entry {
    /// The position of the name, without its quotes. It is empty if that is not known.
    name: Range<usize>,
    value: OnceCell<Value>,
}

impl<'a> Records<'a> {
    pub fn read(name: &'a str, text: &'a str) -> Result<Self> {
        let source = Source::new(name, text);
        let entries = index(text).map_err(|error| syntax_error(&source, &error))?;
        let records = Self { source, has_positions: true, entries };
        if let Some(version) = records.value("!tablegen_json_version")
            && *version != 1
        {
            let message = format!("`{name}` is in version {version} of TableGen's JSON format");
            return Err(Diagnostic::error(message).help("dxtab reads version 1"));
        }
        if !records.value(INSTANCES).is_some_and(Value::is_object) {
            let message = format!("`{name}` has no `{INSTANCES}`, so it is not TableGen's");
            return Err(Diagnostic::error(message).help(HOW_TO_DUMP));
        }
        Ok(records)
    }

    /// For JSON that the user has never seen, in which a position would mean nothing.
    pub fn without_positions(self) -> Self {
        Self { has_positions: false, ..self }
    }

    /// The records of a class, in the order in which TableGen's generators meet them.
    pub fn of_class(&'a self, class: &str) -> Result<Vec<Record<'a>>> {
        let error = |predicate: &str| {
            let message = format!("the list of `{class}` records in `{INSTANCES}` {predicate}");
            self.locate(INSTANCES, Diagnostic::error(message))
        };
        let Some(names) = self.value(INSTANCES).and_then(|classes| classes.get(class)) else {
            return Ok(Vec::new());
        };
        let mut records = Vec::new();
        for name in names.as_array().ok_or_else(|| error("is not a list"))? {
            match name.as_str().and_then(|name| self.get(name)) {
                Some(record) => records.push(record),
                None => return Err(error(&format!("has {name}, which is not a record"))),
            }
        }
        records.sort_by(|a, b| record_order(a.name, b.name));
        records.dedup_by_key(|record| record.name);
        Ok(records)
    }

    fn get(&'a self, name: &'a str) -> Option<Record<'a>> {
        Some(Record { records: self, name, fields: self.value(name)?.as_object()? })
    }

    /// A value that is nested too deeply to parse reads as null, which is no record.
    fn value(&self, name: &str) -> Option<&Value> {
        let entry = self.entries.get(name)?;
        Some(entry.value.get_or_init(|| {
            let after_name = &self.source.text[entry.name.end..];
            let (_, text) = after_name.split_once(':').unwrap_or_default();
            Value::deserialize(&mut serde_json::Deserializer::from_str(text)).unwrap_or_default()
        }))
    }

    fn locate(&self, name: &str, diagnostic: Diagnostic) -> Diagnostic {
        match self.entries.get(name) {
            Some(entry) if self.has_positions && !entry.name.is_empty() => {
                diagnostic.label(self.source.label(entry.name.clone(), ""))
            }
            _ => diagnostic,
        }
    }
}

fn index(text: &str) -> serde_json::Result<FxHashMap<Cow<'_, str>, Entry>> {
    let mut json = serde_json::Deserializer::from_str(text);
    let entries = json.deserialize_map(Indexer { text })?;
    json.end()?;
    Ok(entries)
}

fn syntax_error(source: &Source, error: &serde_json::Error) -> Diagnostic {
    let earlier_lines = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = earlier_lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let text = error.to_string();
    let message = text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message);
    Diagnostic::error(format!("`{}` is not a JSON dump of TableGen records", source.name))
        .label(source.label(offset..offset + 1, message))
        .help(HOW_TO_DUMP)
}

/// Visits the outermost object of `text`.
struct Indexer<'a> {
    text: &'a str,
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for Indexer<'a> {
    type Value = FxHashMap<Cow<'a, str>, Entry>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of records")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> std::result::Result<Self::Value, A::Error> {
        let mut entries = FxHashMap::default();
        while let Some(Name(name)) = map.next_key()? {
            let entry = if let Cow::Borrowed(name) = name {
                map.next_value::<IgnoredAny>()?;
                let start = name.as_ptr().addr() - self.text.as_ptr().addr();
                Entry { name: start..start + name.len(), value: OnceCell::new() }
            } else {
                // A name with escapes is a copy. Its position is lost, so the value is parsed now.
                Entry { name: 0..0, value: map.next_value::<Value>()?.into() }
            };
            entries.insert(name, entry);
        }
        Ok(entries)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    records: &'a Records<'a>,
    pub name: &'a str,
    fields: &'a Map<String, Value>,
}

impl<'a> Record<'a> {
    pub fn get<T: Field<'a>>(self, field: &str) -> Result<T> {
        self.optional(field)?.ok_or_else(|| self.error(format!("has no value for `{field}`")))
    }

    /// Reads a field that may be missing or unset.
    pub fn optional<T: Field<'a>>(self, field: &str) -> Result<Option<T>> {
        let Some(value) = self.fields.get(field).filter(|value| !value.is_null()) else {
            return Ok(None);
        };
        match T::read(value, self.records) {
            Some(value) => Ok(Some(value)),
            None => Err(self.error(format!("has a `{field}` that is not {}", T::expected()))),
        }
    }

    pub fn or_default<T: Field<'a> + Default>(self, field: &str) -> Result<T> {
        Ok(self.optional(field)?.unwrap_or_default())
    }

    /// The classes that the record derives from, the most basic first.
    pub fn classes(self) -> impl DoubleEndedIterator<Item = &'a str> {
        let classes = self.fields.get("!superclasses").and_then(Value::as_array);
        classes.into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn is_a(self, class: &str) -> bool {
        self.classes().any(|own| own == class)
    }

    pub fn is_anonymous(self) -> bool {
        self.fields.get("!anonymous").is_some_and(|anonymous| *anonymous == true)
    }

    /// An error whose message is the record's name and then `predicate`.
    pub fn error(self, predicate: impl fmt::Display) -> Diagnostic {
        self.locate(Diagnostic::error(format!("`{}` {predicate}", self.name)))
    }

    pub fn warning(self, predicate: impl fmt::Display) -> Diagnostic {
        self.locate(Diagnostic::warning(format!("`{}` {predicate}", self.name)))
    }

    fn locate(self, diagnostic: Diagnostic) -> Diagnostic {
        let diagnostic = self.records.locate(self.name, diagnostic);
        match self.fields.get("!locs").and_then(|positions| positions.get(0)?.as_str()) {
            Some(position) => diagnostic.note(format!("it is defined at {position}")),
            None => diagnostic,
        }
    }
}

/// One warning for each field that has a value and is not among `used`. TableGen's generator does
/// not read such a field, so a table has no key for it.
pub(super) fn warn_of_unused_fields(records: &[Record<'_>], used: &[&str]) -> Vec<Diagnostic> {
    let mut owners: BTreeMap<&str, Vec<Record<'_>>> = BTreeMap::new();
    for &record in records {
        for (field, value) in record.fields {
            if !field.starts_with('!') && !used.contains(&field.as_str()) && !is_blank(value) {
                owners.entry(field).or_default().push(record);
            }
        }
    }
    let mut warnings = Vec::new();
    for (field, records) in owners {
        let warning = records[0].warning(format!("has the field `{field}`, which is left out"));
        let count = records.len();
        let note = format!("{count} record(s) have it; it has no part in the `.inc` file");
        warnings.push(warning.note(note));
    }
    warnings
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || *value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// A type that a field can hold.
pub(super) trait Field<'a>: Sized {
    /// The type in words, for an error.
    fn expected() -> String;

    fn read(value: &'a Value, records: &'a Records<'a>) -> Option<Self>;
}

impl<'a> Field<'a> for &'a str {
    fn expected() -> String {
        "a string".into()
    }

    fn read(value: &'a Value, _: &Records<'_>) -> Option<Self> {
        value.as_str()
    }
}

impl Field<'_> for i64 {
    fn expected() -> String {
        "an integer".into()
    }

    fn read(value: &Value, _: &Records<'_>) -> Option<Self> {
        value.as_i64()
    }
}

impl Field<'_> for u32 {
    fn expected() -> String {
        format!("an integer from 0 to {}", u32::MAX)
    }

    fn read(value: &Value, _: &Records<'_>) -> Option<Self> {
        value.as_i64()?.try_into().ok()
    }
}

impl Field<'_> for bool {
    fn expected() -> String {
        "a bit".into()
    }

    fn read(value: &Value, _: &Records<'_>) -> Option<Self> {
        Some(value.as_i64()? != 0)
    }
}

impl<'a> Field<'a> for Record<'a> {
    fn expected() -> String {
        "a record of this dump".into()
    }

    fn read(value: &'a Value, records: &'a Records<'a>) -> Option<Self> {
        records.get(value.get("def")?.as_str()?)
    }
}

impl<'a, T: Field<'a>> Field<'a> for Vec<T> {
    fn expected() -> String {
        format!("a list in which each item is {}", T::expected())
    }

    fn read(value: &'a Value, records: &'a Records<'a>) -> Option<Self> {
        value.as_array()?.iter().map(|item| T::read(item, records)).collect()
    }
}
