//! The built-in table's requirements, on whole shaders. The validator is the judge of these in
//! `runtime/tests/it/spoiled_calls`; here it is the messages that matter.

use crate::support::{Program, dxtab};

const SHADER: &str = r#"
target triple = "dxil-pc-shadermodel6.6-compute"
%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
@kept = addrspace(3) global float undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,2,1" {
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %texture = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 2, i32 265 })
  %s0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 3 }, i32 0, i1 false)
  %sampler = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %s0, %dx.types.ResourceProperties { i32 14, i32 0 })
  %texel = call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.5, float 0.25, float undef, float undef, i32 7, i32 -8, i32 undef, float undef)
  %red = extractvalue %dx.types.ResRet.f32 %texel, 0
  store float %red, ptr addrspace(3) @kept
  ret void
}
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.ResRet.f32 @dx.op.sample.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
"#;

fn lower(module: &str) -> Program {
    dxtab(["lower", "-", "--emit", "dxil-text"]).stdin(module)
}

#[test]
fn a_spoiled_sample_is_refused_in_the_user_s_terms() {
    let cases = [
        ("float 0.25", "float undef", "`Sample` of a Texture2D needs exactly 2 of its coordinates"),
        ("i32 -8", "i32 undef", "takes 2 texel offsets, or none"),
        ("i32 7,", "i32 8,", "must be a constant from -8 to 7, and the target is 6.6"),
        ("{ i32 2, i32 265 }", "{ i32 3, i32 265 }", "cannot sample a Texture2DMS"),
        ("{ i32 2, i32 265 }", "{ i32 2, i32 260 }", "of integers needs shader model 6.7"),
        ("{ i32 2, i32 265 }", "{ i32 2, i32 268 }", "cannot have components of type 12"),
        ("2,2,1", "3,2,1", "which a group of 3 by 2 by 1 does not"),
    ];
    for (valid, spoiled, message) in cases {
        lower(&SHADER.replace(valid, spoiled)).refuses().says(message);
    }
}

#[test]
fn derivatives_in_a_thread_group_ask_for_validator_1_8() {
    let output = lower(SHADER).succeeds();
    output.prints("!{i32 1, i32 8}");
    assert_eq!(output.stderr, "");
    let stated = lower(SHADER).args(["--validator-version", "1.7"]).succeeds();
    stated.prints("!{i32 1, i32 7}").says("use `--validator-version 1.8` or later");
}
