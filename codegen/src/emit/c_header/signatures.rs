//! The C header's tables of operand types, structs and attributes.

use dxtab_table::Table;
use dxtab_table::model::{
    Attribute, Elem, Len, Op, Param, Precision, Scalar, ScalarSet, StructForm, Type,
};
use serde::Serialize;

use super::ops::type_bits;
use super::{Shared, Word, array, row};
use crate::emit::c_text::{number, string};

#[derive(Serialize)]
pub(super) struct Signatures {
    attributes: Vec<Word>,
    /// The constant for each struct.
    structs: Vec<String>,
    ops: Vec<Signature>,
    layouts: Vec<Layout>,
    /// The width of each `dxtab_ir_kind` that is a scalar.
    scalar_bits: Vec<i32>,
}

#[derive(Serialize)]
struct Signature {
    opcode: String,
    slots: String,
    attributes: String,
}

#[derive(Serialize)]
struct Layout {
    /// The name of the array of its fields.
    id: String,
    fields: String,
    row: String,
}

pub(super) fn lay_out(table: &Table, shared: &mut Shared) -> Signatures {
    let mut attributes = Vec::new();
    for attribute in Attribute::ALL {
        let name = format!("{attribute:?}").to_uppercase();
        attributes.push(shared.word("DXTAB_ATTRIBUTE_", name, attribute.spelling()));
    }
    let mut structs = Vec::new();
    for structure in table.structs.iter() {
        structs.push(shared.names.fresh(format!("DXTAB_IMPL_STRUCT_{}", structure.name)));
    }

    let mut layouts = Vec::new();
    for (structure, constant) in table.structs.iter().zip(&structs) {
        for form in structure.forms.iter() {
            let id = shared.names.fresh(format!("dxtab_impl_fields_{}", structure.name));
            layouts.push(layout(form, id, constant, &structs));
        }
    }

    Signatures {
        attributes,
        ops: table.ops.iter().map(|op| signature(table, op, &structs)).collect(),
        structs,
        layouts,
        scalar_bits: ScalarSet::OVERLOADS.iter().map(signed_bits).collect(),
    }
}

fn signature(table: &Table, op: &Op, structs: &[String]) -> Signature {
    let result = Param::new("", op.result);
    let slots = [&result].into_iter().chain(op.params.iter());
    let mut bits = 0;
    for attribute in op.attributes(&table.ops) {
        bits |= 1 << attribute as u32;
    }
    Signature {
        opcode: number(op.opcode.into()),
        slots: array(slots.map(|param| slot(param, structs))),
        attributes: number(bits),
    }
}

fn layout(form: &StructForm, id: String, constant: &str, structs: &[String]) -> Layout {
    let (head, tail) = match form.ir_name.split_once("{T}") {
        Some((head, tail)) => (string(head), string(tail)),
        None => (string(&form.ir_name), "NULL".into()),
    };
    let native_16_bit = match form.precision {
        Some(Precision::Native) => 1,
        Some(Precision::Minimum) => 0,
        None => -1,
    };
    let types = format!("{:#X}u", type_bits(form.types));
    let row = row![head, tail, constant, types, native_16_bit, form.fields.len(), id];
    // C has no empty arrays.
    let fields = form.fields.iter().map(|field| slot(field, structs));
    Layout { id, fields: array(fields.chain(["DXTAB_IMPL_END".into()])), row }
}

/// A `dxtab_slot`.
fn slot(param: &Param, structs: &[String]) -> String {
    let (form, base, detail) = match param.ty {
        Type::Scalar(scalar) => ("PLAIN", Some(Elem::Scalar(scalar)), "0".into()),
        Type::Var(var) => ("PLAIN", Some(Elem::Var(var)), "0".into()),
        Type::Vector(element, Len::Fixed(lanes)) => ("VECTOR", Some(element), lanes.to_string()),
        Type::ElemOf(var) => ("ELEMENT", Some(Elem::Var(var)), "0".into()),
        Type::Pointer(pointee, space) => ("POINTER", Some(pointee), space.to_string()),
        Type::Struct(id, var) => ("STRUCT", var.map(Elem::Var), structs[id.0 as usize].clone()),
        // Only a rule has the last three.
        Type::Void | Type::Vector(_, Len::Var(_)) | Type::AnyPointer(_) | Type::Resource(..) => {
            ("VOID", None, "0".into())
        }
    };
    let (variable, bits) = match base {
        Some(Elem::Var(var)) => (i32::from(var), 0),
        Some(Elem::Scalar(scalar)) => (-1, signed_bits(scalar)),
        None => (-1, 0),
    };
    row![
        string(&param.name),
        string(param.role.map_or("", |role| role.name())),
        u8::from(param.constant),
        param.max.map_or(-1, i64::from),
        param.values.map_or(-1, |id| i64::from(id.0)),
        format!("DXTAB_IMPL_{form}"),
        variable,
        bits,
        detail,
    ]
}

/// A scalar's width, negated if it is a float.
fn signed_bits(scalar: Scalar) -> i32 {
    let bits = i32::from(scalar.bits());
    if scalar.is_float() { -bits } else { bits }
}
