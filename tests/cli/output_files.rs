//! An output is replaced whole or not at all, whatever goes wrong while it is written.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::SystemTime;

use crate::support::{Scratch, dxtab};

/// A module whose text is far larger than a pipe or a write buffer holds.
fn large_module(name: &str) -> String {
    let functions = (0..3000).map(|at| {
        format!("define i32 @{name}{at}(i32 %x) {{\n  %y = add i32 %x, {at}\n  ret i32 %y\n}}\n")
    });
    format!("target triple = \"dxil-pc-shadermodel6.6-library\"\n{}", functions.collect::<String>())
}

fn with_input_and_old_output() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.ll", large_module("f"));
    scratch.write("out.ll", "old");
    scratch
}

const LOWER: [&str; 4] = ["lower", "in.ll", "-o", "out.ll"];

#[test]
fn an_output_that_would_not_change_is_not_touched() {
    let scratch = with_input_and_old_output();
    for command in [&LOWER[..], &["emit", "schema", "-o", "out.ll"]] {
        scratch.dxtab(command).succeeds();
        let path = scratch.path("out.ll");
        File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        scratch.dxtab(command).succeeds();
        assert_eq!(path.metadata().unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
    }
}

#[test]
fn a_refused_input_leaves_the_old_output_and_nothing_else() {
    let scratch = with_input_and_old_output();
    scratch.write("in.ll", large_module("f") + "define");
    scratch.dxtab(LOWER).refuses();
    assert_eq!(scratch.read("out.ll"), "old");
    assert_eq!(scratch.list("."), ["in.ll", "out.ll"]);
}

#[test]
fn a_place_that_cannot_be_written_is_named_with_the_cause() {
    let scratch = with_input_and_old_output();
    scratch.write("folder/file", "");
    scratch.dxtab(["lower", "in.ll", "-o", "folder"]).refuses().says("`folder`: it is a folder");
    scratch
        .dxtab(["lower", "in.ll", "-o", "nowhere/out.ll"])
        .refuses()
        .says("there is no folder `nowhere`");
    scratch
        .dxtab(["lower", "in.ll", "--out-dir", "out.ll/sub"])
        .refuses()
        .says("`out.ll` is a file");
    let mut permissions = scratch.path("out.ll").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path("out.ll"), permissions).unwrap();
    scratch.dxtab(LOWER).refuses().says("the file is read-only");
    assert_eq!(scratch.read("out.ll"), "old");
}

#[test]
fn an_input_is_never_overwritten() {
    let scratch = with_input_and_old_output();
    scratch.write("my.toml", "format = 1");
    scratch.dxtab(["lower", "in.ll", "-o", "./in.ll"]).exits(2).says("would overwrite the input");
    scratch.dxtab(["emit", "json", "--table", "my.toml", "-o", "my.toml"]).exits(2);
    assert_eq!(scratch.read("in.ll"), large_module("f"));
    assert_eq!(scratch.read("my.toml"), "format = 1");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let scratch = with_input_and_old_output();
    for args in
        [&["lower", "in.ll"][..], &["completions", "bash"], &["explain", "Sin"], &["--help"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch.dxtab(args).command.stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args:?}: {output:?}");
    }
}

#[test]
fn a_closed_standard_error_does_not_change_the_exit_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = dxtab(["lower", "missing.ll"]).command.stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn a_reader_never_sees_part_of_a_file_while_writers_race() {
    let scratch = with_input_and_old_output();
    scratch.write("other.ll", large_module("other"));
    let inputs = ["in.ll", "other.ll"];
    let whole = inputs.map(|input| scratch.dxtab(["lower", input]).succeeds().stdout);
    let start = |input| {
        scratch
            .dxtab(["lower", input, "-o", "out.ll"])
            .command
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut writer in inputs.repeat(2).into_iter().map(start).collect::<Vec<_>>() {
        while writer.try_wait().unwrap().is_none() {
            let seen = scratch.read("out.ll");
            assert!(seen == "old" || whole.contains(&seen));
            std::thread::yield_now();
        }
        assert!(writer.wait().unwrap().success());
    }
    assert!(whole.contains(&scratch.read("out.ll")));
    assert_eq!(scratch.list("."), ["in.ll", "other.ll", "out.ll"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;

    use super::*;
    use crate::support::{DXTAB, Program};

    /// Runs a shell script in which `$0` is dxtab.
    fn shell(scratch: &Scratch, script: &str) -> Program {
        scratch.program("sh").args(["-c", script, DXTAB])
    }

    #[test]
    fn a_disk_that_fills_up_leaves_the_old_output() {
        let scratch = with_input_and_old_output();
        let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" lower in.ll -o out.ll";
        shell(&scratch, script).refuses().says("free some space");
        assert_eq!(scratch.read("out.ll"), "old");
        assert_eq!(scratch.list("."), ["in.ll", "out.ll"]);
    }

    /// The limit's signal kills the process at a known byte of its output.
    #[test]
    fn a_kill_in_mid_write_leaves_the_old_output() {
        let scratch = with_input_and_old_output();
        let killed =
            shell(&scratch, "ulimit -c 0; ulimit -f 64; exec \"$0\" lower in.ll -o out.ll").run();
        assert_eq!(killed.status, None, "{killed}");
        assert_eq!(scratch.read("out.ll"), "old");
        scratch.dxtab(LOWER).succeeds();
        assert!(scratch.read("out.ll").contains("@f2999"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_standard_output_is_an_error() {
        let scratch = with_input_and_old_output();
        shell(&scratch, "\"$0\" lower in.ll > /dev/full").refuses().says("no space left");
    }

    #[test]
    fn a_read_only_folder_is_named_and_left_alone() {
        const NOBODY: u32 = 65534;
        let scratch = with_input_and_old_output();
        shell(&scratch, "cp \"$0\" dxtab && chmod 755 dxtab && chmod 666 *.ll && chmod 555 .")
            .succeeds();
        let mut lower = scratch.program(scratch.path("dxtab")).args(LOWER);
        // Permissions do not bind root, as which containers run their tests.
        if scratch.path(".").metadata().unwrap().uid() == 0 {
            lower.command.uid(NOBODY);
        }
        let finished = lower.run();
        shell(&scratch, "chmod 755 .").succeeds();
        assert_eq!(finished.says("cannot write `out.ll`: permission denied").status, Some(1));
        assert_eq!(scratch.read("out.ll"), "old");
    }

    #[test]
    fn permissions_are_those_of_the_old_file_or_of_any_new_one() {
        let scratch = with_input_and_old_output();
        let script = "umask 027; chmod 764 out.ll; \"$0\" lower in.ll -o out.ll && \"$0\" lower in.ll -o new.ll";
        shell(&scratch, script).succeeds();
        let mode = |name| scratch.path(name).metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode("out.ll"), mode("new.ll")), (0o764, 0o640));
    }

    #[test]
    fn links_are_followed_even_to_a_file_that_does_not_exist_yet() {
        let scratch = with_input_and_old_output();
        fs::create_dir(scratch.path("links")).unwrap();
        for target in ["out.ll", "new.ll"] {
            let link = scratch.path("links").join(target);
            symlink(format!("../{target}"), &link).unwrap();
            scratch.dxtab(["lower", "in.ll", "-o"]).arg(&link).succeeds();
            assert!(link.is_symlink() && scratch.read(target).contains("@f2999"));
        }
        symlink("loop", scratch.path("loop")).unwrap();
        scratch.dxtab(["lower", "in.ll", "-o", "loop"]).refuses().says("cannot write `loop`");
    }

    #[test]
    fn devices_and_pipes_are_written_in_place() {
        let scratch = with_input_and_old_output();
        let lowered = scratch.dxtab(["lower", "in.ll"]).succeeds().stdout;
        let script = "mkfifo pipe; \"$0\" lower in.ll -o pipe & cat pipe; wait $!";
        assert_eq!(shell(&scratch, script).succeeds().stdout, lowered);
        assert!(scratch.path("pipe").metadata().unwrap().file_type().is_fifo());
        assert_eq!(scratch.dxtab(["lower", "in.ll", "-o", "/dev/null"]).succeeds().stdout, "");
        shell(&scratch, "\"$0\" lower in.ll -o /dev/stdout >> out.ll").succeeds();
        assert_eq!(scratch.read("out.ll"), format!("old{lowered}"));
    }
}
