//! Each target's library-call policy: in lowering, in the Rust API and in the C header.

use dxtab_runtime::{LibraryCall, TABLE};

use crate::support::{Program, Scratch, dxtab, program, root};

fn lower(stage: &str, call_attributes: &str, callee: &str) -> Program {
    let module = format!(
        "target triple = \"dxil-pc-shadermodel6.6-{stage}\"
define float @shade(float %x) {{
  %y = call float @cosf(float %x) {call_attributes}
  ret float %y
}}
{callee}"
    );
    dxtab(["lower", "-"]).stdin(module)
}

const DECLARED: &str = "declare float @cosf(float)";
const KEPT: &str = "call float @cosf(float %x)";

#[test]
fn a_declared_c_function_is_an_error_that_suggests_the_intrinsic() {
    let refused = lower("compute", "", DECLARED).refuses();
    refused
        .says("error: `shade` calls the C library function `cosf`")
        .says("<stdin>:3:3")
        .says("`llvm.cos`");
}

#[test]
fn in_a_library_it_is_a_warning_and_the_call_stays() {
    lower("library", "", DECLARED).succeeds().says("warning: `shade` calls").prints(KEPT);
}

#[test]
fn nobuiltin_makes_it_an_ordinary_function_unless_the_call_says_builtin() {
    let marked = format!("{DECLARED} nobuiltin");
    for (call, callee) in [("nobuiltin", DECLARED), ("", &marked)] {
        assert_eq!(lower("compute", call, callee).succeeds().prints(KEPT).stderr, "");
    }
    lower("compute", "builtin", &marked).refuses().says("C library function `cosf`");
}

#[test]
fn a_user_s_own_definition_is_never_replaced() {
    let own = "define float @cosf(float %x) {\n  %y = fmul float %x, 3.0\n  ret float %y\n}";
    let lowered = lower("library", "", own).succeeds();
    assert!(lowered.prints("fmul").stderr.is_empty() && !lowered.stdout.contains("dx.op"));
}

#[test]
fn every_call_is_reported_with_what_can_be_done_about_it() {
    let module = "target triple = \"dxil-pc-shadermodel6.6-compute\"
define double @main(ptr %p, double %x) {
  call i32 (ptr, ...) @printf(ptr %p, i32 1)
  call ptr @memcpy(ptr %p, ptr %p, i32 4)
  call i32 @abs(i32 -1)
  %y = call double @sin(double %x)
  ret double %y
}
declare i32 @printf(ptr, ...)
declare ptr @memcpy(ptr, ptr, i32)
declare i32 @abs(...)
declare double @sin(double)
declare void @never_called(ptr)
declare ptr @malloc(i32)";
    let refused = dxtab(["lower", "-"]).stdin(module).refuses();
    refused
        .says("`printf` of <stdio.h>")
        .says("`llvm.memcpy`")
        .says("`llvm.abs`")
        .says("not for f64");
    assert!(!refused.stderr.contains("malloc"));
}

#[test]
fn an_extension_adds_to_a_policy_and_may_not_repeat_it() {
    let check = |entry: &str| {
        dxtab(["check", "--extend", "-"]).stdin(format!("format = 1\n[target.{entry}"))
    };
    check("dxil.missing.\"time.h\"]\nfunctions = [\"clock\"]").succeeds();
    for (entry, message) in [
        ("dxil.missing.\"x.h\"]\nfunctions = [\"cosf\"]", "`cosf` is defined twice"),
        ("dxil.missing.\"x.h\"]\ninstead = { my_cos = \"coss\" }", "unknown intrinsic `coss`"),
        ("dxil.missing.\"*/\"]\nfunctions = [\"a\"]", "cannot name a header"),
        ("DXIL]", "write `dxil`"),
        ("amdgcn.native]\nboth = { split = [\"sin\", \"coss\"] }", "did you mean `cos`?"),
        ("amdgcn.native]\nboth = { split = [\"sin\", \"powr\"] }", "differ in their `operands`"),
        ("amdgcn.native]\nnone = {}", "exactly one of `call` and `split`"),
        ("amdgcn.native]\nf = { call = \"g\", operands = 0 }", "1 to 4 operands"),
    ] {
        check(entry).refuses().says(message);
    }
}

#[test]
fn the_query_knows_targets_widths_and_overloads() {
    for target in ["dxil", "dxilv1.3-pc-shadermodel6.3-library", "dxil-pc-shadermodel6.6-compute"] {
        for symbol in ["fmax", "fmaxf", "fmaxl"] {
            let answer = TABLE.library_call(target, symbol);
            assert!(matches!(
                answer,
                LibraryCall::Missing { header: "math.h", intrinsic: Some("maxnum"), .. }
            ));
        }
        // `erf` and `modf` end in a suffix by chance.
        assert!(matches!(
            TABLE.library_call(target, "erf"),
            LibraryCall::Missing { intrinsic: None, .. }
        ));
        for symbol in ["er", "cosff", "strlenf", "_Z3cosf", ""] {
            assert_eq!(TABLE.library_call(target, symbol), LibraryCall::Unknown, "{symbol}");
        }
    }
    assert_eq!(
        TABLE.library_call("amdgcn-amd-amdhsa", "_Z10native_cosDv4_f"),
        LibraryCall::Available
    );
    for (target, symbol) in
        [("amdgcn", "cos"), ("amdgcn", "_Z4coshf"), ("dxilate", "cosf"), ("", "cosf")]
    {
        assert_eq!(TABLE.library_call(target, symbol), LibraryCall::Unknown, "{target} {symbol}");
    }
}

/// A symbol for each function that some target's policy names.
fn symbols_in_policies() -> Vec<String> {
    let model = dxtab(["emit", "json"]).succeeds().json();
    let mut symbols = Vec::new();
    for policy in model["targets"].as_array().unwrap() {
        for header in policy["missing"].as_array().unwrap() {
            for stem in header["functions"].as_object().unwrap().keys() {
                symbols.push(stem.clone());
                for suffix in header["suffixes"].as_array().unwrap() {
                    symbols.push(format!("{stem}{}", suffix.as_str().unwrap()));
                }
            }
        }
        for form in policy["native"].as_array().unwrap() {
            for name in [form["function"].as_str(), form["call"].as_str()].into_iter().flatten() {
                symbols.push(format!("_Z{}{name}f", name.len()));
            }
        }
    }
    symbols
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn the_c_header_gives_the_same_answers() {
    let others = ["", "cosff", "zzz", "_Z3cos", "_Z03cosf", "_Z4coshf"].map(String::from);
    let mut questions = String::new();
    let mut expected = String::new();
    for symbol in symbols_in_policies().into_iter().chain(others) {
        for target in ["dxil", "dxilv1.6-pc-shadermodel6.6-compute", "amdgcn--", "dxilv", "x86_64"]
        {
            questions += &format!("{target}\n{symbol}\n");
            expected += &match TABLE.library_call(target, &symbol) {
                LibraryCall::Available => "available\n".into(),
                LibraryCall::Missing { header, intrinsic, .. } => {
                    format!("{header} {}\n", intrinsic.unwrap_or("-"))
                }
                _ => "unknown\n".into(),
            };
        }
    }
    let scratch = Scratch::new();
    let source = root().join("tests/library_calls/ask.c");
    let binary = scratch.path("ask");
    let compiler = std::env::var_os("CC").unwrap_or("cc".into());
    program(compiler)
        .args(["-std=c99", "-Iruntime/include", "-o"])
        .args([&binary, &source])
        .succeeds();
    assert_eq!(program(binary).stdin(questions).succeeds().stdout.replace('\r', ""), expected);
}

const KERNEL: &str = "target triple = \"amdgcn-amd-amdhsa\"
define <4 x float> @kernel(<4 x float> %x) {
  %a = tail call fast <4 x float> @_Z3cosDv4_f(<4 x float> %x)
  %b = call <4 x float> @_Z3sinDv4_f(<4 x float> %a)
  %c = call <4 x float> @llvm.sin.v4f32(<4 x float> %b)
  %unused = fneg <4 x float> %c
  ret <4 x float> %c
}
declare <4 x float> @_Z3cosDv4_f(<4 x float>)
declare <4 x float> @_Z3sinDv4_f(<4 x float>)
declare <4 x float> @llvm.sin.v4f32(<4 x float>)
";

#[test]
fn amdgcn_gets_the_named_native_forms_and_nothing_else() {
    let lowered =
        dxtab(["lower", "-", "--use-native", "cos,tan", "--prelink"]).stdin(KERNEL).succeeds();
    lowered.prints("%a = tail call fast <4 x float> @_Z10native_cosDv4_f(");
    lowered
        .prints("call <4 x float> @_Z3sinDv4_f(")
        .prints("call <4 x float> @llvm.sin")
        .prints("fneg");
    for flags in [&[][..], &["--use-native", "all"]] {
        assert!(
            !dxtab(["lower", "-"]).args(flags).stdin(KERNEL).succeeds().stdout.contains("native")
        );
    }
}

#[test]
fn a_native_form_does_not_come_to_call_itself() {
    let module = KERNEL.replace("@kernel", "@_Z10native_cosDv4_f");
    dxtab(["lower", "-", "--use-native", "all"])
        .stdin(module)
        .succeeds()
        .prints("fast <4 x float> @_Z3cosDv4_f(");
}

#[test]
fn native_forms_are_refused_where_they_make_no_sense() {
    dxtab(["lower", "-", "--use-native", "cosh"])
        .stdin(KERNEL)
        .refuses()
        .says("`cosh` has no native form");
    dxtab(["lower", "-", "--emit", "dxil-text"])
        .stdin(KERNEL)
        .refuses()
        .says("cannot be written as DXIL");
    dxtab(["lower", "-", "--prelink"]).exits(2).says("--use-native");
    lower("library", "", DECLARED).args(["--use-native", "all"]).refuses().says("are for `amdgcn`");
}
