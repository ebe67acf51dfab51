//! Compares a lowering with its meaning, one input at a time.

use std::collections::BTreeMap;

use dxtab_table::eval::{Denormals, Instruction, Operator, Program, Value, float};
use dxtab_table::model::{Primitive, Scalar, Tolerance};

/// How close two floats must be to count as one result. Any NaN counts as any other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Closeness {
    Exact,
    /// Within [`Tolerance::usual`].
    Approximate,
    Within(Tolerance),
}

impl Closeness {
    pub fn of(approximate: bool, tolerance: Option<Tolerance>) -> Self {
        match tolerance {
            Some(tolerance) => Self::Within(tolerance),
            None if approximate => Self::Approximate,
            None => Self::Exact,
        }
    }

    /// Whether `actual` may stand for `meant`. Anything may stand for poison.
    pub fn allows(self, meant: Value, actual: Value, ty: Scalar) -> bool {
        let Some(meant) = meant else { return true };
        let Some(actual) = actual else { return false };
        if meant == actual || !ty.is_float() {
            return meant == actual;
        }
        match self {
            Self::Exact => float::is_nan(meant, ty) && float::is_nan(actual, ty),
            Self::Approximate => Tolerance::usual(ty).allows(meant, actual, ty),
            Self::Within(tolerance) => tolerance.allows(meant, actual, ty),
        }
    }
}

/// Three programs with the same inputs. The lowering is right if, for each input in the domain,
/// every result that it may give is one that the meaning allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub lowering: Program,
    pub meaning: Program,
    pub domain: Option<Program>,
    pub denormals: Denormals,
    pub closeness: Closeness,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    pub inputs: Vec<u64>,
    /// A result of the lowering that the meaning does not allow.
    pub lowered: Vec<Value>,
    /// All results that it allows.
    pub meant: Vec<Vec<Value>>,
    pub denormals: Denormals,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Agrees,
    OutsideDomain,
    /// The programs leave too much open to try it all.
    Undecided,
    Differs(Counterexample),
}

/// Whether `domain` may hold for an input, in every lane.
pub fn is_inside(domain: &Program, inputs: &[u64]) -> bool {
    domain.run(inputs).is_some_and(|outcomes| {
        outcomes.iter().any(|lanes| lanes.iter().all(|&holds| holds == Some(1)))
    })
}

impl Comparison {
    pub fn inputs(&self) -> &[Scalar] {
        &self.lowering.inputs
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        [&self.lowering, &self.meaning].into_iter().chain(&self.domain)
    }

    pub fn computes_with(&self, ty: Scalar) -> bool {
        self.programs().flat_map(|program| &program.instructions).any(|each| each.ty == ty)
    }

    pub fn has_programs_of(&self, other: &Self) -> bool {
        self.programs().eq(other.programs())
    }

    pub fn judge(&self, inputs: &[u64]) -> Judgement {
        if self.domain.as_ref().is_some_and(|domain| !is_inside(domain, inputs)) {
            return Judgement::OutsideDomain;
        }
        let (Some(meant), Some(lowered)) = (self.meaning.run(inputs), self.lowering.run(inputs))
        else {
            return Judgement::Undecided;
        };
        for lowered in lowered {
            if !meant.iter().any(|meant| self.allows(meant, &lowered)) {
                let inputs = inputs.to_vec();
                let denormals = self.denormals;
                return Judgement::Differs(Counterexample { inputs, lowered, meant, denormals });
            }
        }
        Judgement::Agrees
    }

    /// The first of `inputs` on which the lowering is wrong.
    pub fn find_counterexample(
        &self,
        inputs: impl IntoIterator<Item = Vec<u64>>,
    ) -> Option<Counterexample> {
        inputs.into_iter().find_map(|inputs| match self.judge(&inputs) {
            Judgement::Differs(found) => Some(found),
            _ => None,
        })
    }

    /// Whether results of this type count as equal if they are once denormals are flushed.
    pub fn flushes(&self, ty: Scalar) -> bool {
        self.denormals == Denormals::Flush && ty == Scalar::F32
    }

    fn allows(&self, meant: &[Value], lowered: &[Value]) -> bool {
        (0..meant.len()).all(|index| {
            let ty = self.meaning.type_of(self.meaning.results[index]);
            let flushed = |value: Value| {
                if self.flushes(ty) { value.map(|bits| float::flush(bits, ty)) } else { value }
            };
            self.closeness.allows(flushed(meant[index]), flushed(lowered[index]), ty)
        })
    }

    /// Whether the lowering computes each result by the same instructions as the meaning. If the
    /// meaning ends in an `either`, then one of its two operands will do.
    pub fn is_identical(&self) -> bool {
        if !self.lowering.divisions.is_empty() {
            return false;
        }
        let mut numbers = BTreeMap::new();
        let lowered = number_values(&self.lowering, &mut numbers);
        let meant = number_values(&self.meaning, &mut numbers);
        if let (&[lowering], &[meaning]) = (&self.lowering.results[..], &self.meaning.results[..]) {
            let Instruction { operator, operands, .. } = &self.meaning.instructions[meaning];
            if *operator == Operator::Primitive(Primitive::Either)
                && operands[..2].iter().any(|&way| meant[way] == lowered[lowering])
            {
                return true;
            }
        }
        let mut results = self.lowering.results.iter().zip(&self.meaning.results);
        results.all(|(&lowering, &meaning)| lowered[lowering] == meant[meaning])
    }
}

/// Value numbering, with `numbers` shared between programs.
fn number_values(program: &Program, numbers: &mut BTreeMap<Instruction, usize>) -> Vec<usize> {
    let mut numbered = Vec::with_capacity(program.instructions.len());
    for instruction in &program.instructions {
        let mut operands: Vec<usize> =
            instruction.operands.iter().map(|&operand| numbered[operand]).collect();
        if matches!(instruction.operator, Operator::Binary(op) if op.is_commutative()) {
            operands.sort_unstable();
        }
        let next = numbers.len();
        numbered.push(*numbers.entry(Instruction { operands, ..*instruction }).or_insert(next));
    }
    numbered
}
