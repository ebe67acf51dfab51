//! Wraps bitcode in the container that Direct3D loads, with the parts that describe the shader.

use md5::{Digest, Md5};

use super::digest::digest;
use super::shader::{Record, Shader};
use crate::Stage;
use crate::enums::{ResourceClass, ResourceKind};
use crate::resource::Properties;

/// Where the digest lies in the header. It covers everything after itself.
const DIGEST: std::ops::Range<usize> = 4..20;
const HEADER_SIZE: usize = 32;
const PART_HEADER_SIZE: usize = 8;

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(super) fn write(shader: &Shader, bitcode: &[u8]) -> Vec<u8> {
    // No elements, and the offset at which they would start.
    let empty_signature = words(&[0, 8]);
    let parts = [
        (b"SFI0", shader.flags.features().to_le_bytes().into()),
        (b"ISG1", empty_signature.clone()),
        (b"OSG1", empty_signature),
        (b"PSV0", pipeline_state(shader)),
        (b"HASH", [&words(&[0]), &Md5::digest(bitcode)[..]].concat()),
        (b"DXIL", program(shader, bitcode)),
    ];
    let mut end = HEADER_SIZE + 4 * parts.len();
    let offsets = parts.each_ref().map(|(_, data)| {
        let start = end;
        end += PART_HEADER_SIZE + data.len();
        start as u32
    });

    let mut out = b"DXBC".to_vec();
    out.resize(DIGEST.end, 0);
    let format_version = 1;
    out.extend(words(&[format_version, end as u32, parts.len() as u32]));
    out.extend(words(&offsets));
    for (name, data) in parts {
        out.extend(name);
        out.extend(words(&[data.len() as u32]));
        out.extend(data);
    }
    let digest = digest(&out[DIGEST.end..]);
    out[DIGEST].copy_from_slice(&digest);
    out
}

fn program(shader: &Shader, bitcode: &[u8]) -> Vec<u8> {
    const PROGRAM_HEADER_SIZE: u32 = 8;
    const BITCODE_HEADER_SIZE: u32 = 16;
    let (minor, size) = (u32::from(shader.version.minor()), bitcode.len() as u32);
    let mut out = words(&[
        (Stage::Compute as u32) << 16 | 6 << 4 | minor,
        (PROGRAM_HEADER_SIZE + BITCODE_HEADER_SIZE + size) / 4,
        u32::from_le_bytes(*b"DXIL"),
        1 << 8 | minor,
        BITCODE_HEADER_SIZE,
        size,
    ]);
    out.extend(bitcode);
    out
}

/// The PSV0 part. Each of its versions appends fields, and a validator demands exactly its own.
fn pipeline_state(shader: &Shader) -> Vec<u8> {
    let (version, info_words, binding_words) = match shader.validator.minor() {
        0 => (0, 6, 4),
        1..=5 => (1, 9, 4),
        6 | 7 => (2, 12, 6),
        8 | 9 => (3, 13, 6),
        _ => (4, 14, 6),
    };
    let mut strings = vec![0];
    let name_offset = strings.len() as u32;
    if version >= 3 {
        strings.extend(&shader.name);
        strings.push(0);
    }
    strings.resize(strings.len().next_multiple_of(4), 0);

    let lanes = shader.wave_size.map_or([0, u32::MAX], |size| [size.min, size.max.max(size.min)]);
    let (for_other_stages, stage_and_signatures) = ([0; 4], [Stage::Compute as u32, 0, 0]);
    let newest = [name_offset, shader.groupshared_bytes];
    let info = [&for_other_stages[..], &lanes, &stage_and_signatures, &shader.threads, &newest];

    let mut out = vec![4 * info_words as u32];
    out.extend(&info.concat()[..info_words]);
    out.push(shader.records.len() as u32);
    if !shader.records.is_empty() {
        out.push(4 * binding_words as u32);
    }
    use ResourceClass::{CBuffer, SRV, Sampler, UAV};
    for record in [CBuffer, Sampler, SRV, UAV].into_iter().flat_map(|of| shader.records_of(of)) {
        out.extend(&binding(record)[..binding_words]);
    }
    let mut out = words(&out);
    if version >= 1 {
        let semantic_index_count = 0;
        out.extend(words(&[strings.len() as u32]));
        out.extend(strings);
        out.extend(words(&[semantic_index_count]));
    }
    out
}

/// How PSV0 sorts resources.
enum BindingType {
    Sampler = 1,
    CBuffer,
    TypedSrv,
    RawSrv,
    StructuredSrv,
    TypedUav,
    RawUav,
    StructuredUav,
    StructuredUavWithCounter,
}

fn binding(record: &Record) -> [u32; 6] {
    use ResourceKind::{RTAccelerationStructure, RawBuffer, StructuredBuffer};
    let Record { range, properties, .. } = *record;
    let ty = match (range.class, properties.kind) {
        (ResourceClass::Sampler, _) => BindingType::Sampler,
        (ResourceClass::CBuffer, _) => BindingType::CBuffer,
        (ResourceClass::SRV, RawBuffer | RTAccelerationStructure) => BindingType::RawSrv,
        (ResourceClass::SRV, StructuredBuffer) => BindingType::StructuredSrv,
        (ResourceClass::SRV, _) => BindingType::TypedSrv,
        (ResourceClass::UAV, RawBuffer) => BindingType::RawUav,
        (ResourceClass::UAV, StructuredBuffer) if properties.has(Properties::COUNTER) => {
            BindingType::StructuredUavWithCounter
        }
        (ResourceClass::UAV, StructuredBuffer) => BindingType::StructuredUav,
        (ResourceClass::UAV, _) => BindingType::TypedUav,
    };
    let flags = record.has_wide_atomics.into();
    [ty as u32, range.space, range.first, range.last, properties.kind as u32, flags]
}
