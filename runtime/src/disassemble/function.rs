//! Declarations and definitions of functions.
//!
//! An operand may be a forward reference: a value or a block that is defined later. Unnamed ones
//! are numbered in order, so its name depends on all that comes between. A body is therefore
//! decoded twice: once to name every result and block, and once to write its text.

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

/// The module's tables, which all functions use.
pub(super) struct Context<'c, 'm> {
    pub values: Values<'m>,
    pub attributes: &'c mut Attributes<'m>,
    pub metadata: &'c mut Metadata<'m>,
}

pub(super) fn declaration(function: &Function<'_>, cx: &mut Context<'_, '_>) -> Result<String> {
    Ok(format!("declare {}\n", header(function, &[], cx)?))
}

/// What follows `declare` or `define`. `params` is empty for a declaration.
fn header(function: &Function<'_>, params: &[Value], cx: &mut Context<'_, '_>) -> Result<String> {
    let Function { record, name, result, linkage, attributes, .. } = function;
    let mut param_texts = Vec::new();
    for (index, ty) in function.params.iter().enumerate() {
        let attributes = cx.attributes.of_slot(*attributes, index as u64 + 1, record)?;
        // LLVM 3.7 counts an unnamed parameter, but does not write its number.
        let name = params.get(index).map_or("", |param| &param.text);
        let name = if is_number(name.trim_start_matches('%')) { "" } else { name };
        param_texts.push(format!("{ty} {attributes}{name}").trim_end().to_owned());
    }
    let group = cx.attributes.of_function(*attributes, record)?;
    let result_attributes = cx.attributes.of_slot(*attributes, RESULT_SLOT, record)?;
    Ok(format!("{linkage}{result_attributes}{result} {name}({}){group}", list(&param_texts)))
}

fn is_number(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
}

/// Gives values and blocks their names, or else the next number.
struct Namer {
    values: FxHashMap<u64, String>,
    blocks: FxHashMap<u64, String>,
    next_number: usize,
}

impl Namer {
    fn name_or_number(&mut self, name: Option<String>) -> String {
        if let Some(name) = name {
            return name;
        }
        let number = self.next_number;
        self.next_number += 1;
        number.to_string()
    }

    fn add_value(&mut self, ty: Type, values: &mut Values<'_>) {
        let name = self.values.remove(&(values.all.len() as u64));
        let text = format!("%{}", self.name_or_number(name)).into();
        values.all.push(Value { ty, text });
    }

    fn add_block(&mut self, labels: &mut Vec<String>) {
        let name = self.blocks.remove(&(labels.len() as u64));
        labels.push(self.name_or_number(name));
    }
}

fn instruction_records(body: &Block) -> impl Iterator<Item = &Record> {
    const NOT_INSTRUCTIONS: [u32; 3] =
        [code::BLOCK_COUNT, code::DEBUG_LOCATION, code::SAME_DEBUG_LOCATION];
    body.records.iter().filter(|record| !NOT_INSTRUCTIONS.contains(&record.code))
}

pub(super) fn definition(
    function: &Function<'_>,
    body: &Block,
    cx: &mut Context<'_, '_>,
) -> Result<String> {
    if body.records.len() > limits::INSTRUCTIONS {
        return Err(body.error("a function has too many instructions"));
    }
    let module_value_count = cx.values.all.len();
    let mut namer = Namer {
        values: names(body, symbols::ENTRY)?,
        blocks: names(body, symbols::BLOCK_ENTRY)?,
        next_number: 0,
    };
    for ty in &function.params {
        namer.add_value(ty.clone(), &mut cx.values);
    }
    let params = cx.values.all[module_value_count..].to_vec();
    cx.values.read_constants(body)?;
    let first_result = cx.values.all.len();
    let labels = name_results_and_blocks(body, &mut namer, cx)?;

    let mut text = format!("define {} {{\n", header(function, &params, cx)?);
    write_body(body, first_result, &labels, cx, &mut text)?;
    cx.values.all.truncate(module_value_count);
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

/// A record has an instruction's number, and then pairs of a kind and a node. A record with only
/// pairs is about the function itself, and is left out.
fn attachments_by_instruction(body: &Block) -> FxHashMap<u64, &Record> {
    let mut attached = FxHashMap::default();
    for record in body.records_in(attachments::BLOCK) {
        if record.fields.len() % 2 == 1 {
            attached.insert(record.fields[0], record);
        }
    }
    attached
}

/// `next` is the number of the first result.
fn write_body(
    body: &Block,
    mut next: usize,
    labels: &[String],
    cx: &mut Context<'_, '_>,
    text: &mut String,
) -> Result<()> {
    let attached = attachments_by_instruction(body);
    let mut blocks = labels.iter().enumerate();
    let mut starts_block = true;
    for (number, record) in (0..).zip(instruction_records(body)) {
        if starts_block && let Some((block, label)) = blocks.next() {
            let is_entry = block == 0;
            if !is_entry {
                text.push('\n');
            }
            if !is_number(label) {
                *text += &format!("{label}:\n");
            } else if !is_entry {
                *text += &format!("; <label>:{label}\n");
            }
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
