//! The passes on control flow.
//!
//! [`constants`] removes code that cannot run, before it can take a register or be refused.
//! [`shapes`] gives what is left the shapes that DXC gives it, since drivers are tested on those.

pub(crate) mod chains;
pub(crate) mod constants;
mod dead_ends;
mod edges;
mod propagation;
pub(crate) mod shapes;
mod single_exits;
mod switches;
