//! The C header's table of semantics.

use dxtab_table::Table;
use dxtab_table::model::{Interpretation, Semantic, SignaturePoint};
use serde::Serialize;

use super::{array, row};
use crate::emit::c_text::{Names, string};

#[derive(Serialize)]
pub(super) struct Semantics {
    points: Vec<String>,
    interpretations: Vec<String>,
    rows: Vec<String>,
}

pub(super) fn lay_out(table: &Table, names: &mut Names) -> Semantics {
    let points = SignaturePoint::ALL.iter().map(|point| format!("DXTAB_POINT_{}", point.name()));
    let points = points.map(|id| names.claim(id)).collect();
    let interpretations = Interpretation::ALL
        .iter()
        .map(|each| names.claim(format!("DXTAB_INTERPRETATION_{}", each.name().to_uppercase())));
    Semantics {
        points,
        interpretations: interpretations.collect(),
        rows: table.semantics.iter().map(|semantic| semantic_row(table, semantic)).collect(),
    }
}

/// A `dxtab_semantic`.
fn semantic_row(table: &Table, semantic: &Semantic) -> String {
    let types = semantic.types.iter().filter_map(|&ty| 1u32.checked_shl(ty.into()));
    // A semantic that lists no types allows all.
    let types = types.reduce(|all, ty| all | ty).unwrap_or(u32::MAX);
    // In C, 0 says that the semantic may not appear at a point.
    let interpretation = |&point| semantic.at(point).map_or(0, |it| it.interpretation as u8 + 1);
    row![
        string(&semantic.hlsl),
        semantic.kind,
        semantic.since.minor(),
        semantic.columns.unwrap_or(0),
        format!("{types:#X}u"),
        semantic.op.map_or(-1, |op| i64::from(table[op].opcode)),
        array(SignaturePoint::ALL.iter().map(interpretation)),
    ]
}
