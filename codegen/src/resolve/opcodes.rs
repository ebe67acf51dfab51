//! Keeps the names and the opcodes of ops apart, and keeps released opcodes where they are.

use dxtab_table::Table;
use rustc_hash::FxHashMap;

use super::names::{self, Namespace};
use crate::catalog::words;
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::syntax::{Located, OpEntry, Word};

const MAX_OPCODE: u32 = 0xFFFF_FFFE;
const OTHER_TARGET: &str =
    "if this table is not for DXIL, say so with `architecture = \"NAME\"` at its top";

/// The names and opcodes that are taken.
#[derive(Default)]
pub(super) struct Slots<'a> {
    names: Namespace,
    in_snake_case: Namespace,
    owners: FxHashMap<u32, Owner<'a>>,
    /// The opcode of each released op, by its name and by its aliases.
    released: FxHashMap<&'a str, u32>,
}

/// The op, or the entry of `[reserved]`, that has an opcode.
struct Owner<'a> {
    name: &'a str,
    /// Where the opcode is written.
    span: Span,
    is_reserved: bool,
}

impl<'a> Slots<'a> {
    /// The ops of `released` must keep their opcodes, unless they are experimental.
    pub fn new(released: Option<&'a Table>) -> Self {
        let mut slots = Self::default();
        let Some(table) = released else { return slots };
        for op in table.ops.iter().filter(|op| !op.is_experimental()) {
            for name in op.names() {
                slots.released.insert(name, op.opcode);
            }
        }
        slots
    }

    /// Takes the name and the opcode of an entry of `[reserved]`.
    pub fn reserve(&mut self, name: &'a Word, number: &Located<i64>) -> Checked<u32> {
        self.claim_names(name, &[])?;
        self.claim_opcode(number, Owner { name, span: number.span, is_reserved: true })
    }

    /// Takes the names and the opcode of an op.
    pub fn claim(&mut self, name: &'a Word, entry: &OpEntry) -> Checked<u32> {
        if entry.opcode_exception.is_some() {
            self.released.remove(name.as_str());
        }
        self.claim_names(name, &entry.aliases)?;
        let number = &entry.opcode;
        self.claim_opcode(number, Owner { name, span: number.span, is_reserved: false })
    }

    fn claim_names(&mut self, name: &Word, aliases: &[Word]) -> Checked<()> {
        for name in std::iter::once(name).chain(aliases) {
            names::capitalised(name.span, "an op", name)?;
            self.names.claim(name.span, name)?;
        }
        self.in_snake_case.claim_snake_case(name.span, name)
    }

    fn claim_opcode(&mut self, number: &Located<i64>, owner: Owner<'a>) -> Checked<u32> {
        let name = owner.name;
        let Ok(opcode @ ..=MAX_OPCODE) = u32::try_from(number.value) else {
            return Err(number.error(format!("the opcode of `{name}` is out of range")).help(
                "opcodes are unsigned, from 0 to 0xFFFF_FFFE; \
                 experimental ones start at 0x8000_0000",
            ));
        };
        if let Some(&released) = self.released.get(name)
            && released != opcode
        {
            return Err(self.moved(&owner, released, opcode));
        }
        if let Some(other) = self.owners.get(&opcode) {
            let shown = words::opcode(opcode);
            let how = if other.is_reserved { "reserved as" } else { "already taken by" };
            return Err(number
                .error(format!("`{name}` cannot have opcode {shown}: it is {how} `{}`", other.name))
                .also(other.span, format!("`{}` has it here", other.name))
                .help("choose a free opcode; those from 0x8000_0100 up suit an op of your own"));
        }
        self.owners.insert(opcode, owner);
        Ok(opcode)
    }

    /// The error for a released op whose entry has another opcode.
    fn moved(&self, op: &Owner<'_>, released: u32, opcode: u32) -> Diagnostic {
        let old = words::opcode(released);
        let new = words::opcode(opcode);
        let message =
            format!("`{}` is released as opcode {old}, and cannot move to {new}", op.name);
        let mut error = Diagnostic::new(op.span, message)
            .help(format!("write `opcode = {old}`, or give a new op a new name"));
        if let Some(other) = self.owners.get(&opcode) {
            let label = format!("opcode {new} is already taken by `{}`", other.name);
            return error.also(other.span, label);
        }
        let in_dxil = self.released.iter().filter(|&(_, &taken)| taken == opcode);
        if let Some((other, _)) = in_dxil.min() {
            error = error.note(format!("in DXIL, opcode {new} is taken by `{other}`"));
        }
        error.note(OTHER_TARGET)
    }
}
