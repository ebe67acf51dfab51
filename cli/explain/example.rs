//! A small module that shows an item in use, with what the runtime makes of it.
//!
//! Candidates are built from the table and tried in turn; the first that lowers is the example.

use std::collections::BTreeSet;

use dxtab_codegen::catalog::{Item, Paths};
use dxtab_table::expand::Binding;
use dxtab_table::model::{
    Body, Builtin, EnumId, Len, Op, Param, Passing, Precision, ResourceProperty, Rule, Scalar,
    StaticValue, Ty, Type, TypeSet, joined,
};
use dxtab_table::{Stage, Table, Target, Version};

use super::handles;

/// Resource intrinsics have no signature in the table, so these modules stand in for them.
const SAMPLES: &str = include_str!("resource-examples.ll");
const SAMPLE_SEPARATOR: &str = "\n; ---\n";
/// The version to try first: common today, and without vector ops.
const USUAL: Version = Version::from_minor(6);
/// The address space of groupshared memory.
const GROUPSHARED: u32 = 3;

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
    let later = table.versions().filter(|&version| version >= USUAL);
    let versions: Vec<_> =
        later.chain(table.versions().rev().filter(|&version| version < USUAL)).collect();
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
    calls.iter().filter_map(|call: &Call| call.module(table)).collect()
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
    let mut binding = Binding::default();
    if rule.is_lanewise() {
        binding.lanes = wanted_lanes;
    }
    for (var, slot) in rule.vars.iter().zip(&mut binding.types) {
        *slot = choices(var.types.at(version), None).first().and_then(Ty::elem);
    }
    for (var, slot) in rule.lens.iter().zip(&mut binding.lens) {
        if var.derived.is_none() {
            let mut tried = wanted_lanes.into_iter().chain([3]).chain(var.lengths.iter().copied());
            *slot = tried.find(|&lanes| var.allows(lanes));
        }
    }
    let Some(first) = rule.vars.first() else {
        return rule_call(table, rule, binding).into_iter().collect();
    };
    let wanted = wanted.and_then(Ty::elem).map(Ty::Scalar);
    let types = choices(first.types.at(version), wanted.as_ref());
    let calls = types.iter().filter_map(|ty| {
        binding.types[0] = ty.elem();
        rule_call(table, rule, binding)
    });
    calls.collect()
}

fn rule_call(table: &Table, rule: &Rule, mut binding: Binding) -> Option<Call> {
    let known: Vec<_> = rule.params.iter().map(|param| typical_value(table, rule, param)).collect();
    if !binding.derive_lengths(table, rule, &known) {
        return None;
    }
    let shaped = |ty| match ty {
        Ty::Scalar(scalar) => Ty::shaped(scalar, binding.lanes),
        other => other,
    };
    let mut operands = Vec::new();
    for (param, arg) in rule.params.iter().zip(binding.args(table, rule, &known)?) {
        let is_offset = |var: u8| {
            let derived = rule.lens[usize::from(var)].derived.as_ref();
            derived.is_some_and(|derived| derived.is_property(ResourceProperty::Offsets))
        };
        operands.push(match (param.ty, arg.constant) {
            (_, Some(value)) => (arg.ty, value.to_string()),
            (Type::AnyPointer(_), _) => (Ty::Pointer(GROUPSHARED), format!("@{}", param.name)),
            // Most shader models take only constant offsets.
            (Type::Vector(_, Len::Var(var)), _) if is_offset(var) => {
                operand(table, &param.name, arg.ty, true, None)
            }
            _ if param.constant => operand(table, &param.name, arg.ty, true, param.values),
            _ => operand(table, &param.name, shaped(arg.ty), false, param.values),
        });
    }

    let mut callee = format!("llvm.{}", rule.intrinsic);
    for ty in overloaded_types(rule) {
        callee += &format!(".{}", shaped(binding.instantiate(table, ty)?).suffix());
    }
    Some(Call { callee, operands, result: binding.result(table, rule)? })
}

/// A value for an operand that the lengths of others may depend on.
fn typical_value(table: &Table, rule: &Rule, param: &Param) -> StaticValue {
    match param.ty {
        Type::Resource(set, _) => {
            let is_two_dimensional =
                |resource: &_| ResourceProperty::Gradients.of(table, *resource) == 2;
            let mut members = table[set].members(table);
            let typical = members.find(is_two_dimensional).or(table[set].members(table).next());
            typical.map_or(StaticValue::Unknown, StaticValue::Resource)
        }
        _ if param.constant && param.values.is_none() && rule.has_derived_lengths() => {
            StaticValue::Constant(param.max.unwrap_or(2).min(2).into())
        }
        _ => StaticValue::Unknown,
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
        let numbers = params().filter(|ty| !matches!(ty, Type::Resource(..) | Type::AnyPointer(_)));
        numbers.chain(rule.results.iter().copied()).find(|ty| ty.var() == Some(var))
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
    /// A function that makes the call. It binds the resources that the call takes, and has its
    /// other operands as parameters.
    fn module(&self, table: &Table) -> Option<String> {
        let mut definitions = Vec::new();
        let mut declarations = BTreeSet::new();
        let mut params = Vec::new();
        let mut types = Vec::new();
        let mut operands = Vec::new();
        let mut body = String::new();
        for (position, (ty, value)) in self.operands.iter().enumerate() {
            define_struct(table, ty, &mut definitions);
            let mut spelling = spelled(ty);
            if let Ty::Resource(resource) = *ty {
                let handle = handles::bind(table, resource, value, position, spelled)?;
                body += &format!("  {}\n", handle.instruction);
                declarations.insert(handle.declaration);
                spelling = handle.ty;
            } else if value.starts_with('@') {
                let pointee = self.operands.iter().find_map(|(ty, _)| ty.elem())?;
                let pointee = spelled(&Ty::Scalar(pointee));
                definitions
                    .push(format!("{value} = addrspace({GROUPSHARED}) global {pointee} undef\n"));
            } else if value.starts_with('%') {
                params.push(format!("{spelling} {value}"));
            }
            operands.push(format!("{spelling} {value}"));
            types.push(spelling);
        }
        define_struct(table, &self.result, &mut definitions);

        let result = spelled(&self.result);
        let callee = format!("{result} @{}", self.callee);
        let call = format!("call {callee}({})", joined(operands));
        // A number cannot clash with an operand's name.
        body += &match self.result {
            Ty::Void => format!("  {call}\n  ret void\n"),
            _ => format!("  %1 = {call}\n  ret {result} %1\n"),
        };
        let mut module = definitions.concat();
        module += &format!("define {result} @example({}) {{\n{body}}}\n", joined(params));
        module += &format!("declare {callee}({})\n", joined(types));
        module.extend(declarations);
        Some(module)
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
