//! LLVM IR in memory: arenas, small typed handles, and interned types and constants.
//!
//! A [`Module`] owns what functions share. A pass takes one [`Body`] out of it at a time
//! ([`Module::edit_bodies`]) and changes it through a [`Cursor`]. There are no use lists:
//! [`Body::replace`] leaves a forwarding note, which every later read of an operand follows.

mod attributes;
mod body;
mod cfg;
mod constant;
mod cursor;
mod fold;
mod instruction;
mod layout;
mod metadata;
mod module;
mod node;
mod parse;
mod post_dominators;
mod print;
mod text;
mod types;
mod value;
mod verify;

pub(crate) use attributes::{
    Attribute, AttributeValue, Attributes, Attrs, CallSite, CallSiteData, SignatureAttrs,
};
pub(crate) use body::{Body, Operands, Position};
pub(crate) use cfg::{Cfg, Dominators};
pub(crate) use constant::{
    ConstData, Constants, double_from_float, exact_decimal, sign_extend, truncate,
};
pub(crate) use cursor::Cursor;
pub(crate) use dxtab_table::model::{BinaryOp, CastOp, FloatPredicate, IntPredicate};
pub(crate) use instruction::{
    Access, Align, AtomicOp, DebugKind, Flags, InstData, Op, Ordering, Origin,
};
pub(crate) use layout::DataLayout;
pub(crate) use metadata::{Attachment, Field, Md, MdData, Metadata};
pub(crate) use module::{Global, GlobalData, GlobalKind, Linkage, Module};
pub(crate) use node::Node;
pub(crate) use parse::parse;
pub(crate) use post_dominators::PostDominators;
pub(crate) use print::print;
pub(crate) use text::{Span, Text, escape, unescape};
pub(crate) use types::{FloatKind, Type, TypeData, Types};
pub(crate) use value::{Block, Const, Inst, Value, ValueKind};
pub(crate) use verify::{VerifyError, verify, verify_body};
