//! Finds which output scalars depend on which input scalars, and on the view.
//!
//! Direct3D needs this to know what it must keep apart for each view. A value depends on its
//! operands, on the branches that decide whether it is computed, and if it is loaded, on every
//! store to its variable. To state a dependency that is not there is safe; to miss one is not.

use std::ops::BitOrAssign;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::access::Access;
use super::element::{COLUMNS, Element, STREAMS, SignatureKind, Signatures};
use crate::Stage;
use crate::ir::{Block, Body, Cfg, ConstData, Inst, Module, Op, PostDominators, Value};

const SCALARS: usize = 128;

/// What a value depends on. A mask has a bit for each scalar in a signature's grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Sources {
    inputs: u128,
    patch_constants: u128,
    view: bool,
}

impl BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Self) {
        self.inputs |= other.inputs;
        self.patch_constants |= other.patch_constants;
        self.view |= other.view;
    }
}

impl Sources {
    /// Adds `more`, and returns whether that is a change.
    fn add(&mut self, more: Self) -> bool {
        let before = *self;
        *self |= more;
        *self != before
    }
}

/// The instructions of one function through which values enter and leave the shader.
#[derive(Debug, Default)]
pub(crate) struct ShaderIo {
    pub accesses: FxHashMap<Inst, Access>,
    pub view_ids: Vec<Inst>,
}

/// What each scalar of each output grid depends on.
#[derive(Debug)]
pub(crate) struct Dependencies {
    outputs: Vec<[Sources; SCALARS]>,
    patch_constants: [Sources; SCALARS],
    uses_view: bool,
}

/// The scalars that an access may touch.
fn scalars(element: &Element, access: Access) -> impl Iterator<Item = usize> {
    let rows = match access.row {
        Some(row) => row..row + 1,
        None => 0..element.row_count(),
    };
    rows.filter_map(move |row| element.scalar(row, access.column)).map(usize::from)
}

impl Dependencies {
    pub fn new(stage: Stage) -> Self {
        let streams = if stage == Stage::Geometry { STREAMS } else { 1 };
        let nothing = [Sources::default(); SCALARS];
        Self { outputs: vec![nothing; streams.into()], patch_constants: nothing, uses_view: false }
    }

    /// Adds the stores of one function. A hull shader's entry point must come before its patch
    /// constant function, which can read what that has written.
    pub fn add(
        &mut self,
        module: &Module<'_>,
        body: &Body,
        signatures: &Signatures,
        io: &ShaderIo,
    ) {
        self.uses_view |= !io.view_ids.is_empty();
        let mut dataflow = Dataflow::new(module, body);
        for &inst in &io.view_ids {
            dataflow.values[inst].view = true;
        }
        let loads = io.accesses.iter().filter(|(_, access)| !access.is_store);
        for (&inst, &access) in loads {
            let sources = &mut dataflow.values[inst];
            for scalar in scalars(&signatures[access.signature][access.id], access) {
                match access.signature {
                    SignatureKind::Input => sources.inputs |= 1 << scalar,
                    SignatureKind::PatchConstant => sources.patch_constants |= 1 << scalar,
                    SignatureKind::Output => *sources |= self.outputs[0][scalar],
                }
            }
        }
        dataflow.propagate();
        let stores = io.accesses.iter().filter(|(_, access)| access.is_store);
        for (&inst, &access) in stores {
            let element = &signatures[access.signature][access.id];
            let grid = match access.signature {
                SignatureKind::PatchConstant => &mut self.patch_constants,
                _ => &mut self.outputs[usize::from(element.stream)],
            };
            for scalar in scalars(element, access) {
                grid[scalar] |= dataflow.values[inst];
            }
        }
    }

    /// Each grid that the stage writes, cut to the scalars that it has.
    fn written_grids(&self, signatures: &Signatures, stage: Stage) -> Vec<&[Sources]> {
        let mut grids = Vec::new();
        for (stream, grid) in (0..).zip(&self.outputs) {
            grids.push(&grid[..scalar_count(&signatures[SignatureKind::Output], stream)]);
        }
        if matches!(stage, Stage::Hull | Stage::Mesh) {
            grids.push(
                &self.patch_constants[..scalar_count(&signatures[SignatureKind::PatchConstant], 0)],
            );
        }
        grids
    }

    /// The words of `!dx.viewIdState`.
    pub fn metadata_words(&self, signatures: &Signatures, stage: Stage) -> Vec<u32> {
        let inputs = scalar_count(&signatures[SignatureKind::Input], 0);
        let grids = self.written_grids(signatures, stage);
        let mut words = vec![inputs as u32];
        for grid in &grids {
            words.push(grid.len() as u32);
            if self.uses_view {
                words.extend(mask(grid, |sources| sources.view));
            }
            words.extend(masks(grid, inputs, |sources| sources.inputs));
        }
        if stage == Stage::Domain {
            let count = scalar_count(&signatures[SignatureKind::PatchConstant], 0);
            words.push(count as u32);
            words.extend(masks(grids[0], count, |sources| sources.patch_constants));
        }
        words
    }

    /// The same masks as the `PSV0` part has them: in another order, and for whole rows.
    pub fn part_words(&self, signatures: &Signatures, stage: Stage) -> Vec<u32> {
        let in_whole_rows = |kind: SignatureKind| {
            scalar_count(&signatures[kind], 0).next_multiple_of(COLUMNS.into())
        };
        let grids = self.written_grids(signatures, stage);
        let mut words = Vec::new();
        if self.uses_view {
            words.extend(grids.iter().flat_map(|grid| mask(grid, |sources| sources.view)));
        }
        for grid in &grids {
            words
                .extend(masks(grid, in_whole_rows(SignatureKind::Input), |sources| sources.inputs));
        }
        if stage == Stage::Domain {
            let count = in_whole_rows(SignatureKind::PatchConstant);
            words.extend(masks(grids[0], count, |sources| sources.patch_constants));
        }
        words
    }
}

/// One more than the number of the last scalar in a stream's grid.
fn scalar_count(elements: &[Element], stream: u8) -> usize {
    let in_stream = elements.iter().filter(|element| element.stream == stream);
    let last = in_stream.filter_map(|it| it.scalar(it.row_count() - 1, it.columns - 1)).max();
    last.map_or(0, |last| usize::from(last) + 1)
}

/// A bit for each scalar of `grid`, which is set if it passes `test`.
fn mask(grid: &[Sources], test: impl Fn(&Sources) -> bool) -> impl Iterator<Item = u32> {
    grid.chunks(32).map(move |chunk| {
        let mut word = 0;
        for (bit, sources) in chunk.iter().enumerate() {
            word |= u32::from(test(sources)) << bit;
        }
        word
    })
}

/// For each of the first `count` input scalars, a mask of the scalars in `grid` that depend on it.
/// `select` picks the input signature.
fn masks(
    grid: &[Sources],
    count: usize,
    select: fn(&Sources) -> u128,
) -> impl Iterator<Item = u32> {
    (0..count).flat_map(move |scalar| mask(grid, move |it| select(it) >> scalar & 1 != 0))
}

/// The sources of each value, block and variable of one function. They grow to a fixed point.
struct Dataflow<'f, 'a> {
    module: &'f Module<'a>,
    body: &'f Body,
    values: SecondaryMap<Inst, Sources>,
    /// What decides whether each block runs.
    blocks: SecondaryMap<Block, Sources>,
    /// What has been stored in each variable, by its address.
    variables: FxHashMap<Value, Sources>,
}

impl<'f, 'a> Dataflow<'f, 'a> {
    fn new(module: &'f Module<'a>, body: &'f Body) -> Self {
        Self {
            module,
            body,
            values: SecondaryMap::new(),
            blocks: SecondaryMap::new(),
            variables: FxHashMap::default(),
        }
    }

    fn propagate(&mut self) {
        let cfg = Cfg::new(self.body);
        let post_dominators = PostDominators::new(self.body, &cfg);
        let mut changed = true;
        while changed {
            changed = false;
            for &block in cfg.reverse_postorder() {
                for inst in self.body.block_insts(block) {
                    let sources = self.sources(block, inst);
                    changed |= self.add_to_variables(inst, sources);
                    if self.values[inst].add(sources) {
                        changed = true;
                        if self.body[inst].op.is_terminator() {
                            self.add_control_dependence(block, sources, &post_dominators);
                        }
                    }
                }
            }
        }
    }

    fn sources(&self, block: Block, inst: Inst) -> Sources {
        let mut sources = self.blocks[block];
        for operand in self.body.operands(inst) {
            if let Some(definition) = operand.as_inst() {
                sources |= self.values[definition];
            }
            if let Some(variable) = self.variable(operand)
                && let Some(stored) = self.variables.get(&variable)
            {
                sources |= *stored;
            }
        }
        if self.body[inst].op == Op::Phi {
            // A phi's value also depends on which edge was taken.
            for (_, predecessor) in self.body.incoming(inst) {
                if let Some(branch) = self.body.terminator(predecessor) {
                    sources |= self.values[branch];
                }
            }
        }
        sources
    }

    /// Adds `sources` to each variable that `inst` may write. Returns whether that is a change.
    fn add_to_variables(&mut self, inst: Inst, sources: Sources) -> bool {
        if matches!(self.body[inst].op, Op::Load(_) | Op::Gep(_) | Op::Cast(_)) {
            return false;
        }
        let mut changed = false;
        for operand in self.body.operands(inst) {
            if let Some(variable) = self.variable(operand) {
                changed |= self.variables.entry(variable).or_default().add(sources);
            }
        }
        changed
    }

    /// The variable that a pointer points into. `None` for any other value.
    fn variable(&self, mut pointer: Value) -> Option<Value> {
        self.module.types.address_space(self.module.type_of(self.body, pointer))?;
        loop {
            pointer = match (self.body.definition(pointer), self.module.const_data(pointer)) {
                (Some((inst, Op::Gep(_) | Op::Cast(_))), _) => self.body.operand(inst, 0),
                (_, Some(ConstData::Expr { operands, .. })) => *operands.first()?,
                _ => return Some(pointer),
            };
        }
    }

    /// Adds the sources of a block's branch to the blocks that are control dependent on it. Those
    /// lie on the way from each successor up the post-dominator tree, below the block's parent.
    fn add_control_dependence(
        &mut self,
        block: Block,
        sources: Sources,
        post_dominators: &PostDominators,
    ) {
        let merge = post_dominators.parent(block);
        for successor in self.body.successors(block) {
            let mut next = Some(successor);
            while next != merge
                && let Some(controlled) = next
            {
                self.blocks[controlled] |= sources;
                next = post_dominators.parent(controlled);
            }
        }
    }
}
