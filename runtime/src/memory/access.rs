//! Loads and stores of any type, as reads and writes of scalars and of vectors of them.

use smallvec::SmallVec;

use super::Offset;
use super::cells::reinterpret;
use crate::ir::{Access, BinaryOp, CastOp, Inst, Op, Type, TypeData, Types, Value};
use crate::limits::VALUE_SCALARS;
use crate::pass::{Builder, Refusal, Result, shape};

/// A load, store or atomic operation.
#[derive(Clone, Copy)]
pub(crate) struct MemoryOp {
    pub inst: Inst,
    /// Which operand is the pointer.
    pub operand: usize,
    pub ty: Type,
    pub access: Access,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Load,
    Store(Value),
    Atomic,
}

impl MemoryOp {
    pub fn of(b: &Builder<'_, '_>, inst: Inst) -> Option<Self> {
        let operand = |index| b.body.operand(inst, index);
        let (operand, ty, access, kind) = match b.body[inst].op {
            Op::Load(access) => (0, b.body[inst].ty, access, Kind::Load),
            Op::Store(access) => (1, b.type_of(operand(0)), access, Kind::Store(operand(0))),
            Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. } => {
                (0, b.type_of(operand(1)), access, Kind::Atomic)
            }
            _ => return None,
        };
        Some(Self { inst, operand, ty, access, kind })
    }

    pub fn pointer(&self, b: &Builder<'_, '_>) -> Value {
        b.body.operand(self.inst, self.operand)
    }

    pub fn align(&self, types: &Types<'_>) -> u64 {
        self.access.align.map_or(types.align(self.ty), |align| align.bytes()).min(1 << 12)
    }

    /// Does a load or store on `storage`, and gives the value that was loaded.
    pub fn perform(
        &self,
        b: &mut Builder<'_, '_>,
        storage: &mut impl Storage,
        at: &Offset,
    ) -> Result<Option<Value>> {
        match self.kind {
            Kind::Store(value) => store(b, storage, at, value).map(|()| None),
            _ => load(b, storage, at, self.ty).map(Some),
        }
    }
}

/// Memory of some kind. It gets handles, pointers, and the scalars that DXIL has along with `i8`.
pub(crate) trait Storage {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value>;

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()>;

    /// Reads a scalar, or a vector of any but `i1`.
    fn read_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        self.read_lanes(b, at, ty)
    }

    fn read_lanes(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let lanes = lanes_of(&b.module.types, ty)
            .map(|(offset, lane)| self.read(b, &at.plus(offset), lane));
        let lanes = lanes.collect::<Result<Lanes>>()?;
        Ok(from_lanes(b, ty, &lanes))
    }

    /// Writes a scalar, or a vector of any but `i1`.
    fn write_run(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        self.write_lanes(b, at, value)
    }

    fn write_lanes(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        for ((offset, _), lane) in
            lanes_of(&b.module.types, b.type_of(value)).zip(to_lanes(b, value))
        {
            // What was there will do for an undefined value, and the validator refuses one.
            if !b.module.is_undefined(lane) {
                self.write(b, &at.plus(offset), lane)?;
            }
        }
        Ok(())
    }
}

pub(crate) type Lanes = SmallVec<[Value; 4]>;

/// The offset and type of each lane; a scalar is its own lane.
pub(crate) fn lanes_of(types: &Types<'_>, ty: Type) -> impl Iterator<Item = (u64, Type)> + use<> {
    let (lane, count) = (types.scalar(ty), types.vector_len(ty).unwrap_or(1));
    let size = types.store_size(lane);
    (0..count).map(move |index| (u64::from(index) * size, lane))
}

pub(crate) fn to_lanes(b: &mut Builder<'_, '_>, value: Value) -> Lanes {
    match b.module.types.vector_len(b.type_of(value)) {
        Some(len) => (0..len).map(|index| b.extract(value, index)).collect(),
        None => Lanes::from_slice(&[value]),
    }
}

pub(crate) fn from_lanes(b: &mut Builder<'_, '_>, ty: Type, lanes: &[Value]) -> Value {
    if b.module.types.vector_len(ty).is_some() { b.pack(ty, lanes) } else { lanes[0] }
}

/// How a type is taken apart.
enum Form {
    Run,
    /// An integer of an odd width, which is moved as words and bytes.
    Integer,
    /// A vector of `i1`, whose lanes are bits.
    Bits(u32),
    /// A vector of other odd lanes, which is moved as an integer this wide.
    Packed(u32),
    Members(u32),
    Empty,
}

fn form(types: &Types<'_>, ty: Type) -> Result<Form> {
    let is_plain = |ty| {
        matches!(
            ty,
            Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F16 | Type::F32 | Type::F64
        ) || shape::is_address(types, ty)
    };
    let refusal =
        |why| Refusal::new(format!("cannot load or store `{}`", types.spelling(ty))).help(why);
    Ok(match types[ty] {
        _ if types.leaf_count(ty) == 0 || shape::is_padding(types, ty) => Form::Empty,
        _ if types.leaf_count(ty) > VALUE_SCALARS => {
            return Err(refusal("it is too large for one access; use a loop or `llvm.memcpy`"));
        }
        _ if ty == Type::I1 || is_plain(types.scalar(ty)) => Form::Run,
        TypeData::Int(_) => Form::Integer,
        TypeData::Vector { element: Type::I1, len } => Form::Bits(len),
        TypeData::Vector { .. } if let Some(bits @ ..=128) = types.bit_width(ty) => {
            Form::Packed(bits)
        }
        TypeData::Array { len, .. } => Form::Members(len as u32),
        TypeData::Struct { ref fields, .. } => Form::Members(fields.len() as u32),
        _ => return Err(refusal("DXIL's memory holds integers, `half`, `float` and `double`")),
    })
}

/// The words and then the bytes that make up `size` bytes.
fn words(size: u64) -> impl Iterator<Item = (u64, Type)> {
    let bytes = (size - size % 4..size).map(|offset| (offset, Type::I8));
    (0..size / 4).map(|word| (word * 4, Type::I32)).chain(bytes)
}

/// The offset and type of each scalar that a load or store of `ty` asks its storage for.
pub(crate) fn scalars(types: &Types<'_>, ty: Type) -> Result<SmallVec<[(u64, Type); 4]>> {
    let mut found = SmallVec::new();
    let mut pending: SmallVec<[(u64, Type); 4]> = SmallVec::from_slice(&[(0, ty)]);
    while let Some((at, ty)) = pending.pop() {
        let moved = |(offset, ty)| (at + offset, ty);
        match form(types, ty)? {
            Form::Empty => {}
            Form::Run => found.extend(lanes_of(types, ty).map(moved)),
            Form::Members(count) => pending.extend(members(types, ty, count).rev().map(moved)),
            _ => found.extend(words(types.store_size(ty)).map(moved)),
        }
    }
    Ok(found)
}

fn members(types: &Types<'_>, ty: Type, count: u32) -> std::vec::IntoIter<(u64, Type)> {
    let member = |index| Some((types.member_offset(ty, index), types.member(ty, index)?));
    (0..count.into()).filter_map(member).collect::<Vec<_>>().into_iter()
}

pub(crate) fn load(
    b: &mut Builder<'_, '_>,
    storage: &mut impl Storage,
    at: &Offset,
    ty: Type,
) -> Result<Value> {
    let size = b.module.types.store_size(ty);
    Ok(match form(&b.module.types, ty)? {
        _ if b.is_full() => b.module.poison(ty),
        Form::Empty => b.module.poison(ty),
        Form::Run => storage.read_run(b, at, ty)?,
        Form::Integer => {
            let mut whole = b.module.zero(ty);
            for (offset, word) in words(size) {
                let word = storage.read_run(b, &at.plus(offset), word)?;
                let word = b.resize(word, ty, false);
                let word = b.binary_imm(BinaryOp::Shl, word, offset * 8);
                whole = b.binary(BinaryOp::Or, whole, word);
            }
            whole
        }
        Form::Bits(len) => {
            let mut lanes = Vec::new();
            for (offset, word_ty) in words(size) {
                let word = storage.read_run(b, &at.plus(offset), word_ty)?;
                for bit in
                    0..(b.module.types.store_size(word_ty) * 8).min(u64::from(len) - offset * 8)
                {
                    let shifted = b.binary_imm(BinaryOp::LShr, word, bit);
                    lanes.push(b.cast(CastOp::Trunc, shifted, Type::I1));
                }
            }
            b.pack(ty, &lanes)
        }
        Form::Packed(bits) => {
            let integer = b.module.types.int(bits);
            let integer = load(b, storage, at, integer)?;
            b.cast(CastOp::Bitcast, integer, ty)
        }
        Form::Members(count) => {
            let members = members(&b.module.types, ty, count);
            let members = members.map(|(offset, ty)| load(b, storage, &at.plus(offset), ty));
            let members = members.collect::<Result<Vec<_>>>()?;
            b.pack(ty, &members)
        }
    })
}

pub(crate) fn store(
    b: &mut Builder<'_, '_>,
    storage: &mut impl Storage,
    at: &Offset,
    value: Value,
) -> Result<()> {
    let ty = b.type_of(value);
    let size = b.module.types.store_size(ty);
    match form(&b.module.types, ty)? {
        _ if b.is_full() => Ok(()),
        Form::Empty => Ok(()),
        Form::Run => storage.write_run(b, at, value),
        Form::Integer => words(size).try_for_each(|(offset, word)| {
            let shifted = b.binary_imm(BinaryOp::LShr, value, offset * 8);
            let word = b.resize(shifted, word, false);
            storage.write_run(b, &at.plus(offset), word)
        }),
        Form::Bits(_) => {
            let lanes = to_lanes(b, value);
            words(size).try_for_each(|(offset, word_ty)| {
                let (bits, mut word) =
                    (b.module.types.store_size(word_ty) * 8, b.module.zero(word_ty));
                for (bit, &lane) in (0..bits).zip(&lanes[offset as usize * 8..]) {
                    let lane = b.cast(CastOp::ZExt, lane, word_ty);
                    let lane = b.binary_imm(BinaryOp::Shl, lane, bit);
                    word = b.binary(BinaryOp::Or, word, lane);
                }
                storage.write_run(b, &at.plus(offset), word)
            })
        }
        Form::Packed(bits) => {
            let integer = b.module.types.int(bits);
            let integer = reinterpret(b, value, integer);
            store(b, storage, at, integer)
        }
        Form::Members(count) => {
            (0..).zip(members(&b.module.types, ty, count)).try_for_each(|(index, (offset, _))| {
                let member = b.extract(value, index);
                store(b, storage, &at.plus(offset), member)
            })
        }
    }
}
