//! The JSON Schema of the table format, made from the types that tables are read into.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

use crate::syntax::File;

/// The name that the built-in tables' `#:schema` lines point to.
#[doc(hidden)]
pub const SCHEMA_FILE: &str = "dxtab.schema.json";

pub(super) fn render() -> String {
    // Draft 7 is the newest that the TOML language servers read.
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(for_toml));
    format!("{:#}\n", settings.into_generator().into_root_schema_for::<File>().to_value())
}

/// TOML has no null, so an editor must not offer one. Descriptions lose Rust's line breaks.
fn for_toml(schema: &mut Schema) {
    let Some(keys) = schema.as_object_mut() else { return };
    if let Some(Value::String(text)) = keys.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    if let Some(Value::Array(types)) = keys.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types[..] {
            keys["type"] = only.clone();
        }
    }
    if let Some(Value::Array(choices)) = keys.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    if keys.get("default").is_some_and(Value::is_null) {
        keys.shift_remove("default");
    }
    // Rust's number formats, such as `uint32`, are unknown to strict validators.
    if keys.get("format").is_some_and(Value::is_string) {
        keys.shift_remove("format");
    }
}
