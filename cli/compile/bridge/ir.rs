//! Completes the wrapper's IR: defines the accessors, gives the wrapper the user's name, and adds
//! the signature.

use std::collections::{BTreeMap, HashMap};

use dxtab_runtime::enums::ShaderFlag;
use dxtab_table::Table;

use super::accessors::{Accessor, ScalarType, accessors};
use super::entry_point::EntryPoint;
use super::signature::Element;
use super::wrapper::ENTRY;

/// No module has so many metadata nodes that these numbers are taken.
const SIGNATURES_NODE: u32 = 1_000_000_000;
const ENTRY_POINT_NODE: u32 = SIGNATURES_NODE + 1;

pub fn complete(ir: &str, entry: &EntryPoint<'_>, table: &Table) -> String {
    let mut definitions = HashMap::new();
    // The result type of each function of an op that the definitions call, by its name.
    let mut ops = BTreeMap::new();
    for accessor in accessors(&entry.inputs, "input") {
        definitions.insert(accessor.name.clone(), load(&accessor, table, &mut ops));
    }
    for accessor in accessors(&entry.outputs, "output") {
        definitions.insert(accessor.name.clone(), store(&accessor));
    }

    let wrapper = format!("@{ENTRY}");
    let function = format!("@\"{}\"", entry.name);
    let mut text = String::new();
    for line in ir.lines() {
        match declared_function(line).and_then(|name| definitions.get(name)) {
            Some(definition) => text += definition,
            None => text += &line.replace(&wrapper, &function),
        }
        text.push('\n');
    }
    for (name, ty) in ops {
        if !ir.contains(&format!("@{name}(")) {
            text += &format!("declare {ty} @{name}(i32)\n");
        }
    }

    let inputs = signature_metadata(&entry.inputs);
    let outputs = signature_metadata(&entry.outputs);
    text += &format!("!dx.semantic.signatures = !{{!{SIGNATURES_NODE}}}\n");
    text += &format!("!{SIGNATURES_NODE} = !{{ptr {function}, {inputs}, {outputs}}}\n");
    if entry.has_early_depth {
        let name = entry.name;
        let flags = format!("!{{i32 0, i64 {}}}", ShaderFlag::ForceEarlyDepthStencil.number());
        text += &format!("!dx.entryPoints = !{{!{ENTRY_POINT_NODE}}}\n");
        text += &format!(
            "!{ENTRY_POINT_NODE} = !{{ptr {function}, !\"{name}\", null, null, {flags}}}\n"
        );
    }
    text
}

/// The name in a line such as `declare float @name()`.
fn declared_function(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix("declare ")?.split_once('@')?;
    Some(rest.split_once('(')?.0)
}

fn load(accessor: &Accessor<'_>, table: &Table, ops: &mut BTreeMap<String, &str>) -> String {
    let Accessor { name, element, id, row, column, .. } = accessor;
    let ScalarType { ir: ty, suffix, .. } = accessor.ty;
    let call = match element.semantic.op {
        // A system value without a register has an op of its own.
        Some(op) if !element.has_register() => {
            let function = format!("dx.op.{}.{suffix}", table[op].class);
            let call = format!("@{function}(i32 {})", table[op].opcode);
            ops.insert(function, ty);
            call
        }
        _ => format!("@llvm.dx.load.input.{suffix}(i32 {id}, i32 {row}, i8 {column}, i32 undef)"),
    };
    format!("define internal {ty} @{name}() {{\n  %value = call {ty} {call}\n  ret {ty} %value\n}}")
}

fn store(accessor: &Accessor<'_>) -> String {
    let Accessor { name, id, row, column, .. } = accessor;
    let ScalarType { ir: ty, suffix, .. } = accessor.ty;
    format!(
        "define internal void @{name}({ty} %value) {{\n  \
         call void @llvm.dx.store.output.{suffix}(i32 {id}, i32 {row}, i8 {column}, {ty} %value)\n  \
         ret void\n}}"
    )
}

/// A list of elements in the form of LLVM's main branch.
fn signature_metadata(elements: &[Element<'_>]) -> String {
    let mut nodes = Vec::new();
    for (id, element) in elements.iter().filter(|it| it.is_in_signature()).enumerate() {
        let Element { name, first_index, .. } = element;
        let ty = element.ty as u8;
        let kind = element.semantic.kind;
        let interpolation = element.interpolation as u8;
        let rows = element.rows.len() as u32;
        let columns = element.rows[0].len();
        let index = |row| format!("i32 {}", first_index.saturating_add(row));
        let indices = (0..rows).map(index).collect::<Vec<_>>().join(", ");
        // A start of row -1 and column -1 leaves the packing to lowering.
        nodes.push(format!(
            "!{{i32 {id}, !\"{name}\", i32 {ty}, i32 {kind}, !{{{indices}}}, i32 {interpolation}, \
             i32 {rows}, i8 {columns}, i32 -1, i8 -1, i8 0, i8 0, i32 0}}"
        ));
    }
    if nodes.is_empty() { "null".into() } else { format!("!{{{}}}", nodes.join(", ")) }
}
