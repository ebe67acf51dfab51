//! The entries of ops, and of the enums and structs in their signatures.

use dxtab_table::model::{EnumId, Memory, Op, OpId, Param, StructId, Type, Versions, joined};
use dxtab_table::{StageSet, Table, Version};

use super::{Entry, Item, Line, Span, code, separated, text, words};

pub(super) fn op<'t>(table: &'t Table, op: &'t Op) -> Entry<'t> {
    let mut entry = Entry { doc: &op.doc, signatures: vec![&op.sig], ..Entry::default() };
    entry.overloads_of(0, &op.vars, op.versions);
    let suffixes: String = op.vars.iter().map(|var| format!(".<{}>", var.name)).collect();
    entry
        .list("Function", [vec![code(format!("{}.op.{}{suffixes}", table.namespace(), op.class))]]);
    if op.is_experimental() {
        entry.say(
            "Experimental",
            format!("the opcode may move; IR prints it as {}", op.opcode.cast_signed()),
        );
    }
    entry.list("Aliases", [separated(op.aliases.iter().map(code), ", ")]);
    entry.say("Subject", &op.subject);
    entry.availability(&op.versions.iter().collect::<Vec<_>>(), |version| op.stages.at(version));
    let memory = match op.memory {
        Memory::None => "no access",
        Memory::Read => "reads",
        Memory::Arguments => "reads and writes through its pointer operands",
        Memory::Any => "reads and writes",
    };
    if let Some(meaning) = table.op_id(op.opcode).and_then(|id| table.meanings.of_op(id)) {
        entry.list("Means", meaning.formula().map(|formula| vec![code(&formula.text)]));
        entry.say("Tolerance", meaning.tolerance.map(|each| each.to_string()).unwrap_or_default());
    }
    entry.say("Memory", memory);
    entry.say("Flags", joined(op.flags.iter().map(|flag| flag.name())));
    let always = words::flag_names(table, op.shader_flags).map(text);
    let conditional = words::conditional_flags(table, op)
        .map(|(name, condition)| vec![text(format!("{name} if ")), code(condition)]);
    entry.list("Shader flags", [separated(always, ", ")].into_iter().chain(conditional));
    entry.say("Clears flags", joined(words::flag_names(table, op.clears_shader_flags)));
    if let Some(max) = op.max_result {
        entry.say("Result", format!("at most {max}"));
    }
    entry.list("Roles", roles(op));
    entry.list("Requires", op.requires.iter().map(|&id| vec![code(&table[id].condition.text)]));
    entry.list(
        "Operands",
        op.params.iter().map(|param| limits(&param.name, param.constant, param.values, param.max)),
    );
    let structs = (0..table.structs.len()).filter(|&at| has_struct(op, at));
    entry.list("Structs", [separated(structs.map(|at| Span::Link(Item::Struct(at))), ", ")]);
    entry.say("Unlike its class", op.class_exception.as_deref().unwrap_or_default());
    entry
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
pub(super) fn limits<'t>(
    name: &str,
    constant: bool,
    values: Option<EnumId>,
    max: Option<u32>,
) -> Line<'t> {
    if !constant && values.is_none() && max.is_none() {
        return Vec::new();
    }
    let mut line = vec![code(name), text(if constant { " is a constant" } else { " is a value" })];
    line.extend(
        values.into_iter().flat_map(|id| [text(" of "), Span::Link(Item::Enum(id.0 as usize))]),
    );
    line.extend(max.map(|max| text(format!(", at most {max}"))));
    line
}

pub(super) fn enumeration(table: &Table, at: usize) -> Entry<'_> {
    let known = &table.enums[at];
    let mut entry = Entry { doc: &known.doc, ..Entry::default() };
    let combine = if known.flags { "; the values are bits, which combine" } else { "" };
    entry.say("Type", format!("i{}{combine}", known.bits));
    entry.list(
        "Values",
        known.values.iter().map(|each| vec![code(&each.name), text(format!(" = {}", each.value))]),
    );
    entry.list(
        "Limits",
        known.needs.iter().map(|need| {
            let versions: Vec<_> = Versions::since(need.since).iter().collect();
            let limits = [
                (need.since > Version::FIRST)
                    .then(|| format!("shader model {}", words::models(&versions))),
                (need.stages != StageSet::ALL).then(|| words::stages(need.stages)),
            ];
            let limits: Vec<_> = limits.into_iter().flatten().collect();
            vec![code(&need.name), text(format!(": {}", limits.join("; ")))]
        }),
    );
    if let Some(value) = known.values.iter().find(|each| Some(each.value) == known.unrestricted) {
        entry.list("Unrestricted", [vec![code(&value.name)]]);
    }
    let takes = |param: &Param| param.values == Some(EnumId(at as u32));
    entry.list("Used by", [users(table, |op| op.params.iter().any(takes))]);
    entry
}

pub(super) fn structure(table: &Table, at: usize) -> Entry<'_> {
    let known = &table.structs[at];
    let mut entry = Entry { doc: &known.doc, ..Entry::default() };
    entry.list(
        "In IR",
        known.forms.iter().map(|form| {
            let field = |field: &Param| {
                format!("{}: {}", field.name, words::pattern(table, field.ty, &["T".into()], &[]))
            };
            let mut line = vec![code(format!(
                "%{} {{ {} }}",
                form.ir_name,
                joined(form.fields.iter().map(field))
            ))];
            line.extend(
                (!form.types.is_empty())
                    .then(|| text(format!(" for {}", words::types(form.types)))),
            );
            line.extend(form.precision.map(|only| text(format!(" at {} precision", only.name()))));
            line
        }),
    );
    entry.list("Used by", [users(table, |op| has_struct(op, at))]);
    entry
}

fn has_struct(op: &Op, at: usize) -> bool {
    let mut types = op.params.iter().map(|param| param.ty).chain([op.result]);
    types.any(|ty| matches!(ty, Type::Struct(id, _) if id == StructId(at as u32)))
}

fn users<'t>(table: &Table, uses: impl Fn(&Op) -> bool) -> Line<'t> {
    let ids = table.ops.iter().zip(0..).filter(|(op, _)| uses(op));
    separated(ids.map(|(_, at)| Span::Link(Item::Op(OpId(at)))), ", ")
}
