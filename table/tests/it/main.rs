//! Tests of the table's model that need a loaded table. One module per subject.

mod conditions;
mod handle_types;
