//! If dxtab accepts a shader, so does Microsoft's validator 1.9.
//!
//! For each op on numbers and handles, this finds calls that dxtab accepts, and then spoils their
//! operands, resources and targets at random. Whatever dxtab still accepts goes to the validator.
//! `DXTAB_SPOILED_SEEDS=1..20` tries more seeds than the one that CI does.

mod shader;

use std::ops::Range;

use dxtab_runtime::TABLE;
use dxtab_runtime::lower::{Emit, Options, lower};
use dxtab_table::Table;
use dxtab_table::model::Op;

use self::shader::Shader;
use crate::random::Random;
use crate::support::{Finished, Scratch, dxcheck};

/// An op with two resources needs many tries until both are of the right kinds.
const TRIES: usize = 2000;

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("DXTAB_SPOILED_SEEDS") else { return 0..1 };
    let (start, end) = text.split_once("..").expect("a range such as 1..20");
    start.parse().unwrap()..end.parse().unwrap()
}

fn container(table: &Table, shader: &Shader) -> Option<Vec<u8>> {
    let mut options = Options::default();
    options.table = table;
    options.emit = Emit::Dxil;
    lower(shader.text(), &options).ok().map(|lowered| lowered.output)
}

fn accepted_call(op: &'static Op, random: &mut Random) -> Shader {
    let mut tries = (0..TRIES).map(|_| Shader::plausible(op, random));
    let accepted = tries.find(|shader| container(&TABLE, shader).is_some());
    accepted.unwrap_or_else(|| panic!("no call of `{}` is accepted", op.name))
}

/// Runs the validator on the shaders that lower with `table`, and returns how many those are.
fn validate(table: &Table, shaders: &[Shader]) -> (usize, Finished, Scratch) {
    let scratch = Scratch::new();
    let mut names = Vec::new();
    for (number, shader) in shaders.iter().enumerate() {
        if let Some(container) = container(table, shader) {
            let name = format!("{number}-{}", shader.op.name);
            scratch.write(format!("{name}.ll"), shader.text());
            scratch.write(format!("{name}.dxil"), container);
            names.push(format!("{name}.dxil"));
        }
    }
    let validator = dxcheck("validate").in_folder(scratch.path(""));
    (names.len(), validator.args(&names).run(), scratch)
}

#[test]
#[ignore = "needs Wine"]
fn the_validator_accepts_what_dxtab_does() {
    for seed in seeds() {
        let mut random = Random(seed);
        let mut shaders = Vec::new();
        for op in TABLE.ops.iter().filter(|op| Shader::can_call(op)) {
            let takes_handle = op.handle_operands().next().is_some();
            let (calls, spoils) = if takes_handle { (3, 12) } else { (1, 1 + op.params.len()) };
            for _ in 0..calls {
                let accepted = accepted_call(op, &mut random);
                shaders.extend((0..spoils).map(|_| accepted.spoiled(&mut random)));
                shaders.push(accepted);
            }
        }
        let (count, verdict, scratch) = validate(&TABLE, &shaders);
        println!("seed {seed}: dxtab accepts {count} of {} shaders", shaders.len());
        if verdict.status != Some(0) {
            let folder = scratch.keep();
            let output = verdict.stdout + &verdict.stderr;
            let faults: Vec<_> = output.lines().filter(|line| !line.starts_with("PASS")).collect();
            panic!("seed {seed}, kept in {}:\n{}", folder.display(), faults.join("\n"));
        }
    }
}

#[test]
#[ignore = "needs Wine"]
fn without_the_requirements_the_validator_refuses_some() {
    let mut careless = TABLE.clone();
    for op in careless.ops.to_mut() {
        op.requires.to_mut().clear();
    }
    let mut random = Random(0);
    let op = TABLE.ops.iter().find(|op| op.name == "SampleLevel").unwrap();
    let accepted = accepted_call(op, &mut random);
    let shaders: Vec<_> = (0..30).map(|_| accepted.spoiled(&mut random)).collect();
    let (_, verdict, _scratch) = validate(&careless, &shaders);
    assert_eq!(verdict.status, Some(1), "{verdict}");
}
