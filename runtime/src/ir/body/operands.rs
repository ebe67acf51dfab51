//! An instruction's operands. Reading one follows replacements.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::Body;
use crate::ir::{Block, Inst, Op, Value};

/// Few instructions have more operands than this.
const FEW: usize = 8;

/// A copy of an instruction's operands, which does not borrow the body.
pub(crate) type Operands = SmallVec<[Value; FEW]>;

impl Body {
    pub(super) fn raw_operands(&self, inst: Inst) -> &[Value] {
        let range = &self.insts[inst].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    /// The operands as a slice. A body that is in its module has no replacements to follow.
    pub(in crate::ir) fn operand_slice(&self, inst: Inst) -> &[Value] {
        debug_assert!(!self.has_aliases);
        self.raw_operands(inst)
    }

    fn current(&self, value: Value) -> Value {
        if self.has_aliases { self.resolve(value) } else { value }
    }

    pub fn operand(&self, inst: Inst, index: usize) -> Value {
        self.current(self.raw_operands(inst)[index])
    }

    pub fn operands(
        &self,
        inst: Inst,
    ) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone {
        self.raw_operands(inst).iter().map(|&value| self.current(value))
    }

    #[inline]
    pub fn operand_list(&self, inst: Inst) -> Operands {
        let operands = self.raw_operands(inst);
        if operands.len() > FEW {
            return self.operands(inst).collect();
        }
        // Filling an array is much quicker than pushing, and passes call this all the time.
        let mut few = [Value::from(inst); FEW];
        for (slot, &operand) in few.iter_mut().zip(operands) {
            *slot = self.current(operand);
        }
        Operands::from_buf_and_len(few, operands.len())
    }

    /// The values of a phi, each with its predecessor.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> {
        let pairs = self.raw_operands(phi).chunks_exact(2);
        pairs.filter_map(|pair| Some((self.current(pair[0]), pair[1].as_block()?)))
    }

    /// The instruction that computes a value, and its operation.
    pub fn definition(&self, value: Value) -> Option<(Inst, Op)> {
        self.resolve(value).as_inst().map(|inst| (inst, self[inst].op))
    }

    pub fn set_operand(&mut self, inst: Inst, index: usize, value: Value) {
        let range = &self.insts[inst].operands;
        self.operands[range.start as usize..range.end as usize][index] = value;
    }

    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        let range = &mut self.insts[inst].operands;
        if operands.len() > range.len() {
            range.start = self.operands.len() as u32;
            self.operands.extend_from_slice(operands);
        } else {
            self.operands[range.start as usize..][..operands.len()].copy_from_slice(operands);
        }
        range.end = range.start + operands.len() as u32;
    }

    /// Gives `to` the operands of `from`, which is left with none.
    pub fn move_operands(&mut self, from: Inst, to: Inst) {
        self.insts[to].operands = std::mem::take(&mut self.insts[from].operands);
    }

    /// How often each instruction is an operand, debug records aside.
    pub fn use_counts(&self) -> SecondaryMap<Inst, u32> {
        let mut counts = SecondaryMap::with_capacity(self.insts.len());
        for user in self.insts().filter(|&inst| !self[inst].op.is_debug()) {
            for used in self.operands(user).filter_map(Value::as_inst) {
                counts[used] += 1;
            }
        }
        counts
    }
}
