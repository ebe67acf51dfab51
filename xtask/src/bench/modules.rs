//! Writes shader IR of any size: buffer and cbuffer accesses, loops, branches, and arithmetic and
//! intrinsics on four lanes. The same arguments give the same text.

use std::collections::BTreeSet;
use std::io::{self, Write};

use fastrand::Rng;

const FLOATS: &str = "<4 x float>";
const WORDS: &str = "<4 x i32>";
const FAST: &str = "reassoc nnan ninf nsz arcp afn";
const ROW: &str = "{ float, float, float, float }";

/// Intrinsics by their number of operands.
const ON_FLOATS: [&str; 3] = [
    "sin cos sqrt fabs floor exp exp2 log2 dx.saturate dx.frac dx.rsqrt dx.normalize",
    "maxnum minnum pow dx.step",
    "fmuladd dx.lerp dx.nclamp",
];
const ON_WORDS: [&str; 3] = ["bitreverse", "umax smin", "dx.uclamp"];

/// The type of a handle, and its part of an intrinsic's name.
type HandleType = (&'static str, &'static str);
const INPUT: HandleType =
    (r#"target("dx.RawBuffer", <4 x float>, 0, 0)"#, "tdx.RawBuffer_v4f32_0_0t");
const SEEDS: HandleType =
    (r#"target("dx.TypedBuffer", <4 x i32>, 0, 0, 0)"#, "tdx.TypedBuffer_v4i32_0_0_0t");
const IMAGE: HandleType =
    (r#"target("dx.TypedBuffer", <4 x float>, 1, 0, 0)"#, "tdx.TypedBuffer_v4f32_1_0_0t");
const STATE: HandleType =
    (r#"target("dx.RawBuffer", <4 x i32>, 1, 0)"#, "tdx.RawBuffer_v4i32_1_0t");
const SETTINGS: HandleType = (r#"target("dx.CBuffer", %Settings)"#, "tdx.CBuffer_s_Settingsst");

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
    writer.declarations.iter().try_for_each(|line| writeln!(out, "{line}"))?;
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
        let [input, seeds, image, state, settings] =
            [(INPUT, 0), (SEEDS, 1), (IMAGE, 0), (STATE, 1), (SETTINGS, 0)].map(|(ty, offset)| {
                let register = format!("i32 {}", register + offset);
                let name = format!("dx.resource.handlefrombinding.{}", ty.1);
                (ty, self.call(ty.0, &name, &["i32 0", &register, "i32 1", "i32 0", "ptr null"]))
            });
        let name = format!("dx.resource.load.cbufferrow.4.f32.f32.f32.f32.{}", SETTINGS.1);
        let row = self.call(ROW, &name, &[&format!("{} {}", SETTINGS.0, settings.1), "i32 1"]);
        let gain = self.value(format!("extractvalue {ROW} {row}, {}", part % 4));
        let first = self.load(FLOATS, &input, "%thread");
        self.floats =
            vec![self.value(format!("insertelement {FLOATS} {first}, float {gain}, i64 3"))];
        self.words = vec![self.load(WORDS, &seeds, "%thread")];
        if matches!(shape, Shape::OneBlock | Shape::ManyResources) {
            self.steps(if shape == Shape::OneBlock { 64 } else { 4 });
        } else {
            self.steps(18);
            self.summing_loop(part, &input);
            self.optional_steps(part);
        }
        for (ty, buffer, value) in [(FLOATS, image, self.float()), (WORDS, state, self.word())] {
            let pointer = self.pointer(&buffer, "%thread");
            self.line(&format!("store {ty} {value}, ptr {pointer}, align 16"));
        }
    }

    fn summing_loop(&mut self, part: usize, input: &(HandleType, String)) {
        let (before, start) = (self.block.clone(), self.float());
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
        let (skipped, words) = (self.float(), self.words.clone());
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
        (self.floats, self.words) = (vec![joined], words);
    }

    fn steps(&mut self, count: usize) {
        for _ in 0..count {
            let (x, y) = (self.float(), self.floats[self.rng.usize(..self.floats.len())].clone());
            let (word, number) = (self.word(), self.rng.u32(1..16));
            let (value, is_float) = match self.rng.u32(..100) {
                0..30 => (self.intrinsic(FLOATS, "v4f32", ON_FLOATS, [&x, &y, &x]), true),
                30..65 => {
                    let op = self.pick("fadd fsub fmul fmul fdiv");
                    let other = if number > 10 { format!("splat (float {number}.25)") } else { y };
                    (self.value(format!("{op} {FAST} {FLOATS} {x}, {other}")), true)
                }
                65..72 => {
                    let dot = self.call(
                        "float",
                        "dx.fdot.v4f32",
                        &[&format!("{FLOATS} {x}"), &format!("{FLOATS} {y}")],
                    );
                    let lane =
                        self.value(format!("insertelement {FLOATS} poison, float {dot}, i64 0"));
                    let all = self.value(format!(
                        "shufflevector {FLOATS} {lane}, {FLOATS} poison, {WORDS} zeroinitializer"
                    ));
                    (self.value(format!("fmul {FAST} {FLOATS} {all}, {y}")), true)
                }
                72..77 => {
                    let turned =
                        [1, 2, 3, 4].map(|lane| format!("i32 {}", (lane + number) % 4)).join(", ");
                    (
                        self.value(format!(
                            "shufflevector {FLOATS} {x}, {FLOATS} poison, {WORDS} <{turned}>"
                        )),
                        true,
                    )
                }
                77..82 => {
                    let less = self.value(format!("fcmp {FAST} olt {FLOATS} {x}, {y}"));
                    let other = self.value(format!("uitofp {WORDS} {word} to {FLOATS}"));
                    (
                        self.value(format!(
                            "select <4 x i1> {less}, {FLOATS} {x}, {FLOATS} {other}"
                        )),
                        true,
                    )
                }
                82..88 => {
                    let older = self.words[0].clone();
                    (self.intrinsic(WORDS, "v4i32", ON_WORDS, [&word, &older, &word]), false)
                }
                _ => {
                    let op = self.pick("add mul xor lshr");
                    (self.value(format!("{op} {WORDS} {word}, splat (i32 {number})")), false)
                }
            };
            if is_float { self.floats.push(value) } else { self.words.push(value) }
        }
    }

    fn intrinsic(
        &mut self,
        ty: &str,
        suffix: &str,
        by_count: [&'static str; 3],
        operands: [&str; 3],
    ) -> String {
        let all = by_count
            .iter()
            .zip(1..)
            .flat_map(|(names, count)| names.split(' ').map(move |name| (name, count)));
        let (name, count) = self.rng.choice(all.collect::<Vec<_>>()).unwrap_or_default();
        let operands = operands.map(|operand| format!("{ty} {operand}"));
        self.call(
            ty,
            &format!("{name}.{suffix}"),
            &operands.each_ref().map(String::as_str)[..count],
        )
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default()
    }

    fn float(&self) -> String {
        self.floats.last().cloned().unwrap_or_default()
    }

    fn word(&self) -> String {
        self.words.last().cloned().unwrap_or_default()
    }

    fn pointer(&mut self, ((ty, suffix), handle): &(HandleType, String), index: &str) -> String {
        let name = format!("dx.resource.getpointer.p0.{suffix}");
        self.call("ptr", &name, &[&format!("{ty} {handle}"), &format!("i32 {index}")])
    }

    fn load(&mut self, ty: &str, buffer: &(HandleType, String), index: &str) -> String {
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
