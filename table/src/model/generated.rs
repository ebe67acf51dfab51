//! The names that a generated `static` table is written in. They are short, since each occurs
//! hundreds of times.

pub use alloc::borrow::Cow::Borrowed as B;

pub use super::Node::{Binary, Cast, Compare, Let, Local, Select};
pub use super::*;
pub use crate::source_type::{Element, ElementSet};
pub use crate::{StageSet, Version, always, exact_rule, named, scalars, var};

pub const I1: Type = Type::Scalar(Scalar::I1);
pub const I8: Type = Type::Scalar(Scalar::I8);
pub const I16: Type = Type::Scalar(Scalar::I16);
pub const I32: Type = Type::Scalar(Scalar::I32);
pub const I64: Type = Type::Scalar(Scalar::I64);
pub const F16: Type = Type::Scalar(Scalar::F16);
pub const F32: Type = Type::Scalar(Scalar::F32);
pub const F64: Type = Type::Scalar(Scalar::F64);
/// A signature's first type variable.
pub const T: Type = Type::Var(0);

/// DXIL 1.`minor`.
pub const fn v1(minor: u8) -> Version {
    Version::from_minor(minor)
}

/// A timeline that has one value from the first version on.
#[macro_export]
#[doc(hidden)]
macro_rules! always {
    ($value:expr) => {
        Timeline(B(&[(Version::FIRST, $value)]))
    };
}

/// A set of the scalars that can be an op's overload.
#[macro_export]
#[doc(hidden)]
macro_rules! scalars {
    ($($scalar:ident),*) => {
        ScalarSet::of(&[$(Scalar::$scalar),*])
    };
}

/// A type variable that stands for the same scalars in every version.
#[macro_export]
#[doc(hidden)]
macro_rules! var {
    ($name:literal, $scalars:expr) => {
        TypeVar { name: B($name), types: always!(TypeSet::scalars($scalars)) }
    };
}

/// A rule that has no domain and is not approximate.
#[macro_export]
#[doc(hidden)]
macro_rules! exact_rule {
    ($($field:ident: $value:expr),* $(,)?) => {
        Rule { $($field: $value,)* domain: None, approximate: false, tolerance: None }
    };
}

/// Defines a static list of entries, and an enum of their names whose `id` is an index into it.
#[doc(hidden)]
#[macro_export]
macro_rules! named {
    ($names:ident: $id:ident, $list:ident: [$entry:ty] =) => {
        static $list: &[$entry] = &[];
    };
    ($names:ident: $id:ident, $list:ident: [$entry:ty] = $($name:ident => $value:expr,)+) => {
        enum $names {
            $($name,)+
        }

        impl $names {
            const fn id(self) -> $id {
                $id(self as u32)
            }
        }

        static $list: &[$entry] = &[$($value),+];
    };
}
