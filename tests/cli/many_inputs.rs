//! `dxtab lower --out-dir`

use crate::support::Scratch;

/// `padding` makes an input slow, so that later ones finish before it.
fn module(body: &str, padding: usize) -> String {
    let padding = "; padding\n".repeat(padding);
    format!(
        "target triple = \"dxil-pc-shadermodel6.6-library\"\n{padding}define i32 @f() {{\n  {body}\n}}\n"
    )
}

#[test]
fn bad_files_do_not_stop_the_rest_and_are_reported_in_order() {
    let scratch = Scratch::new();
    let names: Vec<_> = (0..12).map(|at| format!("{at:02}.ll")).collect();
    for (at, name) in names.iter().enumerate().take(11) {
        let body = if at % 3 == 0 { "ret i32 %missing".into() } else { format!("ret i32 {at}") };
        scratch.write(name, module(&body, if at == 0 { 200_000 } else { 0 }));
    }
    let finished =
        scratch.dxtab(["lower", "--out-dir", "out/deep", "-j", "4"]).args(&names).refuses();
    let reported = ["00.ll", "03.ll", "06.ll", "09.ll", "11.ll"]
        .map(|name| finished.stderr.find(name).unwrap());
    assert!(reported.is_sorted(), "{finished}");
    finished.says("lowered 7 of 12 files");
    let written = scratch.list("out/deep");
    assert_eq!(written, ["01.ll", "02.ll", "04.ll", "05.ll", "07.ll", "08.ll", "10.ll"]);
    for name in written {
        let alone = scratch.dxtab(["lower", &name]).succeeds().stdout;
        assert_eq!(scratch.read(format!("out/deep/{name}")), alone);
    }
}

#[test]
fn only_the_last_extension_is_replaced() {
    let scratch = Scratch::new();
    let inputs =
        ["blur.x.ll", "blur.y.txt", "blur"].map(|name| scratch.write(name, module("ret i32 0", 0)));
    assert_eq!(scratch.dxtab(["lower", "--out-dir", "out"]).args(inputs).succeeds().stderr, "");
    assert_eq!(scratch.list("out"), ["blur.ll", "blur.x.ll", "blur.y.ll"]);
}

#[test]
fn arguments_that_would_lose_a_file_are_refused_before_any_work() {
    let scratch = Scratch::new();
    let text = module("ret i32 0 ; mine", 0);
    for name in ["a/same.ll", "b/same.ll", "b/other.ll"] {
        scratch.write(name, &text);
    }
    let usage = |args: &str| scratch.dxtab(["lower"]).args(args.split(' ')).exits(2);
    usage("a/same.ll b/same.ll --out-dir out").says("would both be lowered to");
    usage("b/other.ll a/same.ll --out-dir b/../a").says("would overwrite the input `a/same.ll`");
    usage("a/same.ll b/other.ll").says("--out-dir");
    usage("a/same.ll -o x.ll --out-dir out");
    usage("- --out-dir out").says("no file name");
    assert_eq!(scratch.list("."), ["a", "b"]);
    assert_eq!((scratch.list("a").len(), scratch.read("a/same.ll")), (1, text));
}
