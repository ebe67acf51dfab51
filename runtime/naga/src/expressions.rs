//! Expressions.
//!
//! In naga's IR, an `Emit` statement says at which point a run of expressions is evaluated. Their
//! results are kept in the frame. Constants, arguments and variables need no `Emit`, so those are
//! translated anew at each use.

use dxtab_runtime::builder::Value;
use dxtab_runtime::sema::Element;
use naga::{Expression, Handle, Literal, TypeInner};

use crate::error::{Error, Result, unsupported};
use crate::operand::Operand;
use crate::shorthand::type_of;
use crate::translator::Translator;
use crate::types::{element, numeric};
use crate::{math, operators};

impl Translator<'_, '_, '_> {
    pub fn emit(&mut self, expression: Handle<Expression>) -> Result<()> {
        let operand = self.evaluate(expression)?;
        self.frame.expressions[expression.index()] = Some(operand);
        Ok(())
    }

    pub fn operand(&mut self, expression: Handle<Expression>) -> Result<Operand> {
        match &self.frame.expressions[expression.index()] {
            Some(emitted) => Ok(emitted.clone()),
            None => self.nested(|this| this.evaluate(expression)),
        }
    }

    pub fn value(&mut self, expression: Handle<Expression>) -> Result<Value> {
        match self.operand(expression)? {
            Operand::Value(value) => Ok(value),
            _ => unsupported("a pointer or an array of bindings that is used as a value"),
        }
    }

    pub fn optional_value(
        &mut self,
        expression: Option<Handle<Expression>>,
    ) -> Result<Option<Value>> {
        expression.map(|expression| self.value(expression)).transpose()
    }

    fn evaluate(&mut self, handle: Handle<Expression>) -> Result<Operand> {
        self.count_step()?;
        match self.frame.function.expressions[handle] {
            Expression::FunctionArgument(index) => Ok(self.frame.arguments[index as usize].clone()),
            Expression::LocalVariable(local) => Ok(self.frame.locals[local.index()].clone()),
            Expression::GlobalVariable(global) => self.global(global),
            Expression::Access { base, index } => self.access(base, index),
            Expression::AccessIndex { base, index } => self.access_member(base, index),
            _ => self.compute(handle).map(Operand::Value),
        }
    }

    /// An expression whose result is a value.
    fn compute(&mut self, handle: Handle<Expression>) -> Result<Value> {
        let expression = &self.frame.function.expressions[handle];
        Ok(match *expression {
            Expression::Compose { ty, ref components } => {
                let components = components.iter().map(|&component| self.value(component));
                let components: Vec<Value> = components.collect::<Result<_>>()?;
                self.compose(ty, &components)?
            }
            Expression::Splat { size, value } => {
                let value = self.value(value)?;
                self.splat(value, size)?
            }
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.value(vector)?;
                let lanes = pattern.map(|lane| lane as u32);
                self.f.swizzle(vector, &lanes[..size as usize])?
            }
            Expression::Load { pointer } => self.load(pointer)?,
            Expression::ArrayLength(pointer) => self.array_length(pointer)?,
            Expression::ImageSample { .. } => self.image_sample(expression)?,
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                self.image_load(image, coordinate, array_index, sample.or(level))?
            }
            Expression::ImageQuery { image, query } => self.image_query(image, query)?,
            Expression::Unary { op, expr } => {
                let operand = self.value(expr)?;
                operators::unary(self.f, op, operand)?
            }
            Expression::Binary { op, left, right } => {
                let left = self.value(left)?;
                let right = self.value(right)?;
                operators::binary(self.f, op, left, right)?
            }
            Expression::Select { condition, accept, reject } => {
                let condition = self.value(condition)?;
                let accept = self.value(accept)?;
                let reject = self.value(reject)?;
                self.f.select(condition, accept, reject)?
            }
            Expression::Derivative { axis, ctrl, expr } => {
                let operand = self.value(expr)?;
                operators::derivative(self.f, axis, ctrl, operand)?
            }
            Expression::Relational { fun, argument } => {
                let argument = self.value(argument)?;
                operators::relational(self.f, fun, argument)?
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let mut arguments = Vec::new();
                for argument in [Some(arg), arg1, arg2, arg3].into_iter().flatten() {
                    arguments.push(self.value(argument)?);
                }
                let result = self.data_type_of(self.type_of(handle))?;
                math::call(self.f, fun, &arguments, result)?
            }
            Expression::As { expr, target } => {
                let operand = self.value(expr)?;
                let result = self.data_type_of(self.type_of(handle))?;
                operators::convert(self.f, operand, element(target)?, result)?
            }
            Expression::Bitcast { expr, ty } => {
                let operand = self.value(expr)?;
                self.f.bitcast(operand, numeric(self.inner(ty))?)?
            }
            Expression::RayQueryGetIntersection { query, committed } => {
                self.intersection(query, committed, self.type_of(handle))?
            }
            _ => self.leaf_constant(expression)?,
        })
    }

    fn global(&mut self, handle: Handle<naga::GlobalVariable>) -> Result<Operand> {
        if let Some(declared) = &self.globals[handle.index()] {
            return Ok(declared.clone());
        }
        // naga does not count a global whose address is taken and never used, as in `_ = &x`.
        self.declare_global(&self.shader.module.global_variables[handle])
    }

    /// A global expression, such as a constant's value. naga has already folded its operators.
    pub fn constant(&mut self, handle: Handle<Expression>) -> Result<Value> {
        self.count_step()?;
        self.nested(|this| match this.shader.module.global_expressions[handle] {
            Expression::Compose { ty, ref components } => {
                let components = components.iter().map(|&component| this.constant(component));
                let components: Vec<Value> = components.collect::<Result<_>>()?;
                this.compose(ty, &components)
            }
            Expression::Splat { size, value } => {
                let value = this.constant(value)?;
                this.splat(value, size)
            }
            ref leaf => this.leaf_constant(leaf),
        })
    }

    fn leaf_constant(&mut self, expression: &Expression) -> Result<Value> {
        match *expression {
            Expression::Literal(literal) => self.literal(literal),
            Expression::Constant(constant) => {
                self.constant(self.shader.module.constants[constant].init)
            }
            Expression::ZeroValue(ty) => {
                let ty = self.data_type(ty)?;
                Ok(self.f.zero(ty)?)
            }
            Expression::Override(_) => Err(Error::Override),
            _ => unsupported(format!("the expression {expression:?}")),
        }
    }

    fn literal(&mut self, literal: Literal) -> Result<Value> {
        let number: Value = match literal {
            Literal::Bool(value) => value.into(),
            Literal::I16(value) => value.into(),
            Literal::U16(value) => value.into(),
            Literal::I32(value) => value.into(),
            Literal::U32(value) => value.into(),
            Literal::I64(value) | Literal::AbstractInt(value) => value.into(),
            Literal::U64(value) => value.into(),
            Literal::F16(value) => value.to_f32().into(),
            Literal::F32(value) => value.into(),
            Literal::F64(value) | Literal::AbstractFloat(value) => value.into(),
        };
        // The builder lets a constant take another operand's type. Converting it fixes its type.
        let ty: Element = element(literal.scalar())?;
        Ok(self.f.convert(number, ty)?)
    }

    fn splat(&mut self, value: Value, size: naga::VectorSize) -> Result<Value> {
        let ty = type_of(value)?.element().vector(size as u16);
        Ok(self.f.convert(value, ty)?)
    }

    fn compose(&mut self, ty: Handle<naga::Type>, components: &[Value]) -> Result<Value> {
        let data_type = self.data_type(ty)?;
        if !matches!(self.inner(ty), TypeInner::Vector { .. }) {
            return Ok(self.f.compose(data_type, components)?);
        }
        // A vector may be made of shorter ones.
        let mut lanes = Vec::new();
        for &component in components {
            lanes.extend(self.f.members(component)?);
        }
        Ok(self.f.compose(data_type, &lanes)?)
    }
}
