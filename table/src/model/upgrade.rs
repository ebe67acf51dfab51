//! Completes a table that says nothing about resources, so that it can still lower them.
//!
//! Tables written for the first release, and those imported from TableGen, have no types of
//! handles, roles of operands, conditional shader flags or requirements. These are facts of DXIL
//! rather than choices of a table, so it is safe to take them from the built-in one.

use alloc::borrow::Cow;

use super::{Op, OpFlag, RequirementId, Table, Type};

#[doc(hidden)]
impl Table {
    pub fn describes_resources(&self) -> bool {
        !self.resource_kinds.is_empty()
    }

    /// This table, with the facts of `reference` if it describes no resources itself.
    pub fn completed_by(&self, reference: &Self) -> Cow<'_, Self> {
        if self.describes_resources() {
            return Cow::Borrowed(self);
        }
        let mut table = self.clone();
        table.resource_kinds = reference.resource_kinds.clone();
        table.handle_types = reference.handle_types.clone();
        table.natives = reference.natives.clone();
        table.shader_flags.to_mut().extend_from_slice(&reference.shader_flags);

        if table.semantics.is_empty() {
            table.semantics = reference.semantics.clone();
            for semantic in table.semantics.to_mut() {
                semantic.op = semantic.op.and_then(|id| self.op_id(reference[id].opcode));
            }
        }

        let first_requirement = table.requirements.len() as u32;
        table.requirements.to_mut().extend_from_slice(&reference.requirements);
        for op in table.ops.to_mut() {
            if let Some(known) = reference.op(op.opcode)
                && has_same_function((self, op), (reference, known))
            {
                complete_op(op, known, first_requirement);
            }
        }
        Cow::Owned(table)
    }
}

/// Whether two ops have the same functions and operand types, whatever their tables call them.
fn has_same_function((table, op): (&Table, &Op), (other_table, other): (&Table, &Op)) -> bool {
    let is_same_type = |ty: Type, other_ty: Type| match (ty, other_ty) {
        (Type::Struct(id, _), Type::Struct(other_id, _)) => {
            table[id].forms[0].ir_name == other_table[other_id].forms[0].ir_name
        }
        // An op with one overload may spell out its type.
        (Type::Var(_), Type::Scalar(_)) | (Type::Scalar(_), Type::Var(_)) => true,
        _ => ty == other_ty,
    };
    op.class == other.class
        && op.params.len() == other.params.len()
        && op
            .params
            .iter()
            .zip(&*other.params)
            .all(|(ours, theirs)| is_same_type(ours.ty, theirs.ty))
}

/// The flags that the first tables could not state.
const LATER_FLAGS: [OpFlag; 7] = [
    OpFlag::Varying,
    OpFlag::Atomic,
    OpFlag::Translated,
    OpFlag::Once,
    OpFlag::Mandatory,
    OpFlag::Allocates,
    OpFlag::Emits,
];

/// `first_requirement` is where the requirements of `known`'s table start in that of `op`.
fn complete_op(op: &mut Op, known: &Op, first_requirement: u32) {
    for (param, known_param) in op.params.to_mut().iter_mut().zip(&*known.params) {
        param.role = known_param.role;
    }
    for flag in LATER_FLAGS {
        if known.has(flag) && !op.has(flag) {
            op.flags.to_mut().push(flag);
        }
    }
    op.max_result = op.max_result.or(known.max_result);
    op.conditional_flags.to_mut().extend_from_slice(&known.conditional_flags);
    op.clears_shader_flags |= known.clears_shader_flags;
    let requires = known.requires.iter().map(|id| RequirementId(first_requirement + id.0));
    op.requires.to_mut().extend(requires);
}
