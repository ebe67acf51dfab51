//! Turns the table's rule for an intrinsic into a [`Template`]: the instructions that replace a
//! call.
//!
//! The table's interpreter runs once for each callee and set of immediate operands. Every further
//! call only replays the template. For a rule `x + s * (y - x)` on `float`, that is:
//!
//! ```text
//! step 0 = fsub float Arg(1), Arg(0)
//! step 1 = fmul float Arg(2), Step(0)
//! step 2 = fadd float Arg(0), Step(1)
//! result = Step(2)
//! ```

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use dxtab_table::StageSet;
use dxtab_table::expand::{self, Arg, Operand};
use dxtab_table::matcher::Constant;
use dxtab_table::model::{self, Rule};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Error;
use super::table_types::{ir_scalar, ir_type, operand_type, table_type};
use super::{Context, ops};
use crate::ir::{
    Access, AtomicOp, CallSite, Cursor, Global, Inst, Module, Op, Ordering, Type, Value,
};

/// Where a step takes an operand from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Arg(u16),
    Step(u32),
    Constant(Value),
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// An instruction with a scalar result.
    Scalar(Op),
    /// An instruction on whole vectors.
    Vector(Op),
    /// A call of an op, or an atomic instruction. It takes its operands whole.
    Call(Op),
    /// Whether the operand is a constant.
    IsConstant,
    /// One lane of a vector.
    Lane(u16),
    /// A vector or struct, from all its lanes or fields.
    Pack,
}

pub(crate) struct Step {
    pub action: Action,
    pub ty: Type,
    /// It takes the fast-math flags of the call.
    pub fast: bool,
    sources: Range<u32>,
}

/// Straight-line code that replaces a call.
#[derive(Default)]
pub(crate) struct Template {
    pub steps: Vec<Step>,
    pub result: Option<Source>,
    sources: Vec<Source>,
}

impl Template {
    pub fn sources(&self, step: &Step) -> &[Source] {
        &self.sources[step.sources.start as usize..step.sources.end as usize]
    }
}

/// The values of a call's immediate operands.
type Immediates = SmallVec<[Option<u64>; 2]>;

#[derive(Default)]
pub(crate) struct Expansions {
    /// Which operands of each callee are immediates.
    immediates: SecondaryMap<Global, Option<SmallVec<[usize; 2]>>>,
    /// The stages are those that the template's ops were checked for.
    templates: FxHashMap<(Global, Immediates, StageSet), Result<Template, Error>>,
}

impl Expansions {
    /// The template for a call whose callee has these rules.
    pub fn of_call(
        &mut self,
        cursor: &mut Cursor<'_, '_>,
        cx: &mut Context<'_>,
        call: Inst,
        rules: &[Rule],
    ) -> Result<&Template, Error> {
        let Cursor { module, body, .. } = cursor;
        let callee = body[call].op.callee().expect("only a direct call has rules");
        let count = module.types.signature(module[callee].ty).1.len();
        if module.types.is_variadic(module[callee].ty) {
            return Err(Error::new("it is declared with `...`"));
        }
        let positions = &*self.immediates[callee].get_or_insert_with(|| {
            (0..count).filter(|&at| expand::is_immediate(rules, at)).collect()
        });
        let value_at = |at: usize| module.as_bits(body.operand(call, at))?.try_into().ok();
        let immediates: Immediates = positions.iter().copied().map(value_at).collect();
        let stages = cx.stages[body.function];
        let key = (callee, immediates, stages);
        let template = self.templates.entry(key).or_insert_with_key(|(_, immediates, _)| {
            let (result, params) = module.types.signature(module[callee].ty);
            let result = table_type(&module.types, result);
            let mut args = Vec::with_capacity(params.len());
            for &ty in params {
                let ty = operand_type(&module.types, cx.table, ty)?;
                args.push(Arg { ty, constant: None });
            }
            for (&position, &value) in positions.iter().zip(immediates) {
                args[position].constant = value;
            }
            let call = expand::Call { args: &args, result: &result, version: cx.target.version };
            let expansion = expand::expand(cx.table, rules, call).map_err(|error| error.error)?;
            translate(&expansion, module, cx, stages)
        });
        template.as_ref().map_err(Error::clone)
    }
}

/// Restates an expansion with the IR's types and operations, and declares the ops that it calls.
fn translate(
    expansion: &expand::Expansion,
    module: &mut Module<'_>,
    cx: &mut Context<'_>,
    stages: StageSet,
) -> Result<Template, Error> {
    let mut template = Template::default();
    for step in &expansion.steps {
        let unknown = || Error::new(format!("the module has no type `{}`", step.ty));
        let ty = ir_type(&mut module.types, cx.table, &step.ty).ok_or_else(unknown)?;
        let mut sources: Vec<_> =
            step.operands.iter().map(|&operand| source(module, operand)).collect();
        let instruction =
            |op| if step.ty.lanes().is_some() { Action::Vector(op) } else { Action::Scalar(op) };
        let action = match &step.action {
            expand::Action::Op(id, overload) => {
                let callee = cx.declare_op(module, *id, overload)?;
                let values = sources.iter().map(|source| match *source {
                    Source::Constant(value) => ops::constant(module, value),
                    Source::Step(index) if packs_constants(&expansion.steps[index as usize]) => {
                        Constant::Other
                    }
                    _ => Constant::No,
                });
                cx.check_use(&cx.table[*id], values, stages)?;
                sources.insert(0, Source::Constant(module.i32(cx.table[*id].opcode)));
                Action::Call(Op::Call { callee, site: CallSite::PLAIN })
            }
            expand::Action::Field(index) => {
                sources.push(Source::Constant(module.i32((*index).into())));
                Action::Scalar(Op::ExtractValue)
            }
            expand::Action::Lane(index) => Action::Lane(*index),
            expand::Action::Pack => Action::Pack,
            expand::Action::Atomic(op) => Action::Call(Op::AtomicRmw(atomic_op(*op), relaxed())),
            expand::Action::CompareExchange => Action::Call(Op::CmpXchg {
                access: relaxed(),
                failure: Ordering::Monotonic,
                weak: false,
            }),
            expand::Action::Binary(op) => instruction(Op::Binary(*op)),
            expand::Action::IntCompare(predicate) => instruction(Op::ICmp(*predicate)),
            expand::Action::FloatCompare(predicate) => instruction(Op::FCmp(*predicate)),
            expand::Action::Cast(op) => instruction(Op::Cast(*op)),
            expand::Action::Select => instruction(Op::Select),
            expand::Action::IsConstant => Action::IsConstant,
            expand::Action::Primitive(primitive) => {
                return Err(Error::new(format!("DXIL has no `{}`", primitive.name())));
            }
        };
        let start = template.sources.len() as u32;
        template.sources.extend(sources);
        template.steps.push(Step {
            action,
            ty,
            fast: step.fast,
            sources: start..template.sources.len() as u32,
        });
    }
    template.result = expansion.result.map(|operand| source(module, operand));
    Ok(template)
}

fn packs_constants(step: &expand::Step) -> bool {
    step.action == expand::Action::Pack
        && step.operands.iter().all(|operand| matches!(operand, Operand::Const(..)))
}

/// An atomic access that orders no other, as HLSL's are.
fn relaxed() -> Access {
    Access { ordering: Some(Ordering::Monotonic), ..Access::default() }
}

fn atomic_op(op: model::AtomicOp) -> AtomicOp {
    match op {
        model::AtomicOp::Xchg => AtomicOp::Xchg,
        model::AtomicOp::Add => AtomicOp::Add,
        model::AtomicOp::Sub => AtomicOp::Sub,
        model::AtomicOp::And => AtomicOp::And,
        model::AtomicOp::Or => AtomicOp::Or,
        model::AtomicOp::Xor => AtomicOp::Xor,
        model::AtomicOp::Max => AtomicOp::Max,
        model::AtomicOp::Min => AtomicOp::Min,
        model::AtomicOp::UMax => AtomicOp::UMax,
        model::AtomicOp::UMin => AtomicOp::UMin,
    }
}

fn source(module: &mut Module<'_>, operand: Operand) -> Source {
    match operand {
        Operand::Arg(index) => Source::Arg(index),
        Operand::Step(index) => Source::Step(index),
        Operand::Const(scalar, bits) => {
            let ty = ir_scalar(&mut module.types, scalar);
            Source::Constant(module.const_bits(ty, bits.into()))
        }
        Operand::Undef(scalar) => {
            let ty = ir_scalar(&mut module.types, scalar);
            Source::Constant(module.undef(ty))
        }
    }
}
