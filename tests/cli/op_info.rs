//! The public views of a table, and the C header's answers to the same questions.

use std::fmt::Write;

use dxtab_codegen::{Loader, Output};
use dxtab_runtime::info::{Attribute, IrType, OpInfo, Scalar};
use dxtab_runtime::lower::{Options, lower};
use dxtab_runtime::{OpCode, Stage, TABLE, TABLE_FILES, Table, Target, Version};

use crate::support::{Program, Scratch, read, root};

fn cc(scratch: &Scratch) -> Program {
    let compiler = scratch.program(std::env::var_os("CC").unwrap_or("cc".into()));
    compiler.args(["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I."])
}

fn version(dxil: &str) -> Version {
    Version::from_dxil(dxil).unwrap()
}

#[test]
fn an_op_tells_its_types_stages_attributes_and_meaning() {
    let sample = OpCode::Sample.info();
    let function = sample.function(&[IrType::F32], version("1.0"), false).unwrap();
    assert_eq!(function.result.to_string(), "%dx.types.ResRet.f32");
    assert_eq!(function.params[1].to_string(), "%dx.types.Handle");
    assert_eq!(TABLE.fields_of("dx.types.ResRet.f32").unwrap()[4].1, IrType::I32);
    assert_eq!(sample.operands().filter(|it| it.role() == Some("coordinate")).count(), 4);
    assert_eq!(sample.attributes(), [Attribute::NoUnwind, Attribute::ReadOnly]);
    assert!(sample.is_convergent() && !sample.has_effect());
    assert!(!sample.stages(version("1.5")).contains(Stage::Compute));
    assert!(sample.stages(version("1.6")).contains(Stage::Compute));

    let variable = sample.type_variables().next().unwrap();
    assert!(variable.scalars(version("1.6")).eq([Scalar::Float(16), Scalar::Float(32)]));
    assert!(variable.accepts(&IrType::I32, version("1.7")));
    assert!(TABLE.op_named("CountBits").unwrap().meaning().unwrap().contains("count_ones"));
}

#[test]
fn the_built_in_tables_can_be_extended() {
    let own = r#"
        format = 1
        [rule."dx.twice.sine"]
        sig = "(x: f32) -> f32"
        lower = "Sin(Sin(x))"
    "#;
    let tables = Loader::new().tables(TABLE_FILES).table("own.toml", own).load().unwrap();
    let table = tables.table();
    let rule = table.all_rules().find(|rule| rule.intrinsic() == "dx.twice.sine").unwrap();
    assert_eq!(rule.formula(), Some("Sin(Sin(x))"));

    let module = r#"target triple = "dxil-pc-shadermodel6.6-library"
        define float @f(float %x) {
          %y = call float @llvm.dx.twice.sine(float %x)
          ret float %y
        }"#;
    let mut options = Options::default();
    options.table = table;
    let lowered = lower(module, &options).unwrap();
    assert_eq!(lowered.text().unwrap().matches("call float @dx.op.unary.f32(i32 13").count(), 2);
}

/// GCC keeps every array at file scope unless it optimises.
#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn a_file_that_uses_nothing_of_the_header_gains_no_data() {
    let scratch = Scratch::new();
    scratch.write("dxtab.h", read("runtime/include/dxtab.h"));
    let size = |source: &str, level: &str| {
        scratch.write("file.c", source);
        cc(&scratch).args([level, "-c", "file.c"]).succeeds();
        std::fs::metadata(scratch.path("file.o")).unwrap().len()
    };
    for level in ["-O0", "-O2"] {
        assert_eq!(size("#include \"dxtab.h\"\nint x;\n", level), size("int x;\n", level));
    }
    let constant = "#include \"dxtab.h\"\nconst dxtab_op *first = dxtab_ops;\n";
    assert!(size(constant, "-O0") > size("int x;\n", "-O0"));
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn the_header_gives_the_same_functions_and_verdicts() {
    let unusual = read("tests/headers/unusual.toml");
    let tables = Loader::new().tables(TABLE_FILES).table("unusual.toml", unusual).load().unwrap();
    let scratch = Scratch::new();
    scratch.write("dxtab.h", tables.emit(Output::CHeader).unwrap());
    cc(&scratch).arg(root().join("tests/headers/functions.c")).args(["-o", "main"]).succeeds();
    let in_c = scratch.program(scratch.path("main")).succeeds().stdout;

    let mut in_rust = String::new();
    for op in tables.table().all_ops() {
        for (dxil, native_16_bit) in [("1.5", false), ("1.10", true)] {
            describe_overloads(tables.table(), op, version(dxil), native_16_bit, &mut in_rust);
        }
    }
    assert!(in_rust.lines().count() > 1000 && in_rust.contains(" 1010"), "{in_rust}");
    for (in_c, in_rust) in in_c.lines().zip(in_rust.lines()) {
        assert_eq!(in_c, in_rust);
    }
    assert_eq!(in_c.lines().count(), in_rust.lines().count());
}

/// Writes what `functions.c` does: a line for each overload whose variables are all one type.
fn describe_overloads(
    table: &Table,
    op: OpInfo<'_>,
    version: Version,
    native_16_bit: bool,
    text: &mut String,
) {
    let scalars =
        [16, 32, 64].map(Scalar::Float).into_iter().chain([1, 8, 16, 32, 64].map(Scalar::Int));
    let mut choices: Vec<IrType> =
        scalars.flat_map(|it| [IrType::Scalar(it), IrType::Vector(it, 5)]).collect();
    choices.push(IrType::Pointer(Box::new(IrType::Struct("Mine".into())), 0));
    choices.push(IrType::Struct("Mine".into()));
    if op.type_variables().len() == 0 {
        choices.truncate(1);
    }

    for choice in choices {
        let overload = vec![choice; op.type_variables().len()];
        let Ok(function) = op.function(&overload, version, native_16_bit) else { continue };
        text.push_str(&function.name);
        for ty in [&function.result].into_iter().chain(&function.params[1..]) {
            write!(text, " {ty}").unwrap();
            if let IrType::Struct(name) = ty {
                for (name, field) in table.fields_of(name).unwrap_or_default() {
                    write!(text, ",{name}:{field}").unwrap();
                }
            }
        }
        for attribute in op.attributes() {
            write!(text, " {}", attribute.spelling()).unwrap();
        }
        text.push(' ');
        for constant in [None, Some(0), Some(1), Some(2), Some(9), Some(200)] {
            let constants = vec![constant; op.operands().len()];
            for stage in [Stage::Compute, Stage::Pixel] {
                let verdict = op.check_call(&overload, &constants, Target::new(version, stage));
                text.push(if verdict.is_ok() { '1' } else { '0' });
            }
        }
        text.push('\n');
    }
}
