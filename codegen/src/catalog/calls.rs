//! The entries of what lowers to ops: intrinsics and builtins.

use dxtab_table::model::{Body, Builtin, Form, Gap, Lengths, Rule, SHORT_LANES, joined};
use dxtab_table::{StageSet, Table, Version};

use super::ops::limits;
use super::{Entry, Item, Line, OverloadRow, Paths, Span, code, text, words};

pub(super) fn intrinsic<'t>(table: &'t Table, paths: &Paths<'t>, name: &'t str) -> Entry<'t> {
    let rules = table.rules_named(name);
    let mut entry = Entry { doc: description(table, name, rules), ..Entry::default() };
    for (form, rule) in rules.iter().enumerate().filter(|(_, rule)| !rule.sig.is_empty()) {
        entry.signatures.push(&rule.sig);
        entry.overloads_of(form, &rule.vars, rule.versions);
    }
    let lens = |rule: &'t Rule| rule.lens.iter().filter(|len| !len.lengths.is_empty());
    let lengths = |rule| {
        vec![text(joined(
            lens(rule).map(|len| format!("{} = {}", len.name, joined(&*len.lengths))),
        ))]
    };
    entry.list("Lengths", per_form(rules, |rule| lens(rule).next().map(|_| lengths(rule))));
    let description = entry.doc;
    let note = |rule: &Rule| {
        if rule.doc.is_empty() || rule.doc == description {
            None
        } else {
            Some(vec![text(&rule.doc)])
        }
    };
    entry.list("Note", per_form(rules, note));
    entry.list("Means", table.meanings.of_intrinsic(name).iter().map(body));
    entry.list("Rule", per_form(rules, |rule| Some(body(rule))));
    entry.list("Exact when", per_form(rules, |rule| Some(vec![code(&rule.domain.as_ref()?.text)])));
    if rules.iter().any(|rule| rule.approximate) {
        entry.say("Precision", "close to LLVM's result, not equal to it");
    }
    if rules
        .iter()
        .any(|rule| rule.formula().is_some() && rule.is_lanewise() && !rule.params.is_empty())
    {
        entry.say("Vectors", "the rule applies to each lane");
    }
    let lowers = |version: &Version| {
        rules
            .iter()
            .any(|rule| rule.versions.contains(*version) && !matches!(rule.body, Body::Refused(_)))
    };
    let ops: Vec<_> = paths.ops(Item::Intrinsic(name)).map(|id| &table[id]).collect();
    let stages = |version| {
        let usable = ops.iter().filter(|op| op.versions.contains(version));
        usable.fold(StageSet::ALL, |all, op| all.intersection(op.stages.at(version)))
    };
    entry.availability(&Version::possible().filter(lowers).collect::<Vec<_>>(), stages);
    entry
}

/// The intrinsic's own description. Without one, what is said of its only form will do, or else
/// what is said of an op that it maps to.
fn description<'t>(table: &'t Table, name: &str, rules: &'t [Rule]) -> &'t str {
    if let Some(doc) = table.meanings.doc_of_intrinsic(name) {
        return doc;
    }
    if let [only] = rules
        && !only.doc.is_empty()
    {
        return &only.doc;
    }
    let of_op = rules.iter().find_map(|rule| match rule.body {
        Body::Direct(op, _) => Some(&*table[op].doc),
        _ => None,
    });
    of_op.unwrap_or_default()
}

/// A line for each form that has one, numbered if there are several forms.
fn per_form<'t, F>(forms: &'t [F], line: impl Fn(&'t F) -> Option<Line<'t>>) -> Vec<Line<'t>> {
    let numbered = |(at, form)| {
        let number = (forms.len() > 1).then(|| text(format!("({}) ", at + 1)));
        Some(number.into_iter().chain(line(form)?).collect())
    };
    forms.iter().enumerate().filter_map(numbered).collect()
}

fn body<'t>(rule: &Rule) -> Line<'t> {
    match &rule.body {
        Body::Direct(op, formula) if formula.text.is_empty() => vec![Span::Link(Item::Op(*op))],
        Body::Direct(_, formula) | Body::Formula(formula) => vec![code(formula.text.trim())],
        Body::Native(native, _) => vec![text("done by the runtime: "), code(native.name())],
        Body::Refused(why) => vec![text(format!("refused: {why}"))],
    }
}

pub(super) fn builtin<'t>(table: &'t Table, builtin: &'t Builtin) -> Entry<'t> {
    let forms = &*builtin.forms;
    let signatures = forms.iter().map(|form| &*form.sig).collect();
    let mut entry = Entry { doc: &builtin.doc, signatures, ..Entry::default() };
    for (form, var) in
        forms.iter().enumerate().flat_map(|(at, form)| form.vars.iter().map(move |var| (at, var)))
    {
        let sets =
            builtin.versions.iter().map(|version| (version, var.elements.at(version).iter()));
        for (versions, elements) in words::by_version(sets) {
            let (variable, types) = (var.name.to_string(), joined(elements));
            entry.overloads.push(OverloadRow { form, variable, types, versions });
        }
    }
    entry
        .list("Shapes", per_form(forms, |form| form.is_shaped().then(|| vec![text(shapes(form))])));
    entry.list("In HLSL", builtin.hlsl.iter().map(|name| vec![code(name)]));
    let languages = [builtin.is_in_hlsl().then_some("HLSL"), builtin.is_in_c().then_some("C")];
    let languages = joined(languages.into_iter().flatten());
    entry.say("Languages", if languages.is_empty() { &*builtin.languages } else { &languages });
    if !forms.is_empty() {
        entry.say(
            "Declared by",
            if builtin.in_clang { "clang itself" } else { "the generated HLSL header" },
        );
    }
    entry.availability(&builtin.versions.iter().collect::<Vec<_>>(), |version| {
        builtin.stages.at(version)
    });
    let attributes = builtin.attributes.iter().map(|attribute| &**attribute);
    entry.say("Attributes", joined(attributes.chain(builtin.convergent.then_some("convergent"))));
    let params = forms.iter().flat_map(|form| form.params.iter());
    entry.list(
        "Operands",
        params.map(|param| limits(&param.name, param.constant, param.values, param.max)),
    );
    let lowerings = forms.iter().flat_map(|form| {
        form.lowerings.iter().map(|(keys, rule)| {
            let when = (form.lowerings.len() > 1).then(|| text(format!(" for {keys}")));
            body(rule).into_iter().chain(when).collect()
        })
    });
    let mut meanings: Vec<_> = table.meanings.of_builtin(&builtin.name).collect();
    meanings.dedup_by_key(|meaning| meaning.definition.formula().map(|formula| &formula.text));
    let means = meanings.iter().map(|meaning| {
        let mut line = body(&meaning.definition);
        if meanings.len() > 1 {
            line.push(text(format!(" for {}", meaning.keys)));
        }
        line
    });
    entry.list("Means", means);
    entry.list("Rule", lowerings);
    entry.list(
        "No lowering",
        forms.iter().flat_map(|form| form.gaps.iter().map(|each| vec![text(gap(each))])),
    );
    entry
}

fn shapes(form: &Form) -> String {
    match &form.lengths {
        Lengths::Any => "scalars and vectors".into(),
        Lengths::Vectors => "vectors only".into(),
        Lengths::Listed(lengths) => format!("{} lanes", joined(&**lengths)),
    }
}

fn gap(gap: &Gap) -> String {
    let long = gap.long_only.then(|| format!(" in more than {SHORT_LANES} lanes"));
    let when = gap.before.map(|end| format!(" before shader model {}", end.shader_model()));
    format!("{}{}{}", gap.keys, long.unwrap_or_default(), when.unwrap_or_default())
}
