//! A library's `RDAT` part.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::container::RuntimeData;
use crate::container::runtime_data as part;
use crate::dxil::program::{Program, Requirements};
use crate::entry::WaveSize;
use crate::resource::Resource;
use crate::{Stage, Target};

/// Bits that follow the features, and that only a library's functions have.
const USES_DERIVATIVES: u64 = 1 << 40;
const NEEDS_THREAD_GROUP: u64 = 1 << 41;

pub(super) fn part(program: &Program<'_>, resources: &[&Resource]) -> RuntimeData {
    let mut resource_numbers = FxHashMap::default();
    for (number, resource) in (0..).zip(resources) {
        resource_numbers.insert(resource.range.start(), number);
    }
    // The part lists each import once, in the module's order.
    let mut imports = BTreeMap::new();
    for function in &program.functions {
        imports.extend(function.imports.iter().cloned());
    }
    let import_numbers: FxHashMap<_, _> = imports.keys().copied().zip(0..).collect();
    let shaders: FxHashMap<_, _> = program.shaders.iter().map(|it| (it.function, it)).collect();

    let functions = program.functions.iter().map(|function| {
        let entry_point = shaders.get(&function.id).map(|shader| &shader.entry_point);
        let stage = entry_point.map_or(Stage::Library, |entry_point| entry_point.stage);
        let mut resources: Vec<u32> =
            function.resources.iter().map(|start| resource_numbers[start]).collect();
        resources.sort_unstable();
        part::Function {
            symbol: function.name.clone(),
            resources,
            imports: function.imports.iter().map(|(id, _)| import_numbers[id]).collect(),
            min_target: Target::new(function.requirements.version, stage),
            stages: function.requirements.stages,
            payload_bytes: entry_point.and_then(|it| it.payload_bytes).unwrap_or(0),
            attribute_bytes: entry_point.and_then(|it| it.attribute_bytes).unwrap_or(0),
            features: features(program, function.requirements),
            wave_lanes: entry_point.and_then(|it| it.wave_size).map(WaveSize::lanes),
        }
    });
    RuntimeData {
        resources: resources.iter().copied().map(resource).collect(),
        functions: functions.collect(),
        imports: imports.into_values().collect(),
        subobjects: program.subobjects.clone(),
    }
}

fn features(program: &Program<'_>, requirements: Requirements) -> u64 {
    let mut features = program.table.features(requirements.flags.bits());
    if requirements.uses_derivatives {
        features |= USES_DERIVATIVES;
    }
    if requirements.needs_thread_group {
        features |= NEEDS_THREAD_GROUP;
    }
    features
}

fn resource(resource: &Resource) -> part::Resource {
    let Resource { range, properties, .. } = *resource;
    part::Resource {
        name: resource.name.clone(),
        class: range.class,
        kind: properties.kind,
        id: resource.id,
        space: range.space,
        first: range.stated_first(),
        last: range.count.map_or(u32::MAX, |count| range.stated_first().wrapping_add(count - 1)),
        is_globally_coherent: properties.globally_coherent,
        has_counter: properties.has_counter,
        is_rasterizer_ordered: properties.rasterizer_ordered,
        has_64_bit_atomics: resource.has_wide_atomics,
        is_reorder_coherent: properties.reorder_coherent,
    }
}
