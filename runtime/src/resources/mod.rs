//! The passes that turn accesses to buffers, cbuffers and textures into ops.
//!
//! A *resource* is memory that the application binds to a register, and a *handle* is the value by
//! which a shader names one. Clang's handles have types such as `target("dx.RawBuffer", ...)`. It
//! gets one from a *binding call*, and from that a pointer, which it loads and stores like any
//! other. DXIL has only `%dx.types.Handle`, and an op for each kind of access.
//!
//! The passes run in the order [`rules`], [`bindings`], [`accesses`]. Afterwards each op gets its
//! handle from a `casthandle` of a binding call. The `handles` pass replaces those much later,
//! since a handle's register and properties depend on which uses survive.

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
