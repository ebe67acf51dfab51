//! The back end, used as wgpu would use it.

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod options;
mod programs;
