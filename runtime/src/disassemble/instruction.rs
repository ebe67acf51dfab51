//! One instruction, from its record.

use super::attributes::{Attributes, RESULT_SLOT};
use super::keywords;
use super::types::{Shape, Type};
use super::values::{Value, Values, signed};
use crate::llvm37::codes::function as code;
use crate::llvm37::reader::{Record, Result};
use crate::llvm37::spelling::{list, when};

pub(super) struct Instruction {
    pub result: Option<Type>,
    /// `None` for a call that only carries debug information.
    pub text: Option<String>,
    pub ends_block: bool,
}

fn with_result(ty: Type, text: String) -> Instruction {
    let result = match ty.shape() {
        Shape::Void => None,
        _ => Some(ty),
    };
    Instruction { result, text: Some(text), ends_block: false }
}

fn without_result(text: String) -> Instruction {
    Instruction { result: None, text: Some(text), ends_block: false }
}

fn terminator(text: String) -> Instruction {
    Instruction { result: None, text: Some(text), ends_block: true }
}

pub(super) struct Decoder<'d, 'm> {
    record: &'d Record,
    /// The fields that have not been read.
    fields: &'d [u64],
    /// The number that the result gets. Operands are distances from it.
    next: u64,
    /// `None` in the first pass, when blocks and forward references have no names yet.
    labels: Option<&'d [String]>,
    values: &'d Values<'m>,
    attributes: &'d mut Attributes<'m>,
}

impl<'d, 'm> Decoder<'d, 'm> {
    pub fn new(
        record: &'d Record,
        next: usize,
        labels: Option<&'d [String]>,
        values: &'d Values<'m>,
        attributes: &'d mut Attributes<'m>,
    ) -> Self {
        Self { record, fields: &record.fields, next: next as u64, labels, values, attributes }
    }

    fn optional_field(&mut self) -> Option<u64> {
        self.fields.split_off_first().copied()
    }

    fn field(&mut self) -> Result<u64> {
        self.optional_field().ok_or_else(|| self.record.error("an instruction is too short"))
    }

    fn ty(&mut self) -> Result<Type> {
        self.values.types.get(self.field()?, self.record)
    }

    fn label(&mut self) -> Result<String> {
        let block = self.field()?;
        let Some(labels) = self.labels else { return Ok(String::new()) };
        let label = self.record.look_up(labels, block, "block")?;
        self.values.budget.charge(label.len(), self.record)?;
        Ok(format!("%{label}"))
    }

    /// The value with this number. In the first pass, a forward reference gets the type `ty`.
    fn value(&self, number: u64, ty: &Type) -> Result<Value> {
        if number >= self.next && self.labels.is_none() {
            return Ok(Value { ty: ty.clone(), text: "".into() });
        }
        self.values.get(number, self.record)
    }

    /// Reads an operand's distance, and returns its number. A forward reference wraps in 32 bits.
    fn operand_number(&mut self) -> Result<u64> {
        let distance = self.field()? as u32;
        Ok((self.next as u32).wrapping_sub(distance).into())
    }

    /// An operand whose type the record does not give.
    fn operand_of(&mut self, ty: &Type) -> Result<Value> {
        let number = self.operand_number()?;
        self.value(number, ty)
    }

    /// An operand that has the type of its definition. A forward reference is followed by its type.
    fn operand(&mut self) -> Result<Value> {
        let number = self.operand_number()?;
        if number < self.next {
            return self.values.get(number, self.record);
        }
        let ty = self.ty()?;
        // Both passes must decode the same fields, so both go by the type in this record.
        Ok(Value { text: self.value(number, &ty)?.text, ty })
    }

    pub fn decode(mut self) -> Result<Instruction> {
        match self.record.code {
            code::BINARY => self.binary(),
            code::COMPARE => self.compare(),
            code::CAST => self.cast(),
            code::SELECT => self.select(),
            code::EXTRACT_VALUE => self.extract_value(),
            code::INSERT_VALUE => self.insert_value(),
            code::EXTRACT_ELEMENT => self.extract_element(),
            code::INSERT_ELEMENT => self.insert_element(),
            code::SHUFFLE_VECTOR => self.shuffle_vector(),
            code::PHI => self.phi(),
            code::CALL => self.call(),
            code::ALLOCA => self.alloca(),
            code::GET_ELEMENT_PTR => self.get_element_ptr(),
            code::LOAD => self.load(),
            code::STORE => self.store(),
            code::ATOMIC_RMW => self.atomic_rmw(),
            code::CMPXCHG => self.cmpxchg(),
            code::BRANCH => self.branch(),
            code::SWITCH => self.switch(),
            code::RETURN if self.fields.is_empty() => Ok(terminator("ret void".into())),
            code::RETURN => Ok(terminator(format!("ret {}", self.operand()?))),
            code::UNREACHABLE => Ok(terminator("unreachable".into())),
            other => Err(self.record.error(format!("DXIL has no such instruction ({other})"))),
        }
    }

    fn binary(&mut self) -> Result<Instruction> {
        let left = self.operand()?;
        let right = self.operand_of(&left.ty)?.text;
        let keyword = keywords::operator(self.field()?, left.ty.has_floats(), self.record)?;
        let flags = keywords::flags(keyword, self.optional_field().unwrap_or(0));
        Ok(with_result(left.ty.clone(), format!("{keyword} {flags}{left}, {right}")))
    }

    fn compare(&mut self) -> Result<Instruction> {
        let left = self.operand()?;
        let right = self.operand_of(&left.ty)?.text;
        let [keyword, predicate] = keywords::comparison(self.field()?, self.record)?;
        let flags = keywords::flags(keyword, self.optional_field().unwrap_or(0));
        let ty = left.ty.with_element(Type::new(Shape::Int(1)));
        Ok(with_result(ty, format!("{keyword} {flags}{predicate} {left}, {right}")))
    }

    fn cast(&mut self) -> Result<Instruction> {
        let value = self.operand()?;
        let ty = self.ty()?;
        let text = format!("{} {value} to {ty}", keywords::cast(self.field()?, self.record)?);
        Ok(with_result(ty, text))
    }

    fn select(&mut self) -> Result<Instruction> {
        let if_true = self.operand()?;
        let if_false = self.operand_of(&if_true.ty)?;
        let text = format!("select {}, {if_true}, {if_false}", self.operand()?);
        Ok(with_result(if_true.ty, text))
    }

    fn extract_value(&mut self) -> Result<Instruction> {
        let aggregate = self.operand()?;
        let mut ty = &aggregate.ty;
        for &index in self.fields {
            ty = ty.member(Some(index), self.record)?;
        }
        Ok(with_result(ty.clone(), format!("extractvalue {aggregate}, {}", list(self.fields))))
    }

    fn insert_value(&mut self) -> Result<Instruction> {
        let aggregate = self.operand()?;
        let member = self.operand()?;
        let text = format!("insertvalue {aggregate}, {member}, {}", list(self.fields));
        Ok(with_result(aggregate.ty, text))
    }

    fn extract_element(&mut self) -> Result<Instruction> {
        let vector = self.operand()?;
        let text = format!("extractelement {vector}, {}", self.operand()?);
        Ok(with_result(vector.ty.member(None, self.record)?.clone(), text))
    }

    fn insert_element(&mut self) -> Result<Instruction> {
        let vector = self.operand()?;
        let element = self.operand_of(vector.ty.member(None, self.record)?)?;
        let text = format!("insertelement {vector}, {element}, {}", self.operand()?);
        Ok(with_result(vector.ty, text))
    }

    fn shuffle_vector(&mut self) -> Result<Instruction> {
        let left = self.operand()?;
        let right = self.operand_of(&left.ty)?;
        let mask = self.operand()?;
        let ty = mask.ty.with_element(left.ty.member(None, self.record)?.clone());
        Ok(with_result(ty, format!("shufflevector {left}, {right}, {mask}")))
    }

    fn phi(&mut self) -> Result<Instruction> {
        let ty = self.ty()?;
        let mut inputs = Vec::new();
        while let Some(distance) = self.optional_field() {
            // Forward references are common in a phi, so its distances have a sign.
            let number = self.next.wrapping_sub(signed(distance).cast_unsigned());
            let value = self.value(number, &ty)?;
            inputs.push(format!("[ {}, {} ]", value.text, self.label()?));
        }
        let text = format!("phi {ty} {}", list(&inputs));
        Ok(with_result(ty, text))
    }

    fn call(&mut self) -> Result<Instruction> {
        let attributes = self.field()?;
        let convention = self.field()?;
        if convention & code::CALL_HAS_TYPE != 0 {
            self.ty()?;
        }
        let callee = self.operand()?;
        let (function_type, _) = callee.ty.pointee(self.record)?;
        let Shape::Function { result, params } = function_type.shape() else {
            return Err(self.record.error("what is called is not a function"));
        };
        if callee.text.starts_with("@llvm.dbg.") {
            return Ok(Instruction { result: None, text: None, ends_block: false });
        }
        let mut args = Vec::new();
        for (slot, param) in (RESULT_SLOT + 1..).zip(params) {
            let arg = self.operand_of(param)?.text;
            let attributes = self.attributes.of_slot(attributes, slot, self.record)?;
            args.push(format!("{param} {attributes}{arg}"));
        }
        let group = self.attributes.of_function(attributes, self.record)?;
        let result_attributes = self.attributes.of_slot(attributes, RESULT_SLOT, self.record)?;
        let tail = when(convention & code::CALL_IS_TAIL != 0, "tail ");
        let text = format!(
            "{tail}call {result_attributes}{result} {}({}){group}",
            callee.text,
            list(&args)
        );
        Ok(with_result(result.clone(), text))
    }

    fn alloca(&mut self) -> Result<Instruction> {
        const ALIGNMENT_MASK: u64 = 31;
        let ty = self.ty()?;
        let _count_type = self.ty()?;
        let count = self.values.get(self.field()?, self.record)?;
        let flags = self.field()?;
        let has_content_type = flags & code::ALLOCA_HAS_TYPE != 0;
        let content = if has_content_type { &ty } else { ty.pointee(self.record)?.0 };
        let count = if &*count.text == "1" { String::new() } else { format!(", {count}") };
        let alignment = keywords::alignment(flags & ALIGNMENT_MASK, self.record)?;
        Ok(with_result(content.pointer(0), format!("alloca {content}{count}{alignment}")))
    }

    fn get_element_ptr(&mut self) -> Result<Instruction> {
        let inbounds = when(self.field()? != 0, "inbounds ");
        let content = self.ty()?;
        let mut operands = vec![self.operand()?];
        while !self.fields.is_empty() {
            operands.push(self.operand()?);
        }
        let (_, space) = operands[0].ty.pointee(self.record)?;
        // The first index steps over whole objects, and each other goes into one.
        let mut selected = &content;
        for index in operands.iter().skip(2) {
            selected = selected.member(index.text.parse().ok(), self.record)?;
        }
        let text = format!("getelementptr {inbounds}{content}, {}", list(&operands));
        Ok(with_result(selected.pointer(space), text))
    }

    fn volatile(&mut self) -> Result<&'static str> {
        Ok(when(self.field()? != 0, "volatile "))
    }

    fn load(&mut self) -> Result<Instruction> {
        let pointer = self.operand()?;
        let ty = self.ty()?;
        let alignment = keywords::alignment(self.field()?, self.record)?;
        let text = format!("load {}{ty}, {pointer}{alignment}", self.volatile()?);
        Ok(with_result(ty, text))
    }

    fn store(&mut self) -> Result<Instruction> {
        let pointer = self.operand()?;
        let value = self.operand()?;
        let alignment = keywords::alignment(self.field()?, self.record)?;
        Ok(without_result(format!("store {}{value}, {pointer}{alignment}", self.volatile()?)))
    }

    fn atomic_rmw(&mut self) -> Result<Instruction> {
        let pointer = self.operand()?;
        let ty = pointer.ty.pointee(self.record)?.0;
        let value = self.operand_of(ty)?;
        let operator = keywords::atomic_operator(self.field()?, self.record)?;
        let volatile = self.volatile()?;
        let ordering = keywords::ordering(self.field()?, self.record)?;
        let text = format!("atomicrmw {volatile}{operator} {pointer}, {value} {ordering}");
        Ok(with_result(ty.clone(), text))
    }

    fn cmpxchg(&mut self) -> Result<Instruction> {
        let pointer = self.operand()?;
        let expected = self.operand()?;
        // The result's type holds this one, so a chain of these could nest types without bound.
        if !matches!(expected.ty.shape(), Shape::Int(_)) {
            return Err(self.record.error("`cmpxchg` is of something other than an integer"));
        }
        let new = self.operand_of(&expected.ty)?;
        let volatile = self.volatile()?;
        let success = keywords::ordering(self.field()?, self.record)?;
        let _scope = self.field()?;
        let failure = keywords::ordering(self.field()?, self.record)?;
        let text = format!("cmpxchg {volatile}{pointer}, {expected}, {new} {success} {failure}");
        let fields = vec![expected.ty, Type::new(Shape::Int(1))];
        Ok(with_result(Type::new(Shape::Struct { fields, is_packed: false }), text))
    }

    fn branch(&mut self) -> Result<Instruction> {
        let first = self.label()?;
        if self.fields.is_empty() {
            return Ok(terminator(format!("br label {first}")));
        }
        let second = self.label()?;
        let condition = self.operand_of(&Type::new(Shape::Int(1)))?;
        Ok(terminator(format!("br {condition}, label {first}, label {second}")))
    }

    fn switch(&mut self) -> Result<Instruction> {
        let ty = self.ty()?;
        let value = self.operand_of(&ty)?;
        let mut text = format!("switch {value}, label {} [\n", self.label()?);
        while let Some(number) = self.optional_field() {
            let case = self.values.get(number, self.record)?;
            text += &format!("    {case}, label {}\n", self.label()?);
        }
        Ok(terminator(text + "  ]"))
    }
}
