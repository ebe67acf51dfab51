//! The members of cbuffers. Clang makes each a variable, and lists them in `!hlsl.cbs`.
//!
//! A cbuffer's type gives its layout in one of two ways. With `dx.Padding` fields, an offset into
//! a member is already right. With `dx.Layout` it follows the plain type, and must be translated.

use dxtab_table::Diagnostic;
use rustc_hash::FxHashMap;

use super::binding::Binding;
use super::cbuffers::{CBuffer, Field};
use super::op_handle;
use super::slots::Slots;
use crate::ir::{Global, Module, Type, Types, Value};
use crate::memory::access::MemoryOp;
use crate::memory::{Offset, Root};
use crate::pass::{Builder, Error, Result, shape};

/// The most scalars and gaps in a member. A cbuffer has 4096 rows, each of at most 8 scalars, and
/// any of those may be followed by padding.
const MAX_LEAVES: u64 = 2 * 4096 * 8;

pub(super) struct Member {
    variable: Global,
    /// The cbuffer's binding and index. `None` if its variable is not given exactly one handle.
    binding: Option<(Binding, Value)>,
    /// `None` if the cbuffer's type has no such member.
    field: Option<Field>,
}

pub(super) struct Members(FxHashMap<Global, Member>);

impl Members {
    /// Reads `!hlsl.cbs`, and removes it.
    pub fn take(module: &mut Module<'_>, slots: &Slots) -> Self {
        let mut members = FxHashMap::default();
        for node in module.metadata.named.shift_remove("hlsl.cbs").unwrap_or_default() {
            // A member that the optimiser has removed is `null`.
            let global = |&item| module.as_global(module.metadata.as_value(item)?);
            let mut globals = module.metadata.items(node).iter().map(global);
            let Some(Some(cbuffer)) = globals.next() else {
                continue;
            };
            let binding = slots.only_handle(cbuffer);
            let fields = fields_of(&module.types, module[cbuffer].ty);
            for (index, variable) in globals.enumerate() {
                if let Some(variable) = variable {
                    let field = fields.get(index).copied();
                    members.insert(variable, Member { variable, binding, field });
                }
            }
        }
        Self(members)
    }

    pub fn get(&self, root: Root) -> Option<&Member> {
        if let Root::Variable(global) = root { self.0.get(&global) } else { None }
    }
}

fn fields_of(types: &Types<'_>, handle: Type) -> Vec<Field> {
    let mut fields = Vec::new();
    let Some(contents) = types[handle].parts().next() else {
        return fields;
    };
    if let Some((plain, size_and_starts)) = shape::as_layout(types, contents) {
        for (ty, &start) in types[plain].parts().zip(size_and_starts.iter().skip(1)) {
            fields.push(Field { ty, start: start.into(), has_plain_offsets: true });
        }
    } else {
        for (ty, &start) in types[contents].parts().zip(types.field_offsets(contents)) {
            if !shape::is_padding(types, ty) {
                fields.push(Field { ty, start, has_plain_offsets: false });
            }
        }
    }
    fields
}

impl Member {
    /// Does a load at an offset from the member's start.
    pub fn load(
        &self,
        b: &mut Builder<'_, '_>,
        access: &MemoryOp,
        at: &Offset,
    ) -> Result<Option<Value>> {
        let name = b.module[self.variable].name();
        let error = |reason| Error::new(format!("the cbuffer of `{name}` {reason}"));
        let Some((binding, index)) = self.binding else {
            // A binding call that was refused leaves its cbuffer unbound.
            if b.cx.report.has_errors() {
                return Ok(None);
            }
            let help = "store its handle to its variable, and no other handle";
            return Err(error("is not bound").help(help));
        };
        let Some(field) = self.field else {
            return Err(error("has fewer members in its type than in `!hlsl.cbs`"));
        };
        if b.module.types.leaf_count(field.ty) > MAX_LEAVES {
            let help = "a cbuffer holds at most 65536 bytes; use a structured buffer";
            return Err(error("is too large").help(help));
        }

        let types = &b.module.types;
        if at.is_fixed() && !at.is_within(0, types.size(field.ty)) {
            self.warn_of_load(b, "outside");
            return Ok(Some(b.module.zero(access.ty)));
        }
        if let Ok(byte) = u64::try_from(at.constant)
            && let Some((_, leaf)) = shape::leaf_at(types, field.ty, byte)
            && shape::is_padding(types, leaf)
        {
            self.warn_of_load(b, "in the padding of");
        }
        let resource = binding.emit(b, index);
        let handle = op_handle::cast(b, resource)?;
        access.perform(b, &mut CBuffer::member(handle, field), at)
    }

    fn warn_of_load(&self, b: &mut Builder<'_, '_>, place: &str) {
        let name = b.module[self.variable].name();
        let message = format!("this load is {place} the cbuffer member `{name}`");
        let warning = Diagnostic::warning(message).help(
            "check the index; clang 22 also does this to a struct that has gaps between its \
             fields, so fill those with fields of your own",
        );
        b.cx.report.at_cursor(&b.cursor, warning);
    }
}
