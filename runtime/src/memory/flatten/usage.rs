//! Finds how each alloca and variable is used, which decides the layout that it gets.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::ir::{ConstData, Global, Inst, Module, Op, Type, Types, Value};
use crate::memory::access::{Kind, MemoryOp, scalars};
use crate::memory::address::{Address, Addresses, Root, is_derivation};
use crate::memory::offset::{Offset, alignment_of};
use crate::pass::Builder;

pub(super) type Usages<K> = IndexMap<K, Usage, FxBuildHasher>;

/// What the accesses to one object have in common.
#[derive(Default)]
pub(super) struct Usage {
    /// The different scalars that are read and written.
    pub scalars: Vec<Type>,
    /// Whether a scalar may lie at an offset that is no multiple of its size.
    pub is_misaligned: bool,
    /// Whether a store is made of single bytes.
    pub stores_bytes: bool,
    /// Whether a store is made of 16-bit halves.
    pub stores_halves: bool,
    pub has_atomics: bool,
    /// Whether its address is used as a value, so that unseen code may rely on its bytes.
    pub escapes: bool,
}

impl Usage {
    fn add_access(&mut self, types: &Types<'_>, op: &MemoryOp, at: &Offset) {
        let stated = op.align(types);
        self.has_atomics |= op.kind == Kind::Atomic;
        for (offset, ty) in scalars(types, op.ty).unwrap_or_default() {
            let align = if at.gains_from(stated) {
                alignment_of(stated | offset)
            } else {
                at.plus(offset).alignment()
            };
            self.is_misaligned |= align < types.size(ty);
            if op.kind != Kind::Load {
                let piece = align.min(types.store_size(ty));
                self.stores_bytes |= piece == 1;
                self.stores_halves |= piece == 2;
            }
            if !self.scalars.contains(&ty) {
                self.scalars.push(ty);
            }
        }
    }
}

/// An entry for each variable, which knows so far only whether a constant holds its address.
pub(super) fn of_variables(module: &Module<'_>) -> Usages<Global> {
    let mut variables = Usages::default();
    for global in module.variables() {
        if !module[global].name().starts_with("llvm.") {
            variables.insert(global, Usage::default());
        }
    }
    for global in escaping_through_constants(module) {
        if let Some(usage) = variables.get_mut(&global) {
            usage.escapes = true;
        }
    }
    variables
}

/// The globals whose addresses are in an initializer, or in a constant that is not a pointer.
pub(in crate::memory) fn escaping_through_constants(module: &Module<'_>) -> Vec<Global> {
    let constants = &module.constants;
    let mut escaping = Vec::new();
    for constant in constants.all() {
        if module.types.address_space(constants.ty(constant)).is_none() {
            let parts = constants.data(constant).parts();
            escaping.extend(parts.iter().filter_map(|&part| base_global(module, part)));
        }
    }
    for initializer in module.globals().filter_map(|global| module[global].initializer()) {
        escaping.extend(base_global(module, initializer));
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

/// The allocas and the accesses of one function.
#[derive(Default)]
pub(super) struct FunctionUsage {
    pub allocas: Usages<Inst>,
    pub accesses: Vec<(Inst, Address)>,
}

impl FunctionUsage {
    /// Also adds the function's uses of variables to `variables`.
    pub fn collect(b: &mut Builder<'_, '_>, variables: &mut Usages<Global>) -> Self {
        let mut function = Self::default();
        let mut addresses = Addresses::default();
        for inst in b.instructions() {
            if let Op::Alloca { .. } = b.body[inst].op {
                function.allocas.entry(inst).or_default();
            }
            if b.body[inst].op.is_debug() || is_derivation(b, inst) {
                continue;
            }
            for (operand, pointer) in b.pointer_operands(inst) {
                let address = addresses.of(b, pointer);
                let access = MemoryOp::of(b, inst).filter(|op| op.operand == operand);
                let usage = match Root::of(b, address.root) {
                    Root::Alloca(alloca, _) => Some(function.allocas.entry(alloca).or_default()),
                    Root::Variable(global) => variables.get_mut(&global),
                    Root::Element(_) | Root::Unknown => None,
                };
                if let Some(usage) = usage {
                    match &access {
                        Some(op) => usage.add_access(&b.module.types, op, &address.offset),
                        None => usage.escapes = true,
                    }
                }
                if access.is_some() {
                    function.accesses.push((inst, address));
                }
            }
        }
        function
    }

    pub fn is_empty(&self) -> bool {
        self.allocas.is_empty() && self.accesses.is_empty()
    }
}
