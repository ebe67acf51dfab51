//! The module's metadata. Only the nodes that something reaches are written.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::values::Values;
use crate::limits;
use crate::llvm37::codes::metadata as code;
use crate::llvm37::reader::{self, Block, Record, Result};
use crate::llvm37::spelling::{list, metadata_name, quoted, when};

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
    /// The nodes that have been reached, in the order of their numbers.
    reached: Vec<&'m Record>,
    numbers: FxHashMap<u64, usize>,
    budget: &'m Budget,
}

fn spelled_name(fields: &[u64]) -> String {
    metadata_name(&reader::text(fields)).to_string()
}

impl<'m> Metadata<'m> {
    pub fn read(module: &'m Block, values: &Values<'m>) -> Result<Self> {
        let mut metadata = Self {
            items: Vec::new(),
            lists: Vec::new(),
            kinds: FxHashMap::default(),
            reached: Vec::new(),
            numbers: FxHashMap::default(),
            budget: values.budget,
        };
        let mut next_name = String::new();
        for record in module.records_in(code::BLOCK) {
            match record.code {
                code::NAME => next_name = spelled_name(&record.fields),
                code::NAMED_NODE => metadata.lists.push((std::mem::take(&mut next_name), record)),
                code::KIND => {
                    let ([kind], name) = record.split()?;
                    metadata.kinds.insert(kind, spelled_name(name));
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

    /// Numbers a node and what it reaches, each before its operands.
    fn reach(&mut self, id: u64, user: &Record) -> Result<()> {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if let &Item::Node(node) = user.look_up(&self.items, id, "metadata")?
                && !self.numbers.contains_key(&id)
            {
                self.numbers.insert(id, self.reached.len());
                self.reached.push(node);
                pending.extend(node.fields.iter().rev().filter_map(|field| field.checked_sub(1)));
            }
        }
        Ok(())
    }

    /// How an item that has been reached is referred to.
    fn reference(&self, id: u64, user: &Record) -> Result<String> {
        match (user.look_up(&self.items, id, "metadata")?, self.numbers.get(&id)) {
            (_, Some(number)) => Ok(format!("!{number}")),
            (Item::Inline(text), _) => {
                self.budget.charge(text.len(), user)?;
                Ok(text.clone())
            }
            _ => Ok("!{}".into()),
        }
    }

    /// `, !kind !N`
    pub fn attachment(&mut self, kind: u64, id: u64, record: &Record) -> Result<String> {
        self.reach(id, record)?;
        let name =
            self.kinds.get(&kind).ok_or_else(|| record.error("an attachment has no name"))?;
        self.budget.charge(name.len(), record)?;
        Ok(format!(", !{name} {}", self.reference(id, record)?))
    }

    /// A line for each named list.
    pub fn named_lists(&mut self) -> Result<String> {
        let mut text = String::new();
        for (name, record) in std::mem::take(&mut self.lists) {
            let mut nodes = Vec::new();
            for &id in &record.fields {
                self.reach(id, record)?;
                nodes.push(self.reference(id, record)?);
            }
            text += &format!("!{name} = !{{{}}}\n", list(&nodes));
        }
        Ok(text)
    }

    /// A line for each node that has been reached.
    pub fn nodes(&self) -> Result<String> {
        let mut text = String::new();
        for (number, node) in self.reached.iter().enumerate() {
            let operands = node.fields.iter().map(|field| match field.checked_sub(1) {
                Some(id) => self.reference(id, node),
                None => Ok("null".into()),
            });
            let operands = operands.collect::<Result<Vec<_>>>()?;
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
