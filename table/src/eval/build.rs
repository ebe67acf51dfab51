//! Turns an expansion into a program: takes vectors apart, and puts meanings in place of ops.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::program::{Denormals, Instruction, Operator, Program, Register, scalars_of};
use crate::error::Error;
use crate::expand::{self, Action, Arg, Expansion, Operand, Step};
use crate::model::{CastOp, OpId, Primitive, Scalar, Table, Ty};

/// The longest chain of ops whose meanings call each other.
const MAX_DEPTH: usize = 16;
/// The most steps that the meanings of one program may add up to.
const MAX_STEPS: usize = 1 << 20;

/// An operand or the result of a step, taken apart.
#[derive(Clone)]
struct Parts {
    ty: Ty,
    registers: Vec<Register>,
}

struct Builder<'t> {
    table: &'t Table,
    denormals: Denormals,
    program: Program,
    /// The register of each instruction so far, so that none is made twice.
    known: BTreeMap<Instruction, Register>,
    /// Whether each instruction depends on an input.
    varies: Vec<bool>,
    /// How many meanings the current step is inside of.
    depth: usize,
    step_count: usize,
}

impl Program {
    /// The program of code that would run on a GPU. `args` are the operands of the call.
    ///
    /// It fails if the code has an op with no meaning, or a value that is not made of numbers.
    pub fn of_code(
        table: &Table,
        code: &Expansion,
        args: &[Arg],
        denormals: Denormals,
    ) -> Result<Self, Error> {
        let mut builder = Builder::new(table, denormals);
        let args = builder.arguments(args)?;
        let (steps, results) = builder.expansion(code, &args)?;
        builder.program.steps = steps.into_iter().map(|step| step.registers).collect();
        builder.program.results = results;
        Ok(builder.program)
    }

    /// The program of a meaning or a domain. There a division by zero is only poison.
    pub fn of_meaning(
        table: &Table,
        meaning: &Expansion,
        args: &[Arg],
        denormals: Denormals,
    ) -> Result<Self, Error> {
        let program = Self::of_code(table, meaning, args, denormals)?;
        Ok(Self { divisions: Vec::new(), ..program })
    }

    /// The program of one call of an op, whose operands have these types.
    pub fn of_op(
        table: &Table,
        op: OpId,
        args: &[Arg],
        result: &Ty,
        denormals: Denormals,
    ) -> Result<Self, Error> {
        Self::of_meaning(table, &expand::op_meaning(table, op, args, result)?, args, denormals)
    }
}

fn not_numbers(ty: &Ty) -> Error {
    Error::new(format!("`{ty}` is not made of numbers"))
}

impl<'t> Builder<'t> {
    fn new(table: &'t Table, denormals: Denormals) -> Self {
        let program = Program::default();
        Self {
            table,
            denormals,
            program,
            known: BTreeMap::new(),
            varies: Vec::new(),
            depth: 0,
            step_count: 0,
        }
    }

    fn arguments(&mut self, args: &[Arg]) -> Result<Vec<Parts>, Error> {
        let mut all = Vec::new();
        for arg in args {
            let mut registers = Vec::new();
            for ty in scalars_of(&arg.ty).ok_or_else(|| not_numbers(&arg.ty))? {
                let operator = match arg.constant {
                    Some(bits) => Operator::Constant(bits),
                    None => {
                        self.program.inputs.push(ty);
                        Operator::Input(self.program.inputs.len() - 1)
                    }
                };
                registers.push(self.push(operator, Vec::new(), ty));
            }
            all.push(Parts { ty: arg.ty.clone(), registers });
        }
        Ok(all)
    }

    /// Returns what each step yields, and the result.
    fn expansion(
        &mut self,
        code: &Expansion,
        args: &[Parts],
    ) -> Result<(Vec<Parts>, Vec<Register>), Error> {
        self.step_count += code.steps.len();
        if self.step_count > MAX_STEPS {
            return Err(Error::new(format!("the meaning takes more than {MAX_STEPS} steps")));
        }
        let mut steps = Vec::with_capacity(code.steps.len());
        for step in &code.steps {
            let operands = step.operands.iter().map(|&operand| self.operand(operand, args, &steps));
            let operands: Vec<_> = operands.collect();
            let registers = self.step(step, &operands)?;
            steps.push(Parts { ty: step.ty.clone(), registers });
        }
        let results = match code.result {
            Some(result) => self.operand(result, args, &steps).registers,
            None => Vec::new(),
        };
        Ok((steps, results))
    }

    fn operand(&mut self, operand: Operand, args: &[Parts], steps: &[Parts]) -> Parts {
        let (operator, ty) = match operand {
            Operand::Arg(index) => return args[usize::from(index)].clone(),
            Operand::Step(index) => return steps[index as usize].clone(),
            Operand::Const(ty, bits) => (Operator::Constant(bits), ty),
            Operand::Undef(ty) => (Operator::Poison, ty),
        };
        Parts { ty: Ty::Scalar(ty), registers: vec![self.push(operator, Vec::new(), ty)] }
    }

    fn step(&mut self, step: &Step, operands: &[Parts]) -> Result<Vec<Register>, Error> {
        let operator = match step.action {
            Action::Binary(op) => Operator::Binary(op),
            Action::IntCompare(predicate) => Operator::IntCompare(predicate),
            Action::FloatCompare(predicate) => Operator::FloatCompare(predicate),
            Action::Cast(op) => Operator::Cast(op),
            Action::Select => Operator::Select,
            Action::Primitive(primitive) => Operator::Primitive(primitive),
            Action::IsConstant => {
                let lanes = operands[0].registers.iter();
                return Ok(lanes.map(|&lane| self.is_constant(lane)).collect());
            }
            Action::Atomic(_) | Action::CompareExchange => {
                return Err(Error::new("an atomic depends on more than its operands"));
            }
            Action::Op(op, _) => return self.op(op, operands, &step.ty),
            Action::Lane(index) | Action::Field(index) => {
                return member(&operands[0], index.into());
            }
            Action::Pack => {
                return Ok(operands.iter().flat_map(|parts| &parts.registers).copied().collect());
            }
        };
        let ty = step.ty.elem().ok_or_else(|| not_numbers(&step.ty))?;
        let mut registers = Vec::new();
        for lane in 0..usize::from(step.ty.lanes().unwrap_or(1)) {
            let lanes = operands.iter().map(|parts| parts.registers[lane]).collect();
            registers.push(self.apply(operator, lanes, ty));
        }
        if self.depth == 0 && matches!(operator, Operator::Binary(op) if op.is_division()) {
            self.program.divisions.extend(&registers);
        }
        Ok(registers)
    }

    fn op(&mut self, op: OpId, operands: &[Parts], ty: &Ty) -> Result<Vec<Register>, Error> {
        if self.depth == MAX_DEPTH {
            let name = &self.table[op].name;
            return Err(Error::new(format!("the meaning of `{name}` depends on itself")));
        }
        let args = operands.iter().map(|parts| Arg { ty: parts.ty.clone(), constant: None });
        let args: Vec<_> = args.collect();
        let meaning = expand::op_meaning(self.table, op, &args, ty)?;
        self.depth += 1;
        let (_, results) = self.expansion(&meaning, operands)?;
        self.depth -= 1;
        Ok(results)
    }

    /// Any value may turn out to be a constant, so for one that is not known this is a choice.
    /// The third operand keeps the choices for different values apart.
    fn is_constant(&mut self, value: Register) -> Register {
        let yes = self.push(Operator::Constant(1), Vec::new(), Scalar::I1);
        if !self.varies[value] {
            return yes;
        }
        let no = self.push(Operator::Constant(0), Vec::new(), Scalar::I1);
        self.push(Operator::Primitive(Primitive::Either), vec![no, yes, value], Scalar::I1)
    }

    fn apply(&mut self, operator: Operator, mut operands: Vec<Register>, ty: Scalar) -> Register {
        let only_moves_bits = matches!(
            operator,
            Operator::Select
                | Operator::Cast(CastOp::Bitcast)
                | Operator::Primitive(Primitive::Either | Primitive::Abs)
        );
        if only_moves_bits {
            return self.push(operator, operands, ty);
        }
        for operand in &mut operands {
            *operand = self.flushed(*operand);
        }
        let result = self.push(operator, operands, ty);
        self.flushed(result)
    }

    fn flushed(&mut self, register: Register) -> Register {
        let Instruction { operator, ty, .. } = self.program.instructions[register];
        if self.denormals == Denormals::Preserve || ty != Scalar::F32 || operator == Operator::Flush
        {
            return register;
        }
        self.push(Operator::Flush, vec![register], ty)
    }

    fn push(&mut self, operator: Operator, mut operands: Vec<Register>, ty: Scalar) -> Register {
        match operator {
            Operator::Cast(_) if self.program.type_of(operands[0]) == ty => return operands[0],
            Operator::Binary(op) if op.is_commutative() => operands.sort_unstable(),
            Operator::Primitive(Primitive::Either) => self.program.has_choices = true,
            _ => {}
        }
        let instruction = Instruction { operator, operands, ty };
        if let Some(&known) = self.known.get(&instruction) {
            return known;
        }
        let register = self.program.instructions.len();
        let is_input = matches!(operator, Operator::Input(_));
        self.varies
            .push(is_input || instruction.operands.iter().any(|&operand| self.varies[operand]));
        self.known.insert(instruction.clone(), register);
        self.program.instructions.push(instruction);
        register
    }
}

/// A lane of a vector, or a field of a struct.
fn member(whole: &Parts, index: usize) -> Result<Vec<Register>, Error> {
    let Ty::Tuple(fields) = &whole.ty else {
        let register = whole.registers.get(index).ok_or_else(|| not_numbers(&whole.ty))?;
        return Ok(vec![*register]);
    };
    let count = |ty: &Ty| scalars_of(ty).map_or(0, |scalars| scalars.len());
    let start: usize = fields[..index].iter().map(count).sum();
    Ok(whole.registers[start..start + count(&fields[index])].to_vec())
}
