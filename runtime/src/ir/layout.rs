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
            _ => return "eEmnSPAGF".contains(letter).then_some(()),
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
        let exact_or_natural = |table: &Alignments, bits: u64| {
            let listed = table.iter().find(|entry| u64::from(entry.0) == bits);
            let size = bits.div_ceil(8);
            (size, listed.map_or(size.next_power_of_two(), |entry| entry.1))
        };
        let (store_size, align) = match *data {
            TypeData::Int(bits) => {
                let wider = self.ints.iter().find(|entry| entry.0 >= bits);
                (bits.div_ceil(8).into(), wider.or(self.ints.last())?.1)
            }
            TypeData::Float(kind) => exact_or_natural(&self.floats, kind.bits().into()),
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
                exact_or_natural(&self.vectors, lane * u64::from(len))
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
