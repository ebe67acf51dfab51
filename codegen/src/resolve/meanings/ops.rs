//! The meanings of ops.

use dxtab_table::Table;
use dxtab_table::model::{
    Elem, Len, LenVar, Memory, Op, Param, Rule, Timeline, Type, TypeSet, TypeVar,
};

use super::{definition, examples, tolerance};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::origins::{FormulaOrigin, Origins};
use crate::resolve::op::OpSource;
use crate::resolve::scope::Scope;

pub(super) fn define(
    cx: &mut Context<'_>,
    scope: &mut Scope<'_>,
    ops: &[OpSource<'_>],
    origins: &mut Origins,
) {
    let mut ops = ops.to_vec();
    ops.sort_by_key(|source| source.id);
    for source in ops {
        origins.ops.push(source.entry.sig.span);
        let meaning = meaning(cx, scope, source);
        let Some(Some((meaning, origin))) = cx.ok(meaning) else { continue };
        let owner = Rule { versions: scope.table[source.id].versions, ..meaning.clone() };
        examples::define(cx, scope, &owner, &source.entry.examples, origins);
        scope.table.meanings.ops.to_mut().push((source.id, meaning));
        origins.op_meanings.push(origin);
    }
}

fn meaning(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    source: OpSource<'_>,
) -> Checked<Option<(Rule, FormulaOrigin)>> {
    let op = &scope.table[source.id];
    let entry = source.entry;
    let Some(means) = &entry.means else {
        let example = entry.examples.first().map(|example| example.span);
        return match example.or(entry.tolerance.as_ref().map(|tolerance| tolerance.span)) {
            Some(span) => {
                Err(Diagnostic::new(span, format!("this needs `{}` to have a `means`", op.name)))
            }
            None => Ok(None),
        };
    };
    if op.has_effect() || op.memory != Memory::None || op.is_convergent() {
        let message = format!("`{}` depends on more than its operands, or has an effect", op.name);
        return Err(means
            .error(message)
            .note("a call of an op with a meaning is folded if its operands are constants")
            .help("only an op with `memory = \"none\"` that needs no other thread has a `means`"));
    }
    let signature = signature(&scope.table, op, means.span)?;
    let (mut meaning, origin) = definition(cx, scope, &signature, means)?;
    meaning.tolerance = tolerance(entry.tolerance.as_ref())?;
    meaning.approximate = meaning.tolerance.is_some();
    Ok(Some((meaning, origin)))
}

/// The op's signature as a rule would have it. A variable that stands only for vectors becomes
/// `[T; N]`, and a struct becomes a tuple.
fn signature(table: &Table, op: &Op, span: Span) -> Checked<Rule> {
    let is_vector = |var: u8| op.vars[usize::from(var)].has_no_scalars();
    let not_numbers = || {
        Diagnostic::new(span, format!("`{}` has types that are not made of numbers", op.name))
            .help("a `means` is for an op on scalars and vectors")
    };
    let plain = |ty: Type| match ty {
        Type::Var(var) if is_vector(var) => Ok(Type::Vector(Elem::Var(var), Len::Var(0))),
        Type::ElemOf(var) => Ok(Type::Var(var)),
        Type::Scalar(_) | Type::Var(_) | Type::Vector(..) => Ok(ty),
        _ => Err(not_numbers()),
    };
    let mut vars = Vec::new();
    let mut lens = Vec::new();
    for var in op.vars.iter() {
        let types = var.ever();
        let elements = types.scalars.union(types.vectors);
        if elements.is_empty() {
            return Err(not_numbers());
        }
        if types.scalars.is_empty() && lens.is_empty() {
            lens.push(LenVar::new("N", Vec::new()));
        }
        let types = Timeline::always(TypeSet::scalars(elements));
        vars.push(TypeVar { name: var.name.clone(), types });
    }
    let mut params = Vec::new();
    for param in op.params.iter() {
        // One program serves every value of a constant operand.
        params.push(Param { ty: plain(param.ty)?, constant: false, ..param.clone() });
    }
    let mut results = Vec::new();
    if let Type::Struct(id, argument) = op.result {
        for field in table[id].forms[0].fields.iter() {
            results.push(match (field.ty, argument) {
                (Type::Var(_), Some(var)) => plain(Type::Var(var))?,
                (ty, _) => plain(ty)?,
            });
        }
    } else {
        results.push(plain(op.result)?);
    }
    Ok(Rule {
        intrinsic: op.name.clone(),
        sig: op.sig.clone(),
        vars: vars.into(),
        lens: lens.into(),
        params: params.into(),
        results: results.into(),
        ..Rule::default()
    })
}
