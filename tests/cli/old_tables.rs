//! What lowering takes from a table, and what it does where an older table is silent.

use dxtab_runtime::TABLE;
use dxtab_runtime::lower::{Emit, Options, lower};

use crate::support::{dxtab, files_in, read};

/// It needs the type of a handle, the roles of operands, and two conditional flags.
const SHADER: &str = r#"
target triple = "dxil-pc-shadermodel6.7-compute"
%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("dx.TypedBuffer", <2 x i32>, 1, 0, 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.TypedBuffer", <2 x i32>, 1, 0, 1) %buffer, i32 0)
  %offset = load i32, ptr %place
  %t0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 0, i1 false)
  %texture = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %t0, %dx.types.ResourceProperties { i32 1, i32 265 })
  %s0 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 3 }, i32 0, i1 false)
  %sampler = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %s0, %dx.types.ResourceProperties { i32 14, i32 0 })
  %texel = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %texture, %dx.types.Handle %sampler, float 0.5, float undef, float undef, float undef, i32 %offset, i32 undef, i32 undef, float 0.0)
  %red = extractvalue %dx.types.ResRet.f32 %texel, 0
  store float %red, ptr %place
  ret void
}
declare target("dx.TypedBuffer", <2 x i32>, 1, 0, 1) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.TypedBuffer", <2 x i32>, 1, 0, 1), i32)
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
"#;

#[test]
fn a_table_of_the_first_release_gives_what_the_built_in_one_does() {
    let lower = || dxtab(["lower", "-", "--emit", "dxil-text"]).stdin(SHADER);
    let built_in = lower().succeeds();
    // AdvancedTextureOps, ResourcesMayNotAlias and TypedUavLoadAdditionalFormats.
    built_in.prints(&format!("i64 {}", 0x6_0000_2000_u64));
    let old = lower().args(["--table", "tests/tables/first-release.toml"]).succeeds();
    assert_eq!(old.stdout, built_in.stdout);
}

#[test]
fn renaming_every_operand_changes_no_output() {
    let mut renamed = TABLE.clone();
    for op in renamed.ops.to_mut() {
        for (position, param) in op.params.to_mut().iter_mut().enumerate() {
            param.name = format!("operand{position}").into();
        }
    }
    let mut modules: Vec<_> = files_in("tests/dxil/accepted", "ll").iter().map(read).collect();
    modules.push(SHADER.into());
    for module in modules {
        let mut options = Options::default();
        options.emit = Emit::Dxil;
        let expected = lower(&module, &options).unwrap().output;
        options.table = &renamed;
        assert!(lower(&module, &options).unwrap().output == expected, "{module}");
    }
}
