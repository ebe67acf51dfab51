//! Declarations and definitions of functions.
//!
//! An operand can be a later result, whose name depends on how many unnamed results and blocks
//! come before it. So a body is decoded twice: once to find those, and once for its text.

use rustc_hash::FxHashMap;

use super::attributes::{Attributes, RESULT_SLOT};
use super::globals::{Function, names};
use super::instruction::{Decoder, Instruction};
use super::metadata::Metadata;
use super::types::Type;
use super::values::{Value, Values};
use crate::limits;
use crate::llvm37::codes::{attachments, function as code, symbols};
use crate::llvm37::reader::{Block, Record, Result};
use crate::llvm37::spelling::list;

/// What functions share.
pub(super) struct Context<'c, 'm> {
    pub values: Values<'m>,
    pub attributes: &'c mut Attributes<'m>,
    pub metadata: &'c mut Metadata<'m>,
}

pub(super) fn declaration(function: &Function<'_>, cx: &mut Context<'_, '_>) -> Result<String> {
    Ok(format!("declare {}\n", head(function, &[], cx)?))
}

/// `params` are the parameters as values, if the function is defined.
fn head(function: &Function<'_>, params: &[Value], cx: &mut Context<'_, '_>) -> Result<String> {
    let Function { record, name, result, linkage, attributes, .. } = function;
    let mut spelled = Vec::new();
    for (index, ty) in function.params.iter().enumerate() {
        let attributes = cx.attributes.of_slot(*attributes, index as u64 + 1, record)?;
        // LLVM 3.7 counts an unnamed parameter, but does not write its number.
        let name = params.get(index).map_or("", |param| &param.text);
        let name = if is_number(name.trim_start_matches('%')) { "" } else { name };
        spelled.push(format!("{ty} {attributes}{name}").trim_end().to_owned());
    }
    let group = cx.attributes.of_function(*attributes, record)?;
    let of_result = cx.attributes.of_slot(*attributes, RESULT_SLOT, record)?;
    Ok(format!("{linkage}{of_result}{result} {name}({}){group}", list(&spelled)))
}

fn is_number(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
}

/// Gives values and blocks their names, or else the next number.
struct Namer {
    values: FxHashMap<u64, String>,
    blocks: FxHashMap<u64, String>,
    unnamed: usize,
}

impl Namer {
    fn or_number(&mut self, name: Option<String>) -> String {
        name.unwrap_or_else(|| {
            self.unnamed += 1;
            (self.unnamed - 1).to_string()
        })
    }

    fn add_value(&mut self, ty: Type, values: &mut Values<'_>) {
        let name = self.values.remove(&(values.all.len() as u64));
        let text = format!("%{}", self.or_number(name)).into();
        values.all.push(Value { ty, text });
    }

    fn add_block(&mut self, labels: &mut Vec<String>) {
        let name = self.blocks.remove(&(labels.len() as u64));
        labels.push(self.or_number(name));
    }
}

fn instruction_records(body: &Block) -> impl Iterator<Item = &Record> {
    const OTHERS: [u32; 3] = [code::BLOCK_COUNT, code::DEBUG_LOCATION, code::SAME_DEBUG_LOCATION];
    body.records.iter().filter(|record| !OTHERS.contains(&record.code))
}

pub(super) fn definition(
    function: &Function<'_>,
    body: &Block,
    cx: &mut Context<'_, '_>,
) -> Result<String> {
    if body.records.len() > limits::INSTRUCTIONS {
        return Err(body.error("a function has too many instructions"));
    }
    let module_values = cx.values.all.len();
    let mut namer = Namer {
        values: names(body, symbols::ENTRY)?,
        blocks: names(body, symbols::BLOCK_ENTRY)?,
        unnamed: 0,
    };
    for ty in &function.params {
        namer.add_value(ty.clone(), &mut cx.values);
    }
    let params = cx.values.all[module_values..].to_vec();
    cx.values.read_constants(body)?;
    let first_result = cx.values.all.len();
    let labels = name_results_and_blocks(body, &mut namer, cx)?;

    let mut text = format!("define {} {{\n", head(function, &params, cx)?);
    write_body(body, first_result, &labels, cx, &mut text)?;
    cx.values.all.truncate(module_values);
    Ok(text + "}\n")
}

/// Appends the results to the values, and returns the labels.
fn name_results_and_blocks(
    body: &Block,
    namer: &mut Namer,
    cx: &mut Context<'_, '_>,
) -> Result<Vec<String>> {
    let mut labels = Vec::new();
    let mut starts_block = true;
    for record in instruction_records(body) {
        if starts_block {
            namer.add_block(&mut labels);
        }
        let next = cx.values.all.len();
        let instruction = Decoder::new(record, next, None, &cx.values, cx.attributes).decode()?;
        if let Some(ty) = instruction.result {
            namer.add_value(ty, &mut cx.values);
        }
        starts_block = instruction.ends_block;
    }
    Ok(labels)
}

fn write_body(
    body: &Block,
    mut next: usize,
    labels: &[String],
    cx: &mut Context<'_, '_>,
    text: &mut String,
) -> Result<()> {
    // A record without an instruction's number, which makes its length even, is the function's.
    let attached = body.records_in(attachments::BLOCK).filter(|it| it.fields.len() % 2 == 1);
    let attached: FxHashMap<u64, &Record> = attached.map(|it| (it.fields[0], it)).collect();
    let mut blocks = labels.iter().enumerate();
    let mut starts_block = true;
    for (number, record) in (0..).zip(instruction_records(body)) {
        if starts_block && let Some((block, label)) = blocks.next() {
            *text += &match (block, is_number(label)) {
                (0, true) => String::new(),
                (0, false) => format!("{label}:\n"),
                (_, true) => format!("\n; <label>:{label}\n"),
                (_, false) => format!("\n{label}:\n"),
            };
        }
        let Instruction { result, text: operation, ends_block } =
            Decoder::new(record, next, Some(labels), &cx.values, cx.attributes).decode()?;
        starts_block = ends_block;
        let mut line = String::from("  ");
        if result.is_some() {
            line += &format!("{} = ", cx.values.get(next as u64, record)?.text);
            next += 1;
        }
        let Some(operation) = operation else { continue };
        line += &operation;
        if let Some(record) = attached.get(&number) {
            for &[kind, node] in record.fields[1..].as_chunks().0 {
                line += &cx.metadata.attachment(kind, node, record)?;
            }
        }
        *text += &line;
        text.push('\n');
    }
    Ok(())
}
