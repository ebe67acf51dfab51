//! What sort of resource a handle is for, and how the two words of a
//! `%dx.types.ResourceProperties` say so.

use dxtab_table::Table;
use dxtab_table::model::{self, RegisterClass, ResourceFacts, Scalar, property_word};

use crate::enums::{ComponentType, ResourceClass, ResourceKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Properties {
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub contents: Contents,
    pub rasterizer_ordered: bool,
    pub globally_coherent: bool,
    pub reorder_coherent: bool,
    pub has_counter: bool,
    /// Whether it is a comparison sampler.
    pub comparison: bool,
}

/// What a resource holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    /// The elements of a typed buffer or a texture. `samples` is 0 unless the source states it.
    Typed { component: ComponentType, count: u8, samples: u8 },
    /// A byte-address buffer.
    Bytes,
    /// A structured buffer. The alignment is 1 where it is not known.
    Structured { stride: u32, alignment: u32 },
    /// A cbuffer or tbuffer of this many bytes.
    Constants { size: u32 },
    /// A feedback texture, with its `SamplerFeedbackType`.
    Feedback { kind: u32 },
    /// A sampler or an acceleration structure.
    Nothing,
}

impl Contents {
    /// DXIL has no 64-bit components: DXC declares them as `u32`, with the same count.
    pub fn typed(component: ComponentType, count: u8, samples: u8) -> Self {
        use ComponentType::{F64, I64, SNormF64, U32, U64, UNormF64};
        let component = match component {
            I64 | U64 | F64 | SNormF64 | UNormF64 => U32,
            narrow => narrow,
        };
        Self::Typed { component, count, samples }
    }

    /// The type that a shader computes with, for a component that the GPU converts.
    pub fn scalar(component: ComponentType) -> Scalar {
        use ComponentType::{F16, F32, I16, SNormF16, SNormF32, U16, UNormF16, UNormF32};
        match component {
            F16 | SNormF16 | UNormF16 => Scalar::F16,
            F32 | SNormF32 | UNormF32 => Scalar::F32,
            I16 | U16 => Scalar::Int(16),
            _ => Scalar::Int(32),
        }
    }

    pub fn is_typed(self) -> bool {
        matches!(self, Self::Typed { .. })
    }

    /// Whether it is a structured or a byte-address buffer.
    pub fn is_raw(self) -> bool {
        matches!(self, Self::Bytes | Self::Structured { .. })
    }
}

impl Properties {
    /// A resource that is neither ordered nor coherent, has no counter, and does not compare.
    pub fn new(class: ResourceClass, kind: ResourceKind, contents: Contents) -> Self {
        Self {
            class,
            kind,
            contents,
            rasterizer_ordered: false,
            globally_coherent: false,
            reorder_coherent: false,
            has_counter: false,
            comparison: false,
        }
    }

    /// `None` if the words describe no resource.
    pub fn from_words(table: &Table, [first, second]: [u32; 2]) -> Option<Self> {
        let kind = ResourceKind::from_number(first & property_word::KIND)?;
        let kind_facts = table.resource_kind(kind as u8)?;
        let has = |bit: u32| first & bit != 0;
        let class = match kind_facts.classes[..] {
            _ if has(property_word::UAV) => ResourceClass::UAV,
            [RegisterClass::CBuffer] => ResourceClass::CBuffer,
            [RegisterClass::Sampler] => ResourceClass::Sampler,
            _ => ResourceClass::SRV,
        };
        if !kind_facts.classes.contains(&register_class(class)) {
            return None;
        }
        let contents = match kind_facts.contents {
            model::Contents::Typed => {
                let [component, count, samples, _] = second.to_le_bytes();
                Contents::typed(ComponentType::from_number(component.into())?, count, samples)
            }
            model::Contents::Bytes => Contents::Bytes,
            model::Contents::Structured => {
                let logarithm =
                    (first >> property_word::ALIGNMENT_SHIFT) & property_word::ALIGNMENT_MASK;
                Contents::Structured { stride: second, alignment: 1 << logarithm }
            }
            model::Contents::Constants => Contents::Constants { size: second },
            model::Contents::Feedback => Contents::Feedback { kind: second },
            model::Contents::Nothing => Contents::Nothing,
        };
        let is_sampler = class == ResourceClass::Sampler;
        Some(Self {
            rasterizer_ordered: has(property_word::RASTERIZER_ORDERED),
            globally_coherent: has(property_word::GLOBALLY_COHERENT),
            reorder_coherent: has(property_word::REORDER_COHERENT),
            has_counter: has(property_word::COUNTER_OR_COMPARISON) && !is_sampler,
            comparison: has(property_word::COUNTER_OR_COMPARISON) && is_sampler,
            ..Self::new(class, kind, contents)
        })
    }

    /// The two fields of a `%dx.types.ResourceProperties`.
    pub fn words(self) -> [u32; 2] {
        let mut first = self.kind as u32;
        for (is_set, bit) in [
            (self.class == ResourceClass::UAV, property_word::UAV),
            (self.rasterizer_ordered, property_word::RASTERIZER_ORDERED),
            (self.globally_coherent, property_word::GLOBALLY_COHERENT),
            (self.has_counter || self.comparison, property_word::COUNTER_OR_COMPARISON),
            (self.reorder_coherent, property_word::REORDER_COHERENT),
        ] {
            if is_set {
                first |= bit;
            }
        }
        let second = match self.contents {
            Contents::Typed { component, count, samples } => {
                u32::from_le_bytes([component as u8, count, samples, 0])
            }
            Contents::Structured { stride, alignment } => {
                let logarithm = alignment.ilog2().min(property_word::ALIGNMENT_MASK);
                first |= logarithm << property_word::ALIGNMENT_SHIFT;
                stride
            }
            Contents::Constants { size } => size,
            Contents::Feedback { kind } => kind,
            Contents::Bytes | Contents::Nothing => 0,
        };
        [first, second]
    }

    /// The properties in the form that the table's conditions ask about.
    pub fn facts(self) -> ResourceFacts {
        let mut facts = ResourceFacts::new(register_class(self.class), self.kind as u8);
        facts.rasterizer_ordered = self.rasterizer_ordered;
        facts.globally_coherent = self.globally_coherent;
        facts.has_counter = self.has_counter;
        facts.comparison = self.comparison;
        match self.contents {
            Contents::Typed { component, count, samples } => {
                facts.element = Some((Contents::scalar(component), count));
                facts.signed = matches!(component, ComponentType::I16 | ComponentType::I32);
                facts.format = component as u8;
                facts.samples = samples;
            }
            Contents::Structured { stride: size, .. } | Contents::Constants { size } => {
                facts.size = size;
            }
            Contents::Feedback { kind } => facts.feedback = kind.try_into().unwrap_or(u8::MAX),
            Contents::Bytes | Contents::Nothing => {}
        }
        facts
    }
}

fn register_class(class: ResourceClass) -> RegisterClass {
    match class {
        ResourceClass::SRV => RegisterClass::Srv,
        ResourceClass::UAV => RegisterClass::Uav,
        ResourceClass::CBuffer => RegisterClass::CBuffer,
        ResourceClass::Sampler => RegisterClass::Sampler,
    }
}
