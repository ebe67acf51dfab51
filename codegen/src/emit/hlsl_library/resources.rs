//! Writes the objects that are resources, with what clang needs to bind them to registers.
//!
//! Clang parses the whole header for every shader, and most methods belong to several objects. So
//! similar resources form a family, which is one class template with each method written once:
//!
//! ```hlsl
//! struct __Texture2D { enum { KIND = 2, COORDINATES = 2, ... }; };
//! struct __Texture3D { enum { KIND = 4, COORDINATES = 3, ... }; };
//!
//! template <class Object> struct __Family4 {
//!   template <class T = float4> struct Resource {
//!     T Sample(...);
//!     __attribute__((enable_if(__is_same(Object, __Texture2D), "..."))) Four Gather(...);
//!   };
//! };
//! ```
//!
//! Clang has types named `Texture2D` and so on, which cannot be redefined, so each object's name is
//! a macro. For a texture it names `Resource` through a derived class. C++ takes such a name both
//! as a type and as a template, so `Texture2D` and `Texture2D<float>` both work.

use dxtab_table::Table;
use dxtab_table::model::{Contents, RegisterClass, ResourceFacts, ResourceKindFacts};
use serde::Serialize;

use super::function::{self, Owner};
use super::{documented, indented};
use crate::emit::c_text::{self, Template, comment, template};
use crate::library::{Function, Object};

const TEMPLATES: &[Template] = &[template!("hlsl/resources.h")];

/// An object that is a resource.
#[derive(Clone, Copy)]
pub(super) struct Resource<'l> {
    object: &'l Object,
    facts: ResourceFacts,
    kind: &'l ResourceKindFacts,
}

/// What all resources of a family have in common.
#[derive(Clone, Copy, PartialEq)]
struct Traits {
    class: RegisterClass,
    contents: Contents,
    is_multisampled: bool,
    has_offsets: bool,
}

pub(super) struct Family<'l> {
    traits: Traits,
    resources: Vec<Resource<'l>>,
}

/// What `resources.h` is given.
#[derive(Serialize)]
struct FamilyText {
    name: String,
    objects: Vec<ObjectText>,
    /// The template parameters that a shader writes after the resource's name.
    parameters: &'static str,
    element: &'static str,
    is_signed: &'static str,
    /// The number of samples, or the type of feedback.
    samples: &'static str,
    /// The attributes of the handle.
    attributes: String,
    has_texels: bool,
    has_coordinates: bool,
    subscripts: Vec<SubscriptText>,
    methods: Vec<String>,
}

#[derive(Serialize)]
struct ObjectText {
    name: String,
    doc: String,
    constants: String,
}

/// A method such as `mips[][]`. The first `[]` yields a struct that holds the first operand, and
/// the `[]` of that struct has the method's body.
#[derive(Serialize)]
struct SubscriptText {
    member: String,
    operand: String,
    operand_type: String,
    method: String,
}

impl<'l> Resource<'l> {
    pub fn new(table: &'l Table, object: &'l Object) -> Option<Self> {
        let facts = object.resource?;
        Some(Self { object, facts, kind: table.resource_kind(facts.kind)? })
    }

    fn traits(self) -> Traits {
        Traits {
            class: self.facts.class,
            contents: self.kind.contents,
            is_multisampled: self.kind.multisampled,
            has_offsets: self.kind.offsets > 0,
        }
    }

    fn text(self) -> ObjectText {
        let ResourceKindFacts { number, coordinates, offsets, gradients, .. } = self.kind;
        let is_ordered = u8::from(self.facts.rasterizer_ordered);
        ObjectText {
            name: self.object.name.clone(),
            doc: comment(&self.object.doc),
            constants: format!(
                "KIND = {number}, IS_ORDERED = {is_ordered}, COORDINATES = {coordinates}, \
                 OFFSETS = {offsets}, GRADIENTS = {gradients}"
            ),
        }
    }
}

impl<'l> Family<'l> {
    pub fn new(first: Resource<'l>) -> Self {
        Self { traits: first.traits(), resources: vec![first] }
    }

    pub fn fits(&self, resource: Resource<'_>) -> bool {
        resource.traits() == self.traits
    }

    pub fn add(&mut self, resource: Resource<'l>) {
        self.resources.push(resource);
    }

    /// `number` tells this family from the others.
    pub fn definition(&self, number: usize) -> String {
        let Traits { class, contents, is_multisampled, .. } = self.traits;
        let (parameters, samples) = match contents {
            Contents::Typed if is_multisampled => ("class T = float4, int SAMPLES = 0", "SAMPLES"),
            Contents::Typed => ("class T = float4", "0"),
            Contents::Feedback => ("int TYPE", "TYPE"),
            _ => ("", "0"),
        };
        let (element, is_signed) = match contents {
            Contents::Typed => ("T", "(__is_integral(Elem<T>) && __is_signed(Elem<T>))"),
            _ => ("uint", "0"),
        };
        let mut attributes = format!("[[hlsl::resource_class({})]]", class.name());
        if class != RegisterClass::Sampler {
            attributes += " [[hlsl::dimension(\"2D\")]]";
        }

        let mut subscripts = Vec::new();
        let mut methods = Vec::new();
        for method in self.methods() {
            match method.subscripted_member() {
                Some(member) => subscripts.push(self.subscript(member, method)),
                None => methods.push(indented(&self.method(method, method), 4)),
            }
        }
        let text = FamilyText {
            name: format!("__Family{number}"),
            objects: self.resources.iter().map(|resource| resource.text()).collect(),
            parameters,
            element,
            is_signed,
            samples,
            attributes,
            has_texels: contents == Contents::Typed,
            has_coordinates: matches!(contents, Contents::Typed | Contents::Feedback),
            subscripts,
            methods,
        };
        c_text::render(TEMPLATES, &text)
    }

    /// Each method that some resource of the family has, once.
    fn methods(&self) -> Vec<&'l Function> {
        let mut methods = Vec::new();
        for method in self.resources.iter().flat_map(|resource| &resource.object.methods) {
            if !methods.contains(&method) {
                methods.push(method);
            }
        }
        methods
    }

    /// Writes `method` so that it exists only for the resources that have `entry`.
    fn method(&self, method: &Function, entry: &Function) -> String {
        let mut tests = Vec::new();
        for Resource { object, .. } in &self.resources {
            if object.methods.contains(entry) {
                tests.push(format!("__is_same(Object, __{})", object.name));
            }
        }
        let is_shared = tests.len() == self.resources.len();
        let owner = Owner {
            is_const: true,
            has_offsets: self.traits.has_offsets,
            condition: if is_shared { None } else { Some(tests.join(" || ")) },
        };
        documented(&entry.doc, &function::method(method, &owner))
    }

    fn subscript(&self, member: &str, entry: &Function) -> SubscriptText {
        let first = &entry.params[0];
        let operator = Function {
            name: "operator[]".into(),
            params: entry.params[1..].to_vec(),
            ..entry.clone()
        };
        SubscriptText {
            member: member.into(),
            operand: first.name.clone(),
            operand_type: first.ty.clone(),
            method: indented(&self.method(&operator, entry), 6),
        }
    }
}
