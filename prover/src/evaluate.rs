//! Evaluates a formula that has no operands.

use dxtab_codegen::origins::{ClosedFormula, Origins};
use dxtab_table::error::Error;
use dxtab_table::eval::{Denormals, MAX_OUTCOMES, Program, Value};
use dxtab_table::expand::{self, Action, Calls, Expansion, Operand};
use dxtab_table::model::{CastOp, Scalar, Ty};
use dxtab_table::{Diagnostic, Table, Version};

use crate::claim::diagnostic_at;
use crate::show;

/// How to evaluate formulas.
#[derive(Clone, Copy, Debug)]
pub struct Evaluator<'t> {
    pub table: &'t Table,
    pub origins: &'t Origins,
    pub version: Version,
    pub calls: Calls,
    pub denormals: Denormals,
}

#[derive(Clone, Debug)]
pub struct Evaluation {
    pub ty: Ty,
    /// Every result that the formula may have.
    pub outcomes: Vec<Vec<Value>>,
    expansion: Expansion,
    program: Program,
}

/// A struct of the table as the tuple of its fields.
fn struct_as_tuple(table: &Table, ty: &Ty) -> Ty {
    match ty {
        Ty::Named(name) => Ty::Tuple(table.struct_fields(name).unwrap_or_default()),
        other => other.clone(),
    }
}

impl Evaluator<'_> {
    /// Without `want`, numbers that nothing gives a type are `i32`, or else `f32`.
    pub fn evaluate(
        &self,
        closed: &ClosedFormula,
        want: Option<&Ty>,
    ) -> Result<Evaluation, Diagnostic> {
        let expand = |want: Option<&Ty>| {
            expand::expand_closed(self.table, &closed.formula, want, self.version, self.calls)
        };
        let mut expanded = expand(want);
        if expanded.is_err() && want.is_none() {
            let mut attempts = [Scalar::I32, Scalar::F32].into_iter();
            if let Some(typed) = attempts.find_map(|ty| expand(Some(&Ty::Scalar(ty))).ok()) {
                expanded = Ok(typed);
            }
        }
        let (expansion, ty) = expanded.map_err(|error| {
            diagnostic_at(self.origins, closed.origin.at(error.node), error.error)
        })?;
        let whole = |error| diagnostic_at(self.origins, closed.origin.whole, error);
        let program = match self.calls {
            Calls::Meaning => Program::of_meaning(self.table, &expansion, &[], self.denormals),
            _ => Program::of_code(self.table, &expansion, &[], self.denormals),
        };
        let program = program.map_err(whole)?;
        let outcomes = program.run(&[]).ok_or_else(|| {
            whole(Error::new(format!("this leaves more than {MAX_OUTCOMES} results open")))
        })?;
        Ok(Evaluation { ty: struct_as_tuple(self.table, &ty), outcomes, expansion, program })
    }
}

impl Evaluation {
    pub fn text(&self) -> String {
        show::outcomes(&self.ty, &self.outcomes)
    }

    /// A line for each step that computes something, like `shl(1, 4): i32 = 16`. Where a result is
    /// left open, it follows the first choice.
    pub fn steps(&self, table: &Table) -> Vec<String> {
        let trace = self.program.trace(&[]);
        let steps = &self.expansion.steps;
        let type_of = |operand: Operand| match operand {
            Operand::Step(index) => struct_as_tuple(table, &steps[index as usize].ty),
            Operand::Const(ty, _) | Operand::Undef(ty) => Ty::Scalar(ty),
            Operand::Arg(_) => Ty::Void,
        };
        let text_of = |operand: Operand| {
            let values = match operand {
                Operand::Step(index) => self.program.steps[index as usize]
                    .iter()
                    .map(|&register| trace[register])
                    .collect(),
                Operand::Const(_, bits) => vec![Some(bits)],
                Operand::Undef(_) | Operand::Arg(_) => vec![None],
            };
            show::value(&type_of(operand), &values)
        };
        let mut lines = Vec::new();
        for (step, index) in steps.iter().zip(0..) {
            let name = match &step.action {
                Action::Cast(CastOp::Bitcast) if type_of(step.operands[0]) == step.ty => continue,
                Action::Binary(op) => op.name(),
                Action::IntCompare(predicate) => predicate.name(),
                Action::FloatCompare(predicate) => predicate.name(),
                Action::Cast(op) => op.name(),
                Action::Select => "select",
                Action::IsConstant => "is_constant",
                Action::Primitive(primitive) => primitive.name(),
                Action::Op(op, _) => &table[*op].name,
                _ => continue,
            };
            let operands: Vec<_> = step.operands.iter().map(|&operand| text_of(operand)).collect();
            let result = Operand::Step(index);
            let operands = operands.join(", ");
            lines.push(format!("{name}({operands}): {} = {}", type_of(result), text_of(result)));
        }
        lines
    }
}
