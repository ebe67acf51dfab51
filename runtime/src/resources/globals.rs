//! Takes handles out of global variables.
//!
//! Within a function, such a variable is followed like a local one. What it holds when the
//! function starts is known if the other functions, a library's constructor say, only ever store
//! one handle there.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::bindings::{Bindings, Handle, INDEX};
use crate::calls::prune;
use crate::ir::{Access, Global, Inst, Module, Op, Type, Value};
use crate::memory::access::{Kind, MemoryOp};
use crate::memory::{Address, Addresses, Offset, Root, trace};
use crate::pass::Context;
use crate::pass::{Builder, Refusal, each_body, edit, shape};

/// The functions that load or store handles in variables.
#[derive(Default)]
pub(super) struct Holders {
    functions: Vec<Global>,
    /// Loads that stand for a read which comes before every store in its function.
    early: FxHashSet<(Global, Inst)>,
}

/// Each access of a handle in a variable, with the variable and the offset.
fn accesses(b: &mut Builder<'_, '_>) -> Vec<(MemoryOp, Global, Offset)> {
    let ops = b.body.insts().filter_map(|inst| MemoryOp::of(b, inst));
    let ops: Vec<_> = ops
        .filter(|op| op.kind != Kind::Atomic && shape::is_handle(&b.module.types, op.ty))
        .collect();
    let mut addresses = Addresses::default();
    let located = ops.into_iter().filter_map(|op| {
        let address = addresses.of(b, op.pointer(b));
        let Root::Variable(global) = Root::of(b, address.root) else { return None };
        Some((op, global, address.offset))
    });
    located.collect()
}

/// Leaves only those loads of handles from variables that read what was there at the start.
pub(super) fn localize<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) -> Holders {
    let mut holders = Holders::default();
    if !module
        .variables()
        .any(|global| shape::contains(&module.types, module[global].ty, shape::is_handle))
    {
        return holders;
    }
    each_body(module, cx, |b| {
        let mut by_variable = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for (op, global, offset) in accesses(b) {
            by_variable.entry(global).or_default().push((op, offset));
        }
        holders.functions.extend((!by_variable.is_empty()).then_some(b.body.function));
        by_variable.retain(|_, accesses| {
            let loads = accesses.iter().filter(|(op, _)| op.kind == Kind::Load).count();
            loads > 0
                && (loads < accesses.len()
                    || accesses.iter().any(|(_, at)| at.as_fixed().is_none()))
        });
        let is_code = |&inst: &Inst| !matches!(b.body[inst].op, Op::Alloca { .. });
        let start = b.body.insts().find(is_code);
        if let Some(start) = start.filter(|_| !by_variable.is_empty()) {
            for (&global, accesses) in &by_variable {
                holders.shadow(b, start, global, accesses);
            }
            trace::run_on_body(b);
        }
    });
    holders
}

impl Holders {
    /// Has the accesses use an alloca that starts as a copy of the variable. Stores go to both.
    fn shadow(
        &mut self,
        b: &mut Builder<'_, '_>,
        start: Inst,
        global: Global,
        accesses: &[(MemoryOp, Offset)],
    ) {
        let (ty, variable) = (b.module[global].ty, b.module.address_of(global));
        b.go_to(b.body.start_of(b.body.entry()));
        let (local, mut copied) = (b.alloca(ty, None), BTreeSet::new());
        b.go_before(start);
        let pointer = |b: &mut Builder<'_, '_>, root, offset: &Offset| {
            Address { root, offset: offset.clone() }.emit(b, b.type_of(root))
        };
        for (op, at) in accesses {
            let is_early =
                op.kind == Kind::Load && b.body.block_of(op.inst) == Some(b.body.entry());
            for place in at.candidates(b.module.types.size(ty)).take(1 << 16) {
                if shape::leaf_at(&b.module.types, ty, place) == Some((place, op.ty))
                    && copied.insert(place)
                {
                    b.origin = b.body[op.inst].origin;
                    let [from, to] = [variable, local]
                        .map(|root| pointer(b, root, &Offset::fixed(place as i64)));
                    let handle = b.load(op.ty, from, Access::default());
                    b.store(handle, to, Access::default());
                    let load = handle.as_inst().filter(|_| is_early && at.as_fixed().is_some());
                    self.early.extend(load.map(|load| (b.body.function, load)));
                }
            }
        }
        for (op, at) in accesses {
            b.go_before(op.inst);
            let local = pointer(b, local, at);
            match op.kind {
                Kind::Store(handle) => _ = b.store(handle, local, Access::default()),
                _ => b.body.set_operand(op.inst, op.operand, local),
            }
        }
    }

    /// Removes the stores, and has each load bind the handle that was stored.
    pub fn forward<'a>(
        self,
        module: &mut Module<'a>,
        cx: &mut Context<'a>,
        bindings: &mut Bindings,
    ) -> Slots {
        let mut slots = Slots::default();
        for &function in &self.functions {
            edit(module, cx, function, |b| slots.take_stores(b, bindings));
        }
        bindings.find_optional();
        for &function in &self.functions {
            edit(module, cx, function, |b| {
                let mut use_counts = None;
                for (op, global, at) in accesses(b) {
                    b.go_before(op.inst);
                    let name = b.module[global].name();
                    let outcome = match slots.at_start(b, global, &at) {
                        Held::One(handle, index, ty) if ty == op.ty => Ok(Some(bindings.bind(b, handle, index))),
                        Held::Nothing if self.early.contains(&(function, op.inst)) => Err(
                            Refusal::new(format!("the handle in `{name}` is loaded before it is stored"))
                                .help("bind the resource before its first use"),
                        ),
                        Held::Nothing => Ok(None),
                        _ if use_counts.get_or_insert_with(|| b.body.use_counts())[op.inst] == 0 => Ok(None),
                        _ => Err(Refusal::new(format!("cannot tell which resource the handle in `{name}` stands for"))
                            .help("assign a static resource variable only once, or in the function that uses it")),
                    };
                    bindings.has_refused |= outcome.is_err();
                    b.replace_or_report(op.inst, outcome);
                }
            });
        }
        slots
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Held {
    #[default]
    Nothing,
    /// A handle with a constant index, and its type.
    One(Handle, Value, Type),
    Various,
}

/// The stores to one slot by some functions.
#[derive(Clone, Copy, Default)]
struct Stores {
    held: Held,
    /// The function that makes them all, if one does.
    only_by: Option<Global>,
}

/// What is stored at each offset in each variable: by functions that others may call in any
/// order, and by entry points, each of which starts afresh. An offset of `None` is a variable one.
#[derive(Default)]
pub(super) struct Slots(FxHashMap<(Global, Option<i64>), [Stores; 2]>);

impl Slots {
    fn take_stores(&mut self, b: &mut Builder<'_, '_>, bindings: &mut Bindings) {
        let function = b.body.function;
        let is_entry = prune::is_entry_point(b.module, function);
        for (op, global, at) in accesses(b) {
            let Kind::Store(value) = op.kind else { continue };
            b.body.remove(op.inst);
            if b.module.is_undefined(value) {
                continue;
            }
            let mut held = Held::Various;
            if let Some((handle, call)) = bindings.handle(b, value).zip(value.as_inst()) {
                let index = b.body.operand(call, INDEX);
                if index.is_const() && at.as_fixed().is_some() {
                    held = Held::One(handle, index, op.ty);
                }
                bindings.stored.extend(b.module[global].is_local().then_some((function, call)));
            }
            let stores =
                &mut self.0.entry((global, at.as_fixed())).or_default()[usize::from(is_entry)];
            *stores = match stores.held {
                Held::Nothing => Stores { held, only_by: Some(function) },
                before => Stores {
                    held: if before == held { held } else { Held::Various },
                    only_by: stores.only_by.filter(|&only| only == function),
                },
            };
        }
    }

    /// What a slot holds when the builder's function starts.
    fn at_start(&self, b: &Builder<'_, '_>, global: Global, at: &Offset) -> Held {
        let stores = |offset| self.0.get(&(global, offset)).copied().unwrap_or_default();
        let ([by_any, by_entries], [anywhere, _]) = (stores(at.as_fixed()), stores(None));
        let is_from_elsewhere = |stores: &Stores| stores.only_by != Some(b.body.function);
        match by_any.held {
            _ if anywhere.held != Held::Nothing => Held::Various,
            Held::Nothing if is_from_elsewhere(&by_entries) => by_entries.held,
            Held::One(..) if !is_from_elsewhere(&by_any) => Held::Nothing,
            held => held,
        }
    }

    /// The one handle that is stored at the start of a variable.
    pub fn only_handle(&self, global: Global) -> Option<(Handle, Value)> {
        match self.0.get(&(global, Some(0)))?.map(|stores| stores.held) {
            [Held::One(handle, index, _), _] | [Held::Nothing, Held::One(handle, index, _)] => {
                Some((handle, index))
            }
            _ => None,
        }
    }
}
