//! Vertex and pixel shaders, for a clang that records no signature. This module can be deleted once
//! clang writes `!dx.semantic.signatures`, as LLVM's main branch does.
//!
//! The user's function is not the entry point that clang sees. Its parameters are read from the
//! syntax tree, and a wrapper is appended that loads the inputs, calls it and stores the outputs:
//!
//! ```hlsl
//! float4 main(float2 uv : TEXCOORD) : SV_Target;      // the user's
//!
//! void __dxtab_entry() {
//!   float2 p0;
//!   p0[0] = __dxtab_input_0_0_0();                    // element, row, column
//!   p0[1] = __dxtab_input_0_0_1();
//!   float4 result = main(p0);
//!   __dxtab_output_0_0_0(result[0]);                  // and so on
//! }
//! ```
//!
//! Last, those functions get bodies in the IR, and the signature is added as metadata.

mod accessors;
mod entry_point;
mod ir;
mod macros;
mod signature;
mod wrapper;

pub(super) use self::entry_point::EntryPoint;
pub(super) use self::ir::complete;
pub(super) use self::macros::{Purpose, macros};
pub(super) use self::wrapper::{ENTRY, wrapper};
