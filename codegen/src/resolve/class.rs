//! Ops of one class share their function declarations, so they must agree on what those say.

use dxtab_table::model::{Op, OpFlag, Type};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::names::{self, Namespace};
use crate::diagnostic::{Checked, Context, Diagnostic};
use crate::syntax::{OpEntry, Word};

type Member<'a> = (Op, &'a Word, &'a OpEntry);

/// What a declaration shows of an op's signature.
fn shape(op: &Op) -> (Type, Vec<Type>) {
    (op.result, op.params.iter().map(|param| param.ty).collect())
}

fn attributes(op: &Op) -> [bool; 2] {
    [op.has(OpFlag::NoDuplicate), op.has(OpFlag::NoReturn)]
}

/// Also gives an op that states no memory effect that of its class.
pub(super) fn check(cx: &mut Context<'_>, ops: &mut [Member<'_>]) {
    let mut classes: IndexMap<String, Vec<usize>, FxBuildHasher> = IndexMap::default();
    for (at, (op, ..)) in ops.iter().enumerate() {
        classes.entry(op.class.to_string()).or_default().push(at);
    }
    let mut taken = Namespace::default();
    for (class, members) in &classes {
        let (_, name, entry) = ops[members[0]];
        let span = entry.class.as_ref().unwrap_or(name).span;
        cx.ok(names::capitalised(span, "a class", &names::upper_first(class))
            .and_then(|()| taken.claim_snake_case(span, class)));
        if members.len() == 1 {
            continue;
        }

        let regular = members.iter().copied().filter(|&at| ops[at].0.class_exception.is_none());
        let regular: Vec<_> = regular.collect();
        let stated =
            regular.iter().map(|&at| &ops[at]).filter(|(.., entry)| entry.memory.is_some());
        if let Some(memory) = most_usual(stated, |(op, ..)| op.memory).map(|(op, ..)| op.memory) {
            for &at in &regular {
                let (op, _, entry) = &mut ops[at];
                op.memory = if entry.memory.is_some() { op.memory } else { memory };
            }
        }
        let regular = regular.iter().map(|&at| &ops[at]);
        let Some(usual) =
            most_usual(regular.clone(), |(op, ..)| (shape(op), op.memory, attributes(op)))
        else {
            continue;
        };
        for member in regular {
            let others = if cx.has_too_many_errors() { &[] } else { &*ops };
            cx.ok(compare(member, usual, others));
        }
    }
}

/// The first item with the most frequent key. When one op differs, it is the one to blame.
fn most_usual<T: Copy, K: std::hash::Hash + Eq>(
    items: impl Iterator<Item = T>,
    key: impl Fn(T) -> K,
) -> Option<T> {
    let mut counts: IndexMap<K, (T, usize), FxBuildHasher> = IndexMap::default();
    for item in items {
        counts.entry(key(item)).or_insert((item, 0)).1 += 1;
    }
    counts.into_values().rev().max_by_key(|&(_, count)| count).map(|(item, _)| item)
}

fn compare(
    (op, name, entry): &Member<'_>,
    (usual, usual_name, usual_entry): &Member<'_>,
    all: &[Member<'_>],
) -> Checked<()> {
    let class = &op.class;
    let exception = "if the difference is meant, say why in `class_exception`";
    if shape(op) != shape(usual) {
        let fitting =
            all.iter().find(|(other, ..)| other.class != *class && shape(other) == shape(op));
        let fitting =
            fitting.map(|(other, ..)| format!("class `{}` has this signature; ", other.class));
        let span = entry.class.as_ref().map_or(entry.sig.span, |class| class.span);
        return Err(Diagnostic::new(
            span,
            format!("`{name}` does not have the signature of its class `{class}`"),
        )
        .also(usual_entry.sig.span, format!("`{usual_name}` is in the class too"))
        .note(format!("`{name}` is `{}`, and the class is `{}`", op.sig, usual.sig))
        .help(fitting.unwrap_or_default() + exception));
    }
    if op.memory != usual.memory || attributes(op) != attributes(usual) {
        let what = if op.memory == usual.memory {
            "`noduplicate` or `noreturn`"
        } else {
            "its memory effect"
        };
        let span = entry.memory.as_ref().filter(|_| op.memory != usual.memory).unwrap_or(name).span;
        return Err(Diagnostic::new(
            span,
            format!("`{name}` differs from its class `{class}` in {what}"),
        )
        .also(
            usual_name.span,
            format!(
                "`{usual_name}` shares its declaration, and has `memory = \"{}\"`",
                usual.memory.name()
            ),
        )
        .help(format!("give it a class of its own; {exception}")));
    }
    Ok(())
}
