//! `dxtab prove`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dxtab_prover::claim::{Claim, claims};
use dxtab_prover::prove::{Report, Verdict, prove};
use dxtab_prover::solver::Solver;
use dxtab_table::model::joined;
use dxtab_table::{Diagnostic, Severity};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;

use crate::files;
use crate::io;
use crate::messages::{Failure, Outcome, Reporter};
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
    let duration = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a number above 0".into())
}

type Proof<'t> = (Claim<'t>, Report);

impl Prove {
    pub fn run(self, reporter: Reporter) -> Outcome {
        let tables = self.tables.load()?;
        let claims = self.chosen(claims(tables.table(), tables.origins()))?;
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

    fn chosen<'t>(&self, mut claims: Vec<Claim<'t>>) -> Outcome<Vec<Claim<'t>>> {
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
        let progress = if reporter.is_json() {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(claims.len() as u64)
        };
        if let Ok(style) = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}") {
            progress.set_style(style);
        }
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into()).build();
        let pool =
            pool.map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
        let prove_one = |claim: Claim<'t>| {
            progress.set_message(claim.name().to_owned());
            let report = prove(&claim, solver)?;
            progress.inc(1);
            Ok((claim, report))
        };
        let proofs: Result<_, Diagnostic> =
            pool.install(|| claims.into_par_iter().with_max_len(1).map(prove_one).collect());
        progress.finish_and_clear();
        proofs.map_err(Failure::from)
    }
}

const VERDICTS: [&str; 4] = ["proved", "tested", "refuted", "no meaning"];

fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Proved => VERDICTS[0],
        Verdict::Tested(_) => VERDICTS[1],
        Verdict::Refuted(_) => VERDICTS[2],
        Verdict::NoMeaning(_) => VERDICTS[3],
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
        let mut details = Vec::from_iter(reason(&report.verdict));
        match report.verdict {
            Verdict::Proved if report.overloads == 1 => details.push("1 overload".to_owned()),
            Verdict::Proved => details.push(format!("{} overloads", report.overloads)),
            Verdict::Tested(_) if report.proved_overloads > 0 => {
                details.push(format!(
                    "{} of {} overloads proved",
                    report.proved_overloads, report.overloads
                ));
            }
            _ => {}
        }
        if matches!(report.verdict, Verdict::Proved | Verdict::Tested(_))
            && !report.lengths.is_empty()
        {
            details.push(format!("lengths {}", joined(&report.lengths)));
        }
        text +=
            &format!("{:<10}  {}: {}\n", word(&report.verdict), claim.name(), details.join("; "));
    }
    let count =
        |wanted| proofs.iter().filter(|(_, report)| word(&report.verdict) == wanted).count();
    text + &joined(VERDICTS.map(|verdict| format!("{verdict}: {}", count(verdict)))) + "\n"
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
