//! The registers that a resource is bound to.

use std::fmt;

use crate::enums::ResourceClass;

/// The class, space and first register of a range. No two resources have the same.
pub(crate) type RangeStart = (ResourceClass, u32, u32);

/// Registers of one class in one space. The last is at most `u32::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    pub class: ResourceClass,
    pub space: u32,
    pub first: u32,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
}

impl Range {
    /// The space and the register of a library's resource that is left for a linker to bind.
    pub const UNBOUND: u32 = u32::MAX;

    /// The first register as output has it. A resource that is left for a linker has a register of
    /// its own only inside dxtab, to tell it from the others.
    pub fn stated_first(self) -> u32 {
        if self.space == Self::UNBOUND { Self::UNBOUND } else { self.first }
    }

    /// Both 0 and `u32::MAX` as the count stand for an unbounded array. `None` if the range would
    /// go past the last register.
    pub fn new(class: ResourceClass, space: u32, first: u32, count: u32) -> Option<Self> {
        if count == 0 || count == u32::MAX {
            return Some(Self { class, space, first, count: None });
        }
        first.checked_add(count - 1)?;
        Some(Self { class, space, first, count: Some(count) })
    }

    /// Reads the fields of a `%dx.types.ResBind`.
    pub fn from_fields([first, last, space, class]: [u32; 4]) -> Option<Self> {
        let class = ResourceClass::from_number(class.try_into().ok()?)?;
        if last == u32::MAX {
            return Some(Self { class, space, first, count: None });
        }
        Self::new(class, space, first, last.checked_sub(first)? + 1)
    }

    /// The fields of a `%dx.types.ResBind`.
    pub fn fields(self) -> [u32; 4] {
        [self.first, self.last(), self.space, self.class as u32]
    }

    pub fn last(self) -> u32 {
        match self.count {
            Some(count) => self.first + (count - 1),
            None => u32::MAX,
        }
    }

    /// The key by which ranges are sorted, and by which a resource is looked up.
    pub fn start(self) -> RangeStart {
        (self.class, self.space, self.first)
    }

    pub fn contains(self, register: u32) -> bool {
        (self.first..=self.last()).contains(&register)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.class == other.class
            && self.space == other.space
            && self.first <= other.last()
            && other.first <= self.last()
    }
}

/// As HLSL names registers: `u2 to u5 in space 1`.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.class {
            ResourceClass::SRV => 't',
            ResourceClass::UAV => 'u',
            ResourceClass::CBuffer => 'b',
            ResourceClass::Sampler => 's',
        };
        write!(f, "{letter}{}", self.first)?;
        match self.count {
            Some(1) => {}
            Some(_) => write!(f, " to {letter}{}", self.last())?,
            None => f.write_str(" and up")?,
        }
        write!(f, " in space {}", self.space)
    }
}
