//! The tables of the first release, of which users have copies, still open and lower.

use crate::support::{Clang, Scratch, dxtab, files_in, program, read};

const FIRST_RELEASE: &str = "35c1913";

#[test]
#[ignore = "needs clang and the repository's history"]
fn they_give_the_same_resources_and_flags_as_today_s() {
    let scratch = Scratch::new();
    let mut flags = Vec::new();
    for name in ["ops.toml", "builtins.toml"] {
        let text = program("git").args(["show", &format!("{FIRST_RELEASE}:{name}")]).succeeds();
        flags.extend(["--table".into(), scratch.write(name, text.stdout)]);
    }
    dxtab(["check"]).args(&flags).succeeds();

    let mut inputs = files_in("tests/dxil/accepted", "ll");
    for shader in files_in("tests/shaders", "hlsl") {
        if !read(&shader).contains("native 16-bit types") {
            let module = Clang::V22
                .compute_shader_with_library(6)
                .args(["-O2", "-o", "-"])
                .arg(&shader)
                .succeeds()
                .stdout;
            inputs.push(scratch.write(shader.with_extension("ll").file_name().unwrap(), module));
        }
    }
    // Rules have been improved since, so the code may differ.
    let metadata = |text: String| -> Vec<String> {
        text.lines().filter(|line| line.starts_with('!')).map(String::from).collect()
    };
    for input in inputs {
        let lower = || dxtab(["lower", "--emit", "dxil-text"]).arg(&input);
        let old = lower().args(&flags).succeeds().stdout;
        assert_eq!(metadata(old), metadata(lower().succeeds().stdout), "{}", input.display());
    }
}
