//! The `RDAT` part: a library's resources, functions and subobjects.
//!
//! It is a set of tables whose records refer to a pool of strings, one of lists and one of bytes.
//! The validator builds it again and compares the bytes, so the order of everything matters.

use rustc_hash::FxHashMap;

use super::bytes::{Append, Reader, Result};
use super::program::encode_target;
use super::root_signature::RootSignature;
use crate::enums::{ResourceClass, ResourceKind};
use crate::{StageSet, Target, Version, limits};

const FORMAT_VERSION: u32 = 0x10;
/// A reference to no list or record.
const NOTHING: u32 = u32::MAX;
/// The first validator whose part has subobjects.
const HAS_SUBOBJECTS: Version = Version::from_minor(4);
/// The first validator whose function records have a wave size.
const HAS_WAVE_SIZES: Version = Version::from_minor(8);

mod section {
    pub const STRINGS: u32 = 1;
    pub const LISTS: u32 = 2;
    pub const RESOURCES: u32 = 3;
    pub const FUNCTIONS: u32 = 4;
    pub const BYTES: u32 = 5;
    pub const SUBOBJECTS: u32 = 6;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RuntimeData {
    /// In the order cbuffers, samplers, SRVs, UAVs, and by id within each.
    pub resources: Vec<Resource>,
    /// The functions that are called and not defined, in the module's order.
    pub imports: Vec<Vec<u8>>,
    /// The functions that are defined, in the module's order.
    pub functions: Vec<Function>,
    pub subobjects: Vec<Subobject>,
}

#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub name: Vec<u8>,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub id: u32,
    pub space: u32,
    pub first: u32,
    pub last: u32,
    pub is_globally_coherent: bool,
    pub has_counter: bool,
    pub is_rasterizer_ordered: bool,
    pub has_64_bit_atomics: bool,
    pub is_reorder_coherent: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub symbol: Vec<u8>,
    /// Indices into [`RuntimeData::resources`].
    pub resources: Vec<u32>,
    /// Indices into [`RuntimeData::imports`].
    pub imports: Vec<u32>,
    /// Its stage, or `library` if it is not a shader, and the oldest shader model that it runs on.
    pub min_target: Target,
    /// The stages in which it can run.
    pub stages: StageSet,
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
    /// As in the `SFI0` part.
    pub features: u64,
    pub wave_lanes: Option<[u32; 2]>,
}

/// A piece of a ray tracing pipeline's description.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subobject {
    pub name: Vec<u8>,
    pub kind: SubobjectKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SubobjectKind {
    StateObjectConfig { flags: u32 },
    GlobalRootSignature(RootSignature),
    LocalRootSignature(RootSignature),
    Association { subobject: Vec<u8>, exports: Vec<Vec<u8>> },
    ShaderConfig { payload_bytes: u32, attribute_bytes: u32 },
    PipelineConfig { recursion_depth: u32 },
    HitGroup { geometry: u32, any_hit: Vec<u8>, closest_hit: Vec<u8>, intersection: Vec<u8> },
    PipelineConfig1 { recursion_depth: u32, flags: u32 },
}

/// The numbers of the kinds, here and in metadata.
pub(crate) mod subobject_kind {
    pub const STATE_OBJECT_CONFIG: u32 = 0;
    pub const GLOBAL_ROOT_SIGNATURE: u32 = 1;
    pub const LOCAL_ROOT_SIGNATURE: u32 = 2;
    pub const ASSOCIATION: u32 = 8;
    pub const SHADER_CONFIG: u32 = 9;
    pub const PIPELINE_CONFIG: u32 = 10;
    pub const HIT_GROUP: u32 = 11;
    pub const PIPELINE_CONFIG_1: u32 = 12;
}

impl SubobjectKind {
    pub fn number(&self) -> u32 {
        match self {
            Self::StateObjectConfig { .. } => subobject_kind::STATE_OBJECT_CONFIG,
            Self::GlobalRootSignature(_) => subobject_kind::GLOBAL_ROOT_SIGNATURE,
            Self::LocalRootSignature(_) => subobject_kind::LOCAL_ROOT_SIGNATURE,
            Self::Association { .. } => subobject_kind::ASSOCIATION,
            Self::ShaderConfig { .. } => subobject_kind::SHADER_CONFIG,
            Self::PipelineConfig { .. } => subobject_kind::PIPELINE_CONFIG,
            Self::HitGroup { .. } => subobject_kind::HIT_GROUP,
            Self::PipelineConfig1 { .. } => subobject_kind::PIPELINE_CONFIG_1,
        }
    }
}

/// A function's name in the source. DXC mangles `main` to a symbol like `\x01?main@@YAXXZ`.
pub(crate) fn unmangled_name(symbol: &[u8]) -> &[u8] {
    match symbol.strip_prefix(b"\x01?") {
        Some(mangled) => mangled.split(|&byte| byte == b'@').next().unwrap_or(mangled),
        None => symbol,
    }
}

/// Runs of bytes, each of which is stored once.
#[derive(Default)]
struct Pool {
    data: Vec<u8>,
    offsets: FxHashMap<Vec<u8>, u32>,
}

impl Pool {
    fn add(&mut self, item: Vec<u8>) -> u32 {
        if let Some(&offset) = self.offsets.get(&item) {
            return offset;
        }
        let offset = self.data.offset();
        self.data.extend(&item);
        self.offsets.insert(item, offset);
        offset
    }
}

#[derive(Default)]
struct Pools {
    strings: Pool,
    lists: Pool,
    bytes: Pool,
}

impl Pools {
    fn string(&mut self, text: &[u8]) -> u32 {
        let mut item = Vec::new();
        item.string(text);
        self.strings.add(item)
    }

    fn list(&mut self, items: &[u32]) -> u32 {
        let mut list = Vec::new();
        list.word(items.len() as u32);
        list.words(items);
        // A record refers to a list by its offset in words.
        self.lists.add(list) / 4
    }

    fn optional_list(&mut self, items: &[u32]) -> u32 {
        if items.is_empty() { NOTHING } else { self.list(items) }
    }

    fn resource(&mut self, resource: &Resource) -> Vec<u32> {
        let flags = u32::from(resource.is_globally_coherent)
            | u32::from(resource.has_counter) << 1
            | u32::from(resource.is_rasterizer_ordered) << 2
            | u32::from(resource.has_64_bit_atomics) << 4
            | u32::from(resource.is_reorder_coherent) << 5;
        vec![
            resource.class as u32,
            resource.kind.number(),
            resource.id,
            resource.space,
            resource.first,
            resource.last,
            self.string(&resource.name),
            flags,
        ]
    }

    /// `imports` has the offset of each import's name.
    fn function(&mut self, function: &Function, imports: &[u32], validator: Version) -> Vec<u32> {
        let callees: Vec<_> = function.imports.iter().map(|&it| imports[it as usize]).collect();
        let mut record = vec![
            self.string(&function.symbol),
            self.string(unmangled_name(&function.symbol)),
            self.optional_list(&function.resources),
            self.optional_list(&callees),
            function.min_target.stage as u32,
            function.payload_bytes,
            function.attribute_bytes,
            function.features as u32,
            (function.features >> 32) as u32,
            function.stages.bits(),
            encode_target(function.min_target),
        ];
        if validator >= HAS_WAVE_SIZES {
            let [min_lanes, max_lanes] = function.wave_lanes.unwrap_or_default();
            record.push(min_lanes | max_lanes << 8);
            // This could refer to a record with the attributes of the function's stage.
            record.push(NOTHING);
        }
        record
    }

    fn subobject(&mut self, subobject: &Subobject) -> Vec<u32> {
        let mut record = vec![subobject.kind.number(), self.string(&subobject.name)];
        let operands = match &subobject.kind {
            &SubobjectKind::StateObjectConfig { flags } => [flags, 0, 0, 0],
            SubobjectKind::GlobalRootSignature(root) | SubobjectKind::LocalRootSignature(root) => {
                let bytes = root.write();
                let size = bytes.offset();
                [self.bytes.add(bytes), size, 0, 0]
            }
            SubobjectKind::Association { subobject, exports } => {
                let subobject = self.string(subobject);
                let exports: Vec<_> = exports.iter().map(|name| self.string(name)).collect();
                [subobject, self.list(&exports), 0, 0]
            }
            &SubobjectKind::ShaderConfig { payload_bytes, attribute_bytes } => {
                [payload_bytes, attribute_bytes, 0, 0]
            }
            &SubobjectKind::PipelineConfig { recursion_depth } => [recursion_depth, 0, 0, 0],
            SubobjectKind::HitGroup { geometry, any_hit, closest_hit, intersection } => [
                *geometry,
                self.string(any_hit),
                self.string(closest_hit),
                self.string(intersection),
            ],
            &SubobjectKind::PipelineConfig1 { recursion_depth, flags } => {
                [recursion_depth, flags, 0, 0]
            }
        };
        record.extend(operands);
        record
    }
}

/// A count, a stride and the records, or nothing if there are none.
fn table(records: impl Iterator<Item = Vec<u32>>) -> Vec<u8> {
    let records: Vec<_> = records.collect();
    let mut out = Vec::new();
    if let Some(first) = records.first() {
        out.words(&[records.len() as u32, 4 * first.len() as u32]);
        out.words(&records.concat());
    }
    out
}

impl RuntimeData {
    pub fn write(&self, validator: Version) -> Vec<u8> {
        let mut pools = Pools::default();
        pools.string(b"");
        let resources = table(self.resources.iter().map(|resource| pools.resource(resource)));
        let imports: Vec<_> = self.imports.iter().map(|name| pools.string(name)).collect();
        let functions =
            table(self.functions.iter().map(|it| pools.function(it, &imports, validator)));
        let mut subobjects = Vec::new();
        if validator >= HAS_SUBOBJECTS {
            subobjects = table(self.subobjects.iter().map(|subobject| pools.subobject(subobject)));
        }
        let mut sections = vec![
            (section::STRINGS, pools.strings.data),
            (section::RESOURCES, resources),
            (section::FUNCTIONS, functions),
            (section::LISTS, pools.lists.data),
            (section::BYTES, pools.bytes.data),
            (section::SUBOBJECTS, subobjects),
        ];
        sections.retain(|(_, data)| !data.is_empty());

        let mut out = Vec::new();
        out.words(&[FORMAT_VERSION, sections.len() as u32]);
        let start = out.offset() + 4 * sections.len() as u32;
        let mut body = Vec::new();
        for (kind, mut data) in sections {
            data.pad_to_word();
            out.word(start + body.offset());
            body.words(&[kind, data.offset()]);
            body.extend(data);
        }
        out.extend(body);
        out
    }
}

/// Reads the subobjects. The rest of the part is skipped, because the module says it too.
pub(crate) fn read_subobjects(data: &[u8]) -> Result<Vec<Subobject>> {
    let part = Reader::new(data);
    let mut header = part;
    header.expect_word("version of the format", FORMAT_VERSION)?;
    let count = header.word()?;
    let sections = header.records(count, 4, |mut offset| {
        let mut section = part.ahead(offset.word()?);
        let [kind, size] = section.words()?;
        Ok((kind, section.section(size)?))
    })?;
    let find = |wanted| {
        let (_, section) = sections.iter().find(|(kind, _)| *kind == wanted)?;
        Some(*section)
    };
    let Some(mut table) = find(section::SUBOBJECTS) else {
        return Ok(Vec::new());
    };
    let empty = Reader::new(&[]);
    let mut reader = SubobjectReader {
        strings: find(section::STRINGS).unwrap_or(empty),
        lists: find(section::LISTS).unwrap_or(empty),
        bytes: find(section::BYTES).unwrap_or(empty),
        bytes_left: limits::SUBOBJECT_BYTES,
    };
    let [count, stride] = table.words()?;
    table.records(count, stride, |record| reader.subobject(record))
}

struct SubobjectReader<'a> {
    strings: Reader<'a>,
    lists: Reader<'a>,
    bytes: Reader<'a>,
    /// Many records can refer to the same data, so the part's size does not bound theirs.
    bytes_left: usize,
}

impl SubobjectReader<'_> {
    fn charge(&mut self, size: usize, at: Reader<'_>) -> Result<()> {
        if size > self.bytes_left {
            return Err(at.error("the subobjects are too large"));
        }
        self.bytes_left -= size;
        Ok(())
    }

    fn string(&mut self, offset: u32) -> Result<Vec<u8>> {
        let reader = self.strings.ahead(offset);
        let text = reader.string()?;
        self.charge(text.len() + size_of::<Vec<u8>>(), reader)?;
        Ok(text.into())
    }

    fn root_signature(&mut self, offset: u32, size: u32) -> Result<RootSignature> {
        let start = self.bytes.ahead(offset);
        let bytes = self.bytes.ahead(offset).bytes(size)?;
        let root = RootSignature::read(bytes)
            .map_err(|error| start.error(format!("in a root signature: {error}")))?;
        // Its tables may share ranges, so it can be larger than its bytes.
        self.charge(root.write().len(), start)?;
        Ok(root)
    }

    fn subobject(&mut self, mut record: Reader<'_>) -> Result<Subobject> {
        let start = record;
        let [kind, name, first, second, third, fourth] = record.words()?;
        let kind = match kind {
            subobject_kind::STATE_OBJECT_CONFIG => {
                SubobjectKind::StateObjectConfig { flags: first }
            }
            subobject_kind::GLOBAL_ROOT_SIGNATURE => {
                SubobjectKind::GlobalRootSignature(self.root_signature(first, second)?)
            }
            subobject_kind::LOCAL_ROOT_SIGNATURE => {
                SubobjectKind::LocalRootSignature(self.root_signature(first, second)?)
            }
            subobject_kind::ASSOCIATION => {
                let mut list = self.lists.ahead(second.saturating_mul(4));
                let count = list.word()?;
                let exports = list.records(count, 4, |mut item| self.string(item.word()?))?;
                SubobjectKind::Association { subobject: self.string(first)?, exports }
            }
            subobject_kind::SHADER_CONFIG => {
                SubobjectKind::ShaderConfig { payload_bytes: first, attribute_bytes: second }
            }
            subobject_kind::PIPELINE_CONFIG => {
                SubobjectKind::PipelineConfig { recursion_depth: first }
            }
            subobject_kind::HIT_GROUP => SubobjectKind::HitGroup {
                geometry: first,
                any_hit: self.string(second)?,
                closest_hit: self.string(third)?,
                intersection: self.string(fourth)?,
            },
            subobject_kind::PIPELINE_CONFIG_1 => {
                SubobjectKind::PipelineConfig1 { recursion_depth: first, flags: second }
            }
            other => return Err(start.error(format!("{other} is no kind of subobject"))),
        };
        Ok(Subobject { name: self.string(name)?, kind })
    }
}
