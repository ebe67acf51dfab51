//! A function's blocks, and the names of its values.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::scanner::{Name, Result};
use super::{Parser, limits};
use crate::ir::{Block, Body, Flags, Global, InstData, Op, Origin, Span, Text, Type, Value};

/// The bytes within which most functions end.
const USUAL_BYTES: usize = 1 << 16;
/// The names that a function's table has room for at first.
const USUAL_NAMES: usize = 200;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key<'a> {
    Name(Text<'a>),
    Number(u32),
}

impl<'a> From<Name<'a>> for Key<'a> {
    fn from(name: Name<'a>) -> Self {
        name.number.map_or_else(|| Self::Name(name.canonical()), Self::Number)
    }
}

/// The function that is being parsed.
pub(super) struct Function<'a> {
    pub body: Body,
    /// The operands of the instruction that is being parsed.
    pub operands: Vec<Value>,
    defined: FxHashMap<Key<'a>, Value>,
    /// A placeholder for each value that is used but not defined yet, and its first use.
    forward_refs: FxHashMap<Key<'a>, (Value, Name<'a>)>,
    next_number: u32,
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn body(&mut self, global: Global, params: &[Option<Name<'a>>]) -> Result<Body> {
        let mut function = Function {
            body: Body::new(global),
            operands: Vec::new(),
            defined: FxHashMap::with_capacity_and_hasher(USUAL_NAMES, FxBuildHasher),
            forward_refs: FxHashMap::default(),
            next_number: 0,
        };
        for (index, &name) in params.iter().enumerate() {
            let span = self.define(&mut function, name, Value::param(index))?;
            function.body.param_names.push(span);
        }
        function.body.reserve_like(self.lines_in_body());
        self.scanner.expect(b'{')?;
        self.block(&mut function)?;
        while !self.scanner.eat(b'}') {
            if !self.eat_use_list_order()? {
                self.block(&mut function)?;
            }
        }
        match function.forward_refs.into_values().min_by_key(|(_, name)| name.span.start) {
            Some((_, name)) => {
                Err(self.scanner.error(name.range(), format!("`%{}` is not defined", name.text)))
            }
            None => Ok(function.body),
        }
    }

    /// Estimates the size of the body that comes next, or gives 0 if its end is far. Reserving that
    /// much is quicker than growing step by step, and fragments the heap less.
    fn lines_in_body(&self) -> usize {
        let rest = &self.scanner.text.as_bytes()[self.scanner.at..];
        let near = &rest[..rest.len().min(USUAL_BYTES)];
        let closes_body =
            |&at: &usize| near[..at].ends_with(b"\n") || near[at + 1..].starts_with(b"\n");
        match memchr::memchr_iter(b'}', near).find(closes_body) {
            Some(end) => memchr::memchr_iter(b'\n', &near[..end]).count(),
            None => 0,
        }
    }

    pub(super) fn at_label(&self) -> bool {
        match self.scanner.peek() {
            b'%' => false,
            b'"' => true,
            _ => self.scanner.byte(self.scanner.at + self.scanner.word().len()) == b':',
        }
    }

    fn block(&mut self, function: &mut Function<'a>) -> Result<()> {
        let mut name = None;
        if self.at_label() {
            name = Some(self.scanner.name()?);
            self.scanner.expect(b':')?;
        }
        let key = name.map_or(Key::Number(function.next_number), Key::from);
        let block = match function.forward_refs.get(&key).and_then(|(value, _)| value.as_block()) {
            Some(block) => block,
            None => self.new_block(function)?,
        };
        let span = self.define(function, name, block.into())?;
        function.body.place_block(block, span);
        while function.body.terminator(block).is_none() {
            if self.scanner.peek() == b'}' || self.at_label() {
                let at = self.scanner.at;
                let message = "the block before this ends without `ret`, `br` or the like";
                return Err(self.scanner.error(at..at + 1, message));
            }
            self.statement(function, block)?;
        }
        Ok(())
    }

    fn new_block(&self, function: &mut Function<'a>) -> Result<Block> {
        self.check_count(function.body.block_capacity(), limits::BLOCKS, "blocks in a function")?;
        Ok(function.body.reserve_block())
    }

    fn statement(&mut self, function: &mut Function<'a>, block: Block) -> Result<()> {
        let start = self.scanner.at;
        let mut name = None;
        if self.scanner.peek() == b'%' {
            name = Some(self.scanner.sigil_name()?);
            self.scanner.expect(b'=')?;
        }
        let inst = self.instruction(function, block, start)?;
        if function.body[inst].ty != Type::VOID {
            let span = self.define(function, name, inst.into())?;
            if !span.is_empty() {
                function.body.names[inst] = span;
            }
        } else if let Some(name) = name {
            return Err(self.scanner.error(name.range(), "this instruction has no result to name"));
        }
        self.count_instruction()
    }

    fn count_instruction(&mut self) -> Result<()> {
        self.instructions += 1;
        self.check_count(self.instructions, limits::INSTRUCTIONS, "instructions")
    }

    /// Gives a value its name or the next number. Returns the name, if it is no number.
    fn define(
        &self,
        function: &mut Function<'a>,
        name: Option<Name<'a>>,
        value: Value,
    ) -> Result<Span> {
        let key = name.map_or(Key::Number(function.next_number), Key::from);
        let in_order = !matches!(key, Key::Number(number) if number < function.next_number);
        let is_new = function.defined.insert(key.clone(), value).is_none();
        if let Some(name) = name
            && !(is_new && in_order)
        {
            let reason = if is_new { "is numbered out of order" } else { "is defined twice" };
            return Err(self.scanner.error(name.range(), format!("`%{}` {reason}", name.text)));
        }
        if !function.forward_refs.is_empty()
            && let Some((placeholder, first_use)) = function.forward_refs.remove(&key)
        {
            let used_as = self.module.type_of(&function.body, placeholder);
            self.check_type(function, first_use, value, used_as)?;
            if let Some(placeholder) = placeholder.as_inst() {
                function.body.replace(placeholder, value);
            }
        }
        if let Key::Number(number) = key {
            function.next_number = number.saturating_add(1);
        }
        Ok(match name {
            Some(Name { number: None, span, .. }) => span,
            _ => Span::default(),
        })
    }

    fn check_type(
        &self,
        function: &Function<'a>,
        name: Name<'a>,
        value: Value,
        ty: Type,
    ) -> Result<()> {
        let actual = self.module.type_of(&function.body, value);
        if actual == ty {
            return Ok(());
        }
        let actual = self.spelling(actual);
        let ty = self.spelling(ty);
        let message = format!("`%{}` has type `{actual}`, but is used as `{ty}`", name.text);
        Err(self.scanner.error(name.range(), message))
    }

    /// Parses a value of type `ty` and adds it to the operands.
    pub(super) fn operand(&mut self, function: &mut Function<'a>, ty: Type) -> Result<()> {
        let value = match self.scanner.peek() {
            _ if ty == Type::METADATA => self.metadata()?.into(),
            b'%' => self.local(function, ty)?,
            _ => self.constant(ty)?,
        };
        function.operands.push(value);
        Ok(())
    }

    /// Parses a type and a value, adds the value to the operands, and returns the type.
    pub(super) fn typed_operand(&mut self, function: &mut Function<'a>) -> Result<Type> {
        let ty = self.value_type()?;
        self.operand(function, ty)?;
        Ok(ty)
    }

    fn local(&mut self, function: &mut Function<'a>, ty: Type) -> Result<Value> {
        let name = self.scanner.sigil_name()?;
        let key = Key::from(name);
        let placeholder = || function.forward_refs.get(&key).map(|(placeholder, _)| placeholder);
        if let Some(&value) = function.defined.get(&key).or_else(placeholder) {
            self.check_type(function, name, value, ty)?;
            return Ok(value);
        }
        let placeholder = if ty == Type::LABEL {
            self.new_block(function)?.into()
        } else {
            self.count_instruction()?;
            let data =
                InstData { op: Op::Unreachable, ty, flags: Flags::NONE, origin: Origin::default() };
            function.body.create(data, &[]).into()
        };
        function.forward_refs.insert(key, (placeholder, name));
        Ok(placeholder)
    }
}
