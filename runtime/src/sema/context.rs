//! What decides whether a call is allowed, besides the call itself.

use dxtab_table::model::{Builtin, Form, Overload, Versions};
use dxtab_table::{Stage, StageSet, Table, Target, Type, Version};

use super::error::Problem;
use super::language::Language;

#[derive(Clone, Copy, Debug)]
pub(super) struct Context<'t> {
    pub table: &'t Table,
    pub target: Target,
    pub language: Language,
    pub native_16_bit: bool,
}

impl Context<'_> {
    pub fn check_available(&self, builtin: &Builtin) -> Result<(), Problem> {
        let is_in_language = match self.language {
            Language::Hlsl => builtin.is_in_hlsl(),
            Language::C => builtin.is_in_c(),
        };
        if !is_in_language {
            return Err(Problem::Language);
        }
        self.check_target(builtin.versions, builtin.stages.at(self.target.version))?;
        let is_usable = |form| self.has_types_of(form);
        if builtin.forms.is_empty() || builtin.forms.iter().any(is_usable) {
            Ok(())
        } else {
            Err(Problem::Needs16Bit)
        }
    }

    /// Checks that the target is in `versions` and `stages`. A library may have code for any stage.
    pub fn check_target(&self, versions: Versions, stages: StageSet) -> Result<(), Problem> {
        let Target { version, stage, .. } = self.target;
        if version < versions.since {
            return Err(Problem::ShaderModel { needs: versions.since });
        }
        if let Some(before) = versions.before
            && version >= before
        {
            return Err(Problem::Removed { since: before });
        }
        if stage != Stage::Library && !stages.contains(stage) {
            return Err(Problem::Stage { allowed: stages });
        }
        Ok(())
    }

    pub fn has_type(&self, ty: Type) -> bool {
        let has_16_bit_types = self.native_16_bit && self.target.version >= Version::NATIVE_16_BIT;
        has_16_bit_types || ty.element().bits() != 16
    }

    /// Whether the target has all the fixed types in the form's signature.
    pub fn has_types_of(&self, form: &Form) -> bool {
        form.patterns().all(|pattern| self.has_type(Overload::NONE.instantiate(pattern)))
    }
}
