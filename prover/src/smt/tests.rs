//! Compares the solver's view of each operator with the evaluator's.

use std::time::Duration;

use dxtab_table::eval::{Denormals, Instruction, Operator, Program, Value};
use dxtab_table::model::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Primitive, Scalar};

use crate::comparison::{Closeness, Comparison};
use crate::inputs;
use crate::solver::{Answer, Solver};

const INTEGERS: [Scalar; 3] = [Scalar::I1, Scalar::Int(13), Scalar::I64];
const FLOATS: [Scalar; 3] = [Scalar::F16, Scalar::F32, Scalar::F64];

/// Each operator that the solver knows, with the types of its operands and of its result.
fn operators() -> Vec<(Operator, Vec<Scalar>, Scalar)> {
    let mut all = Vec::new();
    for ty in INTEGERS.into_iter().chain(FLOATS) {
        for &op in BinaryOp::ALL {
            if op.is_float() == ty.is_float() && op != BinaryOp::FRem {
                all.push((Operator::Binary(op), vec![ty; 2], ty));
            }
        }
        for &primitive in Primitive::ALL {
            let fits =
                if ty.is_float() { primitive.takes_floats() } else { primitive.takes_integers() };
            if !fits || primitive.is_transcendental() || primitive == Primitive::Either {
                continue;
            }
            let mut operands = vec![ty; primitive.operand_count()];
            if primitive == Primitive::Scale {
                operands[1] = Scalar::I32;
            }
            all.push((Operator::Primitive(primitive), operands, ty));
        }
    }
    for &predicate in IntPredicate::ALL {
        all.push((Operator::IntCompare(predicate), vec![Scalar::I32; 2], Scalar::I1));
    }
    for &predicate in FloatPredicate::ALL {
        all.push((Operator::FloatCompare(predicate), vec![Scalar::F32; 2], Scalar::I1));
    }
    for float in FLOATS {
        for integer in [Scalar::I8, Scalar::I64] {
            for (to_integer, to_float) in
                [(CastOp::FpToSi, CastOp::SiToFp), (CastOp::FpToUi, CastOp::UiToFp)]
            {
                all.push((Operator::Cast(to_integer), vec![float], integer));
                all.push((Operator::Cast(to_float), vec![integer], float));
            }
        }
    }
    for narrow in [Scalar::F16, Scalar::F32] {
        all.push((Operator::Cast(CastOp::FpTrunc), vec![Scalar::F64], narrow));
        all.push((Operator::Cast(CastOp::FpExt), vec![narrow], Scalar::F64));
    }
    all.push((Operator::Cast(CastOp::SExt), vec![Scalar::I8], Scalar::I32));
    all.push((Operator::Flush, vec![Scalar::F32], Scalar::F32));
    all
}

fn leaf(value: Value, ty: Scalar) -> Instruction {
    Instruction {
        operator: value.map_or(Operator::Poison, Operator::Constant),
        operands: Vec::new(),
        ty,
    }
}

fn program(instructions: Vec<Instruction>) -> Program {
    Program { results: vec![instructions.len() - 1], instructions, ..Program::default() }
}

#[test]
#[ignore = "needs z3 or cvc5"]
fn the_solver_computes_what_the_evaluator_does() {
    let solver = Solver::find(None, Duration::from_secs(60)).unwrap();
    for (operator, types, ty) in operators() {
        let mut comparisons = Vec::new();
        for row in inputs::sample(&types, [], 81) {
            let mut code: Vec<_> =
                row.iter().zip(&types).map(|(&bits, &ty)| leaf(Some(bits), ty)).collect();
            code.push(Instruction { operator, operands: (0..types.len()).collect(), ty });
            let applied = program(code);
            let result = program(vec![leaf(applied.run(&[]).unwrap()[0][0], ty)]);
            // In both directions, so that the two also agree on what is poison.
            for (lowering, meaning) in [(applied.clone(), result.clone()), (result, applied)] {
                let denormals = Denormals::Preserve;
                let closeness = Closeness::Exact;
                comparisons.push(Comparison {
                    lowering,
                    meaning,
                    domain: None,
                    denormals,
                    closeness,
                });
            }
        }
        let script = super::query(&comparisons.iter().collect::<Vec<_>>()).unwrap();
        assert_eq!(
            solver.ask(&script),
            Ok(Answer::Unsatisfiable),
            "{operator:?} on {types:?} to {ty}"
        );
    }
}
