//! A function under construction: where its code goes, and which values that code may use.

use dxtab_table::Target;

use super::blocks::BlockState;
use super::entry::Interface;
use super::module::Owner;
use super::structured::Exits;
use super::value::{ValueKind, numeric};
use super::{DataType, Error, Function, ModuleBuilder, Value};
use crate::ir::{self, Body, Cfg, Cursor, Flags, Op, Origin, Position};
use crate::sema::{Element, Type};

/// Adds code to one function, in the order of the calls.
#[derive(Debug)]
pub struct FunctionBuilder<'m, 't> {
    pub(super) parent: &'m mut ModuleBuilder<'t>,
    /// The module's version, and the function's stage.
    pub(super) target: Target,
    pub(super) body: Body,
    pub(super) result: Option<DataType>,
    /// Where the next instruction goes. `None` after a jump or a return.
    pub(super) block: Option<ir::Block>,
    /// The open scopes, from the function itself inward. Each is newer than the one before it, so
    /// they are sorted.
    pub(super) scopes: Vec<Owner>,
    /// Where `break` and `continue` go, for each open loop and switch.
    pub(super) exits: Vec<Exits>,
    pub(super) blocks: Vec<BlockState>,
    /// `None` unless the function is an entry point.
    pub(super) interface: Option<Interface>,
    pub(super) origin: Origin,
    /// The fast-math flags of the next operation on floats.
    pub(super) float_flags: Flags,
}

impl<'m, 't> FunctionBuilder<'m, 't> {
    /// Calls `write` to build the code of a declared function, and makes that the function's body.
    pub(super) fn build(
        parent: &'m mut ModuleBuilder<'t>,
        function: &Function,
        interface: Option<Interface>,
        write: impl FnOnce(&mut Self, &[Value]) -> Result<Option<Value>, Error>,
    ) -> Result<(), Error> {
        let mut body = Body::new(function.global);
        let entry = body.add_block();
        let stage = interface.as_ref().map_or(parent.target.stage, |interface| interface.stage);
        let mut f = Self {
            target: Target::new(parent.target.version, stage),
            parent,
            body,
            result: function.result,
            block: Some(entry),
            scopes: vec![Owner::new()],
            exits: Vec::new(),
            blocks: Vec::new(),
            interface,
            origin: Origin::default(),
            float_flags: Flags::NONE,
        };
        let params = function.params.iter().enumerate();
        let params: Vec<Value> =
            params.map(|(index, &ty)| f.value(ty, ir::Value::param(index))).collect();
        let returned = write(&mut f, &params)?;
        f.check_all_blocks_are_entered()?;
        if returned.is_none() && f.result.is_some() && !f.is_reachable() {
            // Every path has returned early.
            f.end_block(Op::Unreachable, &[], &[])?;
        } else {
            f.return_(returned)?;
        }
        f.fill_phis();
        if let Some(interface) = &f.interface {
            interface.write(&mut f.parent.module, function.global);
        }
        f.parent.module.set_body(function.global, f.body);
        Ok(())
    }

    /// Whether any path leads to the next instruction. This looks at the whole function.
    fn is_reachable(&self) -> bool {
        self.block.is_some_and(|block| Cfg::new(&self.body).is_reachable(block))
    }

    /// The module, to add types, variables and resources to as they turn up.
    pub fn module(&mut self) -> &mut ModuleBuilder<'t> {
        self.parent
    }

    /// Whether the operations on floats that follow may be reordered, and may assume that there
    /// is no NaN, infinity or negative zero. DXC allows that unless a value is `precise`. A
    /// function starts out precise.
    pub fn set_fast_math(&mut self, is_fast: bool) {
        self.float_flags = if is_fast { Flags::FAST } else { Flags::NONE };
    }

    /// The flags for an operation that gives a value of this type.
    pub(super) fn flags_for(&self, result: ir::Type) -> Flags {
        let types = &self.parent.module.types;
        if types.float_kind(types.scalar(result)).is_some() {
            self.float_flags
        } else {
            Flags::NONE
        }
    }

    /// Code that follows a jump or a return gets a block that nothing reaches.
    pub(super) fn current_block(&mut self) -> ir::Block {
        *self.block.get_or_insert_with(|| self.body.add_block())
    }

    pub(super) fn cursor(&mut self) -> Cursor<'_, 'static> {
        let block = self.current_block();
        let mut cursor = Cursor::new(&mut self.parent.module, &mut self.body, Position::End(block));
        cursor.origin = self.origin;
        cursor
    }

    pub(super) fn alloca(&mut self, ty: ir::Type) -> ir::Value {
        let start = self.body.start_of(self.body.entry());
        Cursor::new(&mut self.parent.module, &mut self.body, start).alloca(ty, None)
    }

    /// The scope of the whole function, which also identifies the function.
    pub(super) fn function_scope(&self) -> Owner {
        self.scopes[0]
    }

    pub(super) fn innermost_scope(&self) -> Owner {
        self.scopes[self.scopes.len() - 1]
    }

    /// Wraps a value of the IR that the current scope has made.
    pub(super) fn value(&self, ty: impl Into<DataType>, value: ir::Value) -> Value {
        Value { ty: Some(ty.into()), kind: ValueKind::Result(self.innermost_scope(), value) }
    }

    /// The same for what an op yields, which may be a struct or a handle of DXIL's own.
    pub(super) fn op_result(&self, ty: Option<Type>, value: ir::Value) -> Value {
        Value { ty: ty.map(DataType::from), kind: ValueKind::Result(self.innermost_scope(), value) }
    }

    pub(super) fn check_scope(&self, owner: Owner) -> Result<(), Error> {
        if self.scopes.binary_search(&owner).is_ok() || owner == self.parent.owner {
            return Ok(());
        }
        Err(Error::new("a value is used outside the function, branch or loop that made it"))
    }

    /// The value in IR, with its own type.
    pub(super) fn operand(&mut self, value: Value) -> Result<ir::Value, Error> {
        match value.kind {
            ValueKind::Result(owner, result) => {
                self.check_scope(owner)?;
                Ok(result)
            }
            ValueKind::Int(number) => {
                let ty = self.parent.numeric_ir_type(numeric(value)?)?;
                Ok(self.parent.module.int(ty, number))
            }
            ValueKind::Float(number) => {
                let ty = self.parent.numeric_ir_type(numeric(value)?)?;
                Ok(self.parent.module.float(ty, number))
            }
            ValueKind::Variable(owner, address) => {
                self.check_scope(owner)?;
                let ty = self.parent.numeric_ir_type(numeric(value)?)?;
                Ok(self.cursor().load(ty, address, ir::Access::default()))
            }
            ValueKind::Unused => Err(Error::new("only an operand of an op can be unused")),
        }
    }

    /// The value in IR. It must have type `ty`, unless it is a constant that converts to it.
    pub(super) fn typed_operand(
        &mut self,
        value: Value,
        ty: impl Into<DataType>,
        what: &str,
    ) -> Result<ir::Value, Error> {
        let ty = ty.into();
        if let (Some(own), Some(wanted)) = (value.ty(), ty.as_numeric())
            && value.is_constant()
            && constant_converts(own.element(), wanted.element())
        {
            let element = wanted.element();
            if !value.kind.fits(element) {
                return Err(Error::new(format!(
                    "{what} is a constant that does not fit `{element}`"
                )));
            }
            return self.converted(value, wanted);
        }
        let own = value.known_type()?;
        if own != ty {
            let own = self.parent.describe(own);
            let ty = self.parent.describe(ty);
            return Err(Error::new(format!("{what} is `{own}`, but must be `{ty}`")));
        }
        self.operand(value)
    }

    /// An `int` or a `uint` in IR.
    pub(super) fn index_operand(&mut self, index: Value) -> Result<ir::Value, Error> {
        let is_signed = numeric(index)?.element().is_signed();
        self.typed_operand(index, if is_signed { Element::Int } else { Element::UInt }, "the index")
    }
}

/// Whether a constant of one type may take another. A float does not become an integer.
fn constant_converts(constant: Element, wanted: Element) -> bool {
    if constant == Element::Bool || wanted == Element::Bool {
        return constant == wanted;
    }
    wanted.is_float() || !constant.is_float()
}
