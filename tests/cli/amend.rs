//! `[amend.*]` and `[replace.*]`

use dxtab_codegen::{Loader, Output, report};
use serde_json::{Value, json};

const BASE: &str = r#"
format = 1

[enum.ShaderFlag]
flags = true
values = { Wide = 1, Odd = 2 }

[op.Sin]
opcode = 13
doc = "Old."
sig = "(x: T) -> T"
overloads.T = ["f32"]
shader_flags = ["Wide"]
from = "sin"

[[rule."dx.halve"]]
sig = "(x: f32) -> f32"
lower = "x * 0.5"

[[rule."dx.halve"]]
sig = "(x: i32) -> i32"
lower = "ashr(x, 1)"

[rule."dx.twice"]
sig = "(x: f32) -> f32"
lower = "x + x"
"#;

fn load(extensions: &[&str]) -> Result<Value, String> {
    let mut loader = Loader::new().table("base.toml", BASE);
    for (number, text) in extensions.iter().enumerate() {
        loader = loader.table(format!("{number}.toml"), format!("format = 1\n{text}"));
    }
    let tables = loader.load().map_err(|error| report::render_all(error.diagnostics(), false))?;
    Ok(serde_json::from_str(&tables.emit(Output::Json).unwrap()).unwrap())
}

fn rules(model: &Value) -> Vec<String> {
    let rules = model["rules"].as_array().unwrap().iter();
    rules.map(|rule| format!("{} {}", rule["intrinsic"], rule["lower"]).replace('"', "")).collect()
}

#[test]
fn amending_adds_to_lists_and_tables_and_sets_the_rest() {
    let first = r#"
        [amend.op.Sin]
        doc = "Newer."
        overloads.T = ["f16"]
        from = ["dx.sine"]
        shader_flags.Big = "T::BITS > 16"
        [amend.enum.ShaderFlag]
        values.Big = 4
        [[amend.rule."dx.twice"]]
        sig = "(x: i32) -> i32"
        lower = "x << 1""#;
    let model = load(&[first, "amend.op.Sin.doc = 'Newest.'"]).unwrap();
    let op = &model["ops"][0];
    assert_eq!(op["doc"], "Newest.");
    assert_eq!(op["overloads"][0]["versions"][0]["types"], json!(["f16", "f32"]));
    assert_eq!(op["shader_flags"], json!(["Wide"]));
    assert_eq!(op["conditional_shader_flags"], json!({ "Big": "T::BITS > 16" }));
    assert_eq!(
        rules(&model)[2..],
        ["dx.sine Sin(x)", "dx.twice x + x", "dx.twice x << 1", "sin Sin(x)"]
    );
}

#[test]
fn replacing_takes_every_form_and_an_op_s_from() {
    let model = load(&[r#"
        [replace.rule]
        "dx.halve" = { sig = "(x: f32) -> f32", lower = "x / 2.0" }
        sin = { sig = "(x: f32) -> f32", lower = "-Sin(-x)" }"#])
    .unwrap();
    assert_eq!(rules(&model), ["dx.halve x / 2.0", "dx.twice x + x", "sin -Sin(-x)"]);

    let model = load(&["replace.op.Sin = { opcode = 13, sig = '() -> void' }"]).unwrap();
    assert_eq!(model["ops"][0]["doc"], "");
    assert_eq!(rules(&model).len(), 3);
}

#[test]
fn a_mistake_is_shown_in_the_file_that_makes_it() {
    let cases = [
        ("[amend.op.Sine]\ndoc = ''", "no earlier table has an entry `Sine` in `[op]` to amend"),
        ("[replace.ops.Sin]\nopcode = 1", "in `[ops]` to replace"),
        ("[amend.op.Sin]\nmemroy = 'none'", "did you mean `memory`?"),
        ("[amend.op.Sin]\noverloads.T = ['f32']", "`f32` is listed twice"),
        ("[amend.op.Sin]\noverloads = 3", "expected a table"),
        ("[amend.rule.'dx.halve']\ndoc = ''", "has 2 forms"),
        ("[replace.op.Sin]\nopcode = 13", "has no `sig`"),
        ("amend = 1", "needs a section and an entry"),
        ("[op.Sin]\nfrom = 'dx.sine'", "[amend.op.Sin]"),
    ];
    for (extension, expected) in cases {
        let message = load(&[extension]).unwrap_err();
        assert!(message.contains(expected) && message.contains("0.toml:"), "{message}");
    }
    let alone = Loader::new().table("a.toml", "format = 1\n[amend.op.Sin]\ndoc = ''").load();
    assert!(alone.unwrap_err().to_string().contains("no earlier table to change"));
}
