//! The `.inc` outputs against TableGen's own, and dxtab inside real builds.

use std::path::Path;

use crate::support::{DXTAB, Scratch, dxtab, program, read, root, shared};

/// Imports `input` and emits from the table, as `out.inc` in the folder.
fn through_a_table(input: impl AsRef<Path>, kind: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.dxtab(["import", "-o", "table.toml"]).arg(root().join(input)).succeeds();
    scratch.dxtab(["emit", kind, "--table", "table.toml", "-o", "out.inc"]).succeeds();
    scratch
}

fn facts(inc: impl AsRef<Path>) -> String {
    program(shared("tools/inc-facts")).arg(inc.as_ref()).succeeds().stdout
}

/// What a program built with clang's own headers sees in a file of builtins.
fn seen_by_clang(scratch: &Scratch, inc: &str) -> String {
    let headers = program("llvm-config-22").arg("--includedir").succeeds().stdout;
    let compiler = scratch.program("clang++-22").args(["-std=c++17", "-Wall", "-Werror", "-I."]);
    let compiler = compiler.args(["-isystem", headers.trim(), &format!("-DINC=\"{inc}\"")]);
    let compiler = compiler.args(["-DLLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING", "-o", "probe"]);
    compiler.arg(root().join("tests/tablegen/probe.cpp")).succeeds();
    program(scratch.path("probe")).succeeds().stdout
}

#[test]
#[ignore = "needs llvm-tblgen-22, ../shared, Python and a C++ compiler"]
fn ops_match_llvm_tblgen() {
    for td in ["tests/tablegen/ops.td", "tests/tablegen/odd-ops.td"] {
        let scratch = through_a_table(td, "llvm-ops");
        let tblgen =
            program("llvm-tblgen-22").args(["-gen-dxil-operation", "-Itests/tablegen", td]);
        let theirs = scratch.write("theirs.inc", tblgen.succeeds().stdout);
        snapbox::assert_data_eq!(facts(scratch.path("out.inc")), facts(theirs));
    }
}

#[test]
#[ignore = "needs clang 22 with its headers and clang-tblgen-22"]
fn builtins_match_clang_tblgen() {
    // Enough builtins to outgrow a string literal.
    let many = "foreach n = 0...3999 in def Many#n : Builtin<[\"__builtin_many_\"#n], \"int()\">;";
    for more in ["", many] {
        let source = Scratch::new();
        let td = source.write("all.td", read("tests/tablegen/builtins.td") + more);
        let scratch = through_a_table(&td, "clang-builtins");
        let tblgen =
            scratch.program("clang-tblgen-22").args(["-gen-clang-builtins", "-o", "theirs.inc"]);
        tblgen.arg(td).succeeds();
        assert_eq!(seen_by_clang(&scratch, "out.inc"), seen_by_clang(&scratch, "theirs.inc"));
        let enumerators = |inc: &str| {
            let flags = ["-E", "-P", "-xc++", "-DGET_BUILTIN_ENUMERATORS", inc];
            scratch.program("clang-22").args(flags).succeeds().stdout.replace([' ', '\n'], "")
        };
        assert_eq!(enumerators("out.inc"), enumerators("theirs.inc"));
    }
}

#[test]
#[ignore = "needs llvm-tblgen-22"]
fn the_committed_dumps_are_those_of_the_td_files() {
    for name in ["ops", "builtins"] {
        let import = |end| dxtab(["import", &format!("tests/tablegen/{name}.{end}")]).succeeds();
        assert_eq!(import("td").stdout, import("json").stdout);
    }
}

#[test]
#[ignore = "needs llvm-tblgen-22"]
fn tablegen_gets_includes_and_macros_and_is_quoted() {
    let scratch = Scratch::new();
    scratch
        .write("a.td", "#ifdef WANTED\ninclude \"ops.td\"\n#else\ndef Broken : Nothing;\n#endif\n");
    let import = || scratch.dxtab(["import", "a.td", "-I"]).arg(root().join("tests/tablegen"));
    import().arg("-DWANTED").succeeds().prints("[op.Sine]");
    import().refuses().says("a.td:4:").says("Nothing");
}

#[test]
#[ignore = "needs clang 22 with its headers"]
fn the_built_in_builtins_compile_in_clang() {
    let scratch = Scratch::new();
    scratch.dxtab(["emit", "clang-builtins", "-o", "out.inc"]).succeeds();
    let ours = seen_by_clang(&scratch, "out.inc");
    let shipped = seen_by_clang(&scratch, "clang/Basic/BuiltinsDirectX.inc");
    assert!(shipped.lines().all(|row| ours.lines().any(|own| own == row)), "{shipped}");
}

#[test]
#[ignore = "needs ../shared, Python and a C++ compiler"]
fn the_built_in_ops_differ_from_llvms_only_where_dxc_does() {
    let listed = snapbox::file!["../tablegen/corrections.txt"];
    snapbox::assert_data_eq!(corrections("21"), listed.raw());
    let listed = snapbox::file!["../tablegen/corrections-23.txt"];
    snapbox::assert_data_eq!(corrections("23"), listed.raw());
}

/// The facts of the built-in table that a release of LLVM does not have.
fn corrections(release: &str) -> String {
    let scratch = Scratch::new();
    scratch.dxtab(["emit", "llvm-ops", "--llvm", release, "-o", "out.inc"]).succeeds();
    let ours = facts(scratch.path("out.inc"));
    let theirs = read(shared(&format!("reference/llvm{release}/DXILOperation.facts")));
    let only = |a: &str, b: &str| -> Vec<String> {
        a.lines().filter(|line| b.lines().all(|other| other != *line)).map(String::from).collect()
    };
    let gone = only(&theirs, &ours);
    let new = only(&ours, &theirs);
    let is_about_an_op = |line: &String| {
        ["op ", "DXIL_OP_ATTRIBUTES(", "DXIL_OP_FUNCTION_TYPE("]
            .iter()
            .any(|start| line.starts_with(start))
    };
    assert!(gone.iter().chain(&new).all(is_about_an_op), "{gone:#?}\n{new:#?}");
    new.join("\n") + "\n"
}

#[test]
#[ignore = "needs ../shared"]
fn diff_audits_llvms_table() {
    let scratch = through_a_table(shared("reference/llvm21/dxil-records.json"), "llvm-ops");
    let audit = scratch.dxtab(["diff", "table.toml"]).arg(root().join("ops.toml")).refuses().stdout;
    for (op, finding) in [
        ("Dot2AddHalf", "dx.op.dot2AddHalf.f32"),
        ("Dot2AddHalf", "6.4"),
        ("Barrier", "noduplicate"),
        ("Barrier", "mesh"),
        ("RawBufferLoad", "`read`"),
        ("WaveReadLaneAt", "i8"),
        ("WaveActiveOp", "i1, i8"),
        ("Countbits", "renamed"),
    ] {
        let below = audit.lines().skip_while(|line| !line.starts_with(&format!("op {op} ")));
        let mut about = below.skip(1).take_while(|line| line.starts_with(' '));
        assert!(about.any(|line| line.contains(finding)), "{op}: {finding}\n{audit}");
    }
    assert_eq!(audit.matches("renamed").count(), 22);
}

#[test]
#[ignore = "needs CMake"]
fn cmake_refuses_an_empty_list_of_tables() {
    let scratch = Scratch::new();
    let emit = "dxtab_emit(ops llvm-ops OUTPUT ops.inc TABLES ${MISSPELT})";
    scratch.write("Dxtab.cmake", read("cmake/Dxtab.cmake"));
    scratch.write("try.cmake", format!("include(./Dxtab.cmake)\n{emit}"));
    let cmake = scratch.program("cmake").arg(format!("-DDXTAB_EXECUTABLE={DXTAB}"));
    cmake.args(["-P", "try.cmake"]).refuses().says("TABLES names no file");
}

#[test]
#[ignore = "needs CMake, Ninja and Make"]
fn cmake_builds_rebuilds_and_rests() {
    let table =
        |opcode: u32| format!("format = 1\n[op.Own]\nopcode = {opcode}\nsig = \"() -> void\"\n");
    for generator in ["Ninja", "Unix Makefiles"] {
        let scratch = Scratch::new();
        for file in ["CMakeLists.txt", "main.c"] {
            scratch
                .write(format!("my source/{file}"), read(format!("tests/tablegen/cmake/{file}")));
        }
        scratch.write("my source/own ops.toml", table(1000));
        let configure =
            scratch.program("cmake").args(["-S", "my source", "-B", "build", "-G", generator]);
        let module = format!("-DCMAKE_MODULE_PATH={}", root().join("cmake").display());
        configure.args([module, format!("-DDXTAB_EXECUTABLE={DXTAB}")]).succeeds();
        let build = || scratch.program("cmake").args(["--build", "build"]).succeeds().stdout;
        let run = || program(scratch.path("build/consumer")).succeeds().stdout;
        let rests = || {
            build().lines().all(|line| !line.contains("Generating") && !line.contains("Building"))
        };

        build();
        assert_eq!(run(), "1000\n");
        assert!(rests());
        scratch.write("my source/own ops.toml", table(1001));
        build();
        assert_eq!(run(), "1001\n");
        scratch.write("my source/own ops.toml", table(1001) + "# The header stays the same.\n");
        assert!(build().contains("Generating"));
        assert!(rests());
    }
}

#[test]
#[ignore = "needs CMake and Ninja"]
fn cmake_looks_for_a_bare_name_on_the_path() {
    let scratch = Scratch::new();
    scratch.write("Dxtab.cmake", read("cmake/Dxtab.cmake"));
    let lines = [
        "cmake_minimum_required(VERSION 3.20)",
        "project(bare NONE)",
        "include(./Dxtab.cmake)",
        "dxtab_emit(ops json OUTPUT ops.json)",
    ];
    scratch.write("CMakeLists.txt", lines.join("\n"));
    let mut folders = vec![Path::new(DXTAB).parent().unwrap().to_owned()];
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    let cmake = scratch.program("cmake").env("PATH", std::env::join_paths(folders).unwrap());
    cmake.args(["-S", ".", "-B", "build", "-G", "Ninja", "-DDXTAB_EXECUTABLE=dxtab"]).succeeds();
    scratch.program("ninja").args(["-C", "build", "ops_generate"]).succeeds();
    assert!(scratch.read("build/ops.json").contains("WaveActiveOp"));
}

#[test]
#[ignore = "needs Make"]
fn make_reads_a_depfile_that_names_a_table_with_an_equals_sign() {
    let scratch = Scratch::new();
    let command = format!("'{DXTAB}' tblgen -gen-clang-builtins a=b.toml -o out.inc -d out.d");
    scratch.write("Makefile", format!("out.inc:\n\t{command}\n-include out.d\n"));
    for name in ["first", "second"] {
        scratch.write("a=b.toml", format!("format = 1\n[builtin.{name}]\nprototype = \"int()\""));
        scratch.program("make").args(["--what-if", "a=b.toml"]).succeeds();
        assert!(scratch.read("out.inc").contains(name));
    }
}

#[test]
#[ignore = "needs Ninja"]
fn ninja_reads_the_depfile() {
    let scratch = Scratch::new();
    let write = |name: &str| {
        scratch.write("a b#$.toml", format!("format = 1\n[builtin.{name}]\nprototype = \"int()\""))
    };
    let command = format!("'{DXTAB}' tblgen -gen-clang-builtins 'a b#$$.toml' -o out.inc -d out.d");
    scratch.write(
        "build.ninja",
        format!("rule r\n  command = {command}\n  depfile = out.d\nbuild out.inc: r\n"),
    );
    for name in ["first", "second"] {
        write(name);
        scratch.program("ninja").succeeds();
        assert!(scratch.read("out.inc").contains(name));
        scratch.program("ninja").succeeds().prints("no work to do");
    }
}

#[test]
#[ignore = "builds a second crate"]
fn the_build_script_example_runs() {
    // With the workspace's lock file and build folder, most dependencies are built already.
    let scratch = Scratch::new();
    let workspace = format!("{}/", root().display()).replace('\\', "/");
    for file in ["Cargo.toml", "build.rs", "ops.toml", "src/main.rs"] {
        scratch.write(
            file,
            read(format!("examples/build-script/{file}")).replace("../../", &workspace),
        );
    }
    scratch.write("Cargo.lock", read("Cargo.lock"));
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let run =
        || scratch.program(env!("CARGO")).args(["run", "--quiet"]).env("CARGO_TARGET_DIR", target);
    run().succeeds().prints("Median3 has opcode 0x80000100");
    scratch.write("ops.toml", scratch.read("ops.toml").replace("f16", "f17"));
    run().exits(101).says("ops.toml:8:");
}
