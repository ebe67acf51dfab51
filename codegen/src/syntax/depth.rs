//! Bounds how deep a formula or a condition nests, before syn parses it.
//!
//! syn has no limit of its own. It recurses for a bracket, but also for each step of `- - - x`,
//! `|a| |b| x` or `A<A<A>>`. It reads `a + b + c` in a loop, but the tree is then as deep as the
//! chain is long, and whatever walks the tree recurses.
//!
//! So each token that can add a level has a cost, and the costs add up from the start of a
//! statement or of an item in a list. The sum never falls short of the real depth. For example,
//! in `f(a, -b + c)` the cost at `c` is that of the bracket, the `-` and the `+`.

use proc_macro2::{Span, TokenStream, TokenTree};

/// The cost of a token for which syn's parser may call itself.
const NESTING: usize = 4;
/// The cost of a token that only makes a chain longer, such as the `+` of `a + b`.
const CHAINING: usize = 1;
/// The greatest sum of costs. A debug build then needs less than 2 MiB of stack.
const MAX_COST: usize = 64 * NESTING;

/// The keywords of Rust that an expression, a type or a pattern can follow.
const KEYWORDS: &[&str] = &[
    "as", "async", "become", "box", "break", "const", "dyn", "else", "extern", "fn", "for", "if",
    "impl", "in", "let", "loop", "match", "move", "mut", "ref", "return", "static", "try",
    "unsafe", "use", "where", "while", "yield",
];

/// The first token that is nested too deep, if there is one.
pub(super) fn too_deep(tokens: TokenStream) -> Option<Span> {
    check(tokens, 0).err()
}

/// What the token before the current one was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    /// A name, a literal or a closing bracket, so an operator after it is a binary one.
    Operand,
    Punct(char),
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
            TokenTree::Literal(_) => previous = Previous::Operand,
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
                previous = Previous::Punct(punct.as_char());
            }
        }
        if cost > MAX_COST {
            return Err(token.span());
        }
    }
    Ok(())
}
