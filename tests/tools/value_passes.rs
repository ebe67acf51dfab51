//! Scalarizing and legalizing keep a program's meaning: seeded random functions over vectors,
//! structs and odd integers give the same results in `lli-22` before and after lowering.

use dxtab_runtime::lower::{Options, lower};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::{lli, program};

const WIDTHS: [u32; 14] = [1, 3, 8, 8, 13, 16, 24, 32, 33, 48, 64, 65, 100, 128];
const FUNCTIONS: usize = 40;
const STEPS: usize = 24;

/// An integer, or a vector of them.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    bits: u32,
    lanes: Option<u32>,
}

impl Shape {
    fn with_bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    fn lane(self) -> Self {
        Self { lanes: None, ..self }
    }

    fn of(self, element: &str) -> String {
        self.lanes.map_or(element.into(), |lanes| format!("<{lanes} x {element}>"))
    }

    fn splat(self, value: u128) -> String {
        let value = value & u128::MAX >> (128 - self.bits);
        self.lanes.map_or(value.to_string(), |_| format!("splat (i{} {value})", self.bits))
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.of(&format!("i{}", self.bits)))
    }
}

const WORD: Shape = Shape { bits: 64, lanes: None };

/// Writes functions that have no undefined behaviour and make no poison.
struct Writer {
    rng: TestRng,
    text: String,
    count: usize,
    values: Vec<(String, Shape)>,
}

impl Writer {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(..choices.len())].clone()
    }

    fn emit(&mut self, instruction: String) -> String {
        self.count += 1;
        self.text += &format!("  %v{} = {instruction}\n", self.count);
        format!("%v{}", self.count)
    }

    fn resize(&mut self, value: String, from: Shape, bits: u32) -> String {
        let op = if bits < from.bits { "trunc" } else { self.pick(&["zext", "sext"]) };
        if bits == from.bits {
            value
        } else {
            self.emit(format!("{op} {from} {value} to {}", from.with_bits(bits)))
        }
    }

    fn lane(&mut self, value: &str, shape: Shape, index: &str) -> String {
        shape
            .lanes
            .map_or(value.into(), |_| self.emit(format!("extractelement {shape} {value}, {index}")))
    }

    /// An earlier value, a constant, or one that is put together from earlier values.
    fn operand(&mut self, shape: Shape) -> String {
        let (value, from) = self.pick(&self.values.clone());
        if self.rng.random_ratio(1, 8) {
            let random = self.rng.random();
            return shape.splat(self.pick(&[0, 1, u128::MAX, 1 << (shape.bits - 1), random]));
        }
        if from.lanes == shape.lanes {
            return self.resize(value, from, shape.bits);
        }
        let Some(lanes) = shape.lanes else {
            let index = self.index(from);
            let lane = self.lane(&value, from, &index);
            return self.resize(lane, from.lane(), shape.bits);
        };
        (0..lanes).fold("poison".into(), |vector, at| {
            let lane = self.operand(shape.lane());
            self.emit(format!("insertelement {shape} {vector}, {} {lane}, i64 {at}", shape.lane()))
        })
    }

    fn index(&mut self, vector: Shape) -> String {
        let lanes = vector.lanes.unwrap_or(1);
        let ty = self.pick(&[8, 32, 64]);
        if self.rng.random() {
            return format!("i{ty} {}", self.rng.random_range(..lanes));
        }
        let any = self.resize("%a".into(), WORD, ty);
        format!("i{ty} {}", self.emit(format!("urem i{ty} {any}, {lanes}")))
    }

    fn arithmetic(&mut self, shape: Shape, a: &str, mut b: String) -> String {
        let op = self.pick(&[
            "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem",
            "srem",
        ]);
        if op.contains("sh") {
            let short = shape.with_bits(16);
            b = self.resize(b, shape, short.bits);
            b = self.emit(format!("urem {short} {b}, {}", short.splat(shape.bits.into())));
            b = self.resize(b, short, shape.bits);
        } else if op.len() == 4 {
            if !(3..=64).contains(&shape.bits) {
                return self.emit(format!("freeze {shape} {a}"));
            }
            // Neither 0 nor -1.
            b = self.emit(format!("and {shape} {b}, {}", shape.splat(!2)));
            b = self.emit(format!("or {shape} {b}, {}", shape.splat(1)));
        }
        self.emit(format!("{op} {shape} {a}, {b}"))
    }

    fn through_floats(&mut self, shape: Shape, a: &str) -> String {
        let floats = shape.of("double");
        let (there, back) = self.pick(&[("uitofp", "fptoui"), ("sitofp", "fptosi")]);
        let mut value = self.emit(format!("{there} {shape} {a} to {floats}"));
        for _ in 0..2 {
            value = self.emit(format!("fneg {floats} {value}"));
        }
        self.emit(format!("{back} {floats} {value} to {shape}"))
    }

    fn through_struct(&mut self, shape: Shape, a: &str, b: &str) -> String {
        let ty = format!("{{ i8, {{}}, [2 x {shape}] }}");
        let first = self.emit(format!("insertvalue {ty} zeroinitializer, {shape} {a}, 2, 0"));
        let both = self.emit(format!("insertvalue {ty} {first}, {shape} {b}, 2, 1"));
        let condition = self.operand(WORD.with_bits(1));
        let chosen = self.emit(format!("select i1 {condition}, {ty} {first}, {ty} {both}"));
        let pair = self.emit(format!("extractvalue {ty} {chosen}, 2"));
        let at = self.pick(&[0, 1]);
        self.emit(format!("extractvalue [2 x {shape}] {pair}, {at}"))
    }

    fn step(&mut self) {
        let bits = self.pick(&WIDTHS);
        let mut shape =
            Shape { bits, lanes: self.pick(&[None, None, Some(1), Some(2), Some(3), Some(4)]) };
        let a = self.operand(shape);
        let b = self.operand(shape);
        let total = bits * shape.lanes.unwrap_or(1);
        let value = match (self.rng.random_range(0..10), shape.lanes) {
            (0 | 1, _) => {
                let test = self
                    .pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
                let holds = self.emit(format!("icmp {test} {shape} {a}, {b}"));
                self.emit(format!(
                    "select {} {holds}, {shape} {a}, {shape} {b}",
                    shape.with_bits(1)
                ))
            }
            (2, Some(lanes)) => {
                let mask = [(); 3]
                    .map(|()| format!("i32 {}", self.rng.random_range(..2 * lanes)))
                    .join(", ");
                let from = std::mem::replace(&mut shape, Shape { bits, lanes: Some(3) });
                self.emit(format!("shufflevector {from} {a}, {from} {b}, <3 x i32> <{mask}>"))
            }
            (3, Some(_)) => {
                let lane = self.operand(shape.lane());
                let index = self.index(shape);
                self.emit(format!("insertelement {shape} {a}, {} {lane}, {index}", shape.lane()))
            }
            (4, _) if total <= 128 => {
                let divisors: Vec<_> =
                    (1..=8).filter(|lanes| total.is_multiple_of(*lanes)).collect();
                let lanes = self.pick(&divisors);
                let to = Shape { bits: total / lanes, lanes: (lanes > 1).then_some(lanes) };
                let from = std::mem::replace(&mut shape, to);
                self.emit(format!("bitcast {from} {a} to {to}"))
            }
            (5, _) if bits <= 48 => self.through_floats(shape, &a),
            (6, _) => self.through_struct(shape, &a, &b),
            _ => self.arithmetic(shape, &a, b),
        };
        self.values.push((value, shape));
    }

    /// Mixes every bit of every value into one word.
    fn checksum(&mut self) -> String {
        let mut sum = "0".to_owned();
        for (value, shape) in self.values.clone() {
            for at in 0..shape.lanes.unwrap_or(1) {
                let lane = self.lane(&value, shape, &format!("i32 {at}"));
                for shift in (0..shape.bits).step_by(64) {
                    let part = self.emit(format!("lshr {} {lane}, {shift}", shape.lane()));
                    let word = self.resize(part, shape.lane(), 64);
                    let scaled = self.emit(format!("mul i64 {sum}, 1000003"));
                    sum = self.emit(format!("add i64 {scaled}, {word}"));
                }
            }
        }
        sum
    }

    /// Some steps, then a loop that carries one value through more steps three times.
    fn function(&mut self, number: usize) {
        self.text += &format!("define i64 @f{number}(i64 %a, i64 %b) {{\nentry:\n");
        self.values = vec![("%a".into(), WORD), ("%b".into(), WORD)];
        for _ in 0..STEPS / 2 {
            self.step();
        }
        let (start, shape) = self.values.last().unwrap().clone();
        self.text += &format!(
            "  br label %loop\nloop:\n  %turn = phi i8 [ 253, %entry ], [ %next, %loop ]\n  \
             %carried = phi {shape} [ {start}, %entry ], [ %again, %loop ]\n"
        );
        self.values.push(("%carried".into(), shape));
        for _ in 0..STEPS / 2 {
            self.step();
        }
        let other = self.operand(shape);
        let sum = self.checksum();
        self.text += &format!(
            "  %again = add {shape} %carried, {other}\n  %next = add i8 %turn, 1\n  \
             switch i8 %next, label %loop [ i8 0, label %end ]\nend:\n  ret i64 {sum}\n}}\n"
        );
    }

    /// Prints each function's result for some inputs.
    fn driver(&mut self) -> String {
        self.text =
            "@format = constant [11 x i8] c\"f%d: %llx\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n\
                     define i32 @main() {\n"
                .into();
        for number in (0..FUNCTIONS).flat_map(|number| [number; 6]) {
            let [a, b] =
                [(); 2].map(|()| self.rng.random::<i64>() >> self.pick(&[0, 0, 0, 56, 63]));
            let result = self.emit(format!("call i64 @f{number}(i64 {a}, i64 {b})"));
            self.emit(format!(
                "call i32 (ptr, ...) @printf(ptr @format, i32 {number}, i64 {result})"
            ));
        }
        std::mem::take(&mut self.text) + "  ret i32 0\n}\n"
    }
}

fn check(seed: u8, model: &str) {
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut writer = Writer { rng, text: String::new(), count: 0, values: Vec::new() };
    for number in 0..FUNCTIONS {
        writer.function(number);
    }
    let functions = writer.text.clone();
    let driver = writer.driver();
    let triple = format!("target triple = \"dxil-pc-shadermodel{model}-library\"\n");
    let lowered = lower(triple.clone() + &functions, &Options::default()).unwrap();
    let lowered = lowered.text().unwrap().replace(&triple, "");
    let mut words = lowered.split(|c: char| !c.is_alphanumeric());
    let is_odd = |word: &str| {
        word.strip_prefix('i')
            .and_then(|bits| bits.parse().ok())
            .is_some_and(|bits| ![1, 16, 32, 64].contains(&bits))
    };
    assert_eq!(
        words.find(|&word| is_odd(word) || ["fneg", "freeze", "insertvalue"].contains(&word)),
        None
    );
    assert_eq!(lowered.contains(" x "), model == "6.9");
    let run =
        |functions: &str| lli().arg("-O0").stdin(format!("{functions}{driver}")).succeeds().stdout;
    // LLVM's x86 back end gets some comparisons of `<1 x i128>` wrong, so it is given scalars.
    let reference =
        program("opt-22").args(["-S", "-passes=scalarizer"]).stdin(functions).succeeds();
    let expected = run(&reference.stdout);
    let actual = run(&lowered);
    assert_eq!(expected.lines().count(), 6 * FUNCTIONS);
    let difference = expected.lines().zip(actual.lines()).find(|(a, b)| a != b);
    assert!(expected == actual, "seed {seed}: {difference:?}");
}

#[test]
#[ignore = "needs lli-22 and opt-22"]
fn with_scalars_only() {
    for seed in 0..3 {
        check(seed, "6.6");
    }
}

#[test]
#[ignore = "needs lli-22 and opt-22"]
fn with_native_vectors() {
    for seed in 3..5 {
        check(seed, "6.9");
    }
}
