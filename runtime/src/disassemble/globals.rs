//! The module's variables, and the declarations of its functions.

use rustc_hash::FxHashMap;

use super::keywords;
use super::types::{Shape, Type};
use super::values::{Value, Values};
use crate::limits;
use crate::llvm37::codes::{module as code, symbols};
use crate::llvm37::reader::{self, Block, Record, Result};
use crate::llvm37::spelling::{name, when};

/// The symbol table of a module or a function. `code` selects the names of values or of blocks.
pub(super) fn names(parent: &Block, code: u32) -> Result<FxHashMap<u64, String>> {
    let mut names = FxHashMap::default();
    for record in parent.records_in(symbols::BLOCK).filter(|record| record.code == code) {
        let ([number], text) = record.split()?;
        names.insert(number, name(&reader::text(text)).to_string());
    }
    Ok(names)
}

pub(super) struct Globals<'m> {
    variables: Vec<(Value, &'m Record)>,
    pub functions: Vec<Function<'m>>,
}

pub(super) struct Function<'m> {
    pub record: &'m Record,
    pub name: String,
    pub result: Type,
    pub params: Vec<Type>,
    pub is_defined: bool,
    pub linkage: &'static str,
    pub attributes: u64,
}

impl Function<'_> {
    pub fn is_debug_intrinsic(&self) -> bool {
        self.name.starts_with("@llvm.dbg.")
    }
}

impl<'m> Globals<'m> {
    /// Reads the globals, and appends their addresses to `values`.
    pub fn read(module: &'m Block, values: &mut Values<'_>) -> Result<Self> {
        let mut globals = Self { variables: Vec::new(), functions: Vec::new() };
        let mut names = names(module, symbols::ENTRY)?;
        let mut unnamed = 0..;
        for record in &module.records {
            match record.code {
                code::VARIABLE | code::FUNCTION => {}
                code::ALIAS => return Err(record.error("DXIL has no aliases")),
                _ => continue,
            }
            if values.all.len() >= limits::GLOBALS {
                return Err(record.error("there are too many globals"));
            }
            let name = match names.remove(&(values.all.len() as u64)) {
                Some(name) => format!("@{name}"),
                None => format!("@{}", unnamed.next().unwrap_or(0)),
            };
            let ([ty, flags], _) = record.split()?;
            let ty = values.types.get(ty, record)?;
            let text = name.as_str().into();
            if record.code == code::FUNCTION {
                globals.functions.push(function(name, &ty, record)?);
                values.all.push(Value { ty: ty.pointer(0), text });
            } else {
                // The record has either the type of the variable's address, or that of its content
                // with the address space in the flags.
                let has_content_type = flags & code::HAS_CONTENT_TYPE != 0;
                let ty = if has_content_type { ty.pointer(flags >> 2) } else { ty };
                let value = Value { ty, text };
                globals.variables.push((value.clone(), record));
                values.all.push(value);
            }
        }
        Ok(globals)
    }

    /// A line for each variable.
    pub fn variables(&self, values: &Values<'_>) -> Result<String> {
        self.variables.iter().map(|(value, record)| variable(value, record, values)).collect()
    }
}

fn function<'m>(name: String, ty: &Type, record: &'m Record) -> Result<Function<'m>> {
    let ([_, _, is_declaration, linkage, attributes], _) = record.split()?;
    let Shape::Function { result, params } = ty.shape() else {
        return Err(record.error("a function's type is not that of a function"));
    };
    Ok(Function {
        record,
        name,
        result: result.clone(),
        params: params.clone(),
        is_defined: is_declaration == 0,
        linkage: keywords::linkage(linkage, record)?,
        attributes,
    })
}

fn variable(address: &Value, record: &Record, values: &Values<'_>) -> Result<String> {
    const IS_CONSTANT: u64 = 1;
    const UNNAMED_ADDRESS_FIELD: usize = 8;
    let ([_, flags, initializer, linkage, alignment], _) = record.split()?;
    let (content, space) = address.ty.pointee(record)?;
    let mut line = format!("{} = ", address.text);
    line += match keywords::linkage(linkage, record)? {
        "" if initializer == 0 => "external ",
        keyword => keyword,
    };
    line += when(record.fields.get(UNNAMED_ADDRESS_FIELD) == Some(&1), "unnamed_addr ");
    if space != 0 {
        line += &format!("addrspace({space}) ");
    }
    line += if flags & IS_CONSTANT != 0 { "constant " } else { "global " };
    line += &content.to_string();
    // The field is one more than the value's number, so that 0 can mean none.
    if let Some(number) = initializer.checked_sub(1) {
        line += &format!(" {}", values.get(number, record)?.text);
    }
    line += &keywords::alignment(alignment, record)?;
    Ok(line + "\n")
}
