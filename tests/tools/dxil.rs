//! DXIL output, judged by Microsoft's validator and compiler, by LLVM's readers and by vkd3d.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Clang, Scratch, dxcheck, dxtab, files_in, program, read};

const VALIDATOR: &str = "1.9";

/// Lowers each input, and has the validator judge the results.
fn assert_valid(format: &str, inputs: &[PathBuf]) {
    let scratch = Scratch::new();
    let mut outputs = Vec::new();
    for input in inputs {
        let lowered = dxtab(["lower", "--emit", format]).arg(input).succeeds();
        outputs.push(scratch.write(input.file_name().unwrap(), lowered.bytes));
    }
    let verdict = dxcheck("validate").args(outputs).run().stdout;
    let failures: Vec<_> = verdict.lines().filter(|line| !line.starts_with("PASS")).collect();
    assert_eq!(failures, [format!("{} passed, 0 failed", inputs.len())]);
}

fn lower(input: &Path, format: &str, validator: &str) -> Vec<u8> {
    let lower = dxtab(["lower", "--emit", format, "--validator-version", validator]);
    lower.arg(input).succeeds().bytes
}

fn needs_16_bits(shader: &Path) -> bool {
    read(shader).contains("native 16-bit types")
}

fn compile(scratch: &Scratch, clang: Clang, shader: &Path, minor: u32, level: &str) -> PathBuf {
    let name = shader.file_stem().unwrap().display();
    let output = scratch.path(format!("{name}-{clang:?}-6{minor}{level}.ll"));
    let native = Clang::NATIVE_16_BIT.into_iter().filter(|_| needs_16_bits(shader));
    clang
        .compute_shader_with_library(minor)
        .args(native)
        .args([level, "-o"])
        .args([&output, shader])
        .succeeds();
    output
}

#[test]
#[ignore = "needs clang and Wine"]
fn our_shaders_and_cases_are_valid_in_both_formats() {
    let scratch = Scratch::new();
    let mut inputs = files_in("tests/dxil/accepted", "ll");
    for shader in files_in("tests/shaders", "hlsl") {
        let first = if needs_16_bits(&shader) { 2 } else { 0 };
        for minor in [0, 2, 5, 6, 7].into_iter().filter(|&minor| minor >= first) {
            // Both releases meet both kinds of handle, which change at 6.6.
            let clang = if matches!(minor, 2 | 7) { Clang::V22 } else { Clang::V23 };
            for level in ["-O0", "-O2"] {
                inputs.push(compile(&scratch, clang, &shader, minor, level));
            }
        }
    }
    for format in ["dxil-text", "dxil"] {
        assert_valid(format, &inputs);
    }
}

/// A shader that calls one overload of an op, unless that takes or yields more than numbers.
fn shader_calling(op: &Value, overload: &str) -> Option<String> {
    let ir_type = |ty: &Value| match ty.as_str().map(|ty| if ty == "T" { overload } else { ty })? {
        "f16" => Some("half"),
        "f32" => Some("float"),
        "f64" => Some("double"),
        ty => ["i1", "i8", "i16", "i32", "i64"].into_iter().find(|&int| int == ty),
    };
    let result = ir_type(&op["result"])?;
    let mut types = vec!["i32"];
    let mut args = vec![format!("i32 {}", op["opcode"])];
    for param in op["params"].as_array()? {
        let ty = ir_type(&param["type"])?;
        types.push(ty);
        args.push(format!("{ty} zeroinitializer"));
    }
    let function = format!("{result} @dx.op.{}.{overload}", op["class"].as_str()?);
    let function = function.trim_end_matches('.');
    let args = args.join(", ");
    let types = types.join(", ");
    Some(format!(
        r#"target triple = "dxil-pc-shadermodel6.6-compute"
        @kept = addrspace(3) global {result} undef
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,2,1" {{
          %result = call {function}({args})
          store {result} %result, ptr addrspace(3) @kept
          ret void
        }}
        declare {function}({types})
        !llvm.module.flags = !{{!0}}
        !0 = !{{i32 1, !"dx.nativelowprec", i32 1}}"#
    ))
}

#[test]
#[ignore = "needs Wine"]
fn the_table_has_the_overloads_and_shader_flags_that_the_validator_demands() {
    // The entry of a timeline that holds at 6.6.
    fn at_6_6(timeline: &Value) -> Option<&Value> {
        let minor = |entry: &Value| entry["since"].as_str().unwrap()[2..].parse::<u32>().unwrap();
        timeline.as_array().unwrap().iter().rfind(|entry| minor(entry) <= 6)
    }
    let names = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
    let scratch = Scratch::new();
    let table = dxtab(["emit", "json"]).succeeds().json();
    let mut inputs = Vec::new();
    for op in table["ops"].as_array().unwrap().iter().filter(|op| op["reserved"] != true) {
        let name = op["name"].as_str().unwrap();
        let stages = at_6_6(&op["stages"]).map(|entry| names(&entry["stages"])).unwrap_or_default();
        // These take only what another op yields, or a signature.
        let is_dependent = name.starts_with("RayQuery_")
            || ["CheckAccessFullyMapped", "LoadInput"].contains(&name);
        if is_dependent || !stages.contains(&"compute".into()) {
            continue;
        }
        let overloads = match op["overloads"].get(0) {
            Some(variable) => names(&at_6_6(&variable["versions"]).unwrap()["types"]),
            None => vec![String::new()],
        };
        for overload in overloads.iter().filter(|&overload| overload != "i8") {
            let shader = shader_calling(op, overload);
            inputs.extend(shader.map(|text| scratch.write(format!("{name}-{overload}.ll"), text)));
        }
    }
    assert!(inputs.len() > 150, "only {} calls", inputs.len());
    assert_valid("dxil", &inputs);
}

#[test]
#[ignore = "needs clang and Wine"]
fn containers_for_earlier_validators_are_valid() {
    let scratch = Scratch::new();
    let shaders = ["resource_arrays", "histogram", "blur"];
    let shaders = shaders.map(|name| {
        compile(&scratch, Clang::V23, format!("tests/shaders/{name}.hlsl").as_ref(), 0, "-O2")
    });
    let inputs = shaders.into_iter().chain(["tests/dxil/accepted/resources_6_0.ll".into()]);
    let mut containers = Vec::new();
    for (number, input) in inputs.enumerate() {
        for validator in (0..9).map(|minor| format!("1.{minor}")) {
            let bytes = lower(&input, "dxil", &validator);
            containers.push(scratch.write(format!("{number}-{validator}.dxil"), bytes));
        }
    }
    dxcheck("validate").args(containers).succeeds();
}

#[test]
#[ignore = "needs clang and Wine"]
fn a_container_holds_the_same_module_as_the_text() {
    let scratch = Scratch::new();
    let shaders = files_in("tests/shaders", "hlsl");
    let shaders = shaders.iter().map(|shader| compile(&scratch, Clang::V23, shader, 6, "-O2"));
    for input in files_in("tests/dxil/accepted", "ll").into_iter().chain(shaders) {
        let text = scratch.write("text.ll", lower(&input, "dxil-text", VALIDATOR));
        let assembled = scratch.path("assembled.dxil");
        dxcheck("assemble").arg(text).arg("-o").arg(&assembled).succeeds();
        let ours = scratch.write("ours.dxil", lower(&input, "dxil", VALIDATOR));
        let [assembled, ours] = [assembled, ours].map(|container| {
            let listing = dxcheck("disassemble").arg(container).succeeds().stdout;
            // The comments above the module are about the other parts; predecessors have no order.
            let lines = listing.lines().skip_while(|line| !line.starts_with("target datalayout"));
            lines.map(|line| line.split("; preds").next().unwrap().to_owned()).collect::<Vec<_>>()
        });
        assert!(ours.iter().any(|line| line.starts_with("define")));
        assert_eq!(ours, assembled, "{}", input.display());
    }
}

/// What a module's text says that the validator does not check.
#[derive(Debug, PartialEq)]
struct Facts {
    /// The entry point's flags, thread counts and wave size.
    entry: String,
    /// Each class's records, without their ids, types and names.
    records: BTreeSet<(usize, String)>,
    /// The properties of each binding. DXC marks the counter only on the handles that update it,
    /// so they are merged.
    annotations: BTreeMap<String, [u32; 2]>,
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    let rest = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {text:?}")).1;
    rest.split_once(end).unwrap().0
}

fn items<'t>(text: &'t str, node: &str) -> Vec<&'t str> {
    between(text, &format!("\n{node} = !{{"), "}\n").split(", ").collect()
}

fn expand(text: &str, item: &str) -> String {
    if !item.starts_with('!') {
        return item.into();
    }
    let items: Vec<_> = items(text, item).into_iter().map(|item| expand(text, item)).collect();
    format!("{{{}}}", items.join(", "))
}

fn facts(text: &str) -> Facts {
    let entry = items(text, items(text, "!dx.entryPoints")[0]);
    let mut records = BTreeSet::new();
    for (class, list) in items(text, entry[3]).into_iter().enumerate().filter(|it| it.1 != "null") {
        for record in items(text, list) {
            let fields = items(text, record);
            let after_name = fields.iter().rposition(|field| field.starts_with("!\"")).unwrap() + 1;
            let fields: Vec<_> = fields[after_name..].iter().map(|it| expand(text, it)).collect();
            records.insert((class, fields.join(", ")));
        }
    }
    let mut annotations = BTreeMap::<_, [u32; 2]>::new();
    for line in text.lines().filter(|line| line.contains("@dx.op.annotateHandle(i32 216")) {
        let handle = between(line, "216, %dx.types.Handle ", ",");
        let creation = between(text, &format!("  {handle} = call"), "\n");
        let binding = between(creation, "ResBind ", ")").rsplitn(3, ", ").last().unwrap();
        let words = between(line, "ResourceProperties { i32 ", " }").split(", i32 ");
        for (merged, word) in annotations.entry(binding.into()).or_default().iter_mut().zip(words) {
            *merged |= word.parse::<u32>().unwrap();
        }
    }
    Facts { entry: expand(text, entry[4]), records, annotations }
}

#[test]
#[ignore = "needs clang and Wine"]
fn flags_records_and_handle_properties_are_those_of_dxc() {
    let scratch = Scratch::new();
    for shader in [files_in("tests/shaders", "hlsl"), files_in("tests/dxil", "hlsl")].concat() {
        for minor in [5, 6] {
            let theirs = dxcheck("compile")
                .arg(&shader)
                .args(["-T", &format!("cs_6_{minor}"), "-HV", "2021"])
                .args(needs_16_bits(&shader).then_some("-enable-16bit-types"))
                .succeeds();
            for clang in Clang::ALL {
                let input = compile(&scratch, clang, &shader, minor, "-O2");
                let ours = lower(&input, "dxil-text", VALIDATOR);
                let ours = facts(str::from_utf8(&ours).unwrap());
                assert_eq!(ours.annotations.len(), if minor < 6 { 0 } else { ours.records.len() });
                assert_eq!(ours, facts(&theirs.stdout), "{}", input.display());
            }
        }
    }
}

#[test]
#[ignore = "needs LLVM"]
fn llvm_reads_a_container_for_validator_1_8() {
    let scratch = Scratch::new();
    let bytes = lower("tests/dxil/accepted/wave_size_range.ll".as_ref(), "dxil", "1.8");
    let yaml = program("obj2yaml-22").arg(scratch.write("a.dxil", &bytes)).succeeds().stdout;
    let yaml = yaml.split_whitespace().collect::<Vec<_>>().join(" ");
    let fields =
        ["Version: 3", "MinimumWaveLaneCount: 16", "MaximumWaveLaneCount: 64", "EntryName: main"];
    for field in fields.into_iter().chain(["NumThreadsX: 64", "Type: UAVStructured"]) {
        assert!(yaml.contains(field), "no {field} in {yaml}");
    }

    let start = bytes.windows(4).position(|bytes| bytes == b"BC\xC0\xDE").unwrap();
    let md5 = program("md5sum").stdin(&bytes[start..]).succeeds().stdout;
    let hash = bytes.windows(4).position(|bytes| bytes == b"HASH").unwrap() + 12;
    assert_eq!(
        bytes[hash..][..16].iter().map(|it| format!("{it:02x}")).collect::<String>(),
        md5[..32]
    );
}

#[test]
#[ignore = "needs vkd3d-compiler"]
fn vkd3d_agrees_with_the_digest() {
    let scratch = Scratch::new();
    let is_rejected = |bytes: &[u8]| {
        let compiler = program("vkd3d-compiler").arg(scratch.write("a.dxil", bytes));
        compiler.arg("-o").arg(scratch.path("a.spv")).run().stderr.contains("checksum")
    };
    // The last block is padded in two ways, by how full it is.
    let mut remainders = BTreeSet::new();
    for length in 1..=64 {
        let name = format!("@{}", "m".repeat(length));
        let input =
            scratch.write("a.ll", read("tests/dxil/accepted/empty.ll").replace("@main", &name));
        // For this validator the name is stored once, so the size grows a word at a time.
        let mut bytes = lower(&input, "dxil", "1.7");
        if remainders.insert((bytes.len() - 20) % 64) {
            assert!(!is_rejected(&bytes));
            bytes[4] ^= 1;
            assert!(is_rejected(&bytes));
        }
    }
    assert_eq!(remainders.len(), 16);
}

#[test]
#[ignore = "needs LLVM 22's library, a C++ compiler and Wine"]
fn the_cpp_example_samples_a_texture_in_a_valid_container() {
    let scratch = Scratch::new();
    let flags =
        program("llvm-config-22").args(["--cflags", "--ldflags", "--libs"]).succeeds().stdout;
    let runtime = crate::support::root().join("runtime");
    let compiler =
        scratch.program("c++").args(["-std=c++17", "-Wall", "-Werror", "-o", "sample", "-I"]);
    let compiler = compiler.arg(runtime.join("include")).arg(runtime.join("examples/sample.cpp"));
    compiler.args(flags.split_whitespace()).succeeds();

    let module = scratch.program(scratch.path("sample")).succeeds().stdout;
    let input = scratch.write("sample.ll", module);
    let text = String::from_utf8(lower(&input, "dxil-text", VALIDATOR)).unwrap();
    for expected in ["@dx.op.sampleLevel.f32(i32 62", "{ i32 2, i32 1033 }", "{ i32 4108, i32 4 }"]
    {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
    assert_valid("dxil", &[input]);
}
