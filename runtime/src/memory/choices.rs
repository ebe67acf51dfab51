//! What pointers and handles have in common where they meet in a phi or select.
//!
//! DXIL can choose between numbers but not between pointers or handles. So each such merge is
//! mirrored by merges of numbers: a tag that says which source it has, and its indices. Where
//! there is more than one source, a user is repeated for each under a switch on the tag.

use std::collections::VecDeque;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Offset;
use super::offset::gcd;
use super::ssa::{choices, drop_trivial_merges};
use crate::ir::{Flags, Inst, Op, Position, Type, Value};
use crate::pass::Builder;

/// A merge with more sources is not followed.
pub(crate) const MOST_SOURCES: usize = 256;

/// One of the values that a merge chooses among, with the offset that is added to it.
pub(crate) enum Input<S> {
    Source(S, Offset),
    Merge(Inst, Offset),
    Undefined,
    /// A value that cannot be made again somewhere else.
    Unknown,
}

/// What a merge can be.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Facts {
    /// The tags of its sources, in order.
    pub tags: SmallVec<[u32; 4]>,
    /// Its offset is the first number plus a multiple of the second.
    pub offset: Option<(i64, u64)>,
    pub is_unknown: bool,
}

impl Facts {
    /// Takes in what `other` can be after `offset` is added, and gives whether that is news.
    fn absorb(&mut self, other: &Self, offset: &Offset) -> bool {
        let before = (self.tags.len(), self.offset, self.is_unknown);
        for &tag in &other.tags {
            if let Err(at) = self.tags.binary_search(&tag) {
                self.tags.insert(at, tag);
            }
        }
        if let Some((base, stride)) = other.offset {
            let (base, stride) = (offset.plus(base as u64).constant, gcd(stride, offset.stride()));
            let (known, known_stride) = self.offset.unwrap_or((base, 0));
            self.offset = Some((known, gcd(gcd(stride, known_stride), known.abs_diff(base))));
        }
        if self.is_unknown || other.is_unknown || self.tags.len() > MOST_SOURCES {
            *self = Self { is_unknown: true, ..Self::default() };
        }
        before != (self.tags.len(), self.offset, self.is_unknown)
    }
}

/// The merges of one body, and their sources. A source's tag is its index.
pub(crate) struct Choices<S> {
    pub sources: IndexSet<S, FxBuildHasher>,
    pub merges: IndexMap<Inst, Facts, FxBuildHasher>,
}

/// The number that stands beside each merge.
pub(crate) type Mirror = FxHashMap<Inst, Value>;

impl<S: Hash + Eq> Choices<S> {
    pub fn new(
        b: &mut Builder<'_, '_>,
        merges: &[Inst],
        mut classify: impl FnMut(&mut Builder<'_, '_>, Value) -> Input<S>,
    ) -> Self {
        let merges: IndexMap<_, _, _> =
            merges.iter().map(|&inst| (inst, Facts::default())).collect();
        let mut this = Self { sources: IndexSet::default(), merges };
        let mut users = vec![Vec::new(); this.merges.len()];
        for index in 0..this.merges.len() {
            let (&merge, _) = this.merges.get_index(index).expect("the index is in range");
            for value in choices(b.body, merge).collect::<Vec<_>>() {
                let (mut facts, mut offset) = (Facts::default(), Offset::default());
                match classify(b, value) {
                    Input::Source(source, at) => {
                        facts.tags.push(this.sources.insert_full(source).0 as u32);
                        (facts.offset, offset) = (Some((0, 0)), at);
                    }
                    Input::Merge(from, at) if let Some(from) = this.merges.get_index_of(&from) => {
                        users[from].push((index, at));
                    }
                    Input::Undefined => {}
                    Input::Merge(..) | Input::Unknown => facts.is_unknown = true,
                }
                this.merges[index].absorb(&facts, &offset);
            }
        }

        let mut pending: VecDeque<usize> = (0..users.len()).collect();
        let mut is_pending = vec![true; users.len()];
        while let Some(index) = pending.pop_front() {
            is_pending[index] = false;
            let facts = this.merges[index].clone();
            for (user, offset) in &users[index] {
                if this.merges[*user].absorb(&facts, offset) && !is_pending[*user] {
                    is_pending[*user] = true;
                    pending.push_back(*user);
                }
            }
        }
        this
    }

    /// The facts of a merge all of whose sources are known.
    pub fn known(&self, value: Value) -> Option<(Inst, &Facts)> {
        let merge = value.as_inst()?;
        Some((merge, self.merges.get(&merge).filter(|facts| !facts.tags.is_empty())?))
    }

    /// Mirrors each known merge that is `wanted` with one of type `ty`. `counterpart` gives the
    /// number for one of a merge's inputs, or `None` if any will do.
    pub fn mirror(
        &self,
        b: &mut Builder<'_, '_>,
        ty: Type,
        wanted: impl Fn(&Facts) -> bool,
        mut counterpart: impl FnMut(&mut Builder<'_, '_>, &Facts, Value, &Mirror) -> Option<Value>,
    ) -> Mirror {
        let wanted =
            self.merges.iter().filter(|(_, facts)| !facts.tags.is_empty() && wanted(facts));
        let twins: Vec<(Inst, Inst, &Facts)> = wanted
            .map(|(&merge, facts)| {
                b.go_before(merge);
                let (op, operands) = (b.body[merge].op, b.body.operand_list(merge));
                (merge, b.insert(op, ty, Flags::NONE, &operands), facts)
            })
            .collect();
        let mut mirror: Mirror =
            twins.iter().map(|&(merge, twin, _)| (merge, twin.into())).collect();
        for &(_, twin, facts) in &twins {
            let is_phi = b.body[twin].op == Op::Phi;
            let mut operands = b.body.operand_list(twin);
            // Two edges from one block must bring the very same value.
            let mut by_block = FxHashMap::default();
            for index in (usize::from(!is_phi)..operands.len()).step_by(1 + usize::from(is_phi)) {
                let block = operands.get(index + 1).and_then(|block| block.as_block());
                let mut compute = || {
                    b.go_before(block.and_then(|block| b.body.terminator(block)).unwrap_or(twin));
                    counterpart(b, facts, operands[index], &mirror).unwrap_or_else(|| any(b, ty))
                };
                operands[index] =
                    if is_phi { *by_block.entry(block).or_insert_with(compute) } else { compute() };
            }
            b.body.set_operands(twin, &operands);
        }
        drop_trivial_merges(b, &twins.iter().map(|&(_, twin, _)| twin).collect::<Vec<_>>());
        mirror.values_mut().for_each(|twin| *twin = b.body.resolve(*twin));
        mirror
    }

    /// Mirrors the merges of several sources with the tag of the one that is chosen.
    pub fn tags(
        &self,
        b: &mut Builder<'_, '_>,
        mut classify: impl FnMut(&mut Builder<'_, '_>, Value) -> Input<S>,
    ) -> Mirror {
        let has_several = |facts: &Facts| facts.tags.len() > 1;
        self.mirror(b, Type::I32, has_several, |b, _, value, tags| match classify(b, value) {
            Input::Source(source, _) => Some(b.i32(self.sources.get_index_of(&source)? as u32)),
            Input::Merge(from, _) => {
                let only = self.merges[&from].tags.first().map(|&tag| b.i32(tag));
                tags.get(&from).copied().or(only)
            }
            Input::Undefined | Input::Unknown => None,
        })
    }
}

/// A value for a path on which it does not matter. The validator refuses `undef` in a select.
fn any(b: &mut Builder<'_, '_>, ty: Type) -> Value {
    if ty == Type::I32 { b.i32(0) } else { b.module.poison(ty) }
}

/// Gives `user` a new operand, which `make` builds for each of the `arms`, a list of tags each.
/// With several arms the user is repeated under a switch. Gives the instructions that do its work.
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
    let Some(tag) = tag.filter(|_| arms.len() > 1 && !b.is_full()) else {
        let value = make(b, arms[0]);
        b.body.set_operand(user, operand, value);
        return vec![user];
    };
    let (head, tail) = b.split();
    let (data, mut operands) = (b.body[user], b.body.operand_list(user));
    let (mut previous, mut copies) = (head, Vec::new());
    for arm in arms {
        previous = b.body.add_block_after(previous);
        b.go_to(Position::End(previous));
        let jump = b.jump(tail);
        b.go_to(Position::Before(jump));
        operands[operand] = make(b, arm);
        copies.push((b.insert(data.op, data.ty, data.flags, &operands), previous));
    }

    b.go_to(Position::End(head));
    if let [[first], _] = arms {
        let is_first = b.equals(tag, *first);
        b.branch(is_first, copies[0].1, previous);
    } else {
        let mut cases = vec![tag, previous.into()];
        for (arm, &(_, block)) in arms[..arms.len() - 1].iter().zip(&copies) {
            cases.extend(arm.iter().flat_map(|&tag| [b.i32(tag), block.into()]));
        }
        b.insert(Op::Switch, Type::VOID, Flags::NONE, &cases);
    }
    let results: Vec<_> = copies.iter().map(|&(copy, block)| (copy.into(), block)).collect();
    let result = (data.ty != Type::VOID).then(|| b.phi(tail, data.ty, &results).into());
    b.replace_or_report(user, Ok(result));
    copies.into_iter().map(|(copy, _)| copy).collect()
}
