//! Chooses the variables of a rule's signature from the types of a call, and the other way round.

use alloc::vec::Vec;

use super::step::Arg;
use crate::Version;
use crate::model::{
    Contents, Elem, Len, MAX_LENS, MAX_VARS, Precision, ResourceFacts, Rule, Scalar, StaticValue,
    Table, Ty, Type,
};

/// The choices for a rule's variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    pub types: [Option<Scalar>; MAX_VARS],
    pub lens: [Option<u16>; MAX_LENS],
    /// The length of the vectors that a lane-wise rule is applied to.
    pub lanes: Option<u16>,
}

/// Fills an empty slot. Returns whether the slot now holds `value`.
fn unify<T: Copy + PartialEq>(slot: &mut Option<T>, value: T) -> bool {
    *slot.get_or_insert(value) == value
}

impl Binding {
    /// Binds by shape alone, whatever the rule's overloads. An operand without a type fits all.
    pub fn of(
        table: &Table,
        rule: &Rule,
        args: &[Option<Ty>],
        result: Option<&Ty>,
    ) -> Option<Self> {
        if args.len() != rule.params.len() {
            return None;
        }
        let is_lanewise = rule.is_lanewise();
        let mut binding = Self::default();
        for (param, ty) in rule.params.iter().zip(args) {
            if let Some(ty) = ty
                && !binding.bind(table, param.ty, ty, is_lanewise)
            {
                return None;
            }
        }

        let fields = match result {
            None => return Some(binding),
            Some(Ty::Void) => &[],
            Some(Ty::Tuple(fields)) if fields.len() > 1 => &fields[..],
            Some(other) => core::slice::from_ref(other),
        };
        if fields.len() != rule.results.len() {
            return None;
        }
        let lanes = binding.lanes;
        for (&pattern, ty) in rule.results.iter().zip(fields) {
            let loses_lanes = is_lanewise && ty.lanes() != lanes;
            // A formula can pass a resource to an op, but no op gives one back.
            let is_resource = matches!(ty, Ty::Resource(_));
            if loses_lanes || is_resource || !binding.bind(table, pattern, ty, is_lanewise) {
                return None;
            }
        }
        Some(binding)
    }

    /// Returns whether `ty` fits `pattern`, given the choices so far.
    fn bind(&mut self, table: &Table, pattern: Type, ty: &Ty, is_lanewise: bool) -> bool {
        let (elem, len) = match (pattern, ty) {
            (Type::Scalar(scalar), _) => (Elem::Scalar(scalar), None),
            (Type::Var(var), _) => (Elem::Var(var), None),
            (Type::Vector(elem, len), _) => (elem, Some(len)),
            (Type::AnyPointer(_), _) => return matches!(ty, Ty::Pointer(_)),
            (Type::Resource(set, elem), &Ty::Resource(facts)) => {
                let element = facts.element.map(|(scalar, _)| scalar);
                return table[set].contains(facts)
                    && elem.is_none_or(|elem| self.bind_elem(elem, element));
            }
            (Type::Resource(..), _) => return false,
            _ => return self.instantiate(table, pattern).is_some_and(|wanted| wanted.accepts(ty)),
        };
        if !self.bind_elem(elem, ty.elem()) {
            return false;
        }
        match (len, ty.lanes()) {
            (None, None) => true,
            (None, Some(lanes)) => is_lanewise && unify(&mut self.lanes, lanes),
            (Some(Len::Fixed(wanted)), lanes) => lanes == Some(wanted),
            (Some(Len::Var(var)), lanes) => {
                unify(&mut self.lens[usize::from(var)], lanes.unwrap_or(1))
            }
        }
    }

    fn bind_elem(&mut self, pattern: Elem, given: Option<Scalar>) -> bool {
        match (pattern, given) {
            (_, None) => false,
            (Elem::Scalar(wanted), Some(given)) => wanted == given,
            (Elem::Var(var), Some(given)) => unify(&mut self.types[usize::from(var)], given),
        }
    }

    /// Whether `rule` has these types and lengths in `version`.
    pub fn is_overload_of(&self, rule: &Rule, version: Version) -> bool {
        let mut types = rule.vars.iter().zip(self.types);
        let mut lens = rule.lens.iter().zip(self.lens);
        rule.versions.contains(version)
            && types.all(|(var, ty)| ty.is_none_or(|ty| var.types.at(version).scalars.contains(ty)))
            && lens.all(|(var, lanes)| lanes.is_none_or(|lanes| var.allows(lanes)))
    }

    /// The concrete form of a type of the rule's signature, for one lane if it is lane-wise.
    /// Of the resources or address spaces that a type allows, it has the first.
    pub fn instantiate(&self, table: &Table, ty: Type) -> Option<Ty> {
        match ty {
            Type::Var(var) => self.elem(Elem::Var(var)).map(Ty::Scalar),
            Type::Vector(elem, Len::Fixed(lanes)) => Some(Ty::Vector(self.elem(elem)?, lanes)),
            Type::Vector(elem, Len::Var(var)) => {
                // A scalar counts as a vector of one lane.
                match self.lens[usize::from(var)]? {
                    1 => Some(Ty::Scalar(self.elem(elem)?)),
                    lanes => Some(Ty::Vector(self.elem(elem)?, lanes)),
                }
            }
            Type::Resource(set, _) => {
                let first = table[set].members(table).next()?;
                self.resource(table, ty, first).map(Ty::Resource)
            }
            other => table.instantiate(other, &[], Precision::Native),
        }
    }

    /// Gives a resource the element that `pattern` asks for, or else floats if it needs one.
    fn resource(
        &self,
        table: &Table,
        pattern: Type,
        facts: ResourceFacts,
    ) -> Option<ResourceFacts> {
        if table.resource_kind(facts.kind)?.contents != Contents::Typed {
            return Some(facts);
        }
        let scalar = match pattern {
            Type::Resource(_, Some(elem)) => self.elem(elem)?,
            _ => Scalar::F32,
        };
        let components = if scalar.bits() == 64 { 2 } else { 4 };
        Some(ResourceFacts { element: Some((scalar, components)), ..facts })
    }

    fn elem(&self, elem: Elem) -> Option<Scalar> {
        match elem {
            Elem::Scalar(scalar) => Some(scalar),
            Elem::Var(var) => self.types[usize::from(var)],
        }
    }

    /// The result type of a call with this binding.
    pub fn result(&self, table: &Table, rule: &Rule) -> Option<Ty> {
        let shaped = |&ty| match self.instantiate(table, ty)? {
            Ty::Scalar(scalar) => Some(Ty::shaped(scalar, self.lanes)),
            other => Some(other),
        };
        match &*rule.results {
            [] => Some(Ty::Void),
            [only] => shaped(only),
            fields => fields.iter().map(shaped).collect::<Option<_>>().map(Ty::Tuple),
        }
    }

    /// Chooses each length that the signature derives from operands, unless it is chosen already.
    /// `known` has an entry for each operand.
    ///
    /// Returns false if some length comes out as one that no vector has.
    pub fn derive_lengths(&mut self, table: &Table, rule: &Rule, known: &[StaticValue]) -> bool {
        for (var, slot) in rule.lens.iter().zip(&mut self.lens) {
            if let Some(derived) = &var.derived
                && slot.is_none()
            {
                *slot = derived.fewest_lanes(table, known);
                if slot.is_none() {
                    return false;
                }
            }
        }
        true
    }

    /// The operands of a call with this binding, for one lane if the rule is lane-wise. `known`
    /// has the value of each `Imm` operand, and may have the class and kind of each resource.
    pub fn args(&self, table: &Table, rule: &Rule, known: &[StaticValue]) -> Option<Vec<Arg>> {
        let args = rule.params.iter().zip(known).map(|(param, &known)| {
            let ty = match known {
                StaticValue::Resource(facts) => {
                    Ty::Resource(self.resource(table, param.ty, facts)?)
                }
                _ => self.instantiate(table, param.ty)?,
            };
            let constant = match known {
                StaticValue::Constant(value) => Some(value),
                _ => None,
            };
            Some(Arg { ty, constant })
        });
        args.collect()
    }
}
