//! What kind of function a call calls. It is worked out once for each declaration.

use dxtab_table::Table;
use dxtab_table::matcher::OP_PREFIX;
use dxtab_table::model::{Body, Native, Rule};

use crate::ir::GlobalData;

/// What the name of every intrinsic starts with.
pub(crate) const INTRINSIC_PREFIX: &str = "llvm.";

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Callee<'t> {
    /// An intrinsic that the table expands or refuses, with its forms.
    Rules(&'t [Rule]),
    /// An intrinsic that a pass lowers.
    Native(Native),
    /// An intrinsic that the table does not know.
    UnknownIntrinsic,
    /// A `dx.op` function.
    Op,
    /// A function of the user's, or of a library.
    #[default]
    Other,
}

impl<'t> Callee<'t> {
    pub fn of(table: &'t Table, function: &GlobalData<'_>) -> Self {
        let name = function.name();
        if name.starts_with(OP_PREFIX) {
            return Self::Op;
        }
        if !name.starts_with(INTRINSIC_PREFIX) {
            return Self::Other;
        }
        match table.rules_for_function(name) {
            [] => Self::UnknownIntrinsic,
            [Rule { body: Body::Native(native, _), .. }, ..] => Self::Native(*native),
            rules => Self::Rules(rules),
        }
    }
}
