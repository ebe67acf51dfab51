//! The module's resources, while their registers and properties are still being worked out.

use std::fmt;
use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::ir::{Global, Inst, Origin, Type, escape};
use crate::resource::{Properties, Range, Resource, Resources};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct EntryId(u32);
entity_impl!(EntryId);

/// The calls of one function that give handles, each with the resource that it is for.
pub(super) type HandleCalls = FxHashMap<Inst, EntryId>;

/// A resource, or what one call takes from a descriptor heap.
pub(super) struct Entry {
    pub name: Vec<u8>,
    pub id: u32,
    /// `None` for a descriptor heap.
    pub range: Option<Range>,
    /// Set while the range only has its length, and is still to be given its registers.
    pub implicit_order: Option<u32>,
    pub properties: Properties,
    pub has_wide_atomics: bool,
    pub handle_type: Option<Type>,
    pub source: Source,
    /// The first call that makes a handle for it.
    pub first_call: Option<(Global, Origin)>,
    /// What is added to its counter, once an op does that.
    pub counter_step: Option<i64>,
    /// Whether an op has used it as a sampler that does not compare.
    pub is_sampled_plainly: bool,
}

/// Where an entry's properties come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// A record in the input's metadata. It lacks some details, such as alignment.
    Record,
    /// A handle's type. Clang's types do not say whether a sampler compares.
    HandleType,
    /// The input's own annotation of a handle, or a type that says as much.
    Annotation,
}

impl Entry {
    pub fn new(source: Source, range: Option<Range>, properties: Properties) -> Self {
        Self {
            name: Vec::new(),
            id: 0,
            range,
            implicit_order: None,
            properties,
            has_wide_atomics: false,
            handle_type: None,
            source,
            first_call: None,
            counter_step: None,
            is_sampled_plainly: false,
        }
    }

    fn to_resource(&self) -> Option<Resource> {
        Some(Resource {
            name: self.name.clone(),
            id: self.id,
            range: self.range?,
            properties: self.properties,
            has_wide_atomics: self.has_wide_atomics,
            handle_type: self.handle_type,
        })
    }
}

/// Names it for a message.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_resource() {
            None => f.write_str("this resource from a descriptor heap"),
            Some(resource) if self.implicit_order.is_none() => resource.fmt(f),
            Some(_) if self.name.is_empty() => f.write_str("an unnamed resource"),
            Some(_) => write!(f, "`{}`", escape(&self.name)),
        }
    }
}

#[derive(Default)]
pub(super) struct Catalog {
    entries: PrimaryMap<EntryId, Entry>,
    /// The first entry with each explicit range, by [`Range::fields`].
    by_range: FxHashMap<[u32; 4], EntryId>,
}

impl Catalog {
    pub fn add(&mut self, entry: Entry) -> EntryId {
        let explicit_range = entry.range.filter(|_| entry.implicit_order.is_none());
        let id = self.entries.push(entry);
        if let Some(range) = explicit_range {
            self.by_range.entry(range.fields()).or_insert(id);
        }
        id
    }

    pub fn with_range(&self, range: Range) -> Option<EntryId> {
        self.by_range.get(&range.fields()).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (EntryId, &Entry)> {
        self.entries.iter()
    }

    /// Drops the range of each entry that no call makes a handle for, so that it is not listed.
    pub fn forget_unused(&mut self) {
        for entry in self.entries.values_mut().filter(|entry| entry.first_call.is_none()) {
            entry.range = None;
        }
    }

    pub fn into_resources(self) -> Resources {
        Resources::new(self.entries.values().filter_map(Entry::to_resource).collect())
    }
}

impl Index<EntryId> for Catalog {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.entries[id]
    }
}

impl IndexMut<EntryId> for Catalog {
    fn index_mut(&mut self, id: EntryId) -> &mut Entry {
        &mut self.entries[id]
    }
}
