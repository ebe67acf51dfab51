//! Makes a module from Rust, and lowers it with no text in between.
//!
//! Values have HLSL's types. Every call is checked when it is made, by the same tables as
//! [`sema`] uses, so a wrong overload is an [`Error`] at the line that caused it.
//!
//! ```
//! use dxtab_runtime::builder::{Access, ModuleBuilder};
//! use dxtab_runtime::sema::Element;
//! use dxtab_runtime::enums::{SignedOpKind, WaveOpKind};
//!
//! let mut module = ModuleBuilder::new("dxil-pc-shadermodel6.0-compute".parse()?);
//! let sums = module.structured_buffer("Sums", Element::Float, Access::ReadWrite, 0, 0)?;
//! module.compute_shader("main", [64, 1, 1], |f| {
//!     let id = f.builtins().dx_thread_id(0)?;
//!     let own = f.load(sums, id)?;
//!     let sum = f.ops().wave_prefix_op(own, WaveOpKind::Sum, SignedOpKind::Signed)?;
//!     assert!(f.builtins().dx_countbits(sum).is_err());
//!     f.store(sums, id, sum)
//! })?;
//! let lowered = module.lower(&Default::default())?;
//! assert!(lowered.text().unwrap().contains("@dx.op.wavePrefixOp.f32(i32 121"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod buffer;
mod calls;
mod flow;
mod value;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

pub use arithmetic::{BinaryOp, Comparison};
pub use buffer::{Access, Buffer};
pub(crate) use calls::promised;
pub use calls::{Builtins, Ops};
use dxtab_table::matcher::Refusal;
use dxtab_table::model::{BUILTIN_PREFIX, Ty, Versions};
use dxtab_table::{Diagnostic, Stage, Table, Target, Version};
pub use flow::FunctionBuilder;
pub use value::{Value, Variable};

use crate::ir::{self, Attribute, Global, Linkage, MdData, Module};
use crate::lower::{self, Lowered, Options};
use crate::pass::table_types::ir_type;
use crate::sema::{self, Type};

/// Why something could not be built. The builder stays usable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Sema refused a call of a builtin.
    Builtin(sema::Error),
    /// Anything else, such as an op with no overload for its operands.
    Invalid(Diagnostic),
}

impl Error {
    fn new(message: impl Into<String>) -> Self {
        Self::Invalid(Diagnostic::error(message))
    }
}

impl From<sema::Error> for Error {
    fn from(error: sema::Error) -> Self {
        Self::Builtin(error)
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Builtin(error) => error.into(),
            Error::Invalid(diagnostic) => diagnostic,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(error) => error.fmt(f),
            Self::Invalid(diagnostic) => {
                f.write_str(&diagnostic.message)?;
                diagnostic.help.iter().try_for_each(|help| write!(f, "; {help}"))
            }
        }
    }
}

impl std::error::Error for Error {}

fn refused(refusal: Refusal) -> Error {
    Error::Invalid(refusal.into())
}

/// Tells apart every module and every block of code, so that a handle from another is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Owner(u64);

impl Owner {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A function of the module, for [`FunctionBuilder::call`].
#[derive(Clone, Debug)]
pub struct Function {
    owner: Owner,
    global: Global,
    params: Vec<Type>,
    result: Option<Type>,
}

/// A module that is being built.
#[derive(Debug)]
pub struct ModuleBuilder<'t> {
    table: &'t Table,
    target: Target,
    owner: Owner,
    module: Module<'static>,
    has_16_bit: bool,
}

impl<'t> ModuleBuilder<'t> {
    /// An empty module that uses the built-in table.
    pub fn new(target: Target) -> Self {
        Self::with_table(&crate::TABLE, target)
    }

    /// An empty module that uses another table.
    pub fn with_table(table: &'t Table, target: Target) -> Self {
        let mut module = Module::default();
        module.triple = Some(target.to_string().into());
        Self { table, target, owner: Owner::new(), module, has_16_bit: false }
    }

    /// Adds a compute shader with this many threads in a group.
    ///
    /// # Errors
    ///
    /// As for [`shader`](Self::shader).
    pub fn compute_shader(
        &mut self,
        name: &str,
        [x, y, z]: [u32; 3],
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let threads = Attribute::string("hlsl.numthreads", format!("{x},{y},{z}"));
        self.entry_point(name, Stage::Compute, Some(threads), body)
    }

    /// Adds an entry point of any stage.
    ///
    /// # Errors
    ///
    /// If the name is taken, if the target is for another stage, or what `body` returns. Then the
    /// module does not get the function.
    pub fn shader(
        &mut self,
        name: &str,
        stage: Stage,
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.entry_point(name, stage, None, body)
    }

    fn entry_point(
        &mut self,
        name: &str,
        stage: Stage,
        threads: Option<Attribute<'static>>,
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if ![stage, Stage::Library].contains(&self.target.stage) {
            return Err(Error::new(format!(
                "a {stage} shader does not suit the target `{}`",
                self.target
            )));
        }
        let function = self.define(name, stage, &[], None, |f, _| body(f).map(|()| None))?;
        let marks: Vec<_> =
            threads.into_iter().chain([Attribute::string("hlsl.shader", stage.name())]).collect();
        self.module[function.global].attrs.function = self.module.attributes.list(&marks);
        Ok(())
    }

    /// Adds a function, which a library exports. `body` gets the parameters and returns the result.
    ///
    /// # Errors
    ///
    /// If the name is taken, if the result has another type, or what `body` returns. Then the
    /// module does not get the function.
    pub fn function(
        &mut self,
        name: &str,
        params: &[Type],
        result: Option<Type>,
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>, &[Value]) -> Result<Option<Value>, Error>,
    ) -> Result<Function, Error> {
        let function = self.define(name, self.target.stage, params, result, body)?;
        if self.target.stage != Stage::Library {
            self.module[function.global].linkage = Linkage::Internal;
        }
        Ok(function)
    }

    fn define(
        &mut self,
        name: &str,
        stage: Stage,
        params: &[Type],
        result: Option<Type>,
        body: impl FnOnce(&mut FunctionBuilder<'_, 't>, &[Value]) -> Result<Option<Value>, Error>,
    ) -> Result<Function, Error> {
        let escaped = ir::escape(name.as_bytes());
        let is_reserved =
            ["llvm.", "dx.", BUILTIN_PREFIX].iter().any(|start| name.starts_with(start));
        if name.is_empty()
            || name.contains('\0')
            || is_reserved
            || self.module.find_global(&escaped).is_some()
        {
            return Err(Error::new(format!(
                "a function cannot be called `{name}`: the name is taken or reserved"
            )));
        }
        let in_ir = params.iter().map(|&ty| self.source_type(ty)).collect::<Result<Vec<_>, _>>()?;
        let returned = result.map_or(Ok(ir::Type::VOID), |ty| self.source_type(ty))?;
        let ty = self.module.types.function(returned, &in_ir);
        let global = self.module.declare_function(escaped, ty);
        let function = Function { owner: self.owner, global, params: params.into(), result };
        match FunctionBuilder::build(self, &function, stage, body) {
            Ok(body) => self.module.set_body(global, body),
            Err(error) => {
                self.module.remove_global(global);
                return Err(error);
            }
        }
        Ok(function)
    }

    /// Lowers the module, with its own table and target in place of those in `options`.
    ///
    /// # Errors
    ///
    /// [`lower::Error::Refused`] for what only the whole module shows, such as buffers that overlap.
    pub fn lower(mut self, options: &Options<'_>) -> Result<Lowered, lower::Error> {
        if self.has_16_bit {
            let one = MdData::Value(self.module.i32(1));
            let metadata = &mut self.module.metadata;
            let items = [one.clone(), MdData::String("dx.nativelowprec".into()), one];
            let items = items.map(|item| metadata.add(item)).into();
            let flag = metadata.tuple(items);
            metadata.named.insert("llvm.module.flags".into(), vec![flag]);
        }
        let (options, mut output) =
            (Options { table: self.table, triple: None, ..*options }, Vec::new());
        let warnings = lower::lower_module(self.module, Default::default(), &options, &mut output)?;
        Ok(Lowered { output, warnings })
    }

    fn source_type(&mut self, ty: Type) -> Result<ir::Type, Error> {
        self.table_type(&ty.in_ir())
    }

    fn table_type(&mut self, ty: &Ty) -> Result<ir::Type, Error> {
        if ty.elem().is_some_and(|scalar| scalar.bits() == 16) {
            let first = Version::NATIVE_16_BIT;
            Versions::since(first).check("a 16-bit type", self.target.version).map_err(refused)?;
            self.has_16_bit = true;
        }
        ir_type(&mut self.module.types, self.table, ty)
            .ok_or_else(|| Error::new(format!("the builder has no type `{ty}`")))
    }

    /// The declaration with this name, which always has the same type.
    fn declaration(&mut self, name: String, result: ir::Type, params: &[ir::Type]) -> Global {
        let ty = self.module.types.function(result, params);
        self.module.find_global(&name).unwrap_or_else(|| self.module.declare_function(name, ty))
    }
}
