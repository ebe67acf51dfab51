//! Values as text.

use dxtab_table::eval::{Value, float, integer, scalars_of};
use dxtab_table::expand::Binding;
use dxtab_table::model::{Rule, Scalar, Ty};

/// The choices for a rule's variables, each like `T = i32`.
pub fn binding(rule: &Rule, binding: &Binding) -> Vec<String> {
    let mut parts = Vec::new();
    for (var, ty) in rule.vars.iter().zip(binding.types) {
        if let Some(ty) = ty {
            parts.push(format!("{} = {ty}", var.name));
        }
    }
    for (var, length) in rule.lens.iter().zip(binding.lens) {
        if let Some(length) = length {
            parts.push(format!("{} = {length}", var.name));
        }
    }
    parts
}

/// A value for people. An integer has no sign, so one whose top bit is set is shown both ways.
pub fn value(ty: &Ty, values: &[Value]) -> String {
    shaped(ty, values, &|ty, value| match value {
        None => "poison".to_owned(),
        Some(bits) if ty.is_float() => decimal(bits, ty),
        Some(bits) if ty == Scalar::I1 => (bits == 1).to_string(),
        Some(bits) => match integer::sign_extend(bits.into(), ty.bits().into()) {
            negative @ ..0 => format!("{bits} ({negative})"),
            _ => bits.to_string(),
        },
    })
}

/// The results that a program may give, with "or" between them.
pub fn outcomes(ty: &Ty, outcomes: &[Vec<Value>]) -> String {
    let mut texts = Vec::new();
    for outcome in outcomes {
        let text = value(ty, outcome);
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts.join(" or ")
}

/// A value as a formula would write it.
pub fn literal(ty: &Ty, values: &[u64]) -> String {
    shaped(ty, values, &|ty, bits| {
        if ty == Scalar::I1 {
            return (bits == 1).to_string();
        }
        if !ty.is_float() {
            return format!("{}{ty}", integer::sign_extend(bits.into(), ty.bits().into()));
        }
        match float::decode(bits, ty) {
            f64::INFINITY => format!("{ty}::INFINITY"),
            f64::NEG_INFINITY => format!("-{ty}::INFINITY"),
            _ if bits == float::quiet_nan(ty) => format!("{ty}::NAN"),
            number if number.is_nan() => format!("bitcast::<{ty}>({bits:#x}u{})", ty.bits()),
            _ => format!("{}{ty}", decimal(bits, ty)),
        }
    })
}

fn decimal(bits: u64, ty: Scalar) -> String {
    let number = float::decode(bits, ty);
    if ty == Scalar::F64 { format!("{number:?}") } else { format!("{:?}", number as f32) }
}

fn shaped<T: Copy>(ty: &Ty, mut values: &[T], scalar: &impl Fn(Scalar, T) -> String) -> String {
    match ty {
        Ty::Scalar(ty) => scalar(*ty, values[0]),
        Ty::Vector(ty, _) => {
            let lanes: Vec<_> = values.iter().map(|&lane| scalar(*ty, lane)).collect();
            format!("[{}]", lanes.join(", "))
        }
        Ty::Tuple(fields) => {
            let mut texts = Vec::new();
            for field in fields {
                let count = scalars_of(field).map_or(0, |scalars| scalars.len());
                texts.push(shaped(field, values.split_off(..count).unwrap_or_default(), scalar));
            }
            format!("({})", texts.join(", "))
        }
        _ => "()".to_owned(),
    }
}
