//! LLVM's operators on numbers. Formulas, the evaluator and the IR all use these.

use super::keywords;

keywords! {
    BinaryOp {
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
        Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
        FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::LShr | Self::AShr)
    }

    /// Whether it divides integers, so that a divisor of zero is undefined behaviour.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::{Add, And, FAdd, FMul, Mul, Or, Xor};
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }
}

keywords! {
    CastOp {
        Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext",
        FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
        PtrToInt "ptrtoint", PtrToAddr "ptrtoaddr", IntToPtr "inttoptr",
        Bitcast "bitcast", AddrSpaceCast "addrspacecast",
    }
}

keywords! {
    /// In LLVM's order, so `as u8` is the predicate's number less 32.
    IntPredicate {
        Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule",
        Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
    }
}

impl IntPredicate {
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}

keywords! {
    /// In LLVM's order, so `as u8` is the predicate's number. That has a bit for each outcome
    /// in which the predicate holds.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
}

impl FloatPredicate {
    /// Whether the predicate holds for operands in this order. `None` means that one is NaN.
    pub fn holds_for(self, order: Option<core::cmp::Ordering>) -> bool {
        use core::cmp::Ordering::{Equal, Greater, Less};
        let bit = match order {
            Some(Equal) => 1,
            Some(Greater) => 2,
            Some(Less) => 4,
            None => 8,
        };
        self as u8 & bit != 0
    }
}

keywords! {
    /// A comparison as a formula writes it, before types tell `icmp ult` from `fcmp ult`.
    Predicate {
        Eq "eq", Ne "ne", Slt "slt", Sle "sle", Sgt "sgt", Sge "sge",
        Ult "ult", Ule "ule", Ugt "ugt", Uge "uge",
        Oeq "oeq", One "one", Olt "olt", Ole "ole", Ogt "ogt", Oge "oge",
        Ueq "ueq", Une "une", Ord "ord", Uno "uno",
    }
}

impl Predicate {
    pub fn on_integers(self) -> Option<IntPredicate> {
        match self {
            Self::Eq => Some(IntPredicate::Eq),
            Self::Ne => Some(IntPredicate::Ne),
            Self::Slt => Some(IntPredicate::Slt),
            Self::Sle => Some(IntPredicate::Sle),
            Self::Sgt => Some(IntPredicate::Sgt),
            Self::Sge => Some(IntPredicate::Sge),
            Self::Ult => Some(IntPredicate::Ult),
            Self::Ule => Some(IntPredicate::Ule),
            Self::Ugt => Some(IntPredicate::Ugt),
            Self::Uge => Some(IntPredicate::Uge),
            _ => None,
        }
    }

    pub fn on_floats(self) -> Option<FloatPredicate> {
        match self {
            Self::Ult => Some(FloatPredicate::Ult),
            Self::Ule => Some(FloatPredicate::Ule),
            Self::Ugt => Some(FloatPredicate::Ugt),
            Self::Uge => Some(FloatPredicate::Uge),
            Self::Oeq => Some(FloatPredicate::Oeq),
            Self::One => Some(FloatPredicate::One),
            Self::Olt => Some(FloatPredicate::Olt),
            Self::Ole => Some(FloatPredicate::Ole),
            Self::Ogt => Some(FloatPredicate::Ogt),
            Self::Oge => Some(FloatPredicate::Oge),
            Self::Ueq => Some(FloatPredicate::Ueq),
            Self::Une => Some(FloatPredicate::Une),
            Self::Ord => Some(FloatPredicate::Ord),
            Self::Uno => Some(FloatPredicate::Uno),
            _ => None,
        }
    }
}

keywords! {
    /// A cast as a formula writes it. One to the same type does nothing.
    Conversion {
        Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext",
        FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp", Bitcast "bitcast",
        ZExtOrTrunc "zext_or_trunc", SExtOrTrunc "sext_or_trunc",
    }
}

impl Conversion {
    /// The cast that does it. `narrows` tells whether the result has fewer bits than the operand.
    pub fn cast(self, narrows: bool) -> CastOp {
        match self {
            Self::ZExtOrTrunc | Self::SExtOrTrunc if narrows => CastOp::Trunc,
            Self::Trunc => CastOp::Trunc,
            Self::ZExt | Self::ZExtOrTrunc => CastOp::ZExt,
            Self::SExt | Self::SExtOrTrunc => CastOp::SExt,
            Self::FpTrunc => CastOp::FpTrunc,
            Self::FpExt => CastOp::FpExt,
            Self::FpToUi => CastOp::FpToUi,
            Self::FpToSi => CastOp::FpToSi,
            Self::UiToFp => CastOp::UiToFp,
            Self::SiToFp => CastOp::SiToFp,
            Self::Bitcast => CastOp::Bitcast,
        }
    }
}
