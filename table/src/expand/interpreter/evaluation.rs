//! What only a formula that is evaluated may do: call meanings and primitives.

use alloc::format;
use alloc::vec::Vec;

use super::operands::lane_count;
use super::{ANY, Frame, Machine, Outcome, fail};
use crate::error::Error;
use crate::expand::binding::Binding;
use crate::expand::error::FormulaError;
use crate::expand::step::{Action, Operand};
use crate::expand::value::Value;
use crate::model::{CastOp, Formula, NodeId, Primitive, Rule, Scalar, Ty};

/// What a call of an intrinsic stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calls {
    /// Its lowering, as code for a GPU.
    Code,
    /// Its lowering, to be evaluated step by step.
    Lowering,
    /// Its meaning.
    Meaning,
}

impl<'t> Machine<'t> {
    /// Expands a formula that has no operands. Returns its result and the type of that.
    pub fn run_closed(
        &mut self,
        formula: &Formula,
        want: Option<&Ty>,
    ) -> Result<(Option<Operand>, Ty), FormulaError> {
        let root = formula.root();
        let mut frame =
            Frame { nodes: &formula.nodes, binding: Binding::default(), locals: Vec::new() };
        let value = self.eval(&mut frame, root, want.unwrap_or(ANY))?;
        let at_root = |error| FormulaError::at(Some(root), error);
        let Some(ty) = value.ty().or_else(|| want.cloned()) else {
            let error = Error::new("nothing here gives this number a type");
            return Err(at_root(error.help("write it like `1u32` or `1.0f32`")));
        };
        let result = self.code.operand(self.table, &value, &ty).map_err(at_root)?;
        Ok((result, ty))
    }

    /// The forms that a call of the intrinsic may stand for.
    pub(super) fn forms_of(&self, name: &str) -> Result<&'t [Rule], Error> {
        let forms = match self.calls {
            Calls::Code | Calls::Lowering => self.table.rules_named(name),
            Calls::Meaning => self.table.meanings.of_intrinsic(name),
        };
        match (forms, self.calls) {
            ([], Calls::Meaning) => Err(Error::new(format!("`{name}` has no `means`"))),
            ([], Calls::Lowering) => Err(Error::new(format!("`{name}` has no rule"))),
            _ => Ok(forms),
        }
    }

    /// When a formula is only evaluated, this copies each constant operand into a step, so that the
    /// callee is not folded. Folding refuses a shift by the width, even in an arm of a `select`
    /// that is not taken, where it should only be poison.
    pub(super) fn hide_constants(&mut self, rule: &Rule, args: &mut [Value]) {
        if self.calls == Calls::Code {
            return;
        }
        for (param, arg) in rule.params.iter().zip(args) {
            if !param.constant {
                self.hide_constant(arg);
            }
        }
    }

    fn hide_constant(&mut self, value: &mut Value) {
        match value {
            Value::Vector(lanes) => {
                for lane in lanes {
                    self.hide_constant(lane);
                }
            }
            Value::Scalar(operand @ Operand::Const(..), ty) => {
                let copy = Action::Cast(CastOp::Bitcast);
                *operand = self.code.push(copy, &[*operand], Ty::Scalar(*ty));
            }
            _ => {}
        }
    }

    /// The primitive of this name, where one may be called. A table's own intrinsic comes first.
    pub(super) fn primitive_named(&self, name: &str) -> Option<Primitive> {
        if self.calls == Calls::Code || !self.table.meanings.of_intrinsic(name).is_empty() {
            return None;
        }
        Primitive::from_name(name)
    }

    pub(super) fn call_primitive(
        &mut self,
        frame: &mut Frame<'_>,
        primitive: Primitive,
        args: &[NodeId],
        want: &Ty,
    ) -> Outcome {
        let name = primitive.name();
        let args = self.list(frame, args, |_, before| {
            before.first().and_then(Value::elem).or(want.elem()).map(Ty::Scalar)
        })?;
        let count = primitive.operand_count();
        if args.len() != count {
            return fail(format!("`{name}` takes {count} operand(s), but gets {}", args.len()));
        }
        // The exponent of `math.scale` has a type of its own.
        let alike = if primitive == Primitive::Scale { &args[..1] } else { &args[..] };
        let Some(ty) = alike.iter().find_map(Value::elem).or(want.elem()) else {
            return fail(format!("nothing here chooses the type of `{name}`"));
        };
        let fits =
            if ty.is_float() { primitive.takes_floats() } else { primitive.takes_integers() };
        if !fits {
            return fail(format!("`{name}` does not apply to `{ty}`"));
        }
        let mut types = alloc::vec![ty; count];
        if primitive == Primitive::Scale {
            types[1] = args[1].elem().filter(|ty| !ty.is_float()).unwrap_or(Scalar::I32);
        }
        let lanes = lane_count(&args)?;
        let mut results = Vec::new();
        for lane in 0..lanes.unwrap_or(1) {
            let operands = args.iter().zip(&types).map(|(arg, &ty)| arg.lane(lane).scalar(ty));
            let operands = operands.collect::<Result<Vec<_>, _>>()?;
            let step = self.code.push(Action::Primitive(primitive), &operands, Ty::Scalar(ty));
            results.push(Value::Scalar(step, ty));
        }
        Ok(if lanes.is_some() { Value::Vector(results) } else { results.remove(0) })
    }
}
