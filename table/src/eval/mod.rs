//! The evaluator. It serves constant folding, `dxtab eval`, and the tests and proofs of rules.
//!
//! [`integer`] and [`float`] define each operator on bits. A [`Program`] is an expansion in which
//! every op is replaced by its meaning, so that only those operators are left.
//!
//! A program may have no result, or several:
//!
//! - **Poison** is the result of a shift by the width, of a float that does not fit an integer,
//!   and of `undef`. It spreads to all that uses it, except through the arm that a `select` does
//!   not take. Code that divides by zero has no result at all, whether it uses the quotient or not.
//! - **`either(a, b)`** is how a meaning leaves a result open. [`Program::run`] tries both.
//! - **Denormal floats** of 32 bits may count as zero, so a program is built for one of the two
//!   treatments, [`Denormals`].

mod build;
pub mod float;
pub mod integer;
mod program;
mod run;

pub use program::{Denormals, Instruction, Operator, Program, Register, Value, scalars_of};
pub use run::MAX_OUTCOMES;
