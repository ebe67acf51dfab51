//! Adds DXIL's named metadata to a prepared module: versions, resources and the entry point.

use super::module::{Constant, Meta, MetaId, Module, Type, TypeId, Value};
use super::shader::{Record, Shader, WaveSize};
use crate::Version;
use crate::enums::{ComponentType, ResourceClass, ResourceKind};
use crate::resource::{Properties, tag};

/// The first version that can give a range of wave sizes, and then always uses that form.
pub(super) const WAVE_SIZE_RANGES: Version = Version::from_minor(8);

mod entry_tag {
    pub(super) const FLAGS: u32 = 0;
    pub(super) const THREADS: u32 = 4;
    pub(super) const WAVE_SIZE: u32 = 11;
    pub(super) const WAVE_SIZE_RANGE: u32 = 23;
}

/// An operand of a node, where `None` is `null`.
type Item = Option<MetaId>;

pub(super) fn add(module: &mut Module, shader: &Shader) {
    let minor = |version: Version| u32::from(version.minor());
    let version = module.numbers(&[1, minor(shader.version)]);
    let validator = module.numbers(&[1, minor(shader.validator)]);
    let model = vec![module.string(b"cs"), module.number(6), module.number(minor(shader.version))];
    let model = module.node(model);
    let resources = resources(module, shader);
    let entry = entry_point(module, shader, resources);
    let named = [
        ("dx.version", version),
        ("dx.valver", validator),
        ("dx.shaderModel", model),
        ("dx.resources", resources),
        ("dx.entryPoints", entry),
    ];
    module
        .named_metadata
        .extend(named.into_iter().filter_map(|(name, node)| Some((name, vec![node?]))));
}

fn entry_point(module: &mut Module, shader: &Shader, resources: Item) -> Item {
    let mut tags = Vec::new();
    if shader.flags.bits() != 0 {
        tags.extend([module.number(entry_tag::FLAGS), module.sized(64, shader.flags.bits())]);
    }
    tags.extend([module.number(entry_tag::THREADS), module.numbers(&shader.threads)]);
    if let Some(WaveSize { min, max, preferred }) = shader.wave_size {
        tags.extend(if shader.version >= WAVE_SIZE_RANGES {
            [module.number(entry_tag::WAVE_SIZE_RANGE), module.numbers(&[min, max, preferred])]
        } else {
            [module.number(entry_tag::WAVE_SIZE), module.numbers(&[min])]
        });
    }
    let function = Some(module.intern_meta(Meta::Value(Value::Function(module.entry()))));
    let signatures = None;
    let items =
        vec![function, module.string(&shader.name), signatures, resources, module.node(tags)];
    module.node(items)
}

fn resources(module: &mut Module, shader: &Shader) -> Item {
    use ResourceClass::{CBuffer, SRV, Sampler, UAV};
    let lists = [SRV, UAV, CBuffer, Sampler].map(|class| {
        let records = (0..).zip(shader.records_of(class));
        let records = records.map(|(id, record)| resource(module, id, record)).collect();
        module.node(records)
    });
    if shader.records.is_empty() { None } else { module.node(lists.into()) }
}

fn resource(module: &mut Module, id: u32, record: &Record) -> Item {
    let Record { range, properties, .. } = *record;
    let mut items = vec![module.number(id), symbol(module, record), module.string(&record.name)];
    let count = range.count().unwrap_or(u32::MAX);
    items.extend([range.space, range.first, count].map(|number| module.number(number)));
    match range.class {
        ResourceClass::SRV => {
            let samples = properties.format().map_or(0, |format| format.samples);
            items.extend([module.number(properties.kind as u32), module.number(samples)]);
        }
        ResourceClass::UAV => {
            let bits = [
                Properties::GLOBALLY_COHERENT,
                Properties::COUNTER,
                Properties::RASTERIZER_ORDERED,
            ];
            items.push(module.number(properties.kind as u32));
            items.extend(bits.map(|bit| module.sized(1, properties.has(bit).into())));
        }
        ResourceClass::CBuffer => items.push(module.number(properties.detail)),
        ResourceClass::Sampler => {
            items.push(module.number(properties.has(Properties::COMPARISON).into()));
        }
    }
    let is_feedback = matches!(
        properties.kind,
        ResourceKind::FeedbackTexture2D | ResourceKind::FeedbackTexture2DArray
    );
    let tags = [
        properties.format().map(|format| [tag::COMPONENT_TYPE, format.component]),
        properties.stride().map(|stride| [tag::STRIDE, stride]),
        is_feedback.then_some([tag::FEEDBACK_KIND, properties.detail]),
        record.has_wide_atomics.then_some([tag::WIDE_ATOMICS, 1]),
    ];
    items.push(module.numbers(&tags.into_iter().flatten().flatten().collect::<Vec<_>>()));
    module.node(items)
}

/// The undefined pointer that stands for a resource's variable.
fn symbol(module: &mut Module, record: &Record) -> Item {
    let (name, field) = contents(module, record.properties);
    let mut ty = module.intern_type(Type::Struct { name: Some(name), fields: vec![field] });
    if record.range.count() != Some(1) {
        let len = record.range.count().unwrap_or(0).into();
        ty = module.intern_type(Type::Array { len, element: ty });
    }
    let pointer = module.pointer_to(ty, 0);
    let undef = module.intern_constant(pointer, Constant::Undef);
    Some(module.intern_meta(Meta::Value(Value::Constant(undef))))
}

/// A name and a type for what a resource holds. The validator counts a format's components in it.
fn contents(module: &mut Module, properties: Properties) -> (String, TypeId) {
    let kind = properties.kind.name();
    if let Some(format) = properties.format() {
        use ComponentType::{F16, F32, I16, SNormF16, SNormF32, U16, UNormF16, UNormF32};
        let (suffix, scalar) = match ComponentType::from_number(format.component) {
            Some(F16 | SNormF16 | UNormF16) => ("f16", Type::Half),
            Some(F32 | SNormF32 | UNormF32) => ("f32", Type::Float),
            Some(I16 | U16) => ("i16", Type::Int(16)),
            _ => ("i32", Type::Int(32)),
        };
        let element = module.intern_type(scalar);
        return match format.count {
            0 | 1 => (format!("{kind}.{suffix}"), element),
            len => (
                format!("{kind}.v{len}{suffix}"),
                module.intern_type(Type::Vector { len, element }),
            ),
        };
    }
    if !matches!(properties.kind, ResourceKind::StructuredBuffer | ResourceKind::CBuffer) {
        return (kind.into(), module.intern_type(Type::Int(32)));
    }
    let bytes = properties.detail;
    let unit = if bytes.is_multiple_of(4) { 4 } else { 2 };
    let element = module.intern_type(Type::Int(unit * 8));
    let array = module.intern_type(Type::Array { len: bytes.div_ceil(unit).into(), element });
    (format!("{kind}.{bytes}"), array)
}

impl Module {
    fn sized(&mut self, width: u32, bits: u64) -> Item {
        let constant = self.int(width, bits);
        Some(self.intern_meta(Meta::Value(Value::Constant(constant))))
    }

    pub(super) fn number(&mut self, number: u32) -> Item {
        self.sized(32, number.into())
    }

    pub(super) fn string(&mut self, bytes: &[u8]) -> Item {
        Some(self.intern_meta(Meta::String(bytes.into())))
    }

    /// DXIL has `null` in place of an empty node.
    fn node(&mut self, items: Vec<Item>) -> Item {
        (!items.is_empty()).then(|| self.intern_meta(Meta::Node(items)))
    }

    pub(super) fn numbers(&mut self, numbers: &[u32]) -> Item {
        let items = numbers.iter().map(|&number| self.number(number)).collect();
        self.node(items)
    }
}
