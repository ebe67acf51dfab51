//! Attributes, interned as lists. Their meaning is not modelled: passes ask by name.

use std::ops::Index;

use cranelift_entity::{EntityRef, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Text, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Attribute<'a> {
    pub name: Text<'a>,
    pub value: AttributeValue<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AttributeValue<'a> {
    /// `nounwind`
    None,
    /// `memory(read)` or `align 4`: the text of the arguments.
    Arguments(Text<'a>),
    /// `sret(%struct.S)`
    Type(Type),
    /// `"hlsl.shader"="compute"`; empty if the attribute is a quoted name alone.
    String(Text<'a>),
}

impl<'a> Attribute<'a> {
    pub fn flag(name: &'a str) -> Self {
        Self { name: name.into(), value: AttributeValue::None }
    }

    pub fn with_arguments(name: &'a str, arguments: impl Into<Text<'a>>) -> Self {
        Self { name: name.into(), value: AttributeValue::Arguments(arguments.into()) }
    }

    pub fn string(name: &'a str, value: impl Into<Text<'a>>) -> Self {
        Self { name: name.into(), value: AttributeValue::String(value.into()) }
    }
}

/// An interned list of attributes. The default is the empty list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Attrs(u32);
entity_impl!(Attrs, "attrs");

impl Attrs {
    pub const NONE: Self = Self(0);
}

/// The attributes of a function or of a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SignatureAttrs<'a> {
    /// The calling convention as written, or empty.
    pub convention: &'a str,
    pub function: Attrs,
    pub result: Attrs,
    /// May be shorter than the parameter list.
    pub params: Vec<Attrs>,
}

impl SignatureAttrs<'_> {
    pub fn param(&self, index: usize) -> Attrs {
        self.params.get(index).copied().unwrap_or_default()
    }
}

/// An interned [`CallSiteData`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CallSite(u32);
entity_impl!(CallSite, "site");

impl CallSite {
    /// A call with no marker, attribute or bundle.
    pub const PLAIN: Self = Self(0);
}

/// What a call says besides its callee and operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CallSiteData<'a> {
    /// `tail`, `musttail`, `notail` or empty.
    pub tail: &'a str,
    pub attrs: SignatureAttrs<'a>,
    /// Each operand bundle's tag and number of operands. These follow the arguments.
    pub bundles: Vec<(&'a str, u32)>,
}

/// The attribute lists and call sites of a module. Index it with either handle.
#[derive(Clone, Debug)]
pub(crate) struct Attributes<'a> {
    lists: IndexSet<Box<[Attribute<'a>]>, FxBuildHasher>,
    sites: IndexSet<CallSiteData<'a>, FxBuildHasher>,
}

impl Default for Attributes<'_> {
    fn default() -> Self {
        Self {
            lists: IndexSet::from_iter([Box::default()]),
            sites: IndexSet::from_iter([CallSiteData::default()]),
        }
    }
}

impl<'a> Attributes<'a> {
    pub fn list(&mut self, attributes: &[Attribute<'a>]) -> Attrs {
        match self.lists.get_index_of(attributes) {
            Some(index) => Attrs::new(index),
            None => Attrs::new(self.lists.insert_full(attributes.into()).0),
        }
    }

    pub fn site(&mut self, site: CallSiteData<'a>) -> CallSite {
        CallSite::new(self.sites.insert_full(site).0)
    }

    /// Whether some call has, or once had, an operand bundle with this tag.
    pub fn has_bundle(&self, tag: &str) -> bool {
        self.sites.iter().flat_map(|site| &site.bundles).any(|&(known, _)| known == tag)
    }

    /// Whether the list has this attribute, quoted or not.
    pub fn has(&self, attrs: Attrs, name: &str) -> bool {
        self.get(attrs, name).is_some()
    }

    pub fn get(&self, attrs: Attrs, name: &str) -> Option<&AttributeValue<'a>> {
        self[attrs].iter().find(|attr| attr.name == name).map(|attr| &attr.value)
    }

    /// The value of `"name"="value"`, or the arguments of `name(arguments)`.
    pub fn text(&self, attrs: Attrs, name: &str) -> Option<&str> {
        match self.get(attrs, name)? {
            AttributeValue::Arguments(text) | AttributeValue::String(text) => Some(text),
            _ => None,
        }
    }
}

impl<'a> Index<Attrs> for Attributes<'a> {
    type Output = [Attribute<'a>];

    fn index(&self, attrs: Attrs) -> &Self::Output {
        &self.lists[attrs.index()]
    }
}

impl<'a> Index<CallSite> for Attributes<'a> {
    type Output = CallSiteData<'a>;

    fn index(&self, site: CallSite) -> &Self::Output {
        &self.sites[site.index()]
    }
}
