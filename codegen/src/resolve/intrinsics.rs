//! Holds the names of intrinsics, and what `from` assumes of them, against LLVM's own list.
//!
//! A table may name intrinsics that LLVM 22 lacks, so only a near miss is a mistake.

use dxtab_table::Table;
use dxtab_table::model::{Body, Rule, ScalarSet, Ty, Type, joined};
use rustc_hash::FxHashMap;

use super::rule_source::RuleSource;
use crate::mistake::{Checked, Context, Mistake, Span};
use crate::syntax::{File, Word};

const KNOWN: &str = include_str!("../../data/llvm-intrinsics.txt");

pub(super) fn check_spelling(name: &Word) -> Checked<()> {
    let refuse = |help: String| {
        Err(Mistake::new(name.span, format!("`{name}` is not how tables name an intrinsic"))
            .help(help))
    };
    let is_word = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    if let Some(rest) = name.strip_prefix("llvm.") {
        refuse(format!("leave out `llvm.`: write \"{rest}\""))
    } else if let Some(rest) = name.strip_prefix("int_") {
        refuse(format!("use its name in IR: \"{}\"", rest.replace('_', ".")))
    } else if !name.split('.').all(is_word) {
        refuse("it is words of letters, digits and `_`, joined by dots".into())
    } else {
        Ok(())
    }
}

pub(super) fn check(cx: &mut Context<'_>, table: &Table, files: &[File], sources: &[RuleSource]) {
    let lines = KNOWN.lines().filter(|line| !line.starts_with('#'));
    let known: FxHashMap<_, _> =
        lines.map(|line| line.split_once(' ').unwrap_or((line, ""))).collect();
    let vouched: Vec<&str> =
        files.iter().flat_map(|file| &file.new_intrinsics).map(|name| name.as_str()).collect();
    for (rule, source) in table.rules.iter().zip(sources) {
        let name = &*rule.intrinsic;
        let checked = match known.get(name) {
            _ if vouched.contains(&name) => Ok(()),
            Some(operands) => check_operands(table, rule, source.span, operands),
            None => check_near_miss(table, name, source.span, &known),
        };
        if cx.ok(checked).is_none() {
            cx.mark_broken(name);
        }
    }
}

fn check_near_miss(
    table: &Table,
    name: &str,
    span: Span,
    known: &FxHashMap<&str, &str>,
) -> Checked<()> {
    let stem = name.rsplit_once('.').filter(|(_, last)| Ty::from_suffix(last).is_some());
    let is_near = |other: &&&str| {
        // DirectX gains intrinsics with names like its others: `dx.fmad` beside `dx.imad`.
        let is_sibling = name.starts_with("dx.") && !table.rules_named(other).is_empty();
        stem.is_some_and(|(stem, _)| stem == **other)
            || other.eq_ignore_ascii_case(&name.replace('_', "."))
            || !is_sibling
                && other.len().abs_diff(name.len()) <= 1
                && strsim::osa_distance(name, other) == 1
    };
    known.keys().filter(is_near).min().map_or(Ok(()), |near| {
        Err(Mistake::new(span, format!("LLVM has no intrinsic `{name}`"))
            .note(format!("if it is a new one, put `new_intrinsics = [\"{name}\"]` below `format`"))
            .help(format!("did you mean `{near}`?")))
    })
}

/// `operands` has a letter for each. Only a `from` is judged: a written rule states its own
/// signature, which may be that of another LLVM release.
fn check_operands(table: &Table, rule: &Rule, span: Span, operands: &str) -> Checked<()> {
    let Body::Direct(op, _) = rule.body else { return Ok(()) };
    let (name, op) = (&rule.intrinsic, &table[op].name);
    if operands.len() != rule.params.len() {
        let open = joined(rule.params.iter().map(|param| format!("`{}`", param.name)));
        let (given, wanted) = (operands.len(), rule.params.len());
        return Err(Mistake::new(
            span,
            format!("`llvm.{name}` has {given} operand(s), but `{op}` leaves {wanted} to fill"),
        )
        .note(format!(
            "the operands of `{op}` that are not pinned: {}",
            if wanted == 0 { "none" } else { &open }
        ))
        .help("pin the extra operands to constants, or write a rule with a formula"));
    }
    for (letter, param) in operands.chars().zip(rule.params.iter()) {
        let takes = match param.ty {
            Type::Scalar(scalar) => ScalarSet::of(&[scalar]),
            Type::Var(var) => rule.vars[usize::from(var)].ever().scalars,
            _ => continue,
        };
        let (gives, kind) = match letter {
            'f' => (ScalarSet::FLOAT, "floats"),
            'i' => (ScalarSet::ANY_INT, "integers"),
            _ => continue,
        };
        if takes.intersection(gives).is_empty() {
            return Err(Mistake::new(span, format!("no type suits both `llvm.{name}` and `{op}`"))
                .note(format!(
                    "the intrinsic passes {kind} for `{}`, and the op takes {}",
                    param.name,
                    joined(takes.names())
                )));
        }
    }
    Ok(())
}
