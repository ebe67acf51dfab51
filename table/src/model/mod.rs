//! The resolved table: what `ops.toml` and `builtins.toml` say, with every name looked up and
//! every default filled in.
//!
//! A [`Table`] has three main lists:
//!
//! - An [`Op`] is an operation of DXIL, such as `FMax`. Its signature may have type variables,
//!   and one choice of types for them is an *overload*.
//! - A [`Rule`] says how a call of an LLVM intrinsic, such as `llvm.maxnum`, becomes ops. An
//!   intrinsic can have several rules for different types, which are called its *forms*.
//! - A [`Builtin`] is a function that a front end offers in source code. Rules lower it too.
//!
//! There are three kinds of type. A [`Type`] stands in a signature and may mention variables. A
//! [`Ty`] is the concrete type of a value in IR. A [`crate::Type`] is a type of HLSL, with a sign.
//!
//! Lists and texts are `Cow`s, so a generated `static` and a table loaded at run time are the
//! same type and take the same path.

mod attribute;
mod builtin;
mod condition;
pub mod generated;
mod meaning;
mod native;
mod op;
mod operator;
mod policy;
mod resource;
mod resource_set;
mod role;
mod rule;
mod semantic;
mod types;
mod upgrade;

use alloc::borrow::Cow;
use core::fmt;

pub use attribute::*;
pub use builtin::*;
pub use condition::*;
pub use meaning::*;
pub use native::*;
pub use op::*;
pub use operator::*;
pub use policy::*;
pub use resource::*;
pub use resource_set::*;
pub use role::*;
pub use rule::*;
pub use semantic::*;
pub use types::*;

pub use crate::text::joined;
use crate::{Version, keywords};

pub type Text = Cow<'static, str>;
pub type List<T> = Cow<'static, [T]>;

/// Checked tables, resolved into one: ops, lowering rules and builtins.
///
/// `dxtab-runtime` has the built-in one, and `dxtab-codegen` loads others.
#[derive(Clone, Default, PartialEq)]
pub struct Table {
    /// The target that the tables describe, if it is not DXIL.
    #[doc(hidden)]
    pub architecture: Option<Text>,
    /// The newest version that the tables declare, if they do.
    #[doc(hidden)]
    pub declared_version: Option<Version>,
    /// In order of opcode.
    #[doc(hidden)]
    pub ops: List<Op>,
    /// In order of opcode.
    #[doc(hidden)]
    pub reserved: List<Reserved>,
    #[doc(hidden)]
    pub enums: List<Enum>,
    #[doc(hidden)]
    pub structs: List<Struct>,
    /// In order of number.
    #[doc(hidden)]
    pub resource_kinds: List<ResourceKindFacts>,
    #[doc(hidden)]
    pub resource_sets: List<ResourceSet>,
    #[doc(hidden)]
    pub handle_types: List<HandleType>,
    /// In order of kind.
    #[doc(hidden)]
    pub semantics: List<Semantic>,
    #[doc(hidden)]
    pub natives: List<NativeFacts>,
    #[doc(hidden)]
    pub requirements: List<Requirement>,
    #[doc(hidden)]
    pub shader_flags: List<ShaderFlagFacts>,
    /// In order of intrinsic name, so the forms of one intrinsic are together.
    #[doc(hidden)]
    pub rules: List<Rule>,
    /// In order of name.
    #[doc(hidden)]
    pub builtins: List<Builtin>,
    #[doc(hidden)]
    pub policies: List<Policy>,
    #[doc(hidden)]
    pub meanings: Meanings,
}

/// Shows only the sizes, since the whole table would fill megabytes.
impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("ops", &self.ops.len())
            .field("rules", &self.rules.len())
            .field("builtins", &self.builtins.len())
            .finish_non_exhaustive()
    }
}

macro_rules! ids {
    ($($id:ident => $list:ident: $item:ty,)*) => {$(
        #[doc = concat!("An index into `Table::", stringify!($list), "`.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        #[doc(hidden)]
        impl core::ops::Index<$id> for Table {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }
    )*};
}

ids! {
    OpId => ops: Op,
    EnumId => enums: Enum,
    StructId => structs: Struct,
    RequirementId => requirements: Requirement,
    ResourceSetId => resource_sets: ResourceSet,
}

#[doc(hidden)]
impl Table {
    pub fn architecture(&self) -> &str {
        self.architecture.as_deref().unwrap_or("dxil")
    }

    pub fn is_dxil(&self) -> bool {
        self.architecture.is_none()
    }

    /// What the names of the target's functions, types and builtins have where DXIL's have `dx`.
    pub fn namespace(&self) -> &str {
        self.architecture.as_deref().unwrap_or("dx")
    }

    /// The newest version that entries and triples may name.
    pub fn newest_version(&self) -> Version {
        self.declared_version.map_or(Version::NEWEST, |declared| declared.max(Version::NEWEST))
    }

    /// Every version that the table knows, oldest first.
    pub fn versions(&self) -> impl DoubleEndedIterator<Item = Version> + Clone + use<> {
        Version::up_to(self.newest_version())
    }

    /// The last of `versions` that the table knows.
    pub fn last_of(&self, versions: Versions) -> Version {
        self.versions().rfind(|&version| versions.contains(version)).unwrap_or(versions.since)
    }

    pub fn op_id(&self, opcode: u32) -> Option<OpId> {
        // Passes ask this for every call, and the commonest ops come before the first gap.
        if self.ops.get(opcode as usize).is_some_and(|op| op.opcode == opcode) {
            return Some(OpId(opcode));
        }
        let index = self.ops.binary_search_by_key(&opcode, |op| op.opcode).ok()?;
        Some(OpId(index as u32))
    }

    pub fn op(&self, opcode: u32) -> Option<&Op> {
        self.op_id(opcode).map(|id| &self[id])
    }

    pub fn enum_named(&self, name: &str) -> Option<&Enum> {
        self.enums.iter().find(|known| known.name == name)
    }

    pub fn builtin(&self, name: &str) -> Option<&Builtin> {
        let index = self.builtins.binary_search_by(|builtin| (*builtin.name).cmp(name)).ok()?;
        Some(&self.builtins[index])
    }

    /// The forms of an intrinsic, named without `llvm.` and without type suffixes.
    pub fn rules_named(&self, intrinsic: &str) -> &[Rule] {
        let start = self.rules.partition_point(|rule| &*rule.intrinsic < intrinsic);
        let count = self.rules[start..].partition_point(|rule| rule.intrinsic == intrinsic);
        &self.rules[start..start + count]
    }

    /// The forms of the intrinsic that a function such as `llvm.dx.fdot.v4f32` is an overload of.
    pub fn rules_for_function(&self, function: &str) -> &[Rule] {
        let Some(name) = function.strip_prefix("llvm.") else { return &[] };
        let rules = self.rules_named(name);
        if !rules.is_empty() {
            return rules;
        }
        for (dot, _) in name.rmatch_indices('.') {
            // Only a type may follow the name: `llvm.log.base` is not an overload of `llvm.log`.
            if starts_with_mangled_type(&name[dot + 1..]) {
                let rules = self.rules_named(&name[..dot]);
                if !rules.is_empty() {
                    return rules;
                }
            }
        }
        &[]
    }
}

/// Whether `suffix` starts the way LLVM spells a type in an intrinsic's name.
fn starts_with_mangled_type(suffix: &str) -> bool {
    const BEFORE_NUMBER: [&str; 8] = ["i", "f", "bf", "ppcf", "v", "nxv", "p", "a"];
    const BEFORE_NAME: [&str; 4] = ["s_", "sl_", "tdx.", "tspirv."];
    let has_number = BEFORE_NUMBER
        .iter()
        .filter_map(|prefix| suffix.strip_prefix(prefix))
        .any(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
    has_number || BEFORE_NAME.iter().any(|prefix| suffix.starts_with(prefix))
}

/// A fact that changes with the version. Each entry holds until the next; they are in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline<T: Clone + 'static>(pub List<(Version, T)>);

impl<T: Copy + Default> Timeline<T> {
    /// The fact at `version`; the default before the first entry.
    pub fn at(&self, version: Version) -> T {
        match self.iter().rfind(|&(since, _)| since <= version) {
            Some((_, fact)) => fact,
            None => T::default(),
        }
    }

    /// A fact that never changes.
    pub fn always(fact: T) -> Self {
        Self(alloc::vec![(Version::FIRST, fact)].into())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Version, T)> + Clone {
        self.0.iter().copied()
    }
}

/// The versions in which an op or a rule exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    pub since: Version,
    /// The first version without it.
    pub before: Option<Version>,
}

impl Versions {
    pub const ALL: Self = Self::since(Version::FIRST);

    pub const fn since(since: Version) -> Self {
        Self { since, before: None }
    }

    pub fn contains(self, version: Version) -> bool {
        self.since <= version && self.before.is_none_or(|end| version < end)
    }

    /// Oldest first. Without an end, this goes on to the last version that a table could declare.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Version> + Clone {
        Version::possible().filter(move |&version| self.contains(version))
    }
}
