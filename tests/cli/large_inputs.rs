//! Shapes that would take quadratic work or memory, and the limits that end them.

use dxtab_codegen::Loader;
use dxtab_runtime::lower::{Emit, Options, lower};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

/// The output or the messages for a shader in which `%t` is a number and `%c` a condition.
fn lowered(body: &str, rest: &str, emit: Emit) -> Result<String, String> {
    let module = format!(
        r#"target triple = "dxil-pc-shadermodel6.6-compute"
        @out = addrspace(3) global i32 undef
        declare i32 @llvm.dx.thread.id(i32)
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
        %t = call i32 @llvm.dx.thread.id(i32 0)
        %c = icmp eq i32 %t, 0
        {body}
        ret void
        }}
        {rest}"#
    );
    let mut options = Options::default();
    options.emit = emit;
    let lowered = lower(module, &options).map_err(|error| error.to_string())?;
    Ok(lowered.text().unwrap().into())
}

#[track_caller]
fn refused(body: &str, rest: &str, emit: Emit, message: &str) {
    let error = lowered(body, rest, emit).map(drop).unwrap_err();
    assert!(error.contains(message) && error.len() < 2000, "{error}");
}

#[test]
fn a_chain_of_insertions_fills_a_large_array_and_keeps_what_a_link_had() {
    let insert = |n| format!("%v{} = insertvalue [9000 x i32] %v{n}, i32 {n}, {n}", n + 1);
    let body = format!(
        "%v0 = insertvalue [9000 x i32] zeroinitializer, i32 %t, 8999
        {}
        %early = extractvalue [9000 x i32] %v5, 8999
        %late = extractvalue [9000 x i32] %v9000, 8999
        %sum = add i32 %early, %late
        store i32 %sum, ptr addrspace(3) @out",
        lines(9000, insert)
    );
    assert!(lowered(&body, "", Emit::Llvm).unwrap().contains("%sum = add i32 %1, 8999"));
}

#[test]
fn loops_that_nest_by_the_thousand_are_refused() {
    let depth = 6000;
    let body = format!(
        "%a = alloca i32\nstore i32 %t, ptr %a\n{}%x = load i32, ptr %a\n{}",
        lines(depth, |n| format!("br label %h{n}\nh{n}:")),
        lines(depth, |n| format!("br i1 %c, label %h{}, label %e{n}\ne{n}:", depth - 1 - n)),
    );
    refused(&body, "", Emit::Llvm, "nest too deeply");
}

#[test]
fn inlining_counts_the_cases_of_a_switch() {
    let cases = lines(4000, |n| format!("i32 {n}, label %end"));
    let helper = format!(
        "define internal void @helper(i32 %x) {{
        switch i32 %x, label %end [\n{cases}]\nend:\nret void\n}}"
    );
    let calls = lines(4000, |_| "call void @helper(i32 %t)".into());
    refused(&calls, &helper, Emit::DxilText, "inlining would add over");
}

#[test]
#[ignore = "is slow without optimisation"]
fn the_phis_of_many_locals_stop_at_the_limit() {
    let count = 4200;
    let body = format!(
        "{}switch i32 %t, label %end [\n{}]\n{}end:\n{}",
        lines(count, |n| format!("%a{n} = alloca i32")),
        lines(count, |n| format!("i32 {n}, label %case{n}")),
        lines(count, |n| format!("case{n}:\nstore i32 %t, ptr %a{n}\nbr label %end")),
        lines(count, |n| format!("%x{n} = load i32, ptr %a{n}")),
    );
    refused(&body, "", Emit::Llvm, "lowering would add over");
}

#[test]
#[ignore = "is slow without optimisation"]
fn dxil_output_has_a_limit_of_its_own() {
    // The lanes differ, or lowering would compute only one of them.
    let lanes: Vec<_> = (0..1000).map(|lane| format!("i32 {lane}")).collect();
    let body = format!(
        "%one = insertelement <1000 x i32> poison, i32 %t, i32 0
        %all = shufflevector <1000 x i32> %one, <1000 x i32> poison, <1000 x i32> zeroinitializer
        %v0 = xor <1000 x i32> %all, <{}>
        {}
        %x = extractelement <1000 x i32> %v4100, i32 %t
        store i32 %x, ptr addrspace(3) @out",
        lanes.join(", "),
        lines(4100, |n| format!("%v{} = add <1000 x i32> %v{n}, %v0", n + 1))
    );
    refused(&body, "", Emit::Dxil, "limit of 4000000 instructions");
}

fn mistakes(entries: &str) -> Vec<String> {
    let loaded = Loader::new().table("large.toml", format!("format = 1\n{entries}")).load();
    loaded.unwrap_err().diagnostics().iter().map(|mistake| mistake.message.clone()).collect()
}

#[test]
fn tables_have_limits_on_values_and_forms() {
    let values = format!("list = [{}]", "{a=1},".repeat(170_000));
    assert_eq!(mistakes(&values), ["`large.toml` has too many keys and values"]);
    let form =
        |n| format!("[[rule.'dx.own']]\nsig = '(x: [f32; {}]) -> f32'\nlower = 'x[0]'", n + 1);
    assert_eq!(mistakes(&lines(257, form)), ["`dx.own` has more than 256 forms"]);
    let sigs = lines(257, |n| format!("'(x: vector<float, {}>) -> float',", n + 2));
    let builtin = format!("[builtin.__builtin_own]\nlower = 'x[0]'\nsig = [{sigs}]");
    assert_eq!(mistakes(&builtin), ["`__builtin_own` has more than 256 signatures"]);
}

#[test]
fn every_fault_in_a_long_section_is_found_and_the_rest_is_checked() {
    let op = |n| {
        let field = if n % 100 == 7 { "dok" } else { "doc" };
        format!("[op.Op{n}]\nopcode = {}\nsig = '() -> void'\n{field} = ''", n % 299)
    };
    let faults = [7, 107, 207].map(|n| format!("unknown field `dok` of `Op{n}`"));
    let clash = "`Op299` cannot have opcode 0: it is already taken by `Op0`";
    assert_eq!(mistakes(&lines(300, op)), [&faults[..], &[clash.into()]].concat());
}

/// `dxtab_lower.h` promises this much. An overflow ends the whole test program.
#[test]
fn the_deepest_nesting_fits_in_the_promised_stack() {
    let mut ty = String::from("float");
    let mut constant = String::from("float 1.0");
    let mut address = String::from("@from");
    for _ in 0..60 {
        ty = format!("{{ {ty} }}");
        constant = format!("{ty} {{ {constant} }}");
        address = format!("getelementptr (i8, ptr {address}, i32 0)");
    }
    let body = format!("%v = load {ty}, ptr {address}\nstore {ty} %v, ptr addrspace(3) @out");
    let rest = format!("@from = global {constant}");
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    let running = thread.spawn(move || lowered(&body, &rest, Emit::DxilText)).unwrap();
    let output = running.join().unwrap().unwrap();
    assert!(output.contains("store "), "{output}");
}
