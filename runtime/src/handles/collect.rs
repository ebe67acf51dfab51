//! Finds the calls that give handles, and enters their resources in the catalog.
//!
//! A handle that the input makes in a way that says nothing of its resource is left alone. That is
//! fine in a library that is still to be linked, and DXIL output refuses it.

use dxtab_table::model::Native;
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Entry, EntryId, HandleCalls, Source};
use super::creation::{self, Creation};
use crate::enums::ResourceClass;
use crate::ir::{ConstData, Global, Inst, Module, Value};
use crate::pass::{Builder, Callee, Context, Error, Result, each_body, edit};
use crate::resource::{Contents, Properties, Range};
use crate::resources::binding::{Binding, FirstRegister};
use crate::resources::handle_type;

/// Returns the functions that have such calls.
pub(super) fn run<'a>(
    module: &mut Module<'a>,
    cx: &mut Context<'a>,
    catalog: &mut Catalog,
) -> Vec<(Global, HandleCalls)> {
    let Some(handle_type) = cx.existing_handle_type(module) else {
        return Vec::new();
    };
    let mut collector = Collector::new(catalog);
    let mut functions = Vec::new();
    let mut op_calls = Vec::new();
    // Bindings come first: they have the names, which an op for the same range then shares.
    each_body(module, cx, |b| {
        let mut calls = HandleCalls::default();
        let mut ops = Vec::new();
        let gives_handle = |&(call, _): &(Inst, Global)| b.body[call].ty == handle_type;
        for (call, callee) in b.body.calls().filter(gives_handle).collect::<Vec<_>>() {
            match b.cx.callee(callee) {
                Callee::Native(Native::CastHandle) => collector.add_cast(b, call, &mut calls),
                Callee::Op => ops.push(call),
                _ => {}
            }
        }
        if !calls.is_empty() || !ops.is_empty() {
            functions.push((b.body.function, calls));
            op_calls.push(ops);
        }
    });
    for ((function, calls), ops) in functions.iter_mut().zip(op_calls) {
        edit(module, cx, *function, |b| {
            for call in ops {
                collector.add_op(b, call, calls);
            }
        });
    }
    functions
}

struct Collector<'c> {
    catalog: &'c mut Catalog,
    /// The input's records, by the ids that the input gives them.
    by_id: FxHashMap<(ResourceClass, u32), EntryId>,
    by_binding: FxHashMap<Binding, EntryId>,
}

impl<'c> Collector<'c> {
    /// The catalog has the input's records, and nothing else yet.
    fn new(catalog: &'c mut Catalog) -> Self {
        let by_id = catalog.iter().map(|(id, entry)| ((entry.properties.class, entry.id), id));
        Self { by_id: by_id.collect(), by_binding: FxHashMap::default(), catalog }
    }

    /// Adds a `casthandle`, and the binding call that is its operand.
    fn add_cast(&mut self, b: &mut Builder<'_, '_>, cast: Inst, calls: &mut HandleCalls) {
        let Some(handle) = b.body.operands(cast).next() else {
            return;
        };
        if b.is_result_of_error(handle) {
            b.replace_or_report(cast, Ok(None));
            return;
        }
        let (Some(call), Some((binding, _))) = (handle.as_inst(), Binding::of(b, handle)) else {
            return;
        };
        let outcome = match calls.get(&call) {
            Some(&id) => Ok(id),
            None => self.entry_for_binding(b, call, binding.resource()),
        };
        match outcome {
            Ok(id) => {
                calls.insert(call, id);
                calls.insert(cast, id);
            }
            Err(error) => {
                b.replace_or_report(call, Err(error));
                b.replace_or_report(cast, Ok(None));
            }
        }
    }

    fn entry_for_binding(
        &mut self,
        b: &Builder<'_, '_>,
        call: Inst,
        binding: Binding,
    ) -> Result<EntryId> {
        if let Some(&known) = self.by_binding.get(&binding) {
            return Ok(known);
        }
        let properties = handle_type::properties(b.cx.table, &b.module.types, b.body[call].ty)?;
        let has_properties = handle_type::has_properties(&b.module.types, b.body[call].ty);
        let source = if has_properties { Source::Annotation } else { Source::HandleType };
        let mut entry = Entry::new(source, None, properties);
        entry.handle_type = Some(b.body[call].ty);
        entry.first_call = Some((b.body.function, b.body[call].origin));
        let Some(registers) = binding.registers else {
            return Ok(self.catalog.add(entry));
        };
        let first = match registers.first {
            FirstRegister::Explicit(register) => register,
            FirstRegister::Implicit { order } => {
                entry.implicit_order = Some(order);
                0
            }
        };
        let Some(range) = Range::new(properties.class, registers.space, first, registers.count)
        else {
            let message =
                format!("this resource's range goes past the last register, {}", u32::MAX);
            return Err(Error::new(message));
        };
        entry.range = Some(range);
        entry.name = string_at(b.module, registers.name).unwrap_or_default();
        let id = self.catalog.add(entry);
        self.by_binding.insert(binding, id);
        Ok(id)
    }

    fn add_op(&mut self, b: &mut Builder<'_, '_>, call: Inst, calls: &mut HandleCalls) {
        let outcome = match creation::read(b.module, b.body, b.cx, call) {
            Some(Ok(Creation::ById { class, id, .. })) => match self.by_id.get(&(class, id)) {
                Some(&known) => Ok(known),
                // The id could come to stand for one of the resources that are numbered here.
                None if !self.catalog.is_empty() => Err(creation::unknown_id()),
                None => return,
            },
            Some(Ok(Creation::ByRange { range, properties, .. })) => {
                self.entry_for_range(range, properties)
            }
            Some(Ok(Creation::FromHeap { properties })) => {
                Ok(self.catalog.add(Entry::new(Source::Annotation, None, properties)))
            }
            Some(Err(_)) | None => return,
        };
        match outcome {
            Ok(id) => {
                self.catalog[id].first_call.get_or_insert((b.body.function, b.body[call].origin));
                calls.insert(call, id);
            }
            Err(error) => b.report_error(call, error),
        }
    }

    fn entry_for_range(&mut self, range: Range, stated: Properties) -> Result<EntryId> {
        let Some(id) = self.catalog.with_range(range) else {
            return Ok(self.catalog.add(Entry::new(Source::Annotation, Some(range), stated)));
        };
        let entry = &mut self.catalog[id];
        if entry.source == Source::Record && entry.properties.kind == stated.kind {
            entry.source = Source::Annotation;
            entry.properties.contents = stated.contents;
        }
        if !is_same_type(entry.properties, stated) {
            return Err(Error::new(format!("{entry} is used as two types of resource")));
        }
        entry.properties.has_counter |= stated.has_counter;
        Ok(id)
    }
}

/// DXC marks the counter only on the handles that update it, and a cast can change coherence.
fn is_same_type(first: Properties, second: Properties) -> bool {
    let same_contents = match (first.contents, second.contents) {
        (Contents::Structured { stride, .. }, Contents::Structured { stride: other, .. }) => {
            stride == other
        }
        (contents, other) => contents == other,
    };
    same_contents
        && first.kind == second.kind
        && first.rasterizer_ordered == second.rasterizer_ordered
        && first.comparison == second.comparison
}

/// The text up to the first zero in the variable that `pointer` is the address of.
fn string_at(module: &Module<'_>, pointer: Value) -> Option<Vec<u8>> {
    let initializer = module[module.as_global(pointer)?].initializer()?;
    let ConstData::Bytes(bytes) = module.const_data(initializer)? else {
        return None;
    };
    bytes.split(|&byte| byte == 0).next().map(<[u8]>::to_vec)
}
