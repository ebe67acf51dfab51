//! Help, completions and mistakes in the arguments.

use crate::support::dxtab;

fn commands() -> Vec<String> {
    let help = dxtab(["--help"]).succeeds().stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| *name != "help").map(String::from).collect();
    assert!(!names.is_empty());
    names
}

#[test]
fn every_command_has_an_example_in_its_help() {
    for command in commands() {
        let help = dxtab([&command, "--help"]).succeeds().stdout;
        let examples = help.split_once("\nExample").unwrap_or_else(|| panic!("{help}")).1;
        assert!(examples.contains(&format!("dxtab {command}")), "{help}");
    }
}

#[test]
fn completions_know_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = dxtab(["completions", shell]).succeeds();
        for command in commands() {
            script.prints(&command);
        }
    }
}

#[test]
fn the_version_is_the_package_s() {
    let expected = format!("dxtab {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(dxtab(["--version"]).succeeds().stdout, expected);
}

#[test]
fn bad_usage_exits_with_2() {
    dxtab([""; 0]).exits(2).says("Usage:");
    dxtab(["completion"]).exits(2).says("completions");
}

#[test]
fn bad_usage_is_json_when_asked() {
    let stderr = dxtab(["completions", "--message-format", "json", "--nope"]).exits(2).stderr;
    let message: serde_json::Value = serde_json::from_str(&stderr).unwrap();
    assert_eq!(message["message"], "unexpected argument '--nope' found");
}
