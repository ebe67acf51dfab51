//! Matches the arguments of a call against one form of a builtin.
//!
//! The arguments are taken from left to right, and the first that shows a type variable or the
//! call's shape binds it. For `(a: T, b: T) -> T`, a `float3` as `a` binds `T` to `float` and the
//! shape to three lanes, and `b` must then agree.

use dxtab_table::model::{
    Base, Form, MAX_VARS, Overload, Passing, Pattern, Shape, SourceParam, Versions,
};
use dxtab_table::source_type::ElementSet;
use dxtab_table::{Element, Type, Version};

use super::argument::Kind;
use super::context::Context;
use super::error::{ExpectedShape, Mismatch};
use super::{Argument, Expected, Language, Problem};

/// What the arguments so far have bound.
struct Bindings<'a> {
    context: &'a Context<'a>,
    form: &'a Form,
    elements: [Option<Element>; MAX_VARS],
    /// The call's shape, once it is bound. `Some(None)` is a scalar.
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
    let mut bindings = Bindings { context, form, elements: [None; MAX_VARS], lanes: None };
    // Literals go last, so that they follow the other arguments.
    for is_literal_round in [false, true] {
        for (at, (param, arg)) in form.params.iter().zip(args).enumerate() {
            let is_literal =
                param.passing == Passing::Literal && matches!(arg.kind, Kind::Constant(_));
            if is_literal == is_literal_round {
                let ty = if is_literal { bindings.literal_type(param.ty, arg.ty) } else { arg.ty };
                bindings.bind(param, ty, arg.ty).map_err(|problem| problem.at(at))?;
            }
        }
    }
    let elements = bindings.elements.map(|element| element.unwrap_or(Element::Bool));
    Ok(Overload { elements, lanes: bindings.lanes.flatten() })
}

impl Bindings<'_> {
    /// The type that a literal converts to, given the bindings. A float never becomes an integer.
    fn literal_type(&self, Pattern(base, shape): Pattern, literal: Type) -> Type {
        let chosen = match base {
            Base::Element(element) => Some(element),
            Base::Var(var) => self.elements[usize::from(var)],
        };
        let own = literal.element();
        let can_convert = |&to: &Element| {
            own != Element::Bool && to != Element::Bool && (to.is_float() || !own.is_float())
        };
        let lanes = self.lanes(shape).flatten();
        Type::shaped(chosen.filter(can_convert).unwrap_or(own), lanes)
    }

    /// The lanes that a shape has, if they are known yet.
    fn lanes(&self, shape: Shape) -> Option<Option<u16>> {
        match shape {
            Shape::Scalar => Some(None),
            Shape::Vector(lanes) => Some(Some(lanes)),
            Shape::Call => self.lanes,
        }
    }

    /// Binds what an argument of type `found` shows. `written` is its type for an error message,
    /// which differs from `found` for a literal that has been converted.
    fn bind(&mut self, param: &SourceParam, found: Type, written: Type) -> Result<(), Problem> {
        let Pattern(base, shape) = param.ty;
        let language = self.context.language;
        let elements = self.allowed_elements(base);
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
        } else if shape_fits && let Some(needs) = self.later_version_with(base, found.element()) {
            Err(Problem::ShaderModel { needs })
        } else {
            let shape = match lanes {
                Some(lanes) => ExpectedShape::Only(lanes),
                None => ExpectedShape::Any(self.form.lengths.clone()),
            };
            let converts = param.passing == Passing::Converted;
            Err(Problem::Type { found: written, expected: Expected { elements, shape, converts } })
        }
    }

    /// The element types that an operand may have, given the bindings.
    fn allowed_elements(&self, base: Base) -> ElementSet {
        let index = match base {
            Base::Element(element) => return ElementSet::of(&[element]),
            Base::Var(index) => usize::from(index),
        };
        if let Some(bound) = self.elements[index] {
            return ElementSet::of(&[bound]);
        }
        let var = &self.form.vars[index];
        let in_hlsl = var.elements.at(self.context.target.version);
        match self.context.language {
            Language::Hlsl => in_hlsl,
            Language::C => in_hlsl.union(var.also_in_c),
        }
    }

    /// The first version after the target's in which an unbound variable may be `element`.
    fn later_version_with(&self, base: Base, element: Element) -> Option<Version> {
        let Base::Var(index) = base else { return None };
        let index = usize::from(index);
        if self.elements[index].is_some() {
            return None;
        }
        let version = self.context.target.version;
        let mut timeline = self.form.vars[index].elements.iter();
        let (since, _) = timeline.find(|(since, set)| *since > version && set.contains(element))?;
        Some(since)
    }
}

/// Checks what the types do not say: constants, their ranges, and variables to write to.
pub(super) fn check_values(
    context: &Context<'_>,
    form: &Form,
    overload: &Overload,
    args: &[Argument],
) -> Result<(), Mismatch> {
    for (position, (param, arg)) in form.params.iter().zip(args).enumerate() {
        if let Err(problem) = check_value(context, param, overload.instantiate(param.ty), arg) {
            return Err(Mismatch { problem, argument: Some(position), values: param.values });
        }
    }
    Ok(())
}

fn check_value(
    context: &Context<'_>,
    param: &SourceParam,
    ty: Type,
    arg: &Argument,
) -> Result<(), Problem> {
    if param.passing == Passing::Out {
        return match arg.kind {
            Kind::Variable => Ok(()),
            Kind::Value | Kind::Constant(_) => Err(Problem::NotAssignable),
        };
    }
    let value = match arg.kind {
        Kind::Constant(_) if ty.element().is_float() => return Ok(()),
        Kind::Constant(value) if !arg.ty.element().is_float() => value,
        _ if param.constant => return Err(Problem::NotConstant),
        _ => return Ok(()),
    };
    let bits = value.cast_unsigned();
    if let Some(max) = param.max
        && bits > max.into()
    {
        return Err(Problem::OutOfRange { value, max });
    }
    let Some(known) = param.values.map(|id| &context.table[id]) else { return Ok(()) };
    if !known.allows(bits) {
        return Err(Problem::NotInEnum { value });
    }
    for need in known.needs_of(bits) {
        context.check_target(Versions::since(need.since), need.stages)?;
    }
    Ok(())
}
