//! The only pass for `amdgcn`: calls of OpenCL functions become calls of their `native_` forms.
//!
//! It follows LLVM's `amdgpu-usenative`, but leaves a call alone wherever that would give wrong
//! code: if either function's type is not what its name says, or inside the native form itself.
//!
//! ```text
//! call float @_Z3sinf(float %x)    =>    call float @_Z10native_sinf(float %x)
//! ```

use dxtab_table::Diagnostic;
use dxtab_table::model::{NativeForm, Policy, Replacement, joined, mangled_prefix, split_mangled};

use super::library_calls::is_no_builtin;
use crate::ir::{
    Access, Attribute, Body, CallSiteData, Cursor, Flags, Global, Inst, Module, Op, Type, Value,
};

/// In `Options::use_native`, this stands for every function.
const ALL: &str = "all";
/// The lengths of OpenCL's vectors.
const VECTOR_LENGTHS: [u32; 5] = [2, 3, 4, 8, 16];

/// Replaces calls of the functions in `names`. With `prelink`, native forms are declared as needed.
pub(crate) fn run(
    module: &mut Module<'_>,
    policy: &Policy,
    names: &[&str],
    prelink: bool,
) -> Result<(), Diagnostic> {
    let pass = Pass { policy, names, prelink };
    pass.check_names()?;
    module.edit_bodies(|module, body| {
        if module.has_attribute(body.function, "optnone") {
            return;
        }
        for (call, callee) in body.calls().collect::<Vec<_>>() {
            if let Some(form) = pass.form_for_call(module, body[call].op, callee) {
                pass.replace(module, body, call, callee, form);
            }
        }
    });
    Ok(())
}

struct Pass<'p> {
    policy: &'p Policy,
    names: &'p [&'p str],
    prelink: bool,
}

/// One overload of a native form, which the module need not have declared yet.
struct Overload {
    symbol: String,
    ty: Type,
}

impl<'p> Pass<'p> {
    fn check_names(&self) -> Result<(), Diagnostic> {
        for &name in self.names {
            if name.is_empty() || name == ALL || self.policy.native_form(name).is_some() {
                continue;
            }
            let known = joined(self.policy.native.iter().map(|form| &form.function));
            let error = Diagnostic::error(format!("`{name}` has no native form"));
            return Err(error.help(format!("name `{ALL}`, or some of {known}")));
        }
        Ok(())
    }

    /// The native form of a function, if the user has asked for it.
    fn chosen_form(&self, function: &str) -> Option<&'p NativeForm> {
        // As in LLVM, a list that is one empty name means all.
        let has_all = self.names == [""] || self.names.contains(&ALL);
        if has_all || self.names.contains(&function) {
            self.policy.native_form(function)
        } else {
            None
        }
    }

    fn form_for_call(
        &self,
        module: &Module<'_>,
        call: Op,
        callee: Global,
    ) -> Option<&'p NativeForm> {
        let (function, codes) = split_mangled(module[callee].name())?;
        let form = self.chosen_form(function)?;
        if is_no_builtin(module, call, callee) || !is_overload_of(module, callee, form, codes) {
            return None;
        }
        Some(form)
    }

    /// Replaces a call, unless a native form that it needs cannot be used.
    fn replace(
        &self,
        module: &mut Module<'_>,
        body: &mut Body,
        call: Inst,
        callee: Global,
        form: &NativeForm,
    ) {
        let caller = body.function;
        let ty = body[call].ty;
        match &form.replacement {
            Replacement::Call(_) => {
                if let Some(overload) = self.find(module, caller, form, ty)
                    && let Op::Call { site, .. } = body[call].op
                {
                    body[call].op = Op::Call { callee: declare(module, overload, callee), site };
                }
            }
            Replacement::Split(returned, stored) => {
                if let Some(returned) = self.chosen_form(returned)
                    && let Some(stored) = self.chosen_form(stored)
                    && let Some(returned) = self.find(module, caller, returned, ty)
                    && let Some(stored) = self.find(module, caller, stored, ty)
                {
                    let returned = declare(module, returned, callee);
                    let stored = declare(module, stored, callee);
                    split_call(&mut Cursor::before(module, body, call), call, returned, stored);
                }
            }
        }
    }

    /// The overload of a native form for `ty`, if `caller` may call it.
    fn find(
        &self,
        module: &mut Module<'_>,
        caller: Global,
        form: &NativeForm,
        ty: Type,
    ) -> Option<Overload> {
        let Replacement::Call(native) = &form.replacement else { return None };
        let symbol = mangled_prefix(native) + &operand_codes(module, ty, form.operands)?;
        let signature = module.types.function(ty, &vec![ty; form.operands.into()]);
        let is_usable = match module.find_global(&symbol) {
            None => self.prelink,
            Some(existing) => {
                existing != caller
                    && module[existing].is_function()
                    && module[existing].ty == signature
                    && !module.has_attribute(existing, "nobuiltin")
                    && (self.prelink || !module[existing].is_declaration())
            }
        };
        if is_usable { Some(Overload { symbol, ty: signature }) } else { None }
    }
}

/// Replaces a call such as `sincos` by one call for its result and one for what it stores.
fn split_call(cursor: &mut Cursor<'_, '_>, call: Inst, returned: Global, stored: Global) {
    let args = cursor.module.call_args(cursor.body, call);
    let (&pointer, values) = args.split_last().expect("the last parameter is a pointer");
    let returned = call_native(cursor, returned, values);
    let stored = call_native(cursor, stored, values);
    cursor.store(stored, pointer, Access::default());
    cursor.body.replace(call, returned);
}

fn call_native(cursor: &mut Cursor<'_, '_>, callee: Global, args: &[Value]) -> Value {
    let mut site = CallSiteData::default();
    site.attrs.convention = cursor.module[callee].attrs.convention;
    let site = cursor.module.attributes.site(site);
    let (ty, _) = cursor.module.types.signature(cursor.module[callee].ty);
    cursor.insert(Op::Call { callee, site }, ty, Flags::NONE, args).into()
}

/// Finds or declares a native form, with the calling convention of the function that it replaces.
fn declare(module: &mut Module<'_>, overload: Overload, original: Global) -> Global {
    if let Some(existing) = module.find_global(&overload.symbol) {
        return existing;
    }
    let native = module.declare_function(overload.symbol, overload.ty);
    let attributes = [Attribute::flag("nounwind"), Attribute::with_arguments("memory", "read")];
    module[native].attrs.function = module.attributes.list(&attributes);
    module[native].attrs.convention = module[original].attrs.convention;
    native
}

/// Whether both the type of `function` and the `codes` in its name fit a native form.
fn is_overload_of(module: &Module<'_>, function: Global, form: &NativeForm, codes: &str) -> bool {
    let signature = module[function].ty;
    let (ty, params) = module.types.signature(signature);
    let Some(expected_codes) = operand_codes(module, ty, form.operands) else { return false };
    let Some(other_codes) = codes.strip_prefix(&expected_codes) else { return false };
    let Some((values, others)) = params.split_at_checked(form.operands.into()) else {
        return false;
    };
    if module.types.is_variadic(signature) || values.iter().any(|&value| value != ty) {
        return false;
    }
    match (&form.replacement, others) {
        (Replacement::Call(_), []) => other_codes.is_empty(),
        (Replacement::Split(..), &[pointer]) => {
            module.types.address_space(pointer).is_some()
                && is_pointer_code(module, other_codes, ty)
        }
        _ => false,
    }
}

/// Whether `code` is the Itanium code of a pointer to `pointee`, in any address space.
fn is_pointer_code(module: &Module<'_>, code: &str, pointee: Type) -> bool {
    let Some(pointee) = repeated_code(module, pointee) else { return false };
    match code.strip_prefix('P').and_then(|rest| rest.strip_suffix(pointee)) {
        Some(address_space) => address_space.is_empty() || address_space.starts_with('U'),
        None => false,
    }
}

/// The Itanium codes of `count` operands of one type. `None` unless it is made of half or float.
fn operand_codes(module: &Module<'_>, ty: Type, count: u8) -> Option<String> {
    let element = repeated_code(module, module.types.scalar(ty))?;
    let first = match module.types.vector_len(ty) {
        Some(lanes) if VECTOR_LENGTHS.contains(&lanes) => format!("Dv{lanes}_{element}"),
        Some(_) => return None,
        None => element.into(),
    };
    let others = usize::from(count).saturating_sub(1);
    Some(first + &repeated_code(module, ty)?.repeat(others))
}

/// The Itanium code of a type that has come before in the same name.
fn repeated_code(module: &Module<'_>, ty: Type) -> Option<&'static str> {
    match ty {
        Type::F16 => Some("Dh"),
        Type::F32 => Some("f"),
        _ if module.types.vector_len(ty).is_some() => Some("S_"),
        _ => None,
    }
}
