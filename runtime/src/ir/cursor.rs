//! [`Cursor`], which inserts instructions at a place in a body.
//!
//! It folds what it can, so a method that returns a [`Value`] may give a constant or one of its own
//! operands: `binary(Add, x, 0)` gives `x`, and inserts nothing. A caller therefore needs no
//! special case for a zero offset or a constant index.

use super::{
    Access, Align, BinaryOp, Block, Body, CallSite, CastOp, Flags, Global, Inst, InstData,
    IntPredicate, Module, Op, Operands, Origin, Position, Type, Value, fold,
};

/// Inserts instructions, in the order of the calls, at one position. It trusts its caller to
/// give operands of the right types.
pub(crate) struct Cursor<'c, 'a> {
    pub module: &'c mut Module<'a>,
    pub body: &'c mut Body,
    pub position: Position,
    /// Given to each new instruction.
    pub origin: Origin,
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// New instructions have no origin until [`Self::origin`] is set.
    pub fn new(module: &'c mut Module<'a>, body: &'c mut Body, position: Position) -> Self {
        Self { module, body, position, origin: Origin::default() }
    }

    /// Inserts before `inst`, with its origin. Do not insert once `inst` is removed.
    pub fn before(module: &'c mut Module<'a>, body: &'c mut Body, inst: Inst) -> Self {
        let origin = body[inst].origin;
        Self { module, body, position: Position::Before(inst), origin }
    }

    /// Inserts before `inst` from now on, with its origin.
    pub fn move_before(&mut self, inst: Inst) {
        self.position = Position::Before(inst);
        self.origin = self.body[inst].origin;
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    pub fn i32(&mut self, value: u32) -> Value {
        self.module.i32(value)
    }

    /// Inserts exactly this instruction.
    #[inline]
    pub fn insert(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Value]) -> Inst {
        self.body.insert(self.position, InstData { op, ty, flags, origin: self.origin }, operands)
    }

    /// Inserts this instruction unless it folds.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Value]) -> Value {
        fold::fold(self.module, self.body, op, ty, operands)
            .unwrap_or_else(|| self.insert(op, ty, flags, operands).into())
    }

    /// What an instruction would fold to.
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        fold::fold(self.module, self.body, op, ty, operands)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), self.type_of(left), Flags::NONE, &[left, right])
    }

    /// An integer operation whose right operand is a constant.
    pub fn binary_imm(&mut self, op: BinaryOp, left: Value, right: impl Into<i128>) -> Value {
        let right = self.module.int(self.type_of(left), right);
        self.binary(op, left, right)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.compare(Op::ICmp(predicate), left, right)
    }

    pub fn icmp_imm(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        right: impl Into<i128>,
    ) -> Value {
        let right = self.module.int(self.type_of(left), right);
        self.icmp(predicate, left, right)
    }

    fn compare(&mut self, op: Op, left: Value, right: Value) -> Value {
        let ty = self.module.types.shaped_like(self.type_of(left), Type::I1);
        self.emit(op, ty, Flags::NONE, &[left, right])
    }

    /// A cast to the value's own type is the value.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        self.emit(Op::Cast(op), ty, Flags::NONE, &[value])
    }

    /// Truncates or extends an integer, as the widths need.
    pub fn resize(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        let types = &self.module.types;
        let narrows = types.bit_width(ty) < types.bit_width(self.type_of(value));
        let op = if narrows {
            CastOp::Trunc
        } else if signed {
            CastOp::SExt
        } else {
            CastOp::ZExt
        };
        self.cast(op, value, ty)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.type_of(if_true), Flags::NONE, &[condition, if_true, if_false])
    }

    /// A lane of a vector, or a member of an array or struct.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        if let Some(member) = self.module.const_member(whole, index.into()) {
            return member;
        }
        let types = &self.module.types;
        let ty = self.type_of(whole);
        let op = if types.is_aggregate(ty) { Op::ExtractValue } else { Op::ExtractElement };
        let member = types.member(ty, index.into()).expect("the value has this member");
        let index = self.i32(index);
        self.emit(op, member, Flags::NONE, &[whole, index])
    }

    /// A vector, array or struct with one member changed.
    pub fn with_member(&mut self, whole: Value, index: u32, member: Value) -> Value {
        let ty = self.type_of(whole);
        let op =
            if self.module.types.is_aggregate(ty) { Op::InsertValue } else { Op::InsertElement };
        let index = self.i32(index);
        self.emit(op, ty, Flags::NONE, &[whole, member, index])
    }

    /// A vector, array or struct of these members.
    pub fn pack(&mut self, ty: Type, members: &[Value]) -> Value {
        if members.iter().all(|member| member.is_const()) {
            return self.module.aggregate(ty, members);
        }
        if let Some(vector) = self.source_vector(members)
            && self.type_of(vector) == ty
        {
            return vector;
        }
        let mut whole = self.module.poison(ty);
        for (index, &member) in members.iter().enumerate() {
            whole = self.with_member(whole, index as u32, member);
        }
        whole
    }

    /// The vector from which these lanes were extracted, in their order.
    fn source_vector(&self, lanes: &[Value]) -> Option<Value> {
        let mut source = None;
        for (index, &lane) in lanes.iter().enumerate() {
            let (extract, Op::ExtractElement) = self.body.definition(lane)? else { return None };
            let vector = self.body.operand(extract, 0);
            let position = self.module.as_u64(self.body.operand(extract, 1))?;
            if position != index as u64 || source.is_some_and(|source| source != vector) {
                return None;
            }
            source = Some(vector);
        }
        source
    }

    pub fn alloca(&mut self, ty: Type, align: Option<Align>) -> Value {
        self.insert(Op::Alloca { ty, align }, Type::PTR, Flags::NONE, &[]).into()
    }

    pub fn load(&mut self, ty: Type, pointer: Value, access: Access) -> Value {
        self.insert(Op::Load(access), ty, Flags::NONE, &[pointer]).into()
    }

    pub fn store(&mut self, value: Value, pointer: Value, access: Access) -> Inst {
        self.insert(Op::Store(access), Type::VOID, Flags::NONE, &[value, pointer])
    }

    /// Always an instruction, also when every operand is a constant.
    pub fn gep(&mut self, element: Type, pointer: Value, indices: &[Value], flags: Flags) -> Value {
        let mut operands = Operands::from_slice(&[pointer]);
        operands.extend_from_slice(indices);
        self.insert(Op::Gep(element), self.type_of(pointer), flags, &operands).into()
    }

    pub fn call(&mut self, callee: Global, args: &[Value]) -> Value {
        let (result, _) = self.module.types.signature(self.module[callee].ty);
        self.insert(Op::Call { callee, site: CallSite::PLAIN }, result, Flags::NONE, args).into()
    }

    /// Inserts a phi at the start of `block`, wherever the cursor is.
    pub fn phi(&mut self, block: Block, ty: Type, incoming: &[(Value, Block)]) -> Inst {
        let operands: Operands = incoming.iter().flat_map(|&(v, from)| [v, from.into()]).collect();
        let data = InstData { op: Op::Phi, ty, flags: Flags::NONE, origin: self.origin };
        self.body.insert(self.body.start_of(block), data, &operands)
    }

    pub fn jump(&mut self, target: Block) -> Inst {
        self.insert(Op::Br, Type::VOID, Flags::NONE, &[target.into()])
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.insert(Op::Br, Type::VOID, Flags::NONE, &[condition, if_true.into(), if_false.into()])
    }
}
