//! Blocks, operators, literals and lists.

use dxtab_table::model::{BinaryOp, Node, NodeId, Scalar, TypeExpr};
use syn::ext::IdentExt;
use syn::{BinOp, Expr, ExprRange, Lit, Member, Pat, RangeLimits, Stmt, UnOp};

use super::compiler::Compiler;
use crate::diagnostic::{Checked, Diagnostic, Span};

impl Compiler<'_> {
    /// A statement that is not the last becomes a `let` without a name.
    pub(super) fn block(&mut self, statements: &[Stmt], span: Span) -> Checked<NodeId> {
        let [statement, rest @ ..] = statements else {
            return Ok(self.push(Node::Tuple(Vec::new().into()), span));
        };
        let (name, value) = match statement {
            Stmt::Expr(last, None) if rest.is_empty() => return self.expr(last),
            Stmt::Expr(value, _) => (String::new(), self.expr(value)?),
            Stmt::Local(local) => self.definition(local)?,
            other => return Err(self.error(other, "a formula has only `let` and expressions")),
        };
        self.locals.push(name);
        let body = self.nested(statement, |this| this.block(rest, span))?;
        let name = self.locals.pop().unwrap_or_default();
        let body_nodes = &self.nodes[usize::from(value) + 1..];
        let is_used = body_nodes.contains(&Node::Local(self.locals.len() as u16));
        if let Stmt::Local(local) = statement
            && !is_used
            && !name.is_empty()
            && !name.starts_with('_')
        {
            self.cx.unused_lets.borrow_mut().push((name, self.span(&local.pat)));
        }
        Ok(self.push(Node::Let(value, body), self.span_of(body)))
    }

    /// The name and the value of a `let`.
    fn definition(&mut self, local: &syn::Local) -> Checked<(String, NodeId)> {
        let Some(init) = local.init.as_ref().filter(|init| init.diverge.is_none()) else {
            return Err(self.error(local, "expected `let NAME = VALUE;`"));
        };
        let value = self.expr(&init.expr)?;
        let Pat::Type(typed) = &local.pat else { return Ok((self.binding(&local.pat)?, value)) };
        let node = Node::Typed(value, self.ty(&typed.ty)?);
        let name = self.binding(&typed.pat)?;
        Ok((name, self.push(node, self.through_last(value))))
    }

    /// The name that a pattern binds, which is empty for `_`.
    pub(super) fn binding(&self, pattern: &Pat) -> Checked<String> {
        match pattern {
            Pat::Ident(name) if name.subpat.is_none() => Ok(name.ident.unraw().to_string()),
            Pat::Wild(_) => Ok(String::new()),
            _ => Err(self
                .error(pattern, "expected a name")
                .help("take a tuple apart with `.0` and `.1`")),
        }
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Checked<NodeId> {
        self.nested(expr, |this| this.expr_unchecked(expr))
    }

    /// Only [`Self::expr`] calls this, after it has checked the depth.
    fn expr_unchecked(&mut self, expr: &Expr) -> Checked<NodeId> {
        match expr {
            Expr::Paren(inner) => self.expr(&inner.expr),
            Expr::Block(inner) => {
                let span = self.span(&inner.block.brace_token.span.open());
                self.block(&inner.block.stmts, span)
            }
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Path(path) if path.qself.is_none() => {
                let node = self.path(&path.path)?;
                Ok(self.push(node, self.path_span(&path.path)))
            }
            Expr::Unary(unary) => {
                let node = match unary.op {
                    UnOp::Neg(_) => Node::Neg(self.expr(&unary.expr)?),
                    UnOp::Not(_) => Node::Not(self.expr(&unary.expr)?),
                    _ => return Err(self.error(&unary.op, "formulas have no such operator")),
                };
                Ok(self.push(node, self.span(unary)))
            }
            Expr::Binary(binary) => {
                let op = self.operator(&binary.op)?;
                let left = self.expr(&binary.left)?;
                let right = self.expr(&binary.right)?;
                Ok(self.push(Node::Binary(op, left, right), self.through_last(left)))
            }
            Expr::Cast(cast) => {
                let node = Node::Typed(self.expr(&cast.expr)?, self.ty(&cast.ty)?);
                Ok(self.push(node, self.span(cast)))
            }
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.dotted_call(call),
            Expr::Array(array) if !array.elems.is_empty() => {
                let node = Node::Vector(self.list(&array.elems)?.into());
                Ok(self.push(node, self.span(&array.bracket_token.span.join())))
            }
            Expr::Tuple(tuple) => {
                let node = Node::Tuple(self.list(&tuple.elems)?.into());
                Ok(self.push(node, self.span(&tuple.paren_token.span.join())))
            }
            Expr::Index(index) => self.index(index),
            Expr::Field(field) => self.field(field),
            Expr::Match(matching) => {
                let node = self.matching(matching)?;
                Ok(self.push(node, self.span(&matching.match_token)))
            }
            Expr::If(_) => Err(self.error(expr, "formulas have no `if`").help(
                "`select(test, a, b)` chooses at run time, and `match` by type, version or constant",
            )),
            _ => Err(self.error(expr, "this is not part of the formula language")),
        }
    }

    /// `v[index]`, `v[start..]`, `v[..end]` or `v[start..end]`
    fn index(&mut self, index: &syn::ExprIndex) -> Checked<NodeId> {
        let mut vector = self.expr(&index.expr)?;
        let end_of_text = self.span(&index.bracket_token.span.close()).end;
        let span = Span { end: end_of_text, ..self.span_of(vector) };
        let Expr::Range(ExprRange { start, limits: RangeLimits::HalfOpen(_), end, .. }) =
            &*index.index
        else {
            let lane = self.expr(&index.index)?;
            return Ok(self.push(Node::Index(vector, lane), span));
        };
        if let Some(end) = end {
            let end = self.expr(end)?;
            vector = self.push(Node::Head(vector, end), span);
        }
        if let Some(start) = start {
            let start = self.expr(start)?;
            vector = self.push(Node::Tail(vector, start), span);
        }
        Ok(vector)
    }

    /// `pair.0`, `result.status` or `texture.kind`
    fn field(&mut self, field: &syn::ExprField) -> Checked<NodeId> {
        let base = self.expr(&field.base)?;
        let member_span = self.span(&field.member);
        let node = match &field.member {
            Member::Named(name) => Node::Field(base, name.unraw().to_string().into()),
            Member::Unnamed(index) => {
                Node::Index(base, self.push(Node::Int(index.index.into()), member_span))
            }
        };
        Ok(self.push(node, Span { end: member_span.end, ..self.span_of(base) }))
    }

    fn operator(&self, op: &BinOp) -> Checked<BinaryOp> {
        let help = match op {
            BinOp::Add(_) => return Ok(BinaryOp::Add),
            BinOp::Sub(_) => return Ok(BinaryOp::Sub),
            BinOp::Mul(_) => return Ok(BinaryOp::Mul),
            BinOp::Div(_) => return Ok(BinaryOp::FDiv),
            BinOp::BitAnd(_) => return Ok(BinaryOp::And),
            BinOp::BitOr(_) => return Ok(BinaryOp::Or),
            BinOp::BitXor(_) => return Ok(BinaryOp::Xor),
            BinOp::Shl(_) => return Ok(BinaryOp::Shl),
            BinOp::Shr(_) => "say which shift: `lshr(a, b)` or `ashr(a, b)`",
            BinOp::Rem(_) => "say which remainder: `urem(a, b)`, `srem(a, b)` or `frem(a, b)`",
            BinOp::And(_) | BinOp::Or(_) => "write `&` or `|`",
            BinOp::Eq(_)
            | BinOp::Ne(_)
            | BinOp::Lt(_)
            | BinOp::Le(_)
            | BinOp::Gt(_)
            | BinOp::Ge(_) => {
                "say which comparison, by LLVM's name for it: `eq(a, b)`, `ult`, `slt`, `olt` ..."
            }
            _ => "bind a new name with `let`",
        };
        Err(self.error(op, "formulas have no such operator").help(help))
    }

    fn literal(&mut self, literal: &Lit) -> Checked<NodeId> {
        let number = match literal {
            Lit::Bool(value) => Some(Node::Bool(value.value)),
            Lit::Int(value) => {
                value.base10_parse::<u64>().ok().map(|value| Node::Int(value.into()))
            }
            Lit::Float(value) => {
                value.base10_parse().ok().filter(|value: &f64| value.is_finite()).map(Node::Float)
            }
            _ => return Err(self.error(literal, "expected a number")),
        };
        let span = self.span(&literal.span());
        let Some(number) = number else {
            return Err(Diagnostic::new(span, "this number fits no type"));
        };
        let number = self.push(number, span);
        let suffix = literal.suffix();
        if suffix.is_empty() {
            return Ok(number);
        }
        // An integer has no sign, so `7u32` is `7i32`.
        let name = suffix.strip_prefix('u').map_or(suffix.to_owned(), |bits| format!("i{bits}"));
        match Scalar::from_name(&name) {
            Some(ty) => Ok(self.push(Node::Typed(number, TypeExpr::Scalar(ty)), span)),
            None => Err(Diagnostic::new(span, format!("`{suffix}` is not a type"))),
        }
    }

    /// Operands or lanes, among which `..v` spreads a vector.
    pub(super) fn list<'e>(
        &mut self,
        items: impl IntoIterator<Item = &'e Expr>,
    ) -> Checked<Vec<NodeId>> {
        let nodes = items.into_iter().map(|item| match item {
            Expr::Range(ExprRange { start: None, end: Some(vector), .. }) => {
                let vector = self.expr(vector)?;
                Ok(self.push(Node::Spread(vector), self.through_last(vector)))
            }
            _ => self.expr(item),
        });
        nodes.collect()
    }
}
