//! Matches the types of a call against the forms of an intrinsic.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Error;
use crate::Version;
use crate::matcher::Refusal;
use crate::model::{
    Elem, Formula, Len, MAX_VARS, Precision, Rule, Scalar, Table, Ty, Type, joined,
};

/// The choices for a rule's variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    pub types: [Option<Scalar>; MAX_VARS],
    pub lens: [Option<u16>; MAX_VARS],
    /// The length of the vectors that a lane-wise rule is applied to.
    pub lanes: Option<u16>,
}

fn unify<T: Copy + PartialEq>(slot: &mut Option<T>, value: T) -> Option<()> {
    (*slot.get_or_insert(value) == value).then_some(())
}

impl Binding {
    /// The concrete form of a type of the rule's signature, for one lane if it is lane-wise.
    pub fn instantiate(&self, table: &Table, ty: Type) -> Option<Ty> {
        Some(match ty {
            Type::Var(var) => Ty::Scalar(self.elem(Elem::Var(var))?),
            Type::Vector(elem, Len::Fixed(lanes)) => Ty::Vector(self.elem(elem)?, lanes),
            // A scalar counts as a vector of one lane.
            Type::Vector(elem, Len::Var(var)) => {
                let lanes = self.lens[usize::from(var)]?;
                Ty::shaped(self.elem(elem)?, (lanes > 1).then_some(lanes))
            }
            other => table.instantiate(other, &[], Precision::Native)?,
        })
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

    fn elem(&self, elem: Elem) -> Option<Scalar> {
        match elem {
            Elem::Scalar(scalar) => Some(scalar),
            Elem::Var(var) => self.types[usize::from(var)],
        }
    }

    fn bind(&mut self, table: &Table, pattern: Type, ty: &Ty, lanewise: bool) -> Option<()> {
        let (elem, len) = match pattern {
            Type::Scalar(scalar) => (Elem::Scalar(scalar), None),
            Type::Var(var) => (Elem::Var(var), None),
            Type::Vector(elem, len) => (elem, Some(len)),
            other => return (self.instantiate(table, other)? == *ty).then_some(()),
        };
        match elem {
            Elem::Scalar(scalar) => (ty.elem()? == scalar).then_some(())?,
            Elem::Var(var) => unify(&mut self.types[usize::from(var)], ty.elem()?)?,
        }
        match (len, ty.lanes()) {
            (None, None) => Some(()),
            (None, Some(lanes)) => unify(&mut self.lanes, lanes).filter(|()| lanewise),
            (Some(Len::Fixed(wanted)), lanes) => (lanes == Some(wanted)).then_some(()),
            (Some(Len::Var(var)), lanes) => {
                unify(&mut self.lens[usize::from(var)], lanes.unwrap_or(1))
            }
        }
    }

    /// Binds by shape alone, whatever the rule's overloads. An operand without a type fits all.
    pub fn of(
        table: &Table,
        rule: &Rule,
        args: &[Option<Ty>],
        result: Option<&Ty>,
    ) -> Option<Self> {
        let (mut binding, lanewise) = (Self::default(), rule.is_lanewise());
        if args.len() != rule.params.len() {
            return None;
        }
        for (param, ty) in rule.params.iter().zip(args) {
            ty.iter().try_for_each(|ty| binding.bind(table, param.ty, ty, lanewise))?;
        }
        let lanes = binding.lanes;
        let fields = match result {
            None => return Some(binding),
            Some(Ty::Void) => &[],
            Some(Ty::Tuple(fields)) if fields.len() > 1 => &fields[..],
            Some(other) => core::slice::from_ref(other),
        };
        for (&pattern, ty) in rule.results.iter().zip(fields) {
            binding
                .bind(table, pattern, ty, lanewise)
                .filter(|()| !lanewise || ty.lanes() == lanes)?;
        }
        (fields.len() == rule.results.len()).then_some(binding)
    }

    /// Whether `rule` has these types and lengths in `version`.
    pub fn is_overload_of(&self, rule: &Rule, version: Version) -> bool {
        let mut types = rule.vars.iter().zip(self.types);
        let mut lens = rule.lens.iter().zip(self.lens);
        rule.versions.contains(version)
            && types.all(|(var, ty)| ty.is_none_or(|ty| var.types.at(version).scalars.contains(ty)))
            && lens.all(|(var, lanes)| lanes.is_none_or(|lanes| var.allows(lanes)))
    }
}

/// No form matches a call.
pub(super) struct Miss<'t> {
    refusal: Refusal,
    /// The forms with the right shape, but other types or versions.
    near: Vec<(&'t Rule, Binding)>,
}

impl Miss<'_> {
    /// The op that lacks the overload says more than a rule's list of types, so this tries the
    /// near forms anyway, and prefers an error that comes from a call in one.
    pub fn explain(self, attempt: impl Fn(&Rule, &Formula, &Binding) -> Option<Error>) -> Refusal {
        let from_call = self.near.iter().find_map(|(rule, binding)| {
            let formula = rule.formula()?;
            let error = attempt(rule, formula, binding)?;
            formula.nodes.get(usize::from(error.node?))?.is_call().then_some(error.refusal)
        });
        from_call.unwrap_or(self.refusal)
    }
}

pub(super) fn choose<'t>(
    table: &Table,
    rules: &'t [Rule],
    args: &[Option<Ty>],
    result: Option<&Ty>,
    version: Version,
) -> Result<(&'t Rule, Binding), Miss<'t>> {
    let shaped = rules.iter().filter_map(|rule| {
        // A rule without a signature takes any call.
        let any = rule.sig.is_empty().then(Binding::default);
        Some((rule, any.or_else(|| Binding::of(table, rule, args, result))?))
    });
    if let Some(found) =
        shaped.clone().find(|(rule, binding)| binding.is_overload_of(rule, version))
    {
        return Ok(found);
    }
    let near: Vec<_> = shaped.collect();
    let later = Version::all().find(|&later| {
        later > version && near.iter().any(|(rule, binding)| binding.is_overload_of(rule, later))
    });
    let types = joined(args.iter().map(|ty| ty.as_ref().map_or("_".into(), Ty::to_string)));
    let arrow = result.map(|ty| format!(" -> {ty}")).unwrap_or_default();
    let name = rules.first().map_or("", |rule| &rule.intrinsic);
    let message = match later.map(Version::shader_model) {
        Some(model) => format!("`{name}` takes ({types}){arrow} only from shader model {model}"),
        None => format!("`{name}` has no form for ({types}){arrow}"),
    };
    let forms: Vec<_> = rules.iter().map(|rule| describe(table, rule)).collect();
    let refusal = Refusal::new(message).help(format!("it takes {}", forms.join("; or ")));
    Err(Miss { refusal, near })
}

fn describe(table: &Table, rule: &Rule) -> String {
    let types = rule.vars.iter().map(|var| format!(" with {} in {}", var.name, var.ever()));
    let lens = rule.lens.iter().filter(|var| !var.lengths.is_empty());
    let lens = lens.map(|var| format!(" with {} in {}", var.name, joined(&*var.lengths)));
    let op = rule.ops().next().map(|op| format!(", for `{}`", table[op].name));
    core::iter::once(rule.sig.to_string()).chain(types).chain(lens).chain(op).collect()
}
