//! The control-flow graph of a body, and its dominator tree.
//!
//! Block A *dominates* block B if every path from the entry to B passes A. In SSA form, each
//! definition dominates its uses. Nothing here recurses, so no input can exhaust the stack.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

use super::{Block, Body, Inst};

type Blocks = SmallVec<[Block; 4]>;

/// The edges of a body as they were when this was made.
pub(crate) struct Cfg {
    predecessors: SecondaryMap<Block, Blocks>,
    reverse_postorder: Vec<Block>,
    /// Reachable blocks in depth-first preorder, each with the index of its parent.
    preorder: Vec<(Block, usize)>,
    preorder_index: SecondaryMap<Block, Option<u32>>,
}

impl Cfg {
    pub fn new(body: &Body) -> Self {
        let mut predecessors = SecondaryMap::<_, Blocks>::with_capacity(body.block_capacity());
        for block in body.blocks() {
            for successor in body.successors(block) {
                predecessors[successor].push(block);
            }
        }
        let entry = body.entry();
        let mut preorder = vec![(entry, 0)];
        let mut preorder_index = SecondaryMap::with_capacity(body.block_capacity());
        preorder_index[entry] = Some(0);
        let mut order = Vec::new();
        let mut stack = vec![(0, body.successors(entry))];
        while let Some((index, successors)) = stack.last_mut() {
            if let Some(next) = successors.find(|&next| preorder_index[next].is_none()) {
                preorder_index[next] = Some(preorder.len() as u32);
                preorder.push((next, *index));
                stack.push((preorder.len() - 1, body.successors(next)));
            } else {
                order.push(preorder[*index].0);
                stack.pop();
            }
        }
        order.reverse();
        Self { predecessors, reverse_postorder: order, preorder, preorder_index }
    }

    /// One item for each edge, also from unreachable blocks.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    /// The reachable blocks, each after those that dominate it.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.preorder_index[block].is_some()
    }

    /// The preorder index of each block's immediate dominator, by Lengauer and Tarjan's method.
    fn immediate_dominators(&self) -> Vec<usize> {
        let count = self.preorder.len();
        let mut forest = Forest {
            ancestor: self.preorder.iter().map(|&(_, parent)| parent).collect(),
            best: (0..count).collect(),
            semi: (0..count).collect(),
            path: Vec::new(),
        };
        let mut idom = vec![0; count];
        // The nodes that have each node as their semidominator.
        let mut buckets = vec![SmallVec::<[usize; 2]>::new(); count];
        for node in (0..count).rev() {
            for other in std::mem::take(&mut buckets[node]) {
                let best = forest.evaluate(other, node);
                idom[other] = if forest.semi[best] < node { best } else { node };
            }
            let predecessors = self.predecessors(self.preorder[node].0);
            for from in predecessors.iter().filter_map(|&from| self.preorder_index[from]) {
                let best = forest.evaluate(from as usize, node);
                forest.semi[node] = forest.semi[node].min(forest.semi[best]);
            }
            buckets[forest.semi[node]].push(node);
        }
        for node in 1..count {
            if idom[node] != forest.semi[node] {
                idom[node] = idom[idom[node]];
            }
        }
        idom
    }
}

impl Body {
    /// Removes the blocks that nothing reaches, and their entries in phis.
    pub fn remove_unreachable_blocks(&mut self, cfg: &Cfg) {
        let dead: Vec<_> = self.blocks().filter(|&block| !cfg.is_reachable(block)).collect();
        if dead.is_empty() {
            return;
        }
        for block in dead {
            self.remove_block(block);
        }
        let phis: Vec<_> = self.blocks().flat_map(|block| self.phis(block)).collect();
        for phi in phis {
            let live: Vec<_> =
                self.incoming(phi).filter(|&(_, from)| cfg.is_reachable(from)).collect();
            self.set_incoming(phi, live);
        }
    }

    /// Every instruction, each after those that it uses, phis aside. Unreachable code has no
    /// such order, so it is removed.
    pub fn dominance_order(&mut self) -> Vec<Inst> {
        let cfg = Cfg::new(self);
        self.remove_unreachable_blocks(&cfg);
        let mut order = Vec::with_capacity(self.inst_count());
        for &block in cfg.reverse_postorder() {
            order.extend(self.block_insts(block));
        }
        order
    }
}

/// The depth-first tree with compressed paths, over preorder indices.
struct Forest {
    ancestor: Vec<usize>,
    /// The node of least semidominator on the compressed path up to `ancestor`.
    best: Vec<usize>,
    /// Each node's semidominator.
    semi: Vec<usize>,
    /// The stack of [`Self::evaluate`], kept for its allocation.
    path: Vec<usize>,
}

impl Forest {
    /// The node of least semidominator among `node` and its ancestors numbered above `limit`.
    fn evaluate(&mut self, node: usize, limit: usize) -> usize {
        let mut top = node;
        while self.ancestor[top] > limit {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.best[top]] < self.semi[self.best[below]] {
                self.best[below] = self.best[top];
            }
            self.ancestor[below] = self.ancestor[top];
            top = below;
        }
        self.best[node]
    }
}

#[derive(Clone, Default)]
struct Node {
    parent: PackedOption<Block>,
    /// The node's place in a preorder of the tree, and the size of its subtree; 0 if unreachable.
    first: u32,
    size: u32,
}

/// The dominator tree of the reachable blocks.
pub(crate) struct Dominators(SecondaryMap<Block, Node>);

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        let idom = cfg.immediate_dominators();
        let block = |index: usize| cfg.preorder[index].0;
        let mut nodes = SecondaryMap::<Block, Node>::new();
        // From the leaves up, find each subtree's size and its place relative to its parent.
        for index in (0..idom.len()).rev() {
            nodes[block(index)].size += 1;
            if index > 0 {
                let child = block(index);
                let parent = block(idom[index]);
                nodes[child].parent = parent.into();
                nodes[child].first = nodes[parent].size + 1;
                nodes[parent].size += nodes[child].size;
            }
        }
        // From the root down, make those places absolute.
        for index in 1..idom.len() {
            nodes[block(index)].first += nodes[block(idom[index])].first;
        }
        Self(nodes)
    }

    /// The immediate dominator; `None` for the entry and for an unreachable block.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.0[block].parent.expand()
    }

    /// The places, in a preorder of the tree, of a block and of those that it dominates.
    pub fn preorder_range(&self, block: Block) -> std::ops::Range<u32> {
        self.0[block].first..self.0[block].first + self.0[block].size
    }

    /// Whether every path to `inner` passes `outer`. A block dominates itself, and every block
    /// dominates an unreachable one.
    pub fn dominates(&self, outer: Block, inner: Block) -> bool {
        let inner = &self.0[inner];
        inner.size == 0 || self.preorder_range(outer).contains(&inner.first)
    }
}
