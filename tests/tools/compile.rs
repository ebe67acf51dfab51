//! `dxtab compile` with a real clang. Each workaround's test also shows that clang still needs it.

use std::fs;

use crate::support::{Clang, DXTAB, Program, Scratch, dxrun, program, read, root, shared};

const OUT: &str = "RWStructuredBuffer<float> Out : register(u0);";
const MAIN: &str = "[numthreads(1, 1, 1)] void main()";

fn compile(scratch: &Scratch, source: &str, flags: &str) -> Program {
    scratch.write("a.hlsl", source);
    scratch.dxtab(["compile", "a.hlsl", "-Fo", "a.dxil"]).args(flags.split(' '))
}

/// What clang makes of a shader by itself.
fn clangs_ir(source: &str) -> String {
    let clang = Clang::V23.compute_shader_with_library(6);
    clang.args(["-w", "-o", "-", "-"]).stdin(source).succeeds().stdout
}

/// Runs a compute shader on a buffer of floats, at both ends of optimization.
#[track_caller]
fn assert_computes(scratch: &Scratch, source: &str, flags: &str, before: &str, after: &str) {
    let pipeline = format!(
        "Shaders: [{{Stage: Compute, Entry: main}}]
Buffers:
  - {{Name: Out, Format: Float32, Stride: 4, Data: [{before}]}}
  - {{Name: Want, Format: Float32, Data: [{after}]}}
Results: [{{Result: Out, Rule: BufferExact, Actual: Out, Expected: Want}}]
DescriptorSets:
  - Resources: [{{Name: Out, Kind: RWStructuredBuffer, DirectXBinding: {{Register: 0, Space: 0}}}}]"
    );
    scratch.write("a.yaml", pipeline);
    for level in ["-Od", "-O3"] {
        compile(scratch, source, flags).arg(level).succeeds();
        dxrun().in_folder(scratch.path("")).args(["a.yaml", "a.dxil"]).succeeds();
    }
}

#[test]
#[ignore = "needs clang 23, Wine and ../shared"]
fn our_shaders_are_valid_and_have_the_interface_that_dxc_gives_them() {
    let judge = program(shared("tools/check-shaders")).args(["--from", "hlsl"]);
    judge.args(["--list", "tests/hlsl/list.tsv", "--root", "tests/hlsl", DXTAB]).succeeds();
}

#[test]
#[ignore = "needs clang 23"]
fn a_vertex_shader_needs_the_bridge() {
    let flags = "-triple dxil-pc-shadermodel6.6-vertex -x hlsl -hlsl-entry main -emit-llvm -o - -";
    let clang = Clang::V23.cc1().args(flags.split(' '));
    let ir = clang.stdin("float main(float x : X) : Y { return x; }").succeeds().stdout;
    assert!(ir.contains("@llvm.dx.load.input") && !ir.contains("dx.semantic.signatures"), "{ir}");
}

#[test]
#[ignore = "needs clang 23 and a software GPU"]
fn a_true_vector_comparison_is_one() {
    let source = format!(
        "{OUT} {MAIN} {{
          float2 v = float2(Out[0], Out[1]);
          float2 scaled = (v > 0) * 2.0;
          float2 chosen = v > 0 ? float2(5, 6) : float2(7, 8);
          Out[0] = scaled.x; Out[1] = scaled.y; Out[2] = chosen.x; Out[3] = chosen.y;
        }}"
    );
    assert!(clangs_ir(&source).contains("sext <2 x i1>"));
    assert_computes(&Scratch::new(), &source, "-T cs_6_6", "3, -3, 0, 0", "2, 0, 5, 8");
}

#[test]
#[ignore = "needs clang 23 and a software GPU"]
fn a_loop_that_only_parts_the_lanes_of_a_wave_is_kept() {
    let source = format!(
        "{OUT} [numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {{
          for (uint i = 0;; ++i) {{
            if (i >= min(t, 2u)) {{ Out[t] = WaveActiveSum(1.0); break; }}
          }}
        }}"
    );
    let clang = Clang::V23.compute_shader_with_library(6).args(["-O2", "-o", "-", "-"]);
    assert!(clang.stdin(source.as_str()).succeeds().stdout.contains("(token poison)"));
    assert_computes(&Scratch::new(), &source, "-T cs_6_6", "0, 0, 0, 0", "1, 1, 2, 2");
}

#[test]
#[ignore = "needs clang 23 and a software GPU"]
fn lanes_meet_after_a_loop_with_two_ways_out() {
    // Lane 3 returns from within the loop, and the others leave it one at a time.
    let source = format!(
        "{OUT} float count(uint t) {{
          for (uint i = 0; i < t; ++i) {{
            Out[t] += 1;
            if (Out[t] == 3) {{ return WaveActiveSum(10.0); }}
          }}
          return WaveActiveSum(1.0);
        }}
        [numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {{ Out[t] = count(t); }}"
    );
    assert_computes(&Scratch::new(), &source, "-T cs_6_6", "0, 0, 0, 0", "3, 3, 3, 10");
}

#[test]
#[ignore = "needs clang 23"]
fn a_comparison_of_constant_vectors_is_refused_where_its_value_matters() {
    let shader = |value: &str| {
        format!(
            "{OUT} static const float2 K = float2(1, -1); enum {{ ONE = 1 }};
            {MAIN} {{ const float2 known = K * ONE, unknown = Out[1];\nOut[0] = {value}; }}"
        )
    };
    assert!(clangs_ir(&shader("(K > 0).x")).contains("<i32 -1, i32 0>"));
    assert!(clangs_ir(&shader("((int2)K ? K : unknown).x")).contains("<i1 false, i1 true>"));

    let scratch = Scratch::new();
    for value in ["(K > 0).x", "dot(known != 0, 2)", "select(true, int2(1, 2) == ONE, 0).x"] {
        let refused = compile(&scratch, &shader(value), "-T cs_6_6").refuses();
        refused.says("a.hlsl:3:").says("comparison -1");
    }
    let condition = shader("((int2)K ? K : unknown).x");
    compile(&scratch, &condition, "-T cs_6_6").refuses().says("negative lanes");
    let right = "any(K > 0) + select(K > 0, 1, 2).x + ((bool2)(K > 0)).x + bool2(K > 0).x \
                 + (K > 0 ? K : unknown).x + (!(K > 0)).x + (unknown > K).x";
    compile(&scratch, &shader(right), "-T cs_6_6").succeeds();
}

#[test]
#[ignore = "needs clang 23 and a software GPU"]
fn a_nan_can_be_passed_to_a_function() {
    let source = format!(
        "{OUT} float test(float x) {{ return (asuint(x) & 0x7FFFFFFF) > 0x7F800000; }}
        {MAIN} {{ Out[0] = test(asfloat(0x7FC00000u)); }}"
    );
    assert!(clangs_ir(&source).contains("nofpclass(nan inf)"));
    assert_computes(&Scratch::new(), &source, "-T cs_6_6", "0", "1");
}

#[test]
#[ignore = "needs clang 23"]
fn strict_floats_are_not_fast() {
    let source = format!("{OUT} {MAIN} {{ Out[0] = Out[1] * Out[2]; }}");
    assert!(clangs_ir(&source).contains("fmul reassoc"));
    let scratch = Scratch::new();
    compile(&scratch, &source, "-T cs_6_6 -Fc fast.txt").succeeds();
    compile(&scratch, &source, "-T cs_6_6 -Fc strict.txt -Gis").succeeds();
    assert!(scratch.read("fast.txt").contains("fmul fast float"));
    assert!(scratch.read("strict.txt").contains("fmul float"));
}

#[test]
#[ignore = "needs clang 23"]
fn the_pragma_for_matrices_is_obeyed_or_refused() {
    const PRAGMA: &str = "#pragma pack_matrix(row_major)\n";
    let source = format!("{OUT} cbuffer C {{ float2x3 m; }}\n{MAIN} {{ Out[0] = m[1][2]; }}\n");
    let with_pragma = format!("{PRAGMA}{source}");
    assert_eq!(clangs_ir(&with_pragma), clangs_ir(&source));

    let scratch = Scratch::new();
    let container = |source: &str, flags| {
        compile(&scratch, source, flags).succeeds();
        fs::read(scratch.path("a.dxil")).unwrap()
    };
    assert!(container(&with_pragma, "-T cs_6_6") == container(&source, "-T cs_6_6 -Zpr"));
    assert!(container(&with_pragma, "-T cs_6_6") != container(&source, "-T cs_6_6"));
    compile(&scratch, &(source + PRAGMA), "-T cs_6_6").refuses().says("a.hlsl:3:1").says("midway");
}

#[test]
#[ignore = "needs clang 23"]
fn a_copy_of_a_row_major_matrix_is_mended_or_refused() {
    let shader = |statement: &str| {
        format!(
            "{OUT} cbuffer C {{ row_major float2x3 m; float2x3 other; }}\n{MAIN} {{\n{statement} }}"
        )
    };
    let copy = shader("float2x3 plain = m; Out[0] = plain[1][0];");
    let ir = clangs_ir(&copy);
    assert!(!ir.contains("transpose") && !ir.contains("shufflevector"), "{ir}");

    let scratch = Scratch::new();
    compile(&scratch, &copy, "-T cs_6_6").refuses().says("a.hlsl:3:18").says("`row_major`");
    compile(&scratch, &copy, "-T cs_6_6 -Zpr").succeeds();
    let helper = "float f(int row, row_major float2x3 p) { return p[row][1]; }";
    let call = |argument| format!("{helper} {}", shader(&format!("Out[0] = f(1, {argument});")));
    compile(&scratch, &call("m"), "-T cs_6_6").succeeds();
    compile(&scratch, &call("other"), "-T cs_6_6").refuses().says("mix up");
    let built = shader("row_major float2x3 n = float2x3(1, 2, 3, 4, 5, 6); Out[0] = n[0][1];");
    compile(&scratch, &built, "-T cs_6_6").refuses().says("mix up");
    compile(&scratch, &shader("Out[0] = m[0][1] + m[1][2];"), "-T cs_6_6").succeeds();

    // With no matrix in the default order, the default can be changed.
    let alone = copy.replace("float2x3 other;", "");
    compile(&scratch, &alone, "-T cs_6_6 -Fc plain.txt").succeeds();
    compile(&scratch, &alone, "-T cs_6_6 -Fc flag.txt -Zpr").succeeds();
    assert_eq!(scratch.read("plain.txt"), scratch.read("flag.txt"));
}

#[test]
#[ignore = "needs clang 23"]
fn a_swizzle_of_a_row_major_row_is_refused() {
    let source = format!(
        "{OUT} cbuffer C {{ row_major float2x3 m; }} {MAIN} {{ float2 v = m[0].yz; Out[0] = v.x; }}"
    );
    // By rows, these are elements 1 and 2.
    assert!(clangs_ir(&source).contains("<2 x i32> <i32 2, i32 4>"));
    let scratch = Scratch::new();
    let plain = source.replace("row_major ", "");
    compile(&scratch, &source, "-T cs_6_6").refuses().says("swizzle a row");
    compile(&scratch, &plain, "-T cs_6_6 -Zpr").refuses().says("swizzle a row");
    compile(&scratch, &plain, "-T cs_6_6").succeeds();
}

#[test]
#[ignore = "needs clang 23"]
fn a_cast_of_an_integer_to_a_matrix_of_floats_is_refused() {
    let shader = |cast| format!("{OUT} {MAIN} {{ float2x3 m = {cast}; Out[0] = m[1][1]; }}");
    assert!(clangs_ir(&shader("(float2x3)1")).contains("store <6 x i32> splat (i32 1)"));
    let scratch = Scratch::new();
    compile(&scratch, &shader("(float2x3)1"), "-T cs_6_6").refuses().says("the scalar's bits");
    for cast in ["(float2x3)0", "(float2x3)1.0", "(float2x3)Out[1]", "1"] {
        compile(&scratch, &shader(cast), "-T cs_6_6").succeeds();
    }
}

#[test]
#[ignore = "needs clang 23"]
fn templates_may_lack_their_arguments() {
    let source = format!(
        "{OUT} Buffer In; cbuffer C {{ matrix m; }} {MAIN} {{ vector v = In[0]; Out[0] = mul(m, v).w; }}"
    );
    compile(&Scratch::new(), &source, "-T cs_6_6").succeeds();
}

#[test]
#[ignore = "needs clang 23"]
fn a_struct_that_clang_packs_is_refused() {
    let source = format!(
        "struct S {{ float a; double d; }}; RWStructuredBuffer<S> B; {MAIN} {{ B[0].d = 1; }}"
    );
    assert!(clangs_ir(&source).contains("<{ float, double }>"));
    let scratch = Scratch::new();
    compile(&scratch, &source, "-T cs_6_6").refuses().says("its stride is 12, and DXC's 16");
    compile(&scratch, &source.replace("float a;", "float a, gap;"), "-T cs_6_6").succeeds();
}

#[test]
#[ignore = "needs clang 23"]
fn a_packed_struct_is_refused_in_a_byte_address_buffer_and_in_sizeof() {
    let shader = |statement: &str| {
        format!(
            "struct Gap {{ float a; double d; }}; struct Tail {{ double d; float a; }};
            struct Derived : Tail {{ float b; }}; struct Tails {{ Tail tails[2]; }};
            struct Full {{ uint low : 3, high : 5; float3 v; uint64_t2 w; }};
            RWByteAddressBuffer B; {MAIN} {{\n{statement}; }}"
        )
    };
    assert!(clangs_ir(&shader("B.Store(0, B.Load<Gap>(0).d)")).contains("<{ float, double }>"));

    let scratch = Scratch::new();
    let cases = [
        ("B.Store(0, B.Load<Gap>(0).a)", "fields of `Gap`"),
        ("Gap gap = { 1, 2 }; B.Store(0, gap)", "fields of `Gap`"),
        ("B.Load<Derived>(0)", "fields of `Derived`"),
        ("B.Load<Tails>(0)", "fields of `Tails`"),
        ("struct Local { int i; int64_t l; }; B.Store(0, sizeof(Local))", "size of `Local`"),
        ("B.Store(sizeof(Tail), 1)", "its size is 12, and DXC's 16"),
        ("static Gap gap; B.Store(sizeof(gap), 1)", "its size is 12, and DXC's 16"),
    ];
    for (statement, message) in cases {
        compile(&scratch, &shader(statement), "-T cs_6_6")
            .refuses()
            .says("a.hlsl:5:")
            .says(message);
    }
    let right = shader("B.Store(0, B.Load<Tail>(16)); B.Store(sizeof(Full), B.Load<Full>(64))");
    compile(&scratch, &right, "-T cs_6_6").succeeds();
}

#[test]
#[ignore = "needs clang 23"]
fn what_clang_cannot_express_is_refused_by_name() {
    let scratch = Scratch::new();
    let unorm = format!("\nRWTexture2D<unorm float4> T; {MAIN} {{ T[uint2(0, 0)] = 1; }}");
    compile(&scratch, &unorm, "-T cs_6_6").refuses().says("a.hlsl:2:13").says("`-D unorm=`");
    compile(&scratch, &unorm, "-T cs_6_6 -D unorm=").succeeds();
    let snorm = format!("RWBuffer<snorm float> B; {MAIN} {{ B[0] = 1; }}");
    compile(&scratch, &snorm, "-T cs_6_6").refuses().says("`snorm`");
    let heap = format!("{MAIN} {{ Texture2D t = ResourceDescriptorHeap[0]; }}");
    compile(&scratch, &heap, "-T cs_6_6").refuses().says("unbounded array");

    // A heap needs this conversion, which clang 23 does not find.
    let conversion = format!(
        "struct Item {{ template <class T> operator T() {{ T t; return t; }} }};
        {MAIN} {{ Item item; Texture2D t = item; }}"
    );
    compile(&scratch, &conversion, "-T cs_6_6").refuses().says("cannot initialize");
}

#[test]
#[ignore = "needs clang 23"]
fn resources_of_one_family_keep_their_own_methods_and_properties() {
    let scratch = Scratch::new();
    let gather =
        format!("{OUT} Texture3D T; SamplerState S; {MAIN} {{\nOut[0] = T.Gather(S, 0).x; }}");
    compile(&scratch, &gather, "-T cs_6_6").refuses().says("a.hlsl:2:").says("other resources");

    // The last flag of a UAV's record says whether it is rasterizer-ordered.
    let source = "RWTexture1D<float> Plain; RasterizerOrderedTexture2D<float> Ordered;
        void main() { Plain[0] = Ordered[uint2(0, 0)]; }";
    compile(&scratch, source, "-T ps_6_0 -Fc a.txt").succeeds();
    let listing = scratch.read("a.txt");
    assert!(listing.contains("i32 1, i1 false, i1 false, i1 false"), "{listing}");
    assert!(listing.contains("i32 2, i1 false, i1 false, i1 true"), "{listing}");
}

#[test]
#[ignore = "needs clang 23 and a software GPU"]
fn what_an_extension_adds_is_callable() {
    let source = format!(
        "{OUT} {MAIN} {{
          float2 middle = median(float2(Out[0], Out[1]), 4, Out[2]);
          Out[0] = middle.x; Out[1] = middle.y; Out[2] = twice(Out[2]);
        }}"
    );
    let scratch = Scratch::new();
    compile(&scratch, &source, "-T cs_6_6").refuses().says("median");
    scratch.write("mine.toml", read("tests/hlsl_library/extension.toml"));
    assert_computes(&scratch, &source, "-T cs_6_6 --extend mine.toml", "9, 1, 7", "7, 4, 14");

    let method = format!(
        "{OUT} Texture2D<float> T; HeightMap<float> H; SamplerState S;
        {MAIN} {{ Out[0] = T.SampleCentre(S) + H.SampleCentre(S); }}"
    );
    compile(&scratch, &method, "-T cs_6_6 --extend mine.toml -Fc a.txt").succeeds();
    assert_eq!(scratch.read("a.txt").matches("float 5.000000e-01, float 5.000000e-01").count(), 2);
}

#[test]
#[ignore = "needs clang 23"]
fn messages_point_into_the_users_source() {
    let cases = [
        ("cs_6_6", format!("{MAIN} {{\n  missing = 1;\n}}"), "a.hlsl:2:3", "undeclared"),
        ("cs_6_6", "void other() {}".into(), "`main`", "-E"),
        (
            "ps_6_6",
            "float4 main(\n  float x) : SV_Target { return x; }".into(),
            "a.hlsl:2:9",
            "no semantic",
        ),
        (
            "ps_6_6",
            "float main(\n  uint x : SV_Colour) : SV_Target { return x; }".into(),
            "a.hlsl:2:8",
            "SV_Colour",
        ),
        ("vs_6_6", "float main() : SV_Depth { return 0; }".into(), "a.hlsl:1:7", "vertex shader"),
        // This one comes from lowering.
        (
            "cs_6_6",
            format!("RWBuffer<int> B[2]; {MAIN} {{\n  int n = 2;\n  B[n][0] = 1;\n}}"),
            "a.hlsl:3:",
            "error",
        ),
    ];
    let scratch = Scratch::new();
    for (profile, source, place, message) in cases {
        compile(&scratch, &source, &format!("-T {profile}")).refuses().says(place).says(message);
    }
    assert_eq!(scratch.list(""), ["a.hlsl"]);
}

#[test]
#[ignore = "needs clang 23"]
fn macros_and_included_files_reach_clang_and_the_dependency_file() {
    let scratch = Scratch::new();
    scratch.write("my größe/size.hlsli", "#define SIZE (N * T)");
    let source =
        "#include \"size.hlsli\"\n[numthreads(SIZE, __HLSL_VERSION - 2017, 1)] void run() {}";
    let command = compile(&scratch, source, "/T cs_6_0 -Erun -D N=4 -DT=3 -HV 2018 -MF a.d");
    command.args(["-I", "my größe"]).succeeds();
    scratch
        .dxtab(["inspect", "a.dxil", "--disassemble"])
        .succeeds()
        .prints("{i32 12, i32 1, i32 1}");
    let rule = scratch.read("a.d");
    assert!(rule.starts_with("a.dxil:") && rule.contains("a.hlsl"), "{rule}");
    assert!(rule.contains("my\\ größe/size.hlsli") && !rule.contains("hlsl.h"), "{rule}");
}

#[test]
#[ignore = "needs clang 23, CMake and Ninja"]
fn cmake_compiles_again_when_an_included_file_changes() {
    let scratch = Scratch::new();
    let module = root().join("cmake/Dxtab.cmake");
    let project = format!(
        "cmake_minimum_required(VERSION 3.20)\nproject(shaders NONE)\ninclude(\"{}\")\n\
         dxtab_compile(mesh SOURCE mesh.hlsl PROFILE vs_6_0 ENTRY transform OUTPUT out/mesh.dxil)",
        module.display()
    );
    scratch.write("source/CMakeLists.txt", project);
    scratch.write("source/mesh.hlsl", "#include \"shared.hlsli\"");
    scratch.write("source/shared.hlsli", read("tests/hlsl/textured.hlsl"));
    let configure = scratch.program("cmake").args(["-S", "source", "-B", "build", "-G", "Ninja"]);
    configure.arg(format!("-DDXTAB_EXECUTABLE={DXTAB}")).succeeds();
    let build = || scratch.program("cmake").args(["--build", "build"]).succeeds();
    build().prints("Compiling mesh.hlsl");
    build().prints("no work to do");
    scratch.write("source/shared.hlsli", read("tests/hlsl/textured.hlsl").replace("NORMAL", "UP"));
    build().prints("Compiling mesh.hlsl");
    scratch.dxtab(["inspect", "build/out/mesh.dxil"]).succeeds().prints("UP0");
}
