//! Gives each resource its registers and its id, and refuses ranges that overlap.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Entry, EntryId};
use crate::enums::ResourceClass;
use crate::ir::Module;
use crate::pass::{Context, Error};
use crate::resource::Range;

pub(super) fn assign(module: &Module<'_>, cx: &mut Context<'_>, catalog: &mut Catalog) {
    let explicit = sorted_ranges(catalog);
    check_overlaps(module, cx, catalog, &explicit);

    let mut free = FxHashMap::<(ResourceClass, u32), FreeRegisters>::default();
    for (_, range) in explicit {
        free.entry((range.class, range.space)).or_default().reserve(range.first, range.last());
    }
    let mut implicit = Vec::new();
    for (id, entry) in catalog.iter() {
        if let Some(order) = entry.implicit_order
            && let Some(range) = entry.range
        {
            implicit.push((order, id, range));
        }
    }
    implicit.sort_by_key(|&(order, ..)| order);
    for (_, id, range) in implicit {
        let entry = &mut catalog[id];
        match free.entry((range.class, range.space)).or_default().allocate(range.count) {
            Some(first) => {
                entry.range = Some(Range { first, ..range });
                entry.implicit_order = None;
            }
            None => {
                let message =
                    format!("cannot allocate registers for {entry} in space {}", range.space);
                let help =
                    "an unbounded array takes the rest of its space; give it a space of its own";
                report_error(module, cx, entry, Error::new(message).help(help));
            }
        }
    }

    let all = sorted_ranges(catalog);
    for of_one_class in all.chunk_by(|(_, first), (_, second)| first.class == second.class) {
        for (number, &(id, _)) in (0..).zip(of_one_class) {
            catalog[id].id = number;
        }
    }
}

/// The entries that have their registers, by class, space and register.
fn sorted_ranges(catalog: &Catalog) -> Vec<(EntryId, Range)> {
    let placed = catalog.iter().filter(|(_, entry)| entry.implicit_order.is_none());
    let mut ranges: Vec<_> = placed.filter_map(|(id, entry)| Some((id, entry.range?))).collect();
    ranges.sort_by_key(|(_, range)| range.start());
    ranges
}

fn check_overlaps(
    module: &Module<'_>,
    cx: &mut Context<'_>,
    catalog: &Catalog,
    sorted: &[(EntryId, Range)],
) {
    // Of the earlier ranges in the same space, this one ends last.
    let mut furthest: Option<(EntryId, Range)> = None;
    for &(id, range) in sorted {
        if let Some((earlier_id, earlier)) = furthest
            && earlier.overlaps(range)
        {
            let message = format!("{} overlaps {}", catalog[id], catalog[earlier_id]);
            let error = Error::new(message).help("give one of them another register or space");
            report_error(module, cx, &catalog[id], error);
            if earlier.last() >= range.last() {
                continue;
            }
        }
        furthest = Some((id, range));
    }
}

fn report_error(module: &Module<'_>, cx: &mut Context<'_>, entry: &Entry, error: Error) {
    match entry.first_call {
        Some((function, origin)) => cx.report.at_origin(module, function, origin, error.into()),
        None => cx.report.add(error.into()),
    }
}

/// The free registers of one class in one space.
struct FreeRegisters {
    /// The last of each free run, by its first.
    runs: BTreeMap<u32, u32>,
    /// For each count, the register at which it last fitted. Runs only shrink, so the search for
    /// that count or a greater one can start there.
    last_fit: BTreeMap<u32, u32>,
}

impl Default for FreeRegisters {
    fn default() -> Self {
        Self { runs: BTreeMap::from([(0, u32::MAX)]), last_fit: BTreeMap::new() }
    }
}

impl FreeRegisters {
    fn reserve(&mut self, first: u32, last: u32) {
        let Some((&start, &end)) = self.runs.range(..=last).next_back() else {
            return;
        };
        if end < first {
            return;
        }
        self.runs.remove(&start);
        if start < first {
            self.runs.insert(start, first - 1);
        }
        if last < end {
            self.runs.insert(last + 1, end);
        }
    }

    /// Takes the lowest registers that will do, and returns the first.
    fn allocate(&mut self, count: Option<u32>) -> Option<u32> {
        let Some(count) = count else {
            // An unbounded array needs all registers up to the very last.
            let (&first, _) = self.runs.last_key_value().filter(|&(_, &last)| last == u32::MAX)?;
            self.reserve(first, u32::MAX);
            return Some(first);
        };
        let lowest = self.last_fit.range(..=count).next_back().map_or(0, |(_, &first)| first);
        let mut runs = self.runs.range(lowest..);
        let (&first, _) = runs.find(|&(&first, &last)| last - first >= count - 1)?;
        self.last_fit.insert(count, first);
        self.reserve(first, first + (count - 1));
        Some(first)
    }
}
