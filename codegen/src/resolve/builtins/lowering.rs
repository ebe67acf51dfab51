//! Makes ordinary rules of a builtin's formulas, so that one interpreter serves builtins too.
//!
//! An entry has one formula, or one for each group of element types, as in
//! `lower.Signed = "smax(a, b)"`. Each form gets a rule for each formula that some call of it uses.

use dxtab_table::Table;
use dxtab_table::model::{
    Base, Body, Elem, Form, Formula, Len, LenVar, Lengths, Native, Node, Overload, Param, Pattern,
    Rule, Scalar, ScalarSet, Shape, Timeline, Type, TypeSet, TypeVar,
};
use dxtab_table::source_type::{Element, ElementSet};

use super::signature::{SHAPE, elements};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::resolve::formula::{Compiled, compile};
use crate::resolve::rule_source::RuleSource;
use crate::resolve::scope::Scope;
use crate::syntax::{BuiltinEntry, Entries, TextOr, Word};

/// Gives each form its lowerings. Returns where each is written, by form.
pub(super) fn attach(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &BuiltinEntry,
    sigs: &[Word],
    forms: &mut [Form],
) -> Checked<Vec<Vec<RuleSource>>> {
    let Some(formulas) = &entry.lower else {
        let error = name.error(format!("`{name}` does not say how to lower it"));
        return Err(error.help("add `lower = \"FORMULA\"`"));
    };
    let arms = arms(formulas)?;
    let mut is_used = vec![false; arms.len()];
    let mut sources = Vec::new();
    for (form, sig) in forms.iter_mut().zip(sigs) {
        let mut uncovered = keys_of(form);
        let mut form_sources = Vec::new();
        for (index, &(keys, text)) in arms.iter().enumerate() {
            let keys = keys.intersection(uncovered);
            if keys.is_empty() {
                continue;
            }
            is_used[index] = true;
            uncovered = uncovered.without(keys);
            let (rule, nodes) = rule(cx, scope, name, form, keys, text)?;
            form.lowerings.to_mut().push((keys, rule));
            form_sources.push(RuleSource { span: sig.span, nodes, ..RuleSource::default() });
        }
        let only_in_c = form.vars.first().map_or(ElementSet::NONE, |var| var.also_in_c);
        if let Some(missing) = uncovered.without(only_in_c).iter().next() {
            return Err(sig
                .error(format!("`{name}` takes `{missing}`, and has no lowering for it"))
                .help(format!("add `lower.{missing} = \"FORMULA\"`")));
        }
        sources.push(form_sources);
    }
    if let Some(unused) = is_used.iter().position(|&is_used| !is_used) {
        let (_, text) = arms[unused];
        return Err(text.error(format!("no overload of `{name}` uses this formula")));
    }
    Ok(sources)
}

/// The formulas of a `lower` or a `means`, each with the keys that it is for. The one for the
/// fewest keys comes first, since it wins where two apply.
pub(crate) fn arms(formulas: &TextOr<Entries<Word>>) -> Checked<Vec<(ElementSet, &Word)>> {
    let table = match formulas {
        TextOr::Text(text) => return Ok(vec![(ElementSet::ANY, text)]),
        TextOr::Other(table) => table,
    };
    let mut arms = Vec::new();
    for (key, text) in table.iter() {
        arms.push((elements(key.span, key)?, text));
    }
    arms.sort_by_key(|(keys, _)| keys.len());
    Ok(arms)
}

/// Every key that a call of the form can have.
pub(super) fn keys_of(form: &Form) -> ElementSet {
    match form.vars.first() {
        Some(var) => var.in_any_language(),
        None => ElementSet::of(&[Overload::NONE.key(form)]),
    }
}

fn rule(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &str,
    form: &Form,
    keys: ElementSet,
    text: &Word,
) -> Checked<(Rule, Vec<Span>)> {
    let whole = blank_rule(name, form, keys, false);
    let Compiled { formula, spans } = compile(cx, scope, &whole, text)?;
    let is_broken = |node: &Node| matches!(node, Node::Rule(callee, _) if cx.is_broken(callee));
    if formula.nodes.iter().any(is_broken) {
        return Err(Diagnostic::ALREADY_REPORTED);
    }
    if let Some(marker) = index_marker(&scope.table, &whole, &formula) {
        let rule = Rule { intrinsic: marker.intrinsic.clone(), body: marker.body.clone(), ..whole };
        return Ok((rule, spans));
    }
    // Only a lane-wise rule keeps its vectors from shader model 6.9 on.
    let is_lanewise = form.is_shaped()
        && !whole.results.is_empty()
        && form.patterns().all(Pattern::has_call_shape)
        && formula.nodes.iter().all(|node| keeps_lanes_apart(&scope.table, node));
    let rule = if is_lanewise { blank_rule(name, form, keys, true) } else { whole };
    Ok((Rule { body: Body::Formula(formula), ..rule }, spans))
}

/// The rule that the formula calls, if it only marks its operand as a non-uniform index. That is
/// no code to expand, but a hint that must reach the pass for resources.
fn index_marker<'t>(table: &'t Table, rule: &Rule, formula: &Formula) -> Option<&'t Rule> {
    let [Node::Local(0), Node::Rule(name, _)] = &*formula.nodes else { return None };
    let index = Type::Scalar(Scalar::I32);
    if !matches!(&*rule.params, [only] if only.ty == index) || *rule.results != [index] {
        return None;
    }
    let callee = table.rules_named(name).first()?;
    matches!(callee.body, Body::Native(Native::NonUniformIndex, _)).then_some(callee)
}

/// Whether each lane of the node's value depends only on the same lane of its operands.
fn keeps_lanes_apart(table: &Table, node: &Node) -> bool {
    match node {
        Node::Len(_)
        | Node::Vector(_)
        | Node::Spread(_)
        | Node::Index(..)
        | Node::Field(..)
        | Node::Head(..)
        | Node::Tail(..)
        | Node::Pad(..)
        | Node::Generate(..)
        | Node::Fold(..) => false,
        Node::Rule(name, args) => {
            !args.is_empty() && table.rules_named(name).iter().all(Rule::is_lanewise)
        }
        Node::Op(id, _, args) => {
            let op = &table[*id];
            !args.is_empty()
                && !op.vars.iter().any(TypeVar::has_no_scalars)
                && op.types().all(Type::is_scalar_or_var)
        }
        _ => true,
    }
}

/// The types in IR that these elements have, in every version.
pub(crate) fn in_ir(elements: ElementSet) -> Timeline<TypeSet> {
    let scalars: Vec<Scalar> = elements.iter().map(Element::in_ir).collect();
    Timeline::always(TypeSet::scalars(ScalarSet::of(&scalars)))
}

/// A rule with the form's signature in IR, and no body yet.
pub(super) fn blank_rule(name: &str, form: &Form, keys: ElementSet, is_lanewise: bool) -> Rule {
    let ty = |Pattern(base, shape)| {
        let elem = match base {
            Base::Element(element) => Elem::Scalar(element.in_ir()),
            Base::Var(var) => Elem::Var(var),
        };
        match (shape, elem) {
            (Shape::Vector(lanes), _) => Type::Vector(elem, Len::Fixed(lanes)),
            (Shape::Call, _) if !is_lanewise => Type::Vector(elem, Len::Var(0)),
            (_, Elem::Scalar(scalar)) => Type::Scalar(scalar),
            (_, Elem::Var(var)) => Type::Var(var),
        }
    };
    let vars = form.vars.iter().enumerate().map(|(index, var)| TypeVar {
        name: var.name.clone(),
        types: in_ir(if index == 0 { keys } else { var.in_any_language() }),
    });
    let mut lens = Vec::new();
    if form.is_shaped() && !is_lanewise {
        lens.push(match &form.lengths {
            Lengths::Listed(lengths) => LenVar::new(SHAPE, lengths.clone()),
            Lengths::Any | Lengths::Vectors => LenVar::new(SHAPE, Vec::new()),
        });
    }
    let params = form.inputs().map(|param| Param {
        name: param.name.clone(),
        constant: param.constant,
        values: param.values,
        max: param.max,
        ..Param::new("", ty(param.ty))
    });
    Rule {
        intrinsic: name.to_owned().into(),
        sig: form.sig.clone(),
        vars: vars.collect(),
        lens: lens.into(),
        params: params.collect(),
        results: form.outputs().map(ty).collect(),
        ..Rule::default()
    }
}
