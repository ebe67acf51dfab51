//! Tests against real compilers and the reference material. One module per subject.
//!
//! Every test here is ignored by default: run them with `cargo test --test tools -- --ignored`.

mod memory_model;
#[path = "../support/mod.rs"]
mod support;

mod dxil;
mod round_trip;
mod value_passes;
mod reference;
mod rules;
