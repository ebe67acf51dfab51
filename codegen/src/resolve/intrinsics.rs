//! Compares the intrinsics of the rules, and what is assumed of their operands, with LLVM's list.
//!
//! A table may name intrinsics that LLVM lacks, so only a near miss is an error.

use dxtab_table::Table;
use dxtab_table::model::{Body, Elem, Param, Rule, ScalarSet, Ty, Type, joined};
use rustc_hash::FxHashMap;

use super::llvm_signature::Signature;
use super::rule_source::RuleSource;
use crate::diagnostic::{Checked, Context, Diagnostic, Span};
use crate::syntax::{File, Word};

const KNOWN: &str = include_str!("../../data/llvm-intrinsics.txt");
/// In that file, the line after which the intrinsics are newer than the table format.
const NEWER: &str = "[newer]";

/// What LLVM says of an intrinsic.
#[derive(Clone, Copy)]
struct Declaration {
    signature: &'static str,
    /// A table may have been written before dxtab knew of it, so a conflict is only a warning.
    is_newer: bool,
}

type Declarations = FxHashMap<&'static str, Declaration>;

fn declarations() -> Declarations {
    let mut known = Declarations::default();
    let mut is_newer = false;
    for line in KNOWN.lines().filter(|line| !line.starts_with('#')) {
        if line == NEWER {
            is_newer = true;
            continue;
        }
        let (name, signature) = line.split_once(' ').unwrap_or((line, ""));
        known.insert(name, Declaration { signature, is_newer });
    }
    known
}

pub(super) fn check_spelling(name: &Word) -> Checked<()> {
    let is_word = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let help = if let Some(rest) = name.strip_prefix("llvm.") {
        format!("leave out `llvm.`: write \"{rest}\"")
    } else if let Some(rest) = name.strip_prefix("int_") {
        format!("use its name in IR: \"{}\"", rest.replace('_', "."))
    } else if !name.split('.').all(is_word) {
        "it is words of letters, digits and `_`, joined by dots".into()
    } else {
        return Ok(());
    };
    Err(name.error(format!("`{name}` is not how tables name an intrinsic")).help(help))
}

pub(super) fn check(cx: &mut Context<'_>, table: &Table, files: &[File], sources: &[RuleSource]) {
    let known = declarations();
    let declared_new: Vec<&str> =
        files.iter().flat_map(|file| &file.new_intrinsics).map(|name| name.as_str()).collect();
    for (rule, source) in table.rules.iter().zip(sources) {
        let name = &*rule.intrinsic;
        if declared_new.contains(&name) {
            continue;
        }
        let (error, is_warning) = match (known.get(name), &rule.body) {
            (None, _) => {
                let Some(near) = near_miss(table, name, &known) else { continue };
                (misspelling(name, near, source.span), known[near].is_newer)
            }
            (Some(declared), &Body::Direct(op, _)) => {
                let operands = Signature::new(declared.signature).operands;
                let checked = check_from(rule, &table[op].name, source.span, &operands);
                let Err(error) = checked else { continue };
                (error, declared.is_newer)
            }
            // Only `dxtab check` shows this warning, so no other command looks for it.
            (Some(_), _) if !cx.is_exhaustive || rule.formula().is_none() => continue,
            // A form may be for another release of LLVM, so those of one file are judged together.
            (Some(declared), _) => {
                let signature = Signature::new(declared.signature);
                let mut forms = table.rules.iter().zip(sources).filter(|(form, other)| {
                    form.intrinsic == name && cx.are_in_one_file(other.span, source.span)
                });
                if forms.any(|(form, _)| form.sig.is_empty() || signature.fits(form)) {
                    continue;
                }
                (unmatched(name, &signature, source.span), true)
            }
        };
        if is_warning {
            cx.warn(error);
        } else {
            cx.report(error);
            cx.mark_broken(name);
        }
    }
}

/// The intrinsic that `name` is a misspelling of, if there is one.
fn near_miss(table: &Table, name: &str, known: &Declarations) -> Option<&'static str> {
    let without_suffix = match name.rsplit_once('.') {
        Some((stem, last)) if Ty::from_suffix(last).is_some() => Some(stem),
        _ => None,
    };
    let dotted = name.replace('_', ".");
    let is_near = |other: &str| {
        if without_suffix == Some(other) || other.eq_ignore_ascii_case(&dotted) {
            return true;
        }
        let is_one_edit =
            other.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(name, other) == 1;
        // DirectX gains intrinsics with names like its others: `dx.fmad` beside `dx.imad`.
        is_one_edit && (!name.starts_with("dx.") || table.rules_named(other).is_empty())
    };
    let near = known.iter().filter(|(other, _)| is_near(other));
    let (&other, _) = near.min_by_key(|&(&other, declared)| (declared.is_newer, other))?;
    Some(other)
}

fn misspelling(name: &str, near: &str, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("LLVM has no intrinsic `{name}`"))
        .note(format!("if it is a new one, put `new_intrinsics = [\"{name}\"]` below `format`"))
        .help(format!("did you mean `{near}`?"))
}

/// Whether the operands that `op` leaves open are those of the intrinsic.
fn check_from(rule: &Rule, op: &str, span: Span, operands: &[&str]) -> Checked<()> {
    let name = &rule.intrinsic;
    if operands.len() != rule.params.len() {
        let message = format!(
            "`llvm.{name}` has {} operand(s), but `{op}` leaves {} to fill",
            operands.len(),
            rule.params.len()
        );
        let open = joined(rule.params.iter().map(|param| format!("`{}`", param.name)));
        let open = if open.is_empty() { "none" } else { &open };
        return Err(Diagnostic::new(span, message)
            .note(format!("the operands of `{op}` that are not pinned: {open}"))
            .help("pin the extra operands to constants, or write a rule with a formula"));
    }
    for (operand, param) in operands.iter().zip(rule.params.iter()) {
        let letter = char::from(operand.as_bytes()[0].to_ascii_lowercase());
        if let Some(takes) = disjoint_scalars(rule, param, letter) {
            let gives = if letter == 'f' { "floats" } else { "integers" };
            let takes = joined(takes.names());
            return Err(Diagnostic::new(
                span,
                format!("no type suits both `llvm.{name}` and `{op}`"),
            )
            .note(format!(
                "the intrinsic passes {gives} for `{}`, and the op takes {takes}",
                param.name
            )));
        }
    }
    Ok(())
}

/// The scalars that an operand takes, if LLVM passes none of them. `letter` is `f` if LLVM passes
/// floats, and `i` for integers.
fn disjoint_scalars(rule: &Rule, param: &Param, letter: char) -> Option<ScalarSet> {
    let takes = match param.ty {
        Type::Scalar(scalar) | Type::Vector(Elem::Scalar(scalar), _) => ScalarSet::of(&[scalar]),
        Type::Var(var) | Type::Vector(Elem::Var(var), _) => {
            rule.vars[usize::from(var)].ever().scalars
        }
        _ => return None,
    };
    let gives = match letter {
        'f' => ScalarSet::FLOAT,
        'i' => ScalarSet::ANY_INT,
        _ => return None,
    };
    takes.intersection(gives).is_empty().then_some(takes)
}

fn unmatched(name: &str, signature: &Signature<'_>, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("no form of `{name}` matches the calls that LLVM makes"))
        .note(format!("LLVM declares it as {signature}"))
        .help(format!(
            "if it has changed in a later LLVM, put `new_intrinsics = [\"{name}\"]` below `format`"
        ))
}
