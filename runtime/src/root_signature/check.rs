//! Checks a root signature as Direct3D would: by itself, and against the shader's resources.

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
const DENIALS: [(Stage, u32); 7] = [
    (Stage::Vertex, 0x2),
    (Stage::Hull, 0x4),
    (Stage::Domain, 0x8),
    (Stage::Geometry, 0x10),
    (Stage::Pixel, 0x20),
    (Stage::Amplification, 0x100),
    (Stage::Mesh, 0x200),
];

/// The flags of descriptors and ranges.
mod flag {
    pub const DESCRIPTORS_VOLATILE: u32 = 0x1;
    pub const DATA_STATIC: u32 = 0x8;
    /// Volatile, static while set, and static. At most one may be given.
    pub const DATA: u32 = 0xE;
    /// Volatile, and static with bounds checks. At most one may be given.
    pub const DESCRIPTORS: u32 = 0x1_0001;
}

type Checked<T = ()> = Result<T, Diagnostic>;

fn error(reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("the root signature {reason}"))
}

/// Registers that the root signature fills.
struct Registers {
    range: Range,
    visibility: Visibility,
    is_root_descriptor: bool,
}

fn registers(root: &RootSignature) -> Checked<Vec<Registers>> {
    let mut all = Vec::new();
    let mut add = |class, space, first, count, visibility, is_root_descriptor| {
        let range = Range::new(class, space, first, count)
            .ok_or_else(|| error("has a range that is empty or goes past the last register"))?;
        all.push(Registers { range, visibility, is_root_descriptor });
        Checked::Ok(())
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
    all.sort_by_key(|registers| registers.range.start());
    Ok(all)
}

pub(crate) fn check(root: &RootSignature) -> Checked {
    if root.flags & !KNOWN_ROOT_FLAGS != 0 {
        return Err(error(format!("has the unknown flags {:#x}", root.flags & !KNOWN_ROOT_FLAGS)));
    }
    let has_flags = root.version >= RootVersion::V1_1;
    for parameter in &root.parameters {
        match parameter.kind {
            ParameterKind::Table(ref ranges) => check_table(ranges, has_flags)?,
            ParameterKind::Descriptor { flags, .. } if has_flags => check_flags(flags, flag::DATA)?,
            _ => {}
        }
    }
    root.samplers.iter().try_for_each(check_sampler)?;

    let all = registers(root)?;
    if let Some(reserved) = all.iter().find(|it| it.range.space >= FIRST_RESERVED_SPACE) {
        return Err(error(format!("binds {}, and that space is reserved", reserved.range)));
    }
    for (stage, _) in DENIALS {
        let visible: Vec<_> = all.iter().filter(|it| it.visibility.includes(stage)).collect();
        if let Some(pair) = visible.windows(2).find(|pair| pair[0].range.overlaps(pair[1].range)) {
            return Err(error(format!("binds {} twice", pair[1].range)));
        }
    }
    Ok(())
}

fn check_flags(flags: u32, allowed: u32) -> Checked {
    let has_several = |group: u32| (flags & group).count_ones() > 1;
    let is_contradictory = has_several(flag::DATA)
        || has_several(flag::DESCRIPTORS)
        || has_several(flag::DESCRIPTORS_VOLATILE | flag::DATA_STATIC);
    if flags & !allowed != 0 || is_contradictory {
        return Err(error(format!(
            "gives a descriptor the flags {flags:#x}, which it cannot have"
        )));
    }
    Ok(())
}

fn check_table(ranges: &[TableRange], has_flags: bool) -> Checked {
    let is_sampler = |range: &TableRange| range.class == ResourceClass::Sampler;
    if ranges.iter().any(is_sampler) && !ranges.iter().all(is_sampler) {
        return Err(error("has a table with both samplers and other resources"));
    }
    // `None` after an unbounded range.
    let mut end = Some(0);
    for range in ranges {
        if range.count == 0 {
            return Err(error("has a range of no descriptors"));
        }
        if has_flags {
            let data = if is_sampler(range) { 0 } else { flag::DATA };
            check_flags(range.flags, flag::DESCRIPTORS | data)?;
        }
        let start = if range.offset == APPEND { end } else { Some(u64::from(range.offset)) };
        let start = start.ok_or_else(|| error("appends a range to an unbounded one"))?;
        end = (range.count != UNBOUNDED).then(|| start + u64::from(range.count));
        if end.unwrap_or(start + 1) > 1 << 32 {
            return Err(error("has a range that goes past the end of its table"));
        }
    }
    Ok(())
}

fn check_sampler(sampler: &StaticSampler) -> Checked {
    const FILTER_BITS: u32 = 0x1D5;
    let is_valid = [
        ("filter", sampler.filter & !FILTER_BITS == 0),
        ("address mode", sampler.address_modes.iter().all(|mode| (1..=5).contains(mode))),
        ("bias", (-16.0..=15.99).contains(&sampler.lod_bias)),
        ("anisotropy", sampler.max_anisotropy <= 16),
        ("comparison", sampler.comparison <= 8),
        ("border colour", sampler.border_color <= 4),
        ("level of detail", !sampler.min_lod.is_nan() && !sampler.max_lod.is_nan()),
    ];
    match is_valid.iter().find(|(_, is_valid)| !is_valid) {
        Some((what, _)) => {
            Err(error(format!("gives the sampler at s{} an invalid {what}", sampler.register)))
        }
        None => Ok(()),
    }
}

/// Checks that a root signature which passes [`check`] gives a shader all its resources.
pub(crate) fn check_bindings(
    root: &RootSignature,
    stage: Stage,
    resources: &[Resource],
) -> Checked {
    let is_denied = DENIALS.iter().any(|&(denied, flag)| denied == stage && root.flags & flag != 0);
    let mut visible = registers(root)?;
    visible.retain(|registers| registers.visibility.includes(stage));
    for resource in resources {
        if is_denied {
            return Err(error(format!(
                "denies {stage} shaders access, and this one uses {resource}"
            )));
        }
        let wanted = resource.range;
        let after = visible.partition_point(|it| it.range.start() <= wanted.start());
        let covers =
            |it: &&Registers| it.range.overlaps(wanted) && it.range.last() >= wanted.last();
        let Some(registers) = visible[..after].last().filter(covers) else {
            let help = format!("add one range that holds all of it and that {stage} shaders see");
            return Err(error(format!("does not bind {resource}")).help(help));
        };
        if registers.is_root_descriptor && !suits_root_descriptor(resource) {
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
