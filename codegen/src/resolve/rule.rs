//! `[rule.*]`: builds the table's rules, from those entries and from each op's `from`.

use dxtab_table::model::{Body, Native, Rule, Type};

use super::formula::{Compiled, compile};
use super::history::History;
use super::op::{OpSource, one_line, set_maxima};
use super::rule_source::RuleSource;
use super::scope::Scope;
use super::sets;
use super::signature::{Kind, Signature};
use super::{direct, intrinsics, replace};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::signature::{TypeKind, parse_signature};
use crate::syntax::{File, OneOrMany, RuleEntry, Word};

/// Returns the source of each of the table's rules, in the table's order.
pub(super) fn define<'a>(
    cx: &mut Context<'_>,
    scope: &mut Scope<'a>,
    files: &'a [File],
    ops: &[OpSource<'a>],
) -> Vec<RuleSource> {
    let mut direct = Vec::new();
    for op in ops {
        for (name, pins) in &op.entry.from.0 {
            direct.push((name, op, pins));
        }
    }
    let written = files.iter().flat_map(|file| file.rules.iter());

    // A formula may call a rule that is defined after it, so all names come first.
    let direct_names = direct.iter().map(|&(name, ..)| name);
    for name in direct_names.chain(written.clone().map(|(name, _)| name)) {
        scope.intrinsics.insert(name);
        scope.intrinsic_places.entry(name).or_insert(name.span);
    }

    let mut rules = Vec::new();
    let mut keep = |cx: &mut Context<'_>, name: &Word, rule: Checked<_>| {
        let rule = intrinsics::check_spelling(name).and(rule);
        match cx.ok(rule) {
            Some(rule) => rules.push(rule),
            None => cx.mark_broken(name),
        }
    };
    for (name, op, pins) in direct {
        let rule = direct::rule(&scope.table, op.id, name, pins);
        keep(cx, name, rule);
    }
    for (name, forms) in written {
        for entry in &forms.0 {
            let rule = resolve(cx, scope, name, place(name, forms, entry), entry);
            keep(cx, name, rule);
        }
    }
    rules.sort_by(|(a, a_source): &(Rule, RuleSource), (b, b_source)| {
        (&a.intrinsic, a_source.span).cmp(&(&b.intrinsic, b_source.span))
    });
    replace::remove_replaced(cx, &scope.table, files, &mut rules);
    let (rules, sources): (Vec<_>, _) = rules.into_iter().unzip();
    scope.table.rules = rules.into();
    sources
}

/// Where messages about one of an intrinsic's forms point.
pub(super) fn place(name: &Word, forms: &OneOrMany<RuleEntry>, entry: &RuleEntry) -> Span {
    match &entry.sig {
        Some(sig) if forms.0.len() > 1 => sig.span,
        _ => name.span,
    }
}

pub(super) fn resolve(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    span: Span,
    entry: &RuleEntry,
) -> Checked<(Rule, RuleSource)> {
    check_fields(name, span, entry)?;
    let mut source = RuleSource { span, ..RuleSource::default() };
    let mut rule = Rule {
        intrinsic: name.to_text(),
        doc: entry.doc.clone().unwrap_or_default().into(),
        sig: entry.sig.as_ref().map(|sig| one_line(sig)).unwrap_or_default().into(),
        versions: sets::versions(scope, entry.since.as_ref(), entry.before.as_ref())?,
        approximate: entry.approximate,
        ..Rule::default()
    };
    if let Some(reason) = &entry.refuse {
        rule.body = Body::Refused(reason.to_text());
    }
    if let Some(sig) = &entry.sig {
        set_signature(cx, scope, name, sig, entry, &mut rule)?;
    }
    set_maxima(cx, rule.params.to_mut(), &entry.max)?;
    if let Some(text) = &entry.lower {
        let Compiled { formula, spans } = compile(cx, scope, &rule, text)?;
        rule.body = Body::Formula(formula);
        source.nodes = spans;
    }
    if let Some(text) = &entry.domain {
        let Compiled { formula, spans } = compile(cx, scope, &rule, text)?;
        rule.domain = Some(formula);
        source.domain = spans;
    }
    if let Some(native) = &entry.native {
        let ops = entry.ops.iter().flat_map(|ops| ops.iter()).map(|op| scope.op(cx, op.span, op));
        let native = sets::keyword(native, "native lowering", Native::ALL, Native::name)?;
        rule.body = Body::Native(native, ops.collect::<Checked<Vec<_>>>()?.into());
    }
    Ok((rule, source))
}

fn set_signature(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    sig: &Word,
    entry: &RuleEntry,
    rule: &mut Rule,
) -> Checked<()> {
    let history = History {
        owner: name,
        versions: rule.versions,
        added: &entry.added,
        removed: &entry.removed,
    };
    let syntax = parse_signature(cx, name, sig)?;
    let mut signature =
        Signature::new(cx, scope, Kind::Rule, sig, &history, &entry.overloads, false)?;
    rule.params = signature.params(&syntax.params)?.into();
    let fields = match &syntax.result.kind {
        _ if syntax.result.is_void() => &[],
        TypeKind::Tuple(fields) => &fields[..],
        _ => std::slice::from_ref(&syntax.result),
    };
    for field in fields {
        let ty = signature.result(field)?.ty;
        if ty == Type::Void {
            let span = cx.within(sig, field.range.clone());
            return Err(Diagnostic::new(span, "a field of a tuple cannot be void"));
        }
        rule.results.to_mut().push(ty);
    }
    signature.check_all_used()?;
    signature.check_factors(&rule.params)?;
    rule.vars = signature.vars.into();
    rule.lens = signature.lens.into();
    Ok(())
}

/// Refuses fields that contradict each other or would do nothing.
fn check_fields(name: &Word, span: Span, entry: &RuleEntry) -> Checked<()> {
    let mut bodies = [&entry.lower, &entry.native, &entry.refuse].into_iter().flatten();
    let Some(first) = bodies.next() else {
        let message = format!("the rule for `{name}` does not say how to lower it");
        return Err(Diagnostic::new(span, message).help("add `lower = \"FORMULA\"`"));
    };
    if let Some(second) = bodies.next() {
        let message = "a rule has only one of `lower`, `native` and `refuse`";
        return Err(second.error(message).also(first.span, "it has this too"));
    }

    let needs = |span: Span, field: &str| {
        Err(Diagnostic::new(span, format!("this needs the rule for `{name}` to have a `{field}`")))
    };
    let variables = entry.overloads.iter().map(|(key, _)| key);
    let versions = entry.added.iter().chain(entry.removed.iter()).map(|(key, _)| key);
    let typed = entry.lower.iter().chain(variables).chain(versions).next();
    if let (Some(field), None) = (typed, &entry.sig) {
        return needs(field.span, "sig");
    }
    if let (Some(domain), None) = (&entry.domain, &entry.lower) {
        return needs(domain.span, "lower");
    }
    if let (Some(ops), None) = (&entry.ops, &entry.native) {
        return needs(ops.span, "native");
    }
    if let (Some(sig), Some(_)) = (&entry.sig, &entry.native) {
        let message = "a native lowering checks its own operands, so it has no `sig`";
        return Err(sig.error(message));
    }
    Ok(())
}
