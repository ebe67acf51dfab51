//! The syntax of signatures, such as `(a: [T; N], mask: Imm<i8>) -> T`. Names mean nothing yet.

use std::ops::Range;

use super::{Word, tokens};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};

/// Ranges are bytes of the string's value; `Context::within` turns them into spans.
#[derive(Debug)]
pub(crate) struct SignatureSyntax<'t> {
    pub params: Vec<ParamSyntax<'t>>,
    pub result: TypeSyntax<'t>,
}

#[derive(Debug)]
pub(crate) struct ParamSyntax<'t> {
    pub name: &'t str,
    pub range: Range<usize>,
    pub ty: TypeSyntax<'t>,
    /// The name after `@`, and its place.
    pub role: Option<(&'t str, Range<usize>)>,
}

#[derive(Debug)]
pub(crate) struct TypeSyntax<'t> {
    pub kind: TypeKind<'t>,
    pub range: Range<usize>,
}

#[derive(Debug)]
pub(crate) enum TypeKind<'t> {
    /// `i32`, or `Imm<i8>` with its arguments.
    Named(&'t str, Vec<TypeSyntax<'t>>),
    /// A length or an address space.
    Number(u64),
    /// `[element; length]`
    Vector(Box<TypeSyntax<'t>>, Box<TypeSyntax<'t>>),
    Tuple(Vec<TypeSyntax<'t>>),
    /// A length such as `rows * columns`, or `texture.offsets..` if it `allows_more`.
    Product {
        factors: Vec<FactorSyntax<'t>>,
        allows_more: bool,
    },
}

/// `2`, `rows` or `texture.offsets`
#[derive(Debug)]
pub(crate) struct FactorSyntax<'t> {
    pub word: &'t str,
    pub property: Option<&'t str>,
    pub range: Range<usize>,
}

impl<'t> TypeSyntax<'t> {
    /// The name, if the type is nothing more.
    pub fn plain_name(&self) -> Option<&'t str> {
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
pub(crate) fn parse_signature<'t>(
    cx: &Context<'_>,
    owner: &str,
    text: &'t Word,
) -> Checked<SignatureSyntax<'t>> {
    let mut parser = Parser::new(cx, text, "signature")?;
    let params = parser.params()?;
    if parser.peek().is_empty() {
        return Err(Diagnostic::new(parser.here(), format!("`{owner}` has no result type"))
            .help("add `-> TYPE`, or `-> void` if it yields nothing"));
    }
    parser.expect("->")?;
    let result = parser.ty(0)?;
    parser.finish(SignatureSyntax { params, result })
}

/// Parses a struct's fields, which look like operands.
pub(crate) fn parse_fields<'t>(cx: &Context<'_>, text: &'t Word) -> Checked<Vec<ParamSyntax<'t>>> {
    let mut parser = Parser::new(cx, text, "list of fields")?;
    let fields = parser.params()?;
    parser.finish(fields)
}

/// A recursive-descent parser. It is `Copy`, so looking ahead is reading from a copy.
///
/// Every op has a signature, and syn would take ten times as long over this small grammar.
#[derive(Clone, Copy)]
struct Parser<'c, 't> {
    cx: &'c Context<'c>,
    text: &'t Word,
    what: &'static str,
    /// The end of the last token that was taken.
    taken: usize,
    /// The next token, and where it starts. At the end, it is empty.
    next: (&'t str, usize),
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// The first token from byte `from` on, and where it starts.
fn token_at(text: &str, from: usize) -> (&str, usize) {
    let mut rest = text[from..].trim_ascii_start();
    while rest.starts_with("//") {
        rest = rest.split_once('\n').unwrap_or_default().1.trim_ascii_start();
    }
    let word = rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let length = match rest.chars().next() {
        None => return ("", from),
        Some(_) if rest.starts_with("->") || rest.starts_with("..") => 2,
        Some(first) => word.count().max(first.len_utf8()),
    };
    (&rest[..length], text.len() - rest.len())
}

impl<'c, 't> Parser<'c, 't> {
    fn new(cx: &'c Context<'c>, text: &'t Word, what: &'static str) -> Checked<Self> {
        tokens::check_text(cx, text, what)?;
        Ok(Self { cx, text, what, taken: 0, next: token_at(text, 0) })
    }

    fn next_range(&self) -> Range<usize> {
        let (token, start) = self.next;
        start..start + token.len()
    }

    fn peek(&self) -> &'t str {
        self.next.0
    }

    fn take(&mut self) -> &'t str {
        self.taken = self.next_range().end;
        let token = self.peek();
        self.next = token_at(self.text, self.taken);
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.take();
        }
        found
    }

    fn here(&self) -> Span {
        self.cx.within(self.text, self.next_range())
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::new(self.here(), format!("in the {}: {message}", self.what))
    }

    fn expect(&mut self, token: &str) -> Checked<()> {
        if self.eat(token) { Ok(()) } else { Err(self.error(&format!("expected `{token}`"))) }
    }

    fn finish<T>(self, parsed: T) -> Checked<T> {
        if self.peek().is_empty() { Ok(parsed) } else { Err(self.error("unexpected token")) }
    }

    /// Whether a name and a colon come next.
    fn is_at_param(mut self) -> bool {
        is_name(self.take()) && self.peek() == ":"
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

    fn params(&mut self) -> Checked<Vec<ParamSyntax<'t>>> {
        if !self.eat("(") {
            return Err(self.error("expected a list in parentheses first, such as `(x: i32)`"));
        }
        self.list(|parser| {
            let start = *parser;
            let name = parser.take();
            if !is_name(name) || !parser.eat(":") {
                return Err(start.error("expected a name and its type, such as `x: i32`"));
            }
            let ty = parser.ty(0)?;
            let role = parser.role()?;
            Ok(ParamSyntax { name, range: start.next_range(), ty, role })
        })
    }

    fn role(&mut self) -> Checked<Option<(&'t str, Range<usize>)>> {
        if !self.eat("@") {
            return Ok(None);
        }
        if !is_name(self.peek()) {
            return Err(self.error("expected a role, such as `@coordinate`"));
        }
        let range = self.next_range();
        Ok(Some((self.take(), range)))
    }

    fn ty(&mut self, depth: usize) -> Checked<TypeSyntax<'t>> {
        if depth == tokens::MAX_BRACKETS {
            return Err(self.error(&format!("types nest more than {depth} deep")));
        }
        let start = self.next_range().start;
        let token = self.peek();
        let kind = if self.eat("[") {
            let element = self.ty(depth + 1)?;
            self.expect(";")?;
            let length = if self.is_at_product() { self.product()? } else { self.ty(depth + 1)? };
            self.expect("]")?;
            TypeKind::Vector(element.into(), length.into())
        } else if self.eat("(") {
            TypeKind::Tuple(self.list(|parser| parser.ty(depth + 1))?)
        } else if is_name(token) {
            self.take();
            TypeKind::Named(token, self.arguments(depth + 1)?)
        } else {
            let number = token.parse().map_err(|_| self.error("expected a type"))?;
            self.take();
            TypeKind::Number(number)
        };
        Ok(TypeSyntax { kind, range: start..self.taken })
    }

    /// Whether a length that depends on other operands comes next.
    fn is_at_product(mut self) -> bool {
        self.take();
        matches!(self.peek(), "." | "*" | "..")
    }

    fn product(&mut self) -> Checked<TypeSyntax<'t>> {
        let start = self.next_range().start;
        let mut factors = vec![self.factor()?];
        while self.eat("*") {
            factors.push(self.factor()?);
        }
        let allows_more = self.eat("..");
        let kind = TypeKind::Product { factors, allows_more };
        Ok(TypeSyntax { kind, range: start..self.taken })
    }

    fn factor(&mut self) -> Checked<FactorSyntax<'t>> {
        let start = self.next_range().start;
        if !is_name(self.peek()) && self.peek().parse::<u64>().is_err() {
            return Err(self.error("expected a number, or the name of an operand"));
        }
        let word = self.take();
        let mut property = None;
        if self.eat(".") {
            if !is_name(self.peek()) {
                return Err(self.error("expected a property, such as `coordinates`"));
            }
            property = Some(self.take());
        }
        Ok(FactorSyntax { word, property, range: start..self.taken })
    }

    /// The types in `<..>`, if that comes next.
    fn arguments(&mut self, depth: usize) -> Checked<Vec<TypeSyntax<'t>>> {
        let opening = *self;
        let mut arguments = Vec::new();
        if !self.eat("<") {
            return Ok(arguments);
        }
        loop {
            arguments.push(self.ty(depth)?);
            if self.eat(">") {
                return Ok(arguments);
            }
            // A name with a colon is the next operand, not another argument.
            if !self.eat(",") || self.is_at_param() {
                return Err(opening.error("this `<` is not closed"));
            }
        }
    }
}
