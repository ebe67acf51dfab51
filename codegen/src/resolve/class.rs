//! Checks the classes of ops.
//!
//! All ops of a class are called through the same functions: `Sin` and `Cos` both use
//! `dx.op.unary.f32`. So they must agree on what a declaration says, which is the signature, the
//! memory effect and two attributes.

use std::hash::Hash;

use dxtab_table::model::{Op, OpFlag, Type};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::names::{self, Namespace};
use crate::diagnostic::{Checked, Context, Diagnostic};
use crate::syntax::{OpEntry, Word};

const EXCEPTION_HELP: &str = "if the difference is meant, say why in `class_exception`";

/// An op that is not in the table yet, with the entry that it came from.
pub(super) struct Member<'a> {
    pub op: Op,
    pub name: &'a Word,
    pub entry: &'a OpEntry,
}

impl Member<'_> {
    fn signature(&self) -> Vec<Type> {
        self.op.types().collect()
    }

    fn attributes(&self) -> [bool; 2] {
        [self.op.has(OpFlag::NoDuplicate), self.op.has(OpFlag::NoReturn)]
    }
}

/// Also gives an op that states no memory effect that of its class.
pub(super) fn check(cx: &mut Context<'_>, ops: &mut [Member<'_>]) {
    let mut classes: IndexMap<String, Vec<usize>, FxBuildHasher> = IndexMap::default();
    for (index, member) in ops.iter().enumerate() {
        classes.entry(member.op.class.to_string()).or_default().push(index);
    }
    let mut taken = Namespace::default();
    for (class, mut indices) in classes {
        cx.ok(check_name(&mut taken, &class, &ops[indices[0]]));
        indices.retain(|&index| ops[index].op.class_exception.is_none());
        if indices.len() < 2 {
            continue;
        }
        inherit_memory(ops, &indices);

        // When one op differs from all the others, the error belongs to that one.
        let members = indices.iter().map(|&index| &ops[index]);
        let declaration =
            |member: &Member<'_>| (member.signature(), member.op.memory, member.attributes());
        let Some(usual) = most_common(members.clone(), declaration) else { continue };
        for member in members {
            if member.signature() != usual.signature() {
                let error = wrong_signature(cx, member, usual, ops);
                cx.report(error);
            } else {
                cx.ok(check_attributes(member, usual));
            }
        }
    }
}

fn check_name(taken: &mut Namespace, class: &str, first: &Member<'_>) -> Checked<()> {
    let span = first.entry.class.as_ref().unwrap_or(first.name).span;
    names::capitalised(span, "a class", &names::upper_first(class))?;
    taken.claim_snake_case(span, class)
}

fn inherit_memory(ops: &mut [Member<'_>], indices: &[usize]) {
    let stated = indices.iter().map(|&index| &ops[index]).filter(|op| op.entry.memory.is_some());
    let Some(usual) = most_common(stated, |member| member.op.memory) else { return };
    let memory = usual.op.memory;
    for &index in indices {
        if ops[index].entry.memory.is_none() {
            ops[index].op.memory = memory;
        }
    }
}

/// The first item with the most frequent key.
fn most_common<T: Copy, K: Hash + Eq>(
    items: impl Iterator<Item = T>,
    key: impl Fn(T) -> K,
) -> Option<T> {
    let mut counts: IndexMap<K, (T, usize), FxBuildHasher> = IndexMap::default();
    for item in items {
        let (_, count) = counts.entry(key(item)).or_insert((item, 0));
        *count += 1;
    }
    // Of equal counts, `max_by_key` takes the last.
    let (item, _) = counts.into_values().rev().max_by_key(|&(_, count)| count)?;
    Some(item)
}

fn wrong_signature(
    cx: &Context<'_>,
    member: &Member<'_>,
    usual: &Member<'_>,
    all: &[Member<'_>],
) -> Diagnostic {
    let Member { op, name, entry } = member;
    let class = &op.class;
    let mut help = EXCEPTION_HELP.to_owned();
    let fits = |other: &&Member<'_>| other.op.class != *class && other.op.types().eq(op.types());
    if !cx.has_too_many_errors()
        && let Some(other) = all.iter().find(fits)
    {
        help = format!("class `{}` has this signature; {help}", other.op.class);
    }
    let place = entry.class.as_ref().unwrap_or(&entry.sig);
    place
        .error(format!("`{name}` does not have the signature of its class `{class}`"))
        .also(usual.entry.sig.span, format!("`{}` is in the class too", usual.name))
        .note(format!("`{name}` is `{}`, and the class is `{}`", op.sig, usual.op.sig))
        .help(help)
}

fn check_attributes(member: &Member<'_>, usual: &Member<'_>) -> Checked<()> {
    let Member { op, name, entry } = member;
    let (place, what) = if op.memory != usual.op.memory {
        (entry.memory.as_ref().unwrap_or(name), "its memory effect")
    } else if member.attributes() != usual.attributes() {
        (*name, "`noduplicate` or `noreturn`")
    } else {
        return Ok(());
    };
    let memory = usual.op.memory.name();
    let other = format!("`{}` shares its declaration, and has `memory = \"{memory}\"`", usual.name);
    Err(place
        .error(format!("`{name}` differs from its class `{}` in {what}", op.class))
        .also(usual.name.span, other)
        .help(format!("give it a class of its own; {EXCEPTION_HELP}")))
}
