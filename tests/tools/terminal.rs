//! What the command does only on a terminal, which Python's `pty` provides.
#![cfg(unix)]

use crate::support::{DXTAB, Program, Scratch};

const ON_TERMINAL: &str =
    "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
const ESCAPE: char = '\u{1B}';

fn on_terminal(args: &[&str], scratch: &Scratch) -> Program {
    scratch.write("a.ll", "target triple = \"dxil-pc-shadermodel6.6-library\"\n");
    scratch.program("python3").env("TERM", "xterm").args(["-c", ON_TERMINAL, DXTAB]).args(args)
}

#[test]
#[ignore = "needs Python"]
fn colour_is_for_terminals_that_want_it() {
    let scratch = Scratch::new();
    for args in [["lower", "missing.ll"], ["explain", "Sin"]] {
        assert!(on_terminal(&args, &scratch).run().stdout.contains(ESCAPE));
        assert!(!on_terminal(&args, &scratch).env("NO_COLOR", "1").run().stdout.contains(ESCAPE));
        let piped = scratch.dxtab(args).run();
        assert!(!(piped.stdout + &piped.stderr).contains(ESCAPE));
    }
}

#[test]
#[ignore = "needs Python"]
fn binary_output_is_refused() {
    on_terminal(&["lower", "a.ll", "--emit", "dxil"], &Scratch::new())
        .exits(2)
        .prints("to a terminal");
}

#[test]
#[ignore = "needs Python"]
fn many_inputs_get_a_progress_bar() {
    on_terminal(&["lower", "a.ll", "--out-dir", "out"], &Scratch::new())
        .succeeds()
        .prints("Lowering [");
}
