//! Tests of the `dxtab` command that need only Rust and a C compiler. One module per subject.

#[path = "../support/mod.rs"]
mod support;

mod amend;
mod compile;
mod diff;
mod dxc_database;
mod dxil;
mod explain;
mod formulas;
mod hlsl_library;
mod import;
mod input_files;
mod invalid_ir;
mod large_inputs;
mod library_calls;
mod lower_cases;
mod many_inputs;
mod meaning;
mod mistakes;
mod natives;
mod old_tables;
mod op_info;
mod output_files;
mod passes;
mod readme;
mod render;
mod requirements;
mod sema;
mod shaders;
mod small_diffs;
mod source_layout;
mod stages;
mod table_commands;
mod table_docs;
mod tblgen;
mod usage;
mod versions;
mod ways_in;
