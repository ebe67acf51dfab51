//! Evaluates the table's conditions on one call of an op, or on one resource.
//!
//! A compiler does not know every operand's value, so a condition is true, false or unknown. A
//! requirement is broken only if it is false, and a flag is set only if its condition is true.
//! For example, `within(@bias, -16.0, 15.99)` refuses a constant 20.0 and lets a variable pass.

use alloc::format;
use alloc::string::{String, ToString};
use core::cmp::Ordering;

use crate::error::Error;
use crate::model::{
    Blank, Condition, Contents, Fact, Op, OperandTest, Operands, Param, RegisterClass, Requirement,
    RequirementScope, ResourceFacts, Role, Term, TermId, TermOperator, Ty, Type,
};
use crate::{Stage, Table, Target, Version};

/// What is known of an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Known {
    /// It is computed when the shader runs.
    Unknown,
    /// `undef` or `poison`.
    Undef,
    /// A constant, sign-extended.
    Int(i64),
    Float(f64),
    /// A constant that is not a number.
    Constant,
    /// The status field of what a load or a sample yielded.
    Status,
    Resource(ResourceFacts),
}

/// One call of an op, and the shader that makes it.
#[derive(Clone, Copy, Debug)]
pub struct CallFacts<'a> {
    pub table: &'a Table,
    /// The stage is that of the entry point, or `Library` if it is not known.
    pub target: Target,
    pub validator: Version,
    pub native_16_bit: bool,
    /// The size of the thread group, in a stage that has one.
    pub threads: Option<[u32; 3]>,
    pub overload: &'a [Ty],
    /// Without the opcode.
    pub operands: &'a [Known],
    /// If the result is a struct, a bit for each field that the shader reads.
    pub used_fields: u32,
}

impl Op {
    /// Whether a call's operands matter to `check_requirements` or `apply_shader_flags`.
    pub fn has_conditions(&self) -> bool {
        !self.requires.is_empty() || !self.conditional_flags.is_empty()
    }

    /// Refuses a call with the message of the first requirement that it breaks.
    pub fn check_requirements(&self, call: &CallFacts<'_>) -> Result<(), Error> {
        let evaluator = Evaluator { call, params: &self.params };
        for &id in self.requires.iter() {
            let requirement = &call.table[id];
            if evaluator.is_broken(requirement) {
                return Err(evaluator.error(requirement, &format!("`{}`", self.name)));
            }
        }
        Ok(())
    }

    /// A function's shader flags after this call, given those that it had before.
    ///
    /// Calls must come in the order of the function's layout, since one can clear a flag.
    pub fn apply_shader_flags(&self, call: &CallFacts<'_>, before: u64) -> u64 {
        let evaluator = Evaluator { call, params: &self.params };
        let mut set = self.shader_flags;
        for conditional in self.conditional_flags.iter() {
            if evaluator.condition(&conditional.condition) == Value::Bool(true) {
                set |= conditional.flag;
            }
        }
        (before & !self.clears_shader_flags) | call.table.counted_flags(set, call.validator)
    }
}

#[doc(hidden)]
impl Table {
    /// Refuses a resource that no shader for `target` may have. Messages call it `name`.
    pub fn check_resource(
        &self,
        name: &str,
        resource: &ResourceFacts,
        target: Target,
        native_16_bit: bool,
    ) -> Result<(), Error> {
        let call = CallFacts {
            table: self,
            target,
            validator: target.version,
            native_16_bit,
            threads: None,
            overload: &[],
            operands: &[Known::Resource(*resource)],
            used_fields: 0,
        };
        let params = [Param::with_role("resource", Type::Void, Role::Resource)];
        let evaluator = Evaluator { call: &call, params: &params };
        for requirement in self.requirements.iter() {
            if requirement.scope == RequirementScope::Resources && evaluator.is_broken(requirement)
            {
                return Err(evaluator.error(requirement, name));
            }
        }
        Ok(())
    }

    /// The shader flags without those that this validator does not know yet.
    pub fn counted_flags(&self, mut flags: u64, validator: Version) -> u64 {
        for facts in self.shader_flags.iter() {
            if validator < facts.validator {
                flags &= !facts.flag;
            }
        }
        flags
    }

    /// The optional features that a GPU needs for these shader flags, as SFI0 numbers them.
    pub fn features(&self, flags: u64) -> u64 {
        let mut features = 0;
        for facts in self.shader_flags.iter() {
            let needed = facts.flag | facts.with;
            if let Some(bit) = facts.feature
                && flags & needed == needed
                && flags & facts.unless == 0
            {
                features |= 1 << bit;
            }
        }
        features
    }
}

/// The value of a term.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Value {
    Unknown,
    Bool(bool),
    Int(i64),
    Float(f64),
}

impl Value {
    fn int(number: impl Into<i64>) -> Self {
        Self::Int(number.into())
    }

    /// `None` if the two cannot be compared. `Some(None)` if one is NaN.
    fn compare(self, other: Self) -> Option<Option<Ordering>> {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => Some(Some(left.cmp(&right))),
            (Self::Int(left), Self::Int(right)) => Some(Some(left.cmp(&right))),
            _ => Some(self.as_float()?.partial_cmp(&other.as_float()?)),
        }
    }

    fn as_float(self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            Self::Unknown | Self::Bool(_) => None,
        }
    }
}

impl From<Known> for Value {
    fn from(known: Known) -> Self {
        match known {
            Known::Int(number) => Self::Int(number),
            Known::Float(number) => Self::Float(number),
            _ => Self::Unknown,
        }
    }
}

struct Evaluator<'a> {
    call: &'a CallFacts<'a>,
    params: &'a [Param],
}

impl Evaluator<'_> {
    fn is_broken(&self, requirement: &Requirement) -> bool {
        self.condition(&requirement.condition) == Value::Bool(false)
    }

    fn error(&self, requirement: &Requirement, name: &str) -> Error {
        // The blanks are in the order of the braces in the text.
        let mut message = String::new();
        let mut rest = &*requirement.message.text;
        for blank in requirement.message.blanks.iter() {
            let Some((before, opened)) = rest.split_once('{') else { break };
            message += before;
            message += &self.fill(blank, name);
            rest = opened.split_once('}').map_or("", |(_, after)| after);
        }
        Error { message: message + rest, help: requirement.help.as_deref().map(String::from) }
    }

    fn fill(&self, blank: &Blank, name: &str) -> String {
        let condition = match blank {
            Blank::Name => return name.into(),
            Blank::Stage => return self.call.target.stage.to_string(),
            Blank::Number(condition) | Blank::Kind(condition) | Blank::Model(condition) => {
                condition
            }
        };
        match (blank, self.condition(condition)) {
            (Blank::Kind(_), Value::Int(number)) => {
                match self.call.table.resource_kind(number as u8) {
                    Some(kind) => kind.name.to_string(),
                    None => format!("resource of kind {number}"),
                }
            }
            (Blank::Model(_), Value::Int(minor)) => {
                Version::from_minor(minor as u8).shader_model().to_string()
            }
            (_, Value::Int(number)) => number.to_string(),
            (_, Value::Float(number)) => number.to_string(),
            (_, Value::Bool(truth)) => truth.to_string(),
            (_, Value::Unknown) => "not a constant".into(),
        }
    }

    fn condition(&self, condition: &Condition) -> Value {
        self.term(&condition.terms, (condition.terms.len() - 1) as TermId)
    }

    fn term(&self, terms: &[Term], id: TermId) -> Value {
        let call = self.call;
        match terms[usize::from(id)] {
            Term::Bool(truth) => Value::Bool(truth),
            Term::Int(number) => Value::Int(number),
            Term::Float(number) => Value::Float(number),
            Term::Version => Value::int(call.target.version.minor()),
            Term::Validator => Value::int(call.validator.minor()),
            Term::Native16Bit => Value::Bool(call.native_16_bit),
            Term::UsedFields => Value::int(call.used_fields),
            Term::Threads(axis) => match call.threads {
                Some(threads) => Value::int(threads[usize::from(axis)]),
                None => Value::Unknown,
            },
            Term::OverloadBits(var) => {
                let scalar = call.overload.get(usize::from(var)).and_then(Ty::elem);
                scalar.map_or(Value::Unknown, |scalar| Value::int(scalar.bits()))
            }
            Term::InStage(_) if call.target.stage == Stage::Library => Value::Unknown,
            Term::InStage(stages) => Value::Bool(stages.contains(call.target.stage)),
            Term::Value(operands) => {
                self.select(operands).next().map_or(Value::Unknown, Value::from)
            }
            Term::Fact(operands, fact) => self.fact(operands, fact).unwrap_or(Value::Unknown),
            Term::IsKind(operands, ref kinds) => match self.resource(operands) {
                Some(resource) => Value::Bool(kinds.contains(&resource.kind)),
                None => Value::Unknown,
            },
            Term::Test(test, operands) => {
                Value::Bool(self.select(operands).all(|operand| passes(test, operand)))
            }
            Term::Defined(operands) => {
                let mut mask = 0;
                for (position, operand) in self.select(operands).enumerate() {
                    if operand != Known::Undef {
                        mask |= 1 << position;
                    }
                }
                Value::Int(mask)
            }
            Term::Within(operands, low, high) => {
                let low = self.term(terms, low);
                let high = self.term(terms, high);
                let is_outside = |operand: Value| {
                    operand.compare(low) == Some(Some(Ordering::Less))
                        || operand.compare(high) == Some(Some(Ordering::Greater))
                };
                Value::Bool(!self.select(operands).map(Value::from).any(is_outside))
            }
            Term::First(count) => match self.term(terms, count) {
                Value::Int(count @ 0..63) => Value::Int((1 << count) - 1),
                _ => Value::Unknown,
            },
            Term::Not(inner) => match self.term(terms, inner) {
                Value::Bool(truth) => Value::Bool(!truth),
                _ => Value::Unknown,
            },
            Term::Binary(operator, left, right) => {
                binary(operator, self.term(terms, left), self.term(terms, right))
            }
        }
    }

    fn select(&self, wanted: Operands) -> impl Iterator<Item = Known> {
        let (role, position) = match wanted {
            Operands::All => (None, None),
            Operands::At(position) => (None, Some(position)),
            Operands::WithRole(role) => (Some(role), None),
            Operands::NthWithRole(role, position) => (Some(role), Some(position)),
        };
        let skipped = position.unwrap_or(0);
        let taken = if position.is_some() { 1 } else { usize::MAX };
        self.params
            .iter()
            .zip(self.call.operands)
            .filter(move |(param, _)| role.is_none() || param.role == role)
            .map(|(_, &operand)| operand)
            .skip(skipped.into())
            .take(taken)
    }

    fn resource(&self, operands: Operands) -> Option<ResourceFacts> {
        match self.select(operands).next()? {
            Known::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    fn fact(&self, operands: Operands, fact: Fact) -> Option<Value> {
        let resource = self.resource(operands)?;
        let kind = self.call.table.resource_kind(resource.kind);
        let element = resource.element;
        Some(match fact {
            Fact::Kind => Value::int(resource.kind),
            Fact::Coordinates => Value::int(kind?.coordinates),
            Fact::Offsets => Value::int(kind?.offsets),
            Fact::Gradients => Value::int(kind?.gradients),
            Fact::Dimensions => Value::int(kind?.dimensions),
            Fact::Components => Value::int(element.map_or(0, |(_, count)| count)),
            Fact::ComponentBits => Value::int(element.map_or(0, |(scalar, _)| scalar.bits())),
            Fact::Format if resource.format == 0 => Value::Unknown,
            Fact::Format => Value::int(resource.format),
            Fact::Samples => Value::int(resource.samples),
            Fact::Feedback => Value::int(resource.feedback),
            Fact::Size => Value::int(resource.size),
            Fact::Writable => Value::Bool(resource.class == RegisterClass::Uav),
            Fact::Typed => Value::Bool(kind?.contents == Contents::Typed),
            Fact::Float => Value::Bool(element.is_some_and(|(scalar, _)| scalar.is_float())),
            Fact::Texture => Value::Bool(kind?.texture),
            Fact::Array => Value::Bool(kind?.array),
            Fact::Multisampled => Value::Bool(kind?.multisampled),
            Fact::Comparison => Value::Bool(resource.comparison),
            Fact::RasterizerOrdered => Value::Bool(resource.rasterizer_ordered),
            Fact::GloballyCoherent => Value::Bool(resource.globally_coherent),
            Fact::HasCounter => Value::Bool(resource.has_counter),
            Fact::FromHeap => Value::Bool(resource.from_heap),
        })
    }
}

fn passes(test: OperandTest, operand: Known) -> bool {
    match test {
        OperandTest::Constant => {
            matches!(operand, Known::Undef | Known::Int(_) | Known::Float(_) | Known::Constant)
        }
        OperandTest::Defined => operand != Known::Undef,
        OperandTest::Undef => operand == Known::Undef,
        OperandTest::Infinite => matches!(operand, Known::Float(number) if number.is_infinite()),
        OperandTest::Zero => operand == Known::Int(0) || operand == Known::Float(0.0),
        OperandTest::Status => operand == Known::Status,
    }
}

fn binary(operator: TermOperator, left: Value, right: Value) -> Value {
    let compare = |holds: fn(Ordering) -> bool| match left.compare(right) {
        Some(Some(ordering)) => Value::Bool(holds(ordering)),
        Some(None) => Value::Bool(operator == TermOperator::NotEqual),
        None => Value::Unknown,
    };
    let compute = |operation: fn(i64, i64) -> Option<i64>| match (left, right) {
        (Value::Int(left), Value::Int(right)) => {
            operation(left, right).map_or(Value::Unknown, Value::Int)
        }
        _ => Value::Unknown,
    };
    match operator {
        TermOperator::Or => logical(true, left, right),
        TermOperator::And => logical(false, left, right),
        TermOperator::Equal => compare(Ordering::is_eq),
        TermOperator::NotEqual => compare(Ordering::is_ne),
        TermOperator::Less => compare(Ordering::is_lt),
        TermOperator::LessOrEqual => compare(Ordering::is_le),
        TermOperator::Greater => compare(Ordering::is_gt),
        TermOperator::GreaterOrEqual => compare(Ordering::is_ge),
        TermOperator::BitOr => compute(|left, right| Some(left | right)),
        TermOperator::BitAnd => compute(|left, right| Some(left & right)),
        TermOperator::Add => compute(i64::checked_add),
        TermOperator::Subtract => compute(i64::checked_sub),
        TermOperator::Multiply => compute(i64::checked_mul),
        TermOperator::Remainder => compute(i64::checked_rem),
    }
}

/// `||` if `decisive` is true, else `&&`. One side with that value decides the result, even if the
/// other is unknown.
fn logical(decisive: bool, left: Value, right: Value) -> Value {
    if left == Value::Bool(decisive) || right == Value::Bool(decisive) {
        Value::Bool(decisive)
    } else if left == Value::Unknown || right == Value::Unknown {
        Value::Unknown
    } else {
        Value::Bool(!decisive)
    }
}
