//! Recognizing convergence tokens, and removing them.

use rustc_hash::FxHashSet;

use crate::ir::{Body, Global, Inst, Module, Op, TypeData};

const PREFIX: &str = "llvm.experimental.convergence.";
const BUNDLE: &str = "convergencectrl";

/// The intrinsics that make tokens.
pub(super) fn intrinsics(module: &Module<'_>) -> FxHashSet<Global> {
    let makes_token = |&function: &Global| {
        let (result, _) = module.types.signature(module[function].ty);
        module[function].name().starts_with(PREFIX) && module.types[result] == TypeData::Token
    };
    module.functions().filter(makes_token).collect()
}

/// Whether some call names a token. That may be so after the last intrinsic has been deleted.
pub(super) fn controls_calls(module: &Module<'_>) -> bool {
    module.attributes.has_bundle(BUNDLE)
}

/// The index of the operand that is a call's token.
fn token_operand(module: &Module<'_>, body: &Body, call: Inst) -> Option<usize> {
    let (Op::Call { site, .. } | Op::CallIndirect { site, .. }) = body[call].op else {
        return None;
    };
    let bundles = &module.attributes[site].bundles;
    let position = bundles.iter().position(|&bundle| bundle == (BUNDLE, 1))?;
    let before: u32 = bundles[..position].iter().map(|&(_, count)| count).sum();
    Some(module.call_args(body, call).len() + before as usize)
}

/// The instruction that made the token which controls a call.
pub(super) fn token_of(module: &Module<'_>, body: &Body, call: Inst) -> Option<Inst> {
    body.operand(call, token_operand(module, body, call)?).as_inst()
}

/// Whether a call's token is a constant. LLVM leaves `poison` there when it deletes the token's
/// loop.
pub(super) fn is_lost(module: &Module<'_>, body: &Body, call: Inst) -> bool {
    token_operand(module, body, call).is_some_and(|index| body.operand(call, index).is_const())
}

pub(super) fn remove(module: &mut Module<'_>, body: &mut Body, intrinsics: &FxHashSet<Global>) {
    for inst in body.insts().collect::<Vec<_>>() {
        if body[inst].op.callee().is_some_and(|callee| intrinsics.contains(&callee)) {
            let none = module.zero(body[inst].ty);
            body.replace(inst, none);
        } else if let Some(index) = token_operand(module, body, inst) {
            remove_bundle(module, body, inst, index);
        }
    }
}

fn remove_bundle(module: &mut Module<'_>, body: &mut Body, call: Inst, operand: usize) {
    let mut operands = body.operand_list(call);
    operands.remove(operand);
    body.set_operands(call, &operands);
    if let Op::Call { site, .. } | Op::CallIndirect { site, .. } = &mut body[call].op {
        let mut data = module.attributes[*site].clone();
        if let Some(position) = data.bundles.iter().position(|&bundle| bundle == (BUNDLE, 1)) {
            data.bundles.remove(position);
        }
        *site = module.attributes.site(data);
    }
}
