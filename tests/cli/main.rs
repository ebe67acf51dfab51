//! Tests of the `dxtab` command that need only Rust and a C compiler. One module per subject.

#[path = "../support/mod.rs"]
mod support;

mod dxil;
mod invalid_ir;
mod lower_cases;
mod mistakes;
mod mutated_tables;
mod table_docs;
mod usage;
