//! The entry point on its way to DXIL, and the questions that several steps ask about it.

use dxtab_table::model;

use crate::ir::{Body, Global, Inst, Md, Module, Type, Value};
use crate::pass::{Context, Settings};
use crate::{Diagnostic, OpCode, Version};

const HANDLE_TYPE: &str = "dx.types.Handle";

pub(super) struct Job<'j, 'c> {
    pub(super) module: &'j mut Module<'c>,
    pub(super) cx: &'j mut Context<'c>,
    pub(super) body: Body,
    pub(super) version: Version,
    pub(super) validator: Version,
    /// Whether `half` and `i16` have exactly 16 bits, rather than at least 16.
    pub(super) native_16_bit: bool,
    handle: Option<Type>,
}

impl<'j, 'c> Job<'j, 'c> {
    pub(super) fn new(module: &'j mut Module<'c>, cx: &'j mut Context<'c>, body: Body) -> Self {
        let version = cx.target.version;
        let Settings { validator, native_16_bit, .. } = cx.settings;
        let handle = module.types.find_named(HANDLE_TYPE);
        Self { module, cx, body, version, validator, native_16_bit, handle }
    }

    pub(super) fn report(&mut self, inst: Inst, diagnostic: Diagnostic) {
        self.cx.report.at_inst(self.module, &self.body, inst, diagnostic);
    }

    pub(super) fn report_global(&mut self, global: Global, diagnostic: Diagnostic) {
        self.cx.report.at_global(self.module, global, diagnostic);
    }

    /// Reports an error about the entry point.
    pub(super) fn or_report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.report_global(self.body.function, error)).ok()
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.body, value)
    }

    /// An attribute of the entry point.
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.module.attribute(self.body.function, name)
    }

    pub(super) fn attachment(&self, inst: Inst, kind: &str) -> Option<Md> {
        self.body.attachments(inst).iter().find(|it| &*it.0 == kind).map(|it| it.1)
    }

    /// The op that an instruction calls.
    pub(super) fn op(&self, inst: Inst) -> Option<&'c model::Op> {
        self.cx.called_op(self.module, &self.body, inst)
    }

    /// Which of the built-in ops it is. Their operands are read by position, so an op that a table
    /// has given another number of them is none.
    pub(super) fn opcode(&self, inst: Inst) -> Option<OpCode> {
        let op = self.op(inst)?;
        let is_unchanged = crate::TABLE.op(op.opcode)?.params.len() == op.params.len();
        OpCode::from_number(op.opcode).filter(|_| is_unchanged)
    }

    pub(super) fn number(&self, value: Value) -> Option<u32> {
        self.module.as_u64(value)?.try_into().ok()
    }

    /// Where a call of `op` has the operand that the table gives this name.
    pub(super) fn operand_index(&self, op: &model::Op, name: &str) -> Option<usize> {
        op.params.iter().position(|param| param.name == name).map(|index| index + 1)
    }

    pub(super) fn is_handle(&self, ty: Type) -> bool {
        self.handle == Some(ty)
    }

    /// The handle that a call works on.
    pub(super) fn handle_operand(&self, call: Inst) -> Option<Value> {
        self.body.operands(call).find(|&operand| self.is_handle(self.type_of(operand)))
    }

    /// The types of an instruction's result and operands.
    pub(super) fn types_used(&self, inst: Inst) -> impl Iterator<Item = Type> {
        self.body.operands(inst).map(|operand| self.type_of(operand)).chain([self.body[inst].ty])
    }

    pub(super) fn is_min_precision(&self, ty: Type) -> bool {
        matches!(ty, Type::F16 | Type::I16) && !self.native_16_bit
    }

    pub(super) fn needs_native_16_bit(&self, what: &str) -> Diagnostic {
        self.about_min_precision(Diagnostic::error(format!("{what} needs native 16-bit types")))
    }

    pub(super) fn about_min_precision(&self, diagnostic: Diagnostic) -> Diagnostic {
        let since = Version::NATIVE_16_BIT.shader_model();
        diagnostic
            .note(
                "without native 16-bit types, `half` and `i16` mean at least 16 bits, stored in 32",
            )
            .help(format!(
                "from shader model {since}, give clang `-fnative-half-type`, \
                 or set the module flag `dx.nativelowprec`"
            ))
    }
}
