//! The example templates, judged by the compilers of their languages.

use crate::support::{Scratch, dxtab, root};

fn render(scratch: &Scratch, name: &str) {
    let output = dxtab(["render", &format!("examples/templates/{name}.tera")]).succeeds();
    scratch.write(name, output.stdout);
}

#[test]
#[ignore = "needs Python"]
fn the_python_example_runs() {
    let scratch = Scratch::new();
    render(&scratch, "ops.py");
    let script = "import ops\n\
        mode = ops.BarrierMode.SYNC_THREAD_GROUP | ops.BarrierMode.TGSM_FENCE\n\
        print(ops.OpCode(13).name, ops.SIGNATURES[ops.OpCode.SIN], int(mode))";
    scratch
        .program("python3")
        .args(["-B", "-c", script])
        .succeeds()
        .prints("SIN (value: T) -> T 9");
}

#[test]
#[ignore = "needs Mono's C# compiler"]
fn the_c_sharp_example_compiles() {
    let scratch = Scratch::new();
    render(&scratch, "Ops.cs");
    scratch.write("Use.cs", "public class Use { public const uint Sin = (uint)Dxil.OpCode.Sin; }");
    scratch.program("mcs").args(["-target:library", "-warnaserror", "Ops.cs", "Use.cs"]).succeeds();
}

#[test]
#[ignore = "needs CMake"]
fn cmake_renders_again_when_an_included_template_changes() {
    let scratch = Scratch::new();
    let project = format!(
        "cmake_minimum_required(VERSION 3.20)\nproject(mine NONE)\ninclude(\"{}\")\n\
         dxtab_render(ops main.tera OUTPUT out/ops.txt)\n",
        root().join("cmake/Dxtab.cmake").display()
    );
    scratch.write("CMakeLists.txt", project);
    scratch.write("main.tera", "{% include \"part.tera\" %}");
    let executable = format!("-DDXTAB_EXECUTABLE={}", crate::support::DXTAB);
    scratch.program("cmake").args(["-S", ".", "-B", "build", &executable]).succeeds();
    for (template, expected) in [("{{ ops[13].name }}", "Sin"), ("{{ ops[12].name }}", "Cos")] {
        scratch.write("part.tera", template);
        scratch.program("cmake").args(["--build", "build", "--target", "ops_generate"]).succeeds();
        assert_eq!(scratch.read("build/out/ops.txt"), expected);
    }
}
