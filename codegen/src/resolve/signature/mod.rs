//! Resolves the signature of an op, a rule or a struct.
//!
//! [`Signature::new`] declares the variables of the entry's `overloads`. The caller then hands it
//! the operands and the result, whose names it looks up. With `overloads.T = ["f32"]`, the operand
//! `v: [T; N]` becomes `Vector(Var(0), Var(0))`, and declares the length `N` on the way.

mod lengths;
mod types;
mod variables;

use std::ops::Range;

use dxtab_table::Table;
use dxtab_table::model::{Elem, Factor, Len, LenVar, MAX_VARS, Param, Role, Type, TypeVar};

use super::history::History;
use super::names::{self, Namespace};
use super::scope::Scope;
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::signature::{ParamSyntax, TypeSyntax};
use crate::syntax::{NameOrNumber, Overloads, Word};

const MAX_PARAMS: usize = 64;

/// What a signature belongs to, which decides the types that it may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Op,
    Rule,
    Struct,
}

pub(crate) struct Signature<'s> {
    cx: &'s Context<'s>,
    scope: &'s Scope<'s>,
    kind: Kind,
    owner: &'s str,
    text: &'s Word,
    pub vars: Vec<TypeVar>,
    pub lens: Vec<LenVar>,
    /// The declared variables that the signature has not used yet.
    unused: Vec<&'s Word>,
    /// The names of the operands, which a length may mention.
    operand_names: Vec<String>,
    /// The factors of derived lengths, to be checked once all operands have their types.
    factors: Vec<(Factor, Span)>,
}

impl<'s> Signature<'s> {
    /// Declares the variables. With `vectors`, scalar overloads bring their vectors.
    pub fn new(
        cx: &'s Context<'s>,
        scope: &'s Scope<'s>,
        kind: Kind,
        text: &'s Word,
        history: &History<'s>,
        overloads: &'s Overloads,
        vectors: bool,
    ) -> Checked<Self> {
        let mut signature = Self {
            cx,
            scope,
            kind,
            owner: history.owner,
            text,
            vars: Vec::new(),
            lens: Vec::new(),
            unused: Vec::new(),
            operand_names: Vec::new(),
            factors: Vec::new(),
        };
        for (name, list) in overloads.iter() {
            names::type_name(name.span, "a variable", name)?;
            if scope.type_names.contains(name) {
                return Err(
                    name.error(format!("`{name}` names a type, so it cannot name a variable"))
                );
            }
            match list.first().map(|first| &first.value) {
                Some(NameOrNumber::Number(_)) if kind == Kind::Rule => {
                    signature.declare_length(name, list)?
                }
                _ => signature.declare_type(name, list, history, vectors)?,
            }
            if signature.vars.len().max(signature.lens.len()) > MAX_VARS {
                return Err(
                    name.error(format!("a signature has at most {MAX_VARS} variables of a kind"))
                );
            }
            signature.unused.push(name);
        }
        let mut changeable: Vec<&str> = signature.vars.iter().map(|var| &*var.name).collect();
        if kind == Kind::Op {
            changeable.push("stages");
        }
        history.check(scope, &changeable)?;
        Ok(signature)
    }

    pub fn params(&mut self, params: &[ParamSyntax<'_>]) -> Checked<Vec<Param>> {
        if let Some(extra) = params.get(MAX_PARAMS) {
            return Err(
                self.error(&extra.range, format!("a signature has at most {MAX_PARAMS} operands"))
            );
        }
        if self.kind == Kind::Rule {
            self.operand_names = params.iter().map(|param| param.name.to_owned()).collect();
        }
        let mut taken = Namespace::with_capacity(params.len());
        let mut resolved = Vec::with_capacity(params.len());
        for param in params {
            let span = self.cx.within(self.text, param.range.clone());
            names::identifier(span, "an operand", param.name)?;
            taken.claim_snake_case(span, param.name)?;
            if param.ty.is_void() {
                let message = format!("`{}` of `{}` cannot be void", param.name, self.owner);
                let error = self.error(&param.ty.range, message);
                return Err(error.help("for no operands, leave the parentheses empty"));
            }
            let unnamed = self.param(&param.ty)?;
            let role = self.role(param, unnamed.ty)?;
            resolved.push(Param { name: param.name.to_owned().into(), role, ..unnamed });
        }
        Ok(resolved)
    }

    fn role(&self, param: &ParamSyntax<'_>, ty: Type) -> Checked<Option<Role>> {
        let Some((name, range)) = &param.role else { return Ok(None) };
        if self.kind != Kind::Op {
            return Err(self.error(range, "only an operand of an op has a role"));
        }
        let Some(role) = Role::from_name(name) else {
            let known = Role::ALL.iter().map(|role| role.name());
            return Err(self.error(range, format!("unknown role `{name}`")).suggest(name, known));
        };
        if role.is_handle() && !matches!(ty, Type::Struct(_, None)) {
            return Err(self.error(range, format!("`@{name}` is the role of a `Handle`")));
        }
        Ok(Some(role))
    }

    /// The result, as an operand without a name.
    pub fn result(&mut self, syntax: &TypeSyntax<'_>) -> Checked<Param> {
        if syntax.is_void() {
            return Ok(Param::new("", Type::Void));
        }
        let result = self.param(syntax)?;
        if let Type::Resource(..) | Type::AnyPointer(_) = result.ty {
            return Err(self.error(&syntax.range, "only an operand can have this type"));
        }
        if result.constant || result.values.is_some() {
            return Err(self
                .error(&syntax.range, "only an operand can be a constant or an enum")
                .help("write its integer type"));
        }
        Ok(result)
    }

    /// Refuses a variable that nothing in the signature could choose.
    pub fn check_all_used(&self) -> Checked<()> {
        let Some(name) = self.unused.first() else { return Ok(()) };
        let message = format!("nothing in the signature of `{}` uses `{name}`", self.owner);
        Err(name
            .error(message)
            .also(self.text.span, "the signature")
            .help(format!("use `{name}` for an operand or the result, or remove its overloads")))
    }

    fn error(&self, range: &Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.cx.within(self.text, range.clone()), message)
    }
}

/// A type as a signature with these variables spells it.
pub(crate) fn spell(table: &Table, vars: &[TypeVar], lens: &[LenVar], ty: Type) -> String {
    let var = |var: u8| &vars[usize::from(var)].name;
    let elem = |elem| match elem {
        Elem::Scalar(scalar) => scalar.to_string(),
        Elem::Var(index) => var(index).to_string(),
    };
    match ty {
        Type::Void => "void".into(),
        Type::Scalar(scalar) => scalar.to_string(),
        Type::Var(index) => var(index).to_string(),
        Type::Vector(inner, Len::Fixed(lanes)) => format!("[{}; {lanes}]", elem(inner)),
        Type::Vector(inner, Len::Var(len)) => {
            format!("[{}; {}]", elem(inner), lens[usize::from(len)].name)
        }
        Type::ElemOf(index) => format!("Elem<{}>", var(index)),
        Type::Struct(id, None) => table[id].name.to_string(),
        Type::Struct(id, Some(index)) => format!("{}<{}>", table[id].name, var(index)),
        Type::Resource(id, None) => table[id].name.to_string(),
        Type::Resource(id, Some(inner)) => format!("{}<{}>", table[id].name, elem(inner)),
        Type::AnyPointer(inner) => format!("Ptr<{}, _>", elem(inner)),
        Type::Pointer(inner, 0) => format!("Ptr<{}>", elem(inner)),
        Type::Pointer(inner, space) => format!("Ptr<{}, {space}>", elem(inner)),
    }
}
