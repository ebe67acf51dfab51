//! Subgroup operations, which Direct3D calls wave and quad operations.

use dxtab_runtime::builder::Value;
use dxtab_runtime::enums::{QuadOpKind, SignedOpKind, WaveBitOpKind, WaveOpKind};
use dxtab_runtime::sema::Element;
use naga::{
    BallotFindBitOrder, CollectiveOperation, Direction, GatherMode, Statement, SubgroupOperation,
};

use crate::error::{Result, unsupported};
use crate::shorthand::{BuildResult, Function, Shorthand, each_lane, type_of};
use crate::translator::Translator;

impl Translator<'_, '_, '_> {
    pub fn subgroup_statement(&mut self, statement: &Statement) -> Result<()> {
        let (result, value) = match *statement {
            Statement::SubgroupBallot { result, predicate } => {
                let predicate = self.optional_value(predicate)?.unwrap_or(true.into());
                (result, self.f.builtins().hlsl_wave_active_ballot(predicate)?)
            }
            Statement::SubgroupGather { mode, argument, result } => {
                let argument = self.value(argument)?;
                (result, self.gather_from_lane(mode, argument)?)
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let argument = self.value(argument)?;
                (result, collective(self.f, op, collective_op, argument)?)
            }
            Statement::SubgroupBallotFindBit { order, argument, result } => {
                let ballot = self.value(argument)?;
                (result, find_bit(self.f, order, ballot)?)
            }
            _ => return unsupported(format!("the statement {statement:?}")),
        };
        self.define(result, value);
        Ok(())
    }

    fn gather_from_lane(&mut self, mode: GatherMode, value: Value) -> Result<Value> {
        let source = match mode {
            GatherMode::BroadcastFirst => {
                return Ok(each_lane(self.f, value, |f, lane| f.ops().wave_read_lane_first(lane))?);
            }
            GatherMode::QuadBroadcast(index) => {
                let index = self.value(index)?;
                return Ok(each_lane(self.f, value, |f, lane| {
                    f.ops().quad_read_lane_at(lane, index)
                })?);
            }
            GatherMode::QuadSwap(direction) => {
                let kind = match direction {
                    Direction::X => QuadOpKind::ReadAcrossX,
                    Direction::Y => QuadOpKind::ReadAcrossY,
                    Direction::Diagonal => QuadOpKind::ReadAcrossDiagonal,
                };
                return Ok(each_lane(self.f, value, |f, lane| f.ops().quad_op(lane, kind))?);
            }
            GatherMode::Broadcast(index) | GatherMode::Shuffle(index) => self.value(index)?,
            GatherMode::ShuffleDown(distance)
            | GatherMode::ShuffleUp(distance)
            | GatherMode::ShuffleXor(distance) => {
                let distance = self.value(distance)?;
                let distance = self.f.convert(distance, Element::UInt)?;
                let own = self.f.builtins().hlsl_wave_get_lane_index()?;
                match mode {
                    GatherMode::ShuffleDown(_) => self.f.add(own, distance)?,
                    GatherMode::ShuffleUp(_) => self.f.sub(own, distance)?,
                    _ => self.f.xor(own, distance)?,
                }
            }
        };
        Ok(self.f.builtins().hlsl_wave_read_lane_at(value, source)?)
    }
}

fn collective(
    f: &mut Function<'_>,
    op: SubgroupOperation,
    extent: CollectiveOperation,
    value: Value,
) -> Result<Value> {
    use SubgroupOperation as Op;
    let element = type_of(value)?.element();
    let is_unsigned = !element.is_float() && !element.is_signed();
    let sign = if is_unsigned { SignedOpKind::Unsigned } else { SignedOpKind::Signed };
    let reduce = |f: &mut Function<'_>, kind| {
        each_lane(f, value, |f, lane| f.ops().wave_active_op(lane, kind, sign))
    };
    let reduce_bits = |f: &mut Function<'_>, kind| {
        each_lane(f, value, |f, lane| f.ops().wave_active_bit(lane, kind))
    };
    let scan = |f: &mut Function<'_>, kind| {
        each_lane(f, value, |f, lane| f.ops().wave_prefix_op(lane, kind, sign))
    };
    Ok(match (extent, op) {
        (CollectiveOperation::Reduce, Op::All) => f.ops().wave_all_true(value)?,
        (CollectiveOperation::Reduce, Op::Any) => f.ops().wave_any_true(value)?,
        (CollectiveOperation::Reduce, Op::Add) => reduce(f, WaveOpKind::Sum)?,
        (CollectiveOperation::Reduce, Op::Mul) => reduce(f, WaveOpKind::Product)?,
        (CollectiveOperation::Reduce, Op::Min) => reduce(f, WaveOpKind::Min)?,
        (CollectiveOperation::Reduce, Op::Max) => reduce(f, WaveOpKind::Max)?,
        (CollectiveOperation::Reduce, Op::And) => reduce_bits(f, WaveBitOpKind::And)?,
        (CollectiveOperation::Reduce, Op::Or) => reduce_bits(f, WaveBitOpKind::Or)?,
        (CollectiveOperation::Reduce, Op::Xor) => reduce_bits(f, WaveBitOpKind::Xor)?,
        (CollectiveOperation::ExclusiveScan, Op::Add) => scan(f, WaveOpKind::Sum)?,
        (CollectiveOperation::ExclusiveScan, Op::Mul) => scan(f, WaveOpKind::Product)?,
        (CollectiveOperation::InclusiveScan, Op::Add) => {
            let before = scan(f, WaveOpKind::Sum)?;
            f.add(before, value)?
        }
        (CollectiveOperation::InclusiveScan, Op::Mul) => {
            let before = scan(f, WaveOpKind::Product)?;
            f.mul(before, value)?
        }
        _ => return unsupported(format!("a subgroup scan by {op:?}")),
    })
}

/// The lowest or the highest bit that is set in the four words of a ballot.
fn find_bit(f: &mut Function<'_>, order: BallotFindBitOrder, ballot: Value) -> BuildResult {
    let mut words: Vec<(u32, Value)> = (0..).zip(f.members(ballot)?).collect();
    if order == BallotFindBitOrder::Lsb {
        words.reverse();
    }
    // Each word that has a bit replaces the result so far, so the preferred end comes last.
    let mut found = f.convert(u32::MAX, Element::UInt)?;
    for (index, word) in words {
        let position = if order == BallotFindBitOrder::Lsb {
            let from_bottom = f.ops().firstbit_lo(word)?;
            f.add(from_bottom, index * u32::BITS)?
        } else {
            let from_top = f.ops().firstbit_hi(word)?;
            f.sub((index + 1) * u32::BITS - 1, from_top)?
        };
        let is_empty = f.equal(word, 0)?;
        found = f.select(is_empty, found, position)?;
    }
    Ok(found)
}
