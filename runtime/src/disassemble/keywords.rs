//! The keywords that numbers in records stand for.

use crate::llvm37::reader::{Record, Result};

#[rustfmt::skip]
const INTEGER_OPERATORS: &[&str] = &[
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
];
const FLOAT_OPERATORS: &[&str] = &["fadd", "fsub", "fmul", "", "fdiv", "", "frem"];
#[rustfmt::skip]
const CASTS: &[&str] = &[
    "trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext",
    "ptrtoint", "inttoptr", "bitcast", "addrspacecast",
];
#[rustfmt::skip]
const FLOAT_PREDICATES: &[&str] = &[
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
];
const FIRST_INTEGER_PREDICATE: u64 = 32;
const INTEGER_PREDICATES: &[&str] =
    &["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const ATOMIC_OPERATORS: &[&str] =
    &["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"];
const ORDERINGS: &[&str] =
    &["", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];
#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "", "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest",
    "noalias", "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline",
    "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize", "readnone", "readonly",
    "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret",
    "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
    "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable",
    "dereferenceable_or_null", "convergent", "safestack", "argmemonly",
];

type Keyword = Result<&'static str>;

/// An empty string in a table marks a number that has no meaning.
fn find(table: &[&'static str], number: u64, what: &str, record: &Record) -> Keyword {
    match *record.look_up(table, number, what)? {
        "" => Err(record.error(format!("there is no {what} {number}"))),
        keyword => Ok(keyword),
    }
}

pub(super) fn operator(number: u64, is_float: bool, record: &Record) -> Keyword {
    let table = if is_float { FLOAT_OPERATORS } else { INTEGER_OPERATORS };
    find(table, number, "operator", record)
}

pub(super) fn cast(number: u64, record: &Record) -> Keyword {
    find(CASTS, number, "cast", record)
}

/// `icmp` or `fcmp`, and the predicate.
pub(super) fn comparison(number: u64, record: &Record) -> Result<[&'static str; 2]> {
    Ok(match number.checked_sub(FIRST_INTEGER_PREDICATE) {
        Some(number) => ["icmp", find(INTEGER_PREDICATES, number, "predicate", record)?],
        None => ["fcmp", find(FLOAT_PREDICATES, number, "predicate", record)?],
    })
}

pub(super) fn atomic_operator(number: u64, record: &Record) -> Keyword {
    find(ATOMIC_OPERATORS, number, "atomic operator", record)
}

pub(super) fn ordering(number: u64, record: &Record) -> Keyword {
    find(ORDERINGS, number, "ordering", record)
}

pub(super) fn attribute(number: u64, record: &Record) -> Keyword {
    find(ATTRIBUTES, number, "attribute", record)
}

/// With a space after it. External linkage has no keyword.
pub(super) fn linkage(number: u64, record: &Record) -> Keyword {
    Ok(match number {
        0 => "",
        2 => "appending ",
        3 => "internal ",
        7 => "extern_weak ",
        8 => "common ",
        9 => "private ",
        12 => "available_externally ",
        16 => "weak ",
        17 => "weak_odr ",
        18 => "linkonce ",
        19 => "linkonce_odr ",
        _ => return Err(record.error(format!("there is no linkage {number}"))),
    })
}

/// The flags of an operator or a comparison, each with a space after it.
pub(super) fn flags(keyword: &str, bits: u64) -> String {
    let by_bit: &[&str] = match keyword {
        "add" | "sub" | "mul" | "shl" => &["nuw ", "nsw "],
        "udiv" | "sdiv" | "lshr" | "ashr" => &["exact "],
        _ if !keyword.starts_with('f') => &[],
        _ if bits & 1 != 0 => &["fast "],
        _ => &["", "nnan ", "ninf ", "nsz ", "arcp "],
    };
    let mut text = String::new();
    for (bit, flag) in by_bit.iter().enumerate() {
        if bits & (1 << bit) != 0 {
            text += flag;
        }
    }
    text
}

/// `, align N`, or nothing. The field is the logarithm plus one, or 0 for none.
pub(super) fn alignment(field: u64, record: &Record) -> Result<String> {
    match field {
        0 => Ok(String::new()),
        1..=30 => Ok(format!(", align {}", 1u32 << (field - 1))),
        _ => Err(record.error("an alignment is too large")),
    }
}
