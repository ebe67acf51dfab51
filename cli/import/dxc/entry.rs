//! One op of the database as an `[op.*]` entry.

use dxtab_codegen::lower_first;
use dxtab_table::model::{Memory, OpFlag, Scalar, ScalarSet, joined};
use dxtab_table::{Diagnostic, Table};

use super::database::{Instruction, Operand};
use super::notation::{self, Overloads, Type, VARIABLES};
use crate::import::Result;
use crate::import::document::{Document, dotted};
use crate::import::structs::Structs;

pub(super) struct Entry<'a> {
    pub op: &'a Instruction,
    variables: Vec<Overloads>,
    /// The types of the operands, and then that of the result.
    types: Vec<String>,
    memory: Memory,
    attribute: Option<OpFlag>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(
        op: &'a Instruction,
        structs: &mut Structs<'_>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let unknown = |what: String| {
            Diagnostic::error(format!("`{}` has {what}, which dxtab does not know", op.name))
                .note("the database's notation has grown since this release of dxtab")
        };
        let variables = notation::read_overloads(&op.overloads)
            .map_err(|letter| unknown(format!("the overload `{letter}`")))?;
        if variables.len() > VARIABLES.len() {
            return Err(unknown(format!("{} type variables", variables.len())));
        }
        let (memory, attribute) = notation::read_attribute(&op.attribute)
            .ok_or_else(|| unknown(format!("the attribute `{}`", op.attribute)))?;

        let mut types = Vec::new();
        for code in type_codes(op) {
            let ty =
                spell_type(code, structs).ok_or_else(|| unknown(format!("the type `{code}`")))?;
            types.push(ty);
        }
        let mut entry = Self { op, variables, types, memory, attribute };
        entry.place_sole_overload();
        entry.warn_of_what_is_lost(warnings);
        Ok(entry)
    }

    /// An op with one overload may spell it as a plain type, and a table needs the variable to be
    /// used. The result takes it if it can, and otherwise the first such operand.
    fn place_sole_overload(&mut self) {
        let [Overloads { scalars, vectors }] = &self.variables[..] else { return };
        let [sole] = scalars[..] else { return };
        if !vectors.is_empty() || self.types.iter().any(|ty| mentions_variable(ty)) {
            return;
        }
        let result = self.types.len() - 1;
        let mut positions = [result].into_iter().chain(0..result);
        if let Some(position) = positions.find(|&it| signless(&self.types[it]) == sole) {
            self.types[position] = VARIABLES[0].into();
        }
    }

    fn warn_of_what_is_lost(&self, warnings: &mut Vec<Diagnostic>) {
        let op = self.op;
        for property in &op.properties {
            let is_flag = notation::PROPERTIES.iter().any(|(name, _)| name == property);
            if !is_flag && !notation::PLAIN_PROPERTIES.contains(&&**property) {
                let message = format!("`{}` has `{property}`, which is left out", op.name);
                warnings.push(Diagnostic::warning(message));
            }
        }
        let has_vectors = matches!(&self.variables[..], [only] if !only.vectors.is_empty());
        let is_plain_scalar = Scalar::from_name(&self.types[op.operands.len()]).is_some()
            && !notation::is_overloaded(&op.result);
        if has_vectors && is_plain_scalar {
            let message = format!("`{}` yields one scalar for a vector", op.name);
            let note = "in the table, its result has as many lanes as the overload";
            warnings.push(Diagnostic::warning(message).note(note));
        }
    }

    /// What the ops of a class must have in common.
    pub(super) fn declaration(&self) -> impl Eq + std::hash::Hash + '_ {
        let codes: Vec<_> = type_codes(self.op).collect();
        (self.variables.len(), codes, &self.op.attribute)
    }

    pub(super) fn write(&self, is_unlike_class: bool, reference: &Table, out: &mut Document) {
        let op = self.op;
        out.section(&["op", &op.name]);
        out.set("opcode", spell_opcode(op.opcode));
        let released = reference.ops.iter().find(|known| known.names().any(|name| name == op.name));
        let moved = released.filter(|known| !known.is_experimental() && known.opcode != op.opcode);
        if let Some(moved) = moved {
            let reason =
                format!("DXC numbers it so, although it was released as {}.", moved.opcode);
            out.string("opcode_exception", &reason);
        }
        let class = class_name(&op.class, reference);
        if class != lower_first(&op.name) {
            out.string("class", &class);
        }
        if is_unlike_class {
            out.string("class_exception", "DXC declares it unlike the rest of its class.");
        }
        out.string_if_any("subject", &op.category);
        out.string_if_any("doc", op.doc.trim());
        out.string("sig", self.signature());
        self.write_overloads(out);
        for operand in &op.operands {
            if let Some(max) = operand.max {
                out.set(&dotted(&["max", &operand.name]), max);
            }
        }
        if self.memory != Memory::Any || is_unlike_class {
            out.string("memory", self.memory.name());
        }
        out.strings_if_any("flags", self.flags());
        if op.since > 0 {
            out.string("since", format!("1.{}", op.since));
        }
        let mut stages = op.stages.clone();
        stages.sort();
        stages.dedup();
        out.strings_if_any("stages", &stages);
    }

    fn signature(&self) -> String {
        let operands = self.op.operands.iter().zip(&self.types);
        let operands = operands.map(|(operand, ty)| spell_operand(operand, ty));
        format!("({}) -> {}", joined(operands), self.types[self.op.operands.len()])
    }

    fn write_overloads(&self, out: &mut Document) {
        if let [only] = &self.variables[..]
            && only.scalars == only.vectors
        {
            out.strings("overloads.T", &only.scalars);
            out.flag("vectors", true);
            return;
        }
        for (name, overloads) in VARIABLES.iter().zip(&self.variables) {
            let scalars = overloads.scalars.iter().map(ToString::to_string);
            let vectors = overloads.vectors.iter().map(|element| format!("[{element}]"));
            out.strings(&format!("overloads.{name}"), scalars.chain(vectors));
        }
    }

    fn flags(&self) -> Vec<&'static str> {
        let mut flags = Vec::from_iter(self.attribute);
        for (property, flag) in notation::PROPERTIES {
            if self.op.properties.iter().any(|set| set == property) {
                flags.push(flag);
            }
        }
        if self.op.translated {
            flags.push(OpFlag::Translated);
        }
        flags.into_iter().map(OpFlag::name).collect()
    }
}

fn spell_type(code: &str, structs: &mut Structs<'_>) -> Option<String> {
    match notation::read_type(code) {
        Some(Type::Spelled(text)) => Some(text),
        Some(Type::Lanewise(scalar)) => Some(scalar.into()),
        Some(Type::Struct(name)) => Some(structs.spell(name, None)),
        Some(Type::GenericStruct(name)) => structs.spell_generic(name, ScalarSet::NONE),
        None if notation::is_overloaded(code) => None,
        // Any other name is taken for a struct that is newer than this release of dxtab.
        None => Some(structs.spell(code, None)),
    }
}

/// The name of a class in IR. It starts in lower case, but the database does not say how much of
/// a leading acronym that takes in, so a known class keeps its spelling.
fn class_name(class: &str, reference: &Table) -> String {
    let known = reference.ops.iter().find(|op| op.class.eq_ignore_ascii_case(class));
    known.map_or_else(|| lower_first(class), |op| op.class.to_string())
}

/// The types of the operands, and then that of the result.
fn type_codes(op: &Instruction) -> impl Iterator<Item = &str> {
    op.operands.iter().map(|operand| &*operand.ty).chain([&*op.result])
}

/// `i32` for `u32`.
pub(super) fn signless(scalar: &str) -> String {
    scalar.replacen('u', "i", 1)
}

fn mentions_variable(ty: &str) -> bool {
    ty.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word == VARIABLES[0])
}

fn spell_operand(operand: &Operand, ty: &str) -> String {
    let spelled = match &operand.values {
        Some(name) => {
            let mark = if ty.starts_with('u') { format!("<{ty}>") } else { String::new() };
            if operand.constant { format!("{name}{mark}") } else { format!("Dyn<{name}{mark}>") }
        }
        None if operand.constant => format!("Imm<{ty}>"),
        None => ty.into(),
    };
    format!("{}: {spelled}", operand.name)
}

/// Experimental opcodes are easier to read in hexadecimal.
pub(super) fn spell_opcode(opcode: u32) -> String {
    match opcode >> 16 {
        0 => opcode.to_string(),
        table => format!("0x{table:04X}_{:04X}", opcode & 0xFFFF),
    }
}
