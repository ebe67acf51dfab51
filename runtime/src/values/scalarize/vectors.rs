//! Vector instructions, lane by lane.

use smallvec::SmallVec;

use super::Scalarizer;
use crate::ir::{BinaryOp, CastOp, Flags, Inst, IntPredicate, Op, Operands, Type, Value};
use crate::values::parts::{Splitter, as_split};

impl Scalarizer<'_, '_, '_, '_> {
    /// The lanes of any vector. A scalar has one.
    pub(super) fn lanes(&mut self, value: Value) -> Operands {
        if let Some(split) = as_split(self.cursor.body, value) {
            return self.cursor.body.operand_list(split);
        }
        match self.cursor.module.types.vector_len(self.cursor.type_of(value)) {
            Some(len) if self.is_leaf_value(value) || value.is_const() => {
                (0..len).map(|at| self.cursor.extract(value, at)).collect()
            }
            _ => self.leaves(value),
        }
    }

    /// One lane of any vector.
    pub(super) fn lane(&mut self, vector: Value, index: u32) -> Value {
        if let Some(split) = as_split(self.cursor.body, vector) {
            return self.cursor.body.operand(split, index as usize);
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
        let types = &self.cursor.module.types;
        let (len, lane_type) = (types.vector_len(ty).unwrap_or(1) as usize, types.scalar(ty));
        let mut table = SmallVec::<[Value; 16]>::new();
        for &operand in operands {
            match &self.lanes(operand)[..] {
                &[scalar] => table.resize(table.len() + len, scalar),
                lanes => table.extend_from_slice(lanes),
            }
        }
        let (mut row, mut lanes) = (Operands::from_slice(operands), Operands::new());
        for at in 0..len {
            row.iter_mut().enumerate().for_each(|(column, slot)| *slot = table[column * len + at]);
            lanes.push(self.cursor.emit(op, lane_type, flags, &row));
        }
        lanes
    }

    pub(super) fn shuffle(&mut self, inst: Inst, operands: &[Value]) {
        let types = &self.cursor.module.types;
        let (source, ty) = (self.cursor.type_of(operands[0]), self.cursor.body[inst].ty);
        let (len, lane_type) = (types.vector_len(source).unwrap_or(1), types.scalar(ty));
        let mask = self.lanes(operands[2]);
        let lanes = mask.into_iter().map(|pick| match self.cursor.module.as_u64(pick) {
            Some(pick) => self.lane(operands[(pick as u32 / len) as usize], pick as u32 % len),
            None => self.cursor.module.poison(lane_type),
        });
        let lanes: Operands = lanes.collect();
        self.define_lanes(inst, &lanes);
    }

    /// `extractelement` or `insertelement`.
    pub(super) fn lane_access(&mut self, inst: Inst, operands: &[Value]) {
        let (vector, index) = (operands[0], operands[operands.len() - 1]);
        let new_lane = (operands.len() == 3).then(|| operands[1]);
        let module = &*self.cursor.module;
        let len = module.types.vector_len(self.cursor.type_of(vector)).unwrap_or(1);
        let at = match module.as_bits(index) {
            Some(at) if at < len.into() => at as u32,
            None if !module.is_undefined(index) => {
                return self.variable_lane(inst, vector, new_lane, index);
            }
            _ => {
                let poison = self.cursor.module.poison(self.cursor.body[inst].ty);
                return self.cursor.body.replace(inst, poison);
            }
        };
        let is_whole = !vector.is_const() && as_split(self.cursor.body, vector).is_none();
        match new_lane {
            Some(lane) if !self.is_leaf_value(vector) => {
                let mut lanes = self.parts(vector);
                lanes[at as usize] = lane;
                self.split(inst, &lanes);
            }
            None if !is_whole => {
                let lane = self.lane(vector, at);
                self.cursor.body.replace(inst, lane);
            }
            _ => {
                let index = self.cursor.i32(at);
                self.cursor.body.set_operand(inst, operands.len() - 1, index);
            }
        }
    }

    /// Chooses by comparing the index with each lane's, which needs no memory.
    fn variable_lane(&mut self, inst: Inst, vector: Value, new_lane: Option<Value>, index: Value) {
        let mut lanes = self.lanes(vector);
        let index = self.cursor.resize(index, Type::I32, false);
        let mut chosen = lanes[0];
        for (at, lane) in (0_u32..).zip(&mut lanes).skip(usize::from(new_lane.is_none())) {
            let is_here = self.cursor.icmp_imm(IntPredicate::Eq, index, at);
            match new_lane {
                Some(new_lane) => *lane = self.cursor.select(is_here, new_lane, *lane),
                None => chosen = self.cursor.select(is_here, *lane, chosen),
            }
        }
        self.define_lanes(
            inst,
            if new_lane.is_some() { &lanes } else { std::slice::from_ref(&chosen) },
        );
    }

    /// Whether a bitcast's operand and result differ in their number of lanes.
    pub(super) fn changes_lanes(&self, value: Value, to: Type) -> bool {
        let types = &self.cursor.module.types;
        types.vector_len(self.cursor.type_of(value)) != types.vector_len(to)
    }

    /// The lanes of such a bitcast. Lane 0 holds the lowest bits.
    pub(super) fn regroup(&mut self, value: Value, to: Type) -> Operands {
        let source = self.lanes(value);
        let types = &mut self.cursor.module.types;
        let (len, lane_type) = (types.vector_len(to).unwrap_or(1), types.scalar(to));
        let Some(width) = types.bit_width(lane_type) else { return source };
        let source_width = width * len / source.len() as u32;
        let (int, source_int) = (types.int(width), types.int(source_width));
        let cursor = &mut self.cursor;
        let as_int = |lane| match cursor.module.is_undefined(lane) {
            // An undefined lane must not spoil the others that share a result with it.
            true => cursor.module.zero(source_int),
            false => cursor.cast(CastOp::Bitcast, lane, source_int),
        };
        let source: Operands = source.into_iter().map(as_int).collect();
        let lanes = (0..len).map(|lane| {
            let (low, mut bits) = (lane * width, cursor.module.zero(int));
            for at in low / source_width..(low + width).div_ceil(source_width) {
                let start = at * source_width;
                let piece = cursor.binary_imm(
                    BinaryOp::LShr,
                    source[at as usize],
                    low.saturating_sub(start),
                );
                let piece = cursor.resize(piece, int, false);
                let piece = cursor.binary_imm(BinaryOp::Shl, piece, start.saturating_sub(low));
                bits = cursor.binary(BinaryOp::Or, bits, piece);
            }
            cursor.cast(CastOp::Bitcast, bits, lane_type)
        });
        lanes.collect()
    }
}
