//! Runs calls of intrinsics in `lli`, and holds the results against the intrinsics' meanings.
//!
//! LLVM's own result for a general intrinsic judges the meaning. The result of the lowered module,
//! in which each op is a stand-in, judges what the passes make of the rule.

use dxtab_prover::comparison::{Closeness, is_inside};
use dxtab_prover::inputs;
use dxtab_runtime::TABLE;
use dxtab_runtime::lower::{Options, lower};
use dxtab_table::Version;
use dxtab_table::eval::{Denormals, Operator, Program, float};
use dxtab_table::expand::{self, Binding, Call, Calls};
use dxtab_table::model::{Scalar, Table, Tolerance, Ty};

use super::stand_ins;
use crate::rule_calls::{RuleCall, calls_of, module_of};
use crate::support::{Scratch, lli};

/// The number of seeded inputs for each call.
const INPUTS: usize = 256;

#[test]
#[ignore = "needs lli-22 and opt-22"]
fn meanings_agree_with_llvm() {
    let failures = judge_meanings(&TABLE);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs lli-22 and opt-22"]
fn lowered_modules_compute_their_meanings() {
    let mut failures = judge_lowerings(&TABLE, Version::from_minor(6));
    failures.extend(judge_lowerings(&TABLE, Version::VECTORS));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs lli-22 and opt-22"]
fn a_rule_and_a_meaning_that_are_wrong_together_are_found() {
    let wrong = "let sum = sext::<i32>(a) + sext(b); \
                 trunc(select(sgt(sum, 127), 127, select(slt(sum, -127), -127, sum)))";
    let table = |means: &str| {
        let entry = format!("sig = '(a: i8, b: i8) -> i8'\nlower = '{wrong}'\nmeans = '{means}'");
        let text = format!("format = 1\n[rule.'sadd.sat']\n{entry}");
        dxtab_codegen::Loader::new().table("wrong.toml", text).load().unwrap()
    };
    assert_eq!(judge_meanings(table(wrong).table()).len(), 2, "a scalar and a vector call");
    let right = table(&wrong.replace("-127", "-128"));
    assert_eq!(judge_meanings(right.table()), [""; 0]);
    assert_eq!(judge_lowerings(right.table(), Version::from_minor(6)).len(), 2);
}

/// A call, with its meaning and the inputs to run it on.
struct Trial<'t> {
    call: RuleCall<'t>,
    meaning: Program,
    rows: Vec<Vec<u64>>,
}

fn trials(table: &Table, version: Version) -> Vec<Trial<'_>> {
    let mut trials = Vec::new();
    for rule in table.rules.iter() {
        if table.meanings.of_intrinsic(&rule.intrinsic).is_empty() {
            continue;
        }
        for call in calls_of(table, rule, version) {
            let types = Call { args: &call.args, result: &call.result, version };
            let (meaning, binding) = expand::intrinsic_meaning(table, &rule.intrinsic, types)
                .unwrap_or_else(|| panic!("{call} has no meaning"));
            let formula = meaning.formula().unwrap();
            let meant =
                expand::expand_formula(table, meaning, formula, &binding, types, Calls::Meaning);
            let meaning =
                Program::of_meaning(table, &meant.unwrap(), &call.args, Denormals::Preserve);
            let meaning = meaning.unwrap();
            let mut rows = inputs::sample(&meaning.inputs, [&meaning], INPUTS);
            if meaning.result_types().iter().any(|ty| ty.is_float()) {
                for row in &mut rows {
                    quieten(row, &meaning.inputs);
                }
            }
            trials.push(Trial { call, meaning, rows });
        }
    }
    trials
}

/// What a signalling NaN does to a float result is up to the machine.
pub fn quieten(row: &mut [u64], types: &[Scalar]) {
    for (bits, &ty) in row.iter_mut().zip(types) {
        if ty.is_float() && float::is_nan(*bits, ty) {
            *bits |= float::quiet_nan(ty);
        }
    }
}

fn judge_meanings(table: &Table) -> Vec<String> {
    let version = Version::from_minor(6);
    let mut trials = trials(table, version);
    let is_unknown_to_lli = |name: &str| name.starts_with("dx.") || name.starts_with("hlsl.");
    trials.retain(|trial| !is_unknown_to_lli(&trial.call.rule.intrinsic));
    // LLVM promises no precision for `powi`, and its repeated products drift.
    let drifts = |trial: &Trial<'_>| trial.call.rule.intrinsic == "powi";
    for trial in trials.iter_mut().filter(|trial| drifts(trial)) {
        keep_domain(table, trial, version);
    }
    let closeness = |trial: &Trial<'_>| {
        if drifts(trial) { Closeness::Approximate } else { closeness_of_host(&trial.meaning) }
    };
    failures(&module(&trials, version), &trials, closeness)
}

/// The host's library may round a transcendental function otherwise than the evaluator does.
fn closeness_of_host(meaning: &Program) -> Closeness {
    let is_transcendental = meaning.instructions.iter().any(|instruction| {
        matches!(instruction.operator, Operator::Primitive(primitive) if primitive.is_transcendental())
    });
    if is_transcendental {
        Closeness::Within(Tolerance { absolute: 0.0, ulps: 2.0 })
    } else {
        Closeness::Exact
    }
}

fn judge_lowerings(table: &Table, version: Version) -> Vec<String> {
    let mut trials = trials(table, version);
    if version >= Version::VECTORS {
        // Only vectors and halves lower differently there.
        let differs = |ty: &Ty| ty.lanes().is_some() || ty.elem() == Some(Scalar::F16);
        trials.retain(|trial| trial.call.variables().any(differs));
    }
    for trial in &mut trials {
        keep_domain(table, trial, version);
    }
    let mut options = Options::default();
    options.table = table;
    let module = module(&trials, version);
    let lowered = lower(&module, &options).unwrap_or_else(|error| panic!("{error}"));
    let closeness = |trial: &Trial<'_>| match trial.call.rule {
        rule if rule.approximate => Closeness::of(true, rule.tolerance),
        _ => closeness_of_host(&trial.meaning),
    };
    failures(&stand_ins::define(table, lowered.text().unwrap()), &trials, closeness)
}

fn keep_domain(table: &Table, trial: &mut Trial<'_>, version: Version) {
    let RuleCall { rule, args, result } = &trial.call;
    let Some(formula) = &rule.domain else { return };
    let types: Vec<_> = args.iter().map(|arg| Some(arg.ty.clone())).collect();
    let binding = Binding::of(table, rule, &types, Some(result)).unwrap();
    let call = Call { args, result: &Ty::shaped(Scalar::I1, binding.lanes), version };
    let domain =
        expand::expand_formula(table, rule, formula, &binding, call, Calls::Lowering).unwrap();
    let domain = Program::of_meaning(table, &domain, args, Denormals::Preserve).unwrap();
    trial.rows.retain(|row| is_inside(&domain, row));
    assert!(!trial.rows.is_empty(), "no input is in the domain of {}", trial.call);
}

fn module(trials: &[Trial<'_>], version: Version) -> String {
    let calls: Vec<_> = trials.iter().map(|trial| trial.call.clone()).collect();
    module_of(&calls, version)
}

/// Runs the module, and describes for each trial the first result that its meaning does not allow.
fn failures(
    module: &str,
    trials: &[Trial<'_>],
    closeness: impl Fn(&Trial<'_>) -> Closeness,
) -> Vec<String> {
    let output = run(module, trials);
    let mut output = &output[..];
    let mut failures = Vec::new();
    for trial in trials {
        let types = trial.meaning.result_types();
        let closeness = closeness(trial);
        let results = output.split_off(..trial.rows.len() * types.len()).unwrap();
        for (row, actual) in trial.rows.iter().zip(results.chunks(types.len())) {
            // A large product of matrices may leave too much open.
            let Some(outcomes) = trial.meaning.run(row) else { continue };
            let is_allowed = outcomes.iter().any(|meant| {
                (0..types.len()).all(|at| closeness.allows(meant[at], Some(actual[at]), types[at]))
            });
            if !is_allowed {
                let call = &trial.call;
                failures
                    .push(format!("{call}: {row:x?} gives {actual:x?}, but means {outcomes:x?}"));
                break;
            }
        }
    }
    let inputs: usize = trials.iter().map(|trial| trial.rows.len()).sum();
    println!("{} calls, {inputs} inputs compared", trials.len());
    failures
}

/// Runs each `@case<N>` once for each of its rows, and returns all that they output.
fn run(module: &str, trials: &[Trial<'_>]) -> Vec<u64> {
    let mut text: String =
        module.lines().filter(|line| is_portable(line)).flat_map(|line| [line, "\n"]).collect();
    text += include_str!("harness.ll");
    text += "define i32 @main() {\n";
    for (number, trial) in trials.iter().enumerate() {
        text += &format!("  call void @repeat(ptr @case{number}, i32 {})\n", trial.rows.len());
    }
    text += "  call i32 @fflush(ptr null)\n  ret i32 0\n}\n";
    let scratch = Scratch::new();
    let words = trials.iter().flat_map(|trial| &trial.rows).flatten();
    let bytes: Vec<u8> = words.flat_map(|word| word.to_ne_bytes()).collect();
    // `lli` cannot compile the intrinsics for matrices by itself.
    let expand = ["-passes=lower-matrix-intrinsics", "-o", "run.bc"];
    scratch.program("opt-22").args(expand).stdin(text).succeeds();
    let judge = lli().args(["-O1", "-fp-contract=off"]).arg(scratch.path("run.bc"));
    let output = judge.stdin(bytes).succeeds().bytes;
    output.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect()
}

fn is_portable(line: &str) -> bool {
    !["target ", "declare i64 @input(", "declare void @output("]
        .iter()
        .any(|start| line.starts_with(start))
}
