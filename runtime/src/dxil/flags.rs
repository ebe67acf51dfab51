//! Works out the shader flags, which must be exactly those that the validator finds.
//!
//! The flags that ops set are in their table entries. The others, which come from the module's
//! options, its types and its resources, are here.

use dxtab_table::model::SignaturePoint;

use super::context::FunctionContext;
use super::program::Program;
use crate::entry::{EntryPoint, ShaderFlags};
use crate::enums::{ResourceClass, ShaderFlag};
use crate::ir::{BinaryOp, CastOp, Inst, Op, Type};
use crate::signature::SignatureKind;
use crate::{Stage, Version};

/// More UAVs than this need a flag.
const FEW_UAVS: u64 = 8;
/// Earlier validators count an array of UAVs as one.
pub(crate) const COUNTS_UAV_ARRAYS: Version = Version::from_minor(6);
/// Earlier validators set no flags for the control points that a hull or domain shader reads.
const SEES_TESSELLATION_INPUTS: Version = Version::from_minor(4);
/// Earlier validators take UAVs in libraries and mesh stages for an optional feature.
const KNOWS_NEW_STAGES_HAVE_UAVS: Version = Version::from_minor(8);

/// A function's flags, given those that its calls of ops set.
pub(super) fn of_function(
    fx: &FunctionContext<'_, '_>,
    insts: &[Inst],
    from_ops: ShaderFlags,
) -> ShaderFlags {
    let mut flags = from_ops;
    add_for_options(&mut flags, fx);
    for &inst in insts {
        add_for_types(&mut flags, fx, inst);
    }
    if fx.is_entry_point()
        && let Some(entry_point) = &fx.entry_point
    {
        add_for_signatures(&mut flags, fx, entry_point);
    }
    ShaderFlags::from_bits(fx.cx.table.counted_flags(flags.bits(), fx.validator))
}

/// The flags of all functions, and those that follow from the resources.
pub(super) fn of_module(program: &Program<'_>) -> ShaderFlags {
    let mut flags = ShaderFlags::default();
    for function in &program.functions {
        flags |= function.requirements.flags;
    }
    if program.only_shader().is_some_and(|shader| shader.entry_point.has_early_depth) {
        flags.insert(ShaderFlag::ForceEarlyDepthStencil);
    }
    add_for_resources(&mut flags, program);
    flags
}

fn add_for_signatures(
    flags: &mut ShaderFlags,
    fx: &FunctionContext<'_, '_>,
    entry_point: &EntryPoint,
) {
    let semantics = &fx.cx.table.semantics;
    for kind in SignatureKind::ALL {
        let Some(point) = kind.point(entry_point.stage) else { continue };
        let is_control_point = matches!(point, SignaturePoint::HSCPIn | SignaturePoint::DSCPIn);
        if is_control_point && fx.validator < SEES_TESSELLATION_INPUTS {
            continue;
        }
        for element in &entry_point.signatures[kind] {
            let semantic = semantics.iter().find(|semantic| semantic.kind == element.kind);
            if let Some(meaning) = semantic.and_then(|semantic| semantic.at(point)) {
                *flags |= ShaderFlags::from_bits(meaning.shader_flags);
            }
        }
    }
}

fn add_for_options(flags: &mut ShaderFlags, fx: &FunctionContext<'_, '_>) {
    if fx.native_16_bit {
        flags.insert(ShaderFlag::NativeLowPrecision);
    }
    if fx.module.has_flag("dx.allresourcesbound") {
        flags.insert(ShaderFlag::AllResourcesBound);
    }
    if fx.module.has_flag("dx.resmayalias") {
        flags.remove(ShaderFlag::ResourcesMayNotAlias);
    }
    if fx.module.has_attribute(fx.body.function, "optnone") {
        flags.insert(ShaderFlag::DisableOptimizations);
    }
}

fn add_for_types(flags: &mut ShaderFlags, fx: &FunctionContext<'_, '_>, inst: Inst) {
    use CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
    let op = fx.body[inst].op;
    // The validator looks neither at a vector's lanes nor at a call of a library's function.
    let is_plain_call = op.callee().is_some() && fx.op(inst).is_none();
    if is_plain_call || matches!(op, Op::ExtractElement | Op::InsertElement) {
        return;
    }
    for ty in fx.types_used(inst) {
        match ty {
            Type::F64 => {
                flags.insert(ShaderFlag::Doubles);
                if let Op::Binary(BinaryOp::FDiv) | Op::Cast(FpToSi | FpToUi | SiToFp | UiToFp) = op
                {
                    flags.insert(ShaderFlag::DoubleExtensions);
                }
            }
            Type::I64 => {
                flags.insert(ShaderFlag::Int64Ops);
                if op.is_atomic_update() {
                    flags.insert(ShaderFlag::AtomicInt64OnGroupShared);
                }
            }
            Type::F16 | Type::I16 => flags.insert(ShaderFlag::LowPrecision),
            _ => {}
        }
    }
}

fn add_for_resources(flags: &mut ShaderFlags, program: &Program<'_>) {
    let resources = &program.resources;
    if resources.all().iter().any(|resource| resource.properties.contents.is_raw()) {
        flags.insert(ShaderFlag::RawAndStructuredBuffers);
    }
    let mut uav_count = 0;
    for uav in resources.of_class(ResourceClass::UAV) {
        if uav.properties.rasterizer_ordered {
            flags.insert(ShaderFlag::RasterizerOrderedViews);
        }
        if program.validator < COUNTS_UAV_ARRAYS {
            uav_count += 1;
        } else {
            uav_count += u64::from(uav.range.count.unwrap_or(u32::MAX));
        }
    }
    let uavs_are_optional = match program.target.stage {
        Stage::Compute | Stage::Pixel => false,
        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
        _ => program.validator < KNOWS_NEW_STAGES_HAVE_UAVS,
    };
    if uav_count > 0 && uavs_are_optional {
        flags.insert(ShaderFlag::UavsAtEveryStage);
    }
    if uav_count > FEW_UAVS {
        flags.insert(ShaderFlag::ManyUavs);
    }
}
