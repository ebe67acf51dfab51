//! Turns `memcpy`, `memmove` and `memset` into loads and stores of the types that the memory was
//! declared with. A long or variable length becomes a loop.

use super::access::{Kind, MemoryOp};
use super::offset::{alignment_of, gcd};
use super::pieces::{Guide, Piece};
use super::{Address, Addresses, Offset, Root};
use crate::ir::{Access, BinaryOp, CastOp, Flags, Inst, IntPredicate, Op, Type, Value};
use crate::pass::Builder;
use dxtab_table::model::Native;

/// How many of an instruction's first operands are pointers that it copies to or from.
pub(super) fn pointer_count(b: &Builder<'_, '_>, inst: Inst) -> usize {
    match b.native(inst) {
        Some(Native::MemCopy | Native::MemMove) => 2,
        Some(Native::MemSet) => 1,
        _ => 0,
    }
}

/// The load whose value a store passes straight on, if that value is just so many bytes: an
/// aggregate, or the wide integer that LLVM copies a small struct with.
pub(super) fn copied_load(b: &Builder<'_, '_>, store: Inst) -> Option<Inst> {
    let Op::Store(Access { ordering: None, .. }) = b.body[store].op else { return None };
    let (load, Op::Load(Access { ordering: None, .. })) =
        b.body.definition(b.body.operand(store, 0))?
    else {
        return None;
    };
    let ty = b.body[load].ty;
    (b.body.previous_inst(store) == Some(load)
        && (ty == Type::I64 || b.module.types.is_aggregate(ty)))
    .then_some(load)
}

/// One end of a copy.
#[derive(Clone)]
struct End {
    address: Address,
    align: u64,
}

enum Source {
    Memory(End),
    Byte(Value),
}

struct Copy {
    to: End,
    from: Source,
    length: Value,
    may_overlap: bool,
    flags: Flags,
}

/// Expands copies, and gives whether there was one. Unless it is the `last` time, this leaves
/// those with a pointer that promotion may still trace to its object.
pub(super) fn run(b: &mut Builder<'_, '_>, last: bool) -> bool {
    let (mut addresses, mut changed) = (Addresses::default(), false);
    let mut use_counts = None;
    for inst in b.instructions().into_iter().rev() {
        if b.body.block_of(inst).is_none() {
            continue;
        }
        let load = copied_load(b, inst)
            .filter(|&load| use_counts.get_or_insert_with(|| b.body.use_counts())[load] == 1);
        let copy = match load {
            Some(load) => Copy::of_pair(b, &mut addresses, load, inst),
            None => Copy::of_call(b, &mut addresses, inst),
        };
        if let Some(copy) = copy.filter(|copy| last || !copy.is_pending(b)) {
            b.go_before(inst);
            if !b.is_full() {
                copy.expand(b);
            }
            [inst].into_iter().chain(load).for_each(|inst| b.body.remove(inst));
            changed = true;
        }
    }
    changed
}

impl Copy {
    fn of_call(b: &mut Builder<'_, '_>, addresses: &mut Addresses, call: Inst) -> Option<Self> {
        let Op::Call { site, .. } = b.body[call].op else { return None };
        let pointers = Some(pointer_count(b, call)).filter(|&count| count > 0)?;
        let args = b.body.operand_list(call);
        let mut end = |index: usize| {
            let attributes = &b.module.attributes;
            let align = attributes.text(attributes[site].attrs.param(index), "align");
            let align = align.and_then(|text| text.parse().ok()).map_or(1, alignment_of);
            End { address: addresses.of(b, args[index]), align }
        };
        let (to, from) =
            (end(0), if pointers == 2 { Source::Memory(end(1)) } else { Source::Byte(args[1]) });
        let is_volatile = b.module.as_u64(args[3]) == Some(1);
        let flags = if is_volatile { Flags::VOLATILE } else { Flags::NONE };
        Some(Self {
            to,
            from,
            length: args[2],
            may_overlap: b.native(call) == Some(Native::MemMove),
            flags,
        })
    }

    fn of_pair(
        b: &mut Builder<'_, '_>,
        addresses: &mut Addresses,
        load: Inst,
        store: Inst,
    ) -> Option<Self> {
        let [from, to] = [load, store].map(|inst| {
            let op = MemoryOp::of(b, inst).filter(|op| op.kind != Kind::Atomic)?;
            Some(End { align: op.align(&b.module.types), address: addresses.of(b, op.pointer(b)) })
        });
        let (from, to, ty) = (from?, to?, b.body[load].ty);
        let size = b.module.types.store_size(ty);
        // Unless a type says that the integer stands for something else, it stays as it is.
        if ty == Type::I64
            && !Guide::best(b, &to.address, Some(&from.address), Some(size))?.splits_integer(b)
        {
            return None;
        }
        let flags = (b.body[load].flags | b.body[store].flags) & Flags::VOLATILE;
        Some(Self {
            to,
            from: Source::Memory(from),
            length: b.i32(size as u32),
            may_overlap: true,
            flags,
        })
    }

    fn source(&self) -> Option<&Address> {
        if let Source::Memory(end) = &self.from { Some(&end.address) } else { None }
    }

    fn is_pending(&self, b: &Builder<'_, '_>) -> bool {
        let mut roots = [&self.to.address].into_iter().chain(self.source()).map(|end| end.root);
        roots.any(|root| root.as_inst().is_some() && Root::of(b, root) == Root::Unknown)
    }

    fn expand(mut self, b: &mut Builder<'_, '_>) {
        let ends = [&self.to.address].into_iter().chain(self.source());
        // Clang 22 counts 16 bytes for each `float3` of an array whose IR type gives it 12.
        let room = ends.filter_map(|end| Guide::room(b, end)).min().unwrap_or(u32::MAX.into());
        let length = b.module.as_u64(self.length).map(|length| length.min(room));
        let guide = Guide::best(b, &self.to.address, self.source(), length).unwrap_or(Guide::WORDS);
        self.may_overlap &= self.source().is_some_and(|from| may_alias(b, &self.to.address, from));

        if let Some(length) = length {
            let pieces = guide.cover(&mut b.module.types, length);
            if !self.may_overlap || pieces.iter().all(Piece::is_single) {
                return self.move_pieces(b, &pieces, &Offset::default());
            }
        }
        let multiple = length.unwrap_or_else(|| known_multiple(b, self.length, 0));
        let (period, pieces) = guide.period(&mut b.module.types, multiple);
        let bytes = length
            .map(|n| b.i32(n as u32))
            .unwrap_or_else(|| b.resize(self.length, Type::I32, false));
        let count = b.index_op(BinaryOp::UDiv, bytes, period as u32);
        let backwards = self.may_overlap.then(|| self.moves_up(b));
        b.repeat(count, |b, mut index| {
            if let Some(backwards) = backwards {
                let last = b.binary_imm(BinaryOp::Sub, count, 1);
                let from_end = b.binary(BinaryOp::Sub, last, index);
                index = b.select(backwards, from_end, index);
            }
            self.move_pieces(b, &pieces, &Offset::scaled(b, index, period, None));
        });
    }

    /// Whether the destination lies above the source, if the two overlap at all.
    fn moves_up(&self, b: &mut Builder<'_, '_>) -> Value {
        let (to, from) = (&self.to.address, self.source().expect("only memory overlaps"));
        let is_unknown = |end: &Address| Root::of(b, end.root) == Root::Unknown;
        if to.root != from.root && (is_unknown(to) || is_unknown(from)) {
            let [to, from] = [to, from].map(|end| end.emit(b, b.type_of(to.root)));
            return b.icmp(IntPredicate::Ugt, to, from);
        }
        let [to, from] = [to, from].map(|end| end.offset.emit(b));
        b.icmp(IntPredicate::Sgt, to, from)
    }

    fn move_pieces(&self, b: &mut Builder<'_, '_>, pieces: &[Piece], base: &Offset) {
        // When the ends overlap, all is read before anything is written.
        let mut held = Vec::new();
        for piece in pieces {
            match *piece {
                _ if b.is_full() => return,
                Piece::Single { offset, ty } => {
                    let at = base.plus(offset);
                    held.push((self.fetch(b, &at, ty), at));
                    if !self.may_overlap {
                        self.put(b, &mut held);
                    }
                }
                Piece::Repeat { offset, count, stride, ref body } => {
                    let count = b.i32(count as u32);
                    b.repeat(count, |b, index| {
                        let at = Offset::scaled(b, index, stride, None).sum(base).plus(offset);
                        self.move_pieces(b, body, &at);
                    });
                }
            }
        }
        self.put(b, &mut held);
    }

    fn fetch(&self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Value {
        match &self.from {
            Source::Memory(end) => {
                let (pointer, access) = end.reach(b, at);
                b.insert(Op::Load(access), ty, self.flags, &[pointer]).into()
            }
            Source::Byte(byte) => filled(b, *byte, ty),
        }
    }

    fn put(&self, b: &mut Builder<'_, '_>, held: &mut Vec<(Value, Offset)>) {
        for (value, at) in held.drain(..) {
            let (pointer, access) = self.to.reach(b, &at);
            b.insert(Op::Store(access), Type::VOID, self.flags, &[value, pointer]);
        }
    }
}

impl End {
    fn reach(&self, b: &mut Builder<'_, '_>, at: &Offset) -> (Value, Access) {
        let pointer = self.address.plus(at).emit(b, b.type_of(self.address.root));
        (pointer, Access::aligned(self.align.min(at.alignment())))
    }
}

fn may_alias(b: &Builder<'_, '_>, first: &Address, second: &Address) -> bool {
    match (Root::of(b, first.root), Root::of(b, second.root)) {
        (Root::Unknown, _) | (_, Root::Unknown) => b.type_of(first.root) == b.type_of(second.root),
        (Root::Element(_), Root::Element(_)) => true,
        _ => first.root == second.root,
    }
}

/// A number that is sure to divide `value`.
fn known_multiple(b: &Builder<'_, '_>, value: Value, depth: u32) -> u64 {
    const DEEPEST: u32 = 4;
    let Some((inst, op)) = b.body.definition(value).filter(|_| depth < DEEPEST) else {
        return b.module.as_u64(value).map_or(1, |n| n & u64::from(u32::MAX));
    };
    let operand = |index| known_multiple(b, b.body.operand(inst, index), depth + 1);
    let multiple = match op {
        Op::Cast(CastOp::ZExt) => return operand(0),
        Op::Select => return gcd(operand(1), operand(2)),
        Op::Binary(BinaryOp::And) => return alignment_of(operand(0)).max(alignment_of(operand(1))),
        Op::Binary(BinaryOp::Add | BinaryOp::Sub) => gcd(operand(0), operand(1)),
        Op::Binary(BinaryOp::Mul) => operand(0).checked_mul(operand(1)).unwrap_or(1),
        Op::Binary(BinaryOp::Shl) => match b.module.as_u64(b.body.operand(inst, 1)) {
            Some(shift @ ..32) => operand(0).checked_mul(1 << shift).unwrap_or(1),
            _ => 1,
        },
        _ => 1,
    };
    // Only a power of two survives wrapping.
    if b.body[inst].flags.contains(Flags::NUW) { multiple } else { alignment_of(multiple) }
}

/// A scalar or vector with this byte in each of its bytes.
fn filled(b: &mut Builder<'_, '_>, byte: Value, ty: Type) -> Value {
    let lane_ty = b.module.types.scalar(ty);
    if b.module.types.bit_width(lane_ty).is_none() && b.module.as_u64(byte) == Some(0) {
        return if b.module.types.address_space(lane_ty).is_some() {
            b.module.zero(ty)
        } else {
            b.module.poison(ty)
        };
    }
    let bytes = b.module.types.store_size(lane_ty) as u32;
    let integer = b.module.types.int(8 * bytes);
    let (wide, ones) =
        (b.cast(CastOp::ZExt, byte, integer), b.module.const_bits(integer, u128::MAX / 255));
    let bits = b.binary(BinaryOp::Mul, wide, ones);
    let lane = match b.module.types.bit_width(lane_ty) {
        Some(_) => b.cast(CastOp::Bitcast, bits, lane_ty),
        None if b.module.types.address_space(lane_ty).is_some() => {
            b.cast(CastOp::IntToPtr, bits, lane_ty)
        }
        None => b.module.poison(lane_ty),
    };
    match b.module.types.vector_len(ty) {
        Some(len) => b.pack(ty, &vec![lane; len as usize]),
        None => lane,
    }
}
