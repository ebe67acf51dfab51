//! The fields that a table's author keeps under `user`. dxtab only hands them on, to the JSON
//! model and so to templates.

use std::collections::BTreeMap;

use dxtab_table::model::Rule;
use serde_json::{Map, Value};

use crate::resolve::one_line;
use crate::syntax::File;

pub(crate) type Fields = Map<String, Value>;

#[derive(Clone, Debug, Default)]
pub(crate) struct UserFields {
    /// Of the files themselves. Where two have one key, the later wins.
    pub top_level: Fields,
    ops: BTreeMap<String, Fields>,
    /// Enums and structs share their names.
    types: BTreeMap<String, Fields>,
    builtins: BTreeMap<String, Fields>,
    /// By intrinsic, and then by signature.
    rules: BTreeMap<String, BTreeMap<String, Fields>>,
    none: Fields,
}

impl UserFields {
    pub fn collect(files: &[File]) -> Self {
        let mut user = Self::default();
        for file in files {
            user.top_level.extend(to_json(&file.user));
            for (name, entry) in file.ops.iter() {
                add(&mut user.ops, name, &entry.user);
            }
            for (name, entry) in file.enums.iter() {
                add(&mut user.types, name, &entry.user);
            }
            for (name, forms) in file.structs.iter() {
                for form in &forms.0 {
                    add(&mut user.types, name, &form.user);
                }
            }
            for (name, entry) in file.builtins.iter() {
                add(&mut user.builtins, name, &entry.user);
            }
            for (name, forms) in file.rules.iter() {
                for form in forms.0.iter().filter(|form| !form.user.is_empty()) {
                    let sig = form.sig.as_ref().map(|sig| one_line(sig)).unwrap_or_default();
                    add(user.rules.entry(name.value.clone()).or_default(), &sig, &form.user);
                }
            }
        }
        user
    }

    pub fn of_op(&self, name: &str) -> &Fields {
        self.ops.get(name).unwrap_or(&self.none)
    }

    pub fn of_type(&self, name: &str) -> &Fields {
        self.types.get(name).unwrap_or(&self.none)
    }

    pub fn of_builtin(&self, name: &str) -> &Fields {
        self.builtins.get(name).unwrap_or(&self.none)
    }

    pub fn of_rule(&self, rule: &Rule) -> &Fields {
        let forms = self.rules.get(&*rule.intrinsic);
        forms.and_then(|forms| forms.get(&*rule.sig)).unwrap_or(&self.none)
    }
}

fn add(entries: &mut BTreeMap<String, Fields>, name: &str, fields: &toml::Table) {
    if !fields.is_empty() {
        entries.entry(name.into()).or_default().extend(to_json(fields));
    }
}

fn to_json(fields: &toml::Table) -> Fields {
    fields.iter().map(|(key, value)| (key.clone(), value_to_json(value))).collect()
}

/// JSON has no dates, so they become their text.
fn value_to_json(value: &toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.as_str().into(),
        toml::Value::Integer(number) => (*number).into(),
        toml::Value::Float(number) => (*number).into(),
        toml::Value::Boolean(truth) => (*truth).into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.iter().map(value_to_json).collect(),
        toml::Value::Table(fields) => to_json(fields).into(),
    }
}
