//! The limits on the size of the input. Each is far above what a real shader needs, and
//! together they keep any input within 512 KiB of stack and two gigabytes of memory.

/// Bytes in an input file.
pub(crate) const FILE_BYTES: usize = 256 << 20;
/// Depth of a type, a constant or an inline metadata node.
pub(crate) const NESTING: u32 = 64;
/// Lanes in a vector. DXIL's own limit is 1024.
pub(crate) const VECTOR_LANES: u64 = 4096;
/// Bits in an integer.
pub(crate) const INTEGER_BITS: u64 = 128;
/// Bytes in one global or alloca.
pub(crate) const OBJECT_BYTES: u64 = 16 << 20;
/// Bytes in all the variables whose initial values are neither zero nor undefined.
pub(crate) const INITIALIZED_BYTES: u64 = 64 << 20;
/// Objects or resources that one phi or select of pointers or handles chooses among.
pub(crate) const MERGE_SOURCES: usize = 65_536;
/// Steps in finding those for one function. A chain of N selects takes N² / 2.
pub(crate) const MERGE_STEPS: usize = 256_000_000;
/// Scalars in one array or struct that is held as a value rather than in memory.
pub(crate) const VALUE_SCALARS: u64 = 1 << 16;
/// Instructions in a module, before or after any pass.
pub(crate) const INSTRUCTIONS: usize = 16_000_000;
/// Instructions that inlining and the splitting of accesses and copies may add to a module.
pub(crate) const GROWTH: usize = 8_000_000;
/// Instructions in DXIL output, each of which takes more memory than one of the IR.
pub(crate) const DXIL_INSTRUCTIONS: usize = 4_000_000;
/// Entries in the dominance frontiers of a function with locals. N nested loops make N² / 2.
pub(crate) const FRONTIER_ENTRIES: usize = 16_000_000;
/// Blocks in one function.
pub(crate) const BLOCKS: usize = 2_000_000;
/// Functions, variables and aliases in a module.
pub(crate) const GLOBALS: usize = 500_000;
/// Distinct types in a module.
pub(crate) const TYPES: usize = 250_000;
/// Bytes that the distinct types of a module take to write out.
pub(crate) const TYPE_TEXT_BYTES: usize = 64 << 20;
/// Distinct constants in a module; also metadata items, and attributes.
pub(crate) const CONSTANTS: usize = 4_000_000;
/// Errors, and separately warnings, that one run reports.
pub(crate) const MESSAGES: usize = 200;
/// Records in one table of a container's part.
pub(crate) const PART_RECORDS: u32 = 1 << 16;
/// Bytes of a name in a container's part.
pub(crate) const PART_STRING_BYTES: usize = 4096;
/// Bytes that the subobjects of a library take once they are read.
pub(crate) const SUBOBJECT_BYTES: usize = 64 << 20;
/// Fields in all the records of a module's bitcode, with a few more for each record.
pub(crate) const BITCODE_FIELDS: usize = 80_000_000;
