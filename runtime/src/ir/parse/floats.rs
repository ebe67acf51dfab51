//! Float literals, in every spelling of LLVM 21 to 23.
//!
//! | Spelling | Means |
//! |---|---|
//! | `1.5`, `1.000000e-01`, `0x1.8p3` | the nearest value of the type |
//! | `f0x3FC00000` | the bits, at the type's own width |
//! | `0xH3E00`, `0xR3FC0` | the bits of a `half` or a `bfloat` |
//! | `0x3FF8000000000000` | the bits of a double, which the type must hold exactly |
//! | `+inf`, `-qnan`, `+nan(0x1)`, `+snan(0x1)` | an infinity, or a NaN with its payload |

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, Round};

use crate::ir::FloatKind;
use crate::ir::constant::float_from_double;

/// Exact rounding takes time that grows faster than the literal. No float needs more digits.
const LONGEST_LITERAL: usize = 1100;

/// The bits of a literal, for a float of at most 64 bits. `None` if the type has no such value.
pub(super) fn float_bits(text: &str, kind: FloatKind) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("f0x") {
        if digits.len() * 4 != kind.bits() as usize {
            return None;
        }
        return hexadecimal(digits);
    }
    if let Some(digits) = text.strip_prefix("0x")
        && !digits.contains('.')
    {
        return older_hexadecimal(digits, kind);
    }
    if let Some(bits) = common_decimal(text, kind) {
        return Some(bits);
    }
    let bits = match kind {
        FloatKind::Half => signed::<Half>(text)?.to_bits(),
        FloatKind::BFloat => signed::<BFloat>(text)?.to_bits(),
        FloatKind::Float => signed::<Single>(text)?.to_bits(),
        _ => signed::<Double>(text)?.to_bits(),
    };
    bits.try_into().ok()
}

fn hexadecimal(digits: &str) -> Option<u64> {
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    u64::from_str_radix(digits, 16).ok()
}

fn older_hexadecimal(digits: &str, kind: FloatKind) -> Option<u64> {
    match (digits.split_at_checked(1)?, kind) {
        (("H", short), FloatKind::Half) | (("R", short), FloatKind::BFloat) => {
            hexadecimal(short).filter(|&bits| bits <= u16::MAX.into())
        }
        _ => float_from_double(hexadecimal(digits)?, kind),
    }
}

/// Nearly all literals are such decimals, which the standard library reads more quickly.
fn common_decimal(text: &str, kind: FloatKind) -> Option<u64> {
    if !text.contains('.') {
        return None;
    }
    match kind {
        FloatKind::Double => text.parse().ok().map(f64::to_bits),
        FloatKind::Float => {
            let value = text.parse::<f32>().ok().filter(|value| value.is_normal())?;
            Some(value.to_bits().into())
        }
        _ => None,
    }
}

fn signed<F: Float>(text: &str) -> Option<F> {
    match text.split_at_checked(1)? {
        ("+", rest) => named(rest).or_else(|| nearest(rest)),
        ("-", rest) => named(rest).or_else(|| nearest(rest)).map(F::neg),
        _ => nearest(text),
    }
}

fn named<F: Float>(text: &str) -> Option<F> {
    match text {
        "inf" => return Some(F::INFINITY),
        "qnan" => return Some(F::NAN),
        _ => {}
    }
    let (name, digits) = text.strip_suffix(')')?.split_once("(0x")?;
    let payload = Some(hexadecimal(digits)?.into());
    match name {
        "nan" => Some(F::qnan(payload)),
        "snan" => Some(F::snan(payload)),
        _ => None,
    }
}

/// As in LLVM, a number is refused if it would round to an infinity or to zero.
fn nearest<F: Float>(text: &str) -> Option<F> {
    let is_number = text.starts_with(|first: char| first.is_ascii_digit()) && text.contains('.');
    if !is_number || text.len() > LONGEST_LITERAL {
        return None;
    }
    let rounded = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
    let is_exact = rounded.status.is_empty();
    if rounded.value.is_infinite() || rounded.value.is_zero() && !is_exact {
        return None;
    }
    Some(rounded.value)
}

#[cfg(test)]
mod tests {
    use super::FloatKind::{BFloat, Double, Float, Half};
    use super::float_bits;

    #[test]
    fn each_spelling_gives_its_bits() {
        let cases = [
            ("1.000000e-01", Float, 0x3DCC_CCCD),
            ("-0.0", Float, 0x8000_0000),
            ("1.401300e-45", Float, 1),
            ("9.997550e-02", Half, 0x2E66),
            ("0.1", BFloat, 0x3DCD),
            // Just above a tie, which rounding to a double first would lose.
            ("1.00048828125000000000001", Half, 0x3C01),
            ("-0x1.8p+3", Float, 0xC140_0000),
            ("0x1.p-1074", Double, 1),
            ("f0x40490FDB", Float, 0x4049_0FDB),
            ("f0x3c01", Half, 0x3C01),
            ("0xH3C01", Half, 0x3C01),
            ("0x3FF8000000000000", Float, 0x3FC0_0000),
            ("-inf", Half, 0xFC00),
            ("+qnan", Double, 0x7FF8 << 48),
            ("-nan(0x1)", Float, 0xFFC0_0001),
            ("+snan(0x1)", Float, 0x7F80_0001),
            ("+snan(0x0)", Float, 0x7FA0_0000),
        ];
        for (text, kind, bits) in cases {
            assert_eq!(float_bits(text, kind), Some(bits), "{text}");
        }
    }

    #[test]
    fn what_is_no_float_is_refused() {
        let out_of_range = ["1.0e50", "1.0e-50", "0x3FB999999999999A"];
        let malformed = ["1", "1e5", "f0x1", "0xH3C00", "+nan", "+nan(1)", "--1.0", "0x", "-"];
        for text in out_of_range.into_iter().chain(malformed) {
            assert_eq!(float_bits(text, Float), None, "{text}");
        }
    }
}
