//! Types: the patterns in signatures, the sets that their variables range over, and the
//! concrete types of a call.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::{
    DerivedLength, EnumId, List, ResourceFacts, ResourceSetId, Role, StructId, Text, Timeline,
};
use crate::text::{joined, parse_decimal};

/// The most type variables, and the most length variables, of one signature.
pub const MAX_VARS: usize = 4;
/// The most lengths of one signature: its variables, and those that it derives from operands.
pub const MAX_LENS: usize = MAX_VARS + 8;
/// The most lanes of a vector in DXIL.
pub const MAX_LANES: u16 = 1024;

/// An integer of 1 to 64 bits, or a float of 16, 32 or 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Float(u8),
    Int(u8),
}

impl Scalar {
    pub const I1: Self = Self::Int(1);
    pub const I8: Self = Self::Int(8);
    pub const I16: Self = Self::Int(16);
    pub const I32: Self = Self::Int(32);
    pub const I64: Self = Self::Int(64);
    pub const F16: Self = Self::Float(16);
    pub const F32: Self = Self::Float(32);
    pub const F64: Self = Self::Float(64);

    /// Reads `i32`, `f16` and the like.
    pub fn from_name(name: &str) -> Option<Self> {
        let (kind, digits) = name.split_at_checked(1)?;
        let bits = parse_decimal(digits)?;
        match (kind, bits) {
            ("i", 1..=64) => Some(Self::Int(bits)),
            ("f", 16 | 32 | 64) => Some(Self::Float(bits)),
            _ => None,
        }
    }

    pub const fn bits(self) -> u8 {
        let (Self::Int(bits) | Self::Float(bits)) = self;
        bits
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Every bit of the type set.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_float() { 'f' } else { 'i' }, self.bits())
    }
}

/// A set of scalar types. Bit N - 1 stands for `iN`, and bits 64 to 66 for the floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScalarSet(pub u128);

impl ScalarSet {
    pub const NONE: Self = Self(0);
    pub const FLOAT: Self = Self::of(&[Scalar::F16, Scalar::F32, Scalar::F64]);
    /// The integers that DXIL computes with.
    pub const INT: Self = Self::of(&[Scalar::I16, Scalar::I32, Scalar::I64]);
    pub const ANY_INT: Self = Self(u64::MAX as u128);
    pub const ODD_INT: Self = Self::ANY_INT.without(Self::INT);
    pub const ALL: Self = Self::ANY_INT.union(Self::FLOAT);
    /// The types that can be part of an op's function name.
    pub const OVERLOADS: Self =
        Self::of(&[Scalar::I1, Scalar::I8]).union(Self::INT).union(Self::FLOAT);
    /// The sets that every table can name.
    pub const NAMED: [(&'static str, Self); 4] = [
        ("Float", Self::FLOAT),
        ("Int", Self::INT),
        ("AnyInt", Self::ANY_INT),
        ("OddInt", Self::ODD_INT),
    ];

    pub const fn of(scalars: &[Scalar]) -> Self {
        match scalars {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << Self::position(*first)).union(Self::of(rest)),
        }
    }

    const fn position(scalar: Scalar) -> u8 {
        match scalar {
            Scalar::Int(bits) => bits - 1,
            Scalar::Float(bits) => 64 + bits / 32,
        }
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn contains(self, scalar: Scalar) -> bool {
        self.0 & (1 << Self::position(scalar)) != 0
    }

    /// Floats, then integers, each from narrow to wide.
    pub fn iter(self) -> impl Iterator<Item = Scalar> + Clone {
        let floats = [Scalar::F16, Scalar::F32, Scalar::F64];
        let mut widths = self.intersection(Self::ANY_INT).0 as u64;
        let integers = core::iter::from_fn(move || {
            if widths == 0 {
                return None;
            }
            let position = widths.trailing_zeros();
            widths &= !(1 << position);
            Some(Scalar::Int(position as u8 + 1))
        });
        floats.into_iter().filter(move |&float| self.contains(float)).chain(integers)
    }

    /// The member of a set that has exactly one.
    pub fn only(self) -> Option<Scalar> {
        if self.0.count_ones() == 1 { self.iter().next() } else { None }
    }

    /// The members as a table would list them, with a name for the long runs of integers.
    pub fn names(self) -> Vec<String> {
        for (name, run) in [("AnyInt", Self::ANY_INT), ("OddInt", Self::ODD_INT)] {
            if self.intersection(run) == run {
                let mut names = self.without(run).names();
                names.push(name.into());
                return names;
            }
        }
        self.iter().map(|scalar| scalar.to_string()).collect()
    }
}

/// What a type variable may stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeSet {
    pub scalars: ScalarSet,
    /// Vectors of these, of any length.
    pub vectors: ScalarSet,
    /// A pointer to a struct of the user's.
    pub udt: bool,
    /// A named struct, by value.
    pub object: bool,
}

impl TypeSet {
    pub const NONE: Self = Self::scalars(ScalarSet::NONE);

    pub const fn scalars(scalars: ScalarSet) -> Self {
        Self { scalars, vectors: ScalarSet::NONE, udt: false, object: false }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            scalars: self.scalars.union(other.scalars),
            vectors: self.vectors.union(other.vectors),
            udt: self.udt || other.udt,
            object: self.object || other.object,
        }
    }

    pub fn without(self, other: Self) -> Self {
        Self {
            scalars: self.scalars.without(other.scalars),
            vectors: self.vectors.without(other.vectors),
            udt: self.udt && !other.udt,
            object: self.object && !other.object,
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        self.without(self.without(other))
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn contains(self, ty: &Ty) -> bool {
        match *ty {
            Ty::Scalar(scalar) => self.scalars.contains(scalar),
            Ty::Vector(scalar, lanes) => self.vectors.contains(scalar) && lanes <= MAX_LANES,
            Ty::Udt(_) => self.udt,
            Ty::Named(_) => self.object,
            _ => false,
        }
    }

    /// The members as a table would list them: `f32`, `[f32]`, `udt`, `object`.
    pub fn names(self) -> Vec<String> {
        let mut names = self.scalars.names();
        for element in self.vectors.names() {
            names.push(format!("[{element}]"));
        }
        if self.udt {
            names.push("udt".into());
        }
        if self.object {
            names.push("object".into());
        }
        names
    }
}

impl fmt::Display for TypeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names().join(", "))
    }
}

/// A type variable of a signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeVar {
    pub name: Text,
    pub types: Timeline<TypeSet>,
}

impl TypeVar {
    /// The scalar that the variable stands for, if it has just one and no vectors.
    pub fn only(&self) -> Option<Scalar> {
        let types = self.ever();
        if types.vectors.is_empty() { types.scalars.only() } else { None }
    }

    /// Whether the variable stands for no scalar in any version.
    pub fn has_no_scalars(&self) -> bool {
        self.ever().scalars.is_empty()
    }

    /// What the variable stands for in any version.
    pub fn ever(&self) -> TypeSet {
        self.types.iter().fold(TypeSet::NONE, |all, (_, set)| all.union(set))
    }
}

/// A vector length variable of a rule's signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LenVar {
    pub name: Text,
    /// Empty for any length.
    pub lengths: List<u16>,
    /// How the length follows from other operands. The name is then that text.
    pub derived: Option<DerivedLength>,
}

impl LenVar {
    pub fn new(name: impl Into<Text>, lengths: impl Into<List<u16>>) -> Self {
        Self { name: name.into(), lengths: lengths.into(), derived: None }
    }

    pub fn allows(&self, lanes: u16) -> bool {
        self.lengths.is_empty() || self.lengths.contains(&lanes)
    }
}

/// The element of a vector, or what a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Elem {
    Scalar(Scalar),
    Var(u8),
}

/// The length of a vector in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Len {
    Fixed(u16),
    Var(u8),
}

/// A type in a signature. Numbers index the signature's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// As an op's result, it has as many lanes as the op's only type variable.
    Scalar(Scalar),
    Var(u8),
    /// `[T; N]`
    Vector(Elem, Len),
    /// `Elem<T>`: the element of a variable that stands for a vector.
    ElemOf(u8),
    /// `Handle`, or `ResRet<T>` with its argument.
    Struct(StructId, Option<u8>),
    /// `Ptr<T, 3>`, with its address space.
    Pointer(Elem, u8),
    /// `Ptr<T, _>`, an operand of a rule: a pointer into any address space.
    AnyPointer(Elem),
    /// `Sampler`, or `Texture2D<T>` with the components of its elements: an operand of a rule.
    Resource(ResourceSetId, Option<Elem>),
}

impl Type {
    /// Whether it is a scalar or a variable, with nothing around it.
    pub fn is_scalar_or_var(self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Var(_))
    }

    /// The type variable that the type mentions.
    pub fn var(self) -> Option<u8> {
        match self {
            Self::Var(var)
            | Self::ElemOf(var)
            | Self::Struct(_, Some(var))
            | Self::Vector(Elem::Var(var), _)
            | Self::Pointer(Elem::Var(var), _)
            | Self::AnyPointer(Elem::Var(var))
            | Self::Resource(_, Some(Elem::Var(var))) => Some(var),
            _ => None,
        }
    }
}

/// An operand of an op or a rule, or a field of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub name: Text,
    pub ty: Type,
    pub unsigned: bool,
    /// It must be a constant.
    pub constant: bool,
    /// The enum that its values come from.
    pub values: Option<EnumId>,
    /// The greatest value that it may have.
    pub max: Option<u32>,
    pub role: Option<Role>,
}

impl Param {
    pub const fn new(name: &'static str, ty: Type) -> Self {
        let name = Text::Borrowed(name);
        Self { name, ty, unsigned: false, constant: false, values: None, max: None, role: None }
    }

    pub const fn with_role(name: &'static str, ty: Type, role: Role) -> Self {
        let mut param = Self::new(name, ty);
        param.role = Some(role);
        param
    }
}

/// A concrete type: of an operand or a result, or chosen for a type variable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ty {
    #[default]
    Void,
    Scalar(Scalar),
    Vector(Scalar, u16),
    /// A literal struct.
    Tuple(Vec<Ty>),
    /// A named struct, by its name in IR without the `%`.
    Named(String),
    /// An opaque pointer into an address space.
    Pointer(u32),
    /// A `target(...)` type that stands for a resource or a sampler.
    Resource(ResourceFacts),
    /// Only as the choice for a type variable: a pointer to the struct of this name.
    Udt(String),
    /// Any type that tables cannot name, as IR spells it.
    Other(String),
}

impl Ty {
    /// The name in IR of the struct by which ops take a resource.
    pub const HANDLE: &'static str = "dx.types.Handle";

    pub fn is_handle(&self) -> bool {
        matches!(self, Self::Named(name) if name == Self::HANDLE)
    }

    /// Whether an operand of this type takes a value of type `given`. A `Handle` takes any
    /// resource.
    pub fn accepts(&self, given: &Self) -> bool {
        self == given || (self.is_handle() && matches!(given, Self::Resource(_)))
    }

    /// The type of one lane of a lane-wise call's operand or result.
    pub fn one_lane(&self) -> Self {
        match self {
            Self::Vector(scalar, _) => Self::Scalar(*scalar),
            Self::Tuple(fields) => Self::Tuple(fields.iter().map(Self::one_lane).collect()),
            other => other.clone(),
        }
    }

    /// The scalar, or the vector's element.
    pub fn elem(&self) -> Option<Scalar> {
        match *self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    pub fn lanes(&self) -> Option<u16> {
        match *self {
            Self::Vector(_, lanes) => Some(lanes),
            _ => None,
        }
    }

    /// A vector if there are `lanes`, or else the scalar.
    pub fn shaped(scalar: Scalar, lanes: Option<u16>) -> Self {
        lanes.map_or(Self::Scalar(scalar), |lanes| Self::Vector(scalar, lanes))
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Scalar(scalar) => write!(f, "{scalar}"),
            Self::Vector(scalar, lanes) => write!(f, "[{scalar}; {lanes}]"),
            Self::Tuple(fields) => write!(f, "({})", joined(fields)),
            Self::Named(name) => write!(f, "%{name}"),
            Self::Pointer(0) => f.write_str("ptr"),
            Self::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Self::Resource(resource) => write!(f, "{} resource", resource.class.name()),
            Self::Udt(name) => write!(f, "%{name}*"),
            Self::Other(text) => f.write_str(text),
        }
    }
}
