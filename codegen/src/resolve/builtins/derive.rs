//! The builtin that an op's `builtin` key asks for. Its lowering is one call of that op.
//!
//! For example, `[op.FMax]` with `sig = "(a: T, b: T) -> T"` and `builtin = true` gives
//! `__builtin_dx_f_max(T a, T b)` for the types of HLSL that the op has.
//!
//! A type variable that occurs only in the result cannot be chosen by a call's arguments. Such an
//! op gets one builtin for each type, with names that end in `_f16`, `_f32` and so on.

use dxtab_table::Table;
use dxtab_table::model::{
    BUILTIN_PREFIX, Base, Body, Builtin, Conversion, Elem, Form, Formula, Len, Lengths,
    MAX_BUILTIN_OPERANDS, MAX_LANES, Node, NodeId, Op, OpFlag, OpId, Param, Passing, Pattern, Rule,
    Scalar, ScalarSet, Shape, SourceParam, SourceVar, Text, Type, TypeExpr, TypeSet, TypeVar,
    Versions, joined,
};
use dxtab_table::source_type::{Element, ElementSet};
use heck::ToSnakeCase;

use super::availability::{first_run, timeline};
use super::lowering::{blank_rule, keys_of};
use super::signature::enum_element;
use crate::diagnostic::Checked;
use crate::syntax::{Derive, Entries, Located};

/// Why an op can have no derived builtin.
type Obstacle = String;

/// By the result's element, the lengths that get a builtin of their own.
type ResultLengths = Entries<Vec<Located<i64>>>;

/// One builtin, or one for each result type if no operand chooses among them.
pub(super) fn builtins(
    table: &Table,
    id: OpId,
    request: &Located<Derive>,
    lengths: &ResultLengths,
) -> Checked<Vec<Builtin>> {
    let op = &table[id];
    let prefix = format!("{BUILTIN_PREFIX}{}_", table.namespace());
    let name = match &request.value {
        Derive::Wanted(false) => return Ok(Vec::new()),
        Derive::Wanted(true) => prefix + &op.name.to_snake_case(),
        Derive::Named(name) if name.is_empty() || name.starts_with('_') => {
            return Err(request.error(format!("write only what follows `{prefix}` in the name")));
        }
        Derive::Named(name) => prefix + name,
    };
    super::check_name(request.span, &name)?;
    let result_var =
        op.result.var().filter(|&var| op.params.iter().all(|param| param.ty.var() != Some(var)));
    let vectors = result_vectors(op, result_var, lengths)?;
    derive_all(table, id, &name, result_var, &vectors).map_err(|obstacle| {
        request
            .error(format!("`{}` cannot derive a builtin: {obstacle}", op.name))
            .help("remove this line, and write a `[builtin.NAME]` whose formula calls the op")
    })
}

/// `result_var` is the variable that occurs only in the result, if there is one.
fn derive_all(
    table: &Table,
    id: OpId,
    name: &str,
    result_var: Option<u8>,
    result_vectors: &[(Scalar, u16)],
) -> Result<Vec<Builtin>, Obstacle> {
    let op = &table[id];
    let plain = Deriver { table, id, op, chosen: None, result_lanes: None };
    let Some(index) = result_var else { return Ok(vec![plain.builtin(name.into())?]) };

    let var = &op.vars[usize::from(index)];
    let results: Vec<_> = scalars(var, var.ever()).iter().filter(|&ty| is_in_hlsl(ty)).collect();
    if results.is_empty() {
        return Err("its result has no type in HLSL".into());
    }
    let mut builtins = Vec::new();
    for &ty in &results {
        let name = if results.len() == 1 { name.into() } else { format!("{name}_{ty}") };
        builtins.push(Deriver { chosen: Some((index, ty)), ..plain }.builtin(name)?);
    }
    for &(ty, lanes) in result_vectors {
        let deriver = Deriver { chosen: Some((index, ty)), result_lanes: Some(lanes), ..plain };
        builtins.push(deriver.builtin(format!("{name}_{ty}x{lanes}"))?);
    }
    Ok(builtins)
}

/// The element and the length of each vector that `builtin_lengths` lists.
fn result_vectors(
    op: &Op,
    result_var: Option<u8>,
    lengths: &ResultLengths,
) -> Checked<Vec<(Scalar, u16)>> {
    let mut offered = ScalarSet::NONE;
    if let Some(index) = result_var
        && op.result == Type::Var(index)
        && op.vars[usize::from(index)].has_no_scalars()
    {
        offered = op.vars[usize::from(index)].ever().vectors;
    }
    let mut vectors = Vec::new();
    for (name, list) in lengths.iter() {
        let element = Scalar::from_name(name).filter(|&ty| offered.contains(ty) && is_in_hlsl(ty));
        let Some(element) = element else {
            let message =
                format!("`{}` yields no vector of `{name}` with a length of its own", op.name);
            return Err(name.error(message));
        };
        for length in list {
            let Ok(lanes @ 2..=MAX_LANES) = u16::try_from(length.value) else {
                return Err(length.error(format!("expected 2 to {MAX_LANES} lanes")));
            };
            vectors.push((element, lanes));
        }
    }
    Ok(vectors)
}

fn is_in_hlsl(scalar: Scalar) -> bool {
    Element::from_ir(scalar, false).is_some()
}

/// The scalars of `set` that a builtin offers for the variable.
fn scalars(var: &TypeVar, set: TypeSet) -> ScalarSet {
    if var.has_no_scalars() { set.vectors } else { set.scalars }
}

/// Makes one builtin of an op.
struct Deriver<'t> {
    table: &'t Table,
    id: OpId,
    op: &'t Op,
    /// A variable that only the result has, and this builtin's type for it.
    chosen: Option<(u8, Scalar)>,
    /// The result's length, if it is not that of the call.
    result_lanes: Option<u16>,
}

impl Deriver<'_> {
    fn builtin(&self, name: String) -> Result<Builtin, Obstacle> {
        let op = self.op;
        if op.params.len() > MAX_BUILTIN_OPERANDS {
            return Err(format!("it has more than {MAX_BUILTIN_OPERANDS} operands"));
        }
        let params =
            op.params.iter().map(|param| self.param(param)).collect::<Result<Vec<_>, _>>()?;
        let result = if op.result == Type::Void { None } else { Some(self.result()?) };
        if result.is_some_and(Pattern::has_call_shape)
            && !params.iter().any(|param| param.ty.has_call_shape())
        {
            return Err("no operand gives the result its length".into());
        }
        let versions = self.versions().ok_or("no version has an overload with types of HLSL")?;
        let vars = self.vars().map(|var| SourceVar {
            name: var.name.clone(),
            elements: timeline(versions, |version| elements(scalars(var, var.types.at(version)))),
            also_in_c: ElementSet::NONE,
        });
        let mut form = Form {
            sig: Text::default(),
            vars: vars.collect(),
            lengths: if op.vars.iter().any(TypeVar::has_no_scalars) {
                Lengths::Vectors
            } else {
                Lengths::Any
            },
            params: params.into(),
            result,
            lowerings: Default::default(),
            gaps: Default::default(),
        };
        form.sig = self.spell(&form).into();
        let keys = keys_of(&form);
        let rule = Rule {
            body: Body::Formula(self.formula()),
            ..blank_rule(&name, &form, keys, self.is_lanewise())
        };
        form.lowerings = vec![(keys, rule)].into();
        let forms = vec![form];
        let mut attributes = super::default_attributes(super::purity(&forms, &[op]));
        if op.has(OpFlag::NoReturn) {
            attributes.push("NoReturn".into());
        }
        Ok(Builtin {
            name: name.into(),
            doc: op.doc.clone(),
            hlsl: None,
            in_clang: false,
            languages: Builtin::ALL_LANGUAGES.into(),
            attributes: attributes.into(),
            derived_from: Some(self.id),
            versions,
            stages: op.stages.clone(),
            convergent: op.is_convergent(),
            forms: forms.into(),
        })
    }

    /// The op's variables that the builtin keeps.
    fn vars(&self) -> impl Iterator<Item = &TypeVar> {
        let dropped = self.chosen.map(|(index, _)| usize::from(index));
        let vars = self.op.vars.iter().enumerate();
        vars.filter(move |&(index, _)| Some(index) != dropped).map(|(_, var)| var)
    }

    /// The versions in which the op has an overload that this builtin can call.
    fn versions(&self) -> Option<Versions> {
        first_run(self.op.versions.since, |version| {
            let offered = |var: &TypeVar| scalars(var, var.types.at(version));
            let has_chosen = |(index, ty)| offered(&self.op.vars[usize::from(index)]).contains(ty);
            self.op.versions.contains(version)
                && self.vars().all(|var| !elements(offered(var)).is_empty())
                && self.chosen.is_none_or(has_chosen)
        })
    }

    /// Whether the builtin also takes vectors, as one call for each lane. An op with an effect must
    /// not be repeated, so it takes them only if it has vector overloads.
    fn is_lanewise(&self) -> bool {
        let op = self.op;
        op.types().all(Type::is_scalar_or_var)
            && op.params.iter().any(|param| matches!(param.ty, Type::Var(_)) && !param.constant)
            && !op.vars.iter().any(TypeVar::has_no_scalars)
            && (!op.has_effect() || op.vars.iter().all(|var| !var.ever().vectors.is_empty()))
    }

    fn base(&self, elem: Elem, unsigned: bool) -> Option<Base> {
        match (elem, self.chosen) {
            (Elem::Var(var), Some((dropped, ty))) if var == dropped => {
                Element::from_ir(ty, unsigned).map(Base::Element)
            }
            // The variables after the dropped one move up.
            (Elem::Var(var), Some((dropped, _))) if var > dropped => Some(Base::Var(var - 1)),
            (Elem::Var(var), _) => Some(Base::Var(var)),
            (Elem::Scalar(scalar), _) => Element::from_ir(scalar, unsigned).map(Base::Element),
        }
    }

    fn pattern(&self, ty: Type, unsigned: bool) -> Option<Pattern> {
        let (elem, shape) = match ty {
            // HLSL has no bytes.
            Type::Scalar(Scalar::I8) => (Elem::Scalar(Scalar::I32), Shape::Scalar),
            Type::Scalar(scalar) => (Elem::Scalar(scalar), Shape::Scalar),
            Type::Var(var)
                if self.is_lanewise() || self.op.vars[usize::from(var)].has_no_scalars() =>
            {
                (Elem::Var(var), Shape::Call)
            }
            Type::Var(var) | Type::ElemOf(var) => (Elem::Var(var), Shape::Scalar),
            Type::Vector(elem, Len::Fixed(lanes)) => (elem, Shape::Vector(lanes)),
            _ => return None,
        };
        if let Elem::Var(index) = elem {
            let var = &self.op.vars[usize::from(index)];
            if elements(scalars(var, var.ever())).is_empty() {
                return None;
            }
        }
        Some(Pattern(self.base(elem, unsigned)?, shape))
    }

    fn param(&self, param: &Param) -> Result<SourceParam, Obstacle> {
        let name = &param.name;
        let ty = self
            .pattern(param.ty, param.unsigned)
            .ok_or_else(|| format!("`{name}` is not a scalar or vector of HLSL"))?;
        // DXIL has bytes only as constants.
        let is_byte = param.ty == Type::Scalar(Scalar::I8);
        let constant = param.constant || is_byte;
        let ty = match (param.values, ty) {
            (Some(id), _) if param.ty != Type::Scalar(Scalar::I16) => {
                Pattern(Base::Element(enum_element(self.table[id].bits)), Shape::Scalar)
            }
            (_, Pattern(base, Shape::Call)) if constant && self.is_lanewise() => {
                Pattern(base, Shape::Scalar)
            }
            (_, Pattern(_, Shape::Call | Shape::Vector(_))) if constant => {
                return Err(format!("`{name}` is a constant vector"));
            }
            _ => ty,
        };
        let passing = match ty {
            Pattern(Base::Var(_), _) => Passing::Literal,
            Pattern(Base::Element(_), _) => Passing::Converted,
        };
        let mut max = param.max;
        if is_byte && param.values.is_none() {
            max.get_or_insert(u8::MAX.into());
        }
        Ok(SourceParam { name: name.clone(), ty, passing, constant, values: param.values, max })
    }

    fn result(&self) -> Result<Pattern, Obstacle> {
        let op = self.op;
        let Some(Pattern(base, shape)) = self.pattern(op.result, op.result_unsigned) else {
            return Err("its result is not a scalar or vector of HLSL".into());
        };
        if let Some(lanes) = self.result_lanes {
            return Ok(Pattern(base, Shape::Vector(lanes)));
        }
        // A fixed scalar result, such as that of `IsNaN`, has as many lanes as the operand.
        let takes_vectors =
            self.is_lanewise() || matches!(&*op.vars, [only] if only.has_no_scalars());
        if takes_vectors && matches!(op.result, Type::Scalar(_)) {
            return Ok(Pattern(base, Shape::Call));
        }
        Ok(Pattern(base, shape))
    }

    /// The call of the op, with bytes narrowed on the way in and widened on the way out.
    fn formula(&self) -> Formula {
        const BYTE: Type = Type::Scalar(Scalar::I8);
        let op = self.op;
        let mut nodes = Vec::new();
        let mut push = |node| {
            nodes.push(node);
            (nodes.len() - 1) as NodeId
        };
        let cast =
            |conversion, to, value| Node::Cast(conversion, Some(TypeExpr::Scalar(to)), value);

        let mut args = Vec::new();
        let mut arg_texts = Vec::new();
        for (param, index) in op.params.iter().zip(0..) {
            let operand = push(Node::Local(index));
            if param.ty == BYTE {
                args.push(push(cast(Conversion::Trunc, Scalar::I8, operand)));
                arg_texts.push(format!("trunc({})", param.name));
            } else {
                args.push(operand);
                arg_texts.push(param.name.to_string());
            }
        }
        let call = push(Node::Op(self.id, Vec::new().into(), args.into()));
        let mut text = format!("{}({})", op.name, joined(arg_texts));
        if op.result == BYTE {
            let widen = if op.result_unsigned { Conversion::ZExt } else { Conversion::SExt };
            push(cast(widen, Scalar::I32, call));
            text = format!("{}({text})", widen.name());
        }
        Formula { text: text.into(), nodes: nodes.into() }
    }

    /// The signature as a written builtin would have it.
    fn spell(&self, form: &Form) -> String {
        let ty = |pattern| form.spell(pattern);
        let params = form.params.iter().map(|param| match param.values {
            Some(id) => format!("{}: {}", param.name, self.table[id].name),
            None if param.constant => format!("{}: Imm<{}>", param.name, ty(param.ty)),
            None => format!("{}: {}", param.name, ty(param.ty)),
        });
        format!("({}) -> {}", joined(params), form.result.map_or("void".into(), ty))
    }
}

/// The source types that become one of `scalars`, of either sign.
fn elements(scalars: ScalarSet) -> ElementSet {
    Element::ALL.iter().copied().filter(|element| scalars.contains(element.in_ir())).collect()
}
