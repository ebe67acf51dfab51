//! What holds for every entry of the built-in tables.

use dxtab_prover::case::{self, Coverage};
use dxtab_runtime::TABLE;
use dxtab_table::eval::{Denormals, Program};
use dxtab_table::model::{Rule, Scalar, Ty, Type};

#[test]
fn every_intrinsic_has_a_description_of_its_own() {
    let mut seen = Vec::new();
    for forms in TABLE.rules.chunk_by(|a, b| a.intrinsic == b.intrinsic) {
        let name = &forms[0].intrinsic;
        let doc = TABLE.meanings.doc_of_intrinsic(name);
        assert!(doc.is_some(), "`{name}` needs a `doc` under `[intrinsic]` in ops.toml");
        assert!(!seen.contains(&doc), "`{name}` has the description of another");
        seen.push(doc);
    }
}

#[test]
fn every_op_of_scalars_and_vectors_has_a_builtin() {
    let is_plain = |ty: Type| !matches!(ty, Type::Struct(..) | Type::Pointer(..));
    let plain = TABLE.ops.iter().filter(|op| {
        op.params.iter().all(|param| is_plain(param.ty))
            && is_plain(op.result)
            && op.vars.iter().all(|var| !var.ever().udt && !var.ever().object)
    });
    let derived: Vec<_> =
        TABLE.builtins.iter().filter_map(|each| Some(TABLE[each.derived_from?].opcode)).collect();
    let lacking: Vec<_> =
        plain.filter(|op| !derived.contains(&op.opcode)).map(|op| &*op.name).collect();
    assert_eq!(lacking, [""; 0]);
}

/// Only a call that depends on other threads, on memory or on the pipeline may lack a meaning.
#[test]
fn every_lowering_that_can_be_evaluated_has_a_meaning() {
    let can_be_evaluated = |rule: &Rule| {
        let bindings = case::bindings(rule, Coverage::Sample);
        let cases =
            bindings.first().map(|first| case::cases(&TABLE, rule, first, Coverage::Sample));
        cases.unwrap_or_default().iter().any(|case| {
            Program::of_code(&TABLE, &case.lowering, &case.args, Denormals::Preserve).is_ok()
        })
    };
    for rule in TABLE.rules.iter().filter(|rule| can_be_evaluated(rule)) {
        assert!(!TABLE.meanings.of_intrinsic(&rule.intrinsic).is_empty(), "{}", rule.intrinsic);
    }
    for builtin in TABLE.builtins.iter().filter(|builtin| builtin.derived_from.is_none()) {
        let has_meaning = TABLE.meanings.of_builtin(&builtin.name).next().is_some();
        assert!(has_meaning || !builtin.rules().any(can_be_evaluated), "{}", builtin.name);
    }
}

/// 64-bit integers are an optional feature, which a shader with doubles need not ask for.
#[test]
fn no_rule_needs_a_long_integer_unless_its_call_has_one() {
    let is_long = |ty: &Ty| matches!(ty.elem(), Some(Scalar::Int(33..)));
    for rule in TABLE.rules.iter() {
        for binding in case::bindings(rule, Coverage::Sample) {
            for case in case::cases(&TABLE, rule, &binding, Coverage::Sample) {
                let has_one = is_long(&case.result) || case.args.iter().any(|arg| is_long(&arg.ty));
                let needs_one = case.lowering.steps.iter().any(|step| is_long(&step.ty));
                assert!(has_one || !needs_one, "{} with {:?}", rule.intrinsic, case.args);
            }
        }
    }
}
