//! The passes over functions and the calls between them.

pub(crate) mod builtins;
pub(crate) mod check_ops;
pub(crate) mod entry_points;
pub(crate) mod graph;
pub(crate) mod inline;
pub(crate) mod library_calls;
pub(crate) mod prune;
pub(crate) mod stages;
pub(crate) mod use_native;
