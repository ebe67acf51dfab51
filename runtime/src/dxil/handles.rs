//! Finds the resources that the shader uses, from the calls that create its handles.
//!
//! Afterwards those calls say what DXC's would: range ids count only the resources in use, and
//! an annotation has the same properties as its resource's record.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::job::Job;
use super::shader::{Range, Record};
use crate::enums::{ComponentType, ResourceClass};
use crate::ir::{Inst, Value, unescape};
use crate::resource::Resource;
use crate::resource::{Format, Properties};
use crate::{Diagnostic, OpCode};

/// What a handle leads to.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    /// `None` for a handle from a descriptor heap.
    pub(super) range: Option<Range>,
    pub(super) properties: Properties,
}

#[derive(Default)]
pub(super) struct Handles {
    /// The handles that ops can use, by the call that yields them.
    usable: FxHashMap<Inst, Handle>,
    /// Each with the first call that creates a handle for it.
    pub(super) records: BTreeMap<Range, (Record, Inst)>,
}

impl Handles {
    pub(super) fn get(&self, handle: Value) -> Option<Handle> {
        self.usable.get(&handle.as_inst()?).copied()
    }
}

pub(super) fn find(job: &mut Job<'_, '_>, insts: &[Inst]) -> Handles {
    let declared = std::mem::take(&mut job.cx.resources);
    let mut finder = Finder {
        by_id: declared.iter().map(|it| ((it.class as u32, it.id), it)).collect(),
        by_range: declared.iter().map(|it| (range_of(it), it)).collect(),
        handles: Handles::default(),
    };
    for &inst in insts {
        let found = match job.opcode(inst) {
            Some(OpCode::CreateHandle) => finder.created(job, inst),
            Some(OpCode::AnnotateHandle) => finder.annotated(job, inst),
            _ => continue,
        };
        if let Err(error) = found {
            job.report(inst, error);
        }
    }
    finder.handles
}

struct Finder<'r> {
    by_id: FxHashMap<(u32, u32), &'r Resource>,
    by_range: FxHashMap<Range, &'r Resource>,
    handles: Handles,
}

impl Finder<'_> {
    fn created(&mut self, job: &Job<'_, '_>, call: Inst) -> Result<(), Diagnostic> {
        let [class, id] = [1, 2].map(|index| job.number(job.body.operand(call, index)));
        let resource = class.zip(id).and_then(|key| self.by_id.get(&key)).ok_or_else(|| {
            Diagnostic::error("nothing says which resource this `CreateHandle` call is for").help(
                "make the handle with `llvm.dx.resource.handlefrombinding`, or from shader model \
                 6.6 with `CreateHandleFromBinding`; if this module is already lowered, \
                 give its input instead",
            )
        })?;
        check_register(job, range_of(resource), job.body.operand(call, 3))?;
        let properties = as_dxc_has_them(Properties::of(resource));
        self.add(call, Handle { range: Some(range_of(resource)), properties })
    }

    fn annotated(&mut self, job: &mut Job<'_, '_>, call: Inst) -> Result<(), Diagnostic> {
        let properties = fields(job, job.body.operand(call, 2)).and_then(Properties::from_words);
        let properties = properties
            .ok_or_else(|| Diagnostic::error("these are not the properties of any resource"))?;
        let source = job.body.operand(call, 1).as_inst();
        let range = match source.and_then(|source| Some((source, job.opcode(source)?))) {
            Some((source, OpCode::CreateHandleFromBinding)) => Some(bound_range(job, source)?),
            Some((_, OpCode::CreateHandleFromHeap)) => None,
            _ => {
                let error =
                    Diagnostic::error("this handle does not come straight from its creation");
                return Err(error.help("choose the index, and then create and annotate the handle"));
            }
        };
        if range.is_some_and(|range| range.class != properties.class()) {
            return Err(Diagnostic::error("these properties are for another class of register"));
        }
        self.add(call, Handle { range, properties: as_dxc_has_them(properties) })
    }

    fn add(&mut self, call: Inst, handle: Handle) -> Result<(), Diagnostic> {
        self.handles.usable.insert(call, handle);
        let Handle { range: Some(range), properties } = handle else { return Ok(()) };
        let (record, _) = self.handles.records.entry(range).or_insert_with(|| {
            let name = self.by_range.get(&range).map(|it| unescape(&it.name).into_owned());
            (
                Record {
                    name: name.unwrap_or_default(),
                    range,
                    properties,
                    has_wide_atomics: false,
                },
                call,
            )
        });
        // DXC marks the counter only on the handles that update it.
        let [known, new] = [record.properties, properties]
            .map(|it| Properties { bits: it.bits | Properties::COUNTER, ..it });
        record.properties.bits |= properties.bits & Properties::COUNTER;
        if known != new {
            return Err(Diagnostic::error(format!("{record} is used as two types of resource")));
        }
        Ok(())
    }
}

fn range_of(resource: &Resource) -> Range {
    let Resource { class, space, register: first, .. } = *resource;
    Range { class, space, first, last: resource.last_register() }
}

/// The integer fields of a constant struct.
fn fields<const N: usize>(job: &mut Job<'_, '_>, value: Value) -> Option<[u32; N]> {
    let mut fields = [0; N];
    for (index, field) in (0..).zip(&mut fields) {
        *field = job.module.const_member(value, index).and_then(|it| job.number(it))?;
    }
    Some(fields)
}

fn bound_range(job: &mut Job<'_, '_>, call: Inst) -> Result<Range, Diagnostic> {
    let range = fields(job, job.body.operand(call, 1)).and_then(|[first, last, space, class]| {
        let class = ResourceClass::from_number(class as u8)?;
        (first <= last).then_some(Range { class, space, first, last })
    });
    let range = range
        .ok_or_else(|| Diagnostic::error("this handle's binding is not a range of registers"))?;
    check_register(job, range, job.body.operand(call, 2)).map(|()| range)
}

fn check_register(job: &Job<'_, '_>, range: Range, register: Value) -> Result<(), Diagnostic> {
    let Range { first, last, .. } = range;
    match job.number(register).filter(|register| !(first..=last).contains(register)) {
        Some(register) => Err(Diagnostic::error(format!(
            "this handle is for register {register}, but its resource has {first} to {last}"
        ))
        .help("check the index into the array of resources")),
        None => Ok(()),
    }
}

/// No typed resource has 64-bit components: DXC declares them as `u32`, where LLVM does not.
fn as_dxc_has_them(properties: Properties) -> Properties {
    use ComponentType::{F64, I64, SNormF64, U32, U64, UNormF64};
    let is_wide = |format: &Format| {
        let component = ComponentType::from_number(format.component);
        matches!(component, Some(I64 | U64 | F64 | SNormF64 | UNormF64))
    };
    let narrowed =
        properties.format().filter(is_wide).map(|it| Format { component: U32 as u32, ..it });
    Properties { detail: narrowed.map_or(properties.detail, Format::word), ..properties }
}

/// Writes each record's id and properties into the calls for it, and returns the records in order.
pub(super) fn finish(job: &mut Job<'_, '_>, insts: &[Inst], handles: Handles) -> Vec<Record> {
    let mut counts = BTreeMap::<_, u32>::new();
    let ids = handles.records.keys().map(|&range| {
        let count = counts.entry(range.class).or_default();
        (range, std::mem::replace(count, *count + 1))
    });
    let ids: FxHashMap<_, _> = ids.collect();
    for &call in insts {
        let Some(handle) = handles.get(call.into()) else { continue };
        let operand = match handle.range {
            Some(range) if job.opcode(call) == Some(OpCode::CreateHandle) => {
                job.module.i32(ids[&range])
            }
            range => {
                let properties =
                    range.map_or(handle.properties, |it| handles.records[&it].0.properties);
                let words = properties.words().map(|word| job.module.i32(word));
                job.module.aggregate(job.type_of(job.body.operand(call, 2)), &words)
            }
        };
        job.body.set_operand(call, 2, operand);
    }
    handles.records.into_values().map(|(record, _)| record).collect()
}
