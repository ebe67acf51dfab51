//! The output module: as much of LLVM 3.7 as DXIL needs, with typed pointers.
//!
//! It is valid by construction, so the writers only walk it. Everything in it is used. Types,
//! constants and metadata are interned, and each comes after its parts. Only a phi or a branch
//! refers to something that comes later.
//!
//! It is never edited, only appended to. So all instructions are in one list, a function's body is
//! a range of that list, and a block is the run of instructions up to a terminator.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{BinaryOp, Flags, FloatPredicate, IntPredicate};

/// An operand of a metadata node, where `None` is `null`.
pub(super) type MetaOperand = Option<MetaId>;

macro_rules! ids {
    ($($id:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(super) struct $id(u32);
        entity_impl!($id);
    )*};
}
ids!(TypeId, ConstantId, VariableId, FunctionId, InstId, BlockId, MetaId);

type Interner<T> = IndexSet<T, FxBuildHasher>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Void,
    Int(u32),
    Half,
    Float,
    Double,
    Pointer { pointee: TypeId, space: u32 },
    Array { len: u64, element: TypeId },
    Vector { len: u32, element: TypeId },
    Struct { name: Option<String>, fields: Vec<TypeId> },
    Function { result: TypeId, params: Vec<TypeId> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Constant {
    Undef,
    /// The only form that a zero of any type takes.
    Zero,
    /// Sign-extended from the type's width.
    Int(i64),
    /// The bits, in the type's own format.
    Float(u64),
    Aggregate(Vec<ConstantId>),
    /// The address of a variable or a function, as a pointer of any type.
    Bitcast(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Variable(VariableId),
    Function(FunctionId),
    Constant(ConstantId),
    Param(FunctionId, u32),
    Inst(InstId),
}

#[derive(Debug)]
pub(super) struct Variable {
    pub name: Vec<u8>,
    pub content: TypeId,
    pub pointer: TypeId,
    pub space: u32,
    pub linkage: Keyword,
    pub initializer: Option<ConstantId>,
    pub is_constant: bool,
    pub align: u32,
}

#[derive(Debug)]
pub(super) struct Function {
    pub name: Vec<u8>,
    pub signature: TypeId,
    pub pointer: TypeId,
    /// An index into [`Module::attributes`].
    pub attributes: Option<usize>,
    /// Its part of [`Module::insts`], which is empty for a declaration.
    pub body: Range<usize>,
    pub is_internal: bool,
}

impl Function {
    pub fn is_declaration(&self) -> bool {
        self.body.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Attribute {
    Known(Keyword),
    Text { key: &'static str, value: &'static str },
}

/// A keyword of the text, with the number that stands for it in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Keyword {
    pub text: &'static str,
    pub number: u8,
}

impl Keyword {
    pub const fn new(text: &'static str, number: u8) -> Self {
        Self { text, number }
    }
}

/// The metadata that an instruction can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attachment {
    Precise,
    ControlFlowHints,
    Loop,
    NonUniform,
}

impl Attachment {
    pub const ALL: [Self; 4] =
        [Self::Precise, Self::ControlFlowHints, Self::Loop, Self::NonUniform];

    pub fn name(self) -> &'static str {
        match self {
            Self::Precise => "dx.precise",
            Self::ControlFlowHints => "dx.controlflow.hints",
            Self::Loop => "llvm.loop",
            Self::NonUniform => "dx.nonuniform",
        }
    }
}

#[derive(Debug)]
pub(super) struct Inst {
    pub ty: TypeId,
    pub op: Op,
}

/// What an instruction does. Of its `flags`, only those that LLVM 3.7 has are written.
#[derive(Debug)]
pub(super) enum Op {
    Binary { op: BinaryOp, flags: Flags, left: Value, right: Value },
    IntCompare { predicate: IntPredicate, left: Value, right: Value },
    FloatCompare { predicate: FloatPredicate, flags: Flags, left: Value, right: Value },
    Cast { op: Keyword, value: Value },
    Select { condition: Value, if_true: Value, if_false: Value },
    ExtractValue { aggregate: Value, field: u32 },
    ExtractElement { vector: Value, lane: Value },
    InsertElement { vector: Value, element: Value, lane: Value },
    ShuffleVector { left: Value, right: Value, mask: Value },
    Phi { inputs: Vec<(Value, BlockId)> },
    Call { callee: FunctionId, args: Vec<Value>, opcode: Option<u32> },
    Alloca { content: TypeId, count: ConstantId, align: u32 },
    GetElementPtr { inbounds: bool, base: Value, indices: Vec<Value> },
    Load { pointer: Value, align: u32, volatile: bool },
    Store { pointer: Value, value: Value, align: u32, volatile: bool },
    AtomicRmw { op: Keyword, pointer: Value, value: Value },
    CmpXchg { pointer: Value, expected: Value, new: Value },
    Jump { to: BlockId },
    Branch { condition: Value, if_true: BlockId, if_false: BlockId },
    Switch { value: Value, default: BlockId, cases: Vec<(ConstantId, BlockId)> },
    Return { value: Option<Value> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meta {
    String(Vec<u8>),
    Value(Value),
    Node(Vec<Option<MetaId>>),
    /// A distinct node whose first operand is itself, as a loop's hints are. `operands` follow
    /// that one. `identity` keeps two such nodes with equal operands from being interned as one.
    SelfNode {
        identity: u32,
        operands: Vec<Option<MetaId>>,
    },
}

#[derive(Debug, Default)]
pub(super) struct Module {
    pub layout: &'static str,
    pub types: Interner<Type>,
    pub constants: Interner<(TypeId, Constant)>,
    pub attributes: Interner<Vec<Attribute>>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub functions: PrimaryMap<FunctionId, Function>,
    /// The bodies, each in order. A block ends at each terminator, and blocks count from 0 in
    /// each function.
    pub insts: PrimaryMap<InstId, Inst>,
    /// The metadata of the instructions that have any.
    pub attachments: FxHashMap<InstId, Vec<(Attachment, MetaId)>>,
    pub metadata: Interner<Meta>,
    pub named_metadata: Vec<(&'static str, Vec<MetaId>)>,
}

impl Op {
    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Self::Jump { .. } | Self::Branch { .. } | Self::Switch { .. } | Self::Return { .. }
        )
    }
}

impl Module {
    pub fn intern_type(&mut self, ty: Type) -> TypeId {
        TypeId::new(self.types.insert_full(ty).0)
    }

    pub fn pointer_to(&mut self, pointee: TypeId, space: u32) -> TypeId {
        self.intern_type(Type::Pointer { pointee, space })
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }

    pub fn intern_constant(&mut self, ty: TypeId, constant: Constant) -> ConstantId {
        let is_zero = match &constant {
            Constant::Int(0) | Constant::Float(0) => true,
            Constant::Aggregate(parts) => {
                parts.iter().all(|&part| *self.constant(part) == Constant::Zero)
            }
            _ => false,
        };
        let constant = if is_zero { Constant::Zero } else { constant };
        ConstantId::new(self.constants.insert_full((ty, constant)).0)
    }

    /// The integer with the low `width` bits of `bits`.
    pub fn int(&mut self, width: u32, bits: u64) -> ConstantId {
        let ty = self.intern_type(Type::Int(width));
        let unused_bits = 64 - width;
        self.intern_constant(ty, Constant::Int((bits << unused_bits).cast_signed() >> unused_bits))
    }

    pub fn constant(&self, id: ConstantId) -> &Constant {
        &self.constants[id.index()].1
    }

    pub fn meta_value(&mut self, value: Value) -> MetaOperand {
        Some(self.intern_meta(Meta::Value(value)))
    }

    pub fn meta_int(&mut self, width: u32, bits: u64) -> MetaOperand {
        let constant = self.int(width, bits);
        self.meta_value(Value::Constant(constant))
    }

    pub fn meta_i32(&mut self, number: u32) -> MetaOperand {
        self.meta_int(32, number.into())
    }

    pub fn meta_string(&mut self, bytes: &[u8]) -> MetaOperand {
        Some(self.intern_meta(Meta::String(bytes.into())))
    }

    /// DXIL has `null` in place of an empty node.
    pub fn meta_node(&mut self, items: Vec<MetaOperand>) -> MetaOperand {
        if items.is_empty() {
            return None;
        }
        Some(self.intern_meta(Meta::Node(items)))
    }

    pub fn meta_i32s(&mut self, numbers: &[u32]) -> MetaOperand {
        let items = numbers.iter().map(|&number| self.meta_i32(number)).collect();
        self.meta_node(items)
    }

    /// A node in which each key is followed by its value.
    pub fn meta_tags(&mut self, tags: Vec<(u32, MetaOperand)>) -> MetaOperand {
        let mut items = Vec::new();
        for (key, value) in tags {
            items.push(self.meta_i32(key));
            items.push(value);
        }
        self.meta_node(items)
    }

    /// Adds a named list of the nodes that are not `null`, if there are any.
    pub fn add_named_metadata(
        &mut self,
        name: &'static str,
        nodes: impl IntoIterator<Item = MetaOperand>,
    ) {
        let nodes: Vec<_> = nodes.into_iter().flatten().collect();
        if !nodes.is_empty() {
            self.named_metadata.push((name, nodes));
        }
    }

    pub fn intern_meta(&mut self, meta: Meta) -> MetaId {
        MetaId::new(self.metadata.insert_full(meta).0)
    }

    pub fn attribute_group(&mut self, attributes: Vec<Attribute>) -> Option<usize> {
        if attributes.is_empty() {
            return None;
        }
        let (index, _) = self.attributes.insert_full(attributes);
        Some(index)
    }

    pub fn add_function(
        &mut self,
        name: Vec<u8>,
        result: TypeId,
        params: Vec<TypeId>,
        attributes: Vec<Attribute>,
    ) -> FunctionId {
        let signature = self.intern_type(Type::Function { result, params });
        let pointer = self.pointer_to(signature, 0);
        let attributes = self.attribute_group(attributes);
        self.functions.push(Function {
            name,
            signature,
            pointer,
            attributes,
            body: 0..0,
            is_internal: false,
        })
    }

    /// Appends an instruction to the function that is being written.
    pub fn push(&mut self, ty: TypeId, op: Op) -> Value {
        Value::Inst(self.insts.push(Inst { ty, op }))
    }

    pub fn push_with_attachments(
        &mut self,
        ty: TypeId,
        op: Op,
        attachments: Vec<(Attachment, MetaId)>,
    ) -> Value {
        let id = self.insts.push(Inst { ty, op });
        if !attachments.is_empty() {
            self.attachments.insert(id, attachments);
        }
        Value::Inst(id)
    }

    pub fn attachments_of(&self, inst: InstId) -> &[(Attachment, MetaId)] {
        self.attachments.get(&inst).map_or(&[], Vec::as_slice)
    }

    pub fn body(&self, function: FunctionId) -> impl Iterator<Item = (InstId, &Inst)> + Clone {
        self.functions[function].body.clone().map(InstId::new).map(|id| (id, &self.insts[id]))
    }

    pub fn definitions(&self) -> impl Iterator<Item = FunctionId> {
        self.functions.keys().filter(|&id| !self.functions[id].is_declaration())
    }

    /// The types of a function's result and parameters.
    pub fn signature(&self, function: FunctionId) -> (TypeId, &[TypeId]) {
        match self.ty(self.functions[function].signature) {
            Type::Function { result, params } => (*result, params),
            _ => unreachable!("`add_function` makes the signature"),
        }
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        match value {
            Value::Variable(id) => self.variables[id].pointer,
            Value::Function(id) => self.functions[id].pointer,
            Value::Constant(id) => self.constants[id.index()].0,
            Value::Param(function, index) => self.signature(function).1[index as usize],
            Value::Inst(id) => self.insts[id].ty,
        }
    }

    /// The type that a pointer points at, and its address space.
    pub fn pointee(&self, pointer: Value) -> (TypeId, u32) {
        match *self.ty(self.type_of(pointer)) {
            Type::Pointer { pointee, space } => (pointee, space),
            _ => unreachable!("only pointers are dereferenced"),
        }
    }

    pub fn has_result(&self, inst: &Inst) -> bool {
        *self.ty(inst.ty) != Type::Void
    }
}
