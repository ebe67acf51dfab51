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
    /// A stand-in for each value that is used but not defined yet, and its first use.
    awaited: FxHashMap<Key<'a>, (Value, Name<'a>)>,
    next_number: u32,
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn body(&mut self, global: Global, params: &[Option<Name<'a>>]) -> Result<Body> {
        let mut function = Function {
            body: Body::new(global),
            operands: Vec::new(),
            defined: FxHashMap::with_capacity_and_hasher(USUAL_NAMES, FxBuildHasher),
            awaited: FxHashMap::default(),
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
        match function.awaited.into_values().min_by_key(|(_, name)| name.span.start) {
            Some((_, name)) => {
                Err(self.scanner.error(name.range(), format!("`%{}` is not defined", name.text)))
            }
            None => Ok(function.body),
        }
    }

    /// Counts the lines up to a `}` that starts or ends one, if it is near. Growing a body
    /// step by step costs more, and leaves the heap full of holes.
    fn lines_in_body(&self) -> usize {
        let rest = &self.scanner.text.as_bytes()[self.scanner.at..];
        let near = &rest[..rest.len().min(USUAL_BYTES)];
        let ends = |&at: &usize| {
            matches!(near[..at].last(), Some(b'\n')) || near.get(at + 1) == Some(&b'\n')
        };
        let end = memchr::memchr_iter(b'}', near).find(ends);
        memchr::memchr_iter(b'\n', &near[..end.unwrap_or(0)]).count()
    }

    pub(super) fn at_label(&self) -> bool {
        match self.scanner.peek() {
            b'%' => false,
            b'"' => true,
            _ => self.scanner.byte(self.scanner.at + self.scanner.word().len()) == b':',
        }
    }

    fn block(&mut self, function: &mut Function<'a>) -> Result<()> {
        let name = self.at_label().then(|| self.scanner.name()).transpose()?;
        if name.is_some() {
            self.scanner.expect(b':')?;
        }
        let key = name.map_or(Key::Number(function.next_number), Key::from);
        let awaited = function.awaited.get(&key).and_then(|(value, _)| value.as_block());
        let block = awaited.map_or_else(|| self.new_block(function), Ok)?;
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
        let name = (self.scanner.peek() == b'%').then(|| self.scanner.sigil_name()).transpose()?;
        if name.is_some() {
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
        if let Some(name) = name.filter(|_| !is_new || !in_order) {
            let reason = if is_new { "is numbered out of order" } else { "is defined twice" };
            return Err(self.scanner.error(name.range(), format!("`%{}` {reason}", name.text)));
        }
        if !function.awaited.is_empty()
            && let Some((stand_in, first_use)) = function.awaited.remove(&key)
        {
            let used_as = self.module.type_of(&function.body, stand_in);
            self.check_type(function, first_use, value, used_as)?;
            if let Some(stand_in) = stand_in.as_inst() {
                function.body.replace(stand_in, value);
            }
        }
        if let Key::Number(number) = key {
            function.next_number = number.saturating_add(1);
        }
        Ok(name.filter(|name| name.number.is_none()).map_or_else(Span::default, |name| name.span))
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
        let (actual, ty) = (self.spelling(actual), self.spelling(ty));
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
        self.operand(function, ty).map(|()| ty)
    }

    fn local(&mut self, function: &mut Function<'a>, ty: Type) -> Result<Value> {
        let name = self.scanner.sigil_name()?;
        let key = Key::from(name);
        let awaited = || function.awaited.get(&key).map(|(stand_in, _)| stand_in);
        if let Some(&value) = function.defined.get(&key).or_else(awaited) {
            return self.check_type(function, name, value, ty).map(|()| value);
        }
        let stand_in = if ty == Type::LABEL {
            self.new_block(function)?.into()
        } else {
            self.count_instruction()?;
            let (flags, origin) = (Flags::NONE, Origin::default());
            function.body.create(InstData { op: Op::Unreachable, ty, flags, origin }, &[]).into()
        };
        function.awaited.insert(key, (stand_in, name));
        Ok(stand_in)
    }
}
