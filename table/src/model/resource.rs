//! Resources: the kinds that DXIL has, and what the type of a handle says about its resource.
//!
//! Clang gives a handle a type such as `target("dx.Texture", <4 x float>, 0, 0, 0, 2)`. A
//! [`HandleType`] names each of those arguments, so that [`Table::resource_facts`] can read this
//! one as a read-only `Texture2D` of four floats.

use alloc::format;
use alloc::vec::Vec;

use super::{List, Scalar, Table, Text, Ty, joined, keywords};
use crate::error::Error;

/// The most components in an element of a typed buffer or a texture.
const MAX_COMPONENTS: u16 = 4;
/// The most bits in such an element.
const MAX_ELEMENT_BITS: u16 = 128;

keywords! {
    /// The kind of register that a resource is bound to. `class as u8` is its number in DXIL.
    RegisterClass {
        Srv "SRV",
        Uav "UAV",
        CBuffer "CBuffer",
        Sampler "Sampler",
    }
}

keywords! {
    /// What a kind of resource holds.
    Contents {
        /// Elements of one to four components, which the GPU converts from their format.
        Typed "typed",
        /// Bytes, addressed by their offset.
        Bytes "bytes",
        /// Elements of any type, addressed by an index and an offset.
        Structured "structured",
        /// Constants in rows of 16 bytes.
        Constants "constants",
        /// A record of where another texture was sampled.
        Feedback "feedback",
        /// Nothing that a shader can load.
        Nothing "nothing",
    }
}

/// What holds for every resource of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceKindFacts {
    /// Its name in the `ResourceKind` enum.
    pub name: Text,
    /// Its value in that enum.
    pub number: u8,
    /// The first is for a resource that is not writable, if the kind has such resources.
    pub classes: List<RegisterClass>,
    pub contents: Contents,
    /// The coordinates of an access. The index into an array texture is the last.
    pub coordinates: u8,
    /// The texel offsets that an access may have.
    pub offsets: u8,
    /// The components of a gradient, and the coordinates that decide the level of detail.
    pub gradients: u8,
    /// The extents that `GetDimensions` yields, from its first field on.
    pub dimensions: u8,
    pub texture: bool,
    pub array: bool,
    pub multisampled: bool,
}

impl ResourceKindFacts {
    /// The enum whose values name and number the kinds.
    pub const ENUM: &'static str = "ResourceKind";
}

keywords! {
    /// What an integer argument of a handle's type says.
    HandleArgument {
        Writable "writable",
        RasterizerOrdered "rasterizer_ordered",
        GloballyCoherent "globally_coherent",
        /// The element's integers have a sign.
        Signed "signed",
        /// The number of the resource's kind.
        Kind "kind",
        /// The samples in a texel, or 0 if the type does not say.
        Samples "samples",
        /// A `SamplerFeedbackType`.
        Feedback "feedback",
        /// 1 for a comparison sampler.
        Comparison "comparison",
        /// Any further arguments, which say nothing.
        Rest "..",
    }
}

/// The meaning of the `target(...)` types of one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandleType {
    pub name: Text,
    pub doc: Text,
    /// The numbers of the kinds that it can stand for. Unless an argument gives the kind, it is
    /// the first whose contents fit the type argument.
    pub kinds: List<u8>,
    pub arguments: List<HandleArgument>,
}

/// What is known of the resource behind a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceFacts {
    pub class: RegisterClass,
    /// The number of its kind: see [`Table::resource_kind`].
    pub kind: u8,
    /// The type and the number of the components in an element, if the contents are typed.
    pub element: Option<(Scalar, u8)>,
    /// The `ComponentType` that the resource is declared with, or 0 if that is not known yet.
    pub format: u8,
    /// The element's integers have a sign.
    pub signed: bool,
    pub rasterizer_ordered: bool,
    pub globally_coherent: bool,
    /// It is a comparison sampler.
    pub comparison: bool,
    pub has_counter: bool,
    /// The handle comes from a descriptor heap, not from a register.
    pub from_heap: bool,
    /// The samples in a texel, or 0 if that is not known.
    pub samples: u8,
    /// The `SamplerFeedbackType` of a feedback texture.
    pub feedback: u8,
    /// The stride of a structured buffer, or the size of a cbuffer, in bytes.
    pub size: u32,
}

impl ResourceFacts {
    /// A resource of which nothing more is known.
    pub const fn new(class: RegisterClass, kind: u8) -> Self {
        Self {
            class,
            kind,
            element: None,
            format: 0,
            signed: false,
            rasterizer_ordered: false,
            globally_coherent: false,
            comparison: false,
            has_counter: false,
            from_heap: false,
            samples: 0,
            feedback: 0,
            size: 0,
        }
    }
}

#[doc(hidden)]
impl Table {
    pub fn resource_kind(&self, number: u8) -> Option<&ResourceKindFacts> {
        self.resource_kinds.iter().find(|kind| kind.number == number)
    }

    pub fn resource_kind_named(&self, name: &str) -> Option<&ResourceKindFacts> {
        self.resource_kinds.iter().find(|kind| kind.name == name)
    }

    /// The meaning of `target("NAME", ...)`, if that is the type of a handle.
    pub fn handle_type(&self, name: &str) -> Option<&HandleType> {
        self.handle_types.iter().find(|handle| handle.name == name)
    }

    /// The type of handle that can stand for a resource, and the integer arguments that say so.
    pub fn handle_type_for(&self, resource: ResourceFacts) -> Option<(&HandleType, Vec<u32>)> {
        let handle = self.handle_types.iter().find(|each| each.kinds.contains(&resource.kind))?;
        let integers = handle.arguments.iter().filter_map(|argument| match argument {
            HandleArgument::Writable => Some((resource.class == RegisterClass::Uav).into()),
            HandleArgument::RasterizerOrdered => Some(resource.rasterizer_ordered.into()),
            HandleArgument::GloballyCoherent => Some(resource.globally_coherent.into()),
            HandleArgument::Signed => Some(resource.signed.into()),
            HandleArgument::Kind => Some(resource.kind.into()),
            HandleArgument::Samples => Some(resource.samples.into()),
            HandleArgument::Feedback => Some(resource.feedback.into()),
            HandleArgument::Comparison => Some(resource.comparison.into()),
            HandleArgument::Rest => None::<u32>,
        });
        Some((handle, integers.collect()))
    }

    /// Reads `target("name", types..., integers...)`.
    ///
    /// The `size` is left at 0, because it depends on the module's data layout.
    pub fn resource_facts(
        &self,
        name: &str,
        types: &[Ty],
        integers: &[u32],
    ) -> Result<ResourceFacts, Error> {
        let Some(handle) = self.handle_type(name) else {
            let known = joined(self.handle_types.iter().map(|handle| &handle.name));
            return Err(Error::new(format!("`{name}` is not a type of handle"))
                .help(format!("the types of handles are {known}")));
        };
        handle.check_count(integers)?;
        let kind = handle.choose_kind(self, types, integers)?;
        let is_set = |argument| handle.argument(argument, integers).is_some_and(|value| value != 0);

        let class = match handle.argument(HandleArgument::Writable, integers) {
            None => kind.classes[0],
            Some(0) => RegisterClass::Srv,
            Some(_) => RegisterClass::Uav,
        };
        if !kind.classes.contains(&class) {
            let adjective = if class == RegisterClass::Uav { "writable" } else { "read-only" };
            return Err(Error::new(format!("a `{}` cannot be {adjective}", kind.name)));
        }
        let element = match (kind.contents, types) {
            (Contents::Typed, [element]) => Some(typed_element(element)?),
            _ => None,
        };
        Ok(ResourceFacts {
            element,
            signed: is_set(HandleArgument::Signed),
            rasterizer_ordered: is_set(HandleArgument::RasterizerOrdered),
            globally_coherent: is_set(HandleArgument::GloballyCoherent),
            comparison: handle.small_argument(HandleArgument::Comparison, integers, 1)? == 1,
            samples: handle.small_argument(HandleArgument::Samples, integers, u8::MAX)?,
            feedback: handle.small_argument(HandleArgument::Feedback, integers, 1)?,
            ..ResourceFacts::new(class, kind.number)
        })
    }
}

impl HandleType {
    fn argument(&self, wanted: HandleArgument, integers: &[u32]) -> Option<u32> {
        let position = self.arguments.iter().position(|&argument| argument == wanted)?;
        integers.get(position).copied()
    }

    /// The value of an argument that is at most `max`, or 0 if the type has no such argument.
    fn small_argument(
        &self,
        wanted: HandleArgument,
        integers: &[u32],
        max: u8,
    ) -> Result<u8, Error> {
        let value = self.argument(wanted, integers).unwrap_or(0);
        match u8::try_from(value) {
            Ok(value) if value <= max => Ok(value),
            _ => Err(Error::new(format!(
                "`{}` of `{}` is {value}, but may be at most {max}",
                wanted.name(),
                self.name
            ))),
        }
    }

    fn check_count(&self, integers: &[u32]) -> Result<(), Error> {
        let (named, fits) = match &*self.arguments {
            [named @ .., HandleArgument::Rest] => (named, integers.len() >= named.len()),
            named => (named, integers.len() == named.len()),
        };
        if fits {
            return Ok(());
        }
        let names = joined(named.iter().map(|argument| argument.name()));
        Err(Error::new(format!(
            "`{}` takes these integer arguments: ({names}), and here it has {}",
            self.name,
            integers.len()
        )))
    }

    fn choose_kind<'t>(
        &self,
        table: &'t Table,
        types: &[Ty],
        integers: &[u32],
    ) -> Result<&'t ResourceKindFacts, Error> {
        let name = &self.name;
        let stated = self.argument(HandleArgument::Kind, integers);
        let kinds = self.kinds.iter().filter_map(|&number| table.resource_kind(number));
        let mut candidates = kinds
            .clone()
            .filter(|kind| stated.is_none_or(|stated| stated == u32::from(kind.number)))
            .peekable();
        if let (Some(stated), None) = (stated, candidates.peek()) {
            let known = joined(kinds.map(|kind| format!("{} = {}", kind.name, kind.number)));
            return Err(Error::new(format!("`{name}` cannot have the kind {stated}"))
                .help(format!("its kinds are {known}")));
        }
        candidates.find(|kind| kind.contents.fits(types)).ok_or_else(|| {
            Error::new(format!("`{name}` cannot have the type arguments ({})", joined(types)))
        })
    }
}

impl Contents {
    /// Whether these are the type arguments of a handle for such contents.
    fn fits(self, types: &[Ty]) -> bool {
        match self {
            Self::Bytes => matches!(types, [Ty::Scalar(Scalar::I8) | Ty::Void]),
            Self::Typed | Self::Structured | Self::Constants => types.len() == 1,
            Self::Feedback | Self::Nothing => types.is_empty(),
        }
    }
}

fn typed_element(element: &Ty) -> Result<(Scalar, u8), Error> {
    let lanes = element.lanes().unwrap_or(1);
    if let Some(scalar) = element.elem()
        && matches!(scalar.bits(), 16 | 32 | 64)
        && (1..=MAX_COMPONENTS).contains(&lanes)
        && u16::from(scalar.bits()) * lanes <= MAX_ELEMENT_BITS
    {
        return Ok((scalar, lanes as u8));
    }
    Err(Error::new(
        "a typed buffer or a texture holds up to four 16-bit or 32-bit numbers, or two of 64 bits",
    ))
}

/// The fields of the first word of a `%dx.types.ResourceProperties`.
pub mod property_word {
    pub const KIND: u32 = 0xFF;
    /// Four bits from here hold the logarithm of a structured buffer's alignment.
    pub const ALIGNMENT_SHIFT: u32 = 8;
    pub const ALIGNMENT_MASK: u32 = 0xF;
    pub const UAV: u32 = 1 << 12;
    pub const RASTERIZER_ORDERED: u32 = 1 << 13;
    pub const GLOBALLY_COHERENT: u32 = 1 << 14;
    /// A buffer has a counter, or a sampler compares.
    pub const COUNTER_OR_COMPARISON: u32 = 1 << 15;
    pub const REORDER_COHERENT: u32 = 1 << 16;
}
