//! The `join-blocks` pass: joins each block to the one before it, if only a jump leads from that
//! one to it. Inlining, folded branches and simple front ends leave many such jumps.
//!
//! ```llvm
//!   %sum = add i32 %a, %b
//!   br label %next
//! next:
//!   ret i32 %sum
//! ```
//!
//! becomes
//!
//! ```llvm
//!   %sum = add i32 %a, %b
//!   ret i32 %sum
//! ```

use crate::ir::{Block, Body, Cfg, Op, Position};

pub(crate) fn run(body: &mut Body) {
    if body.next_block(body.entry()).is_none() {
        return;
    }
    let cfg = Cfg::new(body);
    // The head of a chain comes first, so each instruction moves once.
    for &block in cfg.reverse_postorder() {
        while let Some(next) = joinable_successor(body, &cfg, block) {
            let jump = body.terminator(block).expect("the block has a successor");
            body.remove(jump);
            while let Some(inst) = body.first_inst(next) {
                body.move_to(inst, Position::End(block));
            }
            body.remove_block(next);
            body.rename_predecessor(block, next);
        }
    }
}

/// A block with a phi stays: at the exit of a loop, that marks where a value leaves it.
fn joinable_successor(body: &Body, cfg: &Cfg, block: Block) -> Option<Block> {
    let jump = body.terminator(block)?;
    let (Op::Br, &[target]) = (body[jump].op, &body.operand_list(jump)[..]) else { return None };
    let next = target.as_block()?;
    let is_joinable = cfg.predecessors(next).len() == 1 && body.phis(next).next().is_none();
    if is_joinable { Some(next) } else { None }
}
