//! Puts a copy of a function's body in the place of a call.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{
    Access, Attachment, AttributeValue, Block, Body, CallSiteData, DebugKind, Field, Global, Inst,
    Md, MdData, Metadata, Op, Operands, Position, Type, Value, ValueKind,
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
    let args = arguments(b, call, callee);
    let mut locations = Locations::new(b, call);

    let mut blocks = SecondaryMap::<Block, Option<Block>>::new();
    let is_straight = source.next_block(source.entry()).is_none()
        && source.terminator(source.entry()).is_some_and(|last| source[last].op == Op::Ret);
    let tail = (!is_straight).then(|| {
        let (head, tail) = b.split();
        source
            .blocks()
            .fold(head, |previous, block| *blocks[block].insert(b.body.add_block_after(previous)));
        b.go_to(Position::End(head));
        b.jump(blocks[source.entry()].expect("every block has a copy"));
        tail
    });

    let mut copies = SecondaryMap::<Inst, Option<Inst>>::with_capacity(source.inst_capacity());
    let mut returns = Vec::new();
    for block in source.blocks() {
        b.go_to(blocks[block].map_or(Position::Before(call), Position::End));
        for inst in source.block_insts(block) {
            b.origin = source[inst].origin;
            let location = b.origin.location.expand();
            b.origin.location = locations.moved(&mut b.module.metadata, location).into();
            match source[inst].op {
                Op::Ret => {
                    returns.extend(source.operands(inst).map(|value| (value, blocks[block])));
                    tail.map(|tail| b.jump(tail));
                }
                Op::Debug { kind, .. }
                    if kind == DebugKind::Assign || b.origin.location.is_none() => {}
                _ => copies[inst] = Some(copy(b, &source, inst, &mut locations)),
            }
        }
    }

    let map = |b: &mut Builder<'_, '_>, value: Value| match value.kind() {
        ValueKind::Inst(inst) => {
            copies[inst].map_or_else(|| b.module.poison(source[inst].ty), Value::from)
        }
        ValueKind::Param(index) => args[index as usize],
        ValueKind::Block(block) => blocks[block].map_or(value, Value::from),
        ValueKind::Const(_) | ValueKind::Metadata(_) => value,
    };
    for (inst, copy) in source.insts().filter_map(|inst| Some((inst, copies[inst]?))) {
        let operands: Operands = source.operands(inst).map(|value| map(b, value)).collect();
        b.body.set_operands(copy, &operands);
        calls.extend(source[inst].op.callee().map(|callee| (copy, callee)));
    }
    let returns: Vec<_> =
        returns.into_iter().map(|(value, block)| (map(b, value), block)).collect();
    b.go_before(call);
    let result = match (&returns[..], tail) {
        (&[(value, _)], _) => Some(value),
        ([_, ..], Some(tail)) => {
            let incoming: Vec<_> =
                returns.iter().filter_map(|&(value, block)| Some((value, block?))).collect();
            Some(b.cursor.phi(tail, b.cursor.body[call].ty, &incoming).into())
        }
        _ => None,
    };
    b.replace_or_report(call, Ok(result));
    b.module.set_body(callee, source);
}

/// The call's arguments, with a copy of each that is passed `byval`.
fn arguments(b: &mut Builder<'_, '_>, call: Inst, callee: Global) -> Operands {
    let mut args = b.module.call_args(b.body, call);
    for (index, arg) in args.iter_mut().enumerate() {
        let attrs = b.module[callee].attrs.param(index);
        if let Some(&AttributeValue::Type(ty)) = b.module.attributes.get(attrs, "byval")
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

/// Copies an instruction, with the operands that it had.
fn copy(b: &mut Builder<'_, '_>, source: &Body, inst: Inst, locations: &mut Locations) -> Inst {
    let mut data = source[inst];
    // A tail call promises not to touch its caller's allocas, and the caller has changed.
    if let Op::Call { site, .. } | Op::CallIndirect { site, .. } = &mut data.op
        && !b.module.attributes[*site].tail.is_empty()
    {
        let plain = CallSiteData { tail: "", ..b.module.attributes[*site].clone() };
        *site = b.module.attributes.site(plain);
    }
    let copy = b.insert(data.op, data.ty, data.flags, &source.operand_list(inst));
    let attachments = source.attachments(inst).iter().filter_map(|(kind, node)| match &**kind {
        // These hold for one run of the callee, and would now be shared by several.
        "alias.scope" | "noalias" | "DIAssignID" => None,
        "llvm.loop" => Some((kind.clone(), locations.moved_loop(&mut b.module.metadata, *node))),
        _ => Some((kind.clone(), *node)),
    });
    let attachments: Vec<Attachment> = attachments.collect();
    if !attachments.is_empty() {
        b.body.set_attachments(copy, attachments);
    }
    copy
}

/// Gives a callee's debug locations the call as the place where they were inlined.
struct Locations {
    call: Option<Md>,
    /// Whether the caller has debug information, so that every location must lead to it.
    has_subprogram: bool,
    moved: FxHashMap<Md, Md>,
    loops: FxHashMap<Md, Md>,
}

impl Locations {
    /// A chain of `inlinedAt` can form a cycle in a damaged module.
    const LONGEST_CHAIN: usize = 1024;

    fn new(b: &mut Builder<'_, '_>, call: Inst) -> Self {
        let has_subprogram =
            b.module[b.body.function].attachments.iter().any(|(kind, _)| &**kind == "dbg");
        let metadata = &mut b.cursor.module.metadata;
        // Two calls on one line must still be told apart.
        let call = b.cursor.body[call].origin.location.map(|location| {
            let mut data = metadata[location].clone();
            if let MdData::Special { distinct, .. } = &mut data {
                *distinct = true;
            }
            metadata.add(data)
        });
        Self { call, has_subprogram, moved: FxHashMap::default(), loops: FxHashMap::default() }
    }

    fn moved(&mut self, metadata: &mut Metadata<'_>, location: Option<Md>) -> Option<Md> {
        let Some(call) = self.call else { return location.filter(|_| !self.has_subprogram) };
        let (mut chain, mut outer) = (Vec::new(), call);
        let mut next = location;
        while let Some(link) = next.filter(|_| chain.len() < Self::LONGEST_CHAIN) {
            if let Some(&moved) = self.moved.get(&link) {
                outer = moved;
                break;
            }
            chain.push(link);
            next = metadata.field_node(link, "inlinedAt");
        }
        for link in chain.into_iter().rev() {
            let mut data = metadata[link].clone();
            if let MdData::Special { fields, .. } = &mut data {
                fields.retain(|&(key, _)| key != "inlinedAt");
                fields.push(("inlinedAt", Field::Node(outer)));
            }
            outer = metadata.add(data);
            self.moved.insert(link, outer);
        }
        Some(outer)
    }

    /// A loop's node names itself and the loop's place in the source, so each copy needs its own.
    fn moved_loop(&mut self, metadata: &mut Metadata<'_>, node: Md) -> Md {
        if let Some(&moved) = self.loops.get(&node) {
            return moved;
        }
        let moved = metadata.add(MdData::Null);
        let items =
            metadata.items(node).to_vec().into_iter().filter_map(|item| match metadata[item] {
                _ if item == node => Some(moved),
                MdData::Special { kind: "DILocation", .. } => self.moved(metadata, Some(item)),
                _ => Some(item),
            });
        metadata[moved] = MdData::Tuple { distinct: true, items: items.collect() };
        self.loops.insert(node, moved);
        moved
    }
}
