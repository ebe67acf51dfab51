//! Debug locations of inlined code. Each one gets the call as the place where it was inlined.

use rustc_hash::FxHashMap;

use crate::ir::{Field, Inst, Md, MdData, Metadata};
use crate::pass::Builder;

/// How far a chain of `inlinedAt` is followed. In a damaged module it can be a cycle.
const MAX_CHAIN_LENGTH: usize = 1024;

/// Maps the callee's locations to those of one inlined copy.
pub(super) struct Locations {
    /// The location of the call.
    call: Option<Md>,
    /// Whether the caller has debug information, so that every location must lead to it.
    has_subprogram: bool,
    locations: FxHashMap<Md, Md>,
    loops: FxHashMap<Md, Md>,
}

impl Locations {
    pub fn new(b: &mut Builder<'_, '_>, call: Inst) -> Self {
        let attachments = &b.module[b.body.function].attachments;
        let has_subprogram = attachments.iter().any(|(kind, _)| &**kind == "dbg");
        let location = b.body[call].origin.location.expand();
        Self {
            // A distinct node tells two calls on one line apart.
            call: location.map(|location| distinct_copy(&mut b.module.metadata, location)),
            has_subprogram,
            locations: FxHashMap::default(),
            loops: FxHashMap::default(),
        }
    }

    /// The location for the copy of an instruction that had `location`.
    pub fn inlined(&mut self, metadata: &mut Metadata<'_>, location: Option<Md>) -> Option<Md> {
        let Some(call) = self.call else {
            return if self.has_subprogram { None } else { location };
        };

        // The callee may hold inlined code itself, so the call goes at the end of a chain.
        let mut chain = Vec::new();
        let mut outer = call;
        let mut next = location;
        while let Some(link) = next
            && chain.len() < MAX_CHAIN_LENGTH
        {
            if let Some(&copy) = self.locations.get(&link) {
                outer = copy;
                break;
            }
            chain.push(link);
            next = metadata.field_node(link, "inlinedAt");
        }

        for link in chain.into_iter().rev() {
            let mut data = metadata[link].clone();
            if let MdData::Special { fields, .. } = &mut data {
                fields.retain(|&(key, _)| key != "inlinedAt");
                fields.push(("inlinedAt", Field::Node(outer)));
            }
            outer = metadata.add(data);
            self.locations.insert(link, outer);
        }
        Some(outer)
    }

    /// A copy of an `!llvm.loop` node, which refers to itself and to the loop's place in the
    /// source.
    pub fn inlined_loop(&mut self, metadata: &mut Metadata<'_>, node: Md) -> Md {
        if let Some(&copy) = self.loops.get(&node) {
            return copy;
        }
        let copy = metadata.add(MdData::Null);
        let originals = metadata.items(node).to_vec();
        let mut items = Vec::new();
        for item in originals {
            if item == node {
                items.push(copy);
            } else if let MdData::Special { kind: "DILocation", .. } = metadata[item] {
                if let Some(location) = self.inlined(metadata, Some(item)) {
                    items.push(location);
                }
            } else {
                items.push(item);
            }
        }
        metadata[copy] = MdData::Tuple { distinct: true, items };
        self.loops.insert(node, copy);
        copy
    }
}

fn distinct_copy(metadata: &mut Metadata<'_>, node: Md) -> Md {
    let mut data = metadata[node].clone();
    if let MdData::Special { distinct, .. } = &mut data {
        *distinct = true;
    }
    metadata.add(data)
}
