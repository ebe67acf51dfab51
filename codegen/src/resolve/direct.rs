//! An op's `from`: the rule for an intrinsic that is the op itself.
//!
//! The entry may *pin* operands, which fixes them to constants. The other operands are those of
//! the intrinsic, in order. So `from."dx.wave.reduce.sum" = { op = "Sum", sop = "Signed" }` gives
//! a rule whose formula is `WaveActiveOp(value, Sum, Signed)`.

use dxtab_table::Table;
use dxtab_table::model::{
    Body, Elem, Formula, Node, NodeId, Op, OpId, Param, Rule, Struct, Timeline, Type, TypeArg,
    TypeExpr, TypeSet, TypeVar, joined,
};

use super::enums;
use super::rule_source::RuleSource;
use super::signature::spell;
use crate::diagnostic::Checked;
use crate::syntax::{Located, NameOrNumber, Pins, Word};

pub(super) fn rule(
    table: &Table,
    id: OpId,
    name: &Word,
    pins: &Pins,
) -> Checked<(Rule, RuleSource)> {
    let op = &table[id];
    check_pins(op, pins)?;
    let results = plain_results(table, op).ok_or_else(|| {
        name.error(format!("`{}` has types that `from` cannot pass on", op.name))
            .help(format!("write a `[rule.\"{name}\"]` with its own `sig`"))
    })?;
    let mut params = Vec::new();
    let mut nodes = Vec::new();
    let mut spans = Vec::new();
    let mut words = Vec::new();
    for param in op.params.iter() {
        if let Some(pin) = pins.named(&param.name) {
            nodes.push(pinned(table, op, param, pin)?);
            spans.push(pin.span);
            words.push(match &pin.value {
                NameOrNumber::Name(name) => name.clone(),
                NameOrNumber::Number(number) => number.to_string(),
            });
        } else {
            nodes.push(Node::Local(params.len() as u16));
            spans.push(name.span);
            words.push(param.name.to_string());
            params.push(Param { role: None, ..param.clone() });
        }
    }
    for (var, index) in op.vars.iter().zip(0..) {
        let mut types = params.iter().map(|param| &param.ty).chain(&results);
        if !types.any(|ty| ty.var() == Some(index)) {
            let message = format!("with these operands pinned, nothing chooses `{}`", var.name);
            return Err(name.error(message));
        }
    }
    let overload = named_overload(op);
    let mut callee = op.name.to_string();
    if !overload.is_empty() {
        callee += &format!("::<{}>", joined(op.vars.iter().map(|var| &var.name)));
    }
    nodes.push(Node::Op(id, overload.into(), (0..nodes.len() as NodeId).collect()));
    spans.push(pins.first().map_or(name.span, |(_, first)| first.span));

    let formula =
        Formula { text: format!("{callee}({})", joined(words)).into(), nodes: nodes.into() };
    let rule = Rule {
        intrinsic: name.to_text(),
        sig: spell_signature(table, op, &params, &results).into(),
        vars: op.vars.iter().map(scalars_of).collect(),
        params: params.into(),
        results: results.into(),
        versions: op.versions,
        body: Body::Direct(id, formula),
        ..Rule::default()
    };
    Ok((rule, RuleSource { span: name.span, nodes: spans, domain: Vec::new() }))
}

fn check_pins(op: &Op, pins: &Pins) -> Checked<()> {
    for (pinned, _) in pins.iter() {
        if op.params.iter().all(|param| param.name != pinned.value) {
            let error = pinned.error(format!("`{}` has no operand `{pinned}`", op.name));
            return Err(error.suggest(pinned, op.params.iter().map(|param| &*param.name)));
        }
    }
    Ok(())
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

/// The op's overload, if a call must name it because a variable occurs in a struct result.
fn named_overload(op: &Op) -> Vec<TypeArg> {
    let Type::Struct(_, Some(_)) = op.result else { return Vec::new() };
    let vars = 0..op.vars.len() as u8;
    vars.map(|var| TypeArg { element: TypeExpr::Var(var), lanes: None }).collect()
}

/// The constant that an operand is pinned to.
fn pinned(table: &Table, op: &Op, param: &Param, pin: &Located<NameOrNumber>) -> Checked<Node> {
    let text = match &pin.value {
        &NameOrNumber::Number(number) => return Ok(Node::Int(number.into())),
        NameOrNumber::Name(text) if text == "undef" => return Ok(Node::Undef),
        NameOrNumber::Name(text) => text,
    };
    let Some(id) = param.values else {
        let operand = format!("operand `{}` of `{}`", param.name, op.name);
        let error = pin.error(format!("{operand} is not an enum, so `{text}` means nothing"));
        return Err(error.help("pin it to a number, or to \"undef\""));
    };
    let owner = &table[id];
    if !owner.flags && text.contains('|') {
        let message =
            format!("the values of `{}` are not flags, so they do not combine", owner.name);
        return Err(pin.error(message));
    }
    let mut value = 0;
    for name in text.split('|') {
        value |= enums::value_of(owner, pin.span, name.trim())?;
    }
    Ok(Node::Enum(id, value))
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

/// The variable without its vectors. A rule for scalars is widened to those where they exist.
fn scalars_of(var: &TypeVar) -> TypeVar {
    let mut sets: Vec<_> =
        var.types.iter().map(|(since, set)| (since, TypeSet::scalars(set.scalars))).collect();
    sets.dedup_by_key(|(_, set)| *set);
    TypeVar { name: var.name.clone(), types: Timeline(sets.into()) }
}
