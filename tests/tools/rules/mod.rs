//! Proves each rule for a general LLVM intrinsic by running it: the call and its lowering both
//! run in `lli`, on the same inputs, and must agree.
//!
//! Integers agree exactly, and so do floats unless the rule is `approximate`. Any NaN equals any
//! other. Inputs outside a rule's `domain` are not compared.

mod inputs;
mod stand_ins;

use dxtab_runtime::TABLE;
use dxtab_runtime::lower::{Options, lower};
use dxtab_table::Version;
use dxtab_table::model::{Body, Node, NodeId, Rule, Scalar, Table, Ty, Type};

use crate::support::rule_calls::{RuleCall, calls_of, leaves, module_of};
use crate::support::{Scratch, lli};
use inputs::float_value;

/// For an approximate result: the relative error allowed, and the least normal number, which is
/// the absolute error allowed.
fn tolerance(ty: Scalar) -> (f64, f64) {
    match ty {
        Scalar::F16 => (0.03, 2f64.powi(-14)),
        Scalar::F32 => (3e-5, f32::MIN_POSITIVE.into()),
        _ => (1e-13, f64::MIN_POSITIVE),
    }
}

#[test]
#[ignore = "needs lli-22"]
fn rules_agree_with_llvm_on_scalar_dxil() {
    prove(&TABLE, Version::from_minor(6)).unwrap_or_else(|faults| panic!("{faults}"));
}

#[test]
#[ignore = "needs lli-22"]
fn rules_agree_with_llvm_on_vector_dxil() {
    prove(&TABLE, Version::VECTORS).unwrap_or_else(|faults| panic!("{faults}"));
}

#[test]
#[ignore = "needs lli-22"]
fn a_rule_that_is_wrong_for_one_value_is_found() {
    let table = "format = 1\n[rule.\"sadd.sat\"]\nsig = \"(a: i8, b: i8) -> i8\"\nlower = \"\"\"
        let sum = sext::<i32>(a) + sext(b);
        trunc(select(sgt(sum, 127), 127, select(slt(sum, -127), -127, sum)))\"\"\"";
    let tables = dxtab_codegen::Loader::new().table("wrong.toml", table).load().unwrap();
    assert!(
        prove(tables.table(), Version::from_minor(6)).unwrap_err().contains("sadd.sat(i8, i8)")
    );
}

fn prove(table: &Table, version: Version) -> Result<(), String> {
    let rules = table.rules.iter().filter(|rule| !rule.intrinsic.starts_with("dx."));
    let mut calls: Vec<_> = rules.flat_map(|rule| calls_of(table, rule, version)).collect();
    if version >= Version::VECTORS {
        // Only vectors and halves lower differently there.
        let differs = |ty: &Ty| ty.lanes().is_some() || ty.elem() == Some(Scalar::F16);
        calls.retain(|call| call.variables().any(differs));
    }
    let inputs: Vec<_> = calls.iter().map(inputs::for_call).collect();
    let module = module_of(&calls, version);
    let expected = run(&module, &inputs);

    let actual = run(&lowered(table, &module)?, &inputs);

    let domains =
        Table { rules: table.rules.iter().map(yielding_domain).collect(), ..table.clone() };
    let limited = calls.iter().zip(&inputs).filter(|(call, _)| call.rule.domain.is_some());
    let (domain_calls, domain_inputs): (Vec<_>, Vec<_>) =
        limited.map(|(call, rows)| (with_domain_result(call), rows.clone())).unzip();
    let inside = run(&lowered(&domains, &module_of(&domain_calls, version))?, &domain_inputs);

    let (mut expected, mut actual, mut inside) = (&expected[..], &actual[..], &inside[..]);
    let (mut faults, mut compared) = (Vec::new(), 0);
    for (call, rows) in calls.iter().zip(&inputs) {
        let types = leaves(&call.result);
        let [wanted, got] = [&mut expected, &mut actual]
            .map(|words| words.split_off(..rows.len() * types.len()).unwrap().chunks(types.len()));
        let mut rows: Vec<_> = rows.iter().zip(wanted.zip(got)).collect();
        if call.rule.domain.is_some() {
            let width = leaves(&with_domain_result(call).result).len();
            rows.retain(|_| !inside.split_off(..width).unwrap()[types.len()..].contains(&0));
        }
        let wrong = rows.iter().find(|(_, (wanted, got))| {
            types
                .iter()
                .zip(wanted.iter().zip(*got))
                .any(|(&ty, (&a, &b))| !agree(call.rule, ty, a, b))
        });
        if let Some((input, (wanted, got))) = wrong {
            faults.push(format!(
                "{call}: for {input:x?} LLVM gives {wanted:x?}, and the rule {got:x?}"
            ));
        } else if rows.is_empty() {
            faults.push(format!("{call}: no input is in the domain"));
        }
        compared += rows.len();
    }
    println!("DXIL {version}: {} calls, {compared} inputs compared", calls.len());
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
}

fn agree(rule: &Rule, ty: Scalar, a: u64, b: u64) -> bool {
    if a == b || !ty.is_float() {
        return a == b;
    }
    let (x, y) = (float_value(ty, a), float_value(ty, b));
    if x.is_nan() || y.is_nan() || !rule.approximate {
        return x.is_nan() && y.is_nan();
    }
    // Close to the limit, one result may overflow where the other does not.
    let greatest = float_value(ty, inputs::infinity(ty) - 1);
    let (x, y) = (x.clamp(-greatest, greatest), y.clamp(-greatest, greatest));
    let (relative, absolute) = tolerance(ty);
    (x - y).abs() <= absolute.max(relative * x.abs())
}

fn lowered(table: &Table, module: &str) -> Result<String, String> {
    let mut options = Options::default();
    options.table = table;
    let lowered = lower(module, &options).map_err(|error| error.to_string())?;
    Ok(stand_ins::define(table, lowered.text().unwrap()))
}

/// The rule that yields nothing of use as its result, and then whether it is in its domain.
fn yielding_domain(rule: &Rule) -> Rule {
    let Some(mut domain) = rule.domain.clone() else { return rule.clone() };
    assert_eq!(rule.results.len(), 1, "`{}` has a domain and several results", rule.intrinsic);
    let root = domain.nodes.len() as NodeId - 1;
    domain.nodes.to_mut().extend([Node::Int(0), Node::Tuple(vec![root + 1, root].into())]);
    let results = vec![rule.results[0], Type::Scalar(Scalar::I1)].into();
    Rule { body: Body::Formula(domain), results, ..rule.clone() }
}

fn with_domain_result<'t>(call: &RuleCall<'t>) -> RuleCall<'t> {
    let inside = Ty::shaped(Scalar::I1, call.result.lanes().filter(|_| call.rule.is_lanewise()));
    RuleCall { result: Ty::Tuple(vec![call.result.clone(), inside]), ..call.clone() }
}

/// Runs each `@case<N>` once for each of its rows, and returns all that they output.
fn run(module: &str, inputs: &[Vec<Vec<u64>>]) -> Vec<u64> {
    let mut text: String =
        module.lines().filter(|line| is_portable(line)).flat_map(|line| [line, "\n"]).collect();
    text += include_str!("harness.ll");
    text += "define i32 @main() {\n";
    for (number, rows) in inputs.iter().enumerate() {
        text += &format!("  call void @repeat(ptr @case{number}, i32 {})\n", rows.len());
    }
    text += "  call i32 @fflush(ptr null)\n  ret i32 0\n}\n";
    let scratch = Scratch::new();
    let bytes: Vec<u8> =
        inputs.iter().flatten().flatten().flat_map(|word| word.to_ne_bytes()).collect();
    // Whether `fmuladd` fuses is up to the machine unless it is told.
    let judge = lli().args(["-O1", "-fp-contract=off"]).arg(scratch.write("run.ll", text));
    let output = judge.stdin(bytes).succeeds().bytes;
    output.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect()
}

fn is_portable(line: &str) -> bool {
    !["target ", "declare i64 @input(", "declare void @output("]
        .iter()
        .any(|start| line.starts_with(start))
}
