//! Small functions in LLVM IR that compute what the ops do, so that a lowered module can run.

use std::collections::BTreeMap;

use dxtab_table::model::{Op, Precision, Scalar, Table, Ty, joined};

use crate::support::rule_calls::llvm_type;

/// Ops that are one LLVM intrinsic, as `Op=intrinsic`.
const SAME_AS: &str = "FAbs=fabs Cos=cos Sin=sin Tan=tan Acos=acos Asin=asin Atan=atan Hcos=cosh \
    Hsin=sinh Htan=tanh Exp=exp2 Log=log2 Sqrt=sqrt Round_ne=roundeven Round_ni=floor \
    Round_pi=ceil Round_z=trunc Bfrev=bitreverse FMax=maxnum FMin=minnum IMax=smax IMin=smin \
    UMax=umax UMin=umin FMad=fmuladd Fma=fma VectorReduceAnd=vector.reduce.and \
    VectorReduceOr=vector.reduce.or";

/// The module, with each call of an op sent to a stand-in for that op and overload.
pub fn define(table: &Table, module: &str) -> String {
    let (mut text, mut stand_ins) = (String::new(), BTreeMap::new());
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
        let op = table.op(opcode.parse::<i32>().unwrap().cast_unsigned()).unwrap();
        let overload = op.overload_in_name(&format!("dx.op.{function}")).unwrap();
        let name = format!("{}.{function}", op.name);
        text += &format!("{head}@{name}(i32 {operands}\n");
        stand_ins.entry(name).or_insert_with_key(|name| stand_in(table, op, &overload, name));
    }
    text + &stand_ins.into_values().collect::<String>()
}

fn stand_in(table: &Table, op: &Op, overload: &[Ty], name: &str) -> String {
    let function = op.function(table, overload, Precision::Native).unwrap();
    let operands = joined(
        function.params.iter().enumerate().map(|(at, ty)| format!("{} %a{at}", llvm_type(ty))),
    );
    let (first, result) = (&function.params[0], llvm_type(&function.result));
    let (ty, test) = (llvm_type(first), llvm_type(&Ty::shaped(Scalar::I1, first.lanes())));
    let call =
        |intrinsic: &str, extra: &str| format!("call {ty} @llvm.{intrinsic}({operands}{extra})");
    let class = |mask: u32| format!("%r = call {result} @llvm.is.fpclass({operands}, i32 {mask})");
    let cast = match first.elem().unwrap().bits() {
        ..32 => "zext",
        32 => "bitcast",
        _ => "trunc",
    };
    let position = |intrinsic: &str| {
        let none = if first.lanes().is_some() { "splat (i32 -1)" } else { "-1" };
        format!(
            "%n = {}\n%count = {cast} {ty} %n to {result}\n%zero = icmp eq {ty} %a0, zeroinitializer\n\
             %r = select {test} %zero, {result} {none}, {result} %count",
            call(intrinsic, ", i1 false"),
        )
    };
    let same =
        SAME_AS.split(' ').filter_map(|pair| pair.split_once('=')).find(|pair| pair.0 == op.name);
    let body = match (&*op.name, same) {
        (_, Some((_, intrinsic))) => format!("%r = call {result} @llvm.{intrinsic}({operands})"),
        ("IsNaN", _) => format!("%r = fcmp uno {ty} %a0, %a0"),
        ("IsInf", _) => class(0b10_0000_0100),
        ("IsFinite", _) => class(0b01_1111_1000),
        ("IsNormal", _) => class(0b01_0000_1000),
        ("Countbits", _) => format!("%n = {}\n%r = {cast} {ty} %n to {result}", call("ctpop", "")),
        ("FirstbitLo", _) => position("cttz"),
        ("FirstbitHi", _) => position("ctlz"),
        ("UAddc", _) => format!(
            "%sum = add i32 %a0, %a1\n%carry = icmp ult i32 %sum, %a0\n\
             %half = insertvalue {result} undef, i32 %sum, 0\n%r = insertvalue {result} %half, i1 %carry, 1"
        ),
        (other, _) => panic!("a rule uses `{other}`: give it a stand-in here"),
    };
    format!("define {result} @{name}(i32 %opcode, {operands}) {{\n{body}\nret {result} %r\n}}\n")
}
