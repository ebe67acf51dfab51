//! Tests against real compilers and the reference material. One module per subject.
//!
//! Every test here is ignored by default: run them with `cargo test --test tools -- --ignored`.

#[path = "../support/mod.rs"]
mod support;

mod dxil;
