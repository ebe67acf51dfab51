//! What writing DXIL and reading it share: the bitstream, record codes and spelling of LLVM 3.7.

pub(crate) mod codes;
pub(crate) mod reader;
pub(crate) mod spelling;
pub(crate) mod writer;

pub(crate) const MAGIC: &[u8; 4] = b"BC\xC0\xDE";
pub(crate) const TRIPLE: &str = "dxil-ms-dx";
