//! A module and its globals: variables, functions and aliases.

use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::{
    Align, Attachment, Attributes, Body, Constants, Inst, Metadata, Op, Operands, Origin,
    SignatureAttrs, Text, Type, Types, Value, ValueKind, escape,
};

/// A variable, function or alias.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Global(u32);
entity_impl!(Global, "global");

dxtab_table::keywords! {
    Linkage {
        External "external",
        Private "private",
        Internal "internal",
        AvailableExternally "available_externally",
        LinkOnce "linkonce",
        LinkOnceOdr "linkonce_odr",
        Weak "weak",
        WeakOdr "weak_odr",
        Common "common",
        Appending "appending",
        ExternWeak "extern_weak",
    }
}

#[derive(Clone, Debug)]
pub(crate) enum GlobalKind {
    Variable {
        init: Option<Value>,
        constant: bool,
    },
    /// `defined` stays true while a pass has the body out.
    Function {
        defined: bool,
    },
    Alias {
        target: Value,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct GlobalData<'a> {
    name: Text<'a>,
    /// Whether it has no name, only a number, as in `@0`.
    pub(super) numbered: bool,
    pub kind: GlobalKind,
    /// The type of a variable's contents, or a function type.
    pub ty: Type,
    pub linkage: Linkage,
    /// Words such as `hidden`, `dso_local` and `unnamed_addr`, as written and in order.
    pub qualifiers: Vec<&'a str>,
    pub address_space: u32,
    pub align: Option<Align>,
    pub attrs: SignatureAttrs<'a>,
    /// Each parameter that was written with a type `T*`, and its `T`.
    pub param_pointees: Vec<(usize, Type)>,
    /// Clauses such as `section "x"` and `comdat($f)`.
    pub clauses: Vec<Text<'a>>,
    pub attachments: Vec<Attachment>,
    /// Where its name stands in the source, or [`Origin::NOWHERE`].
    pub offset: u32,
    body: Option<Box<Body>>,
    live: bool,
}

impl<'a> GlobalData<'a> {
    /// An external global with no attributes.
    pub fn new(name: impl Into<Text<'a>>, ty: Type, kind: GlobalKind) -> Self {
        Self {
            name: name.into(),
            numbered: false,
            kind,
            ty,
            linkage: Linkage::External,
            qualifiers: Vec::new(),
            address_space: 0,
            align: None,
            attrs: SignatureAttrs::default(),
            param_pointees: Vec::new(),
            clauses: Vec::new(),
            attachments: Vec::new(),
            offset: Origin::NOWHERE,
            body: None,
            live: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, GlobalKind::Function { .. })
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.kind, GlobalKind::Variable { .. })
    }

    pub fn is_declaration(&self) -> bool {
        use GlobalKind::{Function, Variable};
        matches!(self.kind, Function { defined: false } | Variable { init: None, .. })
    }

    /// Whether the linkage is `private` or `internal`.
    pub fn is_local(&self) -> bool {
        matches!(self.linkage, Linkage::Private | Linkage::Internal)
    }

    pub fn is_hidden(&self) -> bool {
        self.qualifiers.contains(&"hidden")
    }

    /// Whether it is in the module: added, and not removed since.
    pub fn is_live(&self) -> bool {
        self.live
    }

    /// A variable's initializer or an alias's target.
    pub fn initializer(&self) -> Option<Value> {
        match self.kind {
            GlobalKind::Variable { init, .. } => init,
            GlobalKind::Alias { target } => Some(target),
            GlobalKind::Function { .. } => None,
        }
    }
}

/// A module whose names borrow from its source. Index it with a [`Global`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Module<'a> {
    /// The text that offsets and spans refer to; empty for a module that was built.
    pub source: &'a str,
    pub source_filename: Option<Text<'a>>,
    pub triple: Option<Text<'a>>,
    /// Where the triple stands in the source.
    pub triple_offset: Option<u32>,
    /// The string alone; [`Types::set_data_layout`] is what changes sizes.
    pub data_layout: Option<Text<'a>>,
    /// Where the data layout stands in the source.
    pub data_layout_offset: Option<u32>,
    /// Comdats and `module asm`, each a line as written.
    pub verbatim: Vec<&'a str>,
    /// The names of the scopes that [`Access::scope`](super::Access::scope) counts from 1.
    pub sync_scopes: Vec<&'a str>,
    pub types: Types<'a>,
    pub constants: Constants<'a>,
    pub attributes: Attributes<'a>,
    pub metadata: Metadata<'a>,
    globals: PrimaryMap<Global, GlobalData<'a>>,
    order: Vec<Global>,
    by_name: FxHashMap<Text<'a>, Global>,
}

impl<'a> Module<'a> {
    /// Replaces the target triple by one that is not in the source.
    pub fn set_triple(&mut self, triple: &str) {
        self.triple = Some(escape(triple.as_bytes()).into());
        self.triple_offset = None;
    }

    /// Adds a global after the others. If its name is taken, it gets a suffix.
    pub fn add_global(&mut self, mut data: GlobalData<'a>) -> Global {
        data.name = self.free_name(data.name);
        data.numbered = false;
        let global = self.reserve_global(data.name.clone(), false);
        self.define_global(global, data);
        global
    }

    /// Adds a function without a body; [`Self::set_body`] gives it one.
    pub fn declare_function(&mut self, name: impl Into<Text<'a>>, ty: Type) -> Global {
        self.add_global(GlobalData::new(name, ty, GlobalKind::Function { defined: false }))
    }

    /// Makes a handle for a global that is used before it is defined.
    pub(super) fn reserve_global(&mut self, name: Text<'a>, numbered: bool) -> Global {
        let kind = GlobalKind::Function { defined: false };
        let data = GlobalData { numbered, ..GlobalData::new(name.clone(), Type::VOID, kind) };
        let global = self.globals.push(data);
        if !numbered {
            self.by_name.insert(name, global);
        }
        global
    }

    pub(super) fn define_global(&mut self, global: Global, data: GlobalData<'a>) {
        self.globals[global] = GlobalData { live: true, ..data };
        self.order.push(global);
    }

    /// The caller sees to it that no instruction or initializer still uses it.
    pub fn remove_global(&mut self, global: Global) {
        let data = &mut self.globals[global];
        if data.live && !data.numbered {
            self.by_name.remove(&data.name);
        }
        data.live = false;
        data.body = None;
    }

    /// Gives a named global another name. If that is taken, it gets a suffix.
    pub fn rename(&mut self, global: Global, name: impl Into<Text<'a>>) {
        let name = self.free_name(name.into());
        let old = core::mem::replace(&mut self.globals[global].name, name.clone());
        self.by_name.remove(&old);
        self.by_name.insert(name, global);
    }

    fn free_name(&self, name: Text<'a>) -> Text<'a> {
        let mut free = name.clone();
        let mut suffix = self.globals.len();
        while self.by_name.contains_key(&free) {
            free = format!("{name}.{suffix}").into();
            suffix += 1;
        }
        free
    }

    pub fn find_global(&self, name: &str) -> Option<Global> {
        self.by_name.get(name).copied()
    }

    /// The live globals, in the order of their definitions.
    pub fn globals(&self) -> impl Iterator<Item = Global> {
        self.order.iter().copied().filter(|&global| self[global].live)
    }

    pub fn variables(&self) -> impl Iterator<Item = Global> {
        self.globals().filter(|&global| self[global].is_variable())
    }

    /// Defined and declared functions.
    pub fn functions(&self) -> impl Iterator<Item = Global> {
        self.globals().filter(|&global| self[global].is_function())
    }

    /// The defined functions, but for one whose body a pass has taken out.
    pub fn bodies(&self) -> impl Iterator<Item = (Global, &Body)> {
        self.globals().filter_map(|global| Some((global, self.body(global)?)))
    }

    pub fn body(&self, function: Global) -> Option<&Body> {
        self[function].body.as_deref()
    }

    /// Takes a body out, so that it and the module can be changed together.
    pub fn take_body(&mut self, function: Global) -> Option<Body> {
        self[function].body.take().map(|body| *body)
    }

    pub fn set_body(&mut self, function: Global, mut body: Body) {
        body.resolve_operands();
        self[function].kind = GlobalKind::Function { defined: true };
        self[function].body = Some(Box::new(body));
    }

    /// Takes out each body in turn, has `edit` change it, and puts it back.
    pub fn edit_bodies(&mut self, mut edit: impl FnMut(&mut Self, &mut Body)) {
        let Ok(()) = self.try_edit_bodies(|module, body| {
            edit(module, body);
            Ok::<_, std::convert::Infallible>(())
        });
    }

    /// Like [`Self::edit_bodies`], but stops at an error, and then drops that body.
    pub fn try_edit_bodies<E>(
        &mut self,
        mut edit: impl FnMut(&mut Self, &mut Body) -> Result<(), E>,
    ) -> Result<(), E> {
        for index in 0..self.order.len() {
            let function = self.order[index];
            if let Some(mut body) = self.take_body(function) {
                edit(self, &mut body)?;
                self.set_body(function, body);
            }
        }
        Ok(())
    }

    /// The type of a value that is used in `body`.
    #[inline(always)]
    pub fn type_of(&self, body: &Body, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => body[inst].ty,
            ValueKind::Const(constant) => self.constants.ty(constant),
            ValueKind::Param(index) => self.param_type(body.function, index),
            ValueKind::Block(_) => Type::LABEL,
            ValueKind::Metadata(_) => Type::METADATA,
        }
    }

    #[inline(never)]
    fn param_type(&self, function: Global, index: u32) -> Type {
        self.types.signature(self[function].ty).1[index as usize]
    }

    /// The arguments of a call: its operands without bundles or an indirect callee.
    pub fn call_args(&self, body: &Body, call: Inst) -> Operands {
        let mut operands = body.operand_list(call);
        operands.truncate(self.without_extras(body[call].op, &operands).len());
        operands
    }

    /// An instruction's operands, less a call's bundles and indirect callee.
    pub(super) fn without_extras<'o>(&self, op: Op, operands: &'o [Value]) -> &'o [Value] {
        let (Op::Call { site, .. } | Op::CallIndirect { site, .. }) = op else { return operands };
        let bundled: u32 = self.attributes[site].bundles.iter().map(|(_, count)| count).sum();
        let mut extras = bundled as usize;
        if matches!(op, Op::CallIndirect { .. }) {
            extras += 1;
        }
        &operands[..operands.len() - extras]
    }

    /// Whether an entry of `!llvm.module.flags` is there and not zero.
    pub fn has_flag(&self, name: &str) -> bool {
        let Some(flag) = self.metadata.module_flag(name) else { return false };
        let number = self.metadata.as_value(flag).and_then(|value| self.as_u64(value));
        number.is_some_and(|number| number != 0)
    }

    /// Whether a function has a function attribute, such as `optnone`.
    pub fn has_attribute(&self, function: Global, name: &str) -> bool {
        self.attributes.has(self[function].attrs.function, name)
    }

    /// The value of a function attribute, such as `"hlsl.shader"`.
    pub fn attribute(&self, function: Global, name: &str) -> Option<&str> {
        self.attributes.text(self[function].attrs.function, name)
    }

    /// Whether a direct call or its callee has a function attribute, such as `nobuiltin`.
    pub fn call_has_attribute(&self, call: Op, name: &str) -> bool {
        let Op::Call { callee, site } = call else { return false };
        self.attributes.has(self.attributes[site].attrs.function, name)
            || self.has_attribute(callee, name)
    }
}

impl<'a> Index<Global> for Module<'a> {
    type Output = GlobalData<'a>;

    fn index(&self, global: Global) -> &GlobalData<'a> {
        &self.globals[global]
    }
}

impl IndexMut<Global> for Module<'_> {
    fn index_mut(&mut self, global: Global) -> &mut Self::Output {
        &mut self.globals[global]
    }
}
