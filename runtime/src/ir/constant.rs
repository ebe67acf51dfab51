//! Interned constants, and the [`Module`] methods that make and read them as [`Value`]s.

use std::borrow::Cow;

use cranelift_entity::EntityRef;
use dxtab_table::eval::float::convert;
use dxtab_table::eval::integer::{sign_extend, truncate};
use indexmap::IndexSet;
use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_hash::FxBuildHasher;

use super::{Const, Flags, FloatKind, Global, Module, Op, Type, TypeData, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstData<'a> {
    /// The bits of an integer, with zeros above its width.
    Int(u128),
    /// The bits of a float of up to 64 bits, in its own format.
    Float(u64),
    /// `null`, `none` or `zeroinitializer`. A zero integer or float is never this.
    Zero,
    Undef,
    Poison,
    /// The members of a vector, array or struct.
    Aggregate(Box<[Value]>),
    /// A vector with this value in every lane.
    Splat(Value),
    /// An array of `i8`.
    Bytes(Cow<'a, [u8]>),
    /// The address of a global.
    Global(Global),
    /// A constant expression, with operands as in the instruction.
    Expr {
        op: Op,
        flags: Flags,
        operands: Box<[Value]>,
    },
    /// Inline assembler or a float wider than 64 bits, as it was written.
    Verbatim(&'a str),
}

impl ConstData<'_> {
    /// The constants that this one is made of.
    pub fn parts(&self) -> &[Value] {
        match self {
            Self::Aggregate(parts) | Self::Expr { operands: parts, .. } => parts,
            Self::Splat(lane) => std::slice::from_ref(lane),
            _ => &[],
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Aggregate(parts) | Self::Expr { operands: parts, .. } => parts,
            Self::Splat(lane) => std::slice::from_mut(lane),
            _ => &mut [],
        }
    }
}

/// The constants of a module.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constants<'a> {
    interned: IndexSet<(Type, ConstData<'a>), FxBuildHasher>,
    /// The small `i32`s, by value, since lanes, fields and opcodes ask for them all the time.
    small: Vec<Option<Value>>,
}

/// The `i32`s below this are in [`Constants::small`].
const SMALL: usize = 512;

impl<'a> Constants<'a> {
    pub fn ty(&self, constant: Const) -> Type {
        self.interned[constant.index()].0
    }

    pub fn data(&self, constant: Const) -> &ConstData<'a> {
        &self.interned[constant.index()].1
    }

    /// Every constant, each after its parts.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Const> + ExactSizeIterator + use<> {
        (0..self.interned.len()).map(Const::new)
    }
}

impl FloatKind {
    /// The bits of the nearest float of this kind, which has at most 64.
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Self::Half => convert::<Double, Half>(value.to_bits()),
            Self::BFloat => convert::<Double, BFloat>(value.to_bits()),
            Self::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Half => f64::from_bits(convert::<Half, Double>(bits)),
            Self::BFloat => f64::from_bits(convert::<BFloat, Double>(bits)),
            Self::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }
}

/// Making constants.
impl<'a> Module<'a> {
    pub fn constant(&mut self, ty: Type, data: ConstData<'a>) -> Value {
        Const::new(self.constants.interned.insert_full((ty, data)).0).into()
    }

    /// An integer or float with these low bits, or a vector of it.
    pub fn const_bits(&mut self, ty: Type, bits: u128) -> Value {
        let data = match self.types[ty] {
            TypeData::Int(u32::BITS) => return self.i32(bits as u32),
            TypeData::Int(width) => ConstData::Int(truncate(bits, width)),
            TypeData::Float(kind) => ConstData::Float(truncate(bits, kind.bits()) as u64),
            TypeData::Vector { element, .. } => ConstData::Splat(self.const_bits(element, bits)),
            _ => ConstData::Zero,
        };
        self.constant(ty, data)
    }

    /// An integer, wrapped to the type's width, or a vector of it.
    pub fn int(&mut self, ty: Type, value: impl Into<i128>) -> Value {
        self.const_bits(ty, value.into() as u128)
    }

    pub fn i32(&mut self, value: u32) -> Value {
        if let Some(&Some(known)) = self.constants.small.get(value as usize) {
            return known;
        }
        let constant = self.constant(Type::I32, ConstData::Int(value.into()));
        if (value as usize) < SMALL {
            self.constants.small.resize(SMALL, None);
            self.constants.small[value as usize] = Some(constant);
        }
        constant
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Type::I1, ConstData::Int(value.into()))
    }

    /// The nearest float of this type, or a vector of it.
    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        let kind = self.types.float_kind(self.types.scalar(ty)).unwrap_or(FloatKind::Double);
        self.const_bits(ty, kind.encode(value).into())
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        match self.types[ty] {
            TypeData::Int(_) | TypeData::Float(_) => self.const_bits(ty, 0),
            _ => self.constant(ty, ConstData::Zero),
        }
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.constant(ty, ConstData::Undef)
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.constant(ty, ConstData::Poison)
    }

    /// A vector, array or struct of these constants.
    pub fn aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        self.constant(ty, ConstData::Aggregate(members.into()))
    }

    pub fn address_of(&mut self, global: Global) -> Value {
        let ty = self.types.ptr(self[global].address_space);
        self.constant(ty, ConstData::Global(global))
    }

    /// A lane, element or field of a constant. `None` for an expression, or out of range.
    pub fn const_member(&mut self, value: Value, index: u64) -> Option<Value> {
        let constant = value.as_const()?;
        let whole = self.constants.ty(constant);
        if index >= self.types.member_count(whole)? {
            return None;
        }
        let ty = self.types.member(whole, index)?;
        Some(match self.constants.data(constant) {
            ConstData::Aggregate(members) => members[index as usize],
            ConstData::Splat(lane) => *lane,
            ConstData::Bytes(bytes) => self.const_bits(ty, bytes[index as usize].into()),
            ConstData::Zero => self.zero(ty),
            ConstData::Undef => self.undef(ty),
            ConstData::Poison => self.poison(ty),
            _ => return None,
        })
    }
}

/// Reading constants. Each of these takes any value.
impl<'a> Module<'a> {
    pub fn const_data(&self, value: Value) -> Option<&ConstData<'a>> {
        value.as_const().map(|constant| self.constants.data(constant))
    }

    /// The bits of a constant integer or float.
    pub fn as_bits(&self, value: Value) -> Option<u128> {
        match *self.const_data(value)? {
            ConstData::Int(bits) => Some(bits),
            ConstData::Float(bits) => Some(bits.into()),
            _ => None,
        }
    }

    /// A constant integer, read as unsigned.
    pub fn as_u64(&self, value: Value) -> Option<u64> {
        let &ConstData::Int(bits) = self.const_data(value)? else { return None };
        bits.try_into().ok()
    }

    /// A constant integer, read as signed.
    pub fn as_i64(&self, value: Value) -> Option<i64> {
        let width = self.types.int_bits(self.constants.ty(value.as_const()?))?;
        sign_extend(self.as_bits(value)?, width).try_into().ok()
    }

    pub fn as_global(&self, value: Value) -> Option<Global> {
        if let &ConstData::Global(global) = self.const_data(value)? { Some(global) } else { None }
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(self.const_data(value), Some(ConstData::Undef | ConstData::Poison))
    }
}

const FLOAT_FRACTION: u64 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;
const EXTRA_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

/// The bits of the double that LLVM's text shows for a `float`. A NaN keeps its payload, which
/// Rust's own conversion does not promise.
pub(crate) fn double_from_float(bits: u64) -> u64 {
    let value = f32::from_bits(bits as u32);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let sign = (bits >> 31) << 63;
    let payload = (bits & FLOAT_FRACTION) << EXTRA_FRACTION_BITS;
    sign | f64::INFINITY.to_bits() | payload
}

/// A double in the seven digits of LLVM's text, if they are exact.
pub(crate) fn exact_decimal(bits: u64) -> Option<String> {
    let decimal = format!("{:.6e}", f64::from_bits(bits));
    let (digits, exponent) = decimal.split_once('e')?;
    let exponent: i32 = exponent.parse().ok()?;
    if decimal.parse::<f64>().ok()?.to_bits() != bits {
        return None;
    }
    Some(format!("{digits}e{exponent:+03}"))
}

/// The bits of a double as a float of another kind, if that holds it exactly.
pub(super) fn float_from_double(bits: u64, kind: FloatKind) -> Option<u64> {
    let value = f64::from_bits(bits);
    if kind == FloatKind::Float && value.is_nan() {
        let sign = (bits >> 63) << 31;
        let payload = (bits >> EXTRA_FRACTION_BITS) & FLOAT_FRACTION;
        let narrow = sign | u64::from(f32::INFINITY.to_bits()) | payload;
        return (double_from_float(narrow) == bits).then_some(narrow);
    }
    let narrow = kind.encode(value);
    let is_exact = value.is_nan() || kind.decode(narrow) == value;
    is_exact.then_some(narrow)
}
