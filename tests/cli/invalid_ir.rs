//! Input that is not valid IR, or is past a limit, gets a short error at its place.

use dxtab_runtime::lower::{Options, lower, reprint};

use crate::support::read;

const TRIPLE: &str = "target triple = \"dxil-pc-shadermodel6.6-library\"";

/// Asserts that the first error is on the line of `module` that ends in `; here`, or on its
/// only line, and that it says `message`.
#[track_caller]
fn check(module: &str, message: &str) {
    let error = lower(format!("{TRIPLE}\n{module}\n"), &Options::default()).expect_err(message);
    let first = &error.diagnostics()[0];
    assert!(first.message.contains(message), "{error}");
    let marked = module.lines().position(|line| line.ends_with("; here")).unwrap_or(0);
    assert_eq!(first.labels[0].line as usize, marked + 2, "{error}");
    assert!(first.to_string().len() + first.labels[0].excerpt.len() < 2000);
}

#[track_caller]
fn check_instruction(instruction: &str, message: &str) {
    let header = "define void @f(i32 %i, float %x, ptr %p, <2 x i32> %v, { i32 } %s) {";
    check(&format!("{header}\n{instruction} ; here\nret void\n}}"), message);
}

#[test]
fn names() {
    check_instruction("%a = add i32 %b, 1", "`%b` is not defined");
    check_instruction("%i = add i32 1, 1", "`%i` is defined twice");
    check_instruction("%0 = add i32 1, 1", "`%0` is defined twice");
    check_instruction("%a = store i32 1, ptr %p", "no result to name");
    check_instruction("call void @g()", "`@g` is not defined");
    check_instruction("%a = alloca %t", "the type `%t` is not defined");
    check_instruction("store i32 1, ptr %p, !tbaa !4", "`!4` is not defined");
    check("@a = global i32 0\n@a = global i32 1 ; here", "`@a` is defined twice");
    check("%t = type { i32 }\n%t = type { i8 } ; here", "defined twice");
    check("%a = type { %b }\n%b = type { [2 x %a] } ; here", "`%a` contains itself");
    check("@a = alias i32, ptr @b\n@b = alias i32, ptr @a", "leads into a cycle");
    check("@a = alias i32, getelementptr (i8, ptr @a, i32 4)", "leads into a cycle");
    check("declare void @f() #0\nattributes #0 = { align(none) } ; here", "expected a number");
    check("!0 = !{}\n!0 = !{} ; here", "`!0` is defined twice");
    check(
        "@p = global ptr @q\n@q = addrspace(3) global i32 0",
        "is a `ptr addrspace(3)`, not a `ptr`",
    );
}

#[test]
fn syntax() {
    check_instruction("%a = frobnicate i32 %i", "expected an instruction, found `frobnicate`");
    check_instruction("%a = icmp olt i32 %i, 1", "expected a comparison");
    check_instruction("%a = load i32, ptr %p, align 3", "power of two");
    check("define void @f() {\n%a = add i32 1, 1\n} ; here", "ends without `ret`");
    check("define void @f() {\nret void ; here", "the file ends");
    check("@s = constant [1 x i8] c\"a", "this string has no end");
    check("declare void @f()\nnot an attribute ; here", "found `not`");
    check("^0 = module: (path: \"a\"", "the file ends");
    check_instruction("invoke void @f() to label %a unwind label %b", "DXIL has no exceptions");
    check_instruction("%a = alloca <vscale x 4 x i32>", "DXIL has no scalable vectors");
    check("target datalayout = \"e-i32:24\"", "`i32:24` is not valid");
}

#[test]
fn comments_and_strings_define_nothing() {
    let module = r#"
        @text = constant [16 x i8] c"} attributes #0 "
        @pair = global %Pair zeroinitializer
        declare void @"\66"() #0
        @pointer = global ptr @f
        /*
        %Pair = type { i8 }
        attributes #0 = { cold } */
        %Pair = type { i32, i32 }
        attributes #0 = { nounwind } ; was { noinline } attributes #0 = { noreturn }"#;
    let printed = reprint(module, &Options::default()).unwrap();
    for line in ["%Pair = type { i32, i32 }", "declare void @f() #0", "#0 = { nounwind }"] {
        assert!(printed.text().unwrap().contains(line), "{line}");
    }
    check(
        "declare void @f() #0\nattributes #0 = { cold } ; here\nattributes #0 = { hot }",
        "twice",
    );
}

#[test]
fn an_unknown_intrinsic_is_not_blamed_on_its_handle() {
    let handle = "target(\"dx.RawBuffer\", i8, 1, 0)";
    let module = format!(
        "declare {handle} @llvm.dx.new.handle()
        define void @f() {{
        %h = call {handle} @llvm.dx.new.handle() ; here
        ret void
        }}"
    );
    check(&module, "no rule");
}

#[test]
fn constants() {
    check("@a = global float 1", "not a constant of type `float`");
    check("@a = global float 1.0e50", "not a constant of type `float`");
    check("@a = global i32 null", "not a constant of type `i32`");
    check("@a = global [2 x i32] [i32 1]", "not a constant of type `[2 x i32]`");
    check("@a = global <2 x i32> splat (i8 1)", "not a constant of type `<2 x i32>`");
    check("@a = global [2 x i8] c\"abc\"", "not a constant of type `[2 x i8]`");
    check("@a = global ptr getelementptr ({ i8 }, ptr @a, i32 0, i32 1)", "names no member");
}

#[test]
fn operand_types() {
    check_instruction("%a = add i32 %x, 1", "`%x` has type `float`, but is used as `i32`");
    check_instruction("%a = add float %x, %x", "`add` cannot take (float, float)");
    check_instruction("%a = fadd nsw float %x, %x", "`nsw` is not valid");
    check_instruction("%a = zext i32 %i to i16", "`zext` cannot take (i32) to give `i16`");
    check_instruction("%a = bitcast <2 x i32> %v to i32", "`bitcast` cannot take");
    check_instruction("%a = select i32 %i, i32 1, i32 2", "`select` cannot take");
    check_instruction("%a = extractelement i32 %i, i32 0", "`extractelement` cannot take");
    check_instruction("%a = insertelement <2 x i32> %v, float %x, i32 0", "cannot take");
    check_instruction(
        "%a = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>",
        "cannot take",
    );
    check_instruction("%a = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v", "cannot take");
    check_instruction("%a = extractvalue { i32 } %s, 1", "has no member 1");
    check_instruction("%a = insertvalue { i32 } %s, float %x, 0", "`insertvalue` cannot take");
    check_instruction("%a = getelementptr { i32 }, ptr %p, i32 0, i32 %i", "names no member");
    check_instruction("%a = getelementptr i32, ptr %p, float %x", "`getelementptr` cannot take");
    check_instruction("%a = load i32, i32 %i", "`load` cannot take");
    check_instruction("%a = call label %p()", "label");
    check("define i32 @f() {\nret void ; here\n}", "returns `void` from a `i32` function");
    check(
        "declare float @llvm.sin.f32(float)\ndefine void @f() {\ncall float @llvm.sin.f32(i32 1) ; here\nret void\n}",
        "its callee is `float (float)`",
    );
}

#[test]
fn control_flow() {
    let diamond = |end: &str| {
        let start = "define i32 @f(i1 %c) {\nentry:\nbr i1 %c, label %a, label %b";
        format!("{start}\na:\n%x = add i32 1, 2\nbr label %b\nb:\n{end} ; here\nret i32 0\n}}")
    };
    check_instruction("%a = add i32 %a, 1", "`%a` is used before its definition");
    check(&diamond("%y = add i32 %x, 1"), "`%x` is not defined on every path");
    check(&diamond("%y = phi i32 [ %x, %entry ], [ 0, %a ]"), "`%x` is not defined on every path");
    check(&diamond("%y = phi i32 [ %x, %a ]"), "one value for each branch");
    check(&diamond("%z = add i32 1, 1\n%y = phi i32 [ 0, %entry ], [ 0, %a ]"), "comes before all");
    check(&diamond("br label %entry d:"), "first block");
    check_instruction("br i32 %i, label %a, label %a a:", "`br` cannot take");
    check_instruction(
        "switch i32 %i, label %a [ i32 1, label %a i32 1, label %a ] a:",
        "different integer",
    );
}

#[test]
fn nesting_limits() {
    const DEEP: usize = 100_000;
    let nested = "nested deeper than the limit of 64";
    check(&format!("@a = external global {}i8{}", "[1 x ".repeat(DEEP), "]".repeat(DEEP)), nested);
    check(&format!("@a = global i8 {}", "add (i8 ".repeat(DEEP)), nested);
    check(&format!("!0 = {}", "!{".repeat(DEEP)), nested);
    check(&format!("@a = external global i8 {}", "()".repeat(DEEP)), nested);
    let chain: String = (1..=65).map(|n| format!("%t{n} = type {{ %t{} }}\n", n - 1)).collect();
    check(&format!("%t0 = type {{}}\n{} ; here", chain.trim_end()), nested);
}

#[test]
fn size_limits() {
    check("@a = external global <4097 x i8>", "outside the limit of 1 to 4096");
    check("@a = external global i129", "from 1 to 128 bits");
    check("@a = global [4294967296 x [4294967296 x i64]] zeroinitializer", "limit of 16 MiB");
    check_instruction("%a = alloca i32, i32 5000000", "limit of 16 MiB");
    check_instruction(
        "%a = insertvalue [70000 x i32] poison, i32 %i, 0",
        "more scalars than the limit",
    );
}

#[test]
fn growth_limit() {
    let add = |n| {
        format!("%v{n} = fadd <4096 x float> %v, %v{}\n", if n == 3905 { " ; here" } else { "" })
    };
    let body: String = (0..5000).map(add).collect();
    check(
        &format!("define void @f(<4096 x float> %v) {{\n{body}ret void\n}}"),
        "limit of 16000000 instructions",
    );
}

#[test]
fn the_search_for_a_register_s_value_stays_out_of_calls() {
    let call = |n: usize| {
        format!(
            "%v{} = call i32 (...) @many({})\n",
            n + 1,
            vec![format!("i32 %v{n}"); 999].join(", ")
        )
    };
    let calls = String::from_iter((0..4).map(call));
    let handle = "target(\"dx.RawBuffer\", i8, 1, 0)";
    let module = format!(
        "define void @f(i32 %v0) {{
        {calls}%h = call {handle} @llvm.dx.resource.handlefrombinding(i32 0, i32 %v4, i32 1, i32 0, ptr null) ; here
        %at = call ptr @llvm.dx.resource.getpointer({handle} %h, i32 0)
        store i32 0, ptr %at
        ret void
        }}
        declare i32 @many(...)
        declare {handle} @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
        declare ptr @llvm.dx.resource.getpointer({handle}, i32)"
    );
    check(&module, "constant");
}

#[test]
fn messages_are_few_and_short() {
    let name = "x".repeat(1 << 20);
    check_instruction(&format!("%a = add i32 %{name}, 1"), "is not defined");
    let calls = "call void @llvm.unheard.of()\n".repeat(1000);
    let module = format!("{TRIPLE}\ndefine void @{name}() {{\n{calls}ret void\n}}");
    let error = lower(module, &Options::default()).unwrap_err();
    assert_eq!(error.diagnostics().len(), 201);
    assert_eq!(error.diagnostics()[200].message, "only the first 200 errors are shown");
    assert!(error.to_string().len() < 200 * 1000);
}

#[test]
fn a_missing_or_foreign_triple_is_explained() {
    let message = lower("@a = global i32 0", &Options::default()).unwrap_err().to_string();
    assert!(message.contains("has no target triple") && message.contains("--triple"), "{message}");
    let message =
        lower("target triple = \"x86_64-pc-linux\"", &Options::default()).unwrap_err().to_string();
    assert!(message.starts_with("<input>:1:18: error: the triple `x86_64-pc-linux`"), "{message}");
}

#[test]
fn a_module_that_is_cut_short_or_lacks_a_word_is_refused_or_still_valid() {
    let text = read("tests/ir/syntax.ll");
    let gaps: Vec<_> = text.match_indices([' ', '\n']).map(|(at, _)| at).collect();
    for word in gaps.windows(2) {
        let lacking = [&text[..word[0]], &text[word[1]..]].concat();
        for damaged in [&text[..word[0]], &lacking] {
            match reprint(damaged, &Options::default()) {
                Ok(printed) => drop(reprint(printed.output, &Options::default()).expect(damaged)),
                Err(error) => assert!(!error.diagnostics()[0].labels.is_empty(), "{error}"),
            }
        }
    }
}
