//! Some overloads are newer than their op. DXC must first use each at the model that the table
//! says.

use serde_json::Value;

use crate::support::{Scratch, dxcheck, dxtab};

/// For each class of op that has such overloads, HLSL that calls it with a value of type `T`.
const SHADERS: [(&str, &str); 9] = [
    ("isSpecialFloat", "values[0] = isnan(values[1]);"),
    ("sample", "values[0] = image.Sample(linearly, 0.5);"),
    ("sampleBias", "values[0] = image.SampleBias(linearly, 0.5, 1);"),
    ("sampleLevel", "values[0] = image.SampleLevel(linearly, 0.5, 1);"),
    ("sampleGrad", "values[0] = image.SampleGrad(linearly, 0.5, 1, 1);"),
    ("atomicBinOp", "InterlockedAdd(values[0], 1);"),
    ("atomicCompareExchange", "InterlockedCompareStore(values[0], 1, 2);"),
    ("rawBufferLoad", "values[0] = values[1];"),
    ("rawBufferStore", "values[0] = values[1];"),
];

fn hlsl_type(overload: &str) -> &'static str {
    match overload {
        "f16" => "float16_t",
        "f64" => "double",
        "i16" => "int16_t",
        "i32" => "int",
        "i64" => "int64_t",
        _ => panic!("no HLSL type for {overload}"),
    }
}

fn dxc_calls(class: &str, overload: &str, minor: u32) -> bool {
    let (_, statement) = SHADERS.iter().find(|(name, _)| *name == class).expect(class);
    let scratch = Scratch::new();
    let source = format!(
        "typedef {} T;
        RWStructuredBuffer<T> values;
        Texture1D<T> image;
        SamplerState linearly;
        void main() {{ {statement} }}",
        hlsl_type(overload)
    );
    let dxc = dxcheck("compile").arg(scratch.write("a.hlsl", source));
    let listing = dxc.args(["-T", &format!("ps_6_{minor}"), "-enable-16bit-types"]).run().stdout;
    listing.contains(&format!("@dx.op.{class}.{overload}("))
}

#[test]
#[ignore = "needs Wine"]
fn dxc_first_uses_each_at_the_model_that_the_table_gives() {
    let table = dxtab(["emit", "json"]).succeeds().json();
    let types =
        |entry: &Value| -> Vec<String> { serde_json::from_value(entry["types"].clone()).unwrap() };
    let mut late = Vec::new();
    for op in table["ops"].as_array().unwrap() {
        let Some(versions) = op["overloads"][0]["versions"].as_array() else { continue };
        for pair in versions.windows(2) {
            let earlier = types(&pair[0]);
            let minor: u32 = pair[1]["since"].as_str().unwrap()[2..].parse().unwrap();
            for overload in types(&pair[1]) {
                if overload.starts_with('[') {
                    assert!(
                        minor >= 9,
                        "DXIL has vectors from 1.9, and {} has one before",
                        op["name"]
                    );
                } else if !earlier.contains(&overload) {
                    late.push((op["class"].as_str().unwrap(), overload, minor));
                }
            }
        }
    }
    late.sort();
    late.dedup();
    for (class, _) in SHADERS {
        assert!(late.iter().any(|(name, ..)| *name == class), "{class} has no late overload");
    }
    for (class, overload, minor) in late {
        assert!(dxc_calls(class, &overload, minor), "{class}.{overload} is not in 6.{minor}");
        assert!(!dxc_calls(class, &overload, minor - 1), "{class}.{overload} is before 6.{minor}");
    }
}
