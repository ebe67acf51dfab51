//! Turns DXIL's bitcode, which is LLVM 3.7's, into text as DXC's disassembler prints it.
//!
//! Lowering parses that text, so bitcode and text share one parser and one verifier, and a
//! message about bitcode can quote a line. This module only checks what it needs to write the
//! text: it is the verifier that decides whether an operand suits its instruction.
//!
//! Records refer to types, values and metadata by number. So the tables of those are read first,
//! each entry with its text, and an instruction is then put together from such pieces:
//!
//! ```text
//! record BINARY [2, 1, 0]    the values defined 2 and 1 before this one, and operator 0
//! %7 = add i32 %5, %6
//! ```
//!
//! Debug information is left out. The input is not trusted: see [`budget`].

mod attributes;
mod budget;
mod function;
mod globals;
mod instruction;
mod keywords;
mod metadata;
mod types;
mod values;

use self::attributes::Attributes;
use self::budget::Budget;
use self::function::Context;
use self::globals::Globals;
use self::metadata::Metadata;
use self::types::Types;
use self::values::Values;
use crate::llvm37::codes;
use crate::llvm37::reader::{self, Block, Result};
use crate::llvm37::spelling::quoted;

pub(crate) fn disassemble(bitcode: &[u8]) -> Result<String> {
    let module = reader::read(bitcode)?;
    check_version(&module)?;
    let budget = Budget::default();
    let types = Types::read(&module, &budget)?;
    let mut attributes = Attributes::read(&module, &budget)?;
    let mut values = Values::new(&types, &budget);
    let globals = Globals::read(&module, &mut values)?;
    values.read_constants(&module)?;
    let mut metadata = Metadata::read(&module, &values)?;

    let named_metadata = metadata.named_lists()?;
    let mut sections =
        vec![target_lines(&module), types.definitions(), globals.variables(&values)?];
    let mut bodies = module.children(codes::function::BLOCK);
    let mut cx = Context { values, attributes: &mut attributes, metadata: &mut metadata };
    for function in &globals.functions {
        if function.is_defined {
            let body = bodies.next().ok_or_else(|| module.error("a function has no body"))?;
            sections.push(function::definition(function, body, &mut cx)?);
        } else if !function.is_debug_intrinsic() {
            sections.push(function::declaration(function, &mut cx)?);
        }
    }
    sections.extend([attributes.groups(), named_metadata, metadata.nodes()?]);
    sections.retain(|section| !section.is_empty());
    Ok(sections.join("\n"))
}

/// Later releases of LLVM start with an identification block, and not with the module. In module
/// version 0, an operand is an absolute number and not a distance.
fn check_version(module: &Block) -> Result<()> {
    let version = module.records.iter().find(|record| record.code == codes::module::VERSION);
    if module.id != codes::module::BLOCK || version.is_none_or(|record| record.fields != [1]) {
        return Err(module.error("this is not the bitcode of LLVM 3.7, which DXIL uses"));
    }
    Ok(())
}

fn target_lines(module: &Block) -> String {
    let mut text = String::new();
    let lines = [(codes::module::DATA_LAYOUT, "datalayout"), (codes::module::TRIPLE, "triple")];
    for (code, keyword) in lines {
        if let Some(record) = module.records.iter().find(|record| record.code == code) {
            text += &format!("target {keyword} = {}\n", quoted(&reader::text(&record.fields)));
        }
    }
    text
}
