//! A resource, and the list of a module's resources.

use std::fmt;

use super::{Properties, Range};
use crate::enums::ResourceClass;
use crate::ir::{Type, escape};

/// A resource, or an array of them, that is bound to registers.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    /// Empty if the module gives none.
    pub name: Vec<u8>,
    /// Its place among the resources of its class.
    pub id: u32,
    pub range: Range,
    pub properties: Properties,
    pub has_wide_atomics: bool,
    /// The `target(...)` type of its handle, if clang's intrinsics made that.
    pub handle_type: Option<Type>,
}

/// Names the resource for a message: "`Out` at u1 in space 2".
impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() {
            write!(f, "the resource at {}", self.range)
        } else {
            write!(f, "`{}` at {}", escape(&self.name), self.range)
        }
    }
}

/// The resources of a module, in order of class, space and register. No two overlap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resources(Vec<Resource>);

impl Resources {
    /// Takes resources that have their ids.
    pub fn new(mut list: Vec<Resource>) -> Self {
        list.sort_by_key(|resource| resource.range.start());
        Self(list)
    }

    pub fn all(&self) -> &[Resource] {
        &self.0
    }

    /// The resources of one class, in the order of their ids.
    pub fn of_class(&self, class: ResourceClass) -> &[Resource] {
        let start = self.0.partition_point(|resource| resource.range.class < class);
        let end = self.0.partition_point(|resource| resource.range.class <= class);
        &self.0[start..end]
    }

    pub fn with_id(&self, class: ResourceClass, id: u32) -> Option<&Resource> {
        self.of_class(class).get(id as usize)
    }

    /// The resource that starts where `range` does.
    pub fn at(&self, range: Range) -> Option<&Resource> {
        let found = self.0.binary_search_by_key(&range.start(), |resource| resource.range.start());
        found.ok().map(|index| &self.0[index])
    }
}
