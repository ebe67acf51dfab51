//! Constants, spelt as LLVM spells them.

use super::Printer;
use super::output::Word;
use crate::ir::{
    Const, ConstData, FloatKind, Op, Type, TypeData, Value, double_from_float, escape,
    exact_decimal, sign_extend,
};

impl Printer<'_, '_> {
    pub(super) fn typed_constant(&mut self, value: Value) {
        if let Some(constant) = value.as_const() {
            self.ty(self.module.constants.ty(constant));
            self.put(" ");
            self.constant(constant);
        }
    }

    /// LLVM wants no type before an expression here.
    pub(super) fn alias_target(&mut self, target: Value) {
        match (target.as_const(), self.module.const_data(target)) {
            (Some(constant), Some(ConstData::Expr { .. })) => self.constant(constant),
            _ => self.typed_constant(target),
        }
    }

    #[inline(always)]
    pub(super) fn constant(&mut self, constant: Const) {
        match &self.scalars[constant] {
            word if word.is_empty() => self.new_constant(constant),
            word => self.out.put_word(word),
        }
    }

    fn new_constant(&mut self, constant: Const) {
        let module = self.module;
        let ty = module.constants.ty(constant);
        let scalar = match (module.constants.data(constant), &module.types[ty]) {
            (ConstData::Int(bits), TypeData::Int(1)) => (*bits == 1).to_string(),
            (ConstData::Int(bits), TypeData::Int(width)) => sign_extend(*bits, *width).to_string(),
            (ConstData::Float(bits), TypeData::Float(kind)) => float(*bits, *kind),
            (ConstData::Zero, TypeData::Ptr(_)) => "null".into(),
            (ConstData::Zero, TypeData::Token) => "none".into(),
            (ConstData::Zero, _) => "zeroinitializer".into(),
            (ConstData::Undef, _) => "undef".into(),
            (ConstData::Poison, _) => "poison".into(),
            (data, _) => return self.compound(data, ty),
        };
        self.put(&scalar);
        self.scalars[constant] = Word::new(&scalar);
    }

    fn compound(&mut self, data: &ConstData<'_>, ty: Type) {
        let (open, close) = match (data, &self.module.types[ty]) {
            (ConstData::Global(global), _) if self.module[*global].is_live() => {
                return self.global_name(*global);
            }
            // Only a debug record can still name a global that has been removed.
            (ConstData::Global(_), _) => return self.put("poison"),
            (ConstData::Verbatim(text), _) => return self.put(text),
            (ConstData::Bytes(bytes), _) => return self.put_all(["c\"", &escape(bytes), "\""]),
            (ConstData::Expr { op, flags, .. }, _) => {
                self.put(op.keyword());
                self.flags(*flags);
                self.put(" (");
                if let Op::Gep(element) = op {
                    self.put_all([self.module.types.spelling(*element), ", "]);
                }
                ("", ")")
            }
            (ConstData::Splat(_), _) => ("splat (", ")"),
            (_, TypeData::Vector { .. }) => ("<", ">"),
            (_, TypeData::Array { .. }) => ("[", "]"),
            (_, TypeData::Struct { packed: true, .. }) => ("<{ ", " }>"),
            _ => ("{ ", " }"),
        };
        self.put(open);
        self.list(data.parts().iter().copied(), Self::typed_constant);
        if let ConstData::Expr { op: Op::Cast(_), .. } = data {
            self.put(" to ");
            self.ty(ty);
        }
        self.put(close);
    }
}

/// Seven digits if they are exact, or else the bits.
fn float(bits: u64, kind: FloatKind) -> String {
    let double = match kind {
        FloatKind::Half => return format!("0xH{bits:04X}"),
        FloatKind::BFloat => return format!("0xR{bits:04X}"),
        FloatKind::Float => double_from_float(bits),
        _ => bits,
    };
    exact_decimal(double).unwrap_or_else(|| format!("0x{double:X}"))
}
