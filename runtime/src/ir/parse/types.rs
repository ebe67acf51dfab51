//! Types. A named type that is used before its definition is parsed on the spot.

use rustc_hash::FxHashMap;

use super::ahead::CodeFilter;
use super::scanner::{Name, Result};
use super::{Parser, limits};
use crate::ir::{FloatKind, Text, Type, TypeData};

#[derive(Clone, Copy)]
enum Definition {
    /// The definition that starts at this offset is not parsed yet.
    At(usize),
    Parsing,
    /// The type, and where its definition starts and ends.
    Parsed(Type, usize, usize),
}

#[derive(Default)]
pub(super) struct NamedTypes<'a> {
    definitions: FxHashMap<Text<'a>, Definition>,
    searched: bool,
}

/// Whether a type can start with this word.
pub(super) fn is_type_word(word: &str) -> bool {
    matches!(word, "void" | "ptr" | "label" | "metadata" | "token" | "target")
        || FloatKind::from_name(word).is_some()
        || integer_width(word).is_some()
}

/// A byte type such as `b32` is read as the integer of its width, which can do all that it can.
fn integer_width(word: &str) -> Option<u64> {
    word.strip_prefix(['i', 'b']).filter(|digits| !digits.starts_with('-'))?.parse().ok()
}

impl<'a> Parser<'_, 'a> {
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let ty = self.plain_type()?;
        match self.scanner.peek() {
            b'(' | b'*' | b'a' => self.type_suffixes(ty),
            _ => Ok(ty),
        }
    }

    fn type_suffixes(&mut self, mut ty: Type) -> Result<Type> {
        loop {
            let start = self.scanner.at;
            ty = match self.scanner.peek() {
                b'(' => self.nested(|parser| parser.function_type(ty, start))?,
                // LLVM still reads a typed pointer, as `ptr`.
                b'*' => {
                    self.scanner.expect(b'*')?;
                    self.last_pointee = Some(ty);
                    Type::PTR
                }
                b'a' if self.scanner.at_word("addrspace") => {
                    let space = self.address_space()?;
                    self.scanner.expect(b'*')?;
                    self.last_pointee = Some(ty);
                    self.intern(TypeData::Ptr(space), start)?
                }
                _ => return Ok(ty),
            };
        }
    }

    /// A type that a value can have, and its `T` if it is written as `T*`.
    pub(super) fn type_and_pointee(&mut self) -> Result<(Type, Option<Type>)> {
        self.last_pointee = None;
        let ty = self.value_type()?;
        let is_pointer = matches!(self.module.types[ty], TypeData::Ptr(_));
        Ok((ty, if is_pointer { self.last_pointee } else { None }))
    }

    /// A type that a value can have.
    #[inline]
    pub(super) fn value_type(&mut self) -> Result<Type> {
        let start = self.scanner.at;
        let ty = self.ty()?;
        if matches!(self.module.types[ty], TypeData::Void | TypeData::Function { .. }) {
            let message = format!("no value has the type `{}`", self.spelling(ty));
            return Err(self.scanner.error_since(start, message));
        }
        Ok(ty)
    }

    /// A type such as `<4 x float>`. These repeat often, so they are cached by their text up to the
    /// first `close`.
    fn bracketed_type(
        &mut self,
        close: u8,
        parse: impl FnOnce(&mut Self) -> Result<Type>,
    ) -> Result<Type> {
        let start = self.scanner.at;
        let spelling = self.scanner.text_through(close);
        if let Some(&ty) = self.spelt_types.get(spelling) {
            self.scanner.advance_to(start + spelling.len());
            return Ok(ty);
        }
        let ty = self.nested(parse)?;
        if self.scanner.last_end == start + spelling.len() && self.spelt_types.len() < limits::TYPES
        {
            self.spelt_types.insert(spelling, ty);
        }
        Ok(ty)
    }

    fn plain_type(&mut self) -> Result<Type> {
        let start = self.scanner.at;
        match self.scanner.peek() {
            b'%' => {
                let name = self.scanner.sigil_name()?;
                return self.named_type(name);
            }
            b'<' => return self.bracketed_type(b'>', |parser| parser.compound_type(None)),
            b'[' => return self.bracketed_type(b']', |parser| parser.compound_type(None)),
            b'{' => return self.bracketed_type(b'}', |parser| parser.compound_type(None)),
            b't' if self.scanner.at_word("target") => {
                return self.bracketed_type(b')', Self::target_type);
            }
            _ => {}
        }
        let word = self.scanner.word();
        let common = match word {
            "float" => Type::F32,
            "i32" => Type::I32,
            "i1" => Type::I1,
            "i64" => Type::I64,
            "void" => Type::VOID,
            "label" => Type::LABEL,
            "metadata" => Type::METADATA,
            _ if !is_type_word(word) => return Err(self.scanner.expected("a type")),
            _ => {
                self.scanner.skip(word);
                return self.rarer_type(word, start);
            }
        };
        self.scanner.skip(word);
        Ok(common)
    }

    fn rarer_type(&mut self, word: &str, start: usize) -> Result<Type> {
        let data = match (word, integer_width(word)) {
            ("ptr", _) => match self.address_space()? {
                0 => return Ok(Type::PTR),
                space => TypeData::Ptr(space),
            },
            (_, Some(bits @ 1..=limits::INTEGER_BITS)) => TypeData::Int(bits as u32),
            (_, Some(_)) => {
                let message = format!("an integer has from 1 to {} bits", limits::INTEGER_BITS);
                return Err(self.scanner.error_since(start, message));
            }
            _ => FloatKind::from_name(word).map_or(TypeData::Token, TypeData::Float),
        };
        self.intern(data, start)
    }

    /// `addrspace(N)` if it comes next, or else 0.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.scanner.eat_word("addrspace") {
            return Ok(0);
        }
        self.scanner.expect(b'(')?;
        let space = self.scanner.number()?;
        self.scanner.expect(b')')?;
        Ok(space)
    }

    pub(super) fn intern(&mut self, data: TypeData<'a>, start: usize) -> Result<Type> {
        let known = self.module.types.all().len();
        let ty = self.module.types.intern(data);
        if self.module.types.depth(ty) > limits::NESTING {
            return Err(self.too_deep(start));
        }
        if self.module.types.all().len() > known {
            self.type_text_bytes += self.spelling(ty).len();
            self.check_count(known, limits::TYPES, "types")?;
            self.check_count(self.type_text_bytes, limits::TYPE_TEXT_BYTES, "bytes of types")?;
        }
        Ok(ty)
    }

    fn member_type(&mut self) -> Result<Type> {
        let start = self.scanner.at;
        let ty = self.value_type()?;
        if matches!(self.module.types[ty], TypeData::Label | TypeData::Metadata | TypeData::Token) {
            let message = format!("`{}` cannot be part of another type", self.spelling(ty));
            return Err(self.scanner.error_since(start, message));
        }
        Ok(ty)
    }

    /// A vector, an array, or a struct, which gets `name`.
    fn compound_type(&mut self, name: Option<Text<'a>>) -> Result<Type> {
        let start = self.scanner.at;
        let angled = self.scanner.eat(b'<');
        let data = if self.scanner.eat(b'{') {
            let fields = self.collect_list(b'}', Self::member_type)?;
            TypeData::Struct { name, fields: fields.into(), packed: angled }
        } else if angled {
            let (len, element) = self.length_and_element()?;
            self.vector_type(element, len, start)?
        } else {
            self.scanner.expect(b'[')?;
            let (len, element) = self.length_and_element()?;
            self.scanner.expect(b']')?;
            TypeData::Array { element, len }
        };
        if angled {
            self.scanner.expect(b'>')?;
        }
        self.intern(data, start)
    }

    fn length_and_element(&mut self) -> Result<(u64, Type)> {
        let len = self.scanner.number()?;
        self.scanner.expect_word("x")?;
        Ok((len, self.member_type()?))
    }

    fn vector_type(&self, element: Type, len: u64, start: usize) -> Result<TypeData<'a>> {
        use TypeData::{Float, Int, Ptr};
        let message = if !(1..=limits::VECTOR_LANES).contains(&len) {
            format!("a vector of {len} lanes is outside the limit of 1 to {}", limits::VECTOR_LANES)
        } else if !matches!(self.module.types[element], Int(_) | Float(_) | Ptr(_)) {
            format!("a vector cannot hold `{}`", self.spelling(element))
        } else {
            return Ok(TypeData::Vector { element, len: len as u32 });
        };
        Err(self.scanner.error_since(start, message))
    }

    fn target_type(&mut self) -> Result<Type> {
        let start = self.scanner.at;
        self.scanner.expect_word("target")?;
        self.scanner.expect(b'(')?;
        let name = self.scanner.canonical_string()?;
        let mut types = Vec::new();
        let mut ints = Vec::new();
        while self.scanner.eat(b',') {
            if self.scanner.peek().is_ascii_digit() || !ints.is_empty() {
                ints.push(self.scanner.number()?);
            } else {
                types.push(self.ty()?);
            }
        }
        self.scanner.expect(b')')?;
        self.intern(TypeData::Target { name, types: types.into(), ints: ints.into() }, start)
    }

    fn function_type(&mut self, result: Type, start: usize) -> Result<Type> {
        self.scanner.expect(b'(')?;
        let mut params = Vec::new();
        let mut variadic = false;
        self.list(b')', |parser| {
            variadic = parser.scanner.eat_word("...");
            if !variadic {
                params.push(parser.value_type()?);
            }
            Ok(())
        })?;
        self.intern(TypeData::Function { result, params: params.into(), variadic }, start)
    }

    fn named_type(&mut self, name: Name<'a>) -> Result<Type> {
        let key = name.canonical();
        if !self.named_types.definitions.contains_key(&key) {
            self.find_type_definitions();
        }
        let reason = match self.named_types.definitions.get(&key) {
            Some(&Definition::Parsed(ty, ..)) => return Ok(ty),
            Some(&Definition::At(start)) => {
                self.elsewhere(start, |parser| parser.nested(Self::type_definition))?;
                return self.named_type(name);
            }
            Some(Definition::Parsing) => "contains itself",
            None => "is not defined",
        };
        Err(self.scanner.error(name.range(), format!("the type `%{}` {reason}", name.text)))
    }

    /// Notes each line that starts with `%name = type`.
    fn find_type_definitions(&mut self) {
        if self.named_types.searched {
            return;
        }
        self.named_types.searched = true;
        let mut filter = CodeFilter::new(self.scanner.text);
        let mut start = 0;
        for line in self.scanner.text.split('\n') {
            let item = line.trim_ascii_start();
            if item.starts_with('%') && item.contains("type") && filter.is_code(start) {
                let mut scanner = super::Scanner { text: item, at: 0, ..self.scanner };
                if let Ok(name) = scanner.sigil_name()
                    && scanner.eat(b'=')
                    && scanner.eat_word("type")
                {
                    let definition = Definition::At(start + line.len() - item.len());
                    self.named_types.definitions.entry(name.canonical()).or_insert(definition);
                }
            }
            start += line.len() + 1;
        }
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        let start = self.scanner.at;
        let name = self.scanner.sigil_name()?;
        let key = name.canonical();
        match self.named_types.definitions.get(&key) {
            Some(&Definition::Parsed(_, first, end)) if first == start => {
                self.scanner.advance_to(end);
                return Ok(());
            }
            Some(Definition::Parsed(..)) => {
                let message = format!("the type `%{}` is defined twice", name.text);
                return Err(self.scanner.error(name.range(), message));
            }
            _ => self.named_types.definitions.insert(key.clone(), Definition::Parsing),
        };
        self.scanner.expect(b'=')?;
        self.scanner.expect_word("type")?;
        let ty = if self.scanner.eat_word("opaque") {
            self.intern(TypeData::Opaque(key.clone()), start)?
        } else if matches!(self.scanner.peek(), b'{' | b'<') {
            self.compound_type(Some(key.clone()))?
        } else {
            self.ty()?
        };
        let parsed = Definition::Parsed(ty, start, self.scanner.last_end);
        self.named_types.definitions.insert(key, parsed);
        Ok(())
    }
}
