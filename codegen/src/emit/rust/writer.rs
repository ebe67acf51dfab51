//! Writes values as constant expressions on one line, and notes where that line may be broken.

use std::fmt::{Display, Write};

use dxtab_table::Table;
use dxtab_table::Version;
use dxtab_table::model::{List, Timeline};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, Item};

/// The kinds of node that `dxtab_table::model::generated` imports.
const IMPORTED_NODES: [&str; 6] = ["Binary", "Cast", "Compare", "Let", "Local", "Select"];

/// A list whose entries others refer to. They do so by name, so that a new entry moves no number.
pub(super) struct NamedList {
    /// The enum of the names.
    names: &'static str,
    id: &'static str,
    entry: &'static str,
    /// The static that holds the entries.
    pub list: &'static str,
}

pub(super) const OPS: NamedList = NamedList { names: "Ops", id: "OpId", entry: "Op", list: "OPS" };
pub(super) const ENUMS: NamedList =
    NamedList { names: "Enums", id: "EnumId", entry: "Enum", list: "ENUMS" };
pub(super) const STRUCTS: NamedList =
    NamedList { names: "Structs", id: "StructId", entry: "Struct", list: "STRUCTS" };
pub(super) const RESOURCE_SETS: NamedList =
    NamedList { names: "Sets", id: "ResourceSetId", entry: "ResourceSet", list: "SETS" };
pub(super) const REQUIREMENTS: NamedList =
    NamedList { names: "Requires", id: "RequirementId", entry: "Requirement", list: "REQUIRES" };

/// An identifier for each entry of those lists.
pub(super) struct Names {
    pub ops: Vec<String>,
    pub enums: Vec<String>,
    pub structs: Vec<String>,
    pub resource_sets: Vec<String>,
    pub requirements: Vec<String>,
}

impl Names {
    fn of(table: &Table) -> Self {
        // A requirement is named after its group, or else after the op that has it.
        let mut owners: Vec<&str> = table.requirements.iter().map(|each| &*each.group).collect();
        for op in table.ops.iter() {
            for id in op.requires.iter().filter(|&&id| table[id].group.is_empty()) {
                owners[id.0 as usize] = &op.name;
            }
        }
        Self {
            ops: distinct(table.ops.iter().map(|op| &*op.name)),
            enums: distinct(table.enums.iter().map(|it| &*it.name)),
            structs: distinct(table.structs.iter().map(|it| &*it.name)),
            resource_sets: distinct(table.resource_sets.iter().map(|set| &*set.name)),
            requirements: distinct(owners),
        }
    }
}

/// The names, with a number after each that is taken already.
fn distinct<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let mut counts = FxHashMap::<&str, u32>::default();
    let mut list = Vec::new();
    for name in names {
        let mut identifier = name.to_owned();
        while !taken.insert(identifier.clone()) {
            let count = counts.entry(name).or_insert(1);
            *count += 1;
            identifier = format!("{name}_{count}");
        }
        list.push(identifier);
    }
    list
}

/// A value of the model, as a constant expression over `dxtab_table::model::generated`.
pub(super) trait Expr {
    fn write(&self, out: &mut Writer);
}

pub(super) struct Writer {
    /// On one line.
    text: String,
    items: Vec<Item>,
    depth: usize,
    names: Names,
}

impl Writer {
    pub fn new(table: &Table) -> Self {
        Self { text: String::new(), items: Vec::new(), depth: 0, names: Names::of(table) }
    }

    /// The text, broken into lines.
    pub fn finish(self) -> String {
        layout::fill(&self.text, &self.items)
    }

    pub fn push(&mut self, text: &str) {
        self.text += text;
    }

    pub fn display(&mut self, value: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{value}");
    }

    /// Writes something that a line may start with.
    pub fn item(&mut self, starts_line: bool, write: impl FnOnce(&mut Self)) {
        let index = self.items.len();
        let start = self.text.len();
        self.depth += 1;
        self.items.push(Item { range: start..start, depth: self.depth, starts_line });
        write(self);
        self.depth -= 1;
        self.items[index].range.end = self.text.len();
    }

    /// The items between `open` and `close`, with commas. No line starts with the first.
    pub fn list(&mut self, open: &str, items: impl IntoIterator<Item: Expr>, close: &str) {
        self.push(open);
        let mut items = items.into_iter();
        if let Some(first) = items.next() {
            first.write(self);
        }
        for item in items {
            self.push(", ");
            self.item(false, |out| item.write(out));
        }
        self.push(close);
    }

    /// A list with each entry on lines of its own.
    pub fn entries(&mut self, entries: &[impl Expr]) {
        self.push("B(&[");
        for entry in entries {
            self.item(true, |out| entry.write(out));
            self.push(",");
        }
        self.item(true, |out| out.push("])"));
    }

    pub fn named_list(
        &mut self,
        kind: &NamedList,
        entries: &[impl Expr],
        names: fn(&Names) -> &[String],
    ) {
        let NamedList { names: enumeration, id, entry, list } = kind;
        self.item(true, |out| {
            out.display(format_args!("named! {{ {enumeration}: {id}, {list}: [{entry}] ="));
            for (index, entry) in entries.iter().enumerate() {
                out.item(true, |out| {
                    let name = names(&out.names)[index].clone();
                    out.display(format_args!("{name} => "));
                    entry.write(out);
                });
                out.push(",");
            }
        });
        self.item(true, |out| out.push("}"));
    }

    pub fn id(&mut self, kind: &NamedList, names: fn(&Names) -> &[String], index: u32) {
        let name = &names(&self.names)[index as usize];
        self.text.extend([kind.names, "::", name, ".id()"]);
    }

    /// A variant of an enum. The most frequent get the short names that
    /// `dxtab_table::model::generated` has for them, such as `F32` for `Type::Scalar(Scalar::F32)`.
    pub fn variant(&mut self, path: &str, args: &[&dyn Expr]) {
        let start = self.text.len();
        let is_imported = |name: &&str| IMPORTED_NODES.contains(name);
        self.call(path.strip_prefix("Node::").filter(is_imported).unwrap_or(path), args);

        let written = &self.text[start..];
        let short = match written.strip_prefix("Type::Scalar(Scalar::") {
            Some(scalar) if !scalar.contains('(') => scalar.trim_end_matches(')').to_owned(),
            _ if written == "Type::Var(0)" => "T".into(),
            _ => return,
        };
        self.text.replace_range(start.., &short);
    }

    /// `function(args)`, or a constant if there are no `args`.
    pub fn call(&mut self, function: &str, args: &[&dyn Expr]) {
        self.push(function);
        if !args.is_empty() {
            self.list("(", args.iter().copied(), ")");
        }
    }
}

impl<T: Expr + ?Sized> Expr for &T {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }
}

impl<T: Expr + Clone> Expr for List<T> {
    fn write(&self, out: &mut Writer) {
        out.list("B(&[", self.iter(), "])");
    }
}

impl<T: Expr + Clone> Expr for Timeline<T> {
    fn write(&self, out: &mut Writer) {
        match &*self.0 {
            [(Version::FIRST, value)] => out.call("always!", &[value]),
            _ => out.call("Timeline", &[&self.0]),
        }
    }
}

impl<T: Expr> Expr for Option<T> {
    fn write(&self, out: &mut Writer) {
        match self {
            Some(value) => out.call("Some", &[value]),
            None => out.push("None"),
        }
    }
}

impl<A: Expr, B: Expr> Expr for (A, B) {
    fn write(&self, out: &mut Writer) {
        out.call("", &[&self.0, &self.1]);
    }
}

impl<A: Expr, B: Expr, C: Expr> Expr for (A, B, C) {
    fn write(&self, out: &mut Writer) {
        out.call("", &[&self.0, &self.1, &self.2]);
    }
}
