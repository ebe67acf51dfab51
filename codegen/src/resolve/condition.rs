//! Compiles a condition, such as `version >= "1.7" || within(@offset, -8, 7)`, into terms.
//!
//! A condition has the syntax of a Rust expression, apart from the `@` before a role.

use std::ops::Range;

use dxtab_table::model::{
    Blank, Condition, Fact, Message, Op, OperandTest, Operands, Role, Term, TermId, TermOperator,
};
use dxtab_table::{Stage, StageSet};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, Lit, UnOp};

use super::scope::{Scope, sorted};
use super::{enums, sets};
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::{Located, Word, tokens};

/// The deepest nesting of terms, which bounds how deep the evaluator recurses.
const MAX_DEPTH: usize = 64;
const FUNCTIONS: [&str; 5] = ["defined", "first", "in_stage", "is", "within"];

/// The type of a term.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TermType {
    Bool,
    Number,
    Version,
    Kind,
}

impl TermType {
    fn description(self) -> &'static str {
        match self {
            Self::Bool => "a condition",
            Self::Number => "a number",
            Self::Version => "a version such as \"1.7\"",
            Self::Kind => "a kind of resource",
        }
    }
}

/// What conditions are compiled against.
#[derive(Clone, Copy)]
pub(super) struct Compiler<'c> {
    pub cx: &'c Context<'c>,
    pub scope: &'c Scope<'c>,
    /// `None` for a condition that ops share, which can only use roles.
    pub op: Option<&'c Op>,
}

impl Compiler<'_> {
    pub fn condition(self, text: &Word) -> Checked<Condition> {
        let (condition, ty) = self.expression(text)?;
        if ty != TermType::Bool {
            return Err(wrong_type(text.span, TermType::Bool, ty));
        }
        Ok(condition)
    }

    pub fn message(self, text: &Word) -> Checked<Message> {
        let mut blanks = Vec::new();
        let mut start = 0;
        while let Some(distance) = text[start..].find('{') {
            start += distance + 1;
            let Some(length) = text[start..].find('}') else {
                let span = self.cx.within(text, start - 1..start);
                return Err(Diagnostic::new(span, "this `{` is not closed"));
            };
            let range = start..start + length;
            let value = text[range.clone()].to_owned();
            blanks.push(self.blank(&Located { value, span: self.cx.within(text, range) })?);
            start += length;
        }
        Ok(Message { text: text.to_text(), blanks: blanks.into() })
    }

    fn blank(self, text: &Word) -> Checked<Blank> {
        Ok(match text.as_str() {
            "name" => Blank::Name,
            "stage" => Blank::Stage,
            _ => match self.expression(text)? {
                (value, TermType::Kind) => Blank::Kind(value),
                (value, TermType::Version) => Blank::Model(value),
                (value, TermType::Number | TermType::Bool) => Blank::Number(value),
            },
        })
    }

    fn expression(self, text: &Word) -> Checked<(Condition, TermType)> {
        // No operand's name starts with `_`, so syn can read a role as such a name.
        let for_syn = Located { value: text.replace('@', "_"), span: text.span };
        let syntax: Expr = tokens::parse(self.cx, &for_syn, "condition", |input| input.parse())?;
        let mut builder = Builder { compiler: self, text, terms: Vec::new() };
        let (_, ty) = builder.expression(&syntax, 0)?;
        let text = super::op::one_line(text).into();
        Ok((Condition { text, terms: builder.terms.into() }, ty))
    }
}

/// The roles that a condition uses, each with the number of operands that must have it.
pub(super) fn roles_of(condition: &Condition) -> impl Iterator<Item = (Role, usize)> {
    condition.terms.iter().filter_map(|term| {
        let (Term::Value(operands)
        | Term::Fact(operands, _)
        | Term::IsKind(operands, _)
        | Term::Test(_, operands)
        | Term::Defined(operands)
        | Term::Within(operands, ..)) = term
        else {
            return None;
        };
        match *operands {
            Operands::WithRole(role) => Some((role, 1)),
            Operands::NthWithRole(role, position) => Some((role, usize::from(position) + 1)),
            Operands::All | Operands::At(_) => None,
        }
    })
}

fn wrong_type(span: Span, wanted: TermType, found: TermType) -> Diagnostic {
    Diagnostic::new(
        span,
        format!("expected {}, found {}", wanted.description(), found.description()),
    )
}

/// The state of compiling one condition. Each method returns a term with its type.
struct Builder<'c> {
    compiler: Compiler<'c>,
    text: &'c Word,
    terms: Vec<Term>,
}

impl<'c> Builder<'c> {
    fn expect(&mut self, syntax: &Expr, wanted: TermType, depth: usize) -> Checked<TermId> {
        let (id, ty) = self.expression(syntax, depth)?;
        if ty != wanted {
            return Err(wrong_type(self.span(syntax), wanted, ty));
        }
        Ok(id)
    }

    fn expression(&mut self, syntax: &Expr, depth: usize) -> Checked<(TermId, TermType)> {
        if depth == MAX_DEPTH {
            let message = format!("a condition nests at most {MAX_DEPTH} deep");
            return Err(self.text.error(message));
        }
        let depth = depth + 1;
        let (term, ty) = match syntax {
            Expr::Paren(inner) => return self.expression(&inner.expr, depth),
            Expr::Lit(literal) => self.literal(&literal.lit)?,
            Expr::Unary(unary) => match (&unary.op, &*unary.expr) {
                (UnOp::Not(_), inner) => {
                    (Term::Not(self.expect(inner, TermType::Bool, depth)?), TermType::Bool)
                }
                (UnOp::Neg(_), Expr::Lit(literal)) => match self.literal(&literal.lit)? {
                    (Term::Int(number), TermType::Number) => (Term::Int(-number), TermType::Number),
                    (Term::Float(number), _) => (Term::Float(-number), TermType::Number),
                    (_, ty) => return Err(wrong_type(self.span(literal), TermType::Number, ty)),
                },
                _ => return Err(self.unsupported(syntax)),
            },
            Expr::Binary(binary) => self.binary(binary, depth)?,
            Expr::Call(call) => self.call(call, depth)?,
            Expr::Field(field) => self.field(field)?,
            Expr::Path(path) if path.path.segments.len() == 2 => self.qualified(&path.path)?,
            Expr::Path(_) => match self.source(syntax) {
                "version" => (Term::Version, TermType::Version),
                "validator" => (Term::Validator, TermType::Version),
                "native_16_bit" => (Term::Native16Bit, TermType::Bool),
                _ => (Term::Value(self.operands(syntax)?), TermType::Number),
            },
            Expr::Index(_) => (Term::Value(self.operands(syntax)?), TermType::Number),
            _ => return Err(self.unsupported(syntax)),
        };
        self.terms.push(term);
        Ok(((self.terms.len() - 1) as TermId, ty))
    }

    fn literal(&self, literal: &Lit) -> Checked<(Term, TermType)> {
        let out_of_range = || self.error(literal, "this number is out of range");
        Ok(match literal {
            Lit::Bool(truth) => (Term::Bool(truth.value), TermType::Bool),
            Lit::Int(number) => {
                (Term::Int(number.base10_parse().map_err(|_| out_of_range())?), TermType::Number)
            }
            Lit::Float(number) => match number.base10_parse::<f64>() {
                Ok(number) if number.is_finite() => (Term::Float(number), TermType::Number),
                _ => return Err(out_of_range()),
            },
            Lit::Str(text) => {
                let version =
                    sets::version(self.compiler.scope, self.span(literal), &text.value())?;
                (Term::Int(version.minor().into()), TermType::Version)
            }
            _ => return Err(self.unsupported(literal)),
        })
    }

    fn binary(&mut self, binary: &syn::ExprBinary, depth: usize) -> Checked<(Term, TermType)> {
        use TermOperator::{And, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual, Or};
        let Some(operator) = TermOperator::from_name(&binary.op.to_token_stream().to_string())
        else {
            return Err(self.unsupported(&binary.op));
        };
        let (left, left_type) = self.expression(&binary.left, depth)?;
        let (wanted, result) = match operator {
            Or | And => (TermType::Bool, TermType::Bool),
            Equal | NotEqual => (left_type, TermType::Bool),
            Less | LessOrEqual | Greater | GreaterOrEqual if left_type == TermType::Version => {
                (TermType::Version, TermType::Bool)
            }
            Less | LessOrEqual | Greater | GreaterOrEqual => (TermType::Number, TermType::Bool),
            _ => (TermType::Number, TermType::Number),
        };
        if left_type != wanted {
            return Err(wrong_type(self.span(&binary.left), wanted, left_type));
        }
        let right = self.expect(&binary.right, wanted, depth)?;
        Ok((Term::Binary(operator, left, right), result))
    }

    fn call(&mut self, call: &syn::ExprCall, depth: usize) -> Checked<(Term, TermType)> {
        let name = self.source(&call.func);
        let arguments: Vec<&Expr> = call.args.iter().collect();
        if let (Some(test), [operands]) = (OperandTest::from_name(name), &arguments[..]) {
            return Ok((Term::Test(test, self.operands(operands)?), TermType::Bool));
        }
        Ok(match (name, &arguments[..]) {
            ("defined", [operands]) => (Term::Defined(self.operands(operands)?), TermType::Number),
            ("first", [count]) => {
                (Term::First(self.expect(count, TermType::Number, depth)?), TermType::Number)
            }
            ("within", [operands, low, high]) => {
                let operands = self.operands(operands)?;
                let low = self.expect(low, TermType::Number, depth)?;
                let high = self.expect(high, TermType::Number, depth)?;
                (Term::Within(operands, low, high), TermType::Bool)
            }
            ("is", [handle, kinds @ ..]) if !kinds.is_empty() => {
                let kinds = kinds.iter().map(|kind| self.kind(kind)).collect::<Checked<_>>()?;
                (Term::IsKind(self.handle(handle)?, kinds), TermType::Bool)
            }
            ("in_stage", [_, ..]) => {
                let mut stages = StageSet::NONE;
                for argument in arguments {
                    stages = stages.union(self.stages(argument)?);
                }
                (Term::InStage(stages), TermType::Bool)
            }
            _ if FUNCTIONS.contains(&name) || OperandTest::from_name(name).is_some() => {
                let message = format!("`{name}` cannot take {} arguments", arguments.len());
                return Err(self.error(call, message));
            }
            _ => {
                let known = OperandTest::ALL.iter().map(|test| test.name()).chain(FUNCTIONS);
                return Err(self.unknown(&call.func, "function", known));
            }
        })
    }

    fn field(&self, field: &syn::ExprField) -> Checked<(Term, TermType)> {
        let member = self.source(&field.member);
        match (self.source(&field.base), member) {
            ("threads", "x") => return Ok((Term::Threads(0), TermType::Number)),
            ("threads", "y") => return Ok((Term::Threads(1), TermType::Number)),
            ("threads", "z") => return Ok((Term::Threads(2), TermType::Number)),
            ("threads", _) => return Err(self.unknown(&field.member, "axis", ["x", "y", "z"])),
            ("result", "used") => return Ok((Term::UsedFields, TermType::Number)),
            _ => {}
        }
        let handle = self.handle(&field.base)?;
        let Some(fact) = Fact::from_name(member) else {
            let known = Fact::ALL.iter().map(|fact| fact.name());
            return Err(self.unknown(&field.member, "fact of a resource", known));
        };
        let ty = match fact {
            Fact::Kind => TermType::Kind,
            Fact::Coordinates | Fact::Offsets | Fact::Gradients | Fact::Dimensions => {
                TermType::Number
            }
            Fact::Components | Fact::ComponentBits | Fact::Format => TermType::Number,
            Fact::Samples | Fact::Feedback | Fact::Size => TermType::Number,
            _ => TermType::Bool,
        };
        Ok((Term::Fact(handle, fact), ty))
    }

    /// `T::BITS`, or the value of an enum.
    fn qualified(&self, path: &syn::Path) -> Checked<(Term, TermType)> {
        let Compiler { scope, op, .. } = self.compiler;
        let owner = self.source(&path.segments[0]);
        let member = self.source(&path.segments[1]);
        let var = op.and_then(|op| op.vars.iter().position(|var| var.name == owner));
        if let Some(var) = var {
            if member != "BITS" {
                return Err(self.unknown(&path.segments[1], "property", ["BITS"]));
            }
            return Ok((Term::OverloadBits(var as u8), TermType::Number));
        }
        let Some(&id) = scope.enums.get(owner) else {
            return Err(self.unknown(&path.segments[0], "enum", sorted(scope.enums.keys())));
        };
        let value = enums::value_of(&scope.table[id], self.span(path), member)?;
        Ok((Term::Int(value.cast_signed()), TermType::Number))
    }

    /// A name, a role or `operands`, perhaps with an index.
    fn operands(&self, syntax: &Expr) -> Checked<Operands> {
        let op = self.compiler.op;
        if let Expr::Index(indexed) = syntax
            && let Expr::Path(_) = *indexed.expr
        {
            let Ok(position) = self.source(&indexed.index).parse::<u8>() else {
                return Err(self.error(&indexed.index, "expected an operand's place, from 0"));
            };
            return match self.operands(&indexed.expr)? {
                Operands::WithRole(role) => Ok(Operands::NthWithRole(role, position)),
                Operands::All if op.is_none_or(|op| usize::from(position) < op.params.len()) => {
                    Ok(Operands::At(position))
                }
                _ => Err(self.error(syntax, "there is no such operand")),
            };
        }
        let Expr::Path(_) = syntax else {
            return Err(self.error(syntax, "expected an operand, or a role such as `@offset`"));
        };
        let name = self.source(syntax);
        if let Some(role) = name.strip_prefix('@') {
            return Role::from_name(role).map(Operands::WithRole).ok_or_else(|| {
                let known = Role::ALL.iter().map(|role| role.name());
                self.error(syntax, format!("unknown role `{role}`")).suggest(role, known)
            });
        }
        if name == "operands" {
            return Ok(Operands::All);
        }
        let Some(op) = op else {
            return Err(self.error(syntax, format!("unknown name `{name}`")).help(
                "ops share this condition, so it finds operands by roles, such as `@offset`",
            ));
        };
        match op.params.iter().position(|param| param.name == name) {
            Some(position) => Ok(Operands::At(position as u8)),
            None => {
                Err(self.unknown(syntax, "operand", op.params.iter().map(|param| &*param.name)))
            }
        }
    }

    fn handle(&self, syntax: &Expr) -> Checked<Operands> {
        let operands = self.operands(syntax)?;
        let role = match (operands, self.compiler.op) {
            (Operands::WithRole(role) | Operands::NthWithRole(role, _), _) => Some(role),
            (Operands::At(position), Some(op)) => op.params[usize::from(position)].role,
            _ => None,
        };
        if !role.is_some_and(Role::is_handle) {
            return Err(self.error(syntax, "expected an operand with the role of a handle"));
        }
        Ok(operands)
    }

    fn kind(&self, syntax: &Expr) -> Checked<u8> {
        let table = &self.compiler.scope.table;
        match table.resource_kind_named(self.source(syntax)) {
            Some(kind) => Ok(kind.number),
            None => {
                let known = table.resource_kinds.iter().map(|kind| &*kind.name);
                Err(self.unknown(syntax, "kind of resource", known))
            }
        }
    }

    fn stages(&self, syntax: &Expr) -> Checked<StageSet> {
        let name = self.source(syntax);
        let sets = &self.compiler.scope.stage_sets;
        if let Some(stage) = Stage::from_name(name) {
            return Ok(stage.into());
        }
        sets.get(name).copied().ok_or_else(|| {
            let known = Stage::ALL.iter().map(|stage| stage.name()).chain(sorted(sets.keys()));
            self.unknown(syntax, "stage", known)
        })
    }

    fn range(&self, syntax: &impl Spanned) -> Range<usize> {
        syntax.span().byte_range()
    }

    /// The text as the table has it, with its `@`.
    fn source(&self, syntax: &impl Spanned) -> &'c str {
        self.text.value.get(self.range(syntax)).unwrap_or_default()
    }

    fn span(&self, syntax: &impl Spanned) -> Span {
        self.compiler.cx.within(self.text, self.range(syntax))
    }

    fn error(&self, syntax: &impl Spanned, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span(syntax), message)
    }

    fn unsupported(&self, syntax: &impl Spanned) -> Diagnostic {
        self.error(syntax, "a condition cannot have this")
    }

    fn unknown<'k>(
        &self,
        syntax: &impl Spanned,
        what: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Diagnostic {
        self.compiler.cx.unknown(self.span(syntax), what, self.source(syntax), known)
    }
}
