//! Resources as rules see them: the sets that a signature names, the properties that a formula
//! reads, and the lengths of vectors that follow from other operands.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{
    List, MAX_LANES, RegisterClass, ResourceFacts, ResourceKindFacts, Table, Text, Ty, joined,
    keywords,
};

/// The resources that an operand of a rule may be: any of these classes with any of these kinds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceSet {
    pub name: Text,
    /// Empty for all.
    pub classes: List<RegisterClass>,
    /// The numbers of the kinds. Empty for all.
    pub kinds: List<u8>,
}

impl ResourceSet {
    pub fn contains(&self, resource: ResourceFacts) -> bool {
        (self.classes.is_empty() || self.classes.contains(&resource.class))
            && (self.kinds.is_empty() || self.kinds.contains(&resource.kind))
    }

    /// Each class and kind that is in the set, and that a resource can have.
    pub fn members(&self, table: &Table) -> impl Iterator<Item = ResourceFacts> {
        let all = table.resource_kinds.iter().flat_map(|kind| {
            kind.classes.iter().map(|&class| ResourceFacts::new(class, kind.number))
        });
        all.filter(|&resource| self.contains(resource))
    }

    /// Whether it has the name of a class or a kind. Such a set needs no entry in a table.
    pub fn is_implied(&self, table: &Table) -> bool {
        RegisterClass::from_name(&self.name).is_some()
            || table.resource_kind_named(&self.name).is_some()
    }

    /// Such as "SRV and one of Texture1D, Texture2D".
    pub fn describe(&self, table: &Table) -> String {
        let classes: Vec<_> = self.classes.iter().map(|class| class.name()).collect();
        let kinds = self.kinds.iter().filter_map(|&number| table.resource_kind(number));
        let kinds = joined(kinds.map(|kind| &kind.name));
        match (classes.is_empty(), kinds.is_empty()) {
            (true, _) => format!("one of {kinds}"),
            (false, true) => classes.join(" or "),
            (false, false) => format!("{} and one of {kinds}", classes.join(" or ")),
        }
    }
}

keywords! {
    /// What a formula can ask of a resource, as in `texture.kind`.
    ResourceProperty {
        /// A value of the `ResourceClass` enum.
        Class "class",
        /// A value of the `ResourceKind` enum.
        Kind "kind",
        Coordinates "coordinates",
        Offsets "offsets",
        Gradients "gradients",
        Dimensions "dimensions",
        Array "array",
        Multisampled "multisampled",
        /// The element's integers have a sign.
        Signed "signed",
    }
}

impl ResourceProperty {
    /// The enum that names its values, if there is one.
    pub fn values(self) -> Option<&'static str> {
        match self {
            Self::Class => Some("ResourceClass"),
            Self::Kind => Some(ResourceKindFacts::ENUM),
            _ => None,
        }
    }

    /// Whether it is true or false, rather than a number.
    pub fn is_flag(self) -> bool {
        matches!(self, Self::Array | Self::Multisampled | Self::Signed)
    }

    pub fn of(self, table: &Table, resource: ResourceFacts) -> u8 {
        let of_kind =
            |read: fn(&ResourceKindFacts) -> u8| table.resource_kind(resource.kind).map_or(0, read);
        match self {
            Self::Class => resource.class as u8,
            Self::Kind => resource.kind,
            Self::Signed => resource.signed.into(),
            Self::Coordinates => of_kind(|kind| kind.coordinates),
            Self::Offsets => of_kind(|kind| kind.offsets),
            Self::Gradients => of_kind(|kind| kind.gradients),
            Self::Dimensions => of_kind(|kind| kind.dimensions),
            Self::Array => of_kind(|kind| kind.array.into()),
            Self::Multisampled => of_kind(|kind| kind.multisampled.into()),
        }
    }
}

/// What is known of an operand before the shader runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticValue {
    Unknown,
    /// An integer, zero-extended.
    Constant(u64),
    Resource(ResourceFacts),
}

/// The length in `[f32; texture.coordinates]` or `[T; rows * columns]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DerivedLength {
    pub factors: List<Factor>,
    /// It ends in `..`: the vector may have more lanes, and the formula does not see those.
    pub allows_more: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    Number(u16),
    /// The value of the `Imm` operand at this position.
    Operand(u8),
    /// A property of the resource at this position.
    Property(u8, ResourceProperty),
}

impl DerivedLength {
    /// Whether the length is just this property of some resource.
    pub fn is_property(&self, property: ResourceProperty) -> bool {
        matches!(*self.factors, [Factor::Property(_, only)] if only == property)
    }

    /// The product of the factors. `None` if one of them is not known.
    pub fn value(&self, table: &Table, operands: &[StaticValue]) -> Option<u64> {
        let mut product: u64 = 1;
        for &factor in self.factors.iter() {
            let value = match factor {
                Factor::Number(number) => number.into(),
                Factor::Operand(position) => match *operands.get(usize::from(position))? {
                    StaticValue::Constant(value) => value,
                    _ => return None,
                },
                Factor::Property(position, name) => match *operands.get(usize::from(position))? {
                    StaticValue::Resource(resource) => name.of(table, resource).into(),
                    _ => return None,
                },
            };
            product = product.saturating_mul(value);
        }
        Some(product)
    }

    /// The length of the shortest vector that fits. `None` if none does.
    pub fn fewest_lanes(&self, table: &Table, operands: &[StaticValue]) -> Option<u16> {
        let lanes = u16::try_from(self.value(table, operands)?).ok()?;
        match lanes {
            0 if self.allows_more => Some(1),
            1..=MAX_LANES => Some(lanes),
            _ => None,
        }
    }
}

#[doc(hidden)]
impl Table {
    /// A type as a message shows it. Unlike `Display`, this knows the names of kinds.
    pub fn spell(&self, ty: &Ty) -> String {
        let Ty::Resource(resource) = ty else { return ty.to_string() };
        let Some(kind) = self.resource_kind(resource.kind) else { return ty.to_string() };
        let mut text = kind.name.to_string();
        if let Some((scalar, _)) = resource.element {
            text += &format!("<{scalar}>");
        }
        if kind.classes.len() > 1 {
            text += &format!(" as {}", resource.class.name());
        }
        text
    }
}
