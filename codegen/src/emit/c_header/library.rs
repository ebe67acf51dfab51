//! The rows of the library-call policies.

use std::collections::BTreeSet;

use dxtab_table::Table;
use dxtab_table::model::mangled_prefix;
use serde::Serialize;

use super::row;
use crate::emit::c_text::string;

#[derive(Default, Serialize)]
pub(super) struct Library {
    policies: Vec<String>,
    /// For each target in order of name.
    missing: Vec<String>,
    /// How the symbols of each available function start.
    available: Vec<String>,
}

pub(super) fn lay_out(table: &Table) -> Library {
    let mut rows = Library::default();
    for policy in table.policies.iter() {
        let missing: BTreeSet<_> = policy.missing_functions().collect();
        let available: BTreeSet<_> = policy.available().collect();
        rows.policies.push(row![
            string(&policy.target),
            rows.missing.len(),
            missing.len(),
            rows.available.len(),
            available.len()
        ]);
        rows.missing.extend(missing.into_iter().map(|(name, header, intrinsic)| {
            row![string(&name), string(header), intrinsic.map_or("NULL".into(), string)]
        }));
        rows.available.extend(available.into_iter().map(|name| string(&mangled_prefix(name))));
    }
    rows
}
