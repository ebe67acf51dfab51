//! `!dx.entryPoints`: for each shader its function, name, signatures, resources and properties.

use crate::dxil::entry::WAVE_SIZE_RANGES;
use crate::dxil::module::{Constant, Item, Module, Type, Value};
use crate::dxil::program::{Program, Shader};
use crate::entry::{StageState, WaveSize, tag};
use crate::enums::ShaderFlag;
use crate::signature::read::tag as element_tag;
use crate::signature::{Element, Side, Signatures};
use crate::{Stage, Version};

/// The first validator that knows which columns of an element are used.
const KNOWS_USED_MASKS: Version = Version::from_minor(5);

pub(super) fn all(module: &mut Module, program: &Program<'_>, resources: Item) -> Vec<Item> {
    if let Some(shader) = program.only_shader() {
        return vec![record(module, program, shader, resources, program.flags)];
    }
    // A library's first record has no function, and holds what its shaders share.
    let name = module.string(b"");
    let flags = flags(module, program.flags);
    let properties = module.tags(flags);
    let mut records = vec![module.node(vec![None, name, None, resources, properties])];
    let mut shaders: Vec<_> = program.shaders.iter().collect();
    shaders.sort_by_key(|shader| &shader.name);
    for shader in shaders {
        let is_early = shader.entry_point.has_early_depth;
        let flags = if is_early { ShaderFlag::ForceEarlyDepthStencil.number() } else { 0 };
        records.push(record(module, program, shader, None, flags));
    }
    records
}

fn flags(module: &mut Module, flags: u64) -> Vec<(u32, Item)> {
    if flags == 0 { Vec::new() } else { vec![(tag::FLAGS, module.sized(64, flags))] }
}

fn record(
    module: &mut Module,
    program: &Program<'_>,
    shader: &Shader,
    resources: Item,
    shader_flags: u64,
) -> Item {
    let entry_point = &shader.entry_point;
    let mut tags = Vec::new();
    if program.is_library() {
        tags.push((tag::STAGE, module.number(entry_point.stage as u32)));
    }
    tags.extend(flags(module, shader_flags));
    if let (Stage::Compute, Some(threads)) = (entry_point.stage, entry_point.threads) {
        tags.push((tag::THREADS, module.numbers(&threads)));
    }
    if let Some(WaveSize { min, max, preferred }) = entry_point.wave_size {
        tags.push(if program.target.version >= WAVE_SIZE_RANGES {
            (tag::WAVE_SIZE_RANGE, module.numbers(&[min, max, preferred]))
        } else {
            (tag::WAVE_SIZE, module.numbers(&[min]))
        });
    }
    if let (Some(key), Some(state)) = (StageState::tag(entry_point.stage), entry_point.state) {
        tags.push((key, stage_state(module, shader, state)));
    }
    if let Some(bytes) = entry_point.payload_bytes {
        tags.push((tag::PAYLOAD_BYTES, module.number(bytes)));
    }
    if let Some(bytes) = entry_point.attribute_bytes {
        tags.push((tag::ATTRIBUTE_BYTES, module.number(bytes)));
    }
    let items = vec![
        module.value(Value::Function(shader.function)),
        module.string(&shader.name),
        signatures(module, &entry_point.signatures, program.validator),
        resources,
        module.tags(tags),
    ];
    module.node(items)
}

fn stage_state(module: &mut Module, shader: &Shader, state: StageState) -> Item {
    let threads = shader.entry_point.threads.unwrap_or_default();
    let mut items = Vec::new();
    let numbers = match state {
        StageState::Geometry(it) => {
            let topology = it.topology.map_or(0, |topology| topology.number());
            vec![it.input_primitive, it.max_vertices, it.stream_mask, topology, it.instances]
        }
        StageState::Hull(it) => {
            let function = shader.patch_constant_function.map(Value::Function);
            items.push(function.and_then(|function| module.value(function)));
            let enums =
                [it.domain.number(), it.partitioning.number(), it.output_primitive.number()];
            [&[it.input_points, it.output_points][..], &enums].concat()
        }
        StageState::Domain { domain, input_points } => vec![domain.number(), input_points],
        StageState::Mesh(it) => {
            items.push(module.numbers(&threads));
            vec![it.max_vertices, it.max_primitives, it.topology.number(), it.payload_bytes]
        }
        StageState::Amplification { payload_bytes } => {
            items.push(module.numbers(&threads));
            vec![payload_bytes]
        }
    };
    items.extend(numbers.into_iter().map(|number| module.number(number)));
    if let StageState::Hull(hull) = state {
        let float = module.intern_type(Type::Float);
        let factor =
            module.intern_constant(float, Constant::Float(hull.max_factor.to_bits().into()));
        items.push(module.value(Value::Constant(factor)));
    }
    module.node(items)
}

fn signatures(module: &mut Module, signatures: &Signatures, validator: Version) -> Item {
    if signatures.is_empty() {
        return None;
    }
    let lists = Side::ALL.map(|side| {
        let elements = (0..).zip(&signatures[side]);
        let items = elements.map(|(id, it)| element(module, id, it, validator)).collect();
        module.node(items)
    });
    module.node(lists.into())
}

fn element(module: &mut Module, id: u32, element: &Element, validator: Version) -> Item {
    let used_mask = if validator >= KNOWS_USED_MASKS { element.used_mask } else { 0 };
    let tags = [
        (element_tag::STREAM, element.stream),
        (element_tag::DYNAMIC_MASK, element.dynamic_mask),
        (element_tag::USED_MASK, used_mask),
    ];
    let tags = tags.into_iter().filter(|&(_, value)| value != 0);
    let tags = tags.map(|(key, value)| (key, module.number(value.into()))).collect();
    let (row, column) =
        element.start.map_or((u32::MAX, u8::MAX), |(row, column)| (row.into(), column));
    let items = vec![
        module.number(id),
        module.string(element.name.as_bytes()),
        module.sized(8, element.component.number().into()),
        module.sized(8, element.kind.into()),
        module.numbers(&element.indices),
        module.sized(8, element.interpolation.number().into()),
        module.number(element.row_count().into()),
        module.sized(8, element.columns.into()),
        module.number(row),
        module.sized(8, column.into()),
        module.tags(tags),
    ];
    module.node(items)
}
