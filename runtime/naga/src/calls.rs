//! Function bodies and calls. A call is inlined, by translating the callee's body in a new frame.

use dxtab_runtime::builder::Value;
use naga::{Expression, Handle, Statement};

use crate::error::Result;
use crate::translator::{Frame, Translator};

impl Translator<'_, '_, '_> {
    pub fn call(
        &mut self,
        function: Handle<naga::Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) -> Result<()> {
        let arguments = arguments.iter().map(|&argument| self.operand(argument));
        let arguments = arguments.collect::<Result<_>>()?;
        let callee = Frame::new(
            &self.shader.module.functions[function],
            &self.shader.module_info[function],
            arguments,
        );
        let caller = std::mem::replace(&mut self.frame, callee);
        let returned = self.nested(Self::function_body)?;
        self.frame = caller;
        if let (Some(result), Some(returned)) = (result, returned) {
            self.define(result, returned);
        }
        Ok(())
    }

    /// Translates the current frame's function, and returns its result.
    pub fn function_body(&mut self) -> Result<Option<Value>> {
        let function = self.frame.function;
        for (_, local) in function.local_variables.iter() {
            let initial = local.init.map(|init| self.value(init)).transpose()?;
            let variable = self.local_variable(local.ty, initial)?;
            self.frame.locals.push(variable);
        }

        // The `return` at the end needs no jump, and in most functions it is the only one.
        let mut last_value = None;
        for (statement, &span) in function.body.span_iter() {
            if self.f.has_ended_block() {
                break;
            }
            if let Statement::Return { value } = *statement {
                last_value = value;
                break;
            }
            self.statement(statement, span)?;
        }
        let returned = self.returned_value(last_value)?;
        let Some(exit) = self.frame.exit else {
            return Ok(returned);
        };
        self.f.jump(exit, returned.as_slice())?;
        Ok(self.f.enter(exit)?.first().copied())
    }

    /// A `return` inside another statement. It jumps to an exit block, whose parameter is the
    /// result.
    pub fn early_return(&mut self, value: Option<Handle<Expression>>) -> Result<()> {
        let returned = self.returned_value(value)?;
        let exit = match self.frame.exit {
            Some(exit) => exit,
            None => {
                let result_type = returned.and_then(Value::data_type);
                self.f.create_block(result_type.as_slice())?
            }
        };
        self.frame.exit = Some(exit);
        Ok(self.f.jump(exit, returned.as_slice())?)
    }

    /// A function that has a result can reach its end after a `discard`, and then gives zero.
    fn returned_value(&mut self, value: Option<Handle<Expression>>) -> Result<Option<Value>> {
        match (value, &self.frame.function.result) {
            (Some(value), _) => self.value(value).map(Some),
            (None, Some(result)) => {
                let ty = self.data_type(result.ty)?;
                Ok(Some(self.f.zero(ty)?))
            }
            (None, None) => Ok(None),
        }
    }
}
