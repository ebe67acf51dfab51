//! The schema, judged by Python's `jsonschema`.

use crate::support::{Finished, Scratch, dxtab, program, read};

const VALIDATE: &str = "
import json, sys, tomllib, jsonschema
schema = json.load(open('dxtab.schema.json', encoding='utf-8'))
validator = jsonschema.validators.validator_for(schema)
validator.check_schema(schema)
for error in validator(schema).iter_errors(tomllib.load(sys.stdin.buffer)):
    print(error.json_path)
";

/// Prints the path of each violation.
fn validate(table: &str) -> Finished {
    program("python3").args(["-c", VALIDATE]).stdin(table).succeeds()
}

#[test]
#[ignore = "needs Python 3.11 with jsonschema"]
fn both_tables_are_valid() {
    for table in ["ops.toml", "builtins.toml"] {
        assert_eq!(validate(&read(table)).stdout, "", "in {table}");
    }
}

#[test]
#[ignore = "needs Python 3.11 with jsonschema"]
fn mistakes_are_violations() {
    let table = r#"
        format = 2
        op.A = { opcode = "1", sig = "() -> void", memory = "reads", since = 1.2 }
        op.B = { opcode = 2, sig = "() -> void", stage = ["pixel"] }
        op.C = { opcode = 3 }
    "#;
    let mut found: Vec<_> = validate(table).stdout.lines().map(String::from).collect();
    found.sort();
    found.dedup();
    assert_eq!(
        found,
        ["$.format", "$.op.A.memory", "$.op.A.opcode", "$.op.A.since", "$.op.B", "$.op.C"]
    );
}

#[test]
#[ignore = "needs Python 3.11 with jsonschema"]
fn the_json_model_fits_its_schema() {
    let scratch = Scratch::new();
    scratch.write("schema.json", dxtab(["emit", "json-schema"]).succeeds().stdout);
    let script = "import json, sys, jsonschema\n\
        jsonschema.validate(json.load(sys.stdin), json.load(open('schema.json', encoding='utf-8')))";
    let validate = |model: &str| scratch.program("python3").args(["-c", script]).stdin(model);
    let model = dxtab(["emit", "json"]).succeeds().stdout;
    validate(&model).succeeds();
    validate(&model.replacen("\"opcode\":13,", "\"opcode\":\"13\",", 1)).exits(1);
}
