//! What is to be shown: that a form of an intrinsic or a builtin is lowered to what it means.

use dxtab_codegen::origins::{FormulaOrigin, Origins, RuleOrigin, Span};
use dxtab_table::error::Error;
use dxtab_table::eval::{Denormals, Program, scalars_of};
use dxtab_table::expand::{self, Binding, Calls};
use dxtab_table::model::{Body, OpId, Rule, Scalar, Ty};
use dxtab_table::{Diagnostic, Severity, Table};

use crate::case::Case;
use crate::comparison::{Closeness, Comparison, Counterexample};
use crate::show;

#[derive(Clone, Debug)]
pub struct Claim<'t> {
    pub table: &'t Table,
    pub origins: &'t Origins,
    /// The lowering, with its domain and tolerance.
    pub rule: Rule,
    pub origin: &'t RuleOrigin,
    /// The meaning of a builtin. That of an intrinsic is found for each call.
    builtin_meaning: Option<(&'t Rule, &'t FormulaOrigin)>,
}

/// Why a case cannot be compared with a meaning.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// The intrinsic, or an op that its lowering calls, has no meaning.
    NoMeaning(String),
    /// The meaning is ill-formed.
    Error(Diagnostic),
}

/// A claim for each form that has a formula: those of intrinsics, then those of builtins.
pub fn claims<'t>(table: &'t Table, origins: &'t Origins) -> Vec<Claim<'t>> {
    let mut claims = Vec::new();
    for (rule, origin) in table.rules.iter().zip(&origins.rules) {
        if rule.formula().is_some() {
            claims.push(Claim {
                table,
                origins,
                rule: rule.clone(),
                origin,
                builtin_meaning: None,
            });
        }
    }
    for (meaning, (origin, means)) in table.meanings.builtins.iter().zip(&origins.builtin_meanings)
    {
        let definition = &meaning.definition;
        let Some(builtin) = table.builtin(&definition.intrinsic) else { continue };
        for (keys, lowering) in builtin.forms[usize::from(meaning.form)].lowerings.iter() {
            if !keys.intersection(meaning.keys).is_empty() {
                let body = lowering.body.clone();
                let rule = Rule { body, versions: builtin.versions, ..definition.clone() };
                let builtin_meaning = Some((definition, means));
                claims.push(Claim { table, origins, rule, origin, builtin_meaning });
            }
        }
    }
    claims
}

/// The message for a formula that cannot be expanded.
pub(crate) fn diagnostic_at(origins: &Origins, span: Span, error: Error) -> Diagnostic {
    Diagnostic::from(error).label(origins.label(span, ""))
}

impl<'t> Claim<'t> {
    pub fn name(&self) -> &str {
        &self.rule.intrinsic
    }

    /// Whether `name` is that of the intrinsic or builtin, or of the op that has it as a `from`.
    pub fn is_named(&self, name: &str) -> bool {
        let is_op = |op: OpId| self.table[op].names().any(|known| known == name);
        self.name() == name || matches!(self.rule.body, Body::Direct(op, _) if is_op(op))
    }

    pub fn is_builtin(&self) -> bool {
        self.builtin_meaning.is_some()
    }

    /// Whether the intrinsic has a meaning for any call at all.
    pub fn has_meaning(&self) -> bool {
        self.is_builtin() || !self.table.meanings.of_intrinsic(self.name()).is_empty()
    }

    fn meaning(&self, case: &Case) -> Option<(&'t Rule, Binding, &'t FormulaOrigin)> {
        if let Some((meaning, origin)) = self.builtin_meaning {
            return Some((meaning, case.binding, origin));
        }
        let (meaning, binding) = expand::intrinsic_meaning(self.table, self.name(), case.call())?;
        let index = self.table.meanings.intrinsics.element_offset(meaning)?;
        Some((meaning, binding, &self.origins.intrinsic_meanings[index]))
    }

    /// A rule whose meaning is in another file may be older than that meaning, so it gets a
    /// warning.
    fn severity(&self, meaning: &FormulaOrigin) -> Severity {
        let is_elsewhere =
            self.origins.file_of(meaning.whole) != self.origins.file_of(self.origin.lower.whole);
        if is_elsewhere && matches!(self.rule.body, Body::Formula(_)) {
            Severity::Warning
        } else {
            Severity::Error
        }
    }

    /// The program that tells whether an input is in the domain, if the rule has one.
    pub fn domain(&self, case: &Case, denormals: Denormals) -> Result<Option<Program>, Obstacle> {
        let Some(formula) = &self.rule.domain else { return Ok(None) };
        let call = expand::Call { result: &Ty::Scalar(Scalar::I1), ..case.call() };
        let domain = expand::expand_formula(
            self.table,
            &self.rule,
            formula,
            &case.binding,
            call,
            Calls::Lowering,
        );
        let domain = domain.map_err(|error| {
            let span = self.origin.domain.at(error.node);
            Obstacle::Error(diagnostic_at(self.origins, span, error.error))
        })?;
        match Program::of_meaning(self.table, &domain, &case.args, denormals) {
            Ok(program) => Ok(Some(program)),
            Err(error) => Err(Obstacle::NoMeaning(error.message)),
        }
    }

    /// One comparison, and a second if flushing denormals changes any of its programs.
    pub fn comparisons(&self, case: &Case) -> Result<Vec<Comparison>, Obstacle> {
        let no_meaning = || Obstacle::NoMeaning(format!("`{}` has no `means`", self.name()));
        let (meaning, binding, origin) = self.meaning(case).ok_or_else(no_meaning)?;
        let formula = meaning.formula().ok_or_else(no_meaning)?;
        let locate = |node, error| {
            let note = format!("in the meaning of `{}` with {}", self.name(), self.describe(case));
            let mut error = diagnostic_at(self.origins, origin.at(node), error).note(note);
            error.severity = self.severity(origin);
            Obstacle::Error(error)
        };
        let call = case.call();
        let meant =
            expand::expand_formula(self.table, meaning, formula, &binding, call, Calls::Meaning)
                .map_err(|error| locate(error.node, error.error))?;

        let closeness = Closeness::of(self.rule.approximate, self.rule.tolerance);
        let mut comparisons: Vec<Comparison> = Vec::new();
        for denormals in [Denormals::Preserve, Denormals::Flush] {
            let meaning = Program::of_meaning(self.table, &meant, &case.args, denormals)
                .map_err(|error| locate(None, error))?;
            let lowering = Program::of_code(self.table, &case.lowering, &case.args, denormals)
                .map_err(|error| Obstacle::NoMeaning(error.message))?;
            let domain = self.domain(case, denormals)?;
            let comparison = Comparison { lowering, meaning, domain, denormals, closeness };
            let has_floats = comparison.computes_with(Scalar::F32);
            if comparisons.iter().all(|first| !first.has_programs_of(&comparison)) {
                comparisons.push(comparison);
            }
            if !has_floats {
                break;
            }
        }
        Ok(comparisons)
    }

    /// The choices that make a case, like `T = i32, N = 3, DXIL 1.0`.
    pub fn describe(&self, case: &Case) -> String {
        let mut parts = show::binding(&self.rule, &case.binding);
        parts.push(format!("DXIL {}", case.version));
        parts.join(", ")
    }

    /// The call with these values for its operands, as `dxtab eval` would take it.
    pub fn call_text(&self, case: &Case, mut inputs: &[u64]) -> String {
        let mut operands = Vec::new();
        for arg in &case.args {
            let count = scalars_of(&arg.ty).map_or(0, |scalars| scalars.len());
            let bits = match &arg.constant {
                Some(constant) => std::slice::from_ref(constant),
                None => inputs.split_off(..count).unwrap_or_default(),
            };
            operands.push(show::literal(&arg.ty, bits));
        }
        format!("{}({})", self.name(), operands.join(", "))
    }

    /// The message for an input on which the lowering and the meaning differ.
    pub fn refutation(&self, case: &Case, found: &Counterexample) -> Diagnostic {
        let message = format!("`{}` is not lowered to what it means", self.name());
        let mut diagnostic = Diagnostic::error(message)
            .label(self.origins.label(self.origin.lower.whole, ""))
            .note(format!("for {}", self.call_text(case, &found.inputs)))
            .note(format!("the lowering gives {}", show::value(&case.result, &found.lowered)))
            .note(format!("the meaning is {}", show::outcomes(&case.result, &found.meant)));
        if let Some((.., origin)) = self.meaning(case) {
            diagnostic = diagnostic.label(self.origins.label(origin.whole, "the meaning"));
            diagnostic.severity = self.severity(origin);
        }
        if found.denormals == Denormals::Flush {
            diagnostic = diagnostic.note("this is on a GPU that flushes denormals to zero");
        }
        if case.version > self.rule.versions.since {
            diagnostic = diagnostic.note(format!("this is in DXIL {}", case.version));
        }
        if found.lowered.contains(&None) {
            diagnostic = diagnostic.help(
                "poison comes from a shift by the width, a division by zero, \
                 a float that does not fit an integer, or `undef`",
            );
        }
        diagnostic
    }
}
