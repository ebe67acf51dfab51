//! The time to build a shader and lower it to a container, at two sizes ten times apart.

use std::error::Error;
use std::time::{Duration, Instant};

use dxtab_runtime::builder::{Access, BinaryOp, Comparison, ModuleBuilder};
use dxtab_runtime::lower::{Emit, Options};
use dxtab_runtime::sema::Element;

const ROUNDS: usize = 5;

/// Each step is a load, a few ops, and a branch that sets a variable.
fn build_and_lower(steps: i32) -> Result<Duration, Box<dyn Error>> {
    let start = Instant::now();
    let mut module = ModuleBuilder::new("dxil-pc-shadermodel6.6-compute".parse()?);
    let values = module.structured_buffer("Values", Element::Float, Access::ReadWrite, 0, 0)?;
    module.compute_shader("main", [64, 1, 1], |f| {
        let thread = f.builtins().dx_thread_id(0)?;
        let sum = f.variable(0.0_f32)?;
        for step in 0..steps {
            let index = f.binary(BinaryOp::Add, thread, step)?;
            let value = f.load(values, index)?;
            let is_greater = f.compare(Comparison::Greater, value, sum)?;
            f.if_then(is_greater, |f| {
                let sine = f.builtins().elementwise_sin(value)?;
                let more = f.binary(BinaryOp::Add, sum, sine)?;
                f.set(sum, more)
            })?;
        }
        f.store(values, thread, sum)
    })?;

    let mut options = Options::default();
    options.emit = Emit::Dxil;
    module.lower(&options)?;
    Ok(start.elapsed())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut small = Vec::new();
    let mut large = Vec::new();
    for _ in 0..ROUNDS {
        small.push(build_and_lower(2_000)?);
        large.push(build_and_lower(20_000)?);
    }
    let small = median(small);
    let large = median(large);
    let ratio = large.div_duration_f64(small);
    println!("Ten times the steps take {ratio:.1} times as long: {large:.1?} and {small:.1?}.");
    Ok(())
}
