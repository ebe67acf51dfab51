//! A call of an op in a formula: its overload, its operands, and one call for each lane.

use alloc::format;
use alloc::vec::Vec;

use super::operands::{check_value, gather, lane_count, version_changes, wanted_type};
use super::{ANY, Frame, Machine, Outcome};
use crate::error::Error;
use crate::expand::error::FormulaError;
use crate::expand::step::{Action, Operand};
use crate::expand::value::Value;
use crate::model::{NodeId, Op, OpId, Param, Precision, Ty, Type, TypeArg, TypeVar, joined};

/// What the calls for all lanes share.
struct OpCall<'a> {
    id: OpId,
    /// The overload that the formula names. Empty if it follows from the operands.
    named: &'a [Ty],
    /// The node of each operand, for errors. Empty if a `..v` makes nodes and operands differ.
    nodes: &'a [NodeId],
}

impl Machine<'_> {
    pub(super) fn call_op(
        &mut self,
        frame: &mut Frame<'_>,
        id: OpId,
        types: &[TypeArg],
        args: &[NodeId],
        want: &Ty,
    ) -> Outcome {
        let op = &self.table[id];
        let named = self.named_overload(frame, types)?;
        let nodes = if args.len() == op.params.len() { args } else { &[] };
        let call = OpCall { id, named: &named, nodes };
        let args = self.list(frame, args, |position, before| {
            let var = op.params.get(position)?.ty.var();
            match var.and_then(|var| named.get(usize::from(var))) {
                Some(chosen) => chosen.elem().map(Ty::Scalar),
                None => wanted_type(&op.params, position, before, Some((op.result, want))),
            }
        })?;
        check_count(op, args.len())?;

        let takes_whole_vectors = op.vars.iter().any(TypeVar::has_no_scalars)
            || op.params.iter().any(|param| matches!(param.ty, Type::Vector(..)))
            || named.iter().any(|ty| ty.lanes().is_some());
        if takes_whole_vectors {
            return self.emit_op(&call, &args, want);
        }
        let want = want.one_lane();
        let Some(count) = lane_count(&args)? else { return self.emit_op(&call, &args, &want) };
        let mut results = Vec::with_capacity(count);
        for index in 0..count {
            let lane: Vec<_> = args.iter().map(|arg| arg.lane(index).clone()).collect();
            results.push(self.emit_op(&call, &lane, &want)?);
        }
        Ok(gather(results))
    }

    fn named_overload(
        &mut self,
        frame: &mut Frame<'_>,
        types: &[TypeArg],
    ) -> Result<Vec<Ty>, FormulaError> {
        let mut overload = Vec::with_capacity(types.len());
        for ty in types {
            let element = frame.scalar(ty.element)?;
            overload.push(match ty.lanes {
                Some(lanes) => Ty::Vector(element, self.length(frame, lanes)? as u16),
                None => Ty::Scalar(element),
            });
        }
        Ok(overload)
    }

    fn emit_op(&mut self, call: &OpCall<'_>, args: &[Value], want: &Ty) -> Outcome {
        let table = self.table;
        let op = &table[call.id];
        let overload = if call.named.is_empty() {
            let types: Vec<_> = args.iter().map(Value::ty).collect();
            op.infer(&types, Some(want).filter(|&want| want != ANY))?
        } else {
            call.named.to_vec()
        };
        op.check_overload(&overload, self.version)?;
        self.holds_while(version_changes(op.versions, &op.vars), |later| {
            op.has_overload(&overload, later)
        });

        let missing =
            || Error::new(format!("`{}` has no overload for {}", op.name, joined(&overload)));
        let mut operands = Vec::with_capacity(args.len());
        for (position, (param, arg)) in op.params.iter().zip(args).enumerate() {
            let at_operand = |error| FormulaError::at(call.nodes.get(position).copied(), error);
            let ty = table.instantiate(param.ty, &overload, Precision::Native);
            let ty = ty.ok_or_else(missing)?;
            operands.extend(self.op_operand(op, param, arg, &ty).map_err(at_operand)?);
            check_value(table, self.version, &op.name, param, arg).map_err(at_operand)?;
        }
        let result = op.result_for(table, &overload, Precision::Native).ok_or_else(missing)?;
        let step = self.code.push(Action::Op(call.id, overload), &operands, result.clone());
        Ok(self.code.unpack(table, step, &result))
    }

    fn op_operand(
        &mut self,
        op: &Op,
        param: &Param,
        arg: &Value,
        ty: &Ty,
    ) -> Result<Option<Operand>, Error> {
        if let Value::Opaque(operand, given) = arg
            && ty.accepts(given)
        {
            return Ok(Some(*operand));
        }
        let table = self.table;
        self.code.operand(table, arg, ty).map_err(|error| {
            let message = format!("operand `{}` of `{}`: {}", param.name, op.name, error.message);
            let help = param.values.map(|id| {
                let names = table[id].values.iter().map(|value| &value.name);
                format!("its values are {}", joined(names))
            });
            Error { message, help }
        })
    }
}

fn check_count(op: &Op, given: usize) -> Result<(), Error> {
    let wanted = op.params.len();
    if given == wanted {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    let message = format!("`{}` takes {wanted} operand{plural}, but gets {given}", op.name);
    let help = match op.params.get(given..) {
        Some(missing) => {
            let names = missing.iter().map(|param| format!("`{}`", param.name));
            format!("add {}", joined(names))
        }
        None => format!("its signature is {}", op.sig),
    };
    Err(Error::new(message).help(help))
}
