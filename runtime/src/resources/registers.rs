//! Gives each resource its registers and its range id, and refuses ranges that overlap.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bindings::{Binding, Bindings};
use crate::ir::Module;
use crate::pass::Context;
use crate::pass::{Refusal, edit};

pub(super) fn assign<'a>(module: &mut Module<'a>, cx: &mut Context<'a>, bindings: &mut Bindings) {
    drop_unused(module, cx, bindings);
    let place = |binding: &Binding| {
        (binding.resource.class as u32, binding.resource.space, binding.resource.register)
    };
    let sorted = |bindings: &Bindings, keep: &dyn Fn(&Binding) -> bool| {
        let mut indices: Vec<usize> =
            (0..bindings.all().count()).filter(|&index| keep(&bindings[index])).collect();
        indices.sort_by_key(|&index| (bindings[index].order, place(&bindings[index])));
        indices
    };

    // The optimiser hides a clash with an unused resource, so unoptimised input may have one too.
    let mut free = FxHashMap::<(u32, u32), FreeRanges>::default();
    for is_dropped in [true, false] {
        free.clear();
        let explicit = sorted(bindings, &|binding| {
            binding.is_dropped == is_dropped && binding.order.is_none()
        });
        let mut highest: Option<&Binding> = None;
        for binding in explicit.into_iter().map(|index| &bindings[index]) {
            let (class, space, register) = place(binding);
            let earlier =
                highest.filter(|earlier| (place(earlier).0, place(earlier).1) == (class, space));
            if let Some(earlier) =
                earlier.filter(|earlier| earlier.resource.last_register() >= register)
            {
                let [ours, theirs] = [binding, earlier].map(|binding| {
                    format!("{} at {}", binding.resource, binding.resource.registers())
                });
                let refusal = Refusal::new(format!("{ours} overlaps {theirs}"));
                refuse(
                    module,
                    cx,
                    binding,
                    refusal.help("give one of them another register or space"),
                );
            }
            if earlier.is_none_or(|earlier| {
                earlier.resource.last_register() < binding.resource.last_register()
            }) {
                highest = Some(binding);
            }
            free.entry((class, space))
                .or_default()
                .reserve(register, binding.resource.last_register());
        }
    }

    for index in sorted(bindings, &|binding| !binding.is_dropped && binding.order.is_some()) {
        let binding = &mut bindings[index];
        let (class, space, _) = place(binding);
        if let Some(register) =
            free.entry((class, space)).or_default().allocate(binding.resource.count)
        {
            (binding.resource.register, binding.order) = (register, None);
        } else {
            let refusal = Refusal::new(format!(
                "cannot allocate registers for {} in space {space}",
                binding.resource
            ));
            refuse(
                module,
                cx,
                binding,
                refusal.help(
                    "an unbounded array takes the rest of its space; give it a space of its own",
                ),
            );
        }
    }

    let mut next_ids = FxHashMap::<u32, u32>::default();
    for index in sorted(bindings, &|binding| !binding.is_dropped) {
        let next = next_ids.entry(bindings[index].resource.class as u32).or_default();
        bindings[index].resource.id = std::mem::replace(next, *next + 1);
    }
}

fn refuse(module: &Module<'_>, cx: &mut Context<'_>, binding: &Binding, refusal: Refusal) {
    let (function, origin) = binding.place;
    cx.report.at_origin(module, function, origin, refusal.into());
}

/// Drops the resources that the optimiser would have, so that they take no register or id.
fn drop_unused<'a>(module: &mut Module<'a>, cx: &mut Context<'a>, bindings: &mut Bindings) {
    let mut is_unused: Vec<bool> = bindings.all().map(|binding| binding.is_optional).collect();
    if !is_unused.contains(&true) {
        return;
    }
    for (&function, calls) in &bindings.calls {
        edit(module, cx, function, |b| {
            b.remove_dead_code();
            let use_counts = b.body.use_counts();
            for (_, handle) in calls.iter().filter(|&(&call, _)| use_counts[call] > 0) {
                is_unused[handle.binding] = false;
            }
        });
    }
    for (index, is_unused) in is_unused.into_iter().enumerate() {
        bindings[index].is_dropped = is_unused;
    }
}

/// The free registers of one class in one space.
struct FreeRanges {
    /// The last of each range, by its first.
    ranges: BTreeMap<u32, u32>,
    /// For a count, where it last fitted. Ranges only shrink, so no greater count fits below that.
    fitted: BTreeMap<u32, u32>,
}

impl Default for FreeRanges {
    fn default() -> Self {
        Self { ranges: BTreeMap::from([(0, u32::MAX)]), fitted: BTreeMap::new() }
    }
}

impl FreeRanges {
    fn reserve(&mut self, first: u32, last: u32) {
        let Some((&start, &end)) =
            self.ranges.range(..=last).next_back().filter(|&(_, &end)| end >= first)
        else {
            return;
        };
        self.ranges.remove(&start);
        self.ranges.extend((start < first).then(|| (start, first - 1)));
        self.ranges.extend((last < end).then(|| (last + 1, end)));
    }

    /// The lowest registers that will do. An unbounded array needs all up to the very last.
    fn allocate(&mut self, count: Option<u32>) -> Option<u32> {
        let fits = |first: u32, last: u32| {
            count.map_or(last == u32::MAX, |count| last - first >= count - 1)
        };
        let smaller = count.and_then(|count| self.fitted.range(..=count).next_back());
        let mut ranges = self.ranges.range(smaller.map_or(0, |(_, &first)| first)..);
        let (&first, &last) = ranges.find(|&(&first, &last)| fits(first, last))?;
        self.fitted.extend(count.map(|count| (count, first)));
        self.reserve(first, count.map_or(last, |count| first + (count - 1)));
        Some(first)
    }
}
