//! Gives meaning to the names in a signature, and to the variables that `overloads` declares.

use std::ops::Range;

use dxtab_table::model::{
    Contents, DerivedLength, Elem, Factor, Len, LenVar, MAX_LANES, MAX_LENS, MAX_VARS, Param,
    Precision, ResourceProperty, ResourceSetId, Role, Scalar, ScalarSet, StructId, Type, TypeSet,
    TypeVar,
};
use dxtab_table::{Table, Version};

use super::names::{self, Namespace};
use super::scope::{Scope, sorted};
use super::sets::{self, COMMON_SCALARS, History};
use crate::mistake::{Checked, Context, Mistake, Span};
use crate::syntax::signature::{FactorSyntax, ParamSyntax, TypeKind, TypeSyntax};
use crate::syntax::{Located, NameOrNumber, Overloads, Word, Words};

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
                return Err(Mistake::new(
                    name.span,
                    format!("`{name}` names a type, so it cannot name a variable"),
                ));
            }
            match list.first().map(|first| &first.value) {
                Some(NameOrNumber::Number(_)) if kind == Kind::Rule => {
                    signature.declare_length(name, list)?
                }
                _ => signature.declare_type(name, list, history, vectors)?,
            }
            if signature.vars.len().max(signature.lens.len()) > MAX_VARS {
                return Err(Mistake::new(
                    name.span,
                    format!("a signature has at most {MAX_VARS} variables of a kind"),
                ));
            }
            signature.unused.push(name);
        }
        let vars = signature.vars.iter().map(|var| &*var.name);
        history.check(
            scope,
            &vars.chain((kind == Kind::Op).then_some("stages")).collect::<Vec<_>>(),
        )?;
        Ok(signature)
    }

    fn declare_length(&mut self, name: &Word, list: &[Located<NameOrNumber>]) -> Checked<()> {
        let mut lengths = Vec::new();
        for member in list {
            let NameOrNumber::Number(number) = member.value else {
                return Err(Mistake::new(
                    member.span,
                    format!("`{name}` is a length, so it takes only numbers"),
                ));
            };
            let lanes = lanes(member.span, number.try_into().unwrap_or(0))?;
            if lengths.contains(&lanes) {
                return Err(Mistake::new(member.span, format!("`{lanes}` is listed twice")));
            }
            lengths.push(lanes);
        }
        self.lens.push(LenVar::new(name.value.clone(), lengths));
        Ok(())
    }

    fn declare_type(
        &mut self,
        name: &Word,
        list: &Located<Vec<Located<NameOrNumber>>>,
        history: &History<'_>,
        vectors: bool,
    ) -> Checked<()> {
        let members = list.iter().map(|member| match &member.value {
            NameOrNumber::Name(name) => Ok((member.span, name.as_str())),
            NameOrNumber::Number(number) => {
                Err(Mistake::new(member.span, format!("`{number}` is not a type"))
                    .help("only a rule has lengths, and in a list of their own"))
            }
        });
        let first = self.types(list.span, members.collect::<Checked<Vec<_>>>()?.into_iter())?;
        let read = |list: &Words| self.types(list.span, sets::words(list));
        let first_with_vectors =
            if self.scope.table.is_dxil() { Version::VECTORS } else { Version::FIRST };
        let types = history.timeline(name, (list.span, first), read, |version, set| {
            let all = if vectors { set.vectors.union(set.scalars) } else { set.vectors };
            TypeSet {
                vectors: if version >= first_with_vectors { all } else { ScalarSet::NONE },
                ..set
            }
        })?;
        self.vars.push(TypeVar { name: name.value.clone().into(), types });
        Ok(())
    }

    fn types<'n>(
        &self,
        list: Span,
        members: impl Iterator<Item = (Span, &'n str)>,
    ) -> Checked<TypeSet> {
        let set = sets::types(self.cx, self.scope, list, members)?;
        let legal = ScalarSet::OVERLOADS;
        let (allowed, why) = match self.kind {
            Kind::Op => (
                TypeSet { scalars: legal, vectors: legal, udt: true, object: true },
                "DXIL has no such overload",
            ),
            Kind::Struct => (
                TypeSet { vectors: legal, ..TypeSet::scalars(legal) },
                "a struct's argument is a scalar or vector of DXIL",
            ),
            Kind::Rule => (
                TypeSet::scalars(set.scalars),
                "a rule's variables are scalars; write a vector as `[T; N]`",
            ),
        };
        match set.without(allowed) {
            extra if extra.is_empty() => Ok(set),
            extra => Err(Mistake::new(
                list,
                format!("`{}` cannot have the overload `{extra}`", self.owner),
            )
            .help(why)),
        }
    }

    pub fn params(&mut self, params: &[ParamSyntax<'_>]) -> Checked<Vec<Param>> {
        if let Some(extra) = params.get(MAX_PARAMS) {
            return Err(self
                .mistake(&extra.range, format!("a signature has at most {MAX_PARAMS} operands")));
        }
        if self.kind == Kind::Rule {
            self.operand_names = params.iter().map(|param| param.name.to_owned()).collect();
        }
        let mut taken = Namespace::with_capacity(params.len());
        let each = params.iter().map(|param| {
            let span = self.cx.within(self.text, param.range.clone());
            names::identifier(span, "an operand", param.name)?;
            taken.claim_snake_case(span, param.name)?;
            if param.ty.is_void() {
                return Err(self
                    .mistake(
                        &param.ty.range,
                        format!("`{}` of `{}` cannot be void", param.name, self.owner),
                    )
                    .help("for no operands, leave the parentheses empty"));
            }
            let resolved = self.param(&param.ty)?;
            let role = self.role(param, resolved.ty)?;
            Ok(Param { name: param.name.to_owned().into(), role, ..resolved })
        });
        each.collect()
    }

    fn role(&self, param: &ParamSyntax<'_>, ty: Type) -> Checked<Option<Role>> {
        let Some((name, range)) = &param.role else { return Ok(None) };
        if self.kind != Kind::Op {
            return Err(self.mistake(range, "only an operand of an op has a role"));
        }
        let Some(role) = Role::from_name(name) else {
            let known = Role::ALL.iter().map(|role| role.name());
            return Err(self.mistake(range, format!("unknown role `{name}`")).suggest(name, known));
        };
        if role.is_handle() && !matches!(ty, Type::Struct(_, None)) {
            return Err(self.mistake(range, format!("`@{name}` is the role of a `Handle`")));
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
            return Err(self.mistake(&syntax.range, "only an operand can have this type"));
        }
        if result.constant || result.values.is_some() {
            return Err(self
                .mistake(&syntax.range, "only an operand can be a constant or an enum")
                .help("write its integer type"));
        }
        Ok(result)
    }

    /// Refuses a variable that nothing in the signature could choose.
    pub fn check_all_used(&self) -> Checked<()> {
        self.unused.first().map_or(Ok(()), |name| {
            Err(Mistake::new(
                name.span,
                format!("nothing in the signature of `{}` uses `{name}`", self.owner),
            )
            .also(self.text.span, "the signature")
            .help(format!("use `{name}` for an operand or the result, or remove its overloads")))
        })
    }

    fn param(&mut self, syntax: &TypeSyntax<'_>) -> Checked<Param> {
        let plain = |ty| Param::new("", ty);
        let (name, args) = match &syntax.kind {
            TypeKind::Named(name, args) => (*name, &args[..]),
            TypeKind::Vector(elem, len) => {
                let (elem, unsigned) = self.elem(elem, true)?;
                return Ok(Param { unsigned, ..plain(Type::Vector(elem, self.length(len)?)) });
            }
            TypeKind::Number(_) | TypeKind::Product { .. } => {
                return Err(self.mistake(&syntax.range, "expected a type, found a number"));
            }
            TypeKind::Tuple(_) => {
                return Err(self.mistake(&syntax.range, "only the result of a rule can be a tuple"));
            }
        };
        let is_op = self.kind == Kind::Op;
        let is_rule = self.kind == Kind::Rule;
        Ok(match (name, args) {
            ("Imm" | "Dyn", _) if self.kind == Kind::Struct => {
                return Err(self.mistake(&syntax.range, "a field has a plain type"));
            }
            ("Imm", [inner]) => match self.param(inner)? {
                inner @ Param { ty: Type::Scalar(Scalar::Int(_)), .. } => {
                    Param { constant: true, ..inner }
                }
                inner if is_op => Param { constant: true, ..inner },
                _ => {
                    return Err(self.mistake(
                        &inner.range,
                        "a rule's constant operand is an integer of a fixed type",
                    ));
                }
            },
            ("Dyn", [inner]) => match self.param(inner)? {
                inner @ Param { values: Some(_), .. } => Param { constant: false, ..inner },
                _ => {
                    return Err(self
                        .mistake(&inner.range, "`Dyn` takes an enum")
                        .help("other types need no mark"));
                }
            },
            ("Elem", [inner]) if is_op => plain(Type::ElemOf(self.numeric_var(inner)?)),
            ("Ptr", [pointee]) => plain(Type::Pointer(self.elem(pointee, false)?.0, 0)),
            ("Ptr", [pointee, TypeSyntax { kind: TypeKind::Number(space @ 0..=255), .. }]) => {
                plain(Type::Pointer(self.elem(pointee, false)?.0, *space as u8))
            }
            ("Ptr", [pointee, space]) if is_rule && space.plain_name() == Some("_") => {
                plain(Type::AnyPointer(self.elem(pointee, false)?.0))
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
            _ if self.cx.is_broken(name) => return Err(Mistake::FOLLOW_ON),
            _ => {
                let generic = ["Imm", "Dyn", "Elem", "Ptr"]
                    .into_iter()
                    .chain(sorted(self.scope.structs.keys()))
                    .chain(self.resource_set_names());
                let mistake = self
                    .mistake(&syntax.range, format!("no type `{name}` takes these arguments here"));
                return Err(mistake.suggest(name, generic.filter(|known| *known != name)));
            }
        })
    }

    fn enum_param(&mut self, name: &str, args: &[TypeSyntax<'_>]) -> Checked<Param> {
        let id = self.scope.enums[name];
        let scalar = Scalar::Int(self.scope.table[id].bits);
        let unsigned = match args {
            [] => false,
            [only] if only.plain_name() == Some(&format!("u{}", scalar.bits())) => true,
            [first, ..] => {
                return Err(self.mistake(&first.range, format!("`{name}` is `{scalar}`")).help(
                    format!(
                        "its only argument is `u{}`, to mark the operand unsigned",
                        scalar.bits()
                    ),
                ));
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
        match (known.is_generic(), args) {
            _ if self.kind == Kind::Struct => {
                Err(self.mistake(&syntax.range, "a field cannot be a struct"))
            }
            (false, []) => Ok(Type::Struct(id, None)),
            (false, _) => Err(self.mistake(&syntax.range, format!("`{name}` takes no argument"))),
            (true, [arg]) if self.kind == Kind::Op => {
                let var = self.numeric_var(arg)?;
                let missing = |&precision| {
                    let forms = known
                        .forms
                        .iter()
                        .filter(|form| form.precision.is_none_or(|only| only == precision));
                    forms.fold(self.vars[usize::from(var)].ever(), |left, form| {
                        left.without(form.types)
                    })
                };
                match Precision::ALL.iter().map(missing).find(|missing| !missing.is_empty()) {
                    Some(missing) => Err(self
                        .mistake(&syntax.range, format!("`{name}` has no form for `{missing}`"))),
                    None => Ok(Type::Struct(id, Some(var))),
                }
            }
            (true, _) => Err(self.mistake(
                &syntax.range,
                format!("`{name}` takes one type variable of an op: `{name}<T>`"),
            )),
        }
    }

    /// A variable of the same name hides a set, since tables had those first.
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
            _ => return Err(self.mistake(&syntax.range, format!("`{name}` takes one argument"))),
        };
        let mut kinds = table[id].members(table).filter_map(|each| table.resource_kind(each.kind));
        if let Some(kind) = kinds.find(|kind| kind.contents != Contents::Typed) {
            return Err(self
                .mistake(&element.range, format!("a `{}` has no typed elements", kind.name))
                .help(format!("write `{name}` without an argument")));
        }
        Ok(Type::Resource(id, Some(self.elem(element, true)?.0)))
    }

    /// A variable that stands for scalars and vectors only.
    fn numeric_var(&mut self, syntax: &TypeSyntax<'_>) -> Checked<u8> {
        match self.elem(syntax, false)? {
            (Elem::Var(var), _) => Ok(var),
            _ => Err(self
                .mistake(&syntax.range, "expected a type variable")
                .help("even one overload has one: `overloads.T = [\"f32\"]`")),
        }
    }

    /// What a vector holds or a pointer points to, and whether it is unsigned.
    fn elem(&mut self, syntax: &TypeSyntax<'_>, scalars_only: bool) -> Checked<(Elem, bool)> {
        let name = syntax.plain_name().filter(|name| !self.scope.type_names.contains(name));
        let name = name
            .ok_or_else(|| self.mistake(&syntax.range, "expected a scalar type or a variable"))?;
        let (elem, unsigned) = self.named_elem(name, &syntax.range)?;
        if let Elem::Var(var) = elem {
            let types = self.vars[usize::from(var)].ever();
            let vectors = if scalars_only { ScalarSet::NONE } else { types.vectors };
            let extra = types.without(TypeSet { vectors, ..TypeSet::scalars(types.scalars) });
            if !extra.is_empty() {
                return Err(self.mistake(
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
                    .mistake(range, format!("DXIL has no type `{name}`"))
                    .help(format!("it has {}", COMMON_SCALARS.join(", "))));
            }
            return Ok((Elem::Scalar(scalar), unsigned.is_some()));
        }
        if let Some(var) = self.vars.iter().position(|var| var.name == name) {
            self.unused.retain(|unused| unused.value != name);
            return Ok((Elem::Var(var as u8), false));
        }
        let (owner, span) = (self.owner, self.cx.within(self.text, range.clone()));
        Err(if self.scope.type_set(name).is_some() {
            Mistake::new(span, format!("`{name}` is a set of types, not one"))
                .help(format!("write `T` here, and add `overloads.T = [\"{name}\"]`"))
        } else if let Some(usual) = sets::usual_spelling(name) {
            Mistake::new(span, format!("unknown type `{name}`")).help(format!("write `{usual}`"))
        } else if name.len() == 1 && name.starts_with(char::is_uppercase) {
            Mistake::new(
                span,
                format!("`{owner}` uses the type variable `{name}`, but lists no types for it"),
            )
            .help(format!("add a line such as `overloads.{name} = [\"f16\", \"f32\"]`"))
        } else {
            let vars = self.vars.iter().map(|var| &*var.name);
            let named = sorted(self.scope.enums.keys().chain(self.scope.structs.keys()));
            self.cx.unknown(
                span,
                "type",
                name,
                COMMON_SCALARS
                    .into_iter()
                    .chain(["void"])
                    .chain(vars)
                    .chain(named)
                    .chain(self.resource_set_names()),
            )
        })
    }

    fn length(&mut self, syntax: &TypeSyntax<'_>) -> Checked<Len> {
        if self.kind == Kind::Rule {
            if let TypeKind::Product { factors, allows_more } = &syntax.kind {
                return self.derived_length(syntax, factors, *allows_more);
            }
            if let Some(word) = syntax.plain_name()
                && word.starts_with(char::is_lowercase)
                && self.operand_names.iter().any(|name| name == word)
            {
                let factor = FactorSyntax { word, property: None, range: syntax.range.clone() };
                return self.derived_length(syntax, &[factor], false);
            }
        }
        let span = || self.cx.within(self.text, syntax.range.clone());
        let is_free = |name: &&str| {
            self.kind == Kind::Rule
                && name.starts_with(char::is_uppercase)
                && self.vars.iter().all(|var| var.name != **name)
        };
        let name = match (&syntax.kind, syntax.plain_name().filter(is_free)) {
            (&TypeKind::Number(number), _) => return lanes(span(), number).map(Len::Fixed),
            (_, Some(name)) => name,
            _ if self.kind == Kind::Rule => {
                return Err(Mistake::new(
                    span(),
                    "expected a number of lanes, or a length variable such as `N`",
                ));
            }
            _ => {
                return Err(Mistake::new(span(), "expected a number of lanes")
                    .help("for vectors of any length, give `T` an overload such as \"[f32]\""));
            }
        };
        let known = self.lens.iter().position(|var| var.name == name);
        let free = self.lens.iter().filter(|var| var.derived.is_none()).count();
        if known.is_none() && free == MAX_VARS {
            return Err(Mistake::new(
                span(),
                format!("a signature has at most {MAX_VARS} variables of a kind"),
            ));
        }
        self.unused.retain(|unused| unused.value != name);
        Ok(Len::Var(known.unwrap_or_else(|| {
            self.lens.push(LenVar::new(name.to_owned(), Vec::new()));
            self.lens.len() - 1
        }) as u8))
    }

    fn derived_length(
        &mut self,
        syntax: &TypeSyntax<'_>,
        factors: &[FactorSyntax<'_>],
        allows_more: bool,
    ) -> Checked<Len> {
        let limit = MAX_LENS - MAX_VARS;
        if self.lens.iter().filter(|var| var.derived.is_some()).count() == limit {
            let message =
                format!("a signature has at most {limit} lengths that depend on operands");
            return Err(self.mistake(&syntax.range, message));
        }
        let factors = factors.iter().map(|factor| self.factor(factor)).collect::<Checked<_>>()?;
        let name = self.text[syntax.range.clone()].to_owned();
        let derived = Some(DerivedLength { factors, allows_more });
        self.lens.push(LenVar { derived, ..LenVar::new(name, Vec::new()) });
        Ok(Len::Var(self.lens.len() as u8 - 1))
    }

    fn factor(&mut self, syntax: &FactorSyntax<'_>) -> Checked<Factor> {
        let span = self.cx.within(self.text, syntax.range.clone());
        if let (Ok(number), None) = (syntax.word.parse(), syntax.property) {
            return lanes(span, number).map(Factor::Number);
        }
        let Some(position) = self.operand_names.iter().position(|name| name == syntax.word) else {
            let known = self.operand_names.iter().map(String::as_str);
            return Err(self.cx.unknown(span, "operand", syntax.word, known));
        };
        let factor = match syntax.property.map(|name| (name, ResourceProperty::from_name(name))) {
            None => Factor::Operand(position as u8),
            Some((_, Some(property))) => Factor::Property(position as u8, property),
            Some((name, None)) => {
                let known = ResourceProperty::ALL.iter().map(|property| property.name());
                return Err(self.cx.unknown(span, "property", name, known));
            }
        };
        self.factors.push((factor, span));
        Ok(factor)
    }

    /// Refuses a length that depends on an operand which is not known before the shader runs.
    pub fn check_factors(&self, params: &[Param]) -> Checked<()> {
        for &(factor, span) in &self.factors {
            match factor {
                Factor::Operand(position) if !params[usize::from(position)].constant => {
                    return Err(Mistake::new(
                        span,
                        "a length can only depend on a constant operand",
                    )
                    .help("give the operand a type such as `Imm<i32>`"));
                }
                Factor::Property(position, _)
                    if !matches!(params[usize::from(position)].ty, Type::Resource(..)) =>
                {
                    return Err(Mistake::new(span, "only a resource has properties")
                        .help("give the operand a type such as `Texture2D<T>` or `UAV`"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn mistake(&self, range: &Range<usize>, message: impl Into<String>) -> Mistake {
        Mistake::new(self.cx.within(self.text, range.clone()), message)
    }
}

fn lanes(span: Span, number: u64) -> Checked<u16> {
    u16::try_from(number)
        .ok()
        .filter(|lanes| (1..=MAX_LANES).contains(lanes))
        .ok_or_else(|| Mistake::new(span, format!("a vector has from 1 to {MAX_LANES} lanes")))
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
