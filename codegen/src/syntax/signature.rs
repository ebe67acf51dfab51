//! The syntax of signatures, such as `(a: [T; N], mask: Imm<i8>) -> T`. Names mean nothing yet.

use std::ops::Range;

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitInt, Token, bracketed, parenthesized, token};

use super::{Word, tokens};
use crate::mistake::{Checked, Context, Mistake};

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
    let (params, result) = tokens::parse(cx, text, "signature", |input| {
        let params = params(input)?;
        if input.is_empty() {
            return Ok((params, None));
        }
        input.parse::<Token![->]>()?;
        Ok((params, Some(input.parse()?)))
    })?;
    let end = text.trim_end().len();
    let result = result.ok_or_else(|| {
        Mistake::new(cx.within(text, end..end), format!("`{owner}` has no result type"))
            .help("add `-> TYPE`, or `-> void` if it yields nothing")
    })?;
    Ok(SignatureSyntax { params, result })
}

/// Parses a struct's fields, which look like operands.
pub(crate) fn parse_fields(cx: &Context<'_>, text: &Word) -> Checked<Vec<ParamSyntax>> {
    tokens::parse(cx, text, "list of fields", params)
}

fn params(input: ParseStream<'_>) -> syn::Result<Vec<ParamSyntax>> {
    if !input.peek(token::Paren) {
        return Err(input.error("expected a list in parentheses first, such as `(x: i32)`"));
    }
    let list;
    parenthesized!(list in input);
    Ok(list.parse_terminated(ParamSyntax::parse, Token![,])?.into_iter().collect())
}

impl Parse for ParamSyntax {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if !input.peek(Ident::peek_any) || !input.peek2(Token![:]) {
            return Err(input.error("expected a name and its type, such as `x: i32`"));
        }
        // Rust's keywords are ordinary names here.
        let name = Ident::parse_any(input)?;
        input.parse::<Token![:]>()?;
        Ok(Self {
            name: name.unraw().to_string(),
            range: name.span().byte_range(),
            ty: input.parse()?,
        })
    }
}

impl Parse for TypeSyntax {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut range = input.span().byte_range();
        let inner;
        let kind = if input.peek(token::Bracket) {
            bracketed!(inner in input);
            let (element, _, length) =
                (inner.parse()?, inner.parse::<Token![;]>()?, inner.parse()?);
            TypeKind::Vector(element, length)
        } else if input.peek(token::Paren) {
            parenthesized!(inner in input);
            TypeKind::Tuple(inner.parse_terminated(Self::parse, Token![,])?.into_iter().collect())
        } else if input.peek(LitInt) {
            TypeKind::Number(input.parse::<LitInt>()?.base10_parse()?)
        } else if input.peek(Ident::peek_any) {
            let (name, mut args) = (Ident::parse_any(input)?.to_string(), Vec::new());
            if let Some(opening) = input.parse::<Option<Token![<]>>()? {
                args.push(input.parse()?);
                // A name with a colon is the next operand, not another argument.
                while input.peek(Token![,]) && !input.peek3(Token![:]) {
                    input.parse::<Token![,]>()?;
                    args.push(input.parse()?);
                }
                let unclosed = |_| syn::Error::new(opening.span, "this `<` is not closed");
                range.end = input.parse::<Token![>]>().map_err(unclosed)?.span.byte_range().end;
            }
            TypeKind::Named(name, args)
        } else {
            return Err(input.error("expected a type"));
        };
        Ok(Self { kind, range })
    }
}
