//! Statements. Control flow becomes plain blocks and jumps.

use dxtab_runtime::builder::{self, AtomicOp, Place, Value};
use dxtab_runtime::enums::BarrierMode;
use dxtab_runtime::sema::Element;
use naga::{AtomicFunction, Barrier, Expression, Handle, Statement, SwitchCase, SwitchValue};

use crate::error::{Result, unsupported};
use crate::shorthand::Shorthand;
use crate::translator::Translator;

impl Translator<'_, '_, '_> {
    fn block(&mut self, block: &naga::Block) -> Result<()> {
        self.nested(|this| {
            for (statement, &span) in block.span_iter() {
                if this.f.has_ended_block() {
                    break;
                }
                this.statement(statement, span)?;
            }
            Ok(())
        })
    }

    pub fn statement(&mut self, statement: &Statement, span: naga::Span) -> Result<()> {
        self.count_step()?;
        if let Some(source) = self.shader.source
            && let Some((line, column)) = source.position(span)
        {
            self.f.set_position(source.file_name, line, column);
        }
        match *statement {
            Statement::Block(ref block) => self.block(block),
            Statement::If { condition, ref accept, ref reject } => {
                self.if_statement(condition, accept, reject)
            }
            Statement::Switch { selector, ref cases } => self.switch_statement(selector, cases),
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.loop_statement(body, continuing, break_if)
            }
            Statement::Call { function, ref arguments, result } => {
                self.call(function, arguments, result)
            }
            _ => self.simple_statement(statement),
        }
    }

    /// A statement that holds no others. These have a function of their own so that the stack
    /// frame of [`Self::statement`], which recurses, stays small.
    fn simple_statement(&mut self, statement: &Statement) -> Result<()> {
        match *statement {
            Statement::Emit(ref expressions) => {
                for expression in expressions.clone() {
                    self.emit(expression)?;
                }
                Ok(())
            }
            Statement::Break => self.jump_to(self.frame.break_targets.last().copied()),
            Statement::Continue => self.jump_to(self.frame.continue_targets.last().copied()),
            Statement::Return { value } => self.early_return(value),
            Statement::Kill => Ok(self.f.discard()?),
            Statement::ControlBarrier(memory) => self.barrier(memory, true),
            Statement::MemoryBarrier(memory) => self.barrier(memory, false),
            Statement::Store { pointer, value } => {
                let value = self.value(value)?;
                self.store(pointer, value)
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.image_store(image, coordinate, array_index, value)
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let place = self.place_of(pointer)?;
                self.atomic(place, fun, value, result)
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let place = self.texel(image, coordinate, array_index)?;
                self.atomic(place, fun, value, None)
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.barrier(Barrier::WORK_GROUP, true)?;
                let value = self.load(pointer)?;
                self.define(result, value);
                self.barrier(Barrier::WORK_GROUP, true)
            }
            Statement::RayQuery { query, ref fun } => self.ray_query_statement(query, fun),
            Statement::SubgroupBallot { .. }
            | Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. }
            | Statement::SubgroupBallotFindBit { .. } => self.subgroup_statement(statement),
            _ => unsupported(format!("the statement {statement:?}")),
        }
    }

    fn jump_to(&mut self, target: Option<builder::Block>) -> Result<()> {
        match target {
            Some(target) => Ok(self.f.jump(target, &[])?),
            None => unsupported("a `break` or `continue` outside a loop"),
        }
    }

    /// Translates `code` in the block `start`, and goes on to `next`.
    fn arm(
        &mut self,
        start: builder::Block,
        code: &naga::Block,
        next: builder::Block,
    ) -> Result<()> {
        self.f.enter(start)?;
        self.block(code)?;
        Ok(self.f.jump(next, &[])?)
    }

    /// Goes on after a statement, unless all its paths have jumped elsewhere.
    fn enter_if_reached(&mut self, block: builder::Block) -> Result<()> {
        if self.f.has_predecessor(block) {
            self.f.enter(block)?;
        }
        Ok(())
    }

    fn if_statement(
        &mut self,
        condition: Handle<Expression>,
        accept: &naga::Block,
        reject: &naga::Block,
    ) -> Result<()> {
        let condition = self.value(condition)?;
        let after = self.f.create_block(&[])?;
        let if_true = if accept.is_empty() { after } else { self.f.create_block(&[])? };
        let if_false = if reject.is_empty() { after } else { self.f.create_block(&[])? };
        if if_true == if_false {
            return Ok(());
        }
        self.f.branch(condition, if_true, if_false)?;
        for (start, code) in [(if_true, accept), (if_false, reject)] {
            if start != after {
                self.arm(start, code, after)?;
            }
        }
        self.enter_if_reached(after)
    }

    fn switch_statement(
        &mut self,
        selector: Handle<Expression>,
        cases: &[SwitchCase],
    ) -> Result<()> {
        let selector = self.value(selector)?;
        let after = self.f.create_block(&[])?;
        // A case with several values is a run of empty cases that fall through to the last.
        let is_only_a_label = |case: &SwitchCase| case.fall_through && case.body.is_empty();
        // The cases are taken from the last, so that such a label can share the next one's block.
        let mut starts = vec![after; cases.len() + 1];
        let mut table = Vec::new();
        let mut default = after;
        for (index, case) in cases.iter().enumerate().rev() {
            starts[index] =
                if is_only_a_label(case) { starts[index + 1] } else { self.f.create_block(&[])? };
            match case.value {
                SwitchValue::I32(value) => table.push((value.into(), starts[index])),
                SwitchValue::U32(value) => table.push((value.into(), starts[index])),
                SwitchValue::Default => default = starts[index],
            }
        }
        table.reverse();
        if table.is_empty() {
            self.f.jump(default, &[])?;
        } else {
            self.f.branch_table(selector, &table, default)?;
        }

        self.frame.break_targets.push(after);
        for (index, case) in cases.iter().enumerate() {
            if !is_only_a_label(case) {
                let next = if case.fall_through { starts[index + 1] } else { after };
                self.arm(starts[index], &case.body, next)?;
            }
        }
        self.frame.break_targets.pop();
        self.enter_if_reached(after)
    }

    fn loop_statement(
        &mut self,
        body: &naga::Block,
        continuing: &naga::Block,
        break_if: Option<Handle<Expression>>,
    ) -> Result<()> {
        let header = self.f.create_block(&[])?;
        let latch = self.f.create_block(&[])?;
        let after = self.f.create_block(&[])?;
        let mut counter = None;
        if self.shader.options.force_loop_bounding {
            let place = self.f.local(Element::UInt.vector(2))?;
            let start = self.f.convert(u32::MAX, Element::UInt.vector(2))?;
            self.f.write(place, start)?;
            counter = Some(place);
        }
        self.f.jump(header, &[])?;
        self.f.enter(header)?;
        if let Some(counter) = counter {
            self.count_iteration(counter, after)?;
        }

        self.frame.break_targets.push(after);
        self.frame.continue_targets.push(latch);
        self.block(body)?;
        self.frame.break_targets.pop();
        self.frame.continue_targets.pop();
        self.f.jump(latch, &[])?;

        if self.f.has_predecessor(latch) {
            self.f.enter(latch)?;
            self.block(continuing)?;
            match break_if {
                Some(condition) => {
                    let condition = self.value(condition)?;
                    self.f.branch(condition, after, header)?;
                }
                None => self.f.jump(header, &[])?,
            }
        }
        self.enter_if_reached(after)
    }

    /// Counts down 64 bits, in two words, and leaves the loop at zero. An endless loop is undefined
    /// behaviour, so a driver that found one could remove the bounds checks around it.
    fn count_iteration(&mut self, counter: Place, exit: builder::Block) -> Result<()> {
        let words = self.f.read(counter)?;
        let high = self.f.member(words, 0)?;
        let low = self.f.member(words, 1)?;
        let any_bits = self.f.or(high, low)?;
        let is_zero = self.f.equal(any_bits, 0)?;
        let rest = self.f.create_block(&[])?;
        self.f.branch(is_zero, exit, rest)?;
        self.f.enter(rest)?;

        let borrows = self.f.equal(low, 0)?;
        let borrow = self.f.convert(borrows, Element::UInt)?;
        let high = self.f.sub(high, borrow)?;
        let low = self.f.sub(low, 1)?;
        let words = self.f.vector(&[high, low])?;
        Ok(self.f.write(counter, words)?)
    }

    fn barrier(&mut self, memory: Barrier, synchronizes: bool) -> Result<()> {
        let in_group = memory.contains(Barrier::WORK_GROUP);
        let on_device = memory.intersects(Barrier::STORAGE | Barrier::TEXTURE);
        let mut mode = match (in_group, on_device) {
            (true, true) => BarrierMode::TGSMFence | BarrierMode::UAVFenceGlobal,
            (true, false) => BarrierMode::TGSMFence,
            (false, true) => BarrierMode::UAVFenceGlobal,
            // The lanes of a wave run together anyway.
            (false, false) => return Ok(()),
        };
        if synchronizes {
            mode = mode | BarrierMode::SyncThreadGroup;
        }
        Ok(self.f.ops().barrier(mode)?)
    }

    fn atomic(
        &mut self,
        place: Place,
        function: AtomicFunction,
        operand: Handle<Expression>,
        result: Option<Handle<Expression>>,
    ) -> Result<()> {
        let operand = self.value(operand)?;
        let op = match function {
            AtomicFunction::Add => AtomicOp::Add,
            AtomicFunction::Subtract => AtomicOp::Sub,
            AtomicFunction::And => AtomicOp::And,
            AtomicFunction::ExclusiveOr => AtomicOp::Xor,
            AtomicFunction::InclusiveOr => AtomicOp::Or,
            AtomicFunction::Min => AtomicOp::Min,
            AtomicFunction::Max => AtomicOp::Max,
            AtomicFunction::Exchange { compare: None } => AtomicOp::Exchange,
            AtomicFunction::Exchange { compare: Some(expected) } => {
                return self.compare_exchange(place, expected, operand, result);
            }
        };
        let old = self.f.atomic(op, place, operand)?;
        if let Some(result) = result {
            self.define(result, old);
        }
        Ok(())
    }

    fn compare_exchange(
        &mut self,
        place: Place,
        expected: Handle<Expression>,
        new: Value,
        result: Option<Handle<Expression>>,
    ) -> Result<()> {
        let expected = self.value(expected)?;
        let old = self.f.compare_exchange(place, expected, new)?;
        if let Some(result) = result {
            let is_exchanged = self.f.equal(old, expected)?;
            let ty = self.data_type_of(self.type_of(result))?;
            let old_and_success = self.f.compose(ty, &[old, is_exchanged])?;
            self.define(result, old_and_success);
        }
        Ok(())
    }
}
