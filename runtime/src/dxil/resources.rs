//! Finds which resource each handle is for, and refuses resources that the validator would.

use dxtab_table::model::{ResourceFacts, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Call, FunctionContext};
use crate::handles::creation::{self, Creation};
use crate::ir::{Inst, Value};
use crate::pass::{Error, Result};
use crate::resource::{Properties, Range};

/// The resource that a handle is for.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub properties: Properties,
    pub is_from_heap: bool,
    /// Whether the validator fails to see its resource when it works out the shader flags.
    pub is_opaque_to_flags: bool,
}

impl Handle {
    pub fn facts(self) -> ResourceFacts {
        ResourceFacts { from_heap: self.is_from_heap, ..self.properties.facts() }
    }
}

/// The handles that ops can use, by the call that yields them. `None` for one that is refused.
pub(super) struct Handles(FxHashMap<Inst, Option<Handle>>);

impl Handles {
    pub fn find(fx: &mut FunctionContext<'_, '_>, calls: &[Call<'_>]) -> Self {
        let mut handles = FxHashMap::default();
        let mut checked = FxHashSet::default();
        for &Call { inst: call, .. } in calls {
            if !fx.is_handle(fx.body[call].ty) {
                continue;
            }
            let Some(creation) = creation::read(fx.module, &fx.body, fx.cx, call) else {
                continue;
            };
            let handle = match creation.and_then(|it| check_creation(fx, call, it, &mut checked)) {
                Ok(handle) => Some(handle),
                Err(error) => {
                    fx.report(call, error.into());
                    None
                }
            };
            handles.insert(call, handle);
        }
        Self(handles)
    }

    pub fn get(&self, handle: Value) -> Option<Handle> {
        *self.0.get(&handle.as_inst()?)?
    }

    /// Whether the handle is made in one of the ways that say what its resource is.
    pub fn is_described(&self, handle: Value) -> bool {
        handle.as_inst().is_some_and(|call| self.0.contains_key(&call))
    }
}

/// `checked` has the ranges of the resources that earlier handles were for.
fn check_creation(
    fx: &mut FunctionContext<'_, '_>,
    call: Inst,
    creation: Creation,
    checked: &mut FxHashSet<Range>,
) -> Result<Handle> {
    let resources = &fx.cx.resources;
    let (resource, register, annotation) = match creation {
        Creation::ById { class, id, register } => (resources.with_id(class, id), register, None),
        Creation::ByRange { range, register, properties } => {
            (resources.at(range), register, Some(properties))
        }
        Creation::FromHeap { properties } => {
            let handle = Handle { properties, is_from_heap: true, is_opaque_to_flags: false };
            check_resource(fx, "this resource from a descriptor heap", handle)?;
            return Ok(handle);
        }
    };
    let resource = resource.ok_or_else(creation::unknown_id)?;
    let range = resource.range;
    let properties = annotation.unwrap_or(resource.properties);
    // Without an annotation, the validator cannot follow a library's handle into an array.
    let is_opaque_to_flags = fx.is_in_library() && annotation.is_none() && range.count != Some(1);
    let handle = Handle { properties, is_from_heap: false, is_opaque_to_flags };
    if checked.insert(range) {
        check_resource(fx, &resource.to_string(), handle)?;
    }
    match fx.module.as_u64(register) {
        Some(register) if !range.contains(register as u32) => {
            let message = format!("this handle is for register {register}, outside {resource}");
            return Err(Error::new(message).help("check the index into the array of resources"));
        }
        None if range.count == Some(1) && annotation.is_none() => {
            use_only_register(fx, call, range)
        }
        _ => {}
    }
    Ok(handle)
}

fn check_resource(fx: &FunctionContext<'_, '_>, name: &str, handle: Handle) -> Result<()> {
    fx.cx.table.check_resource(name, &handle.facts(), fx.target(), fx.native_16_bit)
}

/// The validator wants a constant index for a resource that is not an array. Only one index is
/// valid there, so this puts that in place of a computed one.
fn use_only_register(fx: &mut FunctionContext<'_, '_>, call: Inst, range: Range) {
    if let Some(position) = fx.op_call(call).and_then(|call| call.position(Role::Index)) {
        let register = fx.module.i32(range.first);
        fx.body.set_operand(call, position, register);
    }
}
