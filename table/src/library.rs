//! The question that an optimiser asks before it introduces a call to a library function.

use crate::Table;
use crate::model::{Policy, split_mangled};

/// What a target's policy says about a function. See [`Table::library_call`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LibraryCall<'t> {
    /// The target's library has it, so a call may be introduced.
    Available,
    /// It is a function of the C library, and the target lacks it. Never introduce a call, and
    /// assume nothing about a function of this name.
    #[non_exhaustive]
    Missing {
        /// The header that declares it, such as `math.h`.
        header: &'t str,
        /// The intrinsic that does its work, without `llvm.` and type suffixes.
        intrinsic: Option<&'t str>,
    },
    /// The table does not know the function, or the target. Treat it as the user's own.
    Unknown,
}

impl Table {
    /// Whether `target` has the library function `symbol`.
    ///
    /// `target` is a triple or its architecture, such as `dxil` or `amdgcn-amd-amdhsa`. `symbol`
    /// is the function's name in IR: `cosf`, or for an OpenCL overload `_Z3cosf`.
    ///
    /// ```
    /// use dxtab_table::{LibraryCall, Table};
    ///
    /// fn may_emit_cosf(table: &Table, triple: &str) -> bool {
    ///     table.library_call(triple, "cosf") == LibraryCall::Available
    /// }
    /// # assert!(!may_emit_cosf(&Table::default(), "dxil"));
    /// ```
    pub fn library_call(&self, target: &str, symbol: &str) -> LibraryCall<'_> {
        let Some(policy) = self.policy(target) else { return LibraryCall::Unknown };
        if let Some((header, intrinsic)) = policy.missing_function(symbol) {
            return LibraryCall::Missing { header: &header.name, intrinsic };
        }
        match split_mangled(symbol) {
            Some((name, _)) if policy.available().any(|known| known == name) => {
                LibraryCall::Available
            }
            _ => LibraryCall::Unknown,
        }
    }

    /// The policy for a triple or an architecture, which may have a version, as `dxilv1.6` does.
    #[doc(hidden)]
    pub fn policy(&self, triple: &str) -> Option<&Policy> {
        self.policies.iter().find(|policy| {
            let rest = triple.strip_prefix(&*policy.target).map(str::as_bytes);
            matches!(rest, Some([] | [b'-', ..] | [b'v', b'0'..=b'9', ..]))
        })
    }
}
