//! Adds DXIL's named metadata to a prepared module: versions, resources and the entry point.

use dxtab_table::model::Scalar;

use super::entry::WAVE_SIZE_RANGES;
use super::module::{Constant, Meta, MetaId, Module, Type, TypeId, Value};
use super::shader::Shader;
use crate::Version;
use crate::entry::WaveSize;
use crate::resource::record::{self, Field};
use crate::resource::{CLASSES, Contents, Properties, Resource};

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
    if shader.flags != 0 {
        tags.extend([module.number(entry_tag::FLAGS), module.sized(64, shader.flags)]);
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
    if shader.resources.all().is_empty() {
        return None;
    }
    let lists = CLASSES.map(|class| {
        let resources = shader.resources.of_class(class).iter();
        let records = resources.map(|it| field(module, it, &Field::List(record::write(it))));
        let records = records.collect();
        module.node(records)
    });
    module.node(lists.into())
}

fn field(module: &mut Module, resource: &Resource, value: &Field) -> Item {
    match value {
        Field::Number(number) => module.number(*number),
        Field::Flag(flag) => module.sized(1, (*flag).into()),
        Field::Text(text) => module.string(text),
        Field::Symbol { .. } => symbol(module, resource),
        Field::List(values) => {
            let items = values.iter().map(|value| field(module, resource, value)).collect();
            module.node(items)
        }
    }
}

/// The undefined pointer that stands for a resource's variable.
fn symbol(module: &mut Module, resource: &Resource) -> Item {
    let (name, contents) = contents(module, resource.properties);
    let mut ty = module.intern_type(Type::Struct { name: Some(name), fields: vec![contents] });
    if resource.range.count != Some(1) {
        let len = resource.range.count.unwrap_or(0).into();
        ty = module.intern_type(Type::Array { len, element: ty });
    }
    let pointer = module.pointer_to(ty, 0);
    let undef = module.intern_constant(pointer, Constant::Undef);
    Some(module.intern_meta(Meta::Value(Value::Constant(undef))))
}

/// A name and a type for what a resource holds. The validator counts an element's components in it.
fn contents(module: &mut Module, properties: Properties) -> (String, TypeId) {
    let kind = properties.kind.name();
    match properties.contents {
        Contents::Typed { component, count, .. } => {
            let scalar = Contents::scalar(component);
            let element = module.intern_type(match scalar {
                Scalar::Int(bits) => Type::Int(bits.into()),
                Scalar::F16 => Type::Half,
                Scalar::Float(_) => Type::Float,
            });
            if count <= 1 {
                return (format!("{kind}.{scalar}"), element);
            }
            let vector = module.intern_type(Type::Vector { len: count.into(), element });
            (format!("{kind}.v{count}{scalar}"), vector)
        }
        Contents::Structured { stride: bytes, .. } | Contents::Constants { size: bytes } => {
            let unit = if bytes.is_multiple_of(4) { 4 } else { 2 };
            let element = module.intern_type(Type::Int(unit * 8));
            let len = bytes.div_ceil(unit).into();
            (format!("{kind}.{bytes}"), module.intern_type(Type::Array { len, element }))
        }
        Contents::Bytes | Contents::Feedback { .. } | Contents::Nothing => {
            (kind.into(), module.intern_type(Type::Int(32)))
        }
    }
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
