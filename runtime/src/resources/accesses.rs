//! The `accesses` pass: turns each access to a resource, by intrinsic or by pointer, into ops.
//!
//! Afterwards no pointer leads into a resource, and the only use of a handle of clang's type is a
//! `casthandle` of a binding call.
//!
//! ```llvm
//! %handle = call target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding(...)
//! %pointer = call ptr @llvm.dx.resource.getpointer(%handle, i32 %i)
//! %value = load float, ptr %pointer
//! ```
//!
//! becomes
//!
//! ```llvm
//! %handle = call target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding(...)
//! %1 = call %dx.types.Handle @llvm.dx.resource.casthandle(%handle)
//! %2 = call %dx.types.ResRet.f32 @dx.op.rawBufferLoad.f32(i32 139, %1, i32 %i, i32 0, i8 1, i32 4)
//! %3 = extractvalue %dx.types.ResRet.f32 %2, 0
//! ```

use dxtab_table::Diagnostic;
use dxtab_table::model::Native;

use super::binding::index_operand;
use super::members::Members;
use super::op_handle::{self, UNTRACEABLE_HELP};
use super::{intrinsics, merges, pointers, variables};
use crate::ir::{Inst, Module};
use crate::memory::access::MemoryOp;
use crate::memory::address::derivation;
use crate::memory::{Addresses, Root};
use crate::pass::{Builder, Callee, Context, Error, each_body, shape};

pub(crate) fn run<'a>(module: &mut Module<'a>, cx: &mut Context<'a>) {
    if !shape::has_handles(&module.types) {
        return;
    }
    let slots = variables::run(module, cx);
    let members = Members::take(module, &slots);
    each_body(module, cx, |b| {
        merges::run(b);
        Lowering::new(&members).run(b);
    });
    // A parameter that is used has already been reported, at its use.
    if !cx.report.has_errors() {
        check_handle_parameters(module, cx);
    }
}

struct Lowering<'m> {
    members: &'m Members,
    addresses: Addresses,
    /// The instructions that only lead from a handle to its accesses, such as GEPs. They go last.
    intermediates: Vec<Inst>,
    /// The instructions that do anything else with a handle, or with a pointer into a resource.
    escapes: Vec<Inst>,
}

impl<'m> Lowering<'m> {
    fn new(members: &'m Members) -> Self {
        Self {
            members,
            addresses: Addresses::default(),
            intermediates: Vec::new(),
            escapes: Vec::new(),
        }
    }

    fn run(mut self, b: &mut Builder<'_, '_>) {
        for inst in b.instructions() {
            if !b.may_use_addresses(inst) || b.body[inst].op.is_debug() {
                continue;
            }
            if touches_handle(b, inst) {
                self.lower_use_of_handle(b, inst);
            } else {
                self.lower_use_of_pointers(b, inst);
            }
        }
        if !self.escapes.is_empty() {
            report_first_escape(b, &self.escapes);
        }
        for inst in self.intermediates {
            b.replace_or_report(inst, Ok(None));
        }
    }

    fn lower_use_of_handle(&mut self, b: &mut Builder<'_, '_>, inst: Inst) {
        // Binding calls stay until the `handles` pass.
        if index_operand(b, inst).is_some() {
            return;
        }
        match b.native(inst) {
            Some(Native::GetPointer | Native::GetBasePointer) => self.intermediates.push(inst),
            Some(Native::CastHandle)
                if let Some(handle) = op_handle::cast_operand(b, inst.into()) =>
            {
                if b.is_handle(handle) {
                    b.advance_to(inst);
                    let outcome = op_handle::of(b, handle);
                    b.replace_or_report(inst, outcome.map(Some));
                } else {
                    self.intermediates.push(inst);
                }
            }
            Some(native) => {
                b.advance_to(inst);
                let outcome = intrinsics::lower(b, inst, native);
                b.replace_or_report(inst, outcome);
            }
            None if merges::is_handle_merge(b, inst) => self.intermediates.push(inst),
            None => self.escapes.push(inst),
        }
    }

    fn lower_use_of_pointers(&mut self, b: &mut Builder<'_, '_>, inst: Inst) {
        let access = MemoryOp::of(b, inst);
        for (operand, pointer) in b.pointer_operands(inst) {
            let address = self.addresses.of(b, pointer);
            let root = Root::of(b, address.root);
            let member = self.members.get(root);
            if member.is_none() && !matches!(root, Root::Element(_)) {
                continue;
            }
            if let Some(access) = access
                && access.operand == operand
            {
                b.advance_to(inst);
                pointers::lower(b, access, address, member);
                return;
            }
            if derivation(b.module, b.body, inst.into()).is_some() {
                self.intermediates.push(inst);
            } else {
                self.escapes.push(inst);
            }
        }
    }
}

fn touches_handle(b: &Builder<'_, '_>, inst: Inst) -> bool {
    b.is_handle(inst.into()) || b.body.operands(inst).any(|operand| b.is_handle(operand))
}

/// Later escapes usually follow from the first, so only that is reported.
fn report_first_escape(b: &mut Builder<'_, '_>, escapes: &[Inst]) {
    b.remove_dead_code();
    let Some(inst) = escapes.iter().copied().find(|&inst| b.body.block_of(inst).is_some()) else {
        return;
    };
    let op = b.body[inst].op;
    if let Some(callee) = op.callee()
        && let Callee::UnknownIntrinsic = b.cx.callee(callee)
    {
        // The pass that expands rules will say that the table has none for it.
        return;
    }
    let keyword = op.keyword();
    let error = if touches_handle(b, inst) {
        Error::new(format!("a handle cannot pass through this `{keyword}`")).help(UNTRACEABLE_HELP)
    } else {
        Error::new(format!("a pointer into a resource cannot pass through this `{keyword}`"))
            .help("DXIL has no such pointers; load the value, pass that, and store the result")
    };
    b.report_error(inst, error);
}

fn check_handle_parameters(module: &Module<'_>, cx: &mut Context<'_>) {
    for (function, _) in module.bodies() {
        let mut parts = module.types[module[function].ty].parts();
        if parts.any(|ty| shape::contains(&module.types, ty, shape::is_handle)) {
            let name = module[function].name();
            let message = format!("`{name}` is exported, but takes or gives a handle");
            let error = Diagnostic::error(message).help(UNTRACEABLE_HELP);
            cx.report.at_global(module, function, error);
        }
    }
}
