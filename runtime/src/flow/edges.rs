//! Tidying a body after some of its edges are gone.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Body, Cfg, Inst, Op};

/// Turns a branch or a switch into a jump. [`remove_lost_edges`] must follow.
pub(super) fn make_jump(body: &mut Body, terminator: Inst, target: Block) {
    body[terminator].op = Op::Br;
    body.set_operands(terminator, &[target.into()]);
    let mut attachments = body.attachments(terminator).to_vec();
    // The other kinds, such as branch weights, describe a choice that is no longer made.
    attachments.retain(|(kind, _)| &**kind == "llvm.loop");
    body.set_attachments(terminator, attachments);
}

/// Removes the blocks that nothing reaches, and the entries of phis for edges that are gone. A phi
/// that has one value left is replaced with it.
pub(super) fn remove_lost_edges(body: &mut Body) {
    let cfg = Cfg::new(body);
    for &block in cfg.reverse_postorder() {
        let phis: Vec<Inst> = body.phis(block).collect();
        if phis.is_empty() {
            continue;
        }
        let mut edges = FxHashMap::<Block, usize>::default();
        for &from in cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from)) {
            *edges.entry(from).or_default() += 1;
        }
        for phi in phis {
            keep_entries(body, phi, edges.clone());
        }
    }
    body.remove_unreachable_blocks(&cfg);
}

/// Keeps as many entries for each block as there are edges from it.
fn keep_entries(body: &mut Body, phi: Inst, mut edges: FxHashMap<Block, usize>) {
    let mut kept = Vec::new();
    for (value, from) in body.incoming(phi) {
        if let Some(left @ 1..) = edges.get_mut(&from) {
            *left -= 1;
            kept.push((value, from));
        }
    }
    if kept.len() == body.incoming(phi).count() {
        return;
    }
    let mut values = kept.iter().map(|&(value, _)| value).filter(|&value| value != phi.into());
    match values.next() {
        Some(first) if values.all(|value| value == first) => body.replace(phi, first),
        _ => body.set_incoming(phi, kept),
    }
}
