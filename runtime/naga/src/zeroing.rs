//! Gives variables the zero that WGSL starts them with. Direct3D clears no memory.

use dxtab_runtime::builder::{Place, Value};
use dxtab_runtime::enums::BarrierMode;
use dxtab_runtime::sema::Element;
use naga::{AddressSpace, Handle, TypeInner};

use crate::error::Result;
use crate::operand::Operand;
use crate::shorthand::Shorthand;
use crate::translator::Translator;

/// A value of up to this many bytes is cleared by plain stores, and a larger one in loops.
const MAX_UNROLLED_BYTES: u32 = 256;

impl Translator<'_, '_, '_> {
    /// Makes a local that starts with this value, or else with zero.
    pub fn local_variable(
        &mut self,
        ty: Handle<naga::Type>,
        initial: Option<Value>,
    ) -> Result<Operand> {
        if let TypeInner::RayQuery { .. } = self.inner(ty) {
            return self.new_ray_query().map(Operand::RayQuery);
        }
        let data_type = self.data_type(ty)?;
        let place = self.f.local(data_type)?;
        match initial {
            Some(value) => self.f.write(place, value)?,
            None => self.clear(place, ty)?,
        }
        Ok(Operand::Place(place))
    }

    /// Builds the code with which a group's threads clear the workgroup variables together, and
    /// then wait for each other.
    pub fn clear_workgroup_memory(&mut self) -> Result<()> {
        let mut variables = Vec::new();
        for (handle, global) in self.shader.module.global_variables.iter() {
            if global.space == AddressSpace::WorkGroup
                && let Some(Operand::Place(place)) = self.globals[handle.index()]
            {
                variables.push((place, global.ty));
            }
        }
        if variables.is_empty() {
            return Ok(());
        }
        let thread = self.f.ops().flattened_thread_id_in_group()?;
        let thread = self.f.convert(thread, Element::UInt)?;
        let thread_count = self.thread_count();

        // The threads share each array among them, and the first of them clears all the rest.
        let mut rest = Vec::new();
        while let Some((place, ty)) = variables.pop() {
            match *self.inner(ty) {
                TypeInner::Array { .. } if thread_count > 1 => {
                    self.clear_elements(place, ty, thread, thread_count)?;
                }
                TypeInner::Struct { ref members, .. } if self.is_large(ty) => {
                    for (index, member) in (0..).zip(members) {
                        variables.push((self.f.field(place, index)?, member.ty));
                    }
                }
                _ => rest.push((place, ty)),
            }
        }
        let clear_rest = |this: &mut Self| {
            for &(place, ty) in &rest {
                this.clear(place, ty)?;
            }
            Ok(())
        };
        if thread_count == 1 {
            clear_rest(self)?;
        } else if !rest.is_empty() {
            let is_first = self.f.equal(thread, 0)?;
            self.if_then(is_first, clear_rest)?;
        }
        Ok(self.f.ops().barrier(BarrierMode::TGSMFence | BarrierMode::SyncThreadGroup)?)
    }

    /// The threads in a workgroup.
    pub fn thread_count(&self) -> u32 {
        self.shader.entry_point.workgroup_size.into_iter().fold(1, u32::saturating_mul)
    }

    fn is_large(&self, ty: Handle<naga::Type>) -> bool {
        self.inner(ty).size(self.shader.module.to_ctx()) > MAX_UNROLLED_BYTES
    }

    fn clear(&mut self, place: Place, ty: Handle<naga::Type>) -> Result<()> {
        self.count_step()?;
        match *self.inner(ty) {
            TypeInner::Array { .. } if self.is_large(ty) => {
                self.clear_elements(place, ty, 0_u32.into(), 1)
            }
            TypeInner::Struct { ref members, .. } if self.is_large(ty) => {
                for (index, member) in (0..).zip(members) {
                    let field = self.f.field(place, index)?;
                    self.clear(field, member.ty)?;
                }
                Ok(())
            }
            _ => {
                let zero = self.f.zero(place.ty())?;
                Ok(self.f.write(place, zero)?)
            }
        }
    }

    /// Clears every `step`th element of an array, from `first`, which is less than `step`.
    fn clear_elements(
        &mut self,
        array: Place,
        ty: Handle<naga::Type>,
        first: Value,
        step: u32,
    ) -> Result<()> {
        let TypeInner::Array { base, size, .. } = *self.inner(ty) else {
            return self.clear(array, ty);
        };
        let len = self.length(size)?.unwrap_or(0);
        let clear_at = |this: &mut Self, index: Value| {
            let element = this.f.element(array, index)?;
            this.clear(element, base)
        };
        if len == step {
            return clear_at(self, first);
        }
        if len < step {
            let is_inside = self.f.less(first, len)?;
            return self.if_then(is_inside, |this| clear_at(this, first));
        }
        let body = self.f.create_block(&[Element::UInt.into()])?;
        // Only a jump can pass the index, so the way back needs a block of its own.
        let again = self.f.create_block(&[])?;
        let after = self.f.create_block(&[])?;
        self.f.jump(body, &[first])?;
        let index = self.f.enter(body)?[0];
        clear_at(self, index)?;
        let next = self.f.add(index, step)?;
        let has_more = self.f.less(next, len)?;
        self.f.branch(has_more, again, after)?;
        self.f.enter(again)?;
        self.f.jump(body, &[next])?;
        self.f.enter(after)?;
        Ok(())
    }
}
