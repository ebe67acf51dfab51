//! Finds how each alloca and variable is used, which decides the layout that it gets.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::ir::{Global, Inst, Module, Op, Type};
use crate::memory::access::{Kind, MemoryOp, scalars};
use crate::memory::address::{Address, Root};
use crate::memory::escapes::escaping_through_constants;
use crate::memory::offset::Offset;
use crate::memory::ranges::alignment_of;
use crate::memory::uses::{PointerUse, pointer_uses};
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
    /// Whether an access at a fixed offset goes beyond the object's type.
    pub goes_past_end: bool,
    /// Whether its address is used as a value, so that unseen code may rely on its bytes.
    pub escapes: bool,
}

impl Usage {
    /// `object` is the type of the alloca or variable.
    fn add_access(&mut self, b: &Builder<'_, '_>, op: &MemoryOp, at: &Offset, object: Type) {
        let types = &b.module.types;
        let hidden_alignment = op.hidden_alignment(b, at, object);
        let last_byte = at.plus(types.store_size(op.ty).saturating_sub(1));
        self.goes_past_end |= at.is_fixed() && !last_byte.is_within(0, types.size(object));
        self.has_atomics |= op.kind == Kind::Atomic;
        for (offset, ty) in scalars(types, op.ty).unwrap_or_default() {
            let align = match hidden_alignment {
                Some(align) => alignment_of(align | offset),
                None => at.plus(offset).alignment(),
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
        for alloca in b.body.insts().filter(|&inst| matches!(b.body[inst].op, Op::Alloca { .. })) {
            function.allocas.insert(alloca, Usage::default());
        }
        for PointerUse { address, access } in pointer_uses(b) {
            let object = match Root::of(b, address.root) {
                Root::Alloca(alloca, ty) => Some((function.allocas.entry(alloca).or_default(), ty)),
                Root::Variable(global) => {
                    variables.get_mut(&global).map(|usage| (usage, b.module[global].ty))
                }
                Root::Element(_) | Root::Unknown => None,
            };
            if let Some((usage, ty)) = object {
                match &access {
                    Some(op) => usage.add_access(b, op, &address.offset, ty),
                    None => usage.escapes = true,
                }
            }
            if let Some(op) = access {
                function.accesses.push((op.inst, address));
            }
        }
        function
    }

    pub fn is_empty(&self) -> bool {
        self.allocas.is_empty() && self.accesses.is_empty()
    }
}
