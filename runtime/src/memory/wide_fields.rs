//! Gives the 64-bit fields of a groupshared struct a variable of their own, if atomics need it.
//!
//! A flat array has one type, and an atomic works on one whole element. So a 64-bit atomic cannot
//! be in an array that also holds narrower fields. Afterwards such a variable is two: one with its
//! 64-bit fields, and one with the rest of its bytes. Together they are as large as it was.
//!
//! ```text
//! @bins = global [4 x { i64, float, i32 }]    =>    @bins = global [32 x i8]
//!                                                   @bins.wide = global [4 x i64]
//! ```

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{Kind, MemoryOp, Storage};
use super::address::{Address, Root};
use super::cells::{self, Cells, reinterpret};
use super::escapes::escaping_through_constants;
use super::offset::Offset;
use super::ranges::alignment_of;
use super::uses::{PointerUse, pointer_uses};
use crate::ir::{
    Access, Align, AtomicOp, BinaryOp, CastOp, ConstData, Flags, Global, GlobalData, GlobalKind,
    Inst, IntPredicate, Module, Op, Ordering, Type, Types, Value,
};
use crate::limits;
use crate::pass::{Builder, Context, Error, Result, each_body, edit, shape};
use crate::resource::GROUPSHARED;

/// The bytes in a 64-bit field, and in a word.
const WIDE: u64 = 8;
const WORD: u64 = 4;
/// A struct with more separate runs of 64-bit fields is not split.
const MAX_RUNS: usize = 256;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let mut layouts: FxHashMap<Global, Layout> = module
        .variables()
        .filter_map(|variable| Some((variable, Layout::of(module, variable)?)))
        .collect();
    if layouts.is_empty() {
        return;
    }
    for variable in escaping_through_constants(module) {
        layouts.remove(&variable);
    }

    let mut needs_split = FxHashSet::default();
    let mut functions = Vec::new();
    each_body(module, cx, |b| {
        functions.push((b.body.function, find_accesses(b, &mut layouts, &mut needs_split)));
    });

    let mut splits = FxHashMap::default();
    for variable in module.variables().collect::<Vec<_>>() {
        if needs_split.contains(&variable)
            && let Some(layout) = layouts.remove(&variable)
        {
            splits.insert(module.address_of(variable), Split::new(module, variable, layout));
        }
    }

    for (function, accesses) in functions {
        edit(module, cx, function, |b| {
            // Going from last to first means that splitting blocks moves each instruction once.
            for (inst, address) in accesses.into_iter().rev() {
                if let Some(split) = splits.get(&address.root) {
                    split.rewrite(b, inst, address.offset);
                }
            }
        });
    }
}

/// Finds a function's accesses to the variables in `layouts`, and rules out those that escape.
fn find_accesses(
    b: &mut Builder<'_, '_>,
    layouts: &mut FxHashMap<Global, Layout>,
    needs_split: &mut FxHashSet<Global>,
) -> Vec<(Inst, Address)> {
    let mut accesses = Vec::new();
    for PointerUse { address, access } in pointer_uses(b) {
        let Root::Variable(variable) = Root::of(b, address.root) else { continue };
        let Some(op) = access else {
            layouts.remove(&variable);
            continue;
        };
        if op.kind == Kind::Atomic && b.module.types.store_size(op.ty) == WIDE {
            needs_split.insert(variable);
        }
        accesses.push((op.inst, address));
    }
    accesses
}

/// Where the 64-bit fields lie in a variable, which is a struct or an array of structs.
struct Layout {
    declared: Type,
    /// The size of the struct.
    stride: u64,
    /// The bytes of the struct that 64-bit fields take, in order.
    runs: Vec<Range<u64>>,
    /// The total length of the runs.
    wide_size: u64,
}

impl Layout {
    /// `None` unless the variable is groupshared, and has both 64-bit fields and other bytes.
    fn of(module: &Module<'_>, variable: Global) -> Option<Self> {
        let data = &module[variable];
        let types = &module.types;
        let initializer = data.initializer().and_then(|value| module.const_data(value));
        let has_no_value = matches!(initializer, None | Some(ConstData::Undef | ConstData::Poison));
        let element = shape::innermost(types, data.ty);
        if data.address_space != GROUPSHARED
            || !has_no_value
            || !types.is_aggregate(element)
            || types.leaf_count(element) > limits::VALUE_SCALARS
            || shape::contains(types, element, shape::is_address)
        {
            return None;
        }

        let mut runs = Vec::new();
        add_runs(types, element, 0, &mut runs);
        let stride = types.size(element);
        let wide_size = runs.iter().map(|run| run.end - run.start).sum();
        if runs.is_empty() || runs.len() > MAX_RUNS || wide_size == stride {
            return None;
        }
        Some(Self { declared: data.ty, stride, runs, wide_size })
    }

    /// The greatest power of two that divides the start and the end of every run and struct.
    fn alignment(&self) -> u64 {
        alignment_of(self.runs.iter().fold(self.stride | WIDE, |bits, run| bits | run.start))
    }

    /// Where byte `at` of the old variable is now.
    fn locate(&self, b: &mut Builder<'_, '_>, at: &Offset) -> Location {
        let (index, within) = at.div_rem(b, self.stride);
        let position = within.emit(b);
        // Count the bytes of 64-bit fields that come before `position`. For a fixed position all of
        // this folds to constants.
        let mut is_wide = b.module.bool(false);
        let mut wide_before = b.i32(0);
        let mut earlier_runs = 0;
        for run in &self.runs {
            let length = run.end - run.start;
            let into_run = b.binary_imm(BinaryOp::Sub, position, run.start);
            let is_inside = b.icmp_imm(IntPredicate::Ult, into_run, length);
            let is_after = b.icmp_imm(IntPredicate::Uge, position, run.end);
            let if_inside = b.binary_imm(BinaryOp::Add, into_run, earlier_runs);
            earlier_runs += length;
            let if_after = b.i32(earlier_runs as u32);
            wide_before = b.select(is_after, if_after, wide_before);
            wide_before = b.select(is_inside, if_inside, wide_before);
            is_wide = b.binary(BinaryOp::Or, is_wide, is_inside);
        }
        let narrow_before = b.binary(BinaryOp::Sub, position, wide_before);

        let unit = within.alignment().min(self.alignment());
        let narrow_before = Offset::scaled(b, narrow_before, 1, None).in_units_of(b, unit);
        let wide_unit = if within.is_fixed() { 1 } else { unit };
        let wide_before = Offset::scaled(b, wide_before, 1, None).in_units_of(b, wide_unit);
        Location {
            is_wide,
            is_fixed: within.is_fixed(),
            wide: index.clone().times(self.wide_size).sum(&wide_before),
            narrow: index.times(self.stride - self.wide_size).sum(&narrow_before),
        }
    }
}

/// Adds the ranges of the 64-bit fields in a `ty` that starts at byte `start`.
fn add_runs(types: &Types<'_>, ty: Type, start: u64, runs: &mut Vec<Range<u64>>) {
    if matches!(ty, Type::I64 | Type::F64) {
        match runs.last_mut() {
            Some(last) if last.end == start => last.end += WIDE,
            _ => runs.push(start..start + WIDE),
        }
    } else if types.leaf_count(ty) > 0 {
        for index in 0..types.member_count(ty).unwrap_or(0) {
            if let Some(member) = types.member(ty, index) {
                add_runs(types, member, start + types.member_offset(ty, index), runs);
            }
        }
    }
}

/// A byte of the old variable, as an offset into either new one.
struct Location {
    /// An `i1` that says which of the two offsets holds.
    is_wide: Value,
    /// Whether the byte's place within its struct is known, so that `is_wide` is a constant.
    is_fixed: bool,
    wide: Offset,
    narrow: Offset,
}

/// The two variables that one has become.
struct Split {
    layout: Layout,
    narrow: Value,
    wide: Value,
}

impl Split {
    fn new(module: &mut Module<'_>, variable: Global, layout: Layout) -> Self {
        let count = module.types.size(layout.declared) / layout.stride;
        let wide_type = module.types.array(Type::I64, count * layout.wide_size / WIDE);
        let narrow_type = module.types.array(Type::I8, count * (layout.stride - layout.wide_size));
        let kind = |module: &mut Module<'_>, ty| {
            let init = module[variable].initializer().map(|_| module.undef(ty));
            GlobalKind::Variable { init, constant: false }
        };

        let name = format!("{}.wide", module[variable].name());
        let mut data = GlobalData::new(name, wide_type, kind(module, wide_type));
        data.linkage = module[variable].linkage;
        data.qualifiers = module[variable].qualifiers.clone();
        data.address_space = GROUPSHARED;
        data.align = Align::new(WIDE);
        data.offset = module[variable].offset;
        let wide = module.add_global(data);

        module[variable].kind = kind(module, narrow_type);
        module[variable].ty = narrow_type;
        Self { layout, narrow: module.address_of(variable), wide: module.address_of(wide) }
    }

    fn rewrite(&self, b: &mut Builder<'_, '_>, inst: Inst, at: Offset) {
        let op = MemoryOp::of(b, inst).expect("only accesses were collected");
        b.go_before(inst);
        let at = op.aligned_offset(b, at, self.layout.declared);
        if op.kind != Kind::Atomic {
            let flags = b.body[inst].flags & Flags::VOLATILE;
            let outcome = op.perform(b, &mut Fields { split: self, access: op.access, flags }, &at);
            b.replace_or_report(inst, outcome);
            return;
        }

        // Atomics of two sizes on one field have no meaning, so the size says which it is.
        let location = self.layout.locate(b, &at);
        let is_wide = b.module.types.store_size(op.ty) == WIDE;
        if location.is_fixed && location.is_wide != b.module.bool(is_wide) {
            b.replace_or_report(inst, Err(not_a_field()));
            return;
        }
        let pointer = if !is_wide {
            pointer(b, self.narrow, location.narrow)
        } else if location.is_fixed {
            pointer(b, self.wide, location.wide)
        } else {
            let offset = location.wide.in_units_of(b, WIDE);
            pointer(b, self.wide, offset)
        };
        b.body.set_operand(inst, op.operand, pointer);
    }
}

fn pointer(b: &mut Builder<'_, '_>, root: Value, offset: Offset) -> Value {
    Address { root, offset }.emit(b, b.type_of(root))
}

fn not_a_field() -> Error {
    Error::new("this access does not match the fields of a struct that has a 64-bit atomic")
        .help("keep 64-bit atomics in an array of their own")
}

/// A split variable, as one load or store sees it.
struct Fields<'s> {
    split: &'s Split,
    access: Access,
    flags: Flags,
}

impl Fields<'_> {
    /// A pointer to a scalar that lies whole in one of the variables. `None` if it may not, and so
    /// must be moved by words.
    fn direct(&self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Option<Value>> {
        let Split { layout, narrow, wide } = self.split;
        let size = b.module.types.store_size(ty);
        if at.stride().is_multiple_of(layout.stride) {
            let start = at.constant.rem_euclid(layout.stride as i64) as u64;
            let end = start + size;
            let location = layout.locate(b, at);
            let is_wide = location.is_wide == b.module.bool(true);
            if is_wide && size == WIDE && location.wide.alignment() >= WIDE {
                return Ok(Some(pointer(b, *wide, location.wide)));
            }
            let overlaps_run = layout.runs.iter().any(|run| run.start < end && start < run.end);
            if !overlaps_run && end <= layout.stride {
                return Ok(Some(pointer(b, *narrow, location.narrow)));
            }
        }
        if layout.alignment() < WORD { Err(not_a_field()) } else { Ok(None) }
    }

    fn access(&self) -> Access {
        Access { align: Align::new(1), ..self.access }
    }

    fn load(&self, b: &mut Builder<'_, '_>, ty: Type, pointer: Value) -> Value {
        b.insert(Op::Load(self.access()), ty, self.flags, &[pointer]).into()
    }

    fn store(&self, b: &mut Builder<'_, '_>, value: Value, pointer: Value) {
        b.insert(Op::Store(self.access()), Type::VOID, self.flags, &[value, pointer]);
    }

    /// A pointer to the 64-bit field that holds a word, and the word's first bit in it.
    fn wide_field(&self, b: &mut Builder<'_, '_>, at: &Offset) -> (Value, Value) {
        let (index, within) = at.div_rem(b, WIDE);
        let shift = within.times(8).emit(b);
        (pointer(b, self.split.wide, index.times(WIDE)), b.cast(CastOp::ZExt, shift, Type::I64))
    }

    /// Makes a word `word & keep | bits`. With no `keep`, it becomes `bits`.
    fn write_word(
        &self,
        b: &mut Builder<'_, '_>,
        index: &Offset,
        keep: Option<Value>,
        bits: Value,
    ) {
        let location = self.split.layout.locate(b, &index.clone().times(WORD));
        let is_narrow = b.binary_imm(BinaryOp::Xor, location.is_wide, 1);
        when(b, is_narrow, |b| {
            let pointer = pointer(b, self.split.narrow, location.narrow.clone());
            match keep {
                Some(keep) => patch_atomically(b, pointer, keep, bits),
                None => self.store(b, bits, pointer),
            }
        });
        when(b, location.is_wide, |b| {
            let (pointer, shift) = self.wide_field(b, &location.wide);
            let keep = keep.unwrap_or_else(|| b.i32(0));
            let cleared = b.binary_imm(BinaryOp::Xor, keep, -1);
            let cleared = b.cast(CastOp::ZExt, cleared, Type::I64);
            let cleared = b.binary(BinaryOp::Shl, cleared, shift);
            let keep = b.binary_imm(BinaryOp::Xor, cleared, -1);
            let bits = b.cast(CastOp::ZExt, bits, Type::I64);
            let bits = b.binary(BinaryOp::Shl, bits, shift);
            patch_atomically(b, pointer, keep, bits);
        });
    }
}

/// [`Builder::when`], with no branch for a constant condition.
fn when(b: &mut Builder<'_, '_>, condition: Value, build: impl FnOnce(&mut Builder<'_, '_>)) {
    match b.module.as_u64(condition) {
        Some(0) => {}
        Some(_) => build(b),
        None => b.when(condition, build),
    }
}

/// Another thread may be writing the bits that are kept.
fn patch_atomically(b: &mut Builder<'_, '_>, pointer: Value, keep: Value, bits: Value) {
    let access = Access { ordering: Some(Ordering::Monotonic), ..Access::default() };
    let ty = b.type_of(bits);
    b.insert(Op::AtomicRmw(AtomicOp::And, access), ty, Flags::NONE, &[pointer, keep]);
    b.insert(Op::AtomicRmw(AtomicOp::Or, access), ty, Flags::NONE, &[pointer, bits]);
}

impl Cells for Fields<'_> {
    fn cell(&self) -> Type {
        Type::I32
    }

    /// Reads both variables, each at its start if the word is in the other, and chooses.
    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value {
        let Location { is_wide, wide, narrow, .. } =
            self.split.layout.locate(b, &index.clone().times(WORD));
        let narrow = Offset::select(b, is_wide, &Offset::default(), &narrow);
        let narrow = pointer(b, self.split.narrow, narrow);
        let from_narrow = self.load(b, Type::I32, narrow);

        let wide = Offset::select(b, is_wide, &wide, &Offset::default());
        let (field, shift) = self.wide_field(b, &wide);
        let field = self.load(b, Type::I64, field);
        let shifted = b.binary(BinaryOp::LShr, field, shift);
        let from_wide = reinterpret(b, shifted, Type::I32);
        b.select(is_wide, from_wide, from_narrow)
    }

    fn set(&mut self, b: &mut Builder<'_, '_>, index: &Offset, value: Value) {
        self.write_word(b, index, None, value);
    }

    fn patch(&mut self, b: &mut Builder<'_, '_>, index: &Offset, keep: Value, bits: Value) {
        self.write_word(b, index, Some(keep), bits);
    }
}

impl Storage for Fields<'_> {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        match self.direct(b, at, ty)? {
            Some(pointer) => Ok(self.load(b, ty, pointer)),
            None => Ok(cells::read(b, self, at, ty)),
        }
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        match self.direct(b, at, b.type_of(value))? {
            Some(pointer) => self.store(b, value, pointer),
            None => cells::write(b, self, at, value),
        }
        Ok(())
    }
}
