//! Finds the globals whose addresses escape through constants, where no instruction shows it.

use crate::ir::{ConstData, Global, Module, Value};

/// The globals whose addresses are in an initializer, or in a constant that is not a pointer.
pub(super) fn escaping_through_constants(module: &Module<'_>) -> Vec<Global> {
    let constants = &module.constants;
    let mut escaping = Vec::new();
    for constant in constants.all() {
        if module.types.address_space(constants.ty(constant)).is_none() {
            let parts = constants.data(constant).parts();
            escaping.extend(parts.iter().filter_map(|&part| base_global(module, part)));
        }
    }
    for initializer in module.globals().filter_map(|global| module[global].initializer()) {
        if let Some(global) = base_global(module, initializer) {
            escaping.push(global);
        }
    }
    escaping
}

/// The global that a constant expression starts from.
fn base_global(module: &Module<'_>, mut value: Value) -> Option<Global> {
    while let Some(ConstData::Expr { operands, .. }) = module.const_data(value) {
        value = operands[0];
    }
    module.as_global(value)
}
