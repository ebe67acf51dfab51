//! The passes over functions and the calls between them.
//!
//! DXIL cannot pass a pointer or a handle to a function, and a shader's container holds no helper
//! functions. So these passes come early: they find the entry points, remove what nothing reaches,
//! and inline, after which the other passes can work within one function.

pub(crate) mod builtins;
pub(crate) mod check_ops;
pub(crate) mod entry_points;
pub(crate) mod graph;
pub(crate) mod inline;
pub(crate) mod library_calls;
pub(crate) mod prune;
pub(crate) mod stages;
pub(crate) mod use_native;
