//! LLVM 3.7's keywords for what the IR says, each with its number in bitcode.

use super::module::{Attribute, Word};
use crate::ir::{AtomicOp, BinaryOp, CastOp, Flags, FloatPredicate, Global, IntPredicate, Module};

/// All that 3.7's `fast` allows. It implies the other four flags, so it needs them too.
const FAST: [Flags; 5] = [Flags::REASSOC, Flags::NNAN, Flags::NINF, Flags::NSZ, Flags::ARCP];

pub(super) fn binary(op: BinaryOp) -> Word {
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
    Word(op.name(), number)
}

pub(super) fn binary_flags(op: BinaryOp, flags: Flags) -> Vec<Word> {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul | Shl => {
            those_set(flags, &[(Flags::NUW, Word("nuw", 1)), (Flags::NSW, Word("nsw", 2))])
        }
        UDiv | SDiv | LShr | AShr => those_set(flags, &[(Flags::EXACT, Word("exact", 1))]),
        URem | SRem | And | Or | Xor => Vec::new(),
        FAdd | FSub | FMul | FDiv | FRem => float_flags(flags),
    }
}

pub(super) fn is_fast(flags: Flags) -> bool {
    FAST.iter().all(|&flag| flags.contains(flag))
}

pub(super) fn float_flags(flags: Flags) -> Vec<Word> {
    if is_fast(flags) {
        return vec![Word("fast", 31)];
    }
    let words = [
        (Flags::NNAN, Word("nnan", 2)),
        (Flags::NINF, Word("ninf", 4)),
        (Flags::NSZ, Word("nsz", 8)),
        (Flags::ARCP, Word("arcp", 16)),
    ];
    those_set(flags, &words)
}

fn those_set(flags: Flags, words: &[(Flags, Word)]) -> Vec<Word> {
    words.iter().filter(|(flag, _)| flags.contains(*flag)).map(|&(_, word)| word).collect()
}

pub(super) fn int_predicate(predicate: IntPredicate) -> Word {
    Word(predicate.name(), 32 + predicate as u8)
}

pub(super) fn float_predicate(predicate: FloatPredicate) -> Word {
    Word(predicate.name(), predicate as u8)
}

/// `None` for the casts of pointers.
pub(super) fn cast(op: CastOp) -> Option<Word> {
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
    Some(Word(op.name(), number))
}

pub(super) const BITCAST: Word = Word("bitcast", 11);

/// `None` for what Direct3D has no atomic operation for.
pub(super) fn atomic(op: AtomicOp) -> Option<Word> {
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
    Some(Word(op.name(), number))
}

pub(super) const EXTERNAL: Word = Word("external", 0);
pub(super) const APPENDING: Word = Word("appending", 2);
pub(super) const INTERNAL: Word = Word("internal", 3);

pub(super) const NO_UNWIND: Word = Word("nounwind", 18);
pub(super) const READ_ONLY: Word = Word("readonly", 21);

/// The attributes of an op's declaration, in the order that LLVM keeps them.
pub(super) fn attributes(module: &Module<'_>, function: Global) -> Vec<Attribute> {
    let memory = module.attribute(function, "memory");
    let words = [
        (module.has_attribute(function, "noduplicate"), Word("noduplicate", 12)),
        (module.has_attribute(function, "noreturn"), Word("noreturn", 17)),
        (true, NO_UNWIND),
        (memory == Some("none"), Word("readnone", 20)),
        (memory == Some("read"), READ_ONLY),
    ];
    words.into_iter().filter(|word| word.0).map(|word| Attribute::Known(word.1)).collect()
}
