//! Metadata, parsed as far as its references. Only nodes that something reaches are printed,
//! so a node is removed by dropping the references to it.

use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Text, Type, Value, unescape};

/// How many scopes or inlined calls are followed, since a damaged module can have a cycle of them.
const LONGEST_CHAIN: usize = 64;

/// A node, string or wrapped constant. These are not interned.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Md(u32);
entity_impl!(Md, "md");

/// `!tbaa !7` on an instruction or global: the kind without its `!`, and the node.
pub(crate) type Attachment = (Box<str>, Md);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum MdData<'a> {
    Null,
    String(Text<'a>),
    /// A constant. The address of a removed global prints as `null`.
    Value(Value),
    Tuple {
        distinct: bool,
        items: Vec<Md>,
    },
    /// `!DILocation(line: 3, scope: !7)`. A field without a key has an empty one.
    Special {
        distinct: bool,
        kind: &'a str,
        fields: Vec<(&'a str, Field<'a>)>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Field<'a> {
    Node(Md),
    /// Anything else, as written; a string has its quotes.
    Text(Text<'a>),
}

/// A place in the shader that the module was compiled from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ShaderPosition {
    pub file: String,
    pub line: u32,
    /// 0 if unknown.
    pub column: u32,
}

/// The metadata of a module. Index it with an [`Md`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Metadata<'a> {
    nodes: PrimaryMap<Md, MdData<'a>>,
    /// `!dx.valver = !{!1}`, by the name without its `!`.
    pub named: IndexMap<Text<'a>, Vec<Md>, FxBuildHasher>,
    /// The `T` of each constant that was written with the type `T*`.
    pub pointees: FxHashMap<Md, Type>,
}

impl<'a> Metadata<'a> {
    pub fn add(&mut self, data: MdData<'a>) -> Md {
        self.nodes.push(data)
    }

    pub fn tuple(&mut self, items: Vec<Md>) -> Md {
        self.add(MdData::Tuple { distinct: false, items })
    }

    pub fn all(&self) -> impl Iterator<Item = Md> + use<> {
        self.nodes.keys()
    }

    /// The nodes of a named list; none if there is no such list.
    pub fn list(&self, name: &str) -> &[Md] {
        self.named.get(name).map_or(&[], Vec::as_slice)
    }

    /// The items of a tuple; none for anything else.
    pub fn items(&self, node: Md) -> &[Md] {
        if let MdData::Tuple { items, .. } = &self[node] { items } else { &[] }
    }

    pub fn as_str(&self, node: Md) -> Option<&str> {
        if let MdData::String(text) = &self[node] { Some(text) } else { None }
    }

    pub fn as_value(&self, node: Md) -> Option<Value> {
        if let MdData::Value(value) = self[node] { Some(value) } else { None }
    }

    /// The value of an entry of `!llvm.module.flags`.
    pub fn module_flag(&self, name: &str) -> Option<Md> {
        self.list("llvm.module.flags").iter().find_map(|&flag| match *self.items(flag) {
            [_, key, value] if self.as_str(key) == Some(name) => Some(value),
            _ => None,
        })
    }

    pub fn field(&self, node: Md, key: &str) -> Option<&Field<'a>> {
        let MdData::Special { fields, .. } = &self[node] else { return None };
        fields.iter().find(|(name, _)| *name == key).map(|(_, field)| field)
    }

    pub fn field_node(&self, node: Md, key: &str) -> Option<Md> {
        if let &Field::Node(node) = self.field(node, key)? { Some(node) } else { None }
    }

    pub fn field_text(&self, node: Md, key: &str) -> Option<&str> {
        if let Field::Text(text) = self.field(node, key)? { Some(text) } else { None }
    }

    /// Where a `DILocation`, `DISubprogram` or variable points. For code that was inlined from
    /// HLSL's library, that is the user's call.
    pub fn position(&self, node: Md) -> Option<ShaderPosition> {
        let calls = std::iter::successors(Some(node), |&inner| self.field_node(inner, "inlinedAt"));
        let mut positions = calls.take(LONGEST_CHAIN).filter_map(|call| self.own_position(call));
        let is_users = |at: &ShaderPosition| at.file.rsplit(['/', '\\']).next() != Some("hlsl.h");
        positions.find(is_users).or_else(|| self.own_position(node))
    }

    fn own_position(&self, node: Md) -> Option<ShaderPosition> {
        let number = |key| self.field_text(node, key)?.parse().ok();
        let scopes = std::iter::successors(Some(node), |&inner| self.field_node(inner, "scope"));
        let file = scopes.take(LONGEST_CHAIN).find_map(|scope| self.field_node(scope, "file"))?;
        let name = unescape(self.field_text(file, "filename")?.trim_matches('"'));
        Some(ShaderPosition {
            file: String::from_utf8_lossy(&name).into_owned(),
            line: number("line").filter(|&line| line > 0)?,
            column: number("column").unwrap_or(0),
        })
    }
}

impl<'a> Index<Md> for Metadata<'a> {
    type Output = MdData<'a>;

    fn index(&self, node: Md) -> &MdData<'a> {
        &self.nodes[node]
    }
}

impl IndexMut<Md> for Metadata<'_> {
    fn index_mut(&mut self, node: Md) -> &mut Self::Output {
        &mut self.nodes[node]
    }
}
