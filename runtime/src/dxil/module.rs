//! The prepared module: as much of LLVM 3.7 as DXIL needs, with typed pointers.
//!
//! It is valid by construction, so the writers only walk it. Everything in it is used. A type or a
//! constant comes after its parts, and only a phi or a branch refers to what comes later.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// An operand of a metadata node, where `None` is `null`.
pub(super) type Item = Option<MetaId>;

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
    pub(super) name: Vec<u8>,
    pub(super) content: TypeId,
    pub(super) pointer: TypeId,
    pub(super) space: u32,
    pub(super) linkage: Word,
    pub(super) initializer: Option<ConstantId>,
    pub(super) is_constant: bool,
    pub(super) align: u32,
}

#[derive(Debug)]
pub(super) struct Function {
    pub(super) name: Vec<u8>,
    pub(super) signature: TypeId,
    pub(super) pointer: TypeId,
    /// An index into [`Module::attributes`].
    pub(super) attributes: Option<usize>,
    /// Its part of [`Module::insts`], which is empty for a declaration.
    pub(super) body: Range<usize>,
    pub(super) is_internal: bool,
}

impl Function {
    pub(super) fn is_declaration(&self) -> bool {
        self.body.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Attribute {
    Known(Word),
    Text { key: &'static str, value: &'static str },
}

/// A keyword of the text, with the number that stands for it in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Word(pub(super) &'static str, pub(super) u8);

/// The metadata that an instruction can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attachment {
    Precise,
    ControlFlowHints,
    Loop,
    NonUniform,
}

impl Attachment {
    pub(super) const ALL: [Self; 4] =
        [Self::Precise, Self::ControlFlowHints, Self::Loop, Self::NonUniform];

    pub(super) fn name(self) -> &'static str {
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
    pub(super) ty: TypeId,
    pub(super) op: Op,
    pub(super) attachments: Vec<(Attachment, MetaId)>,
}

/// What an instruction does. The number of each of the `flags` is a mask.
#[derive(Debug)]
pub(super) enum Op {
    Binary { op: Word, flags: Vec<Word>, left: Value, right: Value },
    Compare { predicate: Word, flags: Vec<Word>, left: Value, right: Value },
    Cast { op: Word, value: Value },
    Select { condition: Value, if_true: Value, if_false: Value },
    ExtractValue { aggregate: Value, field: u32 },
    ExtractElement { vector: Value, lane: Value },
    InsertElement { vector: Value, element: Value, lane: Value },
    ShuffleVector { left: Value, right: Value, mask: Value },
    Phi { inputs: Vec<(Value, BlockId)> },
    Call { callee: FunctionId, args: Vec<Value>, op_name: Option<String> },
    Alloca { content: TypeId, count: ConstantId, align: u32 },
    GetElementPtr { inbounds: bool, base: Value, indices: Vec<Value> },
    Load { pointer: Value, align: u32, volatile: bool },
    Store { pointer: Value, value: Value, align: u32, volatile: bool },
    AtomicRmw { op: Word, pointer: Value, value: Value },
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
    /// A distinct node: its first operand is itself, and these follow. Two that have the same
    /// operands are one node unless their `identity` differs.
    SelfNode {
        identity: u32,
        operands: Vec<Option<MetaId>>,
    },
}

#[derive(Debug, Default)]
pub(super) struct Module {
    pub(super) layout: &'static str,
    pub(super) types: Interner<Type>,
    pub(super) constants: Interner<(TypeId, Constant)>,
    pub(super) attributes: Interner<Vec<Attribute>>,
    pub(super) variables: PrimaryMap<VariableId, Variable>,
    pub(super) functions: PrimaryMap<FunctionId, Function>,
    /// The bodies, each in order. A block ends at each terminator, and blocks count from 0 in
    /// each function.
    pub(super) insts: PrimaryMap<InstId, Inst>,
    pub(super) metadata: Interner<Meta>,
    pub(super) named_metadata: Vec<(&'static str, Vec<MetaId>)>,
}

impl Op {
    pub(super) fn ends_block(&self) -> bool {
        matches!(
            self,
            Self::Jump { .. } | Self::Branch { .. } | Self::Switch { .. } | Self::Return { .. }
        )
    }
}

impl Module {
    pub(super) fn intern_type(&mut self, ty: Type) -> TypeId {
        TypeId::new(self.types.insert_full(ty).0)
    }

    pub(super) fn pointer_to(&mut self, pointee: TypeId, space: u32) -> TypeId {
        self.intern_type(Type::Pointer { pointee, space })
    }

    pub(super) fn ty(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }

    pub(super) fn intern_constant(&mut self, ty: TypeId, constant: Constant) -> ConstantId {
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
    pub(super) fn int(&mut self, width: u32, bits: u64) -> ConstantId {
        let ty = self.intern_type(Type::Int(width));
        let spare = 64 - width;
        self.intern_constant(ty, Constant::Int((bits << spare).cast_signed() >> spare))
    }

    pub(super) fn constant(&self, id: ConstantId) -> &Constant {
        &self.constants[id.index()].1
    }

    pub(super) fn value(&mut self, value: Value) -> Item {
        Some(self.intern_meta(Meta::Value(value)))
    }

    pub(super) fn sized(&mut self, width: u32, bits: u64) -> Item {
        let constant = self.int(width, bits);
        self.value(Value::Constant(constant))
    }

    pub(super) fn number(&mut self, number: u32) -> Item {
        self.sized(32, number.into())
    }

    pub(super) fn string(&mut self, bytes: &[u8]) -> Item {
        Some(self.intern_meta(Meta::String(bytes.into())))
    }

    /// DXIL has `null` in place of an empty node.
    pub(super) fn node(&mut self, items: Vec<Item>) -> Item {
        (!items.is_empty()).then(|| self.intern_meta(Meta::Node(items)))
    }

    pub(super) fn numbers(&mut self, numbers: &[u32]) -> Item {
        let items = numbers.iter().map(|&number| self.number(number)).collect();
        self.node(items)
    }

    /// A node in which each key is followed by its value.
    pub(super) fn tags(&mut self, tags: Vec<(u32, Item)>) -> Item {
        let items = tags.into_iter().flat_map(|(key, value)| [self.number(key), value]).collect();
        self.node(items)
    }

    /// Adds a named list of the nodes that are not `null`, if there are any.
    pub(super) fn add_list(&mut self, name: &'static str, nodes: impl IntoIterator<Item = Item>) {
        let nodes: Vec<_> = nodes.into_iter().flatten().collect();
        if !nodes.is_empty() {
            self.named_metadata.push((name, nodes));
        }
    }

    pub(super) fn intern_meta(&mut self, meta: Meta) -> MetaId {
        MetaId::new(self.metadata.insert_full(meta).0)
    }

    pub(super) fn attribute_group(&mut self, attributes: Vec<Attribute>) -> Option<usize> {
        (!attributes.is_empty()).then(|| self.attributes.insert_full(attributes).0)
    }

    pub(super) fn add_function(
        &mut self,
        name: Vec<u8>,
        (result, params): (TypeId, Vec<TypeId>),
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
    pub(super) fn push(&mut self, ty: TypeId, op: Op) -> Value {
        Value::Inst(self.insts.push(Inst { ty, op, attachments: Vec::new() }))
    }

    pub(super) fn body(
        &self,
        function: FunctionId,
    ) -> impl Iterator<Item = (InstId, &Inst)> + Clone {
        self.functions[function].body.clone().map(InstId::new).map(|id| (id, &self.insts[id]))
    }

    pub(super) fn definitions(&self) -> impl Iterator<Item = FunctionId> {
        self.functions.keys().filter(|&id| !self.functions[id].is_declaration())
    }

    /// The types of a function's result and parameters.
    pub(super) fn signature(&self, function: FunctionId) -> (TypeId, &[TypeId]) {
        match self.ty(self.functions[function].signature) {
            Type::Function { result, params } => (*result, params),
            _ => unreachable!("`add_function` makes the signature"),
        }
    }

    pub(super) fn type_of(&self, value: Value) -> TypeId {
        match value {
            Value::Variable(id) => self.variables[id].pointer,
            Value::Function(id) => self.functions[id].pointer,
            Value::Constant(id) => self.constants[id.index()].0,
            Value::Param(function, index) => self.signature(function).1[index as usize],
            Value::Inst(id) => self.insts[id].ty,
        }
    }

    /// The type that a pointer points at, and its address space.
    pub(super) fn pointee(&self, pointer: Value) -> (TypeId, u32) {
        match *self.ty(self.type_of(pointer)) {
            Type::Pointer { pointee, space } => (pointee, space),
            _ => unreachable!("only pointers are dereferenced"),
        }
    }

    pub(super) fn has_result(&self, inst: &Inst) -> bool {
        *self.ty(inst.ty) != Type::Void
    }
}
