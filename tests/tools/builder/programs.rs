//! Compute shaders from the builder, whose results are worked out here in Rust.

use std::fmt::Write;

use dxtab_runtime::builder::{
    Access, AtomicOp, BinaryOp, Comparison, DataType, Error, ModuleBuilder, Registers,
    ResourceType, Uniformity, Value,
};
use dxtab_runtime::enums::BarrierMode;
use dxtab_runtime::lower::{Emit, Options};
use dxtab_runtime::sema::Element;
use dxtab_runtime::{Stage, Target, Version};

use super::stages::Function;
use crate::support::{Scratch, dxcheck, dxrun};

const THREADS: u32 = 8;

/// Checks that `compute` gives each thread what `expected` gives for its number. The shader may
/// read `t0` and `t1`, which hold four words each, from 10 and from 20.
fn computes(
    expected: impl Fn(u32) -> u32,
    compute: impl Fn(&mut Function<'_>, Value) -> Result<Value, Error>,
) {
    let scratch = Scratch::new();
    let mut words = String::new();
    for thread in 0..THREADS {
        write!(words, "{}, ", expected(thread)).unwrap();
    }
    let pipeline = scratch.write("pipeline.yaml", PIPELINE.replace("WORDS", &words));
    let mut containers = Vec::new();
    // Handles are made by other ops from 6.6.
    for minor in [0, 6] {
        let mut module =
            ModuleBuilder::new(Target::new(Version::from_minor(minor), Stage::Compute));
        let out = module.structured_buffer("Out", Element::UInt, Access::ReadWrite, 0, 0).unwrap();
        let built = module.compute_shader("main", [THREADS, 1, 1], |f| {
            let thread = f.ops().flattened_thread_id_in_group()?;
            let thread = f.convert(thread, Element::UInt)?;
            let result = compute(f, thread)?;
            f.store(out, thread, result)
        });
        built.unwrap();
        let mut options = Options::default();
        options.emit = Emit::Dxil;
        let container =
            scratch.write(format!("{minor}.dxil"), module.lower(&options).unwrap().output);
        dxrun().arg(&pipeline).arg(&container).succeeds();
        containers.push(container);
    }
    dxcheck("validate").args(containers).succeeds();
}

const PIPELINE: &str = "
Shaders: [{ Stage: Compute, Entry: main }]
Buffers:
  - { Name: In, Format: UInt32, Stride: 16, ArraySize: 2, Data: [[10, 11, 12, 13], [20, 21, 22, 23]] }
  - { Name: Out, Format: UInt32, Stride: 4, FillSize: 32 }
  - { Name: Expected, Format: UInt32, Data: [WORDS] }
Results: [{ Result: Words, Rule: BufferExact, Actual: Out, Expected: Expected }]
DescriptorSets:
  - Resources:
      - { Name: In, Kind: StructuredBuffer, DirectXBinding: { Register: 0, Space: 0 } }
      - { Name: Out, Kind: RWStructuredBuffer, DirectXBinding: { Register: 0, Space: 0 } }
";

#[test]
#[ignore = "needs Wine"]
fn a_loop_with_a_switch_and_exits() {
    let expected = |thread: u32| {
        let mut sum = 0;
        for index in 0..=thread {
            match index % 4 {
                0 | 2 => sum += 100,
                1 => continue,
                _ => sum += 7,
            }
            sum += index;
        }
        sum
    };
    computes(expected, |f, thread| {
        let sum = f.variable(0_u32)?;
        let index = f.variable(0_u32)?;
        let add_to_sum = |f: &mut Function<'_>, term: Value| {
            let total = f.binary(BinaryOp::Add, sum, term)?;
            f.set(sum, total)
        };
        f.loop_(
            |f| {
                let next = f.binary(BinaryOp::Add, index, 1)?;
                let is_done = f.compare(Comparison::Greater, index, thread)?;
                f.break_if(is_done)?;
                let selector = f.binary(BinaryOp::Rem, index, 4)?;
                f.switch(selector, &[&[0, 2], &[1]], |f, case| match case {
                    Some(0) => add_to_sum(f, 100.into()),
                    Some(_) => f.continue_(),
                    None => add_to_sum(f, 7.into()),
                })?;
                add_to_sum(f, index.into())?;
                Ok(next)
            },
            |f, next| f.set(index, next),
        )?;
        f.get(sum)
    });
}

#[test]
#[ignore = "needs Wine"]
fn plain_blocks_with_parameters() {
    let fibonacci = |thread: u32| (0..thread).fold((0, 1), |(a, b), _| (b, a + b)).0;
    computes(fibonacci, |f, thread| {
        let word = DataType::from(Element::UInt);
        let header = f.create_block(&[word; 3])?;
        let body = f.create_block(&[])?;
        let exit = f.create_block(&[])?;
        f.jump(header, &[thread, 0_u32.into(), 1_u32.into()])?;

        let [left, current, next] = f.enter(header)?[..] else { unreachable!() };
        let is_done = f.compare(Comparison::Equal, left, 0)?;
        f.branch(is_done, exit, body)?;

        f.enter(body)?;
        let fewer = f.binary(BinaryOp::Sub, left, 1)?;
        let sum = f.binary(BinaryOp::Add, current, next)?;
        f.jump(header, &[fewer, next, sum])?;

        f.enter(exit)?;
        Ok(current)
    });
}

#[test]
#[ignore = "needs Wine"]
fn a_function_with_a_pointer_a_struct_and_an_early_return() {
    let expected =
        |thread: u32| if thread < 3 { 5 } else { 5 + thread * [1, 2, 3][thread as usize % 3] };
    computes(expected, |f, thread| {
        let word = DataType::from(Element::UInt);
        let factors = f.module().array_type(word, 3)?;
        let record = f.module().struct_type(&[word, factors])?;
        let params = [f.module().pointer_type(word)?, record];
        let add_product =
            f.module().internal_function("add_product", &params, None, |f, args| {
                let number = f.member(args[1], 0)?;
                let is_small = f.compare(Comparison::Less, number, 3)?;
                f.if_then(is_small, |f| f.return_(None))?;

                let factors = f.member(args[1], 1)?;
                let index = f.binary(BinaryOp::Rem, number, 3)?;
                let factor = f.index(factors, index)?;
                let product = f.binary(BinaryOp::Mul, number, factor)?;
                let total = f.dereference(args[0])?;
                let before = f.read(total)?;
                let after = f.binary(BinaryOp::Add, before, product)?;
                f.write(total, after)?;
                Ok(None)
            })?;

        let total = f.module().private("total", word)?;
        f.write(total, 5)?;
        let factors = f.compose(factors, &[1.into(), 2.into(), 3.into()])?;
        let arguments = [f.address(total)?, f.compose(record, &[thread, factors])?];
        f.call(&add_product, &arguments)?;
        f.read(total)
    });
}

#[test]
#[ignore = "needs Wine"]
fn an_array_of_structured_buffers_and_a_groupshared_sum() {
    let own = |thread: u32| 10 * (1 + thread % 2) + 1 + thread % 3;
    let expected = |thread| own(thread) + (0..THREADS).map(own).sum::<u32>();
    computes(expected, |f, thread| {
        let record =
            f.module().struct_type(&[Element::UInt.into(), Element::UInt.vector(3).into()])?;
        let registers = Registers { count: Some(2), ..Registers::single(0, 0) };
        let ty = ResourceType::StructuredBuffer(Access::Read, record);
        let buffers = f.module().resource("In", ty, registers)?;
        let which = f.binary(BinaryOp::Rem, thread, 2)?;
        let buffer = f.handle_at(buffers, which, Uniformity::NonUniform)?;
        let first = f.resource_element(buffer, 0)?;
        let lanes = f.field(first, 1)?;
        let index = f.binary(BinaryOp::Rem, thread, 3)?;
        let lane = f.element(lanes, index)?;
        let own = f.read(lane)?;

        let sum = f.module().groupshared("sum", Element::UInt)?;
        let wait = BarrierMode::TGSMFence | BarrierMode::SyncThreadGroup;
        f.write(sum, 0)?;
        f.ops().barrier(wait)?;
        f.atomic(AtomicOp::Add, sum, own)?;
        f.ops().barrier(wait)?;
        let sum = f.read(sum)?;
        f.binary(BinaryOp::Add, own, sum)
    });
}
