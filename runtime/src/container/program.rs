//! The `DXIL` part, and `STAT`, which has the same form: a target and a module's bitcode.

use super::bytes::{Append, Reader, Result};
use crate::{Stage, Target, Version};

const MAGIC: &[u8; 4] = b"DXIL";
const PROGRAM_HEADER_SIZE: u32 = 8;
const BITCODE_HEADER_SIZE: u32 = 16;
const SHADER_MODEL_MAJOR: u32 = 6;
const DXIL_MAJOR: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Program<'a> {
    pub target: Target,
    pub bitcode: &'a [u8],
}

/// A stage and a shader model in one word.
pub(super) fn encode_target(target: Target) -> u32 {
    (target.stage as u32) << 16 | SHADER_MODEL_MAJOR << 4 | u32::from(target.version.minor())
}

fn decode_target(word: u32) -> Option<Target> {
    if word >> 4 & 0xFFF != SHADER_MODEL_MAJOR {
        return None;
    }
    let version = Version::from_minor(word as u8 & 0xF);
    let stage = *Stage::ALL.get(word as usize >> 16)?;
    Some(Target::new(version, stage))
}

impl<'a> Program<'a> {
    pub fn write(&self) -> Vec<u8> {
        let size = self.bitcode.len() as u32;
        let mut out = Vec::new();
        out.word(encode_target(self.target));
        out.word((PROGRAM_HEADER_SIZE + BITCODE_HEADER_SIZE + size) / 4);
        out.extend(MAGIC);
        out.word(DXIL_MAJOR << 8 | u32::from(self.target.version.minor()));
        out.word(BITCODE_HEADER_SIZE);
        out.word(size);
        out.extend(self.bitcode);
        out
    }

    pub fn read(data: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(data);
        let target = reader.decode_word("stage and shader model", decode_target)?;
        let _size_in_words = reader.word()?;
        let bitcode_header = reader;
        if reader.array()? != *MAGIC {
            return Err(bitcode_header.error("there is no `DXIL`"));
        }
        let [_version, offset, size] = reader.words()?;
        Ok(Self { target, bitcode: bitcode_header.ahead(offset).bytes(size)? })
    }
}
