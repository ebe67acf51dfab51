//! What ops, intrinsics and builtins compute, apart from how they are lowered.

use core::fmt;

use super::{List, OpId, Rule, Text, keywords};
use crate::source_type::ElementSet;

/// Each meaning is a [`Rule`] whose formula is the entry's `means`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meanings {
    /// In the order of the ops.
    pub ops: List<(OpId, Rule)>,
    /// In order of name.
    pub intrinsics: List<Rule>,
    pub builtins: List<BuiltinMeaning>,
    /// What intrinsics do, in words, in order of name.
    pub docs: List<(Text, Text)>,
}

impl Meanings {
    pub fn of_op(&self, id: OpId) -> Option<&Rule> {
        let index = self.ops.binary_search_by_key(&id, |(op, _)| *op).ok()?;
        Some(&self.ops[index].1)
    }

    pub fn of_intrinsic(&self, name: &str) -> &[Rule] {
        let start = self.intrinsics.partition_point(|rule| &*rule.intrinsic < name);
        let count = self.intrinsics[start..].partition_point(|rule| rule.intrinsic == name);
        &self.intrinsics[start..start + count]
    }

    pub fn doc_of_intrinsic(&self, name: &str) -> Option<&str> {
        let index = self.docs.binary_search_by_key(&name, |(intrinsic, _)| intrinsic).ok()?;
        Some(&self.docs[index].1)
    }

    pub fn of_builtin(&self, name: &str) -> impl Iterator<Item = &BuiltinMeaning> {
        self.builtins.iter().filter(move |meaning| meaning.definition.intrinsic == name)
    }
}

/// What some calls of a builtin compute.
#[derive(Clone, Debug, PartialEq)]
pub struct BuiltinMeaning {
    /// An index into the builtin's forms.
    pub form: u16,
    /// The keys of the calls. One of the form's lowerings serves them all.
    pub keys: ElementSet,
    /// It has the builtin's name, and the signature of that lowering.
    pub definition: Rule,
}

/// How far a float may be from the exact result: the sum of both parts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// In units in the last place of the exact result.
    pub ulps: f64,
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.absolute > 0.0 {
            write!(f, "{:?} + ", self.absolute)?;
        }
        write!(f, "{} ULP", self.ulps)
    }
}

keywords! {
    /// The functions that meanings are written in, besides LLVM's operators. All operands have
    /// the result's type, except the exponent of `math.scale`.
    Primitive {
        /// One of two values. Which one is left open.
        Either "either",
        CountOnes "math.count_ones",
        LeadingZeros "math.leading_zeros",
        TrailingZeros "math.trailing_zeros",
        ReverseBits "math.reverse_bits",
        /// The upper half of the full product.
        UMulHigh "math.umul_high",
        SMulHigh "math.smul_high",
        Abs "math.abs",
        Floor "math.floor",
        Ceil "math.ceil",
        Trunc "math.trunc",
        RoundEven "math.round_even",
        RoundAway "math.round_away",
        Sqrt "math.sqrt",
        /// `a * b + c`, rounded once.
        Fma "math.fma",
        /// `x` times 2 to the power of a signed integer, rounded once.
        Scale "math.scale",
        Sin "math.sin",
        Cos "math.cos",
        Tan "math.tan",
        Asin "math.asin",
        Acos "math.acos",
        Atan "math.atan",
        Atan2 "math.atan2",
        Sinh "math.sinh",
        Cosh "math.cosh",
        Tanh "math.tanh",
        Exp "math.exp",
        Exp2 "math.exp2",
        Exp10 "math.exp10",
        Log "math.log",
        Log2 "math.log2",
        Log10 "math.log10",
        Pow "math.pow",
    }
}

impl Primitive {
    pub fn operand_count(self) -> usize {
        match self {
            Self::Fma => 3,
            Self::Either | Self::UMulHigh | Self::SMulHigh => 2,
            Self::Scale | Self::Atan2 | Self::Pow => 2,
            _ => 1,
        }
    }

    /// The variants are in order: those on integers, the exact ones on floats, and then the rest.
    pub fn takes_integers(self) -> bool {
        self <= Self::SMulHigh
    }

    pub fn takes_floats(self) -> bool {
        self == Self::Either || !self.takes_integers()
    }

    /// Whether no finite arithmetic defines it, so that a solver knows nothing of its values.
    pub fn is_transcendental(self) -> bool {
        self >= Self::Sin
    }
}
