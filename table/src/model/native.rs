//! Native lowerings: the work that is not a formula, and what the table says about each.

use super::{List, Memory, Scalar, Table, Text, keywords};

keywords! {
    /// The lowerings that the runtime does in Rust.
    Native {
        /// The call is a hint: remove it. A result, if any, is undefined.
        Drop "drop",
        /// The result is the first operand.
        Identity "identity",
        Debug "debug",
        Lifetime "lifetime",
        /// The call yields a token that says which threads run together.
        Convergence "convergence",
        MemCopy "memcpy",
        MemMove "memmove",
        MemSet "memset",
        HandleFromBinding "handle_from_binding",
        HandleFromImplicitBinding "handle_from_implicit_binding",
        HandleFromHeap "handle_from_heap",
        CastHandle "cast_handle",
        NonUniformIndex "non_uniform_index",
        GetPointer "get_pointer",
        GetBasePointer "get_base_pointer",
        GetDimensions "get_dimensions",
        LoadTyped "load_typed",
        StoreTyped "store_typed",
        LoadRaw "load_raw",
        StoreRaw "store_raw",
        LoadCBufferRow "load_cbuffer_row",
        UpdateCounter "update_counter",
    }
}

/// What holds for every intrinsic that has one native lowering.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NativeFacts {
    pub native: Native,
    pub doc: Text,
    /// A call must fit one of these. If there are none, any call does.
    pub signatures: List<NativeSignature>,
    pub memory: Memory,
}

impl NativeFacts {
    /// Whether a call can go if nothing uses its result.
    pub fn is_pure(&self) -> bool {
        matches!(self.memory, Memory::None | Memory::Read)
    }

    /// Whether a function of these types can be lowered. `fits` judges one of the caller's types.
    pub fn accepts<T: Copy>(
        &self,
        result: T,
        params: &[T],
        fits: impl Fn(Expected, T) -> bool,
    ) -> bool {
        let matches = |signature: &NativeSignature| {
            signature.params.len() == params.len()
                && fits(signature.result, result)
                && signature.params.iter().zip(params).all(|(&expected, &ty)| fits(expected, ty))
        };
        self.signatures.is_empty() || self.signatures.iter().any(matches)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NativeSignature {
    /// As the table spells it.
    pub text: Text,
    pub params: List<Expected>,
    pub result: Expected,
}

/// The types that an operand or the result of a native lowering may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Void,
    Scalar(Scalar),
    /// An integer of any width.
    Integer,
    /// A pointer into any address space.
    Pointer,
    /// The `target(...)` type of a handle.
    Resource,
    /// `i32`, or a vector of `i32`.
    Coordinates,
    /// A type that has a size, and no pointer or handle inside.
    Data,
    /// A struct of some data and an `i1`.
    DataAndStatus,
}

#[doc(hidden)]
impl Table {
    pub fn native(&self, native: Native) -> Option<&NativeFacts> {
        self.natives.iter().find(|facts| facts.native == native)
    }
}
