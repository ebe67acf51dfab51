//! The reference: every entry of the catalog on one self-contained page.
//!
//! The page is complete without its script, which only hides, orders and opens entries. Users'
//! text reaches it through the template's escaping alone, and never inside the script.

use std::collections::BTreeSet;

use dxtab_table::model::OpId;
use dxtab_table::{Diagnostic, Stage, Table, Version};
use serde::Serialize;

use crate::catalog::{self, Entry, Item, OverloadRow, Paths, Span, words};
use crate::library::Library;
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
    /// What the name of each op's function starts with.
    architecture: &'t str,
    models: Vec<String>,
    stages: Vec<StageOption>,
    subjects: Vec<&'t str>,
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct StageOption {
    name: &'static str,
    /// The position in `Page::models` of the first that has it.
    since: u8,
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
    /// Empty for what is no op.
    class: String,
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

pub(super) fn render(table: &Table, library: &Library) -> Result<String, Diagnostic> {
    let subjects: BTreeSet<_> =
        table.ops.iter().map(|op| &*op.subject).filter(|name| !name.is_empty()).collect();
    let view = View { table, paths: Paths::new(table), subjects: subjects.into_iter().collect() };
    let mut sections = Vec::new();
    for (key, title, kinds) in SECTIONS {
        let mut items: Vec<_> = Item::all(table).filter(|it| kinds.contains(&it.kind())).collect();
        if items.is_empty() {
            continue;
        }
        items.sort_by_key(|item| item.opcode(table));
        let count = items.iter().filter(|item| !matches!(item, Item::Reserved(_))).count();
        let rows = items.into_iter().map(|item| view.row(item)).collect();
        sections.push(Section { key, title, count, rows });
    }
    let rows = view.library_rows(library);
    if !rows.is_empty() {
        sections.push(Section { key: "hlsl", title: "HLSL", count: rows.len(), rows });
    }
    let page = Page {
        style: STYLE,
        script: SCRIPT,
        architecture: table.architecture.as_deref().unwrap_or("dx"),
        models: table.versions().map(|version| version.shader_model().to_string()).collect(),
        stages: Stage::ALL
            .iter()
            .map(|stage| StageOption { name: stage.name(), since: stage.first_version().minor() })
            .collect(),
        sections,
        subjects: view.subjects,
    };
    tera::Context::from_serialize(&page)
        .and_then(|context| tera::Tera::one_off(TEMPLATE, &context, true))
        .map_err(|error| Diagnostic::error(format!("cannot render the HTML reference: {error}")))
}

/// Turns entries into rows.
struct View<'t> {
    table: &'t Table,
    paths: Paths<'t>,
    subjects: Vec<&'t str>,
}

impl<'t> View<'t> {
    fn row(&self, item: Item<'t>) -> Row {
        let table = self.table;
        let entry = item.entry(table, &self.paths);
        let mut row = self.plain_row(item.kind(), self.anchor(item), &item.name(table), &entry);
        let mut names = item.names(table);
        if let Some(opcode) = item.opcode(table) {
            row.opcode = words::opcode(opcode);
            let signed = opcode.cast_signed();
            names.extend(BTreeSet::from([
                opcode.to_string(),
                signed.to_string(),
                row.opcode.clone(),
            ]));
        }
        row.names = spaced(names);
        if let Item::Op(id) = item {
            row.class = table[id].class.to_string();
            row.subjects = self.subjects_of([id].into_iter());
        } else {
            row.subjects = self.subjects_of(self.paths.ops(item));
        }
        row
    }

    fn library_rows(&self, library: &'t Library) -> Vec<Row> {
        let mut rows = Vec::new();
        for forms in catalog::library::forms_by_name(library) {
            rows.push(self.function_row(&forms));
        }
        for object in catalog::library::objects(library) {
            let entry = catalog::library::object(object);
            let anchor = format!("object-{}", object.name);
            rows.push(self.plain_row("object", anchor, &object.name, &entry));
        }
        rows
    }

    /// The row of a function, or of the methods of one name.
    fn function_row(&self, forms: &[catalog::library::Form<'t>]) -> Row {
        let (object, function) = forms[0];
        let kind = if object.is_some() { "method" } else { "function" };
        let name = &function.name;
        let entry = catalog::library::function(self.table, &self.paths, forms);
        let mut row = self.plain_row(kind, format!("{kind}-{}", anchor_text(name)), name, &entry);
        let owners: BTreeSet<_> = forms.iter().filter_map(|&(it, _)| Some(&it?.name)).collect();
        for owner in owners {
            row.names += &format!(" {owner}.{}", name.replace(' ', ""));
        }
        let spans = entry.facts.iter().flat_map(|fact| &fact.lines).flatten();
        row.subjects = self.subjects_of(spans.filter_map(|span| match span {
            Span::Link(Item::Op(op)) => Some(*op),
            _ => None,
        }));
        row
    }

    /// The row of an entry that has no opcode, no other name and no subject.
    fn plain_row(&self, kind: &'static str, anchor: String, name: &str, entry: &Entry<'_>) -> Row {
        let mut facts = Vec::new();
        for fact in &entry.facts {
            let lines =
                fact.lines.iter().map(|line| line.iter().map(|span| self.piece(span)).collect());
            facts.push(Fact { label: fact.label, lines: lines.collect() });
        }
        Row {
            kind,
            anchor,
            name: name.to_owned(),
            opcode: String::new(),
            doc: printable(summary(entry)).into(),
            badge: badge(entry),
            names: name.to_owned(),
            class: String::new(),
            stages: spaced(entry.stages.iter().map(|stages| stages.bits())),
            subjects: String::new(),
            forms: forms(self.table, entry),
            facts,
        }
    }

    fn subjects_of(&self, ops: impl Iterator<Item = OpId>) -> String {
        let position = |op: OpId| self.subjects.binary_search(&&*self.table[op].subject).ok();
        spaced(ops.filter_map(position).collect::<BTreeSet<_>>())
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
            Item::Reserved(index) => format!("reserved-{}", self.table.reserved[index].opcode),
            _ => format!("{}-{name}", item.kind()),
        }
    }
}

/// An operator's brackets cannot stand in an address.
fn anchor_text(name: &str) -> String {
    name.replace("[]", "-at").replace(' ', "-")
}

fn forms(table: &Table, entry: &Entry<'_>) -> Vec<Form> {
    let grid_row = |row: &OverloadRow| GridRow {
        variable: row.variable.clone(),
        types: row.types.clone(),
        cells: table.versions().map(|version| row.versions.contains(&version)).collect(),
    };
    let mut forms = Vec::new();
    for (index, signature) in entry.signatures.iter().enumerate() {
        let grid = entry.overloads.iter().filter(|row| row.form == index).map(grid_row).collect();
        forms.push(Form { signature: signature.trim().into(), grid });
    }
    forms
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
