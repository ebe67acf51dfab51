//! The builder: what it makes lowers, and what it refuses is an error value.

use dxtab_runtime::builder::{
    Access, BinaryOp, Comparison, Error, FunctionBuilder, ModuleBuilder, Registers, ResourceType,
    Value,
};
use dxtab_runtime::enums::{BarrierMode, QuadOpKind, UnpackMode};
use dxtab_runtime::lower::{Emit, Options};
use dxtab_runtime::sema::{Element, Problem, Type};
use dxtab_runtime::{OpCode, Stage, TABLE, Target, Version};
use dxtab_table::model::{Passing, SourceVar};

fn module(minor: u8, stage: Stage) -> ModuleBuilder<'static> {
    ModuleBuilder::new(Target::new(Version::from_minor(minor), stage))
}

fn text(module: ModuleBuilder<'_>) -> String {
    module.lower(&Options::default()).unwrap().text().unwrap().into()
}

/// Lowers a function with these types, and checks that its text has each of `lines`.
#[track_caller]
fn builds(
    params: &[&str],
    result: &str,
    lines: &[&str],
    body: impl FnOnce(&mut FunctionBuilder, &[Value]) -> Result<Value, Error>,
) {
    let params: Vec<Type> = params.iter().map(|ty| ty.parse().unwrap()).collect();
    let mut module = module(6, Stage::Library);
    module.function("f", &params, result.parse().ok(), |f, args| body(f, args).map(Some)).unwrap();
    let text = text(module);
    for line in lines {
        assert!(text.contains(line), "no `{line}` in\n{text}");
    }
}

#[test]
fn types_choose_the_instructions() {
    for (ty, lines) in [
        ("int", ["sdiv i32", "icmp slt"]),
        ("uint64_t2", ["udiv i64", "icmp ult"]),
        ("half", ["fdiv half", "fcmp olt"]),
    ] {
        builds(&[ty, ty], ty, &lines, |f, x| {
            let quotient = f.binary(BinaryOp::Div, x[0], x[1])?;
            let is_less = f.compare(Comparison::Less, x[0], 3)?;
            let negated = f.negate(x[1])?;
            f.select(is_less, quotient, negated)
        });
    }
    builds(&["int", "int"], "int", &["and i32 %1, 31", "ashr i32"], |f, x| {
        f.binary(BinaryOp::Shr, x[0], x[1])
    });
    builds(&["float"], "float", &["fsub float -0.0"], |f, x| f.negate(x[0]));
}

#[test]
fn a_constant_must_fit_the_type_that_it_meets() {
    builds(&["int16_t", "uint", "half"], "uint", &["i16 %0, -32768", "i32 %1, -1"], |f, x| {
        let refused = [
            f.compare(Comparison::Less, x[0], 32768),
            f.binary(BinaryOp::And, x[1], -1),
            f.binary(BinaryOp::Mul, x[2], 1e5),
            f.ops().f_max(x[2], 70_000),
            f.select(true, 0, 1_u64 << 40),
        ];
        for outcome in refused {
            assert!(outcome.unwrap_err().to_string().contains("a constant that does not fit"));
        }
        let test = f.compare(Comparison::Equal, x[0], -32768)?;
        let flipped = f.binary(BinaryOp::Xor, x[1], u32::MAX)?;
        let wrapped = f.convert(1_u64 << 40, Element::UInt)?;
        f.select(test, flipped, wrapped)
    });
}

#[test]
fn conversions_follow_hlsl() {
    let cases = [
        ("int16_t", "uint", "sext i16"),
        ("uint16_t", "int64_t", "zext i16"),
        ("bool", "int", "zext i1"),
        ("uint", "half3", "uitofp i32"),
        ("int4", "float2", "sitofp i32"),
        ("double3", "int", "fptosi double"),
        ("float", "uint", "fptoui float"),
        ("float", "bool", "fcmp une"),
        ("int2", "bool2", "icmp ne"),
        ("double", "half", "fptrunc double"),
        ("half", "float", "fpext half"),
    ];
    for (from, to, line) in cases {
        builds(&[from], to, &[line], |f, x| f.convert(x[0], to.parse::<Type>().unwrap()));
    }
}

#[test]
fn builtins_convert_their_arguments_and_write_to_variables() {
    builds(
        &["float4"],
        "float",
        &["@dx.op.dot2AddHalf.f32(i32 162, float 1.0", "half 0xH4000, half 0xH4000)"],
        |f, x| f.builtins().dx_dot2add(x[0], 2, 1),
    );
    builds(&["double"], "uint2", &["@dx.op.splitDouble.f64(i32 102", ", 1\n"], |f, x| {
        let low = f.variable(0_u32)?;
        let high = f.variable(0_u32)?;
        f.builtins().hlsl_elementwise_splitdouble(x[0], low, high)?;
        f.vector(&[low.into(), high.into()])
    });
}

#[test]
fn ops_take_enums_and_yield_structs() {
    builds(
        &["uint"],
        "int16_t",
        &["@dx.op.unpack4x8.i16(i32 219, i8 1", "@dx.op.quadOp.i16(i32 123", ", i8 2)"],
        |f, x| {
            let bytes = f.ops().unpack4x8(UnpackMode::Signed, x[0], Element::Int16)?;
            let last = f.member(bytes, 3)?;
            f.ops().quad_op(last, QuadOpKind::ReadAcrossDiagonal)
        },
    );
    builds(&["int64_t"], "uint", &["@dx.op.unaryBits.i64(i32 31"], |f, x| f.ops().countbits(x[0]));
}

#[test]
fn every_overload_of_every_builtin_lowers() {
    let mut module = module(Version::NEWEST.minor(), Stage::Library);
    for builtin in TABLE.builtins.iter() {
        for (number, form) in builtin.forms.iter().enumerate() {
            let shapes: Vec<_> = form.short_shapes().into_iter().take(2).collect();
            for overload in form.overloads(SourceVar::ever, &shapes) {
                let types: Vec<_> =
                    form.params.iter().map(|param| overload.instantiate(param.ty)).collect();
                let name = format!("f{number}{}", builtin.symbol(types.iter().copied()));
                let result = form.result.map(|ty| overload.instantiate(ty));
                let built = module.function(&name, &types, result, |f, values| {
                    let args =
                        form.params.iter().zip(values).map(|(param, &value)| match param.values {
                            Some(id) => TABLE[id].values[0].value.into(),
                            None if param.constant => 0.into(),
                            None if param.passing == Passing::Out => {
                                f.variable(value).unwrap().into()
                            }
                            None => value,
                        });
                    let args: Vec<_> = args.collect();
                    f.call_builtin(&builtin.name, &args)
                });
                built.unwrap_or_else(|error| panic!("{name}: {error}"));
            }
        }
    }
    let text = text(module);
    assert!(text.contains("@dx.op.") && !text.contains("@__builtin") && !text.contains("@llvm."));
}

#[test]
fn errors_are_values_and_leave_the_builder_usable() {
    let mut other = module(0, Stage::Compute);
    let foreign = other.structured_buffer("Foreign", Element::Int, Access::Read, 0, 0).unwrap();
    let mut module = module(0, Stage::Compute);
    let input = module.structured_buffer("In", Element::Float, Access::Read, 0, 0).unwrap();
    let built = module.compute_shader("main", [1, 1, 1], |f| {
        let real = f.load(input, 0)?;
        let whole = f.ops().flattened_thread_id_in_group()?;
        let pair = f.vector(&[real, real])?;
        let mut inner = None;
        f.if_then(true, |f| {
            inner = Some(f.ops().sin(real)?);
            Ok(())
        })?;
        let errors = [
            (f.ops().sin(whole).err(), "`Sin` has no overload for `i32`"),
            (f.ops().sin(pair).err(), "only from shader model 6.9"),
            (f.ops().f_max(real, whole).err(), "operand `b` of `FMax` is `i32`, but must be `f32`"),
            (f.ops().discard(true).err(), "not allowed in the compute stage"),
            (f.call_op(OpCode::Barrier, &[whole], &[]).err(), "must be a constant"),
            (f.call_op(OpCode::Sin, &[], &[]).err(), "but gets 0"),
            (f.binary(BinaryOp::Add, real, whole).err(), "is `int`, but must be `float`"),
            (f.binary(BinaryOp::Add, whole, 0.5).err(), "is `double`, but must be `int`"),
            (f.binary(BinaryOp::Xor, real, real).err(), "does not apply to `float`"),
            (f.convert(real, Element::Half).err(), "needs shader model 6.2"),
            (f.convert(pair, Element::Float.vector(3)).err(), "too few lanes"),
            (f.member(pair, 2).err(), "no member 2"),
            (f.vector(&[]).err(), "cannot have 0 lanes"),
            (f.negate(inner.unwrap()).err(), "outside the function, branch or loop"),
            (f.store(input, 0, real).err(), "read-only"),
            (f.load(foreign, 0).err(), "another module"),
            (f.if_then(whole, |_| Ok(())).err(), "must be `bool`"),
            (f.while_loop(|_| Ok(true.into()), |f| f.ops().discard(true)).err(), "compute stage"),
        ];
        for (error, words) in errors {
            assert!(
                error.as_ref().is_some_and(|error| error.to_string().contains(words)),
                "{error:?} lacks {words}"
            );
        }
        let Err(Error::Builtin(error)) = f.builtins().dx_countbits(real) else {
            panic!("a float has no bits to count")
        };
        assert!(matches!(error.problem(), Problem::Type { .. }));
        f.ops().barrier(BarrierMode::SyncThreadGroup | BarrierMode::TGSMFence)
    });
    built.unwrap();
    assert!(module.compute_shader("main", [1, 1, 1], |_| Ok(())).is_err());
    assert!(module.shader("other", Stage::Pixel, |_| Ok(())).is_err());
    assert!(module.function("g", &[], Some(Element::Int.into()), |_, _| Ok(None)).is_err());
    let text = text(module);
    assert!(text.contains("@dx.op.barrier(i32 80, i32 9)") && !text.contains("@g("), "{text}");
}

#[test]
fn a_shader_with_a_helper_and_halves_becomes_a_container() {
    let mut module = module(2, Stage::Compute);
    let half = Type::from(Element::Half);
    let data = module.structured_buffer("Data \"é\"", half, Access::ReadWrite, 1, 2).unwrap();
    let twice = module
        .function("twice", &[half], Some(half), |f, x| f.binary(BinaryOp::Mul, x[0], 2).map(Some))
        .unwrap();
    let built = module.compute_shader("main", [8, 8, 1], |f| {
        let old = f.load(data, 0)?;
        let is_negative = f.compare(Comparison::Less, old, 0)?;
        let new = f.variable(old)?;
        let is_kept = f.variable(false)?;
        f.if_else(
            is_negative,
            |f| f.set(is_kept, true),
            |f| {
                let doubled = f.call(&twice, &[old])?.unwrap();
                f.set(new, doubled)
            },
        )?;
        let index = f.convert(is_kept, Element::UInt)?;
        f.store(data, index, new)
    });
    built.unwrap();
    let mut options = Options::default();
    options.emit = Emit::Dxil;
    assert!(module.lower(&options).unwrap().output.starts_with(b"DXBC"));
}

#[test]
fn a_function_that_fails_leaves_no_16_bit_flag() {
    let mut module = module(6, Stage::Compute);
    let failed = module.compute_shader("first", [1, 1, 1], |f| {
        f.convert(1.0, Element::Half)?;
        Err(Error::new("the front end gives up"))
    });
    assert_eq!(failed.unwrap_err().to_string(), "the front end gives up");
    module.compute_shader("main", [1, 1, 1], |_| Ok(())).unwrap();
    assert!(!module.to_text().contains("nativelowprec"));
}

#[test]
fn an_error_of_lowering_points_into_the_source() {
    let mut module = module(0, Stage::Compute);
    let built = module.compute_shader("main", [1, 1, 1], |f| {
        let ty = ResourceType::ByteAddressBuffer(Access::Read);
        let buffer = f.module().resource("input", ty, Registers::single(0, 0))?;
        let buffer = f.handle(buffer)?;
        f.set_position("blur.slang", 12, 5);
        let none = Value::UNUSED;
        f.ops().buffer_store(buffer, 0, none, 1, none, none, none, 1)
    });
    built.unwrap();
    let mut options = Options::default();
    options.emit = Emit::Dxil;
    let error = module.lower(&options).unwrap_err().to_string();
    assert!(error.contains("blur.slang:12:5"), "{error}");
}

#[test]
fn the_text_of_a_module_has_its_names_and_lowers_alike() {
    let mut module = module(6, Stage::Library);
    let float = Type::from(Element::Float);
    let built = module.function("f", &[float], Some(float), |f, args| {
        let square = f.binary(BinaryOp::Mul, args[0], args[0])?;
        f.set_name(square, "square")?;
        f.set_fast_math(true);
        f.binary(BinaryOp::Add, square, 1.0).map(Some)
    });
    built.unwrap();
    let before = module.to_text();
    let lowered = dxtab_runtime::lower::lower(&before, &Options::default()).unwrap();
    let lowered = lowered.text().unwrap();
    assert!(lowered.contains("%square = fmul float") && lowered.contains("fadd fast"), "{lowered}");
    assert_eq!(lowered, text(module));
}

#[test]
fn a_jump_must_fit_its_block() {
    let mut module = module(0, Stage::Compute);
    let built = module.compute_shader("main", [1, 1, 1], |f| {
        let block = f.create_block(&[Element::UInt.into()])?;
        assert!(f.jump(block, &[]).is_err());
        assert!(f.jump(block, &[true.into()]).is_err());
        assert!(f.break_().is_err());
        f.jump(block, &[1_u32.into()])
    });
    assert_eq!(built.unwrap_err().to_string(), "a jump goes to a block that has no code");
}

/// If each jump copied the phi's operands, this would take ten gigabytes.
#[test]
fn a_block_may_have_very_many_jumps_to_it() {
    const JUMPS: i64 = 50_000;
    let mut module = module(6, Stage::Library);
    let int = Type::from(Element::Int);
    let built = module.function("f", &[int], Some(int), |f, args| {
        let join = f.create_block(&[int.into()])?;
        let mut cases = Vec::new();
        for number in 0..JUMPS {
            cases.push((number, f.create_block(&[])?));
        }
        f.branch_table(args[0], &cases[1..], cases[0].1)?;
        for (number, block) in cases {
            f.enter(block)?;
            f.jump(join, &[number.into()])?;
        }
        Ok(Some(f.enter(join)?[0]))
    });
    built.unwrap();
    let text = module.to_text();
    let phi = text.lines().find(|line| line.contains(" = phi i32 ")).unwrap();
    assert_eq!(phi.matches('[').count(), JUMPS as usize);
}

#[test]
#[allow(deprecated, reason = "the earlier names must keep working")]
fn an_op_keeps_its_earlier_name() {
    builds(&["float"], "bool", &["@dx.op.isSpecialFloat.f32(i32 8"], |f, x| f.ops().is_na_n(x[0]));
    builds(&["float"], "bool", &["@dx.op.isSpecialFloat.f32(i32 8"], |f, x| f.ops().is_nan(x[0]));
}
