//! Outside judges of the meanings, so that they cannot be wrong together with the rules, and the
//! mutation test. The ops and intrinsics come from the table.

#[path = "../../../codegen/tests/it/rule_calls.rs"]
mod rule_calls;
#[path = "../../../tests/support/programs.rs"]
mod support;

mod built_in;
mod intrinsics;
mod mutation;
mod ops;
mod stand_ins;
