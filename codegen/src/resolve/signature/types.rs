//! The type of one operand, field or result.

use std::ops::Range;

use dxtab_table::model::{
    Contents, Elem, Param, Precision, ResourceSetId, Scalar, ScalarSet, StructId, Type, TypeSet,
};

use super::{Kind, Signature};
use crate::diagnostic::{Checked, Diagnostic};
use crate::resolve::scope::sorted;
use crate::resolve::sets::{self, COMMON_SCALARS};
use crate::syntax::signature::{TypeKind, TypeSyntax};

impl Signature<'_> {
    pub(super) fn param(&mut self, syntax: &TypeSyntax<'_>) -> Checked<Param> {
        let plain = |ty| Param::new("", ty);
        let (name, args) = match &syntax.kind {
            TypeKind::Named(name, args) => (*name, &args[..]),
            TypeKind::Vector(elem, len) => {
                let (elem, unsigned) = self.elem(elem, true)?;
                return Ok(Param { unsigned, ..plain(Type::Vector(elem, self.length(len)?)) });
            }
            TypeKind::Number(_) | TypeKind::Product { .. } => {
                return Err(self.error(&syntax.range, "expected a type, found a number"));
            }
            TypeKind::Tuple(_) => {
                return Err(self.error(&syntax.range, "only the result of a rule can be a tuple"));
            }
        };
        let is_op = self.kind == Kind::Op;
        let is_rule = self.kind == Kind::Rule;
        Ok(match (name, args) {
            ("Imm" | "Dyn", _) if self.kind == Kind::Struct => {
                return Err(self.error(&syntax.range, "a field has a plain type"));
            }
            ("Imm", [inner]) => self.constant_param(inner)?,
            ("Dyn", [inner]) => self.variable_enum_param(inner)?,
            ("Elem", [inner]) if is_op => plain(Type::ElemOf(self.numeric_var(inner)?)),
            ("Ptr", [pointee]) => plain(Type::Pointer(self.pointee(pointee)?, 0)),
            ("Ptr", [pointee, TypeSyntax { kind: TypeKind::Number(space @ 0..=255), .. }]) => {
                plain(Type::Pointer(self.pointee(pointee)?, *space as u8))
            }
            ("Ptr", [pointee, space]) if is_rule && space.plain_name() == Some("_") => {
                plain(Type::AnyPointer(self.pointee(pointee)?))
            }
            _ if self.scope.enums.contains_key(name) => self.enum_param(name, args)?,
            _ if self.scope.structs.contains_key(name) => {
                plain(self.struct_type(self.scope.structs[name], syntax, args)?)
            }
            _ if is_rule && let Some(set) = self.resource_set(name) => {
                plain(self.resource_type(set, syntax, args)?)
            }
            (_, []) => {
                let (elem, unsigned) = self.named_elem(name, &syntax.range)?;
                let ty = match elem {
                    Elem::Scalar(scalar) => Type::Scalar(scalar),
                    Elem::Var(var) => Type::Var(var),
                };
                Param { unsigned, ..plain(ty) }
            }
            _ if self.cx.is_broken(name) => return Err(Diagnostic::ALREADY_REPORTED),
            _ => return Err(self.wrong_arguments(name, syntax)),
        })
    }

    fn wrong_arguments(&self, name: &str, syntax: &TypeSyntax<'_>) -> Diagnostic {
        let generic = ["Imm", "Dyn", "Elem", "Ptr"]
            .into_iter()
            .chain(sorted(self.scope.structs.keys()))
            .chain(self.resource_set_names())
            .filter(|&known| known != name);
        let message = format!("no type `{name}` takes these arguments here");
        self.error(&syntax.range, message).suggest(name, generic)
    }

    /// `Imm<inner>`
    fn constant_param(&mut self, inner: &TypeSyntax<'_>) -> Checked<Param> {
        let param = self.param(inner)?;
        if self.kind != Kind::Op && !matches!(param.ty, Type::Scalar(Scalar::Int(_))) {
            let message = "a rule's constant operand is an integer of a fixed type";
            return Err(self.error(&inner.range, message));
        }
        Ok(Param { constant: true, ..param })
    }

    /// `Dyn<inner>`: an enum whose value need not be a constant.
    fn variable_enum_param(&mut self, inner: &TypeSyntax<'_>) -> Checked<Param> {
        let param = self.param(inner)?;
        if param.values.is_none() {
            let error = self.error(&inner.range, "`Dyn` takes an enum");
            return Err(error.help("other types need no mark"));
        }
        Ok(Param { constant: false, ..param })
    }

    fn pointee(&mut self, syntax: &TypeSyntax<'_>) -> Checked<Elem> {
        let (elem, _) = self.elem(syntax, false)?;
        Ok(elem)
    }

    fn enum_param(&mut self, name: &str, args: &[TypeSyntax<'_>]) -> Checked<Param> {
        let id = self.scope.enums[name];
        let scalar = Scalar::Int(self.scope.table[id].bits);
        let unsigned_name = format!("u{}", scalar.bits());
        let unsigned = match args {
            [] => false,
            [only] if only.plain_name() == Some(&unsigned_name) => true,
            [first, ..] => {
                let help =
                    format!("its only argument is `{unsigned_name}`, to mark the operand unsigned");
                return Err(self.error(&first.range, format!("`{name}` is `{scalar}`")).help(help));
            }
        };
        Ok(Param {
            unsigned,
            constant: true,
            values: Some(id),
            ..Param::new("", Type::Scalar(scalar))
        })
    }

    fn struct_type(
        &mut self,
        id: StructId,
        syntax: &TypeSyntax<'_>,
        args: &[TypeSyntax<'_>],
    ) -> Checked<Type> {
        let known = &self.scope.table[id];
        let name = &known.name;
        if self.kind == Kind::Struct {
            return Err(self.error(&syntax.range, "a field cannot be a struct"));
        }
        if !known.is_generic() {
            if !args.is_empty() {
                return Err(self.error(&syntax.range, format!("`{name}` takes no argument")));
            }
            return Ok(Type::Struct(id, None));
        }
        let ([arg], Kind::Op) = (args, self.kind) else {
            let message = format!("`{name}` takes one type variable of an op: `{name}<T>`");
            return Err(self.error(&syntax.range, message));
        };

        let var = self.numeric_var(arg)?;
        for &precision in Precision::ALL {
            let mut missing = self.vars[usize::from(var)].ever();
            for form in known.forms.iter() {
                if form.precision.is_none_or(|only| only == precision) {
                    missing = missing.without(form.types);
                }
            }
            if !missing.is_empty() {
                let message = format!("`{name}` has no form for `{missing}`");
                return Err(self.error(&syntax.range, message));
            }
        }
        Ok(Type::Struct(id, Some(var)))
    }

    /// A variable of the same name hides a set, since a table may be older than the set.
    fn resource_set(&self, name: &str) -> Option<ResourceSetId> {
        if self.vars.iter().any(|var| var.name == name) {
            return None;
        }
        let index = self.scope.table.resource_sets.iter().position(|set| set.name == name)?;
        Some(ResourceSetId(index as u32))
    }

    fn resource_set_names(&self) -> impl Iterator<Item = &str> {
        let sets = if self.kind == Kind::Rule { &*self.scope.table.resource_sets } else { &[] };
        sets.iter().map(|set| &*set.name)
    }

    /// `Sampler`, or `Texture2D<T>` with the type of an element's components.
    fn resource_type(
        &mut self,
        id: ResourceSetId,
        syntax: &TypeSyntax<'_>,
        args: &[TypeSyntax<'_>],
    ) -> Checked<Type> {
        let table = &self.scope.table;
        let name = &table[id].name;
        let element = match args {
            [] => return Ok(Type::Resource(id, None)),
            [element] => element,
            _ => return Err(self.error(&syntax.range, format!("`{name}` takes one argument"))),
        };
        let mut kinds = table[id].members(table).filter_map(|each| table.resource_kind(each.kind));
        if let Some(kind) = kinds.find(|kind| kind.contents != Contents::Typed) {
            return Err(self
                .error(&element.range, format!("a `{}` has no typed elements", kind.name))
                .help(format!("write `{name}` without an argument")));
        }
        Ok(Type::Resource(id, Some(self.elem(element, true)?.0)))
    }

    /// A variable that stands for scalars and vectors only.
    fn numeric_var(&mut self, syntax: &TypeSyntax<'_>) -> Checked<u8> {
        match self.elem(syntax, false)? {
            (Elem::Var(var), _) => Ok(var),
            _ => Err(self
                .error(&syntax.range, "expected a type variable")
                .help("even one overload has one: `overloads.T = [\"f32\"]`")),
        }
    }

    /// What a vector holds or a pointer points to, and whether it is unsigned.
    fn elem(&mut self, syntax: &TypeSyntax<'_>, scalars_only: bool) -> Checked<(Elem, bool)> {
        let name = syntax.plain_name().filter(|name| !self.scope.type_names.contains(name));
        let name =
            name.ok_or_else(|| self.error(&syntax.range, "expected a scalar type or a variable"))?;
        let (elem, unsigned) = self.named_elem(name, &syntax.range)?;
        if let Elem::Var(var) = elem {
            let types = self.vars[usize::from(var)].ever();
            let vectors = if scalars_only { ScalarSet::NONE } else { types.vectors };
            let extra = types.without(TypeSet { vectors, ..TypeSet::scalars(types.scalars) });
            if !extra.is_empty() {
                return Err(self.error(
                    &syntax.range,
                    format!("`{name}` may be `{extra}`, which cannot stand here"),
                ));
            }
        }
        Ok((elem, unsigned))
    }

    fn named_elem(&mut self, name: &str, range: &Range<usize>) -> Checked<(Elem, bool)> {
        let unsigned =
            name.strip_prefix('u').and_then(|bits| Scalar::from_name(&["i", bits].concat()));
        if let Some(scalar) = unsigned.or_else(|| Scalar::from_name(name)) {
            if self.kind != Kind::Rule && !ScalarSet::OVERLOADS.contains(scalar) {
                return Err(self
                    .error(range, format!("DXIL has no type `{name}`"))
                    .help(format!("it has {}", COMMON_SCALARS.join(", "))));
            }
            return Ok((Elem::Scalar(scalar), unsigned.is_some()));
        }
        if let Some(var) = self.vars.iter().position(|var| var.name == name) {
            self.unused.retain(|unused| unused.value != name);
            return Ok((Elem::Var(var as u8), false));
        }
        Err(self.unknown_type(name, range))
    }

    fn unknown_type(&self, name: &str, range: &Range<usize>) -> Diagnostic {
        let owner = self.owner;
        let span = self.cx.within(self.text, range.clone());
        if self.scope.type_set(name).is_some() {
            Diagnostic::new(span, format!("`{name}` is a set of types, not one"))
                .help(format!("write `T` here, and add `overloads.T = [\"{name}\"]`"))
        } else if let Some(usual) = sets::usual_spelling(name) {
            Diagnostic::new(span, format!("unknown type `{name}`")).help(format!("write `{usual}`"))
        } else if name.len() == 1 && name.starts_with(char::is_uppercase) {
            Diagnostic::new(
                span,
                format!("`{owner}` uses the type variable `{name}`, but lists no types for it"),
            )
            .help(format!("add a line such as `overloads.{name} = [\"f16\", \"f32\"]`"))
        } else {
            let vars = self.vars.iter().map(|var| &*var.name);
            let named = sorted(self.scope.enums.keys().chain(self.scope.structs.keys()));
            let built_in = COMMON_SCALARS.into_iter().chain(["void"]);
            let known = built_in.chain(vars).chain(named).chain(self.resource_set_names());
            self.cx.unknown(span, "type", name, known)
        }
    }
}
