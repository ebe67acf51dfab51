//! The signatures of an entry point: the inputs and outputs through which stages are connected.
//!
//! A signature is a grid of 32 rows and 4 columns. Each variable with a semantic is an
//! [`Element`], which takes a rectangle in it. Code names an element by its index in its list.
//!
//! ```text
//! float4 position : SV_Position    row 0   x y z w
//! float2 uv       : TEXCOORD0      row 1   x y
//! float  fog      : FOG            row 1       z
//! ```
//!
//! A shader's signatures go through these steps: [`read`] takes the elements from metadata,
//! [`complete`] checks and packs them, [`access`] checks each call that uses one, and
//! [`dependencies`] finds which outputs depend on which inputs.
//!
//! What a semantic means at each place comes from the table's `[semantic.*]` entries.

pub(crate) mod access;
mod check;
pub(crate) mod dependencies;
mod element;
mod packing;
pub(crate) mod read;

pub(crate) use check::complete;
pub(crate) use element::{Element, SignatureKind, Signatures};
