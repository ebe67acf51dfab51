//! Random structs. A value is a list of leaves: its scalars and bit-fields, in order.

use std::fmt::Write;

use crate::support::random::Random;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    U16,
    I16,
    U32,
    I32,
    U64,
    Half,
    Float,
    Double,
    /// A bit-field of this width.
    Bits(u32),
}

impl Scalar {
    const PLAIN: [Self; 10] = {
        use Scalar::{Double, Float, Half, I16, I32, U16, U32, U64};
        [U16, I16, U32, U32, I32, U64, Half, Float, Float, Double]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::U16 => "uint16_t",
            Self::I16 => "int16_t",
            Self::U32 | Self::Bits(_) => "uint",
            Self::I32 => "int",
            Self::U64 => "uint64_t",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    fn bits(self) -> u32 {
        match self {
            Self::U16 | Self::I16 | Self::Half => 16,
            Self::U32 | Self::I32 | Self::Float => 32,
            Self::U64 | Self::Double => 64,
            Self::Bits(width) => width,
        }
    }

    /// HLSL that makes this type from a `uint`. A float gets a number that it holds exactly.
    pub fn convert(self, number: &str) -> String {
        match self {
            Self::Half | Self::Float | Self::Double => {
                format!("({})({number} & 1023u)", self.name())
            }
            Self::U64 => format!("(uint64_t){number} * 4097u"),
            _ => format!("({}){number}", self.name()),
        }
    }

    /// The leaf that [`Self::convert`] gives.
    pub fn leaf(self, number: u32) -> u64 {
        let number = u64::from(number);
        match self {
            Self::Half | Self::Float | Self::Double => number & 1023,
            Self::U64 => number * 4097,
            _ => number & ((1 << self.bits()) - 1),
        }
    }

    /// A leaf, cast to `uint`.
    pub fn number(self, leaf: u64) -> u32 {
        if self == Self::I16 { leaf as i16 as u32 } else { leaf as u32 }
    }

    fn encoding(self, leaf: u64) -> u64 {
        match self {
            Self::Half => half::f16::from_f64(leaf as f64).to_bits().into(),
            Self::Float => (leaf as f32).to_bits().into(),
            Self::Double => (leaf as f64).to_bits(),
            _ => leaf,
        }
    }
}

#[derive(Clone)]
pub enum Ty {
    Scalar(Scalar),
    Vector(Scalar, usize),
    Array(Box<Ty>, usize),
    /// Its name, and its fields `f0`, `f1` and so on.
    Struct(String, Vec<Ty>),
}

impl Ty {
    /// Clang packs a struct where DXC aligns its fields, so each gap is filled with a field.
    pub fn random_struct(random: &mut Random, name: &str, depth: u32) -> Self {
        let mut fields = Vec::new();
        for index in 0..2 + random.below(3) {
            if random.one_in(5) {
                pad(&mut fields, 32);
                let first = 1 + random.below(15);
                let second = 1 + random.below(15);
                let widths = [first, second, 32 - first - second];
                fields.extend(widths.map(|width| Self::Scalar(Scalar::Bits(width))));
            } else {
                let field = Self::random_field(random, &format!("{name}{index}"), depth);
                pad(&mut fields, field.alignment());
                fields.push(field);
            }
        }
        let alignment = fields.iter().map(Self::alignment).max().unwrap();
        // The stride of a structured buffer is a multiple of four bytes.
        pad(&mut fields, if depth == 0 { alignment.max(32) } else { alignment });
        Self::Struct(name.into(), fields)
    }

    fn random_field(random: &mut Random, name: &str, depth: u32) -> Self {
        let scalar = random.pick(&Scalar::PLAIN);
        let element = match random.below(5) {
            0 if depth < 2 => Self::random_struct(random, name, depth + 1),
            1 | 2 => Self::Vector(scalar, 2 + random.below(3) as usize),
            _ => Self::Scalar(scalar),
        };
        if random.one_in(3) && element.leaves().len() < 10 {
            return Self::Array(element.into(), 2 + random.below(2) as usize);
        }
        element
    }

    pub fn leaves(&self) -> Vec<Scalar> {
        match self {
            Self::Scalar(scalar) => vec![*scalar],
            Self::Vector(scalar, length) => vec![*scalar; *length],
            Self::Array(element, length) => element.leaves().repeat(*length),
            Self::Struct(_, fields) => fields.iter().flat_map(Self::leaves).collect(),
        }
    }

    pub fn bits(&self) -> u32 {
        self.leaves().into_iter().map(Scalar::bits).sum()
    }

    fn alignment(&self) -> u32 {
        let of = |leaf: Scalar| if let Scalar::Bits(_) = leaf { 32 } else { leaf.bits() };
        self.leaves().into_iter().map(of).max().unwrap()
    }

    /// The definitions of the structs in this type, each after those that it uses.
    pub fn definitions(&self) -> String {
        match self {
            Self::Array(element, _) => element.definitions(),
            Self::Struct(name, fields) => {
                let mut text: String = fields.iter().map(Self::definitions).collect();
                writeln!(text, "struct {name} {{").unwrap();
                for (index, field) in fields.iter().enumerate() {
                    writeln!(text, "  {};", field.declaration(&format!("f{index}"))).unwrap();
                }
                text + "};\n"
            }
            _ => String::new(),
        }
    }

    fn declaration(&self, name: &str) -> String {
        match self {
            Self::Scalar(Scalar::Bits(width)) => format!("uint {name} : {width}"),
            Self::Scalar(scalar) => format!("{} {name}", scalar.name()),
            Self::Vector(scalar, length) => format!("{}{length} {name}", scalar.name()),
            Self::Array(element, length) => element.declaration(&format!("{name}[{length}]")),
            Self::Struct(ty, _) => format!("{ty} {name}"),
        }
    }

    /// The words of a buffer that holds these leaves.
    pub fn encode(&self, leaves: &[u64]) -> Vec<u32> {
        let mut words = Vec::new();
        let mut waiting = 0_u128;
        let mut waiting_bits = 0;
        for (&leaf, scalar) in leaves.iter().zip(self.leaves().into_iter().cycle()) {
            waiting |= u128::from(scalar.encoding(leaf)) << waiting_bits;
            waiting_bits += scalar.bits();
            while waiting_bits >= 32 {
                words.push(waiting as u32);
                waiting >>= 32;
                waiting_bits -= 32;
            }
        }
        words
    }
}

fn pad(fields: &mut Vec<Ty>, alignment: u32) {
    while !fields.iter().map(Ty::bits).sum::<u32>().is_multiple_of(alignment) {
        fields.push(Ty::Scalar(Scalar::U16));
    }
}
