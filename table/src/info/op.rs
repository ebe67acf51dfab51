//! The views of an op, its operands and its overloads.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::enums::EnumInfo;
use super::types::{IrType, Scalar, precision};
use crate::matcher::Constant;
use crate::model::{Attribute, Op, OpFlag, Param, Ty, TypeVar};
use crate::{Diagnostic, StageSet, Table, Target, Version};

/// One op of a table.
#[derive(Clone, Copy)]
pub struct OpInfo<'t> {
    table: &'t Table,
    op: &'t Op,
}

impl fmt::Debug for OpInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.op.name, self.op.sig)
    }
}

/// The function that calls one overload of an op. The ops of a class share it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Such as `dx.op.unary.f32`.
    pub name: String,
    /// The parameters. The first is the opcode, an `i32`.
    pub params: Vec<IrType>,
    /// The type of the result.
    pub result: IrType,
}

impl<'t> OpInfo<'t> {
    pub(super) fn new(table: &'t Table, op: &'t Op) -> Self {
        Self { table, op }
    }

    /// Its name, such as `Sin`.
    pub fn name(self) -> &'t str {
        &self.op.name
    }

    /// Its other names.
    pub fn aliases(self) -> impl ExactSizeIterator<Item = &'t str> {
        self.op.aliases.iter().map(|alias| &**alias)
    }

    /// The number that a call passes first.
    pub fn opcode(self) -> u32 {
        self.op.opcode
    }

    /// Its class, such as `unary`, which names its functions.
    pub fn class(self) -> &'t str {
        &self.op.class
    }

    /// What it does, in a sentence.
    pub fn doc(self) -> &'t str {
        &self.op.doc
    }

    /// Its signature as a table spells it, such as `(x: T) -> T`.
    pub fn signature(self) -> &'t str {
        &self.op.sig
    }

    /// Its operands, without the opcode.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Operand<'t>> {
        self.op.params.iter().map(move |param| Operand { table: self.table, param })
    }

    /// Its type variables. An overload is one type for each, in this order.
    pub fn type_variables(self) -> impl ExactSizeIterator<Item = TypeVariable<'t>> {
        self.op.vars.iter().map(TypeVariable)
    }

    /// The first version of DXIL that has it.
    pub fn since(self) -> Version {
        self.op.versions.since
    }

    /// Whether this version of DXIL has it.
    pub fn exists_in(self, version: Version) -> bool {
        self.op.versions.contains(version)
    }

    /// Whether its opcode may still move.
    pub fn is_experimental(self) -> bool {
        self.op.is_experimental()
    }

    /// The stages that may use it. There are none in a version that lacks it.
    pub fn stages(self, version: Version) -> StageSet {
        if self.exists_in(version) { self.op.stages.at(version) } else { StageSet::default() }
    }

    /// The attributes of its functions.
    pub fn attributes(self) -> Vec<Attribute> {
        self.op.attributes(&self.table.ops)
    }

    /// Whether a call must stay even if nothing uses its result.
    pub fn has_effect(self) -> bool {
        self.op.has_effect()
    }

    /// Whether its result depends on which other threads make the call, so that a call must not
    /// be moved across control flow.
    pub fn is_convergent(self) -> bool {
        self.op.is_convergent()
    }

    /// Whether it needs the neighbouring lanes of a quad to compute gradients.
    pub fn needs_gradients(self) -> bool {
        self.op.has(OpFlag::Gradient)
    }

    /// Whether it reads or writes an element of one of the shader's signatures.
    pub fn uses_signature(self) -> bool {
        self.op.uses_signature()
    }

    /// What it computes, as a formula over its operands, if the table says.
    pub fn meaning(self) -> Option<&'t str> {
        let definition = self.table.meanings.of_op(self.table.op_id(self.op.opcode)?)?;
        Some(&definition.formula()?.text)
    }

    /// The function that calls an overload. With `native_16_bit`, `half` and `i16` have exactly 16
    /// bits, which changes some structs.
    ///
    /// # Errors
    ///
    /// The version does not have the op, or not this overload.
    pub fn function(
        self,
        overload: &[IrType],
        version: Version,
        native_16_bit: bool,
    ) -> Result<Function, Diagnostic> {
        let overload: Vec<Ty> = overload.iter().map(IrType::to_choice).collect();
        self.op.check_overload(&overload, version)?;
        let name = self.op.function_name(&overload);
        let has_no_type = || Diagnostic::error(format!("the table gives `{name}` no type"));

        let mut params = alloc::vec![IrType::I32];
        for param in self.op.params.iter() {
            let ty = IrType::of_slot(self.table, param.ty, &overload, native_16_bit);
            params.push(ty.ok_or_else(has_no_type)?);
        }
        let result = match self.op.result_for(self.table, &overload, precision(native_16_bit)) {
            Some(Ty::Pointer(_)) => {
                IrType::of_slot(self.table, self.op.result, &overload, native_16_bit)
            }
            other => other.as_ref().and_then(IrType::from_model),
        };
        let result = result.ok_or_else(has_no_type)?;
        Ok(Function { name, params, result })
    }

    /// Checks the version, stage, overload and constant operands of a call. `constants` has an
    /// item for each operand: the bits of a constant, or `None` for any other value.
    ///
    /// What an op asks of its resources, such as the coordinates of a kind of texture, is checked
    /// when the module is lowered.
    ///
    /// # Errors
    ///
    /// The first thing that is wrong with the call.
    pub fn check_call(
        self,
        overload: &[IrType],
        constants: &[Option<u64>],
        target: Target,
    ) -> Result<(), Diagnostic> {
        let overload: Vec<Ty> = overload.iter().map(IrType::to_choice).collect();
        self.op.check_overload(&overload, target.version)?;
        self.op.check_stage(target)?;
        let name = self.name();
        if constants.len() != self.op.params.len() {
            let expected = self.op.params.len();
            let given = constants.len();
            return Err(Diagnostic::error(format!(
                "`{name}` has {expected} operands, not {given}"
            )));
        }
        for (param, constant) in self.op.params.iter().zip(constants) {
            let value = constant.map_or(Constant::No, Constant::Int);
            param.check_value(self.table, name, value, target)?;
        }
        Ok(())
    }
}

/// One operand of an op. [`OpInfo::function`] has its type for an overload.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'t> {
    table: &'t Table,
    param: &'t Param,
}

impl<'t> Operand<'t> {
    /// Its name. A table may change that, so find operands by their roles.
    pub fn name(self) -> &'t str {
        &self.param.name
    }

    /// What it is for, such as `coordinate` or `sampler`, if the table says.
    pub fn role(self) -> Option<&'static str> {
        self.param.role.map(|role| role.name())
    }

    /// Whether its type depends on the overload.
    pub fn is_overloaded(self) -> bool {
        self.param.ty.var().is_some()
    }

    /// Whether it must be a constant.
    pub fn is_constant(self) -> bool {
        self.param.constant
    }

    /// Whether it is read as an unsigned number.
    pub fn is_unsigned(self) -> bool {
        self.param.unsigned
    }

    /// The greatest value that it may have, if there is a limit.
    pub fn max(self) -> Option<u32> {
        self.param.max
    }

    /// The enum that its values come from.
    pub fn values(self) -> Option<EnumInfo<'t>> {
        self.param.values.map(|id| EnumInfo(&self.table[id]))
    }
}

/// A type variable of an op, such as the `T` of `(x: T) -> T`.
#[derive(Clone, Copy, Debug)]
pub struct TypeVariable<'t>(&'t TypeVar);

impl<'t> TypeVariable<'t> {
    /// Its name in the signature.
    pub fn name(self) -> &'t str {
        &self.0.name
    }

    /// The scalars that it may stand for in a version.
    pub fn scalars(self, version: Version) -> impl Iterator<Item = Scalar> {
        self.0.types.at(version).scalars.iter().map(Scalar::from_model)
    }

    /// The scalars whose vectors it may stand for in a version.
    pub fn vector_elements(self, version: Version) -> impl Iterator<Item = Scalar> {
        self.0.types.at(version).vectors.iter().map(Scalar::from_model)
    }

    /// Whether it may stand for this type in a version. That may also be a struct, or a pointer to
    /// one.
    pub fn accepts(self, ty: &IrType, version: Version) -> bool {
        self.0.types.at(version).contains(&ty.to_choice())
    }
}
