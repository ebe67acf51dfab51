//! Checks tables and renders outputs from them.
