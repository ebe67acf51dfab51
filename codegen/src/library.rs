//! HLSL's library as the tables describe it. Only the generator needs this, so it is no part of
//! the `Table`.

use std::collections::BTreeSet;

use dxtab_table::model::ResourceFacts;
use dxtab_table::{Element, StageSet, Version};

#[derive(Clone, Debug, Default)]
pub struct Library {
    /// In an order in which each comes after what it may use.
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Declaration { doc: String, text: String },
    Function(Function),
    Object(Object),
}

/// One form of a function or a method.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: String,
    pub doc: String,
    /// The signature as the table spells it.
    pub sig: String,
    /// Template parameters that the entry writes itself.
    pub template: Option<String>,
    pub params: Vec<Param>,
    pub result: String,
    /// The element types of `T`, with the one that others convert to first. Empty if `T` is not
    /// the function's own.
    pub elements: Vec<Element>,
    pub body: Body,
    pub since: Version,
    pub stages: StageSet,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    /// In HLSL, without the `Out` or `Ref` around it.
    pub ty: String,
    pub passing: Passing,
    pub default: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    /// A place in groupshared memory or in a resource.
    Ref,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// The builtin of clang's that the function is another name for.
    Alias(String),
    Code(Code),
}

/// HLSL, in which each call of a rule has the name that the header declares for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub statements: String,
    /// The expression that follows the statements.
    pub value: String,
    /// The intrinsics that it calls, without `llvm.`.
    pub intrinsics: BTreeSet<String>,
    /// The builtins of the tables that it calls.
    pub builtins: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub name: String,
    pub doc: String,
    pub resource: Option<ResourceFacts>,
    pub template: Option<String>,
    pub fields: String,
    pub methods: Vec<Function>,
}

impl Library {
    /// Every function, and every method with its object.
    pub fn functions(&self) -> impl Iterator<Item = (Option<&Object>, &Function)> {
        self.items.iter().flat_map(|item| {
            let (object, functions) = match item {
                Item::Declaration { .. } => (None, &[][..]),
                Item::Function(function) => (None, std::slice::from_ref(function)),
                Item::Object(object) => (Some(object), &object.methods[..]),
            };
            functions.iter().map(move |function| (object, function))
        })
    }
}

impl Function {
    /// For a method such as `mips[][]`, the name before the brackets.
    pub fn subscripted_member(&self) -> Option<&str> {
        self.name.strip_suffix("[][]")
    }

    pub fn code(&self) -> Option<&Code> {
        match &self.body {
            Body::Code(code) => Some(code),
            Body::Alias(_) => None,
        }
    }
}

/// Whether a character can be part of a name in HLSL.
pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Whether a type mentions the variable `T`.
pub fn mentions_t(ty: &str) -> bool {
    ty.split(|character| !is_name_character(character)).any(|word| word == "T")
}
