//! The views of enums and of rules.

use crate::Version;
use crate::model::{Body, Enum, Rule};

/// An enum whose values an operand takes.
#[derive(Clone, Copy, Debug)]
pub struct EnumInfo<'t>(pub(super) &'t Enum);

impl<'t> EnumInfo<'t> {
    /// Its name, such as `WaveOpKind`.
    pub fn name(self) -> &'t str {
        &self.0.name
    }

    /// What it is for.
    pub fn doc(self) -> &'t str {
        &self.0.doc
    }

    /// Whether its values are bits, which combine.
    pub fn is_flags(self) -> bool {
        self.0.flags
    }

    /// The name and number of each value.
    pub fn values(self) -> impl ExactSizeIterator<Item = (&'t str, u64)> {
        self.0.values.iter().map(|value| (&*value.name, value.value))
    }
}

/// How one form of an LLVM intrinsic is lowered.
#[derive(Clone, Copy, Debug)]
pub struct RuleInfo<'t>(pub(super) &'t Rule);

impl<'t> RuleInfo<'t> {
    /// The intrinsic's name, without `llvm.` and type suffixes.
    pub fn intrinsic(self) -> &'t str {
        &self.0.intrinsic
    }

    /// The signature as a table spells it. It is empty if any operands will do.
    pub fn signature(self) -> &'t str {
        &self.0.sig
    }

    /// Whether the rule applies to this version of DXIL.
    pub fn exists_in(self, version: Version) -> bool {
        self.0.versions.contains(version)
    }

    /// The formula that a call becomes. `None` if it is refused, or lowered by dxtab's own code.
    pub fn formula(self) -> Option<&'t str> {
        match &self.0.body {
            Body::Direct(_, formula) | Body::Formula(formula) => Some(&formula.text),
            Body::Native(..) | Body::Refused(_) => None,
        }
    }

    /// Why the intrinsic cannot be lowered, if it cannot.
    pub fn error(self) -> Option<&'t str> {
        match &self.0.body {
            Body::Refused(reason) => Some(reason),
            _ => None,
        }
    }
}
