//! DXIL op tables, builtin checking, and lowering from LLVM IR to DXIL.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "std")]
mod ir;
#[cfg(feature = "std")]
mod limits;
#[cfg(feature = "std")]
pub mod lower;
#[cfg(feature = "std")]
mod resource;
