//! An entry: a description, signatures, overloads, and labelled facts made of text and links.

use dxtab_table::model::{TypeVar, Versions};
use dxtab_table::{StageSet, Version};

use super::{Item, words};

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

/// For example, the label "Memory" with the line "no access".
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
    pub(super) fn new(doc: &'t str) -> Self {
        Self { doc, ..Self::default() }
    }

    /// Adds a fact with the lines that are not empty, if there is one.
    pub(super) fn add_lines(
        &mut self,
        label: &'static str,
        lines: impl IntoIterator<Item = Line<'t>>,
    ) {
        let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
        if !lines.is_empty() {
            self.facts.push(Fact { label, lines });
        }
    }

    /// Adds a fact of plain text, unless that is empty.
    pub(super) fn add_text(&mut self, label: &'static str, text: impl ToString) {
        let text = text.to_string();
        if !text.is_empty() {
            self.add_lines(label, [vec![Span::Text(text)]]);
        }
    }

    /// Adds a fact that lists `spans` with commas, unless there are none.
    pub(super) fn add_list(
        &mut self,
        label: &'static str,
        spans: impl IntoIterator<Item = Span<'t>>,
    ) {
        self.add_lines(label, [separated(spans, ", ")]);
    }

    /// Adds a fact with a line such as `a → b → c` for each chain.
    pub(super) fn add_chains(&mut self, label: &'static str, chains: Vec<Vec<Item<'t>>>) {
        let line = |chain: Vec<Item<'t>>| separated(chain.into_iter().map(Span::Link), " → ");
        self.add_lines(label, chains.into_iter().map(line));
    }

    /// Adds the shader models, and the stages in each.
    pub(super) fn add_availability(
        &mut self,
        versions: impl IntoIterator<Item = Version>,
        stages_at: impl Fn(Version) -> StageSet,
    ) {
        let versions = Vec::from_iter(versions);
        for version in Version::possible() {
            let exists = versions.contains(&version);
            self.stages.push(if exists { stages_at(version) } else { StageSet::NONE });
        }
        self.add_text("Shader model", words::models(&versions));

        let groups = words::grouped(versions.iter().map(|&version| (stages_at(version), version)));
        let mut lines = Vec::new();
        for (stages, when) in &groups {
            let mut line = words::stages(*stages);
            if groups.len() > 1 {
                line += &format!(" ({})", words::models(when));
            }
            lines.push(vec![Span::Text(line)]);
        }
        self.add_lines("Stages", lines);
    }

    pub(super) fn add_overloads(&mut self, form: usize, vars: &[TypeVar], versions: Versions) {
        for var in vars {
            let sets = versions.iter().map(|version| (version, var.types.at(version)));
            for (types, versions) in words::types_by_version(sets) {
                let variable = var.name.to_string();
                let types = words::types(types);
                self.overloads.push(OverloadRow { form, variable, types, versions });
            }
        }
    }
}

pub(super) fn text<'t>(text: impl ToString) -> Span<'t> {
    Span::Text(text.to_string())
}

pub(super) fn code<'t>(code: impl ToString) -> Span<'t> {
    Span::Code(code.to_string())
}

pub(super) fn separated<'t>(
    spans: impl IntoIterator<Item = Span<'t>>,
    separator: &str,
) -> Line<'t> {
    let mut line = Vec::new();
    for span in spans {
        if !line.is_empty() {
            line.push(text(separator));
        }
        line.push(span);
    }
    line
}
