//! Phis and selects of pointers or handles, which are called *merges* here.
//!
//! DXIL can choose between numbers, but not between pointers or handles. So each such merge gets
//! parallel merges of numbers: a *tag* that says which source it has, and its indices. Where there
//! is more than one source, a user is repeated for each under a branch on the tag.
//!
//! ```text
//! %p = select i1 %c, ptr @a, ptr @b          %tag = select i1 %c, i32 0, i32 1
//! store i32 7, ptr %p                  =>    if %tag == 0 { store i32 7, ptr @a }
//!                                            else         { store i32 7, ptr @b }
//! ```

use std::collections::VecDeque;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::offset::Offset;
use super::ranges::gcd;
use super::ssa::{input_indices, inputs, remove_trivial_merges};
use crate::ir::{Block, Flags, Inst, Op, Position, Type, Value};
use crate::limits;
use crate::pass::{Builder, Error};

/// One of the values that a merge chooses among, with the offset that is added to it.
pub(crate) enum Input<S> {
    Source(S, Offset),
    Merge(Inst, Offset),
    Undefined,
    /// A value that cannot be made again somewhere else.
    Unknown,
}

/// The values that a merge can have.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct MergeFacts {
    /// The tags of its sources, in order.
    pub tags: SmallVec<[u32; 4]>,
    /// A base and a stride: its offset is the base plus a multiple of the stride.
    pub offset: Option<(i64, u64)>,
    /// Whether it can also be something that is no source. Then it has no tags.
    pub is_unknown: bool,
}

impl MergeFacts {
    fn of_source(tag: u32) -> Self {
        Self { tags: smallvec![tag], offset: Some((0, 0)), is_unknown: false }
    }

    fn unknown() -> Self {
        Self { is_unknown: true, ..Self::default() }
    }

    /// Adds the values of `other`, each moved by `offset`. Gives whether that changed anything.
    fn union(&mut self, other: &Self, offset: &Offset) -> bool {
        if self.is_unknown {
            return false;
        }
        let old_count = self.tags.len();
        let old_offset = self.offset;

        for &tag in &other.tags {
            // One past the limit is enough to have it reported.
            if self.tags.len() > limits::MERGE_SOURCES {
                break;
            }
            if let Err(position) = self.tags.binary_search(&tag) {
                self.tags.insert(position, tag);
            }
        }
        if other.is_unknown {
            *self = Self::unknown();
            return true;
        }

        if let Some((other_base, other_stride)) = other.offset {
            let new_base = offset.plus(other_base as u64).constant;
            let new_stride = gcd(other_stride, offset.stride());
            let (base, stride) = self.offset.unwrap_or((new_base, 0));
            let stride = gcd(gcd(stride, new_stride), base.abs_diff(new_base));
            self.offset = Some((base, stride));
        }
        self.tags.len() != old_count || self.offset != old_offset
    }
}

/// The merges of one body, and their sources. A source's tag is its index.
pub(crate) struct Choices<S> {
    pub sources: IndexSet<S, FxBuildHasher>,
    pub merges: IndexMap<Inst, MergeFacts, FxBuildHasher>,
}

/// Maps each merge to the value of a parallel one.
pub(crate) type ParallelValues = FxHashMap<Inst, Value>;

/// For each merge, by its index: the merges that it flows into, and the offset added on the way.
type FlowEdges = Vec<Vec<(usize, Offset)>>;

impl<S: Hash + Eq> Choices<S> {
    /// Works out what each of `merges` can be. `classify` says what one of their inputs is.
    pub fn new(
        b: &mut Builder<'_, '_>,
        merges: &[Inst],
        mut classify: impl FnMut(&mut Builder<'_, '_>, Value) -> Input<S>,
    ) -> Self {
        let mut choices = Self {
            sources: IndexSet::default(),
            merges: merges.iter().map(|&merge| (merge, MergeFacts::default())).collect(),
        };
        let mut edges: FlowEdges = vec![Vec::new(); merges.len()];
        for (index, &merge) in merges.iter().enumerate() {
            for value in inputs(b.body, merge).collect::<Vec<_>>() {
                match classify(b, value) {
                    Input::Source(source, offset) => {
                        let (tag, _) = choices.sources.insert_full(source);
                        choices.merges[index].union(&MergeFacts::of_source(tag as u32), &offset);
                    }
                    Input::Merge(from, offset) => match choices.merges.get_index_of(&from) {
                        Some(from) => edges[from].push((index, offset)),
                        None => choices.merges[index] = MergeFacts::unknown(),
                    },
                    Input::Undefined => {}
                    Input::Unknown => choices.merges[index] = MergeFacts::unknown(),
                }
            }
        }
        if let Err(merge) = choices.propagate(&edges) {
            let message = format!(
                "this `{}` chooses among too many variables or resources",
                b.body[merge].op.keyword()
            );
            let help = format!(
                "the limit is {}, and less for a long chain of choices; index one array instead",
                limits::MERGE_SOURCES
            );
            b.report_error(merge, Error::new(message).help(help));
            for facts in choices.merges.values_mut() {
                *facts = MergeFacts::unknown();
            }
        }
        choices
    }

    /// Passes the facts from merge to merge until none changes. Fails with the merge at which a
    /// limit is passed.
    fn propagate(&mut self, edges: &FlowEdges) -> Result<(), Inst> {
        let mut worklist: VecDeque<usize> = (0..edges.len()).collect();
        let mut in_worklist = vec![true; edges.len()];
        let mut steps = 0;
        while let Some(from) = worklist.pop_front() {
            in_worklist[from] = false;
            let (&merge, facts) = self.merges.get_index(from).expect("the index is a merge's");
            let facts = facts.clone();
            steps += facts.tags.len() * edges[from].len();
            if facts.tags.len() > limits::MERGE_SOURCES || steps > limits::MERGE_STEPS {
                return Err(merge);
            }
            for (to, offset) in &edges[from] {
                if self.merges[*to].union(&facts, offset) && !in_worklist[*to] {
                    in_worklist[*to] = true;
                    worklist.push_back(*to);
                }
            }
        }
        Ok(())
    }

    /// The facts of a merge all of whose sources are known.
    pub fn known(&self, value: Value) -> Option<(Inst, &MergeFacts)> {
        let merge = value.as_inst()?;
        let facts = self.merges.get(&merge)?;
        if facts.tags.is_empty() { None } else { Some((merge, facts)) }
    }

    /// Makes a parallel merge of type `ty` for each known merge that is `wanted`. `map_input`
    /// gives the value for one of a merge's inputs, or `None` if any will do.
    pub fn merge_in_parallel(
        &self,
        b: &mut Builder<'_, '_>,
        ty: Type,
        wanted: impl Fn(&MergeFacts) -> bool,
        mut map_input: impl FnMut(
            &mut Builder<'_, '_>,
            &MergeFacts,
            Value,
            &ParallelValues,
        ) -> Option<Value>,
    ) -> ParallelValues {
        // Merges can form cycles, so all are made before any gets its inputs.
        let mut parallel = ParallelValues::default();
        let mut new_merges = Vec::new();
        let mut their_facts = Vec::new();
        for (&merge, facts) in &self.merges {
            if facts.tags.is_empty() || !wanted(facts) {
                continue;
            }
            b.go_before(merge);
            let op = b.body[merge].op;
            let operands = b.body.operand_list(merge);
            let new_merge = b.insert(op, ty, Flags::NONE, &operands);
            parallel.insert(merge, new_merge.into());
            new_merges.push(new_merge);
            their_facts.push(facts);
        }

        for (&merge, facts) in new_merges.iter().zip(their_facts) {
            map_inputs(b, merge, |b, input| {
                map_input(b, facts, input, &parallel).unwrap_or_else(|| any_value(b, ty))
            });
        }

        remove_trivial_merges(b, &new_merges);
        for value in parallel.values_mut() {
            *value = b.body.resolve(*value);
        }
        parallel
    }

    /// Makes a parallel merge of tags for each merge that has several sources.
    pub fn tags(
        &self,
        b: &mut Builder<'_, '_>,
        mut classify: impl FnMut(&mut Builder<'_, '_>, Value) -> Input<S>,
    ) -> ParallelValues {
        let has_several_sources = |facts: &MergeFacts| facts.tags.len() > 1;
        self.merge_in_parallel(b, Type::I32, has_several_sources, |b, _, input, tags| {
            let tag = match classify(b, input) {
                Input::Source(source, _) => self.sources.get_index_of(&source)? as u32,
                Input::Merge(from, _) => match tags.get(&from) {
                    Some(&tag) => return Some(tag),
                    None => *self.merges[&from].tags.first()?,
                },
                Input::Undefined | Input::Unknown => return None,
            };
            Some(b.i32(tag))
        })
    }
}

/// Replaces each input of a merge. `map` is called with the cursor where that input is needed.
fn map_inputs(
    b: &mut Builder<'_, '_>,
    merge: Inst,
    mut map: impl FnMut(&mut Builder<'_, '_>, Value) -> Value,
) {
    let mut operands = b.body.operand_list(merge);
    // Two edges from one block must bring the very same value.
    let mut by_predecessor = FxHashMap::<Block, Value>::default();
    for index in input_indices(b.body, merge) {
        let input = operands[index];
        operands[index] = match operands.get(index + 1).and_then(|next| next.as_block()) {
            Some(predecessor) => *by_predecessor.entry(predecessor).or_insert_with(|| {
                b.go_before(b.body.terminator(predecessor).expect("a predecessor has a branch"));
                map(b, input)
            }),
            None => {
                b.go_before(merge);
                map(b, input)
            }
        };
    }
    b.body.set_operands(merge, &operands);
}

/// A value for a path on which it does not matter. The validator refuses `undef` in a select.
fn any_value(b: &mut Builder<'_, '_>, ty: Type) -> Value {
    if ty == Type::I32 { b.i32(0) } else { b.module.poison(ty) }
}

/// Gives `user` a new operand, which depends on the value of `tag`.
///
/// Each of the `arms` is a list of tags, for which `make` builds the operand. With several arms,
/// the user is copied into one block for each, under a switch. Returns the user or its copies.
///
/// This splits a block, so users are best taken from last to first.
pub(crate) fn dispatch(
    b: &mut Builder<'_, '_>,
    (user, operand): (Inst, usize),
    tag: Option<Value>,
    arms: &[&[u32]],
    mut make: impl FnMut(&mut Builder<'_, '_>, &[u32]) -> Value,
) -> Vec<Inst> {
    b.go_before(user);
    let tag = match tag {
        Some(tag) if arms.len() > 1 && !b.is_full() => tag,
        _ => {
            let value = make(b, arms[0]);
            b.body.set_operand(user, operand, value);
            return vec![user];
        }
    };

    let (head, tail) = b.split();
    let data = b.body[user];
    let mut operands = b.body.operand_list(user);
    let mut blocks: Vec<Block> = Vec::new();
    let mut copies = Vec::new();
    for arm in arms {
        let block = b.body.add_block_after(blocks.last().copied().unwrap_or(head));
        b.go_to(Position::End(block));
        let jump = b.jump(tail);
        b.go_to(Position::Before(jump));
        operands[operand] = make(b, arm);
        copies.push(b.insert(data.op, data.ty, data.flags, &operands));
        blocks.push(block);
    }

    b.go_to(Position::End(head));
    branch_on_tag(b, tag, arms, &blocks);

    if data.ty == Type::VOID {
        b.body.remove(user);
    } else {
        let incoming: Vec<_> = copies.iter().map(|&copy| copy.into()).zip(blocks).collect();
        let result = b.phi(tail, data.ty, &incoming);
        b.body.replace(user, result.into());
    }
    copies
}

/// Goes to the block of the arm that has `tag`. The last arm is the default.
fn branch_on_tag(b: &mut Builder<'_, '_>, tag: Value, arms: &[&[u32]], blocks: &[Block]) {
    let last = arms.len() - 1;
    if let [[first_tag], _] = arms {
        let is_first = b.equals(tag, *first_tag);
        b.branch(is_first, blocks[0], blocks[last]);
        return;
    }
    let mut operands = vec![tag, blocks[last].into()];
    for (arm, &block) in arms[..last].iter().zip(blocks) {
        for &case in *arm {
            operands.push(b.i32(case));
            operands.push(block.into());
        }
    }
    b.insert(Op::Switch, Type::VOID, Flags::NONE, &operands);
}
