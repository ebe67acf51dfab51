//! The C header's tables of builtins, which its checker reads.

use dxtab_table::model::{
    BUILTIN_PREFIX, Base, Builtin, Form, Lengths, Pattern, Shape, SourceParam,
};
use dxtab_table::source_type::{Element, ElementSet};
use dxtab_table::{StageSet, Table};
use serde::Serialize;

use super::{Shared, Word, array, row, version};
use crate::emit::c_text::{Constants, string};

#[derive(Default, Serialize)]
pub(super) struct Builtins {
    elements: Vec<Word>,
    float_elements: u16,
    narrow_elements: u16,
    builtins: Vec<BuiltinRow>,
    /// One for each builtin that has forms.
    forms: Vec<Array>,
    /// One for each form that has operands.
    operands: Vec<Array>,
    gaps: Vec<String>,
    lengths: Vec<u16>,
}

#[derive(Serialize)]
struct BuiltinRow {
    id: String,
    text: String,
    row: String,
}

/// An array with a name of its own. Offsets into a shared one would move with each new builtin.
#[derive(Serialize)]
struct Array {
    id: String,
    rows: Vec<String>,
}

/// Adds an array, and returns what points to it. C has no empty arrays.
fn add_array(arrays: &mut Vec<Array>, id: String, rows: Vec<String>) -> String {
    if rows.is_empty() {
        return "NULL".into();
    }
    arrays.push(Array { id: id.clone(), rows });
    id
}

fn element_name(element: Element) -> String {
    format!("{element:?}").to_uppercase()
}

/// A `dxtab_impl_pattern`.
fn pattern(Pattern(base, shape): Pattern) -> String {
    let element = match base {
        Base::Element(element) => format!("DXTAB_{}", element_name(element)),
        Base::Var(var) => format!("DXTAB_ELEMENT_COUNT + {var}"),
    };
    match shape {
        Shape::Scalar => row![element, 0],
        Shape::Vector(lanes) => row![element, lanes],
        Shape::Call => row![element, "DXTAB_IMPL_CALL_SHAPE"],
    }
}

/// A `dxtab_operand`.
fn operand(param: &SourceParam) -> String {
    row![
        string(&param.name),
        pattern(param.ty),
        format!("DXTAB_PASSING_{}", param.passing.name().to_uppercase()),
        u8::from(param.constant),
        param.max.map_or(-1, i64::from),
        param.values.map_or(-1, |id| i64::from(id.0)),
    ]
}

pub(super) fn lay_out(table: &Table, shared: &mut Shared) -> Builtins {
    let elements = || Element::ALL.iter().copied();
    let words = elements().map(|it| shared.word("DXTAB_", element_name(it), it.name()));
    let narrow: ElementSet = elements().filter(|element| element.bits() == 16).collect();
    let mut tables = Builtins {
        elements: words.collect(),
        float_elements: ElementSet::FLOAT.0,
        narrow_elements: narrow.0,
        ..Builtins::default()
    };
    let doc = "Indices in dxtab_builtins. They change with the table.";
    let mut ids = Constants::new(shared.names.fresh("dxtab_builtin_id".into()), doc);
    for builtin in table.builtins.iter() {
        let short = builtin.name.strip_prefix(BUILTIN_PREFIX).unwrap_or(&builtin.name);
        let id = shared.names.fresh(format!("DXTAB_BUILTIN_{short}"));
        ids.push_next(id.clone(), &builtin.doc);
        let row = tables.builtin(builtin, short, shared);
        tables.builtins.push(BuiltinRow { id, text: string(&builtin.name), row });
    }
    shared.constants.push(ids);
    tables
}

impl Builtins {
    /// A `dxtab_builtin`. Adds the arrays that it points to.
    fn builtin(&mut self, builtin: &Builtin, short_name: &str, shared: &mut Shared) -> String {
        let forms = builtin.forms.iter().map(|form| self.form(form, short_name, shared)).collect();
        let id = shared.names.fresh(format!("dxtab_impl_forms_{short_name}"));
        let first_form = add_array(&mut self.forms, id, forms);
        row![
            string(&builtin.name),
            string(builtin.hlsl.as_deref().unwrap_or_default()),
            string(&builtin.attributes.join(" ")),
            u8::from(builtin.is_in_hlsl()),
            u8::from(builtin.is_in_c()),
            u8::from(builtin.in_clang),
            u8::from(builtin.convergent),
            builtin.versions.since.minor(),
            version(builtin.versions.before),
            first_form,
            builtin.forms.len(),
            shared.timeline(&builtin.stages, StageSet::bits),
        ]
    }

    /// A `dxtab_form`. Adds the arrays and rows that it points to.
    fn form(&mut self, form: &Form, short_name: &str, shared: &mut Shared) -> String {
        let lengths = match &form.lengths {
            Lengths::Any => "DXTAB_IMPL_ANY_LENGTH".into(),
            Lengths::Vectors => "DXTAB_IMPL_ANY_VECTOR".into(),
            Lengths::Listed(lengths) => {
                let start = self.lengths.len();
                self.lengths.extend(lengths.iter().chain(&[0]));
                start.to_string()
            }
        };
        let id = shared.names.fresh(format!("dxtab_impl_operands_{short_name}"));
        let operands = add_array(&mut self.operands, id, form.params.iter().map(operand).collect());
        let first_gap = if form.gaps.is_empty() { 0 } else { self.gaps.len() };
        for gap in form.gaps.iter() {
            self.gaps.push(row![gap.keys.0, u8::from(gap.long_only), version(gap.before)]);
        }
        row![
            string(&form.describe()),
            operands,
            form.params.len(),
            u8::from(form.result.is_some()),
            form.result.map_or(row![0, 0], pattern),
            form.vars.len(),
            array(form.vars.iter().map(|var| shared.timeline(&var.elements, |set| set.0.into()))),
            array(form.vars.iter().map(|var| var.also_in_c.0)),
            lengths,
            first_gap,
            form.gaps.len(),
        ]
    }
}
