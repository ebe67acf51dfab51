//! Writes shader IR of any size: buffer and cbuffer accesses, loops, branches, and arithmetic and
//! intrinsics on four lanes. The same arguments give the same text.

use std::collections::BTreeSet;
use std::io::{self, Write};

use fastrand::Rng;

const FLOATS: &str = "<4 x float>";
const WORDS: &str = "<4 x i32>";
const FAST: &str = "reassoc nnan ninf nsz arcp afn";
const ROW: &str = "{ float, float, float, float }";

/// An intrinsic, and its number of operands.
type Intrinsic = (&'static str, usize);

#[rustfmt::skip]
const ON_FLOATS: &[Intrinsic] = &[
    ("sin", 1), ("cos", 1), ("sqrt", 1), ("fabs", 1), ("floor", 1), ("exp", 1), ("exp2", 1),
    ("log2", 1), ("dx.saturate", 1), ("dx.frac", 1), ("dx.rsqrt", 1), ("dx.normalize", 1),
    ("maxnum", 2), ("minnum", 2), ("pow", 2), ("dx.step", 2),
    ("fmuladd", 3), ("dx.lerp", 3), ("dx.nclamp", 3),
];
const ON_WORDS: &[Intrinsic] = &[("bitreverse", 1), ("umax", 2), ("smin", 2), ("dx.uclamp", 3)];

#[derive(Clone, Copy)]
struct HandleType {
    spelling: &'static str,
    /// Its part of an intrinsic's name.
    suffix: &'static str,
}

const INPUT: HandleType = HandleType {
    spelling: r#"target("dx.RawBuffer", <4 x float>, 0, 0)"#,
    suffix: "tdx.RawBuffer_v4f32_0_0t",
};
const SEEDS: HandleType = HandleType {
    spelling: r#"target("dx.TypedBuffer", <4 x i32>, 0, 0, 0)"#,
    suffix: "tdx.TypedBuffer_v4i32_0_0_0t",
};
const IMAGE: HandleType = HandleType {
    spelling: r#"target("dx.TypedBuffer", <4 x float>, 1, 0, 0)"#,
    suffix: "tdx.TypedBuffer_v4f32_1_0_0t",
};
const STATE: HandleType = HandleType {
    spelling: r#"target("dx.RawBuffer", <4 x i32>, 1, 0)"#,
    suffix: "tdx.RawBuffer_v4i32_1_0t",
};
const SETTINGS: HandleType = HandleType {
    spelling: r#"target("dx.CBuffer", %Settings)"#,
    suffix: "tdx.CBuffer_s_Settingsst",
};

struct Handle {
    ty: HandleType,
    /// The value with its type before it.
    operand: String,
}

/// What there is much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    ManyFunctions,
    OneFunction,
    OneBlock,
    ManyResources,
    /// Like `OneFunction`, but that is the entry point of a compute shader.
    ComputeShader,
}

/// Writes at least `instructions`, and returns how many.
pub fn write(out: &mut dyn Write, shape: Shape, instructions: usize) -> io::Result<usize> {
    let stage = if shape == Shape::ComputeShader { "compute" } else { "library" };
    writeln!(out, "target triple = \"dxilv1.6-pc-shadermodel6.6-{stage}\"")?;
    writeln!(out, "%Settings = type <{{ {FLOATS}, {FLOATS} }}>")?;
    let mut writer = Writer { rng: Rng::with_seed(1), ..Writer::default() };
    for part in 0.. {
        if part == 0 && shape == Shape::ComputeShader {
            writer.begin_entry_point();
        } else if part == 0 || shape == Shape::ManyFunctions {
            writer.text += &format!("define void @f{part}(i32 %thread, i32 %taps) {{\n");
            writer.block("entry");
        }
        writer.part(part, shape);
        let is_last = writer.count >= instructions;
        if is_last || shape == Shape::ManyFunctions {
            writer.line("ret void");
            writer.text += "}\n";
        }
        out.write_all(std::mem::take(&mut writer.text).as_bytes())?;
        if is_last {
            break;
        }
    }
    for line in &writer.declarations {
        writeln!(out, "{line}")?;
    }
    Ok(writer.count)
}

#[derive(Default)]
struct Writer {
    rng: Rng,
    text: String,
    count: usize,
    block: String,
    declarations: BTreeSet<String>,
    /// The values so far, latest last. Each step uses the latest, so that none is dead.
    floats: Vec<String>,
    words: Vec<String>,
}

impl Writer {
    /// Defines the two values that the other functions have as parameters.
    fn begin_entry_point(&mut self) {
        self.text +=
            "define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"8,8,1\" {\n";
        self.block("entry");
        self.declarations.insert("declare i32 @llvm.dx.thread.id(i32)".into());
        self.line("%thread = call i32 @llvm.dx.thread.id(i32 0)");
        self.line("%taps = call i32 @llvm.dx.thread.id(i32 1)");
    }

    /// Loads, computes and stores, in about a hundred instructions.
    fn part(&mut self, part: usize, shape: Shape) {
        let register = if shape == Shape::ManyResources { 2 * part } else { 0 };
        let input = self.bind(INPUT, register);
        let seeds = self.bind(SEEDS, register + 1);
        let image = self.bind(IMAGE, register);
        let state = self.bind(STATE, register + 1);
        let settings = self.bind(SETTINGS, register);

        let name = format!("dx.resource.load.cbufferrow.4.f32.f32.f32.f32.{}", SETTINGS.suffix);
        let row = self.call(ROW, &name, &[&settings.operand, "i32 1"]);
        let gain = self.value(format!("extractvalue {ROW} {row}, {}", part % 4));
        let first = self.load(FLOATS, &input, "%thread");
        self.floats =
            vec![self.value(format!("insertelement {FLOATS} {first}, float {gain}, i64 3"))];
        self.words = vec![self.load(WORDS, &seeds, "%thread")];

        match shape {
            Shape::OneBlock => self.steps(64),
            Shape::ManyResources => self.steps(4),
            _ => {
                self.steps(18);
                self.summing_loop(part, &input);
                self.optional_steps(part);
            }
        }

        for (ty, buffer, value) in [(FLOATS, image, self.float()), (WORDS, state, self.word())] {
            let pointer = self.pointer(&buffer, "%thread");
            self.line(&format!("store {ty} {value}, ptr {pointer}, align 16"));
        }
    }

    fn summing_loop(&mut self, part: usize, input: &Handle) {
        let before = self.block.clone();
        let start = self.float();
        self.line(&format!("br label %loop{part}"));
        self.block(&format!("loop{part}"));
        let tap = self.value(format!("phi i32 [ 0, %{before} ], [ %next{part}, %loop{part} ]"));
        let sum =
            self.value(format!("phi {FLOATS} [ {start}, %{before} ], [ %sum{part}, %loop{part} ]"));
        let index = self.value(format!("add i32 %thread, {tap}"));
        let sample = self.load(FLOATS, input, &index);
        self.floats.push(sample);
        self.steps(22);
        self.line(&format!("%sum{part} = fadd {FAST} {FLOATS} {sum}, {}", self.float()));
        self.line(&format!("%next{part} = add nuw i32 {tap}, 1"));
        let more = self.value(format!("icmp ult i32 %next{part}, %taps"));
        self.line(&format!("br i1 {more}, label %loop{part}, label %after{part}"));
        self.block(&format!("after{part}"));
        self.floats.push(format!("%sum{part}"));
    }

    fn optional_steps(&mut self, part: usize) {
        let skipped = self.float();
        let words_before = self.words.clone();
        let lane = self.value(format!("extractelement {WORDS} {}, i64 0", self.word()));
        let test = self.value(format!("icmp ugt i32 {lane}, %thread"));
        self.line(&format!("br i1 {test}, label %then{part}, label %join{part}"));
        self.block(&format!("then{part}"));
        self.steps(16);
        let noise = self.value(format!("uitofp {WORDS} {} to {FLOATS}", self.word()));
        let taken = self.value(format!("fadd {FAST} {FLOATS} {}, {noise}", self.float()));
        self.line(&format!("br label %join{part}"));
        self.block(&format!("join{part}"));
        let joined = self
            .value(format!("phi {FLOATS} [ {skipped}, %after{part} ], [ {taken}, %then{part} ]"));
        self.floats = vec![joined];
        self.words = words_before;
    }

    fn steps(&mut self, count: usize) {
        for _ in 0..count {
            let older = self.floats[self.rng.usize(..self.floats.len())].clone();
            let number = self.rng.u32(1..16);
            let percentile = self.rng.u32(..100);
            if percentile < 82 {
                let value = self.float_step(percentile, &older, number);
                self.floats.push(value);
            } else {
                let value = self.word_step(percentile, number);
                self.words.push(value);
            }
        }
    }

    /// Computes from the latest floats and the older ones in `y`.
    fn float_step(&mut self, percentile: u32, y: &str, number: u32) -> String {
        let x = self.float();
        match percentile {
            0..30 => self.intrinsic(FLOATS, "v4f32", ON_FLOATS, [&x, y, &x]),
            30..65 => {
                let op = self.pick(&["fadd", "fsub", "fmul", "fmul", "fdiv"]);
                let constant = format!("splat (float {number}.25)");
                let other = if number > 10 { &constant } else { y };
                self.value(format!("{op} {FAST} {FLOATS} {x}, {other}"))
            }
            65..72 => {
                let left = format!("{FLOATS} {x}");
                let right = format!("{FLOATS} {y}");
                let dot = self.call("float", "dx.fdot.v4f32", &[&left, &right]);
                let lane = self.value(format!("insertelement {FLOATS} poison, float {dot}, i64 0"));
                let all = self.shuffle(&lane, "zeroinitializer");
                self.value(format!("fmul {FAST} {FLOATS} {all}, {y}"))
            }
            72..77 => {
                let rotated = [1, 2, 3, 4].map(|lane| format!("i32 {}", (lane + number) % 4));
                self.shuffle(&x, &format!("<{}>", rotated.join(", ")))
            }
            _ => {
                let less = self.value(format!("fcmp {FAST} olt {FLOATS} {x}, {y}"));
                let other = self.value(format!("uitofp {WORDS} {} to {FLOATS}", self.word()));
                self.value(format!("select <4 x i1> {less}, {FLOATS} {x}, {FLOATS} {other}"))
            }
        }
    }

    fn word_step(&mut self, percentile: u32, number: u32) -> String {
        let word = self.word();
        if percentile < 88 {
            let oldest = self.words[0].clone();
            return self.intrinsic(WORDS, "v4i32", ON_WORDS, [&word, &oldest, &word]);
        }
        let op = self.pick(&["add", "mul", "xor", "lshr"]);
        self.value(format!("{op} {WORDS} {word}, splat (i32 {number})"))
    }

    fn shuffle(&mut self, floats: &str, mask: &str) -> String {
        self.value(format!("shufflevector {FLOATS} {floats}, {FLOATS} poison, {WORDS} {mask}"))
    }

    /// Calls one of `choices`, with as many of the operands as it takes.
    fn intrinsic(
        &mut self,
        ty: &str,
        suffix: &str,
        choices: &[Intrinsic],
        operands: [&str; 3],
    ) -> String {
        let (name, count) = self.pick(choices);
        let typed = operands.map(|operand| format!("{ty} {operand}"));
        let typed = typed.each_ref().map(String::as_str);
        self.call(ty, &format!("{name}.{suffix}"), &typed[..count])
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn float(&self) -> String {
        self.floats.last().cloned().unwrap_or_default()
    }

    fn word(&self) -> String {
        self.words.last().cloned().unwrap_or_default()
    }

    fn bind(&mut self, ty: HandleType, register: usize) -> Handle {
        let name = format!("dx.resource.handlefrombinding.{}", ty.suffix);
        let register = format!("i32 {register}");
        let operands = ["i32 0", &register, "i32 1", "i32 0", "ptr null"];
        let value = self.call(ty.spelling, &name, &operands);
        Handle { ty, operand: format!("{} {value}", ty.spelling) }
    }

    fn pointer(&mut self, buffer: &Handle, index: &str) -> String {
        let name = format!("dx.resource.getpointer.p0.{}", buffer.ty.suffix);
        self.call("ptr", &name, &[&buffer.operand, &format!("i32 {index}")])
    }

    fn load(&mut self, ty: &str, buffer: &Handle, index: &str) -> String {
        let pointer = self.pointer(buffer, index);
        self.value(format!("load {ty}, ptr {pointer}, align 16"))
    }

    /// Each operand is its type, a space and a value.
    fn call(&mut self, result: &str, intrinsic: &str, operands: &[&str]) -> String {
        let types: Vec<_> =
            operands.iter().filter_map(|operand| Some(operand.rsplit_once(' ')?.0)).collect();
        self.declarations
            .insert(format!("declare {result} @llvm.{intrinsic}({})", types.join(", ")));
        let flags = if [FLOATS, "float"].contains(&result) { FAST } else { "" };
        self.value(format!("tail call {flags} {result} @llvm.{intrinsic}({})", operands.join(", ")))
    }

    fn value(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.count);
        self.line(&format!("{name} = {instruction}"));
        name
    }

    fn line(&mut self, instruction: &str) {
        self.count += 1;
        self.text.extend(["  ", instruction, "\n"]);
    }

    fn block(&mut self, name: &str) {
        self.text.extend([name, ":\n"]);
        self.block = name.into();
    }
}
