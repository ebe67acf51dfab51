//! The module's metadata. A node is written only if a named list or an instruction leads to it.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::values::Values;
use crate::limits;
use crate::llvm37::codes::metadata as code;
use crate::llvm37::reader::{self, Block, Record, Result};
use crate::llvm37::spelling::{list, metadata_name, quoted, when};

/// The named lists that start with these hold debug information, and are left out.
const DEBUG_LISTS: [&str; 2] = ["llvm.dbg.", "dx.source."];

enum Item<'m> {
    /// A string or a constant, which is written where it is used.
    Inline(String),
    /// Each field is 0 for `null`, or one more than the id of an item.
    Node(&'m Record),
    DebugInformation,
}

pub(super) struct Metadata<'m> {
    items: Vec<Item<'m>>,
    lists: Vec<(String, &'m Record)>,
    kinds: FxHashMap<u64, String>,
    /// The nodes that will be written. Each one's index is its number in the text.
    numbered: Vec<&'m Record>,
    /// The number in the text of each of those, by its id in the bitcode.
    numbers: FxHashMap<u64, usize>,
    budget: &'m Budget,
}

fn name_text(fields: &[u64]) -> String {
    metadata_name(&reader::text(fields)).to_string()
}

impl<'m> Metadata<'m> {
    pub fn read(module: &'m Block, values: &Values<'m>) -> Result<Self> {
        let mut metadata = Self {
            items: Vec::new(),
            lists: Vec::new(),
            kinds: FxHashMap::default(),
            numbered: Vec::new(),
            numbers: FxHashMap::default(),
            budget: values.budget,
        };
        let mut next_name = String::new();
        for record in module.records_in(code::BLOCK) {
            match record.code {
                code::NAME => next_name = name_text(&record.fields),
                code::NAMED_NODE => metadata.lists.push((std::mem::take(&mut next_name), record)),
                code::KIND => {
                    let ([kind], name) = record.split()?;
                    metadata.kinds.insert(kind, name_text(name));
                }
                _ if metadata.items.len() >= limits::CONSTANTS => {
                    return Err(record.error("there is too much metadata"));
                }
                _ => metadata.items.push(item(record, values)?),
            }
        }
        metadata.lists.retain(|(name, _)| !DEBUG_LISTS.iter().any(|it| name.starts_with(it)));
        Ok(metadata)
    }

    /// Numbers a node and all that it leads to, in preorder.
    fn assign_numbers(&mut self, id: u64, user: &Record) -> Result<()> {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if let &Item::Node(node) = user.look_up(&self.items, id, "metadata")?
                && !self.numbers.contains_key(&id)
            {
                self.numbers.insert(id, self.numbered.len());
                self.numbered.push(node);
                pending.extend(node.fields.iter().rev().filter_map(|field| field.checked_sub(1)));
            }
        }
        Ok(())
    }

    /// The text of a use of an item. A node must have its number already.
    fn reference(&self, id: u64, user: &Record) -> Result<String> {
        match user.look_up(&self.items, id, "metadata")? {
            Item::Node(_) => Ok(format!("!{}", self.numbers[&id])),
            Item::Inline(text) => {
                self.budget.charge(text.len(), user)?;
                Ok(text.clone())
            }
            Item::DebugInformation => Ok("!{}".into()),
        }
    }

    /// `, !kind !N`
    pub fn attachment(&mut self, kind: u64, id: u64, record: &Record) -> Result<String> {
        self.assign_numbers(id, record)?;
        let Some(name) = self.kinds.get(&kind) else {
            return Err(record.error("an attachment has no name"));
        };
        self.budget.charge(name.len(), record)?;
        Ok(format!(", !{name} {}", self.reference(id, record)?))
    }

    /// A line for each named list.
    pub fn named_lists(&mut self) -> Result<String> {
        let mut text = String::new();
        for (name, record) in std::mem::take(&mut self.lists) {
            let mut nodes = Vec::new();
            for &id in &record.fields {
                self.assign_numbers(id, record)?;
                nodes.push(self.reference(id, record)?);
            }
            text += &format!("!{name} = !{{{}}}\n", list(&nodes));
        }
        Ok(text)
    }

    /// A line for each node that has a number.
    pub fn nodes(&self) -> Result<String> {
        let mut text = String::new();
        for (number, node) in self.numbered.iter().enumerate() {
            let mut operands = Vec::new();
            for &field in &node.fields {
                operands.push(match field {
                    0 => "null".into(),
                    _ => self.reference(field - 1, node)?,
                });
            }
            let distinct = when(node.code == code::DISTINCT_NODE, "distinct ");
            text += &format!("!{number} = {distinct}!{{{}}}\n", list(&operands));
        }
        Ok(text)
    }
}

fn item<'m>(record: &'m Record, values: &Values<'_>) -> Result<Item<'m>> {
    Ok(match record.code {
        code::STRING => Item::Inline(format!("!{}", quoted(&reader::text(&record.fields)))),
        code::VALUE => {
            let ([_, value], _) = record.split()?;
            Item::Inline(values.get(value, record)?.to_string())
        }
        code::NODE | code::DISTINCT_NODE => Item::Node(record),
        _ => Item::DebugInformation,
    })
}
