//! The names by which HLSL's library calls rules.
//!
//! HLSL cannot name an intrinsic, and an assembler label is the same for all instances of a
//! template. So for `llvm.dx.wave.all`, the header declares a function template
//! `__dxtab::llvm__dx__wave__all` that is never defined. Clang gives each instance a symbol of its
//! own, and lowering reads the rule's name back from that.

use alloc::string::String;

use crate::text::split_counted;

/// How a symbol in the header's namespace starts, in the Itanium C++ ABI.
const MANGLED_NAMESPACE: &str = "_ZN7__dxtab";
const DOT: &str = "__";

/// The name of the function for an intrinsic. `None` if it could not be read back.
pub fn function_for(intrinsic: &str) -> Option<String> {
    let is_unambiguous =
        |word: &str| !word.starts_with('_') && !word.ends_with('_') && !word.contains(DOT);
    if !intrinsic.split('.').all(is_unambiguous) {
        return None;
    }
    Some(["llvm.", intrinsic].concat().replace('.', DOT))
}

/// The intrinsic, with its `llvm.`, that a symbol is an instance of.
pub fn intrinsic_in(symbol: &str) -> Option<String> {
    let (function, _) = split_counted(symbol.strip_prefix(MANGLED_NAMESPACE)?)?;
    let name = function.replace(DOT, ".");
    name.starts_with("llvm.").then_some(name)
}
