//! The shader flags of a function or a module.

use std::ops::BitOrAssign;

use crate::enums::ShaderFlag;

/// A set of [`ShaderFlag`]s. An extended table may define more flags than that type knows, so this
/// can hold any bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShaderFlags(u64);

impl ShaderFlags {
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn contains(self, flag: ShaderFlag) -> bool {
        self.0 & flag.number() != 0
    }

    pub fn insert(&mut self, flag: ShaderFlag) {
        self.0 |= flag.number();
    }

    pub fn remove(&mut self, flag: ShaderFlag) {
        self.0 &= !flag.number();
    }
}

impl BitOrAssign for ShaderFlags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
