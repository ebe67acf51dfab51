//! Matches the arguments of a call against one form of a builtin.

use dxtab_table::model::{
    Base, Form, MAX_VARS, Overload, Passing, Pattern, Shape, SourceParam, Versions,
};
use dxtab_table::source_type::ElementSet;
use dxtab_table::{Element, Type};

use super::argument::Kind;
use super::context::Context;
use super::error::{ExpectedShape, Mismatch};
use super::{Argument, Expected, Language, Problem};

/// What the arguments so far have chosen.
struct Choices<'a> {
    context: &'a Context<'a>,
    form: &'a Form,
    elements: [Option<Element>; MAX_VARS],
    lanes: Option<Option<u16>>,
}

/// The overload of `form` that takes the types of `args`.
pub(super) fn fit(
    context: &Context<'_>,
    form: &Form,
    args: &[Argument],
) -> Result<Overload, Mismatch> {
    if args.len() != form.params.len() {
        return Err(Problem::Arity { expected: form.params.len(), given: args.len() }.into());
    }
    if !context.has_types_of(form) {
        return Err(Problem::Needs16Bit.into());
    }
    let mut choices = Choices { context, form, elements: [None; MAX_VARS], lanes: None };
    // Literals go last, so that they follow the other arguments.
    for literals in [false, true] {
        for (at, (param, arg)) in form.params.iter().zip(args).enumerate() {
            let is_literal =
                param.passing == Passing::Literal && matches!(arg.kind, Kind::Constant(_));
            if is_literal == literals {
                let ty = if is_literal { choices.adapt(param.ty, arg.ty) } else { arg.ty };
                choices.take(param, ty, arg.ty).map_err(|problem| problem.at(at))?;
            }
        }
    }
    let elements = choices.elements.map(|element| element.unwrap_or(Element::Bool));
    Ok(Overload { elements, lanes: choices.lanes.flatten() })
}

impl Choices<'_> {
    /// The type that a literal takes from what is chosen. It never loses a fraction.
    fn adapt(&self, Pattern(base, shape): Pattern, literal: Type) -> Type {
        let chosen = match base {
            Base::Element(element) => Some(element),
            Base::Var(var) => self.elements[usize::from(var)],
        };
        let own = literal.element();
        let holds = |&to: &Element| {
            own != Element::Bool && to != Element::Bool && (to.is_float() || !own.is_float())
        };
        let lanes = self.lanes(shape).flatten();
        Type::shaped(chosen.filter(holds).unwrap_or(own), lanes)
    }

    /// The lanes that a shape has, if they are known yet.
    fn lanes(&self, shape: Shape) -> Option<Option<u16>> {
        match shape {
            Shape::Scalar => Some(None),
            Shape::Vector(lanes) => Some(Some(lanes)),
            Shape::Call => self.lanes,
        }
    }

    /// `written` is the argument's own type, which differs from `found` for a literal.
    fn take(&mut self, param: &SourceParam, found: Type, written: Type) -> Result<(), Problem> {
        let (Pattern(base, shape), Context { target, language, .. }) = (param.ty, *self.context);
        let mut later = None;
        let elements = match base {
            Base::Element(element) => ElementSet::of(&[element]),
            Base::Var(index) => match self.elements[usize::from(index)] {
                Some(chosen) => ElementSet::of(&[chosen]),
                None => {
                    let var = &self.form.vars[usize::from(index)];
                    later = var.elements.iter().find(|(since, set)| {
                        *since > target.version && set.contains(found.element())
                    });
                    let more =
                        if language == Language::C { var.also_in_c } else { ElementSet::NONE };
                    var.elements.at(target.version).union(more)
                }
            },
        };
        let lanes = self.lanes(shape);
        let converts = param.passing == Passing::Converted
            && (found.lanes().is_none()
                || language == Language::Hlsl && Some(found.lanes()) >= lanes);
        let shape_fits = match lanes {
            Some(lanes) => lanes == found.lanes(),
            None => self.form.lengths.allows(found.lanes()),
        };
        if converts {
            Ok(())
        } else if shape_fits && elements.contains(found.element()) {
            if let Base::Var(var) = base {
                self.elements[usize::from(var)] = Some(found.element());
            }
            if shape == Shape::Call {
                self.lanes = Some(found.lanes());
            }
            Ok(())
        } else if let Some((needs, _)) = later.filter(|_| shape_fits) {
            Err(Problem::ShaderModel { needs })
        } else {
            let any = || ExpectedShape::Any(self.form.lengths.clone());
            let shape = lanes.map_or_else(any, ExpectedShape::Only);
            let converts = param.passing == Passing::Converted;
            Err(Problem::Type { found: written, expected: Expected { elements, shape, converts } })
        }
    }
}

/// Checks what the types do not say: constants, their ranges, and variables to write to.
pub(super) fn check_values(
    context: &Context<'_>,
    form: &Form,
    overload: &Overload,
    args: &[Argument],
) -> Result<(), Mismatch> {
    let mut pairs = form.params.iter().zip(args).enumerate();
    pairs.try_for_each(|(at, (param, arg))| {
        let values = param.values;
        check_value(context, param, overload.instantiate(param.ty), arg)
            .map_err(|problem| Mismatch { values, ..problem.at(at) })
    })
}

fn check_value(
    context: &Context<'_>,
    param: &SourceParam,
    ty: Type,
    arg: &Argument,
) -> Result<(), Problem> {
    let value = match arg.kind {
        Kind::Variable if param.passing == Passing::Out => return Ok(()),
        _ if param.passing == Passing::Out => return Err(Problem::NotAssignable),
        Kind::Constant(_) if ty.element().is_float() => return Ok(()),
        Kind::Constant(value) if !arg.ty.element().is_float() => value,
        _ if param.constant => return Err(Problem::NotConstant),
        _ => return Ok(()),
    };
    let bits = value.cast_unsigned();
    if let Some(max) = param.max.filter(|&max| bits > max.into()) {
        return Err(Problem::OutOfRange { value, max });
    }
    let Some(known) = param.values.map(|id| &context.table[id]) else { return Ok(()) };
    if !known.allows(bits) {
        return Err(Problem::NotInEnum { value });
    }
    known
        .needs_of(bits)
        .try_for_each(|need| context.reaches(Versions::since(need.since), need.stages))
}
