//! The reference: every entry of the catalog on one self-contained page.
//!
//! The page is complete without its script, which only hides, orders and opens entries. Users'
//! text reaches it through the template's escaping alone, and never inside the script.

use std::collections::BTreeSet;

use dxtab_table::{Diagnostic, Stage, Table, Version};
use serde::Serialize;

use crate::catalog::{Entry, Item, OverloadRow, Paths, Span, words};
use crate::report::printable;

const TEMPLATE: &str = include_str!("../../templates/html/page.html");
const STYLE: &str = include_str!("../../templates/html/style.css");
const SCRIPT: &str = include_str!("../../templates/html/script.js");

/// Each section's key and title, with the kinds of item that it lists.
const SECTIONS: [(&str, &str, &[&str]); 5] = [
    ("ops", "Ops", &["op", "reserved"]),
    ("intrinsics", "Intrinsics", &["intrinsic"]),
    ("builtins", "Builtins", &["builtin"]),
    ("semantics", "Semantics", &["semantic"]),
    ("types", "Types", &["enum", "struct", "resource", "handle"]),
];

#[derive(Serialize)]
struct Page<'t> {
    style: &'static str,
    script: &'static str,
    models: Vec<String>,
    stages: Vec<&'static str>,
    subjects: Vec<&'t str>,
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct Section {
    key: &'static str,
    title: &'static str,
    /// Without the reserved slots.
    count: usize,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    kind: &'static str,
    anchor: String,
    name: String,
    opcode: String,
    doc: String,
    badge: String,
    /// Every name and number that finds it, with spaces between.
    names: String,
    /// The bits of its stages, for each model.
    stages: String,
    /// Positions in `Page::subjects`.
    subjects: String,
    forms: Vec<Form>,
    facts: Vec<Fact>,
}

#[derive(Serialize)]
struct Form {
    signature: String,
    grid: Vec<GridRow>,
}

#[derive(Serialize)]
struct GridRow {
    variable: String,
    types: String,
    cells: Vec<bool>,
}

#[derive(Serialize)]
struct Fact {
    label: &'static str,
    lines: Vec<Vec<Piece>>,
}

#[derive(Serialize)]
struct Piece {
    text: String,
    is_code: bool,
    anchor: Option<String>,
}

pub(crate) fn render(table: &Table) -> Result<String, Diagnostic> {
    let subjects: BTreeSet<_> =
        table.ops.iter().map(|op| &*op.subject).filter(|name| !name.is_empty()).collect();
    let view = View { table, paths: Paths::new(table), subjects: subjects.into_iter().collect() };
    let sections = SECTIONS.iter().filter_map(|&(key, title, kinds)| {
        let mut items: Vec<_> =
            Item::all(table).filter(|item| kinds.contains(&item.kind())).collect();
        items.sort_by_key(|item| item.opcode(table));
        let count = items.iter().filter(|item| !matches!(item, Item::Reserved(_))).count();
        let rows: Vec<_> = items.into_iter().map(|item| view.row(item)).collect();
        (!rows.is_empty()).then_some(Section { key, title, count, rows })
    });
    let page = Page {
        style: STYLE,
        script: SCRIPT,
        models: table.versions().map(|version| version.shader_model().to_string()).collect(),
        stages: Stage::ALL.iter().map(|stage| stage.name()).collect(),
        sections: sections.collect(),
        subjects: view.subjects,
    };
    tera::Context::from_serialize(&page)
        .and_then(|context| tera::Tera::one_off(TEMPLATE, &context, true))
        .map_err(|error| Diagnostic::error(format!("cannot render the HTML reference: {error}")))
}

struct View<'t> {
    table: &'t Table,
    paths: Paths<'t>,
    subjects: Vec<&'t str>,
}

impl<'t> View<'t> {
    fn row(&self, item: Item<'t>) -> Row {
        let table = self.table;
        let entry = item.entry(table, &self.paths);
        let opcode = item.opcode(table);
        let numbers = opcode.into_iter().flat_map(|code| {
            BTreeSet::from([code.to_string(), words::opcode(code), code.cast_signed().to_string()])
        });
        let own = if let Item::Op(id) = item { Some(id) } else { None };
        let ops = own.into_iter().chain(self.paths.ops(item));
        let subjects: BTreeSet<_> =
            ops.filter_map(|id| self.subjects.binary_search(&&*table[id].subject).ok()).collect();
        Row {
            kind: item.kind(),
            anchor: self.anchor(item),
            name: item.name(table),
            opcode: opcode.map(words::opcode).unwrap_or_default(),
            doc: printable(summary(&entry)).into(),
            badge: badge(&entry),
            names: spaced(item.names(table).into_iter().chain(numbers)),
            stages: spaced(entry.stages.iter().map(|stages| stages.bits())),
            subjects: spaced(subjects),
            forms: forms(self.table, &entry),
            facts: entry
                .facts
                .iter()
                .map(|fact| {
                    let lines = fact
                        .lines
                        .iter()
                        .map(|line| line.iter().map(|span| self.piece(span)).collect());
                    Fact { label: fact.label, lines: lines.collect() }
                })
                .collect(),
        }
    }

    fn piece(&self, span: &Span<'_>) -> Piece {
        match span {
            Span::Text(text) => {
                Piece { text: printable(text).into(), is_code: false, anchor: None }
            }
            Span::Code(text) => Piece { text: printable(text).into(), is_code: true, anchor: None },
            Span::Link(item) => Piece {
                text: item.name(self.table),
                is_code: true,
                anchor: Some(self.anchor(*item)),
            },
        }
    }

    /// The name alone where no other kind of item can have it, so that links are easy to guess.
    fn anchor(&self, item: Item<'_>) -> String {
        let name = item.name(self.table);
        match item {
            Item::Op(_) | Item::Intrinsic(_) => name,
            // Only a name with a capital first could be an op's.
            Item::Builtin(_) if !name.starts_with(char::is_uppercase) => name,
            Item::Reserved(at) => format!("reserved-{}", self.table.reserved[at].opcode),
            _ => format!("{}-{name}", item.kind()),
        }
    }
}

fn forms(table: &Table, entry: &Entry<'_>) -> Vec<Form> {
    let grid_row = |row: &OverloadRow| GridRow {
        variable: row.variable.clone(),
        types: row.types.clone(),
        cells: table.versions().map(|version| row.versions.contains(&version)).collect(),
    };
    let form = |(at, signature): (usize, &&str)| Form {
        signature: signature.trim().into(),
        grid: entry.overloads.iter().filter(|row| row.form == at).map(grid_row).collect(),
    };
    entry.signatures.iter().enumerate().map(form).collect()
}

/// The description, or for want of one the signature.
fn summary<'t>(entry: &Entry<'t>) -> &'t str {
    let texts = [entry.doc].into_iter().chain(entry.signatures.iter().copied());
    texts.map(str::trim).find(|text| !text.is_empty()).unwrap_or_default()
}

/// The shader models, in short. Empty if it is in all of them.
fn badge(entry: &Entry<'_>) -> String {
    let usable = Version::possible().zip(&entry.stages).filter(|(_, stages)| !stages.is_empty());
    let versions: Vec<_> = usable.map(|(version, _)| version).collect();
    match versions.len() {
        count if count == entry.stages.len() => String::new(),
        0 => "not lowered".into(),
        _ => words::models(&versions).replace(" and later", "+").replace(" to ", "–"),
    }
}

fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
