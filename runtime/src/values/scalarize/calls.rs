//! Calls: replaying the expansion of a rule, and the natives that need no work.

use dxtab_table::Diagnostic;
use dxtab_table::model::{Native, Rule};

use super::scalarizer::Scalarizer;
use crate::ir::{Flags, Global, Inst, Op, Operands, Type, Value};
use crate::pass::Callee;
use crate::pass::Error;
use crate::pass::expansions::{Action, Expansions, Source, Template};
use crate::values::parts::Splitter;

impl Scalarizer<'_, '_, '_, '_> {
    pub(super) fn call(&mut self, call: Inst, callee: Global, expansions: &mut Expansions) {
        let ty = self.cursor.body[call].ty;
        let outcome = match self.cx.callee(callee) {
            Callee::Rules(rules) => self.expand(call, rules, expansions),
            Callee::Native(Native::Drop | Native::Debug) => Ok(None),
            Callee::Native(Native::Identity) => match self.cursor.body.operands(call).next() {
                Some(first) if self.cursor.type_of(first) == ty => Ok(Some(first)),
                _ => Err(Error::new("its result must have the type of its first operand")),
            },
            Callee::UnknownIntrinsic => Err(Error::new("the table has no rule for it")
                .help("avoid what makes the compiler use it, or add a rule with `--extend`")),
            Callee::Native(_) | Callee::Op | Callee::Other => return self.keep_whole(call),
        };
        let result = outcome.unwrap_or_else(|error| {
            self.report_error(callee, error);
            None
        });
        if ty == Type::VOID {
            self.cursor.body.remove(call);
        } else {
            let result = result.unwrap_or_else(|| self.cursor.module.undef(ty));
            self.cursor.body.replace(call, result);
        }
    }

    fn expand(
        &mut self,
        call: Inst,
        rules: &[Rule],
        expansions: &mut Expansions,
    ) -> Result<Option<Value>, Error> {
        let template = expansions.of_call(&mut self.cursor, self.cx, call, rules)?;
        // The expansion may have made new types.
        self.leaf_counts.update(&self.cursor.module.types, self.cx.target.version);
        Ok(self.replay(template, call))
    }

    #[cold]
    fn report_error(&mut self, callee: Global, error: Error) {
        let module = &*self.cursor.module;
        let message = format!("cannot lower `{}`: {}", module[callee].name(), error.message);
        let note = format!("it is called as `{}`", module.types.spelling(module[callee].ty));
        let error = Diagnostic::from(Error { message, ..error }).note(note);
        self.cx.report.at_cursor(&self.cursor, error);
    }

    fn replay(&mut self, template: &Template, call: Inst) -> Option<Value> {
        let args = self.cursor.body.operand_list(call);
        let fast_math = self.cursor.body[call].flags & Flags::FAST;
        let mut results = Vec::with_capacity(template.steps.len());
        let read = |source: &Source, results: &[Value]| match *source {
            Source::Arg(index) => args[usize::from(index)],
            Source::Step(index) => results[index as usize],
            Source::Constant(value) => value,
        };
        let mut operands = Vec::new();
        for step in &template.steps {
            operands.clear();
            operands.extend(template.sources(step).iter().map(|source| read(source, &results)));
            let flags = if step.fast { fast_math } else { Flags::NONE };
            results.push(self.step(step.action, step.ty, flags, &mut operands));
        }
        template.result.map(|source| read(&source, &results))
    }

    fn step(&mut self, action: Action, ty: Type, flags: Flags, operands: &mut [Value]) -> Value {
        match action {
            Action::Scalar(Op::ExtractValue) => {
                operands[0] = self.whole(operands[0]);
                self.cursor.emit(Op::ExtractValue, ty, flags, operands)
            }
            Action::Scalar(op) => self.cursor.emit(op, ty, flags, operands),
            Action::Vector(op)
                if self.is_leaf(ty) && operands.iter().all(|&value| self.is_leaf_value(value)) =>
            {
                self.cursor.emit(op, ty, flags, operands)
            }
            Action::Vector(op) => {
                let lanes = self.lanewise(op, ty, flags, operands);
                self.join_lanes(ty, &lanes)
            }
            Action::Call(op) => {
                for operand in operands.iter_mut() {
                    *operand = self.whole(*operand);
                }
                self.cursor.insert(op, ty, flags, operands).into()
            }
            Action::IsConstant => {
                let is_constant = self.leaves(operands[0]).iter().all(|leaf| leaf.is_const());
                self.cursor.module.const_bits(ty, is_constant.into())
            }
            Action::Lane(index) => self.lane(operands[0], index.into()),
            Action::Pack if self.cursor.module.types.is_aggregate(ty) => {
                let leaves: Operands =
                    operands.iter().flat_map(|&field| self.leaves(field)).collect();
                self.hold(ty, &leaves).into()
            }
            Action::Pack => self.join_lanes(ty, operands),
        }
    }
}
