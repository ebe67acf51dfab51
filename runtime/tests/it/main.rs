//! Tests of the runtime as a library. One module per subject.

#[path = "../../../tests/support/random.rs"]
mod random;
#[path = "../../../tests/support/programs.rs"]
mod support;

mod builder;
mod clang_builtins;
mod operand_names;
mod sema;
mod spoiled_calls;
