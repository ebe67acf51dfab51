//! DXIL as an input: a container, bare bitcode, or the text that DXC prints.
//!
//! Bitcode is disassembled and parsed like any text. [`Binary::restore`] then adds what the
//! container's other parts say, and [`to_clang_dialect`] makes the module look like one of clang's.

mod binary;
mod container;
mod dialect;
mod unbound;

pub(crate) use binary::Binary;
pub(crate) use dialect::{is_dxil, to_clang_dialect};
pub(crate) use unbound::separate_unbound_resources;
