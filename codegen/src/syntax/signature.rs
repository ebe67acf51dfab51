//! The syntax of signatures, such as `(a: [T; N], mask: Imm<i8>) -> T`. Names mean nothing yet.

use std::ops::Range;

use super::{Word, tokens};
use crate::mistake::{Checked, Context, Mistake, Span};

/// Ranges are bytes of the string's value; `Context::within` turns them into spans.
#[derive(Debug)]
pub(crate) struct SignatureSyntax {
    pub params: Vec<ParamSyntax>,
    pub result: TypeSyntax,
}

#[derive(Debug)]
pub(crate) struct ParamSyntax {
    pub name: String,
    pub range: Range<usize>,
    pub ty: TypeSyntax,
}

#[derive(Debug)]
pub(crate) struct TypeSyntax {
    pub kind: TypeKind,
    pub range: Range<usize>,
}

#[derive(Debug)]
pub(crate) enum TypeKind {
    /// `i32`, or `Imm<i8>` with its arguments.
    Named(String, Vec<TypeSyntax>),
    /// A length or an address space.
    Number(u64),
    /// `[element; length]`
    Vector(Box<TypeSyntax>, Box<TypeSyntax>),
    Tuple(Vec<TypeSyntax>),
}

impl TypeSyntax {
    /// The name, if the type is nothing more.
    pub fn plain_name(&self) -> Option<&str> {
        match &self.kind {
            TypeKind::Named(name, args) if args.is_empty() => Some(name),
            _ => None,
        }
    }

    /// `void`, or `()`.
    pub fn is_void(&self) -> bool {
        self.plain_name() == Some("void")
            || matches!(&self.kind, TypeKind::Tuple(fields) if fields.is_empty())
    }
}

/// Parses the signature of the entry called `owner`.
pub(crate) fn parse_signature(
    cx: &Context<'_>,
    owner: &str,
    text: &Word,
) -> Checked<SignatureSyntax> {
    let mut reader = Reader::new(cx, text, "signature")?;
    let params = reader.params()?;
    if reader.peek().is_empty() {
        return Err(Mistake::new(reader.here(), format!("`{owner}` has no result type"))
            .help("add `-> TYPE`, or `-> void` if it yields nothing"));
    }
    reader.expect("->")?;
    let result = reader.ty(0)?;
    reader.finish(SignatureSyntax { params, result })
}

/// Parses a struct's fields, which look like operands.
pub(crate) fn parse_fields(cx: &Context<'_>, text: &Word) -> Checked<Vec<ParamSyntax>> {
    let mut reader = Reader::new(cx, text, "list of fields")?;
    let fields = reader.params()?;
    reader.finish(fields)
}

/// Every op has a signature, and syn takes ten times as long over this small grammar.
#[derive(Clone, Copy)]
struct Reader<'r> {
    cx: &'r Context<'r>,
    text: &'r Word,
    what: &'static str,
    /// The end of the last token that was taken.
    taken: usize,
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

impl<'r> Reader<'r> {
    fn new(cx: &'r Context<'r>, text: &'r Word, what: &'static str) -> Checked<Self> {
        tokens::check_text(cx, text, what).map(|()| Self { cx, text, what, taken: 0 })
    }

    /// The bytes of the next token. At the end, it is empty.
    fn next_range(&self) -> Range<usize> {
        let mut rest = self.text[self.taken..].trim_ascii_start();
        while rest.starts_with("//") {
            rest = rest.split_once('\n').unwrap_or_default().1.trim_ascii_start();
        }
        let word = rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let length = match rest.chars().next() {
            None => return self.taken..self.taken,
            Some(_) if rest.starts_with("->") => 2,
            Some(first) => word.count().max(first.len_utf8()),
        };
        let start = self.text.len() - rest.len();
        start..start + length
    }

    fn peek(&self) -> &'r str {
        &self.text[self.next_range()]
    }

    fn take(&mut self) -> Range<usize> {
        let range = self.next_range();
        self.taken = range.end;
        range
    }

    fn eat(&mut self, token: &str) -> bool {
        let range = self.next_range();
        let found = self.text[range.clone()] == *token;
        self.taken = if found { range.end } else { self.taken };
        found
    }

    fn here(&self) -> Span {
        self.cx.within(self.text, self.next_range())
    }

    fn mistake(&self, message: &str) -> Mistake {
        Mistake::new(self.here(), format!("in the {}: {message}", self.what))
    }

    fn expect(&mut self, token: &str) -> Checked<()> {
        if self.eat(token) { Ok(()) } else { Err(self.mistake(&format!("expected `{token}`"))) }
    }

    fn finish<T>(self, parsed: T) -> Checked<T> {
        if self.peek().is_empty() { Ok(parsed) } else { Err(self.mistake("unexpected token")) }
    }

    /// Whether a name and a colon come next.
    fn sees_param(mut self) -> bool {
        is_name(&self.text[self.take()]) && self.eat(":")
    }

    /// The items up to a closing parenthesis.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(")") {
            items.push(item(self)?);
            if self.peek() != ")" {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    fn params(&mut self) -> Checked<Vec<ParamSyntax>> {
        if !self.eat("(") {
            return Err(self.mistake("expected a list in parentheses first, such as `(x: i32)`"));
        }
        self.list(|reader| {
            if !reader.sees_param() {
                return Err(reader.mistake("expected a name and its type, such as `x: i32`"));
            }
            let range = reader.take();
            reader.take();
            Ok(ParamSyntax { name: reader.text[range.clone()].into(), range, ty: reader.ty(0)? })
        })
    }

    fn ty(&mut self, depth: usize) -> Checked<TypeSyntax> {
        let (start, token) = (self.next_range().start, self.peek());
        let kind = if depth == tokens::MAX_BRACKETS {
            return Err(self.mistake(&format!("types nest more than {depth} deep")));
        } else if self.eat("[") {
            let (element, (), length) =
                (self.ty(depth + 1)?, self.expect(";")?, self.ty(depth + 1)?);
            self.expect("]")?;
            TypeKind::Vector(element.into(), length.into())
        } else if self.eat("(") {
            TypeKind::Tuple(self.list(|reader| reader.ty(depth + 1))?)
        } else if is_name(token) {
            self.take();
            TypeKind::Named(token.into(), self.arguments(depth + 1)?)
        } else {
            let number = token.parse().map_err(|_| self.mistake("expected a type"))?;
            self.take();
            TypeKind::Number(number)
        };
        Ok(TypeSyntax { kind, range: start..self.taken })
    }

    fn arguments(&mut self, depth: usize) -> Checked<Vec<TypeSyntax>> {
        let (opening, mut arguments) = (*self, Vec::new());
        let mut more = self.eat("<");
        while more {
            arguments.push(self.ty(depth)?);
            // A name with a colon is the next operand, not another argument.
            more = self.eat(",");
            let is_unclosed = if more { self.sees_param() } else { !self.eat(">") };
            if is_unclosed {
                return Err(opening.mistake("this `<` is not closed"));
            }
        }
        Ok(arguments)
    }
}
