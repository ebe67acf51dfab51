//! Tests that hold the checker and the generated code against the table's model.

#[path = "../../../tests/support/programs.rs"]
mod support;

mod c_header;
mod deep_tables;
mod format_docs;
mod mutants;
mod mutated_tables;
mod random_formulas;
mod rule_calls;
