//! From shader model 6.9: turns the expansion of one lane into the same steps on whole vectors.

use alloc::vec;
use alloc::vec::Vec;

use super::step::{Action, Call, Expansion, Operand, Step};
use crate::model::{Table, Ty, Type};

struct Widener<'a> {
    call: Call<'a>,
    lanes: u16,
    steps: Vec<Step>,
    /// Where each step of the scalar expansion went.
    moved: Vec<u32>,
}

/// `None` if a step has no vector form, so that each lane needs its own.
pub(super) fn widen(
    table: &Table,
    scalar: &Expansion,
    call: Call<'_>,
    lanes: u16,
) -> Option<Expansion> {
    let mut wide = Widener { call, lanes, steps: Vec::new(), moved: Vec::new() };
    for step in &scalar.steps {
        let step = wide.step(table, step)?;
        wide.moved.push(wide.steps.len() as u32);
        wide.steps.push(step);
    }
    let result = wide.renumbered(scalar.result?);
    let result =
        Some(if matches!(call.result, Ty::Tuple(_)) { result } else { wide.vector(result)? });
    Some(Expansion { steps: wide.steps, result, ..*scalar })
}

impl Widener<'_> {
    fn step(&mut self, table: &Table, step: &Step) -> Option<Step> {
        let mut wide = step.clone();
        wide.operands.iter_mut().for_each(|operand| *operand = self.renumbered(*operand));
        let varies = wide.operands.iter().any(|&operand| self.ty(operand).lanes().is_some());
        match (&mut wide.action, &step.ty) {
            (Action::Pack, Ty::Tuple(_)) => wide.ty = self.call.result.clone(),
            (Action::Op(op, _), _) if !varies => return (!table[*op].has_effect()).then_some(wide),
            (Action::Pack | Action::Lane(_), _) => return None,
            _ if !varies => return Some(wide),
            (Action::Op(op, overload), &Ty::Scalar(result)) => {
                let (op, [chosen]) = (&table[*op], &mut overload[..]) else { return None };
                *chosen = Ty::Vector(chosen.elem()?, self.lanes);
                op.has_overload(overload, self.call.version).then_some(())?;
                for (param, operand) in op.params.iter().zip(&mut wide.operands) {
                    match param.ty {
                        Type::Var(_) => *operand = self.vector(*operand)?,
                        _ if self.ty(*operand).lanes().is_some() => return None,
                        _ => {}
                    }
                }
                return Some(Step { ty: Ty::Vector(result, self.lanes), ..wide });
            }
            (_, &Ty::Scalar(result)) => wide.ty = Ty::Vector(result, self.lanes),
            _ => return None,
        }
        for operand in &mut wide.operands {
            *operand = self.vector(*operand)?;
        }
        Some(wide)
    }

    fn renumbered(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Step(at) => Operand::Step(self.moved[at as usize]),
            other => other,
        }
    }

    fn ty(&self, operand: Operand) -> Ty {
        match operand {
            Operand::Arg(at) => self.call.args[usize::from(at)].ty.clone(),
            Operand::Step(at) => self.steps[at as usize].ty.clone(),
            Operand::Const(ty, _) | Operand::Undef(ty) => Ty::Scalar(ty),
        }
    }

    /// The operand as a vector: itself, or the scalar in every lane.
    fn vector(&mut self, operand: Operand) -> Option<Operand> {
        let ty = self.ty(operand);
        if ty.lanes().is_some() {
            return Some(operand);
        }
        let (operands, ty) = (vec![operand; self.lanes.into()], Ty::Vector(ty.elem()?, self.lanes));
        self.steps.push(Step { action: Action::Pack, operands, ty, fast: false });
        Some(Operand::Step(self.steps.len() as u32 - 1))
    }
}
