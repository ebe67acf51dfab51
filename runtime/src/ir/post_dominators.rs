//! The post-dominator tree: for each block, the first that every path from it to the end passes.

use cranelift_entity::SecondaryMap;

use super::{Block, Body, Cfg};

/// Stands for the end of the function, which follows every block without a successor.
const END: usize = 0;

pub(crate) struct PostDominators {
    /// The end, and then the blocks that reach it, each after those that post-dominate it.
    order: Vec<Option<Block>>,
    positions: SecondaryMap<Block, Option<usize>>,
    /// The position of each one's immediate post-dominator, once that is known.
    parents: Vec<Option<usize>>,
}

impl PostDominators {
    /// By the iterative method of Cooper, Harvey and Kennedy, on the reversed graph.
    pub fn new(body: &Body, cfg: &Cfg) -> Self {
        let order = reverse_postorder_from_the_end(body, cfg);
        let mut tree =
            Self { positions: SecondaryMap::new(), parents: vec![None; order.len()], order };
        for (position, block) in tree.order.iter().enumerate() {
            if let Some(block) = *block {
                tree.positions[block] = Some(position);
            }
        }
        tree.parents[END] = Some(END);
        let mut changed = true;
        while changed {
            changed = false;
            for position in 1..tree.order.len() {
                let parent = tree.order[position].map(|block| tree.meet_successors(body, block));
                if tree.parents[position] != parent {
                    tree.parents[position] = parent;
                    changed = true;
                }
            }
        }
        tree
    }

    /// The nearest common post-dominator of the successors that are in the tree so far.
    fn meet_successors(&self, body: &Body, block: Block) -> usize {
        let successors = body.successors(block).filter_map(|successor| self.positions[successor]);
        let known = successors.filter(|&position| self.parents[position].is_some());
        known.reduce(|a, b| self.common_ancestor(a, b)).unwrap_or(END)
    }

    fn common_ancestor(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            if a > b {
                a = self.parents[a].unwrap_or(END);
            } else {
                b = self.parents[b].unwrap_or(END);
            }
        }
        a
    }

    /// The immediate post-dominator. `None` if that is the end, or the block never reaches it.
    pub fn parent(&self, block: Block) -> Option<Block> {
        let position = self.positions[block]?;
        let parent = self.parents[position]?;
        self.order[parent]
    }
}

fn reverse_postorder_from_the_end(body: &Body, cfg: &Cfg) -> Vec<Option<Block>> {
    let exits: Vec<_> =
        body.blocks().filter(|&block| body.successors(block).next().is_none()).collect();
    let mut is_seen = SecondaryMap::<Block, bool>::new();
    let mut order = Vec::new();
    let mut stack = vec![(None, exits.iter())];
    while let Some((block, predecessors)) = stack.last_mut() {
        if let Some(&next) = predecessors.find(|&&next| !is_seen[next]) {
            is_seen[next] = true;
            stack.push((Some(next), cfg.predecessors(next).iter()));
        } else {
            order.push(*block);
            stack.pop();
        }
    }
    order.reverse();
    order
}
