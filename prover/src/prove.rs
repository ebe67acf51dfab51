//! `dxtab prove`: shows that a claim holds for every input, or finds one for which it does not.

use dxtab_table::Diagnostic;
use dxtab_table::eval::{Denormals, Operator};
use dxtab_table::expand::Binding;
use dxtab_table::model::BinaryOp;

use crate::case::{self, Case, Coverage};
use crate::claim::{Claim, Obstacle};
use crate::comparison::{Closeness, Comparison, Judgement};
use crate::solver::{Answer, Solver};
use crate::{check, inputs, show, smt};

/// Up to this many bits of input, trying every value is quicker than starting a solver.
const FEW_BITS: usize = 8;
/// Up to this many, every value is tried if the solver has no answer.
const MAX_BITS: usize = 16;
/// The number of seeded inputs for a case that is not proved.
const INPUTS: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved,
    /// The lowering is wrong, or the meaning is ill-formed.
    Refuted(Diagnostic),
    /// No input was found on which the lowering is wrong. The text tells why that is no proof.
    Tested(String),
    /// There is nothing to compare the lowering with, for this reason.
    NoMeaning(String),
}

#[derive(Clone, Debug)]
pub struct Report {
    pub verdict: Verdict,
    pub overloads: usize,
    pub proved_overloads: usize,
    /// For a rule that takes vectors of any length: the lengths that stood for all.
    pub lengths: Vec<u16>,
    /// Each script that the solver was given, after the name of its overload.
    pub scripts: Vec<(String, String)>,
}

/// It fails only if the solver does not work.
pub fn prove(claim: &Claim<'_>, solver: &Solver) -> Result<Report, Diagnostic> {
    let bindings = case::bindings(&claim.rule, Coverage::Every);
    let report = Report {
        verdict: Verdict::Proved,
        overloads: 0,
        proved_overloads: 0,
        lengths: sampled_lengths(claim, &bindings),
        scripts: Vec::new(),
    };
    if !claim.has_meaning() {
        let verdict = Verdict::NoMeaning(format!("`{}` has no `means`", claim.name()));
        return Ok(Report { verdict, ..report });
    }
    // Most wrong rules fail a test, and on a plainer input than a solver would choose.
    if let Err(refutation) = check::test(claim) {
        return Ok(Report { verdict: Verdict::Refuted(refutation), ..report });
    }
    let mut prover = Prover { claim, solver, report, timed_out: None };
    for binding in &bindings {
        let cases = case::cases(claim.table, &claim.rule, binding, Coverage::Every);
        if cases.is_empty() {
            continue;
        }
        let verdict = prover.overload(binding, &cases)?;
        let report = &mut prover.report;
        report.overloads += 1;
        match verdict {
            Verdict::Proved => report.proved_overloads += 1,
            Verdict::Refuted(_) => return Ok(Report { verdict, ..prover.report }),
            _ if report.verdict == Verdict::Proved => report.verdict = verdict,
            _ => {}
        }
    }
    if prover.report.overloads == 0 {
        prover.report.verdict = Verdict::NoMeaning("it lowers none of the calls tried".to_owned());
    }
    Ok(prover.report)
}

fn sampled_lengths(claim: &Claim<'_>, bindings: &[Binding]) -> Vec<u16> {
    let mut lengths = Vec::new();
    for (index, var) in claim.rule.lens.iter().enumerate() {
        if var.lengths.is_empty() {
            lengths.extend(bindings.iter().filter_map(|binding| binding.lens[index]));
        }
    }
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

struct Prover<'p> {
    claim: &'p Claim<'p>,
    solver: &'p Solver,
    report: Report,
    /// The overload on which the solver ran out of time. Later ones are wider, so it is not asked.
    timed_out: Option<String>,
}

/// A comparison that has yet to be proved.
struct Goal<'c> {
    case: &'c Case,
    comparison: Comparison,
}

impl Prover<'_> {
    fn overload(&mut self, binding: &Binding, cases: &[Case]) -> Result<Verdict, Diagnostic> {
        let mut goals = Vec::new();
        for case in cases {
            let comparisons = match self.claim.comparisons(case) {
                Ok(comparisons) => comparisons,
                Err(Obstacle::NoMeaning(reason)) => return Ok(Verdict::NoMeaning(reason)),
                Err(Obstacle::Error(error)) => return Ok(Verdict::Refuted(error)),
            };
            let open = comparisons.into_iter().filter(|comparison| !comparison.is_identical());
            goals.extend(open.map(|comparison| Goal { case, comparison }));
        }
        let name = show::binding(&self.claim.rule, binding).join(", ");
        let mut verdict = Verdict::Proved;
        if !case::covers_constants(self.claim.table, &self.claim.rule, binding) {
            verdict = Verdict::Tested("its constant operands have too many values".to_owned());
        }
        goals.sort_by_key(|goal| goal.comparison.denormals == Denormals::Flush);
        let are_alike = |a: &Goal<'_>, b: &Goal<'_>| {
            a.comparison.denormals == b.comparison.denormals
                && a.comparison.inputs() == b.comparison.inputs()
        };
        for goals in goals.chunk_by(are_alike) {
            match self.goals(&name, goals)? {
                Verdict::Proved => {}
                refuted @ Verdict::Refuted(_) => return Ok(refuted),
                tested => verdict = tested,
            }
        }
        Ok(verdict)
    }

    /// The goals have the same inputs, so one query serves them all.
    fn goals(&mut self, name: &str, goals: &[Goal<'_>]) -> Result<Verdict, Diagnostic> {
        let Some(first) = goals.first() else { return Ok(Verdict::Proved) };
        let types = first.comparison.inputs();
        let bits = inputs::total_bits(types);
        if bits <= FEW_BITS {
            return Ok(self.try_every_input(goals));
        }
        let reason = match self.solve(name, goals)? {
            Verdict::Tested(reason) => reason,
            verdict => return Ok(verdict),
        };
        if bits <= MAX_BITS {
            return Ok(self.try_every_input(goals));
        }
        for Goal { case, comparison } in goals {
            let inputs = inputs::sample(types, comparison.programs(), INPUTS);
            if let Some(found) = comparison.find_counterexample(inputs) {
                return Ok(Verdict::Refuted(self.claim.refutation(case, &found)));
            }
        }
        Ok(Verdict::Tested(reason))
    }

    fn try_every_input(&self, goals: &[Goal<'_>]) -> Verdict {
        for Goal { case, comparison } in goals {
            for inputs in inputs::every(comparison.inputs()) {
                match comparison.judge(&inputs) {
                    Judgement::Agrees | Judgement::OutsideDomain => {}
                    Judgement::Undecided => return too_open(),
                    Judgement::Differs(found) => {
                        return Verdict::Refuted(self.claim.refutation(case, &found));
                    }
                }
            }
        }
        Verdict::Proved
    }

    fn solve(&mut self, name: &str, goals: &[Goal<'_>]) -> Result<Verdict, Diagnostic> {
        let comparisons: Vec<_> = goals.iter().map(|goal| &goal.comparison).collect();
        if comparisons[0].closeness != Closeness::Exact {
            return Ok(Verdict::Tested("it is approximate".to_owned()));
        }
        if let Some(reason) = &self.timed_out {
            return Ok(Verdict::Tested(reason.clone()));
        }
        let Some(script) = smt::query(&comparisons) else { return Ok(too_open()) };
        let answer = self.solver.ask(&script)?;
        self.report.scripts.push((name.to_owned(), script));
        let inputs = match answer {
            Answer::Unsatisfiable => return Ok(Verdict::Proved),
            Answer::Satisfiable(inputs) => inputs,
            Answer::Unknown => {
                let seconds = self.solver.timeout().as_secs_f64();
                let mut reason = format!("the solver had no answer in {seconds} s");
                if !name.is_empty() {
                    reason += &format!(" for {name}");
                }
                self.timed_out = Some(reason.clone());
                return Ok(Verdict::Tested(reason));
            }
        };
        if inputs.len() == comparisons[0].inputs().len() {
            for Goal { case, comparison } in goals {
                if let Judgement::Differs(found) = comparison.judge(&inputs) {
                    return Ok(Verdict::Refuted(self.claim.refutation(case, &found)));
                }
            }
        }
        Ok(Verdict::Tested(why_unconfirmed(comparisons[0])))
    }
}

fn too_open() -> Verdict {
    Verdict::Tested("too many of its steps leave their result open".to_owned())
}

/// Why the solver found an input on which the evaluator sees no difference.
fn why_unconfirmed(comparison: &Comparison) -> String {
    let mut instructions = comparison.programs().flat_map(|program| &program.instructions);
    let unknown = instructions.find_map(|instruction| match instruction.operator {
        Operator::Primitive(primitive) if primitive.is_transcendental() => Some(primitive.name()),
        Operator::Binary(op @ BinaryOp::FRem) => Some(op.name()),
        _ => None,
    });
    match unknown {
        Some(name) => format!("the solver does not know `{name}`"),
        None => "the solver's input shows no difference; the bits of a NaN may matter".to_owned(),
    }
}
