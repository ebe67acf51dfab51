//! The intrinsics and the HLSL overloads, against those that LLVM and clang ship.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::support::{Clang, Scratch, dxtab, program, read};

struct Declaration {
    results: Vec<String>,
    operands: Vec<String>,
    properties: Vec<String>,
}

impl Declaration {
    fn new(entry: &toml::Value) -> Self {
        let list =
            |key| entry.get(key).map(|it| it.clone().try_into().unwrap()).unwrap_or_default();
        Self {
            results: list("results"),
            operands: list("operands"),
            properties: list("properties"),
        }
    }
}

/// What TableGen makes of LLVM's `Intrinsics.td` with `directx` as its file for DirectX.
fn imported_intrinsics(directx: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("llvm/IR/IntrinsicsDirectX.td", directx);
    let td = scratch.write("all.td", read(llvm_headers().join("llvm/IR/Intrinsics.td")));
    let tblgen = scratch.program("llvm-tblgen-22").args(["-gen-intrinsic-impl", "-I.", "-I"]);
    tblgen.arg(llvm_headers()).arg(&td).succeeds().prints("llvm.dx.wave.ballot");
    scratch.dxtab(["import", "-I."]).arg(td).succeeds().stdout
}

fn llvm_headers() -> PathBuf {
    program("llvm-config-22").arg("--includedir").succeeds().stdout.trim().into()
}

#[test]
#[ignore = "needs LLVM 22's headers and llvm-tblgen-22"]
fn llvms_intrinsics_survive_a_table() {
    let table = imported_intrinsics(&read(llvm_headers().join("llvm/IR/IntrinsicsDirectX.td")));
    assert_eq!(table.matches("[llvm.intrinsic.").count(), 74);
    let emit = dxtab(["emit", "llvm-intrinsics", "--table", "-"]).stdin(&table);
    assert_eq!(imported_intrinsics(&emit.succeeds().stdout), table);
}

/// A call of the intrinsic, and the name that its overloaded types give the function.
fn call(name: &str, declaration: &Declaration) -> (String, String) {
    let words = || declaration.results.iter().chain(&declaration.operands);
    let instance = |word: &str| match word {
        "anyfloat" => Some(("<2 x float>", "float", "v2f32")),
        "anyint" | "any" => Some(("<2 x i32>", "i32", "v2i32")),
        "anyptr" => Some(("ptr", "", "p0")),
        _ => None,
    };
    let overloaded: Vec<_> = words().filter_map(|word| instance(word)).collect();
    let ty = |word: &String| {
        if let Some((ty, ..)) = instance(word) {
            return ty.to_owned();
        }
        if let Some((len, element)) = word.strip_prefix('v').map(|rest| rest.split_at(1)) {
            return format!("<{len} x {element}>");
        }
        let mut ty = word.clone();
        for (number, (whole, element, _)) in overloaded.iter().enumerate() {
            ty = ty.replace(&format!("elem(T{number})"), element);
            ty = ty.replace(&format!("shape(T{number}, "), "<2 x ");
            ty = ty.replace(&format!("T{number}"), whole);
        }
        ty.replace(')', ">")
    };
    let results: Vec<_> = declaration.results.iter().map(ty).collect();
    let result = match &results[..] {
        [] => "void".into(),
        [only] => only.clone(),
        _ => format!("{{ {} }}", results.join(", ")),
    };
    let operands: Vec<_> = declaration.operands.iter().map(|word| ty(word) + " poison").collect();
    let mut mangled = format!("@llvm.{name}");
    for (.., suffix) in &overloaded {
        write!(mangled, ".{suffix}").unwrap();
    }
    (format!("call {result} @llvm.{name}({})", operands.join(", ")), mangled + "(")
}

/// LLVM's parser declares an intrinsic by itself, from the types in a call and its own table.
#[test]
#[ignore = "needs clang 22 and 23, LLVM 22's headers and llvm-tblgen-22"]
fn the_built_in_intrinsics_are_those_of_each_release() {
    for (clang, release, count) in [(Clang::V22, "22", 74), (Clang::V23, "23", 116)] {
        let td = dxtab(["emit", "llvm-intrinsics", "--llvm", release]).succeeds().stdout;
        let table: toml::Table = imported_intrinsics(&td).parse().unwrap();
        let mut known = 0;
        let mut unknown = Vec::new();
        for (name, entry) in table["llvm"]["intrinsic"].as_table().unwrap() {
            let declaration = Declaration::new(entry);
            let (call, mangled) = call(name, &declaration);
            let module = format!("define void @f() {{\n{call}\nret void\n}}");
            let seen = clang.reading_ir().arg("-disable-llvm-passes").stdin(module).run();
            if !seen.stdout.contains(&mangled) {
                unknown.push(name);
                continue;
            }
            known += 1;
            for (property, attribute) in [
                ("IntrConvergent", "convergent"),
                ("IntrNoMem", "memory(none)"),
                ("IntrReadMem", "memory(read)"),
            ] {
                let is_ours = declaration.properties.iter().any(|own| own == property);
                assert_eq!(is_ours, seen.stdout.contains(attribute), "{name}: {property}");
            }
        }
        assert_eq!(known, count, "LLVM {release} does not have these: {unknown:#?}");
    }
}

/// What the two files need from the header that includes them.
fn prelude() -> String {
    let mut text = read("tests/tablegen/overloads.hlsli");
    for element in "bool half int16_t uint16_t int uint int64_t uint64_t float double".split(' ') {
        for columns in 1..=4 {
            writeln!(text, "typedef vector<{element}, {columns}> {element}{columns};").unwrap();
            for rows in 1..=4 {
                let name = format!("{element}{rows}x{columns}");
                writeln!(text, "typedef matrix<{element}, {rows}, {columns}> {name};").unwrap();
            }
        }
    }
    text
}

/// Each function that clang finds in the two files, with its type and attributes.
fn overloads(folder: &Path, flags: &[&str]) -> Vec<String> {
    let source = prelude()
        + "namespace generated {\n#include <hlsl_alias_intrinsics_gen.inc>\n\
           #include <hlsl_inline_intrinsics_gen.inc>\n}\n";
    let dump = "-triple dxil-pc-shadermodel6.9-library -w -x hlsl -nostdsysteminc -nobuiltininc \
                -ast-dump -ast-dump-filter generated - -I";
    let clang = Clang::V23.cc1().args(flags).args(dump.split(' ')).arg(folder);
    let mut functions: Vec<String> = Vec::new();
    for line in clang.stdin(source).succeeds().stdout.lines() {
        if line.starts_with("|-FunctionDecl") || line.starts_with("`-FunctionDecl") {
            let (head, ty) = line.split_once(" '").unwrap();
            functions.push(format!("{} {ty}", head.rsplit(' ').next().unwrap()));
            if head.contains(" constexpr ") {
                functions.last_mut().unwrap().push_str(" constexpr");
            }
        } else if line.contains("Attr 0x") {
            let kind = line.split_once('-').unwrap().1.split(' ').next().unwrap();
            let arguments = line.rsplit('>').next().unwrap();
            write!(functions.last_mut().unwrap(), " {kind}{arguments}").unwrap();
        }
    }
    functions.sort();
    functions
}

#[test]
#[ignore = "needs clang 23"]
fn the_built_in_overloads_are_those_of_clang_23() {
    let resources = Clang::V23.driver().arg("-print-resource-dir").succeeds().stdout;
    let shipped = Path::new(resources.trim()).join("include");
    let scratch = Scratch::new();
    for kind in ["alias", "inline"] {
        let file = format!("hlsl_{kind}_intrinsics_gen.inc");
        scratch.dxtab(["emit", &format!("hlsl-{kind}-intrinsics"), "-o", &file]).succeeds();
    }
    let ours = overloads(&scratch.path(""), &Clang::NATIVE_16_BIT);
    assert_eq!(ours.len(), 1213 + 132);
    snapbox::assert_data_eq!(
        ours.join("\n"),
        overloads(&shipped, &Clang::NATIVE_16_BIT).join("\n")
    );
    assert_eq!(overloads(&scratch.path(""), &[]), overloads(&shipped, &[]));
}

#[test]
#[ignore = "needs llvm-tblgen-22"]
fn records_of_overloads_are_imported() {
    let table = dxtab(["import", "tests/tablegen/overloads.td"]).succeeds().stdout;
    snapbox::assert_data_eq!(&table, snapbox::file!["../tablegen/overloads.toml"].raw());
    let emit = dxtab(["emit", "hlsl-alias-intrinsics", "--table", "-"]).stdin(table);
    emit.succeeds().prints("bool2x3 blend(float2x3 left, float p1, uint4 p2);");
}
