//! A function on its way to DXIL, and the questions that several steps ask about it.

use dxtab_table::model;

use crate::entry::EntryPoint;
use crate::handles::creation::OpCall;
use crate::ir::{Body, Global, Inst, Md, Module, Type, Value};
use crate::pass::{Context, Settings};
use crate::{Diagnostic, Stage, Target, Version};

/// An instruction that calls an op.
#[derive(Clone, Copy)]
pub(super) struct Call<'c> {
    pub inst: Inst,
    pub op: &'c model::Op,
}

pub(super) struct FunctionContext<'f, 'c> {
    pub module: &'f mut Module<'c>,
    pub cx: &'f mut Context<'c>,
    pub body: Body,
    /// The shader that the function is, or computes the patch constants of.
    pub entry_point: Option<EntryPoint>,
    pub version: Version,
    pub validator: Version,
    /// Whether `half` and `i16` have exactly 16 bits, rather than at least 16.
    pub native_16_bit: bool,
    handle_type: Option<Type>,
}

impl<'f, 'c> FunctionContext<'f, 'c> {
    pub fn new(
        module: &'f mut Module<'c>,
        cx: &'f mut Context<'c>,
        entry_point: Option<EntryPoint>,
        body: Body,
    ) -> Self {
        let version = cx.target.version;
        let Settings { validator, native_16_bit, .. } = cx.settings;
        let handle_type = cx.existing_handle_type(module);
        Self { module, cx, body, entry_point, version, validator, native_16_bit, handle_type }
    }

    /// The model and the stage that the function's code must suit.
    pub fn target(&self) -> Target {
        let stage = self.entry_point.as_ref().map(|entry_point| entry_point.stage);
        Target::new(self.version, stage.unwrap_or(Stage::Library))
    }

    pub fn is_entry_point(&self) -> bool {
        self.entry_point.as_ref().is_some_and(|it| it.function == self.body.function)
    }

    pub fn is_in_library(&self) -> bool {
        self.cx.target.stage == Stage::Library
    }

    /// Before shader model 6.9 only a library has vectors, in its functions' parameters and
    /// results.
    pub fn allows_vectors(&self) -> bool {
        self.version >= Version::VECTORS || self.is_in_library()
    }

    pub fn report(&mut self, inst: Inst, diagnostic: Diagnostic) {
        self.cx.report.at_inst(self.module, &self.body, inst, diagnostic);
    }

    pub fn report_global(&mut self, global: Global, diagnostic: Diagnostic) {
        self.cx.report.at_global(self.module, global, diagnostic);
    }

    /// Unwraps a result. An error is reported at the function as a whole.
    pub fn ok_or_report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.report_global(self.body.function, error);
                None
            }
        }
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.body, value)
    }

    pub fn attachment(&self, inst: Inst, kind: &str) -> Option<Md> {
        let attachments = self.body.attachments(inst);
        attachments.iter().find(|(name, _)| **name == *kind).map(|&(_, node)| node)
    }

    /// The op that an instruction calls.
    pub fn op(&self, inst: Inst) -> Option<&'c model::Op> {
        self.cx.called_op(self.module, &self.body, inst)
    }

    /// Those of the instructions that call an op.
    pub fn calls_among(&self, insts: &[Inst]) -> Vec<Call<'c>> {
        insts.iter().filter_map(|&inst| Some(Call { inst, op: self.op(inst)? })).collect()
    }

    /// The instruction as a call of an op, if it is one.
    pub fn op_call(&self, inst: Inst) -> Option<OpCall<'_>> {
        OpCall::of(self.module, &self.body, self.cx, inst)
    }

    pub fn is_handle(&self, ty: Type) -> bool {
        self.handle_type == Some(ty)
    }

    /// The first handle that a call takes, which is the resource that it works on.
    pub fn handle_operand(&self, call: Inst) -> Option<Value> {
        self.body.operands(call).find(|&operand| self.is_handle(self.type_of(operand)))
    }

    /// The types of an instruction's operands and result.
    pub fn types_used(&self, inst: Inst) -> impl Iterator<Item = Type> {
        self.body.operands(inst).map(|operand| self.type_of(operand)).chain([self.body[inst].ty])
    }

    /// Whether the type has at least 16 bits, rather than exactly 16.
    pub fn is_min_precision(&self, ty: Type) -> bool {
        matches!(ty, Type::F16 | Type::I16) && !self.native_16_bit
    }

    pub fn needs_native_16_bit(&self, what: &str) -> Diagnostic {
        self.with_min_precision_help(Diagnostic::error(format!("{what} needs native 16-bit types")))
    }

    pub fn with_min_precision_help(&self, diagnostic: Diagnostic) -> Diagnostic {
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
