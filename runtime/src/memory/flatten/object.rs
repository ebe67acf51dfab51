//! Reads and writes of an alloca or variable that has been given a flat layout.

use dxtab_table::Diagnostic;

use super::layout::{Layout, Packing};
use crate::ir::{Access, Align, AtomicOp, Flags, IntPredicate, Op, Ordering, Type, Value};
use crate::memory::access::{MemoryOp, Storage};
use crate::memory::cells::{self, Cells, patch_in_place, reinterpret};
use crate::memory::offset::Offset;
use crate::pass::{Builder, Error, Result};
use crate::resource::GROUPSHARED;

/// An alloca or variable, as one access sees it.
pub(super) struct Object {
    root: Value,
    layout: Layout,
    /// How each cell is loaded or stored.
    access: Access,
    flags: Flags,
}

/// Where a cell is kept.
struct Element {
    pointer: Value,
    /// If there is a condition and it is false, the cell is padding that was left out.
    condition: Option<Value>,
}

impl Object {
    pub fn new(b: &Builder<'_, '_>, op: &MemoryOp, root: Value, layout: Layout) -> Self {
        let align = Align::new(b.module.types.store_size(layout.element));
        let flags = b.body[op.inst].flags & Flags::VOLATILE;
        Self { root, layout, access: Access { align, ..op.access }, flags }
    }

    /// The pointer for an atomic operation on a `ty` at byte `at`.
    pub fn atomic_pointer(&self, b: &mut Builder<'_, '_>, ty: Type, at: &Offset) -> Result<Value> {
        let size = b.module.types.store_size(ty);
        if ty == self.layout.element
            && at.alignment() >= size
            && let Some(element) = self.element(b, &at.clone().divided(size))
        {
            return Ok(element.pointer);
        }
        let ty = b.module.types.spelling(ty);
        let element = b.module.types.spelling(self.layout.element);
        let message =
            format!("this atomic `{ty}` is not one whole element of its array of `{element}`");
        let help = "keep atomics in an array of 32-bit or 64-bit integers of their own";
        Err(Error::new(message).help(help))
    }

    /// Where the cell with this index is kept. `None` if it is padding, or outside the object.
    fn element(&self, b: &mut Builder<'_, '_>, cell: &Offset) -> Option<Element> {
        let mut index = cell.clone();
        let mut condition = None;
        if let Some(Packing { padded, kept }) = self.layout.packing {
            let (vector, lane) = cell.div_rem(b, padded);
            if !lane.is_within(0, kept) {
                if lane.is_fixed() {
                    return None;
                }
                let lane = lane.emit(b);
                condition = Some(b.icmp_imm(IntPredicate::Ult, lane, kept));
            }
            index = vector.times(kept).sum(&lane);
        }

        if index.is_fixed() && !index.is_within(0, self.layout.len) {
            self.warn_of_index(b, index.constant);
            return None;
        }
        if !self.layout.is_array() {
            return Some(Element { pointer: self.root, condition });
        }
        let indices = [b.i32(0), index.emit(b)];
        let pointer = b.gep(self.layout.ty, self.root, &indices, Flags::INBOUNDS);
        Some(Element { pointer, condition })
    }

    fn warn_of_index(&self, b: &mut Builder<'_, '_>, index: i64) {
        let len = self.layout.len;
        let message = if self.layout.is_array() {
            format!("index {index} is outside an array of {len} elements")
        } else {
            "this access is outside its variable".to_string()
        };
        let warning =
            Diagnostic::warning(message).note("a read gives zero, and a write is left out");
        b.cx.report.at_cursor(&b.cursor, warning);
    }

    /// Has `write` change a cell through its pointer, unless the cell is not kept.
    fn write_cell(
        &self,
        b: &mut Builder<'_, '_>,
        cell: &Offset,
        write: impl FnOnce(&mut Builder<'_, '_>, Value),
    ) {
        let Some(Element { pointer, condition }) = self.element(b, cell) else { return };
        match condition {
            Some(condition) => b.when(condition, |b| write(b, pointer)),
            None => write(b, pointer),
        }
    }
}

impl Cells for Object {
    fn cell(&self) -> Type {
        self.layout.cell
    }

    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value {
        // Padding may hold anything, so a read needs no condition.
        let Some(Element { pointer, .. }) = self.element(b, index) else {
            return b.module.zero(self.layout.cell);
        };
        let load = b.insert(Op::Load(self.access), self.layout.element, self.flags, &[pointer]);
        reinterpret(b, load.into(), self.layout.cell)
    }

    fn set(&mut self, b: &mut Builder<'_, '_>, index: &Offset, value: Value) {
        let value = reinterpret(b, value, self.layout.element);
        self.write_cell(b, index, |b, pointer| {
            b.insert(Op::Store(self.access), Type::VOID, self.flags, &[value, pointer]);
        });
    }

    fn patch(&mut self, b: &mut Builder<'_, '_>, index: &Offset, keep: Value, bits: Value) {
        if b.module.types.address_space(b.type_of(self.root)) != Some(GROUPSHARED) {
            patch_in_place(b, self, index, keep, bits);
            return;
        }
        // Another thread may be writing the rest of the cell.
        let access = Access { ordering: Some(Ordering::Monotonic), ..self.access };
        for (op, operand) in [(AtomicOp::And, keep), (AtomicOp::Or, bits)] {
            self.write_cell(b, index, |b, pointer| {
                b.insert(Op::AtomicRmw(op, access), Type::I32, self.flags, &[pointer, operand]);
            });
        }
    }
}

impl Storage for Object {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        Ok(cells::read(b, self, at, ty))
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, mut value: Value) -> Result<()> {
        // A cell that holds only an `i1` can be written whole.
        if self.layout.holds_bools {
            value = reinterpret(b, value, self.layout.cell);
        }
        cells::write(b, self, at, value);
        Ok(())
    }
}
