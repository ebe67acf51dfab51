//! The checker accepts a random formula exactly when it expands for every call.

use dxtab_codegen::Loader;
use dxtab_table::Version;
use dxtab_table::expand::{self, Arg, Call};
use dxtab_table::model::{Scalar, Ty};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// An integer that is known before the shader runs.
fn constant() -> impl Strategy<Value = String> {
    let leaves = prop::sample::select(vec!["N", "a", "b", "fold(0, v, |n, _| n + 1)", "3"]);
    leaves.prop_map(String::from).prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(x, y)| format!("({x} + {y})")),
            (inner.clone(), 1..5).prop_map(|(x, by)| format!("udiv({x}, {by})")),
            (inner.clone(), 0..12).prop_map(|(x, limit)| format!("zext::<i32>(ult({x}, {limit}))")),
            (inner.clone(), inner).prop_map(|(x, y)| format!("{{ let t = {x}; [{y}, t][1] }}")),
        ]
    })
}

/// A formula that yields a float, except perhaps in an arm within an arm.
fn formula() -> impl Strategy<Value = String> {
    let suspect = prop_oneof![
        Just("true".to_owned()),
        (0..8).prop_map(|lane| format!("v[{lane}]")),
        constant().prop_map(|lane| format!("pad(v[..1], 12)[{lane}]")),
    ];
    let arm = || (constant(), 0..12, 0..3);
    (suspect, [arm(), arm()]).prop_map(|(mut formula, arms)| {
        for (subject, low, more) in arms {
            let high = low + more;
            formula = format!("match {subject} {{ {low}..={high} => {formula}, _ => v[0] }}");
        }
        formula
    })
}

#[test]
fn a_rule_that_is_accepted_expands_for_every_call() {
    let mut runner = TestRunner::deterministic();
    let mut accepted = 0;
    let mut hidden = 0;
    for _ in 0..150 {
        let formula = formula().new_tree(&mut runner).unwrap().current();
        let text = format!(
            "format = 1\n[rule.\"dx.random\"]\nmax = {{ a = 11, b = 11 }}\n\
             sig = \"(v: [f32; N], a: Imm<i32>, b: Imm<i32>) -> f32\"\n\
             overloads.N = [1, 2, 3, 4, 6, 9, 12]\nlower = \"{formula}\""
        );
        let loader = Loader::new().table("random.toml", text);
        let Ok(sampled) = loader.load() else { continue };
        let table = sampled.table();
        let always_expands = [1, 2, 3, 4, 6, 9, 12].into_iter().all(|lanes| {
            (0..144).all(|pair| {
                let immediate = |value| Arg { ty: Ty::Scalar(Scalar::I32), constant: Some(value) };
                let vector = Arg { ty: Ty::Vector(Scalar::F32, lanes), constant: None };
                let args = [vector, immediate(pair / 12), immediate(pair % 12)];
                let result = Ty::Scalar(Scalar::F32);
                let call = Call { args: &args, result: &result, version: Version::FIRST };
                expand::expand(table, &table.rules, call).is_ok()
            })
        });
        assert_eq!(loader.exhaustive().load().is_ok(), always_expands, "{formula}");
        if always_expands {
            accepted += 1;
        } else {
            hidden += 1;
        }
    }
    assert!(accepted >= 20 && hidden >= 3, "{accepted} accepted, {hidden} hidden mistakes");
}
