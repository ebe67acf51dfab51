//! What `dxtab compile` does before clang runs, and when clang is absent or fails.

use crate::support::{Program, Scratch};

fn compile(scratch: &Scratch, flags: &str) -> Program {
    scratch.write("a.hlsl", "[numthreads(1, 1, 1)] void main() {}");
    let command = scratch.dxtab(["compile", "a.hlsl"]).args(flags.split(' '));
    command.env("DXTAB_CLANG", "").env("PATH", scratch.path("bin"))
}

#[test]
fn bad_usage_is_refused() {
    let cases = [
        ("-T cs_6_6 -Gfa", "Gfa"),
        ("-Fo a.dxil", "-T"),
        ("-T cs_5_0", "6.0 to 6.9"),
        ("-T compute", "such as cs_6_6"),
        ("-T cs_6_6 -O4", "possible values"),
        ("-T cs_6_6 -E a+b", "not a name"),
        ("-T cs_6_0 -enable-16bit-types", "6.2"),
        ("-T cs_6_6 -Zpr -Zpc", "cannot be used with"),
        ("-T cs_6_6 -Fo same -Fc same", "the same file"),
        ("-T cs_6_6 -MF a.d", "needs an output file"),
    ];
    for (flags, message) in cases {
        compile(&Scratch::new(), flags).exits(2).says(message);
    }
}

#[test]
fn other_stages_are_refused_with_the_reason() {
    compile(&Scratch::new(), "-T gs_6_0").refuses().says("geometry").says("clang 23 lacks");
}

#[test]
fn a_missing_clang_is_named_with_the_way_out() {
    let scratch = Scratch::new();
    compile(&scratch, "/T cs_6_6 /Fo a.dxil").refuses().says("no clang").says("DXTAB_CLANG");
    compile(&scratch, "-T cs_6_6 --clang ./absent").refuses().says("cannot run `./absent`");
}

#[cfg(unix)]
#[test]
fn an_old_clang_and_a_crash_are_reported_as_clangs() {
    use std::os::unix::fs::symlink;

    let scratch = Scratch::new();
    let script = |text: &str| {
        let path = scratch.write("clang.sh", format!("#!/bin/sh\n{text}\n"));
        scratch.program("chmod").arg("+x").arg(path).succeeds();
    };
    std::fs::create_dir(scratch.path("bin")).unwrap();
    symlink(scratch.path("clang.sh"), scratch.path("bin/clang")).unwrap();

    script("echo 22.1.8");
    compile(&scratch, "-T cs_6_6").refuses().says("release 22, but HLSL needs clang 23");
    script("[ $1 = -dumpversion ] && echo 23.1.0 || kill -SEGV $$");
    compile(&scratch, "-T cs_6_6 -Fo a.dxil").refuses().says("crashed").says("bug of clang's");
    assert!(!scratch.path("a.dxil").exists());
}
