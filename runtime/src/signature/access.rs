//! The calls that read and write elements.

use dxtab_table::model::{self, Interpretation, Role};

use super::element::{Element, Side, Signatures};
use crate::enums::{ComponentType, SemanticKind};
use crate::ir::{Body, Inst, Module, Type};
use crate::{Diagnostic, Stage};

/// One call's access to one column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub side: Side,
    pub id: usize,
    /// `None` if it is chosen at run time.
    pub row: Option<u8>,
    pub column: u8,
    pub is_store: bool,
}

/// A call of an op, in an entry point of `stage` or its patch constant function.
pub(crate) struct Call<'c, 'a> {
    pub module: &'c Module<'a>,
    pub body: &'c Body,
    pub inst: Inst,
    pub op: &'c model::Op,
    pub stage: Stage,
}

impl Call<'_, '_> {
    fn operand(&self, role: Role) -> Option<crate::ir::Value> {
        // The opcode comes first.
        Some(self.body.operand(self.inst, self.op.operand_with(role)? + 1))
    }

    fn constant(&self, role: Role) -> Option<u64> {
        self.module.as_u64(self.operand(role)?)
    }

    /// What an op that uses a signature does with it.
    pub fn access(&self, signatures: &Signatures) -> Result<Access, Diagnostic> {
        let roles = [Role::Input, Role::Output, Role::PatchConstant];
        let mut sides = Side::ALL.into_iter().zip(roles);
        let found = sides.find(|&(_, role)| self.operand(role).is_some());
        let (side, role) = found.unwrap_or((Side::Input, Role::Input));
        let noun = side.noun(self.stage);
        let (Some(id), Some(column)) = (self.constant(role), self.constant(Role::Column)) else {
            return Err(Diagnostic::error(format!("the {noun}'s id and column must be constants")));
        };
        let Some(element) = signatures[side].get(id as usize) else {
            let error = Diagnostic::error(format!("the entry point has no {noun} {id}"));
            return Err(error.help(format!("list it in `!{}`", super::read::LLVM_LIST)));
        };
        let error = |reason: String| Diagnostic::error(format!("the {noun} {element} {reason}"));
        if column >= element.columns.into() {
            return Err(error(format!("has no column {column}")));
        }
        let row = self.constant(Role::Row);
        if let Some(row) = row.filter(|&row| row >= element.row_count().into()) {
            return Err(error(format!("has no row {row}")));
        }
        if element.interpretation == Interpretation::Shadow {
            return Err(error("is read by an op of its own".into()));
        }
        let value = self.operand(Role::Value);
        let ty = value.map_or(self.body[self.inst].ty, |it| self.module.type_of(self.body, it));
        if !holds(element, ty) {
            let ty = self.module.types.spelling(ty);
            return Err(error(format!("has the type {}, not `{ty}`", element.component.name())));
        }
        Ok(Access {
            side,
            id: id as usize,
            row: row.map(|row| row as u8),
            column: column as u8,
            is_store: value.is_some(),
        })
    }
}

fn holds(element: &Element, ty: Type) -> bool {
    match ty {
        Type::F16 | Type::F32 | Type::I16 | Type::I32 => {
            element.is_float() == matches!(ty, Type::F16 | Type::F32)
                && element.has_16_bits() == matches!(ty, Type::F16 | Type::I16)
        }
        _ => ty == Type::I1 && element.component == ComponentType::I1,
    }
}

impl Signatures {
    /// Notes in the element's masks that it is accessed.
    pub fn record(&mut self, access: Access) {
        let element = &mut self[access.side][access.id];
        element.used_mask |= 1 << access.column;
        if access.row.is_none() {
            element.dynamic_mask |= 1 << access.column;
        }
    }

    /// Once all accesses are recorded, checks that the hardware gets every value that it needs.
    pub fn check_written(&self, stage: Stage) -> Result<(), Diagnostic> {
        let side = if stage == Stage::Hull { Side::PatchConstant } else { Side::Output };
        let is_incomplete = |element: &&Element| {
            let is_optional =
                element.is(SemanticKind::Arbitrary) || element.is(SemanticKind::Target);
            !is_optional && element.used_mask != element.mask()
        };
        match self[side].iter().find(is_incomplete) {
            Some(element) => {
                let noun = side.noun(stage);
                let message = format!("not every component of the {noun} {element} is written");
                Err(Diagnostic::error(message))
            }
            None => Ok(()),
        }
    }
}
