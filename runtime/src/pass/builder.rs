//! [`Builder`], through which a pass changes one function.
//!
//! It is a [`Cursor`] together with the [`Context`]. So besides inserting instructions it can call
//! the table's ops, report errors, make loops and conditionals, and reuse index arithmetic.

use std::ops::{Deref, DerefMut};

use dxtab_table::error::Error;
use dxtab_table::model::Native;
use smallvec::SmallVec;

use super::{Arguments, Callee, Context, dead_code, shape};
use crate::ir::{
    BinaryOp, Block, Cursor, Flags, Global, Inst, IntPredicate, Module, Op, Position, Type, Value,
};
use crate::{OpCode, limits};

/// How many of the latest index computations are remembered.
const MAX_SHARED: usize = 16;

/// The outcome of work that may be refused.
pub(crate) type Result<T> = std::result::Result<T, Error>;

type Computation = (BinaryOp, Value, Value);

pub(crate) struct Builder<'b, 'a> {
    pub cursor: Cursor<'b, 'a>,
    pub cx: &'b mut Context<'a>,
    /// The latest results of [`Self::shared`], all in `block` and before the cursor.
    recent: SmallVec<[(Computation, Value); MAX_SHARED]>,
    block: Option<Block>,
    /// The body's size when the pass took it, to measure its growth by.
    size_at_start: usize,
}

/// Calls `change` with a builder at the start of a function. Does nothing for a declaration.
pub(crate) fn edit<'a>(
    module: &mut Module<'a>,
    cx: &mut Context<'a>,
    function: Global,
    change: impl FnOnce(&mut Builder<'_, 'a>),
) {
    if let Some(mut body) = module.take_body(function) {
        let position = body.start_of(body.entry());
        let size_at_start = body.size();
        let cursor = Cursor::new(module, &mut body, position);
        change(&mut Builder { cursor, cx, recent: SmallVec::new(), block: None, size_at_start });
        cx.growth += body.size() - size_at_start;
        module.set_body(function, body);
    }
}

/// [`edit`]s each function in turn.
pub(crate) fn each_body<'a>(
    module: &mut Module<'a>,
    cx: &mut Context<'a>,
    mut change: impl FnMut(&mut Builder<'_, 'a>),
) {
    for function in module.functions().collect::<Vec<_>>() {
        edit(module, cx, function, &mut change);
    }
}

impl<'b, 'a> Deref for Builder<'b, 'a> {
    type Target = Cursor<'b, 'a>;

    fn deref(&self) -> &Self::Target {
        &self.cursor
    }
}

impl DerefMut for Builder<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

/// Looking at the body.
impl Builder<'_, '_> {
    /// The instructions as they are now, so that the body can be changed on the way.
    pub fn instructions(&self) -> Vec<Inst> {
        let mut insts = Vec::with_capacity(self.body.inst_count());
        insts.extend(self.body.insts());
        insts
    }

    pub fn native(&self, inst: Inst) -> Option<Native> {
        self.cx.native(self.body[inst].op.callee()?)
    }

    #[inline]
    pub fn is_pointer(&self, value: Value) -> bool {
        self.module.types.address_space(self.type_of(value)).is_some()
    }

    /// Whether a value is a handle of one of clang's types.
    pub fn is_handle(&self, value: Value) -> bool {
        shape::is_handle(&self.module.types, self.type_of(value))
    }

    pub fn result_type(&self, function: Global) -> Type {
        self.module.types.signature(self.module[function].ty).0
    }

    /// Whether a value may stand for the result of an instruction that was refused. A use of it
    /// then needs no error of its own.
    pub fn is_result_of_error(&self, value: Value) -> bool {
        self.cx.report.has_errors() && self.module.is_undefined(value)
    }

    /// False for the instructions that cannot have a pointer or a handle as an operand.
    pub fn may_use_addresses(&self, inst: Inst) -> bool {
        !matches!(
            self.body[inst].op,
            Op::Binary(_) | Op::FCmp(_) | Op::FNeg | Op::ShuffleVector | Op::Br | Op::Switch
        )
    }

    /// The operands that are pointers, with their indices.
    pub fn pointer_operands(&self, inst: Inst) -> SmallVec<[(usize, Value); 2]> {
        let mut pointers = SmallVec::new();
        if self.may_use_addresses(inst) {
            for (index, operand) in self.body.operands(inst).enumerate() {
                if self.is_pointer(operand) {
                    pointers.push((index, operand));
                }
            }
        }
        pointers
    }
}

/// Moving, and making control flow.
impl<'a> Builder<'_, 'a> {
    pub fn go_to(&mut self, position: Position) {
        self.cursor.position = position;
        self.block = None;
        self.recent.clear();
    }

    /// Inserts before `inst` from now on, with its origin.
    pub fn go_before(&mut self, inst: Inst) {
        self.block = None;
        self.advance_to(inst);
    }

    /// Like [`Self::go_before`], but keeps the arithmetic for [`Self::shared`] to reuse. So within
    /// a block, `inst` must not come before the last place.
    pub fn advance_to(&mut self, inst: Inst) {
        let block = self.body.block_of(inst);
        if self.block != block {
            self.block = block;
            self.recent.clear();
        }
        self.cursor.move_before(inst);
    }

    /// Splits the block at the cursor, and gives the two parts. The first has no terminator.
    pub fn split(&mut self) -> (Block, Block) {
        let Position::Before(next) = self.position else { unreachable!("a block has an end") };
        let head = self.body.block_of(next).expect("the cursor is in a block");
        (head, self.body.split_block(next))
    }

    /// Inserts an `if`: the code that `build` makes runs only if `condition` holds.
    pub fn when(&mut self, condition: Value, build: impl FnOnce(&mut Self)) {
        let resume = self.position;
        let (head, tail) = self.split();
        let inner = self.body.add_block_after(head);
        self.go_to(Position::End(head));
        self.branch(condition, inner, tail);
        self.go_to(Position::End(inner));
        let exit = self.jump(tail);
        self.go_to(Position::Before(exit));
        build(self);
        self.go_to(resume);
    }

    /// Inserts a loop: the code that `build` makes runs for each index in `0..count`.
    pub fn repeat(&mut self, count: Value, build: impl FnOnce(&mut Self, Value)) {
        let resume = self.position;
        let (head, tail) = self.split();
        let inner = self.body.add_block_after(head);
        self.go_to(Position::End(head));
        let has_any = self.icmp_imm(IntPredicate::Ne, count, 0);
        match self.module.as_u64(has_any) {
            Some(1) => self.jump(inner),
            _ => self.branch(has_any, inner, tail),
        };
        self.go_to(Position::End(inner));
        let index = self.phi(inner, Type::I32, &[]);
        let zero = self.i32(0);
        let one = self.i32(1);
        let add = Op::Binary(BinaryOp::Add);
        let next = self.insert(add, Type::I32, Flags::NONE, &[index.into(), one]);
        let has_more = self.icmp(IntPredicate::Ult, next.into(), count);
        self.branch(has_more, inner, tail);
        self.body.set_operands(index, &[zero, head.into(), next.into(), inner.into()]);
        self.go_to(Position::Before(next));
        build(self, index.into());
        self.go_to(resume);
    }
}

/// Making instructions.
impl Builder<'_, '_> {
    /// An integer operation. If the same one was made a little earlier, that result is reused.
    pub fn shared(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let key = (op, left, right);
        if let Some(&(_, value)) = self.recent.iter().find(|(known, _)| *known == key) {
            return value;
        }
        let value = self.binary(op, left, right);
        if !value.is_const() && value != left && value != right {
            if self.recent.len() == MAX_SHARED {
                self.recent.remove(0);
            }
            self.recent.push((key, value));
        }
        value
    }

    /// [`Self::shared`] with a constant, as a shift or a mask if that is a power of two.
    pub fn index_op(&mut self, op: BinaryOp, left: Value, right: u32) -> Value {
        let (op, right) = match op {
            BinaryOp::Mul if right.is_power_of_two() => (BinaryOp::Shl, right.ilog2()),
            BinaryOp::UDiv if right.is_power_of_two() => (BinaryOp::LShr, right.ilog2()),
            BinaryOp::URem if right.is_power_of_two() => (BinaryOp::And, right - 1),
            _ => (op, right),
        };
        let right = self.i32(right);
        self.shared(op, left, right)
    }

    /// Compares an `i32` with a number. For `select c, number, other`, the result is just `c`.
    pub fn equals(&mut self, value: Value, number: u32) -> Value {
        let number = self.i32(number);
        if let Some((select, Op::Select)) = self.body.definition(value)
            && let [condition, if_true, if_false] = self.body.operand_list(select)[..]
            && (if_true == number && if_false != number && if_false.is_const())
        {
            return condition;
        }
        self.icmp(IntPredicate::Eq, value, number)
    }

    pub fn has_op(&self, op: OpCode, overload: &[Type]) -> bool {
        self.cx.has_op(self.module, op, overload)
    }

    /// Calls an op. If the target lacks it, that is reported and the result is undefined.
    pub fn op(&mut self, op: OpCode, overload: &[Type], args: &[Value]) -> Value {
        let outcome = self.cx.try_call_op(&mut self.cursor, op as u32, overload, args);
        self.result_or_report(outcome, overload)
    }

    /// Like [`Self::op`], with the operands given by their roles.
    pub fn op_by_roles(&mut self, op: OpCode, overload: &[Type], arguments: &Arguments) -> Value {
        let outcome =
            self.cx.try_call_op_by_roles(&mut self.cursor, op as u32, overload, arguments);
        self.result_or_report(outcome, overload)
    }

    fn result_or_report(&mut self, outcome: Result<Value>, overload: &[Type]) -> Value {
        outcome.unwrap_or_else(|error| {
            self.cx.report.at_cursor(&self.cursor, error.into());
            self.module.undef(overload.first().copied().unwrap_or(Type::I32))
        })
    }

    /// Calls an intrinsic that a later pass lowers, and declares it if that is the first call.
    pub fn call_native(
        &mut self,
        native: Native,
        name: &'static str,
        result: Type,
        args: &[Value],
    ) -> Value {
        let params: SmallVec<[Type; 4]> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let ty = self.module.types.function(result, &params);
        let known = self.cx.declarations.natives.get(&(name, ty)).copied();
        let function = match known.or_else(|| self.module.find_global(name)) {
            Some(known) if self.module[known].is_live() && self.module[known].ty == ty => known,
            _ => self.module.declare_function(name, ty),
        };
        self.cx.declarations.natives.insert((name, ty), function);
        self.cx.callees[function] = Callee::Native(native);
        self.call(function, args)
    }

    /// A field, of type `ty`, of the result of [`Self::op`]. It is undefined if the op was refused.
    pub fn field(&mut self, result: Value, index: u32, ty: Type) -> Value {
        let whole = self.type_of(result);
        if self.module.types.member(whole, index.into()) == Some(ty) && !result.is_const() {
            self.extract(result, index)
        } else {
            self.module.undef(ty)
        }
    }

    /// Whether the module has grown to its limit, which is reported the first time. Code that
    /// multiplies instructions checks this, and stops early.
    pub fn is_full(&mut self) -> bool {
        let is_full = self.cx.growth + (self.body.size() - self.size_at_start) > limits::GROWTH;
        if is_full && !self.cx.report.has_errors() {
            let limit = limits::GROWTH;
            let error = Error::new(format!("lowering would add over {limit} instructions"));
            self.cx.report.at_cursor(&self.cursor, error.help("move large data with loops").into());
        }
        is_full
    }

    pub fn report_error(&mut self, inst: Inst, error: Error) {
        self.cx.report.at_inst(self.cursor.module, self.cursor.body, inst, error.into());
    }

    /// Removes an instruction whose work is done or refused. Its result is undefined unless given.
    pub fn replace_or_report(&mut self, inst: Inst, outcome: Result<Option<Value>>) {
        let result = outcome.unwrap_or_else(|error| {
            self.report_error(inst, error);
            None
        });
        match self.body[inst].ty {
            Type::VOID => self.body.remove(inst),
            ty => {
                let value = result.unwrap_or_else(|| self.module.poison(ty));
                self.body.replace(inst, value);
            }
        }
    }

    pub fn remove_dead_code(&mut self) {
        dead_code::run(self.cursor.module, self.cursor.body, self.cx);
    }
}
