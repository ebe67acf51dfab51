//! The choices that a user of lowering has.

use dxtab_table::{Table, Version};

/// The form of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emit {
    /// The text that today's LLVM reads.
    #[default]
    Llvm,
    /// The text of a DXIL module, in the dialect of LLVM 3.7.
    DxilText,
    /// A DXIL container, ready for Direct3D.
    Dxil,
}

/// Which calls are inlined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Inlining {
    /// `All` in a shader that has an entry point, and `Needed` elsewhere.
    #[default]
    Auto,
    /// Every call of a function that the module defines, unless it is recursive.
    All,
    /// Only the calls that a handle or a pointer goes through.
    Needed,
}

/// What becomes of exported functions that no entry point calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Exports {
    /// `Drop` where the output has no place for them, and `Keep` elsewhere.
    #[default]
    Auto,
    /// They are lowered too, and the resources that they use take registers.
    Keep,
    /// They are removed first.
    Drop,
}

/// How to lower. Start from [`Options::default`] and set fields.
///
/// ```
/// let mut options = dxtab_runtime::lower::Options::default();
/// options.file_name = "blur.ll";
/// options.triple = Some("dxil-pc-shadermodel6.6-compute");
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// What messages call the input.
    pub file_name: &'a str,
    /// The ops, rules and builtins. The default is the built-in table.
    pub table: &'a Table,
    /// A target triple to use instead of the module's own.
    pub triple: Option<&'a str>,
    /// The form of the output.
    pub emit: Emit,
    /// The validator that DXIL output is for, instead of the one in the module's `!dx.valver`.
    pub validator_version: Option<Version>,
    /// Which calls are inlined.
    pub inlining: Inlining,
    /// What becomes of exported functions.
    pub exports: Exports,
    /// Leaves the names of resources and the types of their data out of DXIL output.
    pub strip_reflection: bool,
    /// Passes after which the module is printed to standard error, or `"all"`.
    /// [`pass_names`](super::pass_names) lists them.
    pub print_after: &'a [&'a str],
    /// A pass after which the module is the output, which must be [`Emit::Llvm`].
    pub stop_after: Option<&'a str>,
    /// For an `amdgcn` module: [`amdgcn::Options::functions`](super::amdgcn::Options::functions).
    /// As in LLVM, one empty name means all.
    pub use_native: &'a [&'a str],
    /// For an `amdgcn` module: [`amdgcn::Options::prelink`](super::amdgcn::Options::prelink).
    pub prelink: bool,
    /// Refuses a struct that clang lays out otherwise than DXC, which is else only a warning. IR
    /// may mean the layout that it has, but HLSL always means DXC's.
    #[doc(hidden)]
    pub require_dxc_layout: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            file_name: "<input>",
            table: &crate::TABLE,
            triple: None,
            emit: Emit::default(),
            validator_version: None,
            inlining: Inlining::default(),
            exports: Exports::default(),
            strip_reflection: false,
            print_after: &[],
            stop_after: None,
            use_native: &[],
            prelink: false,
            require_dxc_layout: false,
        }
    }
}
