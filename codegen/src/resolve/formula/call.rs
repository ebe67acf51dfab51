//! Calls: of the language's own functions, of ops, and of other rules.

use dxtab_table::model::{AtomicOp, BinaryOp, Conversion, Node, NodeId, Op, Predicate, TypeArg};
use syn::ext::IdentExt;
use syn::{Expr, ExprClosure, GenericArgument, Lit, Member, PathArguments, PathSegment};

use super::compiler::Compiler;
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::resolve::scope::sorted;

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

const OTHER_FUNCTIONS: [&str; 9] = [
    "select",
    "exact",
    "is_constant",
    "fold",
    "vector",
    "pad",
    "refuse",
    "require",
    "atomic_cmpxchg",
];

/// A call of a function that has a plain name.
struct CallSyntax<'e> {
    name: String,
    args: Vec<&'e Expr>,
    span: Span,
}

impl Compiler<'_> {
    pub(super) fn call(&mut self, call: &syn::ExprCall) -> Checked<NodeId> {
        let path = match &*call.func {
            Expr::Path(callee) if callee.qself.is_none() && callee.path.segments.len() == 1 => {
                &callee.path
            }
            other => return Err(self.error(other, "expected the name of an op or an intrinsic")),
        };
        let callee = &path.segments[0];
        let end = self.span(&call.paren_token.span.close()).end;
        let call = CallSyntax {
            name: callee.ident.unraw().to_string(),
            args: call.args.iter().collect(),
            span: Span { end, ..self.path_span(path) },
        };
        let node = self.named_call(callee, &call)?;
        Ok(self.push(node, call.span))
    }

    /// To syn, `dx.wave.all(x)` is a method of a field of a variable.
    pub(super) fn dotted_call(&mut self, call: &syn::ExprMethodCall) -> Checked<NodeId> {
        let Some(prefix) = dotted_name(&call.receiver) else {
            return Err(self.error(&call.method, "formulas have no methods"));
        };
        let name = format!("{prefix}.{}", call.method.unraw());
        let name = name.strip_prefix("llvm.").unwrap_or(&name);
        let span = self.span(call);
        let name_span = Span { end: self.span(&call.method).end, ..span };
        let node = self.rule_call(name, name_span, call.args.iter())?;
        Ok(self.push(node, span))
    }

    fn named_call(&mut self, callee: &PathSegment, call: &CallSyntax<'_>) -> Checked<Node> {
        let name = call.name.as_str();
        if name.starts_with(char::is_uppercase) {
            return self.op_call(callee, call);
        }
        if let Some(cast) = Conversion::from_name(name) {
            let [value] = self.operands(call)?;
            return Ok(Node::Cast(cast, self.type_argument(callee)?, value));
        }
        if !callee.arguments.is_none() {
            return Err(self
                .error(&callee.arguments, format!("`{name}` takes no type"))
                .help("only casts and ops do; elsewhere write `VALUE as TYPE`"));
        }
        if let Some(predicate) = Predicate::from_name(name) {
            let [a, b] = self.operands(call)?;
            return Ok(Node::Compare(predicate, a, b));
        }
        if let Some(&op) = NAMED_BINARY.iter().find(|op| op.name() == name) {
            let [a, b] = self.operands(call)?;
            return Ok(Node::Binary(op, a, b));
        }
        let name_span = self.span(&callee.ident.span());
        match name {
            "select" => self.operands(call).map(|[test, a, b]| Node::Select(test, a, b)),
            "is_constant" => self.operands(call).map(|[inner]| Node::IsConstant(inner)),
            "exact" => self.operands(call).map(|[inner]| Node::Exact(inner)),
            "fold" => self.fold(call),
            // A table may be older than the functions below, and have a rule of the same name.
            _ if self.is_rule_visible(name, call.span) => {
                self.rule_call(name, name_span, call.args.iter().copied())
            }
            "vector" => self.generate(call),
            "pad" => self.pad(call),
            "refuse" => self.refuse(call),
            "require" => self.require(call),
            "atomic_cmpxchg" => {
                let [pointer, expected, new] = self.operands(call)?;
                Ok(Node::CompareExchange(pointer, expected, new))
            }
            _ => match AtomicOp::from_name(name) {
                Some(op) => self.operands(call).map(|[to, value]| Node::Atomic(op, to, value)),
                None => self.rule_call(name, name_span, call.args.iter().copied()),
            },
        }
    }

    /// Whether a rule of this name is in the file of `call`, or in an earlier one.
    fn is_rule_visible(&self, name: &str, call: Span) -> bool {
        let place = self.scope.intrinsic_places.get(name);
        place.is_some_and(|&place| place < call || self.cx.are_in_one_file(place, call))
    }

    fn operands<const N: usize>(&mut self, call: &CallSyntax<'_>) -> Checked<[NodeId; N]> {
        let nodes = call.args.iter().map(|arg| self.expr(arg)).collect::<Checked<Vec<_>>>()?;
        nodes.try_into().map_err(|_| {
            let count = call.args.len();
            let message = format!("`{}` takes {N} operand(s), but gets {count}", call.name);
            Diagnostic::new(call.span, message)
        })
    }

    fn op_call(&mut self, callee: &PathSegment, call: &CallSyntax<'_>) -> Checked<Node> {
        let scope = self.scope;
        let id = scope.op(self.cx, self.span(&callee.ident.span()), &call.name)?;
        let op = &scope.table[id];
        let overload = self.overload(op, &callee.arguments)?;

        // In its operands, the values of the op's enums need no `Enum::` before them.
        let mut enums: Vec<_> = op.params.iter().filter_map(|param| param.values).collect();
        enums.sort_unstable();
        enums.dedup();
        let outer = std::mem::replace(&mut self.enums, enums);
        let args = self.list(call.args.iter().copied())?;
        self.enums = outer;
        Ok(Node::Op(id, overload.into(), args.into()))
    }

    /// The types in `Op::<T, [f32; N]>`.
    fn overload(&mut self, op: &Op, arguments: &PathArguments) -> Checked<Vec<TypeArg>> {
        let list = match arguments {
            PathArguments::None => return Ok(Vec::new()),
            PathArguments::AngleBracketed(list) if list.args.len() == op.vars.len() => list,
            other => {
                let message = format!("`{}` has {} overloaded type(s)", op.name, op.vars.len());
                let help = format!("its signature is {}", op.sig);
                return Err(self.error(other, message).help(help));
            }
        };
        let types = list.args.iter().map(|argument| match argument {
            GenericArgument::Type(syn::Type::Array(vector)) => {
                let element = self.ty(&vector.elem)?;
                Ok(TypeArg { element, lanes: Some(self.expr(&vector.len)?) })
            }
            GenericArgument::Type(scalar) => Ok(TypeArg { element: self.ty(scalar)?, lanes: None }),
            other => Err(self.error(other, "expected a type")),
        });
        types.collect()
    }

    fn rule_call<'e>(
        &mut self,
        name: &str,
        span: Span,
        args: impl Iterator<Item = &'e Expr>,
    ) -> Checked<Node> {
        if !self.scope.intrinsics.contains(name) {
            return Err(self.unknown_function(name, span));
        }
        Ok(Node::Rule(name.to_owned().into(), self.list(args)?.into()))
    }

    fn unknown_function(&self, name: &str, span: Span) -> Diagnostic {
        let known = sorted(self.scope.intrinsics.iter().chain(self.scope.ops.keys()))
            .chain(Conversion::ALL.iter().map(|cast| cast.name()))
            .chain(AtomicOp::ALL.iter().map(|op| op.name()))
            .chain(NAMED_BINARY.map(BinaryOp::name))
            .chain(OTHER_FUNCTIONS);
        self.cx.unknown(span, "function", name, known)
    }

    fn fold(&mut self, call: &CallSyntax<'_>) -> Checked<Node> {
        let usage = || {
            let message = "`fold` takes a start, vectors, and a closure over the running value \
                           and a lane of each";
            Diagnostic::new(call.span, message).help("for example `fold(0, v, |sum, x| sum + x)`")
        };
        let [start, vectors @ .., Expr::Closure(step)] = &call.args[..] else {
            return Err(usage());
        };
        if vectors.is_empty() || step.inputs.len() != vectors.len() + 1 {
            return Err(usage());
        }
        let start = self.expr(start)?;
        let vectors = vectors.iter().map(|vector| self.expr(vector)).collect::<Checked<_>>()?;
        Ok(Node::Fold(start, vectors, self.closure(step)?))
    }

    fn generate(&mut self, call: &CallSyntax<'_>) -> Checked<Node> {
        match call.args[..] {
            [count, Expr::Closure(lane)] if lane.inputs.len() == 1 => {
                Ok(Node::Generate(self.expr(count)?, self.closure(lane)?))
            }
            _ => Err(Diagnostic::new(
                call.span,
                "`vector` takes a length, and a closure over an index",
            )
            .help("for example `vector(N, |i| v[N - 1 - i])`")),
        }
    }

    fn closure(&mut self, closure: &ExprClosure) -> Checked<NodeId> {
        let outer = self.locals.len();
        for input in &closure.inputs {
            let name = self.binding(input)?;
            self.locals.push(name);
        }
        let body = self.expr(&closure.body)?;
        self.locals.truncate(outer);
        Ok(body)
    }

    fn pad(&mut self, call: &CallSyntax<'_>) -> Checked<Node> {
        if call.args.len() > 2 {
            let [vector, count, filler] = self.operands(call)?;
            return Ok(Node::Pad(vector, count, filler));
        }
        let [vector, count] = self.operands(call)?;
        Ok(Node::Pad(vector, count, self.push(Node::Undef, call.span)))
    }

    fn refuse(&self, call: &CallSyntax<'_>) -> Checked<Node> {
        match call.args[..] {
            [reason] => self.refuse_node(reason),
            _ => Err(Diagnostic::new(call.span, "`refuse` takes a reason")
                .help("for example `refuse(\"a cube has no texels to address\")`")),
        }
    }

    /// `require(test, reason)` is `match test { true => (), false => refuse(reason) }`.
    fn require(&mut self, call: &CallSyntax<'_>) -> Checked<Node> {
        let [test, reason] = call.args[..] else {
            return Err(Diagnostic::new(call.span, "`require` takes a test and a reason")
                .help("for example `require(ule(N, 2), \"at most two doubles fit\")`"));
        };
        let test = self.expr(test)?;
        let refuse = self.refuse_node(reason)?;
        let refuse = self.push(refuse, call.span);
        let nothing = self.push(Node::Tuple(Vec::new().into()), call.span);
        Ok(Node::MatchValue(test, vec![(1, 1, nothing), (0, 0, refuse)].into()))
    }

    fn refuse_node(&self, reason: &Expr) -> Checked<Node> {
        match reason {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if !text.value().is_empty() => {
                Ok(Node::Refuse(text.value().into()))
            }
            _ => Err(self.error(reason, "expected the reason, as words in quotes")),
        }
    }
}

fn dotted_name(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Path(path) => Some(path.path.get_ident()?.unraw().to_string()),
        Expr::Field(syn::ExprField { base, member: Member::Named(name), .. }) => {
            Some(format!("{}.{}", dotted_name(base)?, name.unraw()))
        }
        _ => None,
    }
}
