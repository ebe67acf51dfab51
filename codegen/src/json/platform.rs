//! What the tables say about the world around the ops: semantics, libraries, and LLVM's back end.

use dxtab_table::Table;
use dxtab_table::model::{self, Replacement};
use schemars::JsonSchema;
use serde::Serialize;

use super::common::{Named, texts};
use crate::catalog::semantics;
use crate::llvm::{Backend, Operation, Rows};

/// The semantic of an input or an output.
#[derive(Serialize, JsonSchema)]
pub(super) struct Semantic<'t> {
    name: &'t str,
    kind: u8,
    doc: &'t str,
    hlsl: Option<&'t str>,
    since: String,
    types: Vec<&'t str>,
    columns: Option<u8>,
    /// The op that reads it where it has no place in a signature.
    op: Option<&'t str>,
    part_values: Vec<PartValue<'t>>,
    /// By signature point.
    at: Named<'t, SemanticUse>,
}

/// The number of a system value in a container's signature parts.
#[derive(Serialize, JsonSchema)]
struct PartValue<'t> {
    /// `null` stands for every domain.
    domain: Option<u8>,
    rows: &'t [u32],
}

#[derive(Serialize, JsonSchema)]
struct SemanticUse {
    interpretation: &'static str,
    shader_flags: u64,
}

impl<'t> Semantic<'t> {
    pub fn new(table: &'t Table, semantic: &'t model::Semantic) -> Self {
        let uses = semantic.uses.iter().map(|usage| {
            let interpretation = usage.interpretation.name();
            (usage.point.name(), SemanticUse { interpretation, shader_flags: usage.shader_flags })
        });
        let values = semantic.part_values.iter();
        Self {
            name: &semantic.name,
            kind: semantic.kind,
            doc: &semantic.doc,
            hlsl: Some(&*semantic.hlsl).filter(|hlsl| !hlsl.is_empty()),
            since: semantic.since.to_string(),
            types: semantics::type_names(table, semantic),
            columns: semantic.columns,
            op: semantic.op.map(|op| &*table[op].name),
            part_values: values.map(|it| PartValue { domain: it.domain, rows: &it.rows }).collect(),
            at: uses.collect(),
        }
    }
}

/// A target's policy for calls of library functions.
#[derive(Serialize, JsonSchema)]
pub(super) struct Policy<'t> {
    name: &'t str,
    doc: &'t str,
    /// The C library functions that it lacks.
    missing: Vec<Header<'t>>,
    /// The functions of its library that have a faster form.
    native: Vec<NativeForm<'t>>,
}

#[derive(Serialize, JsonSchema)]
struct Header<'t> {
    header: &'t str,
    /// Each function also exists with each of these after its name.
    suffixes: Vec<&'t str>,
    /// Each with the intrinsic to use instead, or `null`.
    functions: Named<'t, Option<&'t str>>,
}

/// Exactly one of `call` and `split` is not `null`.
#[derive(Serialize, JsonSchema)]
struct NativeForm<'t> {
    function: &'t str,
    operands: u8,
    call: Option<&'t str>,
    split: Option<[&'t str; 2]>,
}

impl<'t> Policy<'t> {
    pub fn new(policy: &'t model::Policy) -> Self {
        let missing = policy.missing.iter().map(|header| Header {
            header: &header.name,
            suffixes: texts(&header.suffixes),
            functions: header.functions.iter().map(|(name, by)| (&**name, by.as_deref())).collect(),
        });
        let native = policy.native.iter().map(|form| {
            let (call, split) = match &form.replacement {
                Replacement::Call(name) => (Some(&**name), None),
                Replacement::Split(result, stored) => (None, Some([&**result, &**stored])),
            };
            NativeForm { function: &form.function, operands: form.operands, call, split }
        });
        Self {
            name: &policy.target,
            doc: &policy.doc,
            missing: missing.collect(),
            native: native.collect(),
        }
    }
}

/// The contents of `DXILOperation.inc`, in LLVM's own words.
#[derive(Serialize, JsonSchema)]
pub(super) struct Llvm<'t> {
    versions: Vec<String>,
    classes: &'t [String],
    types: &'t [String],
    attributes: &'t [String],
    stages: &'t [String],
    selectors: &'t [String],
    ops: Vec<LlvmOp<'t>>,
}

#[derive(Serialize, JsonSchema)]
struct LlvmOp<'t> {
    name: &'t str,
    opcode: u32,
    class: &'t str,
    /// The result, then the operands.
    signature: &'t [String],
    overloads: Vec<NamesSince<'t>>,
    stages: Vec<NamesSince<'t>>,
    attributes: Vec<NamesSince<'t>>,
    intrinsics: Vec<LlvmIntrinsic<'t>>,
}

#[derive(Serialize, JsonSchema)]
struct NamesSince<'t> {
    since: String,
    names: Vec<&'t str>,
}

#[derive(Serialize, JsonSchema)]
struct LlvmIntrinsic<'t> {
    name: &'t str,
    /// Such as `Index<0>` and `I8<3>`. None means the intrinsic's own operands.
    operands: Vec<String>,
}

impl<'t> Llvm<'t> {
    pub fn new(backend: &'t Backend) -> Self {
        Self {
            versions: backend.versions.iter().map(ToString::to_string).collect(),
            classes: &backend.classes,
            types: &backend.types,
            attributes: &backend.attributes,
            stages: &backend.stages,
            selectors: &backend.selectors,
            ops: backend.ops.iter().map(LlvmOp::new).collect(),
        }
    }
}

impl<'t> LlvmOp<'t> {
    fn new(op: &'t Operation) -> Self {
        let intrinsics = op.intrinsics.iter().map(|mapping| LlvmIntrinsic {
            name: &mapping.intrinsic,
            operands: mapping.operands.iter().map(ToString::to_string).collect(),
        });
        Self {
            name: &op.name,
            opcode: op.opcode,
            class: &op.class,
            signature: &op.signature,
            overloads: rows(&op.overloads),
            stages: rows(&op.stages),
            attributes: rows(&op.attributes),
            intrinsics: intrinsics.collect(),
        }
    }
}

fn rows(rows: &Rows) -> Vec<NamesSince<'_>> {
    let mut list = Vec::new();
    for (since, names) in rows {
        let names = names.iter().map(String::as_str).collect();
        list.push(NamesSince { since: since.to_string(), names });
    }
    list
}
