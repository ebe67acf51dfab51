//! Tests of the runtime's public API. One module per subject.

mod builder;
mod sema;
