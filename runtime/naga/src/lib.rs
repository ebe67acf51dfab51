//! A back end for [naga] that writes DXIL containers, with no HLSL and no DXC in between.
//!
//! It takes the [`Options`] of naga's HLSL back end and lays out its bindings and signatures in the
//! same way, so a program that uses that one and DXC can use this one in their place.
//!
//! ```
//! use dxtab_naga::{Options, PipelineOptions, Writer};
//! use naga::valid::{ValidationFlags, Validator};
//!
//! let source = "
//!     @group(0) @binding(0) var<storage, read_write> values: array<f32>;
//!     @compute @workgroup_size(64)
//!     fn main(@builtin(global_invocation_id) id: vec3u) { values[id.x] *= 2.0; }";
//! let module = naga::front::wgsl::parse_str(source)?;
//! let capabilities = dxtab_naga::supported_capabilities();
//! let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module)?;
//!
//! let mut container = Vec::new();
//! Writer::new(&mut container, &Options::default(), &PipelineOptions::default())
//!     .write(&module, &info, None)?;
//! assert!(container.starts_with(b"DXBC"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # How it works
//!
//! The back end walks one entry point's statements, and calls the builder of `dxtab-runtime` for
//! each. Lowering then makes the container. Three things differ from a direct translation:
//!
//! - Every call is inlined on the way, because a DXIL shader has no calls.
//! - A buffer is accessed by byte offsets, because HLSL's types cannot express WGSL's layout.
//! - Where WGSL defines a result and DXIL does not, as for a division by zero, the code has a
//!   guard.

mod calls;
mod error;
mod expressions;
mod globals;
mod images;
mod interface;
mod math;
mod operand;
mod operators;
mod pointers;
mod ray_queries;
mod shorthand;
mod source;
mod statements;
mod subgroups;
mod translator;
mod types;
mod writer;
mod zeroing;

pub use error::Error;
pub use interface::FragmentEntryPoint;
pub use naga::back::hlsl::{
    BindTarget, BindingMap, OffsetsBindTarget, Options, PipelineOptions, SamplerHeapBindTargets,
    SamplerIndexBufferKey, ShaderModel,
};
pub use writer::{Writer, supported_capabilities};

/// Runs the example in the builder's page of the manual, which lies outside every crate.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/guides/builder.md")]
struct BuilderManual;
