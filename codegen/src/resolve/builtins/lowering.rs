//! Makes ordinary rules of a builtin's formulas, so that the one expander serves builtins too.

use dxtab_table::Table;
use dxtab_table::Version;
use dxtab_table::model::{
    Base, Body, Elem, Form, Formula, Len, LenVar, Lengths, Native, Node, Overload, Param, Passing,
    Pattern, Rule, Scalar, ScalarSet, Shape, Timeline, Type, TypeSet, TypeVar, Versions,
};
use dxtab_table::source_type::ElementSet;

use super::signature::{SHAPE, elements};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::resolve::formula::{Compiled, compile};
use crate::resolve::rule_source::RuleSource;
use crate::resolve::scope::Scope;
use crate::syntax::{BuiltinEntry, TextOr, Word};

/// A formula, with the keys that it is for.
struct Arm<'e> {
    keys: ElementSet,
    text: &'e Word,
    is_used: bool,
}

/// Gives each form its lowerings. Returns where each is written, by form.
pub(super) fn attach(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    name: &Word,
    entry: &BuiltinEntry,
    sigs: &[Word],
    forms: &mut [Form],
) -> Checked<Vec<Vec<RuleSource>>> {
    let mut arms = arms(name, entry)?;
    let mut sources = Vec::new();
    for (form, sig) in forms.iter_mut().zip(sigs) {
        let (mut left, mut places) = (keys_of(form), Vec::new());
        for arm in &mut arms {
            let keys = arm.keys.intersection(left);
            if keys.is_empty() {
                continue;
            }
            (arm.is_used, left.0) = (true, left.0 & !keys.0);
            let (rule, nodes) = rule(cx, scope, name, form, keys, arm.text)?;
            form.lowerings.to_mut().push((keys, rule));
            places.push(RuleSource { span: sig.span, nodes, ..RuleSource::default() });
        }
        let only_in_c = form.vars.first().map_or(ElementSet::NONE, |var| var.also_in_c);
        if let Some(missing) = left.iter().find(|&key| !only_in_c.contains(key)) {
            return Err(Diagnostic::new(
                sig.span,
                format!("`{name}` takes `{missing}`, and has no lowering for it"),
            )
            .help(format!("add `lower.{missing} = \"FORMULA\"`")));
        }
        sources.push(places);
    }
    match arms.iter().find(|arm| !arm.is_used) {
        Some(arm) => Err(Diagnostic::new(
            arm.text.span,
            format!("no overload of `{name}` uses this formula"),
        )),
        None => Ok(sources),
    }
}

/// The formulas, narrowest first.
fn arms<'e>(name: &Word, entry: &'e BuiltinEntry) -> Checked<Vec<Arm<'e>>> {
    let arm = |keys, text| Arm { keys, text, is_used: false };
    let mut arms = match &entry.lower {
        Some(TextOr::Text(text)) => vec![arm(ElementSet::ANY, text)],
        Some(TextOr::Other(table)) => table
            .iter()
            .map(|(key, text)| Ok(arm(elements(key.span, key)?, text)))
            .collect::<Checked<_>>()?,
        None => {
            return Err(Diagnostic::new(
                name.span,
                format!("`{name}` does not say how to lower it"),
            )
            .help("add `lower = \"FORMULA\"`"));
        }
    };
    arms.sort_by_key(|arm| arm.keys.0.count_ones());
    Ok(arms)
}

/// Every key that a call of the form can have.
pub(super) fn keys_of(form: &Form) -> ElementSet {
    let fixed = || ElementSet::of(&[Overload::NONE.key(form)]);
    form.vars.first().map_or_else(fixed, |var| var.ever().union(var.also_in_c))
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
    let callees = formula
        .nodes
        .iter()
        .filter_map(|node| if let Node::Rule(name, _) = node { Some(name) } else { None });
    if callees.into_iter().any(|callee| cx.is_broken(callee)) {
        return Err(Diagnostic::ALREADY_REPORTED);
    }
    if let Some(marker) = index_marker(&scope.table, &whole, &formula) {
        return Ok((
            Rule { intrinsic: marker.intrinsic.clone(), body: marker.body.clone(), ..whole },
            spans,
        ));
    }
    // Only a lane-wise rule keeps its vectors from shader model 6.9 on.
    let is_lanewise = form.is_shaped()
        && !whole.results.is_empty()
        && form.patterns().all(|pattern| pattern.1 == Shape::Call)
        && formula.nodes.iter().all(|node| keeps_lanes_apart(&scope.table, node));
    let rule = if is_lanewise { blank_rule(name, form, keys, true) } else { whole };
    Ok((Rule { body: Body::Formula(formula), ..rule }, spans))
}

/// The rule that the formula calls, if it only marks its operand as a non-uniform index. That is
/// no code to expand, but a hint that must reach the pass for resources.
fn index_marker<'t>(table: &'t Table, rule: &Rule, formula: &Formula) -> Option<&'t Rule> {
    let [Node::Local(0), Node::Rule(name, _)] = &*formula.nodes else { return None };
    let word = Type::Scalar(Scalar::I32);
    let fits = matches!(&*rule.params, [only] if only.ty == word) && *rule.results == [word];
    table
        .rules_named(name)
        .first()
        .filter(|callee| fits && matches!(callee.body, Body::Native(Native::NonUniformIndex, _)))
}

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
            let types = op.params.iter().map(|param| param.ty).chain([op.result]);
            !args.is_empty()
                && op.vars.iter().all(|var| !var.ever().scalars.is_empty())
                && types.into_iter().all(|ty| matches!(ty, Type::Scalar(_) | Type::Var(_)))
        }
        _ => true,
    }
}

pub(crate) fn in_ir(elements: ElementSet) -> Timeline<TypeSet> {
    let scalars = elements
        .iter()
        .fold(ScalarSet::NONE, |set, each| set.union(ScalarSet::of(&[each.in_ir()])));
    Timeline(vec![(Version::FIRST, TypeSet::scalars(scalars))].into())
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
    let vars = form.vars.iter().enumerate().map(|(at, var)| TypeVar {
        name: var.name.clone(),
        types: in_ir(if at == 0 { keys } else { var.ever().union(var.also_in_c) }),
    });
    let lengths = if let Lengths::Listed(lengths) = &form.lengths {
        lengths.clone()
    } else {
        Default::default()
    };
    let shape = (form.is_shaped() && !is_lanewise).then(|| LenVar::new(SHAPE, lengths));
    let (outs, ins): (Vec<_>, Vec<_>) =
        form.params.iter().partition(|param| param.passing == Passing::Out);
    let params = ins.into_iter().map(|param| Param {
        name: param.name.clone(),
        constant: param.constant,
        values: param.values,
        max: param.max,
        ..Param::new("", ty(param.ty))
    });
    Rule {
        intrinsic: name.to_owned().into(),
        doc: Default::default(),
        sig: form.sig.clone(),
        vars: vars.collect(),
        lens: shape.into_iter().collect(),
        params: params.collect(),
        results: form.result.into_iter().chain(outs.iter().map(|param| param.ty)).map(ty).collect(),
        versions: Versions::ALL,
        body: Body::Refused(Default::default()),
        domain: None,
        approximate: false,
        tolerance: None,
    }
}
