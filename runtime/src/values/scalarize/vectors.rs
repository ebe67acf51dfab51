//! Vector instructions, lane by lane.

use smallvec::SmallVec;

use super::scalarizer::Scalarizer;
use crate::ir::{BinaryOp, CastOp, Cursor, Flags, Inst, IntPredicate, Op, Operands, Type, Value};
use crate::values::parts::{Splitter, as_split};

/// The index of an `extractelement` or `insertelement`.
enum LaneIndex {
    Constant(u32),
    Variable,
    /// It is undefined or out of range, so the result is poison.
    Invalid,
}

impl Scalarizer<'_, '_, '_, '_> {
    /// The lanes of any vector. A scalar has one.
    pub(super) fn lanes(&mut self, value: Value) -> Operands {
        if let Some(holder) = as_split(self.cursor.body, value) {
            return self.cursor.body.operand_list(holder);
        }
        match self.cursor.module.types.vector_len(self.cursor.type_of(value)) {
            Some(len) if self.is_leaf_value(value) || value.is_const() => {
                (0..len).map(|index| self.cursor.extract(value, index)).collect()
            }
            _ => self.leaves(value),
        }
    }

    /// One lane of any vector.
    pub(super) fn lane(&mut self, vector: Value, index: u32) -> Value {
        if let Some(holder) = as_split(self.cursor.body, vector) {
            return self.cursor.body.operand(holder, index as usize);
        }
        if vector.is_const() || self.is_leaf_value(vector) {
            return self.cursor.extract(vector, index);
        }
        let holder = self.holder(vector);
        self.cursor.body.operand(holder, index as usize)
    }

    /// A scalar or vector with these lanes.
    pub(super) fn join_lanes(&mut self, ty: Type, lanes: &[Value]) -> Value {
        match self.cursor.module.types.vector_len(ty) {
            None => lanes[0],
            Some(_) if self.is_leaf(ty) => self.cursor.pack(ty, lanes),
            Some(_) => self.hold(ty, lanes).into(),
        }
    }

    /// Gives an instruction's result these lanes.
    pub(super) fn define_lanes(&mut self, inst: Inst, lanes: &[Value]) {
        let ty = self.cursor.body[inst].ty;
        if self.is_leaf(ty) {
            let value = self.join_lanes(ty, lanes);
            self.cursor.body.replace(inst, value);
        } else {
            self.split(inst, lanes);
        }
    }

    /// Does an operation on each lane. A scalar operand serves them all.
    pub(super) fn lanewise(
        &mut self,
        op: Op,
        ty: Type,
        flags: Flags,
        operands: &[Value],
    ) -> Operands {
        let len = self.lane_count(ty) as usize;
        let lane_type = self.cursor.module.types.scalar(ty);

        // This holds the lanes of the first operand, then those of the second, and so on.
        let mut inputs = SmallVec::<[Value; 16]>::new();
        for &operand in operands {
            match &self.lanes(operand)[..] {
                &[scalar] => inputs.resize(inputs.len() + len, scalar),
                lanes => inputs.extend_from_slice(lanes),
            }
        }

        let mut lane_operands = Operands::from_slice(operands);
        let mut results = Operands::new();
        for lane in 0..len {
            for (index, operand) in lane_operands.iter_mut().enumerate() {
                *operand = inputs[index * len + lane];
            }
            results.push(self.cursor.emit(op, lane_type, flags, &lane_operands));
        }
        results
    }

    pub(super) fn shuffle(&mut self, inst: Inst, operands: &[Value]) {
        let source_len = self.lane_count(self.cursor.type_of(operands[0]));
        let lane_type = self.cursor.module.types.scalar(self.cursor.body[inst].ty);
        let mut lanes = Operands::new();
        for index in self.lanes(operands[2]) {
            let lane = match self.cursor.module.as_u64(index) {
                Some(index) => {
                    let source = operands[(index as u32 / source_len) as usize];
                    self.lane(source, index as u32 % source_len)
                }
                None => self.cursor.module.poison(lane_type),
            };
            lanes.push(lane);
        }
        self.define_lanes(inst, &lanes);
    }

    pub(super) fn extract_element(&mut self, inst: Inst, vector: Value, index: Value) {
        let stays_whole = !vector.is_const() && as_split(self.cursor.body, vector).is_none();
        match self.lane_index(vector, index) {
            LaneIndex::Constant(index) if stays_whole => self.set_lane_index(inst, 1, index),
            LaneIndex::Constant(index) => {
                let lane = self.lane(vector, index);
                self.cursor.body.replace(inst, lane);
            }
            // Comparing the index with that of each lane needs no memory.
            LaneIndex::Variable => {
                let lanes = self.lanes(vector);
                let index = self.cursor.resize(index, Type::I32, false);
                let mut chosen = lanes[0];
                for (position, &lane) in (0_u32..).zip(&lanes).skip(1) {
                    let is_chosen = self.cursor.icmp_imm(IntPredicate::Eq, index, position);
                    chosen = self.cursor.select(is_chosen, lane, chosen);
                }
                self.cursor.body.replace(inst, chosen);
            }
            LaneIndex::Invalid => self.replace_by_poison(inst),
        }
    }

    pub(super) fn insert_element(&mut self, inst: Inst, vector: Value, new: Value, index: Value) {
        match self.lane_index(vector, index) {
            LaneIndex::Constant(index) if self.is_leaf_value(vector) => {
                self.set_lane_index(inst, 2, index);
            }
            LaneIndex::Constant(index) => {
                let mut lanes = self.parts(vector);
                lanes[index as usize] = new;
                self.split(inst, &lanes);
            }
            LaneIndex::Variable => {
                let mut lanes = self.lanes(vector);
                let index = self.cursor.resize(index, Type::I32, false);
                for (position, lane) in (0_u32..).zip(&mut lanes) {
                    let is_chosen = self.cursor.icmp_imm(IntPredicate::Eq, index, position);
                    *lane = self.cursor.select(is_chosen, new, *lane);
                }
                self.define_lanes(inst, &lanes);
            }
            LaneIndex::Invalid => self.replace_by_poison(inst),
        }
    }

    fn lane_index(&self, vector: Value, index: Value) -> LaneIndex {
        let len = self.lane_count(self.cursor.type_of(vector));
        match self.cursor.module.as_bits(index) {
            Some(index) if index < len.into() => LaneIndex::Constant(index as u32),
            None if !self.cursor.module.is_undefined(index) => LaneIndex::Variable,
            _ => LaneIndex::Invalid,
        }
    }

    /// Makes a constant lane index an `i32`, whatever its type was.
    fn set_lane_index(&mut self, inst: Inst, operand: usize, index: u32) {
        let index = self.cursor.i32(index);
        self.cursor.body.set_operand(inst, operand, index);
    }

    fn replace_by_poison(&mut self, inst: Inst) {
        let poison = self.cursor.module.poison(self.cursor.body[inst].ty);
        self.cursor.body.replace(inst, poison);
    }

    fn lane_count(&self, ty: Type) -> u32 {
        self.cursor.module.types.vector_len(ty).unwrap_or(1)
    }

    /// Whether a bitcast's operand and result differ in their number of lanes.
    pub(super) fn changes_lane_count(&self, value: Value, to: Type) -> bool {
        let types = &self.cursor.module.types;
        types.vector_len(self.cursor.type_of(value)) != types.vector_len(to)
    }

    /// The lanes of a bitcast that changes their number. Lane 0 holds the lowest bits.
    pub(super) fn regroup_lanes(&mut self, value: Value, to: Type) -> Operands {
        let mut sources = self.lanes(value);
        let len = self.lane_count(to);
        let cursor = &mut self.cursor;
        let lane_type = cursor.module.types.scalar(to);
        let Some(width) = cursor.module.types.bit_width(lane_type) else { return sources };

        let source_width = width * len / sources.len() as u32;
        let source_type = cursor.module.types.int(source_width);
        for source in &mut sources {
            *source = if cursor.module.is_undefined(*source) {
                // An undefined lane must not spoil the others that share a result with it.
                cursor.module.zero(source_type)
            } else {
                cursor.cast(CastOp::Bitcast, *source, source_type)
            };
        }

        let mut lanes = Operands::new();
        for lane in 0..len {
            let bits = bit_range(cursor, &sources, source_width, lane * width, width);
            lanes.push(cursor.cast(CastOp::Bitcast, bits, lane_type));
        }
        lanes
    }
}

/// The `width` bits from bit `start` on, in a row of integers that each have `source_width` bits.
fn bit_range(
    cursor: &mut Cursor<'_, '_>,
    sources: &[Value],
    source_width: u32,
    start: u32,
    width: u32,
) -> Value {
    let ty = cursor.module.types.int(width);
    let mut bits = cursor.module.zero(ty);
    for index in start / source_width..(start + width).div_ceil(source_width) {
        let source = sources[index as usize];
        let source_start = index * source_width;
        let piece = cursor.binary_imm(BinaryOp::LShr, source, start.saturating_sub(source_start));
        let piece = cursor.resize(piece, ty, false);
        let piece = cursor.binary_imm(BinaryOp::Shl, piece, source_start.saturating_sub(start));
        bits = cursor.binary(BinaryOp::Or, bits, piece);
    }
    bits
}
