//! Calls of intrinsics, made from a table's rules, so that a new rule needs no new test.
#![allow(dead_code, reason = "the prover's tests and the fuzzer each use another part")]

use dxtab_table::Version;
use dxtab_table::expand::{Arg, Binding};
use dxtab_table::model::{Node, Param, Rule, Scalar, StaticValue, Table, Ty, Type, joined};

/// Besides DXIL's own widths, these stand for the odd ones.
const WIDTHS: [u8; 11] = [1, 2, 5, 8, 16, 24, 32, 33, 48, 63, 64];
const LENGTHS: [u16; 3] = [2, 3, 5];

#[derive(Clone, Debug)]
pub struct RuleCall<'t> {
    pub rule: &'t Rule,
    pub args: Vec<Arg>,
    pub result: Ty,
}

/// A call for each overload that `rule` has in `version`; if it is lane-wise, one on vectors too.
/// A rule on resources or on memory has none, since its operands must be made first.
pub fn calls_of<'t>(table: &Table, rule: &'t Rule, version: Version) -> Vec<RuleCall<'t>> {
    let needs_memory = |ty| matches!(ty, Type::Resource(..) | Type::AnyPointer(_));
    if rule.params.iter().any(|param| needs_memory(param.ty)) {
        return Vec::new();
    }
    let mut bindings = vec![Binding::default()];
    let mut vary = |choices: &dyn Fn(Binding) -> Vec<Binding>| {
        bindings = bindings.iter().copied().flat_map(choices).collect();
    };
    for (at, var) in rule.vars.iter().enumerate() {
        let types = var.ever().scalars.iter().filter(|ty| WIDTHS.contains(&ty.bits()));
        vary(&|binding| {
            types.clone().map(|ty| with(binding, |b| b.types[at] = Some(ty))).collect()
        });
    }
    for (at, var) in rule.lens.iter().enumerate().filter(|(_, var)| var.derived.is_none()) {
        let lengths = if var.lengths.is_empty() { &LENGTHS[..] } else { &var.lengths };
        vary(&|binding| lengths.iter().map(|&n| with(binding, |b| b.lens[at] = Some(n))).collect());
    }
    if rule.is_lanewise() && rule.params.iter().any(|param| !param.constant) {
        vary(&|binding| vec![binding, with(binding, |b| b.lanes = Some(3))]);
    }
    bindings.retain(|binding| rule.formula().is_some() && binding.is_overload_of(rule, version));
    bindings.iter().flat_map(|binding| calls_with(table, rule, binding, version)).collect()
}

fn with(mut binding: Binding, change: impl FnOnce(&mut Binding)) -> Binding {
    change(&mut binding);
    binding
}

fn calls_with<'t>(
    table: &Table,
    rule: &'t Rule,
    binding: &Binding,
    version: Version,
) -> Vec<RuleCall<'t>> {
    let mut lists = vec![Vec::new()];
    for param in rule.params.iter() {
        let values = values_of(table, rule, param, version);
        let longer = |list: &Vec<StaticValue>| {
            values.iter().map(|&value| [&list[..], &[value]].concat()).collect::<Vec<_>>()
        };
        lists = lists.iter().flat_map(longer).take(128).collect();
    }
    lists.iter().filter_map(|operands| call_with(table, rule, *binding, operands)).collect()
}

fn values_of(table: &Table, rule: &Rule, param: &Param, version: Version) -> Vec<StaticValue> {
    let values: Vec<_> = match (param.ty, param.values) {
        (_, Some(id)) if param.constant => {
            let usable = |&value: &u64| table[id].needs_of(value).all(|need| need.since <= version);
            table[id].values.iter().map(|known| known.value).filter(usable).collect()
        }
        (Type::Scalar(ty), None) if param.constant => {
            let max = param.max.map_or(ty.mask(), u64::from);
            constants(rule).into_iter().filter(|&value| value <= max).collect()
        }
        _ => return vec![StaticValue::Unknown],
    };
    values.into_iter().map(StaticValue::Constant).collect()
}

/// `None` if these constants ask for a vector that cannot exist.
fn call_with<'t>(
    table: &Table,
    rule: &'t Rule,
    mut binding: Binding,
    operands: &[StaticValue],
) -> Option<RuleCall<'t>> {
    if !binding.derive_lengths(table, rule, operands) {
        return None;
    }
    let mut args = binding.args(table, rule, operands).unwrap();
    let mut result = binding.result(table, rule).unwrap();
    // As in LLVM, an operand with a fixed type stays scalar beside one that is overloaded, and a
    // matrix is a vector even if it has one element.
    let is_overloaded = rule.params.iter().any(|param| param.ty.var().is_some());
    let lanes = if rule.has_derived_lengths() { Some(1) } else { binding.lanes };
    for (param, arg) in rule.params.iter().zip(&mut args) {
        if let Ty::Scalar(scalar) = arg.ty
            && !param.constant
            && (param.ty.var().is_some() || !is_overloaded)
        {
            arg.ty = Ty::shaped(scalar, lanes);
        }
    }
    if let Ty::Scalar(scalar) = result {
        result = Ty::shaped(scalar, lanes);
    }
    Some(RuleCall { rule, args, result })
}

/// Ten single bits, some mixes of them, and the values that the formula has an arm for.
fn constants(rule: &Rule) -> Vec<u64> {
    let arms = rule.formula().unwrap().nodes.iter().flat_map(|node| match node {
        Node::MatchValue(_, arms) => arms.iter().filter_map(|arm| arm.0.try_into().ok()).collect(),
        _ => Vec::new(),
    });
    let mut values: Vec<u64> =
        (0..10).map(|bit| 1 << bit).chain((0..1024).step_by(93)).chain([3]).chain(arms).collect();
    values.sort_unstable();
    values.dedup();
    values
}

/// The type as LLVM spells it.
pub fn llvm_type(ty: &Ty) -> String {
    match ty {
        Ty::Scalar(Scalar::F16) => "half".into(),
        Ty::Scalar(Scalar::F32) => "float".into(),
        Ty::Scalar(Scalar::F64) => "double".into(),
        &Ty::Vector(scalar, lanes) => format!("<{lanes} x {}>", llvm_type(&Ty::Scalar(scalar))),
        Ty::Tuple(fields) => format!("{{ {} }}", joined(fields.iter().map(llvm_type))),
        other => other.to_string(),
    }
}

impl RuleCall<'_> {
    /// A declaration of the intrinsic, and the text of a call of it with `values` as the operands
    /// that are not constants. `number` stands in for the type suffixes, which LLVM recomputes.
    pub fn text(&self, number: usize, values: &[String]) -> (String, String) {
        let callee = format!("{} @llvm.{}.i{number}", llvm_type(&self.result), self.rule.intrinsic);
        let mut values = values.iter().cloned();
        let operands = self.args.iter().map(|arg| {
            let value =
                arg.constant.map_or_else(|| values.next().unwrap(), |value| value.to_string());
            format!("{} {value}", llvm_type(&arg.ty))
        });
        let types = joined(self.args.iter().map(|arg| llvm_type(&arg.ty)));
        (format!("declare {callee}({types})\n"), format!("call {callee}({})", joined(operands)))
    }

    /// The operands that are not constants.
    pub fn variables(&self) -> impl Iterator<Item = &Ty> {
        self.args.iter().filter(|arg| arg.constant.is_none()).map(|arg| &arg.ty)
    }
}

impl std::fmt::Display for RuleCall<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let args =
            self.args.iter().map(|arg| arg.constant.map_or(arg.ty.to_string(), |n| n.to_string()));
        write!(f, "{}({}) -> {}", self.rule.intrinsic, joined(args), self.result)
    }
}

/// The scalars that a value is made of, in order.
pub fn leaves(ty: &Ty) -> Vec<Scalar> {
    match ty {
        Ty::Tuple(fields) => fields.iter().flat_map(leaves).collect(),
        ty => ty.elem().map_or(Vec::new(), |elem| vec![elem; ty.lanes().unwrap_or(1).into()]),
    }
}

/// A module with a function `@case<N>()` for each call. It takes each scalar of the operands from
/// `i64 @input()`, and gives each of the result to `@output(i64)`, as zero-extended bits.
pub fn module_of(calls: &[RuleCall<'_>], version: Version) -> String {
    let triple =
        format!("target triple = \"dxil-pc-shadermodel{}-library\"\n", version.shader_model());
    let mut text = triple + "declare i64 @input()\ndeclare void @output(i64)\n";
    for (number, call) in calls.iter().enumerate() {
        let mut body = Body::default();
        let values: Vec<_> = call.variables().map(|ty| body.read(ty)).collect();
        let (declaration, call_text) = call.text(number, &values);
        if call.result == Ty::Void {
            body.lines.push(call_text);
        } else {
            let result = body.value(call_text);
            body.write(&call.result, &result);
        }
        text += &format!(
            "{declaration}define void @case{number}() {{\n  {}\n  ret void\n}}\n",
            body.lines.join("\n  ")
        );
    }
    text
}

#[derive(Default)]
struct Body {
    lines: Vec<String>,
}

impl Body {
    fn value(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn cast(&mut self, op: &str, value: String, from: Scalar, to: Scalar) -> String {
        let [from_text, to_text] = [from, to].map(|ty| llvm_type(&Ty::Scalar(ty)));
        if from == to {
            value
        } else {
            self.value(format!("{op} {from_text} {value} to {to_text}"))
        }
    }

    fn read(&mut self, ty: &Ty) -> String {
        match *ty {
            Ty::Scalar(scalar) => {
                let word = self.value("call i64 @input()".into());
                let bits = Scalar::Int(scalar.bits());
                let narrow = self.cast("trunc", word, Scalar::I64, bits);
                self.cast("bitcast", narrow, bits, scalar)
            }
            Ty::Vector(scalar, lanes) => (0..lanes).fold("poison".into(), |vector, at| {
                let lane_type = llvm_type(&Ty::Scalar(scalar));
                let lane = self.read(&Ty::Scalar(scalar));
                self.value(format!(
                    "insertelement {} {vector}, {lane_type} {lane}, i32 {at}",
                    llvm_type(ty)
                ))
            }),
            _ => "undef".into(),
        }
    }

    fn write(&mut self, ty: &Ty, value: &str) {
        match *ty {
            Ty::Scalar(scalar) => {
                let bits = Scalar::Int(scalar.bits());
                let narrow = self.cast("bitcast", value.into(), scalar, bits);
                let word = self.cast("zext", narrow, bits, Scalar::I64);
                self.lines.push(format!("call void @output(i64 {word})"));
            }
            Ty::Vector(scalar, lanes) => {
                for at in 0..lanes {
                    let lane =
                        self.value(format!("extractelement {} {value}, i32 {at}", llvm_type(ty)));
                    self.write(&Ty::Scalar(scalar), &lane);
                }
            }
            Ty::Tuple(ref fields) => {
                for (at, field) in fields.iter().enumerate() {
                    let part = self.value(format!("extractvalue {} {value}, {at}", llvm_type(ty)));
                    self.write(field, &part);
                }
            }
            _ => {}
        }
    }
}
