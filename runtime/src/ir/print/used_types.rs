//! Finding the named types that a module still uses.

use cranelift_entity::{EntityRef, EntitySet};

use crate::ir::{AttributeValue, CallSite, ConstData, Module, Op, SignatureAttrs, Type, TypeData};

/// A set of handles that is quicker to add to than an [`EntitySet`].
struct Marks(Vec<bool>);

impl Marks {
    fn insert(&mut self, handle: impl EntityRef) {
        self.0[handle.index()] = true;
    }

    fn extend(&mut self, handles: impl IntoIterator<Item = impl EntityRef>) {
        for handle in handles {
            self.insert(handle);
        }
    }

    fn contains(&self, handle: impl EntityRef) -> bool {
        self.0[handle.index()]
    }
}

/// The named types in use, each after its parts.
pub(super) fn named_types(module: &Module<'_>) -> Vec<Type> {
    let mut types = Marks(vec![false; module.types.all().len()]);
    let mut constants = Marks(vec![false; module.constants.all().len()]);
    let mut sites = EntitySet::<CallSite>::new();
    for global in module.globals() {
        types.insert(module[global].ty);
        // An op that takes a pointer to a struct has the struct only in its name.
        if let Some(class_and_overload) = module[global].name().strip_prefix("dx.op.")
            && let Some((_, overload)) = class_and_overload.split_once('.')
            && let Some(ty) = module.types.find_named(overload)
        {
            types.insert(ty);
        }
        types.extend(attribute_types(module, &module[global].attrs));
        if let Some(init) = module[global].initializer().and_then(|init| init.as_const()) {
            constants.insert(init);
        }
    }
    for (_, body) in module.bodies() {
        for (inst, data) in body.unordered() {
            match data.op {
                // The commonest instructions cannot mention a named type.
                Op::Binary(op) if op.is_float() => continue,
                Op::Alloca { ty, .. } | Op::Gep(ty) => types.insert(ty),
                // An operand that was removed is still printed, as poison of its type.
                Op::Debug { .. } => {
                    types.extend(body.operands(inst).map(|operand| module.type_of(body, operand)));
                }
                Op::Call { site, .. } | Op::CallIndirect { site, .. }
                    if site != CallSite::PLAIN =>
                {
                    sites.insert(site);
                }
                _ => {}
            }
            types.insert(data.ty);
            constants
                .extend(body.operand_slice(inst).iter().filter_map(|operand| operand.as_const()));
        }
    }
    for site in sites.iter() {
        types.extend(attribute_types(module, &module.attributes[site].attrs));
    }
    let in_metadata = module.metadata.all().filter_map(|node| module.metadata.as_value(node));
    constants.extend(in_metadata.filter_map(|value| value.as_const()));
    // Constants and types are made after their parts, so one backward walk reaches all parts.
    for constant in module.constants.all().rev() {
        if constants.contains(constant) {
            let data = module.constants.data(constant);
            types.insert(module.constants.ty(constant));
            constants.extend(data.parts().iter().filter_map(|part| part.as_const()));
            if let &ConstData::Expr { op: Op::Gep(ty), .. } = data {
                types.insert(ty);
            }
        }
    }
    for ty in module.types.all().rev() {
        if types.contains(ty) {
            types.extend(module.types[ty].parts());
        }
    }
    let is_named = |ty| {
        matches!(module.types[ty], TypeData::Struct { name: Some(_), .. } | TypeData::Opaque(_))
    };
    module.types.all().filter(|&ty| types.contains(ty) && is_named(ty)).collect()
}

fn attribute_types(module: &Module<'_>, attrs: &SignatureAttrs<'_>) -> impl Iterator<Item = Type> {
    let all = attrs.params.iter().flat_map(|&attrs| &module.attributes[attrs]);
    all.filter_map(|attr| if let AttributeValue::Type(ty) = attr.value { Some(ty) } else { None })
}
