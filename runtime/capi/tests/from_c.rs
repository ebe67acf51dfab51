//! Builds C programs against the static and the shared library, and runs them.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::process::Command;

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}\n{stdout}{stderr}");
    stdout.into()
}

/// What the program prints, once with each library.
fn build_and_run(source: &str, flags: &[&str]) -> [String; 2] {
    let scratch = tempfile::tempdir().unwrap();
    let program = scratch.path().join("program");
    // Cargo leaves the libraries beside this test.
    let this_test = std::env::current_exe().unwrap();
    let libraries = this_test.parent().unwrap();
    ["libdxtab_capi.a".into(), format!("{DLL_PREFIX}dxtab_capi{DLL_SUFFIX}")].map(|library| {
        run(Command::new(std::env::var_os("CC").unwrap_or("cc".into()))
            .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")))
            .args(["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I../include", source])
            .args(flags)
            .arg(libraries.join(library))
            .arg(format!("-Wl,-rpath,{}", libraries.display()))
            .args(["-pthread", "-ldl", "-lm", "-o"])
            .arg(&program));
        run(&mut Command::new(&program))
    })
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn the_example_lowers_a_module() {
    for output in build_and_run("examples/lower.c", &[]) {
        assert!(output.contains("call float @dx.op.unary.f32(i32 13, float %x)"), "{output}");
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a C compiler with gcc's flags")]
fn the_library_keeps_its_promises() {
    let version = concat!(env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(build_and_run("tests/contract.c", &[]), [version; 2]);
}

#[test]
#[ignore = "needs the C compiler's address sanitizer"]
fn nothing_leaks() {
    let version = concat!(env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(build_and_run("tests/contract.c", &["-fsanitize=address"]), [version; 2]);
}
