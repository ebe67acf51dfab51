//! Plain blocks and jumps, for a front end that has a control-flow graph of its own.

use rustc_hash::FxHashSet;

use super::module::Owner;
use super::value::numeric;
use super::{DataType, Error, FunctionBuilder, Value};
use crate::ir::{self, Flags, Inst, InstData, Op, Position};
use crate::sema::Element;

/// A basic block. Its parameters are phis: each jump to it gives them their values.
///
/// A value may be used wherever its definition dominates. Lowering refuses any other use.
///
/// ```
/// # use dxtab_runtime::builder::{Comparison, ModuleBuilder};
/// # use dxtab_runtime::sema::Element;
/// # let mut module = ModuleBuilder::new(Default::default());
/// let int = Element::Int.into();
/// module.function("at_least_one", &[int], Some(int), |f, args| {
///     let too_small = f.create_block(&[])?;
///     let large_enough = f.create_block(&[])?;
///     let join = f.create_block(&[int.into()])?;
///     let is_small = f.compare(Comparison::Less, args[0], 1)?;
///     f.branch(is_small, too_small, large_enough)?;
///     f.enter(too_small)?;
///     f.jump(join, &[1.into()])?;
///     f.enter(large_enough)?;
///     f.jump(join, &[args[0]])?;
///     Ok(Some(f.enter(join)?[0]))
/// })?;
/// # Ok::<(), dxtab_runtime::builder::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    function: Owner,
    index: usize,
}

#[derive(Debug)]
pub(super) struct BlockState {
    block: ir::Block,
    /// The type and the phi of each parameter.
    params: Vec<(DataType, Inst)>,
    /// The block and the arguments of each jump to it. The phis get these when the function ends,
    /// because adding to a phi copies all its operands.
    jumps: Vec<(ir::Block, Vec<ir::Value>)>,
    is_entered: bool,
    has_predecessor: bool,
}

/// If the current block has already ended, no thread can reach what follows. A method that ends a
/// block then only checks its operands.
impl FunctionBuilder<'_, '_> {
    /// Makes a block with parameters of these types. [`enter`](Self::enter) then gives it its code.
    ///
    /// # Errors
    ///
    /// If a type is another module's.
    pub fn create_block(&mut self, params: &[DataType]) -> Result<Block, Error> {
        let mut phis = Vec::with_capacity(params.len());
        for &param in params {
            let ty = self.parent.ir_type(param)?;
            let data = InstData { op: Op::Phi, ty, flags: Flags::NONE, origin: self.origin };
            phis.push((param, self.body.create(data, &[])));
        }
        let block = self.body.reserve_block();
        self.blocks.push(BlockState {
            block,
            params: phis,
            jumps: Vec::new(),
            is_entered: false,
            has_predecessor: false,
        });
        Ok(Block { function: self.function_scope(), index: self.blocks.len() - 1 })
    }

    /// Adds the code that follows to a block, and returns its parameters.
    ///
    /// # Errors
    ///
    /// If the block before has not ended with a jump or a return, or this one has its code already.
    pub fn enter(&mut self, block: Block) -> Result<Vec<Value>, Error> {
        if self.block.is_some() {
            return Err(Error::new(
                "a block must end with a jump or a return before another begins",
            ));
        }
        let state = self.state(block)?;
        if state.is_entered {
            return Err(Error::new("the block has its code already"));
        }
        state.is_entered = true;
        let block = state.block;
        let params = state.params.clone();
        self.body.append_block(block);
        self.block = Some(block);
        for &(_, phi) in &params {
            self.body.move_to(phi, Position::End(block));
        }
        Ok(params.into_iter().map(|(ty, phi)| self.value(ty, phi.into())).collect())
    }

    /// Ends the block with a jump, which gives `target` its parameters.
    ///
    /// # Errors
    ///
    /// If the arguments do not have the types of those parameters.
    pub fn jump(&mut self, target: Block, args: &[Value]) -> Result<(), Error> {
        let params = self.state(target)?.params.clone();
        if args.len() != params.len() {
            let types: Vec<DataType> = params.iter().map(|&(ty, _)| ty).collect();
            let types = self.parent.describe_all(&types);
            return Err(Error::new(format!("the block takes ({types})")));
        }
        let mut values = Vec::with_capacity(args.len());
        for (&arg, &(ty, _)) in args.iter().zip(&params) {
            values.push(self.typed_operand(arg, ty, "an argument of the block")?);
        }
        let Some(from) = self.block else {
            return Ok(());
        };
        self.state(target)?.jumps.push((from, values));
        self.end_block(Op::Br, &[], &[target])
    }

    /// Ends the block with a branch to one of two blocks that have no parameters.
    ///
    /// # Errors
    ///
    /// If the condition is not a `bool`, or a block has parameters.
    pub fn branch(
        &mut self,
        condition: impl Into<Value>,
        if_true: Block,
        if_false: Block,
    ) -> Result<(), Error> {
        self.check_has_no_params(if_true)?;
        self.check_has_no_params(if_false)?;
        let condition = self.typed_operand(condition.into(), Element::Bool, "the condition")?;
        self.end_block(Op::Br, &[condition], &[if_true, if_false])
    }

    /// Ends the block with a branch to the block of the case that an integer equals.
    ///
    /// # Errors
    ///
    /// If a case does not fit the selector's type or comes twice, or a block has parameters.
    pub fn branch_table(
        &mut self,
        selector: impl Into<Value>,
        cases: &[(i64, Block)],
        default: Block,
    ) -> Result<(), Error> {
        let selector = selector.into();
        let ty = numeric(selector)?;
        if ty.lanes().is_some() || ty.element().is_float() || ty.element() == Element::Bool {
            return Err(Error::new(format!("the selector is `{ty}`, but must be an integer")));
        }
        self.check_has_no_params(default)?;
        let mut operands = vec![self.operand(selector)?, self.state(default)?.block.into()];
        let mut seen = FxHashSet::default();
        for &(number, block) in cases {
            self.check_has_no_params(block)?;
            if !seen.insert(number) {
                return Err(Error::new(format!("the case {number} comes twice")));
            }
            operands.push(self.typed_operand(number.into(), ty, "a case")?);
            operands.push(self.state(block)?.block.into());
        }
        if self.block.is_some() {
            for block in cases.iter().map(|&(_, block)| block).chain([default]) {
                self.state(block)?.has_predecessor = true;
            }
        }
        self.end_block(Op::Switch, &operands, &[])
    }

    /// Ends the block by returning from the function.
    ///
    /// # Errors
    ///
    /// If the value does not have the type of the function's result.
    pub fn return_(&mut self, value: Option<Value>) -> Result<(), Error> {
        let returned = match (value, self.result) {
            (Some(value), Some(ty)) => Some(self.typed_operand(value, ty, "the result")?),
            (None, None) => None,
            (Some(_), None) => return Err(Error::new("the function is void, but returns a value")),
            (None, Some(ty)) => {
                let ty = self.parent.describe(ty);
                return Err(Error::new(format!("the function must return a `{ty}`")));
            }
        };
        self.end_block(Op::Ret, returned.as_slice(), &[])
    }

    /// Whether the last thing that was built is a jump, a branch or a return.
    pub fn has_ended_block(&self) -> bool {
        self.block.is_none()
    }

    /// Whether a jump or a branch to this block has been built.
    pub fn has_predecessor(&self, block: Block) -> bool {
        block.function == self.function_scope() && self.blocks[block.index].has_predecessor
    }

    /// Adds a terminator, whose operands are `values` and then `targets`.
    pub(super) fn end_block(
        &mut self,
        op: Op,
        values: &[ir::Value],
        targets: &[Block],
    ) -> Result<(), Error> {
        if self.block.is_none() {
            return Ok(());
        }
        let mut operands = ir::Operands::from_slice(values);
        for &target in targets {
            let state = self.state(target)?;
            state.has_predecessor = true;
            operands.push(state.block.into());
        }
        self.cursor().insert(op, ir::Type::VOID, Flags::NONE, &operands);
        self.block = None;
        Ok(())
    }

    fn state(&mut self, block: Block) -> Result<&mut BlockState, Error> {
        if block.function != self.function_scope() {
            return Err(Error::new("the block belongs to another function"));
        }
        Ok(&mut self.blocks[block.index])
    }

    fn check_has_no_params(&mut self, block: Block) -> Result<(), Error> {
        if self.state(block)?.params.is_empty() {
            return Ok(());
        }
        Err(Error::new("only a jump can go to a block that has parameters"))
    }

    /// After an error, ends the current block and every empty one from `first` on as unreachable.
    pub(super) fn abandon_blocks_from(&mut self, first: usize) -> Result<(), Error> {
        self.end_block(Op::Unreachable, &[], &[])?;
        for index in first..self.blocks.len() {
            if !self.blocks[index].is_entered {
                self.enter(Block { function: self.function_scope(), index })?;
                self.end_block(Op::Unreachable, &[], &[])?;
            }
        }
        Ok(())
    }

    /// Gives each phi its operands, once all jumps have been built.
    pub(super) fn fill_phis(&mut self) {
        for state in &self.blocks {
            for (position, &(_, phi)) in state.params.iter().enumerate() {
                let mut operands = Vec::new();
                for &(from, ref args) in &state.jumps {
                    operands.extend([args[position], from.into()]);
                }
                self.body.set_operands(phi, &operands);
            }
        }
    }

    pub(super) fn check_all_blocks_are_entered(&self) -> Result<(), Error> {
        if self.blocks.iter().any(|state| state.has_predecessor && !state.is_entered) {
            return Err(Error::new("a jump goes to a block that has no code"));
        }
        Ok(())
    }
}
