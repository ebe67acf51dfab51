//! The `target datalayout` string, and the sizes and offsets that follow from it.

use super::{TypeData, Types};

/// What LLVM 21 assumes for a DXIL module that states no layout.
const DXIL: &str = "e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64";

/// Alignments in bytes, by width in bits.
type Alignments = Vec<(u32, u64)>;

#[derive(Clone, Debug)]
pub(crate) struct DataLayout {
    ints: Alignments,
    floats: Alignments,
    vectors: Alignments,
    /// Address space, size and alignment. Later entries win, and the first is for space 0.
    pointers: Vec<(u32, u64, u64)>,
    aggregate_align: u64,
    /// `ve`: a vector that is not listed has its element's alignment, not that of its size.
    vectors_align_as_elements: bool,
    pub is_big_endian: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub store_size: u64,
    pub align: u64,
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
        let mut layout = Self {
            ints: vec![(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)],
            floats: Vec::new(),
            vectors: Vec::new(),
            pointers: vec![(0, 8, 8)],
            aggregate_align: 1,
            vectors_align_as_elements: false,
            is_big_endian: false,
        };
        for part in text.split('-').filter(|part| !part.is_empty()) {
            layout.apply(part).ok_or(part)?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        let mut numbers =
            rest.split(':').map(|n| if n.is_empty() { Some(0) } else { n.parse::<u32>().ok() });
        let mut next = || numbers.next().flatten();
        let align = |bits: u32| Some(u64::from(bits / 8).max(1)).filter(|n| n.is_power_of_two());
        let table = match letter {
            "i" => &mut self.ints,
            "f" => &mut self.floats,
            "v" if rest == "e" => {
                self.vectors_align_as_elements = true;
                return Some(());
            }
            "v" => &mut self.vectors,
            "p" => {
                let (space, bits) = (next()?, next().filter(|&bits| bits > 0)?);
                self.pointers.push((space, bits.div_ceil(8).into(), align(next()?)?));
                return Some(());
            }
            "a" => {
                self.aggregate_align = align(next().and(next())?)?;
                return Some(());
            }
            "e" | "E" => {
                self.is_big_endian = letter == "E";
                return Some(());
            }
            _ => return "mnSPAGF".contains(letter).then_some(()),
        };
        let entry = (next()?, align(next()?)?);
        table.retain(|&(bits, _)| bits != entry.0);
        table.insert(table.partition_point(|&(bits, _)| bits < entry.0), entry);
        Some(())
    }

    fn pointer(&self, space: u32) -> (u64, u64) {
        let find = |space| self.pointers.iter().rfind(|entry| entry.0 == space);
        find(space).or_else(|| find(0)).map_or((8, 8), |&(_, size, align)| (size, align))
    }

    pub(super) fn lay_out(&self, types: &Types<'_>, data: &TypeData<'_>) -> Option<Layout> {
        let natural = |bits: u64| bits.div_ceil(8).next_power_of_two();
        let listed_or = |table: &Alignments, bits: u64, default: u64| {
            let listed = table.iter().find(|entry| u64::from(entry.0) == bits);
            (bits.div_ceil(8), listed.map_or(default, |entry| entry.1))
        };
        let (store_size, align) = match *data {
            TypeData::Int(bits) => {
                let wider = self.ints.iter().find(|entry| entry.0 >= bits);
                (bits.div_ceil(8).into(), wider.or(self.ints.last())?.1)
            }
            TypeData::Float(kind) => {
                let bits = kind.bits().into();
                listed_or(&self.floats, bits, natural(bits))
            }
            TypeData::Ptr(space) => self.pointer(space),
            TypeData::Target { ref name, ref ints, .. } if name == "dx.Padding" => {
                (ints.first().map_or(0, |&bytes| bytes.into()), 1)
            }
            // LLVM gives it a pointer's size, but clang indexes it as the struct inside.
            TypeData::Target { ref name, types: ref inner, .. } if name == "dx.Layout" => {
                inner.first().map(|&inner| (types.size(inner), types.align(inner)))?
            }
            TypeData::Target { .. } => self.pointer(0),
            TypeData::Vector { element, len } => {
                let lane = types.bit_width(element).map_or(types.size(element) * 8, u64::from);
                let bits = lane * u64::from(len);
                if self.vectors_align_as_elements {
                    listed_or(&self.vectors, bits, types.align(element))
                } else {
                    listed_or(&self.vectors, bits, natural(bits))
                }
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

    fn lay_out_struct(
        &self,
        types: &Types<'_>,
        fields: &[super::Type],
        packed: bool,
    ) -> Option<Layout> {
        let round = |n: u64, align| n.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let (mut end, mut align) = (0, if packed { 1 } else { self.aggregate_align });
        let offsets = fields.iter().map(|&field| {
            let field_align = if packed { 1 } else { types.align(field) };
            let offset = round(end, field_align);
            end = offset.saturating_add(types.size(field));
            align = align.max(field_align);
            types.is_sized(field).then_some(offset)
        });
        let offsets = offsets.collect::<Option<_>>()?;
        Some(Layout { store_size: round(end, align), align, offsets })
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
