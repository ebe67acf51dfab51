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
    forms: Vec<String>,
    operands: Vec<String>,
    gaps: Vec<String>,
    lengths: Vec<u16>,
}

#[derive(Serialize)]
struct BuiltinRow {
    id: String,
    text: String,
    row: String,
}

fn element_name(element: Element) -> String {
    format!("{element:?}").to_uppercase()
}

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
    let all = Element::ALL.iter().copied();
    let mut tables = Builtins {
        elements: all
            .clone()
            .map(|each| shared.word("DXTAB_", element_name(each), each.name()))
            .collect(),
        float_elements: ElementSet::FLOAT.0,
        narrow_elements: all.filter(|each| each.bits() == 16).collect::<ElementSet>().0,
        ..Builtins::default()
    };
    let doc = "Indices in dxtab_builtins. They change with the table.";
    let mut ids = Constants::new(shared.names.fresh("dxtab_builtin_id".into()), doc);
    for (builtin, index) in table.builtins.iter().zip(0..) {
        let short = builtin.name.strip_prefix(BUILTIN_PREFIX).unwrap_or(&builtin.name);
        let id = shared.names.fresh(format!("DXTAB_BUILTIN_{short}"));
        ids.push(id.clone(), index, &builtin.doc);
        let row = tables.builtin(builtin, shared);
        tables.builtins.push(BuiltinRow { id, text: string(&builtin.name), row });
    }
    shared.constants.push(ids);
    tables
}

impl Builtins {
    fn builtin(&mut self, builtin: &Builtin, shared: &mut Shared) -> String {
        let first_form = format!("dxtab_impl_forms + {}", self.forms.len());
        builtin.forms.iter().for_each(|form| self.add_form(form, shared));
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

    fn add_form(&mut self, form: &Form, shared: &mut Shared) {
        let lengths = match &form.lengths {
            Lengths::Any => "DXTAB_IMPL_ANY_LENGTH".into(),
            Lengths::Vectors => "DXTAB_IMPL_ANY_VECTOR".into(),
            Lengths::Listed(lengths) => {
                let start = self.lengths.len();
                self.lengths.extend(lengths.iter().chain(&[0]));
                start.to_string()
            }
        };
        self.forms.push(row![
            string(&form.describe()),
            format!("dxtab_impl_operands + {}", self.operands.len()),
            form.params.len(),
            u8::from(form.result.is_some()),
            form.result.map_or(row![0, 0], pattern),
            form.vars.len(),
            array(form.vars.iter().map(|var| shared.timeline(&var.elements, |set| set.0.into()))),
            array(form.vars.iter().map(|var| var.also_in_c.0)),
            lengths,
            self.gaps.len(),
            form.gaps.len(),
        ]);
        self.operands.extend(form.params.iter().map(operand));
        let gaps = form.gaps.iter();
        self.gaps
            .extend(gaps.map(|gap| row![gap.keys.0, u8::from(gap.long_only), version(gap.before)]));
    }
}
