//! `[[requirement.*]]` and each op's `requires`: what the validator asks of calls and resources.

use dxtab_table::model::{
    Blank, Condition, Op, Requirement, RequirementId, RequirementScope, Role,
};

use super::condition::{Compiler, roles_of};
use super::names::{self, Namespace};
use super::op::OpSource;
use super::scope::Scope;
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::{File, RequirementEntry, TextOr, Word};

pub(super) fn define(
    cx: &mut Context<'_>,
    scope: &mut Scope<'_>,
    files: &[File],
    ops: &[OpSource<'_>],
) {
    let mut requirements = shared(cx, scope, files);
    let shared_count = requirements.len();
    for source in ops {
        let op = &scope.table[source.id];
        let mut requires = by_role(&requirements[..shared_count], op);
        for item in &source.entry.requires {
            match item {
                TextOr::Text(name) => {
                    let group = named(cx, &requirements[..shared_count], op, name);
                    requires.extend(cx.ok(group).unwrap_or_default());
                }
                TextOr::Other(entry) => {
                    let requirement = own(cx, scope, op, entry);
                    if let Some(requirement) = cx.ok(requirement) {
                        requires.push(RequirementId(requirements.len() as u32));
                        requirements.push(requirement);
                    }
                }
            }
        }
        scope.table.ops.to_mut()[source.id.0 as usize].requires = requires.into();
    }
    scope.table.requirements = requirements.into();
}

/// The requirements of `[[requirement.*]]`, which several ops can have.
fn shared(cx: &mut Context<'_>, scope: &Scope<'_>, files: &[File]) -> Vec<Requirement> {
    let mut taken = Namespace::default();
    let mut requirements = Vec::new();
    for (name, entries) in files.iter().flat_map(|file| file.requirements.iter()) {
        let named = names::capitalised(name.span, "a group of requirements", name)
            .and_then(|()| taken.claim(name.span, name));
        let compiler = Compiler { cx, scope, op: None };
        let group: Vec<_> = entries.0.iter().map(|entry| resolve(compiler, name, entry)).collect();
        match cx.ok(named).and(cx.all(group)) {
            Some(group) => requirements.extend(group),
            None => cx.mark_broken(name),
        }
    }
    requirements
}

/// A requirement that is written in an op's entry.
fn own(
    cx: &Context<'_>,
    scope: &Scope<'_>,
    op: &Op,
    entry: &RequirementEntry,
) -> Checked<Requirement> {
    if let Some(word) = &entry.scope {
        return Err(word
            .error("an op's own requirement applies to that op alone")
            .help("remove `for`, or move this to a `[[requirement.Name]]`"));
    }
    let requirement = resolve(Compiler { cx, scope, op: Some(op) }, "", entry)?;
    check_roles(entry.that.span, op, conditions(&requirement))?;
    Ok(requirement)
}

fn resolve(compiler: Compiler<'_>, group: &str, entry: &RequirementEntry) -> Checked<Requirement> {
    let requirement = Requirement {
        group: group.to_owned().into(),
        scope: entry.scope.as_ref().map_or(Ok(RequirementScope::Named), requirement_scope)?,
        condition: compiler.condition(&entry.that)?,
        message: compiler.message(&entry.message)?,
        help: entry.help.clone().map(Into::into),
    };
    let only_role = match requirement.scope {
        RequirementScope::Named => return Ok(requirement),
        RequirementScope::Role(role) => role,
        RequirementScope::Resources => Role::Resource,
    };
    if conditions(&requirement).flat_map(roles_of).any(|used| used != (only_role, 1)) {
        let message = format!("this can only ask about `@{}`", only_role.name());
        return Err(entry
            .that
            .error(message)
            .note("nothing else is sure to be there wherever its `for` applies it"));
    }
    Ok(requirement)
}

fn requirement_scope(word: &Word) -> Checked<RequirementScope> {
    if word.value == "resources" {
        return Ok(RequirementScope::Resources);
    }
    word.strip_prefix('@').and_then(Role::from_name).map(RequirementScope::Role).ok_or_else(|| {
        word.error(format!("a requirement cannot be for `{word}`"))
            .help("write a role, such as \"@sampler\", or \"resources\"")
    })
}

/// The requirements that an op has because of the roles of its operands.
fn by_role(shared: &[Requirement], op: &Op) -> Vec<RequirementId> {
    let mut ids = Vec::new();
    for (requirement, index) in shared.iter().zip(0..) {
        if let RequirementScope::Role(role) = requirement.scope
            && op.operand_with(role).is_some()
        {
            ids.push(RequirementId(index));
        }
    }
    ids
}

/// The requirements of the group that an op's `requires` names.
fn named(
    cx: &Context<'_>,
    shared: &[Requirement],
    op: &Op,
    name: &Word,
) -> Checked<Vec<RequirementId>> {
    let mut ids = Vec::new();
    for (requirement, index) in shared.iter().zip(0..) {
        if requirement.group == name.value && requirement.scope == RequirementScope::Named {
            check_roles(name.span, op, conditions(requirement))?;
            ids.push(RequirementId(index));
        }
    }
    if ids.is_empty() {
        let nameable = shared.iter().filter(|each| each.scope == RequirementScope::Named);
        let mut known: Vec<&str> = nameable.map(|each| &*each.group).collect();
        known.dedup();
        return Err(cx.unknown(name.span, "group of requirements", name, known));
    }
    Ok(ids)
}

/// The requirement's condition, and those in its message.
fn conditions(requirement: &Requirement) -> impl Iterator<Item = &Condition> {
    let in_message = requirement.message.blanks.iter().filter_map(|blank| match blank {
        Blank::Number(value) | Blank::Kind(value) | Blank::Model(value) => Some(value),
        Blank::Name | Blank::Stage => None,
    });
    std::iter::once(&requirement.condition).chain(in_message)
}

/// Refuses a condition that asks about an operand that the op does not have.
pub(super) fn check_roles<'c>(
    span: Span,
    op: &Op,
    conditions: impl IntoIterator<Item = &'c Condition>,
) -> Checked<()> {
    for condition in conditions {
        for (role, count) in roles_of(condition) {
            if op.operands_with(role).count() < count {
                let message =
                    format!("`{}` has too few operands with the role `@{}`", op.name, role.name());
                return Err(Diagnostic::new(span, message)
                    .note(format!("the condition is `{}`", condition.text)));
            }
        }
    }
    Ok(())
}
