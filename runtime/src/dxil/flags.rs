//! Works out the shader flags, which must be exactly those that the validator finds.
//!
//! The flags that ops set are in their table entries. The others, which come from the module's
//! options, its types and its resources, are here.

use dxtab_table::model::SignaturePoint;

use super::context::FunctionContext;
use super::program::Program;
use crate::entry::EntryPoint;
use crate::enums::{ResourceClass, ShaderFlag};
use crate::ir::{BinaryOp, CastOp, Inst, Op, Type};
use crate::signature::Side;
use crate::{Stage, Version};

/// More UAVs than this need a flag.
const FEW_UAVS: u64 = 8;
/// Earlier validators count an array of UAVs as one.
pub(crate) const COUNTS_UAV_ARRAYS: Version = Version::from_minor(6);
const SEES_TESSELLATION_INPUTS: Version = Version::from_minor(4);
/// Earlier validators take UAVs in libraries and mesh stages for an optional feature.
const KNOWS_NEW_STAGES_HAVE_UAVS: Version = Version::from_minor(8);

struct Flags(u64);

impl Flags {
    fn add(&mut self, flag: ShaderFlag) {
        self.0 |= flag.number();
    }

    fn remove(&mut self, flag: ShaderFlag) {
        self.0 &= !flag.number();
    }
}

/// A function's flags, given those that its calls of ops set.
pub(super) fn of_function(fx: &FunctionContext<'_, '_>, insts: &[Inst], from_ops: u64) -> u64 {
    let mut flags = Flags(from_ops);
    add_for_options(&mut flags, fx);
    for &inst in insts {
        add_for_types(&mut flags, fx, inst);
    }
    if let Some(entry_point) = fx.entry_point.as_ref().filter(|_| fx.is_entry_point()) {
        add_for_signatures(&mut flags, fx, entry_point);
    }
    fx.cx.table.counted_flags(flags.0, fx.validator)
}

/// The flags of all functions, and those that follow from the resources.
pub(super) fn of_module(program: &Program<'_>) -> u64 {
    let mut flags = Flags(0);
    for function in &program.functions {
        flags.0 |= function.requirements.flags;
    }
    if program.only_shader().is_some_and(|shader| shader.entry_point.has_early_depth) {
        flags.add(ShaderFlag::ForceEarlyDepthStencil);
    }
    add_for_resources(&mut flags, program);
    flags.0
}

fn add_for_signatures(flags: &mut Flags, fx: &FunctionContext<'_, '_>, entry_point: &EntryPoint) {
    let semantics = &fx.cx.table.semantics;
    for side in Side::ALL {
        let Some(point) = side.point(entry_point.stage) else { continue };
        let is_overlooked = fx.validator < SEES_TESSELLATION_INPUTS
            && matches!(point, SignaturePoint::HSCPIn | SignaturePoint::DSCPIn);
        for element in entry_point.signatures[side].iter().filter(|_| !is_overlooked) {
            let semantic = semantics.iter().find(|semantic| semantic.kind == element.kind);
            flags.0 |= semantic.and_then(|it| it.at(point)).map_or(0, |it| it.shader_flags);
        }
    }
}

fn add_for_options(flags: &mut Flags, fx: &FunctionContext<'_, '_>) {
    if fx.native_16_bit {
        flags.add(ShaderFlag::NativeLowPrecision);
    }
    if fx.module.has_flag("dx.allresourcesbound") {
        flags.add(ShaderFlag::AllResourcesBound);
    }
    if fx.module.has_flag("dx.resmayalias") {
        flags.remove(ShaderFlag::ResourcesMayNotAlias);
    }
    if fx.module.has_attribute(fx.body.function, "optnone") {
        flags.add(ShaderFlag::DisableOptimizations);
    }
}

fn add_for_types(flags: &mut Flags, fx: &FunctionContext<'_, '_>, inst: Inst) {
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
                flags.add(ShaderFlag::Doubles);
                if let Op::Binary(BinaryOp::FDiv) | Op::Cast(FpToSi | FpToUi | SiToFp | UiToFp) = op
                {
                    flags.add(ShaderFlag::DoubleExtensions);
                }
            }
            Type::I64 => {
                flags.add(ShaderFlag::Int64Ops);
                if let Op::AtomicRmw(..) | Op::CmpXchg { .. } = op {
                    flags.add(ShaderFlag::AtomicInt64OnGroupShared);
                }
            }
            Type::F16 | Type::I16 => flags.add(ShaderFlag::LowPrecision),
            _ => {}
        }
    }
}

fn add_for_resources(flags: &mut Flags, program: &Program<'_>) {
    let resources = &program.resources;
    if resources.all().iter().any(|resource| resource.properties.contents.is_raw()) {
        flags.add(ShaderFlag::RawAndStructuredBuffers);
    }
    let mut uav_count = 0;
    for uav in resources.of_class(ResourceClass::UAV) {
        if uav.properties.rasterizer_ordered {
            flags.add(ShaderFlag::RasterizerOrderedViews);
        }
        if program.validator < COUNTS_UAV_ARRAYS {
            uav_count += 1;
        } else {
            uav_count += u64::from(uav.range.count.unwrap_or(u32::MAX));
        }
    }
    let lacks_uavs = match program.target.stage {
        Stage::Compute | Stage::Pixel => false,
        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
        _ => program.validator < KNOWS_NEW_STAGES_HAVE_UAVS,
    };
    if uav_count > 0 && lacks_uavs {
        flags.add(ShaderFlag::UavsAtEveryStage);
    }
    if uav_count > FEW_UAVS {
        flags.add(ShaderFlag::ManyUavs);
    }
}
