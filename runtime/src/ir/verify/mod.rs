//! The verifier. After it, passes may rely on operand counts and types, on phis that match
//! their block's predecessors, and on each definition dominating its uses in reachable code.

mod types;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

pub(super) use self::types::check_types;
use super::{
    Block, Body, Cfg, ConstData, Dominators, Global, GlobalKind, Inst, Module, Op, Type, Value,
    ValueKind,
};
use crate::limits;

/// Something that makes a module invalid.
pub(crate) struct VerifyError {
    pub global: Global,
    pub inst: Option<Inst>,
    pub message: String,
}

/// The errors of a module, up to a little more than a run reports.
pub(crate) fn verify(module: &Module<'_>) -> Vec<VerifyError> {
    let mut errors = Vec::new();
    for global in module.globals() {
        if let Err(message) = check_global(module, global) {
            errors.push(VerifyError { global, inst: None, message });
        }
        if let Some(body) = module.body(global) {
            errors.extend(verify_body(module, body));
        }
        if errors.len() > limits::MESSAGES {
            break;
        }
    }
    errors
}

/// The errors of one body, which need not be in the module at the time.
pub(crate) fn verify_body(module: &Module<'_>, body: &Body) -> Vec<VerifyError> {
    let mut checker = Checker::new(module, body);
    let errors = body.insts().filter_map(|inst| {
        let message = checker.check(inst).err()?;
        Some(VerifyError { global: body.function, inst: Some(inst), message })
    });
    errors.take(limits::MESSAGES + 1).collect()
}

fn check_global(module: &Module<'_>, global: Global) -> Result<(), String> {
    let data = &module[global];
    match data.kind {
        GlobalKind::Variable { init: None, .. } if !module.types.is_sized(data.ty) => Ok(()),
        GlobalKind::Variable { .. } => types::check_object(module, data.ty, 1),
        GlobalKind::Function { defined: true } if data.name().starts_with("llvm.") => {
            Err("an intrinsic cannot have a body".into())
        }
        GlobalKind::Function { defined } => {
            let (result, params) = module.types.signature(data.ty);
            let is_invalid = |&ty: &Type| ty == Type::LABEL || (defined && ty == Type::METADATA);
            if is_invalid(&result) || params.iter().any(is_invalid) {
                return Err("a function cannot take or return a label or metadata".into());
            }
            Ok(())
        }
        GlobalKind::Alias { target } => check_alias(module, target),
    }
}

fn check_alias(module: &Module<'_>, target: Value) -> Result<(), String> {
    let limit = limits::NESTING;
    let mut value = target;
    for _ in 0..limit {
        let next = match module.const_data(value) {
            Some(&ConstData::Global(global)) => match module[global].kind {
                GlobalKind::Alias { target } => Some(target),
                _ => None,
            },
            Some(data) => data.parts().first().copied(),
            None => None,
        };
        let Some(next) = next else { return Ok(()) };
        value = next;
    }
    Err(format!("this alias leads into a cycle, or past the limit of {limit} steps"))
}

struct Checker<'m, 'a> {
    module: &'m Module<'a>,
    body: &'m Body,
    cfg: Cfg,
    dominators: Dominators,
    /// The instructions checked so far, which in the current block are the earlier ones.
    seen: Vec<bool>,
    /// The types of the operands of the instruction at hand.
    types: Vec<Type>,
}

impl<'m, 'a> Checker<'m, 'a> {
    fn new(module: &'m Module<'a>, body: &'m Body) -> Self {
        let cfg = Cfg::new(body);
        let seen = vec![false; body.inst_capacity()];
        Self { module, body, dominators: Dominators::new(&cfg), cfg, seen, types: Vec::new() }
    }

    fn check(&mut self, inst: Inst) -> Result<(), String> {
        let result = self.check_operands(inst).and_then(|()| self.check_place(inst));
        self.seen[inst.index()] = true;
        result
    }

    fn check_operands(&mut self, inst: Inst) -> Result<(), String> {
        let Self { module, body, .. } = *self;
        let data = &body[inst];
        let operands = module.without_extras(data.op, body.operand_slice(inst));
        self.types.clear();
        self.types.extend(operands.iter().map(|&operand| module.type_of(body, operand)));
        let ty = match data.op {
            Op::Ret => module.types.signature(module[body.function].ty).0,
            _ => data.ty,
        };
        if data.op.is_debug() && data.origin.location.is_none() {
            return Err("a debug record needs a location".into());
        }
        check_types(module, data.op, ty, data.flags, operands, &self.types)
    }

    /// Checks that the instruction may stand where it does, and that its operands reach it.
    fn check_place(&self, inst: Inst) -> Result<(), String> {
        let body = self.body;
        let op = body[inst].op;
        let Some(block) = body.block_of(inst) else { return Ok(()) };
        if op.is_terminator() != body.next_inst(inst).is_none() {
            return Err("a block ends with exactly one `ret`, `br` or the like".into());
        }
        if op.is_terminator() && body.successors(block).any(|next| next == body.entry()) {
            return Err("no branch may go to a function's first block".into());
        }
        if op == Op::Phi {
            return self.check_phi(inst, block);
        }
        if op.is_debug() || !self.cfg.is_reachable(block) {
            return Ok(());
        }
        for used in body.operand_slice(inst).iter().filter_map(|operand| operand.as_inst()) {
            if body.block_of(used) != Some(block) {
                self.check_available(used.into(), block)?;
            } else if !self.seen[used.index()] {
                let value = self.describe(used.into());
                return Err(format!("{value} is used before its definition"));
            }
        }
        Ok(())
    }

    /// Checks that `value` is defined on every path to the end of `block`.
    fn check_available(&self, value: Value, block: Block) -> Result<(), String> {
        let Some(inst) = value.as_inst() else { return Ok(()) };
        if self.body.block_of(inst).is_some_and(|home| self.dominators.dominates(home, block)) {
            return Ok(());
        }
        Err(format!("{} is not defined on every path to this use", self.describe(value)))
    }

    fn check_phi(&self, phi: Inst, block: Block) -> Result<(), String> {
        if self.body.previous_inst(phi).is_some_and(|inst| self.body[inst].op != Op::Phi) {
            return Err("a `phi` comes before all other instructions of its block".into());
        }
        let mut incoming: SmallVec<[_; 4]> = self.body.incoming(phi).collect();
        incoming.sort_unstable_by_key(|&(_, from)| from);
        let mut predecessors = SmallVec::<[_; 4]>::from_slice(self.cfg.predecessors(block));
        predecessors.sort_unstable();
        let has_each_edge = incoming.iter().map(|&(_, from)| from).eq(predecessors);
        // A switch can have several edges to one block, which must all bring the same value.
        let disagrees = incoming
            .array_windows()
            .any(|[(value, from), (other, other_from)]| from == other_from && value != other);
        if !has_each_edge || disagrees {
            return Err("a `phi` needs exactly one value for each branch to its block".into());
        }
        for (value, from) in incoming {
            self.check_available(value, from)?;
        }
        Ok(())
    }

    /// The value's name as the source has it, for a message.
    fn describe(&self, value: Value) -> String {
        if let ValueKind::Inst(inst) = value.kind()
            && let Some(text) = self.module.source.get(self.body[inst].origin.offset as usize..)
            && text.starts_with('%')
            && let Some((name, _)) = text.split_once('=')
        {
            return format!("`{}`", name.trim_end());
        }
        "a value".into()
    }
}
