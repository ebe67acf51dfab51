//! Reads cbuffers, which DXIL loads in rows of sixteen bytes.
//!
//! Clang makes each member a variable, and lists them in `!hlsl.cbs`. From LLVM 22 the members'
//! types carry explicit padding, so an offset into one is already right. In LLVM 21 an offset
//! follows the plain type, and [`super::packing`] translates it.

use dxtab_table::Diagnostic;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bindings::{Bindings, Handle};
use super::globals::Slots;
use super::packing;
use crate::OpCode;
use crate::ir::{BinaryOp, Global, Inst, Module, Type, TypeData, Types, Value};
use crate::memory::access::{MemoryOp, Storage};
use crate::memory::cells::{self, Cells, choose, join_words, reinterpret};
use crate::memory::{Offset, Root};
use crate::pass::{Builder, Refusal, Result, shape};
use crate::resource::CBUFFER_ROW;

/// The most scalars in a member: a cbuffer has 4096 rows, and a row at most 8 scalars.
const MOST_SCALARS: u64 = 4096 * 8;

pub(super) struct Member {
    variable: Global,
    /// `None` if the cbuffer's variable is not given one handle.
    handle: Option<(Handle, Value)>,
    /// `None` if the cbuffer's type has no such member.
    field: Option<Field>,
}

#[derive(Clone, Copy)]
struct Field {
    /// The variable's own type may lack the padding or the `dx.Layout` that this one has.
    ty: Type,
    start: u64,
    /// Whether it is in LLVM 21's form, so that offsets into it need translating.
    is_translated: bool,
}

pub(super) struct Members(FxHashMap<Global, Member>);

impl Members {
    /// Reads `!hlsl.cbs`, and removes it.
    pub fn take(module: &mut Module<'_>, slots: &Slots) -> Self {
        let mut members = FxHashMap::default();
        for node in module.metadata.named.shift_remove("hlsl.cbs").unwrap_or_default() {
            let items = module.metadata.items(node).iter();
            let mut variables =
                items.map(|&item| module.as_global(module.metadata.as_value(item)?));
            let Some(cbuffer) = variables.next().flatten() else { continue };
            let fields = fields_of(&module.types, module[cbuffer].ty);
            for (index, variable) in variables.enumerate() {
                let (handle, field) = (slots.only_handle(cbuffer), fields.get(index).copied());
                members.extend(
                    variable.map(|variable| (variable, Member { variable, handle, field })),
                );
            }
        }
        Self(members)
    }

    pub fn get(&self, root: Root) -> Option<&Member> {
        if let Root::Variable(global) = root { self.0.get(&global) } else { None }
    }
}

fn fields_of(types: &Types<'_>, handle: Type) -> Vec<Field> {
    let Some(contents) = types[handle].parts().next() else { return Vec::new() };
    if let Some((plain, ints)) = shape::as_layout(types, contents) {
        let fields = types[plain].parts().zip(ints.iter().skip(1));
        return fields
            .map(|(ty, &start)| Field { ty, start: start.into(), is_translated: true })
            .collect();
    }
    let fields = types[contents].parts().zip(types.field_offsets(contents));
    let fields = fields.filter(|&(ty, _)| !shape::is_padding(types, ty));
    fields.map(|(ty, &start)| Field { ty, start, is_translated: false }).collect()
}

impl Member {
    /// Gives `None` if the fault has been reported where the cbuffer was bound.
    pub fn load(
        &self,
        b: &mut Builder<'_, '_>,
        bindings: &mut Bindings,
        op: &MemoryOp,
        at: &Offset,
    ) -> Result<Option<Value>> {
        if self.handle.is_none() && bindings.has_refused {
            return Ok(None);
        }
        let name = b.module[self.variable].name();
        let refusal = |what| Refusal::new(format!("the cbuffer of `{name}` {what}"));
        let field = self
            .field
            .ok_or_else(|| refusal("has fewer members in its type than in `!hlsl.cbs`"))?;
        let (handle, index) = self.handle.ok_or_else(|| {
            refusal("is not bound").help("store its handle to its variable, and no other handle")
        })?;
        if b.module.types.leaf_count(field.ty) > 2 * MOST_SCALARS {
            return Err(refusal("is too large")
                .help("a cbuffer holds at most 65536 bytes; use a structured buffer"));
        }

        let types = &b.module.types;
        let is_outside = at.as_fixed().is_some() && !at.is_within(0, types.size(field.ty));
        let leaf =
            u64::try_from(at.constant).ok().and_then(|at| shape::leaf_at(types, field.ty, at));
        if is_outside || leaf.is_some_and(|(_, leaf)| shape::is_padding(types, leaf)) {
            let place = if is_outside { "outside" } else { "in the padding of" };
            let warning = Diagnostic::warning(format!(
                "this load is {place} the cbuffer member `{name}`"
            ))
            .help(
                "check the index; clang 22 also does this to a struct that has gaps between its \
                 fields, so fill those with fields of your own",
            );
            b.cx.report.at_cursor(&b.cursor, warning);
        }
        if is_outside {
            return Ok(Some(b.module.zero(op.ty)));
        }
        let handle = bindings.bind_for_ops(b, handle, index);
        op.perform(b, &mut CBuffer { member: Some(field), ..CBuffer::whole(handle) }, at)
    }
}

pub(super) fn read_only() -> Refusal {
    Refusal::new("cannot write to a cbuffer").help("copy the value to a local or static variable")
}

/// A cbuffer or one member of it, as one access sees it.
pub(super) struct CBuffer {
    handle: Value,
    member: Option<Field>,
    /// The rows that the access has loaded lately, by the type of their lanes and their index.
    rows: SmallVec<[(Type, Offset, Value); 2]>,
}

impl CBuffer {
    pub fn whole(handle: Value) -> Self {
        Self { handle, member: None, rows: SmallVec::new() }
    }

    /// Reads a scalar that is aligned to its size, at an offset in the whole cbuffer.
    fn lane(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Value {
        let size = b.module.types.store_size(ty);
        let (index, within) = at.div_rem(b, CBUFFER_ROW);
        let known =
            self.rows.iter().rev().take(2).find(|(lane, row, _)| (*lane, row) == (ty, &index));
        let row = known.map(|&(.., row)| row).unwrap_or_else(|| {
            let row = index.emit(b);
            let row = b.op(OpCode::CBufferLoadLegacy, &[ty], &[self.handle, row]);
            self.rows.push((ty, index, row));
            row
        });
        let lanes: SmallVec<[_; 4]> = within
            .candidates(CBUFFER_ROW)
            .map(|at| (at, b.field(row, (at / size) as u32, ty)))
            .collect();
        choose(b, &within, &lanes).expect("a remainder lies in the row")
    }

    /// Reads a scalar that lies within one scalar of the cbuffer, or within padding-free bytes.
    fn scalar(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Value {
        let size = b.module.types.store_size(ty);
        // A row has no lanes of single bytes.
        if size > 1 && at.alignment() >= size {
            self.lane(b, at, ty)
        } else {
            cells::read(b, self, at, ty)
        }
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
        let Some(Field { ty: member, start, is_translated }) = self.member else {
            return Ok(self.scalar(b, at, ty));
        };
        if !is_translated {
            return Ok(self.scalar(b, &at.plus(start), ty));
        }
        let size = b.module.types.store_size(ty);
        let Some(place) = packing::locate(b, member, at)? else { return Ok(b.module.zero(ty)) };
        if size <= place.size {
            return Ok(self.scalar(b, &place.offset.plus(start), ty));
        }
        // It spans scalars, which need not be neighbours in the cbuffer.
        let half = b.module.types.int(4 * size as u32);
        let (low, high) = (self.read(b, at, half)?, self.read(b, &at.plus(size / 2), half)?);
        if size == 8 {
            return Ok(join_words(b, low, high, ty));
        }
        let [low, high] = [low, high].map(|half| reinterpret(b, half, Type::I32));
        let high = b.binary_imm(BinaryOp::Shl, high, 4 * size);
        let whole = b.binary(BinaryOp::Or, low, high);
        Ok(reinterpret(b, whole, ty))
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
    let (types, ty) = (&b.module.types, b.body[call].ty);
    let fields = if let TypeData::Struct { fields, .. } = &types[ty] { &**fields } else { &[] };
    let is_lane = |lane: &Type| {
        matches!(*lane, Type::I16 | Type::I32 | Type::I64 | Type::F16 | Type::F32 | Type::F64)
    };
    let is_row = |lane: &Type| {
        fields.iter().all(|field| field == lane) && types.store_size(ty) == CBUFFER_ROW
    };
    let Some(lane) = fields.first().copied().filter(is_lane).filter(is_row) else {
        let name = b.body[call].op.callee().map_or("", |callee| b.module[callee].name());
        let refusal = Refusal::new(format!("`{name}` cannot give `{}`", types.spelling(ty)));
        return Err(refusal.help(
            "a row is sixteen bytes of one type: two 64-bit, four 32-bit or eight 16-bit numbers",
        ));
    };
    let (size, row) = (types.store_size(lane), Offset::scaled(b, index, CBUFFER_ROW, None));
    let mut cbuffer = CBuffer::whole(handle);
    let lanes: SmallVec<[_; 8]> = (0..CBUFFER_ROW / size)
        .map(|index| cbuffer.scalar(b, &row.plus(index * size), lane))
        .collect();
    Ok(b.pack(ty, &lanes))
}
