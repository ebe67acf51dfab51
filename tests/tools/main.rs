//! Tests against real compilers and the reference material. One module per subject.
//!
//! Every test here is ignored by default: run them with `cargo test --test tools -- --ignored`.

#[path = "../support/mod.rs"]
mod support;

mod amdgcn;
mod builder;
mod compile;
mod dxc_database;
mod dxil;
mod hlsl_header;
mod hlsl_library;
mod html;
mod late_overloads;
mod llvm_releases;
mod manual;
mod memory_model;
mod merges;
mod proofs;
mod random_hlsl;
mod reference;
mod released_tables;
mod round_trip;
mod schema;
mod shaders;
mod stages;
mod tablegen;
mod templates;
mod terminal;
mod value_passes;
