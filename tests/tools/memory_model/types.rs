//! Random types, with their layout worked out apart from dxtab's.

use std::fmt;

use crate::support::random::Random;

#[derive(Clone, PartialEq)]
pub enum Ty {
    /// Its name and size.
    Scalar(&'static str, u32),
    Vector(Box<Ty>, u32),
    Array(Box<Ty>, u32),
    /// Its fields, and whether it is packed.
    Struct(Vec<Ty>, bool),
}

const SCALARS: [(&str, u32); 10] = [
    ("i32", 4),
    ("float", 4),
    ("i32", 4),
    ("float", 4),
    ("float", 4),
    ("i8", 1),
    ("i16", 2),
    ("half", 2),
    ("i64", 8),
    ("double", 8),
];

impl Ty {
    pub fn scalar(random: &mut Random) -> Self {
        let (name, size) = random.pick(&SCALARS);
        Self::Scalar(name, size)
    }

    pub fn random(random: &mut Random, depth: u32) -> Self {
        match random.below(if depth == 0 { 2 } else { 6 }) {
            0 => Self::scalar(random),
            1 => Self::Vector(Self::scalar(random).into(), 2 + random.below(3)),
            2 if depth > 1 => Self::Array(Self::random(random, 0).into(), 20 + random.below(60)),
            2..5 => Self::Array(Self::random(random, depth - 1).into(), 1 + random.below(4)),
            _ => {
                let fields = (0..1 + random.below(4)).map(|_| Self::random(random, depth - 1));
                Self::Struct(fields.collect(), random.one_in(2))
            }
        }
    }

    pub fn align(&self) -> u32 {
        match self {
            Self::Scalar(..) | Self::Vector(..) => self.store_size().next_power_of_two(),
            Self::Array(element, _) => element.align(),
            Self::Struct(_, true) => 1,
            Self::Struct(fields, false) => fields.iter().map(Self::align).max().unwrap(),
        }
    }

    pub fn store_size(&self) -> u32 {
        match self {
            Self::Scalar(_, size) => *size,
            Self::Vector(element, len) | Self::Array(element, len) => element.size() * len,
            Self::Struct(..) => self.members().last().map_or(0, |(at, ty)| at + ty.size()),
        }
    }

    pub fn size(&self) -> u32 {
        self.store_size().next_multiple_of(self.align())
    }

    pub fn members(&self) -> Vec<(u32, &Self)> {
        match self {
            Self::Scalar(..) => Vec::new(),
            Self::Vector(element, len) | Self::Array(element, len) => {
                (0..*len).map(|index| (index * element.size(), &**element)).collect()
            }
            Self::Struct(fields, packed) => {
                let mut end = 0_u32;
                let starts = fields.iter().map(|field| {
                    let start = end.next_multiple_of(if *packed { 1 } else { field.align() });
                    end = start + field.size();
                    start
                });
                starts.zip(fields).collect()
            }
        }
    }

    /// Each scalar, with its offset.
    pub fn leaves(&self) -> Vec<(u32, &Self)> {
        if let Self::Scalar(..) = self {
            return vec![(0, self)];
        }
        let members = self.members().into_iter();
        members
            .flat_map(|(at, ty)| {
                ty.leaves().into_iter().map(move |(inner, leaf)| (at + inner, leaf))
            })
            .collect()
    }

    /// For each byte, whether it is part of a scalar rather than padding.
    pub fn data(&self) -> Vec<bool> {
        let mut data = vec![false; self.size() as usize];
        for (at, leaf) in self.leaves() {
            data[at as usize..][..leaf.size() as usize].fill(true);
        }
        data
    }

    pub fn constant(&self, random: &mut Random) -> String {
        let members: Vec<_> =
            self.members().iter().map(|(_, ty)| format!("{ty} {}", ty.constant(random))).collect();
        match self {
            Self::Scalar(name, _) if name.starts_with('i') => random.below(128).to_string(),
            Self::Scalar(..) => format!("{}.5", random.below(500)),
            _ if random.one_in(6) => "zeroinitializer".into(),
            _ => self.enclose(&members.join(", ")),
        }
    }

    fn enclose(&self, inside: &str) -> String {
        match self {
            Self::Scalar(name, _) => (*name).into(),
            Self::Vector(..) => format!("<{inside}>"),
            Self::Array(..) => format!("[{inside}]"),
            Self::Struct(_, false) => format!("{{ {inside} }}"),
            Self::Struct(_, true) => format!("<{{ {inside} }}>"),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.enclose(&match self {
            Self::Scalar(..) => String::new(),
            Self::Vector(element, len) | Self::Array(element, len) => format!("{len} x {element}"),
            Self::Struct(fields, _) => {
                fields.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
            }
        }))
    }
}
