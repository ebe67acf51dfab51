//! Loads and stores of any type, as reads and writes of scalars and of vectors of them.
//!
//! [`load`] and [`store`] take a type apart, and ask a [`Storage`] for the pieces. A load of
//! `{ <2 x float>, i24 }` at offset 16 reads a `<2 x float>` at 16, and an `i8` at each of 24, 25
//! and 26.

use smallvec::{SmallVec, smallvec};

use super::cells::reinterpret;
use super::offset::Offset;
use super::ranges::alignment_of;
use crate::ir::{Access, BinaryOp, CastOp, Flags, Inst, Op, Type, TypeData, Types, Value};
use crate::limits;
use crate::pass::{Builder, Error, Result, shape};

/// A greater alignment is of no use to any pass.
const MAX_ALIGN: u64 = 4096;

/// A load, store or atomic operation.
#[derive(Clone, Copy)]
pub(crate) struct MemoryOp {
    pub inst: Inst,
    /// Which operand is the pointer.
    pub operand: usize,
    /// The type that is read or written.
    pub ty: Type,
    pub access: Access,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Load,
    Store(Value),
    /// An `atomicrmw` or a `cmpxchg`.
    Atomic,
}

impl MemoryOp {
    pub fn of(b: &Builder<'_, '_>, inst: Inst) -> Option<Self> {
        match b.body[inst].op {
            Op::Load(access) => {
                Some(Self { inst, operand: 0, ty: b.body[inst].ty, access, kind: Kind::Load })
            }
            Op::Store(access) => {
                let value = b.body.operand(inst, 0);
                let ty = b.type_of(value);
                Some(Self { inst, operand: 1, ty, access, kind: Kind::Store(value) })
            }
            Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. } => {
                let ty = b.type_of(b.body.operand(inst, 1));
                Some(Self { inst, operand: 0, ty, access, kind: Kind::Atomic })
            }
            _ => None,
        }
    }

    pub fn pointer(&self, b: &Builder<'_, '_>) -> Value {
        b.body.operand(self.inst, self.operand)
    }

    pub fn is_volatile(&self, b: &Builder<'_, '_>) -> bool {
        b.body[self.inst].flags.contains(Flags::VOLATILE)
    }

    /// The alignment that the instruction states.
    pub fn align(&self, types: &Types<'_>) -> u64 {
        let stated = self.access.align.map_or(types.align(self.ty), |align| align.bytes());
        stated.min(MAX_ALIGN)
    }

    /// The alignment of the offset `at`, if the access needs more than the offset's scales show and
    /// something else proves it: how the index is computed, or the instruction's `align`.
    ///
    /// `object` is the type of the memory. Clang overstates the alignment of a lane in a packed
    /// struct, so `align` is believed only if the object has no such struct.
    pub fn hidden_alignment(&self, b: &Builder<'_, '_>, at: &Offset, object: Type) -> Option<u64> {
        let types = &b.module.types;
        let is_wide = types.bit_width(types.scalar(self.ty)) == Some(64);
        let needed = if is_wide { 8 } else { types.store_size(self.ty).min(4) };
        let shown = alignment_of(at.stride());
        // A constant that breaks the stride's alignment shows that the offset has no more.
        if shown >= needed || at.alignment() < shown {
            return None;
        }

        let is_packed = |part| matches!(types[part], TypeData::Struct { packed: true, .. });
        let mut align = at.known_alignment(b).min(MAX_ALIGN);
        if !shape::parts(types, object).any(is_packed) {
            align = align.max(self.align(types));
        }
        if align > shown { Some(align) } else { None }
    }

    /// The offset `at`, in a form that shows its [`Self::hidden_alignment`].
    pub fn aligned_offset(&self, b: &mut Builder<'_, '_>, at: Offset, object: Type) -> Offset {
        let Some(align) = self.hidden_alignment(b, &at, object) else { return at };
        if at.known_alignment(b) >= align {
            at.with_known_factors(b)
        } else {
            at.in_units_of(b, align)
        }
    }

    /// Does a load or store on `storage`, and gives the value that was loaded.
    pub fn perform(
        &self,
        b: &mut Builder<'_, '_>,
        storage: &mut impl Storage,
        at: &Offset,
    ) -> Result<Option<Value>> {
        if let Kind::Store(value) = self.kind {
            store(b, storage, at, value)?;
            return Ok(None);
        }
        load(b, storage, at, self.ty).map(Some)
    }
}

/// Memory of some kind. It is asked for handles, pointers, `i8`, and the scalars that DXIL has.
///
/// A *run* is a scalar, or a vector of any scalar but `i1`. Storage that can move a vector at
/// once overrides the two methods for runs.
pub(crate) trait Storage {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value>;

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()>;

    fn read_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        self.read_lanes(b, at, ty)
    }

    fn write_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        self.write_lanes(b, at, value)
    }

    /// Reads a run one lane at a time.
    fn read_lanes(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let mut lanes = Lanes::new();
        for (offset, lane_type) in lanes_of(&b.module.types, ty) {
            lanes.push(self.read(b, &at.plus(offset), lane_type)?);
        }
        Ok(from_lanes(b, ty, &lanes))
    }

    /// Writes a run one lane at a time.
    fn write_lanes(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let offsets = lanes_of(&b.module.types, b.type_of(value));
        for ((offset, _), lane) in offsets.zip(to_lanes(b, value)) {
            // The validator refuses a store of `undef`, and the old contents will do as well.
            if !b.module.is_undefined(lane) {
                self.write(b, &at.plus(offset), lane)?;
            }
        }
        Ok(())
    }
}

pub(crate) type Lanes = SmallVec<[Value; 4]>;

/// The offset and type of each lane. A scalar is its own lane.
pub(crate) fn lanes_of(types: &Types<'_>, ty: Type) -> impl Iterator<Item = (u64, Type)> + use<> {
    let lane = types.scalar(ty);
    let size = types.store_size(lane);
    let count = types.vector_len(ty).unwrap_or(1);
    (0..count).map(move |index| (u64::from(index) * size, lane))
}

pub(crate) fn to_lanes(b: &mut Builder<'_, '_>, value: Value) -> Lanes {
    match b.module.types.vector_len(b.type_of(value)) {
        Some(len) => (0..len).map(|index| b.extract(value, index)).collect(),
        None => smallvec![value],
    }
}

pub(crate) fn from_lanes(b: &mut Builder<'_, '_>, ty: Type, lanes: &[Value]) -> Value {
    if b.module.types.vector_len(ty).is_some() { b.pack(ty, lanes) } else { lanes[0] }
}

/// Whether memory can hold this scalar as it is.
pub(super) fn is_number(ty: Type) -> bool {
    matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F16 | Type::F32 | Type::F64)
}

/// How a type is taken apart.
enum Form {
    /// It holds no data.
    Empty,
    /// Storage takes it as it is.
    Run,
    /// An integer of an odd width, which is moved as words and bytes.
    OddInteger,
    /// A vector of `i1`, whose lanes are bits.
    BitVector { len: u32 },
    /// A vector of other odd lanes, which is moved as one integer.
    PackedVector { bits: u32 },
    /// An array or struct, which is moved member by member.
    Aggregate,
}

impl Form {
    fn of(types: &Types<'_>, ty: Type) -> Result<Self> {
        let refuse =
            |why| Error::new(format!("cannot load or store `{}`", types.spelling(ty))).help(why);
        if types.leaf_count(ty) == 0 || shape::is_padding(types, ty) {
            return Ok(Self::Empty);
        }
        if types.leaf_count(ty) > limits::VALUE_SCALARS {
            return Err(refuse("it is too large for one access; use a loop or `llvm.memcpy`"));
        }
        let lane = types.scalar(ty);
        if ty == Type::I1 || is_number(lane) || shape::is_address(types, lane) {
            return Ok(Self::Run);
        }
        match (&types[ty], types.bit_width(ty)) {
            (TypeData::Int(_), _) => Ok(Self::OddInteger),
            (&TypeData::Vector { element: Type::I1, len }, _) => Ok(Self::BitVector { len }),
            (TypeData::Vector { .. }, Some(bits @ ..=u128::BITS)) => {
                Ok(Self::PackedVector { bits })
            }
            (TypeData::Array { .. } | TypeData::Struct { .. }, _) => Ok(Self::Aggregate),
            _ => Err(refuse("DXIL's memory holds integers, `half`, `float` and `double`")),
        }
    }
}

/// Types, each with its offset.
pub(crate) type Fields = SmallVec<[(u64, Type); 4]>;

/// The words, and then the bytes, that make up `size` bytes.
fn words_and_bytes(size: u64) -> impl Iterator<Item = (u64, Type)> {
    let in_words = size - size % 4;
    let words = (0..in_words).step_by(4).map(|offset| (offset, Type::I32));
    let bytes = (in_words..size).map(|offset| (offset, Type::I8));
    words.chain(bytes)
}

fn members(types: &Types<'_>, aggregate: Type) -> Fields {
    let mut members = Fields::new();
    for index in 0..types.member_count(aggregate).unwrap_or(0) {
        if let Some(member) = types.member(aggregate, index) {
            members.push((types.member_offset(aggregate, index), member));
        }
    }
    members
}

/// The offset and type of each scalar that a load or store of `ty` asks its storage for.
pub(crate) fn scalars(types: &Types<'_>, ty: Type) -> Result<Fields> {
    let mut scalars = Fields::new();
    let mut stack: Fields = smallvec![(0, ty)];
    while let Some((start, ty)) = stack.pop() {
        let from_start = |(offset, ty)| (start + offset, ty);
        match Form::of(types, ty)? {
            Form::Empty => {}
            Form::Run => scalars.extend(lanes_of(types, ty).map(from_start)),
            Form::Aggregate => stack.extend(members(types, ty).into_iter().rev().map(from_start)),
            Form::OddInteger | Form::BitVector { .. } | Form::PackedVector { .. } => {
                scalars.extend(words_and_bytes(types.store_size(ty)).map(from_start));
            }
        }
    }
    Ok(scalars)
}

pub(crate) fn load(
    b: &mut Builder<'_, '_>,
    storage: &mut impl Storage,
    at: &Offset,
    ty: Type,
) -> Result<Value> {
    let form = Form::of(&b.module.types, ty)?;
    if b.is_full() {
        return Ok(b.module.poison(ty));
    }
    match form {
        Form::Empty => Ok(b.module.poison(ty)),
        Form::Run => storage.read_run(b, at, ty),
        Form::OddInteger => load_odd_integer(b, storage, at, ty),
        Form::BitVector { len } => load_bit_vector(b, storage, at, ty, len),
        Form::PackedVector { bits } => {
            let integer_type = b.module.types.int(bits);
            let integer = load(b, storage, at, integer_type)?;
            Ok(b.cast(CastOp::Bitcast, integer, ty))
        }
        Form::Aggregate => {
            let mut values = Vec::new();
            for (offset, member) in members(&b.module.types, ty) {
                values.push(load(b, storage, &at.plus(offset), member)?);
            }
            Ok(b.pack(ty, &values))
        }
    }
}

fn load_odd_integer(
    b: &mut Builder<'_, '_>,
    storage: &mut impl Storage,
    at: &Offset,
    ty: Type,
) -> Result<Value> {
    let mut whole = b.module.zero(ty);
    for (offset, piece_type) in words_and_bytes(b.module.types.store_size(ty)) {
        let piece = storage.read_run(b, &at.plus(offset), piece_type)?;
        let piece = b.resize(piece, ty, false);
        let piece = b.binary_imm(BinaryOp::Shl, piece, offset * 8);
        whole = b.binary(BinaryOp::Or, whole, piece);
    }
    Ok(whole)
}

fn load_bit_vector(
    b: &mut Builder<'_, '_>,
    storage: &mut impl Storage,
    at: &Offset,
    ty: Type,
    len: u32,
) -> Result<Value> {
    let mut lanes = Vec::new();
    for (offset, piece_type) in words_and_bytes(b.module.types.store_size(ty)) {
        let piece = storage.read_run(b, &at.plus(offset), piece_type)?;
        let piece_bits = b.module.types.store_size(piece_type) * 8;
        let lanes_left = u64::from(len) - offset * 8;
        for bit in 0..piece_bits.min(lanes_left) {
            let shifted = b.binary_imm(BinaryOp::LShr, piece, bit);
            lanes.push(b.cast(CastOp::Trunc, shifted, Type::I1));
        }
    }
    Ok(b.pack(ty, &lanes))
}

pub(crate) fn store(
    b: &mut Builder<'_, '_>,
    storage: &mut impl Storage,
    at: &Offset,
    value: Value,
) -> Result<()> {
    let ty = b.type_of(value);
    let form = Form::of(&b.module.types, ty)?;
    if b.is_full() {
        return Ok(());
    }
    match form {
        Form::Empty => Ok(()),
        Form::Run => storage.write_run(b, at, value),
        Form::OddInteger => store_odd_integer(b, storage, at, value),
        Form::BitVector { .. } => store_bit_vector(b, storage, at, value),
        Form::PackedVector { bits } => {
            let integer_type = b.module.types.int(bits);
            let integer = reinterpret(b, value, integer_type);
            store(b, storage, at, integer)
        }
        Form::Aggregate => {
            for (index, (offset, _)) in (0..).zip(members(&b.module.types, ty)) {
                let member = b.extract(value, index);
                store(b, storage, &at.plus(offset), member)?;
            }
            Ok(())
        }
    }
}

fn store_odd_integer(
    b: &mut Builder<'_, '_>,
    storage: &mut impl Storage,
    at: &Offset,
    value: Value,
) -> Result<()> {
    let size = b.module.types.store_size(b.type_of(value));
    for (offset, piece_type) in words_and_bytes(size) {
        let shifted = b.binary_imm(BinaryOp::LShr, value, offset * 8);
        let piece = b.resize(shifted, piece_type, false);
        storage.write_run(b, &at.plus(offset), piece)?;
    }
    Ok(())
}

fn store_bit_vector(
    b: &mut Builder<'_, '_>,
    storage: &mut impl Storage,
    at: &Offset,
    value: Value,
) -> Result<()> {
    let size = b.module.types.store_size(b.type_of(value));
    let lanes = to_lanes(b, value);
    for (offset, piece_type) in words_and_bytes(size) {
        let piece_bits = b.module.types.store_size(piece_type) * 8;
        let mut piece = b.module.zero(piece_type);
        for (bit, &lane) in (0..piece_bits).zip(&lanes[offset as usize * 8..]) {
            let lane = b.cast(CastOp::ZExt, lane, piece_type);
            let lane = b.binary_imm(BinaryOp::Shl, lane, bit);
            piece = b.binary(BinaryOp::Or, piece, lane);
        }
        storage.write_run(b, &at.plus(offset), piece)?;
    }
    Ok(())
}
