//! The views of rules and builtins.

use alloc::collections::BTreeSet;
use core::fmt;

use super::op::OpInfo;
use crate::model::{Body, Builtin, OpId, Rule};
use crate::{Table, Version};

/// How one form of an LLVM intrinsic is lowered.
#[derive(Clone, Copy)]
pub struct RuleInfo<'t> {
    pub(super) table: &'t Table,
    pub(super) rule: &'t Rule,
}

impl fmt::Debug for RuleInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rule.intrinsic, self.rule.sig)
    }
}

impl<'t> RuleInfo<'t> {
    /// The intrinsic's name, without `llvm.` and type suffixes.
    pub fn intrinsic(self) -> &'t str {
        &self.rule.intrinsic
    }

    /// The signature as a table spells it. It is empty if any operands will do.
    pub fn signature(self) -> &'t str {
        &self.rule.sig
    }

    /// Whether the rule applies to this version of DXIL.
    pub fn exists_in(self, version: Version) -> bool {
        self.rule.versions.contains(version)
    }

    /// The formula that a call becomes. `None` if it is refused, or lowered by dxtab's own code.
    pub fn formula(self) -> Option<&'t str> {
        match &self.rule.body {
            Body::Direct(_, formula) | Body::Formula(formula) => Some(&formula.text),
            Body::Native(..) | Body::Refused(_) => None,
        }
    }

    /// Why the intrinsic cannot be lowered, if it cannot.
    pub fn refusal_reason(self) -> Option<&'t str> {
        match &self.rule.body {
            Body::Refused(reason) => Some(reason),
            _ => None,
        }
    }

    /// The ops that the rule itself names, in order of opcode.
    pub fn ops(self) -> impl Iterator<Item = OpInfo<'t>> {
        distinct_ops(self.table, self.rule.ops())
    }
}

/// A function that a front end offers in source code.
#[derive(Clone, Copy, Debug)]
pub struct BuiltinInfo<'t> {
    pub(super) table: &'t Table,
    pub(super) builtin: &'t Builtin,
}

impl<'t> BuiltinInfo<'t> {
    /// Its name, such as `__builtin_dx_sin`.
    pub fn name(self) -> &'t str {
        &self.builtin.name
    }

    /// What it does, in a sentence.
    pub fn doc(self) -> &'t str {
        &self.builtin.doc
    }

    /// The HLSL function that calls it, if there is one.
    pub fn hlsl_name(self) -> Option<&'t str> {
        self.builtin.hlsl.as_deref()
    }

    /// Whether clang has it without dxtab's header.
    pub fn is_in_clang(self) -> bool {
        self.builtin.in_clang
    }

    /// Whether the table says how to lower some call of it.
    pub fn has_lowering(self) -> bool {
        self.builtin.rules().next().is_some()
    }

    /// The ops that its lowerings name, in order of opcode.
    pub fn ops(self) -> impl Iterator<Item = OpInfo<'t>> {
        distinct_ops(self.table, self.builtin.rules().flat_map(Rule::ops))
    }
}

fn distinct_ops(
    table: &Table,
    ids: impl Iterator<Item = OpId>,
) -> impl Iterator<Item = OpInfo<'_>> {
    let ids: BTreeSet<OpId> = ids.collect();
    ids.into_iter().map(|id| OpInfo::new(table, &table[id]))
}
