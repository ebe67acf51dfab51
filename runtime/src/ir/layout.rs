//! The `target datalayout` string, and the sizes and offsets that follow from it.

use std::collections::BTreeMap;

use super::{Type, TypeData, Types};

/// What LLVM 21 assumes for a DXIL module that states no layout.
const DXIL: &str = "e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64";

/// The alignments in bytes that a layout lists, by width in bits.
type Alignments = BTreeMap<u64, u64>;

/// The size and the alignment of a pointer, in bytes.
#[derive(Clone, Copy, Debug)]
struct PointerLayout {
    size: u64,
    align: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct DataLayout {
    ints: Alignments,
    floats: Alignments,
    vectors: Alignments,
    /// By address space. Space 0 is always listed, and stands for those that are not.
    pointers: BTreeMap<u32, PointerLayout>,
    aggregate_align: u64,
    /// `ve`: a vector that is not listed has its element's alignment, not that of its size.
    vectors_align_as_elements: bool,
    pub is_big_endian: bool,
}

/// How one type lies in memory, in bytes.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub store_size: u64,
    pub align: u64,
    /// Where each field starts, if the type is a struct.
    pub offsets: Box<[u64]>,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self::parse(DXIL).expect("the built-in layout is well formed")
    }
}

impl DataLayout {
    /// On failure, gives the part of `text` that is wrong.
    pub fn parse(text: &str) -> Result<Self, &str> {
        // LLVM's defaults, which the text overrides.
        let mut layout = Self {
            ints: Alignments::from([(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)]),
            floats: Alignments::new(),
            vectors: Alignments::new(),
            pointers: BTreeMap::from([(0, PointerLayout { size: 8, align: 8 })]),
            aggregate_align: 1,
            vectors_align_as_elements: false,
            is_big_endian: false,
        };
        for part in text.split('-').filter(|part| !part.is_empty()) {
            layout.apply(part).ok_or(part)?;
        }
        Ok(layout)
    }

    /// Takes in one part of the string, such as `i64:64`. `None` if it is malformed.
    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        // An empty field is 0, as the address space in `p:32:32` is.
        let field = |index: usize| match rest.split(':').nth(index)? {
            "" => Some(0),
            digits => digits.parse::<u32>().ok(),
        };
        let alignment = |index: usize| {
            let bytes = u64::from(field(index)? / 8).max(1);
            bytes.is_power_of_two().then_some(bytes)
        };
        match letter {
            "v" if rest == "e" => self.vectors_align_as_elements = true,
            "i" | "f" | "v" => {
                let alignments = match letter {
                    "i" => &mut self.ints,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                alignments.insert(field(0)?.into(), alignment(1)?);
            }
            "p" => {
                let bits = field(1).filter(|&bits| bits > 0)?;
                let pointer = PointerLayout { size: bits.div_ceil(8).into(), align: alignment(2)? };
                self.pointers.insert(field(0)?, pointer);
            }
            "a" if field(0).is_some() => self.aggregate_align = alignment(1)?,
            "e" | "E" => self.is_big_endian = letter == "E",
            // These parts change no size.
            "m" | "n" | "S" | "P" | "A" | "G" | "F" => {}
            _ => return None,
        }
        Some(())
    }

    fn pointer(&self, space: u32) -> (u64, u64) {
        let pointer = self.pointers.get(&space).unwrap_or(&self.pointers[&0]);
        (pointer.size, pointer.align)
    }

    /// The layout of a type whose parts are in `types`; `None` if it has no size.
    pub(super) fn lay_out(&self, types: &Types<'_>, data: &TypeData<'_>) -> Option<Layout> {
        let natural_align = |bits: u64| bits.div_ceil(8).next_power_of_two();
        let (store_size, align) = match *data {
            TypeData::Int(bits) => {
                // A width that is not listed is aligned as the next wider, or else as the widest.
                let bits = u64::from(bits);
                let (_, &align) = self.ints.range(bits..).next().or(self.ints.last_key_value())?;
                (bits.div_ceil(8), align)
            }
            TypeData::Float(kind) => {
                let bits = u64::from(kind.bits());
                let align = self.floats.get(&bits).copied().unwrap_or(natural_align(bits));
                (bits.div_ceil(8), align)
            }
            TypeData::Ptr(space) => self.pointer(space),
            TypeData::Target { ref name, ref ints, .. } if name == "dx.Padding" => {
                (ints.first().map_or(0, |&bytes| bytes.into()), 1)
            }
            // LLVM gives it a pointer's size, but clang indexes it as the struct inside.
            TypeData::Target { ref name, types: ref inner, .. } if name == "dx.Layout" => {
                let inner = *inner.first()?;
                (types.size(inner), types.align(inner))
            }
            TypeData::Target { .. } => self.pointer(0),
            TypeData::Vector { element, len } => {
                let lane_bits = types.bit_width(element).map_or(types.size(element) * 8, u64::from);
                let bits = lane_bits * u64::from(len);
                let align = match self.vectors.get(&bits) {
                    Some(&listed) => listed,
                    None if self.vectors_align_as_elements => types.align(element),
                    None => natural_align(bits),
                };
                (bits.div_ceil(8), align)
            }
            TypeData::Array { element, len } if types.is_sized(element) => {
                (types.size(element).saturating_mul(len), types.align(element))
            }
            TypeData::Struct { ref fields, packed, .. } => {
                return self.lay_out_struct(types, fields, packed);
            }
            _ => return None,
        };
        Some(Layout { store_size, align, offsets: Box::default() })
    }

    fn lay_out_struct(&self, types: &Types<'_>, fields: &[Type], packed: bool) -> Option<Layout> {
        let round_up = |n: u64, align| n.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let mut offsets = Vec::with_capacity(fields.len());
        let mut end = 0;
        let mut align = if packed { 1 } else { self.aggregate_align };
        for &field in fields {
            if !types.is_sized(field) {
                return None;
            }
            let field_align = if packed { 1 } else { types.align(field) };
            let offset = round_up(end, field_align);
            offsets.push(offset);
            end = offset.saturating_add(types.size(field));
            align = align.max(field_align);
        }
        Some(Layout { store_size: round_up(end, align), align, offsets: offsets.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::{DXIL, DataLayout};
    use crate::ir::{Type, Types};

    /// The offsets and the size of `{ float, <3 x float>, <4 x i32>, <2 x i32> }`.
    fn measure(more: &str) -> (Vec<u64>, u64) {
        let mut types = Types::default();
        types.set_data_layout(DataLayout::parse(&format!("{DXIL}{more}")).unwrap());
        let fields = [
            Type::F32,
            types.vector(Type::F32, 3),
            types.vector(Type::I32, 4),
            types.vector(Type::I32, 2),
        ];
        let ty = types.structure(&fields);
        (types.field_offsets(ty).to_vec(), types.size(ty))
    }

    #[test]
    fn vectors_are_aligned_as_the_layout_says() {
        assert_eq!(measure(""), (vec![0, 16, 32, 48], 64));
        assert_eq!(measure("-v96:32:32"), (vec![0, 4, 16, 32], 48));
        assert_eq!(measure("-ve"), (vec![0, 4, 16, 32], 40));
        assert_eq!(measure("-ve-v96:128"), (vec![0, 16, 32, 48], 64));
    }
}
