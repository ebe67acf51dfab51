//! Random programs that use memory and buffers in every way give the same results in `lli`
//! before and after lowering.

mod cases;
mod program;
mod types;

use std::fmt::Write;

use crate::support::random::Random;
use crate::support::{Scratch, dxtab, lli};

/// Set `DXTAB_MEMORY_MODULES` for a longer search.
const MODULES: u64 = 6;
const FUNCTIONS: usize = 20;

#[test]
#[ignore = "needs lli-22"]
fn lowering_keeps_what_programs_compute() {
    let modules = std::env::var("DXTAB_MEMORY_MODULES").map_or(MODULES, |n| n.parse().unwrap());
    for seed in 0..modules {
        let module = program::module(&mut Random(seed), FUNCTIONS);
        // Before 6.3, a buffer moves 64 bits as two words.
        let triple = format!("dxil-pc-shadermodel6.{}-compute", 2 + seed % 2);
        let lowered = dxtab(["lower", "-", "--triple", &triple]).stdin(&module).succeeds().stdout;
        for line in
            lowered.lines().filter(|line| line.contains("alloca") || line.contains(" global "))
        {
            let ty = line.split(['[', ']']).nth(1).unwrap_or(line);
            assert!(!ty.contains(['<', '{']) && !ty.contains("i8"), "seed {seed} leaves {line}");
        }
        let before = run(&with_intrinsics(&module));
        let after = run(&with_ops(&lowered));
        assert_eq!(before.lines().count(), FUNCTIONS * INPUTS.len());
        if let Some(wrong) = before.lines().zip(after.lines()).position(|(a, b)| a != b) {
            let name = format!("@f{}(", wrong / INPUTS.len());
            let function = module.split("\n\n").find(|text| text.contains(&name)).unwrap();
            panic!(
                "seed {seed}, input {:?}: the result differs for\n{function}",
                INPUTS[wrong % INPUTS.len()]
            );
        }
    }
}

const INPUTS: [(u32, u32); 4] = [(0, 0), (1, 7), (0x1234_5677, 2), (0x7FFF_FFFE, 0x0BAD_F00D)];

/// Runs each function on each input, on the host, whose sizes are those of LLVM 21's DXIL.
fn run(module: &str) -> String {
    let lines = module.lines().filter(|line| !line.starts_with("target "));
    let mut text = lines.collect::<Vec<_>>().join("\n") + "\n" + BUFFERS + "define i32 @main() {\n";
    for function in 0..FUNCTIONS {
        for (index, (a, b)) in INPUTS.iter().enumerate() {
            let result = format!("%r{function}.{index}");
            writeln!(text, "  {result} = call i32 @f{function}(i32 {a}, i32 {b})").unwrap();
            writeln!(text, "  call i32 (ptr, ...) @printf(ptr @format, i32 {result})").unwrap();
        }
    }
    let scratch = Scratch::new();
    let path = scratch.write("program.ll", text + "  ret i32 0\n}\n");
    lli().arg("-O0").arg(path).succeeds().stdout
}

/// Each register has four elements, 4096 bytes apart.
const BUFFERS: &str = r#"
@buffers = global [1048576 x i8] zeroinitializer, align 64
@format = constant [4 x i8] c"%x\0A\00"
declare i32 @printf(ptr, ...)
define ptr @element(i32 %register, i32 %index) {
  %p = getelementptr [4 x [4096 x i8]], ptr @buffers, i32 %register, i32 %index
  ret ptr %p
}
"#;

/// The input, with a handle as its register and a resource as plain memory.
fn with_intrinsics(module: &str) -> String {
    let mut text = String::new();
    for line in module.lines() {
        let mut line = line.replace("@llvm.dx.resource.", "@");
        while let Some(start) = line.find("target(\"dx") {
            let end = start + line[start..].find(')').unwrap();
            line.replace_range(start..=end, "i32");
        }
        text += &match line.strip_prefix("declare ") {
            Some(head) if head.contains("@handle") => {
                format!("define {head} {{\n  ret i32 %1\n}}\n")
            }
            Some(head) if head.contains("@getpointer") => {
                format!(
                    "define {head} {{\n  %p = call ptr @element(i32 %0, i32 %1)\n  ret ptr %p\n}}\n"
                )
            }
            _ => line + "\n",
        };
    }
    text
}

/// The output, with a body for each op.
fn with_ops(lowered: &str) -> String {
    let mut text = String::new();
    for line in lowered.lines() {
        let Some((head, name)) = line
            .strip_prefix("declare ")
            .and_then(|head| Some((head, head.split_once("@dx.op.")?.1)))
        else {
            writeln!(text, "{line}").unwrap();
            continue;
        };
        let (head, result) = (&head[..=head.rfind(')').unwrap()], head.split(' ').next().unwrap());
        let name = name.split('(').next().unwrap();
        let (class, suffix) = name.split_once('.').unwrap_or((name, ""));
        let ty = match suffix {
            "f16" => "half",
            "f32" => "float",
            "f64" => "double",
            integer => integer,
        };
        writeln!(text, "define {head} {{\nentry:\n{}\n}}", op_body(class, ty, result)).unwrap();
    }
    text
}

fn op_body(class: &str, ty: &str, result: &str) -> String {
    let address = |index: u32, offset: &str| {
        format!(
            "%h = extractvalue %dx.types.Handle %1, 0\n%register = ptrtoint ptr %h to i32\n\
             %element = call ptr @element(i32 %register, i32 %{index})\n\
             %p = getelementptr i8, ptr %element, i32 {offset}\n"
        )
    };
    let lanes = |each: &dyn Fn(u32) -> String| {
        (0..4).map(|i| format!("%p{i} = getelementptr {ty}, ptr %p, i32 {i}\n%old{i} = load {ty}, ptr %p{i}, align 1\n{}\n", each(i))).collect::<String>()
    };
    let offset = if class.starts_with("raw") { "%3" } else { "0" };
    match class {
        "createHandle" => format!(
            "%p = inttoptr i32 %3 to ptr\n%h = insertvalue {result} poison, ptr %p, 0\nret {result} %h"
        ),
        "rawBufferLoad" | "bufferLoad" => {
            let before =
                |i: u32| i.checked_sub(1).map_or("zeroinitializer".into(), |i| format!("%r{i}"));
            let each = |i| format!("%r{i} = insertvalue {result} {}, {ty} %old{i}, {i}", before(i));
            format!("{}{}ret {result} %r3", address(2, offset), lanes(&each))
        }
        "rawBufferStore" | "bufferStore" => {
            let each = |i: u32| {
                format!(
                    "%m{i} = lshr i8 %8, {i}\n%on{i} = trunc i8 %m{i} to i1\n\
                     %new{i} = select i1 %on{i}, {ty} %{}, {ty} %old{i}\nstore {ty} %new{i}, ptr %p{i}, align 1",
                    4 + i
                )
            };
            format!("{}{}ret void", address(2, offset), lanes(&each))
        }
        "atomicBinOp" => {
            address(3, "%4")
                + "%old = load i32, ptr %p, align 1\n%and = and i32 %old, %6\n%or = or i32 %old, %6\n\
                   %isand = icmp eq i32 %2, 1\n%new = select i1 %isand, i32 %and, i32 %or\n\
                   store i32 %new, ptr %p, align 1\nret i32 %old"
        }
        "makeDouble" => "%a = insertelement <2 x i32> poison, i32 %1, i32 0\n\
                         %b = insertelement <2 x i32> %a, i32 %2, i32 1\n\
                         %d = bitcast <2 x i32> %b to double\nret double %d"
            .into(),
        "splitDouble" => format!(
            "%p = alloca double\nstore double %1, ptr %p\n%r = load {result}, ptr %p\nret {result} %r"
        ),
        "binaryWithTwoOuts" => format!(
            "%a = zext i32 %1 to i64\n%b = zext i32 %2 to i64\n%product = mul i64 %a, %b\n\
             %shifted = lshr i64 %product, 32\n%high = trunc i64 %shifted to i32\n\
             %low = trunc i64 %product to i32\n%first = insertvalue {result} poison, i32 %high, 0\n\
             %both = insertvalue {result} %first, i32 %low, 1\nret {result} %both"
        ),
        _ => panic!("no stand-in for {class}"),
    }
}
