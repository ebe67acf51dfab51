//! Rules: how a call of an intrinsic, or of a builtin, becomes ops.

use super::{
    BinaryOp, Conversion, EnumId, LenVar, List, Native, OpId, Param, Predicate, Scalar, ScalarSet,
    Text, Tolerance, Type, TypeVar, Versions, keywords,
};

/// One form of an intrinsic. No two forms match the same call.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Without `llvm.` and type suffixes.
    pub intrinsic: Text,
    pub doc: Text,
    /// The signature as a table would spell it. Empty if the body takes any operands.
    pub sig: Text,
    pub vars: List<TypeVar>,
    pub lens: List<LenVar>,
    pub params: List<Param>,
    /// None for void, and several for a literal struct.
    pub results: List<Type>,
    pub versions: Versions,
    pub body: Body,
    /// A condition on the operands, outside which the result may differ from LLVM's.
    pub domain: Option<Formula>,
    /// Float results are close to LLVM's rather than equal.
    pub approximate: bool,
    /// How close, if the entry says so.
    pub tolerance: Option<Tolerance>,
}

/// A rule with no name, no operands and no body.
impl Default for Rule {
    fn default() -> Self {
        Self {
            intrinsic: Text::default(),
            doc: Text::default(),
            sig: Text::default(),
            vars: List::default(),
            lens: List::default(),
            params: List::default(),
            results: List::default(),
            versions: Versions::ALL,
            body: Body::Refused(Text::default()),
            domain: None,
            approximate: false,
            tolerance: None,
        }
    }
}

impl Rule {
    /// Whether the rule is written for scalars, and so applies to each lane of vectors.
    pub fn is_lanewise(&self) -> bool {
        self.types().all(Type::is_scalar_or_var)
    }

    /// The types of the operands, and then those of the results.
    pub fn types(&self) -> impl Iterator<Item = Type> + Clone {
        self.params.iter().map(|param| param.ty).chain(self.results.iter().copied())
    }

    pub fn has_derived_lengths(&self) -> bool {
        self.lens.iter().any(|var| var.derived.is_some())
    }

    /// Whether some operand is a pointer.
    pub fn takes_pointers(&self) -> bool {
        self.params.iter().any(|param| matches!(param.ty, Type::Pointer(..) | Type::AnyPointer(_)))
    }

    pub fn formula(&self) -> Option<&Formula> {
        match &self.body {
            Body::Formula(formula) | Body::Direct(_, formula) => Some(formula),
            Body::Native(..) | Body::Refused(_) => None,
        }
    }

    /// The ops that the body names itself, with repeats.
    pub fn ops(&self) -> impl Iterator<Item = OpId> {
        let listed = if let Body::Native(_, ops) = &self.body { &**ops } else { &[] };
        let called = self.nodes().iter().filter_map(|node| match node {
            Node::Op(op, ..) => Some(*op),
            _ => None,
        });
        listed.iter().copied().chain(called)
    }

    /// The intrinsics that the body calls, with repeats.
    pub fn callees(&self) -> impl Iterator<Item = &str> {
        self.nodes().iter().filter_map(|node| match node {
            Node::Rule(name, _) => Some(&**name),
            _ => None,
        })
    }

    /// The nodes of the formula. There are none if the body is no formula.
    pub fn nodes(&self) -> &[Node] {
        match self.formula() {
            Some(formula) => &formula.nodes,
            None => &[],
        }
    }
}

/// What a call that matches a rule becomes.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// An op's `from` entry. The formula is one call whose operands are `Local`s in order and
    /// pinned `Int`s or `Enum`s.
    Direct(OpId, Formula),
    Formula(Formula),
    /// Work that is not a formula, with the ops that it may emit.
    Native(Native, List<OpId>),
    /// The intrinsic is known and cannot be lowered, for this reason.
    Refused(Text),
}

/// An index into `Formula::nodes`.
pub type NodeId = u16;

/// An expression as a flat list. A node's operands come before it, and the last is the root.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub text: Text,
    pub nodes: List<Node>,
}

impl Formula {
    pub fn root(&self) -> NodeId {
        (self.nodes.len() - 1) as NodeId
    }
}

/// One operation of a formula.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A number that takes its type from where it is used.
    Int(i128),
    Float(f64),
    Bool(bool),
    Undef,
    Enum(EnumId, u64),
    /// A named value. The operands count from 0, and the names that `let`s and closures bind
    /// around this node follow them, from the outermost.
    Local(u16),
    /// The value of a length variable.
    Len(u8),
    /// The minor number of the target's version.
    Version,
    /// `T::BITS` and the like.
    Property(TypeExpr, Property),
    /// `1 as T`: gives a number its type.
    Typed(NodeId, TypeExpr),
    Neg(NodeId),
    Not(NodeId),
    /// On floats, `Add`, `Sub` and `Mul` stand for `FAdd`, `FSub` and `FMul`.
    Binary(BinaryOp, NodeId, NodeId),
    Compare(Predicate, NodeId, NodeId),
    /// Without a type, the target comes from where the cast is used.
    Cast(Conversion, Option<TypeExpr>, NodeId),
    Select(NodeId, NodeId, NodeId),
    /// Float arithmetic inside takes no fast-math flags.
    Exact(NodeId),
    /// Whether the value is a constant in the call that is being lowered.
    IsConstant(NodeId),
    /// An op, the overload if the formula names it, and the operands.
    Op(OpId, List<TypeArg>, List<NodeId>),
    Rule(Text, List<NodeId>),
    Vector(List<NodeId>),
    Tuple(List<NodeId>),
    /// `..v`, in a list of operands or lanes.
    Spread(NodeId),
    /// A lane of a vector or a field of a tuple, by a constant.
    Index(NodeId, NodeId),
    /// A field of a struct or a property of a resource, by its name.
    Field(NodeId, Text),
    /// `v[..n]`
    Head(NodeId, NodeId),
    /// `v[n..]`
    Tail(NodeId, NodeId),
    /// A vector, the length to bring it to, and the value of the lanes that this adds.
    Pad(NodeId, NodeId, NodeId),
    /// A length, and a body that sees the index of a lane and gives its value.
    Generate(NodeId, NodeId),
    /// The start value, the vectors, and a body that sees the running value and a lane of each.
    Fold(NodeId, List<NodeId>, NodeId),
    /// The value, then the body that sees it as the next local.
    Let(NodeId, NodeId),
    MatchType(TypeExpr, List<(ScalarSet, NodeId)>),
    /// Each arm is for an inclusive range of a constant. The first that fits is taken.
    MatchValue(NodeId, List<(i128, i128, NodeId)>),
    /// The call cannot be lowered, for this reason.
    Refuse(Text),
    /// A pointer and a value.
    Atomic(AtomicOp, NodeId, NodeId),
    /// A pointer, the expected value and the new one.
    CompareExchange(NodeId, NodeId, NodeId),
}

/// The choice for a type variable of an op: the `T` or `[T; N]` of `Op::<T>(..)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeArg {
    pub element: TypeExpr,
    pub lanes: Option<NodeId>,
}

/// A scalar type inside a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeExpr {
    Scalar(Scalar),
    Var(u8),
    /// `Bits<T>`: the integer as wide as T.
    Bits(u8),
    /// `Wide<T>`: T, or the next type that DXIL computes with everywhere if T is odd or half.
    Wide(u8),
}

keywords! {
    /// What a formula can ask of a type, as in `T::BITS`.
    Property {
        Bits "BITS",
        /// The least signed integer.
        Min "MIN",
        /// The greatest signed integer.
        Max "MAX",
        /// The number of bits stored after a float's point.
        Mantissa "MANTISSA",
        Infinity "INFINITY",
        Nan "NAN",
    }
}

keywords! {
    /// The operations of LLVM's `atomicrmw` that DXIL has.
    AtomicOp {
        Xchg "atomic_xchg", Add "atomic_add", Sub "atomic_sub",
        And "atomic_and", Or "atomic_or", Xor "atomic_xor",
        Max "atomic_smax", Min "atomic_smin", UMax "atomic_umax", UMin "atomic_umin",
    }
}
