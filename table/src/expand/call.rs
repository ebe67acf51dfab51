//! Calls inside a formula, of ops and of other rules, and applying a rule lane by lane.

use alloc::format;
use alloc::vec::Vec;

use super::code::Code;
use super::eval::{Frame, Machine, Outcome, lane_count};
use super::value::Value;
use super::{Action, Arg, Binding, Error, Operand, bind, lane_of};
use crate::matcher::{Constant, Refusal};
use crate::model::{
    Body, Elem, Formula, NodeId, Op, OpId, Param, Precision, Rule, Ty, Type, TypeVar, Versions,
    joined,
};
use crate::{Stage, Target, Version};

/// Room for the names that most formulas bind.
const USUAL_LETS: usize = 8;

pub(super) fn formula_of(rule: &Rule) -> Result<&Formula, Refusal> {
    match &rule.body {
        Body::Direct(_, formula) | Body::Formula(formula) => Ok(formula),
        Body::Refused(reason) => Err(Refusal::new(&**reason)),
        Body::Native(..) => {
            Err(Refusal::new(format!("`{}` is native, so it has no formula", rule.intrinsic)))
        }
    }
}

/// The element type that operand `at` should have, given the operands before it.
fn wanted_type(
    params: &[Param],
    at: usize,
    before: &[Value],
    result: Option<(Type, &Ty)>,
) -> Option<Ty> {
    let var = match params.get(at)?.ty {
        Type::Scalar(scalar) | Type::Vector(Elem::Scalar(scalar), _) => {
            return Some(Ty::Scalar(scalar));
        }
        other => other.var()?,
    };
    let earlier = params.iter().zip(before).map(|(param, value)| (param.ty, value.elem()));
    let mut shown = earlier.chain(result.map(|(pattern, want)| (pattern, want.elem())));
    shown.find_map(|(pattern, elem)| elem.filter(|_| pattern.var() == Some(var))).map(Ty::Scalar)
}

impl Machine<'_> {
    /// The operands of the call that is being expanded.
    pub fn arguments(&mut self, rule: &Rule, args: &[Arg]) -> Vec<Value> {
        let values = rule.params.iter().zip(args).zip(0..).map(|((param, arg), index)| {
            match (&arg.ty, arg.constant.filter(|_| param.constant)) {
                (&Ty::Scalar(ty), Some(bits)) => Value::constant(ty, bits),
                (ty, _) => self.code.unpack(self.table, Operand::Arg(index), ty),
            }
        });
        let mut locals = Vec::with_capacity(args.len() + USUAL_LETS);
        locals.extend(values);
        locals
    }

    pub fn apply(
        &mut self,
        rule: &Rule,
        formula: &Formula,
        binding: &Binding,
        args: Vec<Value>,
        result: &Ty,
    ) -> Outcome {
        for (param, arg) in rule.params.iter().zip(&args) {
            // An op's own message is the better one, where the operand goes straight to it.
            if !matches!(rule.body, Body::Direct(..)) {
                self.check_value(&rule.intrinsic, param, arg)?;
            }
        }
        let root = (formula.nodes.len() - 1) as NodeId;
        let mut frame = Frame { nodes: &formula.nodes, binding: *binding, locals: args };
        let Some(lanes) = binding.lanes else { return self.eval(&mut frame, root, result) };
        let (args, want) = (core::mem::take(&mut frame.locals), lane_of(result));
        let results = (0..usize::from(lanes)).map(|at| {
            frame.locals = args.iter().map(|arg| arg.lane(at).clone()).collect();
            self.eval(&mut frame, root, &want)
        });
        Ok(gather(results.collect::<Result<_, _>>()?))
    }

    pub fn call_rule(
        &mut self,
        frame: &mut Frame<'_>,
        name: &str,
        args: &[NodeId],
        want: &Ty,
    ) -> Outcome {
        let (table, version) = (self.table, self.version);
        let rules = table.rules_named(name);
        let like = rules.iter().find(|rule| rule.params.len() == args.len()).or(rules.first());
        let args = self.list(frame, args, |at, before| {
            wanted_type(&like?.params, at, before, like?.results.first().map(|&ty| (ty, want)))
        })?;
        let types: Vec<_> = args.iter().map(Value::ty).collect();
        let (rule, mut binding) =
            bind::choose(table, rules, &types, None, version).map_err(|miss| {
                miss.explain(|rule, formula, binding| {
                    Machine::new(table, version, Code::default())
                        .apply(rule, formula, binding, args.clone(), want)
                        .err()
                })
            })?;
        self.holds_while(changes(rule.versions, &rule.vars), |later| {
            binding.is_overload_of(rule, later)
        });
        let formula = formula_of(rule)?;
        if let Some(var) = rule.results.first().and_then(|ty| ty.var()).map(usize::from) {
            let allowed = rule.vars[var].types.at(version).scalars;
            let wanted = want.elem().filter(|&ty| allowed.contains(ty));
            binding.types[var] = binding.types[var]
                .or(wanted)
                .or_else(|| allowed.iter().next().filter(|_| allowed.iter().count() == 1));
        }
        let unchosen = || Refusal::new(format!("nothing here chooses the types of `{name}`"));
        let result = binding.result(table, rule).ok_or_else(unchosen)?;
        let typed = rule.params.iter().zip(args).map(|(param, arg)| {
            typed(arg, &binding.instantiate(table, param.ty).ok_or_else(unchosen)?)
        });
        let args = typed.collect::<Result<_, _>>()?;

        // A place inside the callee means nothing to the caller's formula.
        let value =
            self.apply(rule, formula, &binding, args, &result).map_err(|error| error.refusal)?;
        Ok(self::typed(value, &result)?)
    }

    pub fn call_op(
        &mut self,
        frame: &mut Frame<'_>,
        id: OpId,
        args: &[NodeId],
        want: &Ty,
    ) -> Outcome {
        let op = &self.table[id];
        // With a spread among them, nodes and operands do not pair up.
        let nodes = if args.len() == op.params.len() { args } else { &[] };
        let args = self.list(frame, args, |at, before| {
            wanted_type(&op.params, at, before, Some((op.result, want)))
        })?;
        check_count(op, args.len())?;
        let takes_whole = op.vars.iter().any(|var| var.ever().scalars.is_empty())
            || op.params.iter().any(|param| matches!(param.ty, Type::Vector(..)));
        if takes_whole {
            return self.emit_op(id, &args, nodes, want);
        }
        let want = lane_of(want);
        let Some(count) = lane_count(&args)? else { return self.emit_op(id, &args, nodes, &want) };
        let lanes = (0..count).map(|at| {
            let lane: Vec<_> = args.iter().map(|arg| arg.lane(at).clone()).collect();
            self.emit_op(id, &lane, nodes, &want)
        });
        Ok(gather(lanes.collect::<Result<_, _>>()?))
    }

    fn emit_op(&mut self, id: OpId, args: &[Value], nodes: &[NodeId], want: &Ty) -> Outcome {
        let (table, op) = (self.table, &self.table[id]);
        let types: Vec<_> = args.iter().map(Value::ty).collect();
        let overload = op.infer(&types, Some(want).filter(|&want| *want != Ty::Void))?;
        op.check_overload(&overload, self.version)?;
        self.holds_while(changes(op.versions, &op.vars), |later| op.has_overload(&overload, later));
        let concrete = |ty| table.instantiate(ty, &overload, Precision::Native);
        let missing =
            || Refusal::new(format!("`{}` has no overload for {}", op.name, joined(&overload)));
        let mut operands = Vec::with_capacity(args.len());
        for (at, (param, arg)) in op.params.iter().zip(args).enumerate() {
            let placed = |refusal| Error { refusal, node: nodes.get(at).copied() };
            let ty = concrete(param.ty).ok_or_else(missing)?;
            let operand = self.code.operand(arg, &ty).map_err(|refusal| {
                let names = param.values.map(|id| joined(table[id].values.iter().map(|v| &v.name)));
                Refusal {
                    message: format!(
                        "operand `{}` of `{}`: {}",
                        param.name, op.name, refusal.message
                    ),
                    help: names.map(|names| format!("its values are {names}")),
                }
            });
            operands.extend(operand.map_err(placed)?);
            self.check_value(&op.name, param, arg).map_err(placed)?;
        }
        let result = op.result_for(table, &overload, Precision::Native).ok_or_else(missing)?;
        let call = self.code.push(Action::Op(id, overload), &operands, result.clone());
        Ok(self.code.unpack(table, call, &result))
    }

    fn check_value(&self, owner: &str, param: &Param, arg: &Value) -> Result<(), Refusal> {
        let table = self.table;
        if let (&Value::Int(_, Some(given)), Some(wanted)) = (arg, param.values)
            && given != wanted
        {
            let (name, wanted, given) = (&param.name, &table[wanted].name, &table[given].name);
            return Err(Refusal::new(format!(
                "operand `{name}` of `{owner}` takes `{wanted}`, not `{given}`"
            )));
        }
        let mask = if let Type::Scalar(ty) = param.ty { ty.mask() } else { u64::MAX };
        let value = match (arg.known(), arg) {
            (Some(value), _) => Constant::Int(value as u64 & mask),
            (None, Value::Float(_) | Value::Scalar(Operand::Const(..), _)) => Constant::Other,
            (None, _) => Constant::No,
        };
        // The stage is judged later, from the calls in the output.
        let target = Target::new(self.version, Stage::Library);
        param.check_value(table, owner, value, target)
    }
}

/// The versions in which an op or a rule gains or loses an overload.
fn changes(versions: Versions, vars: &[TypeVar]) -> impl Iterator<Item = Version> {
    vars.iter().flat_map(|var| var.types.iter()).map(|(since, _)| since).chain(versions.before)
}

fn check_count(op: &Op, given: usize) -> Result<(), Refusal> {
    let wanted = op.params.len();
    if given == wanted {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    let refusal =
        Refusal::new(format!("`{}` takes {wanted} operand{plural}, but gets {given}", op.name));
    Err(refusal.help(match op.params.get(given..) {
        Some(missing) => format!("add {}", joined(missing.iter().map(|p| format!("`{}`", p.name)))),
        None => format!("its signature is {}", op.sig),
    }))
}

/// Gives the numbers in a value the type of the place that it goes to.
fn typed(value: Value, ty: &Ty) -> Result<Value, Refusal> {
    match (value, ty, ty.elem()) {
        (Value::Vector(lanes), _, Some(elem)) => {
            let lanes = lanes.into_iter().map(|lane| typed(lane, &Ty::Scalar(elem)));
            lanes.collect::<Result<_, _>>().map(Value::Vector)
        }
        (Value::Tuple(fields), Ty::Tuple(types), _) if fields.len() == types.len() => {
            let fields = fields.into_iter().zip(types).map(|(field, ty)| typed(field, ty));
            fields.collect::<Result<_, _>>().map(Value::Tuple)
        }
        (value, &Ty::Vector(_, 2..), _) => Err(value.mismatch(ty)),
        (value, _, Some(elem)) => Ok(Value::Scalar(value.scalar(elem)?, elem)),
        (value, ..) => Ok(value),
    }
}

/// Joins the results of all lanes: scalars into a vector, and tuples into a tuple of vectors.
fn gather(lanes: Vec<Value>) -> Value {
    let Some(Value::Tuple(first)) = lanes.first() else { return Value::Vector(lanes) };
    let mut columns = alloc::vec![Vec::new(); first.len()];
    for lane in lanes {
        columns.iter_mut().zip(lane.into_items()).for_each(|(column, field)| column.push(field));
    }
    Value::Tuple(columns.into_iter().map(Value::Vector).collect())
}
