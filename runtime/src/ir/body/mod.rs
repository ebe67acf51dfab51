//! A function's instructions and blocks. Both live in arenas, and their order is a doubly linked
//! list, so inserting or removing one moves nothing and every handle stays valid.

mod compact;
mod edges;
mod operands;

use std::iter::successors;
use std::ops::{Index, IndexMut, Range};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

pub(crate) use self::operands::Operands;
use super::{Attachment, Block, Global, Inst, InstData, Op, Span, Value};

/// A large body grows by this many instructions at a time: doubling could exhaust a limited
/// address space well before the limit on instructions.
const LARGEST_STEP: usize = 1 << 20;

/// Where an instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Before(Inst),
    End(Block),
}

#[derive(Clone, Debug)]
struct InstNode {
    data: InstData,
    /// A range of [`Body::operands`].
    operands: Range<u32>,
    /// None for an instruction that is not placed yet, or is removed.
    block: PackedOption<Block>,
    previous: PackedOption<Inst>,
    next: PackedOption<Inst>,
}

#[derive(Clone, Debug, Default)]
struct BlockNode {
    name: Span,
    first: PackedOption<Inst>,
    last: PackedOption<Inst>,
    previous: PackedOption<Block>,
    next: PackedOption<Block>,
}

/// The code of one function. Index it with an [`Inst`] for the [`InstData`].
#[derive(Clone, Debug)]
pub(crate) struct Body {
    /// The function that this is the body of.
    pub function: Global,
    insts: PrimaryMap<Inst, InstNode>,
    /// How many of `insts` are in a block.
    inst_count: usize,
    operands: Vec<Value>,
    blocks: PrimaryMap<Block, BlockNode>,
    first_block: PackedOption<Block>,
    last_block: PackedOption<Block>,
    /// Whether some operand may still name a replaced instruction.
    has_aliases: bool,
    /// Only parsed values have names, so no two clash. The others print as numbers.
    pub(super) names: SecondaryMap<Inst, Span>,
    pub(super) param_names: Vec<Span>,
    attachments: FxHashMap<Inst, Vec<Attachment>>,
    phi_indices: FxHashMap<Inst, edges::PhiIndex>,
}

/// Blocks.
impl Body {
    /// A body with no blocks.
    pub fn new(function: Global) -> Self {
        Self {
            function,
            insts: PrimaryMap::new(),
            inst_count: 0,
            operands: Vec::new(),
            blocks: PrimaryMap::new(),
            first_block: None.into(),
            last_block: None.into(),
            has_aliases: false,
            names: SecondaryMap::new(),
            param_names: Vec::new(),
            attachments: FxHashMap::default(),
            phi_indices: FxHashMap::default(),
        }
    }

    pub fn entry(&self) -> Block {
        self.first_block.expect("a finished body has a block")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.first_block.expand(), |&block| self.next_block(block))
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next.expand()
    }

    /// One more than the greatest block handle, to size a table with.
    pub fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    /// Adds an empty block at the end.
    pub fn add_block(&mut self) -> Block {
        let block = self.reserve_block();
        self.place_block(block, Span::default());
        block
    }

    pub fn add_block_after(&mut self, previous: Block) -> Block {
        let block = self.reserve_block();
        self.link_block(block, Some(previous));
        block
    }

    /// Makes a block that branches can name before [`Self::append_block`] places it.
    pub fn reserve_block(&mut self) -> Block {
        self.blocks.push(BlockNode::default())
    }

    pub fn append_block(&mut self, block: Block) {
        self.place_block(block, Span::default());
    }

    pub(super) fn place_block(&mut self, block: Block, name: Span) {
        self.blocks[block].name = name;
        self.link_block(block, self.last_block.expand());
    }

    pub(super) fn block_name(&self, block: Block) -> Span {
        self.blocks[block].name
    }

    pub(super) fn param_name(&self, index: usize) -> Span {
        self.param_names.get(index).copied().unwrap_or_default()
    }

    fn link_block(&mut self, block: Block, previous: Option<Block>) {
        let next = previous.and_then(|previous| self.next_block(previous));
        self.join_blocks(previous, Some(block));
        self.join_blocks(Some(block), next);
    }

    /// Makes two blocks neighbours. `None` stands for either end of the list.
    fn join_blocks(&mut self, previous: Option<Block>, next: Option<Block>) {
        match previous {
            Some(block) => self.blocks[block].next = next.into(),
            None => self.first_block = next.into(),
        }
        match next {
            Some(block) => self.blocks[block].previous = previous.into(),
            None => self.last_block = previous.into(),
        }
    }

    /// Removes a block and its instructions. Branches and phis that name it are left alone.
    pub fn remove_block(&mut self, block: Block) {
        while let Some(inst) = self.first_inst(block) {
            self.remove(inst);
        }
        self.join_blocks(self.blocks[block].previous.expand(), self.next_block(block));
    }

    /// Moves `first` and all after it to a new block, and updates the successors' phis.
    /// The old block is left without a terminator.
    pub fn split_block(&mut self, first: Inst) -> Block {
        let old = self.block_of(first).expect("the instruction is in a block");
        let new = self.add_block_after(old);
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.next_inst(inst);
            self.move_to(inst, Position::End(new));
        }
        self.rename_predecessor(new, old);
        new
    }

    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first.expand()
    }

    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.expand()
    }

    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.last_inst(block).filter(|&inst| self[inst].op.is_terminator())
    }

    /// One item for each edge, so a block can come twice.
    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        let operands = match self.terminator(block) {
            Some(terminator) => self.raw_operands(terminator),
            None => &[],
        };
        operands.iter().filter_map(|operand| operand.as_block())
    }

    pub fn block_insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.block_insts(block).take_while(|&inst| self[inst].op == Op::Phi)
    }

    /// The start of a block, where a phi goes.
    pub fn start_of(&self, block: Block) -> Position {
        self.first_inst(block).map_or(Position::End(block), Position::Before)
    }

    /// The first place in a block for what is not a phi.
    pub fn after_phis(&self, block: Block) -> Position {
        let first = self.block_insts(block).find(|&inst| self[inst].op != Op::Phi);
        first.map_or(Position::End(block), Position::Before)
    }
}

/// Instructions.
impl Body {
    /// Every instruction, block by block. Collect it to change the body on the way.
    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        let mut blocks = self.blocks();
        let mut next = None;
        std::iter::from_fn(move || {
            let inst = next.or_else(|| blocks.find_map(|block| self.first_inst(block)))?;
            next = self.next_inst(inst);
            Some(inst)
        })
    }

    /// A measure of the body's memory, for the limits: its instructions, or a quarter of its
    /// operands if that is more. Removed instructions count too.
    pub fn size(&self) -> usize {
        Self::size_of(self.insts.len(), self.operands.len())
    }

    pub fn size_of(insts: usize, operands: usize) -> usize {
        insts.max(operands / 4)
    }

    /// Every instruction, in no useful order but more quickly than [`Self::insts`].
    pub fn unordered(&self) -> impl DoubleEndedIterator<Item = (Inst, &InstData)> {
        self.insts
            .iter()
            .filter(|(_, node)| node.block.is_some())
            .map(|(inst, node)| (inst, &node.data))
    }

    /// The instructions whose operation passes `test`, in the order of [`Self::unordered`].
    pub fn find_all(&self, test: impl Fn(Op) -> bool) -> Vec<Inst> {
        self.unordered().filter(|(_, data)| test(data.op)).map(|(inst, _)| inst).collect()
    }

    /// Every direct call, with its callee.
    pub fn calls(&self) -> impl Iterator<Item = (Inst, Global)> {
        self.insts().filter_map(|inst| Some((inst, self[inst].op.callee()?)))
    }

    /// How many instructions are in a block.
    pub fn inst_count(&self) -> usize {
        self.inst_count
    }

    /// One more than the greatest instruction handle, to size a table with.
    pub fn inst_capacity(&self) -> usize {
        self.insts.len()
    }

    /// `None` once the instruction is removed or replaced.
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.insts[inst].block.expand()
    }

    /// The next instruction in the same block.
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next.expand()
    }

    pub fn previous_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].previous.expand()
    }

    /// The first place after an instruction for what is not a phi.
    pub fn after(&self, inst: Inst) -> Position {
        let block = self.block_of(inst).expect("the instruction is in a block");
        if self[inst].op == Op::Phi {
            return self.after_phis(block);
        }
        self.next_inst(inst).map_or(Position::End(block), Position::Before)
    }

    /// Makes an instruction that is in no block yet; [`Self::move_to`] places it.
    #[inline(always)]
    pub fn create(&mut self, data: InstData, operands: &[Value]) -> Inst {
        if (self.insts.len() + 1).is_multiple_of(LARGEST_STEP) {
            self.insts.reserve_exact(LARGEST_STEP);
        }
        let start = self.operands.len() as u32;
        // Two operands are the commonest case, and a copy of known length needs no `memcpy`.
        match *operands {
            [left, right] => self.operands.extend_from_slice(&[left, right]),
            _ => self.operands.extend_from_slice(operands),
        }
        self.insts.push(InstNode {
            data,
            operands: start..self.operands.len() as u32,
            block: None.into(),
            previous: None.into(),
            next: None.into(),
        })
    }

    #[inline]
    pub fn insert(&mut self, at: Position, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.create(data, operands);
        self.link(inst, at);
        inst
    }

    pub fn move_to(&mut self, inst: Inst, at: Position) {
        if at != Position::Before(inst) {
            self.remove(inst);
            self.link(inst, at);
        }
    }

    #[inline(always)]
    fn link(&mut self, inst: Inst, at: Position) {
        let (block, previous, next) = match at {
            Position::Before(next) => {
                let block = self.block_of(next).expect("the position is in a block");
                (block, self.previous_inst(next), Some(next))
            }
            Position::End(block) => (block, self.last_inst(block), None),
        };
        let node = &mut self.insts[inst];
        node.block = block.into();
        node.previous = previous.into();
        node.next = next.into();
        *self.link_after(block, previous) = inst.into();
        *self.link_before(block, next) = inst.into();
        self.inst_count += 1;
    }

    /// The link to what follows `previous`, or to the block's first instruction.
    fn link_after(&mut self, block: Block, previous: Option<Inst>) -> &mut PackedOption<Inst> {
        match previous {
            Some(inst) => &mut self.insts[inst].next,
            None => &mut self.blocks[block].first,
        }
    }

    /// The link to what precedes `next`, or to the block's last instruction.
    fn link_before(&mut self, block: Block, next: Option<Inst>) -> &mut PackedOption<Inst> {
        match next {
            Some(inst) => &mut self.insts[inst].previous,
            None => &mut self.blocks[block].last,
        }
    }

    /// Takes an instruction out of its block. Its data and operands can still be read.
    pub fn remove(&mut self, inst: Inst) {
        if let Some(block) = self.insts[inst].block.take() {
            let previous = self.previous_inst(inst);
            let next = self.next_inst(inst);
            *self.link_after(block, previous) = next.into();
            *self.link_before(block, next) = previous.into();
            self.inst_count -= 1;
        }
    }

    /// Removes the instructions for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(Inst, &InstData) -> bool) {
        for index in 0..self.insts.len() {
            let inst = Inst::from_u32(index as u32);
            if self.block_of(inst).is_some() && !keep(inst, &self[inst]) {
                self.remove(inst);
            }
        }
    }

    /// Removes an instruction and makes all its uses uses of `value`, in constant time.
    pub fn replace(&mut self, inst: Inst, value: Value) {
        let value = self.resolve(value);
        if value != inst.into() {
            self.remove(inst);
            self[inst].op = Op::Replaced(value);
            self.has_aliases = true;
        }
    }

    /// The value that now stands for `value`, which may have been replaced since it was read.
    #[inline(always)]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(inst) = value.as_inst()
            && let Op::Replaced(new) = self[inst].op
        {
            value = new;
        }
        value
    }

    /// Rewrites the operands that name a replaced instruction, so that reading them is quick.
    pub fn resolve_operands(&mut self) {
        if !std::mem::take(&mut self.has_aliases) {
            return;
        }
        for index in 0..self.operands.len() {
            let last = self.resolve(self.operands[index]);
            let operand = &mut self.operands[index];
            if last == *operand {
                continue;
            }
            // Shortening the chain keeps a long one from being walked for each of its links.
            let mut link = std::mem::replace(operand, last);
            while let Some(inst) = link.as_inst()
                && let Op::Replaced(next) = &mut self.insts[inst].data.op
            {
                link = std::mem::replace(next, last);
            }
        }
    }

    /// Makes room for about this many more instructions.
    pub fn reserve(&mut self, count: usize) {
        self.insts.reserve_exact(count.min(LARGEST_STEP));
        self.operands.reserve_exact(3 * count.min(LARGEST_STEP));
    }

    /// Makes room for the names and instructions of a body of this size, and some growth.
    pub(super) fn reserve_like(&mut self, size: usize) {
        self.reserve(2 * size);
        self.names = SecondaryMap::with_capacity(size);
    }

    /// The caller sees to it that no two values have one name.
    pub fn set_name(&mut self, inst: Inst, name: Span) {
        self.names[inst] = name;
    }

    /// Metadata other than `!dbg`, which is in the instruction's origin.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> &[Attachment] {
        self.attachments.get(&inst).map_or(&[], Vec::as_slice)
    }

    pub fn set_attachments(&mut self, inst: Inst, attachments: Vec<Attachment>) {
        if attachments.is_empty() {
            self.attachments.remove(&inst);
        } else {
            self.attachments.insert(inst, attachments);
        }
    }
}

impl Index<Inst> for Body {
    type Output = InstData;

    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst].data
    }
}

impl IndexMut<Inst> for Body {
    fn index_mut(&mut self, inst: Inst) -> &mut InstData {
        &mut self.insts[inst].data
    }
}
