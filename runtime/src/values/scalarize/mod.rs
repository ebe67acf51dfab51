//! Splits vectors, arrays and structs into scalars, and expands calls by their rules on the way.
//!
//! Afterwards a vector, array or struct is a value only where the function's surroundings force
//! one: parameters, results and calls, the `extractelement` and `extractvalue` that take those
//! apart, and the insertions that build them. Every lane index is a constant `i32`. From shader
//! model 6.9, the vectors that DXIL has stay as they are. No intrinsic with a rule is left.
//!
//! The parts of a value are its *leaves*: its scalars in order, where a vector that stays and a
//! handle each count as one.
//!
//! ```text
//! %sum = fadd <2 x float> %a, %b                 %sum.0 = fadd float %a.0, %b.0
//!                                          =>    %sum.1 = fadd float %a.1, %b.1
//! %y = call <2 x float> @llvm.sin(%sum)          %y.0 = call float @dx.op.unary.f32(13, %sum.0)
//!                                                %y.1 = call float @dx.op.unary.f32(13, %sum.1)
//! ```

mod aggregates;
mod calls;
mod debug;
mod leaf_counts;
mod memory;
mod scalarizer;
mod vectors;

use dxtab_table::Diagnostic;

use self::leaf_counts::LeafCounts;
use self::scalarizer::Scalarizer;
use super::parts::Splitter;
use crate::ir::{Body, CastOp, Cursor, Flags, Inst, Module, Op, Position};
use crate::limits;
use crate::pass::expansions::Expansions;
use crate::pass::{Context, Stop};

/// How many instructions are reserved for each one of the input. Few become more than this.
const USUAL_GROWTH: usize = 4;

/// What is worked out once for a module.
#[derive(Default)]
pub(crate) struct Cache {
    leaf_counts: LeafCounts,
    expansions: Expansions,
}

pub(crate) fn run(
    module: &mut Module<'_>,
    body: &mut Body,
    cx: &mut Context<'_>,
    cache: &mut Cache,
) -> Result<(), Stop> {
    let Cache { leaf_counts, expansions } = cache;
    leaf_counts.update(&module.types, cx.target.version);
    let order = body.dominance_order();
    body.reserve(order.len() * USUAL_GROWTH);

    let start = Position::End(body.entry());
    let mut pass = Scalarizer::new(Cursor::new(module, body, start), cx, leaf_counts);
    if pass.leaf_counts.has_large_types {
        pass.check_limits(&order)?;
        pass.find_insertion_chains(&order);
    }
    for inst in order {
        pass.cursor.move_before(inst);
        pass.cx.check_room(&pass.cursor, pass.phi_growth(inst))?;
        match pass.cursor.body[inst].op {
            Op::Call { callee, .. } => pass.call(inst, callee, expansions),
            Op::Debug { .. } => pass.debug_record(inst),
            _ => pass.instruction(inst),
        }
    }
    pass.finish_phis();
    Ok(())
}

impl Scalarizer<'_, '_, '_, '_> {
    /// Refuses what is too large before any work is done on it.
    fn check_limits(&mut self, order: &[Inst]) -> Result<(), Stop> {
        let mut least_growth = 0;
        for &inst in order {
            self.cursor.move_before(inst);
            let data = self.cursor.body[inst];
            if !data.op.is_debug() && self.has_oversized_value(inst) {
                let limit = limits::VALUE_SCALARS;
                let message = format!("this value has more scalars than the limit of {limit}");
                let help = "keep it in memory, and load and store its members";
                self.cx.report.at_cursor(&self.cursor, Diagnostic::error(message).help(help));
                return Err(Stop);
            }
            // These only rearrange leaves, so they add no instructions.
            if !matches!(data.op, Op::InsertElement | Op::InsertValue | Op::ShuffleVector) {
                least_growth += self.leaf_counts.of(data.ty).saturating_sub(1);
            }
            self.cx.check_room(&self.cursor, least_growth)?;
        }
        Ok(())
    }

    fn has_oversized_value(&self, inst: Inst) -> bool {
        let types = &self.cursor.module.types;
        let mut values = self.cursor.body.operands(inst).chain([inst.into()]);
        values.any(|value| types.leaf_count(self.cursor.type_of(value)) > limits::VALUE_SCALARS)
    }

    /// The operands that splitting an instruction adds at once, if it is a phi.
    fn phi_growth(&self, inst: Inst) -> usize {
        let body = &*self.cursor.body;
        match body[inst].op {
            Op::Phi => body.operands(inst).len() * self.leaf_counts.of(body[inst].ty),
            _ => 0,
        }
    }

    fn instruction(&mut self, inst: Inst) {
        let data = self.cursor.body[inst];
        let operands = self.cursor.body.operand_list(inst);
        let has_only_leaves =
            self.is_leaf(data.ty) && operands.iter().all(|&value| self.is_leaf_value(value));
        let is_aggregate = self.cursor.module.types.is_aggregate(data.ty);
        match data.op {
            Op::ExtractElement => self.extract_element(inst, operands[0], operands[1]),
            Op::InsertElement => self.insert_element(inst, operands[0], operands[1], operands[2]),
            Op::Cast(CastOp::Bitcast) if self.changes_lane_count(operands[0], data.ty) => {
                let lanes = self.regroup_lanes(operands[0], data.ty);
                self.define_lanes(inst, &lanes);
            }
            _ if has_only_leaves => {}
            Op::ShuffleVector => self.shuffle(inst, &operands),
            Op::ExtractValue => self.extract_value(inst, operands[0], &operands[1..]),
            Op::InsertValue => self.insert_value(inst, operands[0], operands[1], &operands[2..]),
            Op::Load(access) => self.load(inst, access, operands[0]),
            Op::Store(access) => self.store(inst, access, operands[0], operands[1]),
            Op::Phi => self.phi(inst),
            Op::Select if is_aggregate => self.select_aggregate(inst, &operands),
            Op::Freeze if is_aggregate => self.freeze_aggregate(inst, operands[0]),
            Op::Binary(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Cast(_)
            | Op::FNeg
            | Op::Freeze
            | Op::Select
            | Op::Gep(_) => {
                let lanes = self.lanewise(data.op, data.ty, data.flags, &operands);
                self.define_lanes(inst, &lanes);
            }
            _ => self.keep_whole(inst),
        }
    }

    fn phi(&mut self, phi: Inst) {
        let leaf_types = self.leaf_types(self.cursor.body[phi].ty);
        let types = &self.cursor.module.types;
        // Only a phi of floats may have fast-math flags.
        if leaf_types.iter().any(|&ty| types.float_kind(types.scalar(ty)).is_none()) {
            self.cursor.body[phi].flags = Flags::NONE;
        }
        self.split_phi(phi, &leaf_types);
    }
}
