//! Replaces convergence tokens, which DXIL lacks, with control flow that means the same.
//!
//! A driver runs together the lanes that are in the same iteration of a loop, and those that have
//! left it. In `for (;;) { if (turn) { WaveActiveSum(x); break; } }` the block of the wave op
//! cannot reach the loop's header, so by its edges it comes after the loop, where all lanes would
//! meet. Only its token says that it belongs to one iteration. [`super::loop_exits`] gives such a
//! block an edge back to the header, which says the same. All other tokens add nothing to what the
//! edges say, and are dropped.

use cranelift_entity::SecondaryMap;
use dxtab_table::model::{BUILTIN_PREFIX, Rule};
use dxtab_table::{Diagnostic, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::loop_exits::{Blocks, LoopExits};
use super::tokens;
use crate::ir::{Body, Global, Inst, Module, Op};
use crate::pass::{Builder, Callee, Context, each_body};

pub(super) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let intrinsics = tokens::intrinsics(module);
    if intrinsics.is_empty() && !tokens::controls_calls(module) {
        return;
    }
    cx.had_convergence_tokens = true;
    let convergent = convergent_functions(module, cx, &intrinsics);
    each_body(module, cx, |b| {
        let order = b.body.dominance_order();
        warn_of_deleted_loops(b, &order, &convergent);
        keep_calls_in_their_loops(b, &order, &convergent);
        tokens::remove(b.cursor.module, b.cursor.body, &intrinsics);
    });
    for function in intrinsics {
        module.remove_global(function);
    }
}

/// LLVM deletes a loop whose only work is to let lanes leave it at different times.
fn warn_of_deleted_loops(b: &mut Builder<'_, '_>, order: &[Inst], convergent: &FxHashSet<Global>) {
    let mut lost = FxHashSet::default();
    for &inst in order {
        let token = tokens::token_of(b.module, b.body, inst);
        let has_lost_parent = token.is_some_and(|token| lost.contains(&token));
        if !has_lost_parent && !tokens::is_lost(b.module, b.body, inst) {
            continue;
        }
        lost.insert(inst);
        if is_convergent(b.module, b.cx, b.body, inst, convergent) {
            let warning = Diagnostic::warning("more lanes may meet here than the source says")
                .note("clang has deleted the loop that this call belongs to")
                .help("compile with `-O0`, or with `dxtab compile`");
            b.cx.report.at_inst(b.cursor.module, b.cursor.body, inst, warning);
        }
    }
}

fn keep_calls_in_their_loops(
    b: &mut Builder<'_, '_>,
    order: &[Inst],
    convergent: &FxHashSet<Global>,
) {
    // A loop's token is the only kind that is made from another.
    let parent_of = |b: &Builder<'_, '_>, token| tokens::token_of(b.module, b.body, token);
    // For the token of each loop, the convergent calls that it controls.
    let mut calls = FxHashMap::<Inst, Vec<Inst>>::default();
    let mut is_controlled = FxHashSet::default();
    for &inst in order {
        if is_convergent(b.module, b.cx, b.body, inst, convergent)
            && let Some(token) = tokens::token_of(b.module, b.body, inst)
        {
            is_controlled.insert(inst);
            if parent_of(b, token).is_some() {
                calls.entry(token).or_default().push(inst);
            }
        }
    }
    if calls.is_empty() {
        return;
    }

    // Inner loops come first, since an outer loop must hold all that they have grown to.
    let mut exits = LoopExits::new(b.body);
    let places: FxHashMap<Inst, usize> = order.iter().copied().zip(0..).collect();
    for &token in order.iter().rev() {
        let Some(mut controlled) = calls.remove(&token) else { continue };
        let Some(parent) = parent_of(b, token) else { continue };
        controlled.sort_by_key(|call| places[call]);
        if let Some(added) = exits.extend_loop(b, token, &controlled) {
            warn_of_crossed_regions(b, token, &added, &is_controlled);
            controlled = vec![token];
            is_controlled.insert(token);
        }
        calls.entry(parent).or_default().extend(controlled);
    }
}

/// LLVM's rules forbid a call that belongs after a loop to come before one that belongs inside it,
/// since no control flow can say that. Clang's optimizer still moves calls so.
fn warn_of_crossed_regions(
    b: &mut Builder<'_, '_>,
    token: Inst,
    added: &Blocks,
    is_controlled: &FxHashSet<Inst>,
) {
    let is_inside = |other: Inst| {
        other == token || b.body.block_of(other).is_some_and(|block| added.contains(&block))
    };
    let crossing = added.iter().flat_map(|&block| b.body.block_insts(block)).find(|&call| {
        is_controlled.contains(&call)
            && tokens::token_of(b.module, b.body, call).is_some_and(|other| !is_inside(other))
    });
    if let Some(call) = crossing {
        let warning = Diagnostic::warning("fewer lanes may meet here than the source says")
            .note("clang has moved a wave op from before a `break` to after this")
            .help("compile with `-O0`, or with `dxtab compile`");
        b.cx.report.at_inst(b.cursor.module, b.cursor.body, call, warning);
    }
}

fn is_convergent(
    module: &Module<'_>,
    cx: &Context<'_>,
    body: &Body,
    inst: Inst,
    convergent: &FxHashSet<Global>,
) -> bool {
    match body[inst].op {
        Op::Call { callee, .. } if matches!(cx.callee(callee), Callee::Op) => {
            cx.called_op(module, body, inst).is_none_or(|op| op.is_convergent())
        }
        Op::Call { callee, .. } => convergent.contains(&callee),
        Op::CallIndirect { .. } => true,
        _ => false,
    }
}

/// The functions whose result may depend on which lanes call them together. Clang's `convergent`
/// attribute cannot tell, since nearly every function has it.
fn convergent_functions(
    module: &Module<'_>,
    cx: &Context<'_>,
    token_intrinsics: &FxHashSet<Global>,
) -> FxHashSet<Global> {
    let mut convergent: FxHashSet<Global> = module
        .functions()
        .filter(|function| !token_intrinsics.contains(function))
        .filter(|&function| is_convergent_declaration(module, cx, function))
        .collect();
    let mut callers = SecondaryMap::<Global, Vec<Global>>::new();
    let mut pending = Vec::new();
    for (function, body) in module.bodies() {
        for (_, callee) in body.calls() {
            callers[callee].push(function);
        }
        if body.insts().any(|inst| is_convergent(module, cx, body, inst, &convergent)) {
            pending.push(function);
        }
    }
    while let Some(function) = pending.pop() {
        if convergent.insert(function) {
            pending.extend(&callers[function]);
        }
    }
    convergent
}

fn is_convergent_declaration(module: &Module<'_>, cx: &Context<'_>, function: Global) -> bool {
    let name = module[function].name();
    if !module[function].is_declaration() {
        return false;
    }
    if name.starts_with("llvm.") {
        return reaches_convergent_op(cx.table, cx.table.rules_for_function(name));
    }
    let stem = name.split('.').next().filter(|stem| stem.starts_with(BUILTIN_PREFIX));
    let op = stem.and_then(|stem| cx.table.builtin(stem)?.derived_from);
    // Nothing is known of a function that is defined elsewhere.
    op.is_none_or(|op| cx.table[op].is_convergent())
}

fn reaches_convergent_op(table: &Table, rules: &[Rule]) -> bool {
    let mut pending: Vec<&Rule> = rules.iter().collect();
    let mut seen = FxHashSet::default();
    while let Some(rule) = pending.pop() {
        if rule.ops().any(|op| table[op].is_convergent()) {
            return true;
        }
        for callee in rule.callees().filter(|&callee| seen.insert(callee)) {
            pending.extend(table.rules_for_function(&format!("llvm.{callee}")));
        }
    }
    false
}
