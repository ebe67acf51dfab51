//! Keeping phis right when the edges into their block change.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Body;
use crate::ir::{Block, Inst, Value};

/// A phi with more operands than this is not searched, but gets a [`PhiIndex`].
const LONGEST_SEARCHED: usize = 64;

/// Where a long phi names each predecessor. A phi after a switch has an entry for each case, so
/// searching it for each case would take quadratic time. Other edits do not keep the index up to
/// date, so it is checked at each use.
pub(super) type PhiIndex = FxHashMap<Block, SmallVec<[usize; 2]>>;

impl Body {
    /// Makes the phis of `block`'s successors name it where they named `old`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block) {
        let mut successors: Vec<_> = self.successors(block).collect();
        successors.sort_unstable();
        for edges in successors.chunk_by(Block::eq) {
            let phis: Vec<_> = self.phis(edges[0]).collect();
            for phi in phis {
                if self.raw_operands(phi).len() > LONGEST_SEARCHED {
                    self.rename_in_long_phi(phi, old, block, edges.len());
                } else {
                    self.rename_in_short_phi(phi, old, block);
                }
            }
        }
    }

    fn rename_in_short_phi(&mut self, phi: Inst, old: Block, new: Block) {
        for place in 0..self.raw_operands(phi).len() {
            if self.raw_operands(phi)[place] == old.into() {
                self.set_operand(phi, place, new.into());
            }
        }
    }

    fn rename_in_long_phi(&mut self, phi: Inst, old: Block, new: Block, edges: usize) {
        let mut index = self.phi_indices.remove(&phi).unwrap_or_default();
        let operands = self.raw_operands(phi);
        let names_old = |&place: &usize| operands.get(place) == Some(&Value::from(old));
        let is_current = index
            .get(&old)
            .is_some_and(|places| places.len() == edges && places.iter().all(names_old));
        if !is_current {
            index.clear();
            for (place, operand) in operands.iter().enumerate() {
                if let Some(predecessor) = operand.as_block() {
                    index.entry(predecessor).or_default().push(place);
                }
            }
        }
        let places = index.remove(&old).unwrap_or_default();
        for &place in &places {
            self.set_operand(phi, place, new.into());
        }
        index.insert(new, places);
        self.phi_indices.insert(phi, index);
    }
}
