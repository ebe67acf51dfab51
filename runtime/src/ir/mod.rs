//! LLVM IR in memory. The parser and the builder make it, the passes change it, and the printer
//! and the DXIL writer read it.
//!
//! # The parts
//!
//! A [`Module`] owns what its functions share: globals, types, constants, attributes and
//! metadata. The code of one function is a [`Body`], a list of basic blocks of instructions in
//! SSA form.
//!
//! Nothing in the IR points at anything else. Each thing lives in an arena and is named by a
//! 32-bit *handle*, which is `Copy` and means something only together with its owner:
//!
//! | Handle | Names | Look it up with |
//! |---|---|---|
//! | [`Global`] | a variable, function or alias | `module[global]` |
//! | [`Type`] | a type | `module.types[ty]` |
//! | [`Const`] | a constant, or the address of a global | `module.constants.data(constant)` |
//! | [`Attrs`] | a list of attributes | `module.attributes[attrs]` |
//! | [`Md`] | a metadata node, string or constant | `module.metadata[node]` |
//! | [`Block`] | a basic block | `body.block_insts(block)` |
//! | [`Inst`] | an instruction, and so its result | `body[inst]` |
//!
//! Types, constants and attribute lists are interned, so comparing their handles compares them.
//! Names and strings borrow from the source text, which is the lifetime in `Module<'a>`.
//!
//! (Direct3D also calls a reference to a resource a handle. Outside this module, the word has that
//! meaning.)
//!
//! # Instructions
//!
//! An instruction is an [`InstData`] and one flat list of operands. An operand is a [`Value`]: an
//! instruction's result, a constant, a parameter, a block or a metadata node. [`Op`] gives the
//! order of each operation's operands.
//!
//! | Text | `op` | `ty` | Operands |
//! |---|---|---|---|
//! | `%y = add i32 %x, 1` | `Binary(Add)` | `i32` | `%x`, `1` |
//! | `%s = call float @f(float %a)` | `Call { callee: @f, .. }` | `float` | `%a` |
//! | `%p = phi i32 [ 0, %a ], [ %y, %b ]` | `Phi` | `i32` | `0`, `%a`, `%y`, `%b` |
//! | `br i1 %c, label %a, label %b` | `Br` | `void` | `%c`, `%a`, `%b` |
//!
//! Each instruction also has an [`Origin`], its place in the input, at which diagnostics point.
//!
//! # Changing code
//!
//! A pass takes one body out of the module at a time, so that it can change both, and inserts
//! instructions through a [`Cursor`]. This one turns each `fneg x` into `fsub -0.0, x`:
//!
//! ```text
//! module.edit_bodies(|module, body| {
//!     for inst in body.insts().collect::<Vec<_>>() {
//!         if body[inst].op == Op::FNeg {
//!             let x = body.operand(inst, 0);
//!             let zero = module.float(body[inst].ty, -0.0);
//!             let difference = Cursor::before(module, body, inst).binary(BinaryOp::FSub, zero, x);
//!             body.replace(inst, difference);
//!         }
//!     }
//! });
//! ```
//!
//! A cursor folds constants as it goes, so what it returns is not always a new instruction.
//!
//! # No use lists
//!
//! Unlike in LLVM, a value does not know its uses. [`Body::replace`] therefore does not visit
//! them: it turns the old instruction into an alias of the new value, [`Op::Replaced`], and every
//! read of an operand follows aliases. Two things follow for a pass:
//!
//! - A `Value` that it kept in a variable or a map may since have been replaced.
//!   [`Body::resolve`] gives the current one.
//! - To find the users of a value, it walks the body once and builds its own map.
//!
//! Putting a body back into its module rewrites all operands, so a body that is in a module has no
//! aliases left to follow.
//!
//! # What holds
//!
//! [`verify()`] checks operand types, phis and dominance. It runs on the input, and in debug
//! builds after each pass, so a pass may assume valid SSA and must leave it.
//!
//! Analyses such as [`Cfg`] and [`Dominators`] describe a body as it was when they were computed.
//! Nothing updates them.
//!
//! Only types, constants and metadata are walked by recursion, and the parser limits their depth.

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
pub(crate) use constant::{ConstData, Constants, double_from_float, exact_decimal};
pub(crate) use cursor::Cursor;
pub(crate) use dxtab_table::eval::integer::{sign_extend, truncate};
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
