//! What Direct3D's reflection tells an application about the data in resources: the variables of a
//! cbuffer, and the element of a structured buffer.
//!
//! No shader needs this to run. It comes from DXIL's type annotations, or from the types in
//! clang's handles, which name a cbuffer's variables but not the members of structs. LLVM output
//! carries it in lists of its own.

mod annotations;
mod handle_types;
mod lists;
mod model;

pub(crate) use annotations::{LIST as ANNOTATIONS, annotation_kind, field_tag};
pub(crate) use model::{DataType, Member, Reflection, StructId};
