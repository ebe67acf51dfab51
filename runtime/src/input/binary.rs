//! A file that is a container or bare bitcode, with errors that name the file and the part.

use std::fmt::Display;

use dxtab_table::source::Source;

use super::unbound::separate_unbound_resources;
use crate::container::{Container, PartName, Program};
use crate::disassemble::disassemble;
use crate::ir::{self, Module};
use crate::llvm37::ReadError;
use crate::{Diagnostic, limits, llvm37};

pub(crate) struct Binary<'a> {
    name: &'a str,
    bytes: &'a [u8],
    /// It has no parts if the file is bare bitcode.
    pub container: Container<'a>,
}

impl<'a> Binary<'a> {
    /// Whether `bytes` look like a container, or like the bitcode of LLVM 3.7.
    pub fn is_binary(bytes: &[u8]) -> bool {
        Container::is_container(bytes) || is_dxil_bitcode(bytes)
    }

    pub fn read(name: &'a str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            let message = format!("`{name}` is larger than the limit of {limit} MiB");
            return Err(Diagnostic::error(message));
        }
        if !Self::is_binary(bytes) {
            let error = Diagnostic::error(format!("`{name}` is not a DXIL container"));
            return Err(error.help("make one with `dxtab lower --emit dxil`, or with DXC"));
        }
        let mut binary = Self { name, bytes, container: Container::default() };
        if Container::is_container(bytes) {
            binary.container =
                Container::read(bytes).map_err(|it| binary.read_error("header", it))?;
        }
        Ok(binary)
    }

    pub fn is_signed(&self) -> bool {
        Container::is_container(self.bytes) && Container::is_signed(self.bytes)
    }

    /// Parses the text of one of its modules.
    pub fn parse<'t>(&self, text: &'t str) -> Result<Module<'t>, Diagnostic> {
        let mut module = ir::parse(text, &Source::new(self.name, text)).map_err(|error| *error)?;
        separate_unbound_resources(&mut module);
        Ok(module)
    }

    fn read_error(&self, place: impl Display, error: impl Display) -> Diagnostic {
        Diagnostic::error(format!("cannot read the {place} of `{}`: {error}", self.name))
    }

    /// Reads a part, if the container has it.
    pub fn part<'p, T>(
        &'p self,
        name: PartName,
        read: impl FnOnce(&'p [u8]) -> Result<T, ReadError>,
    ) -> Result<Option<T>, Diagnostic> {
        let Some(data) = self.container.part(name) else { return Ok(None) };
        match read(data) {
            Ok(part) => Ok(Some(part)),
            Err(error) => Err(self.read_error(format!("{name} part"), error)),
        }
    }

    /// The text of the module in a part, if the container has it.
    pub fn text_of(&self, name: PartName) -> Result<Option<String>, Diagnostic> {
        let Some(program) = self.part(name, Program::read)? else { return Ok(None) };
        match disassemble(program.bitcode) {
            Ok(text) => Ok(Some(text)),
            Err(error) => Err(self.read_error(format!("bitcode in the {name} part"), error)),
        }
    }

    pub fn module_text(&self) -> Result<String, Diagnostic> {
        if is_dxil_bitcode(self.bytes) {
            return disassemble(self.bytes).map_err(|error| self.read_error("bitcode", error));
        }
        self.text_of(PartName::PROGRAM)?.ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no DXIL part", self.name))
                .note("containers for shader models before 6.0 have another kind of code")
        })
    }
}

/// All bitcode has the same magic number. In 3.7 the module's block follows it directly, and later
/// releases put an identification block first.
fn is_dxil_bitcode(bytes: &[u8]) -> bool {
    const ENTERS_MODULE_BLOCK: u8 = 0x21;
    bytes.strip_prefix(llvm37::MAGIC).and_then(<[u8]>::first) == Some(&ENTERS_MODULE_BLOCK)
}
