//! The `ISG1`, `OSG1` and `PSG1` parts: a signature, with a record for each row of each element.

use rustc_hash::FxHashMap;

use super::bytes::{Append, Reader, Result};
use crate::Version;
use crate::enums::ComponentType;

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = 32;
/// A signature has at most 255 elements of 32 rows. Records can share a long name, so without a
/// bound a small part could take gigabytes to read.
const MAX_RECORDS: u32 = 255 * 32;
/// The row of an element that has no place in the signature.
const NO_ROW: u32 = u32::MAX;
/// Earlier validators share only the names of system values, and do not pad the part.
const SHARES_ALL_NAMES: Version = Version::from_minor(7);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signature {
    /// When written, these are in the order of their elements. The part has them sorted by place.
    pub records: Vec<Record>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub stream: u32,
    pub name: Vec<u8>,
    pub semantic_index: u32,
    /// Direct3D's `D3D_NAME`, which is 0 for a user's semantic.
    pub system_value: u32,
    /// Direct3D's `D3D_REGISTER_COMPONENT_TYPE`.
    pub component_type: u32,
    pub row: Option<u32>,
    /// The columns that the element takes.
    pub mask: u8,
    /// The columns of an input that are read, or those of an output that are never written.
    pub usage: u8,
    /// Direct3D's `D3D_MIN_PRECISION`.
    pub min_precision: u32,
}

impl Record {
    /// What each `component_type` stands for.
    pub const COMPONENT_TYPES: [Option<ComponentType>; 10] = {
        use ComponentType::{F16, F32, F64, I16, I32, I64, U16, U32, U64};
        [
            None,
            Some(U32),
            Some(I32),
            Some(F32),
            Some(U16),
            Some(I16),
            Some(F16),
            Some(U64),
            Some(I64),
            Some(F64),
        ]
    };
}

impl Signature {
    pub fn write(&self, validator: Version) -> Vec<u8> {
        let count = self.records.len() as u32;
        let names_start = HEADER_SIZE + count * RECORD_SIZE;
        let mut names = Vec::new();
        let mut name_offsets = FxHashMap::default();
        let mut records = Vec::new();
        for record in &self.records {
            let is_shared = validator >= SHARES_ALL_NAMES || record.system_value != 0;
            if is_shared && let Some(&offset) = name_offsets.get(&record.name) {
                records.push((record, offset));
                continue;
            }
            let offset = names_start + names.offset();
            names.string(&record.name);
            if is_shared {
                name_offsets.insert(&record.name, offset);
            }
            records.push((record, offset));
        }
        records.sort_by_key(|&(record, name)| (record.stream, record.row.unwrap_or(NO_ROW), name));

        let mut out = Vec::new();
        out.words(&[count, HEADER_SIZE]);
        for (record, name_offset) in records {
            out.words(&[record.stream, name_offset, record.semantic_index, record.system_value]);
            out.words(&[record.component_type, record.row.unwrap_or(NO_ROW)]);
            out.extend([record.mask, record.usage, 0, 0]);
            out.word(record.min_precision);
        }
        out.extend(names);
        if validator >= SHARES_ALL_NAMES {
            out.pad_to_word();
        }
        out
    }

    pub fn read(data: &[u8]) -> Result<Self> {
        let part = Reader::new(data);
        let mut header = part;
        let [count, offset] = header.words()?;
        if count > MAX_RECORDS {
            return Err(part.error(format!("{count} rows are more than a signature can have")));
        }
        let records = part.ahead(offset).records(count, RECORD_SIZE, |mut reader| {
            let [stream, name, semantic_index, system_value, component_type, row] =
                reader.words()?;
            let [mask, usage, _, _] = reader.array()?;
            Ok(Record {
                stream,
                name: part.ahead(name).string()?.into(),
                semantic_index,
                system_value,
                component_type,
                row: if row == NO_ROW { None } else { Some(row) },
                mask,
                usage,
                min_precision: reader.word()?,
            })
        })?;
        Ok(Self { records })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A part whose records all have the name that follows them.
    fn part_with_rows(count: u32) -> Vec<u8> {
        let mut part = Vec::new();
        part.words(&[count, HEADER_SIZE]);
        for _ in 0..count {
            part.words(&[0, HEADER_SIZE + count * RECORD_SIZE, 0, 0, 0, 0, 0, 0]);
        }
        part.string(b"TEXCOORD");
        part
    }

    #[test]
    fn more_rows_than_a_signature_can_have_are_refused() {
        let full = Signature::read(&part_with_rows(MAX_RECORDS)).unwrap();
        assert_eq!(full.records.len(), MAX_RECORDS as usize);
        let error = Signature::read(&part_with_rows(MAX_RECORDS + 1)).unwrap_err();
        assert_eq!(error.message, "8161 rows are more than a signature can have");
    }
}
