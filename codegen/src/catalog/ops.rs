//! The entries of ops, and of the enums and structs in their signatures.

use dxtab_table::model::{
    EnumId, Memory, Need, Op, OpId, StructForm, StructId, Type, Versions, joined,
};
use dxtab_table::{StageSet, Table, Version};

use super::entry::{Entry, Line, Span, code, separated, text};
use super::{Item, words};

pub(super) fn op(table: &Table, id: OpId) -> Entry<'_> {
    let op = &table[id];
    let mut entry = Entry::new(&op.doc);
    entry.signatures.push(&op.sig);
    entry.add_overloads(0, &op.vars, op.versions);

    let suffixes: String = op.vars.iter().map(|var| format!(".<{}>", var.name)).collect();
    let function = format!("{}.op.{}{suffixes}", table.namespace(), op.class);
    entry.add_list("Function", [code(function)]);
    if op.is_experimental() {
        let signed = op.opcode.cast_signed();
        entry.add_text("Experimental", format!("the opcode may move; IR prints it as {signed}"));
    }
    entry.add_list("Aliases", op.aliases.iter().map(code));
    entry.add_text("Subject", &op.subject);
    entry.add_availability(op.versions.iter(), |version| op.stages.at(version));
    if let Some(meaning) = table.meanings.of_op(id) {
        if let Some(formula) = meaning.formula() {
            entry.add_list("Means", [code(&formula.text)]);
        }
        if let Some(tolerance) = meaning.tolerance {
            entry.add_text("Tolerance", tolerance);
        }
    }

    entry.add_text("Memory", describe_memory(op.memory));
    entry.add_text("Flags", joined(op.flags.iter().map(|flag| flag.name())));
    entry.add_lines("Shader flags", shader_flags(table, op));
    entry.add_text("Clears flags", joined(words::flag_names(table, op.clears_shader_flags)));
    if let Some(max) = op.max_result {
        entry.add_text("Result", format!("at most {max}"));
    }

    entry.add_lines("Roles", roles(op));
    let conditions = op.requires.iter().map(|&id| vec![code(&table[id].condition.text)]);
    entry.add_lines("Requires", conditions);
    let limits =
        op.params.iter().map(|it| operand_limits(&it.name, it.constant, it.values, it.max));
    entry.add_lines("Operands", limits);
    let structs = (0..table.structs.len()).filter(|&index| uses_struct(op, index));
    entry.add_list("Structs", structs.map(|index| Span::Link(Item::Struct(index))));
    if let Some(reason) = &op.class_exception {
        entry.add_text("Unlike its class", reason);
    }
    entry
}

fn describe_memory(memory: Memory) -> &'static str {
    match memory {
        Memory::None => "no access",
        Memory::Read => "reads",
        Memory::Arguments => "reads and writes through its pointer operands",
        Memory::Any => "reads and writes",
    }
}

/// A line of the flags that every call sets, and one for each flag that has a condition.
fn shader_flags<'t>(table: &Table, op: &Op) -> Vec<Line<'t>> {
    let always = words::flag_names(table, op.shader_flags).map(text);
    let mut lines = vec![separated(always, ", ")];
    for (name, condition) in words::conditional_flags(table, op) {
        lines.push(vec![text(format!("{name} if ")), code(condition)]);
    }
    lines
}

/// A line for each role, with the operands that have it.
fn roles(op: &Op) -> impl Iterator<Item = Line<'_>> {
    let operands = op.params.iter().filter_map(|param| Some((param.role?, &param.name)));
    words::grouped(operands).into_iter().map(|(role, names)| {
        let mut line = vec![text(format!("{}: ", role.name()))];
        line.extend(separated(names.into_iter().map(code), ", "));
        line
    })
}

/// What an operand's value must be. Empty if it may be anything.
pub(super) fn operand_limits<'t>(
    name: &str,
    is_constant: bool,
    values: Option<EnumId>,
    max: Option<u32>,
) -> Line<'t> {
    if !is_constant && values.is_none() && max.is_none() {
        return Vec::new();
    }
    let predicate = if is_constant { " is a constant" } else { " is a value" };
    let mut line = vec![code(name), text(predicate)];
    if let Some(id) = values {
        line.push(text(" of "));
        line.push(Span::Link(Item::Enum(id.0 as usize)));
    }
    if let Some(max) = max {
        line.push(text(format!(", at most {max}")));
    }
    line
}

pub(super) fn enumeration(table: &Table, index: usize) -> Entry<'_> {
    let enumeration = &table.enums[index];
    let values = &enumeration.values;
    let mut entry = Entry::new(&enumeration.doc);
    let remark = if enumeration.flags { "; the values are bits, which combine" } else { "" };
    entry.add_text("Type", format!("i{}{remark}", enumeration.bits));
    let lines = values.iter().map(|it| vec![code(&it.name), text(format!(" = {}", it.value))]);
    entry.add_lines("Values", lines);
    entry.add_lines("Limits", enumeration.needs.iter().map(value_limits));
    if let Some(value) = values.iter().find(|it| Some(it.value) == enumeration.unrestricted) {
        entry.add_list("Unrestricted", [code(&value.name)]);
    }
    let id = EnumId(index as u32);
    let uses_enum = |op: &Op| op.params.iter().any(|param| param.values == Some(id));
    entry.add_list("Used by", links_to_ops(table, uses_enum));
    entry
}

/// The shader models and stages that may use one value of an enum.
fn value_limits<'t>(need: &Need) -> Line<'t> {
    let mut limits = Vec::new();
    if need.since > Version::FIRST {
        let versions: Vec<_> = Versions::since(need.since).iter().collect();
        limits.push(format!("shader model {}", words::models(&versions)));
    }
    if need.stages != StageSet::ALL {
        limits.push(words::stages(need.stages));
    }
    vec![code(&need.name), text(format!(": {}", limits.join("; ")))]
}

pub(super) fn structure(table: &Table, index: usize) -> Entry<'_> {
    let structure = &table.structs[index];
    let mut entry = Entry::new(&structure.doc);
    entry.add_lines("In IR", structure.forms.iter().map(|form| layout(table, form)));
    entry.add_list("Used by", links_to_ops(table, |op| uses_struct(op, index)));
    entry
}

fn layout<'t>(table: &Table, form: &StructForm) -> Line<'t> {
    let fields = form.fields.iter().map(|field| {
        let ty = words::pattern(table, field.ty, &["T".into()], &[]);
        format!("{}: {ty}", field.name)
    });
    let mut line = vec![code(format!("%{} {{ {} }}", form.ir_name, joined(fields)))];
    if !form.types.is_empty() {
        line.push(text(format!(" for {}", words::types(form.types))));
    }
    if let Some(precision) = form.precision {
        line.push(text(format!(" at {} precision", precision.name())));
    }
    line
}

fn uses_struct(op: &Op, index: usize) -> bool {
    let mut types = op.params.iter().map(|param| param.ty).chain([op.result]);
    types.any(|ty| matches!(ty, Type::Struct(id, _) if id == StructId(index as u32)))
}

fn links_to_ops<'t>(table: &Table, is_wanted: impl Fn(&Op) -> bool) -> Vec<Span<'t>> {
    let wanted = table.ops.iter().zip(0..).filter(|(op, _)| is_wanted(op));
    wanted.map(|(_, index)| Span::Link(Item::Op(OpId(index)))).collect()
}
