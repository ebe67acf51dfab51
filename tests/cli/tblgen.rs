//! The outputs for LLVM and clang, `dxtab tblgen`, and dependency files.

use crate::support::{Scratch, dxtab, read};

const NOP: &str = "format = 1\n[op.Nop]\nopcode = 1000\nsig = \"() -> void\"\n";

#[test]
fn takes_the_flags_of_llvms_build() {
    for dashes in ["-", "--"] {
        let scratch = Scratch::new();
        scratch.write("t.toml", read("tests/tablegen/ops.toml"));
        let line = "-gen-dxil-operation -I a -Ib -I=c -D X -DY -long-string-literals=0 \
                    -no-warn-on-unused-template-args -omit-comments t.toml -write-if-changed \
                    -o out.inc -d=out.d";
        let words = line.split(' ').map(|word| match word.strip_prefix('-') {
            Some(flag) => format!("{dashes}{flag}"),
            None => word.into(),
        });
        scratch.dxtab(["tblgen"]).args(words).succeeds();
        assert_eq!(scratch.read("out.inc"), read("tests/tablegen/ops.inc"));
        assert_eq!(scratch.read("out.d"), "out.inc: t.toml\n");
    }
}

#[test]
fn bad_usage_is_explained() {
    let tblgen = |flags: &[&str]| dxtab(["tblgen", "ops.toml"]).args(flags).exits(2);
    for flags in [&["-gen-instr-info"][..], &[], &["-gen-clang-builtins", "-gen-dxil-operation"]] {
        tblgen(flags).says("-gen-dxil-operation").says("-gen-clang-builtins");
    }
    tblgen(&["-gen-dxil-operation", "-d", "never.d"]).says("`-o");
    dxtab(["tblgen", "-gen-dxil-operation", "tests/tablegen/ops.td"])
        .refuses()
        .says("dxtab import");
}

#[test]
fn depfiles_name_every_output_and_table() {
    let scratch = Scratch::new();
    scratch.write("a b#$.toml", NOP);
    let table = ["--table", "a b#$.toml", "--depfile", "out.d"];
    scratch.dxtab(["emit", "json", "-o", "o ut"]).args(table).succeeds();
    assert_eq!(scratch.read("out.d"), "o\\ ut: a\\ b\\#$$.toml\n");
    scratch.dxtab(["gen", "--out-dir", "out"]).args(table).succeeds();
    let rule = scratch.read("out.d");
    assert!(rule.ends_with(": a\\ b\\#$$.toml\n"), "{rule}");
    assert!(scratch.list("out").iter().all(|file| rule.contains(file)), "{rule}");
}

#[test]
fn a_depfile_replaces_neither_input_nor_output() {
    let scratch = Scratch::new();
    scratch.write("t.toml", NOP);
    for depfile in ["t.toml", "out"] {
        scratch.dxtab(["emit", "json", "--table", "t.toml", "-o", "out", "-d", depfile]).exits(2);
    }
    assert_eq!((scratch.list(""), scratch.read("t.toml")), (vec!["t.toml".into()], NOP.into()));
}

#[test]
fn llvm_gets_its_names_and_dxcs_facts() {
    let inc = dxtab(["emit", "llvm-ops"]).succeeds();
    inc.prints("DXIL_OPCODE(31, CountBits)")
        .prints("DXIL_OP_ATTRIBUTES(dxil::OpCode::Barrier, 1, 0, true, false, false, false)")
        .prints("(dxil::OpCode::Dot2AddHalf, dxil::OpParamType::OverloadTy, ");
    assert!(!inc.stdout.contains("Intrinsic::ctpop"), "LLVM lowers it by hand");
}

#[test]
fn an_extension_can_give_llvm_an_op() {
    let emit = |table: String| dxtab(["emit", "llvm-ops", "--extend", "-"]).stdin(table).succeeds();
    assert!(!emit(NOP.into()).stdout.contains("Nop"));
    emit(format!("{NOP}[llvm]\nops = [\"Nop\"]")).prints("DXIL_OPCODE(1000, Nop)");
}

const MEDIAN: &str = r#"
format = 1
[op.Median]
opcode = 1000
sig = "(a: T, b: T, c: T) -> T"
overloads.T = ["f16", "f32"]
memory = "none"
from = "dx.median"
"#;

#[test]
fn naming_an_op_brings_its_rows_unless_they_are_listed() {
    let has_row = |lists: &str| {
        let emit = dxtab(["emit", "llvm-ops", "--extend", "-"]);
        let inc = emit.stdin(format!("{MEDIAN}[llvm]\n{lists}")).succeeds().stdout;
        inc.contains("Intrinsic::dx_median")
    };
    assert!(has_row("ops = [\"Median\"]"));
    assert!(!has_row("ops = [\"Median\"]\nintrinsics = []"));
}

#[test]
fn a_flag_chooses_the_release_of_llvm() {
    for (flags, ops, rows) in
        [(&[][..], 70, 59), (&["--llvm", "22"], 70, 59), (&["--llvm", "23"], 93, 91)]
    {
        let inc = dxtab(["emit", "llvm-ops"]).args(flags).succeeds().stdout;
        let count = |start: &str| inc.lines().filter(|line| line.starts_with(start)).count();
        assert_eq!((count("DXIL_OPCODE("), count("DXIL_OP_INTRINSIC(")), (ops, rows));
    }
    dxtab(["tblgen", "-gen-dxil-operation", "-llvm=23", "ops.toml"]).succeeds().prints("QuadOp");
    dxtab(["emit", "llvm-ops", "--llvm", "20"]).exits(2);
}

#[test]
fn an_intrinsic_is_declared_as_its_rule_implies_or_as_stated() {
    let emit = |rest: &str| {
        let command = dxtab(["tblgen", "-gen-llvm-intrinsics", "-"]);
        command.stdin(format!("{MEDIAN}{rest}")).succeeds()
    };
    emit("").prints("def int_dx_median\n").prints(
        "<[llvm_anyfloat_ty], [LLVMMatchType<0>, LLVMMatchType<0>, LLVMMatchType<0>], [IntrNoMem]>",
    );
    emit("[llvm.intrinsic.'dx.median']\nresults = ['shape(T0, i1)']\noperands = ['any']")
        .prints("<[LLVMScalarOrSameVectorWidth<0, llvm_i1_ty>], [llvm_any_ty], []>");
}

#[test]
fn overloads_go_to_the_file_of_their_kind() {
    let table = r#"
        format = 1
        [[clang.hlsl.odd]]
        builtin = "__builtin_odd"
        sig = "(x: T) -> boolN"
        types = ["int16_t"]
        shapes = ["2x3"]
        convergent = true
        [[clang.hlsl.odd]]
        detail = "odd_float"
        sig = "(x: T, y: Elem<T>) -> uint"
        types = ["float"]
        shapes = ["3"]
        since = "1.4"
    "#;
    let emit = |kind: &str| dxtab(["tblgen", kind, "-"]).stdin(table).succeeds().stdout;
    let aliases = "\n\n#ifdef __HLSL_ENABLE_16_BIT\n_HLSL_AVAILABILITY(shadermodel, 6.2)\n\
                   _HLSL_BUILTIN_ALIAS(__builtin_odd)\n\
                   __attribute__((convergent)) bool2x3 odd(int16_t2x3 x);\n#endif\n";
    assert!(emit("-gen-hlsl-alias-intrinsics").ends_with(aliases));
    let inline = "\n\n_HLSL_AVAILABILITY(shadermodel, 6.4)\ninline uint odd(float3 x, float y) {\n  \
                  return __detail::odd_float(x, y);\n}\n";
    assert!(emit("-gen-hlsl-inline-intrinsics").ends_with(inline));
}

#[test]
fn mistakes_in_declarations_and_overloads_are_refused() {
    let overloads = |rest: &str| format!("[clang.hlsl.f]\nbuiltin = 'b'\n{rest}");
    for (rest, message) in [
        ("[llvm_release.next]".into(), "`next` is no release"),
        ("[llvm.intrinsic.'dx.f']\nresults = ['T0']".into(), "has no overloaded type 0"),
        ("[llvm.intrinsic.'dx.f']\nresults = ['a b']".into(), "`a b` is no type"),
        ("[llvm.intrinsic.'dx.f']\nproperties = ['A>']".into(), "cannot name a property"),
        (overloads("sig = '(x: T) -> T'"), "no `types` are given"),
        (overloads("sig = '() -> int'\ntypes = ['int']"), "nothing in the signature varies"),
        (overloads("sig = '() -> int5'"), "unknown type `int5`"),
        (overloads("sig = 'int'"), "not a signature"),
        (overloads("sig = '() -> int'\nbody = ''"), "exactly one of"),
        (overloads("sig = '() -> T'\ntypes = ['flaot']"), "did you mean `float`"),
        (overloads("sig = '() -> T'\ntypes = ['int']\nshapes = ['vectors', '2']"), "repeats"),
    ] {
        let check = dxtab(["check", "--table", "-"]).stdin(format!("format = 1\n{rest}"));
        check.refuses().says(message);
    }
}

#[test]
fn takes_a_version_flag_and_response_files() {
    dxtab(["tblgen", "-version"]).succeeds().prints(env!("CARGO_PKG_VERSION"));
    let scratch = Scratch::new();
    scratch.write("a b.toml", NOP);
    scratch.write("outer", "@inner\n'a b.toml'\n");
    scratch.write("inner", "-gen-dxil-operation");
    scratch.dxtab(["tblgen", "@outer"]).succeeds().prints("DXIL_OPCODE(1000, Nop)");
    scratch.write("inner", "-gen-dxil-operation @inner");
    assert!(!scratch.dxtab(["tblgen", "@outer"]).run().stderr.is_empty());
}

#[test]
fn what_does_not_fit_llvm_stops_only_its_output() {
    for (rest, message) in [
        ("[op.Wide]\nopcode = 1001\nsig = \"(a: [f32; 2]) -> void\"", "no type `[f32; 2]`"),
        ("[llvm]\nops = [\"Nopp\"]", "did you mean `Nop`"),
        ("[llvm]\nintrinsics = [\"sin\"]", "none of LLVM's ops has `sin`"),
        ("[llvm]\nstages = [\"pixel\"]", "lacks `all_stages`"),
        ("[llvm]\nstructs.Hnadle = \"HandleTy\"", "unknown struct `Hnadle`"),
        ("[op.Not]\nopcode = 1001\nsig = \"() -> void\"", "`not` is a keyword of C++"),
        (
            "[op.Two]\nopcode = 1001\nsig = \"() -> void\"\n[llvm.op.Two]\nname = \"Nop\"",
            "`Nop` is defined twice",
        ),
    ] {
        let table = format!("{NOP}{rest}");
        dxtab(["emit", "json", "--table", "-"]).stdin(&table).succeeds();
        dxtab(["emit", "llvm-ops", "--table", "-"]).stdin(&table).refuses().says(message);
    }
}

#[test]
fn check_warns_of_a_misfit_only_where_llvm_is_meant() {
    let check =
        |rest: &str| dxtab(["check", "--table", "-"]).stdin(format!("{NOP}{rest}")).succeeds();
    check("[llvm]\nops = [\"Nopp\"]").says("warning: unknown op `Nopp`");
    assert_eq!(check("[op.Wide]\nopcode = 1001\nsig = \"(a: [f32; 2]) -> void\"").stderr, "");
}

#[test]
fn an_extension_adds_to_llvms_lists_and_may_repeat_them() {
    let table = "format = 1\n[llvm]\nattributes = ['ArgMemOnly', 'ReadNone']\nversions = ['1.0']";
    let inc = dxtab(["emit", "llvm-ops", "--extend", "-"]).stdin(table).succeeds().stdout;
    for row in
        ["ATTRIBUTE(ArgMemOnly)", "ATTRIBUTE(ReadNone)", "ATTRIBUTE(ReadOnly)", "VERSION(1, 0)"]
    {
        assert_eq!(inc.matches(row).count(), 1, "{row}");
    }
}

#[test]
fn mistakes_in_the_llvm_section_are_reported() {
    for (line, message) in [
        ("classes = [\"a) b\"]", "cannot name a class"),
        ("versions = [\"1\"]", "not a version"),
        ("op.Nop.stages = [{ since = \"1.0\", names = [\"pixl\"] }]", "did you mean `pixel`"),
        ("op.Nop.intrinsics = [{ name = \"a\", operands = [\"3\"] }]", "selects no operand"),
        (
            "op.Nop.intrinsics = [{ name = \"a\", operands = [\"Index<-1>\"] }]",
            "selects no operand",
        ),
    ] {
        let table = format!("{NOP}[llvm]\n{line}");
        dxtab(["check", "--table", "-"]).stdin(table).refuses().says(message);
    }
}

#[test]
fn a_sig_gives_the_prototype() {
    let inc = dxtab(["emit", "clang-builtins"]).succeeds();
    inc.prints("\"__builtin_dx_dot2add\\0\"\n    \"fE2xE2xf\\0\"\n    \"nc\\0\"");
    assert!(!inc.stdout.contains("__builtin_elementwise_abs"), "clang declares it elsewhere");
    dxtab(["tblgen", "-gen-clang-builtins", "builtins.toml"]).succeeds().prints("fE2xE2xf");
}

#[test]
fn diff_sees_prototypes_and_spellings() {
    let scratch = Scratch::new();
    let old = read("tests/tablegen/builtins.toml");
    scratch.write("old.toml", &old);
    scratch.write("new.toml", old.replace("int(int)", "int(char)").replace(", \"blend2\"", ""));
    let diff = scratch.dxtab(["diff", "old.toml", "new.toml"]).refuses();
    diff.prints("from `ii` to `ic`").prints("blend2");
}

#[test]
fn text_stays_text() {
    let table = "format = 1\n[builtin.f]\nprototype = \"int()\"\nfeatures = \"a\\\"??/\\n\"";
    let emit = |table: &str| dxtab(["emit", "clang-builtins", "--table", "-"]).stdin(table);
    emit(table).succeeds().prints(r#""a\"\?\?/\012\0""#);
    emit(&table.replace("features", "languages")).refuses().says("language");
    emit(&table.replace("features", "header")).refuses().says("header");
}
