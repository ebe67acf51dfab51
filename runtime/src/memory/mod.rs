//! The passes over allocas, variables and pointers, and the tools that the resource passes
//! share with them.
//!
//! All of them see a pointer as a root and a byte [`Offset`], and an access as reads and writes of
//! scalars on some [`access::Storage`]. So a form of pointer or access that works for one kind of
//! memory works for all.

pub(crate) mod access;
pub(crate) mod address;
pub(crate) mod cells;
pub(crate) mod choices;
mod copies;
pub(crate) mod flatten;
mod layout;
mod merges;
mod offset;
mod pieces;
mod promote;
mod ssa;
pub(crate) mod tidy;
pub(crate) mod trace;

pub(crate) use address::{Address, Addresses, Root};
pub(crate) use offset::{Offset, alignment_of};
