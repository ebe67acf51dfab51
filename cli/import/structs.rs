//! The structs of an imported table. `DXIL.td` only names them, so their fields come from a
//! reference table where it has them.

use std::collections::BTreeMap;

use dxtab_codegen::catalog::words;
use dxtab_codegen::llvm;
use dxtab_codegen::{is_type_name, upper_first};
use dxtab_table::model::{Param, ScalarSet, Struct, Type, joined};
use dxtab_table::{Diagnostic, Table};

use super::document::Document;

pub(super) struct Structs<'a> {
    reference: &'a Table,
    /// The struct of each of LLVM's parameter types that is one.
    by_type: BTreeMap<String, String>,
    /// By name, with the reference's definition.
    used: BTreeMap<String, Option<&'a Struct>>,
}

impl<'a> Structs<'a> {
    pub(super) fn new(reference: &'a Table) -> Self {
        Self { reference, by_type: BTreeMap::new(), used: BTreeMap::new() }
    }

    fn named(&self, name: &str) -> Option<&'a Struct> {
        self.reference.structs.iter().find(|known| known.name == name)
    }

    /// `ResRet<T>`, if the reference has such a struct for all of `types`.
    pub(super) fn generic(&mut self, name: &str, types: ScalarSet) -> Option<String> {
        let covers = |known: &&Struct| {
            known.forms.iter().fold(types, |left, form| left.without(form.types.scalars)).is_empty()
        };
        self.used.insert(name.into(), Some(self.named(name).filter(covers)?));
        Some(format!("{name}<T>"))
    }

    /// One of LLVM's parameter types as a table spells it. `lent` is what the reference has there.
    pub(super) fn spell(&mut self, ty: &str, lent: Option<Type>) -> String {
        match (ty, llvm::scalar_named(ty)) {
            (_, Some(scalar)) => scalar.to_string(),
            (llvm::VOID, _) => "void".into(),
            (llvm::OVERLOAD, _) => "T".into(),
            _ => self.by_type.get(ty).cloned().unwrap_or_else(|| self.add(ty, lent)),
        }
    }

    fn add(&mut self, ty: &str, lent: Option<Type>) -> String {
        let stem = upper_first(ty.strip_suffix("Ty").unwrap_or(ty));
        let lent = match lent {
            Some(Type::Struct(id, None)) => Some(&self.reference[id]),
            _ => None,
        };
        let mut known = self.named(&stem).into_iter().chain(lent);
        let known =
            known.find(|known| !known.is_generic() && !self.used.contains_key(&*known.name));
        let name = known.map_or_else(
            || {
                let is_free = |name: &String| {
                    is_type_name(name)
                        && name.len() > 1
                        && !self.used.contains_key(name)
                        && self.named(name).is_none()
                };
                let numbered = (self.used.len()..).map(|number| format!("Struct{number}"));
                [stem, upper_first(ty)]
                    .into_iter()
                    .chain(numbered)
                    .find(is_free)
                    .unwrap_or_default()
            },
            |known| known.name.to_string(),
        );
        self.used.insert(name.clone(), known);
        self.by_type.insert(ty.into(), name.clone());
        name
    }

    /// The structs whose parameter type does not follow from their name, with that type.
    pub(super) fn renamed(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.by_type.iter().map(|(ty, name)| (&**name, &**ty));
        all.filter(|(name, ty)| llvm::struct_type_name(name) != *ty)
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.by_type.iter().filter(|(_, name)| self.used[*name].is_none()).map(|(ty, name)| {
            Diagnostic::warning(format!("the records do not give the fields of `{ty}`"))
                .note("LLVM's output does not need them")
                .help(format!("for other outputs, fill them in under `[struct.{name}]`"))
        })
    }

    pub(super) fn write(&self, out: &mut Document) {
        for (name, known) in &self.used {
            if let Some(known) = known {
                self.write_known(known, out);
            } else {
                let comment = "The fields are defined in C++. This one stands in for them.";
                out.section(&["struct", name], Some(comment));
                out.string("fields", "(unknown: i32)");
            }
        }
    }

    fn write_known(&self, known: &Struct, out: &mut Document) {
        let vars = ["T".to_owned()];
        let field = |field: &Param| {
            let ty = match field.ty {
                Type::Scalar(scalar) if field.unsigned => format!("u{}", scalar.bits()),
                ty => words::pattern(self.reference, ty, &vars, &[]),
            };
            format!("{}: {ty}", field.name)
        };
        for (at, form) in known.forms.iter().enumerate() {
            match known.forms.len() {
                1 => out.section(&["struct", &known.name], None),
                _ => out.line(format_args!("\n[[struct.{}]]", known.name)),
            }
            out.prose("doc", if at == 0 { &known.doc } else { "" });
            if form.ir_name.trim_end_matches(".{T}") != format!("dx.types.{}", known.name) {
                out.string("name", &form.ir_name);
            }
            out.string("fields", &format!("({})", joined(form.fields.iter().map(field))));
            out.strings_if_any("overloads.T", &form.types.names());
            out.string_if_any("precision", form.precision.map_or("", |known| known.name()));
        }
    }
}
