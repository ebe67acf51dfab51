//! Turns the expansion of one lane into the same steps on whole vectors, which DXIL has from
//! shader model 6.9. For `x * 2.0` on four floats, one `fmul` of vectors replaces four of scalars.

use alloc::vec;
use alloc::vec::Vec;

use super::step::{Action, Call, Expansion, Operand, Step};
use crate::model::{OpId, Scalar, Table, Ty, Type};

struct Widener<'a> {
    call: Call<'a>,
    lanes: u16,
    steps: Vec<Step>,
    /// Where each step of the scalar expansion went.
    new_indices: Vec<u32>,
}

/// `None` if a step has no vector form, so that each lane needs its own.
pub(super) fn widen(
    table: &Table,
    scalar: &Expansion,
    call: Call<'_>,
    lanes: u16,
) -> Option<Expansion> {
    let mut wide = Widener { call, lanes, steps: Vec::new(), new_indices: Vec::new() };
    for step in &scalar.steps {
        let step = wide.step(table, step)?;
        wide.new_indices.push(wide.steps.len() as u32);
        wide.steps.push(step);
    }
    let mut result = wide.renumbered(scalar.result?);
    if !matches!(call.result, Ty::Tuple(_)) {
        result = wide.vector(result)?;
    }
    Some(Expansion { steps: wide.steps, result: Some(result), ..*scalar })
}

impl Widener<'_> {
    /// A step whose operands are the same in every lane stays scalar.
    fn step(&mut self, table: &Table, step: &Step) -> Option<Step> {
        let mut wide = step.clone();
        for operand in &mut wide.operands {
            *operand = self.renumbered(*operand);
        }
        let varies = wide.operands.iter().any(|&operand| self.is_vector(operand));
        match (&step.action, &step.ty) {
            (Action::Pack, Ty::Tuple(_)) => wide.ty = self.call.result.clone(),
            (Action::Pack | Action::Lane(_), _) => return None,
            // An effect must happen once for each lane.
            (action, _) if !varies && action.has_effect(table) => return None,
            _ if !varies => return Some(wide),
            (Action::Op(op, overload), &Ty::Scalar(result)) => {
                return self.op_call(table, *op, overload, result, wide);
            }
            (_, &Ty::Scalar(result)) => wide.ty = Ty::Vector(result, self.lanes),
            _ => return None,
        }
        for operand in &mut wide.operands {
            *operand = self.vector(*operand)?;
        }
        Some(wide)
    }

    /// Only the operands that have the op's one type variable can be vectors.
    fn op_call(
        &mut self,
        table: &Table,
        id: OpId,
        overload: &[Ty],
        result: Scalar,
        mut step: Step,
    ) -> Option<Step> {
        let op = &table[id];
        let [chosen] = overload else { return None };
        let overload = vec![Ty::Vector(chosen.elem()?, self.lanes)];
        if !op.has_overload(&overload, self.call.version) {
            return None;
        }
        for (param, operand) in op.params.iter().zip(&mut step.operands) {
            if let Type::Var(_) = param.ty {
                *operand = self.vector(*operand)?;
            } else if self.is_vector(*operand) {
                return None;
            }
        }
        Some(Step { action: Action::Op(id, overload), ty: Ty::Vector(result, self.lanes), ..step })
    }

    fn is_vector(&self, operand: Operand) -> bool {
        self.ty(operand).lanes().is_some()
    }

    fn renumbered(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Step(index) => Operand::Step(self.new_indices[index as usize]),
            other => other,
        }
    }

    fn ty(&self, operand: Operand) -> Ty {
        match operand {
            Operand::Arg(index) => self.call.args[usize::from(index)].ty.clone(),
            Operand::Step(index) => self.steps[index as usize].ty.clone(),
            Operand::Const(ty, _) | Operand::Undef(ty) => Ty::Scalar(ty),
        }
    }

    /// The operand as a vector: itself, or the scalar in every lane.
    fn vector(&mut self, operand: Operand) -> Option<Operand> {
        let ty = self.ty(operand);
        if ty.lanes().is_some() {
            return Some(operand);
        }
        let operands = vec![operand; self.lanes.into()];
        let ty = Ty::Vector(ty.elem()?, self.lanes);
        self.steps.push(Step { action: Action::Pack, operands, ty, fast: false });
        Some(Operand::Step(self.steps.len() as u32 - 1))
    }
}
