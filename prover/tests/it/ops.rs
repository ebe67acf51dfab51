//! Runs each op that has a meaning on a GPU driver, by `dxrun`, and holds the results against it.

use dxtab_prover::case::{self, Coverage};
use dxtab_prover::comparison::Closeness;
use dxtab_prover::inputs;
use dxtab_runtime::TABLE;
use dxtab_runtime::lower::{Emit, Options, lower};
use dxtab_table::Version;
use dxtab_table::eval::{Denormals, Program, float};
use dxtab_table::expand::Arg;
use dxtab_table::matcher::OpFunction;
use dxtab_table::model::{OpId, Precision, Rule, Scalar, Table, Ty, joined};

use super::intrinsics::quieten;
use crate::rule_calls::llvm_type;
use crate::support::{Scratch, dxrun};

/// The newest version that `dxrun` takes in full.
const VERSION: Version = Version::from_minor(6);
/// The number of seeded inputs for each overload.
const INPUTS: usize = 64;
const BUFFER: &str = r#"target("dx.RawBuffer", i64, 1, 0)"#;

#[test]
#[ignore = "needs a software GPU"]
fn meanings_of_ops_agree_with_a_driver() {
    let mut failures = Vec::new();
    let mut judged = 0;
    for (op, meaning) in TABLE.meanings.ops.iter() {
        match judge(&TABLE, *op, meaning) {
            Ok(found) => {
                judged += 1;
                failures.extend(found);
            }
            Err(reason) => println!("{} cannot run: {reason}", TABLE[*op].name),
        }
    }
    println!("{judged} of {} ops were judged", TABLE.meanings.ops.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(judged * 4 >= TABLE.meanings.ops.len() * 3, "too few ops can run");
}

#[test]
#[ignore = "needs a software GPU"]
fn a_wrong_meaning_of_an_op_is_found() {
    let mut table = TABLE.clone();
    let named =
        |name| TABLE.meanings.ops.iter().position(|(_, each)| each.intrinsic == name).unwrap();
    let meanings = table.meanings.ops.to_mut();
    meanings[named("UMax")].1.body = meanings[named("IMax")].1.body.clone();
    let (op, meaning) = &table.meanings.ops[named("UMax")];
    assert!(!judge(&table, *op, meaning).unwrap().is_empty());
}

/// One overload of an op, with the inputs to run it on.
struct Trial {
    function: OpFunction,
    /// The meaning, for both treatments of denormals.
    programs: [Program; 2],
    rows: Vec<Vec<u64>>,
    /// The operand that is the same in every row, and is passed as a constant.
    constant: Option<usize>,
}

/// The results that the meaning does not allow, or why the op cannot run.
fn judge(table: &Table, op: OpId, meaning: &Rule) -> Result<Vec<String>, String> {
    let trials = trials(table, op, meaning);
    if trials.is_empty() {
        return Err(format!("DXIL {VERSION} lacks it"));
    }
    let output = run(table[op].opcode, &trials)?;
    let mut output = &output[..];
    let closeness = Closeness::of(false, meaning.tolerance);
    let mut failures = Vec::new();
    for trial in &trials {
        let types = trial.programs[0].result_types();
        let width = trial.rows[0].len() + types.len();
        for words in output.split_off(..trial.rows.len() * width).unwrap().chunks(width) {
            let (row, actual) = words.split_at(width - types.len());
            let outcomes: Vec<_> =
                trial.programs.iter().flat_map(|each| each.run(row).unwrap()).collect();
            let is_allowed = outcomes.iter().any(|meant| {
                (0..types.len()).all(|at| closeness.allows(meant[at], Some(actual[at]), types[at]))
            });
            if !is_allowed {
                let name = &table[op].name;
                let function = &trial.function.name;
                failures.push(format!(
                    "{name} ({function}): {row:x?} gives {actual:x?}, but means {outcomes:x?}"
                ));
                break;
            }
        }
    }
    Ok(failures)
}

fn trials(table: &Table, op: OpId, meaning: &Rule) -> Vec<Trial> {
    let mut trials = Vec::new();
    for binding in case::bindings(meaning, Coverage::Every) {
        let overload: Vec<_> = binding.types.into_iter().flatten().map(Ty::Scalar).collect();
        if !table[op].has_overload(&overload, VERSION) {
            continue;
        }
        let function = table[op].function(table, &overload, Precision::Native).unwrap();
        let args: Vec<_> =
            function.params.iter().map(|ty| Arg { ty: ty.clone(), constant: None }).collect();
        let programs = [Denormals::Preserve, Denormals::Flush].map(|denormals| {
            Program::of_op(table, op, &args, &function.result, denormals).unwrap()
        });
        let types = &programs[0].inputs;
        let mut rows = inputs::sample(types, [&programs[0]], INPUTS);
        for row in &mut rows {
            quieten(row, types);
        }
        // Direct3D keeps denormal doubles, but the Vulkan driver under `dxrun` need not.
        rows.retain(|row| !row.iter().zip(types).any(|(&bits, &ty)| is_denormal_double(bits, ty)));
        if meaning.tolerance.is_some() {
            rows.retain(|row| row.iter().zip(types).all(|(&bits, &ty)| is_moderate(bits, ty)));
        }
        // A driver wants an operand of an enum to be a constant, so each value has a trial.
        let Some(position) = meaning.params.iter().position(|param| param.values.is_some()) else {
            trials.push(Trial { function, programs, rows, constant: None });
            continue;
        };
        for value in table[meaning.params[position].values.unwrap()].values.iter() {
            let mut rows = rows.clone();
            for row in &mut rows {
                row[position] = value.value;
            }
            let constant = Some(position);
            trials.push(Trial {
                function: function.clone(),
                programs: programs.clone(),
                rows,
                constant,
            });
        }
    }
    trials
}

fn is_denormal_double(bits: u64, ty: Scalar) -> bool {
    ty == Scalar::F64 && float::flush(bits, ty) != bits
}

/// A tolerance is promised only for such numbers.
fn is_moderate(bits: u64, ty: Scalar) -> bool {
    (0.001..=4.0).contains(&float::decode(bits, ty).abs())
}

/// Runs a shader whose buffer has, for each row of each trial, the operands and then room for the
/// results. Returns that buffer.
fn run(opcode: u32, trials: &[Trial]) -> Result<Vec<u64>, String> {
    let mut words: Vec<u64> = Vec::new();
    let mut body = Vec::new();
    let mut declarations = Vec::new();
    for (number, trial) in trials.iter().enumerate() {
        body.extend(code(opcode, number, trial, words.len()));
        declarations.extend(declarations_for(&trial.function));
        for row in &trial.rows {
            words.extend(row);
            words.extend(vec![0; trial.programs[0].results.len()]);
        }
    }
    declarations.sort();
    declarations.dedup();
    let threads = trials.iter().map(|trial| trial.rows.len()).max().unwrap();
    let shader = format!(
        "target triple = \"dxil-pc-shadermodel{}-compute\"\n{}\n\
         define void @main() #0 {{\n\
         %buffer = call {BUFFER} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)\n\
         %thread = call i32 @llvm.dx.thread.id(i32 0)\n{}\nret void\n}}\n\
         attributes #0 = {{ \"hlsl.numthreads\"=\"{threads},1,1\" \"hlsl.shader\"=\"compute\" }}\n\
         !llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"dx.nativelowprec\", i32 1}}\n",
        VERSION.shader_model(),
        declarations.join("\n"),
        body.join("\n"),
    );
    let pipeline = format!(
        "Shaders: [{{Stage: Compute, Entry: main}}]\n\
         Buffers: [{{Name: Data, Format: UInt64, Stride: 8, Data: [{}]}}]\n\
         DescriptorSets: [{{Resources: [{{Name: Data, Kind: RWStructuredBuffer, \
         DirectXBinding: {{Register: 0, Space: 0}}}}]}}]\n",
        joined(&words)
    );
    let scratch = Scratch::new();
    scratch.write("pipeline.yaml", pipeline);
    let mut options = Options::default();
    options.emit = Emit::Dxil;
    scratch.write("op.dxil", lower(shader, &options).unwrap().output);
    let finished =
        dxrun().in_folder(scratch.path("")).args(["--print", "pipeline.yaml", "op.dxil"]).run();
    let Some((_, data)) =
        finished.stdout.split_once("Data: [").filter(|_| finished.status == Some(0))
    else {
        assert_eq!(finished.status, Some(1), "{finished}");
        return Err(finished.stdout.lines().take(2).collect::<String>());
    };
    let (data, _) = data.split_once(']').unwrap();
    Ok(data.split(',').map(|word| word.trim().parse().unwrap()).collect())
}

fn declarations_for(function: &OpFunction) -> Vec<String> {
    let result = llvm_type(&function.result);
    let params = joined(function.params.iter().map(llvm_type));
    let mut lines = vec![format!("declare {result} @{}(i32, {params})", function.name)];
    if let Ty::Named(name) = &function.result {
        let fields = llvm_type(&Ty::Tuple(TABLE.struct_fields(name).unwrap()));
        lines.push(format!("{result} = type {fields}"));
    }
    lines
}

/// The instructions by which each thread runs one row of a trial, whose words begin at `start`.
fn code(opcode: u32, number: usize, trial: &Trial, start: usize) -> Vec<String> {
    let inputs = &trial.programs[0].inputs;
    let results = trial.programs[0].result_types();
    let mut lines = vec![
        format!("%row{number} = urem i32 %thread, {}", trial.rows.len()),
        format!("%first{number} = mul i32 %row{number}, {}", inputs.len() + results.len()),
    ];
    let mut operands = Vec::new();
    for (column, &ty) in inputs.iter().chain(&results).enumerate() {
        let name = format!("%t{number}.{column}");
        let spelling = llvm_type(&Ty::Scalar(ty));
        let bits = format!("i{}", ty.bits());
        let (narrow, widen) =
            if ty.bits() == 64 { ("bitcast", "bitcast") } else { ("trunc", "zext") };
        lines.push(format!("{name}.index = add i32 %first{number}, {}", start + column));
        lines.push(format!(
            "{name}.pointer = call ptr @llvm.dx.resource.getpointer({BUFFER} %buffer, i32 {name}.index)"
        ));
        if trial.constant == Some(column) {
            operands.push(format!("{spelling} {}", trial.rows[0][column]));
            continue;
        }
        if column < inputs.len() {
            lines.push(format!("{name}.word = load i64, ptr {name}.pointer"));
            lines.push(format!("{name}.bits = {narrow} i64 {name}.word to {bits}"));
            lines.push(format!("{name} = bitcast {bits} {name}.bits to {spelling}"));
            operands.push(format!("{spelling} {name}"));
            continue;
        }
        let result = llvm_type(&trial.function.result);
        let field = column - inputs.len();
        if field == 0 {
            let callee = &trial.function.name;
            lines.push(format!(
                "%call{number} = call {result} @{callee}(i32 {opcode}, {})",
                joined(&operands)
            ));
        }
        lines.push(match trial.function.result {
            Ty::Named(_) => format!("{name} = extractvalue {result} %call{number}, {field}"),
            _ => format!("{name} = bitcast {result} %call{number} to {result}"),
        });
        lines.push(format!("{name}.bits = bitcast {spelling} {name} to {bits}"));
        lines.push(format!("{name}.word = {widen} {bits} {name}.bits to i64"));
        lines.push(format!("store i64 {name}.word, ptr {name}.pointer"));
    }
    lines
}
