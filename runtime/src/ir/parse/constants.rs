//! Constants, each checked against the type that was written before it.

use super::floats::float_bits;
use super::instruction::operation;
use super::scanner::Result;
use super::{Parser, limits};
use crate::ir::{ConstData, Op, Type, TypeData, Value, sign_extend, truncate, unescape};

/// Whether a constant can start with this word.
pub(super) fn is_constant_word(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "none" | "undef" | "poison" | "zeroinitializer")
        || matches!(word, "splat" | "c" | "asm")
        || word.starts_with("u0x")
        || word.starts_with("s0x")
        || word.starts_with("f0x")
        || operation(word).is_some()
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.scanner.at;
        if ty == Type::I32
            && let Some(small) = self.scanner.keyword(|word| word.parse::<u16>().ok())
        {
            return Ok(self.module.i32(small.into()));
        }
        let close = match self.scanner.peek() {
            b'<' => b'>',
            b's' => b')',
            _ => return self.new_constant(ty),
        };
        // Splats and shuffle masks are long and repeat often, so they are cached by their text.
        let spelling = self.scanner.text_through(close);
        if let Some(&known) = self.spelt_constants.get(&(ty, spelling)) {
            self.scanner.advance_to(start + spelling.len());
            return Ok(known);
        }
        let constant = self.new_constant(ty)?;
        if self.scanner.last_end == start + spelling.len()
            && self.spelt_constants.len() < limits::TYPES
        {
            self.spelt_constants.insert((ty, spelling), constant);
        }
        Ok(constant)
    }

    fn new_constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.scanner.at;
        let data = match self.scanner.peek() {
            b'0'..=b'9' | b'-' | b'+' | b'u' | b's' | b'f' if self.at_number() => {
                self.number(ty)?
            }
            b'@' => Some(ConstData::Global(self.global_use(Some(ty))?)),
            b'<' | b'[' | b'{' => self.nested(|parser| parser.aggregate(ty))?,
            _ if matches!(ty, Type::LABEL | Type::METADATA) => None,
            _ => self.word_constant(ty)?,
        };
        let Some(data) = data else {
            let message = format!("this is not a constant of type `{}`", self.spelling(ty));
            return Err(self.scanner.error_since(start, message));
        };
        let constant = self.module.constant(ty, data);
        self.check_count(self.module.constants.all().len(), limits::CONSTANTS, "constants")?;
        Ok(constant)
    }

    /// Tells a number, such as `u0x1F`, from a word that starts with the same letter.
    fn at_number(&self) -> bool {
        !self.scanner.peek().is_ascii_alphabetic() || self.scanner.byte(self.scanner.at + 1) == b'0'
    }

    /// Like the methods below, gives `None` for a constant that does not have the type `ty`.
    fn number(&mut self, ty: Type) -> Result<Option<ConstData<'a>>> {
        let start = self.scanner.at;
        let mut end = start + 1 + self.scanner.word_at(start + 1).len();
        // A word ends before the `+` of an exponent, and before the payload in `nan(0x1)`.
        if self.scanner.byte(end) == b'+' {
            end += 1 + self.scanner.word_at(end + 1).len();
        }
        if self.scanner.text[start..end].ends_with("nan") && self.scanner.byte(end) == b'(' {
            end += 1 + self.scanner.word_at(end + 1).len();
            if self.scanner.byte(end) == b')' {
                end += 1;
            }
        }
        self.scanner.advance_to(end);
        let text = self.scanner.since(start);
        Ok(match self.module.types[ty] {
            TypeData::Int(bits) => integer(text).map(|n| ConstData::Int(truncate(n, bits))),
            TypeData::Float(kind) if kind.bits() > 64 => Some(ConstData::Verbatim(text)),
            TypeData::Float(kind) => float_bits(text, kind).map(ConstData::Float),
            _ => None,
        })
    }

    fn word_constant(&mut self, ty: Type) -> Result<Option<ConstData<'a>>> {
        let start = self.scanner.at;
        let Some(word) = self.scanner.keyword(|word| is_constant_word(word).then_some(word)) else {
            return Err(self.scanner.expected("a value"));
        };
        Ok(match (word, &self.module.types[ty]) {
            ("true" | "false", TypeData::Int(1)) => Some(ConstData::Int((word == "true").into())),
            ("zeroinitializer", TypeData::Int(_)) => Some(ConstData::Int(0)),
            ("zeroinitializer", TypeData::Float(kind)) if kind.bits() <= 64 => {
                Some(ConstData::Float(0))
            }
            ("zeroinitializer", _) | ("null", TypeData::Ptr(_)) | ("none", TypeData::Token) => {
                Some(ConstData::Zero)
            }
            ("undef", _) => Some(ConstData::Undef),
            ("poison", _) => Some(ConstData::Poison),
            ("c", &TypeData::Array { element: Type::I8, len }) => {
                let bytes = unescape(self.scanner.string()?);
                (bytes.len() as u64 == len).then_some(ConstData::Bytes(bytes))
            }
            ("splat", &TypeData::Vector { element, .. }) => {
                self.scanner.expect(b'(')?;
                let lane = self.nested(Self::typed_constant)?;
                self.scanner.expect(b')')?;
                (self.constant_type(lane) == element).then_some(ConstData::Splat(lane))
            }
            ("asm", TypeData::Ptr(_)) => {
                while !self.scanner.take_word().is_empty() {}
                self.scanner.string()?;
                self.scanner.expect(b',')?;
                self.scanner.string()?;
                Some(ConstData::Verbatim(self.scanner.since(start)))
            }
            _ => match operation(word) {
                Some(op) => self.nested(|parser| parser.expression(op, ty))?,
                None => None,
            },
        })
    }

    fn constant_type(&self, value: Value) -> Type {
        value.as_const().map_or(Type::VOID, |constant| self.module.constants.ty(constant))
    }

    fn aggregate(&mut self, ty: Type) -> Result<Option<ConstData<'a>>> {
        let (open, close, packed) = match self.module.types[ty] {
            TypeData::Vector { .. } => (b'<', b'>', false),
            TypeData::Array { .. } => (b'[', b']', false),
            TypeData::Struct { packed, .. } => (b'{', b'}', packed),
            _ => return Ok(None),
        };
        if packed && !self.scanner.eat(b'<') {
            return Ok(None);
        }
        if !self.scanner.eat(open) {
            return Ok(None);
        }
        let mut members = Vec::new();
        let mut fits = true;
        self.list(close, |parser| {
            let member = parser.typed_constant()?;
            let expected = parser.module.types.member(ty, members.len() as u64);
            fits &= expected == Some(parser.constant_type(member));
            members.push(member);
            Ok(())
        })?;
        if packed {
            self.scanner.expect(b'>')?;
        }
        fits &= self.module.types.member_count(ty) == Some(members.len() as u64);
        Ok(fits.then(|| ConstData::Aggregate(members.into())))
    }

    fn expression(&mut self, mut op: Op, ty: Type) -> Result<Option<ConstData<'a>>> {
        let start = self.scanner.at;
        let flags = self.flags();
        // It only promises more, so it can be dropped.
        if self.scanner.eat_word("inrange") {
            self.scanner.parenthesized()?;
        }
        self.scanner.expect(b'(')?;
        let mut operands = Vec::new();
        let mut fits = true;
        match op {
            Op::Gep(_) => {
                op = Op::Gep(self.ty()?);
                self.scanner.expect(b',')?;
            }
            Op::Cast(_) | Op::Binary(_) => {}
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => {}
            _ => return Ok(None),
        }
        self.list(b')', |parser| {
            operands.push(parser.typed_constant()?);
            if parser.scanner.eat_word("to") {
                fits = parser.ty()? == ty;
            }
            Ok(())
        })?;
        let types: Vec<_> = operands.iter().map(|&operand| self.constant_type(operand)).collect();
        crate::ir::verify::check_types(&self.module, op, ty, flags, &operands, &types)
            .map_err(|message| self.scanner.error_since(start, message))?;
        let module_types = &mut self.module.types;
        fits &= match op {
            Op::ExtractElement => module_types.scalar(types[0]) == ty,
            Op::InsertElement => types[0] == ty,
            Op::ShuffleVector => {
                module_types.shaped_like(types[2], module_types.scalar(types[0])) == ty
            }
            _ => true,
        };
        Ok(fits.then(|| ConstData::Expr { op, flags, operands: operands.into() }))
    }
}

fn integer(text: &str) -> Option<u128> {
    if let Some(digits) = text.strip_prefix("u0x") {
        return u128::from_str_radix(digits, 16).ok();
    }
    if let Some(digits) = text.strip_prefix("s0x") {
        // The highest bit that is set is the sign.
        let bits = u128::from_str_radix(digits, 16).ok()?;
        return Some(sign_extend(bits, bits.checked_ilog2().unwrap_or(0) + 1) as u128);
    }
    // Nearly every literal fits 64 bits, which are much quicker to parse.
    if let Ok(number) = text.parse::<i64>() {
        return Some(number as u128);
    }
    if let Ok(number) = text.parse::<i128>() {
        return Some(number as u128);
    }
    text.parse().ok()
}
