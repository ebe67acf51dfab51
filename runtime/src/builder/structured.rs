//! Structured control flow, with a closure for each arm, and the variables that carry values out.

use super::module::Owner;
use super::value::numeric;
use super::{Block, Error, FunctionBuilder, Value, Variable};
use crate::ir::Access;

/// Where the statements inside a loop or a switch can jump to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exits {
    on_break: Block,
    /// `None` for a switch outside any loop, and in the code that ends an iteration.
    on_continue: Option<Block>,
}

impl FunctionBuilder<'_, '_> {
    /// Makes a variable that starts with this value, and has its type.
    ///
    /// # Errors
    ///
    /// If the value is not a scalar or a vector. [`local`](Self::local) takes any type.
    pub fn variable(&mut self, initial: impl Into<Value>) -> Result<Variable, Error> {
        let initial = initial.into();
        let ty = numeric(initial)?;
        let ir_type = self.parent.numeric_ir_type(ty)?;
        let variable =
            Variable { ty, owner: self.innermost_scope(), address: self.alloca(ir_type) };
        self.set(variable, initial)?;
        Ok(variable)
    }

    /// What a variable holds now.
    ///
    /// # Errors
    ///
    /// If the scope that made the variable has ended.
    pub fn get(&mut self, variable: Variable) -> Result<Value, Error> {
        let value = self.operand(variable.into())?;
        Ok(self.value(variable.ty, value))
    }

    /// Assigns to a variable.
    ///
    /// # Errors
    ///
    /// If the value has another type.
    pub fn set(&mut self, variable: Variable, value: impl Into<Value>) -> Result<(), Error> {
        self.check_scope(variable.owner)?;
        let value = self.typed_operand(value.into(), variable.ty, "the variable's value")?;
        self.cursor().store(value, variable.address, Access::default());
        Ok(())
    }

    /// Runs the code of `then` only if the condition holds.
    ///
    /// # Errors
    ///
    /// As for [`if_else`](Self::if_else).
    pub fn if_then(
        &mut self,
        condition: impl Into<Value>,
        then: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.statement(|f, after| {
            let then_block = f.create_block(&[])?;
            f.branch(condition, then_block, after)?;
            f.arm(then_block, after, then)
        })
    }

    /// Runs the code of `then` or of `otherwise`. A [`Variable`] carries a value out of them.
    ///
    /// # Errors
    ///
    /// If the condition is not a `bool`, or what a closure returns. Then none of the code runs.
    pub fn if_else(
        &mut self,
        condition: impl Into<Value>,
        then: impl FnOnce(&mut Self) -> Result<(), Error>,
        otherwise: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.statement(|f, after| {
            let then_block = f.create_block(&[])?;
            let otherwise_block = f.create_block(&[])?;
            f.branch(condition, then_block, otherwise_block)?;
            f.arm(then_block, after, then)?;
            f.arm(otherwise_block, after, otherwise)
        })
    }

    /// Runs the code of `body` for as long as that of `condition` yields true.
    ///
    /// ```
    /// # use dxtab_runtime::builder::{BinaryOp, Comparison, ModuleBuilder};
    /// # use dxtab_runtime::sema::Element;
    /// # let mut module = ModuleBuilder::new(Default::default());
    /// let float = Element::Float.into();
    /// module.function("approach", &[float], Some(float), |f, args| {
    ///     let x = f.variable(0.0_f32)?;
    ///     let steps = f.variable(0)?;
    ///     f.while_loop(
    ///         |f| f.compare(Comparison::Less, steps, 8),
    ///         |f| {
    ///             let nearer = f.builtins().hlsl_lerp(x, args[0], 0.5_f32)?;
    ///             f.set(x, nearer)?;
    ///             let next = f.binary(BinaryOp::Add, steps, 1)?;
    ///             f.set(steps, next)
    ///         },
    ///     )?;
    ///     Ok(Some(x.into()))
    /// })?;
    /// # Ok::<(), dxtab_runtime::builder::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the condition is not a `bool`, or what a closure returns. Then none of the code runs.
    pub fn while_loop(
        &mut self,
        condition: impl FnOnce(&mut Self) -> Result<Value, Error>,
        body: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let iteration = |f: &mut Self| {
            let continues = condition(f)?;
            f.exit_loop_when(continues, false)?;
            body(f)
        };
        self.loop_(iteration, |_, ()| Ok(()))
    }

    /// Runs the code of `body` and then that of `continuing` until a [`break_`](Self::break_).
    /// [`continue_`](Self::continue_) goes to `continuing`, which gets what `body` returns, and
    /// may use the values that `body` makes before any `continue_`.
    ///
    /// # Errors
    ///
    /// What a closure returns. Then none of the code runs.
    pub fn loop_<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T, Error>,
        continuing: impl FnOnce(&mut Self, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.statement(|f, after| {
            let header = f.create_block(&[])?;
            let latch = f.create_block(&[])?;
            f.jump(header, &[])?;
            f.arm(header, header, |f| {
                f.exits.push(Exits { on_break: after, on_continue: Some(latch) });
                let carried = body(f)?;
                f.exits.pop();
                f.jump(latch, &[])?;
                f.enter(latch)?;
                f.exits.push(Exits { on_break: after, on_continue: None });
                continuing(f, carried)
            })
        })
    }

    /// Runs the code of the case that lists the selector's value, or else that of the default.
    /// `arm` is called for each case in turn with its index, and then with `None` for the default.
    /// No case falls through to the next.
    ///
    /// # Errors
    ///
    /// As for [`branch_table`](Self::branch_table), or what `arm` returns.
    pub fn switch(
        &mut self,
        selector: impl Into<Value>,
        cases: &[&[i64]],
        mut arm: impl FnMut(&mut Self, Option<usize>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.statement(|f, after| {
            let mut blocks = Vec::new();
            let mut table = Vec::new();
            for numbers in cases {
                let block = f.create_block(&[])?;
                blocks.push(block);
                table.extend(numbers.iter().map(|&number| (number, block)));
            }
            let default = f.create_block(&[])?;
            f.branch_table(selector, &table, default)?;
            let on_continue = f.exits.last().and_then(|outer| outer.on_continue);
            f.exits.push(Exits { on_break: after, on_continue });
            for (index, block) in blocks.into_iter().enumerate() {
                f.arm(block, after, |f| arm(f, Some(index)))?;
            }
            f.arm(default, after, |f| arm(f, None))
        })
    }

    /// Leaves the innermost loop or switch.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn break_(&mut self) -> Result<(), Error> {
        let target = self.break_target()?;
        self.jump(target, &[])
    }

    /// Leaves the innermost loop or switch if the condition holds.
    ///
    /// # Errors
    ///
    /// If there is none, or the condition is not a `bool`.
    pub fn break_if(&mut self, condition: impl Into<Value>) -> Result<(), Error> {
        self.exit_loop_when(condition.into(), true)
    }

    /// Ends this iteration of the innermost loop.
    ///
    /// # Errors
    ///
    /// Outside the body of a loop.
    pub fn continue_(&mut self) -> Result<(), Error> {
        match self.exits.last().and_then(|exits| exits.on_continue) {
            Some(latch) => self.jump(latch, &[]),
            None => Err(Error::new("`continue` is outside the body of any loop")),
        }
    }

    /// Discards a pixel shader's outputs. The thread keeps running, to help with derivatives.
    ///
    /// # Errors
    ///
    /// In any other stage.
    pub fn discard(&mut self) -> Result<(), Error> {
        self.ops().discard(true)
    }

    fn break_target(&self) -> Result<Block, Error> {
        match self.exits.last() {
            Some(exits) => Ok(exits.on_break),
            None => Err(Error::new("`break` is outside any loop or switch")),
        }
    }

    fn exit_loop_when(&mut self, condition: Value, exit_if: bool) -> Result<(), Error> {
        let exit = self.break_target()?;
        let rest = self.create_block(&[])?;
        if exit_if {
            self.branch(condition, exit, rest)?;
        } else {
            self.branch(condition, rest, exit)?;
        }
        self.enter(rest)?;
        Ok(())
    }

    /// Calls `write` to build a statement whose paths end in the block that it is given. After an
    /// error, the branch into the statement is removed, and building goes on from before it.
    fn statement(
        &mut self,
        write: impl FnOnce(&mut Self, Block) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let start = self.current_block();
        let first_block = self.blocks.len();
        let scope_count = self.scopes.len();
        let exit_count = self.exits.len();
        let had_16_bit = self.parent.has_16_bit;

        let after = self.create_block(&[])?;
        let result = write(self, after);
        self.scopes.truncate(scope_count);
        self.exits.truncate(exit_count);
        if result.is_ok() {
            self.enter(after)?;
            return Ok(());
        }
        self.abandon_blocks_from(first_block)?;
        if let Some(terminator) = self.body.terminator(start) {
            self.body.remove(terminator);
        }
        self.block = Some(start);
        self.parent.has_16_bit = had_16_bit;
        result
    }

    /// Calls `write` to build `block` in a scope of its own, and then jumps to `next`.
    fn arm(
        &mut self,
        block: Block,
        next: Block,
        write: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.enter(block)?;
        self.scopes.push(Owner::new());
        write(self)?;
        self.scopes.pop();
        self.jump(next, &[])
    }
}
