//! The only pass for `amdgcn`: calls of OpenCL functions become calls of their `native_` forms.
//!
//! It follows LLVM's `amdgpu-usenative`, but leaves a call alone wherever that would give wrong
//! code: if either function's type is not what its name says, or inside the native form itself.

use dxtab_table::Diagnostic;
use dxtab_table::model::{NativeForm, Policy, Replacement, joined, mangled_prefix, split_mangled};

use super::library_calls::is_no_builtin;
use crate::ir::{
    Access, Attribute, Body, CallSiteData, Cursor, Flags, Global, Inst, Module, Op, Type,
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
        if !module.has_attribute(body.function, "optnone") {
            for (call, callee) in body.calls().collect::<Vec<_>>() {
                pass.replace(module, body, call, callee);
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

impl<'p> Pass<'p> {
    fn check_names(&self) -> Result<(), Diagnostic> {
        let is_known =
            |name: &str| ["", ALL].contains(&name) || self.policy.native_form(name).is_some();
        let Some(unknown) = self.names.iter().find(|name| !is_known(name)) else {
            return Ok(());
        };
        let names = joined(self.policy.native.iter().map(|form| &form.function));
        Err(Diagnostic::error(format!("`{unknown}` has no native form"))
            .help(format!("name `{ALL}`, or some of {names}")))
    }

    /// As in LLVM, a list that is one empty name means all.
    fn chosen(&self, function: &str) -> Option<&'p NativeForm> {
        let names = self.names;
        let is_chosen = names == [""] || names.contains(&ALL) || names.contains(&function);
        self.policy.native_form(function).filter(|_| is_chosen)
    }

    /// `None` if the call stays.
    fn replace(
        &self,
        module: &mut Module<'_>,
        body: &mut Body,
        call: Inst,
        callee: Global,
    ) -> Option<()> {
        let (function, codes) = split_mangled(module[callee].name())?;
        let form = self.chosen(function)?;
        let Op::Call { site, .. } = body[call].op else { return None };
        if is_no_builtin(module, body[call].op, callee) || !fits(module, callee, form, codes) {
            return None;
        }
        let ty = body[call].ty;
        let Replacement::Split(returned, stored) = &form.replacement else {
            let native = self.find(module, body.function, form, ty)?;
            body[call].op = Op::Call { callee: declare(module, native, callee), site };
            return Some(());
        };
        let returned = self.find(module, body.function, self.chosen(returned)?, ty)?;
        let stored = self.find(module, body.function, self.chosen(stored)?, ty)?;
        let natives = [returned, stored].map(|native| declare(module, native, callee));
        let args = module.call_args(body, call);
        let (&pointer, values) = args.split_last()?;
        let mut cursor = Cursor::before(module, body, call);
        let [returned, stored] = natives.map(|native| {
            let mut site = CallSiteData::default();
            site.attrs.convention = cursor.module[native].attrs.convention;
            let op = Op::Call { callee: native, site: cursor.module.attributes.site(site) };
            cursor.insert(op, ty, Flags::NONE, values).into()
        });
        cursor.store(stored, pointer, Access::default());
        body.replace(call, returned);
        Some(())
    }

    /// The name and type of the overload of a native form for `ty`, if `caller` may call it.
    fn find(
        &self,
        module: &mut Module<'_>,
        caller: Global,
        form: &NativeForm,
        ty: Type,
    ) -> Option<(String, Type)> {
        let Replacement::Call(native) = &form.replacement else { return None };
        let symbol = mangled_prefix(native) + &value_codes(module, ty, form.operands)?;
        let signature = module.types.function(ty, &vec![ty; form.operands.into()]);
        let is_usable = module.find_global(&symbol).map_or(self.prelink, |known| {
            known != caller
                && module[known].is_function()
                && module[known].ty == signature
                && !module.has_attribute(known, "nobuiltin")
                && (self.prelink || !module[known].is_declaration())
        });
        is_usable.then_some((symbol, signature))
    }
}

fn declare(
    module: &mut Module<'_>,
    (symbol, signature): (String, Type),
    original: Global,
) -> Global {
    module.find_global(&symbol).unwrap_or_else(|| {
        let native = module.declare_function(symbol, signature);
        let attributes = [Attribute::flag("nounwind"), Attribute::with_arguments("memory", "read")];
        module[native].attrs.function = module.attributes.list(&attributes);
        module[native].attrs.convention = module[original].attrs.convention;
        native
    })
}

/// Whether both the type and the name of `function` are those of an overload that has a native form.
fn fits(module: &Module<'_>, function: Global, form: &NativeForm, codes: &str) -> bool {
    let (ty, params) = module.types.signature(module[function].ty);
    let rest =
        value_codes(module, ty, form.operands).and_then(|values| codes.strip_prefix(&values));
    let Some((rest, (values, others))) = rest.zip(params.split_at_checked(form.operands.into()))
    else {
        return false;
    };
    let others_fit = match (&form.replacement, others) {
        (Replacement::Call(_), []) => rest.is_empty(),
        (Replacement::Split(..), &[pointer]) => {
            let space = rest.strip_prefix('P').zip(repeat_code(module, ty));
            let space = space.and_then(|(pointee, code)| pointee.strip_suffix(code));
            module.types.address_space(pointer).is_some()
                && space.is_some_and(|space| space.is_empty() || space.starts_with('U'))
        }
        _ => false,
    };
    others_fit
        && values.iter().all(|&value| value == ty)
        && !module.types.is_variadic(module[function].ty)
}

/// The Itanium codes of `count` operands of one type. `None` unless it is made of half or float.
fn value_codes(module: &Module<'_>, ty: Type, count: u8) -> Option<String> {
    let element = repeat_code(module, module.types.scalar(ty))?;
    let first = match module.types.vector_len(ty) {
        Some(lanes) => VECTOR_LENGTHS.contains(&lanes).then(|| format!("Dv{lanes}_{element}"))?,
        None => element.into(),
    };
    Some(first + &repeat_code(module, ty)?.repeat(usize::from(count).saturating_sub(1)))
}

/// The code of a type that has come before.
fn repeat_code(module: &Module<'_>, ty: Type) -> Option<&'static str> {
    match ty {
        Type::F16 => Some("Dh"),
        Type::F32 => Some("f"),
        _ => module.types.vector_len(ty).map(|_| "S_"),
    }
}
