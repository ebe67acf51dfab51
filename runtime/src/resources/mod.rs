//! The passes that turn accesses to buffers, cbuffers and textures into ops.
//!
//! They run in the order [`rules`], [`bindings`], [`accesses`]. Afterwards each op gets its handle
//! from a `casthandle` of a binding call. The `handles` pass replaces those much later, since a
//! handle's register and properties depend on which uses survive.

pub(crate) mod accesses;
mod atomics;
pub(crate) mod binding;
pub(crate) mod bindings;
mod cbuffers;
pub(crate) mod handle_type;
mod intrinsics;
mod members;
mod merged_bindings;
mod merges;
mod op_handle;
mod packing;
mod pointers;
mod raw;
pub(crate) mod rules;
mod slots;
mod typed;
mod variables;
