//! Interned types. A type is made after its parts, so none is recursive, and its size, depth
//! and spelling are worked out once, when it is made.

use std::ops::Index;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::layout::{DataLayout, Layout};
use super::text::{Text, needs_quotes};

/// An interned type: two types are the same exactly when their handles are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Type(u32);
entity_impl!(Type, "type");

dxtab_table::keywords! {
    FloatKind {
        Half "half",
        BFloat "bfloat",
        Float "float",
        Double "double",
        X86Fp80 "x86_fp80",
        Fp128 "fp128",
    }
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 => 128,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeData<'a> {
    Void,
    Label,
    Metadata,
    Token,
    Int(u32),
    Float(FloatKind),
    /// A pointer into this address space.
    Ptr(u32),
    Vector {
        element: Type,
        len: u32,
    },
    Array {
        element: Type,
        len: u64,
    },
    Struct {
        name: Option<Text<'a>>,
        fields: Box<[Type]>,
        packed: bool,
    },
    /// A named struct without a body.
    Opaque(Text<'a>),
    Function {
        result: Type,
        params: Box<[Type]>,
        variadic: bool,
    },
    /// `target("dx.RawBuffer", float, 1, 0)`.
    Target {
        name: Text<'a>,
        types: Box<[Type]>,
        ints: Box<[u32]>,
    },
}

macro_rules! common_types {
    ($($index:literal $name:ident $data:expr,)*) => {
        impl Type {
            $(pub const $name: Self = Self($index);)*
        }

        const COMMON: &[TypeData<'static>] = &[$($data),*];
    };
}

common_types! {
    0 VOID TypeData::Void,
    1 LABEL TypeData::Label,
    2 METADATA TypeData::Metadata,
    3 I1 TypeData::Int(1),
    4 I8 TypeData::Int(8),
    5 I16 TypeData::Int(16),
    6 I32 TypeData::Int(32),
    7 I64 TypeData::Int(64),
    8 F16 TypeData::Float(FloatKind::Half),
    9 F32 TypeData::Float(FloatKind::Float),
    10 F64 TypeData::Float(FloatKind::Double),
    11 PTR TypeData::Ptr(0),
}

#[derive(Clone, Debug)]
struct Entry<'a> {
    data: TypeData<'a>,
    spelling: Box<str>,
    layout: Option<Layout>,
    depth: u32,
    leaves: u64,
}

/// The types of a module. Index it with a [`Type`] for the [`TypeData`].
#[derive(Clone, Debug)]
pub(crate) struct Types<'a> {
    entries: PrimaryMap<Type, Entry<'a>>,
    interned: FxHashMap<TypeData<'a>, Type>,
    named: FxHashMap<Text<'a>, Type>,
    data_layout: DataLayout,
}

impl Default for Types<'_> {
    fn default() -> Self {
        let mut types = Self {
            entries: PrimaryMap::new(),
            interned: FxHashMap::default(),
            named: FxHashMap::default(),
            data_layout: DataLayout::default(),
        };
        for data in COMMON {
            types.intern(data.clone());
        }
        types
    }
}

impl<'a> Index<Type> for Types<'a> {
    type Output = TypeData<'a>;

    fn index(&self, ty: Type) -> &TypeData<'a> {
        &self.entries[ty].data
    }
}

/// Making types.
impl<'a> Types<'a> {
    /// For a named struct use [`Self::named_struct`], which keeps names apart.
    pub fn intern(&mut self, data: TypeData<'a>) -> Type {
        if let Some(&ty) = self.interned.get(&data) {
            return ty;
        }
        let entry = Entry {
            spelling: self.spell(&data).into(),
            layout: self.data_layout.lay_out(self, &data),
            depth: data.parts().map(|part| self.depth(part) + 1).max().unwrap_or(0),
            leaves: self.count_leaves(&data),
            data: data.clone(),
        };
        let ty = self.entries.push(entry);
        if let TypeData::Struct { name: Some(name), .. } | TypeData::Opaque(name) = &data {
            self.named.insert(name.clone(), ty);
        }
        self.interned.insert(data, ty);
        ty
    }

    fn count_leaves(&self, data: &TypeData<'_>) -> u64 {
        match data {
            TypeData::Void => 0,
            TypeData::Vector { len, .. } => u64::from(*len),
            TypeData::Array { element, len } => self.leaf_count(*element).saturating_mul(*len),
            TypeData::Struct { fields, .. } => {
                fields.iter().map(|&field| self.leaf_count(field)).fold(0, u64::saturating_add)
            }
            TypeData::Target { name, types, .. } if name == "dx.Layout" => {
                types.first().map_or(0, |&inner| self.leaf_count(inner))
            }
            _ => 1,
        }
    }

    pub fn int(&mut self, bits: u32) -> Type {
        self.intern(TypeData::Int(bits))
    }

    pub fn ptr(&mut self, address_space: u32) -> Type {
        if address_space == 0 { Type::PTR } else { self.intern(TypeData::Ptr(address_space)) }
    }

    pub fn vector(&mut self, element: Type, len: u32) -> Type {
        self.intern(TypeData::Vector { element, len })
    }

    pub fn array(&mut self, element: Type, len: u64) -> Type {
        self.intern(TypeData::Array { element, len })
    }

    /// A struct without a name or packing.
    pub fn structure(&mut self, fields: &[Type]) -> Type {
        self.intern(TypeData::Struct { name: None, fields: fields.into(), packed: false })
    }

    /// The struct with this name and body. If another body has the name, it gets a suffix.
    pub fn named_struct(&mut self, name: &str, fields: &[Type], packed: bool) -> Type {
        let mut free = name.to_owned();
        for suffix in 0.. {
            let taken = self.named.contains_key(free.as_str());
            let data = TypeData::Struct { name: Some(free.into()), fields: fields.into(), packed };
            if !taken || self.interned.contains_key(&data) {
                return self.intern(data);
            }
            free = format!("{name}.{suffix}");
        }
        unreachable!("some suffix is free")
    }

    pub fn function(&mut self, result: Type, params: &[Type]) -> Type {
        self.intern(TypeData::Function { result, params: params.into(), variadic: false })
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&mut self, shape: Type, scalar: Type) -> Type {
        self.vector_len(shape).map_or(scalar, |len| self.vector(scalar, len))
    }

    /// Makes every use of a `target(...)` type a use of another, which has the same layout.
    pub fn redefine_target(&mut self, ty: Type, data: TypeData<'a>) {
        self.interned.remove(&self.entries[ty].data);
        self.interned.entry(data.clone()).or_insert(ty);
        self.entries[ty].data = data;
        // Only the types that were made later can mention this one.
        for later in self.entries.keys().filter(|later| later.index() >= ty.index()) {
            self.entries[later].spelling = self.spell(&self[later]).into();
        }
    }

    pub fn set_data_layout(&mut self, data_layout: DataLayout) {
        self.data_layout = data_layout;
        for ty in self.entries.keys() {
            self.entries[ty].layout = self.data_layout.lay_out(self, &self[ty]);
        }
    }

    fn spell(&self, data: &TypeData<'_>) -> String {
        let list = |types: &[Type]| types.iter().map(|&ty| self.spelling(ty)).collect::<Vec<_>>();
        match data {
            TypeData::Void => "void".into(),
            TypeData::Label => "label".into(),
            TypeData::Metadata => "metadata".into(),
            TypeData::Token => "token".into(),
            TypeData::Int(bits) => format!("i{bits}"),
            TypeData::Float(kind) => kind.name().into(),
            TypeData::Ptr(0) => "ptr".into(),
            TypeData::Ptr(space) => format!("ptr addrspace({space})"),
            TypeData::Vector { element, len } => format!("<{len} x {}>", self.spelling(*element)),
            TypeData::Array { element, len } => format!("[{len} x {}]", self.spelling(*element)),
            TypeData::Struct { name: Some(name), .. } | TypeData::Opaque(name) => {
                let numbered = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
                let quote = if needs_quotes(name) && !numbered { "\"" } else { "" };
                format!("%{quote}{name}{quote}")
            }
            TypeData::Struct { name: None, fields, packed } => self.spell_fields(fields, *packed),
            TypeData::Function { result, params, variadic } => {
                let mut params = list(params);
                if *variadic {
                    params.push("...");
                }
                format!("{} ({})", self.spelling(*result), params.join(", "))
            }
            TypeData::Target { name, types, ints } => {
                let mut parts = vec![format!("\"{name}\"")];
                parts.extend(list(types).into_iter().map(String::from));
                parts.extend(ints.iter().map(u32::to_string));
                format!("target({})", parts.join(", "))
            }
        }
    }

    pub(super) fn spell_fields(&self, fields: &[Type], packed: bool) -> String {
        let fields: Vec<_> = fields.iter().map(|&ty| self.spelling(ty)).collect();
        let (open, close) = if packed { ("<{", "}>") } else { ("{", "}") };
        let space = if fields.is_empty() { "" } else { " " };
        format!("{open}{space}{}{space}{close}", fields.join(", "))
    }
}

impl TypeData<'_> {
    /// The types that this one mentions directly.
    pub fn parts(&self) -> impl Iterator<Item = Type> {
        let (first, rest): (_, &[Type]) = match self {
            Self::Vector { element, .. } | Self::Array { element, .. } => (Some(*element), &[]),
            Self::Struct { fields: types, .. } | Self::Target { types, .. } => (None, types),
            Self::Function { result, params, .. } => (Some(*result), params),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

/// Asking about types.
impl Types<'_> {
    /// Every type, each after its parts.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Type> + ExactSizeIterator + use<> {
        self.entries.keys()
    }

    pub fn find_named(&self, name: &str) -> Option<Type> {
        self.named.get(name).copied()
    }

    /// The type as LLVM writes it.
    pub fn spelling(&self, ty: Type) -> &str {
        &self.entries[ty].spelling
    }

    /// How deeply other types nest in this one.
    pub fn depth(&self, ty: Type) -> u32 {
        self.entries[ty].depth
    }

    /// How many scalars a value holds. Saturates.
    pub fn leaf_count(&self, ty: Type) -> u64 {
        self.entries[ty].leaves
    }

    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        if let TypeData::Int(bits) = self[ty] { Some(bits) } else { None }
    }

    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        if let TypeData::Float(kind) = self[ty] { Some(kind) } else { None }
    }

    pub fn address_space(&self, ty: Type) -> Option<u32> {
        if let TypeData::Ptr(space) = self[ty] { Some(space) } else { None }
    }

    pub fn vector_len(&self, ty: Type) -> Option<u32> {
        if let TypeData::Vector { len, .. } = self[ty] { Some(len) } else { None }
    }

    /// The lane type of a vector, or else the type itself.
    pub fn scalar(&self, ty: Type) -> Type {
        if let TypeData::Vector { element, .. } = self[ty] { element } else { ty }
    }

    /// The width of an integer, a float, or a vector of them.
    pub fn bit_width(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Int(bits) => Some(bits),
            TypeData::Float(kind) => Some(kind.bits()),
            TypeData::Vector { element, len } => self.bit_width(element)?.checked_mul(len),
            _ => None,
        }
    }

    /// How many lanes, elements or fields a type has; `None` for a scalar.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match &self[ty] {
            TypeData::Vector { len, .. } => Some(u64::from(*len)),
            TypeData::Array { len, .. } => Some(*len),
            TypeData::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// The type of a lane, element or field. Only a struct checks the index.
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match &self[ty] {
            TypeData::Vector { element, .. } | TypeData::Array { element, .. } => Some(*element),
            TypeData::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The type that `extractvalue` finds at an index, if it finds one.
    pub fn checked_member(&self, ty: Type, index: u64) -> Option<Type> {
        if !self.is_aggregate(ty) || index >= self.member_count(ty)? {
            return None;
        }
        self.member(ty, index)
    }

    /// Whether this is an array or a struct.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Array { .. } | TypeData::Struct { .. })
    }

    /// The result and parameters of a function type.
    pub fn signature(&self, ty: Type) -> (Type, &[Type]) {
        match &self[ty] {
            TypeData::Function { result, params, .. } => (*result, params),
            _ => (Type::VOID, &[]),
        }
    }

    pub fn is_variadic(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Function { variadic: true, .. })
    }
}

/// Sizes in bytes, by the module's data layout. They saturate, and are 0 for an unsized type.
impl Types<'_> {
    pub fn is_big_endian(&self) -> bool {
        self.data_layout.is_big_endian
    }

    pub fn is_sized(&self, ty: Type) -> bool {
        self.entries[ty].layout.is_some()
    }

    /// The distance between two elements of an array of this type.
    pub fn size(&self, ty: Type) -> u64 {
        self.store_size(ty).checked_next_multiple_of(self.align(ty)).unwrap_or(u64::MAX)
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, ty: Type) -> u64 {
        self.entries[ty].layout.as_ref().map_or(0, |layout| layout.store_size)
    }

    pub fn align(&self, ty: Type) -> u64 {
        self.entries[ty].layout.as_ref().map_or(1, |layout| layout.align)
    }

    /// Where each field of a struct starts.
    pub fn field_offsets(&self, ty: Type) -> &[u64] {
        self.entries[ty].layout.as_ref().map_or(&[], |layout| &layout.offsets)
    }

    /// Where a lane, element or field starts.
    pub fn member_offset(&self, ty: Type, index: u64) -> u64 {
        match self[ty] {
            TypeData::Vector { element, .. } => self.store_size(element).saturating_mul(index),
            TypeData::Array { element, .. } => self.size(element).saturating_mul(index),
            _ => self.field_offsets(ty).get(index as usize).copied().unwrap_or(0),
        }
    }
}
