//! Instructions on arrays and structs, leaf by leaf.

use super::scalarizer::Scalarizer;
use crate::ir::{Flags, Inst, Op, Operands, TypeData, Value};
use crate::pass::Users;
use crate::values::parts::{Splitter, as_split};

impl Scalarizer<'_, '_, '_, '_> {
    pub(super) fn select_aggregate(&mut self, inst: Inst, operands: &[Value]) {
        let condition = operands[0];
        let if_true = self.leaves(operands[1]);
        let if_false = self.leaves(operands[2]);
        let mut leaves = Operands::new();
        for (if_true, if_false) in if_true.into_iter().zip(if_false) {
            leaves.push(self.cursor.select(condition, if_true, if_false));
        }
        self.split(inst, &leaves);
    }

    pub(super) fn freeze_aggregate(&mut self, inst: Inst, operand: Value) {
        let mut leaves = self.leaves(operand);
        for leaf in &mut leaves {
            let ty = self.cursor.type_of(*leaf);
            *leaf = self.cursor.emit(Op::Freeze, ty, Flags::NONE, &[*leaf]);
        }
        self.split(inst, &leaves);
    }

    pub(super) fn extract_value(&mut self, inst: Inst, aggregate: Value, indices: &[Value]) {
        let stays_whole = !aggregate.is_const() && as_split(self.cursor.body, aggregate).is_none();
        if stays_whole {
            self.keep_whole(inst);
            return;
        }
        let Some(start) = self.first_leaf(aggregate, indices) else {
            self.keep_whole(inst);
            return;
        };
        let holder = self.holder(aggregate);
        let end = start + self.leaf_counts.of(self.cursor.body[inst].ty);
        let leaves: Operands =
            (start..end).map(|index| self.cursor.body.operand(holder, index)).collect();
        self.define(inst, &leaves);
    }

    pub(super) fn insert_value(
        &mut self,
        inst: Inst,
        aggregate: Value,
        member: Value,
        indices: &[Value],
    ) {
        let Some(start) = self.first_leaf(aggregate, indices) else {
            self.keep_whole(inst);
            return;
        };
        let holder = self.holder(aggregate);
        let member = self.leaves(member);
        if self.next_insertions.get(&holder) == Some(&inst) {
            // Copying the leaves for each link would make a chain that fills an array quadratic.
            self.split(inst, &[]);
            self.cursor.body.move_operands(holder, inst);
        } else {
            let leaves = self.cursor.body.operand_list(holder);
            self.split(inst, &leaves);
        }
        for (index, leaf) in (start..).zip(member) {
            self.cursor.body.set_operand(inst, index, leaf);
        }
    }

    /// Fills in [`Scalarizer::next_insertions`].
    pub(super) fn find_insertion_chains(&mut self, insts: &[Inst]) {
        let body = &*self.cursor.body;
        let is_insertion = |inst: Inst| body[inst].op == Op::InsertValue;
        if !insts.iter().copied().any(is_insertion) {
            return;
        }
        let users = Users::among(body, insts.iter().copied());
        for &inst in insts {
            if is_insertion(inst)
                && let &[next] = users.of(inst)
                && is_insertion(next)
                && body.operand(next, 0) == inst.into()
            {
                self.next_insertions.insert(inst, next);
            }
        }
    }

    /// Where a member's leaves start among those of `aggregate`. `None` if it is inside a leaf.
    fn first_leaf(&self, aggregate: Value, indices: &[Value]) -> Option<usize> {
        let module = &*self.cursor.module;
        let mut ty = self.cursor.type_of(aggregate);
        let mut first = 0;
        for &index in indices {
            if self.is_leaf(ty) {
                return None;
            }
            let index = module.as_u64(index)?;
            let member = module.types.member(ty, index)?;
            first += match &module.types[ty] {
                TypeData::Struct { fields, .. } => {
                    let earlier = &fields[..index as usize];
                    earlier.iter().map(|&field| self.leaf_counts.of(field)).sum()
                }
                _ => self.leaf_counts.of(member) * index as usize,
            };
            ty = member;
        }
        Some(first)
    }
}
