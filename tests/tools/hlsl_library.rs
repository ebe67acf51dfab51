//! `hlsl.h` against DXC's list of HLSL's functions and methods.
//!
//! Each entry of that list becomes a call. All calls must compile, lower, and pass Microsoft's
//! validator, except those that `docs/reference/hlsl-library.md` lists as missing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Clang, Scratch, dxcheck, dxrun, dxtab, read, root, shared};

/// The objects that compute, vertex and pixel shaders do not have, by the start of their names.
const OF_OTHER_STAGES: [&str; 9] =
    ["Stream", "HitObject", "dx", "Node", "Empty", "Group", "Thread", "Dispatch", "RWDispatch"];
/// The calls to make from a pixel shader, by the start of their names.
const FOR_PIXELS: [&str; 3] = ["clip", "GetRenderTarget", "WriteSamplerFeedback"];

const PRELUDE: &str = "
RWStructuredBuffer<float> Numbers;
Texture2D Flat;
Texture2DArray Layered;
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
    let page = read("docs/reference/hlsl-library.md");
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
            ("Texture2D", _) => "Flat".to_owned(),
            ("Texture2DArray", _) => "Layered".to_owned(),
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
        _ if namespace.starts_with("Feedback") => globals += &format!("{namespace}<1> Object;\n"),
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

/// Compiles a shader with the header, to a container beside it.
fn compile(source: &Path, triple: &str, level: &str) -> PathBuf {
    let flags = "-x hlsl -hlsl-entry main -finclude-default-header -emit-llvm -w -o - -I";
    let compiler = Clang::V23.cc1().args(["-triple", triple, level]).args(Clang::NATIVE_16_BIT);
    let compiler = compiler.args(flags.split(' ')).arg(root().join("runtime/include"));
    let module = compiler.arg(source).succeeds().stdout;
    let container = source.with_extension(format!("{level}.dxil"));
    dxtab(["lower", "-", "--emit", "dxil", "-o"]).arg(&container).stdin(module).succeeds();
    container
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
        let is_pixel =
            FOR_PIXELS.iter().any(|start| entry["name"].as_str().unwrap().starts_with(start));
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
        let container = compile(&source, &format!("dxil-pc-shadermodel6.8-{stage}"), "-O2");
        containers.push(container);
    }
    dxcheck("validate").args(containers).succeeds();
}

/// The numbers that a container leaves in the buffer `Out` of `tests/hlsl_library/values.yaml`.
fn run(container: &Path) -> Vec<f64> {
    let pipeline = root().join("tests/hlsl_library/values.yaml");
    let gpu = dxrun().arg("--print").arg(pipeline).arg(container);
    let printed = gpu.succeeds().stdout;
    let buffer = printed.split_once("Out").unwrap().1;
    let numbers = buffer.split_once('[').unwrap().1.split_once(']').unwrap().0;
    numbers.split(',').map(|number| number.trim().parse().unwrap()).collect()
}

#[test]
#[ignore = "needs clang 23, Wine and a software GPU"]
fn the_functions_compute_what_they_do_in_dxc() {
    let scratch = Scratch::new();
    let text = read("tests/hlsl_library/values.hlsl");
    let source = scratch.write("values.hlsl", &text);
    let theirs = scratch.path("dxc.dxil");
    let dxc = dxcheck("compile").arg(&source);
    dxc.args(["-T", "cs_6_6", "-enable-16bit-types", "-o"]).arg(&theirs).succeeds();
    let expected = run(&theirs);
    assert!(expected.iter().filter(|&&number| number != 0.0).count() > 250);

    // Each `put` fills four numbers.
    let calls: Vec<_> = text.lines().filter(|line| line.starts_with("  put(")).collect();
    for level in ["-O0", "-O2"] {
        let actual = run(&compile(&source, "dxil-pc-shadermodel6.6-compute", level));
        let pairs = actual.chunks(4).zip(expected.chunks(4));
        let differs = |(ours, theirs): &(&[f64], &[f64])| {
            ours.iter()
                .zip(*theirs)
                .any(|(a, b)| (a - b).abs() > 1e-4 * b.abs().max(1.0) || a.is_nan())
        };
        let wrong: Vec<_> = calls.iter().zip(pairs).filter(|(_, pair)| differs(pair)).collect();
        assert!(wrong.is_empty(), "at {level}: {wrong:#?}");
    }
}
