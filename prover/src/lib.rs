//! Tests and proves that the rules of dxtab's tables compute what their intrinsics mean. It serves
//! `dxtab check`, `dxtab prove` and `dxtab eval`, and nothing in it is a stable interface.
//!
//! A *claim* says that one form of an intrinsic or a builtin is lowered correctly. It splits into
//! *cases*, one for each overload, version and value of a constant operand. Each case gives a
//! *comparison* of three programs of the evaluator: the lowering, the meaning and the domain.
//! `check` runs comparisons on chosen inputs, and `prove` asks a solver for an input that fails.

#[doc(hidden)]
pub mod case;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod claim;
#[doc(hidden)]
pub mod comparison;
#[doc(hidden)]
pub mod evaluate;
mod examples;
#[doc(hidden)]
pub mod inputs;
mod lints;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod prove;
#[doc(hidden)]
pub mod show;
mod smt;
#[doc(hidden)]
pub mod solver;
