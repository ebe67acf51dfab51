//! Works out the shader flags, which must be exactly those that the validator finds.
//!
//! The flags that ops set are in their table entries. The others, which come from the module's
//! options, its types and its resources, are here.

use super::context::FunctionContext;
use crate::Version;
use crate::enums::{ResourceClass, ShaderFlag};
use crate::ir::{BinaryOp, CastOp, Inst, Op, Type};

/// More UAVs than this need a flag.
const FEW_UAVS: u64 = 8;
/// Earlier validators count an array of UAVs as one.
pub(crate) const COUNTS_UAV_ARRAYS: Version = Version::from_minor(6);

struct Flags(u64);

impl Flags {
    fn add(&mut self, flag: ShaderFlag) {
        self.0 |= flag.number();
    }

    fn remove(&mut self, flag: ShaderFlag) {
        self.0 &= !flag.number();
    }
}

/// All of a shader's flags, given those that its calls of ops set.
pub(super) fn collect(fx: &FunctionContext<'_, '_>, insts: &[Inst], from_ops: u64) -> u64 {
    let mut flags = Flags(from_ops);
    add_for_options(&mut flags, fx);
    for &inst in insts {
        add_for_types(&mut flags, fx, inst);
    }
    add_for_resources(&mut flags, fx);
    fx.cx.table.counted_flags(flags.0, fx.validator)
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

fn add_for_resources(flags: &mut Flags, fx: &FunctionContext<'_, '_>) {
    let resources = &fx.cx.resources;
    if resources.all().iter().any(|resource| resource.properties.contents.is_raw()) {
        flags.add(ShaderFlag::RawAndStructuredBuffers);
    }
    let mut uav_count = 0;
    for uav in resources.of_class(ResourceClass::UAV) {
        if fx.validator < COUNTS_UAV_ARRAYS {
            uav_count += 1;
        } else {
            uav_count += u64::from(uav.range.count.unwrap_or(u32::MAX));
        }
    }
    if uav_count > FEW_UAVS {
        flags.add(ShaderFlag::ManyUavs);
    }
}
