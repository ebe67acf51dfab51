//! The table as a reader meets it: one [`Entry`] for each thing that has a name, in words.
//!
//! `dxtab explain` prints one entry and the HTML reference shows them all, so the two agree.

mod calls;
pub mod library;
mod ops;
mod paths;
mod resources;
pub mod semantics;
pub mod words;

use dxtab_table::model::{OpId, Timeline, TypeSet, TypeVar, Versions};
use dxtab_table::{StageSet, Table, Version};

pub use paths::Paths;

/// Something that has an entry. Numbers index the table's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item<'t> {
    Builtin(usize),
    /// Without `llvm.`.
    Intrinsic(&'t str),
    Op(OpId),
    Reserved(usize),
    Enum(usize),
    Struct(usize),
    Semantic(usize),
    Resource(usize),
    Handle(usize),
}

impl<'t> Item<'t> {
    /// Ops first, and each kind in the table's order.
    pub fn all(table: &'t Table) -> impl Iterator<Item = Self> {
        let forms = table.rules.chunk_by(|a, b| a.intrinsic == b.intrinsic);
        (0..table.ops.len())
            .map(|at| Self::Op(OpId(at as u32)))
            .chain((0..table.reserved.len()).map(Self::Reserved))
            .chain(forms.map(|forms| Self::Intrinsic(&forms[0].intrinsic)))
            .chain((0..table.builtins.len()).map(Self::Builtin))
            .chain((0..table.enums.len()).map(Self::Enum))
            .chain((0..table.structs.len()).map(Self::Struct))
            .chain((0..table.semantics.len()).map(Self::Semantic))
            .chain((0..table.resource_kinds.len()).map(Self::Resource))
            .chain((0..table.handle_types.len()).map(Self::Handle))
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Op(_) => "op",
            Self::Reserved(_) => "reserved",
            Self::Intrinsic(_) => "intrinsic",
            Self::Builtin(_) => "builtin",
            Self::Enum(_) => "enum",
            Self::Struct(_) => "struct",
            Self::Semantic(_) => "semantic",
            Self::Resource(_) => "resource",
            Self::Handle(_) => "handle",
        }
    }

    pub fn name(self, table: &Table) -> String {
        match self {
            Self::Op(id) => table[id].name.to_string(),
            Self::Reserved(at) => table.reserved[at].name.to_string(),
            Self::Intrinsic(name) => format!("llvm.{name}"),
            Self::Builtin(at) => table.builtins[at].name.to_string(),
            Self::Enum(at) => table.enums[at].name.to_string(),
            Self::Struct(at) => table.structs[at].name.to_string(),
            Self::Semantic(at) => match &table.semantics[at] {
                own if own.hlsl.is_empty() => own.name.to_string(),
                system_value => system_value.hlsl.to_string(),
            },
            Self::Resource(at) => table.resource_kinds[at].name.to_string(),
            Self::Handle(at) => table.handle_types[at].name.to_string(),
        }
    }

    /// Its name, then any aliases, short form or HLSL function.
    pub fn names(self, table: &'t Table) -> Vec<String> {
        let others = match self {
            Self::Op(id) => table[id].names().skip(1).collect(),
            Self::Intrinsic(short) => vec![short],
            Self::Builtin(at) => table.builtins[at].hlsl.as_deref().into_iter().collect(),
            _ => Vec::new(),
        };
        [self.name(table)].into_iter().chain(others.into_iter().map(String::from)).collect()
    }

    pub fn opcode(self, table: &Table) -> Option<u32> {
        match self {
            Self::Op(id) => Some(table[id].opcode),
            Self::Reserved(at) => Some(table.reserved[at].opcode),
            _ => None,
        }
    }

    pub fn entry(self, table: &'t Table, paths: &Paths<'t>) -> Entry<'t> {
        let mut entry = match self {
            Self::Op(id) => ops::op(table, &table[id]),
            Self::Reserved(_) => Entry { doc: "No op may take this opcode.", ..Entry::default() },
            Self::Intrinsic(name) => calls::intrinsic(table, paths, name),
            Self::Builtin(at) => calls::builtin(table, &table.builtins[at]),
            Self::Enum(at) => ops::enumeration(table, at),
            Self::Struct(at) => ops::structure(table, at),
            Self::Semantic(at) => semantics::semantic(table, &table.semantics[at]),
            Self::Resource(at) => resources::kind(table, at),
            Self::Handle(at) => resources::handle(table, at),
        };
        let chain = |items: Vec<Item<'t>>| separated(items.into_iter().map(Span::Link), " → ");
        entry.list("Reached from", paths.to(self).into_iter().map(chain));
        entry.list("Lowers to", paths.from(self).into_iter().map(chain));
        entry
    }
}

#[derive(Debug, Default)]
pub struct Entry<'t> {
    pub doc: &'t str,
    /// One for each form.
    pub signatures: Vec<&'t str>,
    pub facts: Vec<Fact<'t>>,
    pub overloads: Vec<OverloadRow>,
    /// Where it can be used, for each version. Empty for what is not called.
    pub stages: Vec<StageSet>,
}

#[derive(Debug)]
pub struct Fact<'t> {
    pub label: &'static str,
    pub lines: Vec<Line<'t>>,
}

pub type Line<'t> = Vec<Span<'t>>;

#[derive(Clone, Debug)]
pub enum Span<'t> {
    Text(String),
    Code(String),
    Link(Item<'t>),
}

/// The types that a variable stands for in the same versions.
#[derive(Debug)]
pub struct OverloadRow {
    /// Which of the entry's signatures has the variable.
    pub form: usize,
    pub variable: String,
    pub types: String,
    pub versions: Vec<Version>,
}

impl<'t> Entry<'t> {
    /// Adds a fact, unless it has no lines.
    fn list(&mut self, label: &'static str, lines: impl IntoIterator<Item = Line<'t>>) {
        let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
        if !lines.is_empty() {
            self.facts.push(Fact { label, lines });
        }
    }

    /// Adds a fact of one line, unless that is empty.
    fn say(&mut self, label: &'static str, words: impl ToString) {
        let words = Some(words.to_string()).filter(|words| !words.is_empty());
        self.list(label, words.map(|words| vec![Span::Text(words)]));
    }

    fn availability(&mut self, versions: &[Version], stages: impl Fn(Version) -> StageSet) {
        let at =
            |version| if versions.contains(&version) { stages(version) } else { StageSet::NONE };
        self.stages = Version::possible().map(at).collect();
        self.say("Shader model", words::models(versions));
        let groups = words::grouped(versions.iter().map(|&version| (stages(version), version)));
        let line = |(stages, when): &(StageSet, Vec<Version>)| {
            let when = if groups.len() > 1 {
                format!(" ({})", words::models(when))
            } else {
                String::new()
            };
            vec![text(words::stages(*stages) + &when)]
        };
        self.list("Stages", groups.iter().map(line));
    }

    fn overloads_of(&mut self, form: usize, vars: &[TypeVar], versions: Versions) {
        for TypeVar { name, types } in vars {
            for (types, versions) in type_rows(types, versions) {
                let (variable, types) = (name.to_string(), words::types(types));
                self.overloads.push(OverloadRow { form, variable, types, versions });
            }
        }
    }
}

fn type_rows(types: &Timeline<TypeSet>, versions: Versions) -> Vec<(TypeSet, Vec<Version>)> {
    words::types_by_version(versions.iter().map(|version| (version, types.at(version))))
}

fn text<'t>(words: impl ToString) -> Span<'t> {
    Span::Text(words.to_string())
}

fn code<'t>(code: impl ToString) -> Span<'t> {
    Span::Code(code.to_string())
}

fn separated<'t>(spans: impl IntoIterator<Item = Span<'t>>, separator: &str) -> Line<'t> {
    spans.into_iter().flat_map(|span| [text(separator), span]).skip(1).collect()
}
