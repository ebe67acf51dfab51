//! Records which handles the module stores in each *slot*, which is an offset in a variable.
//!
//! Clang binds a resource by storing its handle to a global variable, often in a constructor.
//! Another function loads it from there. If only one handle is ever stored to that slot, the load
//! can be replaced by the call that binds it.

use rustc_hash::FxHashMap;

use super::binding::Binding;
use crate::entry::is_entry_point;
use crate::ir::{Global, Value};
use crate::memory::Offset;
use crate::pass::Builder;

/// What a slot may hold.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stored {
    #[default]
    Nothing,
    /// One binding, with its constant index.
    One(Binding, Value),
    Various,
}

/// The stores to one slot by some functions.
#[derive(Clone, Copy, Default)]
struct Stores {
    stored: Stored,
    /// The function that makes them all, if one does.
    only_by: Option<Global>,
}

impl Stores {
    fn add(&mut self, stored: Stored, function: Global) {
        if self.stored == Stored::Nothing {
            *self = Self { stored, only_by: Some(function) };
            return;
        }
        if self.stored != stored {
            self.stored = Stored::Various;
        }
        if self.only_by != Some(function) {
            self.only_by = None;
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The stores by functions that others may call, in any order.
    by_functions: Stores,
    /// The stores by entry points, each of which starts afresh.
    by_entry_points: Stores,
}

/// The slots by variable and offset. The offset `None` stands for a store at a variable offset.
#[derive(Default)]
pub(super) struct Slots(FxHashMap<(Global, Option<i64>), Slot>);

impl Slots {
    /// Records that the builder's function stores `handle`.
    pub fn record_store(
        &mut self,
        b: &Builder<'_, '_>,
        variable: Global,
        offset: &Offset,
        handle: Value,
    ) {
        if b.module.is_undefined(handle) {
            return;
        }
        let stored = match Binding::of(b, handle) {
            Some((binding, index)) if index.is_const() && offset.is_fixed() => {
                Stored::One(binding, index)
            }
            _ => Stored::Various,
        };
        let function = b.body.function;
        let slot = self.0.entry((variable, offset.as_fixed())).or_default();
        if is_entry_point(b.module, function) {
            slot.by_entry_points.add(stored, function);
        } else {
            slot.by_functions.add(stored, function);
        }
    }

    fn slot(&self, variable: Global, offset: Option<i64>) -> Slot {
        self.0.get(&(variable, offset)).copied().unwrap_or_default()
    }

    /// What a slot holds when `function` starts.
    pub fn at_start_of(&self, function: Global, variable: Global, offset: &Offset) -> Stored {
        if self.slot(variable, None).by_functions.stored != Stored::Nothing {
            return Stored::Various;
        }
        let Slot { by_functions, by_entry_points } = self.slot(variable, offset.as_fixed());
        let is_own = |stores: Stores| stores.only_by == Some(function);
        match by_functions.stored {
            Stored::Nothing if !is_own(by_entry_points) => by_entry_points.stored,
            Stored::One(..) if is_own(by_functions) => Stored::Nothing,
            stored => stored,
        }
    }

    /// The one handle that is stored at the start of a variable.
    pub fn only_handle(&self, variable: Global) -> Option<(Binding, Value)> {
        let slot = self.slot(variable, Some(0));
        match (slot.by_functions.stored, slot.by_entry_points.stored) {
            (Stored::One(binding, index), _) | (Stored::Nothing, Stored::One(binding, index)) => {
                Some((binding, index))
            }
            _ => None,
        }
    }
}
