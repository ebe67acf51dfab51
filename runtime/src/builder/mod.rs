//! Makes a module from Rust, and lowers it with no text in between.
//!
//! Values have HLSL's types. Every call is checked when it is made, by the same tables as
//! [`sema`](crate::sema) uses, so a wrong overload is an [`Error`] at the line that caused it.
//!
//! ```
//! use dxtab_runtime::builder::{Access, ModuleBuilder};
//! use dxtab_runtime::sema::Element;
//! use dxtab_runtime::enums::{SignedOpKind, WaveOpKind};
//!
//! let mut module = ModuleBuilder::new("dxil-pc-shadermodel6.0-compute".parse()?);
//! let sums = module.structured_buffer("Sums", Element::Float, Access::ReadWrite, 0, 0)?;
//! module.compute_shader("main", [64, 1, 1], |f| {
//!     let id = f.builtins().dx_thread_id(0)?;
//!     let own = f.load(sums, id)?;
//!     let sum = f.ops().wave_prefix_op(own, WaveOpKind::Sum, SignedOpKind::Signed)?;
//!     assert!(f.builtins().dx_countbits(sum).is_err());
//!     f.store(sums, id, sum)
//! })?;
//! let lowered = module.lower(&Default::default())?;
//! assert!(lowered.text().unwrap().contains("@dx.op.wavePrefixOp.f32(i32 121"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`ModuleBuilder`] holds what functions share, and a [`FunctionBuilder`] adds code to one.
//!
//! A function and each arm of a branch, loop or switch is a *scope*. A [`Value`] can be used until
//! the scope that made it ends, so the code is in SSA form by construction. A [`Variable`] carries
//! a result out of an arm.
//!
//! | To | Start at |
//! |---|---|
//! | compute | [`FunctionBuilder::binary`], [`builtins`](FunctionBuilder::builtins), [`ops`](FunctionBuilder::ops) |
//! | have arrays, structs and matrices | [`DataType`], [`FunctionBuilder::compose`] |
//! | keep values in memory | [`Variable`], [`Place`] |
//! | use buffers, textures and samplers | [`ModuleBuilder::resource`], [`FunctionBuilder::handle`] |
//! | branch and loop | [`FunctionBuilder::if_else`], [`loop_`](FunctionBuilder::loop_), or plain [`Block`]s |
//! | read a stage's inputs and write its outputs | [`FunctionBuilder::declare`] |
//! | have errors point into your source | [`FunctionBuilder::set_position`] |

mod arithmetic;
mod blocks;
mod buffer;
mod calls;
mod composite;
mod debug;
mod entry;
mod error;
mod function;
mod matrix;
mod memory;
mod module;
mod payload;
mod resource;
mod signature;
mod structured;
mod types;
mod value;

pub use arithmetic::{BinaryOp, Comparison};
pub use blocks::Block;
pub use buffer::Buffer;
pub(crate) use calls::promised;
pub use calls::{Builtins, Ops};
pub use entry::StageSettings;
pub use error::Error;
pub use function::FunctionBuilder;
pub use memory::{AtomicOp, Place};
pub use module::{Function, ModuleBuilder};
pub use resource::{Access, Normalization, Registers, Resource, ResourceType, Uniformity};
pub use signature::{Semantic, Signature, SignatureElement};
pub use types::DataType;
pub use value::{Value, Variable};
