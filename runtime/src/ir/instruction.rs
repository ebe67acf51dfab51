//! What an instruction is. All of its inputs, blocks too, are in one flat list of operands.

use std::ops::{BitAnd, BitOr};

use cranelift_entity::packed_option::PackedOption;
use dxtab_table::model::{BinaryOp, CastOp, FloatPredicate, IntPredicate};

use super::text::keywords;
use super::{CallSite, Global, Md, Type, Value};

/// An operation, with its operands in the order that the comments give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// `left, right`
    Binary(BinaryOp),
    /// `left, right`
    ICmp(IntPredicate),
    /// `left, right`
    FCmp(FloatPredicate),
    /// `value`
    Cast(CastOp),
    /// `value`
    FNeg,
    /// `value`
    Freeze,
    /// `condition, if_true, if_false`
    Select,
    /// `vector, index`
    ExtractElement,
    /// `vector, lane, index`
    InsertElement,
    /// `first, second, mask`; the mask is a constant vector.
    ShuffleVector,
    /// `aggregate, index...`; the indices are `i32` constants.
    ExtractValue,
    /// `aggregate, member, index...`; the indices are `i32` constants.
    InsertValue,
    /// No operand, or `count`.
    Alloca {
        ty: Type,
        align: Option<Align>,
    },
    /// `pointer`
    Load(Access),
    /// `value, pointer`
    Store(Access),
    /// `pointer, index...`, with the source element type.
    Gep(Type),
    /// `pointer, value`
    AtomicRmw(AtomicOp, Access),
    /// `pointer, expected, new`
    CmpXchg {
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    Fence(Access),
    /// `list`
    VaArg,
    /// `value, block, value, block...`
    Phi,
    /// `argument..., bundled...`. The callee is a function whose type the arguments fit.
    Call {
        callee: Global,
        site: CallSite,
    },
    /// `argument..., bundled..., callee`: a call of anything else, as function type `ty`.
    CallIndirect {
        ty: Type,
        site: CallSite,
    },
    /// A debug record: its arguments but the last, which is [`Origin::location`]. With `list`,
    /// that many values at the start form a `!DIArgList`. These operands are not uses: one
    /// that has been removed prints as `poison`.
    Debug {
        kind: DebugKind,
        list: Option<u16>,
    },
    /// No operand, or `value`.
    Ret,
    /// `block`, or `condition, if_true, if_false`.
    Br,
    /// `value, default, case, block, case, block...`
    Switch,
    Unreachable,
    /// Not an instruction any more: [`Body::replace`](super::Body::replace) left this note.
    Replaced(Value),
    /// Not an instruction any more: a value that a pass holds as these operands.
    Parts,
}

impl Op {
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Ret | Self::Br | Self::Switch | Self::Unreachable)
    }

    pub fn is_debug(self) -> bool {
        matches!(self, Self::Debug { .. })
    }

    /// The function that a direct call calls.
    pub fn callee(self) -> Option<Global> {
        if let Self::Call { callee, .. } = self { Some(callee) } else { None }
    }

    /// The instruction's name in the text form.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Binary(op) => op.name(),
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Cast(op) => op.name(),
            Self::FNeg => "fneg",
            Self::Freeze => "freeze",
            Self::Select => "select",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue => "extractvalue",
            Self::InsertValue => "insertvalue",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::Gep(_) => "getelementptr",
            Self::AtomicRmw(..) => "atomicrmw",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::Fence(_) => "fence",
            Self::VaArg => "va_arg",
            Self::Phi => "phi",
            Self::Call { .. } | Self::CallIndirect { .. } => "call",
            Self::Debug { kind, .. } => kind.keyword(),
            Self::Ret => "ret",
            Self::Br => "br",
            Self::Switch => "switch",
            Self::Unreachable => "unreachable",
            Self::Replaced(_) | Self::Parts => "removed",
        }
    }
}

keywords! {
    AtomicOp {
        Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        Max "max", Min "min", UMax "umax", UMin "umin",
        FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin", FMaximum "fmaximum", FMinimum "fminimum",
        FMaximumNum "fmaximumnum", FMinimumNum "fminimumnum",
        UIncWrap "uinc_wrap", UDecWrap "udec_wrap", USubCond "usub_cond", USubSat "usub_sat",
    }
}

keywords! {
    Ordering {
        Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release",
        AcqRel "acq_rel", SeqCst "seq_cst",
    }
}

keywords! {
    DebugKind {
        Value "dbg_value", Declare "dbg_declare", DeclareValue "dbg_declare_value",
        Assign "dbg_assign", Label "dbg_label",
    }
}

/// A power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Align(u8);

impl Align {
    /// The greatest power of two that divides `bytes`; `None` for 0.
    pub fn new(bytes: u64) -> Option<Self> {
        (bytes != 0).then_some(Self(bytes.trailing_zeros() as u8))
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

/// How memory is accessed. The default is not atomic, at the type's own alignment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub align: Option<Align>,
    pub ordering: Option<Ordering>,
    /// 0, or one more than an index into [`Module::sync_scopes`](super::Module::sync_scopes).
    pub scope: u8,
}

impl Access {
    pub fn aligned(bytes: u64) -> Self {
        Self { align: Align::new(bytes), ..Self::default() }
    }
}

/// The one-word modifiers of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Flags(u16);

macro_rules! flags {
    ($($bit:literal $name:ident $word:literal,)*) => {
        impl Flags {
            $(pub const $name: Self = Self(1 << $bit);)*

            /// Each flag's word, by its bit. This is also the order that LLVM writes them in.
            const KEYWORDS: [&'static str; 16] = [$($word),*];

            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$name),)*
                    "fast" => Some(Self::FAST),
                    _ => None,
                }
            }
        }
    };
}

flags! {
    0 REASSOC "reassoc", 1 NNAN "nnan", 2 NINF "ninf", 3 NSZ "nsz", 4 ARCP "arcp",
    5 CONTRACT "contract", 6 AFN "afn", 7 INBOUNDS "inbounds", 8 NUSW "nusw", 9 NUW "nuw",
    10 NSW "nsw", 11 EXACT "exact", 12 DISJOINT "disjoint", 13 NNEG "nneg",
    14 SAMESIGN "samesign", 15 VOLATILE "volatile",
}

impl Flags {
    pub const NONE: Self = Self(0);
    /// All the fast-math flags.
    pub const FAST: Self = Self(0x7F);

    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        let fast = self.contains(Self::FAST);
        let rest = if fast { self.without(Self::FAST) } else { self };
        let set = (0..Self::KEYWORDS.len()).filter(move |bit| rest.0 >> bit & 1 != 0);
        fast.then_some("fast").into_iter().chain(set.map(|bit| Self::KEYWORDS[bit]))
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// Where an instruction came from. What replaces it inherits this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    /// Where it starts in the source, or [`Self::NOWHERE`].
    pub offset: u32,
    /// Its `!dbg` node.
    pub location: PackedOption<Md>,
}

impl Origin {
    /// The offset of what was built rather than parsed.
    pub const NOWHERE: u32 = u32::MAX;
}

impl Default for Origin {
    fn default() -> Self {
        Self { offset: Self::NOWHERE, location: None.into() }
    }
}

/// An instruction without its operands, which its [`Body`](super::Body) holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InstData {
    pub op: Op,
    /// The type of the result; `void` if there is none.
    pub ty: Type,
    pub flags: Flags,
    pub origin: Origin,
}
