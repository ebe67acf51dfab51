//! The printer for LLVM's text form. Unnamed values, attribute groups and metadata are numbered
//! afresh, and only the types and metadata that something uses are printed.

mod constants;
mod instruction;
mod metadata;
mod used_types;

use std::io;

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::text::needs_quotes;
use super::{
    Align, AttributeValue, Attrs, Const, Flags, Global, GlobalData, GlobalKind, Linkage, Md,
    Module, Type, TypeData,
};

/// How much text is gathered before it is written.
const CHUNK: usize = 1 << 16;

struct Printer<'m, 'a> {
    module: &'m Module<'a>,
    text: String,
    sink: &'m mut dyn io::Write,
    result: io::Result<()>,
    /// With the `@`.
    global_names: SecondaryMap<Global, Box<str>>,
    /// The text of the scalar constants and sets of flags that have been printed before.
    scalars: SecondaryMap<Const, Option<Box<str>>>,
    flags: FxHashMap<Flags, String>,
    /// Each is numbered by its place here.
    groups: IndexSet<Attrs, FxBuildHasher>,
    nodes: IndexSet<Md, FxBuildHasher>,
}

pub(crate) fn print(module: &Module<'_>, sink: &mut dyn io::Write) -> io::Result<()> {
    let mut printer = Printer {
        module,
        text: String::with_capacity(2 * CHUNK),
        sink,
        result: Ok(()),
        global_names: SecondaryMap::new(),
        scalars: SecondaryMap::new(),
        flags: FxHashMap::default(),
        groups: IndexSet::default(),
        nodes: IndexSet::default(),
    };
    printer.module();
    printer.flush();
    printer.result
}

impl Printer<'_, '_> {
    #[inline]
    fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn put_all<const N: usize>(&mut self, texts: [&str; N]) {
        texts.into_iter().for_each(|text| self.put(text));
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.put(itoa::Buffer::new().format(number));
    }

    #[inline]
    fn ty(&mut self, ty: Type) {
        self.text.push_str(self.module.types.spelling(ty));
    }

    fn end_line(&mut self) {
        self.put("\n");
        self.flush_if_full();
    }

    fn flush_if_full(&mut self) {
        if self.text.len() >= CHUNK {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.result.is_ok() {
            self.result = self.sink.write_all(self.text.as_bytes());
        }
        self.text.clear();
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
            self.end_line();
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
            value.iter().for_each(|value| self.put_all([key, " = \"", value, "\"\n"]));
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
        let mut numbers = 0_u32..;
        for global in globals {
            let data = &self.module[global];
            self.global_names[global] = match data.name() {
                _ if data.numbered => format!("@{}", numbers.next().unwrap_or_default()),
                name if needs_quotes(name) => format!("@\"{name}\""),
                name => format!("@{name}"),
            }
            .into();
        }
    }

    fn global_name(&mut self, global: Global) {
        self.text.push_str(&self.global_names[global]);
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
        let words = data.qualifiers.iter().filter(|word| wanted(word));
        words.for_each(|word| self.put_all([" ", word]));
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
        const LATE: &str = "externally_initialized";
        let data = &self.module[global];
        self.global_name(global);
        self.put(" =");
        if data.linkage != Linkage::External || data.is_declaration() {
            self.put_all([" ", data.linkage.keyword()]);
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
        data.clauses.iter().for_each(|clause| self.put_all([", ", clause]));
        self.align(", ", data.align);
        self.attachments(", ", &data.attachments);
        self.function_attributes(data.attrs.function);
    }

    fn function(&mut self, function: Global) {
        let is_late = |word: &str| word.ends_with("unnamed_addr");
        let (module, data) = (self.module, &self.module[function]);
        let locals = module.body(function).map(|body| instruction::Locals::new(module, body));
        self.put(if locals.is_some() { "define" } else { "declare" });
        if locals.is_none() {
            self.attachments(" ", &data.attachments);
        }
        if data.linkage != Linkage::External {
            self.put_all([" ", data.linkage.keyword()]);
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
        let clauses =
            |is_gc| data.clauses.iter().filter(move |text| text.starts_with("gc") == is_gc);
        clauses(false).for_each(|clause| self.put_all([" ", clause]));
        self.align(" ", data.align);
        clauses(true).for_each(|clause| self.put_all([" ", clause]));
        if let Some(locals) = &locals {
            self.attachments(" ", &data.attachments);
            self.body(locals);
        }
        self.end_line();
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
    fn flags(&mut self, flags: Flags) {
        if flags != Flags::NONE {
            let spell = || flags.keywords().flat_map(|word| [" ", word]).collect();
            self.text.push_str(self.flags.entry(flags).or_insert_with(spell));
        }
    }
}
