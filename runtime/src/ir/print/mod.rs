//! The printer for LLVM's text form. Unnamed values, attribute groups and metadata are numbered
//! afresh, and only the types and metadata that something uses are printed.

mod constants;
mod instruction;
mod metadata;
mod output;
mod used_types;

use std::io;

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::output::{Output, Word};
use super::text::needs_quotes;
use super::{
    Align, AttributeValue, Attrs, BinaryOp, Const, Flags, Global, GlobalData, GlobalKind, Linkage,
    Md, Module, Type, TypeData,
};

struct Printer<'m, 'a> {
    module: &'m Module<'a>,
    out: Output<'m>,
    /// With the `@`.
    global_names: SecondaryMap<Global, Box<str>>,
    /// The short spellings of constants and types, cached at their first use.
    scalars: SecondaryMap<Const, Word<31>>,
    types: SecondaryMap<Type, Word<31>>,
    /// The spelling of each set of flags.
    flags: FxHashMap<Flags, Word<63>>,
    /// The text before the first operand of a binary operation or a call. See [`Self::head`].
    heads: FxHashMap<(Option<BinaryOp>, Flags, Type), Word<63>>,
    /// The attribute groups and metadata nodes mentioned so far. The index of each is its number.
    groups: IndexSet<Attrs, FxBuildHasher>,
    nodes: IndexSet<Md, FxBuildHasher>,
}

pub(crate) fn print(module: &Module<'_>, sink: &mut dyn io::Write) -> io::Result<()> {
    let mut printer = Printer {
        module,
        out: Output::new(sink),
        global_names: SecondaryMap::new(),
        scalars: SecondaryMap::new(),
        types: SecondaryMap::new(),
        flags: FxHashMap::default(),
        heads: FxHashMap::default(),
        groups: IndexSet::default(),
        nodes: IndexSet::default(),
    };
    printer.module();
    printer.out.finish()
}

impl Printer<'_, '_> {
    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.out.put(text);
    }

    fn put_all<const N: usize>(&mut self, texts: [&str; N]) {
        for text in texts {
            self.put(text);
        }
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.put(itoa::Buffer::new().format(number));
    }

    #[inline(always)]
    fn ty(&mut self, ty: Type) {
        match &self.types[ty] {
            word if word.is_empty() => self.new_type(ty),
            word => self.out.put_word(word),
        }
    }

    fn new_type(&mut self, ty: Type) {
        let spelling = self.module.types.spelling(ty);
        self.types[ty] = Word::new(spelling);
        self.put(spelling);
    }

    /// Prints each item, with commas between.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            print(self, item);
        }
    }

    /// Prints each item on a line, after an empty line if there are any.
    fn section<T>(&mut self, items: impl IntoIterator<Item = T>, print: impl Fn(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.put("\n");
            }
            print(self, item);
            self.put("\n");
        }
    }

    fn module(&mut self) {
        let module = self.module;
        let aliases =
            || module.globals().filter(|&g| matches!(module[g].kind, GlobalKind::Alias { .. }));
        self.name_globals(module.variables().chain(aliases()).chain(module.functions()));
        let header = [
            ("source_filename", &module.source_filename),
            ("target datalayout", &module.data_layout),
            ("target triple", &module.triple),
        ];
        for (key, value) in header {
            if let Some(value) = value {
                self.put_all([key, " = \"", value, "\"\n"]);
            }
        }
        self.section(used_types::named_types(module), Self::type_definition);
        self.section(&module.verbatim, |printer, line| printer.put(line));
        self.section(module.variables().chain(aliases()), Self::variable_or_alias);
        let mut after_declaration = false;
        for function in module.functions() {
            let is_declaration = module[function].is_declaration();
            if !(is_declaration && after_declaration) {
                self.put("\n");
            }
            self.function(function);
            after_declaration = is_declaration;
        }
        let groups = std::mem::take(&mut self.groups);
        self.section(groups.into_iter().enumerate(), Self::attribute_group);
        self.metadata_definitions();
    }

    fn name_globals(&mut self, globals: impl Iterator<Item = Global>) {
        let mut next_number = 0;
        for global in globals {
            let data = &self.module[global];
            let name = if data.numbered {
                next_number += 1;
                format!("@{}", next_number - 1)
            } else if needs_quotes(data.name()) {
                format!("@\"{}\"", data.name())
            } else {
                format!("@{}", data.name())
            };
            self.global_names[global] = name.into();
        }
    }

    fn global_name(&mut self, global: Global) {
        self.out.put(self.global_names[global].as_bytes());
    }

    fn type_definition(&mut self, ty: Type) {
        let types = &self.module.types;
        let body = match &types[ty] {
            TypeData::Struct { fields, packed, .. } => types.spell_fields(fields, *packed),
            _ => "opaque".into(),
        };
        self.put_all([types.spelling(ty), " = type ", &body]);
    }

    /// Prints the qualifiers that `wanted` accepts, each after a space.
    fn qualifiers(&mut self, data: &GlobalData<'_>, wanted: impl Fn(&str) -> bool) {
        for word in data.qualifiers.iter().filter(|word| wanted(word)) {
            self.put_all([" ", word]);
        }
    }

    fn address_space(&mut self, before: &str, space: u32) {
        if space != 0 {
            self.put_all([before, "addrspace(", &space.to_string(), ")"]);
        }
    }

    fn align(&mut self, before: &str, align: Option<Align>) {
        if let Some(align) = align {
            self.put_all([before, "align "]);
            self.number(align.bytes());
        }
    }

    fn variable_or_alias(&mut self, global: Global) {
        // LLVM wants this one qualifier after the address space.
        const LATE: &str = "externally_initialized";
        let data = &self.module[global];
        self.global_name(global);
        self.put(" =");
        if data.linkage != Linkage::External || data.is_declaration() {
            self.put_all([" ", data.linkage.name()]);
        }
        self.qualifiers(data, |word| word != LATE);
        if let GlobalKind::Variable { constant, init } = data.kind {
            self.address_space(" ", data.address_space);
            self.qualifiers(data, |word| word == LATE);
            self.put(if constant { " constant " } else { " global " });
            self.ty(data.ty);
            if let Some(init) = init.and_then(|init| init.as_const()) {
                self.put(" ");
                self.constant(init);
            }
        } else if let Some(target) = data.initializer() {
            self.put_all([" alias ", self.module.types.spelling(data.ty), ", "]);
            self.alias_target(target);
        }
        for clause in &data.clauses {
            self.put_all([", ", clause]);
        }
        self.align(", ", data.align);
        self.attachments(", ", &data.attachments);
        self.function_attributes(data.attrs.function);
    }

    fn function(&mut self, function: Global) {
        // LLVM wants these qualifiers after the parameters.
        let is_late = |word: &str| word.ends_with("unnamed_addr");
        let module = self.module;
        let data = &module[function];
        let locals = module.body(function).map(|body| instruction::Locals::new(module, body));
        self.put(if locals.is_some() { "define" } else { "declare" });
        if locals.is_none() {
            self.attachments(" ", &data.attachments);
        }
        if data.linkage != Linkage::External {
            self.put_all([" ", data.linkage.name()]);
        }
        self.qualifiers(data, |word| !is_late(word));
        self.convention_and_result_attributes(&data.attrs);
        let (result, params) = module.types.signature(data.ty);
        self.put_all([" ", module.types.spelling(result), " "]);
        self.global_name(function);
        self.put("(");
        self.list(params.iter().enumerate(), |printer, (index, &ty)| {
            printer.ty(ty);
            printer.attributes(data.attrs.param(index));
            if let Some(locals) = &locals {
                printer.put(" ");
                printer.value(locals, super::Value::param(index));
            }
        });
        if module.types.is_variadic(data.ty) {
            self.put(if params.is_empty() { "..." } else { ", ..." });
        }
        self.put(")");
        self.qualifiers(data, is_late);
        self.address_space(" ", data.address_space);
        self.function_attributes(data.attrs.function);
        for clause in data.clauses.iter().filter(|clause| !clause.starts_with("gc")) {
            self.put_all([" ", clause]);
        }
        self.align(" ", data.align);
        for clause in data.clauses.iter().filter(|clause| clause.starts_with("gc")) {
            self.put_all([" ", clause]);
        }
        if let Some(locals) = &locals {
            self.attachments(" ", &data.attachments);
            self.body(locals);
        }
        self.put("\n");
    }

    fn convention_and_result_attributes(&mut self, attrs: &super::SignatureAttrs<'_>) {
        if !attrs.convention.is_empty() {
            self.put_all([" ", attrs.convention]);
        }
        self.attributes(attrs.result);
    }

    /// Prints each attribute after a space.
    #[inline]
    fn attributes(&mut self, attrs: Attrs) {
        if attrs != Attrs::NONE {
            self.attribute_list(attrs, false);
        }
    }

    fn attribute_list(&mut self, attrs: Attrs, in_group: bool) {
        for attribute in &self.module.attributes[attrs] {
            let name = &*attribute.name;
            match &attribute.value {
                AttributeValue::None => self.put_all([" ", name]),
                AttributeValue::Arguments(text)
                    if in_group && matches!(name, "align" | "alignstack") =>
                {
                    self.put_all([" ", name, "=", text]);
                }
                AttributeValue::Arguments(text) if name == "align" => {
                    self.put_all([" align ", text])
                }
                AttributeValue::Arguments(text) => self.put_all([" ", name, "(", text, ")"]),
                AttributeValue::Type(ty) => {
                    self.put_all([" ", name, "(", self.module.types.spelling(*ty), ")"]);
                }
                AttributeValue::String(text) if text.is_empty() => {
                    self.put_all([" \"", name, "\""])
                }
                AttributeValue::String(text) => self.put_all([" \"", name, "\"=\"", text, "\""]),
            }
        }
    }

    fn function_attributes(&mut self, attrs: Attrs) {
        if attrs != Attrs::NONE {
            self.put(" #");
            let (number, _) = self.groups.insert_full(attrs);
            self.number(number);
        }
    }

    fn attribute_group(&mut self, (number, attrs): (usize, Attrs)) {
        self.put_all(["attributes #", &number.to_string(), " = {"]);
        self.attribute_list(attrs, true);
        self.put(" }");
    }

    /// Prints each flag after a space.
    #[inline(always)]
    fn flags(&mut self, flags: Flags) {
        if flags == Flags::NONE {
            return;
        }
        let spelling = self.flags.entry(flags).or_insert_with(|| spell_flags(flags));
        self.out.put_word(spelling);
    }
}

/// The flags that the verifier allows on one instruction all fit this length.
#[cold]
fn spell_flags(flags: Flags) -> Word<63> {
    Word::new(&format!(" {}", flags.keywords().join(" ")))
}
