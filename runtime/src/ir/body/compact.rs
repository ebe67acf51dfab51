//! Giving back the memory of a body that is finished.

use cranelift_entity::{EntityRef, PrimaryMap};

use super::{Body, InstNode};
use crate::ir::{Inst, Module, Value};

/// A body with more instructions is not copied, since for a moment it would be there twice.
const LARGEST_COPIED: usize = 1 << 16;

impl Body {
    /// Drops the instructions that were removed, and lays out the others in order. Every
    /// [`Inst`] handle of this body is void afterwards.
    pub fn compact(&mut self, module: &mut Module<'_>) {
        if self.insts.len() > LARGEST_COPIED {
            self.insts.shrink_to_fit();
            return self.operands.shrink_to_fit();
        }
        let mut renamed: Vec<Option<Inst>> = vec![None; self.insts.len()];
        let (mut order, mut operand_count) = (Vec::with_capacity(self.insts.len()), 0);
        for inst in self.insts() {
            renamed[inst.index()] = Some(Inst::new(order.len()));
            operand_count += self.insts[inst].operands.len();
            order.push(inst);
        }
        let new = |inst: Option<Inst>| renamed[inst?.index()];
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
            let (node, start) = (&self.insts[old], compact.operands.len() as u32);
            compact.operands.extend(self.raw_operands(old).iter().map(|&operand| {
                new(operand.as_inst())
                    .map_or_else(|| self.other_operand(operand, &renamed, module), Value::from)
            }));
            let [previous, next] = [node.previous, node.next].map(|link| new(link.expand()).into());
            let operands = start..compact.operands.len() as u32;
            compact.insts.push(InstNode { operands, previous, next, ..*node });
        }
        for block in compact.blocks.values_mut() {
            (block.first, block.last) =
                (new(block.first.expand()).into(), new(block.last.expand()).into());
        }
        // From the end, so that the table of names is sized once.
        for (old, &name) in self.names.iter().rev().filter(|(_, name)| !name.is_empty()) {
            new(Some(old)).into_iter().for_each(|inst| compact.names[inst] = name);
        }
        let attachments = std::mem::take(&mut self.attachments).into_iter();
        compact.attachments =
            attachments.filter_map(|(old, list)| Some((new(Some(old))?, list))).collect();
        *self = compact;
    }

    /// The new form of an operand that does not name an instruction in a block.
    #[inline]
    fn other_operand(
        &self,
        operand: Value,
        renamed: &[Option<Inst>],
        module: &mut Module<'_>,
    ) -> Value {
        let operand = self.resolve(operand);
        let Some(used) = operand.as_inst() else { return operand };
        // Only a debug record can still name an instruction that was removed.
        renamed[used.index()].map_or_else(|| module.poison(self[used].ty), Value::from)
    }
}
