//! The passes over allocas, variables and pointers, and the tools that the resource passes share
//! with them.
//!
//! All of them see memory in the same three layers, so a form of pointer or access that works for
//! one kind of memory works for all:
//!
//! - A pointer is an [`Address`]: a [`Root`], such as an alloca, and a byte [`Offset`] from it.
//! - A load or store of any type is a series of reads and writes of scalars on some
//!   [`access::Storage`].
//! - Storage that has only one type is a row of [`cells::Cells`], which other types reach through
//!   casts and shifts.

pub(crate) mod access;
pub(crate) mod address;
pub(crate) mod cells;
pub(crate) mod choices;
mod copies;
pub(crate) mod flatten;
mod merges;
mod offset;
mod pieces;
mod promote;
mod ssa;
pub(crate) mod tidy;
pub(crate) mod trace;

pub(crate) use address::{Address, Addresses, Root};
pub(crate) use offset::{Offset, alignment_of};
