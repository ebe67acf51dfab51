//! The state of the pass, and the conversions between a whole value and its leaves.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::leaf_counts::LeafCounts;
use crate::ir::{Cursor, Inst, Operands, Type, Value};
use crate::pass::Context;
use crate::values::parts::{PartTypes, SplitState, Splitter, as_split};

pub(super) struct Scalarizer<'s, 'c, 'a, 'x> {
    pub cursor: Cursor<'c, 'a>,
    pub cx: &'s mut Context<'x>,
    pub leaf_counts: &'s mut LeafCounts,
    /// Maps an `insertvalue` to the next one in its chain, if that is its only user.
    pub next_insertions: FxHashMap<Inst, Inst>,
    state: SplitState,
}

impl<'c, 'a> Splitter<'c, 'a> for Scalarizer<'_, 'c, 'a, '_> {
    fn cursor(&mut self) -> &mut Cursor<'c, 'a> {
        &mut self.cursor
    }

    fn state(&mut self) -> &mut SplitState {
        &mut self.state
    }

    fn take_apart(&mut self, whole: Value) -> Operands {
        let mut leaves = Operands::new();
        self.extract_leaves(whole, &mut leaves);
        leaves
    }
}

impl<'s, 'c, 'a, 'x> Scalarizer<'s, 'c, 'a, 'x> {
    pub fn new(
        cursor: Cursor<'c, 'a>,
        cx: &'s mut Context<'x>,
        leaf_counts: &'s mut LeafCounts,
    ) -> Self {
        Self {
            cursor,
            cx,
            leaf_counts,
            next_insertions: FxHashMap::default(),
            state: SplitState::default(),
        }
    }

    #[inline]
    pub fn is_leaf(&self, ty: Type) -> bool {
        self.leaf_counts.is_leaf(ty)
    }

    #[inline]
    pub fn is_leaf_value(&self, value: Value) -> bool {
        self.is_leaf(self.cursor.type_of(value))
    }

    /// The leaves of any value.
    pub fn leaves(&mut self, value: Value) -> Operands {
        if self.is_leaf_value(value) { Operands::from_slice(&[value]) } else { self.parts(value) }
    }

    /// Gives an instruction's result these leaves.
    pub fn define(&mut self, inst: Inst, leaves: &[Value]) {
        if self.is_leaf(self.cursor.body[inst].ty) {
            self.cursor.body.replace(inst, leaves[0]);
        } else {
            self.split(inst, leaves);
        }
    }

    /// Calls `visit` with each leaf's type and its offset in memory.
    pub fn visit_leaves(&self, ty: Type, offset: u64, visit: &mut impl FnMut(Type, u64)) {
        if self.is_leaf(ty) {
            visit(ty, offset);
            return;
        }
        for (index, member) in self.members(ty) {
            let member_offset = self.cursor.module.types.member_offset(ty, index.into());
            self.visit_leaves(member, offset.saturating_add(member_offset), visit);
        }
    }

    pub fn leaf_types(&self, ty: Type) -> PartTypes {
        let mut types = PartTypes::new();
        self.visit_leaves(ty, 0, &mut |leaf, _| types.push(leaf));
        types
    }

    /// Leaves an instruction as it is, and builds those of its operands that are split.
    pub fn keep_whole(&mut self, inst: Inst) {
        for (index, operand) in self.cursor.body.operand_list(inst).into_iter().enumerate() {
            let whole = self.whole(operand);
            self.cursor.body.set_operand(inst, index, whole);
        }
    }

    /// The value itself, or if it is split a whole one that is built at the cursor.
    #[inline]
    pub fn whole(&mut self, value: Value) -> Value {
        let Some(holder) = as_split(self.cursor.body, value) else { return value };
        let mut leaves = self.cursor.body.operand_list(holder).into_iter();
        self.build(self.cursor.body[holder].ty, &mut leaves)
    }

    /// Builds a value from as many of `leaves` as its type has.
    fn build(&mut self, ty: Type, leaves: &mut impl Iterator<Item = Value>) -> Value {
        if self.is_leaf(ty) {
            return leaves.next().expect("there is a value for each leaf");
        }
        let members = self.members(ty);
        let values: Operands =
            members.iter().map(|&(_, member)| self.build(member, leaves)).collect();
        if self.cursor.module.types.member_count(ty) == Some(values.len() as u64) {
            return self.cursor.pack(ty, &values);
        }

        // The members without leaves are empty, so they need no value.
        let mut whole = self.cursor.module.poison(ty);
        for ((index, _), value) in members.into_iter().zip(values) {
            whole = self.cursor.with_member(whole, index, value);
        }
        whole
    }

    fn extract_leaves(&mut self, value: Value, leaves: &mut Operands) {
        if self.is_leaf_value(value) {
            leaves.push(value);
            return;
        }
        for (index, _) in self.members(self.cursor.type_of(value)) {
            let member = self.cursor.extract(value, index);
            self.extract_leaves(member, leaves);
        }
    }

    /// The members of a type that have leaves, each with its index.
    fn members(&self, ty: Type) -> SmallVec<[(u32, Type); 4]> {
        let types = &self.cursor.module.types;
        let mut members = SmallVec::new();
        // An array of empty structs can be too long to walk.
        if self.leaf_counts.of(ty) == 0 {
            return members;
        }
        for index in 0..types.member_count(ty).unwrap_or(0) {
            if let Some(member) = types.member(ty, index)
                && self.leaf_counts.of(member) > 0
            {
                members.push((index as u32, member));
            }
        }
        members
    }
}
