//! The operands of an op, given by their roles, so that only the table knows their positions.

use dxtab_table::error::Error;
use dxtab_table::model::{self, Role};
use smallvec::{SmallVec, smallvec};

use crate::ir::Value;

/// Values of one role fill the op's operands of that role in order. An operand that gets no value
/// is `undef`.
#[derive(Clone, Default)]
pub(crate) struct Arguments(SmallVec<[Argument; 10]>);

#[derive(Clone, Copy)]
struct Argument {
    role: Role,
    value: Value,
    is_optional: bool,
}

impl Arguments {
    /// Starts with the handle of the resource that the op works on.
    pub fn on(handle: Value) -> Self {
        Self::default().with(Role::Resource, handle)
    }

    pub fn with(self, role: Role, value: Value) -> Self {
        self.with_all(role, &[value])
    }

    pub fn with_all(mut self, role: Role, values: &[Value]) -> Self {
        self.0.extend(values.iter().map(|&value| Argument { role, value, is_optional: false }));
        self
    }

    /// Adds a value that is left out if the op has no operand for it.
    pub fn with_optional(mut self, role: Role, value: Value) -> Self {
        self.0.push(Argument { role, value, is_optional: true });
        self
    }

    /// The value for each of the op's operands.
    pub(super) fn in_order(&self, op: &model::Op) -> Result<SmallVec<[Option<Value>; 12]>, Error> {
        let mut operands: SmallVec<[Option<Value>; 12]> = smallvec![None; op.params.len()];
        for argument in &self.0 {
            match op.operands_with(argument.role).find(|&index| operands[index].is_none()) {
                Some(index) => operands[index] = Some(argument.value),
                None if argument.is_optional => {}
                None => {
                    let role = argument.role.name();
                    let message =
                        format!("`{}` has too few operands with the role `{role}`", op.name);
                    return Err(Error::new(message).help(format!("its signature is {}", op.sig)));
                }
            }
        }
        Ok(operands)
    }
}
