//! Checks a function's accesses to signatures, and notes what they use and depend on.

use super::context::{self, FunctionContext};
use crate::enums::ShaderFlag;
use crate::signature::access::{Access, Call};
use crate::signature::dependencies::{Dependencies, ShaderIo};
use crate::signature::{SignatureKind, Signatures};
use crate::{Diagnostic, Stage};

/// `dependencies` are those of the function's shader, if it is part of one.
pub(super) fn record_accesses(
    fx: &mut FunctionContext<'_, '_>,
    calls: &[context::Call<'_>],
    dependencies: Option<&mut Dependencies>,
) {
    let stage = fx.target().stage;
    let no_signatures = Signatures::default();
    let mut io = ShaderIo::default();
    for &context::Call { inst, op } in calls {
        if op.shader_flags & ShaderFlag::ViewID.number() != 0 {
            io.view_ids.push(inst);
        }
        // The table's requirements have refused the op in a stage without signatures.
        if !op.uses_signature() || stage == Stage::Compute {
            continue;
        }
        let signatures = fx.entry_point.as_ref().map_or(&no_signatures, |it| &it.signatures);
        let call = Call { module: fx.module, body: &fx.body, inst, op, stage };
        match call.access(signatures).and_then(|access| check_hull_phase(fx, access)) {
            Ok(access) => {
                io.accesses.insert(inst, access);
            }
            Err(error) => fx.report(inst, error),
        }
    }
    let (Some(entry_point), Some(dependencies)) = (&mut fx.entry_point, dependencies) else {
        return;
    };
    for &access in io.accesses.values() {
        entry_point.signatures.record(access);
    }
    if !entry_point.signatures.is_empty() {
        dependencies.add(fx.module, &fx.body, &entry_point.signatures, &io);
    }
}

/// A hull shader first computes each control point, and then the patch constants from them all.
fn check_hull_phase(fx: &FunctionContext<'_, '_>, access: Access) -> Result<Access, Diagnostic> {
    if fx.target().stage != Stage::Hull {
        return Ok(access);
    }
    let is_for_control_points = match access.signature {
        SignatureKind::Input => return Ok(access),
        SignatureKind::Output => access.is_store,
        SignatureKind::PatchConstant => false,
    };
    match (is_for_control_points, fx.is_entry_point()) {
        (true, false) => Err(Diagnostic::error("only the entry point may write control points")),
        (false, true) => Err(Diagnostic::error("only the patch constant function may do this")),
        _ => Ok(access),
    }
}
