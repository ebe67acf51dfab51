//! The records of `llvm-tblgen --dump-json`.
//!
//! A dump holds tens of thousands of records that the importer never looks at. One pass checks the
//! JSON and notes where each record starts; a record is parsed when it is first asked for.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;

use dxtab_codegen::llvm::record_order;
use dxtab_table::Diagnostic;
use dxtab_table::source::Source;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value};

pub(super) type Read<T> = Result<T, Box<Diagnostic>>;

const HOW_TO_DUMP: &str =
    "give `dxtab import` a `.td` file, or what `llvm-tblgen --dump-json` prints";

pub(super) struct Records<'a> {
    source: Source<'a>,
    /// Whether the user has the JSON, so that messages can point into it.
    shown: bool,
    entries: FxHashMap<Cow<'a, str>, Entry>,
}

struct Entry {
    /// The place of the name, without its quotes.
    name: Range<usize>,
    value: OnceCell<Value>,
}

impl<'a> Records<'a> {
    pub(super) fn read(name: &'a str, text: &'a str, shown: bool) -> Read<Self> {
        let source = Source::new(name, text);
        let mut json = serde_json::Deserializer::from_str(text);
        let entries = json.deserialize_map(Index(text)).and_then(|all| json.end().map(|()| all));
        let entries = entries.map_err(|error| malformed(&source, &error))?;
        let records = Self { source, shown, entries };
        match records.value("!tablegen_json_version") {
            Some(version) if *version != 1 => {
                let message = format!("`{name}` is in version {version} of TableGen's JSON format");
                Err(Diagnostic::error(message).help("dxtab reads version 1").into())
            }
            _ if !records.value("!instanceof").is_some_and(Value::is_object) => {
                let message = format!("`{name}` has no `!instanceof`, so it is not TableGen's");
                Err(Diagnostic::error(message).help(HOW_TO_DUMP).into())
            }
            _ => Ok(records),
        }
    }

    /// A value nested too deeply to parse reads as null, which is no record.
    fn value(&self, name: &str) -> Option<&Value> {
        let entry = self.entries.get(name)?;
        Some(entry.value.get_or_init(|| {
            let text = self.source.text[entry.name.end..].split_once(':').unwrap_or_default().1;
            Value::deserialize(&mut serde_json::Deserializer::from_str(text)).unwrap_or_default()
        }))
    }

    fn get(&'a self, name: &'a str) -> Option<Record<'a>> {
        Some(Record { records: self, name, fields: self.value(name)?.as_object()? })
    }

    /// The records of a class, in the order in which TableGen's generators meet them.
    pub(super) fn of_class(&'a self, class: &str) -> Read<Vec<Record<'a>>> {
        let error = |what: String| {
            let message = format!("the list of `{class}` records in `!instanceof` {what}");
            Box::new(self.locate("!instanceof", Diagnostic::error(message)))
        };
        let Some(names) = self.value("!instanceof").and_then(|all| all.get(class)) else {
            return Ok(Vec::new());
        };
        let record = |name: &'a Value| {
            let found = name.as_str().and_then(|name| self.get(name));
            found.ok_or_else(|| error(format!("has {name}, which is not a record")))
        };
        let names = names.as_array().ok_or_else(|| error("is not a list".into()))?;
        let mut records = names.iter().map(record).collect::<Read<Vec<_>>>()?;
        records.sort_by(|a, b| record_order(a.name, b.name));
        records.dedup_by_key(|record| record.name);
        Ok(records)
    }

    fn locate(&self, name: &str, diagnostic: Diagnostic) -> Diagnostic {
        match self.entries.get(name) {
            Some(entry) if self.shown && !entry.name.is_empty() => {
                diagnostic.label(self.source.label(entry.name.clone(), ""))
            }
            _ => diagnostic,
        }
    }
}

fn malformed(source: &Source, error: &serde_json::Error) -> Diagnostic {
    let lines = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let text = error.to_string();
    let what = text.rsplit_once(" at line ").map_or(&*text, |cut| cut.0);
    Diagnostic::error(format!("`{}` is not a JSON dump of TableGen records", source.name))
        .label(source.label(at..at + 1, what))
        .help(HOW_TO_DUMP)
}

/// Visits the dump's outermost object, whose text it holds.
struct Index<'a>(&'a str);

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for Index<'a> {
    type Value = FxHashMap<Cow<'a, str>, Entry>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of records")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = FxHashMap::default();
        while let Some(Name(name)) = map.next_key()? {
            let entry = if let Cow::Borrowed(name) = name {
                map.next_value::<IgnoredAny>()?;
                let start = name.as_ptr().addr() - self.0.as_ptr().addr();
                Entry { name: start..start + name.len(), value: OnceCell::new() }
            } else {
                // A name with escapes is a copy, which tells nothing of its place.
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

/// A type that a field can hold.
pub(super) trait Field<'a>: Sized {
    fn expected() -> String;
    fn read(value: &'a Value, records: &'a Records<'a>) -> Option<Self>;
}

macro_rules! fields {
    ($($ty:ty: $expected:literal, $read:expr;)*) => {$(
        impl<'a> Field<'a> for $ty {
            fn expected() -> String {
                $expected.into()
            }

            fn read(value: &'a Value, records: &'a Records<'a>) -> Option<Self> {
                let read: fn(&'a Value, &'a Records<'a>) -> Option<Self> = $read;
                read(value, records)
            }
        }
    )*};
}

fields! {
    &'a str: "a string", |value, _| value.as_str();
    i64: "an integer", |value, _| value.as_i64();
    u32: "an integer from 0 to 4294967295", |value, _| value.as_i64()?.try_into().ok();
    bool: "a bit", |value, _| value.as_i64().map(|bit| bit != 0);
    Record<'a>: "a record of this dump", |value, records| records.get(value.get("def")?.as_str()?);
}

impl<'a, T: Field<'a>> Field<'a> for Vec<T> {
    fn expected() -> String {
        format!("a list in which each item is {}", T::expected())
    }

    fn read(value: &'a Value, records: &'a Records<'a>) -> Option<Self> {
        value.as_array()?.iter().map(|item| T::read(item, records)).collect()
    }
}

impl<'a> Record<'a> {
    pub(super) fn get<T: Field<'a>>(self, field: &str) -> Read<T> {
        self.optional(field)?.ok_or_else(|| self.error(format!("has no value for `{field}`")))
    }

    /// A field that may be missing or unset.
    pub(super) fn optional<T: Field<'a>>(self, field: &str) -> Read<Option<T>> {
        let Some(value) = self.fields.get(field).filter(|value| !value.is_null()) else {
            return Ok(None);
        };
        let wrong = || self.error(format!("has a `{field}` that is not {}", T::expected()));
        T::read(value, self.records).map(Some).ok_or_else(wrong)
    }

    pub(super) fn or_default<T: Field<'a> + Default>(self, field: &str) -> Read<T> {
        self.optional(field).map(Option::unwrap_or_default)
    }

    /// The classes that the record derives from, the most basic first.
    pub(super) fn classes(self) -> impl DoubleEndedIterator<Item = &'a str> {
        let classes = self.fields.get("!superclasses").and_then(Value::as_array);
        classes.into_iter().flatten().filter_map(Value::as_str)
    }

    pub(super) fn is_a(self, class: &str) -> bool {
        self.classes().any(|known| known == class)
    }

    pub(super) fn is_anonymous(self) -> bool {
        self.fields.get("!anonymous").is_some_and(|anonymous| *anonymous == true)
    }

    /// The fields that say something and are not among `read`.
    pub(super) fn other_fields(self, read: &[&str]) -> impl Iterator<Item = &'a str> {
        let blank = |value: &Value| {
            value.is_null() || *value == "" || value.as_array().is_some_and(Vec::is_empty)
        };
        let set = self.fields.iter().filter(move |(_, value)| !blank(value));
        set.map(|(name, _)| &**name).filter(|name| !name.starts_with('!') && !read.contains(name))
    }

    /// An error whose message is the record's name and then `predicate`.
    pub(super) fn error(self, predicate: impl fmt::Display) -> Box<Diagnostic> {
        self.locate(Diagnostic::error(format!("`{}` {predicate}", self.name))).into()
    }

    pub(super) fn warning(self, predicate: impl fmt::Display) -> Diagnostic {
        self.locate(Diagnostic::warning(format!("`{}` {predicate}", self.name)))
    }

    fn locate(self, diagnostic: Diagnostic) -> Diagnostic {
        let diagnostic = self.records.locate(self.name, diagnostic);
        match self.fields.get("!locs").and_then(|places| places.get(0)?.as_str()) {
            Some(place) => diagnostic.note(format!("it is defined at {place}")),
            None => diagnostic,
        }
    }
}
