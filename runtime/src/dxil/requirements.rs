//! Works out the stages and the oldest shader model in which each function can run.
//!
//! A library states these for a linker, and the validator demands exactly its own answers.

use dxtab_table::model::{self, OpFlag};
use rustc_hash::FxHashMap;

use super::context::{Call, FunctionContext};
use super::entry::{WAVE_SIZE_RANGES, WAVE_SIZES};
use super::module::{FunctionId, Module};
use super::program::{Program, Requirements, Shader};
use crate::entry::ShaderFlags;
use crate::enums::ShaderFlag;
use crate::ir::{Inst, Type};
use crate::{Stage, StageSet, Version};

/// From this validator on, a function's requirements include those of its callees, and follow
/// from its flags and its stage too.
const FULL_REQUIREMENTS: Version = Version::from_minor(8);
/// Before this validator a barrier or a wide atomic adds nothing, and the last stage is `callable`.
const KNOWS_MESH_SHADERS: Version = Version::from_minor(5);
const DERIVATIVES_IN_GROUPS: Version = Version::from_minor(6);
const WIDE_ATOMICS: Version = Version::from_minor(6);

/// The minor version of the first shader model that has each flag.
const FLAG_VERSIONS: [(ShaderFlag, u8); 14] = [
    (ShaderFlag::ViewID, 1),
    (ShaderFlag::Barycentrics, 1),
    (ShaderFlag::ShadingRate, 4),
    (ShaderFlag::RaytracingTier1_1, 5),
    (ShaderFlag::SamplerFeedback, 5),
    (ShaderFlag::AtomicInt64OnTypedResource, 6),
    (ShaderFlag::AtomicInt64OnGroupShared, 6),
    (ShaderFlag::AtomicInt64OnHeapResource, 6),
    (ShaderFlag::ResourceHeapIndexing, 6),
    (ShaderFlag::SamplerHeapIndexing, 6),
    (ShaderFlag::AdvancedTextureOps, 7),
    (ShaderFlag::WritableMsaaTextures, 7),
    (ShaderFlag::SampleCmpGradientOrBias, 8),
    (ShaderFlag::ExtendedCommandInfo, 8),
];

impl Requirements {
    fn restrict(&mut self, stages: StageSet, version: Version) {
        self.stages = self.stages.intersection(stages);
        self.require_version(version);
    }

    fn require_version(&mut self, version: Version) {
        self.version = self.version.max(version);
    }

    fn merge(&mut self, callee: Self) {
        self.restrict(callee.stages, callee.version);
        self.flags |= callee.flags;
        self.uses_derivatives |= callee.uses_derivatives;
        self.needs_thread_group |= callee.needs_thread_group;
    }
}

/// What a function's own calls of ops require. The flags are left for the caller.
pub(super) fn of_code(fx: &FunctionContext<'_, '_>, calls: &[Call<'_>]) -> Requirements {
    let mut requirements = Requirements {
        flags: ShaderFlags::default(),
        stages: StageSet::ALL,
        version: Version::FIRST,
        uses_derivatives: false,
        needs_thread_group: false,
    };
    if fx.cx.target.stage == Stage::Library {
        for &Call { inst, op } in calls {
            add_call(&mut requirements, fx, inst, op);
        }
    }
    requirements
}

fn add_call(
    requirements: &mut Requirements,
    fx: &FunctionContext<'_, '_>,
    call: Inst,
    op: &model::Op,
) {
    let is_derivative = op.has(OpFlag::Gradient) && !op.has(OpFlag::Feedback);
    requirements.uses_derivatives |= is_derivative;

    // Older validators allow a derivative only in the stages that it first had.
    let has_first_stages = is_derivative && fx.validator < FULL_REQUIREMENTS;
    let mut version = if has_first_stages { op.versions.since } else { Version::NEWEST_RELEASED };
    if let Some(last) = op.versions.iter().last() {
        version = version.min(last);
    }
    let stages = op.stages.at(version);
    // A linker translates some ops for an older model, so those require no version. Validator 1.6
    // alone does not know that a linker can take a handle's annotation away.
    let is_annotation = op.operand_with(model::Role::Properties).is_some();
    let is_translated = op.has(OpFlag::Translated) && !(is_annotation && fx.validator.minor() == 6);
    let makes_bound_handle = op.operand_with(model::Role::Range).is_some();
    let since =
        if is_translated || makes_bound_handle { Version::FIRST } else { op.versions.since };
    requirements.restrict(stages, since);
    if fx.validator < KNOWS_MESH_SHADERS {
        return;
    }

    if op.has(OpFlag::Atomic) && fx.body[call].ty == Type::I64 {
        requirements.require_version(WIDE_ATOMICS);
    }
    if !op.has(OpFlag::Barrier) {
        return;
    }
    for (param, operand) in op.params.iter().zip(fx.body.operands(call).skip(1)) {
        let (Some(values), Some(value)) = (param.values, fx.module.as_u64(operand)) else {
            continue;
        };
        for need in fx.cx.table[values].needs_of(value) {
            requirements.restrict(need.stages, need.since);
            requirements.needs_thread_group |= need.stages.contains(Stage::Compute);
        }
    }
}

/// Sorts the functions as the module has them, and finishes their requirements.
pub(super) fn complete(module: &Module, program: &mut Program<'_>) {
    program.functions.sort_by_key(|function| function.id);
    for function in &mut program.functions {
        let imports = function.callees.iter().filter(|&&it| module.functions[it].is_declaration());
        function.imports = imports.map(|&it| (it, module.functions[it].name.clone())).collect();
    }
    let is_full = program.validator >= FULL_REQUIREMENTS;
    if is_full {
        for (caller, callee) in calls_bottom_up(program) {
            let callee_requirements = program.functions[callee].requirements;
            program.functions[caller].requirements.merge(callee_requirements);
        }
    }

    let known_stages = stages_known_to(program.validator);
    let shaders: FxHashMap<_, _> = program.shaders.iter().map(|it| (it.function, it)).collect();
    for function in &mut program.functions {
        let shader = shaders.get(&function.id);
        let requirements = &mut function.requirements;
        let stages = shader.map_or(known_stages, |shader| shader.entry_point.stage.into());
        requirements.restrict(stages, Version::FIRST);
        add_for_flags(requirements, is_full);
        if !is_full {
            requirements.uses_derivatives = false;
            requirements.needs_thread_group = false;
        } else if let Some(shader) = shader {
            add_for_shader(requirements, shader);
        }
    }
}

fn stages_known_to(validator: Version) -> StageSet {
    let last = if validator < KNOWS_MESH_SHADERS {
        Stage::Callable
    } else if validator < FULL_REQUIREMENTS {
        Stage::Amplification
    } else {
        Stage::Node
    };
    let count = last as u32 + 1;
    StageSet::from_bits((1 << count) - 1)
}

/// Each call between defined functions, as the positions of its caller and its callee. A call comes
/// after all the calls that its callee makes, which is possible because recursion has been refused.
fn calls_bottom_up(program: &Program<'_>) -> Vec<(usize, usize)> {
    let functions = &program.functions;
    let position = |id: &FunctionId| functions.binary_search_by_key(id, |it| it.id).ok();
    let mut callers = vec![Vec::new(); functions.len()];
    let mut unfinished_callees = vec![0; functions.len()];
    for (caller, function) in functions.iter().enumerate() {
        for callee in function.callees.iter().filter_map(position) {
            callers[callee].push(caller);
            unfinished_callees[caller] += 1;
        }
    }
    let mut ready: Vec<_> =
        (0..functions.len()).filter(|&it| unfinished_callees[it] == 0).collect();
    let mut calls = Vec::new();
    while let Some(callee) = ready.pop() {
        for &caller in &callers[callee] {
            calls.push((caller, callee));
            unfinished_callees[caller] -= 1;
            if unfinished_callees[caller] == 0 {
                ready.push(caller);
            }
        }
    }
    calls
}

fn add_for_flags(requirements: &mut Requirements, is_full: bool) {
    if requirements.flags.contains(ShaderFlag::LowPrecision)
        && requirements.flags.contains(ShaderFlag::NativeLowPrecision)
    {
        requirements.require_version(Version::NATIVE_16_BIT);
    }
    // Older validators look only at the flags of shader model 6.1.
    for (flag, minor) in FLAG_VERSIONS {
        if requirements.flags.contains(flag) && (is_full || minor == 1) {
            requirements.require_version(Version::from_minor(minor));
        }
    }
}

fn add_for_shader(requirements: &mut Requirements, shader: &Shader) {
    let stage = shader.entry_point.stage;
    requirements.require_version(stage.first_version());
    if requirements.uses_derivatives && shader.entry_point.threads.is_some() {
        requirements.require_version(DERIVATIVES_IN_GROUPS);
        if stage != Stage::Compute {
            requirements.flags.insert(ShaderFlag::DerivativesInMeshAndAmplification);
        }
    }
    if let Some(size) = shader.entry_point.wave_size {
        requirements.require_version(if size.max == 0 { WAVE_SIZES } else { WAVE_SIZE_RANGES });
    }
}
