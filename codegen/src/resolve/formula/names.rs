//! The names of values and of types.

use dxtab_table::model::{Node, Property, Scalar, TypeExpr};
use syn::ext::IdentExt;
use syn::{GenericArgument, Path, PathArguments, PathSegment};

use super::compiler::Compiler;
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::resolve::enums;
use crate::resolve::scope::sorted;
use crate::resolve::sets::COMMON_SCALARS;

impl Compiler<'_> {
    /// `name`, `Enum::Value` or `T::BITS`
    pub(super) fn path(&self, path: &Path) -> Checked<Node> {
        let span = self.path_span(path);
        let segments: Vec<_> = path.segments.iter().collect();
        match segments[..] {
            [only] if only.arguments.is_none() => self.name(&only.ident.unraw().to_string(), span),
            [owner, item] => self.member(owner, &item.ident.to_string(), span),
            _ => Err(Diagnostic::new(span, "expected a name, `Enum::Value` or `T::BITS`")),
        }
    }

    fn member(&self, owner: &PathSegment, name: &str, span: Span) -> Checked<Node> {
        if let Some(&id) = self.scope.enums.get(owner.ident.to_string().as_str()) {
            let value = enums::value_of(&self.scope.table[id], span, name)?;
            return Ok(Node::Enum(id, value));
        }
        let ty = self.type_named(owner)?;
        match Property::from_name(name) {
            Some(property) => Ok(Node::Property(ty, property)),
            None => {
                let known = Property::ALL.iter().map(|property| property.name());
                Err(self.cx.unknown(span, "property", name, known))
            }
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
        if let Some((id, value)) = values.next() {
            if values.next().is_some() {
                return Err(Diagnostic::new(
                    span,
                    format!("`{name}` is a value of several enums here"),
                )
                .help(format!("say which, like `{}::{name}`", table[id].name)));
            }
            return Ok(Node::Enum(id, value));
        }
        if let Some(&value) = self.scope.constants.get(name) {
            return Ok(Node::Float(value));
        }
        if name == "undef" {
            return Ok(Node::Undef);
        }
        Err(self.unknown_name(name, span))
    }

    fn unknown_name(&self, name: &str, span: Span) -> Diagnostic {
        let table = &self.scope.table;
        let locals = self.locals.iter().map(String::as_str).filter(|local| !local.is_empty());
        let values = self.enums.iter().flat_map(|&id| table[id].values.iter());
        let mut known: Vec<&str> = locals.chain(values.map(|value| &*value.name)).collect();
        if name.starts_with(char::is_uppercase) {
            known.extend(sorted(self.scope.constants.keys()));
        }
        self.cx.unknown(span, "name", name, known)
    }

    pub(super) fn ty(&self, ty: &syn::Type) -> Checked<TypeExpr> {
        match ty {
            syn::Type::Path(path) if path.path.segments.len() == 1 => {
                self.type_named(&path.path.segments[0])
            }
            _ => Err(self
                .error(ty, "expected a scalar type")
                .help("a vector takes its length from the value")),
        }
    }

    pub(super) fn type_named(&self, segment: &PathSegment) -> Checked<TypeExpr> {
        let name = segment.ident.to_string();
        match (name.as_str(), self.type_argument(segment)?) {
            ("Bits", Some(TypeExpr::Var(var))) => Ok(TypeExpr::Bits(var)),
            ("Wide", Some(TypeExpr::Var(var))) => Ok(TypeExpr::Wide(var)),
            (_, Some(_)) => {
                Err(self.error(segment, "expected `Bits<T>` or `Wide<T>`, of a type variable"))
            }
            (name, None) => self.plain_type(name, self.span(&segment.ident)),
        }
    }

    fn plain_type(&self, name: &str, span: Span) -> Checked<TypeExpr> {
        if let Some(var) = self.rule.vars.iter().position(|var| var.name == name) {
            return Ok(TypeExpr::Var(var as u8));
        }
        if let Some(scalar) = Scalar::from_name(name) {
            return Ok(TypeExpr::Scalar(scalar));
        }
        let vars = self.rule.vars.iter().map(|var| &*var.name);
        let known = vars.chain(COMMON_SCALARS).chain(sorted(self.scope.enums.keys()));
        Err(self.cx.unknown(span, "type", name, known))
    }

    /// The `T` of `Wide<T>` or of `zext::<T>`.
    pub(super) fn type_argument(&self, segment: &PathSegment) -> Checked<Option<TypeExpr>> {
        match &segment.arguments {
            PathArguments::None => Ok(None),
            PathArguments::AngleBracketed(list) if list.args.len() == 1 => match &list.args[0] {
                GenericArgument::Type(ty) => self.ty(ty).map(Some),
                other => Err(self.error(other, "expected a type")),
            },
            other => Err(self.error(other, "expected one type")),
        }
    }
}
