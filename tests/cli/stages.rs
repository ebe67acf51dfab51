//! Containers of every stage, on the cases in tests/stages: writing them, and reading them back.
//!
//! `SNAPSHOTS=overwrite` renews the expected files; tests/tools then has the validator judge them.

use dxtab_runtime::inspect::{disassemble, summarize};
use dxtab_runtime::lower::{Emit, Error, Options, lower};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;
use snapbox::{Assert, Data};

use crate::support::{dxtab, files_in, read};

fn emit(input: impl AsRef<[u8]>, emit: Emit) -> Result<Vec<u8>, Error> {
    let mut options = Options::default();
    options.emit = emit;
    lower(input, &options).map(|lowered| lowered.output)
}

fn case(name: &str) -> String {
    read(format!("tests/stages/{name}.ll"))
}

fn container(name: &str) -> Vec<u8> {
    emit(case(name), Emit::Dxil).unwrap()
}

#[test]
fn each_case_has_the_expected_summary_and_code() {
    for input in files_in("tests/stages", "ll") {
        let container = emit(read(&input), Emit::Dxil).unwrap();
        let inspect = |flags: &[&str]| dxtab(["inspect", "-"]).args(flags).stdin(&container);
        let text =
            inspect(&[]).succeeds().stdout + "\n" + &inspect(&["--disassemble"]).succeeds().stdout;
        let expected = Data::read_from(&input.with_extension("txt"), None).raw();
        Assert::new().action_env("SNAPSHOTS").eq(text, expected);
    }
}

#[test]
fn a_container_and_its_text_lower_to_what_it_describes() {
    for input in files_in("tests/stages", "ll") {
        let [container, text] =
            [Emit::Dxil, Emit::DxilText].map(|it| emit(read(&input), it).unwrap());
        let again = emit(&container, Emit::Dxil).unwrap();
        assert!(again == emit(&text, Emit::Dxil).unwrap(), "{} differs as text", input.display());

        let [mut first, second] = [&container, &again].map(|it| summarize("", it).unwrap());
        // The code may come out in another order, which changes its size and its hash.
        first.parts.pop();
        first.parts.extend(second.parts.last().cloned());
        first.hash = second.hash;
        assert_eq!(first, second, "{}", input.display());
    }
}

#[test]
fn llvm_output_carries_reflection() {
    for input in files_in("tests/stages", "ll") {
        let direct = emit(read(&input), Emit::Dxil).unwrap();
        let text = emit(read(&input), Emit::Llvm).unwrap();
        assert!(direct == emit(text, Emit::Dxil).unwrap(), "{} differs", input.display());
    }
}

#[test]
fn the_json_has_what_an_application_binds() {
    let json = dxtab(["inspect", "-", "--json"]).stdin(container("reflection")).succeeds().json();
    assert_eq!(json["entry_points"][0]["threads"], json!([8, 1, 1]));
    assert_eq!(json["bindings"][1]["register"], 3);
    let tint = json!({ "name": "tint", "type": "float3", "offset": 4 });
    assert_eq!(json["bindings"][1]["variables"][1], tint);
}

#[test]
fn stripping_leaves_the_bindings_without_their_names() {
    let lower = dxtab(["lower", "tests/stages/reflection.ll", "--emit", "dxil"]);
    let stripped = lower.arg("--strip-reflection").succeeds().bytes;
    let bindings = summarize("", &stripped).unwrap().bindings;
    assert_eq!(bindings.iter().map(|it| it.register).collect::<Vec<_>>(), [1, 3]);
    assert!(bindings.iter().all(|it| it.name.is_empty() && it.variables.is_empty()));
    assert!(!disassemble("", &stripped).unwrap().contains("Settings"));
}

#[test]
fn a_vector_in_dxil_is_as_tight_as_its_lanes() {
    let library = r#"target triple = "dxil-ms-dx"
        %Rows = type { [2 x <3 x float>] }
        define float @first_of_second_row(%Rows* %rows) {
          %floats = bitcast %Rows* %rows to float*
          %fourth = getelementptr float, float* %floats, i32 3
          %value = load float, float* %fourth
          ret float %value
        }
        !dx.shaderModel = !{!{!"lib", i32 6, i32 3}}"#;
    let text = String::from_utf8(emit(library, Emit::DxilText).unwrap()).unwrap();
    assert!(text.contains("%Rows* %0, i32 0, i32 0, i32 1, i32 0"), "{text}");
}

/// Each is a case, a text in it, what replaces that, and part of the error.
#[rustfmt::skip]
const MISTAKES: &[[&str; 4]] = &[
    ["vertex", "\"sv_position\"", "\"SV_Place\"", "`SV_Place` is no system value"],
    ["vertex", "\"ACROSS\"", "\"SV_Depth\"", "not one that a vertex shader can have"],
    ["vertex", "\"ACROSS\"", "\"color\"", "repeats `color0`"],
    ["vertex", "\"ACROSS\"", "\"SV_ShadingRate\"", "needs shader model 6.4"],
    ["vertex", "\"POSITION\"", "\"SV_VertexID\"", "has the type F32"],
    ["vertex", "\"SCALE\", i32 5, i32 0, !{i32 0}, i32 0", "\"SCALE\", i32 5, i32 0, !{i32 0}, i32 2", "cannot be interpolated"],
    ["vertex", "i8 3, i32 -1, i8 -1", "i8 3, i32 0, i8 0", "has no place, though others have"],
    ["vertex", "i32 -1, i8 -1", "i32 0, i8 0", "cannot be where it is"],
    ["vertex", "i8 3, i32 -1, i8 -1", "i8 3, i32 0, i8 2", "lies outside 32 rows"],
    ["vertex", "f32(i32 3, i32 0, i8 0", "f32(i32 4, i32 0, i8 0", "has no output 4"],
    ["vertex", "f32(i32 3, i32 0, i8 0", "f32(i32 3, i32 0, i8 1", "has no column 1"],
    ["vertex", "f32(i32 3, i32 0, i8 0", "f32(i32 3, i32 1, i8 0", "has no row 1"],
    ["vertex", "f32(i32 3, i32 0, i8 0", "f32(i32 2, i32 0, i8 0", "has the type U32, not `float`"],
    ["vertex", "call void @llvm.dx.store.output.v4f32", "; ", "not every component of the output `SV_Position`"],
    ["pixel", "i32 16, !{i32 0}", "i32 16, !{i32 8}", "must have an index below 8"],
    ["pixel", "\"SCALE\"", "\"SV_Coverage\"", "read it with `Coverage`"],
    ["geometry", "!{i32 1, !5}", "null", "nothing gives the geometry shader's attributes"],
    ["geometry", "i32 3, i32 1, i32 1}", "i32 3, i32 5, i32 1}", "can only give points"],
    ["hull", "i32 1, i32 1, i32 2, float", "i32 3, i32 1, i32 3, float", "needs 4 tessellation factors"],
    ["hull", "call void @llvm.dx.store.output.f32(", "call void @dx.op.storePatchConstant.f32(i32 106, ", "only the patch constant function"],
    ["hull", "!{ptr @constants,", "!{ptr @main,", "has another use too"],
    ["mesh", "\"2,1,1\"", "\"16,16,1\"", "the limit is 128"],
    ["mesh", "6.5-mesh", "6.4-mesh", "needs shader model 6.5"],
    ["mesh", "i32 1, i32 20}", "i32 1, i32 16}", "the payload needs 20 bytes"],
    ["mesh", "call void @dx.op.setMeshOutputCounts(", "; ", "`SetMeshOutputCounts` must come before"],
    ["mesh", "call void @dx.op.setMeshOutputCounts(i32 168, i32 2, i32 1)", "%c = icmp eq i32 %thread, 0 br i1 %c, label %a, label %b a: call void @dx.op.setMeshOutputCounts(i32 168, i32 2, i32 1) br label %b b:", "must come before"],
    ["mesh", "ret void", "call void @dx.op.setMeshOutputCounts(i32 168, i32 1, i32 1) ret void", "in only one place"],
    ["mesh", "(i32 138)", "(i32 139)", "wrong call"],
    ["amplification", "call void @dx.op.dispatchMesh", "; ", "must call `DispatchMesh`"],
    ["amplification", "store i32 4,", "%c = icmp eq i32 %thread, 0 br i1 %c, label %a, label %b a: ret void b: store i32 4,", "on every path"],
    ["amplification", "i32 20}", "i32 16}", "the payload needs 20 bytes"],
    ["geometry", "i32 3, i32 1, i32 1}", "i32 1, i32 1, i32 1}", "stream 1 is not in"],
    ["geometry", "i32 3, i32 1, i32 1}", "i32 3, i32 0, i32 1}", "need a topology"],
    ["domain", "!{i32 2, !{i32 1, i32 2}}", "!{i32 2, !{i32 3, i32 2}}", "needs 4 tessellation factors"],
    ["domain", "!{i32 2, !{i32 1, i32 2}}", "!{i32 2, !{i32 1, i32 1}}", "has no vertex 1"],
    ["library", "ptr byref(%Payload) %payload", "ptr %payload", "must take a payload"],
    ["library", "6.6-library", "6.6-callable", "can only be part of a library"],
    ["reflection", "\"RootCBV\", i32 0, i32 3", "\"RootCBV\", i32 0, i32 4", "does not bind `Settings` at b3"],
    ["reflection", "\"RootCBV\", i32 0", "\"RootCBV\", i32 5", "does not bind `Settings` at b3"],
    ["reflection", "\"UAV\", i32 2", "\"UAV\", i32 1", "does not bind `Out` at u1"],
    ["reflection", "\"UAV\", i32 2", "\"UAV\", i32 0", "a range of no descriptors"],
    ["reflection", "!{!0, !1, !3}", "!{!0, !1, !0}", "binds b3 in space 0 twice"],
    ["reflection", "i32 -1, i32 2}", "i32 -1, i32 6}", "the flags 0x6"],
    ["reflection", "float 0.0, i32 16", "float 0.0, i32 17", "an invalid anisotropy"],
    ["reflection", "\"RootCBV\"", "\"RootSampler\"", "`RootSampler`, is malformed"],
];

#[test]
fn mistakes_are_refused_with_their_reasons() {
    for &[name, old, new, reason] in MISTAKES {
        assert!(case(name).contains(old), "{name} has no {old}");
        let outcome = emit(case(name).replace(old, new), Emit::Dxil);
        let message = outcome.map_or_else(|error| error.to_string(), |_| "accepted".into());
        assert!(message.contains(reason), "{name} with {new}: {message}");
    }
}

#[test]
fn what_is_no_whole_container_is_refused() {
    dxtab(["inspect", "tests/stages/pixel.ll"]).refuses().says("is not a DXIL container");
    let whole = container("pixel");
    for command in ["inspect", "lower"] {
        let cut = dxtab([command, "-"]).stdin(&whole[..100]).refuses();
        cut.says("cannot read the header of `<stdin>`");
    }
}

#[test]
fn a_changed_container_is_not_signed() {
    let mut bytes = container("pixel");
    assert!(summarize("", &bytes).unwrap().is_signed);
    let hash = bytes.windows(4).position(|name| name == b"HASH").unwrap();
    bytes[hash + 12] ^= 1;
    assert!(!summarize("", &bytes).unwrap().is_signed);
}

#[test]
fn a_damaged_container_is_refused_or_gives_one_that_can_be_read() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut refused = 0;
    for input in files_in("tests/stages", "ll") {
        let whole = emit(read(&input), Emit::Dxil).unwrap();
        for _ in 0..150 {
            let mut bytes = whole.clone();
            let at = random.next_u32() as usize % bytes.len();
            bytes[at] ^= 1 << (random.next_u32() % 8);
            drop(summarize("", &bytes));
            match emit(&bytes, Emit::Dxil) {
                Ok(output) => drop(summarize("", &output).unwrap()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 100);
}
