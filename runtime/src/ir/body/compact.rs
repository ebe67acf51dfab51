//! Giving back the memory of a body that is finished.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};

use super::{Body, InstNode};
use crate::ir::{Inst, Module};

/// A body with more instructions is not copied, since for a moment it would be there twice.
const LARGEST_COPIED: usize = 1 << 16;

impl Body {
    /// Frees spare memory. If many instructions were removed, the others are copied to a new arena
    /// in order, so no [`Inst`] handle of this body may be used afterwards.
    pub fn compact(&mut self, module: &mut Module<'_>) {
        let is_mostly_live = self.unordered().count() >= self.insts.len() / 4 * 3;
        if is_mostly_live || self.insts.len() > LARGEST_COPIED {
            self.insts.shrink_to_fit();
            self.operands.shrink_to_fit();
            return;
        }

        let mut renamed: Vec<Option<Inst>> = vec![None; self.insts.len()];
        let mut order = Vec::with_capacity(self.insts.len());
        let mut operand_count = 0;
        for inst in self.insts() {
            renamed[inst.index()] = Some(Inst::new(order.len()));
            operand_count += self.insts[inst].operands.len();
            order.push(inst);
        }
        let rename_link = |link: PackedOption<Inst>| -> PackedOption<Inst> {
            link.expand().and_then(|inst| renamed[inst.index()]).into()
        };

        let mut compact = Self {
            insts: PrimaryMap::with_capacity(order.len()),
            operands: Vec::with_capacity(operand_count),
            blocks: self.blocks.clone(),
            first_block: self.first_block,
            last_block: self.last_block,
            param_names: self.param_names.clone(),
            ..Self::new(self.function)
        };
        for old in order {
            let start = compact.operands.len() as u32;
            for operand in self.operands(old) {
                compact.operands.push(match operand.as_inst() {
                    None => operand,
                    Some(used) => match renamed[used.index()] {
                        Some(new) => new.into(),
                        // Only a debug record can still name an instruction that was removed.
                        None => module.poison(self[used].ty),
                    },
                });
            }
            let node = &self.insts[old];
            compact.insts.push(InstNode {
                operands: start..compact.operands.len() as u32,
                previous: rename_link(node.previous),
                next: rename_link(node.next),
                ..*node
            });
        }
        for block in compact.blocks.values_mut() {
            block.first = rename_link(block.first);
            block.last = rename_link(block.last);
        }
        // From the end, so that the table of names is sized once.
        for (old, &name) in self.names.iter().rev().filter(|(_, name)| !name.is_empty()) {
            if let Some(new) = renamed[old.index()] {
                compact.names[new] = name;
            }
        }
        for (old, attachments) in self.attachments.drain() {
            if let Some(new) = renamed[old.index()] {
                compact.attachments.insert(new, attachments);
            }
        }
        *self = compact;
    }
}
