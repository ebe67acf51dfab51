//! Builds modules that call an op, an intrinsic or a builtin with ordinary types.

use std::collections::BTreeSet;

use dxtab_codegen::catalog::Item;
use dxtab_table::expand::Binding;
use dxtab_table::model::{
    Body, Builtin, EnumId, Form, Len, Op, Overload, Param, Passing, Precision, ResourceProperty,
    Rule, Scalar, StaticValue, Ty, Type, TypeSet,
};
use dxtab_table::{Table, Version};

use super::call::{Call, GROUPSHARED, Operand};

/// Some resource intrinsics have no signature in the table, so these modules are used for them.
const SAMPLES: &str = include_str!("resource-examples.ll");
const SAMPLE_SEPARATOR: &str = "\n; ---\n";

/// The scalar types, with the most ordinary first.
const SCALARS: [Scalar; 8] = [
    Scalar::F32,
    Scalar::I32,
    Scalar::F16,
    Scalar::I64,
    Scalar::F64,
    Scalar::I16,
    Scalar::I8,
    Scalar::I1,
];
/// The length to give a vector that may have several.
const USUAL_LANES: u16 = 3;
/// How many overloads of each form of a builtin are tried.
const MAX_OVERLOADS: usize = 4;

/// The modules have no target triple. `wanted` chooses the type of the first variable.
pub(super) fn modules(
    table: &Table,
    callee: Item<'_>,
    wanted: Option<&Ty>,
    version: Version,
) -> Vec<String> {
    let mut calls = Vec::new();
    match callee {
        Item::Op(id) => calls.extend(op_call(table, &table[id], wanted, version)),
        Item::Builtin(index) => calls = builtin_calls(table, &table.builtins[index], version),
        Item::Intrinsic(name) => {
            let rules = table.rules_named(name);
            if rules.first().is_some_and(is_untyped_native) {
                return samples_calling(name);
            }
            for rule in rules {
                calls.extend(rule_calls(table, rule, wanted, version));
            }
        }
        _ => {}
    }
    calls.iter().filter_map(|call| call.module(table)).collect()
}

fn is_untyped_native(rule: &Rule) -> bool {
    matches!(rule.body, Body::Native(..)) && rule.sig.is_empty()
}

fn samples_calling(intrinsic: &str) -> Vec<String> {
    let callee = format!("@llvm.{intrinsic}");
    let samples = SAMPLES.split(SAMPLE_SEPARATOR);
    samples.filter(|sample| sample.contains(&callee)).map(String::from).collect()
}

/// The members of a set, with the most ordinary first, or `wanted` alone if it is given.
fn choices(types: TypeSet, wanted: Option<&Ty>) -> Vec<Ty> {
    if let Some(wanted) = wanted {
        return vec![wanted.clone()];
    }
    let scalars = SCALARS.into_iter().map(Ty::Scalar);
    let vectors = SCALARS.into_iter().map(|scalar| Ty::Vector(scalar, 4));
    let others = [Ty::Udt("Payload".into()), Ty::Named("Object".into())];
    scalars.chain(vectors).chain(others).filter(|ty| types.contains(ty)).collect()
}

fn op_call(table: &Table, op: &Op, mut wanted: Option<&Ty>, version: Version) -> Option<Call> {
    let mut overload = Vec::new();
    for var in op.vars.iter() {
        let types = choices(var.types.at(version), wanted.take());
        overload.push(types.into_iter().next()?);
    }
    let function = op.function(table, &overload, Precision::Native)?;
    let opcode = op.opcode.cast_signed().to_string();
    let mut operands = vec![Operand { ty: Ty::Scalar(Scalar::I32), value: opcode }];
    for (param, ty) in op.params.iter().zip(function.params) {
        operands.push(operand(table, &param.name, ty, param.constant, param.values));
    }
    Some(Call { callee: function.name, operands, result: function.result })
}

/// One call for each choice of the first type variable.
fn rule_calls(table: &Table, rule: &Rule, wanted: Option<&Ty>, version: Version) -> Vec<Call> {
    let mut binding = usual_binding(rule, wanted.and_then(Ty::lanes), version);
    let Some(first) = rule.vars.first() else {
        return Vec::from_iter(rule_call(table, rule, binding));
    };
    let wanted_element = wanted.and_then(Ty::elem).map(Ty::Scalar);
    let mut calls = Vec::new();
    for ty in choices(first.types.at(version), wanted_element.as_ref()) {
        binding.types[0] = ty.elem();
        calls.extend(rule_call(table, rule, binding));
    }
    calls
}

fn usual_binding(rule: &Rule, wanted_lanes: Option<u16>, version: Version) -> Binding {
    let mut binding = Binding::default();
    if rule.is_lanewise() {
        binding.lanes = wanted_lanes;
    }
    for (var, ty) in rule.vars.iter().zip(&mut binding.types) {
        *ty = choices(var.types.at(version), None).first().and_then(Ty::elem);
    }
    for (var, length) in rule.lens.iter().zip(&mut binding.lens) {
        if var.derived.is_none() {
            let preferred = wanted_lanes.into_iter().chain([USUAL_LANES]);
            *length = preferred.chain(var.lengths.iter().copied()).find(|&it| var.allows(it));
        }
    }
    binding
}

fn rule_call(table: &Table, rule: &Rule, mut binding: Binding) -> Option<Call> {
    let values: Vec<_> = rule.params.iter().map(|it| typical_value(table, rule, it)).collect();
    if !binding.derive_lengths(table, rule, &values) {
        return None;
    }
    let with_lanes = |ty| match ty {
        Ty::Scalar(scalar) => Ty::shaped(scalar, binding.lanes),
        other => other,
    };

    let mut operands = Vec::new();
    for (param, arg) in rule.params.iter().zip(binding.args(table, rule, &values)?) {
        operands.push(if let Some(value) = arg.constant {
            Operand { ty: arg.ty, value: value.to_string() }
        } else if let Type::AnyPointer(_) = param.ty {
            Operand { ty: Ty::Pointer(GROUPSHARED), value: format!("@{}", param.name) }
        } else if is_texel_offset(rule, param) {
            // Most shader models take only constant offsets.
            operand(table, &param.name, arg.ty, true, None)
        } else if param.constant {
            operand(table, &param.name, arg.ty, true, param.values)
        } else {
            operand(table, &param.name, with_lanes(arg.ty), false, param.values)
        });
    }

    let mut callee = format!("llvm.{}", rule.intrinsic);
    for ty in overloaded_types(rule) {
        callee += &format!(".{}", with_lanes(binding.instantiate(table, ty)?).suffix());
    }
    Some(Call { callee, operands, result: binding.result(table, rule)? })
}

fn is_texel_offset(rule: &Rule, param: &Param) -> bool {
    let Type::Vector(_, Len::Var(var)) = param.ty else { return false };
    let derived = rule.lens[usize::from(var)].derived.as_ref();
    derived.is_some_and(|derived| derived.is_property(ResourceProperty::Offsets))
}

/// A value for an operand that the lengths of others may depend on: a two-dimensional resource, or
/// the number 2.
fn typical_value(table: &Table, rule: &Rule, param: &Param) -> StaticValue {
    if let Type::Resource(set, _) = param.ty {
        let members = || table[set].members(table);
        let two_dimensional = members().find(|&it| ResourceProperty::Gradients.of(table, it) == 2);
        let resource = two_dimensional.or_else(|| members().next());
        return resource.map_or(StaticValue::Unknown, StaticValue::Resource);
    }
    if param.constant && param.values.is_none() && rule.has_derived_lengths() {
        return StaticValue::Constant(param.max.unwrap_or(2).min(2).into());
    }
    StaticValue::Unknown
}

/// The types in an intrinsic's name. Each variable that has a choice of types gives one: that of
/// the first operand, or else result, that uses it.
fn overloaded_types(rule: &Rule) -> Vec<Type> {
    let params = || rule.params.iter().map(|param| param.ty);
    let results = || rule.results.iter().copied();
    let is_number = |ty: &Type| !matches!(ty, Type::Resource(..) | Type::AnyPointer(_));
    let mut seen = BTreeSet::new();
    let mut types = Vec::new();
    for var in results().chain(params()).filter_map(Type::var) {
        let has_choice = rule.vars[usize::from(var)].ever().scalars.iter().count() != 1;
        if has_choice && seen.insert(var) {
            let mut candidates = params().filter(is_number).chain(results());
            types.extend(candidates.find(|ty| ty.var() == Some(var)));
        }
    }
    types
}

fn builtin_calls(table: &Table, builtin: &Builtin, version: Version) -> Vec<Call> {
    let mut calls = Vec::new();
    for form in builtin.forms.iter() {
        let mut shapes = form.short_shapes();
        shapes.truncate(1);
        let mut overloads = form.overloads(|var| var.elements.at(version), &shapes);
        overloads.retain(|overload| form.gap(overload, version).is_none());
        // Types of 32 bits come first.
        overloads.sort_by_key(|overload| {
            let elements = &overload.elements[..form.vars.len()];
            elements.iter().filter(|element| element.bits() != 32).count()
        });
        for overload in overloads.iter().take(MAX_OVERLOADS) {
            calls.push(builtin_call(table, builtin, form, overload));
        }
    }
    calls
}

fn builtin_call(table: &Table, builtin: &Builtin, form: &Form, overload: &Overload) -> Call {
    let types = || form.params.iter().map(|param| overload.instantiate(param.ty));
    let mut operands = Vec::new();
    for (param, ty) in form.params.iter().zip(types()) {
        let ty = if param.passing == Passing::Out { Ty::Pointer(0) } else { ty.in_ir() };
        operands.push(operand(table, &param.name, ty, param.constant, param.values));
    }
    let result = form.result.map_or(Ty::Void, |ty| overload.instantiate(ty).in_ir());
    Call { callee: builtin.symbol(types()), operands, result }
}

/// The first value of the operand's enum, or zero if it must be a constant, or else a parameter.
fn operand(
    table: &Table,
    name: &str,
    ty: Ty,
    is_constant: bool,
    values: Option<EnumId>,
) -> Operand {
    let value = if let Some(first) = values.and_then(|id| table[id].values.first()) {
        first.value.to_string()
    } else if is_constant {
        zero(&ty).to_owned()
    } else {
        format!("%{name}")
    };
    Operand { ty, value }
}

fn zero(ty: &Ty) -> &'static str {
    match ty {
        Ty::Scalar(Scalar::I1) => "false",
        Ty::Scalar(Scalar::Int(_)) => "0",
        _ => "zeroinitializer",
    }
}
