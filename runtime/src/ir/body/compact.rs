//! Giving back the memory of a body that is finished.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};

use super::Body;
use crate::ir::{Inst, Module, Value};

/// For each instruction of the old arena, its handle in the new one. A removed one has none.
type NewHandles = Vec<PackedOption<Inst>>;

impl Body {
    /// Frees spare memory. If many instructions were removed, the others close the gaps in the
    /// arena, so no [`Inst`] handle of this body may be used afterwards.
    pub fn compact(&mut self, module: &mut Module<'_>) {
        if self.inst_count < self.insts.len() / 4 * 3 {
            let handles = self.new_handles();
            self.renumber_operands(module, &handles);
            self.renumber_side_tables(&handles);
            self.close_gaps(&handles);
        }

        self.insts.shrink_to_fit();
        self.operands.shrink_to_fit();
        // Later passes add a few instructions, for which a full arena would move and double.
        self.reserve(self.inst_count / 8);
    }

    fn new_handles(&self) -> NewHandles {
        let mut handles = vec![None.into(); self.insts.len()];
        for (number, (inst, _)) in self.unordered().enumerate() {
            handles[inst.index()] = Inst::new(number).into();
        }
        handles
    }

    /// Keeps only the operands of the instructions that stay.
    fn renumber_operands(&mut self, module: &mut Module<'_>, handles: &NewHandles) {
        let mut operands = Vec::with_capacity(self.operands.len());
        for inst in self.insts.keys().filter(|inst| handles[inst.index()].is_some()) {
            let start = operands.len() as u32;
            for &operand in self.raw_operands(inst) {
                operands.push(self.renumbered(module, handles, operand));
            }
            self.insts[inst].operands = start..operands.len() as u32;
        }
        self.operands = operands;
        self.has_aliases = false;
    }

    fn renumbered(&self, module: &mut Module<'_>, handles: &NewHandles, value: Value) -> Value {
        let Some(inst) = value.as_inst() else { return value };
        if let Some(new) = handles[inst.index()].expand() {
            return new.into();
        }
        let current = self.resolve(value);
        if current == value {
            // Only a debug record can still name an instruction that was removed.
            return module.poison(self[inst].ty);
        }
        self.renumbered(module, handles, current)
    }

    fn renumber_side_tables(&mut self, handles: &NewHandles) {
        let mut names = SecondaryMap::new();
        for (old, &name) in self.names.iter().filter(|(_, name)| !name.is_empty()) {
            if let Some(new) = handles[old.index()].expand() {
                names[new] = name;
            }
        }
        self.names = names;
        for (old, attachments) in std::mem::take(&mut self.attachments) {
            if let Some(new) = handles[old.index()].expand() {
                self.attachments.insert(new, attachments);
            }
        }
        self.phi_indices.clear();
    }

    /// Works in place, since a second arena would double the memory of a large body.
    fn close_gaps(&mut self, handles: &NewHandles) {
        let renumber = |link: &mut PackedOption<Inst>| {
            if let Some(old) = link.expand() {
                *link = handles[old.index()];
            }
        };
        let mut nodes = Vec::from(std::mem::take(&mut self.insts));
        nodes.retain_mut(|node| {
            renumber(&mut node.previous);
            renumber(&mut node.next);
            node.block.is_some()
        });
        self.insts = nodes.into();
        for block in self.blocks.values_mut() {
            renumber(&mut block.first);
            renumber(&mut block.last);
        }
    }
}
