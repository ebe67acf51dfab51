//! The C header compiles cleanly, and answers every question as the Rust code does.

use std::fmt::Write;

use dxtab_codegen::{Loader, Output, Tables};
use dxtab_runtime::sema::{Argument, Checker, Element, Language, Type};
use dxtab_table::model::{Builtin, Op, ScalarSet, SourceVar, Ty};
use dxtab_table::{Stage, Table, Target, Version};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::{Program, Scratch, read, root};

const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
const LANES: [Option<u16>; 6] = [None, Some(1), Some(2), Some(3), Some(4), Some(8)];
const VALUES: [i64; 14] = [0, 1, 2, 3, 4, 8, 9, 63, 64, 255, 256, -1, u32::MAX as i64, i64::MIN];

fn cc(scratch: &Scratch) -> Program {
    scratch.program(std::env::var_os("CC").unwrap_or("cc".into())).args(STRICT).arg("-std=c99")
}

/// The built-in tables, with what they lack.
fn tables() -> Tables {
    let files = ["ops.toml", "builtins.toml", "tests/headers/unusual.toml"];
    let loader = files.iter().fold(Loader::new(), |loader, name| loader.table(*name, read(name)));
    loader.load().unwrap()
}

/// Writes the header of an empty table and of a full one, and has `compile` read each.
fn with_each_header(compile: impl Fn(&Scratch)) {
    for tables in [Loader::new().table("empty.toml", "format = 1").load().unwrap(), tables()] {
        let scratch = Scratch::new();
        scratch.write("dxtab.h", tables.emit(Output::CHeader).unwrap());
        scratch.write("twice.c", "#include \"dxtab.h\"\n#include \"dxtab.h\"\n");
        compile(&scratch);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn it_compiles_for_any_table() {
    with_each_header(|scratch| drop(cc(scratch).args(["-c", "twice.c"]).succeeds()));
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn it_finds_semantics_in_any_case() {
    let scratch = Scratch::new();
    scratch.write("dxtab.h", read("runtime/include/dxtab.h"));
    scratch.write("main.c", read("tests/headers/semantics.c"));
    cc(&scratch).args(["main.c", "-o", "main"]).succeeds();
    scratch.program(scratch.path("main")).succeeds();
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn a_header_for_other_tables_is_not_silently_skipped() {
    with_each_header(|scratch| {
        scratch.write("stock.h", read("runtime/include/dxtab.h"));
        scratch.write("both.c", "#include \"stock.h\"\n#include \"dxtab.h\"\n");
        cc(scratch).args(["-c", "both.c"]).refuses().says("for other tables");
    });
}

#[test]
#[ignore = "needs gcc and clang-22"]
fn it_is_clean_as_c_and_cpp_in_gcc_and_clang() {
    with_each_header(|scratch| {
        for compiler in ["gcc", "clang-22"] {
            for language in [["-xc", "-std=c99"], ["-xc++", "-std=c++17"]] {
                let flags =
                    ["-Wshadow", "-Wconversion", "-ffreestanding", "-fsyntax-only", "twice.c"];
                scratch.program(compiler).args(language).args(STRICT).args(flags).succeeds();
            }
        }
    });
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn the_example_runs() {
    let scratch = Scratch::new();
    let runtime = root().join("runtime");
    let build = cc(&scratch).arg("-I").arg(runtime.join("include"));
    build.arg(runtime.join("examples/check.c")).args(["-o", "check"]).succeeds();
    let run = scratch.program(scratch.path("check")).succeeds();
    run.prints("yields float3").prints("error: argument 1").prints("dx.op.unaryBits.i64");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn it_agrees_with_rust() {
    compare(&[], 40);
}

#[test]
#[ignore = "needs the C compiler's sanitizers"]
fn it_agrees_with_rust_under_the_sanitizers() {
    compare(&["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"], 300);
}

/// `rounds` is the number of seeded questions for each builtin and op, beside the grid.
fn compare(flags: &[&str], rounds: usize) {
    let tables = tables();
    let scratch = Scratch::new();
    scratch.write("dxtab.h", tables.emit(Output::CHeader).unwrap());
    let source = root().join("tests/headers/verdicts.c");
    cc(&scratch).args(flags).arg("-I.").arg(source).args(["-o", "verdicts"]).succeeds();

    let random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut quiz =
        Quiz { table: tables.table(), random, questions: String::new(), answers: Vec::new() };
    for builtin in tables.table().builtins.iter() {
        quiz.ask_about_builtin(builtin, rounds);
    }
    for op in tables.table().ops.iter() {
        for _ in 0..rounds {
            quiz.ask_about_op(op);
        }
    }

    let output = scratch.program(scratch.path("verdicts")).stdin(&quiz.questions).succeeds().stdout;
    assert_eq!(output.lines().count(), quiz.answers.len());
    for ((question, in_rust), in_c) in quiz.questions.lines().zip(&quiz.answers).zip(output.lines())
    {
        assert_eq!(in_c, in_rust, "{question}");
    }
    let kinds = [
        "cannot be lowered",
        "not available in",
        "needs shader model",
        "exists only before",
        " stage",
        "16-bit",
        "but gets",
        "must be `",
        "must convert to",
        "must be a constant",
        "from 0 to",
        "not a value of",
        "is written to",
    ];
    for kind in kinds {
        assert!(output.contains(kind), "no answer has `{kind}`");
    }
}

/// An argument: its type, its `dxtab_argument_kind`, and its value.
#[derive(Clone, Copy)]
struct Given(Type, u8, i64);

/// Questions for `verdicts.c`, with Rust's answers.
struct Quiz<'t> {
    table: &'t Table,
    random: TestRng,
    questions: String,
    answers: Vec<String>,
}

impl Quiz<'_> {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.next_u32() as usize % items.len()].clone()
    }

    fn any_argument(&mut self) -> Given {
        let element = self.pick(Element::ALL);
        let kind = self.pick(&[0, 0, 1, 2, 2]);
        let lanes = self.pick(&LANES).filter(|_| kind != 2);
        Given(Type::shaped(element, lanes), kind, self.pick(&VALUES))
    }

    /// Mostly one that has the builtin, so that the arguments are judged.
    fn any_target(&mut self) -> Target {
        let versions: Vec<_> = Version::all().chain([Version::NEWEST; 6]).collect();
        let stage = self.pick(Stage::ALL);
        Target::new(self.pick(&versions), self.pick(&[stage, Stage::Library]))
    }

    fn ask_about_builtin(&mut self, builtin: &Builtin, rounds: usize) {
        for form in builtin.forms.iter() {
            let everywhere = (
                Target::new(
                    Version::all().rfind(|&it| builtin.versions.contains(it)).unwrap(),
                    Stage::Library,
                ),
                builtin.is_in_hlsl(),
                true,
            );
            for (&element, lanes) in
                Element::ALL.iter().flat_map(|each| LANES.map(|lanes| (each, lanes)))
            {
                self.ask(
                    builtin,
                    &vec![Given(Type::shaped(element, lanes), 0, 0); form.params.len()],
                    everywhere,
                );
            }
            let overloads =
                form.overloads(|var: &SourceVar| var.ever().union(var.also_in_c), &LANES);
            for _ in 0..rounds {
                let overload = self.pick(&overloads);
                let args = form.params.iter().map(|param| {
                    Given(
                        overload.instantiate(param.ty),
                        if param.constant { 2 } else { self.pick(&[0, 0, 1]) },
                        self.pick(&VALUES),
                    )
                });
                let mut args: Vec<_> = args.collect();
                match (self.random.next_u32() as usize % (2 * args.len() + 2), self.any_argument())
                {
                    (at, stray) if at < args.len() => args[at] = stray,
                    (at, stray) if at == args.len() => args.push(stray),
                    _ => {}
                }
                let setting = (
                    self.any_target(),
                    self.pick(&[true, true, false]),
                    self.pick(&[true, true, true, false]),
                );
                self.ask(builtin, &args, setting);
            }
        }
    }

    fn ask(
        &mut self,
        builtin: &Builtin,
        given: &[Given],
        (target, is_hlsl, has_16_bit): (Target, bool, bool),
    ) {
        let name = &builtin.name;
        let language = if is_hlsl { Language::Hlsl } else { Language::C };
        let checker =
            Checker::with_table(self.table, target).language(language).native_16_bit(has_16_bit);
        let version = target.version.minor();
        let stage = target.stage as u8;
        write!(
            self.questions,
            "call {name} {version} {stage} {} {} {}",
            language as u8,
            u8::from(has_16_bit),
            given.len()
        )
        .unwrap();
        let args = given.iter().map(|&Given(ty, kind, value)| {
            write!(
                self.questions,
                " {} {} {kind} {value}",
                ty.element() as u8,
                ty.lanes().unwrap_or(0)
            )
            .unwrap();
            [Argument::variable(ty), Argument::value(ty), Argument::constant(ty.element(), value)]
                [usize::from(kind)]
        });
        let verdict = match checker.check(name, &args.collect::<Vec<_>>()) {
            Err(error) => {
                format!("refused at {} {error}", error.argument().map_or(-1, |at| at as isize))
            }
            Ok(call) => {
                let mut steps = vec![b'0'; given.len()];
                for each in call.conversions() {
                    steps[each.argument] += u8::from(each.truncates())
                        + 2 * u8::from(each.converts_element())
                        + 4 * u8::from(each.splats());
                }
                let result = call.result().map_or("void".into(), |ty| ty.to_string());
                let warning = call.warning().map(|warning| warning.message).unwrap_or_default();
                format!("{result} {} {} {warning}", call.symbol(), steps.escape_ascii())
            }
        };
        self.questions.push('\n');
        self.answers.push(format!("{} {verdict}", u8::from(checker.has_builtin(name))));
    }

    fn ask_about_op(&mut self, op: &Op) {
        let name = self.pick(&op.names().collect::<Vec<_>>());
        let target = self.any_target();
        let version = target.version;
        let scalars = ScalarSet::OVERLOADS.iter().collect::<Vec<_>>();
        write!(
            self.questions,
            "op {name} {} {} 0 1 {}",
            version.minor(),
            target.stage as u8,
            op.vars.len()
        )
        .unwrap();
        let overload = op.vars.iter().map(|_| {
            let kind = self.random.next_u32() as usize % (scalars.len() + 2);
            let lanes =
                self.pick(&[None, None, Some(4), Some(1025)]).filter(|_| kind < scalars.len());
            let named = self.pick(&["struct.Payload", "dx.types.LinAlgMatrixC8M16N16U0S1"]);
            write!(self.questions, " {kind} {} {named}", lanes.unwrap_or(0)).unwrap();
            match scalars.get(kind) {
                Some(&scalar) => Ty::shaped(scalar, lanes),
                None if kind == scalars.len() => Ty::Udt(named.into()),
                None => Ty::Named(named.into()),
            }
        });
        let overload: Vec<_> = overload.collect();
        let has_op = u8::from(op.versions.contains(version) && op.check_stage(target).is_ok());
        let has_overload = u8::from(op.check_overload(&overload, version).is_ok());
        self.questions.push('\n');
        self.answers.push(format!(
            "{} {has_op} {has_overload} {}",
            op.opcode,
            op.function_name(&overload)
        ));
    }
}
