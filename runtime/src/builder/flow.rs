//! A function under construction: its variables and its control flow, which is always structured.

use dxtab_table::{Stage, Target};

use super::value::Source;
use super::{Error, Function, ModuleBuilder, Owner, Value, Variable};
use crate::ir::{self, Access, Block, Body, Cursor, Position};
use crate::sema::{Element, Type};

/// Adds code to one function, in the order of the calls.
#[derive(Debug)]
pub struct FunctionBuilder<'m, 't> {
    pub(super) parent: &'m mut ModuleBuilder<'t>,
    /// The module's version, and the function's stage.
    pub(super) target: Target,
    body: Body,
    /// Where the next instruction goes.
    block: Block,
    /// The blocks of code that have begun and not ended, from the function itself inward.
    open: Vec<Owner>,
    /// The handle of each buffer that the function uses, by the global of its name.
    pub(super) handles: rustc_hash::FxHashMap<ir::Global, ir::Value>,
}

impl<'m, 't> FunctionBuilder<'m, 't> {
    pub(super) fn build(
        parent: &'m mut ModuleBuilder<'t>,
        function: &Function,
        stage: Stage,
        write: impl FnOnce(&mut Self, &[Value]) -> Result<Option<Value>, Error>,
    ) -> Result<Body, Error> {
        let mut body = Body::new(function.global);
        // The entry block is kept for variables and handles.
        let (_, first) = (body.add_block(), body.add_block());
        let target = Target::new(parent.target.version, stage);
        let mut f = Self {
            parent,
            target,
            body,
            block: first,
            open: vec![Owner::new()],
            handles: Default::default(),
        };
        let params = function.params.iter().enumerate();
        let params: Vec<_> =
            params.map(|(at, &ty)| f.result(Some(ty), ir::Value::param(at))).collect();
        let returned = match (write(&mut f, &params)?, function.result) {
            (Some(value), Some(ty)) => Some(f.expect(value, ty, "the result")?),
            (None, None) => None,
            (Some(_), None) => return Err(Error::new("the function is void, but returns a value")),
            (None, Some(ty)) => {
                return Err(Error::new(format!("the function must return a `{ty}`")));
            }
        };
        f.cursor().ret(returned);
        f.prologue().jump(first);
        Ok(f.body)
    }

    /// Makes a variable that starts with this value, and has its type.
    ///
    /// # Errors
    ///
    /// If the value is not a scalar or a vector.
    pub fn variable(&mut self, initial: impl Into<Value>) -> Result<Variable, Error> {
        let initial = initial.into();
        let ty = numeric(initial)?;
        let in_ir = self.parent.source_type(ty)?;
        let variable =
            Variable { ty, owner: self.innermost(), address: self.prologue().alloca(in_ir, None) };
        self.set(variable, initial).map(|()| variable)
    }

    /// What a variable holds now.
    ///
    /// # Errors
    ///
    /// If the block of code that made the variable has ended.
    pub fn get(&mut self, variable: Variable) -> Result<Value, Error> {
        let held = self.read(variable.into())?;
        Ok(self.result(Some(variable.ty), held))
    }

    /// Assigns to a variable.
    ///
    /// # Errors
    ///
    /// If the value has another type.
    pub fn set(&mut self, variable: Variable, value: impl Into<Value>) -> Result<(), Error> {
        self.check_open(variable.owner)?;
        let value = self.expect(value.into(), variable.ty, "the variable's value")?;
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
        self.if_else(condition, then, |_| Ok(()))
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
        let condition = self.condition(condition.into())?;
        let (then, otherwise) = (self.nested(then)?, self.nested(otherwise)?);
        let after = self.body.add_block();
        self.cursor().branch(condition, then.first, otherwise.first);
        self.jump_from([then.last, otherwise.last], after);
        self.block = after;
        Ok(())
    }

    /// Runs the code of `body` for as long as that of `condition` yields true.
    ///
    /// ```
    /// # use dxtab_runtime::builder::{BinaryOp, Comparison, ModuleBuilder};
    /// # use dxtab_runtime::sema::Element;
    /// # let (mut module, float) = (ModuleBuilder::new(Default::default()), Element::Float.into());
    /// module.function("approach", &[float], Some(float), |f, args| {
    ///     let (x, steps) = (f.variable(0.0_f32)?, f.variable(0)?);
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
        let test = self.nested(|f| condition(f).and_then(|value| f.condition(value)))?;
        let (body, after) = (self.nested(body)?, self.body.add_block());
        self.jump_from([self.block, body.last], test.first);
        self.at(test.last).branch(test.outcome, body.first, after);
        self.block = after;
        Ok(())
    }

    /// Builds a block of code that nothing reaches yet. It ends in `unreachable` until the caller
    /// goes on with [`Self::at`], so the function stays whole after an error.
    fn nested<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Nested<T>, Error> {
        let first = self.body.add_block();
        let outer = std::mem::replace(&mut self.block, first);
        self.open.push(Owner::new());
        let outcome = write(self);
        self.open.pop();
        self.cursor().insert(ir::Op::Unreachable, ir::Type::VOID, ir::Flags::NONE, &[]);
        let last = std::mem::replace(&mut self.block, outer);
        outcome.map(|outcome| Nested { first, last, outcome })
    }

    fn jump_from(&mut self, blocks: [Block; 2], target: Block) {
        for block in blocks {
            self.at(block).jump(target);
        }
    }

    fn condition(&mut self, value: Value) -> Result<ir::Value, Error> {
        self.expect(value, Element::Bool.into(), "the condition")
    }

    /// A cursor at the end of a block, in place of its terminator.
    fn at(&mut self, block: Block) -> Cursor<'_, 'static> {
        self.body.terminator(block).into_iter().for_each(|end| self.body.remove(end));
        Cursor::new(&mut self.parent.module, &mut self.body, Position::End(block))
    }

    pub(super) fn cursor(&mut self) -> Cursor<'_, 'static> {
        self.at(self.block)
    }

    pub(super) fn prologue(&mut self) -> Cursor<'_, 'static> {
        self.at(self.body.entry())
    }

    fn innermost(&self) -> Owner {
        self.open[self.open.len() - 1]
    }

    /// The handle for a value that the current block of code has made.
    pub(super) fn result(&self, ty: Option<Type>, value: ir::Value) -> Value {
        Value { ty, source: Source::Result(self.innermost(), value) }
    }

    pub(super) fn check_open(&self, owner: Owner) -> Result<(), Error> {
        let message = "a value is used outside the function, branch or loop that made it";
        if self.open.contains(&owner) { Ok(()) } else { Err(Error::new(message)) }
    }

    /// The value in IR, with its own type.
    pub(super) fn read(&mut self, value: Value) -> Result<ir::Value, Error> {
        let ty = numeric(value).and_then(|ty| self.parent.source_type(ty));
        match value.source {
            Source::Int(number) => Ok(self.parent.module.int(ty?, number)),
            Source::Float(number) => Ok(self.parent.module.float(ty?, number)),
            Source::Result(owner, result) => self.check_open(owner).map(|()| result),
            Source::Variable(owner, address) => {
                self.check_open(owner)?;
                Ok(self.cursor().load(ty?, address, Access::default()))
            }
        }
    }

    /// The value in IR. It must have type `ty`, unless it is a constant that `ty` can stand for.
    pub(super) fn expect(
        &mut self,
        value: Value,
        ty: Type,
        what: &str,
    ) -> Result<ir::Value, Error> {
        let (own, to) = (numeric(value)?, ty.element());
        let adapts = value.is_constant()
            && (own.element() == Element::Bool) == (to == Element::Bool)
            && (to.is_float() || !own.element().is_float());
        if own != ty && !adapts {
            return Err(Error::new(format!("{what} is `{own}`, but must be `{ty}`")));
        }
        if !value.source.fits(to) {
            return Err(Error::new(format!("{what} is a constant that does not fit `{to}`")));
        }
        self.converted(value, ty)
    }
}

/// A block of code, from its first to its last basic block.
struct Nested<T> {
    first: Block,
    last: Block,
    outcome: T,
}

pub(super) fn numeric(value: Value) -> Result<Type, Error> {
    value.ty.ok_or_else(|| {
        Error::new("expected a scalar or a vector, but this is a struct or a handle")
    })
}
