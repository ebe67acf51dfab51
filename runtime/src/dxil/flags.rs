//! Works out the shader flags, which must be exactly those that the validator finds.
//!
//! A flag that an op always sets is in the op's table entry. The others, which depend on types,
//! operands and resources, are here.

use dxtab_table::model;

use super::handles::Handles;
use super::job::Job;
use super::resources::is_wide_atomic;
use crate::enums::{ResourceClass, ResourceKind, ShaderFlag};
use crate::ir::{BinaryOp, CastOp, Inst, Op, Type};
use crate::resource::Properties;
use crate::{OpCode, Version};

const FEW_UAVS: u64 = 8;
/// The first version that can say that resources do not alias, and has variable texel offsets.
const MODEL_6_7: Version = Version::from_minor(7);
/// Earlier validators count an array of UAVs as one.
pub(crate) const COUNTS_UAV_ARRAYS: Version = Version::from_minor(6);
const SEES_LOD_CLAMPS: Version = Version::from_minor(8);
const SEES_SAMPLER_FEEDBACK: Version = Version::from_minor(9);

/// The bit of the SFI0 part for each flag that has one of its own.
const FEATURES: &[(ShaderFlag, u32)] = &[
    (ShaderFlag::Doubles, 0),
    (ShaderFlag::UavsAtEveryStage, 2),
    (ShaderFlag::ManyUavs, 3),
    (ShaderFlag::DoubleExtensions, 5),
    (ShaderFlag::Msad, 6),
    (ShaderFlag::TiledResources, 8),
    (ShaderFlag::StencilRef, 9),
    (ShaderFlag::InnerCoverage, 10),
    (ShaderFlag::TypedUavLoadAdditionalFormats, 11),
    (ShaderFlag::RasterizerOrderedViews, 12),
    (ShaderFlag::ViewportAndArrayIndex, 13),
    (ShaderFlag::WaveOps, 14),
    (ShaderFlag::Int64Ops, 15),
    (ShaderFlag::ViewID, 16),
    (ShaderFlag::Barycentrics, 17),
    (ShaderFlag::ShadingRate, 19),
    (ShaderFlag::RaytracingTier1_1, 20),
    (ShaderFlag::SamplerFeedback, 21),
    (ShaderFlag::AtomicInt64OnTypedResource, 22),
    (ShaderFlag::AtomicInt64OnGroupShared, 23),
    (ShaderFlag::DerivativesInMeshAndAmplification, 24),
    (ShaderFlag::ResourceHeapIndexing, 25),
    (ShaderFlag::SamplerHeapIndexing, 26),
    (ShaderFlag::AtomicInt64OnHeapResource, 28),
    (ShaderFlag::AdvancedTextureOps, 29),
    (ShaderFlag::WritableMsaaTextures, 30),
    (ShaderFlag::SampleCmpGradientOrBias, 31),
    (ShaderFlag::ExtendedCommandInfo, 32),
];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ShaderFlags(u64);

impl ShaderFlags {
    pub(super) fn bits(self) -> u64 {
        self.0
    }

    /// The optional features that the GPU must have, as the SFI0 part numbers them.
    pub(super) fn features(self) -> u64 {
        let low_precision = if self.has(ShaderFlag::NativeLowPrecision) { 18 } else { 4 };
        let all = FEATURES.iter().copied().chain([(ShaderFlag::LowPrecision, low_precision)]);
        all.filter(|&(flag, _)| self.has(flag)).fold(0, |features, (_, bit)| features | 1 << bit)
    }

    fn has(self, flag: ShaderFlag) -> bool {
        self.0 & flag.number() != 0
    }

    fn set(&mut self, flag: ShaderFlag, condition: bool) {
        self.0 |= if condition { flag.number() } else { 0 };
    }
}

pub(super) fn collect(job: &Job<'_, '_>, insts: &[Inst], handles: &Handles) -> ShaderFlags {
    let mut flags = ShaderFlags::default();
    flags.set(ShaderFlag::NativeLowPrecision, job.native_16_bit);
    flags.set(ShaderFlag::AllResourcesBound, job.module.has_flag("dx.allresourcesbound"));
    flags.set(
        ShaderFlag::DisableOptimizations,
        job.module.has_attribute(job.body.function, "optnone"),
    );
    for &inst in insts {
        add_for_types(&mut flags, job, inst);
        if let Some(op) = job.op(inst) {
            flags.0 |= op.shader_flags;
            add_for_handles(&mut flags, job, inst, handles);
            add_for_texture_operands(&mut flags, job, inst, op);
        }
    }

    let mut uavs = 0;
    for (record, _) in handles.records.values() {
        flags.set(ShaderFlag::RawAndStructuredBuffers, record.properties.is_raw_or_structured());
        if record.range.class == ResourceClass::UAV {
            let count = record.range.count().unwrap_or(u32::MAX);
            uavs += if job.validator < COUNTS_UAV_ARRAYS { 1 } else { u64::from(count) };
        }
    }
    flags.set(ShaderFlag::ManyUavs, uavs > FEW_UAVS);
    if job.validator < SEES_SAMPLER_FEEDBACK {
        flags.0 &= !ShaderFlag::SamplerFeedback.number();
    }
    flags
}

fn add_for_types(flags: &mut ShaderFlags, job: &Job<'_, '_>, inst: Inst) {
    use CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
    let op = job.body[inst].op;
    for ty in job.types_used(inst) {
        match ty {
            Type::F64 => {
                let is_extension = matches!(
                    op,
                    Op::Binary(BinaryOp::FDiv) | Op::Cast(FpToSi | FpToUi | SiToFp | UiToFp)
                );
                flags.set(ShaderFlag::Doubles, true);
                flags.set(ShaderFlag::DoubleExtensions, is_extension);
            }
            Type::I64 => {
                let is_atomic = matches!(op, Op::AtomicRmw(..) | Op::CmpXchg { .. });
                flags.set(ShaderFlag::Int64Ops, true);
                flags.set(ShaderFlag::AtomicInt64OnGroupShared, is_atomic);
            }
            Type::F16 | Type::I16 => flags.set(ShaderFlag::LowPrecision, true),
            _ => {}
        }
    }
}

fn add_for_handles(flags: &mut ShaderFlags, job: &Job<'_, '_>, call: Inst, handles: &Handles) {
    use ResourceKind::{Texture2DMS, Texture2DMSArray};
    if job.opcode(call) == Some(OpCode::CreateHandleFromHeap) {
        let is_sampler = job.number(job.body.operand(call, 2)) == Some(1);
        flags.set(ShaderFlag::SamplerHeapIndexing, is_sampler);
        flags.set(ShaderFlag::ResourceHeapIndexing, !is_sampler);
    }
    let handle = job.handle_operand(call).and_then(|handle| handles.get(handle));
    let Some(handle) = handle.filter(|handle| handle.properties.has(Properties::UAV)) else {
        return;
    };
    let (format, kind) = (handle.properties.format(), handle.properties.kind);
    if job.version >= MODEL_6_7 {
        flags.set(ShaderFlag::ResourcesMayNotAlias, !job.module.has_flag("dx.resmayalias"));
        flags.set(ShaderFlag::WritableMsaaTextures, matches!(kind, Texture2DMS | Texture2DMSArray));
    }
    if let Some(OpCode::BufferLoad | OpCode::TextureLoad) = job.opcode(call) {
        // The first validator takes every load from a UAV for one of several components.
        let is_multiple = format.is_some_and(|it| it.count > 1) || job.validator == Version::FIRST;
        flags.set(ShaderFlag::TypedUavLoadAdditionalFormats, is_multiple);
    }
    if is_wide_atomic(job, call) {
        flags.set(ShaderFlag::AtomicInt64OnTypedResource, format.is_some());
        flags.set(ShaderFlag::AtomicInt64OnHeapResource, handle.range.is_none());
    }
}

/// An op that reads a texture is known by its operands: texel offsets in three dimensions, which
/// follow coordinates, and perhaps a clamp on the level of detail.
fn add_for_texture_operands(
    flags: &mut ShaderFlags,
    job: &Job<'_, '_>,
    call: Inst,
    op: &model::Op,
) {
    let operand = |name| job.operand_index(op, name).map(|index| job.body.operand(call, index));
    if let [Some(_), Some(x), Some(y), Some(z)] =
        ["coord0", "offset0", "offset1", "offset2"].map(operand)
    {
        let varies = [x, y, z].iter().any(|offset| !offset.is_const());
        flags.set(ShaderFlag::AdvancedTextureOps, varies && job.version >= MODEL_6_7);
        let clamps = operand("clamp")
            .is_some_and(|it| !job.module.is_undefined(it) && job.module.as_bits(it) != Some(0));
        flags.set(ShaderFlag::TiledResources, clamps && job.validator >= SEES_LOD_CLAMPS);
    }
}
