//! Reads LLVM's bitstream into a tree of blocks and records, with abbreviations expanded.
//!
//! The input is not trusted. An abbreviation can stand for many fields in a few bits, so the
//! number of fields is bounded, and so is the depth of blocks.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::codes::stream as code;
use super::error::ReadError;
use crate::limits;

/// Real bitcode has three levels: the module, a function, and its constants.
const MAX_BLOCK_DEPTH: u32 = 8;
/// What a record or a block counts for against the limit, besides its fields.
const RECORD_COST: u64 = 8;
const CHAR6_ALPHABET: &[u8; 64] =
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

pub(crate) type Result<T> = std::result::Result<T, ReadError>;

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub id: u32,
    pub offset: usize,
    pub records: Vec<Record>,
    pub blocks: Vec<Block>,
}

#[derive(Debug)]
pub(crate) struct Record {
    pub code: u32,
    pub offset: usize,
    pub fields: Vec<u64>,
}

impl Block {
    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError { offset: self.offset, message: message.into() }
    }

    pub fn children(&self, id: u32) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.id == id)
    }

    /// The records of all inner blocks with this id.
    pub fn records_in(&self, id: u32) -> impl Iterator<Item = &Record> {
        self.children(id).flat_map(|block| &block.records)
    }
}

impl Record {
    pub fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError { offset: self.offset, message: message.into() }
    }

    /// The first `N` fields, and the rest.
    pub fn split<const N: usize>(&self) -> Result<([u64; N], &[u64])> {
        match self.fields.split_first_chunk() {
            Some((first, rest)) => Ok((*first, rest)),
            None => Err(self.error("a record is too short")),
        }
    }

    /// The entry of `table` that a field refers to. `what` is its name in the error.
    pub fn look_up<'t, T>(&self, table: &'t [T], index: u64, what: &str) -> Result<&'t T> {
        let entry = usize::try_from(index).ok().and_then(|index| table.get(index));
        entry.ok_or_else(|| self.error(format!("there is no {what} {index}")))
    }
}

/// The bytes of a string that is stored with one byte in each field.
pub(crate) fn text(fields: &[u64]) -> Vec<u8> {
    fields.iter().map(|&field| field as u8).collect()
}

/// How an abbreviation stores a field.
#[derive(Clone, Copy, Debug)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
    /// A length, and then that many fields in the encoding that follows this one.
    Array,
    Blob,
}

type Abbreviation = Rc<[Encoding]>;

struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: u64,
    /// How many more fields the records may have.
    fields_left: u64,
    /// The abbreviations that every block with an id starts with.
    shared_abbreviations: FxHashMap<u32, Vec<Abbreviation>>,
}

/// Reads the first block of `bytes`, which is the module.
pub(crate) fn read(bytes: &[u8]) -> Result<Block> {
    const TOP_LEVEL_WIDTH: u32 = 2;
    // The densest real records have about one field for every two bits.
    let fields_left = bytes.len().saturating_mul(32).min(limits::BITCODE_FIELDS) as u64;
    let mut reader =
        Reader { bytes, position: 0, fields_left, shared_abbreviations: FxHashMap::default() };
    if !bytes.starts_with(super::MAGIC) {
        return Err(reader.error("this is not LLVM bitcode"));
    }
    reader.position = 8 * super::MAGIC.len() as u64;
    if reader.fixed(TOP_LEVEL_WIDTH)? != u64::from(code::ENTER_BLOCK) {
        return Err(reader.error("there is no module"));
    }
    reader.block(0)
}

impl Reader<'_> {
    fn offset(&self) -> usize {
        (self.position / 8) as usize
    }

    fn error(&self, message: impl Into<String>) -> ReadError {
        ReadError { offset: self.offset(), message: message.into() }
    }

    fn charge(&mut self, fields: u64) -> Result<()> {
        if fields > self.fields_left {
            return Err(self.error("the records have too many fields"));
        }
        self.fields_left -= fields;
        Ok(())
    }

    /// Reads at most 32 bits.
    fn fixed(&mut self, width: u32) -> Result<u64> {
        let end = self.position + u64::from(width);
        let Some(bytes) = self.bytes.get(self.offset()..end.div_ceil(8) as usize) else {
            return Err(self.error("the bitcode is cut short"));
        };
        let mut window = 0;
        for &byte in bytes.iter().rev() {
            window = window << 8 | u64::from(byte);
        }
        let mask = (1 << width) - 1;
        let value = (window >> (self.position % 8)) & mask;
        self.position = end;
        Ok(value)
    }

    /// Reads chunks of `width` bits, whose top bit says that another follows.
    fn vbr(&mut self, width: u32) -> Result<u64> {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err(self.error("a number has more than 64 bits"))
    }

    /// Reads a width in bits, which is itself stored in chunks of `chunk_width`.
    fn width(&mut self, chunk_width: u32, min: u64) -> Result<u32> {
        let width = self.vbr(chunk_width)?;
        if !(min..=32).contains(&width) {
            return Err(self.error(format!("a field cannot have {width} bits")));
        }
        Ok(width as u32)
    }

    fn skip_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    fn block(&mut self, depth: u32) -> Result<Block> {
        if depth > MAX_BLOCK_DEPTH {
            return Err(self.error("blocks are nested too deeply"));
        }
        let offset = self.offset();
        let mut block = Block { id: self.vbr(8)? as u32, offset, ..Block::default() };
        let code_width = self.width(4, 2)?;
        self.skip_to_word();
        let _length_in_words = self.fixed(32)?;
        let mut abbreviations =
            self.shared_abbreviations.get(&block.id).cloned().unwrap_or_default();
        self.charge(abbreviations.len() as u64)?;
        loop {
            self.charge(RECORD_COST)?;
            match self.fixed(code_width)? as u32 {
                code::END_BLOCK => {
                    self.skip_to_word();
                    return Ok(block);
                }
                code::ENTER_BLOCK => block.blocks.push(self.block(depth + 1)?),
                code::DEFINE_ABBREVIATION if block.id == code::INFO_BLOCK => {
                    let described = self.described_block(&block)?;
                    let abbreviation = self.abbreviation()?;
                    self.shared_abbreviations.entry(described).or_default().push(abbreviation);
                }
                code::DEFINE_ABBREVIATION => abbreviations.push(self.abbreviation()?),
                code::RECORD => {
                    let record = self.unabbreviated_record()?;
                    if block.id != code::INFO_BLOCK || record.code == code::DESCRIBE_BLOCK {
                        block.records.push(record);
                    }
                }
                other => {
                    let index = (other - code::FIRST_ABBREVIATION) as usize;
                    let Some(abbreviation) = abbreviations.get(index) else {
                        return Err(self.error("an abbreviation is not defined"));
                    };
                    block.records.push(self.abbreviated_record(abbreviation)?);
                }
            }
        }
    }

    /// The id of the blocks that an info block is describing at present.
    fn described_block(&self, info: &Block) -> Result<u32> {
        let Some(record) = info.records.last() else {
            return Err(self.error("an abbreviation has no block"));
        };
        let ([id], _) = record.split()?;
        Ok(id as u32)
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        let count = self.vbr(5)?;
        self.charge(count.saturating_mul(2))?;
        (0..count).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Result<Encoding> {
        if self.fixed(1)? == 1 {
            return Ok(Encoding::Literal(self.vbr(8)?));
        }
        match self.fixed(3)? {
            1 => Ok(Encoding::Fixed(self.width(5, 0)?)),
            2 => Ok(Encoding::Vbr(self.width(5, 2)?)),
            3 => Ok(Encoding::Array),
            4 => Ok(Encoding::Char6),
            5 => Ok(Encoding::Blob),
            other => Err(self.error(format!("there is no encoding {other}"))),
        }
    }

    fn field(&mut self, encoding: Option<Encoding>) -> Result<u64> {
        match encoding {
            Some(Encoding::Literal(value)) => Ok(value),
            Some(Encoding::Fixed(width)) => self.fixed(width),
            Some(Encoding::Vbr(width)) => self.vbr(width),
            Some(Encoding::Char6) => Ok(CHAR6_ALPHABET[self.fixed(6)? as usize].into()),
            _ => Err(self.error("an abbreviation is malformed")),
        }
    }

    fn fields(&mut self, count: u64, encoding: Option<Encoding>, out: &mut Vec<u64>) -> Result<()> {
        self.charge(count)?;
        for _ in 0..count {
            out.push(self.field(encoding)?);
        }
        Ok(())
    }

    fn unabbreviated_record(&mut self) -> Result<Record> {
        let offset = self.offset();
        let code = self.vbr(6)? as u32;
        let count = self.vbr(6)?;
        let mut fields = Vec::new();
        self.fields(count, Some(Encoding::Vbr(6)), &mut fields)?;
        Ok(Record { code, offset, fields })
    }

    fn abbreviated_record(&mut self, abbreviation: &[Encoding]) -> Result<Record> {
        let offset = self.offset();
        self.charge(abbreviation.len() as u64)?;
        let mut encodings = abbreviation.iter().copied();
        let code = self.field(encodings.next())? as u32;
        let mut fields = Vec::new();
        while let Some(encoding) = encodings.next() {
            match encoding {
                Encoding::Array => {
                    let count = self.vbr(6)?;
                    self.fields(count, encodings.next(), &mut fields)?;
                }
                Encoding::Blob => {
                    let count = self.vbr(6)?;
                    self.skip_to_word();
                    self.fields(count, Some(Encoding::Fixed(8)), &mut fields)?;
                    self.skip_to_word();
                }
                _ => fields.push(self.field(Some(encoding))?),
            }
        }
        Ok(Record { code, offset, fields })
    }
}
