//! `!dx.entryPoints`: for each shader its function, name, signatures, resources and properties.

use crate::dxil::entry::WAVE_SIZE_RANGES;
use crate::dxil::module::{Constant, MetaOperand, Module, Type, Value};
use crate::dxil::program::{Program, Shader};
use crate::entry::{ShaderFlags, StageState, WaveSize, tag};
use crate::enums::ShaderFlag;
use crate::signature::read::tag as element_tag;
use crate::signature::{Element, SignatureKind, Signatures};
use crate::{Stage, Version};

/// The first validator that knows which columns of an element are used.
const KNOWS_USED_MASKS: Version = Version::from_minor(5);

pub(super) fn all(
    module: &mut Module,
    program: &Program<'_>,
    resources: MetaOperand,
) -> Vec<MetaOperand> {
    if let Some(shader) = program.only_shader() {
        return vec![record(module, program, shader, resources, program.flags)];
    }
    // A library's first record has no function, and holds what its shaders share.
    let name = module.meta_string(b"");
    let mut tags = Vec::new();
    add_flags(module, program.flags, &mut tags);
    let properties = module.meta_tags(tags);
    let mut records = vec![module.meta_node(vec![None, name, None, resources, properties])];
    let mut shaders: Vec<_> = program.shaders.iter().collect();
    shaders.sort_by_key(|shader| &shader.name);
    for shader in shaders {
        let mut flags = ShaderFlags::default();
        if shader.entry_point.has_early_depth {
            flags.insert(ShaderFlag::ForceEarlyDepthStencil);
        }
        records.push(record(module, program, shader, None, flags));
    }
    records
}

fn add_flags(module: &mut Module, flags: ShaderFlags, tags: &mut Vec<(u32, MetaOperand)>) {
    if flags.bits() != 0 {
        tags.push((tag::FLAGS, module.meta_int(64, flags.bits())));
    }
}

fn record(
    module: &mut Module,
    program: &Program<'_>,
    shader: &Shader,
    resources: MetaOperand,
    flags: ShaderFlags,
) -> MetaOperand {
    let entry_point = &shader.entry_point;
    let mut tags = Vec::new();
    if program.is_library() {
        tags.push((tag::STAGE, module.meta_i32(entry_point.stage as u32)));
    }
    add_flags(module, flags, &mut tags);
    if let (Stage::Compute, Some(threads)) = (entry_point.stage, entry_point.threads) {
        tags.push((tag::THREADS, module.meta_i32s(&threads)));
    }
    if let Some(WaveSize { min, max, preferred }) = entry_point.wave_size {
        tags.push(if program.target.version >= WAVE_SIZE_RANGES {
            (tag::WAVE_SIZE_RANGE, module.meta_i32s(&[min, max, preferred]))
        } else {
            (tag::WAVE_SIZE, module.meta_i32s(&[min]))
        });
    }
    if let (Some(key), Some(state)) = (StageState::tag(entry_point.stage), entry_point.state) {
        tags.push((key, stage_state(module, shader, state)));
    }
    if let Some(bytes) = entry_point.payload_bytes {
        tags.push((tag::PAYLOAD_BYTES, module.meta_i32(bytes)));
    }
    if let Some(bytes) = entry_point.attribute_bytes {
        tags.push((tag::ATTRIBUTE_BYTES, module.meta_i32(bytes)));
    }
    let items = vec![
        module.meta_value(Value::Function(shader.function)),
        module.meta_string(&shader.name),
        signatures(module, &entry_point.signatures, program.validator),
        resources,
        module.meta_tags(tags),
    ];
    module.meta_node(items)
}

fn stage_state(module: &mut Module, shader: &Shader, state: StageState) -> MetaOperand {
    let threads = shader.entry_point.threads.unwrap_or_default();
    match state {
        StageState::Geometry(geometry) => module.meta_i32s(&[
            geometry.input_primitive,
            geometry.max_vertices,
            geometry.stream_mask,
            geometry.topology.map_or(0, |topology| topology.number()),
            geometry.instances,
        ]),
        StageState::Hull(hull) => {
            let function = shader.patch_constant_function.map(Value::Function);
            let items = vec![
                function.and_then(|function| module.meta_value(function)),
                module.meta_i32(hull.input_points),
                module.meta_i32(hull.output_points),
                module.meta_i32(hull.domain.number()),
                module.meta_i32(hull.partitioning.number()),
                module.meta_i32(hull.output_primitive.number()),
                float(module, hull.max_factor),
            ];
            module.meta_node(items)
        }
        StageState::Domain { domain, input_points } => {
            module.meta_i32s(&[domain.number(), input_points])
        }
        StageState::Mesh(mesh) => {
            let items = vec![
                module.meta_i32s(&threads),
                module.meta_i32(mesh.max_vertices),
                module.meta_i32(mesh.max_primitives),
                module.meta_i32(mesh.topology.number()),
                module.meta_i32(mesh.payload_bytes),
            ];
            module.meta_node(items)
        }
        StageState::Amplification { payload_bytes } => {
            let items = vec![module.meta_i32s(&threads), module.meta_i32(payload_bytes)];
            module.meta_node(items)
        }
    }
}

fn float(module: &mut Module, number: f32) -> MetaOperand {
    let ty = module.intern_type(Type::Float);
    let constant = module.intern_constant(ty, Constant::Float(number.to_bits().into()));
    module.meta_value(Value::Constant(constant))
}

fn signatures(module: &mut Module, signatures: &Signatures, validator: Version) -> MetaOperand {
    if signatures.is_empty() {
        return None;
    }
    let lists = SignatureKind::ALL.map(|kind| {
        let elements = (0..).zip(&signatures[kind]);
        let items = elements.map(|(id, it)| element(module, id, it, validator)).collect();
        module.meta_node(items)
    });
    module.meta_node(lists.into())
}

fn element(module: &mut Module, id: u32, element: &Element, validator: Version) -> MetaOperand {
    let used_mask = if validator >= KNOWS_USED_MASKS { element.used_mask } else { 0 };
    let mut tags = Vec::new();
    for (key, value) in [
        (element_tag::STREAM, element.stream),
        (element_tag::DYNAMIC_MASK, element.dynamic_mask),
        (element_tag::USED_MASK, used_mask),
    ] {
        if value != 0 {
            tags.push((key, module.meta_i32(value.into())));
        }
    }
    // An element without a place has -1 for both.
    let (row, column) = match element.start {
        Some((row, column)) => (row.into(), column),
        None => (u32::MAX, u8::MAX),
    };
    let items = vec![
        module.meta_i32(id),
        module.meta_string(element.name.as_bytes()),
        module.meta_int(8, element.component.number().into()),
        module.meta_int(8, element.kind.into()),
        module.meta_i32s(&element.indices),
        module.meta_int(8, element.interpolation.number().into()),
        module.meta_i32(element.row_count().into()),
        module.meta_int(8, element.columns.into()),
        module.meta_i32(row),
        module.meta_int(8, column.into()),
        module.meta_tags(tags),
    ];
    module.meta_node(items)
}
