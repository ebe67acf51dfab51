//! A view of a metadata item, for the code that reads what a front end states in metadata.

use super::{ConstData, Global, Md, Module, Op, Type, Value, unescape};

/// An item together with its module. A method gives `None`, or an empty list, if the item is not of
/// the kind that it reads.
#[derive(Clone, Copy)]
pub(crate) struct Node<'m, 'a> {
    pub module: &'m Module<'a>,
    pub id: Md,
}

impl<'a> Module<'a> {
    pub fn node(&self, id: Md) -> Node<'_, 'a> {
        Node { module: self, id }
    }

    /// The nodes of a named list; none if there is no such list.
    pub fn nodes(&self, name: &str) -> impl Iterator<Item = Node<'_, 'a>> {
        self.metadata.list(name).iter().map(|&id| self.node(id))
    }
}

impl<'m, 'a> Node<'m, 'a> {
    pub fn items(self) -> Vec<Self> {
        self.module.metadata.items(self.id).iter().map(|&id| self.module.node(id)).collect()
    }

    pub fn item(self, index: usize) -> Option<Self> {
        self.module.metadata.items(self.id).get(index).map(|&id| self.module.node(id))
    }

    /// The value that follows `key` in a list of keys and values.
    pub fn tag(self, key: u32) -> Option<Self> {
        let (pairs, _) = self.module.metadata.items(self.id).as_chunks();
        let [_, value] =
            pairs.iter().find(|[it, _]| self.module.node(*it).number() == Some(key))?;
        Some(self.module.node(*value))
    }

    pub fn value(self) -> Option<Value> {
        self.module.metadata.as_value(self.id)
    }

    /// An integer that fits in 32 bits, read as unsigned.
    pub fn number(self) -> Option<u32> {
        self.module.as_u64(self.value()?)?.try_into().ok()
    }

    /// A node of nothing but numbers.
    pub fn numbers(self) -> Option<Vec<u32>> {
        self.items().into_iter().map(Self::number).collect()
    }

    pub fn float(self) -> Option<f32> {
        let value = self.value()?;
        let bits = self.module.as_bits(value)?;
        (self.ty()? == Type::F32).then(|| f32::from_bits(bits as u32))
    }

    /// The type of a constant.
    pub fn ty(self) -> Option<Type> {
        Some(self.module.constants.ty(self.value()?.as_const()?))
    }

    /// A string as it is written, with its escapes.
    pub fn as_str(self) -> Option<&'m str> {
        self.module.metadata.as_str(self.id)
    }

    /// The bytes of a string.
    pub fn text(self) -> Option<Vec<u8>> {
        Some(unescape(self.as_str()?).into_owned())
    }

    /// A constant array of `i8`.
    pub fn bytes(self) -> Option<&'m [u8]> {
        match self.module.const_data(self.value()?)? {
            ConstData::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The address of a global, which may be cast.
    pub fn global(self) -> Option<Global> {
        match self.module.const_data(self.value()?)? {
            ConstData::Global(global) => Some(*global),
            ConstData::Expr { op: Op::Cast(_), operands, .. } => {
                self.module.as_global(*operands.first()?)
            }
            _ => None,
        }
    }

    /// The `T` of a constant that was written with the type `T*`, as DXIL does.
    pub fn pointee(self) -> Option<Type> {
        self.module.metadata.pointees.get(&self.id).copied()
    }
}
