//! The numbers of blocks and records in LLVM 3.7's bitcode, one module for each block.

/// What starts each entry of a block, and the block that holds shared abbreviations.
pub(crate) mod stream {
    pub(crate) const END_BLOCK: u32 = 0;
    pub(crate) const ENTER_BLOCK: u32 = 1;
    pub(crate) const DEFINE_ABBREVIATION: u32 = 2;
    pub(crate) const RECORD: u32 = 3;
    pub(crate) const FIRST_ABBREVIATION: u32 = 4;

    pub(crate) const INFO_BLOCK: u32 = 0;
    pub(crate) const DESCRIBE_BLOCK: u32 = 1;
}

pub(crate) mod module {
    pub(crate) const BLOCK: u32 = 8;
    pub(crate) const VERSION: u32 = 1;
    pub(crate) const TRIPLE: u32 = 2;
    pub(crate) const DATA_LAYOUT: u32 = 3;
    pub(crate) const VARIABLE: u32 = 7;
    pub(crate) const FUNCTION: u32 = 8;
    pub(crate) const ALIAS: u32 = 14;

    pub(crate) const HAS_CONTENT_TYPE: u64 = 2;
}

pub(crate) mod attribute_lists {
    pub(crate) const BLOCK: u32 = 9;
    pub(crate) const ENTRY: u32 = 2;
}

pub(crate) mod attribute_groups {
    pub(crate) const BLOCK: u32 = 10;
    pub(crate) const ENTRY: u32 = 3;

    pub(crate) const FUNCTION_SLOT: u64 = u32::MAX as u64;
    pub(crate) const KNOWN: u64 = 0;
    pub(crate) const KNOWN_WITH_NUMBER: u64 = 1;
    pub(crate) const KEY: u64 = 3;
    pub(crate) const KEY_AND_VALUE: u64 = 4;
}

pub(crate) mod constants {
    pub(crate) const BLOCK: u32 = 11;
    pub(crate) const SET_TYPE: u32 = 1;
    pub(crate) const NULL: u32 = 2;
    pub(crate) const UNDEF: u32 = 3;
    pub(crate) const INTEGER: u32 = 4;
    pub(crate) const FLOAT: u32 = 6;
    pub(crate) const AGGREGATE: u32 = 7;
    pub(crate) const STRING: u32 = 8;
    pub(crate) const ZERO_TERMINATED_STRING: u32 = 9;
    pub(crate) const BINARY: u32 = 10;
    pub(crate) const CAST: u32 = 11;
    pub(crate) const GET_ELEMENT_PTR: u32 = 12;
    pub(crate) const INBOUNDS_GET_ELEMENT_PTR: u32 = 20;
    pub(crate) const DATA: u32 = 22;
}

pub(crate) mod function {
    pub(crate) const BLOCK: u32 = 12;
    pub(crate) const BLOCK_COUNT: u32 = 1;
    pub(crate) const BINARY: u32 = 2;
    pub(crate) const CAST: u32 = 3;
    pub(crate) const EXTRACT_ELEMENT: u32 = 6;
    pub(crate) const INSERT_ELEMENT: u32 = 7;
    pub(crate) const SHUFFLE_VECTOR: u32 = 8;
    pub(crate) const RETURN: u32 = 10;
    pub(crate) const BRANCH: u32 = 11;
    pub(crate) const SWITCH: u32 = 12;
    pub(crate) const UNREACHABLE: u32 = 15;
    pub(crate) const PHI: u32 = 16;
    pub(crate) const ALLOCA: u32 = 19;
    pub(crate) const LOAD: u32 = 20;
    pub(crate) const EXTRACT_VALUE: u32 = 26;
    pub(crate) const INSERT_VALUE: u32 = 27;
    pub(crate) const COMPARE: u32 = 28;
    pub(crate) const SELECT: u32 = 29;
    pub(crate) const SAME_DEBUG_LOCATION: u32 = 33;
    pub(crate) const CALL: u32 = 34;
    pub(crate) const DEBUG_LOCATION: u32 = 35;
    pub(crate) const ATOMIC_RMW: u32 = 38;
    pub(crate) const GET_ELEMENT_PTR: u32 = 43;
    pub(crate) const STORE: u32 = 44;
    pub(crate) const CMPXCHG: u32 = 46;

    pub(crate) const CALL_IS_TAIL: u64 = 1;
    pub(crate) const CALL_HAS_TYPE: u64 = 1 << 15;
    pub(crate) const ALLOCA_HAS_TYPE: u64 = 1 << 6;
}

pub(crate) mod symbols {
    pub(crate) const BLOCK: u32 = 14;
    pub(crate) const ENTRY: u32 = 1;
    pub(crate) const BLOCK_ENTRY: u32 = 2;
}

pub(crate) mod metadata {
    pub(crate) const BLOCK: u32 = 15;
    pub(crate) const STRING: u32 = 1;
    pub(crate) const VALUE: u32 = 2;
    pub(crate) const NODE: u32 = 3;
    pub(crate) const NAME: u32 = 4;
    pub(crate) const DISTINCT_NODE: u32 = 5;
    pub(crate) const KIND: u32 = 6;
    pub(crate) const NAMED_NODE: u32 = 10;
}

pub(crate) mod attachments {
    pub(crate) const BLOCK: u32 = 16;
    pub(crate) const ENTRY: u32 = 11;
}

pub(crate) mod types {
    pub(crate) const BLOCK: u32 = 17;
    pub(crate) const COUNT: u32 = 1;
    pub(crate) const VOID: u32 = 2;
    pub(crate) const FLOAT: u32 = 3;
    pub(crate) const DOUBLE: u32 = 4;
    pub(crate) const LABEL: u32 = 5;
    pub(crate) const OPAQUE: u32 = 6;
    pub(crate) const INTEGER: u32 = 7;
    pub(crate) const POINTER: u32 = 8;
    pub(crate) const HALF: u32 = 10;
    pub(crate) const ARRAY: u32 = 11;
    pub(crate) const VECTOR: u32 = 12;
    pub(crate) const METADATA: u32 = 16;
    pub(crate) const LITERAL_STRUCT: u32 = 18;
    pub(crate) const STRUCT_NAME: u32 = 19;
    pub(crate) const NAMED_STRUCT: u32 = 20;
    pub(crate) const FUNCTION: u32 = 21;
}
