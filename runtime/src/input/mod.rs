//! DXIL as an input: a container, bare bitcode, or the text that DXC prints.

mod binary;

pub(crate) use binary::Binary;
