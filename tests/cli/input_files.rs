//! Files as people save them give the same result as clean ones, or a message with the cause.

use crate::support::{Scratch, dxtab};

const TABLE: &str = r#"format = 1

[op.Median3]
opcode = 0x8000_0100
doc = """
Returns the middle
of three – naïvely."""
sig = "(a: T, b: T, c: T) -> T"
overloads.T = ["f16", "f32"]
since = "1.2"
"#;

const MODULE: &str = r#"; naïve
target triple = "dxil-pc-shadermodel6.6-library"

define float @f(float %x) {
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}

declare float @llvm.sin.f32(float)
"#;

const EMIT: [&str; 3] = ["emit", "json", "--table"];

fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("a byte-order mark", format!("\u{FEFF}{text}").into()),
        ("UTF-16LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("tabs", text.replace(" = ", "\t=\t").replace("\n  ", "\n\t").into()),
        ("no final newline", text.trim_end().into()),
    ]
}

#[test]
fn every_saved_form_gives_the_clean_result() {
    let scratch = Scratch::new();
    for (command, text) in [(&EMIT[..], TABLE), (&["lower"], MODULE)] {
        let clean = dxtab(command).arg("-").stdin(text).succeeds().stdout;
        for (form, bytes) in saved_forms(text) {
            let file = scratch.write("a fïle", &bytes);
            assert_eq!(dxtab(command).arg(file).succeeds().stdout, clean, "a file with {form}");
            assert_eq!(
                dxtab(command).arg("-").stdin(bytes).succeeds().stdout,
                clean,
                "a pipe with {form}"
            );
        }
    }
}

#[test]
fn every_saved_form_gives_the_same_place_for_a_mistake() {
    for (_, bytes) in saved_forms(&TABLE.replace("\"f32\"", "\"f33\"")) {
        dxtab(["check", "--table", "-"]).stdin(bytes).refuses().says("<stdin>:9:23");
    }
}

#[test]
fn another_encoding_is_refused_with_its_place() {
    let latin1: Vec<_> = MODULE.chars().map(|c| c as u8).collect();
    let unmarked: Vec<_> = TABLE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for command in [&EMIT[..], &["lower"]] {
        let refusal = |bytes: &[u8]| dxtab(command).arg("-").stdin(bytes).refuses();
        refusal(&latin1).says("not UTF-8").says("<stdin>:1:5").says("save it as UTF-8");
        refusal(&unmarked).says("not UTF-8");
        refusal(b"\xFF\xFEa\0b").says("not UTF-16LE").says("<stdin>:1:2");
    }
    let bitcode = &b"BC\xC0\xDE\x35\x14\0\0"[..];
    dxtab(["lower", "-"]).stdin(bitcode).refuses().says("bitcode").says("llvm-dis");
}

#[test]
fn slips_in_a_table_get_their_cause_and_fix() {
    let refusal =
        |old, new| dxtab(["check", "--table", "-"]).stdin(TABLE.replace(old, new)).refuses();
    refusal("\"1.2\"", "1.10").says("\"1.10\"");
    refusal("opcode", "OpCode").says("write `opcode`");
    refusal("\"f32\"", "\"F32\"").says("write `f32`");
    refusal("format = 1", "").says("start the file with `format = 1`");
}

#[test]
fn what_comes_along_with_pasted_text_is_named() {
    for (command, text) in [(&EMIT[..], TABLE), (&["lower"], MODULE)] {
        let refusal = |text: String| dxtab(command).arg("-").stdin(text).refuses();
        refusal(text.replacen(" = ", " =\u{A0}", 1)).says("U+00A0 here is not a plain space");
        refusal(text.replacen(" = ", " = \u{200B}", 1)).says("U+200B here is invisible");
        let (head, tail) = text.rsplit_once(" = \"").unwrap();
        refusal(format!("{head} = “{}", tail.replacen('"', "”", 1))).says("use straight quotes");
    }
    dxtab(EMIT).arg("-").stdin("doc = “One, two”").refuses().says("use straight quotes");
    dxtab(["lower", "-"]).refuses().says("`<stdin>` is empty");
}

#[test]
fn a_file_of_another_kind_is_recognised() {
    let scratch = Scratch::new();
    scratch
        .write("DXIL.td", "include \"llvm/IR/Intrinsics.td\"\ndef Abs : DXILOp<6, unary> {\n}\n");
    scratch.write("blur.hlsl", "RWBuffer<float> Out;\n[numthreads(1, 1, 1)]\nvoid main() {}\n");
    scratch.write("blur.ll", MODULE);
    scratch.write("ops.toml", TABLE);
    let as_table = |file| scratch.dxtab(["check", "--table", file]).refuses();
    as_table("DXIL.td").says("TableGen").says("dxtab import");
    as_table("blur.hlsl").says("HLSL").says("-emit-llvm");
    as_table("blur.ll").says("LLVM IR").says("dxtab lower");
    let as_module = |file| scratch.dxtab(["lower", file]).refuses();
    as_module("DXIL.td").says("TableGen").says("dxtab import");
    as_module("blur.hlsl").says("HLSL").says("-emit-llvm");
    as_module("ops.toml").says("table").says("--extend");
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_cause_and_fix() {
    let scratch = Scratch::new();
    scratch.write("shaders/Blur.ll.txt", MODULE);
    scratch.dxtab(["lower", "shaders"]).refuses().says("`shaders`: it is a folder");
    scratch
        .dxtab(["lower", "shaders/blur.ll"])
        .refuses()
        .says("no such file")
        .says("Blur.ll.txt`?");
    scratch.dxtab(["lower", "shader/blur.ll"]).refuses().says("there is no folder `shader`");
    let both = ["check", "--table", "one.toml", "--extend", "two.toml"];
    scratch.dxtab(both).refuses().says("`one.toml`").says("`two.toml`");
}

#[test]
fn an_input_past_the_size_limit_is_refused_unread() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge.ll")).unwrap().set_len(257 << 20).unwrap();
    scratch.dxtab(["lower", "huge.ll"]).refuses().says("larger than the limit of 256 MiB");
    dxtab(["check", "--table", "-"]).stdin(vec![b'#'; 17 << 20]).refuses().says("limit of 16 MiB");
}

#[test]
fn standard_input_is_read_only_once() {
    dxtab(["lower", "-", "--extend", "-"]).exits(2).says("only once");
}

#[test]
fn json_messages_are_one_object_a_line() {
    let table =
        TABLE.replace("\"f32\"", "\"f33\"") + "[op.Other]\nopcode = -5\nsig = \"() -> void\"";
    let stderr =
        dxtab(["check", "--table", "-", "--message-format", "json"]).stdin(table).refuses().stderr;
    let line_of = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["labels"][0]["line"].clone()
    };
    assert_eq!(stderr.lines().map(line_of).collect::<Vec<_>>(), [9, 12]);
}
