//! Puts a copy of a function's body in the place of a call.

use cranelift_entity::SecondaryMap;

use super::locations::Locations;
use crate::ir::{
    Access, AttributeValue, Block, Body, CallSiteData, DebugKind, Global, Inst, Op, Operands,
    Position, Type, Value, ValueKind,
};
use crate::pass::Builder;

/// Inlines `call`, and adds the calls that this brings in to `calls`, in order.
pub(super) fn inline(
    b: &mut Builder<'_, '_>,
    call: Inst,
    callee: Global,
    calls: &mut Vec<(Inst, Global)>,
) {
    let Some(source) = b.module.take_body(callee) else { return };
    b.go_before(call);
    let mut splice = Splice {
        source: &source,
        call,
        args: arguments(b, call, callee),
        locations: Locations::new(b, call),
        blocks: SecondaryMap::new(),
        insts: SecondaryMap::with_capacity(source.inst_capacity()),
        continuation: None,
        returns: Vec::new(),
    };
    if !is_straight_line(&source) {
        splice.add_blocks(b);
    }
    splice.copy_instructions(b);
    splice.map_operands(b, calls);
    splice.replace_call(b);
    b.module.set_body(callee, source);
}

/// Whether a body is one block that returns. Its copy needs no blocks of its own.
fn is_straight_line(body: &Body) -> bool {
    let entry = body.entry();
    body.next_block(entry).is_none()
        && body.terminator(entry).is_some_and(|last| body[last].op == Op::Ret)
}

/// The call's arguments, with a copy of each that is passed `byval`.
fn arguments(b: &mut Builder<'_, '_>, call: Inst, callee: Global) -> Operands {
    let mut args = b.module.call_args(b.body, call);
    for (index, arg) in args.iter_mut().enumerate() {
        let attributes = b.module[callee].attrs.param(index);
        if let Some(&AttributeValue::Type(ty)) = b.module.attributes.get(attributes, "byval")
            && b.type_of(*arg) == Type::PTR
        {
            let copy = b.alloca(ty, None);
            let value = b.load(ty, *arg, Access::aligned(1));
            b.store(value, copy, Access::default());
            *arg = copy;
        }
    }
    args
}

/// The state of inlining one call.
struct Splice<'s> {
    /// The callee's body.
    source: &'s Body,
    call: Inst,
    args: Operands,
    locations: Locations,
    /// The copy of each of the callee's blocks. It is empty for straight-line code.
    blocks: SecondaryMap<Block, Option<Block>>,
    /// The copy of each of the callee's instructions.
    insts: SecondaryMap<Inst, Option<Inst>>,
    /// The block with the caller's code from the call on, if the call's block was split.
    continuation: Option<Block>,
    /// Each value that the callee returns, with the callee's block that returns it.
    returns: Vec<(Value, Block)>,
}

impl Splice<'_> {
    /// Splits the caller's block, and puts an empty block in the gap for each of the callee's.
    fn add_blocks(&mut self, b: &mut Builder<'_, '_>) {
        let (head, tail) = b.split();
        let mut previous = head;
        for block in self.source.blocks() {
            previous = b.body.add_block_after(previous);
            self.blocks[block] = Some(previous);
        }
        b.go_to(Position::End(head));
        b.jump(self.block(self.source.entry()));
        self.continuation = Some(tail);
    }

    fn block(&self, block: Block) -> Block {
        self.blocks[block].expect("every block has a copy")
    }

    /// Copies every instruction. The copies still have the callee's operands.
    fn copy_instructions(&mut self, b: &mut Builder<'_, '_>) {
        let source = self.source;
        for block in source.blocks() {
            match self.blocks[block] {
                Some(copy) => b.go_to(Position::End(copy)),
                None => b.go_to(Position::Before(self.call)),
            }
            for inst in source.block_insts(block) {
                b.origin = source[inst].origin;
                let location = b.origin.location.expand();
                let location = self.locations.inlined(&mut b.module.metadata, location);
                b.origin.location = location.into();

                match source[inst].op {
                    Op::Ret => {
                        if let Some(value) = source.operands(inst).next() {
                            self.returns.push((value, block));
                        }
                        if let Some(continuation) = self.continuation {
                            b.jump(continuation);
                        }
                    }
                    // A `dbg_assign` refers to a `DIAssignID`, which is not copied.
                    Op::Debug { kind: DebugKind::Assign, .. } => {}
                    Op::Debug { .. } if location.is_none() => {}
                    _ => self.insts[inst] = Some(self.copy_instruction(b, inst)),
                }
            }
        }
    }

    fn copy_instruction(&mut self, b: &mut Builder<'_, '_>, inst: Inst) -> Inst {
        let mut data = self.source[inst];
        // A tail call promises not to touch its caller's allocas, and the caller has changed.
        if let Op::Call { site, .. } | Op::CallIndirect { site, .. } = &mut data.op
            && !b.module.attributes[*site].tail.is_empty()
        {
            let plain = CallSiteData { tail: "", ..b.module.attributes[*site].clone() };
            *site = b.module.attributes.site(plain);
        }
        let copy = b.insert(data.op, data.ty, data.flags, &self.source.operand_list(inst));

        let mut attachments = Vec::new();
        for (kind, node) in self.source.attachments(inst) {
            let node = match &**kind {
                // These hold for one run of the callee, and would now be shared by several.
                "alias.scope" | "noalias" | "DIAssignID" => continue,
                "llvm.loop" => self.locations.inlined_loop(&mut b.module.metadata, *node),
                _ => *node,
            };
            attachments.push((kind.clone(), node));
        }
        if !attachments.is_empty() {
            b.body.set_attachments(copy, attachments);
        }
        copy
    }

    /// Gives the copies the caller's values as operands, and adds those that are calls to `calls`.
    fn map_operands(&self, b: &mut Builder<'_, '_>, calls: &mut Vec<(Inst, Global)>) {
        for inst in self.source.insts() {
            let Some(copy) = self.insts[inst] else { continue };
            let operands: Operands =
                self.source.operands(inst).map(|operand| self.map_value(b, operand)).collect();
            b.body.set_operands(copy, &operands);
            if let Some(callee) = self.source[inst].op.callee() {
                calls.push((copy, callee));
            }
        }
    }

    /// What one of the callee's values is in the caller.
    fn map_value(&self, b: &mut Builder<'_, '_>, value: Value) -> Value {
        match value.kind() {
            ValueKind::Inst(inst) => match self.insts[inst] {
                Some(copy) => copy.into(),
                // A debug record may refer to an instruction that was removed.
                None => b.module.poison(self.source[inst].ty),
            },
            ValueKind::Param(index) => self.args[index as usize],
            ValueKind::Block(block) => self.block(block).into(),
            ValueKind::Const(_) | ValueKind::Metadata(_) => value,
        }
    }

    /// Replaces the call by the value that the callee returns.
    fn replace_call(&self, b: &mut Builder<'_, '_>) {
        b.go_before(self.call);
        let result = match self.returns[..] {
            [] => None,
            [(value, _)] => Some(self.map_value(b, value)),
            _ => {
                let mut incoming = Vec::new();
                for &(value, block) in &self.returns {
                    incoming.push((self.map_value(b, value), self.block(block)));
                }
                let continuation = self.continuation.expect("two returns need blocks");
                let ty = b.body[self.call].ty;
                Some(b.phi(continuation, ty, &incoming).into())
            }
        };
        b.replace_or_report(self.call, Ok(result));
    }
}
