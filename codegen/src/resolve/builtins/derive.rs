//! The builtin that an op's `builtin` key asks for. It calls just that op, so it always fits.

use dxtab_table::Table;
use dxtab_table::model::{
    BUILTIN_PREFIX, Base, Body, Builtin, Conversion, Elem, Form, Formula, Len, Lengths,
    MAX_BUILTIN_OPERANDS, MAX_LANES, Node, NodeId, Op, OpFlag, OpId, Param, Passing, Pattern, Rule,
    Scalar, ScalarSet, Shape, SourceParam, SourceVar, Text, Type, TypeExpr, TypeSet, TypeVar,
    Versions, joined,
};
use dxtab_table::source_type::{Element, ElementSet};
use heck::ToSnakeCase;

use super::lowering::{blank_rule, keys_of};
use super::signature::enum_element;
use super::survey::timeline;
use crate::diagnostic::{Checked, Diagnostic};
use crate::syntax::{Derive, Entries, Located};

/// Why an op can have no derived builtin.
type Obstacle = String;

/// By the result's element, the lengths that get a builtin of their own.
type ResultLengths = Entries<Vec<Located<i64>>>;

/// One builtin, or one for each result type if no operand chooses among them.
pub(super) fn builtins(
    table: &Table,
    id: OpId,
    wish: &Located<Derive>,
    lengths: &ResultLengths,
) -> Checked<Vec<Builtin>> {
    let op = &table[id];
    let prefix = format!("{BUILTIN_PREFIX}{}_", table.namespace());
    let name = match &wish.value {
        Derive::Wanted(false) => return Ok(Vec::new()),
        Derive::Wanted(true) => prefix + &op.name.to_snake_case(),
        Derive::Named(name) if name.is_empty() || name.starts_with('_') => {
            return Err(Diagnostic::new(
                wish.span,
                format!("write only what follows `{prefix}` in the name"),
            ));
        }
        Derive::Named(name) => prefix + name,
    };
    super::check_name(wish.span, &name)?;
    let free =
        op.result.var().filter(|&var| op.params.iter().all(|param| param.ty.var() != Some(var)));
    let results: Vec<_> = match free {
        Some(var) => {
            let var = &op.vars[usize::from(var)];
            scalars(var, var.ever())
                .iter()
                .filter(|&each| Element::from_ir(each, false).is_some())
                .map(Some)
                .collect()
        }
        None => vec![None],
    };
    let each = results.iter().map(|&result| {
        let suffix =
            result.filter(|_| results.len() > 1).map(|ty| format!("_{ty}")).unwrap_or_default();
        let deriver = Deriver { table, id, op, chosen: free.zip(result), result_lanes: None };
        deriver.builtin(name.clone() + &suffix)
    });
    let fixed = fixed_results(op, free, lengths)?.into_iter().map(|(element, lanes)| {
        let chosen = free.zip(Some(element));
        let deriver = Deriver { table, id, op, chosen, result_lanes: Some(lanes) };
        deriver.builtin(format!("{name}_{element}x{lanes}"))
    });
    let all = if results.is_empty() {
        Err("its result has no type in HLSL".into())
    } else {
        each.chain(fixed).collect()
    };
    all.map_err(|why: Obstacle| {
        Diagnostic::new(wish.span, format!("`{}` cannot derive a builtin: {why}", op.name))
            .help("remove this line, and write a `[builtin.NAME]` whose formula calls the op")
    })
}

/// The vectors that `builtin_lengths` lists. `free` is the variable that only the result has.
fn fixed_results(
    op: &Op,
    free: Option<u8>,
    lengths: &ResultLengths,
) -> Checked<Vec<(Scalar, u16)>> {
    let var = free.filter(|&var| op.result == Type::Var(var)).map(|var| &op.vars[usize::from(var)]);
    let offered = var.filter(|var| is_vector_only(var)).map(|var| var.ever().vectors);
    let mut results = Vec::new();
    for (name, list) in lengths.iter() {
        let element = Scalar::from_name(name).filter(|&element| {
            offered.is_some_and(|offered| offered.contains(element))
                && Element::from_ir(element, false).is_some()
        });
        let Some(element) = element else {
            let message =
                format!("`{}` yields no vector of `{name}` with a length of its own", op.name);
            return Err(Diagnostic::new(name.span, message));
        };
        for length in list {
            let lanes = u16::try_from(length.value).ok();
            let Some(lanes) = lanes.filter(|lanes| (2..=MAX_LANES).contains(lanes)) else {
                return Err(Diagnostic::new(
                    length.span,
                    format!("expected 2 to {MAX_LANES} lanes"),
                ));
            };
            results.push((element, lanes));
        }
    }
    Ok(results)
}

fn is_vector_only(var: &TypeVar) -> bool {
    var.ever().scalars.is_empty()
}

/// The scalars of `set` that a builtin offers for the variable.
fn scalars(var: &TypeVar, set: TypeSet) -> ScalarSet {
    if is_vector_only(var) { set.vectors } else { set.scalars }
}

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
        let result = (op.result != Type::Void).then(|| self.result()).transpose()?;
        if result.is_some_and(|ty| ty.1 == Shape::Call)
            && params.iter().all(|param| param.ty.1 != Shape::Call)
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
            lengths: if op.vars.iter().any(is_vector_only) {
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
        let attributes = [
            Some("NoThrow"),
            super::purity(&forms, &[op]),
            op.has(OpFlag::NoReturn).then_some("NoReturn"),
        ];
        Ok(Builtin {
            name: name.into(),
            doc: op.doc.clone(),
            hlsl: None,
            in_clang: false,
            languages: Builtin::ALL_LANGUAGES.into(),
            attributes: attributes.into_iter().flatten().map(Text::from).collect(),
            derived_from: Some(self.id),
            versions,
            stages: op.stages.clone(),
            convergent: op.is_convergent(),
            forms: forms.into(),
        })
    }

    /// The op's variables that the builtin keeps.
    fn vars(&self) -> impl Iterator<Item = &TypeVar> {
        let kept = self
            .op
            .vars
            .iter()
            .zip(0..)
            .filter(|&(_, at)| self.chosen.is_none_or(|(free, _)| free != at));
        kept.map(|(var, _)| var)
    }

    fn versions(&self) -> Option<Versions> {
        let exists = |version| {
            let now = |var: &TypeVar| scalars(var, var.types.at(version));
            self.op.versions.contains(version)
                && self.vars().all(|var| !elements(now(var)).is_empty())
                && self
                    .chosen
                    .is_none_or(|(var, ty)| now(&self.op.vars[usize::from(var)]).contains(ty))
        };
        let since = self.op.versions.iter().find(|&version| exists(version))?;
        Some(Versions {
            since,
            before: Versions::since(since).iter().find(|&version| !exists(version)),
        })
    }

    /// Whether a vector argument means one call for each lane. Repeating an effect would not do.
    fn is_lanewise(&self) -> bool {
        let op = self.op;
        let mut types = op.params.iter().map(|param| param.ty).chain([op.result]);
        types.all(|ty| matches!(ty, Type::Scalar(_) | Type::Var(_)))
            && op.params.iter().any(|param| matches!(param.ty, Type::Var(_)) && !param.constant)
            && !op.vars.iter().any(is_vector_only)
            && (!op.has_effect() || op.vars.iter().all(|var| !var.ever().vectors.is_empty()))
    }

    fn base(&self, elem: Elem, unsigned: bool) -> Option<Base> {
        match (elem, self.chosen) {
            (Elem::Var(var), Some((free, ty))) if var == free => {
                Element::from_ir(ty, unsigned).map(Base::Element)
            }
            (Elem::Var(var), chosen) => {
                Some(Base::Var(var - u8::from(chosen.is_some_and(|(free, _)| free < var))))
            }
            (Elem::Scalar(scalar), _) => Element::from_ir(scalar, unsigned).map(Base::Element),
        }
    }

    fn pattern(&self, ty: Type, unsigned: bool) -> Option<Pattern> {
        let (elem, shape) = match ty {
            // HLSL has no bytes.
            Type::Scalar(Scalar::I8) => (Elem::Scalar(Scalar::I32), Shape::Scalar),
            Type::Scalar(scalar) => (Elem::Scalar(scalar), Shape::Scalar),
            Type::Var(var)
                if self.is_lanewise() || is_vector_only(&self.op.vars[usize::from(var)]) =>
            {
                (Elem::Var(var), Shape::Call)
            }
            Type::Var(var) | Type::ElemOf(var) => (Elem::Var(var), Shape::Scalar),
            Type::Vector(elem, Len::Fixed(lanes)) => (elem, Shape::Vector(lanes)),
            _ => return None,
        };
        let has_types = |var: u8| {
            let var = &self.op.vars[usize::from(var)];
            !elements(scalars(var, var.ever())).is_empty()
        };
        Some(Pattern(self.base(elem, unsigned).filter(|_| ty.var().is_none_or(has_types))?, shape))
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
        Ok(SourceParam {
            name: name.clone(),
            ty,
            passing: if matches!(ty.0, Base::Var(_)) {
                Passing::Literal
            } else {
                Passing::Converted
            },
            constant,
            values: param.values,
            max: param.max.or((is_byte && param.values.is_none()).then_some(u8::MAX.into())),
        })
    }

    fn result(&self) -> Result<Pattern, Obstacle> {
        let op = self.op;
        let ty = self
            .pattern(op.result, op.result_unsigned)
            .ok_or("its result is not a scalar or vector of HLSL")?;
        if let Some(lanes) = self.result_lanes {
            return Ok(Pattern(ty.0, Shape::Vector(lanes)));
        }
        let follows = self.is_lanewise() || matches!(&*op.vars, [only] if is_vector_only(only));
        Ok(if follows && matches!(op.result, Type::Scalar(_)) {
            Pattern(ty.0, Shape::Call)
        } else {
            ty
        })
    }

    /// The call of the op, with bytes narrowed on the way in and widened on the way out.
    fn formula(&self) -> Formula {
        let (op, mut nodes) = (self.op, Vec::new());
        let mut push = |node| {
            nodes.push(node);
            (nodes.len() - 1) as NodeId
        };
        let byte = Type::Scalar(Scalar::I8);
        let args = op.params.iter().zip(0..).map(|(param, at)| match push(Node::Local(at)) {
            word if param.ty == byte => {
                push(Node::Cast(Conversion::Trunc, Some(TypeExpr::Scalar(Scalar::I8)), word))
            }
            plain => plain,
        });
        let call = Node::Op(self.id, Vec::new().into(), args.collect());
        let call = push(call);
        let names = op.params.iter().map(|each| {
            if each.ty == byte { format!("trunc({})", each.name) } else { each.name.to_string() }
        });
        let mut text = format!("{}({})", op.name, joined(names));
        if op.result == byte {
            let widen = if op.result_unsigned { Conversion::ZExt } else { Conversion::SExt };
            push(Node::Cast(widen, Some(TypeExpr::Scalar(Scalar::I32)), call));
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
