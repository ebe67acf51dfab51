//! An op's `from`: the rule for an intrinsic that is the op itself, with some operands pinned.

use dxtab_table::Table;
use dxtab_table::model::{
    Body, Elem, Formula, Node, NodeId, Op, OpId, Param, Rule, Struct, Timeline, Type, TypeArg,
    TypeExpr, TypeSet, TypeVar, joined,
};

use super::enums;
use super::rule_source::RuleSource;
use super::signature::spell;
use crate::diagnostic::{Checked, Diagnostic};
use crate::syntax::{Located, NameOrNumber, Pins, Word};

pub(super) fn rule(
    table: &Table,
    id: OpId,
    name: &Word,
    pins: &Pins,
) -> Checked<(Rule, RuleSource)> {
    let op = &table[id];
    for (pinned, _) in pins.iter() {
        let names = op.params.iter().map(|param| &*param.name);
        if names.clone().all(|name| name != pinned.value) {
            let message = format!("`{}` has no operand `{pinned}`", op.name);
            return Err(Diagnostic::new(pinned.span, message).suggest(pinned, names));
        }
    }
    let results = plain_results(table, op).ok_or_else(|| {
        Diagnostic::new(name.span, format!("`{}` has types that `from` cannot pass on", op.name))
            .help(format!("write a `[rule.\"{name}\"]` with its own `sig`"))
    })?;
    let mut params = Vec::new();
    let mut nodes = Vec::new();
    let mut spans = Vec::new();
    let mut words = Vec::new();
    for param in op.params.iter() {
        let pin = pins.named(&param.name);
        spans.push(pin.map_or(name.span, |pin| pin.span));
        words.push(match pin.map(|pin| &pin.value) {
            Some(NameOrNumber::Name(name)) => name.clone(),
            Some(NameOrNumber::Number(number)) => number.to_string(),
            None => param.name.to_string(),
        });
        nodes.push(match pin {
            Some(pin) => pinned(table, op, param, pin)?,
            None => {
                params.push(Param { role: None, ..param.clone() });
                Node::Local(params.len() as u16 - 1)
            }
        });
    }
    for (var, index) in op.vars.iter().zip(0..) {
        let mut types = params.iter().map(|param| &param.ty).chain(&results);
        if !types.any(|ty| ty.var() == Some(index)) {
            let message = format!("with these operands pinned, nothing chooses `{}`", var.name);
            return Err(Diagnostic::new(name.span, message));
        }
    }
    let overload = named_overload(op);
    let names = joined(op.vars.iter().map(|var| &var.name));
    let callee =
        if overload.is_empty() { op.name.to_string() } else { format!("{}::<{names}>", op.name) };
    nodes.push(Node::Op(id, overload.into(), (0..nodes.len() as NodeId).collect()));
    spans.push(pins.first().map_or(name.span, |(_, first)| first.span));

    let formula =
        Formula { text: format!("{callee}({})", joined(words)).into(), nodes: nodes.into() };
    let rule = Rule {
        intrinsic: name.value.clone().into(),
        doc: "".into(),
        sig: spell_signature(table, op, &params, &results).into(),
        vars: op.vars.iter().map(scalars_of).collect(),
        lens: Vec::new().into(),
        params: params.into(),
        results: results.into(),
        versions: op.versions,
        body: Body::Direct(id, formula),
        domain: None,
        approximate: false,
        tolerance: None,
    };
    Ok((rule, RuleSource { span: name.span, nodes: spans, domain: Vec::new() }))
}

fn spell_signature(table: &Table, op: &Op, params: &[Param], results: &[Type]) -> String {
    let spell = |&ty: &Type| spell(table, &op.vars, &[], ty);
    let operands = params.iter().map(|param| format!("{}: {}", param.name, spell(&param.ty)));
    let result = match results {
        [] => "void".into(),
        [only] => spell(only),
        fields => format!("({})", joined(fields.iter().map(spell))),
    };
    format!("({}) -> {result}", joined(operands))
}

/// The op's overload, if a call must name it because only a struct result shows a variable.
fn named_overload(op: &Op) -> Vec<TypeArg> {
    let Type::Struct(_, Some(_)) = op.result else { return Vec::new() };
    let vars = 0..op.vars.len() as u8;
    vars.map(|var| TypeArg { element: TypeExpr::Var(var), lanes: None }).collect()
}

fn pinned(table: &Table, op: &Op, param: &Param, pin: &Located<NameOrNumber>) -> Checked<Node> {
    match (&pin.value, param.values) {
        (&NameOrNumber::Number(number), _) => Ok(Node::Int(number.into())),
        (NameOrNumber::Name(name), _) if name == "undef" => Ok(Node::Undef),
        (NameOrNumber::Name(names), Some(id)) if table[id].flags || !names.contains('|') => {
            let mut values =
                names.split('|').map(|name| enums::value_of(&table[id], pin.span, name.trim()));
            values.try_fold(0, |all, value| Ok(all | value?)).map(|value| Node::Enum(id, value))
        }
        (NameOrNumber::Name(_), Some(id)) => Err(Diagnostic::new(
            pin.span,
            format!("the values of `{}` are not flags, so they do not combine", table[id].name),
        )),
        (NameOrNumber::Name(name), None) => Err(Diagnostic::new(
            pin.span,
            format!(
                "operand `{}` of `{}` is not an enum, so `{name}` means nothing",
                param.name, op.name
            ),
        )
        .help("pin it to a number, or to \"undef\"")),
    }
}

/// The op's result as an intrinsic has it: a struct of scalars loses its name. `None` if the
/// op's types are beyond what a rule's signature can say.
fn plain_results(table: &Table, op: &Op) -> Option<Vec<Type>> {
    let is_plain = |ty: &Type| {
        !matches!(ty, Type::ElemOf(_) | Type::Struct(_, Some(_)) | Type::Pointer(Elem::Var(_), _))
    };
    let has_scalars = |var: &TypeVar| var.types.iter().all(|(_, set)| !set.scalars.is_empty());
    if !op.params.iter().all(|param| is_plain(&param.ty)) || !op.vars.iter().all(has_scalars) {
        return None;
    }
    match op.result {
        Type::Void => Some(Vec::new()),
        Type::Struct(id, Some(var)) => generic_fields(&table[id], op, var),
        Type::Struct(id, None) => {
            let fields: Vec<_> = table[id].forms[0].fields.iter().map(|field| field.ty).collect();
            let are_scalars = fields.iter().all(|ty| matches!(ty, Type::Scalar(_)));
            Some(if are_scalars { fields } else { vec![op.result] })
        }
        other if is_plain(&other) => Some(vec![other]),
        _ => None,
    }
}

/// The fields of a struct whose argument is the op's variable `var`. `None` unless they are
/// scalars, and the same ones for each of its scalar types.
fn generic_fields(generic: &Struct, op: &Op, var: u8) -> Option<Vec<Type>> {
    let scalars = op.vars[usize::from(var)].ever().scalars;
    let form = generic
        .forms
        .iter()
        .find(|form| form.precision.is_none() && scalars.without(form.types.scalars).is_empty())?;
    let fields = form.fields.iter().map(|field| match field.ty {
        Type::Var(_) => Some(Type::Var(var)),
        Type::Scalar(_) => Some(field.ty),
        _ => None,
    });
    fields.collect()
}

/// A rule for scalars reaches an op's vector overloads by itself.
fn scalars_of(var: &TypeVar) -> TypeVar {
    let mut sets: Vec<_> =
        var.types.iter().map(|(since, set)| (since, TypeSet::scalars(set.scalars))).collect();
    sets.dedup_by_key(|(_, set)| *set);
    TypeVar { name: var.name.clone(), types: Timeline(sets.into()) }
}
