//! Picks the form of an intrinsic that matches a call, or says why none does.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::binding::Binding;
use super::error::FormulaError;
use crate::Version;
use crate::error::Error;
use crate::model::{Body, Formula, Node, Rule, Table, Ty, Type, joined};

pub(super) fn formula_of(rule: &Rule) -> Result<&Formula, Error> {
    match &rule.body {
        Body::Direct(_, formula) | Body::Formula(formula) => Ok(formula),
        Body::Refused(reason) => Err(Error::new(&**reason)),
        Body::Native(..) => {
            Err(Error::new(format!("`{}` is native, so it has no formula", rule.intrinsic)))
        }
    }
}

/// No form matches a call.
pub(super) struct NoMatch<'t> {
    error: Error,
    /// The forms with the right shape, but other types or versions.
    candidates: Vec<(&'t Rule, Binding)>,
}

impl NoMatch<'_> {
    /// "`Sin` has no overload for `f64`" says more than a list of the rule's types. So this
    /// expands each candidate with `attempt`, and prefers an error that comes from a call in one.
    pub fn explain(
        self,
        attempt: impl Fn(&Rule, &Formula, &Binding) -> Option<FormulaError>,
    ) -> Error {
        for (rule, binding) in &self.candidates {
            if let Some(formula) = rule.formula()
                && let Some(error) = attempt(rule, formula, binding)
                && let Some(node) = error.node
                && let Some(Node::Op(..) | Node::Rule(..)) = formula.nodes.get(usize::from(node))
            {
                return error.error;
            }
        }
        self.error
    }
}

/// An operand without a type fits all forms, and so does the result if there is none.
pub(super) fn choose<'t>(
    table: &Table,
    rules: &'t [Rule],
    args: &[Option<Ty>],
    result: Option<&Ty>,
    version: Version,
) -> Result<(&'t Rule, Binding), NoMatch<'t>> {
    let mut candidates = Vec::new();
    for rule in rules {
        let takes_any_call = rule.sig.is_empty();
        let binding = if takes_any_call {
            Some(Binding::default())
        } else {
            Binding::of(table, rule, args, result)
        };
        match binding {
            Some(binding) if binding.is_overload_of(rule, version) => return Ok((rule, binding)),
            Some(binding) => candidates.push((rule, binding)),
            None => {}
        }
    }

    // If the only form with this many operands is a `refuse`, its reason holds for any types, also
    // for those that no signature can name, such as arrays.
    let mut same_count = rules.iter().filter(|rule| rule.params.len() == args.len());
    if let Some(only) = same_count.next()
        && same_count.next().is_none()
        && matches!(only.body, Body::Refused(_))
        && only.versions.contains(version)
    {
        return Ok((only, Binding::default()));
    }

    let later = table.versions().find(|&later| {
        later > version
            && candidates.iter().any(|(rule, binding)| binding.is_overload_of(rule, later))
    });
    let types = joined(args.iter().map(|ty| match ty {
        Some(ty) => table.spell(ty),
        None => "_".into(),
    }));
    let arrow = result.map(|ty| format!(" -> {ty}")).unwrap_or_default();
    let name = rules.first().map_or("", |rule| &rule.intrinsic);
    let message = match later.map(Version::shader_model) {
        Some(model) => format!("`{name}` takes ({types}){arrow} only from shader model {model}"),
        None => format!("`{name}` has no form for ({types}){arrow}"),
    };
    let forms: Vec<_> = rules.iter().map(|rule| describe(table, rule)).collect();
    let error = Error::new(message).help(format!("it takes {}", forms.join("; or ")));
    Err(NoMatch { error, candidates })
}

fn describe(table: &Table, rule: &Rule) -> String {
    let mut text = rule.sig.to_string();
    for var in rule.vars.iter() {
        text += &format!(" with {} in {}", var.name, var.ever());
    }
    for var in rule.lens.iter().filter(|var| !var.lengths.is_empty()) {
        text += &format!(" with {} in {}", var.name, joined(&*var.lengths));
    }
    if let Some(op) = rule.ops().next() {
        text += &format!(", for `{}`", table[op].name);
    }
    for param in rule.params.iter() {
        if let Type::Resource(id, _) = param.ty
            && !table[id].is_implied(table)
        {
            text += &format!(", where `{}` is {}", table[id].name, table[id].describe(table));
        }
    }
    text
}
