//! `hlsl.h` against DXC's list of HLSL's functions and methods.
//!
//! Each entry of that list becomes a call. All calls must compile, lower, and pass Microsoft's
//! validator, except those that `docs/hlsl-library.md` lists as missing.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Clang, Scratch, dxtab, program, read, root, shared};

/// The objects that compute, vertex and pixel shaders do not have, by the start of their names.
const OF_OTHER_STAGES: [&str; 9] =
    ["Stream", "HitObject", "dx", "Node", "Empty", "Group", "Thread", "Dispatch", "RWDispatch"];
/// Calls that only a pixel shader may make.
const FOR_PIXELS: [&str; 3] =
    ["clip", "GetRenderTargetSampleCount", "GetRenderTargetSamplePosition"];

const PRELUDE: &str = "
RWStructuredBuffer<float> Numbers;
SamplerState Plain;
SamplerComparisonState Comparing;
RaytracingAccelerationStructure Scene;
groupshared int int_place;
groupshared uint64_t uint64_t_place;
groupshared float float_place;
";

fn reference() -> Value {
    serde_json::from_str(&read(shared("reference/hlsl-intrinsics.json"))).unwrap()
}

/// The names that the manual says are missing. One that ends in `*` stands for all that start so.
fn missing() -> Vec<String> {
    let page = read("docs/hlsl-library.md");
    let section = page.split_once("## What is missing").unwrap().1;
    let section = section.split("\n## ").next().unwrap();
    section.split('`').skip(1).step_by(2).map(String::from).collect()
}

fn is_wanted(entry: &Value, missing: &[String]) -> bool {
    let namespace = entry["namespace"].as_str().unwrap();
    let name = entry["name"].as_str().unwrap();
    let is_listed = |name: &str| {
        missing.iter().any(|listed| match listed.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == listed,
        })
    };
    let is_later = matches!(entry["min_sm"].as_str(), Some("6.9" | "6.10"));
    let mut types = entry["params"].as_array().unwrap().iter().map(|param| &param["type"]);
    let takes_a_choice =
        types.any(|ty| ty == "NodeRecordOrUAV" || (name == "select" && ty == "any_sampler"));
    !(is_later
        || takes_a_choice
        || (namespace == "global" && is_listed(name))
        || is_listed(namespace)
        || OF_OTHER_STAGES.iter().any(|start| namespace.starts_with(start)))
}

/// The HLSL type of an operand. One that may have any shape gets `shape`.
fn type_of(reference: &Value, param: &Value, shape: &str) -> String {
    let class = param["type"].as_str().unwrap();
    let first = reference["type_classes"][class]["members"][0].as_str().unwrap_or(class);
    let element = match first {
        "f16" => "half",
        "f32" | "$component" => "float",
        "f64" => "double",
        "i16" => "int16_t",
        "i32" => "int",
        "i64" => "int64_t",
        "u16" => "uint16_t",
        "u32" | "$function" => "uint",
        "u64" => "uint64_t",
        "$object" => "float4",
        other => other,
    };
    match &param["shape"] {
        Value::Null => element.to_owned(),
        Value::Array(sizes) => {
            let sizes: Vec<_> =
                sizes.iter().map(|size| size.as_u64().unwrap_or(2).to_string()).collect();
            format!("{element}{}", sizes.join("x"))
        }
        _ => format!("{element}{shape}"),
    }
}

/// A block that makes one call, on operands that the optimiser cannot know, and keeps its results.
fn call(reference: &Value, entry: &Value, shape: &str, number: usize) -> String {
    let mut block = String::from("{ ");
    let mut args = Vec::new();
    let mut results = Vec::new();
    for (position, param) in entry["params"].as_array().unwrap().iter().enumerate() {
        let ty = type_of(reference, param, shape);
        let element = type_of(reference, &json!({ "type": param["type"] }), shape);
        let is_offset = param["name"] == "o" || param["name"] == "quadLane";
        args.push(match (ty.as_str(), param["mode"].as_str()) {
            ("SamplerState", _) => "Plain".to_owned(),
            ("SamplerComparisonState", _) => "Comparing".to_owned(),
            ("RaytracingAccelerationStructure", _) => "Scene".to_owned(),
            ("RayDesc", _) => "ray".to_owned(),
            (_, Some("ref")) => format!("{ty}_place"),
            (_, Some("out")) => {
                block += &format!("{ty} out{position}; ");
                results.push(format!("out{position}"));
                format!("out{position}")
            }
            _ if is_offset || entry["name"] == "Barrier" => format!("({ty})1"),
            _ => format!("({ty})({element})(Numbers[{position}] + 1)"),
        });
    }
    let object = match entry["namespace"].as_str().unwrap() {
        "global" => "",
        _ => "Object.",
    };
    let call = format!("{object}{}({})", entry["name"].as_str().unwrap(), args.join(", "));
    if entry["result"]["type"] == "void" {
        block += &format!("{call}; ");
    } else {
        results.insert(0, call);
    }
    for result in results {
        block += &format!("Numbers[{number}] += (float){result}; ");
    }
    block + "}\n"
}

/// A shader with every call of `entries`, which are all global or all of one object.
fn shader(reference: &Value, namespace: &str, entries: &[&Value], is_pixel: bool) -> String {
    let mut globals =
        if is_pixel { PRELUDE.replace("groupshared", "static") } else { PRELUDE.into() };
    let mut body =
        String::from("RayDesc ray = { (float3)Numbers[0], 0, (float3)Numbers[1], 9 };\n");
    match namespace {
        "global" => {}
        "RayQuery" => body += "RayQuery<0> Object; Object.TraceRayInline(Scene, 0, 1, ray);\n",
        _ if namespace.contains("ByteAddress") => globals += &format!("{namespace} Object;\n"),
        _ => globals += &format!("{namespace}<float4> Object;\n"),
    }
    for (number, entry) in entries.iter().enumerate() {
        let has_any_shape = entry["params"].as_array().unwrap().iter().any(|p| p["shape"] == "any");
        let shapes: &[&str] = if has_any_shape { &["", "3", "2x3"] } else { &[""] };
        for shape in shapes {
            body += &call(reference, entry, shape, 16 + number);
        }
    }
    let threads = if is_pixel { "" } else { "[numthreads(8, 8, 1)]" };
    format!("{globals}{threads} void main() {{\n{body}}}\n")
}

#[test]
#[ignore = "needs clang 23, Wine and ../shared"]
fn every_function_and_method_compiles_and_is_valid() {
    let reference = reference();
    let missing = missing();
    let all = reference["intrinsics"].as_array().unwrap();
    // A texture of floats has no raw gather, and a counter moves in only one direction.
    let fits = |entry: &&Value| entry["name"] != "GatherRaw" && entry["name"] != "DecrementCounter";
    let wanted: Vec<_> =
        all.iter().filter(|entry| is_wanted(entry, &missing)).filter(fits).collect();
    assert!(wanted.len() >= 680, "{} calls", wanted.len());

    let group = |entry: &Value| {
        let is_pixel = FOR_PIXELS.iter().any(|&name| entry["name"] == name);
        (entry["namespace"].as_str().unwrap().to_owned(), is_pixel)
    };
    let groups: BTreeSet<_> = wanted.iter().map(|entry| group(entry)).collect();
    let scratch = Scratch::new();
    let mut containers = Vec::new();
    for key @ (namespace, is_pixel) in &groups {
        let entries: Vec<_> = wanted.iter().copied().filter(|entry| group(entry) == *key).collect();
        let stage = if *is_pixel { "pixel" } else { "compute" };
        let text = shader(&reference, namespace, &entries, *is_pixel);
        let source = scratch.write(format!("{namespace}-{stage}.hlsl"), text);
        let triple = format!("dxil-pc-shadermodel6.8-{stage}");
        let flags = "-x hlsl -hlsl-entry main -finclude-default-header -emit-llvm -w -O2 -o - -I";
        let compiler = Clang::V23.cc1().args(["-triple", &triple]).args(Clang::NATIVE_16_BIT);
        let compiler = compiler.args(flags.split(' ')).arg(root().join("runtime/include"));
        let module = compiler.arg(&source).succeeds().stdout;

        let container = source.with_extension("dxil");
        dxtab(["lower", "-", "--emit", "dxil", "-o"]).arg(&container).stdin(module).succeeds();
        containers.push(container);
    }
    program(shared("tools/dxcheck")).args(["--dxc", "1.9", "validate"]).args(containers).succeeds();
}
