//! A small module that shows an item in use, with what the runtime makes of it.
//!
//! Candidates are built from the table and tried in turn; the first that lowers is the example.

use std::collections::BTreeSet;

use dxtab_table::model::{
    Body, Builtin, Elem, EnumId, Len, Op, Passing, Precision, Rule, Scalar, Ty, Type, TypeSet,
    joined,
};
use dxtab_table::{Stage, Table, Target, Version};

use crate::catalog::{Item, Paths};

/// Resource intrinsics have no signature in the table, so these modules stand in for them.
const SAMPLES: &str = include_str!("../../templates/resource-examples.ll");
const SAMPLE_SEPARATOR: &str = "\n; ---\n";
/// The version to try first: common today, and without vector ops.
const USUAL: Version = Version::from_minor(6);

pub(super) struct Example {
    pub version: Version,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

pub(super) fn make(
    table: &Table,
    paths: &Paths<'_>,
    item: Item<'_>,
    wanted: Option<&Ty>,
    lower: &dyn Fn(&str) -> Option<String>,
) -> Option<Example> {
    let mut callers = vec![item];
    let mut proof = String::new();
    if let Item::Op(id) = item {
        callers = paths.to(item).iter().map(|chain| chain[chain.len() - 2]).collect();
        callers.sort_by_key(|&caller| {
            (paths.ops(caller).count(), !matches!(caller, Item::Intrinsic(_)))
        });
        callers.dedup();
        callers.push(item);
        proof = format!("(i32 {}", table[id].opcode.cast_signed());
    }
    let shows_item = |line: &String| {
        line.split_once(&proof)
            .is_some_and(|(call, rest)| call.contains("@dx.op.") && rest.starts_with([',', ')']))
    };
    let later = Version::all().filter(|&version| version >= USUAL);
    let versions: Vec<_> =
        later.chain(Version::all().rev().filter(|&version| version < USUAL)).collect();
    let attempt = |caller, wanted, version| {
        modules(table, caller, wanted, version).into_iter().find_map(|module| {
            let module =
                format!("target triple = \"{}\"\n{module}", Target::new(version, Stage::Library));
            let after = body(&lower(&module)?);
            (proof.is_empty() || after.iter().any(shows_item)).then(|| Example {
                version,
                before: body(&module),
                after,
            })
        })
    };
    let with = |wanted| {
        callers.iter().find_map(|&caller| {
            versions.iter().find_map(|&version| attempt(caller, wanted, version))
        })
    };
    wanted.and_then(|wanted| with(Some(wanted))).or_else(|| with(None))
}

/// The instructions of a module's one function.
fn body(module: &str) -> Vec<String> {
    let lines = module.lines().skip_while(|line| !line.starts_with("define ")).skip(1);
    lines
        .take_while(|line| *line != "}")
        .filter(|line| *line != "  ret void")
        .map(String::from)
        .collect()
}

fn modules(table: &Table, item: Item<'_>, wanted: Option<&Ty>, version: Version) -> Vec<String> {
    let calls = match item {
        Item::Op(id) => op_call(table, &table[id], wanted, version).into_iter().collect(),
        Item::Builtin(at) => builtin_calls(table, &table.builtins[at], version),
        Item::Intrinsic(name) => match table.rules_named(name) {
            [Rule { body: Body::Native(..), sig, .. }, ..] if sig.is_empty() => {
                let calls = |sample: &&str| sample.contains(&format!("@llvm.{name}"));
                return SAMPLES.split(SAMPLE_SEPARATOR).filter(calls).map(String::from).collect();
            }
            rules => {
                rules.iter().flat_map(|rule| rule_calls(table, rule, wanted, version)).collect()
            }
        },
        _ => Vec::new(),
    };
    calls.iter().map(|call: &Call| call.module(table)).collect()
}

/// The members of a set, with the most ordinary first, or `wanted` alone if it is given.
fn choices(types: TypeSet, wanted: Option<&Ty>) -> Vec<Ty> {
    if let Some(wanted) = wanted {
        return vec![wanted.clone()];
    }
    let usual = [
        Scalar::F32,
        Scalar::I32,
        Scalar::F16,
        Scalar::I64,
        Scalar::F64,
        Scalar::I16,
        Scalar::I8,
        Scalar::I1,
    ];
    let scalars = usual.into_iter().map(Ty::Scalar);
    let vectors = usual.into_iter().map(|scalar| Ty::Vector(scalar, 4));
    let others = [Ty::Udt("Payload".into()), Ty::Named("Object".into())];
    scalars.chain(vectors).chain(others).filter(|ty| types.contains(ty)).collect()
}

fn op_call(table: &Table, op: &Op, wanted: Option<&Ty>, version: Version) -> Option<Call> {
    let choose = |at: usize| {
        choices(op.vars[at].types.at(version), wanted.filter(|_| at == 0)).into_iter().next()
    };
    let overload = (0..op.vars.len()).map(choose).collect::<Option<Vec<_>>>()?;
    let function = op.function(table, &overload, Precision::Native)?;
    let opcode = (Ty::Scalar(Scalar::I32), op.opcode.cast_signed().to_string());
    let params = op.params.iter().zip(function.params);
    let operands =
        params.map(|(param, ty)| operand(table, &param.name, ty, param.constant, param.values));
    let operands = [opcode].into_iter().chain(operands).collect();
    Some(Call { callee: function.name, operands, result: function.result })
}

/// One call for each choice of the first type variable.
fn rule_calls(table: &Table, rule: &Rule, wanted: Option<&Ty>, version: Version) -> Vec<Call> {
    let wanted_lanes = wanted.and_then(Ty::lanes);
    let lanes = |len| match len {
        Len::Fixed(lanes) => Some(lanes),
        Len::Var(at) => {
            let len = &rule.lens[usize::from(at)];
            let tried = wanted_lanes.into_iter().chain([3]).chain(len.lengths.iter().copied());
            tried.into_iter().find(|&lanes| len.allows(lanes))
        }
    };
    let call = |first: Option<Ty>| {
        let others = rule
            .vars
            .iter()
            .skip(1)
            .map(|var| choices(var.types.at(version), None).into_iter().next());
        let overload = first.into_iter().map(Some).chain(others).collect::<Option<Vec<_>>>()?;
        let concrete = |ty| match ty {
            Type::Vector(elem, len) => {
                let scalar = match elem {
                    Elem::Scalar(scalar) => scalar,
                    Elem::Var(at) => overload[usize::from(at)].elem()?,
                };
                Some(Ty::Vector(scalar, lanes(len)?))
            }
            _ => table.instantiate(ty, &overload, Precision::Native),
        };
        let shaped = |ty, constant: bool| match concrete(ty)? {
            Ty::Scalar(scalar) if rule.is_lanewise() && !constant => {
                Some(Ty::shaped(scalar, wanted_lanes))
            }
            other => Some(other),
        };
        let operands = rule.params.iter().map(|param| {
            Some(operand(
                table,
                &param.name,
                shaped(param.ty, param.constant)?,
                param.constant,
                param.values,
            ))
        });
        let mut results =
            rule.results.iter().map(|&ty| shaped(ty, false)).collect::<Option<Vec<_>>>()?;
        let result =
            if results.len() > 1 { Ty::Tuple(results) } else { results.pop().unwrap_or_default() };
        let suffixes =
            overloaded_types(rule).map(|ty| Some(format!(".{}", shaped(ty, false)?.suffix())));
        let callee = format!("llvm.{}{}", rule.intrinsic, suffixes.collect::<Option<String>>()?);
        Some(Call { callee, operands: operands.collect::<Option<_>>()?, result })
    };
    let wanted = wanted.and_then(Ty::elem).map(Ty::Scalar);
    match rule.vars.first() {
        Some(var) => choices(var.types.at(version), wanted.as_ref())
            .into_iter()
            .filter_map(|ty| call(Some(ty)))
            .collect(),
        None => call(None).into_iter().collect(),
    }
}

/// The types in an intrinsic's name: for each variable with a choice, the first operand that has it.
fn overloaded_types(rule: &Rule) -> impl Iterator<Item = Type> {
    let params = || rule.params.iter().map(|param| param.ty);
    let mut vars: Vec<_> =
        rule.results.iter().copied().chain(params()).filter_map(Type::var).collect();
    let mut seen = BTreeSet::new();
    vars.retain(|&var| {
        seen.insert(var) && rule.vars[usize::from(var)].ever().scalars.iter().count() != 1
    });
    vars.into_iter().filter_map(move |var| {
        params().chain(rule.results.iter().copied()).find(|ty| ty.var() == Some(var))
    })
}

fn builtin_calls(table: &Table, builtin: &Builtin, version: Version) -> Vec<Call> {
    let mut calls = Vec::new();
    for form in builtin.forms.iter() {
        let shapes = form.short_shapes();
        let mut overloads =
            form.overloads(|var| var.elements.at(version), &shapes[..shapes.len().min(1)]);
        overloads.retain(|overload| form.gap(overload, version).is_none());
        overloads.sort_by_key(|overload| {
            overload.elements[..form.vars.len()].iter().filter(|each| each.bits() != 32).count()
        });
        for overload in overloads.iter().take(4) {
            let types = || form.params.iter().map(|param| overload.instantiate(param.ty));
            let operands = form.params.iter().zip(types()).map(|(param, ty)| {
                let ty = if param.passing == Passing::Out { Ty::Pointer(0) } else { ty.in_ir() };
                operand(table, &param.name, ty, param.constant, param.values)
            });
            let result = form.result.map(|ty| overload.instantiate(ty).in_ir()).unwrap_or_default();
            calls.push(Call {
                callee: builtin.symbol(types()),
                operands: operands.collect(),
                result,
            });
        }
    }
    calls
}

/// An operand's type, with a constant or else its name.
fn operand(
    table: &Table,
    name: &str,
    ty: Ty,
    constant: bool,
    values: Option<EnumId>,
) -> (Ty, String) {
    let listed =
        values.and_then(|id| table[id].values.first()).map(|first| first.value.to_string());
    let zero = match ty {
        Ty::Scalar(Scalar::I1) => "false",
        Ty::Scalar(Scalar::Int(_)) => "0",
        _ => "zeroinitializer",
    };
    let value = listed.or_else(|| constant.then(|| zero.into()));
    (ty, value.unwrap_or_else(|| format!("%{name}")))
}

struct Call {
    callee: String,
    operands: Vec<(Ty, String)>,
    result: Ty,
}

impl Call {
    fn module(&self, table: &Table) -> String {
        let mut structs = Vec::new();
        for ty in self.operands.iter().map(|operand| &operand.0).chain([&self.result]) {
            define_struct(table, ty, &mut structs);
        }
        let typed = |(ty, value): &(Ty, String)| format!("{} {value}", spelled(ty));
        let params =
            joined(self.operands.iter().filter(|operand| operand.1.starts_with('%')).map(typed));
        let (callee, result) = (&self.callee, spelled(&self.result));
        let call = format!("call {result} @{callee}({})", joined(self.operands.iter().map(typed)));
        // A number cannot clash with an operand's name.
        let body = match self.result {
            Ty::Void => format!("  {call}\n  ret void"),
            _ => format!("  %1 = {call}\n  ret {result} %1"),
        };
        let types = joined(self.operands.iter().map(|operand| spelled(&operand.0)));
        let structs = structs.concat();
        format!(
            "{structs}define {result} @example({params}) {{\n{body}\n}}\ndeclare {result} @{callee}({types})\n"
        )
    }
}

fn define_struct(table: &Table, ty: &Ty, definitions: &mut Vec<String>) {
    let Ty::Named(name) = ty else { return };
    let fields = table.struct_fields(name).unwrap_or_else(|| vec![Ty::Pointer(0)]);
    let definition = format!("%{name} = type {}\n", spelled(&Ty::Tuple(fields)));
    if !definitions.contains(&definition) {
        definitions.push(definition);
    }
}

/// As LLVM writes it.
fn spelled(ty: &Ty) -> String {
    match *ty {
        Ty::Scalar(Scalar::F16) => "half".into(),
        Ty::Scalar(Scalar::F32) => "float".into(),
        Ty::Scalar(Scalar::F64) => "double".into(),
        Ty::Vector(scalar, lanes) => format!("<{lanes} x {}>", spelled(&Ty::Scalar(scalar))),
        Ty::Tuple(ref fields) => format!("{{ {} }}", joined(fields.iter().map(spelled))),
        _ => ty.to_string(),
    }
}
