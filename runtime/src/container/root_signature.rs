//! The `RTS0` part: how the application binds resources. Numbers are those of Direct3D 12.
//!
//! ```text
//! version, number and offset of the parameters, number and offset of the samplers, flags
//! for each parameter: its type, its visibility, the offset of its payload
//! the payloads; that of a table is the number and offset of its ranges, and then those
//! the static samplers
//! ```

use super::bytes::{Append, Reader, Result};
use crate::enums::ResourceClass;
use crate::{Stage, limits};

const HEADER_SIZE: u32 = 24;
const PARAMETER_SIZE: u32 = 12;
const TABLE_HEADER_SIZE: u32 = 8;

/// A range's count that stands for all registers from its first.
pub(crate) const UNBOUNDED: u32 = u32::MAX;
/// A range's offset that puts it directly after the one before.
pub(crate) const APPEND: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RootSignature {
    pub version: RootVersion,
    pub flags: u32,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RootVersion {
    V1_0 = 1,
    /// Descriptors and ranges have flags.
    V1_1,
    /// Static samplers have flags too.
    V1_2,
}

/// The stage that sees a parameter, or `None` for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Visibility(pub Option<Stage>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub visibility: Visibility,
    pub kind: ParameterKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    Table(Vec<Range>),
    Constants {
        register: u32,
        space: u32,
        words: u32,
    },
    /// A cbuffer, SRV or UAV whose address is in the root.
    Descriptor {
        class: ResourceClass,
        register: u32,
        space: u32,
        flags: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub class: ResourceClass,
    pub count: u32,
    pub register: u32,
    pub space: u32,
    pub flags: u32,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StaticSampler {
    pub filter: u32,
    pub address_modes: [u32; 3],
    pub lod_bias: f32,
    pub max_anisotropy: u32,
    pub comparison: u32,
    pub border_color: u32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub register: u32,
    pub space: u32,
    pub visibility: Visibility,
    pub flags: u32,
}

impl RootVersion {
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::V1_0, Self::V1_1, Self::V1_2].into_iter().find(|&it| it as u32 == number)
    }
}

impl Visibility {
    /// In the order of `D3D12_SHADER_VISIBILITY`.
    const ALL: [Option<Stage>; 8] = [
        None,
        Some(Stage::Vertex),
        Some(Stage::Hull),
        Some(Stage::Domain),
        Some(Stage::Geometry),
        Some(Stage::Pixel),
        Some(Stage::Amplification),
        Some(Stage::Mesh),
    ];

    pub fn from_number(number: u32) -> Option<Self> {
        Self::ALL.get(number as usize).copied().map(Self)
    }

    pub fn number(self) -> u32 {
        Self::ALL.iter().position(|&stage| stage == self.0).unwrap_or(0) as u32
    }

    pub fn includes(self, stage: Stage) -> bool {
        self.0.is_none_or(|only| only == stage)
    }
}

mod parameter_type {
    pub const TABLE: u32 = 0;
    pub const CONSTANTS: u32 = 1;
    pub const CBV: u32 = 2;
    pub const SRV: u32 = 3;
    pub const UAV: u32 = 4;
}

impl ParameterKind {
    fn type_number(&self) -> u32 {
        match self {
            Self::Table(_) => parameter_type::TABLE,
            Self::Constants { .. } => parameter_type::CONSTANTS,
            Self::Descriptor { class: ResourceClass::SRV, .. } => parameter_type::SRV,
            Self::Descriptor { class: ResourceClass::UAV, .. } => parameter_type::UAV,
            Self::Descriptor { .. } => parameter_type::CBV,
        }
    }

    /// `start` is the offset in the part at which `out` starts.
    fn write(&self, version: RootVersion, start: u32, out: &mut Vec<u8>) {
        let has_flags = version >= RootVersion::V1_1;
        match *self {
            Self::Constants { register, space, words } => out.words(&[register, space, words]),
            Self::Descriptor { register, space, flags, .. } => {
                out.words(&[register, space]);
                if has_flags {
                    out.word(flags);
                }
            }
            Self::Table(ref ranges) => {
                let first_range = start + out.offset() + TABLE_HEADER_SIZE;
                out.words(&[ranges.len() as u32, first_range]);
                for range in ranges {
                    out.words(&[range.class as u32, range.count, range.register, range.space]);
                    if has_flags {
                        out.word(range.flags);
                    }
                    out.word(range.offset);
                }
            }
        }
    }
}

impl RootSignature {
    pub fn write(&self) -> Vec<u8> {
        let parameter_count = self.parameters.len() as u32;
        let payloads_start = HEADER_SIZE + parameter_count * PARAMETER_SIZE;
        let mut headers = Vec::new();
        let mut payloads = Vec::new();
        for Parameter { visibility, kind } in &self.parameters {
            let offset = payloads_start + payloads.offset();
            headers.words(&[kind.type_number(), visibility.number(), offset]);
            kind.write(self.version, payloads_start, &mut payloads);
        }

        let mut out = Vec::new();
        out.word(self.version as u32);
        out.words(&[parameter_count, HEADER_SIZE]);
        out.words(&[self.samplers.len() as u32, payloads_start + payloads.offset()]);
        out.word(self.flags);
        out.extend(headers);
        out.extend(payloads);
        for sampler in &self.samplers {
            out.word(sampler.filter);
            out.words(&sampler.address_modes);
            out.words(&[sampler.lod_bias.to_bits(), sampler.max_anisotropy]);
            out.words(&[sampler.comparison, sampler.border_color]);
            out.words(&[sampler.min_lod.to_bits(), sampler.max_lod.to_bits()]);
            out.words(&[sampler.register, sampler.space, sampler.visibility.number()]);
            if self.version >= RootVersion::V1_2 {
                out.word(sampler.flags);
            }
        }
        out
    }

    pub fn read(data: &[u8]) -> Result<Self> {
        let part = Reader::new(data);
        let mut header = part;
        let version = header.decode_word("version of root signatures", RootVersion::from_number)?;
        let [parameter_count, parameters_offset, sampler_count, samplers_offset, flags] =
            header.words()?;
        let mut reader = RootReader { part, version, ranges_left: limits::PART_RECORDS };
        let sampler_size = if version >= RootVersion::V1_2 { 56 } else { 52 };
        let mut parameter_table = part.ahead(parameters_offset);
        let mut sampler_table = part.ahead(samplers_offset);
        let parameters = parameter_table
            .records(parameter_count, PARAMETER_SIZE, |record| reader.parameter(record))?;
        let samplers =
            sampler_table.records(sampler_count, sampler_size, |record| reader.sampler(record))?;
        Ok(Self { version, flags, parameters, samplers })
    }
}

fn decode_class(number: u32) -> Option<ResourceClass> {
    ResourceClass::from_number(number.try_into().ok()?)
}

struct RootReader<'a> {
    part: Reader<'a>,
    version: RootVersion,
    /// Many tables can point at the same ranges, so the part's size does not bound their number.
    ranges_left: u32,
}

impl RootReader<'_> {
    /// Reads a word of flags, which versions before `since` do not have.
    fn flags(&self, since: RootVersion, reader: &mut Reader<'_>) -> Result<u32> {
        if self.version >= since { reader.word() } else { Ok(0) }
    }

    fn parameter(&mut self, mut record: Reader<'_>) -> Result<Parameter> {
        let start = record;
        let type_number = record.word()?;
        let visibility = record.decode_word("visibility", Visibility::from_number)?;
        let mut payload = self.part.ahead(record.word()?);
        let kind = match type_number {
            parameter_type::TABLE => self.table(payload)?,
            parameter_type::CONSTANTS => {
                let [register, space, words] = payload.words()?;
                ParameterKind::Constants { register, space, words }
            }
            parameter_type::CBV => self.descriptor(ResourceClass::CBuffer, payload)?,
            parameter_type::SRV => self.descriptor(ResourceClass::SRV, payload)?,
            parameter_type::UAV => self.descriptor(ResourceClass::UAV, payload)?,
            other => return Err(start.error(format!("{other} is no type of root parameter"))),
        };
        Ok(Parameter { visibility, kind })
    }

    fn descriptor(&self, class: ResourceClass, mut payload: Reader<'_>) -> Result<ParameterKind> {
        let [register, space] = payload.words()?;
        let flags = self.flags(RootVersion::V1_1, &mut payload)?;
        Ok(ParameterKind::Descriptor { class, register, space, flags })
    }

    fn table(&mut self, mut payload: Reader<'_>) -> Result<ParameterKind> {
        let [count, offset] = payload.words()?;
        if count > self.ranges_left {
            return Err(payload.error("the tables have too many ranges"));
        }
        self.ranges_left -= count;
        let range_size = if self.version >= RootVersion::V1_1 { 24 } else { 20 };
        let ranges = self.part.ahead(offset).records(count, range_size, |mut record| {
            let class = record.decode_word("type of range", decode_class)?;
            let [count, register, space] = record.words()?;
            let flags = self.flags(RootVersion::V1_1, &mut record)?;
            let offset = record.word()?;
            Ok(Range { class, count, register, space, flags, offset })
        })?;
        Ok(ParameterKind::Table(ranges))
    }

    fn sampler(&self, mut record: Reader<'_>) -> Result<StaticSampler> {
        Ok(StaticSampler {
            filter: record.word()?,
            address_modes: record.words()?,
            lod_bias: f32::from_bits(record.word()?),
            max_anisotropy: record.word()?,
            comparison: record.word()?,
            border_color: record.word()?,
            min_lod: f32::from_bits(record.word()?),
            max_lod: f32::from_bits(record.word()?),
            register: record.word()?,
            space: record.word()?,
            visibility: record.decode_word("visibility", Visibility::from_number)?,
            flags: self.flags(RootVersion::V1_2, &mut record)?,
        })
    }
}
