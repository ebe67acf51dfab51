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
mod escapes;
mod extent;
pub(crate) mod flatten;
mod merges;
mod offset;
pub(crate) mod orderings;
mod pieces;
mod promote;
mod ranges;
mod ssa;
pub(crate) mod statics;
pub(crate) mod tidy;
pub(crate) mod trace;
pub(crate) mod wide_fields;

pub(crate) use address::{Address, Addresses, Root};
pub(crate) use offset::Offset;
pub(crate) use ranges::alignment_of;
