//! The container that Direct3D loads, and the parts in it.
//!
//! Each part is a plain struct that knows its own bytes and nothing of the IR.
//!
//! | Part | Struct | Holds |
//! |---|---|---|
//! | `DXIL`, `STAT` | [`Program`] | The module as bitcode. `STAT` has one for reflection. |
//! | `SFI0` | [`FeatureInfo`] | The optional features that the GPU must have. |
//! | `ISG1`, `OSG1`, `PSG1` | [`Signature`] | Inputs, outputs, and patch constants or primitives. |
//! | `PSV0` | [`PipelineState`] | What Direct3D checks when it creates a pipeline. |
//! | `RTS0` | [`RootSignature`] | How the application binds resources. |
//! | `RDAT` | [`RuntimeData`] | A library's functions, resources and subobjects. |
//! | `HASH` | [`ShaderHash`] | The name by which tools know the shader. |
//!
//! A container that is read is not trusted. Every offset is checked, and nothing is allocated
//! for a count before the bytes that it counts have been found.

mod bytes;
mod digest;
mod feature_info;
mod file;
mod hash;
pub(crate) mod pipeline_state;
mod program;
pub(crate) mod root_signature;
pub(crate) mod runtime_data;
pub(crate) mod signature;

pub(crate) use feature_info::FeatureInfo;
pub(crate) use file::{Container, PartName};
pub(crate) use hash::ShaderHash;
pub(crate) use pipeline_state::PipelineState;
pub(crate) use program::Program;
pub(crate) use root_signature::RootSignature;
pub(crate) use runtime_data::RuntimeData;
pub(crate) use signature::Signature;
