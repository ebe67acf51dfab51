//! `dxtab prove`

use std::collections::HashMap;

use std::path::{Path, PathBuf};
use std::time::Duration;

use dxtab_prover::claim::{Claim, claims};
use dxtab_prover::parallel;
use dxtab_prover::prove::{Report, Verdict, prove};
use dxtab_prover::solver::Solver;
use dxtab_table::model::joined;
use dxtab_table::{Diagnostic, Severity};

use serde_json::json;

use crate::files;
use crate::io;
use crate::messages::{Outcome, Reporter};
use crate::tables::TableArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dxtab prove
  dxtab prove fshl round --smt-dir queries
  dxtab prove --extend my-ops.toml --solver cvc5")]
pub struct Prove {
    /// An intrinsic or a builtin. Default: all, or all that `--extend` adds
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// The solver: z3 or cvc5, by name or path. Default: the first of them on the PATH
    #[arg(long, value_name = "PROGRAM")]
    solver: Option<PathBuf>,

    /// How long the solver may take for one query
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,

    /// How many solvers run at once. Default: one for each processor
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,

    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,

    /// Write each query into this folder, as SMT-LIB
    #[arg(long, value_name = "DIR")]
    smt_dir: Option<PathBuf>,

    #[command(flatten)]
    tables: TableArgs,
}

fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) if !duration.is_zero() => Ok(duration),
        _ => Err("expected a number above 0".into()),
    }
}

type Proof<'t> = (Claim<'t>, Report);

impl Prove {
    pub fn run(self, reporter: Reporter) -> Outcome {
        let tables = self.tables.load()?;
        let claims = self.select(claims(tables.table(), tables.origins()))?;
        let solver = Solver::find(self.solver.as_deref(), self.timeout)?;
        let proofs = self.prove_all(claims, &solver, reporter)?;
        if let Some(folder) = &self.smt_dir {
            write_scripts(folder, &proofs)?;
        }
        io::print(if self.json { as_json(&proofs) } else { as_text(&proofs) })?;

        let mut refutations = Vec::new();
        for (_, report) in proofs {
            if let Verdict::Refuted(mut refutation) = report.verdict {
                refutation.severity = Severity::Error;
                refutations.push(refutation);
            }
        }
        if refutations.is_empty() { Ok(()) } else { Err(refutations.into()) }
    }

    /// Keeps the claims that the arguments ask for.
    fn select<'t>(&self, mut claims: Vec<Claim<'t>>) -> Outcome<Vec<Claim<'t>>> {
        if self.names.is_empty() {
            let first = self.tables.first_own_file();
            claims.retain(|claim| claim.origins.file_of(claim.origin.signature) >= first);
            return Ok(claims);
        }
        let names: Vec<_> =
            self.names.iter().map(|name| name.strip_prefix("llvm.").unwrap_or(name)).collect();
        for name in &names {
            if !claims.iter().any(|claim| claim.is_named(name)) {
                let error = Diagnostic::error(format!("`{name}` has no formula to prove"));
                let help = match dxtab_codegen::nearest(name, claims.iter().map(Claim::name)) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "name an intrinsic with a rule, or a builtin with a `means`".to_owned(),
                };
                return Err(error.help(help).into());
            }
        }
        claims.retain(|claim| names.iter().any(|name| claim.is_named(name)));
        Ok(claims)
    }

    fn prove_all<'t>(
        &self,
        claims: Vec<Claim<'t>>,
        solver: &Solver,
        reporter: Reporter,
    ) -> Outcome<Vec<Proof<'t>>> {
        let progress = reporter.progress_bar(claims.len(), "{bar:30} {pos}/{len} {wide_msg}");
        let prove_one = |claim: &Claim<'t>| {
            progress.set_message(claim.name().to_owned());
            let report = prove(claim, solver);
            progress.inc(1);
            report
        };
        let mut reports = Vec::new();
        let result = parallel::try_for_each(&claims, self.jobs, prove_one, |report| {
            reports.push(report?);
            Ok::<_, Diagnostic>(())
        });
        progress.finish_and_clear();
        result?;
        Ok(claims.into_iter().zip(reports).collect())
    }
}

const PROVED: &str = "proved";
const TESTED: &str = "tested";
const REFUTED: &str = "refuted";
const NO_MEANING: &str = "no meaning";

fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Proved => PROVED,
        Verdict::Tested(_) => TESTED,
        Verdict::Refuted(_) => REFUTED,
        Verdict::NoMeaning(_) => NO_MEANING,
    }
}

fn reason(verdict: &Verdict) -> Option<String> {
    match verdict {
        Verdict::Proved => None,
        Verdict::Tested(reason) | Verdict::NoMeaning(reason) => Some(reason.clone()),
        Verdict::Refuted(refutation) if refutation.notes.is_empty() => {
            Some(refutation.message.clone())
        }
        Verdict::Refuted(refutation) => Some(refutation.notes.join(", ")),
    }
}

fn as_text(proofs: &[Proof<'_>]) -> String {
    let mut text = String::new();
    for (claim, report) in proofs {
        let verdict = word(&report.verdict);
        text += &format!("{verdict:<10}  {}: {}\n", claim.name(), details(report).join("; "));
    }
    let totals = [PROVED, TESTED, REFUTED, NO_MEANING].map(|verdict| {
        let count = proofs.iter().filter(|(_, report)| word(&report.verdict) == verdict).count();
        format!("{verdict}: {count}")
    });
    text + &joined(totals) + "\n"
}

fn details(report: &Report) -> Vec<String> {
    let Report { verdict, overloads, proved_overloads, lengths, .. } = report;
    let mut details = Vec::from_iter(reason(verdict));
    match verdict {
        Verdict::Proved if *overloads == 1 => details.push("1 overload".to_owned()),
        Verdict::Proved => details.push(format!("{overloads} overloads")),
        Verdict::Tested(_) if *proved_overloads > 0 => {
            details.push(format!("{proved_overloads} of {overloads} overloads proved"))
        }
        _ => {}
    }
    if matches!(verdict, Verdict::Proved | Verdict::Tested(_)) && !lengths.is_empty() {
        details.push(format!("lengths {}", joined(lengths)));
    }
    details
}

fn as_json(proofs: &[Proof<'_>]) -> String {
    let forms = proofs.iter().map(|(claim, report)| {
        json!({
            "name": claim.name(),
            "kind": if claim.is_builtin() { "builtin" } else { "intrinsic" },
            "sig": claim.rule.sig,
            "approximate": claim.rule.approximate,
            "verdict": word(&report.verdict),
            "reason": reason(&report.verdict),
            "overloads": report.overloads,
            "proved_overloads": report.proved_overloads,
            "lengths": report.lengths,
        })
    });
    format!("{:#}\n", json!({ "format": 1, "forms": forms.collect::<Vec<_>>() }))
}

/// The queries of `fshl` become `fshl.1.smt2`, `fshl.2.smt2` and so on.
fn write_scripts(folder: &Path, proofs: &[Proof<'_>]) -> Outcome {
    files::create_folder(folder)?;
    let mut batch = files::Batch::default();
    let mut counts = HashMap::new();
    for (claim, report) in proofs {
        let name = claim.name();
        for (overload, script) in &report.scripts {
            let number: &mut u32 = counts.entry(name).or_default();
            *number += 1;
            let text = format!("; {name} {overload}\n; `unsat` proves the lowering.\n{script}");
            batch.add(&folder.join(format!("{name}.{number}.smt2")), &text)?;
        }
    }
    batch.commit()?;
    Ok(())
}
