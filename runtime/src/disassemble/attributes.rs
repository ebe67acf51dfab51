//! The attributes of functions, calls and their parameters.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::keywords;
use crate::llvm37::codes::{attribute_groups, attribute_lists};
use crate::llvm37::reader::{self, Block, Record, Result};
use crate::llvm37::spelling::quoted;

/// The attributes of each slot, with a space after each.
type List = FxHashMap<u64, String>;

pub(super) struct Attributes<'b> {
    /// Records count these from 1, and have 0 for the empty list, which comes first.
    lists: Vec<List>,
    /// The text has the attributes of functions in groups, numbered in the order of their use.
    groups: IndexSet<String>,
    budget: &'b Budget,
}

/// Where a list has the attributes of the result. Those of the parameters follow.
pub(super) const RESULT_SLOT: u64 = 0;

impl<'b> Attributes<'b> {
    pub fn read(module: &Block, budget: &'b Budget) -> Result<Self> {
        let mut groups = FxHashMap::default();
        for record in module.records_in(attribute_groups::BLOCK) {
            let ([id, slot], fields) = record.split()?;
            groups.insert(id, (slot, spell(fields, record)?));
        }
        let mut lists = vec![List::default()];
        for record in module.records_in(attribute_lists::BLOCK) {
            let mut list = List::default();
            for id in &record.fields {
                let group = groups.get(id);
                let (slot, text) = group.ok_or_else(|| record.error("a group is not defined"))?;
                budget.charge(text.len() + size_of::<List>(), record)?;
                list.entry(*slot).or_default().push_str(text);
            }
            lists.push(list);
        }
        Ok(Self { lists, groups: IndexSet::new(), budget })
    }

    /// The attributes in one slot of a list, with a space after each.
    pub fn of_slot(&self, list: u64, slot: u64, record: &Record) -> Result<&str> {
        let list = record.look_up(&self.lists, list, "list of attributes")?;
        let text = list.get(&slot).map_or("", String::as_str);
        self.budget.charge(text.len(), record)?;
        Ok(text)
    }

    /// ` #N`, or nothing if the list has no attributes for the function.
    pub fn of_function(&mut self, list: u64, record: &Record) -> Result<String> {
        let text = self.of_slot(list, attribute_groups::FUNCTION_SLOT, record)?.to_owned();
        if text.is_empty() {
            return Ok(text);
        }
        Ok(format!(" #{}", self.groups.insert_full(text).0))
    }

    /// A line for each group that has been used.
    pub fn groups(&self) -> String {
        let groups = self.groups.iter().enumerate();
        groups.map(|(number, text)| format!("attributes #{number} = {{ {text}}}\n")).collect()
    }
}

fn spell(mut fields: &[u64], record: &Record) -> Result<String> {
    let mut text = String::new();
    loop {
        fields = match *fields {
            [] => return Ok(text),
            [attribute_groups::KNOWN, kind, ref rest @ ..] => {
                text += keywords::attribute(kind, record)?;
                rest
            }
            [attribute_groups::KNOWN_WITH_NUMBER, kind, number, ref rest @ ..] => {
                text += &match keywords::attribute(kind, record)? {
                    "align" => format!("align {number}"),
                    keyword => format!("{keyword}({number})"),
                };
                rest
            }
            [attribute_groups::KEY, ref rest @ ..] => take_string(rest, &mut text),
            [attribute_groups::KEY_AND_VALUE, ref rest @ ..] => {
                let rest = take_string(rest, &mut text);
                text.push('=');
                take_string(rest, &mut text)
            }
            _ => return Err(record.error("an attribute is malformed")),
        };
        text.push(' ');
    }
}

/// Appends the string that ends at the first zero, and returns the fields after it.
fn take_string<'f>(fields: &'f [u64], text: &mut String) -> &'f [u64] {
    let mut halves = fields.splitn(2, |&field| field == 0);
    *text += &quoted(&reader::text(halves.next().unwrap_or_default())).to_string();
    halves.next().unwrap_or_default()
}
