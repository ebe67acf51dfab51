//! The calls that read and write elements.

use dxtab_table::model::{self, Interpretation, Role};

use super::element::{Element, SignatureKind, Signatures};
use crate::enums::{ComponentType, SemanticKind};
use crate::ir::{Body, Inst, Module, Type};
use crate::{Diagnostic, Stage};

/// One call's access to one column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub signature: SignatureKind,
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

    /// The signature that the op uses, and the role of the operand that has the element's id.
    fn signature(&self) -> (SignatureKind, Role) {
        if self.operand(Role::Input).is_some() {
            (SignatureKind::Input, Role::Input)
        } else if self.operand(Role::Output).is_some() {
            (SignatureKind::Output, Role::Output)
        } else {
            (SignatureKind::PatchConstant, Role::PatchConstant)
        }
    }

    /// Checks a call of an op that uses a signature, and returns what it reads or writes.
    pub fn access(&self, signatures: &Signatures) -> Result<Access, Diagnostic> {
        let (kind, role) = self.signature();
        let noun = kind.noun(self.stage);
        let (Some(id), Some(column)) = (self.constant(role), self.constant(Role::Column)) else {
            return Err(Diagnostic::error(format!("the {noun}'s id and column must be constants")));
        };
        let Some(element) = signatures[kind].get(id as usize) else {
            let error = Diagnostic::error(format!("the entry point has no {noun} {id}"));
            return Err(error.help(format!("list it in `!{}`", super::read::LLVM_LIST)));
        };
        let error = |reason: String| Diagnostic::error(format!("the {noun} {element} {reason}"));
        if column >= element.columns.into() {
            return Err(error(format!("has no column {column}")));
        }
        let row = self.constant(Role::Row);
        if let Some(row) = row
            && row >= element.row_count().into()
        {
            return Err(error(format!("has no row {row}")));
        }
        if element.interpretation == Interpretation::Shadow {
            return Err(error("is read by an op of its own".into()));
        }
        let value = self.operand(Role::Value);
        let ty = match value {
            Some(stored) => self.module.type_of(self.body, stored),
            None => self.body[self.inst].ty,
        };
        if !can_hold(element, ty) {
            let ty = self.module.types.spelling(ty);
            return Err(error(format!("has the type {}, not `{ty}`", element.component.name())));
        }
        Ok(Access {
            signature: kind,
            id: id as usize,
            row: row.map(|row| row as u8),
            column: column as u8,
            is_store: value.is_some(),
        })
    }
}

fn can_hold(element: &Element, ty: Type) -> bool {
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
        let element = &mut self[access.signature][access.id];
        element.used_mask |= 1 << access.column;
        if access.row.is_none() {
            element.dynamic_mask |= 1 << access.column;
        }
    }

    /// Once all accesses are recorded, checks that the hardware gets every value that it needs.
    pub fn check_written(&self, stage: Stage) -> Result<(), Diagnostic> {
        let kind =
            if stage == Stage::Hull { SignatureKind::PatchConstant } else { SignatureKind::Output };
        let is_incomplete = |element: &&Element| {
            let is_optional =
                element.is(SemanticKind::Arbitrary) || element.is(SemanticKind::Target);
            !is_optional && element.used_mask != element.mask()
        };
        match self[kind].iter().find(is_incomplete) {
            Some(element) => {
                let noun = kind.noun(stage);
                let message = format!("not every component of the {noun} {element} is written");
                Err(Diagnostic::error(message))
            }
            None => Ok(()),
        }
    }
}
