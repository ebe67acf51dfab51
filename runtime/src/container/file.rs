//! The container itself: a header with a digest, and a list of named parts.
//!
//! ```text
//! "DXBC", digest, format version, size of the file, number of parts
//! the offset of each part
//! for each part: its name of four characters, the size of its data, its data
//! ```

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::bytes::{Append, Reader, Result};
use super::digest::digest;

const MAGIC: &[u8; 4] = b"DXBC";
/// Where the digest lies in the header. It covers everything after itself.
const DIGEST: Range<usize> = 4..20;
const FORMAT_VERSION: u32 = 1;
/// Where the header has the size of the whole container.
const SIZE_OFFSET: u32 = 24;
const HEADER_SIZE: usize = 32;
const PART_HEADER_SIZE: usize = 8;

/// The four characters that say what a part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PartName(pub [u8; 4]);

impl PartName {
    pub const PROGRAM: Self = Self(*b"DXIL");
    pub const REFLECTION: Self = Self(*b"STAT");
    pub const FEATURE_INFO: Self = Self(*b"SFI0");
    pub const INPUTS: Self = Self(*b"ISG1");
    pub const OUTPUTS: Self = Self(*b"OSG1");
    pub const PATCH_CONSTANTS: Self = Self(*b"PSG1");
    pub const PIPELINE_STATE: Self = Self(*b"PSV0");
    pub const ROOT_SIGNATURE: Self = Self(*b"RTS0");
    pub const RUNTIME_DATA: Self = Self(*b"RDAT");
    pub const HASH: Self = Self(*b"HASH");
}

impl fmt::Display for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Container<'a> {
    pub parts: Vec<(PartName, Cow<'a, [u8]>)>,
}

impl<'a> Container<'a> {
    /// Whether `bytes` look like a container. A text file may also start with `DXBC`, but it has no
    /// zero byte.
    pub fn is_container(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC) && bytes.contains(&0)
    }

    pub fn add(&mut self, name: PartName, data: Vec<u8>) {
        self.parts.push((name, data.into()));
    }

    /// The data of the first part of this name.
    pub fn part(&self, name: PartName) -> Option<&[u8]> {
        let (_, data) = self.parts.iter().find(|(part_name, _)| *part_name == name)?;
        Some(data)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut offsets = Vec::new();
        let mut end = HEADER_SIZE + 4 * self.parts.len();
        for (_, data) in &self.parts {
            offsets.push(end as u32);
            end += PART_HEADER_SIZE + data.len();
        }

        let mut out = MAGIC.to_vec();
        out.resize(DIGEST.end, 0);
        out.words(&[FORMAT_VERSION, end as u32, self.parts.len() as u32]);
        out.words(&offsets);
        for (name, data) in &self.parts {
            out.extend(name.0);
            out.word(data.len() as u32);
            out.extend_from_slice(data);
        }
        let digest = digest(&out[DIGEST.end..]);
        out[DIGEST].copy_from_slice(&digest);
        out
    }

    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut header = Reader::new(bytes);
        if header.array()? != *MAGIC {
            return Err(Reader::new(bytes).error("there is no `DXBC`"));
        }
        header.bytes(DIGEST.len() as u32)?;
        header.expect_word("version of the format", FORMAT_VERSION)?;
        let [size, count] = header.words()?;
        let file = Reader::new(bytes).section(size)?;
        let parts = header.records(count, 4, |mut offset| {
            let mut part = file.ahead(offset.word()?);
            let name = PartName(part.array()?);
            let size = part.word()?;
            Ok((name, part.bytes(size)?.into()))
        })?;
        Ok(Self { parts })
    }

    /// Whether the container in `bytes` has the digest that Direct3D demands.
    pub fn is_signed(bytes: &[u8]) -> bool {
        let size = Reader::new(bytes).ahead(SIZE_OFFSET).word().unwrap_or(0);
        match bytes.get(DIGEST.end..size as usize) {
            Some(covered) => bytes[DIGEST] == digest(covered),
            None => false,
        }
    }
}
