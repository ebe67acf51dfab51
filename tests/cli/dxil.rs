//! `dxtab lower --emit dxil-text` and `--emit dxil`, on the cases in tests/dxil.
//!
//! `SNAPSHOTS=overwrite` renews the expected files; tests/tools then has the validator judge them.

use std::path::Path;

use dxtab_runtime::Version;
use dxtab_runtime::lower::{Emit, Options};
use snapbox::{Assert, Data};

use crate::support::{Program, Scratch, dxtab, files_in, read};

fn lower(input: &Path, format: &str) -> Program {
    let name = input.file_name().unwrap();
    dxtab(["lower", "--emit", format]).arg(name).in_folder(input.parent().unwrap())
}

#[track_caller]
fn assert_is(actual: String, expected: &Path) {
    Assert::new().action_env("SNAPSHOTS").eq(actual, Data::read_from(expected, None).raw());
}

#[test]
fn accepted_cases_give_the_expected_warnings_and_text() {
    for input in files_in("tests/dxil/accepted", "ll") {
        let finished = lower(&input, "dxil-text").succeeds();
        assert_is(finished.stderr + &finished.stdout, &input.with_extension("txt"));
    }
}

#[test]
fn refused_cases_give_the_expected_messages_in_both_formats() {
    for input in files_in("tests/dxil/refused", "ll") {
        for format in ["dxil-text", "dxil"] {
            let finished = lower(&input, format).refuses();
            assert_eq!(finished.stdout, "");
            assert_is(finished.stderr, &input.with_extension("txt"));
        }
    }
}

fn container(case: &str, validator: &str) -> Vec<u8> {
    let input = format!("tests/dxil/accepted/{case}.ll");
    dxtab(["lower", &input, "--emit", "dxil", "--validator-version", validator]).succeeds().bytes
}

fn words(bytes: &[u8]) -> Vec<u32> {
    let (words, rest) = bytes.as_chunks();
    assert!(rest.is_empty());
    words.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The parts by name, after checking that they fill the file.
fn parts(container: &[u8]) -> Vec<(&str, Vec<u32>)> {
    let all = words(container);
    assert_eq!((&container[..4], all[5], all[6] as usize), (&b"DXBC"[..], 1, container.len()));
    let offsets = &all[8..][..all[7] as usize];
    let mut end = 32 + 4 * offsets.len();
    let parts = offsets.iter().map(|&offset| {
        let start = end;
        assert_eq!(offset as usize, start);
        end += 8 + all[start / 4 + 1] as usize;
        (str::from_utf8(&container[start..][..4]).unwrap(), words(&container[start + 8..end]))
    });
    let parts = parts.collect();
    assert_eq!(end, container.len());
    parts
}

fn part(container: &[u8], name: &str) -> Vec<u32> {
    parts(container).into_iter().find(|part| part.0 == name).unwrap().1
}

#[test]
fn a_container_has_every_part() {
    let bytes = container("native_16_bit", "1.7");
    let names: Vec<_> = parts(&bytes).iter().map(|part| part.0).collect();
    assert_eq!(names, ["SFI0", "ISG1", "OSG1", "PSV0", "HASH", "DXIL"]);
    assert_eq!(part(&bytes, "SFI0"), [1 << 18, 0]);
    assert_eq!(part(&bytes, "ISG1"), [0, 8]);
    assert_eq!(part(&bytes, "OSG1"), [0, 8]);
    let program = part(&bytes, "DXIL");
    let size = program.len() as u32;
    let magic = words(b"DXILBC\xC0\xDE");
    assert_eq!(program[..7], [0x5_0062, size, magic[0], 0x102, 16, 4 * size - 24, magic[1]]);
}

#[test]
fn the_hash_follows_the_code_and_the_digest_follows_every_part() {
    let [first, again, other] =
        ["1.6", "1.6", "1.7"].map(|validator| container("empty", validator));
    assert_eq!(first, again);
    assert_ne!(part(&first, "HASH"), part(&other, "HASH"));
    assert_ne!(first[4..20], other[4..20]);
}

#[test]
fn the_validator_version_chooses_the_form_of_psv0() {
    let psv = |validator| part(&container("empty", validator), "PSV0");
    let common = [0, 0, 0, 0, 0, u32::MAX];
    let name = words(b"\0main\0\0\0");
    for (validator, size, rest) in [
        ("1.0", 24, &[0][..]),
        ("1.5", 36, &[5, 0, 0, 0, 4, 0, 0]),
        ("1.7", 48, &[5, 0, 0, 8, 1, 1, 0, 4, 0, 0]),
        ("1.8", 52, &[5, 0, 0, 8, 1, 1, 1, 0, 8, name[0], name[1], 0]),
        ("1.10", 56, &[5, 0, 0, 8, 1, 1, 1, 0, 0, 8, name[0], name[1], 0]),
    ] {
        assert_eq!(psv(validator), [&[size], &common[..], rest].concat(), "{validator}");
    }
    let groupshared_bytes = part(&container("native_16_bit", "1.10"), "PSV0")[14];
    assert_eq!(groupshared_bytes, 8 * 2 + 8 * 4);
}

#[test]
fn psv0_lists_the_resources_in_use() {
    let psv = part(&container("resources_6_0", "1.7"), "PSV0");
    assert_eq!(psv[13..15], [3, 24]);
    let typed_srv = 3;
    let raw_uav = 7;
    let counted_uav = 9;
    let expected =
        [[typed_srv, 0, 3, 3, 10, 0], [counted_uav, 0, 1, 9, 12, 0], [raw_uav, 2, 0, 0, 11, 0]];
    assert_eq!(psv[15..33], *expected.as_flattened());
}

#[test]
fn a_container_made_through_llvm_text_has_the_same_bytes() {
    let mut inputs = files_in("tests/dxil/accepted", "ll");
    inputs.extend(files_in("tests/shaders", "ll"));
    for input in inputs {
        let direct = lower(&input, "dxil").succeeds().bytes;
        let text = lower(&input, "llvm").succeeds().stdout;
        let indirect = dxtab(["lower", "-", "--emit", "dxil"]).stdin(text).succeeds().bytes;
        assert!(direct == indirect, "{} differs", input.display());
    }
}

#[test]
fn an_op_that_a_table_has_redefined_is_not_read_as_the_built_in_one() {
    let scratch = Scratch::new();
    scratch.write("ops.toml", "format = 1\n[op.Barrier]\nopcode = 80\nsig = \"() -> void\"");
    let shader = r#"target triple = "dxil-pc-shadermodel6.0-compute"
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
          call void @dx.op.barrier(i32 80)
          ret void
        }
        declare void @dx.op.barrier(i32)"#;
    let command = scratch.dxtab(["lower", "-", "--emit", "dxil-text", "--table", "ops.toml"]);
    command.stdin(shader).succeeds().prints("call void @dx.op.barrier(i32 80)");
}

#[test]
fn a_validator_that_does_not_exist_is_refused() {
    let mut options = Options::default();
    options.emit = Emit::Dxil;
    options.validator_version = Some(Version::from_minor(200));
    let error = dxtab_runtime::lower::lower(read("tests/dxil/accepted/empty.ll"), &options);
    assert!(error.unwrap_err().to_string().contains("there is no validator 1.200"));
}
