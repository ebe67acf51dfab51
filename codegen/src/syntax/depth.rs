//! Bounds how deep a table nests, before a parser recurses into it.
//!
//! syn has no limit of its own. It recurses for a bracket, but also for each step of `- - - x`,
//! `|a| |b| x` or `A<A<A>>`. It reads `a + b + c` in a loop, but the tree is then as deep as the
//! chain is long, and whatever walks the tree recurses.
//!
//! So each token that can add a level has a cost, and the costs add up from the start of a
//! statement or of an item in a list. The sum never falls short of the real depth. For example,
//! in `f(a, -b + c)` the cost at `c` is that of the bracket, the `-` and the `+`.
//!
//! The TOML parser limits brackets, and the dots of one key, but the two multiply in
//! `{ a.b = { a.b = ... } }`. So they are counted together here.

use proc_macro2::{Span, TokenStream, TokenTree};
use toml_parser::lexer::TokenKind;

/// The cost of a token for which syn's parser may call itself.
const NESTING: usize = 8;
/// The cost of a token that only makes a chain longer, such as the `+` of `a + b`.
const CHAINING: usize = 1;
/// The greatest sum of costs. In a debug build, syn takes up to 50 KiB of stack for one level.
const MAX_COST: usize = 32 * NESTING;
/// The most brackets and dots that lead to a value of TOML.
pub(super) const MAX_TOML_DEPTH: usize = 32;

/// The keywords of Rust that an expression, a type or a pattern can follow.
const KEYWORDS: &[&str] = &[
    "as", "async", "become", "box", "break", "const", "dyn", "else", "extern", "fn", "for", "if",
    "impl", "in", "let", "loop", "match", "move", "mut", "ref", "return", "static", "try",
    "unsafe", "use", "where", "while", "yield",
];

/// The offset of the first token of a TOML text that is nested too deep, if there is one.
pub(super) fn too_deep_in_toml(text: &str) -> Option<usize> {
    // The depth just inside each open bracket.
    let mut open: Vec<usize> = Vec::new();
    // The dots of the latest key. They outlast its line, since its value may start on the next.
    let mut dots = 0;
    let mut line_has_dots = false;
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot if line_has_dots => dots += 1,
            TokenKind::Dot => {
                dots = 1;
                line_has_dots = true;
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                open.push(open.last().unwrap_or(&0) + dots + 1);
                dots = 0;
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                open.pop();
                dots = 0;
            }
            TokenKind::Newline if !open.is_empty() => line_has_dots = false,
            TokenKind::Newline | TokenKind::Comma => dots = 0,
            _ => continue,
        }
        if open.last().unwrap_or(&0) + dots > MAX_TOML_DEPTH {
            return Some(token.span().start());
        }
    }
    None
}

/// The first token of a formula that is nested too deep, if there is one.
pub(super) fn too_deep_in_formula(tokens: TokenStream) -> Option<Span> {
    check(tokens, 0).err()
}

/// What the token before the current one was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    /// A name, a literal or a closing bracket, so an operator after it is a binary one.
    Operand,
    Punct(char),
    /// The second `<` of two.
    Shift,
    Other,
}

/// Checks the tokens between a pair of brackets. `base` is the cost of getting there.
fn check(tokens: TokenStream, base: usize) -> Result<(), Span> {
    let mut cost = base;
    let mut previous = Previous::Other;
    // The commas of `A<B, C>` and `|a, b|` stand in no bracket, and must not undo the cost of what
    // leads up to them. This has the cost at each such list that may be open.
    let mut open_lists = Vec::new();

    for token in tokens {
        match &token {
            TokenTree::Literal(_) => {
                if previous == Previous::Shift {
                    // No type starts with a literal, so the two `<` opened no lists after all.
                    open_lists.truncate(open_lists.len() - 2);
                    cost -= 2 * NESTING - CHAINING;
                }
                previous = Previous::Operand;
            }
            TokenTree::Ident(name) if KEYWORDS.iter().any(|keyword| name == keyword) => {
                cost += NESTING;
                previous = Previous::Other;
            }
            TokenTree::Ident(_) => previous = Previous::Operand,
            TokenTree::Group(group) => {
                if cost + NESTING > MAX_COST {
                    return Err(group.span_open());
                }
                check(group.stream(), cost + NESTING)?;
                cost += CHAINING;
                previous = Previous::Operand;
            }
            TokenTree::Punct(punct) => {
                match (previous, punct.as_char()) {
                    // A statement ends, or an arm of a `match` starts.
                    (_, ';') | (Previous::Punct('='), '>') => {
                        open_lists.clear();
                        cost = base;
                    }
                    (_, ',') => cost = open_lists.last().copied().unwrap_or(base),
                    (Previous::Punct('-'), '>') => cost += NESTING,
                    (_, '>') => {
                        open_lists.pop();
                        cost += CHAINING;
                    }
                    (Previous::Operand, '+' | '-' | '*' | '/' | '%' | '^' | '&' | '|' | '.')
                    | (_, ':') => cost += CHAINING,
                    // An attribute or a label ends like an operand, but a closure can follow it.
                    (_, '<' | '|' | '#' | '\'') => {
                        cost += NESTING;
                        open_lists.push(cost);
                    }
                    _ => cost += NESTING,
                }
                previous = match (previous, punct.as_char()) {
                    (Previous::Punct('<'), '<') => Previous::Shift,
                    (_, character) => Previous::Punct(character),
                };
            }
        }
        if cost > MAX_COST {
            return Err(token.span());
        }
    }
    Ok(())
}
