//! What an instruction is. All of its inputs, blocks too, are in one flat list of operands.

use bitflags::bitflags;
use cranelift_entity::packed_option::PackedOption;
use dxtab_table::model::{BinaryOp, CastOp, FloatPredicate, IntPredicate};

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
    /// No instruction, but an alias of this value, left by [`Body::replace`](super::Body::replace).
    Replaced(Value),
    /// No instruction, but a value that a pass has split: its operands are the parts.
    Parts,
}

impl Op {
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Ret | Self::Br | Self::Switch | Self::Unreachable)
    }

    pub fn is_debug(self) -> bool {
        matches!(self, Self::Debug { .. })
    }

    /// Whether it reads, changes and writes memory as one atomic step.
    pub fn is_atomic_update(self) -> bool {
        matches!(self, Self::AtomicRmw(..) | Self::CmpXchg { .. })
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
            Self::Debug { kind, .. } => kind.name(),
            Self::Ret => "ret",
            Self::Br => "br",
            Self::Switch => "switch",
            Self::Unreachable => "unreachable",
            Self::Replaced(_) | Self::Parts => "removed",
        }
    }
}

dxtab_table::keywords! {
    AtomicOp {
        Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        Max "max", Min "min", UMax "umax", UMin "umin",
        FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin", FMaximum "fmaximum", FMinimum "fminimum",
        FMaximumNum "fmaximumnum", FMinimumNum "fminimumnum",
        UIncWrap "uinc_wrap", UDecWrap "udec_wrap", USubCond "usub_cond", USubSat "usub_sat",
    }
}

dxtab_table::keywords! {
    Ordering {
        Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release",
        AcqRel "acq_rel", SeqCst "seq_cst",
    }
}

dxtab_table::keywords! {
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

bitflags! {
    /// The one-word modifiers of an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u16 {
        const REASSOC = 1 << 0;
        const NNAN = 1 << 1;
        const NINF = 1 << 2;
        const NSZ = 1 << 3;
        const ARCP = 1 << 4;
        const CONTRACT = 1 << 5;
        const AFN = 1 << 6;
        /// The seven fast-math flags above.
        const FAST = (1 << 7) - 1;
        const INBOUNDS = 1 << 7;
        const NUSW = 1 << 8;
        const NUW = 1 << 9;
        const NSW = 1 << 10;
        const EXACT = 1 << 11;
        const DISJOINT = 1 << 12;
        const NNEG = 1 << 13;
        const SAMESIGN = 1 << 14;
        const VOLATILE = 1 << 15;
    }
}

impl Flags {
    pub const NONE: Self = Self::empty();

    /// In the order in which LLVM writes them.
    const KEYWORDS: [(&str, Self); 17] = [
        ("fast", Self::FAST),
        ("reassoc", Self::REASSOC),
        ("nnan", Self::NNAN),
        ("ninf", Self::NINF),
        ("nsz", Self::NSZ),
        ("arcp", Self::ARCP),
        ("contract", Self::CONTRACT),
        ("afn", Self::AFN),
        ("inbounds", Self::INBOUNDS),
        ("nusw", Self::NUSW),
        ("nuw", Self::NUW),
        ("nsw", Self::NSW),
        ("exact", Self::EXACT),
        ("disjoint", Self::DISJOINT),
        ("nneg", Self::NNEG),
        ("samesign", Self::SAMESIGN),
        ("volatile", Self::VOLATILE),
    ];

    pub fn from_keyword(word: &str) -> Option<Self> {
        Self::KEYWORDS.iter().find(|(keyword, _)| *keyword == word).map(|&(_, flags)| flags)
    }

    /// The words that spell these flags. `fast` stands for all the fast-math flags.
    pub fn keywords(mut self) -> Vec<&'static str> {
        let mut words = Vec::new();
        for (word, flags) in Self::KEYWORDS {
            if self.contains(flags) {
                words.push(word);
                self.remove(flags);
            }
        }
        words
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
