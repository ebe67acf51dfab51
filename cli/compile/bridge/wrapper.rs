//! Writes the wrapper in HLSL, and completes its IR.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use dxtab_runtime::enums::{ComponentType, ShaderFlag};
use dxtab_table::model::{Interpretation, SignaturePoint};
use dxtab_table::{Diagnostic, Stage, Table};

use super::macros::annotations;
use super::signature::{Element, Signature};
use super::types::{Types, plain};
use crate::compile::ast::{Ast, Node};
use crate::compile::orientation::Orientation;
use crate::compile::{Job, Result, messages};

/// The name of the wrapper, until the IR is complete.
pub const ENTRY: &str = "__dxtab_entry";

/// No module has so many metadata nodes that this number is taken.
const FREE_NODE: u32 = 1_000_000_000;

pub struct Bridge<'t> {
    table: &'t Table,
    entry: &'t str,
    inputs: Vec<Element<'t>>,
    outputs: Vec<Element<'t>>,
    /// The type of each parameter.
    parameters: Vec<String>,
    has_result: bool,
    root_signature: Option<String>,
    has_early_depth: bool,
}

/// A function that moves one scalar into or out of the shader.
struct Accessor<'e> {
    name: String,
    element: &'e Element<'e>,
    id: usize,
    row: usize,
    column: usize,
    /// The wrapper's expression for the scalar.
    place: &'e str,
}

impl<'t> Bridge<'t> {
    pub(in crate::compile) fn new(
        ast: &Ast<'_>,
        job: &Job<'t>,
        orientation: Orientation,
    ) -> Result<Self> {
        Self::read(ast, job, orientation).map_err(|error| vec![error])
    }

    fn read(
        ast: &Ast<'_>,
        job: &Job<'t>,
        orientation: Orientation,
    ) -> std::result::Result<Self, Diagnostic> {
        let function = find_entry(ast, job.entry)?;
        let types = Types::new(ast, job.native_16_bit);
        let points = match job.target.stage {
            Stage::Vertex => [SignaturePoint::VSIn, SignaturePoint::VSOut],
            _ => [SignaturePoint::PSIn, SignaturePoint::PSOut],
        };
        let [mut inputs, mut outputs] = points.map(|point| Signature {
            table: job.table,
            types: &types,
            point,
            orientation,
            elements: Vec::new(),
        });

        let result = result_type(function);
        let has_result = result != "void";
        if has_result {
            outputs.add(function, types.parse(result, None), "result")?;
        }
        let mut parameters = Vec::new();
        for (number, parameter) in function.children_of_kind("ParmVarDecl").enumerate() {
            let modifier = parameter.children_of_kind("HLSLParamModifierAttr").next();
            let direction = modifier.map_or("in", Node::name);
            let variable = format!("p{number}");
            if direction != "out" {
                inputs.add(parameter, types.of(parameter), &variable)?;
            }
            if direction != "in" {
                outputs.add(parameter, types.of(parameter), &variable)?;
            }
            parameters.push(plain(parameter.written_type()));
        }
        let root_signature = annotations(function).find_map(|it| it.strip_prefix("RootSignature="));
        Ok(Self {
            table: job.table,
            entry: job.entry,
            inputs: inputs.elements,
            outputs: outputs.elements,
            parameters,
            has_result,
            root_signature: root_signature.map(String::from),
            has_early_depth: annotations(function).any(|word| word == "earlydepthstencil"),
        })
    }

    /// The HLSL that follows the user's source. Its names start with `__dxtab`, so that no macro
    /// of the user's changes them.
    pub fn wrapper(&self) -> String {
        let mut declarations = String::from("template <class __T> using __dxtab_type = __T;\n");
        let mut body = String::new();
        for (number, ty) in self.parameters.iter().enumerate() {
            writeln!(body, "  __dxtab_type<{ty}> __dxtab_p{number};").ok();
        }
        for Accessor { name, element, place, .. } in accessors(&self.inputs, "input") {
            let ty = hlsl_type(element.ty);
            writeln!(declarations, "__attribute__((const)) {ty} {name}() __asm__(\"{name}\");")
                .ok();
            writeln!(body, "  __dxtab_{place} = {name}();").ok();
        }
        let arguments: Vec<String> =
            (0..self.parameters.len()).map(|number| format!("__dxtab_p{number}")).collect();
        let call = format!("::{}({})", self.entry, arguments.join(", "));
        if self.has_result {
            write!(body, "  __decltype({call}) __dxtab_result =").ok();
        }
        writeln!(body, "  {call};").ok();
        for Accessor { name, element, place, .. } in accessors(&self.outputs, "output") {
            let ty = hlsl_type(element.ty);
            // An output that the shader does not write gets some value, since DXIL stores no undef.
            let parameter = format!("{ty} __value __attribute__((maybe_undef))");
            writeln!(declarations, "void {name}({parameter}) __asm__(\"{name}\");").ok();
            writeln!(body, "  {name}(__dxtab_{place});").ok();
        }
        let attribute = match &self.root_signature {
            Some(text) => format!("[RootSignature(\"{text}\")]\n"),
            None => String::new(),
        };
        format!("{declarations}{attribute}void {ENTRY}() {{\n{body}}}\n")
    }

    /// Defines the accessors, gives the wrapper the user's name, and adds the signature.
    pub fn complete(&self, ir: &str) -> String {
        let mut definitions = HashMap::new();
        let mut ops = BTreeSet::new();
        for accessor in accessors(&self.inputs, "input") {
            definitions.insert(accessor.name.clone(), self.load(&accessor, &mut ops));
        }
        for accessor in accessors(&self.outputs, "output") {
            definitions.insert(accessor.name.clone(), store(&accessor));
        }

        let entry = format!("@\"{}\"", self.entry);
        let mut text = String::new();
        for line in ir.lines() {
            let name = line.split_once('@').and_then(|(_, rest)| rest.split('(').next());
            let line = match name.and_then(|name| definitions.get(name)) {
                Some(definition) if line.starts_with("declare ") => definition.clone(),
                _ => line.replace(&format!("@{ENTRY}"), &entry),
            };
            writeln!(text, "{line}").ok();
        }
        text.extend(ops.into_iter().filter(|declaration| {
            let name = declaration.split(['@', '(']).nth(1).unwrap_or_default();
            !ir.contains(&format!("@{name}("))
        }));
        let inputs = metadata(&self.inputs);
        let outputs = metadata(&self.outputs);
        writeln!(text, "!dx.semantic.signatures = !{{!{FREE_NODE}}}").ok();
        writeln!(text, "!{FREE_NODE} = !{{ptr {entry}, {inputs}, {outputs}}}").ok();
        if self.has_early_depth {
            let flags = format!("!{{i32 0, i64 {}}}", ShaderFlag::ForceEarlyDepthStencil.number());
            let record = format!("!{{ptr {entry}, !\"{}\", null, null, {flags}}}", self.entry);
            let node = FREE_NODE + 1;
            writeln!(text, "!dx.entryPoints = !{{!{node}}}\n!{node} = {record}").ok();
        }
        text
    }

    fn load(&self, accessor: &Accessor<'_>, ops: &mut BTreeSet<String>) -> String {
        let Accessor { name, element, id, row, column, .. } = accessor;
        let (ty, suffix) = ir_type(element.ty);
        let has_register = !matches!(
            element.interpretation,
            Interpretation::NotInSignature | Interpretation::Shadow
        );
        let call = match element.semantic.op.filter(|_| !has_register) {
            Some(op) => {
                let op = &self.table[op];
                let function = format!("{ty} @dx.op.{}.{suffix}", op.class);
                ops.insert(format!("declare {function}(i32)\n"));
                format!("{function}(i32 {})", op.opcode)
            }
            None => format!(
                "{ty} @llvm.dx.load.input.{suffix}(i32 {id}, i32 {row}, i8 {column}, i32 undef)"
            ),
        };
        format!("define internal {ty} @{name}() {{\n  %value = call {call}\n  ret {ty} %value\n}}")
    }
}

fn find_entry<'n>(ast: &'n Ast<'n>, name: &str) -> std::result::Result<Node<'n>, Diagnostic> {
    let mut definitions = ast.declarations().filter(|node| {
        node.kind() == "FunctionDecl"
            && node.name() == name
            && node.children_of_kind("CompoundStmt").next().is_some()
    });
    let function = definitions.next().ok_or_else(|| messages::no_entry_point(name))?;
    if let Some(other) = definitions.next() {
        let error = Diagnostic::error(format!("the entry point `{name}` is defined twice"));
        return Err(other.position().attach_to(error));
    }
    Ok(function)
}

/// What precedes the parameters in a function's type.
fn result_type(function: Node<'_>) -> &str {
    let ty = function.written_type();
    let parameters = ty.match_indices('(').find(|&(at, _)| ty[..at].ends_with([' ', ']', '>']));
    parameters.map_or(ty, |(at, _)| ty[..at].trim_end())
}

fn is_in_signature(element: &Element<'_>) -> bool {
    element.interpretation != Interpretation::NotInSignature
}

fn accessors<'e>(elements: &'e [Element<'e>], direction: &str) -> Vec<Accessor<'e>> {
    let mut accessors = Vec::new();
    let mut id = 0;
    for (number, element) in elements.iter().enumerate() {
        for (row, places) in element.rows.iter().enumerate() {
            for (column, place) in places.iter().enumerate() {
                let name = format!("__dxtab_{direction}_{number}_{row}_{column}");
                accessors.push(Accessor { name, element, id, row, column, place });
            }
        }
        id += usize::from(is_in_signature(element));
    }
    accessors
}

fn store(accessor: &Accessor<'_>) -> String {
    let Accessor { name, element, id, row, column, .. } = accessor;
    let (ty, suffix) = ir_type(element.ty);
    format!(
        "define internal void @{name}({ty} %value) {{\n  \
         call void @llvm.dx.store.output.{suffix}(i32 {id}, i32 {row}, i8 {column}, {ty} %value)\n  \
         ret void\n}}"
    )
}

/// A list of elements in the form of LLVM's main branch, with their packing left to lowering.
fn metadata(elements: &[Element<'_>]) -> String {
    let mut nodes = Vec::new();
    for (id, element) in elements.iter().filter(|it| is_in_signature(it)).enumerate() {
        let Element { name, semantic, first_index, ty, interpolation, rows, .. } = element;
        let index = |row| format!("i32 {}", first_index.saturating_add(row as u32));
        let indices: Vec<String> = (0..rows.len()).map(index).collect();
        nodes.push(format!(
            "!{{i32 {id}, !\"{name}\", i32 {}, i32 {}, !{{{}}}, i32 {}, i32 {}, i8 {}, \
             i32 -1, i8 -1, i8 0, i8 0, i32 0}}",
            *ty as u8,
            semantic.kind,
            indices.join(", "),
            *interpolation as u8,
            rows.len(),
            rows[0].len(),
        ));
    }
    if nodes.is_empty() { "null".into() } else { format!("!{{{}}}", nodes.join(", ")) }
}

fn hlsl_type(ty: ComponentType) -> &'static str {
    match ty {
        ComponentType::F16 => "half",
        ComponentType::F32 => "float",
        ComponentType::I16 | ComponentType::U16 => "short",
        _ => "int",
    }
}

/// The type, and its suffix in a function's name.
fn ir_type(ty: ComponentType) -> (&'static str, &'static str) {
    match ty {
        ComponentType::F16 => ("half", "f16"),
        ComponentType::F32 => ("float", "f32"),
        ComponentType::I16 | ComponentType::U16 => ("i16", "i16"),
        _ => ("i32", "i32"),
    }
}
