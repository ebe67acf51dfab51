//! Reads cbuffers, which DXIL loads in rows of sixteen bytes.

use dxtab_table::model::Role;
use smallvec::SmallVec;

use super::packing;
use super::raw::declares_16_bit;
use crate::OpCode;
use crate::ir::{BinaryOp, Inst, Type, TypeData, Value};
use crate::memory::Offset;
use crate::memory::access::Storage;
use crate::memory::cells::{self, Cells, choose, join_words, reinterpret};
use crate::pass::{Arguments, Builder, Error, Result};
use crate::resource::CBUFFER_ROW;

/// How many of the latest rows are looked at before one is loaded again.
const REMEMBERED_ROWS: usize = 2;

pub(super) fn read_only() -> Error {
    Error::new("cannot write to a cbuffer").help("copy the value to a local or static variable")
}

/// Where a member lies in its cbuffer.
#[derive(Clone, Copy)]
pub(super) struct Field {
    /// The member's variable may lack the padding or the `dx.Layout` that this type has.
    pub ty: Type,
    pub start: u64,
    /// Whether offsets into it leave out the padding, so that [`packing`] must translate them.
    pub has_plain_offsets: bool,
}

/// A cbuffer or one member of it, as one access sees it.
pub(super) struct CBuffer {
    handle: Value,
    /// The type of the cbuffer, or of the member.
    contents: Type,
    member: Option<Field>,
    rows: SmallVec<[Row; REMEMBERED_ROWS]>,
}

/// A row that the access has loaded.
struct Row {
    lane_type: Type,
    index: Offset,
    value: Value,
}

impl CBuffer {
    pub fn whole(handle: Value, contents: Type) -> Self {
        Self { handle, contents, member: None, rows: SmallVec::new() }
    }

    pub fn member(handle: Value, field: Field) -> Self {
        Self { handle, contents: field.ty, member: Some(field), rows: SmallVec::new() }
    }

    fn row(&mut self, b: &mut Builder<'_, '_>, index: Offset, lane_type: Type) -> Value {
        let mut latest = self.rows.iter().rev().take(REMEMBERED_ROWS);
        if let Some(row) = latest.find(|row| row.lane_type == lane_type && row.index == index) {
            return row.value;
        }
        let arguments = Arguments::on(self.handle).with(Role::Coordinate, index.emit(b));
        let value = b.op_by_roles(OpCode::CBufferLoadLegacy, &[lane_type], &arguments);
        self.rows.push(Row { lane_type, index, value });
        value
    }

    /// Reads a scalar that is aligned to its size, at an offset in the whole cbuffer.
    fn lane(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Value {
        let size = b.module.types.store_size(ty);
        let (index, within_row) = at.div_rem(b, CBUFFER_ROW);
        let row = self.row(b, index, ty);
        let lanes: SmallVec<[_; 4]> = within_row
            .candidates(CBUFFER_ROW)
            .map(|byte| (byte, b.field(row, (byte / size) as u32, ty)))
            .collect();
        choose(b, &within_row, &lanes).expect("a remainder lies in the row")
    }

    /// Reads a scalar that lies within one scalar of the cbuffer, or within padding-free bytes.
    fn scalar(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Value {
        let size = b.module.types.store_size(ty);
        // A row has no lanes of single bytes. LLVM narrows loads to 16 bits in any shader.
        let has_lanes = match size {
            1 => false,
            2 => b.cx.settings.native_16_bit || declares_16_bit(&b.module.types, self.contents, ty),
            _ => true,
        };
        if has_lanes && at.alignment() >= size {
            self.lane(b, at, ty)
        } else {
            cells::read(b, self, at, ty)
        }
    }

    /// Reads a value that spans scalars, which need not be neighbours in the cbuffer.
    fn read_halves(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let half_size = b.module.types.store_size(ty) / 2;
        let half_bits = 8 * half_size as u32;
        let half = b.module.types.int(half_bits);
        let low = self.read(b, at, half)?;
        let high = self.read(b, &at.plus(half_size), half)?;
        if half == Type::I32 {
            return Ok(join_words(b, low, high, ty));
        }
        let low = reinterpret(b, low, Type::I32);
        let high = reinterpret(b, high, Type::I32);
        let shifted = b.binary_imm(BinaryOp::Shl, high, half_bits);
        let whole = b.binary(BinaryOp::Or, low, shifted);
        Ok(reinterpret(b, whole, ty))
    }
}

impl Cells for CBuffer {
    fn cell(&self) -> Type {
        Type::I32
    }

    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value {
        self.lane(b, &index.clone().times(4), Type::I32)
    }

    fn set(&mut self, _: &mut Builder<'_, '_>, _: &Offset, _: Value) {
        unreachable!("a write to a cbuffer is refused before it comes to cells")
    }
}

impl Storage for CBuffer {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let Some(member) = self.member else {
            return Ok(self.scalar(b, at, ty));
        };
        if !member.has_plain_offsets {
            return Ok(self.scalar(b, &at.plus(member.start), ty));
        }
        match packing::locate(b, member.ty, at)? {
            None => Ok(b.module.zero(ty)),
            Some(place) if b.module.types.store_size(ty) <= place.size => {
                Ok(self.scalar(b, &place.offset.plus(member.start), ty))
            }
            Some(_) => self.read_halves(b, at, ty),
        }
    }

    fn write(&mut self, _: &mut Builder<'_, '_>, _: &Offset, _: Value) -> Result<()> {
        Err(read_only())
    }
}

/// Lowers a call that loads a whole row.
pub(super) fn load_row(
    b: &mut Builder<'_, '_>,
    call: Inst,
    handle: Value,
    index: Value,
) -> Result<Value> {
    let row_type = b.body[call].ty;
    let Some(lane_type) = lane_of_row(b, row_type) else {
        let name = b.body[call].op.callee().map_or("", |callee| b.module[callee].name());
        let message = format!("`{name}` cannot give `{}`", b.module.types.spelling(row_type));
        return Err(Error::new(message).help(
            "a row is sixteen bytes of one type: two 64-bit, four 32-bit or eight 16-bit numbers",
        ));
    };
    let lane_size = b.module.types.store_size(lane_type);
    let start = Offset::scaled(b, index, CBUFFER_ROW, None);
    let mut cbuffer = CBuffer::whole(handle, lane_type);
    let lanes: SmallVec<[_; 8]> = (0..CBUFFER_ROW / lane_size)
        .map(|lane| cbuffer.scalar(b, &start.plus(lane * lane_size), lane_type))
        .collect();
    Ok(b.pack(row_type, &lanes))
}

/// The type of all the fields of a struct that fills a row.
fn lane_of_row(b: &Builder<'_, '_>, row: Type) -> Option<Type> {
    let TypeData::Struct { fields, .. } = &b.module.types[row] else {
        return None;
    };
    let lane = *fields.first()?;
    let is_row =
        matches!(lane, Type::I16 | Type::I32 | Type::I64 | Type::F16 | Type::F32 | Type::F64)
            && fields.iter().all(|&field| field == lane)
            && b.module.types.store_size(row) == CBUFFER_ROW;
    if is_row { Some(lane) } else { None }
}
