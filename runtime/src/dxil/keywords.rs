//! LLVM 3.7's keywords for what the IR says, each with its number in bitcode.

use smallvec::SmallVec;

use super::module::{Attribute, Keyword};
use crate::ir::{AtomicOp, BinaryOp, CastOp, Flags, FloatPredicate, Global, IntPredicate, Module};

/// Flags of the IR, and the keyword that stands for them if all are set.
type FlagKeyword = (Flags, Keyword);

/// The flags that together become 3.7's `fast`. That keyword implies all of them, so an
/// instruction that lacks one cannot have it.
const FAST: Flags =
    Flags::REASSOC.union(Flags::NNAN).union(Flags::NINF).union(Flags::NSZ).union(Flags::ARCP);

const WRAPPING_FLAGS: &[FlagKeyword] =
    &[(Flags::NUW, Keyword::new("nuw", 1)), (Flags::NSW, Keyword::new("nsw", 2))];
const DIVISION_FLAGS: &[FlagKeyword] = &[(Flags::EXACT, Keyword::new("exact", 1))];
const FLOAT_FLAGS: &[FlagKeyword] = &[
    (FAST, Keyword::new("fast", 31)),
    (Flags::NNAN, Keyword::new("nnan", 2)),
    (Flags::NINF, Keyword::new("ninf", 4)),
    (Flags::NSZ, Keyword::new("nsz", 8)),
    (Flags::ARCP, Keyword::new("arcp", 16)),
];

/// The keywords for an instruction's flags. In bitcode, their numbers are ORed together.
pub(super) type FlagKeywords = SmallVec<[Keyword; 4]>;

pub(super) fn binary(op: BinaryOp) -> Keyword {
    use BinaryOp::*;
    let number = match op {
        Add | FAdd => 0,
        Sub | FSub => 1,
        Mul | FMul => 2,
        UDiv => 3,
        SDiv | FDiv => 4,
        URem => 5,
        SRem | FRem => 6,
        Shl => 7,
        LShr => 8,
        AShr => 9,
        And => 10,
        Or => 11,
        Xor => 12,
    };
    Keyword::new(op.name(), number)
}

pub(super) fn binary_flags(op: BinaryOp, flags: Flags) -> FlagKeywords {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul | Shl => set_flags(flags, WRAPPING_FLAGS),
        UDiv | SDiv | LShr | AShr => set_flags(flags, DIVISION_FLAGS),
        URem | SRem | And | Or | Xor => FlagKeywords::new(),
        FAdd | FSub | FMul | FDiv | FRem => float_flags(flags),
    }
}

pub(super) fn is_fast(flags: Flags) -> bool {
    flags.contains(FAST)
}

pub(super) fn float_flags(flags: Flags) -> FlagKeywords {
    set_flags(flags, FLOAT_FLAGS)
}

fn set_flags(mut flags: Flags, keywords: &[FlagKeyword]) -> FlagKeywords {
    let mut set = FlagKeywords::new();
    for &(needed, keyword) in keywords {
        if flags.contains(needed) {
            set.push(keyword);
            flags.remove(needed);
        }
    }
    set
}

pub(super) fn int_predicate(predicate: IntPredicate) -> Keyword {
    Keyword::new(predicate.name(), 32 + predicate as u8)
}

pub(super) fn float_predicate(predicate: FloatPredicate) -> Keyword {
    Keyword::new(predicate.name(), predicate as u8)
}

/// `None` for the casts of pointers.
pub(super) fn cast(op: CastOp) -> Option<Keyword> {
    use CastOp::*;
    let number = match op {
        Trunc => 0,
        ZExt => 1,
        SExt => 2,
        FpToUi => 3,
        FpToSi => 4,
        UiToFp => 5,
        SiToFp => 6,
        FpTrunc => 7,
        FpExt => 8,
        Bitcast => return Some(BITCAST),
        PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast => return None,
    };
    Some(Keyword::new(op.name(), number))
}

pub(super) const BITCAST: Keyword = Keyword::new("bitcast", 11);

/// `None` for what Direct3D has no atomic operation for.
pub(super) fn atomic(op: AtomicOp) -> Option<Keyword> {
    let number = match op {
        AtomicOp::Xchg => 0,
        AtomicOp::Add => 1,
        AtomicOp::And => 3,
        AtomicOp::Or => 5,
        AtomicOp::Xor => 6,
        AtomicOp::Max => 7,
        AtomicOp::Min => 8,
        AtomicOp::UMax => 9,
        AtomicOp::UMin => 10,
        _ => return None,
    };
    Some(Keyword::new(op.name(), number))
}

pub(super) const EXTERNAL: Keyword = Keyword::new("external", 0);
pub(super) const APPENDING: Keyword = Keyword::new("appending", 2);
pub(super) const INTERNAL: Keyword = Keyword::new("internal", 3);

pub(super) const NO_UNWIND: Keyword = Keyword::new("nounwind", 18);
pub(super) const READ_ONLY: Keyword = Keyword::new("readonly", 21);

/// The attributes of an op's declaration, in the order that LLVM keeps them.
pub(super) fn attributes(module: &Module<'_>, function: Global) -> Vec<Attribute> {
    let mut keywords = Vec::new();
    if module.has_attribute(function, "noduplicate") {
        keywords.push(Keyword::new("noduplicate", 12));
    }
    if module.has_attribute(function, "noreturn") {
        keywords.push(Keyword::new("noreturn", 17));
    }
    keywords.push(NO_UNWIND);
    match module.attribute(function, "memory") {
        Some("none") => keywords.push(Keyword::new("readnone", 20)),
        Some("read") => keywords.push(READ_ONLY),
        _ => {}
    }
    keywords.into_iter().map(Attribute::Known).collect()
}
