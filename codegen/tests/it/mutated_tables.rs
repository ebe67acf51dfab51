//! A table that `dxtab check` accepts generates code that compiles, and rules that give valid IR.

use std::path::Path;

use dxtab_codegen::{Loader, Output};
use dxtab_runtime::lower::{Options, reprint};

use crate::mutants;
use crate::support::{Scratch, read, root};

/// Has Cargo check `lib.rs` as a crate that depends on `dxtab-table`.
fn check_crate(scratch: &Scratch) {
    let manifest = format!(
        "package = {{ name = 'mutants', edition = '2024' }}
        lib.path = 'lib.rs'
        dependencies.dxtab-table.path = {:?}",
        root().join("table")
    );
    scratch.write("Cargo.toml", manifest);
    scratch.write("Cargo.lock", read("Cargo.lock"));
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mutants");
    let cargo = scratch.program(env!("CARGO")).args(["check", "--offline"]);
    cargo.env("CARGO_TARGET_DIR", target).succeeds();
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn accepted_mutants_compile_and_lower() {
    let mut tables = mutants::accepted(40);
    tables.push((String::new(), Loader::new().table("empty.toml", "format = 1").load().unwrap()));
    let scratch = Scratch::new();
    let mut modules = "#![no_std]\n#![deny(warnings)]\n".to_owned();
    let mut units = Vec::new();
    for (number, (text, tables)) in tables.iter().enumerate() {
        for lowered in mutants::lowered_calls(text, tables) {
            reprint(&lowered, &Options::default())
                .unwrap_or_else(|error| panic!("{error}\n{text}"));
        }
        let emit =
            |output| tables.emit(output).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"));
        serde_json::from_str::<serde_json::Value>(&emit(Output::Json)).unwrap();
        scratch.write(format!("mutant{number}.rs"), emit(Output::Rust));
        modules += &format!("pub mod mutant{number};\n");
        scratch.write(format!("mutant{number}.h"), emit(Output::CHeader));
        units
            .push(scratch.write(format!("{number}.c"), format!("#include \"mutant{number}.h\"\n")));
    }
    let strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"];
    scratch.program("cc").args(strict).args(units).succeeds();

    scratch.write("lib.rs", modules);
    check_crate(&scratch);
}

#[test]
#[ignore = "needs opt-22 and clang-22"]
fn accepted_mutants_pass_llvm_and_clang() {
    let scratch = Scratch::new();
    for (text, tables) in mutants::accepted(60) {
        let passes = |program: &str, args: &str, input: &str| {
            let finished = scratch.program(program).args(args.split(' ')).stdin(input).run();
            assert_eq!(finished.status, Some(0), "{finished}\n{text}");
        };
        for lowered in mutants::lowered_calls(&text, &tables) {
            passes("opt-22", "-passes=verify -disable-output", &lowered);
        }
        let hlsl = "-cc1 -triple dxil-pc-shadermodel6.8-library -x hlsl -fnative-half-type -fnative-int16-type -Werror -fsyntax-only -";
        passes("clang-22", hlsl, &tables.emit(Output::HlslHeader).unwrap());
        let cpp = "-x c++ -std=c++17 -Wall -Wextra -pedantic -Werror -Wno-unused-const-variable -fsyntax-only -";
        passes("clang-22", cpp, &tables.emit(Output::CHeader).unwrap());
    }
}
