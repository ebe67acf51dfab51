//! Writes the meanings of ops as functions in LLVM IR, so that a lowered module can run.

use std::collections::BTreeMap;

use dxtab_table::eval::{Denormals, Operator, Program};
use dxtab_table::expand::Arg;
use dxtab_table::model::{OpId, Precision, Primitive, Scalar, Table, Ty, joined};

use crate::rule_calls::llvm_type;

/// The module, with each call of an op sent to a stand-in for that op and overload.
pub fn define(table: &Table, module: &str) -> String {
    let mut text = String::new();
    let mut stand_ins = BTreeMap::new();
    for line in module.lines() {
        let Some((head, call)) = line.split_once("@dx.op.") else {
            text.extend([line, "\n"]);
            continue;
        };
        if head.starts_with("declare") {
            continue;
        }
        let (function, operands) = call.split_once("(i32 ").unwrap();
        let (opcode, _) = operands.split_once([',', ')']).unwrap();
        let id = table.op_id(opcode.parse::<i32>().unwrap().cast_unsigned()).unwrap();
        let overload = table[id].overload_in_name(&format!("dx.op.{function}")).unwrap();
        let name = format!("{}.{function}", table[id].name);
        text += &format!("{head}@{name}(i32 {operands}\n");
        stand_ins.entry(name).or_insert_with_key(|name| stand_in(table, id, &overload, name));
    }
    text + &stand_ins.into_values().collect::<String>()
}

fn stand_in(table: &Table, op: OpId, overload: &[Ty], name: &str) -> String {
    let function = table[op].function(table, overload, Precision::Native).unwrap();
    let args: Vec<_> =
        function.params.iter().map(|ty| Arg { ty: ty.clone(), constant: None }).collect();
    let program = Program::of_op(table, op, &args, &function.result, Denormals::Preserve).unwrap();

    let mut params = Vec::new();
    let mut inputs = Vec::new();
    for (index, ty) in function.params.iter().enumerate() {
        let param = format!("{} %a{index}", llvm_type(ty));
        match ty.lanes() {
            None => inputs.push(format!("freeze {param}")),
            Some(lanes) => {
                inputs.extend((0..lanes).map(|lane| format!("extractelement {param}, i32 {lane}")))
            }
        }
        params.push(param);
    }
    let mut lines = Vec::new();
    for register in 0..program.instructions.len() {
        let instruction = instruction(&program, register, &inputs, &mut lines);
        lines.push(format!("%r{register} = {instruction}"));
    }
    let ty = llvm_type(&function.result);
    let mut result = "poison".to_owned();
    for (index, &register) in program.results.iter().enumerate() {
        let member = typed(&program, register);
        let whole = match function.result {
            Ty::Scalar(_) => format!("freeze {member}"),
            Ty::Vector(..) => format!("insertelement {ty} {result}, {member}, i32 {index}"),
            _ => format!("insertvalue {ty} {result}, {member}, {index}"),
        };
        result = format!("%whole{index}");
        lines.push(format!("{result} = {whole}"));
    }
    let head = format!("define {ty} @{name}(i32 %opcode, {})", joined(params));
    format!("{head} {{\n{}\nret {ty} {result}\n}}\n", lines.join("\n"))
}

fn scalar_type(ty: Scalar) -> String {
    llvm_type(&Ty::Scalar(ty))
}

fn typed(program: &Program, register: usize) -> String {
    format!("{} %r{register}", scalar_type(program.type_of(register)))
}

/// The instruction that yields `register`. Those that it needs first are added to `lines`.
fn instruction(
    program: &Program,
    register: usize,
    inputs: &[String],
    lines: &mut Vec<String>,
) -> String {
    let instruction = &program.instructions[register];
    let ty = scalar_type(instruction.ty);
    let operands = &instruction.operands;
    let all = joined(operands.iter().map(|&operand| typed(program, operand)));
    let pair = || format!("{}, %r{}", typed(program, operands[0]), operands[1]);
    match instruction.operator {
        Operator::Input(index) => inputs[index].clone(),
        Operator::Constant(bits) => format!("bitcast i{} {bits} to {ty}", instruction.ty.bits()),
        Operator::Poison => format!("freeze {ty} poison"),
        Operator::Binary(op) => format!("{} {}", op.name(), pair()),
        Operator::IntCompare(predicate) => format!("icmp {} {}", predicate.name(), pair()),
        Operator::FloatCompare(predicate) => format!("fcmp {} {}", predicate.name(), pair()),
        Operator::Cast(op) => format!("{} {all} to {ty}", op.name()),
        Operator::Select => format!("select {all}"),
        Operator::Flush => unreachable!("the program preserves denormals"),
        Operator::Primitive(Primitive::Either) => format!("freeze {}", typed(program, operands[0])),
        Operator::Primitive(Primitive::UMulHigh) => high_product(program, register, "zext", lines),
        Operator::Primitive(Primitive::SMulHigh) => high_product(program, register, "sext", lines),
        Operator::Primitive(primitive) => {
            let (name, more) = intrinsic(primitive);
            format!("call {ty} @llvm.{name}({all}{more})")
        }
    }
}

fn high_product(
    program: &Program,
    register: usize,
    extend: &str,
    lines: &mut Vec<String>,
) -> String {
    let instruction = &program.instructions[register];
    let width = instruction.ty.bits();
    for (name, &operand) in ["a", "b"].iter().zip(&instruction.operands) {
        lines.push(format!("%{name}.{register} = {extend} {} to i128", typed(program, operand)));
    }
    lines.push(format!("%product.{register} = mul i128 %a.{register}, %b.{register}"));
    lines.push(format!("%high.{register} = lshr i128 %product.{register}, {width}"));
    format!("trunc i128 %high.{register} to i{width}")
}

/// The intrinsic that computes a primitive, and the operands that it has besides.
fn intrinsic(primitive: Primitive) -> (&'static str, &'static str) {
    match primitive {
        Primitive::CountOnes => ("ctpop", ""),
        Primitive::LeadingZeros => ("ctlz", ", i1 false"),
        Primitive::TrailingZeros => ("cttz", ", i1 false"),
        Primitive::ReverseBits => ("bitreverse", ""),
        Primitive::Abs => ("fabs", ""),
        Primitive::RoundEven => ("roundeven", ""),
        Primitive::RoundAway => ("round", ""),
        Primitive::Scale => ("ldexp", ""),
        other => (other.name().trim_start_matches("math."), ""),
    }
}
