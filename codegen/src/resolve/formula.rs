//! Parses a formula with syn, resolves its names, and flattens it into nodes. Types come later,
//! when the formula is expanded for each overload.

use dxtab_table::model::{
    BinaryOp, CastOp, EnumId, Formula, Node, NodeId, Predicate, Property, Rule, Scalar, TypeExpr,
};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{BinOp, Block, Expr, GenericArgument, Lit, Member, Pat, Path, PathArguments, Stmt, UnOp};

use super::enums;
use super::scope::{Scope, sorted};
use crate::mistake::{Checked, Context, Mistake, Span};
use crate::syntax::Word;
use crate::syntax::tokens::{self, Places};

/// The deepest nesting of expressions and `let`s.
const MAX_DEPTH: usize = 64;

/// The operations that have no operator, besides casts and comparisons.
const NAMED_BINARY: [BinaryOp; 7] = [
    BinaryOp::UDiv,
    BinaryOp::SDiv,
    BinaryOp::URem,
    BinaryOp::SRem,
    BinaryOp::FRem,
    BinaryOp::LShr,
    BinaryOp::AShr,
];

pub(crate) struct Compiled {
    pub formula: Formula,
    /// Where each node is written.
    pub spans: Vec<Span>,
}

/// Compiles a formula over the operands and variables of `rule`.
pub(crate) fn compile(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    rule: &Rule,
    text: &Word,
) -> Checked<Compiled> {
    let statements = tokens::parse(cx, text, "formula", Block::parse_within)?;
    let locals = rule.params.iter().map(|param| param.name.to_string()).collect();
    let (places, nodes, spans, enums) = (Places::new(text), Vec::new(), Vec::new(), Vec::new());
    let mut compiler =
        Compiler { cx, scope, rule, text, places, locals, enums, nodes, spans, depth: 0 };
    compiler.block(&statements, text.span)?;
    let formula = Formula { text: text.trim().to_owned().into(), nodes: compiler.nodes.into() };
    Ok(Compiled { formula, spans: compiler.spans })
}

pub(super) struct Compiler<'c> {
    pub cx: &'c Context<'c>,
    pub scope: &'c Scope<'c>,
    pub rule: &'c Rule,
    text: &'c Word,
    places: Places,
    /// The operands, then the names that are bound around the current place.
    locals: Vec<String>,
    /// The enums whose values may be named bare here: those of the op being called.
    enums: Vec<EnumId>,
    nodes: Vec<Node>,
    spans: Vec<Span>,
    depth: usize,
}

impl Compiler<'_> {
    pub fn span(&self, syntax: &impl Spanned) -> Span {
        self.cx.within(self.text, self.places.of(syntax.span()))
    }

    pub fn mistake(&self, syntax: &impl Spanned, message: impl Into<String>) -> Mistake {
        Mistake::new(self.span(syntax), message)
    }

    pub fn push(&mut self, node: Node, span: Span) -> NodeId {
        self.nodes.push(node);
        self.spans.push(span);
        (self.nodes.len() - 1) as NodeId
    }

    /// The span from a node to the latest. Asking syn for that of a whole tree is slow.
    fn through_last(&self, first: NodeId) -> Span {
        Span { end: self.spans[self.spans.len() - 1].end, ..self.spans[usize::from(first)] }
    }

    fn nested<T>(
        &mut self,
        at: &impl Spanned,
        inner: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.depth == MAX_DEPTH {
            return Err(self
                .mistake(at, format!("the formula nests more than {MAX_DEPTH} deep"))
                .help("move a part into a rule of its own"));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    fn block(&mut self, statements: &[Stmt], span: Span) -> Checked<NodeId> {
        let (statement, name, value, rest) = match statements {
            [] => return Ok(self.push(Node::Tuple(Vec::new().into()), span)),
            [Stmt::Expr(last, None)] => return self.expr(last),
            [statement @ Stmt::Expr(value, _), rest @ ..] => {
                (statement, String::new(), self.expr(value)?, rest)
            }
            [statement @ Stmt::Local(local), rest @ ..] => {
                let init = local.init.as_ref().filter(|init| init.diverge.is_none());
                let value = self.expr(
                    &init.ok_or_else(|| self.mistake(local, "expected `let NAME = VALUE;`"))?.expr,
                )?;
                match &local.pat {
                    Pat::Type(typed) => {
                        let node = Node::Typed(value, self.ty(&typed.ty)?);
                        (
                            statement,
                            self.binding(&typed.pat)?,
                            self.push(node, self.through_last(value)),
                            rest,
                        )
                    }
                    plain => (statement, self.binding(plain)?, value, rest),
                }
            }
            [other, ..] => {
                return Err(self.mistake(other, "a formula has only `let` and expressions"));
            }
        };
        self.locals.push(name);
        let body = self.nested(statement, |this| this.block(rest, span))?;
        self.locals.pop();
        Ok(self.push(Node::Let(value, body), self.spans[usize::from(body)]))
    }

    fn binding(&self, pattern: &Pat) -> Checked<String> {
        match pattern {
            Pat::Ident(name) if name.subpat.is_none() => Ok(name.ident.unraw().to_string()),
            Pat::Wild(_) => Ok(String::new()),
            _ => Err(self
                .mistake(pattern, "expected a name")
                .help("take a tuple apart with `.0` and `.1`")),
        }
    }

    pub fn expr(&mut self, expr: &Expr) -> Checked<NodeId> {
        self.nested(expr, |this| this.bare_expr(expr))
    }

    fn bare_expr(&mut self, expr: &Expr) -> Checked<NodeId> {
        let (node, span) = match expr {
            Expr::Paren(inner) => return self.expr(&inner.expr),
            Expr::Block(inner) => {
                return self
                    .block(&inner.block.stmts, self.span(&inner.block.brace_token.span.open()));
            }
            Expr::Lit(literal) => return self.literal(&literal.lit),
            Expr::Path(path) if path.qself.is_none() => {
                (self.path(&path.path)?, self.path_span(&path.path))
            }
            Expr::Unary(unary) => match unary.op {
                UnOp::Neg(_) => (Node::Neg(self.expr(&unary.expr)?), self.span(unary)),
                UnOp::Not(_) => (Node::Not(self.expr(&unary.expr)?), self.span(unary)),
                _ => return Err(self.mistake(&unary.op, "formulas have no such operator")),
            },
            Expr::Binary(binary) => {
                let (op, left) = (self.operator(&binary.op)?, self.expr(&binary.left)?);
                (Node::Binary(op, left, self.expr(&binary.right)?), self.through_last(left))
            }
            Expr::Cast(cast) => {
                (Node::Typed(self.expr(&cast.expr)?, self.ty(&cast.ty)?), self.span(cast))
            }
            Expr::Call(call) => match &*call.func {
                Expr::Path(callee) if callee.qself.is_none() && callee.path.segments.len() == 1 => {
                    let span = Span {
                        end: self.span(&call.paren_token.span.close()).end,
                        ..self.path_span(&callee.path)
                    };
                    (
                        self.call(
                            &callee.path.segments[0],
                            &call.args.iter().collect::<Vec<_>>(),
                            span,
                        )?,
                        span,
                    )
                }
                other => {
                    return Err(self.mistake(other, "expected the name of an op or an intrinsic"));
                }
            },
            Expr::MethodCall(call) => {
                let prefix = dotted(&call.receiver)
                    .ok_or_else(|| self.mistake(&call.method, "formulas have no methods"))?;
                let (name, span) = (format!("{prefix}.{}", call.method.unraw()), self.span(call));
                let name_span = Span { end: self.span(&call.method).end, ..span };
                (
                    self.call_rule(
                        name.strip_prefix("llvm.").unwrap_or(&name),
                        name_span,
                        call.args.iter(),
                    )?,
                    span,
                )
            }
            Expr::Array(array) if !array.elems.is_empty() => (
                Node::Vector(self.list(&array.elems)?.into()),
                self.span(&array.bracket_token.span.join()),
            ),
            Expr::Tuple(tuple) => (
                Node::Tuple(self.list(&tuple.elems)?.into()),
                self.span(&tuple.paren_token.span.join()),
            ),
            Expr::Index(index) => {
                let vector = self.expr(&index.expr)?;
                let node = match &*index.index {
                    Expr::Range(syn::ExprRange { start: Some(start), end: None, .. }) => {
                        Node::Tail(vector, self.expr(start)?)
                    }
                    lane => Node::Index(vector, self.expr(lane)?),
                };
                (
                    node,
                    Span {
                        end: self.span(&index.bracket_token.span.close()).end,
                        ..self.spans[usize::from(vector)]
                    },
                )
            }
            Expr::Field(field) => {
                let Member::Unnamed(index) = &field.member else {
                    return Err(self
                        .mistake(&field.member, "lanes and fields have numbers, not names")
                        .help("write `v[0]` for a lane, or `pair.0` for a field"));
                };
                let base = self.expr(&field.base)?;
                let index = self.push(Node::Int(index.index.into()), self.span(&index.span));
                (Node::Index(base, index), self.through_last(base))
            }
            Expr::Match(matching) => (self.matching(matching)?, self.span(&matching.match_token)),
            Expr::If(_) => {
                return Err(self.mistake(expr, "formulas have no `if`")
                    .help("`select(test, a, b)` chooses at run time, and `match` by type, version or constant"));
            }
            _ => return Err(self.mistake(expr, "this is not part of the formula language")),
        };
        Ok(self.push(node, span))
    }

    fn path_span(&self, path: &Path) -> Span {
        let (first, last) = (&path.segments[0], &path.segments[path.segments.len() - 1]);
        let bytes = self.places.between(first.ident.span(), last.ident.span());
        self.cx.within(self.text, bytes)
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
        Err(self.mistake(op, "formulas have no such operator").help(help))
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
            _ => return Err(self.mistake(literal, "expected a number")),
        };
        let span = self.span(&literal.span());
        let number =
            self.push(number.ok_or_else(|| Mistake::new(span, "this number fits no type"))?, span);
        match (literal.suffix(), Scalar::from_name(literal.suffix())) {
            ("", _) => Ok(number),
            (_, Some(ty)) => Ok(self.push(Node::Typed(number, TypeExpr::Scalar(ty)), span)),
            (suffix, None) => Err(Mistake::new(span, format!("`{suffix}` is not a type"))),
        }
    }

    fn path(&self, path: &Path) -> Checked<Node> {
        let span = self.path_span(path);
        let segments: Vec<_> = path.segments.iter().collect();
        match segments[..] {
            [only] if only.arguments.is_none() => self.name(&only.ident.unraw().to_string(), span),
            [owner, item] => {
                let item = item.ident.to_string();
                if let Some(&id) = self.scope.enums.get(owner.ident.to_string().as_str()) {
                    return Ok(Node::Enum(
                        id,
                        enums::value_of(&self.scope.table[id], span, &item)?,
                    ));
                }
                let ty = self.type_named(owner)?;
                let names = Property::ALL.iter().map(|property| property.name());
                let property = Property::from_name(&item)
                    .ok_or_else(|| self.cx.unknown(span, "property", &item, names))?;
                Ok(Node::Property(ty, property))
            }
            _ => Err(Mistake::new(span, "expected a name, `Enum::Value` or `T::BITS`")),
        }
    }

    fn name(&self, name: &str, span: Span) -> Checked<Node> {
        if let Some(slot) = self.locals.iter().rposition(|local| local == name) {
            return Ok(Node::Local(slot as u16));
        }
        if let Some(var) = self.rule.lens.iter().position(|var| var.name == name) {
            return Ok(Node::Len(var as u8));
        }
        let table = &self.scope.table;
        let mut values = self.enums.iter().filter_map(|&id| Some((id, table[id].value(name)?)));
        match (values.next(), values.next(), self.scope.constants.get(name)) {
            (Some((id, _)), Some(_), _) => {
                Err(Mistake::new(span, format!("`{name}` is a value of several enums here"))
                    .help(format!("say which, like `{}::{name}`", table[id].name)))
            }
            (Some((id, value)), None, _) => Ok(Node::Enum(id, value)),
            (None, _, Some(&value)) => Ok(Node::Float(value)),
            _ if name == "undef" => Ok(Node::Undef),
            _ => {
                let values = self
                    .enums
                    .iter()
                    .flat_map(|&id| table[id].values.iter().map(|value| &*value.name));
                let locals =
                    self.locals.iter().map(String::as_str).filter(|local| !local.is_empty());
                let constants = sorted(self.scope.constants.keys());
                let constants = constants.filter(|_| name.starts_with(char::is_uppercase));
                Err(self.cx.unknown(span, "name", name, locals.chain(values).chain(constants)))
            }
        }
    }

    fn ty(&self, ty: &syn::Type) -> Checked<TypeExpr> {
        match ty {
            syn::Type::Path(path) if path.path.segments.len() == 1 => {
                self.type_named(&path.path.segments[0])
            }
            _ => Err(self
                .mistake(ty, "expected a scalar type")
                .help("a vector takes its length from the value")),
        }
    }

    pub fn type_named(&self, segment: &syn::PathSegment) -> Checked<TypeExpr> {
        let name = segment.ident.to_string();
        match (name.as_str(), self.type_argument(segment)?) {
            ("Bits", Some(TypeExpr::Var(var))) => Ok(TypeExpr::Bits(var)),
            ("Wide", Some(TypeExpr::Var(var))) => Ok(TypeExpr::Wide(var)),
            (_, Some(_)) => {
                Err(self.mistake(segment, "expected `Bits<T>` or `Wide<T>`, of a type variable"))
            }
            (_, None) => {
                let vars = self.rule.vars.iter().map(|var| &*var.name);
                let var =
                    vars.clone().position(|var| var == name).map(|var| TypeExpr::Var(var as u8));
                var.or_else(|| Scalar::from_name(&name).map(TypeExpr::Scalar)).ok_or_else(|| {
                    let known = vars
                        .chain(super::sets::COMMON_SCALARS)
                        .chain(sorted(self.scope.enums.keys()));
                    self.cx.unknown(self.span(&segment.ident), "type", &name, known)
                })
            }
        }
    }

    fn type_argument(&self, segment: &syn::PathSegment) -> Checked<Option<TypeExpr>> {
        match &segment.arguments {
            PathArguments::None => Ok(None),
            PathArguments::AngleBracketed(list) if list.args.len() == 1 => match &list.args[0] {
                GenericArgument::Type(ty) => self.ty(ty).map(Some),
                other => Err(self.mistake(other, "expected a type")),
            },
            other => Err(self.mistake(other, "expected one type")),
        }
    }

    /// Operands or lanes, among which `..v` spreads a vector.
    fn list<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>) -> Checked<Vec<NodeId>> {
        let each = items.into_iter().map(|item| match item {
            Expr::Range(syn::ExprRange { start: None, end: Some(vector), .. }) => {
                let vector = self.expr(vector)?;
                Ok(self.push(Node::Spread(vector), self.through_last(vector)))
            }
            _ => self.expr(item),
        });
        each.collect()
    }

    fn operands<const N: usize>(
        &mut self,
        name: &str,
        args: &[&Expr],
        span: Span,
    ) -> Checked<[NodeId; N]> {
        let ids = args.iter().map(|arg| self.expr(arg)).collect::<Checked<Vec<_>>>()?;
        ids.try_into().map_err(|_| {
            Mistake::new(span, format!("`{name}` takes {N} operand(s), but gets {}", args.len()))
        })
    }

    fn call(&mut self, callee: &syn::PathSegment, args: &[&Expr], span: Span) -> Checked<Node> {
        let (name, name_span) = (callee.ident.unraw().to_string(), self.span(&callee.ident.span()));
        if let Some(cast) = CastOp::from_name(&name) {
            let [value] = self.operands(&name, args, span)?;
            return Ok(Node::Cast(cast, self.type_argument(callee)?, value));
        }
        if !callee.arguments.is_none() {
            return Err(self
                .mistake(&callee.arguments, format!("`{name}` takes no type"))
                .help("only casts do; elsewhere write `VALUE as TYPE`"));
        }
        if let Some(predicate) = Predicate::from_name(&name) {
            return self.operands(&name, args, span).map(|[a, b]| Node::Compare(predicate, a, b));
        }
        if let Some(&op) = NAMED_BINARY.iter().find(|op| op.name() == name) {
            return self.operands(&name, args, span).map(|[a, b]| Node::Binary(op, a, b));
        }
        match name.as_str() {
            "select" => {
                self.operands(&name, args, span).map(|[test, a, b]| Node::Select(test, a, b))
            }
            "exact" => self.operands(&name, args, span).map(|[inner]| Node::Exact(inner)),
            "fold" => self.fold(args, span),
            _ if name.starts_with(char::is_uppercase) => {
                let op = self.scope.op(self.cx, name_span, &name)?;
                let mut enums: Vec<_> =
                    self.scope.table[op].params.iter().filter_map(|param| param.values).collect();
                enums.sort_unstable();
                enums.dedup();
                let outer = std::mem::replace(&mut self.enums, enums);
                let args = self.list(args.iter().copied())?;
                self.enums = outer;
                Ok(Node::Op(op, args.into()))
            }
            _ => self.call_rule(&name, name_span, args.iter().copied()),
        }
    }

    fn call_rule<'e>(
        &mut self,
        name: &str,
        span: Span,
        args: impl Iterator<Item = &'e Expr>,
    ) -> Checked<Node> {
        if !self.scope.intrinsics.contains(name) {
            let casts = CastOp::ALL.iter().map(|cast| cast.name());
            let built_in =
                casts.chain(NAMED_BINARY.map(BinaryOp::name)).chain(["select", "exact", "fold"]);
            let known = sorted(self.scope.intrinsics.iter().chain(self.scope.ops.keys()));
            return Err(self.cx.unknown(span, "function", name, known.chain(built_in)));
        }
        Ok(Node::Rule(name.to_owned().into(), self.list(args)?.into()))
    }

    fn fold(&mut self, args: &[&Expr], span: Span) -> Checked<Node> {
        let usage = || {
            Mistake::new(span, "`fold` takes a start, vectors, and a closure over the running value and a lane of each")
            .help("for example `fold(0, v, |sum, x| sum + x)`")
        };
        let [start, vectors @ .., Expr::Closure(step)] = args else { return Err(usage()) };
        if vectors.is_empty() || step.inputs.len() != vectors.len() + 1 {
            return Err(usage());
        }
        let start = self.expr(start)?;
        let vectors =
            vectors.iter().map(|vector| self.expr(vector)).collect::<Checked<Vec<_>>>()?;
        let outer = self.locals.len();
        for input in &step.inputs {
            let name = self.binding(input)?;
            self.locals.push(name);
        }
        let body = self.expr(&step.body)?;
        self.locals.truncate(outer);
        Ok(Node::Fold(start, vectors.into(), body))
    }
}

/// `dx.wave.reduce` reads to syn as fields of a variable.
fn dotted(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Path(path) => Some(path.path.get_ident()?.unraw().to_string()),
        Expr::Field(syn::ExprField { base, member: Member::Named(name), .. }) => {
            Some(format!("{}.{}", dotted(base)?, name.unraw()))
        }
        _ => None,
    }
}
