//! A native lowering is Rust, so the table cannot see which ops it emits, and states them in `ops`.
//! This lowers each such intrinsic for many resources, types and models, and compares.

use std::collections::{BTreeMap, BTreeSet};

use dxtab_runtime::lower::{Emit, Options, lower};
use dxtab_runtime::{OpCode, TABLE};

/// Every op that a native lowering emits.
pub const EMITTED_OPS: [&str; 22] = [
    "AnnotateHandle",
    "AtomicBinOp",
    "AtomicCompareExchange",
    "BufferLoad",
    "BufferStore",
    "BufferUpdateCounter",
    "CBufferLoadLegacy",
    "CheckAccessFullyMapped",
    "CreateHandle",
    "CreateHandleForLib",
    "CreateHandleFromBinding",
    "CreateHandleFromHeap",
    "GetDimensions",
    "MakeDouble",
    "RawBufferLoad",
    "RawBufferStore",
    "RawBufferVectorLoad",
    "RawBufferVectorStore",
    "SplitDouble",
    "TextureLoad",
    "TextureStore",
    "TextureStoreSample",
];

const MODELS: [u8; 3] = [0, 7, 9];
const DATA: [&str; 4] = ["i8", "i32", "double", "<8 x float>"];

/// Each type of handle, with a position in it. `DATA` stands for each of the types above.
const RESOURCES: [(&str, &str); 6] = [
    (r#"target("dx.RawBuffer", i8, 1, 0)"#, "i32 %i"),
    (r#"target("dx.RawBuffer", [2 x DATA], 1, 0)"#, "i32 %i"),
    (r#"target("dx.TypedBuffer", DATA, 1, 0, 0)"#, "i32 %i"),
    (r#"target("dx.CBuffer", <{ i32, DATA }>)"#, "i32 %i"),
    (r#"target("dx.Texture", DATA, 1, 0, 0, 2)"#, "<2 x i32> zeroinitializer"),
    (r#"target("dx.MSTexture", DATA, 1, 4, 0, 3)"#, "<2 x i32> zeroinitializer"),
];

/// A call of an intrinsic after `llvm.dx.resource.`: its result, name and operands.
type Call = (&'static str, &'static str, &'static str);

const BINDINGS: [Call; 3] = [
    ("HANDLE", "handlefrombinding", "i32 0, i32 0, i32 1, i32 0, ptr null"),
    ("HANDLE", "handlefromimplicitbinding", "i32 0, i32 0, i32 1, i32 0, ptr null"),
    ("HANDLE", "handlefromheap", "i32 %i"),
];

const ACCESSES: [Call; 11] = [
    ("ptr", "getpointer", "HANDLE %handle, POSITION"),
    ("ptr", "getbasepointer", "HANDLE %handle"),
    ("i32", "getdimensions.x", "HANDLE %handle"),
    ("{ DATA, i1 }", "load.typedbuffer", "HANDLE %handle, i32 %i"),
    ("void", "store.typedbuffer", "HANDLE %handle, i32 %i, DATA %data"),
    ("{ DATA, i1 }", "load.rawbuffer", "HANDLE %handle, i32 %i, i32 0"),
    ("void", "store.rawbuffer", "HANDLE %handle, i32 %i, i32 0, DATA %data"),
    ("{ double, double }", "load.cbufferrow.2", "HANDLE %handle, i32 %i"),
    ("{ i32, i32, i32, i32 }", "load.cbufferrow.4", "HANDLE %handle, i32 %i"),
    ("{ i16, i16, i16, i16, i16, i16, i16, i16 }", "load.cbufferrow.8", "HANDLE %handle, i32 %i"),
    ("i32", "updatecounter", "HANDLE %handle, i8 1"),
];

const THROUGH_POINTER: [&str; 4] = [
    "%loaded = load DATA, ptr %result, align 4\n call void @keep(DATA %loaded)",
    "store DATA %data, ptr %result, align 4",
    "%old = atomicrmw add ptr %result, DATA %data monotonic",
    "%old = cmpxchg ptr %result, DATA %data, DATA %data monotonic monotonic",
];

fn declaration((result, name, operands): Call) -> String {
    let types = operands.split(", ").map(|operand| match operand {
        "POSITION" => "POSITION_TYPE",
        _ => operand.split(' ').next().unwrap(),
    });
    format!("declare {result} @llvm.dx.resource.{name}({})", types.collect::<Vec<_>>().join(", "))
}

/// Modules that make a handle and access it, with the words in capitals still to be replaced.
fn templates(binding: Call, access: Call) -> Vec<String> {
    let (result, name, operands) = access;
    let call = format!("call {result} @llvm.dx.resource.{name}({operands})");
    let uses = match result {
        "void" => vec![(call, "DATA")],
        "ptr" => THROUGH_POINTER.map(|code| (format!("%result = {call}\n {code}"), "DATA")).into(),
        _ => vec![(format!("%result = {call}\n call void @keep({result} %result)"), result)],
    };
    let module = |(code, kept)| {
        format!(
            "target triple = \"dxil-pc-shadermodelMODEL-library\"
             define void @f(i32 %i, DATA %data) {{
               %handle = call HANDLE @llvm.dx.resource.{}({})
               {code}
               ret void
             }}
             declare void @keep({kept})\n{}\n{}",
            binding.1,
            binding.2,
            declaration(binding),
            declaration(access),
        )
    };
    uses.into_iter().map(module).collect()
}

/// The ops in what a module lowers to. A combination that makes no sense is refused, and has none.
fn emitted(module: &str, emit: Emit) -> BTreeSet<&'static str> {
    let mut options = Options::default();
    options.emit = emit;
    let Ok(lowered) = lower(module, &options) else { return BTreeSet::new() };
    let calls = lowered.text().unwrap().lines().filter(|line| line.contains(" call "));
    let opcodes = calls.filter_map(|line| line.split_once("@dx.op.")?.1.split([' ', ',']).nth(1));
    opcodes.map(|opcode| OpCode::from_number(opcode.parse().unwrap()).unwrap().name()).collect()
}

fn emitted_for_all_types(template: &str, emit: Emit) -> BTreeSet<&'static str> {
    let mut ops = BTreeSet::new();
    for (handle, position) in RESOURCES {
        let template = template
            .replace("HANDLE", handle)
            .replace("POSITION_TYPE", position.rsplit_once(' ').unwrap().0)
            .replace("POSITION", position);
        for (data, minor) in DATA.into_iter().flat_map(|data| MODELS.map(|minor| (data, minor))) {
            let module = template.replace("DATA", data).replace("MODEL", &format!("6.{minor}"));
            ops.extend(emitted(&module, emit));
        }
    }
    ops
}

#[test]
fn each_native_emits_exactly_the_ops_that_its_rule_lists() {
    let mut listed = BTreeMap::new();
    for rule in TABLE.all_rules().filter(|rule| rule.formula().is_none()) {
        let ops: BTreeSet<&str> = rule.ops().map(|op| op.name()).collect();
        if !ops.is_empty() {
            listed.insert(rule.intrinsic().strip_prefix("dx.resource.").unwrap(), ops);
        }
    }
    let ops_of = |binding: Call, access: Call, emit: Emit| -> BTreeSet<&str> {
        templates(binding, access).iter().flat_map(|it| emitted_for_all_types(it, emit)).collect()
    };

    let mut found = BTreeMap::new();
    let dimensions = ACCESSES[2];
    for binding in BINDINGS {
        // A library's handles take their last form when it is written as DXIL.
        let [in_llvm, in_dxil] =
            [Emit::Llvm, Emit::DxilText].map(|it| ops_of(binding, dimensions, it));
        found.insert(binding.1, &(&in_llvm | &in_dxil) - &listed[dimensions.1]);
    }
    for access in ACCESSES {
        found.insert(access.1, &ops_of(BINDINGS[0], access, Emit::Llvm) - &listed[BINDINGS[0].1]);
    }
    assert!(found.keys().eq(listed.keys()), "{:?}", listed.keys());
    for (name, ops) in &listed {
        assert_eq!(&found[name], ops, "{name}");
    }
    assert_eq!(listed.into_values().flatten().collect::<BTreeSet<_>>(), EMITTED_OPS.into());
}
