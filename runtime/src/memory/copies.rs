//! Turns `memcpy`, `memmove` and `memset` into loads and stores of the types that the memory was
//! declared with. A long or variable length becomes a loop.
//!
//! ```text
//! @from = global { i32, float } ...                    %0 = load i32, ptr @from
//! call void @llvm.memcpy(ptr @to, ptr @from, 8)  =>    store i32 %0, ptr @to
//!                                                      %1 = load float, ptr (@from + 4)
//!                                                      store float %1, ptr (@to + 4)
//! ```

use dxtab_table::model::Native;

use super::access::MemoryOp;
use super::address::{Address, Addresses, Root};
use super::offset::Offset;
use super::pieces::{Contents, Piece, bytes_to_end};
use super::ranges::{alignment_of, known_factor};
use crate::ir::{Access, BinaryOp, CastOp, Flags, Inst, IntPredicate, Op, Type, Value};
use crate::pass::Builder;

/// Which copies to expand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expand {
    /// Those whose pointers have been traced to their roots. The others may yet get a type.
    Traced,
    All,
}

/// Gives whether a copy was expanded.
pub(super) fn run(b: &mut Builder<'_, '_>, which: Expand) -> bool {
    let mut addresses = Addresses::default();
    let mut use_counts = None;
    let mut changed = false;
    // Going from last to first means that splitting blocks moves each instruction only once.
    for inst in b.instructions().into_iter().rev() {
        if b.body.block_of(inst).is_none() {
            continue;
        }
        let load = copied_load(b, inst);
        let copy = match load {
            Some(load) if use_counts.get_or_insert_with(|| b.body.use_counts())[load] == 1 => {
                Transfer::of_load_and_store(b, &mut addresses, load, inst)
            }
            Some(_) => None,
            None => Transfer::of_call(b, &mut addresses, inst),
        };
        let Some(copy) = copy else { continue };
        if which == Expand::Traced && !copy.is_traced(b) {
            continue;
        }

        b.go_before(inst);
        if !b.is_full() {
            copy.expand(b);
        }
        b.body.remove(inst);
        if let Some(load) = load {
            b.body.remove(load);
        }
        changed = true;
    }
    changed
}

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
    if let Op::Store(Access { ordering: None, .. }) = b.body[store].op
        && let Some((load, op)) = b.body.definition(b.body.operand(store, 0))
        && let Op::Load(Access { ordering: None, .. }) = op
        && b.body.previous_inst(store) == Some(load)
        && (b.body[load].ty == Type::I64 || b.module.types.is_aggregate(b.body[load].ty))
    {
        return Some(load);
    }
    None
}

/// The memory at one end of a copy.
struct Region {
    address: Address,
    align: u64,
}

impl Region {
    /// The memory behind a pointer argument of a call.
    fn of_argument(
        b: &mut Builder<'_, '_>,
        addresses: &mut Addresses,
        call: Inst,
        index: usize,
    ) -> Self {
        let attributes = &b.module.attributes;
        let mut align = 1;
        if let Op::Call { site, .. } = b.body[call].op
            && let Some(text) = attributes.text(attributes[site].attrs.param(index), "align")
            && let Ok(stated) = text.parse()
        {
            align = alignment_of(stated);
        }
        Self { address: addresses.of(b, b.body.operand(call, index)), align }
    }

    fn of_access(b: &mut Builder<'_, '_>, addresses: &mut Addresses, inst: Inst) -> Option<Self> {
        let op = MemoryOp::of(b, inst)?;
        Some(Self { align: op.align(&b.module.types), address: addresses.of(b, op.pointer(b)) })
    }

    /// The pointer and the alignment for an access at offset `at`.
    fn access(&self, b: &mut Builder<'_, '_>, at: &Offset) -> (Value, Access) {
        let pointer = self.address.plus(at).emit(b, b.type_of(self.address.root));
        (pointer, Access::aligned(self.align.min(at.alignment())))
    }
}

enum Source {
    Memory(Region),
    /// The byte that a `memset` repeats.
    Byte(Value),
}

/// A `memcpy`, `memmove` or `memset`, or a load and a store that amount to one.
struct Transfer {
    destination: Region,
    source: Source,
    length: Value,
    may_overlap: bool,
    /// The flags of each load and store.
    flags: Flags,
}

impl Transfer {
    fn of_call(b: &mut Builder<'_, '_>, addresses: &mut Addresses, call: Inst) -> Option<Self> {
        if pointer_count(b, call) == 0 {
            return None;
        }
        let native = b.native(call)?;
        let [_, source, length, is_volatile, ..] = b.body.operand_list(call)[..] else {
            return None;
        };
        let is_volatile = b.module.as_u64(is_volatile) == Some(1);
        Some(Self {
            destination: Region::of_argument(b, addresses, call, 0),
            source: match native {
                Native::MemSet => Source::Byte(source),
                _ => Source::Memory(Region::of_argument(b, addresses, call, 1)),
            },
            length,
            may_overlap: native == Native::MemMove,
            flags: if is_volatile { Flags::VOLATILE } else { Flags::NONE },
        })
    }

    fn of_load_and_store(
        b: &mut Builder<'_, '_>,
        addresses: &mut Addresses,
        load: Inst,
        store: Inst,
    ) -> Option<Self> {
        let source = Region::of_access(b, addresses, load)?;
        let destination = Region::of_access(b, addresses, store)?;
        let ty = b.body[load].ty;
        let size = b.module.types.store_size(ty);
        if ty == Type::I64 {
            // Unless a type says that the integer stands for something else, it stays as it is.
            let contents =
                Contents::of_copy(b, &destination.address, Some(&source.address), Some(size))?;
            if contents.is_one_wide_number(&b.module.types) {
                return None;
            }
        }
        Some(Self {
            destination,
            source: Source::Memory(source),
            length: b.i32(size as u32),
            may_overlap: true,
            flags: (b.body[load].flags | b.body[store].flags) & Flags::VOLATILE,
        })
    }

    fn source_address(&self) -> Option<&Address> {
        match &self.source {
            Source::Memory(region) => Some(&region.address),
            Source::Byte(_) => None,
        }
    }

    fn addresses(&self) -> impl Iterator<Item = &Address> {
        std::iter::once(&self.destination.address).chain(self.source_address())
    }

    /// Whether no pointer comes from an instruction that promotion may still see through.
    fn is_traced(&self, b: &Builder<'_, '_>) -> bool {
        self.addresses().all(|address| {
            address.root.as_inst().is_none() || Root::of(b, address.root) != Root::Unknown
        })
    }

    /// The length if it is a constant, cut off at the end of either object.
    ///
    /// Clang 22 counts 16 bytes for each `float3` of an array whose IR type gives it 12.
    fn constant_length(&self, b: &Builder<'_, '_>) -> Option<u64> {
        let stated = b.module.as_u64(self.length)?.min(u32::MAX.into());
        let available = self.addresses().filter_map(|address| bytes_to_end(b, address));
        Some(available.fold(stated, u64::min))
    }

    fn expand(mut self, b: &mut Builder<'_, '_>) {
        let destination = &self.destination.address;
        let source = self.source_address();
        let length = self.constant_length(b);
        let contents = Contents::of_copy(b, destination, source, length).unwrap_or(Contents::WORDS);
        self.may_overlap &= source.is_some_and(|source| may_alias(b, destination, source));

        if let Some(length) = length {
            let pieces = contents.pieces(&b.module.types, length);
            // A loop over memory that overlaps must run in the right direction.
            if !self.may_overlap || pieces.iter().all(Piece::is_single) {
                self.move_pieces(b, &pieces, &Offset::default());
                return;
            }
        }
        self.expand_as_loop(b, contents, length);
    }

    fn expand_as_loop(&self, b: &mut Builder<'_, '_>, contents: Contents, length: Option<u64>) {
        let multiple = length.unwrap_or_else(|| known_factor(b, self.length));
        let (stride, pieces) = contents.loop_body(&b.module.types, multiple);
        let bytes = match length {
            Some(length) => b.i32(length as u32),
            None => b.resize(self.length, Type::I32, false),
        };
        let count = b.index_op(BinaryOp::UDiv, bytes, stride as u32);
        let runs_backwards = match self.source_address() {
            Some(source) if self.may_overlap => {
                Some(is_above(b, &self.destination.address, source))
            }
            _ => None,
        };

        b.repeat(count, |b, mut index| {
            if let Some(runs_backwards) = runs_backwards {
                let last = b.binary_imm(BinaryOp::Sub, count, 1);
                let from_end = b.binary(BinaryOp::Sub, last, index);
                index = b.select(runs_backwards, from_end, index);
            }
            self.move_pieces(b, &pieces, &Offset::scaled(b, index, stride, None));
        });
    }

    /// Moves pieces whose offsets count from `base`.
    fn move_pieces(&self, b: &mut Builder<'_, '_>, pieces: &[Piece], base: &Offset) {
        // When the two ends overlap, everything is read before anything is written.
        let mut delayed = Vec::new();
        for piece in pieces {
            if b.is_full() {
                return;
            }
            match *piece {
                Piece::Single { offset, ty } => {
                    let at = base.plus(offset);
                    let value = self.read(b, &at, ty);
                    if self.may_overlap {
                        delayed.push((at, value));
                    } else {
                        self.write(b, &at, value);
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
        for (at, value) in delayed {
            self.write(b, &at, value);
        }
    }

    fn read(&self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Value {
        match &self.source {
            Source::Memory(region) => {
                let (pointer, access) = region.access(b, at);
                b.insert(Op::Load(access), ty, self.flags, &[pointer]).into()
            }
            Source::Byte(byte) => repeat_byte(b, *byte, ty),
        }
    }

    fn write(&self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) {
        let (pointer, access) = self.destination.access(b, at);
        b.insert(Op::Store(access), Type::VOID, self.flags, &[value, pointer]);
    }
}

fn may_alias(b: &Builder<'_, '_>, first: &Address, second: &Address) -> bool {
    match (Root::of(b, first.root), Root::of(b, second.root)) {
        (Root::Unknown, _) | (_, Root::Unknown) => b.type_of(first.root) == b.type_of(second.root),
        (Root::Element(_), Root::Element(_)) => true,
        _ => first.root == second.root,
    }
}

/// Computes whether `first` lies above `second`. That only matters if they are in one object.
fn is_above(b: &mut Builder<'_, '_>, first: &Address, second: &Address) -> Value {
    let has_unknown_root =
        Root::of(b, first.root) == Root::Unknown || Root::of(b, second.root) == Root::Unknown;
    if has_unknown_root && first.root != second.root {
        let ty = b.type_of(first.root);
        let first = first.emit(b, ty);
        let second = second.emit(b, ty);
        return b.icmp(IntPredicate::Ugt, first, second);
    }
    let first = first.offset.emit(b);
    let second = second.offset.emit(b);
    b.icmp(IntPredicate::Sgt, first, second)
}

/// A scalar or vector with this byte in each of its bytes.
fn repeat_byte(b: &mut Builder<'_, '_>, byte: Value, ty: Type) -> Value {
    let lane_type = b.module.types.scalar(ty);
    let is_pointer = b.module.types.address_space(lane_type).is_some();
    if !is_pointer && b.module.types.bit_width(lane_type).is_none() {
        // No bytes make a handle.
        return b.module.poison(ty);
    }
    if is_pointer && b.module.as_u64(byte) == Some(0) {
        return b.module.zero(ty);
    }

    let lane_bits = 8 * b.module.types.store_size(lane_type) as u32;
    let integer = b.module.types.int(lane_bits);
    let byte = b.cast(CastOp::ZExt, byte, integer);
    let one_in_each_byte = b.module.const_bits(integer, u128::MAX / 0xFF);
    let bits = b.binary(BinaryOp::Mul, byte, one_in_each_byte);
    let cast = if is_pointer { CastOp::IntToPtr } else { CastOp::Bitcast };
    let lane = b.cast(cast, bits, lane_type);
    match b.module.types.vector_len(ty) {
        Some(len) => b.pack(ty, &vec![lane; len as usize]),
        None => lane,
    }
}
