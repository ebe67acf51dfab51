//! Checks a call of a builtin, as a front end's semantic analysis does.
//!
//! A [`Checker`] yields the call's result type and the conversions to apply, or an [`Error`]
//! that says which argument is wrong and what was expected. It needs `alloc`, but not `std`.
//!
//! ```
//! use dxtab_runtime::sema::{Checker, Element, Problem};
//! use dxtab_runtime::Builtin;
//!
//! let checker = Checker::new("dxil-pc-shadermodel6.6-compute".parse()?);
//! let call = checker.check(Builtin::DxCountbits, &[Element::Int64.vector(3).into()])?;
//! assert_eq!(call.result(), Some(Element::UInt.vector(3)));
//!
//! let error = checker.check("__builtin_dx_countbits", &[Element::Float.into()]).unwrap_err();
//! assert_eq!(error.argument(), Some(0));
//! assert!(matches!(error.problem(), Problem::Type { .. }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The C header has the same checker, in `codegen/templates/c/sema.h`. A test holds them equal.

mod argument;
mod context;
mod error;
mod fit;
mod language;

use alloc::format;
use alloc::vec::Vec;
use core::fmt;

pub use argument::Argument;
#[doc(hidden)]
pub use argument::ArgumentError;
use context::Context;
use dxtab_table::model::{Builtin, Form, Overload, SHORT_LANES};
use dxtab_table::{Diagnostic, Table, Target, Version};
pub use dxtab_table::{Element, Type, TypeError};
use error::Mismatch;
pub use error::{Error, Expected, Problem};
pub use language::Language;

/// Checks calls for one target.
#[derive(Clone, Copy, Debug)]
pub struct Checker<'t>(Context<'t>);

impl<'t> Checker<'t> {
    /// Checks HLSL against the built-in table, with 16-bit types if the target can have them.
    pub fn new(target: Target) -> Self {
        Self::with_table(&crate::TABLE, target)
    }

    /// Like [`new`](Self::new), with another table.
    pub fn with_table(table: &'t Table, target: Target) -> Self {
        Self(Context { table, target, language: Language::Hlsl, native_16_bit: true })
    }

    /// Sets the caller's language.
    #[must_use]
    pub fn language(self, language: Language) -> Self {
        Self(Context { language, ..self.0 })
    }

    /// Sets whether `half`, `int16_t` and `uint16_t` exist. They never do before shader model 6.2.
    #[must_use]
    pub fn native_16_bit(self, native_16_bit: bool) -> Self {
        Self(Context { native_16_bit, ..self.0 })
    }

    /// Whether the target and language have the builtin, as `__has_builtin` would ask.
    pub fn has_builtin(&self, builtin: impl AsRef<str>) -> bool {
        self.0
            .table
            .builtin(builtin.as_ref())
            .is_some_and(|known| self.0.check_available(known).is_ok())
    }

    /// Checks a call of the builtin with this name, or of a [`Builtin`](crate::Builtin).
    pub fn check(&self, builtin: impl AsRef<str>, args: &[Argument]) -> Result<Call<'t>, Error> {
        self.with_builtin(builtin.as_ref(), |builtin| {
            let call = self.resolve_overload(builtin, args)?;
            fit::check_values(&self.0, call.form, &call.overload, args)?;
            Ok(call)
        })
    }

    /// The overload for operands of these types, whatever their values and the caller's language.
    #[cfg(feature = "std")]
    pub(crate) fn overload(&self, name: &str, operands: &[Type]) -> Result<Call<'t>, Error> {
        let args: Vec<_> = operands.iter().map(|&ty| Argument::variable(ty)).collect();
        self.with_builtin(name, |builtin| {
            let language = if builtin.is_in_c() { Language::C } else { Language::Hlsl };
            self.language(language).resolve_overload(builtin, &args)
        })
    }

    /// Looks a builtin up and runs `check` on it. A mismatch becomes an error with all its details.
    fn with_builtin(
        &self,
        name: &str,
        check: impl FnOnce(&'t Builtin) -> Result<Call<'t>, Mismatch>,
    ) -> Result<Call<'t>, Error> {
        let Context { table, target, language, .. } = self.0;
        let Some(builtin) = table.builtin(name) else {
            let mismatch = Problem::UnknownBuiltin.into();
            return Err(Error::new(table, target, language, name, &[], mismatch));
        };
        check(builtin)
            .map_err(|mismatch| Error::new(table, target, language, name, &builtin.forms, mismatch))
    }

    fn resolve_overload(
        &self,
        builtin: &'t Builtin,
        args: &[Argument],
    ) -> Result<Call<'t>, Mismatch> {
        self.0.check_available(builtin)?;
        if let Some(at) = args.iter().position(|arg| !self.0.has_type(arg.ty())) {
            return Err(Problem::Needs16Bit.at(at));
        }
        let mut nearest: Option<Mismatch> = None;
        for form in builtin.forms.iter() {
            match fit::fit(&self.0, form, args) {
                Ok(overload) => {
                    let given = args.iter().map(Argument::ty).collect();
                    let version = self.0.target.version;
                    return Ok(Call { builtin, form, overload, given, version });
                }
                // The form that got furthest is most likely the one that was meant.
                Err(mismatch) => {
                    if nearest.as_ref().is_none_or(|old| old.argument < mismatch.argument) {
                        nearest = Some(mismatch);
                    }
                }
            }
        }
        Err(nearest.unwrap_or(Problem::NoSignature.into()))
    }
}

/// An accepted call.
#[derive(Clone)]
pub struct Call<'t> {
    pub(crate) builtin: &'t Builtin,
    pub(crate) form: &'t Form,
    pub(crate) overload: Overload,
    given: Vec<Type>,
    version: Version,
}

impl Call<'_> {
    /// The type of the result; `None` for void.
    pub fn result(&self) -> Option<Type> {
        self.form.result.map(|pattern| self.overload.instantiate(pattern))
    }

    /// The type that each argument has once it is converted.
    pub fn operands(&self) -> impl ExactSizeIterator<Item = Type> {
        self.form.params.iter().map(|param| self.overload.instantiate(param.ty))
    }

    /// The conversions to apply, for the arguments that need one.
    pub fn conversions(&self) -> impl Iterator<Item = Conversion> {
        let pairs = self.given.iter().copied().zip(self.operands()).enumerate();
        let all = pairs.map(|(argument, (from, to))| Conversion { argument, from, to });
        all.filter(|conversion| conversion.from != conversion.to)
    }

    /// The signature that the call matched, as the table spells it.
    pub fn signature(&self) -> &str {
        &self.form.sig
    }

    /// The name of the function to call in IR, which lowering replaces by ops.
    pub fn symbol(&self) -> alloc::string::String {
        self.builtin.symbol(self.operands())
    }

    /// A warning, if the call is valid source code that cannot be lowered for the target.
    pub fn warning(&self) -> Option<Diagnostic> {
        let gap = self.form.gap(&self.overload, self.version)?;
        let name = &self.builtin.name;
        let key = self.overload.key(self.form);
        let mut message = format!("`{name}` of `{key}`");
        if gap.long_only {
            message += &format!(" in more than {SHORT_LANES} lanes");
        }
        message += " is accepted, but cannot be lowered to DXIL";
        if let Some(version) = gap.before {
            message += &format!(" before shader model {}", version.shader_model());
        }
        Some(Diagnostic::warning(message))
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut call = f.debug_struct("Call");
        call.field("symbol", &self.symbol()).field("result", &self.result()).finish_non_exhaustive()
    }
}

/// An implicit conversion of one argument. Lanes are dropped first, then elements are converted,
/// and a scalar is splatted last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Conversion {
    /// The argument's position, from 0.
    pub argument: usize,
    /// The argument's type.
    pub from: Type,
    /// The operand's type.
    pub to: Type,
}

impl Conversion {
    /// Whether only the first lanes of a vector are kept.
    pub fn truncates(&self) -> bool {
        self.from.lanes() > self.to.lanes()
    }

    /// Whether the element type changes.
    pub fn converts_element(&self) -> bool {
        self.from.element() != self.to.element()
    }

    /// Whether a scalar is copied to every lane.
    pub fn splats(&self) -> bool {
        self.from.lanes() < self.to.lanes()
    }
}
