//! `dxtab prove`, with a real solver. CI runs it on the whole table with the installed command.

use crate::support::{Scratch, dxtab, read};

/// A table with one rule, for a made-up intrinsic.
fn table(sig: &str, lower: &str, means: &str) -> String {
    format!("format = 1\n[rule.'my.rule']\nsig = '{sig}'\nlower = '{lower}'\nmeans = '{means}'\n")
}

fn prove(table: String) -> crate::support::Program {
    dxtab(["prove", "--extend", "-"]).stdin(table)
}

#[test]
#[ignore = "needs z3 and cvc5"]
fn both_solvers_prove_and_refute() {
    for solver in ["z3", "cvc5"] {
        dxtab(["prove", "bswap", "dx.sign", "--solver", solver]).succeeds().prints("proved: 2,");
        // No test would hit on this input.
        let needle = table("(x: i32) -> i32", "x + zext(eq(x * 77, 1234567))", "x");
        dxtab(["check", "--extend", "-"]).stdin(&needle).succeeds();
        let refuted = prove(needle).args(["--solver", solver]).refuses();
        refuted.prints("refuted: 1,").says("for my.rule(");
    }
}

#[test]
#[ignore = "needs z3 or cvc5"]
fn poison_counts_unless_it_is_passed_by() {
    let sig = "(x: i32, n: i32) -> i32";
    let rare = "eq(n * 77, 1234567)";
    let passed_by = "select(ult(n, 32), x << n, 0)";
    prove(
        table(sig, passed_by, "select(uge(n, 32), 0, x * (1 << n))")
            .replace("i32", "i12")
            .replace("32", "12"),
    )
    .succeeds()
    .prints("proved: 1,");
    let shift = format!("x | (0 * x) << select({rare}, 32, 0)");
    prove(table(sig, &shift, "x")).refuses().says("gives poison");
    // A division by zero is undefined behaviour even if nothing takes the quotient.
    let division = format!("select({rare}, x, udiv(x, select({rare}, 0, 1)))");
    prove(table(sig, &division, "x")).refuses().says("gives poison");
}

#[test]
#[ignore = "needs z3 or cvc5"]
fn neither_a_time_out_nor_an_unknown_function_is_a_proof() {
    let report =
        dxtab(["prove", "umul.with.overflow", "--timeout", "0.2", "--json"]).succeeds().json();
    let form = &report["forms"][0];
    assert_eq!(form["verdict"], "tested");
    assert!(form["reason"].as_str().unwrap().contains("no answer in 0.2 s"), "{form}");
    assert!(form["proved_overloads"].as_u64() < form["overloads"].as_u64(), "{form}");

    let even = table("(x: f32) -> f32", "Cos(FAbs(x))", "math.cos(x)");
    prove(even).succeeds().prints("tested").prints("does not know `math.cos`");
}

#[test]
#[ignore = "needs z3"]
fn the_written_queries_are_unsatisfiable() {
    let scratch = Scratch::new();
    scratch.dxtab(["prove", "bswap", "--smt-dir", "queries"]).succeeds();
    assert_eq!(scratch.list("queries").len(), 4);
    let answer = scratch.program("z3").arg("queries/bswap.2.smt2").run();
    assert!(answer.stdout.starts_with("unsat\n"), "{answer}");
}

#[test]
#[ignore = "needs z3 or cvc5"]
fn the_manual_takes_a_wrong_rule_to_a_proof() {
    let page = read("docs/guides/meaning.md");
    let blocks: Vec<_> = page.split("```").skip(1).step_by(2).collect();
    let scratch = Scratch::new();
    let mut table = String::new();
    let mut commands = 0;
    for block in blocks {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "toml" && text.starts_with("format") {
            table = text.to_owned();
        } else if language == "toml" && text.starts_with("lower") {
            let old = table.lines().find(|line| line.starts_with("lower")).unwrap();
            table = table.replace(old, text.trim_end());
        } else if language == "console" {
            scratch.write("average.toml", &table);
            for session in text.split("$ dxtab ").skip(1) {
                let (line, expected) = session.split_once('\n').unwrap();
                let (words, quoted) = line.split_once('\'').unwrap_or((line, ""));
                let args = words.split_whitespace().chain(quoted.strip_suffix('\''));
                let finished = scratch.dxtab(args).run();
                assert_eq!((finished.stdout + &finished.stderr).trim_end(), expected.trim_end());
                commands += 1;
            }
        }
    }
    assert!(commands >= 3);
}
