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
    pub fn available(&self, builtin: &Builtin) -> Result<(), Problem> {
        let known = match self.language {
            Language::Hlsl => builtin.is_in_hlsl(),
            Language::C => builtin.is_in_c(),
        };
        if !known {
            return Err(Problem::Language);
        }
        self.reaches(builtin.versions, builtin.stages.at(self.target.version))?;
        let is_usable = |form| self.has_types_of(form);
        if builtin.forms.is_empty() || builtin.forms.iter().any(is_usable) {
            Ok(())
        } else {
            Err(Problem::Needs16Bit)
        }
    }

    /// Whether the target is one of `versions` and `stages`. A library has no stage of its own.
    pub fn reaches(&self, versions: Versions, stages: StageSet) -> Result<(), Problem> {
        let Target { version, stage, .. } = self.target;
        match versions.before {
            _ if version < versions.since => Err(Problem::ShaderModel { needs: versions.since }),
            Some(before) if version >= before => Err(Problem::Removed { since: before }),
            _ if stage == Stage::Library || stages.contains(stage) => Ok(()),
            _ => Err(Problem::Stage { allowed: stages }),
        }
    }

    pub fn has_type(&self, ty: Type) -> bool {
        ty.element().bits() != 16
            || self.native_16_bit && self.target.version >= Version::NATIVE_16_BIT
    }

    /// Whether the types that the form names outright all exist.
    pub fn has_types_of(&self, form: &Form) -> bool {
        form.patterns().all(|pattern| self.has_type(Overload::NONE.instantiate(pattern)))
    }
}
