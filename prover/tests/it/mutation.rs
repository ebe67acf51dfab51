//! Changes one operator, constant or operand of a rule, and sees whether `check` or `prove` tells.
//!
//! The test takes one mutant of each rule that has a meaning. With `DXTAB_ALL_MUTANTS=1` it takes
//! them all.

use std::time::Duration;

use dxtab_codegen::Loader;
use dxtab_prover::case::{self, Case, Coverage};
use dxtab_prover::claim::{Claim, claims};
use dxtab_prover::comparison::{Closeness, Comparison};
use dxtab_prover::prove::{Verdict, prove};
use dxtab_prover::solver::Solver;
use dxtab_prover::{check, inputs};
use dxtab_runtime::TABLE_FILES;
use dxtab_table::Table;
use dxtab_table::eval::{Denormals, Program};
use dxtab_table::model::{BinaryOp, Body, Conversion, Formula, Node, OpId, Predicate, Property};

/// The number of seeded inputs on which a mutant that is not proved is held against its rule.
const INPUTS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    CaughtByCheck,
    CaughtByProve,
    /// It changes a result, and neither command tells.
    Missed,
    /// It is proved right, or no input shows that it differs from its rule.
    Harmless,
}

#[test]
#[ignore = "needs z3 or cvc5"]
fn check_or_prove_catches_nearly_every_mutant_that_changes_a_result() {
    let takes_all = std::env::var_os("DXTAB_ALL_MUTANTS").is_some();
    // Loading the text, rather than taking `TABLE`, gives each part its place.
    let tables = Loader::new().tables(TABLE_FILES).load().unwrap();
    let solver = Solver::find(None, Duration::from_secs(3)).unwrap();
    let mut fates = Vec::new();
    for (number, claim) in claims(tables.table(), tables.origins()).iter().enumerate() {
        if claim.is_builtin() || !claim.has_meaning() {
            continue;
        }
        let mut mutants = mutants(claim);
        let start = number % mutants.len().max(1);
        mutants.rotate_left(start);
        mutants.retain(|(mutant, _)| is_well_typed(claim, mutant));
        for (mutant, change) in mutants.iter().take(if takes_all { usize::MAX } else { 1 }) {
            let fate = fate(claim, mutant, &solver);
            if fate != Fate::CaughtByCheck {
                println!("{fate:?}: {}, {change}", claim.name());
            }
            fates.push(fate);
        }
    }
    let count = |wanted| fates.iter().filter(|&&fate| fate == wanted).count();
    let by_check = count(Fate::CaughtByCheck);
    let by_prove = by_check + count(Fate::CaughtByProve);
    let changing = by_prove + count(Fate::Missed);
    println!(
        "{} mutants, of which {changing} change a result: check catches {by_check}, and prove {by_prove}",
        fates.len()
    );
    assert!(changing >= 100, "too few mutants");
    assert!(by_prove * 100 >= changing * 95);
}

fn fate(original: &Claim<'_>, mutant: &Claim<'_>, solver: &Solver) -> Fate {
    if check::test(mutant).is_err() {
        return Fate::CaughtByCheck;
    }
    match prove(mutant, solver).unwrap().verdict {
        Verdict::Refuted(_) => Fate::CaughtByProve,
        Verdict::Proved if !mutant.rule.approximate => Fate::Harmless,
        _ if differs(original, mutant) => Fate::Missed,
        _ => Fate::Harmless,
    }
}

fn cases(claim: &Claim<'_>) -> Vec<Case> {
    let bindings = case::bindings(&claim.rule, Coverage::Sample);
    let of_binding = |binding| case::cases(claim.table, &claim.rule, binding, Coverage::Sample);
    bindings.iter().flat_map(of_binding).collect()
}

/// A table with any other mutant would not load.
fn is_well_typed(original: &Claim<'_>, mutant: &Claim<'_>) -> bool {
    let lowered = cases(mutant);
    let is_lowered = |case: &Case| {
        let is_same_call = |other: &Case| other.args == case.args && other.result == case.result;
        lowered.iter().any(|other| is_same_call(other) && other.version <= case.version)
    };
    cases(original).iter().all(is_lowered)
}

/// Whether some input in the domain gives another result, however close.
fn differs(original: &Claim<'_>, mutant: &Claim<'_>) -> bool {
    let denormals = Denormals::Preserve;
    cases(original).iter().zip(cases(mutant)).any(|(before, after)| {
        let program =
            |case: &Case| Program::of_code(original.table, &case.lowering, &case.args, denormals);
        let (Ok(meaning), Ok(lowering)) = (program(before), program(&after)) else { return true };
        let domain = original.domain(before, denormals).unwrap();
        let comparison =
            Comparison { lowering, meaning, domain, denormals, closeness: Closeness::Exact };
        let inputs = inputs::sample(comparison.inputs(), comparison.programs(), INPUTS);
        before.args == after.args && comparison.find_counterexample(inputs).is_some()
    })
}

/// Each mutant of the claim's rule, with what was changed.
fn mutants<'t>(claim: &Claim<'t>) -> Vec<(Claim<'t>, String)> {
    let formula = claim.rule.formula().unwrap();
    let mut mutants = Vec::new();
    for (index, node) in formula.nodes.iter().enumerate() {
        let Some(changed) = mutated(claim.table, claim.rule.params.len(), node) else { continue };
        let change = format!("node {index}: {node:?} becomes {changed:?}");
        let mut nodes = formula.nodes.to_vec();
        nodes[index] = changed;
        let mut mutant = claim.clone();
        mutant.rule.body = Body::Formula(Formula { nodes: nodes.into(), ..formula.clone() });
        mutants.push((mutant, change));
    }
    mutants
}

/// The one that `item` is paired with.
fn partner<T: Copy + PartialEq>(item: T, pairs: &[(T, T)]) -> Option<T> {
    pairs.iter().find_map(|&(a, b)| match item {
        _ if item == a => Some(b),
        _ if item == b => Some(a),
        _ => None,
    })
}

fn mutated(table: &Table, operand_count: usize, node: &Node) -> Option<Node> {
    use {BinaryOp::*, Conversion::*, Predicate::*};
    let operators =
        [(Add, Sub), (Mul, FDiv), (And, Or), (Xor, Or), (LShr, AShr), (Shl, LShr), (UDiv, URem)];
    let predicates = [
        (Eq, Ne),
        (Slt, Sle),
        (Sgt, Sge),
        (Ult, Ule),
        (Ugt, Uge),
        (Olt, Ole),
        (Ogt, Oge),
        (Oeq, Ueq),
        (Une, One),
        (Ord, Uno),
    ];
    let casts = [(ZExt, SExt), (FpToSi, FpToUi), (SiToFp, UiToFp), (ZExtOrTrunc, SExtOrTrunc)];
    let properties = [(Property::Min, Property::Max), (Property::Nan, Property::Infinity)];
    Some(match *node {
        Node::Int(value) => Node::Int(value + 1),
        Node::Float(value) => Node::Float(value + 1.0),
        Node::Bool(value) => Node::Bool(!value),
        Node::Local(0) if operand_count > 1 => Node::Local(1),
        Node::Local(slot @ 1..) => Node::Local(slot - 1),
        Node::Property(ty, property) => Node::Property(ty, partner(property, &properties)?),
        Node::Neg(inner) => Node::Exact(inner),
        Node::Not(inner) => Node::Neg(inner),
        Node::Binary(op, a, b) => Node::Binary(partner(op, &operators)?, a, b),
        Node::Compare(predicate, a, b) => Node::Compare(partner(predicate, &predicates)?, a, b),
        Node::Cast(cast, ty, inner) => Node::Cast(partner(cast, &casts)?, ty, inner),
        Node::Select(test, a, b) => Node::Select(test, b, a),
        Node::Op(op, ref types, ref args) => {
            Node::Op(sibling(table, op)?, types.clone(), args.clone())
        }
        _ => return None,
    })
}

/// The next op that has a meaning, the same class and the same overloads.
fn sibling(table: &Table, op: OpId) -> Option<OpId> {
    let ops = table.meanings.ops.iter().map(|(id, _)| *id);
    let later_first = ops.clone().filter(|&id| id > op).chain(ops.filter(|&id| id < op));
    later_first
        .into_iter()
        .find(|&id| table[id].class == table[op].class && table[id].vars == table[op].vars)
}
