//! `--use-native` against LLVM's own pass, on every case of the reference.

use serde_json::Value;

use crate::support::{dxtab, program, read, shared};

const TRIPLE: &str = "target triple = \"amdgcn--\"\n";
const NATIVE_COS: &str = "_Z10native_cosf";

fn reference() -> Value {
    serde_json::from_str(&read(shared("reference/amdgpu-libfuncs.json"))).unwrap()
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap())
}

fn ours(module: &str, names: &str, prelink: bool) -> String {
    let lower = dxtab(["lower", "-", "--use-native", names]).args(prelink.then_some("--prelink"));
    lower.stdin(module).succeeds().stdout
}

/// Returns our output, once it has proved the same as LLVM's but for the names of values.
fn same_as_llvm(module: &str, names: &str, prelink: bool) -> String {
    let opt = |passes| program("opt-22").args(["-S", passes]);
    let theirs =
        opt("-passes=function(amdgpu-usenative),strip").arg(format!("-amdgpu-use-native={names}"));
    let theirs = theirs.args(prelink.then_some("-amdgpu-prelink")).stdin(module).succeeds().stdout;
    let ours = ours(module, names, prelink);
    snapbox::assert_data_eq!(
        opt("-passes=strip").stdin(&ours).succeeds().stdout,
        snapbox::Data::text(theirs).raw()
    );
    ours
}

/// The type that the first operand code of a symbol stands for.
fn first_type(codes: &str) -> String {
    match codes.strip_prefix("Dv").and_then(|vector| vector.split_once('_')) {
        Some((lanes, element)) => format!("<{lanes} x {}>", first_type(element)),
        None if codes.starts_with("Dh") => "half".into(),
        None if codes.starts_with('d') => "double".into(),
        None => "float".into(),
    }
}

/// A declaration, and a function that calls it.
fn caller(symbol: &str, ty: &str, params: &[&str]) -> String {
    let args: Vec<_> = params.iter().enumerate().map(|(at, ty)| format!("{ty} %a{at}")).collect();
    let args = args.join(", ");
    let params = params.join(", ");
    format!(
        "define {ty} @calls_{symbol}({args}) {{
  %r = tail call nnan {ty} @{symbol}({args}) nounwind
  ret {ty} %r
}}
declare {ty} @{symbol}({params})
"
    )
}

#[test]
#[ignore = "needs opt-22 and ../shared"]
fn every_overload_in_both_modes() {
    let reference = reference();
    let mut module = String::from(TRIPLE);
    let mut library = String::new();
    let mut natives = Vec::new();
    for function in reference["functions"].as_array().unwrap() {
        let name = function["name"].as_str().unwrap();
        let arity = function["arity"].as_u64().unwrap() as usize;
        let prefix = format!("_Z{}{name}", name.len());
        for (symbol, native) in function["renames"].as_object().unwrap() {
            let ty = first_type(&symbol[prefix.len()..]);
            let native = native.as_str().unwrap();
            let params = vec![&*ty; arity];
            module += &caller(symbol, &ty, &params);
            library +=
                &format!("define {ty} @{native}({}) {{\n  ret {ty} %0\n}}\n", params.join(", "));
            natives.push(format!("call nnan {ty} @{native}("));
        }
        module += &caller(&(prefix + &"d".repeat(arity)), "double", &vec!["double"; arity]);
    }
    for symbol in strings(&reference["sincos"]["seen"]).chain(strings(&reference["sincos"]["kept"]))
    {
        let ty = first_type(&symbol["_Z6sincos".len()..]);
        let space = symbol.split_once("AS").map_or("0", |(_, rest)| &rest[..1]);
        module += &caller(symbol, &ty, &[&ty, &format!("ptr addrspace({space})")]);
    }
    for name in
        strings(&reference["not_replaced"]["names"]).filter(|name| !name.starts_with("native"))
    {
        module += &caller(&format!("_Z{}{name}f", name.len()), "float", &["float"]);
    }
    module += &(caller("sin", "float", &["float"]) + &caller("llvm.sin.f32", "float", &["float"]));
    module +=
        "define float @indirect(ptr %f) {\n  %r = call float %f(float 1.0)\n  ret float %r\n}\n";

    let linked = format!("{module}{library}");
    for lowered in [same_as_llvm(&module, "all", true), same_as_llvm(&linked, "all", false)] {
        assert!(natives.iter().all(|call| lowered.contains(call)));
        assert_eq!(
            lowered.matches("store ").count(),
            strings(&reference["sincos"]["seen"]).count()
        );
    }
    assert!(!same_as_llvm(&module, "all", false).contains("native"));
    same_as_llvm(&(module.clone() + &caller("_Z10native_sinf", "float", &["float"])), "all", true);
    for names in ["", "exp,log2", "sincos", "sin,cos", "sincos,sin", "sincos,sin,cos"] {
        same_as_llvm(&linked, names, true);
    }
}

/// The module that a case of the reference describes in words.
fn module_for(case: &str) -> String {
    let when = |words: &str, text: &'static str| if case.contains(words) { text } else { "" };
    let marked = if case.ends_with(" nobuiltin") { "nobuiltin" } else { "" };
    let native =
        match case.rsplit_once("native function ").unwrap().1.trim_end_matches(" nobuiltin") {
            "absent" => String::new(),
            "declared" => format!("declare float @{NATIVE_COS}(float) {marked}"),
            "defined" => {
                format!("define float @{NATIVE_COS}(float %x) {marked} {{\n  ret float %x\n}}")
            }
            "defined with another signature" => {
                format!("define i32 @{NATIVE_COS}(i32 %x) {{\n  ret i32 %x\n}}")
            }
            other => panic!("a new kind of case: {other}"),
        };
    let strict = when("strictfp", "strictfp");
    let caller = [
        when("caller nobuiltin", "nobuiltin \"no-builtins\""),
        when("optnone", "noinline optnone"),
        strict,
    ]
    .concat();
    let call =
        [when("call site nobuiltin", "nobuiltin"), when("call site builtin", "builtin"), strict]
            .concat();
    let callee = when("callee nobuiltin", "nobuiltin");
    format!(
        "{TRIPLE}define float @f(float %x) {caller} {{
  %r = call float @_Z3cosf(float %x) {call}
  ret float %r
}}
declare float @_Z3cosf(float) {callee}
{native}
"
    )
}

#[test]
#[ignore = "needs opt-22 and ../shared"]
fn every_condition_in_both_modes() {
    for case in reference()["replaced_when"].as_array().unwrap() {
        let words = case["case"].as_str().unwrap();
        let module = module_for(words);
        for (mode, prelink) in [("prelink", true), ("default", false)] {
            let is_replaced =
                |lowered: String| lowered.contains(&format!("call float @{NATIVE_COS}"));
            if words.contains("another signature") {
                // LLVM replaces it when prelinking, which makes the call undefined behaviour.
                assert!(!is_replaced(ours(&module, "all", prelink)));
            } else {
                assert_eq!(
                    is_replaced(same_as_llvm(&module, "all", prelink)),
                    case[mode],
                    "{words}, {mode}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs opt-22"]
fn a_call_stays_if_a_type_does_not_fit_or_half_of_sincos_is_blocked() {
    let sincos = caller("_Z6sincosfPf", "float", &["float", "ptr"]);
    for functions in [
        caller("_Z3sini", "i32", &["i32"]).replace("nnan ", ""),
        caller("_Z3sinf", "half", &["half"]),
        caller("_Z4powrff", "float", &["float"]),
        caller("_Z6sincosfPf", "float", &["float", "i32"]),
        sincos + &format!("declare float @{NATIVE_COS}(float) nobuiltin"),
    ] {
        let module = format!("{TRIPLE}{functions}");
        let normal = |text: &str| program("opt-22").arg("-S").stdin(text).succeeds().stdout;
        assert_eq!(normal(&ours(&module, "all", true)), normal(&module));
    }
}

#[test]
#[ignore = "needs clang-22 and opt-22"]
fn a_kernel_from_clang() {
    for (level, is_replaced) in [("-O0", false), ("-O2", true)] {
        let clang = program("clang-22").args(["--target=amdgcn-amd-amdhsa", "-nogpulib", level]);
        let clang = clang.args(["-S", "-emit-llvm", "-o", "-", "tests/library_calls/kernel.cl"]);
        let lowered = same_as_llvm(&clang.succeeds().stdout, "all", true);
        assert_eq!(lowered.contains("@_Z11native_powrDv4_fS_"), is_replaced);
    }
}
