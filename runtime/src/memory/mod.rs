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
//!
//! DXIL has neither pointer arithmetic nor pointer casts, and no struct or vector in memory. The
//! passes get there in this order:
//!
//! | Pass | Removes |
//! |---|---|
//! | [`tidy`] | unreachable blocks, hints, and allocas outside the entry block |
//! | [`trace`] | allocas that can be values, phis and selects of pointers, and `memcpy` |
//! | [`statics`] | static variables that can be values |
//! | [`orderings`] | fences, and orderings stronger than `monotonic` |
//! | [`wide_fields`] | 64-bit atomics in a struct with narrower fields |
//! | [`flatten`] | every type of object but a scalar or an array of scalars |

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
mod uses;
pub(crate) mod wide_fields;

pub(crate) use address::{Address, Addresses, Root};
pub(crate) use offset::Offset;
pub(crate) use ranges::alignment_of;
