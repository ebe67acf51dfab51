//! The entries of what lowers to ops: intrinsics and builtins.

use dxtab_table::model::{Body, Builtin, Form, Gap, Lengths, Rule, SHORT_LANES, joined};
use dxtab_table::{StageSet, Table, Version};

use super::entry::{Entry, Line, OverloadRow, Span, code, text};
use super::ops::operand_limits;
use super::{Item, Paths, words};

pub(super) fn intrinsic<'t>(table: &'t Table, paths: &Paths<'t>, name: &'t str) -> Entry<'t> {
    let rules = table.rules_named(name);
    let doc = description(table, name, rules);
    let mut entry = Entry::new(doc);
    for (form, rule) in rules.iter().enumerate() {
        if !rule.sig.is_empty() {
            entry.signatures.push(&rule.sig);
            entry.add_overloads(form, &rule.vars, rule.versions);
        }
    }
    entry.add_lines("Lengths", per_form(rules, lengths));
    entry.add_lines("Note", per_form(rules, |rule| note(rule, doc)));
    entry.add_lines("Means", table.meanings.of_intrinsic(name).iter().map(body));
    entry.add_lines("Rule", per_form(rules, |rule| Some(body(rule))));
    entry.add_lines("Exact when", per_form(rules, domain));
    if rules.iter().any(|rule| rule.approximate) {
        entry.add_text("Precision", "close to LLVM's result, not equal to it");
    }
    if rules.iter().any(applies_to_each_lane) {
        entry.add_text("Vectors", "the rule applies to each lane");
    }

    // It can be used in the stages that have all the ops that it lowers to.
    let ops: Vec<_> = paths.ops(Item::Intrinsic(name)).map(|id| &table[id]).collect();
    let stages_at = |version| {
        let existing = ops.iter().filter(|op| op.versions.contains(version));
        existing.map(|op| op.stages.at(version)).fold(StageSet::ALL, StageSet::intersection)
    };
    let versions = Version::possible().filter(|&version| is_lowered(rules, version));
    entry.add_availability(versions, stages_at);
    entry
}

/// The intrinsic's own description. Without one, that of its only form will do, or else that of an
/// op that it maps to.
fn description<'t>(table: &'t Table, name: &str, rules: &'t [Rule]) -> &'t str {
    if let Some(doc) = table.meanings.doc_of_intrinsic(name) {
        return doc;
    }
    if let [only] = rules
        && !only.doc.is_empty()
    {
        return &only.doc;
    }
    for rule in rules {
        if let Body::Direct(op, _) = rule.body {
            return &table[op].doc;
        }
    }
    ""
}

/// A line for each form that has one, numbered if there are several forms.
fn per_form<'t, F>(forms: &[F], line_of: impl Fn(&F) -> Option<Line<'t>>) -> Vec<Line<'t>> {
    let mut lines = Vec::new();
    for (index, form) in forms.iter().enumerate() {
        let Some(mut line) = line_of(form) else { continue };
        if forms.len() > 1 {
            line.insert(0, text(format!("({}) ", index + 1)));
        }
        lines.push(line);
    }
    lines
}

fn lengths<'t>(rule: &Rule) -> Option<Line<'t>> {
    let limited = rule.lens.iter().filter(|var| !var.lengths.is_empty());
    let lengths = joined(limited.map(|var| format!("{} = {}", var.name, joined(&*var.lengths))));
    if lengths.is_empty() { None } else { Some(vec![text(lengths)]) }
}

fn note<'t>(rule: &Rule, description: &str) -> Option<Line<'t>> {
    if rule.doc.is_empty() || rule.doc == description { None } else { Some(vec![text(&rule.doc)]) }
}

fn domain<'t>(rule: &Rule) -> Option<Line<'t>> {
    Some(vec![code(&rule.domain.as_ref()?.text)])
}

fn body<'t>(rule: &Rule) -> Line<'t> {
    match &rule.body {
        Body::Direct(op, formula) if formula.text.is_empty() => vec![Span::Link(Item::Op(*op))],
        Body::Direct(_, formula) | Body::Formula(formula) => vec![code(formula.text.trim())],
        Body::Native(native, _) => vec![text("done by the runtime: "), code(native.name())],
        Body::Refused(reason) => vec![text(format!("refused: {reason}"))],
    }
}

fn applies_to_each_lane(rule: &Rule) -> bool {
    rule.formula().is_some() && rule.is_lanewise() && !rule.params.is_empty()
}

fn is_lowered(rules: &[Rule], version: Version) -> bool {
    let mut existing = rules.iter().filter(|rule| rule.versions.contains(version));
    existing.any(|rule| !matches!(rule.body, Body::Refused(_)))
}

pub(super) fn builtin<'t>(table: &'t Table, builtin: &'t Builtin) -> Entry<'t> {
    let forms = &*builtin.forms;
    let mut entry = Entry::new(&builtin.doc);
    entry.signatures = forms.iter().map(|form| &*form.sig).collect();
    entry.overloads = overloads(builtin);
    entry.add_lines("Shapes", per_form(forms, shapes));
    entry.add_list("In HLSL", builtin.hlsl.iter().map(code));
    entry.add_text("Languages", languages(builtin));
    if !forms.is_empty() {
        let source = if builtin.in_clang { "clang itself" } else { "the generated HLSL header" };
        entry.add_text("Declared by", source);
    }
    entry.add_availability(builtin.versions.iter(), |version| builtin.stages.at(version));

    let mut attributes: Vec<&str> = builtin.attributes.iter().map(|it| &**it).collect();
    if builtin.convergent {
        attributes.push("convergent");
    }
    entry.add_text("Attributes", joined(attributes));
    let params = forms.iter().flat_map(|form| form.params.iter());
    let limits = params.map(|it| operand_limits(&it.name, it.constant, it.values, it.max));
    entry.add_lines("Operands", limits);

    entry.add_lines("Means", meanings(table, builtin));
    entry.add_lines("Rule", forms.iter().flat_map(lowerings));
    entry.add_lines("No lowering", forms.iter().flat_map(|form| form.gaps.iter()).map(gap));
    entry
}

fn overloads(builtin: &Builtin) -> Vec<OverloadRow> {
    let mut rows = Vec::new();
    for (index, form) in builtin.forms.iter().enumerate() {
        for var in form.vars.iter() {
            let versions = builtin.versions.iter();
            let sets = versions.map(|version| (version, var.elements.at(version).iter()));
            for (versions, elements) in words::by_version(sets) {
                let variable = var.name.to_string();
                rows.push(OverloadRow { form: index, variable, types: joined(elements), versions });
            }
        }
    }
    rows
}

fn shapes<'t>(form: &Form) -> Option<Line<'t>> {
    if !form.is_shaped() {
        return None;
    }
    let shapes = match &form.lengths {
        Lengths::Any => text("scalars and vectors"),
        Lengths::Vectors => text("vectors only"),
        Lengths::Listed(lengths) => text(format!("{} lanes", joined(&**lengths))),
    };
    Some(vec![shapes])
}

fn languages(builtin: &Builtin) -> &str {
    match (builtin.is_in_hlsl(), builtin.is_in_c()) {
        (true, true) => "HLSL, C",
        (true, false) => "HLSL",
        (false, true) => "C",
        (false, false) => &builtin.languages,
    }
}

fn meanings<'t>(table: &Table, builtin: &Builtin) -> Vec<Line<'t>> {
    let mut meanings: Vec<_> = table.meanings.of_builtin(&builtin.name).collect();
    meanings.dedup_by_key(|meaning| meaning.definition.formula().map(|formula| &formula.text));
    let mut lines = Vec::new();
    for meaning in &meanings {
        let mut line = body(&meaning.definition);
        if meanings.len() > 1 {
            line.push(text(format!(" for {}", meaning.keys)));
        }
        lines.push(line);
    }
    lines
}

fn lowerings<'t>(form: &Form) -> Vec<Line<'t>> {
    let mut lines = Vec::new();
    for (elements, rule) in form.lowerings.iter() {
        let mut line = body(rule);
        if form.lowerings.len() > 1 {
            line.push(text(format!(" for {elements}")));
        }
        lines.push(line);
    }
    lines
}

fn gap<'t>(gap: &Gap) -> Line<'t> {
    let mut calls = gap.keys.to_string();
    if gap.long_only {
        calls += &format!(" in more than {SHORT_LANES} lanes");
    }
    if let Some(before) = gap.before {
        calls += &format!(" before shader model {}", before.shader_model());
    }
    vec![text(calls)]
}
