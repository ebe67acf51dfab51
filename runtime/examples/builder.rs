//! Builds a compute shader in Rust, and prints it as DXIL. Each thread sums the sines of a run of
//! angles, and the first lane of each wave stores the wave's greatest sum.

use dxtab_runtime::builder::{Access, BinaryOp, Comparison, ModuleBuilder};
use dxtab_runtime::enums::{SignedOpKind, WaveOpKind};
use dxtab_runtime::lower::{Emit, Options};
use dxtab_runtime::sema::Element;

const RUN: i32 = 8;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut module = ModuleBuilder::new("dxil-pc-shadermodel6.6-compute".parse()?);
    let angles = module.structured_buffer("Angles", Element::Float, Access::Read, 0, 0)?;
    let peaks = module.structured_buffer("Peaks", Element::Float, Access::ReadWrite, 0, 0)?;

    module.compute_shader("main", [64, 1, 1], |f| {
        let thread = f.builtins().dx_thread_id(0)?;
        let start = f.binary(BinaryOp::Mul, thread, RUN)?;
        let end = f.binary(BinaryOp::Add, start, RUN)?;
        let index = f.variable(start)?;
        let sum = f.variable(0.0_f32)?;
        f.while_loop(
            |f| f.compare(Comparison::Less, index, end),
            |f| {
                let angle = f.load(angles, index)?;
                let sine = f.builtins().elementwise_sin(angle)?;
                let more = f.binary(BinaryOp::Add, sum, sine)?;
                let next = f.binary(BinaryOp::Add, index, 1)?;
                f.set(sum, more)?;
                f.set(index, next)
            },
        )?;
        let peak = f.ops().wave_active_op(sum, WaveOpKind::Max, SignedOpKind::Signed)?;
        let is_first = f.ops().wave_is_first_lane()?;
        f.if_then(is_first, |f| f.store(peaks, thread, peak))
    })?;

    let mut options = Options::default();
    options.emit = Emit::DxilText;
    print!("{}", module.lower(&options)?.text().unwrap_or_default());
    Ok(())
}
