//! The structs of an imported table. The source only names them, so their fields come from a
//! reference table where it has them.

use std::collections::BTreeMap;

use dxtab_codegen::catalog::words;
use dxtab_codegen::{is_type_name, llvm, upper_first};
use dxtab_table::model::{Param, ScalarSet, Struct, Type, joined};
use dxtab_table::{Diagnostic, Table};

use super::document::Document;

pub(super) struct Structs<'a> {
    reference: &'a Table,
    /// The name of the struct for each of LLVM's parameter types that is one.
    by_llvm_type: BTreeMap<String, String>,
    /// The structs that the table needs, with their definitions in the reference.
    used: BTreeMap<String, Option<&'a Struct>>,
}

impl<'a> Structs<'a> {
    pub fn new(reference: &'a Table) -> Self {
        Self { reference, by_llvm_type: BTreeMap::new(), used: BTreeMap::new() }
    }

    fn in_reference(&self, name: &str) -> Option<&'a Struct> {
        self.reference.structs.iter().find(|structure| structure.name == name)
    }

    /// Spells a generic struct such as `ResRet<T>`, if the reference has it for all of `types`.
    pub fn spell_generic(&mut self, name: &str, types: ScalarSet) -> Option<String> {
        let definition = self.in_reference(name)?;
        let mut missing = types;
        for form in definition.forms.iter() {
            missing = missing.without(form.types.scalars);
        }
        if !missing.is_empty() {
            return None;
        }
        self.used.insert(name.into(), Some(definition));
        Some(format!("{name}<T>"))
    }

    /// Spells one of LLVM's parameter types as a table does. `hint` is the type that the reference
    /// has in the same position.
    pub fn spell(&mut self, ty: &str, hint: Option<Type>) -> String {
        if let Some(scalar) = llvm::scalar_named(ty) {
            scalar.to_string()
        } else if ty == llvm::VOID {
            "void".into()
        } else if ty == llvm::OVERLOAD {
            "T".into()
        } else if let Some(name) = self.by_llvm_type.get(ty) {
            name.clone()
        } else {
            self.add(ty, hint)
        }
    }

    fn add(&mut self, ty: &str, hint: Option<Type>) -> String {
        let stem = upper_first(ty.strip_suffix("Ty").unwrap_or(ty));
        let hinted = match hint {
            Some(Type::Struct(id, None)) => Some(&self.reference[id]),
            _ => None,
        };
        let mut candidates = self.in_reference(&stem).into_iter().chain(hinted);
        let definition =
            candidates.find(|it| !it.is_generic() && !self.used.contains_key(&*it.name));
        let name = match definition {
            Some(definition) => definition.name.to_string(),
            None => self.unused_name([stem, upper_first(ty)]),
        };
        self.used.insert(name.clone(), definition);
        self.by_llvm_type.insert(ty.into(), name.clone());
        name
    }

    fn unused_name(&self, preferred: [String; 2]) -> String {
        // A name of one letter could be taken for a type variable.
        let is_free = |name: &String| {
            is_type_name(name)
                && name.len() > 1
                && !self.used.contains_key(name)
                && self.in_reference(name).is_none()
        };
        let numbered = (self.used.len()..).map(|number| format!("Struct{number}"));
        preferred.into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    /// The structs whose parameter type does not follow from their name, each with that type.
    pub fn renamed(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.by_llvm_type.iter().map(|(ty, name)| (name.as_str(), ty.as_str()));
        all.filter(|&(name, ty)| llvm::struct_type_name(name) != ty)
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (ty, name) in &self.by_llvm_type {
            if self.used[name].is_none() {
                warnings.push(
                    Diagnostic::warning(format!("the records do not give the fields of `{ty}`"))
                        .note("LLVM's output does not need them")
                        .help(format!("for other outputs, fill them in under `[struct.{name}]`")),
                );
            }
        }
        warnings
    }

    pub fn write(&self, out: &mut Document) {
        for (name, definition) in &self.used {
            if let Some(definition) = definition {
                self.write_definition(definition, out);
            } else {
                let comment = "The fields are defined in C++. This one stands in for them.";
                out.commented_section(&["struct", name], comment);
                out.string("fields", "(unknown: i32)");
            }
        }
    }

    fn write_definition(&self, definition: &Struct, out: &mut Document) {
        let name = &*definition.name;
        for (index, form) in definition.forms.iter().enumerate() {
            if definition.forms.len() == 1 {
                out.section(&["struct", name]);
            } else {
                out.repeated_section(&["struct", name]);
            }
            if index == 0 {
                out.string_if_any("doc", definition.doc.trim());
            }
            if form.ir_name.trim_end_matches(".{T}") != format!("dx.types.{name}") {
                out.string("name", &form.ir_name);
            }
            let fields = joined(form.fields.iter().map(|field| self.spell_field(field)));
            out.string("fields", format!("({fields})"));
            out.strings_if_any("overloads.T", form.types.names());
            if let Some(precision) = form.precision {
                out.string("precision", precision.name());
            }
        }
    }

    fn spell_field(&self, field: &Param) -> String {
        let ty = match field.ty {
            Type::Scalar(scalar) if field.unsigned => format!("u{}", scalar.bits()),
            ty => words::pattern(self.reference, ty, &["T".to_owned()], &[]),
        };
        format!("{}: {ty}", field.name)
    }
}
