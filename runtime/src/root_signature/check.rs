//! Checks a root signature as Direct3D would: by itself, and against the shader's resources.

use bitflags::bitflags;

use crate::container::root_signature::{
    APPEND, ParameterKind, Range as TableRange, RootSignature, RootVersion, StaticSampler,
    UNBOUNDED, Visibility,
};
use crate::enums::{ResourceClass, ResourceKind};
use crate::resource::{Range, Resource};
use crate::{Diagnostic, Stage};

const KNOWN_ROOT_FLAGS: u32 = 0xFFF;
const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;
/// The root flag that keeps each stage from seeing any parameter.
const DENY_FLAGS: [(Stage, u32); 7] = [
    (Stage::Vertex, 0x2),
    (Stage::Hull, 0x4),
    (Stage::Domain, 0x8),
    (Stage::Geometry, 0x10),
    (Stage::Pixel, 0x20),
    (Stage::Amplification, 0x100),
    (Stage::Mesh, 0x200),
];

bitflags! {
    /// What a root signature promises about how often a descriptor, or its data, changes.
    #[derive(Clone, Copy)]
    struct DescriptorFlags: u32 {
        const DESCRIPTORS_VOLATILE = 0x1;
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET = 0x4;
        const DATA_STATIC = 0x8;
        const DESCRIPTORS_STATIC_WITH_BOUNDS_CHECKS = 0x1_0000;
    }
}

impl DescriptorFlags {
    const DATA: Self =
        Self::DATA_VOLATILE.union(Self::DATA_STATIC_WHILE_SET).union(Self::DATA_STATIC);
    const DESCRIPTORS: Self =
        Self::DESCRIPTORS_VOLATILE.union(Self::DESCRIPTORS_STATIC_WITH_BOUNDS_CHECKS);
    /// A descriptor may have at most one flag of each of these groups.
    const EXCLUSIVE_GROUPS: [Self; 3] =
        [Self::DATA, Self::DESCRIPTORS, Self::DESCRIPTORS_VOLATILE.union(Self::DATA_STATIC)];
}

fn error(reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("the root signature {reason}"))
}

/// The registers that one parameter, table range or static sampler binds.
struct BoundRange {
    range: Range,
    visibility: Visibility,
    is_root_descriptor: bool,
}

/// All that the root signature binds, in order of class, space and register.
fn bound_ranges(root: &RootSignature) -> Result<Vec<BoundRange>, Diagnostic> {
    let mut all = Vec::new();
    let mut add = |class, space, first, count, visibility, is_root_descriptor| {
        let range = Range::new(class, space, first, count)
            .ok_or_else(|| error("has a range that is empty or goes past the last register"))?;
        all.push(BoundRange { range, visibility, is_root_descriptor });
        Ok::<(), Diagnostic>(())
    };
    for parameter in &root.parameters {
        let visibility = parameter.visibility;
        match parameter.kind {
            ParameterKind::Constants { register, space, .. } => {
                add(ResourceClass::CBuffer, space, register, 1, visibility, false)?;
            }
            ParameterKind::Descriptor { class, register, space, .. } => {
                add(class, space, register, 1, visibility, true)?;
            }
            ParameterKind::Table(ref ranges) => {
                for range in ranges {
                    add(range.class, range.space, range.register, range.count, visibility, false)?;
                }
            }
        }
    }
    for sampler in &root.samplers {
        add(ResourceClass::Sampler, sampler.space, sampler.register, 1, sampler.visibility, false)?;
    }
    all.sort_by_key(|bound| bound.range.start());
    Ok(all)
}

pub(crate) fn check(root: &RootSignature) -> Result<(), Diagnostic> {
    if root.flags & !KNOWN_ROOT_FLAGS != 0 {
        return Err(error(format!("has the unknown flags {:#x}", root.flags & !KNOWN_ROOT_FLAGS)));
    }
    let has_flags = root.version >= RootVersion::V1_1;
    for parameter in &root.parameters {
        match parameter.kind {
            ParameterKind::Table(ref ranges) => check_table(ranges, has_flags)?,
            ParameterKind::Descriptor { flags, .. } if has_flags => {
                check_flags(flags, DescriptorFlags::DATA)?
            }
            _ => {}
        }
    }
    for sampler in &root.samplers {
        check_sampler(sampler)?;
    }

    let all = bound_ranges(root)?;
    if let Some(reserved) = all.iter().find(|it| it.range.space >= FIRST_RESERVED_SPACE) {
        return Err(error(format!("binds {}, and that space is reserved", reserved.range)));
    }
    for (stage, _) in DENY_FLAGS {
        let visible: Vec<_> = all.iter().filter(|it| it.visibility.includes(stage)).collect();
        // The ranges are sorted, so if any two overlap, then two neighbours do.
        if let Some(pair) = visible.windows(2).find(|pair| pair[0].range.overlaps(pair[1].range)) {
            return Err(error(format!("binds {} twice", pair[1].range)));
        }
    }
    Ok(())
}

fn check_flags(bits: u32, allowed: DescriptorFlags) -> Result<(), Diagnostic> {
    let flags = DescriptorFlags::from_bits_retain(bits);
    let has_several = |group: DescriptorFlags| (flags & group).bits().count_ones() > 1;
    if !allowed.contains(flags) || DescriptorFlags::EXCLUSIVE_GROUPS.into_iter().any(has_several) {
        return Err(error(format!("gives a descriptor the flags {bits:#x}, which it cannot have")));
    }
    Ok(())
}

fn check_table(ranges: &[TableRange], has_flags: bool) -> Result<(), Diagnostic> {
    let is_sampler = |range: &TableRange| range.class == ResourceClass::Sampler;
    if ranges.iter().any(is_sampler) && !ranges.iter().all(is_sampler) {
        return Err(error("has a table with both samplers and other resources"));
    }
    // The offset in the table at which the last range ends. `None` if that range is unbounded.
    let mut end = Some(0);
    for range in ranges {
        if range.count == 0 {
            return Err(error("has a range of no descriptors"));
        }
        if has_flags {
            // A sampler has no data.
            let allowed = if is_sampler(range) {
                DescriptorFlags::DESCRIPTORS
            } else {
                DescriptorFlags::all()
            };
            check_flags(range.flags, allowed)?;
        }
        let start = if range.offset == APPEND { end } else { Some(u64::from(range.offset)) };
        let start = start.ok_or_else(|| error("appends a range to an unbounded one"))?;
        end = match range.count {
            UNBOUNDED => None,
            count => Some(start + u64::from(count)),
        };
        if end.unwrap_or(start + 1) > 1 << 32 {
            return Err(error("has a range that goes past the end of its table"));
        }
    }
    Ok(())
}

fn check_sampler(sampler: &StaticSampler) -> Result<(), Diagnostic> {
    const FILTER_BITS: u32 = 0x1D5;
    let checks = [
        ("filter", sampler.filter & !FILTER_BITS == 0),
        ("address mode", sampler.address_modes.iter().all(|mode| (1..=5).contains(mode))),
        ("bias", (-16.0..=15.99).contains(&sampler.lod_bias)),
        ("anisotropy", sampler.max_anisotropy <= 16),
        ("comparison", sampler.comparison <= 8),
        ("border colour", sampler.border_color <= 4),
        ("level of detail", !sampler.min_lod.is_nan() && !sampler.max_lod.is_nan()),
    ];
    for (what, is_valid) in checks {
        if !is_valid {
            let register = sampler.register;
            return Err(error(format!("gives the sampler at s{register} an invalid {what}")));
        }
    }
    Ok(())
}

/// Checks that a root signature which passes [`check`] gives a shader all its resources.
pub(crate) fn check_bindings(
    root: &RootSignature,
    stage: Stage,
    resources: &[Resource],
) -> Result<(), Diagnostic> {
    let is_denied =
        DENY_FLAGS.iter().any(|&(denied, flag)| denied == stage && root.flags & flag != 0);
    let mut visible = bound_ranges(root)?;
    visible.retain(|bound| bound.visibility.includes(stage));
    for resource in resources {
        if is_denied {
            return Err(error(format!(
                "denies {stage} shaders access, and this one uses {resource}"
            )));
        }
        let needed = resource.range;
        // Only the last range that starts at or before the resource can hold it.
        let after = visible.partition_point(|it| it.range.start() <= needed.start());
        let covers =
            |it: &&BoundRange| it.range.overlaps(needed) && it.range.last() >= needed.last();
        let Some(bound) = visible[..after].last().filter(covers) else {
            let help = format!("add one range that holds all of it and that {stage} shaders see");
            return Err(error(format!("does not bind {resource}")).help(help));
        };
        if bound.is_root_descriptor && !suits_root_descriptor(resource) {
            let note = "that can be a cbuffer, or a raw or structured buffer without a counter";
            let error = error(format!("binds {resource} as a root descriptor")).note(note);
            return Err(error.help("put it in a descriptor table"));
        }
    }
    Ok(())
}

fn suits_root_descriptor(resource: &Resource) -> bool {
    use ResourceKind::{CBuffer, RTAccelerationStructure, RawBuffer, StructuredBuffer};
    let properties = resource.properties;
    matches!(properties.kind, CBuffer | RawBuffer | StructuredBuffer | RTAccelerationStructure)
        && !properties.has_counter
}
