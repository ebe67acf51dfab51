//! Each file in `tests/values` has a function `f`, and comments such as `; f(1, 2) = 3` that say
//! what it gives. Its lowering must give that in `lli`.

use std::fmt::Write;

use super::{BUFFERS, with_ops};
use crate::support::{Scratch, dxtab, files_in, lli};

#[test]
#[ignore = "needs lli-22"]
fn each_case_gives_its_values() {
    for path in files_in("tests/values", "ll") {
        let source = std::fs::read_to_string(&path).unwrap();
        let mut calls = Vec::new();
        for line in source.lines().filter_map(|line| line.strip_prefix("; f(")) {
            let (args, result) = line.split_once(") = ").unwrap();
            let (first, second) = args.split_once(", ").unwrap();
            calls.push([first, second, result].map(|number| number.parse::<u32>().unwrap()));
        }
        assert!(!calls.is_empty(), "{} states no value", path.display());

        let expected: Vec<u32> = calls.iter().map(|&[_, _, result]| result).collect();
        assert_eq!(results(&source, &calls), expected, "{}", path.display());
    }
}

#[test]
#[ignore = "needs lli-22"]
fn a_pointer_may_be_one_of_a_thousand_tables() {
    let mut source = String::from("target triple = \"dxil-pc-shadermodel6.6-compute\"\n");
    let mut body = String::from("%table0 = getelementptr i8, ptr @table0, i32 0\n");
    for table in 0..1000 {
        let second = table * 3;
        writeln!(source, "@table{table} = constant [2 x i32] [i32 {table}, i32 {second}]").unwrap();
    }
    for table in 1..1000 {
        let earlier = table - 1;
        writeln!(body, "%is{table} = icmp eq i32 %which, {table}").unwrap();
        writeln!(
            body,
            "%table{table} = select i1 %is{table}, ptr @table{table}, ptr %table{earlier}"
        )
        .unwrap();
    }
    let load = "%p = getelementptr i32, ptr %table999, i32 %at\n%x = load i32, ptr %p\nret i32 %x";
    writeln!(source, "define i32 @f(i32 %which, i32 %at) {{\n{body}{load}\n}}").unwrap();

    let lowered = dxtab(["lower", "-"]).stdin(&source).succeeds().stdout;
    assert!(!lowered.contains("ptr %table"), "a select of pointers is left");
    assert_eq!(results(&source, &[[0, 1, 0], [300, 0, 0], [999, 1, 0]]), [0, 300, 2997]);
}

/// What the lowered `f` gives for the first two numbers of each call.
fn results(source: &str, calls: &[[u32; 3]]) -> Vec<u32> {
    let lowered = dxtab(["lower", "-"]).stdin(source).succeeds().stdout;
    let module = with_ops(&lowered);
    let lines = module.lines().filter(|line| !line.starts_with("target "));
    let mut text = lines.collect::<Vec<_>>().join("\n") + "\n" + BUFFERS + "define i32 @main() {\n";
    for (index, [first, second, _]) in calls.iter().enumerate() {
        writeln!(text, "  %r{index} = call i32 @f(i32 {first}, i32 {second})").unwrap();
        writeln!(text, "  call i32 (ptr, ...) @printf(ptr @format, i32 %r{index})").unwrap();
    }
    let scratch = Scratch::new();
    let path = scratch.write("program.ll", text + "  ret i32 0\n}\n");
    let printed = lli().arg("-O0").arg(path).succeeds().stdout;
    printed.lines().map(|line| u32::from_str_radix(line, 16).unwrap()).collect()
}
