//! Applies a rule to values: the rule of the call that is being expanded, or one that a formula
//! calls.

use alloc::format;
use alloc::vec::Vec;

use super::operands::{check_value, gather, version_changes, wanted_type};
use super::{Frame, Machine, Outcome};
use crate::error::Error;
use crate::expand::binding::Binding;
use crate::expand::code::Code;
use crate::expand::error::FormulaError;
use crate::expand::forms;
use crate::expand::step::{Arg, Operand};
use crate::expand::value::Value;
use crate::model::{Body, Formula, Len, NodeId, Rule, StaticValue, Ty, Type};

/// Room for the names that most formulas bind.
const USUAL_LETS: usize = 8;

impl Machine<'_> {
    /// Expands a call. Returns its result, or `None` for void.
    pub fn run(
        &mut self,
        rule: &Rule,
        formula: &Formula,
        binding: &Binding,
        args: &[Arg],
        result: &Ty,
    ) -> Result<Option<Operand>, FormulaError> {
        let mut values = Vec::with_capacity(args.len() + USUAL_LETS);
        for ((param, arg), index) in rule.params.iter().zip(args).zip(0..) {
            values.push(match (&arg.ty, arg.constant) {
                (&Ty::Scalar(ty), Some(bits)) if param.constant => Value::constant(ty, bits),
                (ty, _) => self.code.unpack(self.table, Operand::Arg(index), ty),
            });
        }
        let value = self.apply(rule, formula, binding, values, result)?;
        self.code
            .operand(self.table, &value, result)
            .map_err(|error| FormulaError::at(Some(formula.root()), error))
    }

    fn apply(
        &mut self,
        rule: &Rule,
        formula: &Formula,
        binding: &Binding,
        mut args: Vec<Value>,
        result: &Ty,
    ) -> Outcome {
        // A direct rule passes its operands straight to an op, whose own message is the better one.
        if !matches!(rule.body, Body::Direct(..)) {
            for (param, arg) in rule.params.iter().zip(&args) {
                check_value(self.table, self.version, &rule.intrinsic, param, arg)?;
            }
        }
        self.fit_derived_lengths(rule, binding, &mut args)?;

        let mut frame = Frame { nodes: &formula.nodes, binding: *binding, locals: Vec::new() };
        let Some(lanes) = binding.lanes else {
            frame.locals = args;
            return self.eval(&mut frame, formula.root(), result);
        };
        let want = result.one_lane();
        let mut results = Vec::with_capacity(lanes.into());
        for index in 0..usize::from(lanes) {
            frame.locals = args.iter().map(|arg| arg.lane(index).clone()).collect();
            results.push(self.eval(&mut frame, formula.root(), &want)?);
        }
        Ok(gather(results))
    }

    /// Checks the lengths that the signature derives from other operands. Where it allows more
    /// lanes than it asks for, this drops those.
    fn fit_derived_lengths(
        &self,
        rule: &Rule,
        binding: &Binding,
        args: &mut [Value],
    ) -> Result<(), Error> {
        if !rule.has_derived_lengths() {
            return Ok(());
        }
        let known: Vec<StaticValue> = args.iter().map(Value::static_value).collect();
        for ((var, bound), index) in rule.lens.iter().zip(binding.lens).zip(0..) {
            let Some(derived) = &var.derived else { continue };
            let Some(wanted) = derived.value(self.table, &known) else {
                return Err(Error::new(format!("the length `{}` is not known", var.name)));
            };
            let has_length = |ty| matches!(ty, Type::Vector(_, Len::Var(var)) if var == index);
            let position = rule.params.iter().position(|param| has_length(param.ty));
            let given = match position {
                Some(position) => args[position].items().len() as u64,
                None => bound.map_or(wanted, u64::from),
            };
            if given < wanted || (given > wanted && !derived.allows_more) {
                let subject = match position {
                    Some(position) => format!("operand `{}`", rule.params[position].name),
                    None => "the result".into(),
                };
                return Err(Error::new(format!(
                    "{subject} of `{}` has {given} lane(s), but `{}` is {wanted}",
                    rule.intrinsic,
                    var.name.trim_end_matches('.')
                )));
            }
            if let Some(position) = position
                && given > wanted
            {
                args[position] = Value::Vector(args[position].items()[..wanted as usize].to_vec());
            }
        }
        Ok(())
    }

    pub(super) fn call_rule(
        &mut self,
        frame: &mut Frame<'_>,
        name: &str,
        args: &[NodeId],
        want: &Ty,
    ) -> Outcome {
        if let Some(primitive) = self.primitive_named(name) {
            return self.call_primitive(frame, primitive, args, want);
        }
        let table = self.table;
        let version = self.version;
        let calls = self.calls;
        let rules = self.forms_of(name)?;
        // The form is not known yet, so the likeliest one gives the operands their wanted types.
        let likeliest = rules.iter().find(|rule| rule.params.len() == args.len()).or(rules.first());
        let args = self.list(frame, args, |position, before| {
            let rule = likeliest?;
            let result = rule.results.first().map(|&ty| (ty, want));
            wanted_type(&rule.params, position, before, result)
        })?;

        let types: Vec<_> = args.iter().map(Value::ty).collect();
        let depth = self.depth;
        let work = self.work;
        let attempt = |rule: &Rule, formula: &Formula, binding: &Binding| {
            // The attempt is made from here, so it has only what is left of the limits.
            let mut machine = Machine::new(table, version, Code::default());
            machine.depth = depth;
            machine.work = work;
            machine.calls = calls;
            machine.apply(rule, formula, binding, args.clone(), want).err()
        };
        let (rule, mut binding) = forms::choose(table, rules, &types, None, version)
            .map_err(|no_match| no_match.explain(attempt))?;
        self.holds_while(version_changes(rule.versions, &rule.vars), |later| {
            binding.is_overload_of(rule, later)
        });
        let formula = forms::formula_of(rule)?;
        self.choose_result(rule, &mut binding, &args, want);

        let unchosen = || Error::new(format!("nothing here chooses the types of `{name}`"));
        let result = binding.result(table, rule).ok_or_else(unchosen)?;
        let mut typed_args = Vec::with_capacity(args.len());
        for (param, arg) in rule.params.iter().zip(args) {
            let ty = binding.instantiate(table, param.ty).ok_or_else(unchosen)?;
            typed_args.push(with_type(arg, &ty)?);
        }
        self.hide_constants(rule, &mut typed_args);
        // A place inside the callee means nothing to the caller's formula.
        let value = self
            .apply(rule, formula, &binding, typed_args, &result)
            .map_err(|error| FormulaError { node: None, ..error })?;
        Ok(with_type(value, &result)?)
    }

    /// Chooses the variables of a called rule that occur only in its result.
    fn choose_result(&self, rule: &Rule, binding: &mut Binding, args: &[Value], want: &Ty) {
        if rule.has_derived_lengths() {
            let known: Vec<StaticValue> = args.iter().map(Value::static_value).collect();
            binding.derive_lengths(self.table, rule, &known);
        }
        let Some(&result) = rule.results.first() else { return };
        if let Some(var) = result.var().map(usize::from) {
            let allowed = rule.vars[var].types.at(self.version).scalars;
            let wanted = want.elem().filter(|&ty| allowed.contains(ty));
            binding.types[var] = binding.types[var].or(wanted).or(allowed.only());
        }
        if let Type::Vector(_, Len::Var(var)) = result
            && want.elem().is_some()
        {
            let var = usize::from(var);
            let lanes = want.lanes().unwrap_or(1);
            if rule.lens[var].allows(lanes) {
                binding.lens[var].get_or_insert(lanes);
            }
        }
    }
}

/// Gives the numbers in a value the type of the place that it goes to.
fn with_type(value: Value, ty: &Ty) -> Result<Value, Error> {
    if let (Some(fields), Ty::Tuple(types)) = (value.fields(), ty)
        && fields.len() == types.len()
    {
        let fields = value.into_items().into_iter().zip(types);
        let typed: Result<_, _> = fields.map(|(field, ty)| with_type(field, ty)).collect();
        return typed.map(Value::Tuple);
    }
    let Some(elem) = ty.elem() else { return Ok(value) };
    match value {
        Value::Vector(lanes) => {
            let lane_type = Ty::Scalar(elem);
            let typed = lanes.into_iter().map(|lane| with_type(lane, &lane_type));
            typed.collect::<Result<_, _>>().map(Value::Vector)
        }
        _ if matches!(ty, Ty::Vector(_, 2..)) => Err(value.mismatch(ty)),
        _ => Ok(Value::Scalar(value.scalar(elem)?, elem)),
    }
}
