//! Makes memory flat and strictly typed.
//!
//! Afterwards each alloca and variable is a scalar or an array of scalars, and each access is of
//! that scalar, through one GEP of the object. Memory that is not ours to reshape, such as what
//! a parameter points at, keeps its bytes where they are and is accessed by scalars too.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::access::{Kind, MemoryOp, Storage};
use super::address::derivation;
use super::cells::{self, Cells, patch_in_place, reinterpret};
use super::layout::{Layout, Usage};
use super::offset::alignment_of;
use super::{Address, Addresses, Offset, Root};
use crate::Diagnostic;
use crate::ir::{
    Access, Align, AtomicOp, ConstData, Flags, Global, GlobalKind, Inst, IntPredicate, Module, Op,
    Ordering, Type, Value,
};
use crate::pass::Context;
use crate::pass::{Builder, Refusal, Result, each_body, edit, shape};
use crate::resource::GROUPSHARED;

type Usages<K> = IndexMap<K, Usage, FxBuildHasher>;

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    let ours = module.variables().filter(|&global| !module[global].name().starts_with("llvm."));
    let mut variables: Usages<Global> = ours.map(|global| (global, Usage::default())).collect();
    note_constant_escapes(module, &mut variables);
    let mut accessors = Vec::new();
    each_body(module, cx, |b| {
        let (allocas, accesses) = survey(b, &mut variables);
        if !allocas.is_empty() || !accesses.is_empty() {
            accessors.push((b.body.function, allocas, accesses));
        }
    });

    let mut layouts = FxHashMap::default();
    for (global, usage) in &variables {
        if let Err(refusal) = check_handles(module, module[*global].ty, usage) {
            cx.report.at_global(module, *global, refusal.into());
        } else if let Some(layout) = reshape_variable(module, *global, usage) {
            layouts.insert(module.address_of(*global), layout);
        }
    }
    for (function, allocas, mut accesses) in accessors {
        edit(module, cx, function, |b| {
            let reshaped = allocas
                .iter()
                .map(|(&inst, usage)| Some((inst.into(), reshape_alloca(b, inst, usage)?)));
            let locals: FxHashMap<Value, Layout> = reshaped.flatten().collect();
            let layout_of = |root| locals.get(&root).or_else(|| layouts.get(&root)).copied();
            // A store that may hit padding splits its block, which moves all that follows it.
            let splits = accesses.iter().any(|(inst, address)| {
                !matches!(b.body[*inst].op, Op::Load(_))
                    && layout_of(address.root)
                        .is_some_and(|it| it.may_pad(&b.module.types, &address.offset))
            });
            if splits {
                accesses.reverse();
            }
            for (inst, address) in accesses {
                let op = MemoryOp::of(b, inst).expect("the survey found an access");
                if splits {
                    b.go_before(inst)
                } else {
                    b.advance_to(inst)
                }
                let layout = layout_of(address.root);
                rewrite(b, &op, address, layout);
            }
        });
    }
}

/// Notes the variables whose addresses are in an initializer, or in a constant of another type.
fn note_constant_escapes(module: &Module<'_>, variables: &mut Usages<Global>) {
    let is_pointer = |constant| module.types.address_space(module.constants.ty(constant)).is_some();
    let wholes = module.constants.all().filter(|&constant| !is_pointer(constant));
    let parts = wholes.flat_map(|constant| module.constants.data(constant).parts().iter().copied());
    for mut value in parts.chain(module.globals().filter_map(|global| module[global].initializer()))
    {
        while let Some(ConstData::Expr { operands, .. }) = module.const_data(value) {
            value = operands[0];
        }
        if let Some(usage) = module.as_global(value).and_then(|global| variables.get_mut(&global)) {
            usage.escapes = true;
        }
    }
}

/// Notes how a body uses each object, and lists its accesses.
fn survey(
    b: &mut Builder<'_, '_>,
    variables: &mut Usages<Global>,
) -> (Usages<Inst>, Vec<(Inst, Address)>) {
    let (mut allocas, mut accesses) = (Usages::default(), Vec::new());
    let mut addresses = Addresses::default();
    for inst in b.instructions() {
        if let Op::Alloca { .. } = b.body[inst].op {
            allocas.entry(inst).or_default();
        }
        let pointers = b.pointer_operands(inst);
        if pointers.is_empty()
            || b.body[inst].op.is_debug()
            || derivation(b.module, b.body, inst.into()).is_some()
        {
            continue;
        }
        for (index, pointer) in pointers {
            let address = addresses.of(b, pointer);
            let mut of_no_object = Usage::default();
            let usage = match Root::of(b, address.root) {
                Root::Alloca(alloca, _) => allocas.entry(alloca).or_default(),
                Root::Variable(global) if let Some(usage) = variables.get_mut(&global) => usage,
                _ => &mut of_no_object,
            };
            match MemoryOp::of(b, inst).filter(|op| op.operand == index) {
                Some(op) => {
                    usage.note(&b.module.types, &op, &address.offset);
                    accesses.push((inst, address));
                }
                None => usage.escapes = true,
            }
        }
    }
    (allocas, accesses)
}

/// The handles have been taken out of every object, so unseen code would not find them there.
fn check_handles(module: &Module<'_>, ty: Type, usage: &Usage) -> Result<()> {
    if usage.escapes && shape::contains(&module.types, ty, shape::is_handle) {
        let refusal =
            Refusal::new("this variable holds a handle, and its address cannot be followed");
        return Err(refusal.help("pass a resource only to functions that this module defines"));
    }
    Ok(())
}

fn reshape_variable(module: &mut Module<'_>, global: Global, usage: &Usage) -> Option<Layout> {
    let data = &module[global];
    let (ty, is_shared) = (data.ty, data.address_space == GROUPSHARED);
    let is_visible = !data.is_local();
    let keeps_bytes = is_visible && !data.is_hidden() && !is_shared;
    let layout =
        Layout::choose(&mut module.types, ty, usage, keeps_bytes, is_visible || is_shared)?;
    if layout.ty != ty {
        if let Some(old) = module[global].initializer() {
            let new = layout.initializer(module, ty, old)?;
            if let GlobalKind::Variable { init, .. } = &mut module[global].kind {
                *init = Some(new);
            }
        }
        module[global].align = realigned(module, module[global].align, ty, layout.ty);
        module[global].ty = layout.ty;
    }
    Some(layout)
}

fn reshape_alloca(b: &mut Builder<'_, '_>, inst: Inst, usage: &Usage) -> Option<Layout> {
    let Op::Alloca { ty, align } = b.body[inst].op else { return None };
    if b.body.operands(inst).len() > 0 {
        let refusal = Refusal::new("the size of this `alloca` is not a constant");
        b.refuse(inst, refusal.help("DXIL has no stack; give the array a fixed length"));
        return None;
    }
    check_handles(b.module, ty, usage).map_err(|refusal| b.refuse(inst, refusal)).ok()?;
    let layout = Layout::choose(&mut b.module.types, ty, usage, false, false)?;
    b.body[inst].op =
        Op::Alloca { ty: layout.ty, align: realigned(b.module, align, ty, layout.ty) };
    Some(layout)
}

fn realigned(module: &Module<'_>, align: Option<Align>, old: Type, new: Type) -> Option<Align> {
    let stated = align.map_or(module.types.align(old), Align::bytes);
    Align::new(stated.max(module.types.align(new)))
}

fn rewrite(b: &mut Builder<'_, '_>, op: &MemoryOp, address: Address, layout: Option<Layout>) {
    let align = op.align(&b.module.types);
    let (root, flags) = (address.root, b.body[op.inst].flags & Flags::VOLATILE);
    let is_scalar = b.module.types.member_count(op.ty).is_none();
    let outcome = match layout {
        Some(layout) => {
            let at = address.offset.aligned(b, align);
            let mut object = Object { root, layout, access: op.access, flags };
            match op.kind {
                Kind::Atomic => return object.repoint(b, op, &at),
                _ => op.perform(b, &mut object, &at),
            }
        }
        None if op.kind == Kind::Atomic || is_scalar && op.pointer(b) == root => return,
        None => {
            // The alignment is that of the sum, and nothing says that the root has it.
            let at = address.offset;
            let mut memory = Foreign { root, start: at.constant, access: op.access, align, flags };
            op.perform(b, &mut memory, &at)
        }
    };
    b.replace_or_report(op.inst, outcome);
}

/// An alloca or variable, as one access sees it.
struct Object {
    root: Value,
    layout: Layout,
    access: Access,
    flags: Flags,
}

enum Place {
    At(Value),
    /// The cell is real if this condition holds, and else padding.
    Perhaps(Value, Value),
    /// Padding, or past the end.
    Nowhere,
}

impl Object {
    fn place(&self, b: &mut Builder<'_, '_>, index: &Offset) -> Place {
        let (mut index, mut condition) = (index.clone(), None);
        if let Some((padded, tight)) = self.layout.squeeze {
            let (vector, lane) = index.div_rem(b, padded);
            if !lane.is_within(0, tight) {
                if lane.as_fixed().is_some() {
                    return Place::Nowhere;
                }
                let lane = lane.emit(b);
                condition = Some(b.icmp_imm(IntPredicate::Ult, lane, tight));
            }
            index = vector.times(tight).sum(&lane);
        }
        let is_array = self.layout.ty != self.layout.stored;
        if index.as_fixed().is_some() && !index.is_within(0, self.layout.len) {
            if is_array {
                let (index, len) = (index.constant, self.layout.len);
                let message = format!("index {index} is outside an array of {len} elements");
                let warning =
                    Diagnostic::warning(message).note("a read gives zero, and a write is left out");
                b.cx.report.at_cursor(&b.cursor, warning);
            }
            return Place::Nowhere;
        }
        let mut pointer = self.root;
        if is_array {
            let indices = [b.i32(0), index.emit(b)];
            pointer = b.gep(self.layout.ty, self.root, &indices, Flags::INBOUNDS);
        }
        condition.map_or(Place::At(pointer), |condition| Place::Perhaps(pointer, condition))
    }

    /// Does `change` to a cell, unless that is padding.
    fn change(
        &self,
        b: &mut Builder<'_, '_>,
        index: &Offset,
        change: impl FnOnce(&mut Builder<'_, '_>, Value),
    ) {
        match self.place(b, index) {
            Place::At(pointer) => change(b, pointer),
            Place::Perhaps(pointer, condition) => b.when(condition, |b| change(b, pointer)),
            Place::Nowhere => {}
        }
    }

    fn cell_access(&self, b: &Builder<'_, '_>) -> Access {
        Access { align: Align::new(b.module.types.store_size(self.layout.stored)), ..self.access }
    }

    /// Points an atomic operation at its cell.
    fn repoint(&self, b: &mut Builder<'_, '_>, op: &MemoryOp, at: &Offset) {
        let size = b.module.types.store_size(op.ty);
        if op.ty == self.layout.stored
            && at.alignment() >= size
            && let Place::At(pointer) | Place::Perhaps(pointer, _) =
                self.place(b, &at.clone().divided(size))
        {
            return b.body.set_operand(op.inst, op.operand, pointer);
        }
        let [ty, cell] = [op.ty, self.layout.stored].map(|ty| b.module.types.spelling(ty));
        let refusal = Refusal::new(format!(
            "this atomic `{ty}` is not one whole element of its array of `{cell}`"
        ));
        b.replace_or_report(
            op.inst,
            Err(refusal.help("keep atomics in an array of 32-bit or 64-bit integers of their own")),
        );
    }
}

impl Cells for Object {
    fn cell(&self) -> Type {
        self.layout.cell
    }

    fn get(&mut self, b: &mut Builder<'_, '_>, index: &Offset) -> Value {
        let (Place::At(pointer) | Place::Perhaps(pointer, _)) = self.place(b, index) else {
            return b.module.zero(self.layout.cell);
        };
        let op = Op::Load(self.cell_access(b));
        let value = b.insert(op, self.layout.stored, self.flags, &[pointer]);
        reinterpret(b, value.into(), self.layout.cell)
    }

    fn set(&mut self, b: &mut Builder<'_, '_>, index: &Offset, value: Value) {
        let (value, op) =
            (reinterpret(b, value, self.layout.stored), Op::Store(self.cell_access(b)));
        self.change(b, index, |b, pointer| {
            b.insert(op, Type::VOID, self.flags, &[value, pointer]);
        });
    }

    fn patch(&mut self, b: &mut Builder<'_, '_>, index: &Offset, keep: Value, bits: Value) {
        if b.module.types.address_space(b.type_of(self.root)) != Some(GROUPSHARED) {
            return patch_in_place(b, self, index, keep, bits);
        }
        // Another thread may be writing the rest of the cell.
        let access = Access { ordering: Some(Ordering::SeqCst), ..self.cell_access(b) };
        for (op, operand) in [(AtomicOp::And, keep), (AtomicOp::Or, bits)] {
            self.change(b, index, |b, pointer| {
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
        if self.layout.holds_bools {
            value = reinterpret(b, value, self.layout.cell);
        }
        cells::write(b, self, at, value);
        Ok(())
    }
}

/// Memory whose layout is not ours, as one access sees it.
struct Foreign {
    root: Value,
    /// The constant part of the access's offset, where it has the alignment `align`.
    start: i64,
    align: u64,
    access: Access,
    flags: Flags,
}

impl Foreign {
    fn reach(&self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> (Value, Access) {
        let size = b.module.types.size(ty);
        let fits = size.is_power_of_two() && at.alignment() >= size;
        let step = if fits { ty } else { b.module.types.int(8 * at.alignment().min(4) as u32) };
        let mut pointer = self.root;
        if at.as_fixed() != Some(0) {
            let index = at.clone().divided(b.module.types.size(step)).emit(b);
            pointer = b.gep(step, pointer, &[index], Flags::NONE);
        }
        let align = alignment_of(self.align | at.constant.abs_diff(self.start));
        (pointer, Access { align: Align::new(align), ..self.access })
    }
}

impl Storage for Foreign {
    fn read(&mut self, b: &mut Builder<'_, '_>, at: &Offset, ty: Type) -> Result<Value> {
        let (pointer, access) = self.reach(b, at, ty);
        Ok(b.insert(Op::Load(access), ty, self.flags, &[pointer]).into())
    }

    fn write(&mut self, b: &mut Builder<'_, '_>, at: &Offset, value: Value) -> Result<()> {
        let (pointer, access) = self.reach(b, at, b.type_of(value));
        b.insert(Op::Store(access), Type::VOID, self.flags, &[value, pointer]);
        Ok(())
    }
}
