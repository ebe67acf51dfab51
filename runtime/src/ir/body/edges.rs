//! Changing the edges between blocks, and keeping phis right.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Body;
use crate::ir::{Block, Flags, Inst, InstData, Op, Origin, Position, Type, Value};

/// A phi with more operands than this is not searched, but gets a [`PhiIndex`].
const LONGEST_SEARCHED: usize = 64;

/// Where a long phi names each predecessor. A phi after a switch has an entry for each case, so
/// searching it for each case would take quadratic time. Other edits do not keep the index up to
/// date, so it is checked at each use.
pub(super) type PhiIndex = FxHashMap<Block, SmallVec<[usize; 2]>>;

impl Body {
    /// Ends a block that has no terminator with a jump.
    pub fn append_jump(&mut self, block: Block, target: Block, origin: Origin) -> Inst {
        let data = InstData { op: Op::Br, ty: Type::VOID, flags: Flags::NONE, origin };
        self.insert(Position::End(block), data, &[target.into()])
    }

    /// Leads all edges from `sources` to `target` through a new block, which it returns.
    pub fn split_predecessors(&mut self, sources: &[Block], target: Block) -> Block {
        let block = self.add_block_after(*sources.last().expect("there is an edge to lead"));
        let mut moved = FxHashSet::default();
        let mut origin = Origin::default();
        for &source in sources {
            if !moved.insert(source) {
                continue;
            }
            let terminator = self.terminator(source).expect("the source of an edge has one");
            origin = self[terminator].origin;
            self.replace_operand(terminator, target.into(), block.into());
        }
        for phi in self.phis(target).collect::<Vec<_>>() {
            let (redirected, mut kept): (Vec<_>, Vec<_>) =
                self.incoming(phi).partition(|(_, from)| moved.contains(from));
            let (mut value, _) = redirected[0];
            if redirected.iter().any(|&(other, _)| other != value) {
                let new_phi = self.insert(Position::End(block), self[phi], &[]);
                self.set_incoming(new_phi, redirected);
                value = new_phi.into();
            }
            kept.push((value, block));
            self.set_incoming(phi, kept);
        }
        self.append_jump(block, target, origin);
        block
    }

    /// Leads all of a loop's back edges through a new block, which takes over their `!llvm.loop`.
    pub fn merge_latches(&mut self, latches: &[Block], header: Block) -> Block {
        let latch = self.split_predecessors(latches, header);
        let jump = self.terminator(latch).expect("the new block ends in a jump");
        for &old in latches {
            let terminator = self.terminator(old).expect("a latch has one");
            let attachments = self.attachments(terminator).iter().cloned();
            let (of_loop, others): (Vec<_>, _) =
                attachments.partition(|(kind, _)| &**kind == "llvm.loop");
            self.set_attachments(terminator, others);
            if !of_loop.is_empty() {
                self.set_attachments(jump, of_loop);
            }
        }
        latch
    }

    pub fn set_incoming(&mut self, phi: Inst, incoming: impl IntoIterator<Item = (Value, Block)>) {
        let pairs = incoming.into_iter();
        let operands: Vec<Value> = pairs.flat_map(|(value, from)| [value, from.into()]).collect();
        self.set_operands(phi, &operands);
    }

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
                    self.replace_operand(phi, old.into(), block.into());
                }
            }
        }
    }

    fn replace_operand(&mut self, inst: Inst, old: Value, new: Value) {
        for place in 0..self.raw_operands(inst).len() {
            if self.raw_operands(inst)[place] == old {
                self.set_operand(inst, place, new);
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
