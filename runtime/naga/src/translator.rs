//! The state of a translation. The other modules add the methods for each part of naga's IR.
//!
//! A shader in DXIL has no calls, so each call is translated by translating the callee in its
//! place. That also lets pointers into buffers, textures and ray queries be arguments.

use std::collections::HashMap;

use dxtab_runtime::builder::{Block, DataType, Resource, Value};
use naga::back::hlsl::Options;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Expression, Handle, TypeInner};

use crate::error::{Error, Result};
use crate::operand::Operand;
use crate::shorthand::Function;
use crate::source::Source;

/// The most statements, expressions and accesses to buffers in an entry point with its calls
/// inlined. A few nested calls can multiply code beyond any memory.
const MAX_STEPS: u32 = 1_000_000;
/// How deep blocks and calls may be nested. The translation recurses that deep.
const MAX_DEPTH: u32 = 400;

/// An entry point, and all that stays the same while it is translated.
#[derive(Clone, Copy)]
pub(crate) struct Shader<'s> {
    pub module: &'s naga::Module,
    pub module_info: &'s ModuleInfo,
    pub entry_point: &'s naga::EntryPoint,
    pub info: &'s FunctionInfo,
    pub options: &'s Options,
    pub is_multisampled: bool,
    pub source: Option<&'s Source<'s>>,
}

/// One call of a function, or the entry point itself.
pub(crate) struct Frame<'s> {
    pub function: &'s naga::Function,
    pub info: &'s FunctionInfo,
    pub arguments: Vec<Operand>,
    pub locals: Vec<Operand>,
    /// The result of each expression that has been emitted.
    pub expressions: Vec<Option<Operand>>,
    /// Where an early `return` goes, once there is one.
    pub exit: Option<Block>,
    /// Where `break` goes, from the outermost loop or switch inward.
    pub break_targets: Vec<Block>,
    pub continue_targets: Vec<Block>,
}

impl<'s> Frame<'s> {
    pub fn new(
        function: &'s naga::Function,
        info: &'s FunctionInfo,
        arguments: Vec<Operand>,
    ) -> Self {
        Self {
            function,
            info,
            arguments,
            locals: Vec::new(),
            expressions: vec![None; function.expressions.len()],
            exit: None,
            break_targets: Vec::new(),
            continue_targets: Vec::new(),
        }
    }
}

/// A resource that wgpu adds to the module's own. It is declared once, however many use it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SharedResource {
    SamplerHeap { comparison: bool },
    SamplerIndices { group: u32 },
    DynamicOffsets { group: u32 },
    SpecialConstants,
}

pub(crate) struct Translator<'f, 'm, 's> {
    pub f: &'f mut Function<'m>,
    pub shader: Shader<'s>,
    pub frame: Frame<'s>,
    pub types: Vec<Option<DataType>>,
    /// `None` for a global that the entry point does not use.
    pub globals: Vec<Option<Operand>>,
    pub shared_resources: HashMap<SharedResource, Resource>,
    steps: u32,
    depth: u32,
}

impl<'f, 'm, 's> Translator<'f, 'm, 's> {
    pub fn new(f: &'f mut Function<'m>, shader: Shader<'s>) -> Self {
        Self {
            f,
            shader,
            frame: Frame::new(&shader.entry_point.function, shader.info, Vec::new()),
            types: vec![None; shader.module.types.len()],
            globals: vec![None; shader.module.global_variables.len()],
            shared_resources: HashMap::new(),
            steps: 0,
            depth: 0,
        }
    }

    pub fn inner(&self, ty: Handle<naga::Type>) -> &'s TypeInner {
        &self.shader.module.types[ty].inner
    }

    /// The type of an expression of the current function.
    pub fn type_of(&self, expression: Handle<Expression>) -> &'s TypeInner {
        let info: &'s FunctionInfo = self.frame.info;
        info[expression].ty.inner_with(&self.shader.module.types)
    }

    /// Records what an expression stands for.
    pub fn define(&mut self, expression: Handle<Expression>, value: Value) {
        self.frame.expressions[expression.index()] = Some(Operand::Value(value));
    }

    /// Counts a piece of work toward the limit.
    pub fn count_step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(Error::TooLarge(format!(
                "has over {MAX_STEPS} statements and expressions"
            )));
        }
        Ok(())
    }

    /// Runs `translate` one level of nesting deeper.
    pub fn nested<T>(&mut self, translate: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(Error::TooLarge(format!("has blocks nested over {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let result = translate(self);
        self.depth -= 1;
        result
    }

    /// Calls `translate` to build code that runs only if the condition holds.
    pub fn if_then(
        &mut self,
        condition: Value,
        translate: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let then = self.f.create_block(&[])?;
        let after = self.f.create_block(&[])?;
        self.f.branch(condition, then, after)?;
        self.f.enter(then)?;
        translate(self)?;
        self.f.jump(after, &[])?;
        self.f.enter(after)?;
        Ok(())
    }
}
