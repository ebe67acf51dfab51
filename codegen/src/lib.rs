//! Checks tables and renders outputs from them.

#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod report;
