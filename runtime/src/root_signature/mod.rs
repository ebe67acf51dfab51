//! An entry point's root signature: reading it from metadata, and checking it.
//!
//! The model is [`crate::container::RootSignature`], since a root signature is only ever needed
//! as a part of a container.

mod check;
pub(crate) mod read;

pub(crate) use check::{check, check_bindings};
