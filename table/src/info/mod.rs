//! Read-only views of a [`Table`]: what a compiler needs to know to call an op.
//!
//! Start at [`Table::op_named`], [`Table::op_numbered`] or [`Table::all_ops`]. A view borrows its
//! table and is cheap to copy. The same views serve the built-in table and one that was loaded.

mod entries;
mod enums;
mod op;
mod types;

use alloc::vec::Vec;

pub use self::entries::{BuiltinInfo, RuleInfo};
pub use self::enums::EnumInfo;
pub use self::op::{Function, OpInfo, Operand, TypeVariable};
pub use self::types::{IrType, Scalar};
use crate::Table;
pub use crate::model::Attribute;

impl Table {
    /// Every op, in order of opcode.
    pub fn all_ops(&self) -> impl ExactSizeIterator<Item = OpInfo<'_>> {
        self.ops.iter().map(|op| OpInfo::new(self, op))
    }

    /// The op with this opcode.
    pub fn op_numbered(&self, opcode: u32) -> Option<OpInfo<'_>> {
        self.op(opcode).map(|op| OpInfo::new(self, op))
    }

    /// The op with this name or alias.
    pub fn op_named(&self, name: &str) -> Option<OpInfo<'_>> {
        self.all_ops().find(|op| op.name() == name || op.aliases().any(|alias| alias == name))
    }

    /// Every enum that operands take their values from.
    pub fn all_enums(&self) -> impl ExactSizeIterator<Item = EnumInfo<'_>> {
        self.enums.iter().map(EnumInfo)
    }

    /// Every form of every intrinsic, in order of name.
    pub fn all_rules(&self) -> impl ExactSizeIterator<Item = RuleInfo<'_>> {
        self.rules.iter().map(|rule| RuleInfo { table: self, rule })
    }

    /// Every builtin, in order of name.
    pub fn all_builtins(&self) -> impl ExactSizeIterator<Item = BuiltinInfo<'_>> {
        self.builtins.iter().map(|builtin| BuiltinInfo { table: self, builtin })
    }

    /// The name and type of each field of a struct that ops use, such as `dx.types.ResRet.f32`.
    /// `None` if the table has no such struct.
    pub fn fields_of(&self, ir_name: &str) -> Option<Vec<(&str, IrType)>> {
        let (form, argument) = self.struct_form(ir_name)?;
        let overload = [argument];
        let mut fields = Vec::new();
        for field in form.fields.iter() {
            fields.push((&*field.name, IrType::of_slot(self, field.ty, &overload, true)?));
        }
        Some(fields)
    }
}
