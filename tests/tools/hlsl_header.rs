//! Builtins from an unmodified clang: through the HLSL header, and its own `__builtin_dx_dot2add`.

use std::collections::BTreeSet;
use std::fmt::Write;

use dxtab_codegen::{Loader, Output};
use dxtab_runtime::{TABLE, Version};
use serde_json::Value;

use crate::support::{Clang, Program, Scratch, dxcheck, dxtab, program, read, root};

const UNUSUAL: &str = "tests/headers/unusual.toml";

fn clang(release: Clang, language: &str, minor: u8) -> Program {
    let triple = format!("dxil-pc-shadermodel6.{minor}-library");
    let flags = ["-triple", &triple, "-x", language, "-Wall", "-Werror", "-o", "-", "-"];
    release.cc1().args(flags)
}

fn compile(release: Clang, language: &str, source: &str, flags: &[&str]) -> String {
    let clang =
        clang(release, language, 6).args(["-I", "runtime/include", "-emit-llvm"]).args(flags);
    clang.stdin(format!("#include \"dxtab.hlsli\"\n{source}")).succeeds().stdout
}

fn entry_named<'a>(entries: &'a Value, name: &str) -> Option<&'a Value> {
    entries.as_array()?.iter().find(|entry| entry["name"] == name)
}

/// A function that calls one declared overload, with the symbol that it should reach.
fn caller(
    model: &Value,
    declaration: &str,
    number: usize,
    is_hlsl: bool,
) -> Option<(String, String)> {
    let (head, label) = declaration.split_once(") __asm__(\"")?;
    let (result, rest) = head.split_once(' ')?;
    let (name, operands) = rest.split_once('(')?;
    let types: Vec<_> = operands.split(", ").filter(|&ty| ty != "void").collect();
    let builtin = entry_named(&model["builtins"], name)?;
    let mut forms = builtin["forms"].as_array()?.iter().filter_map(|it| it["params"].as_array());
    let form = forms.find(|params| params.len() == types.len())?;
    let params = types.iter().enumerate().map(|(at, ty)| format!("{ty} p{at}"));
    let args = form.iter().zip(&types).enumerate().map(|(at, (param, ty))| {
        if let Some(name) = param["enum"].as_str() {
            let values = &entry_named(&model["enums"], name).unwrap()["values"];
            values.as_object().unwrap().values().next().unwrap().to_string()
        } else if param["constant"] == true {
            format!("({ty})0")
        } else {
            format!("p{at}")
        }
    });
    let params = params.collect::<Vec<_>>().join(", ");
    let args = args.collect::<Vec<_>>().join(", ");
    let export = if is_hlsl { "export " } else { "" };
    let function = format!("{export}{result} call{number}({params}) {{ return {name}({args}); }}");
    Some((function, label.split('"').next()?.into()))
}

/// Calls every overload that the header declares, lowers the calls, and returns their symbols.
fn call_everything(
    model: &Value,
    scratch: &Scratch,
    release: Clang,
    language: &str,
    version: Version,
    flags: &[&str],
) -> BTreeSet<String> {
    let minor = version.minor();
    let clang = || {
        // Clang knows no later model, and tells C of none.
        let told = (language != "hlsl" || version > Version::NEWEST_RELEASED)
            .then(|| format!("-DDXTAB_SHADER_MINOR={minor}"));
        clang(release, language, minor.min(Version::NEWEST_RELEASED.minor()))
            .args(told)
            .args(flags)
            .arg("-I")
            .arg(scratch.path(""))
    };
    let mut source = String::from("#include \"dxtab.hlsli\"\n");
    let declared = clang().args(["-E", "-P"]).stdin(&source).succeeds().stdout;
    let mut symbols = BTreeSet::new();
    for (number, line) in declared.lines().filter(|line| line.contains("__asm__")).enumerate() {
        let (function, symbol) = caller(model, line, number, language == "hlsl").expect(line);
        writeln!(source, "{function}").unwrap();
        symbols.insert(symbol);
    }
    let module = clang().arg("-emit-llvm").stdin(source).succeeds().stdout;
    let called = module.lines().filter(|line| line.starts_with("declare"));
    let called = called.filter_map(|line| line[line.find("@__builtin_")? + 1..].split('(').next());
    assert_eq!(called.map(String::from).collect::<BTreeSet<_>>(), symbols);

    let triple = format!("dxil-pc-shadermodel6.{minor}-library");
    let lowered = dxtab(["lower", "-", "--triple", &triple, "--extend", UNUSUAL])
        .stdin(module)
        .succeeds()
        .stdout;
    assert!(!lowered.contains("@__builtin_"), "{language} {triple}");
    program("opt-22").args(["-passes=verify", "-disable-output"]).stdin(lowered).succeeds();
    symbols
}

#[test]
#[ignore = "needs clang 22 and 23, and opt-22"]
fn every_declared_overload_compiles_and_lowers() {
    let files = ["ops.toml", "builtins.toml", UNUSUAL];
    let tables = files
        .iter()
        .fold(Loader::new(), |loader, name| loader.table(*name, read(name)))
        .load()
        .unwrap();
    let model: &Value = &serde_json::from_str(&tables.emit(Output::Json).unwrap()).unwrap();
    let scratch = Scratch::new();
    scratch.write("dxtab.hlsli", tables.emit(Output::HlslHeader).unwrap());
    let cases = Version::all().map(|version| (Clang::V23, version));
    for (release, version) in cases.chain([(Clang::V22, Version::NEWEST)]) {
        let has_halves = version >= Version::NATIVE_16_BIT && version.minor() % 2 == 0;
        let flags: &[&str] = if has_halves { &Clang::NATIVE_16_BIT } else { &[] };
        let symbols = call_everything(model, &scratch, release, "hlsl", version, flags);
        assert_eq!(symbols.contains("__builtin_dx_sin.half3"), has_halves);
        assert_eq!(symbols.contains("__builtin_dx_is_helper_lane"), version.minor() >= 6);
    }
    for (release, language) in [(Clang::V22, "c"), (Clang::V23, "c"), (Clang::V23, "c++")] {
        let symbols = call_everything(model, &scratch, release, language, Version::NEWEST, &[]);
        let names: BTreeSet<_> =
            symbols.iter().filter_map(|symbol| symbol.split('.').next()).collect();
        assert!(TABLE.all_builtins().all(|each| each.is_in_clang() != names.contains(each.name())));
    }
}

#[test]
#[ignore = "needs clang 22 and 23"]
fn the_header_of_an_empty_table_compiles() {
    let header = Loader::new()
        .table("empty.toml", "format = 1")
        .load()
        .unwrap()
        .emit(Output::HlslHeader)
        .unwrap();
    for release in Clang::ALL {
        for language in ["hlsl", "c"] {
            clang(release, language, 0).arg("-fsyntax-only").stdin(&header).succeeds();
        }
    }
}

#[test]
#[ignore = "needs clang 22 and 23"]
fn c_reaches_dot2add_with_no_header() {
    let source = "typedef _Float16 half2 __attribute__((ext_vector_type(2)));
                  float f(half2 a, half2 b, float c) { return __builtin_dx_dot2add(a, b, c); }";
    for release in Clang::ALL {
        let lower = |minor| {
            dxtab(["lower", "-"])
                .stdin(clang(release, "c", minor).arg("-emit-llvm").stdin(source).succeeds().stdout)
        };
        lower(4).succeeds().prints("call float @dx.op.dot2AddHalf.f32(i32 162, float");
        lower(3).refuses().says("needs shader model 6.4");
    }
}

#[test]
#[ignore = "needs clang 22 and 23"]
fn literals_and_minimum_precision_choose_an_overload() {
    let source = "export unsigned int f(unsigned int u, half h, float x) {
        return __builtin_dx_ubfe(4, 8, u) + __builtin_dx_sin(h) + __builtin_dx_f_max(x, 0) + __builtin_dx_u_max(u, 1);
    }";
    for release in Clang::ALL {
        let module = compile(release, "hlsl", source, &["-Wno-conversion"]);
        for symbol in
            ["ubfe.uint.uint.uint(", "sin.float(", "f_max.float.float(", "u_max.uint.uint("]
        {
            assert!(module.contains(symbol), "no {symbol} in {module}");
        }
        let floats = "#include \"runtime/include/dxtab.hlsli\"\nexport int f(float x) { return __builtin_dx_countbits(x); }";
        clang(release, "hlsl", 6)
            .args(["-I", ".", "-fsyntax-only"])
            .stdin(floats)
            .refuses()
            .says("ambiguous");
    }
}

#[test]
#[ignore = "needs clang 22 and 23"]
fn the_optimiser_merges_only_const_calls() {
    let source = "float f(float x) {
        return __builtin_dx_sin(x) * __builtin_dx_sin(x) + __builtin_dx_wave_read_lane_first(x) * __builtin_dx_wave_read_lane_first(x);
    }";
    for release in Clang::ALL {
        let module = compile(release, "c", source, &["-O2"]);
        let calls = |name: &str| {
            module.lines().filter(|line| line.contains("call") && line.contains(name)).count()
        };
        assert_eq!((calls("dx_sin"), calls("dx_wave_read_lane_first")), (1, 2));
        assert!(module.contains("convergent"), "{module}");
    }
}

#[test]
#[ignore = "needs clang 22 and 23"]
fn a_users_own_function_is_left_alone() {
    let call = "float f(float x) { return __builtin_dx_sin(x); }";
    let defined = format!(
        "__attribute__((overloadable)) float __builtin_dx_sin(float x) {{ return x; }}\n{call}"
    );
    for release in Clang::ALL {
        for module in
            [compile(release, "c", &defined, &[]), compile(release, "c", call, &["-fno-builtin"])]
        {
            let lowered = dxtab(["lower", "-"]).stdin(module).succeeds().stdout;
            assert!(!lowered.contains("dx.op"), "{lowered}");
        }
        dxtab(["lower", "-"])
            .stdin(compile(release, "c", call, &[]))
            .succeeds()
            .prints("@dx.op.unary.f32(i32 13");
    }
}

#[test]
#[ignore = "needs clang 23 and Wine"]
fn the_validator_accepts_the_examples() {
    let scratch = Scratch::new();
    let clang = Clang::V23.compute_shader(6).args(["-I", "runtime/include", "-o", "-"]);
    let module = clang.arg(root().join("runtime/examples/prefix.hlsl")).succeeds().stdout;
    scratch
        .dxtab(["lower", "-", "--emit", "dxil-text", "-o", "prefix.ll"])
        .stdin(module)
        .succeeds();
    let example = ["run", "-q", "-p", "dxtab-runtime", "--example", "builder"];
    let built = program(env!("CARGO")).args(example).succeeds();
    scratch.write("built.ll", built.stdout);
    for file in ["prefix.ll", "built.ll"] {
        dxcheck("validate").arg(scratch.path(file)).succeeds();
    }
}
