//! The attributes of functions, calls and their parameters.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::keywords;
use crate::llvm37::codes::{attribute_groups, attribute_lists};
use crate::llvm37::reader::{self, Block, Record, Result};
use crate::llvm37::spelling::quoted;

/// The text of the attributes in each slot, with a space after each attribute. A slot stands for
/// the result, for one parameter, or for the function as a whole.
type List = FxHashMap<u64, String>;

pub(super) struct Attributes<'b> {
    /// Records refer to these by index. The first is the empty list, which bitcode does not store.
    lists: Vec<List>,
    /// The text writes a function's attributes as `#N`. These groups are in order of first use.
    groups: IndexSet<String>,
    budget: &'b Budget,
}

/// The slot of the result. The slots of the parameters follow it.
pub(super) const RESULT_SLOT: u64 = 0;

impl<'b> Attributes<'b> {
    pub fn read(module: &Block, budget: &'b Budget) -> Result<Self> {
        let mut groups = FxHashMap::default();
        for record in module.records_in(attribute_groups::BLOCK) {
            let ([id, slot], fields) = record.split()?;
            groups.insert(id, (slot, group_text(fields, record)?));
        }
        let mut lists = vec![List::default()];
        for record in module.records_in(attribute_lists::BLOCK) {
            let mut list = List::default();
            for id in &record.fields {
                let Some((slot, text)) = groups.get(id) else {
                    return Err(record.error("a group is not defined"));
                };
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
        let (number, _) = self.groups.insert_full(text);
        Ok(format!(" #{number}"))
    }

    /// A line for each group that has been used.
    pub fn groups(&self) -> String {
        let mut lines = String::new();
        for (number, text) in self.groups.iter().enumerate() {
            lines += &format!("attributes #{number} = {{ {text}}}\n");
        }
        lines
    }
}

fn group_text(mut fields: &[u64], record: &Record) -> Result<String> {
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
    let end = fields.iter().position(|&field| field == 0).unwrap_or(fields.len());
    *text += &quoted(&reader::text(&fields[..end])).to_string();
    fields.get(end + 1..).unwrap_or_default()
}
