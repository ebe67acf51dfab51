//! What writing DXIL and reading it share: the bitstream, record codes and spelling of LLVM 3.7.
//!
//! DXIL is the bitcode of that old release. Bitcode is a tree of *blocks*, which hold *records*.
//! A record is a code and a list of numbers, its *fields*. With [`codes`] written as names, a small
//! module starts like this:
//!
//! ```text
//! block module
//!   record VERSION [1]
//!   block types
//!     record INTEGER [32]       type 0 is i32
//!     record ARRAY [4, 0]       type 1 is [4 x i32]
//! ```
//!
//! The stream is one of bits. Most numbers in it are *VBR* (variable bit rate): chunks of a fixed
//! width, in which the top bit says that another chunk follows. An *abbreviation* is a template
//! that a stream defines for itself, to store records of one form in fewer bits.

pub(crate) mod codes;
mod error;
pub(crate) mod reader;
pub(crate) mod spelling;
pub(crate) mod writer;

pub(crate) use self::error::ReadError;

pub(crate) const MAGIC: &[u8; 4] = b"BC\xC0\xDE";
pub(crate) const TRIPLE: &str = "dxil-ms-dx";
