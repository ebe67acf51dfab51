//! The numbered values of a module: its globals and constants, and then those of one function.

use std::fmt;
use std::rc::Rc;

use super::budget::Budget;
use super::keywords;
use super::types::{Shape, Type, Types, braces};
use crate::limits;
use crate::llvm37::codes::constants as code;
use crate::llvm37::reader::{self, Block, Record, Result};
use crate::llvm37::spelling::{self, list, quoted, when};

/// A value displays as an operand with its type, such as `i32 %x`.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub ty: Type,
    pub text: Rc<str>,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

pub(super) struct Values<'m> {
    pub all: Vec<Value>,
    pub types: &'m Types<'m>,
    pub budget: &'m Budget,
}

/// Bitcode keeps the sign in the lowest bit. It stores `i64::MIN` as a negative zero.
pub(super) fn signed(field: u64) -> i64 {
    let magnitude = (field >> 1).cast_signed();
    match field {
        1 => i64::MIN,
        _ if field & 1 == 1 => -magnitude,
        _ => magnitude,
    }
}

impl<'m> Values<'m> {
    pub fn new(types: &'m Types<'m>, budget: &'m Budget) -> Self {
        Self { all: Vec::new(), types, budget }
    }

    /// The value that a field of `record` refers to.
    pub fn get(&self, number: u64, record: &Record) -> Result<Value> {
        self.charged(record.look_up(&self.all, number, "value")?.clone(), record)
    }

    /// Counts one use of `value` against the budget.
    fn charged(&self, value: Value, record: &Record) -> Result<Value> {
        self.budget.charge(value.ty.text_len() + value.text.len(), record)?;
        Ok(value)
    }

    /// Appends the constants of a module or a function.
    pub fn read_constants(&mut self, parent: &Block) -> Result<()> {
        let mut ty = Type::new(Shape::Int(32));
        let mut records = Vec::new();
        for record in parent.records_in(code::BLOCK) {
            if record.code == code::SET_TYPE {
                let ([index], _) = record.split()?;
                ty = self.types.get(index, record)?;
            } else if records.len() < limits::CONSTANTS {
                records.push((ty.clone(), record));
            } else {
                return Err(record.error("there are too many constants"));
            }
        }
        let cache = vec![None; records.len()];
        let mut constants = Constants { values: self, records: &records, cache, depth: 0 };
        let mut new = Vec::new();
        for index in 0..records.len() {
            new.push(constants.get(index)?);
        }
        self.all.extend(new);
        Ok(())
    }
}

/// A block of constants. One may refer to later ones, so each gets its text on its first use.
struct Constants<'c> {
    values: &'c Values<'c>,
    records: &'c [(Type, &'c Record)],
    cache: Vec<Option<Value>>,
    depth: u32,
}

impl Constants<'_> {
    fn get(&mut self, index: usize) -> Result<Value> {
        if let Some(known) = &self.cache[index] {
            return Ok(known.clone());
        }
        let (ty, record) = &self.records[index];
        if self.depth >= limits::NESTING {
            return Err(record.error("a constant contains itself, or is nested too deeply"));
        }
        self.depth += 1;
        let value = Value { ty: ty.clone(), text: self.text(ty, record)?.into() };
        self.depth -= 1;
        self.cache[index] = Some(value.clone());
        Ok(value)
    }

    fn operand(&mut self, number: u64, record: &Record) -> Result<Value> {
        match number.checked_sub(self.values.all.len() as u64) {
            Some(index) if index < self.records.len() as u64 => {
                let value = self.get(index as usize)?;
                self.values.charged(value, record)
            }
            _ => self.values.get(number, record),
        }
    }

    fn operands(
        &mut self,
        numbers: impl IntoIterator<Item = u64>,
        record: &Record,
    ) -> Result<Vec<Value>> {
        numbers.into_iter().map(|number| self.operand(number, record)).collect()
    }

    fn text(&mut self, ty: &Type, record: &Record) -> Result<String> {
        let fields = &record.fields[..];
        Ok(match (record.code, fields) {
            (code::UNDEF, _) => "undef".into(),
            (code::NULL, _) => match ty.shape() {
                Shape::Pointer { .. } => "null".into(),
                _ => scalar_text(ty, 0).unwrap_or_else(|| "zeroinitializer".into()),
            },
            (code::INTEGER, &[field]) => number_text(ty, signed(field).cast_unsigned(), record)?,
            (code::FLOAT, &[bits]) => number_text(ty, bits, record)?,
            (code::STRING, _) => format!("c{}", quoted(&reader::text(fields))),
            (code::ZERO_TERMINATED_STRING, _) => {
                format!("c{}", quoted(&[reader::text(fields), vec![0]].concat()))
            }
            (code::AGGREGATE, _) => {
                aggregate_text(ty, &self.operands(fields.iter().copied(), record)?)
            }
            (code::DATA, _) => {
                let element = ty.member(None, record)?;
                let items = fields.iter().map(|&bits| {
                    let text = number_text(element, bits, record)?.into();
                    self.values.charged(Value { ty: element.clone(), text }, record)
                });
                aggregate_text(ty, &items.collect::<Result<Vec<_>>>()?)
            }
            (code::CAST, &[cast, _, value]) => {
                self.values.budget.charge(ty.text_len(), record)?;
                let keyword = keywords::cast(cast, record)?;
                format!("{keyword} ({} to {ty})", self.operand(value, record)?)
            }
            (code::BINARY, &[operator, left, right, ..]) => {
                let keyword = keywords::operator(operator, ty.has_floats(), record)?;
                format!("{keyword} ({})", list(&self.operands([left, right], record)?))
            }
            (code::GET_ELEMENT_PTR | code::INBOUNDS_GET_ELEMENT_PTR, &[content, ref rest @ ..]) => {
                let inbounds = when(record.code == code::INBOUNDS_GET_ELEMENT_PTR, "inbounds ");
                let content = self.values.types.get(content, record)?;
                // Each operand comes after its type.
                let operands = self.operands(rest.iter().copied().skip(1).step_by(2), record)?;
                format!("getelementptr {inbounds}({content}, {})", list(&operands))
            }
            (other, _) => return Err(record.error(format!("DXIL has no such constant ({other})"))),
        })
    }
}

fn scalar_text(ty: &Type, bits: u64) -> Option<String> {
    Some(match *ty.shape() {
        Shape::Int(1) => (bits & 1 != 0).to_string(),
        Shape::Int(width @ 2..=64) => {
            let unused_bits = 64 - width;
            ((bits << unused_bits).cast_signed() >> unused_bits).to_string()
        }
        Shape::Int(_) => bits.cast_signed().to_string(),
        Shape::Half => spelling::half(bits as u16),
        Shape::Float => spelling::float(bits as u32),
        Shape::Double => spelling::double(bits),
        _ => return None,
    })
}

fn number_text(ty: &Type, bits: u64, record: &Record) -> Result<String> {
    scalar_text(ty, bits).ok_or_else(|| record.error("a number has a type that is no number's"))
}

fn aggregate_text(ty: &Type, items: &[Value]) -> String {
    match ty.shape() {
        Shape::Struct { is_packed, .. } => braces(items, *is_packed),
        Shape::Vector { .. } => format!("<{}>", list(items)),
        _ => format!("[{}]", list(items)),
    }
}
